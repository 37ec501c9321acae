//! Touch controls: sticks and buttons on the screen, for player 1.

mod draw;
mod layout;
mod places;
#[cfg(test)]
mod tests;

use glam::{DVec2, Vec2, dvec2};

use super::surface::Surface;
use super::ui::Area;
use crate::platform::Controls;
use crate::platform::event::{Event, PadEvent, TouchPhase};
use crate::world::input::{Button, Input};
pub use layout::{Control, Layout};
pub use places::ButtonPlaces;

/// The share of a stick's radius at which it is fully tilted.
const TRAVEL: f32 = 0.65;
/// The counts of a mouse for each point that a finger is dragged on the look pad.
const COUNTS_PER_POINT: f32 = 4.0;

/// A finger that landed on a control. It belongs to the controls until it lifts, wherever it goes.
struct Finger {
    id: u64,
    control: Control,
    area: Area,
    at: Vec2,
}

impl Finger {
    /// Right and up are positive, in thousandths, which keep recordings readable.
    fn tilt(&self) -> DVec2 {
        let tilt = ((self.at - self.area.center()) / (TRAVEL * self.area.size.x / 2.0).max(1.0)).clamp_length_max(1.0);
        // Adding zero turns -0 into 0.
        (tilt.as_dvec2() * dvec2(1e3, -1e3)).round() / 1e3 + 0.0
    }
}

#[derive(Default)]
pub struct TouchControls {
    pub is_shown: bool,
    /// What the game on show has a use for.
    pub wanted: Vec<Control>,
    pub buttons: ButtonPlaces,
    fingers: Vec<Finger>,
}

impl TouchControls {
    pub fn layout(&self, surface: &Surface, frame: [u32; 2]) -> Layout {
        Layout::new(surface, frame, if self.is_shown { &self.wanted } else { &[] }, &self.buttons)
    }

    /// What is written on a button's control, or how it is pressed with none, while the controls are in use.
    pub fn label(&self, button: Button) -> Option<&str> {
        let label = match button {
            Button::Up => "Up",
            Button::Down => "Down",
            Button::Left => "Left",
            Button::Right => "Right",
            Button::Click => "Tap",
            Button::Click2 => "SecondFinger",
            _ => &self.buttons.of(button)?.label,
        };
        self.is_shown.then_some(label)
    }

    /// Shows or hides the controls to suit the device in use. Call it after the event is handled.
    pub fn follow_device(&mut self, event: Event) {
        match event {
            // Not before it lifts, since the frame may move to make room.
            Event::Touch { phase: TouchPhase::Ended, .. } => self.is_shown = true,
            Event::KeyDown(_) | Event::Pad(_, PadEvent::Down(_)) => self.is_shown = false,
            Event::Pad(_, PadEvent::Tilt { value, .. }) if value.abs() > 0.5 => self.is_shown = false,
            _ => {}
        }
    }

    /// Goes with [`Controls::release_all`].
    pub fn forget_fingers(&mut self) {
        self.fingers.clear();
    }

    /// Gives any device's event to a game whose frame has this size, and says whether it pressed the menu button.
    pub fn handle(
        &mut self,
        event: Event,
        surface: &Surface,
        frame: [u32; 2],
        controls: &mut Controls,
        input: &mut Input,
    ) -> bool {
        let layout = self.layout(surface, frame);
        if let Event::Touch { finger: id, phase, at } = event {
            let at = surface.locate(at);
            if phase == TouchPhase::Began {
                match layout.control_at(at) {
                    Some((Control::Menu, _)) => return true,
                    Some((control, area)) => self.fingers.push(Finger { id, control, area, at }),
                    None => {}
                }
            }
            if let Some(index) = self.fingers.iter().position(|finger| finger.id == id) {
                match phase {
                    TouchPhase::Ended => lift(&self.fingers.remove(index), controls, input),
                    _ => slide(&mut self.fingers[index], at, &layout, &self.buttons, controls, input),
                }
                return false;
            }
        } else if event == Event::Focus(false) {
            self.forget_fingers();
        }
        let place = surface.fit(frame, layout.frame_room);
        controls.handle(event, |at| place.to_frame(at), input);
        false
    }
}

fn slide(
    finger: &mut Finger,
    to: Vec2,
    layout: &Layout,
    buttons: &ButtonPlaces,
    controls: &mut Controls,
    input: &mut Input,
) {
    let moved = to - std::mem::replace(&mut finger.at, to);
    // A thumb can roll from one button to the next.
    if let (Control::Button(_), Some(under @ (Control::Button(_), _))) = (finger.control, layout.control_at(to)) {
        (finger.control, finger.area) = under;
    }
    match finger.control {
        Control::Stick(stick) => controls.tilt_on_screen(stick, finger.tilt(), input),
        Control::Button(button) => {
            controls.hold_on_screen(finger.id, buttons.of(button).map_or(&[][..], |it| &it.presses[..]), input);
        }
        Control::Look if moved != Vec2::ZERO => {
            let counts = (moved / layout.point * COUNTS_PER_POINT).as_dvec2();
            controls.handle(Event::MouseMotion((counts * 10.0).round() / 10.0), |at| at, input);
        }
        Control::Look | Control::Menu => {}
    }
}

fn lift(finger: &Finger, controls: &mut Controls, input: &mut Input) {
    match finger.control {
        Control::Stick(stick) => controls.tilt_on_screen(stick, DVec2::ZERO, input),
        _ => controls.hold_on_screen(finger.id, &[], input),
    }
}
