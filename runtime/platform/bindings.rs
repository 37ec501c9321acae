//! Which key does what: press a player's button, or give the console a command.

use crate::assets::buttons::Bindings;
use crate::assets::buttons::names::{Key, key_name};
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
    Rewind,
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
    ("rewind", Command::Rewind, Key::F10, "rewind, while held"),
    ("fullscreen", Command::Fullscreen, Key::F11, "fullscreen"),
    ("screenshot", Command::Screenshot, Key::F12, "screenshot"),
    ("leave", Command::Leave, Key::Escape, "free the mouse, or to the menu"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyUse {
    Button(Player, Button),
    Command(Command),
}

pub type KeyBindings = Bindings<Key, KeyUse>;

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

impl Default for KeyBindings {
    fn default() -> Self {
        let keys = Bindings::<Key, Button>::default().0.into_iter();
        let buttons = keys.map(|(key, button)| (key, KeyUse::Button(Player::ONE, button)));
        let commands = COMMANDS.iter().map(|&(_, command, key, _)| (key, KeyUse::Command(command)));
        Self(buttons.chain(commands).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::buttons::names::CONSOLE_KEYS;

    #[test]
    fn the_keys_that_a_cart_is_refused_are_those_of_the_commands() {
        assert_eq!(COMMANDS.iter().map(|&(_, _, key, _)| key).collect::<Vec<_>>(), CONSOLE_KEYS);
    }
}
