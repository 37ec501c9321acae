//! Which key or gamepad button does what.

use super::event::{Key, PadButton};
use super::names::{key_name, pad_button_name};
use crate::world::input::{Button, Player};

/// What a key asks of the console itself, not of the cart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Help,
    Timings,
    Bones,
    Restart,
    Pause,
    Step,
    SlowMotion,
    SaveScenario,
    SaveGif,
    Fullscreen,
    Screenshot,
    Leave,
}

/// Each command's name in the settings file, its default key, and its line on the help screen.
pub const COMMANDS: &[(&str, Command, Key, &str)] = &[
    ("help", Command::Help, Key::F1, "this list"),
    ("timings", Command::Timings, Key::F2, "timings and counts"),
    ("bones", Command::Bones, Key::F3, "bones and hitboxes"),
    ("restart", Command::Restart, Key::F4, "restart the cart"),
    ("pause", Command::Pause, Key::F5, "pause"),
    ("step", Command::Step, Key::F6, "one tick forward"),
    ("slow_motion", Command::SlowMotion, Key::F7, "slow motion"),
    ("save_scenario", Command::SaveScenario, Key::F8, "save the play as a scenario"),
    ("save_gif", Command::SaveGif, Key::F9, "save the last seconds as a GIF"),
    ("fullscreen", Command::Fullscreen, Key::F11, "fullscreen"),
    ("screenshot", Command::Screenshot, Key::F12, "screenshot"),
    ("leave", Command::Leave, Key::Escape, "free the mouse, or to the menu"),
];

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyUse {
    Button(Player, Button),
    Command(Command),
}

/// Controls and their uses. A control has at most one use, and a use any number of controls.
#[derive(Clone, Debug, PartialEq)]
pub struct Bindings<Control, Use>(Vec<(Control, Use)>);

pub type KeyBindings = Bindings<Key, KeyUse>;
pub type PadBindings = Bindings<PadButton, Button>;

impl<Control: Copy + PartialEq, Use: Copy + PartialEq> Bindings<Control, Use> {
    pub fn use_of(&self, control: Control) -> Option<Use> {
        self.0.iter().find(|(bound, _)| *bound == control).map(|&(_, purpose)| purpose)
    }

    pub fn controls_of(&self, purpose: Use) -> Vec<Control> {
        self.0.iter().filter(|(_, bound)| *bound == purpose).map(|&(control, _)| control).collect()
    }

    /// Gives `purpose` this one control. A use that is thereby left with none gets those that `purpose` had.
    pub fn assign(&mut self, purpose: Use, control: Control) {
        let (former_use, former_controls) = (self.use_of(control), self.controls_of(purpose));
        self.rebind(purpose, &[control]);
        if let Some(other) = former_use.filter(|&other| self.controls_of(other).is_empty()) {
            self.rebind(other, &former_controls);
        }
    }

    /// Gives `purpose` exactly these controls, taking each from whatever had it.
    pub fn rebind(&mut self, purpose: Use, controls: &[Control]) {
        self.0.retain(|(control, old)| *old != purpose && !controls.contains(control));
        self.0.extend(controls.iter().map(|&control| (control, purpose)));
    }
}

impl KeyBindings {
    /// The keys for a use, as text such as `Z Space`.
    pub fn describe(&self, purpose: KeyUse) -> String {
        self.names(purpose).join(" ")
    }

    pub fn names(&self, purpose: KeyUse) -> Vec<&'static str> {
        self.controls_of(purpose).into_iter().map(key_name).collect()
    }

    pub fn remove_developer_keys(&mut self) {
        self.0.retain(|(_, purpose)| {
            matches!(purpose, KeyUse::Button(..) | KeyUse::Command(Command::Fullscreen | Command::Leave))
        });
    }
}

impl PadBindings {
    pub fn names(&self, button: Button) -> Vec<&'static str> {
        self.controls_of(button).into_iter().map(pad_button_name).collect()
    }
}

impl Default for KeyBindings {
    fn default() -> Self {
        let buttons = DEFAULT_KEYS.iter().map(|&(key, button)| (key, KeyUse::Button(Player::ONE, button)));
        let commands = COMMANDS.iter().map(|&(_, command, key, _)| (key, KeyUse::Command(command)));
        Self(buttons.chain(commands).collect())
    }
}

impl Default for PadBindings {
    fn default() -> Self {
        Self(DEFAULT_PAD.to_vec())
    }
}
