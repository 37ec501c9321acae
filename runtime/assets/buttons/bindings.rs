//! Which keys or gamepad buttons do what.

use super::Button;
use super::names::{Key, PadButton, pad_button_name};

const DEFAULT_KEYS: &[(Key, Button)] = &[
    (Key::ArrowUp, Button::Up),
    (Key::KeyW, Button::Up),
    (Key::ArrowDown, Button::Down),
    (Key::KeyS, Button::Down),
    (Key::ArrowLeft, Button::Left),
    (Key::KeyA, Button::Left),
    (Key::ArrowRight, Button::Right),
    (Key::KeyD, Button::Right),
    (Key::KeyZ, Button::A),
    (Key::Space, Button::A),
    (Key::KeyX, Button::B),
    (Key::KeyC, Button::X),
    (Key::KeyV, Button::Y),
    (Key::KeyQ, Button::L),
    (Key::KeyE, Button::R),
    (Key::Enter, Button::Start),
    (Key::Tab, Button::Select),
];

const DEFAULT_PAD: &[(PadButton, Button)] = &[
    (PadButton::Up, Button::Up),
    (PadButton::Down, Button::Down),
    (PadButton::Left, Button::Left),
    (PadButton::Right, Button::Right),
    (PadButton::South, Button::A),
    (PadButton::East, Button::B),
    (PadButton::West, Button::X),
    (PadButton::North, Button::Y),
    (PadButton::LeftBumper, Button::L),
    (PadButton::LeftTrigger, Button::L),
    (PadButton::RightBumper, Button::R),
    (PadButton::RightTrigger, Button::R),
    (PadButton::Start, Button::Start),
    (PadButton::Select, Button::Select),
];

/// Controls and their uses. A use has any number of controls. A control has one use, unless a cart shares it.
#[derive(Clone, Debug, PartialEq)]
pub struct Bindings<Control, Use>(pub Vec<(Control, Use)>);

pub type PadBindings = Bindings<PadButton, Button>;

impl<Control: Copy + PartialEq, Use: Copy + PartialEq> Bindings<Control, Use> {
    pub fn uses_of(&self, control: Control) -> impl Iterator<Item = Use> {
        self.0.iter().filter(move |(bound, _)| *bound == control).map(|&(_, purpose)| purpose)
    }

    pub fn use_of(&self, control: Control) -> Option<Use> {
        self.uses_of(control).next()
    }

    pub fn controls_of(&self, purpose: Use) -> Vec<Control> {
        self.0.iter().filter(|(_, bound)| *bound == purpose).map(|&(control, _)| control).collect()
    }

    pub fn first_control_of(&self, purpose: Use) -> Option<Control> {
        self.0.iter().find(|(_, bound)| *bound == purpose).map(|&(control, _)| control)
    }

    /// Whether one of its controls has another use too.
    pub fn is_shared(&self, purpose: Use) -> bool {
        self.controls_of(purpose).into_iter().any(|control| self.uses_of(control).any(|other| other != purpose))
    }

    /// Gives `purpose` this one control. A use that is thereby left with none gets those that `purpose` had.
    ///
    /// A cart's own button that shares its controls shares the new one too, since a swap would put two standard buttons
    /// on one control.
    pub fn assign(&mut self, purpose: Use, control: Control, is_own: bool) {
        let former_uses: Vec<Use> = self.uses_of(control).collect();
        let former_controls = self.controls_of(purpose);
        if former_controls.contains(&control) {
            return self.set(purpose, &[control]);
        }
        let in_exchange = if is_own && self.is_shared(purpose) { vec![control] } else { former_controls };
        self.rebind(purpose, &[control]);
        for other in former_uses {
            if self.first_control_of(other).is_none() {
                self.set(other, &in_exchange);
            }
        }
    }

    /// Gives `purpose` exactly these controls, taking each from whatever had it.
    pub fn rebind(&mut self, purpose: Use, controls: &[Control]) {
        self.unbind(controls);
        self.set(purpose, controls);
    }

    pub fn unbind(&mut self, controls: &[Control]) {
        self.0.retain(|(control, _)| !controls.contains(control));
    }

    /// Gives `purpose` exactly these controls, which keep their other uses.
    pub fn set(&mut self, purpose: Use, controls: &[Control]) {
        self.0.retain(|(_, old)| *old != purpose);
        for &control in controls {
            if !self.0.contains(&(control, purpose)) {
                self.0.push((control, purpose));
            }
        }
    }

    /// Applies a cart's lists. `use_of` gives the use that one of its buttons is here.
    ///
    /// A list takes its controls from the uses that are not listed. But a standard button that the cart's own would
    /// leave with none shares them instead, so that a menu which reads `a` still works beside a `punch` on the same key.
    pub fn apply(&mut self, lists: &[(Button, Vec<Control>)], use_of: impl Fn(Button) -> Use) {
        lists.iter().filter(|(button, _)| !button.is_own()).for_each(|(_, controls)| self.unbind(controls));
        let before = Button::STANDARD.map(|button| (use_of(button), self.controls_of(use_of(button))));
        lists.iter().for_each(|(_, controls)| self.unbind(controls));
        for (purpose, controls) in before {
            if self.first_control_of(purpose).is_none() {
                self.set(purpose, &controls);
            }
        }
        lists.iter().for_each(|(button, controls)| self.set(use_of(*button), controls));
    }
}

impl PadBindings {
    pub fn names(&self, button: Button) -> Vec<&'static str> {
        self.controls_of(button).into_iter().map(pad_button_name).collect()
    }
}

/// Player 1's. The others have none.
impl Default for Bindings<Key, Button> {
    fn default() -> Self {
        Self(DEFAULT_KEYS.to_vec())
    }
}

impl Default for PadBindings {
    fn default() -> Self {
        Self(DEFAULT_PAD.to_vec())
    }
}
