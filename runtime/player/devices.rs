//! The devices' way to a game, and the presses that lead out of it to the menu.

use web_time::{Duration, Instant};

use super::frontend::Frontend;
use crate::platform::event::{Event, PadButton, PadEvent};
use crate::world::input::Input;

/// How long a pad's start is held to open the menu. A shorter press is only the cart's.
const START_HOLD: Duration = Duration::from_millis(700);

#[derive(Default)]
pub struct DeviceState {
    /// The player has taken the mouse back from a cart that captures it, until the next click.
    pub is_mouse_freed: bool,
    start_held_since: Option<Instant>,
}

impl DeviceState {
    /// Gives an event to a game whose frame has this size, and says whether it asks for the menu.
    pub fn pass_on(&mut self, front: &mut Frontend, event: Event, size: [u32; 2], input: &mut Input) -> bool {
        match event {
            Event::Focus(has_focus) => (self.is_mouse_freed, self.start_held_since) = (!has_focus, None),
            Event::MouseDown(_) => self.is_mouse_freed = false,
            Event::Pad(_, PadEvent::Down(PadButton::Start)) => {
                self.start_held_since = front.controls.has_focus().then(Instant::now);
            }
            Event::Pad(_, PadEvent::Up(PadButton::Start) | PadEvent::Disconnected) => self.start_held_since = None,
            _ => {}
        }
        let surface = front.surface();
        front.touch.handle(event, &surface, size, &mut front.controls, input)
    }

    /// Whether that has lasted long enough to open the menu.
    pub fn is_start_held(&self) -> bool {
        self.start_held_since.is_some_and(|since| since.elapsed() >= START_HOLD)
    }

    /// For a menu. The game sees only that all is let go of, so a recording plays the same with no menu.
    pub fn let_go(&mut self, front: &mut Frontend, input: &mut Input) {
        self.start_held_since = None;
        front.controls.release_all(input);
        front.touch.forget_fingers();
        front.window.system.capture_pointer(false);
        front.window.system.set_typing(false);
    }

    /// What worked the menu is not for the game.
    pub fn resume(&mut self, front: &mut Frontend) {
        front.controls.release_all(&mut Input::default());
        self.is_mouse_freed = !front.controls.has_focus();
    }
}
