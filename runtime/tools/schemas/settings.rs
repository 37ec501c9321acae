//! `settings/1`, the player's own file.

use super::words::*;
use crate::platform::bindings::COMMANDS;
use crate::platform::names::{KEYS, PAD_BUTTONS};
use crate::world::input::Button;

pub fn settings() -> Vec<Field> {
    let buttons = |controls: serde_json::Value| {
        object(Button::NAMES.iter().map(|&button| (button, list(controls.clone()), "What presses this button.")))
    };
    let player = object([
        ("keys", buttons(choices(KEYS)), "This player's keys."),
        ("pad", buttons(choices(PAD_BUTTONS)), "This player's gamepad."),
    ]);
    let commands = object(COMMANDS.iter().map(|&(command, .., what)| (command, list(choices(KEYS)), what)));
    vec![
        ("players", list(player), "Up to four."),
        ("pad", buttons(choices(PAD_BUTTONS)), "Every player's gamepad."),
        ("console", commands, "The window's own keys."),
        ("mouse_speed", within(0.01, 100), "Scales mouse look."),
        ("volume", within(0, 1), "Scales all sound."),
    ]
}
