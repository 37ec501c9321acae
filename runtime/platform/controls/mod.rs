//! Turns what the devices report into the players' input, by the bindings in the settings.

mod key_tilt;
mod labels;
mod seats;
#[cfg(test)]
mod tests;

use glam::DVec2;

use super::bindings::KeyUse;
use super::event::{Event, Key, MouseButton, PadButton, PadEvent, PadId, TouchPhase};
use super::settings::Settings;
use crate::world::input::{Button, Change, Input, InputEvent, Player, Stick, past_dead_zone};
use seats::Seats;

/// Frame pixels for one count of a captured mouse, so that mouse look is the same in any size of window.
const LOOK_PER_COUNT: f64 = 0.5;
/// A stick that stands in for the d-pad presses past the first tilt and releases under the second, so it can't flutter.
const DPAD_TILT: (f64, f64) = (0.5, 0.35);

/// One physical thing that holds a button down.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Holder {
    Key(Key),
    Mouse(MouseButton),
    Finger(u64),
    Pad(PadId, PadButton),
    Tilt(PadId, Button),
    ScreenTilt(Button),
}

pub struct Controls {
    settings: Settings,
    /// A button stays down until the last of its holders lets go.
    holds: Vec<(Holder, Player, Button)>,
    seats: Seats,
    sticks: [[DVec2; 2]; Player::COUNT],
    /// What each player's direction keys make of the left stick. While it is not zero, it hides that of a pad.
    key_tilts: [DVec2; Player::COUNT],
    pointer: Option<DVec2>,
    focused: bool,
    /// Whether each player last used a gamepad, and not a key.
    uses_pad: [bool; Player::COUNT],
}

impl Controls {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            holds: Vec::new(),
            seats: Seats::default(),
            sticks: Default::default(),
            key_tilts: Default::default(),
            pointer: None,
            focused: true,
            uses_pad: Default::default(),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    pub fn has_focus(&self) -> bool {
        self.focused
    }

    /// Has a finger hold these buttons of the touch screen's, and no others.
    pub fn hold_on_screen(&mut self, finger: u64, buttons: &[Button], input: &mut Input) {
        let holder = Holder::Finger(finger);
        if !buttons.first().is_some_and(|&button| self.holds.contains(&(holder, Player::ONE, button))) {
            self.let_go(|other| other == holder, input);
            buttons.iter().for_each(|&button| self.hold(holder, Player::ONE, button, input));
        }
    }

    /// Tilts one of the touch screen's sticks. There is no d-pad beside the left one, so it always is that too.
    pub fn tilt_on_screen(&mut self, stick: Stick, tilt: DVec2, input: &mut Input) {
        self.sticks[Player::ONE.index()][stick as usize] = tilt;
        self.feed_stick(Player::ONE, stick, input);
        if stick == Stick::Left {
            // By the tilt that the cart reads, so that a list which takes the d-pad or half a tilt moves by one.
            self.hold_directions(past_dead_zone(tilt), Holder::ScreenTilt, Player::ONE, input);
        }
    }

    /// `to_frame` takes a point of the window to the frame's pixels.
    pub fn handle(&mut self, event: Event, to_frame: impl Fn(DVec2) -> DVec2, input: &mut Input) {
        match event {
            Event::KeyDown(_) if input.local().typing.is_on => {}
            Event::KeyDown(key) => {
                for purpose in self.settings.keys.uses_of(key).collect::<Vec<_>>() {
                    if let KeyUse::Button(player, button) = purpose {
                        self.uses_pad[player.index()] = false;
                        self.hold(Holder::Key(key), player, button, input);
                    }
                }
            }
            Event::Text(character) => feed(input, Player::ONE, Change::Text(character)),
            Event::KeyUp(key) => self.let_go(|holder| holder == Holder::Key(key), input),
            Event::MouseDown(mouse @ MouseButton::Left) => self.click(Holder::Mouse(mouse), Button::Click, input),
            Event::MouseDown(mouse @ MouseButton::Right) => self.click(Holder::Mouse(mouse), Button::Click2, input),
            Event::MouseUp(mouse) => self.let_go(|holder| holder == Holder::Mouse(mouse), input),
            Event::PointerAt(at) => self.point(to_frame(at), input),
            Event::MouseMotion(counts) => {
                feed(input, Player::ONE, Change::Look(counts * LOOK_PER_COUNT * self.settings.mouse_speed));
            }
            Event::Wheel(notches) => feed(input, Player::ONE, Change::Wheel(notches)),
            Event::Touch { finger, phase, at } => self.touch(finger, phase, to_frame(at), input),
            Event::Pad(pad, event) => self.pad(pad, event, input),
            Event::Focus(focused) => self.focus(focused, input),
            Event::KeyRepeat(_) | Event::MouseDown(MouseButton::Middle) => {}
        }
    }

    /// Tells a game that has just started what is already held, tilted and pointed at.
    pub fn restate(&self, input: &mut Input) {
        for &(_, player, button) in &self.holds {
            feed(input, player, Change::Press(button));
        }
        for player in Player::ALL {
            Stick::ALL.into_iter().for_each(|stick| self.feed_stick(player, stick, input));
        }
        if let Some(pointer) = self.pointer {
            feed(input, Player::ONE, Change::Pointer(pointer));
        }
    }

    /// Has a game that was played by other hands, or at another time, see just what is held now.
    pub fn take_over(&self, input: &mut Input) {
        for player in Player::ALL {
            let is_held = |button| self.holds.iter().any(|hold| (hold.1, hold.2) == (player, button));
            let free: Vec<_> = input.buttons.all().filter(|&button| !is_held(button)).collect();
            free.into_iter().for_each(|button| feed(input, player, Change::Release(button)));
        }
        self.restate(input);
    }

    /// Before each tick: lets go of the held keys once the cart has begun typing, and has the rest tilt its sticks.
    pub fn follow_cart(&mut self, input: &mut Input) {
        if input.local().typing.is_on {
            self.let_go(|holder| matches!(holder, Holder::Key(_)), input);
        }
        self.tilt_by_keys(input);
    }

    pub fn release_all(&mut self, input: &mut Input) {
        self.let_go(|_| true, input);
        self.key_tilts = Default::default();
        Player::ALL.into_iter().for_each(|player| self.centre_sticks(player, input));
    }

    fn focus(&mut self, focused: bool, input: &mut Input) {
        self.focused = focused;
        if !focused {
            self.release_all(input);
        }
    }

    fn hold(&mut self, holder: Holder, player: Player, button: Button, input: &mut Input) {
        if !self.holds.contains(&(holder, player, button)) {
            self.holds.push((holder, player, button));
            feed(input, player, Change::Press(button));
        }
    }

    fn click(&mut self, holder: Holder, button: Button, input: &mut Input) {
        self.hold(holder, Player::ONE, button, input);
    }

    fn let_go(&mut self, lets_go: impl Fn(Holder) -> bool, input: &mut Input) {
        let gone: Vec<_> = self.holds.extract_if(.., |hold| lets_go(hold.0)).collect();
        for (_, player, button) in gone {
            if !self.holds.iter().any(|hold| (hold.1, hold.2) == (player, button)) {
                feed(input, player, Change::Release(button));
            }
        }
    }

    fn point(&mut self, at: DVec2, input: &mut Input) {
        self.pointer = Some(at);
        feed(input, Player::ONE, Change::Pointer(at));
    }

    /// The first finger is the pointer and `click`; any other is `click2`.
    fn touch(&mut self, finger: u64, phase: TouchPhase, at: DVec2, input: &mut Input) {
        let holder = Holder::Finger(finger);
        let first = self.holds.iter().find(|hold| matches!(hold, (Holder::Finger(_), _, Button::Click)));
        match (phase, first.map(|hold| hold.0)) {
            (TouchPhase::Began, None) => {
                // A finger that lands somewhere new has not moved, so its jump is taken out of the delta.
                if let Some(last) = self.pointer {
                    feed(input, Player::ONE, Change::Look(last - at));
                }
                self.point(at, input);
                self.click(holder, Button::Click, input);
            }
            (TouchPhase::Began, Some(_)) => self.click(holder, Button::Click2, input),
            (TouchPhase::Moved, first) if first == Some(holder) => self.point(at, input),
            (TouchPhase::Moved, _) => {}
            (TouchPhase::Ended, _) => self.let_go(|other| other == holder, input),
        }
    }

    fn pad(&mut self, pad: PadId, event: PadEvent, input: &mut Input) {
        if event == PadEvent::Disconnected {
            self.let_go(|holder| matches!(holder, Holder::Pad(id, _) | Holder::Tilt(id, _) if id == pad), input);
            if let Some(player) = self.seats.leave(pad) {
                self.centre_sticks(player, input);
            }
            return;
        }
        // Unlike keys, pads report to every program, whichever has the focus.
        let Some(player) = self.seats.take(pad).filter(|_| self.focused) else { return };
        match event {
            PadEvent::Down(control) => {
                self.uses_pad[player.index()] = true;
                for button in self.settings.pads[player.index()].uses_of(control).collect::<Vec<_>>() {
                    self.hold(Holder::Pad(pad, control), player, button, input);
                }
            }
            PadEvent::Up(control) => self.let_go(|holder| holder == Holder::Pad(pad, control), input),
            PadEvent::Tilt { stick, axis, value } => {
                if value.abs() > DPAD_TILT.0 {
                    self.uses_pad[player.index()] = true;
                }
                self.sticks[player.index()][stick as usize][axis] = value;
                self.feed_stick(player, stick, input);
                if stick == Stick::Left {
                    self.stand_in_for_dpad(pad, player, input);
                }
            }
            PadEvent::Connected | PadEvent::Disconnected => {}
        }
    }

    /// Lets the left stick steer a cart that reads only the d-pad.
    fn stand_in_for_dpad(&mut self, pad: PadId, player: Player, input: &mut Input) {
        let tilt = if input.reads_left_stick { DVec2::ZERO } else { self.sticks[player.index()][Stick::Left as usize] };
        self.hold_directions(tilt, |button| Holder::Tilt(pad, button), player, input);
    }

    fn hold_directions(&mut self, tilt: DVec2, holder: impl Fn(Button) -> Holder, player: Player, input: &mut Input) {
        let ways = [(Button::Right, tilt.x), (Button::Left, -tilt.x), (Button::Up, tilt.y), (Button::Down, -tilt.y)];
        for (button, amount) in ways {
            if amount > DPAD_TILT.0 {
                self.hold(holder(button), player, button, input);
            } else if amount < DPAD_TILT.1 {
                self.let_go(|other| other == holder(button), input);
            }
        }
    }

    fn centre_sticks(&mut self, player: Player, input: &mut Input) {
        self.sticks[player.index()] = Default::default();
        Stick::ALL.into_iter().for_each(|stick| self.feed_stick(player, stick, input));
    }
}

fn feed(input: &mut Input, player: Player, change: Change) {
    input.feed(InputEvent { player, change });
}
