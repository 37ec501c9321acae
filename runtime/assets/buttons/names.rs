//! What keys and gamepad buttons are called, in `cart.json`, the settings and on the screen.

/// By position, whatever is printed on the pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadButton {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftThumb,
    RightThumb,
    Start,
    Select,
    Up,
    Down,
    Left,
    Right,
}

macro_rules! named {
    ($kind:ident: $($name:literal $value:ident),* $(,)?) => {
        &[$(($name, $kind::$value)),*]
    };
}

/// Gives a macro each key's name, which is what a US keyboard has at its position, and its code in the W3C's list.
macro_rules! with_keys {
    ($then:ident) => {
        $then! {
            "A" KeyA, "B" KeyB, "C" KeyC, "D" KeyD, "E" KeyE, "F" KeyF, "G" KeyG, "H" KeyH, "I" KeyI, "J" KeyJ,
            "K" KeyK, "L" KeyL, "M" KeyM, "N" KeyN, "O" KeyO, "P" KeyP, "Q" KeyQ, "R" KeyR, "S" KeyS, "T" KeyT,
            "U" KeyU, "V" KeyV, "W" KeyW, "X" KeyX, "Y" KeyY, "Z" KeyZ,
            "0" Digit0, "1" Digit1, "2" Digit2, "3" Digit3, "4" Digit4,
            "5" Digit5, "6" Digit6, "7" Digit7, "8" Digit8, "9" Digit9,
            "F1" F1, "F2" F2, "F3" F3, "F4" F4, "F5" F5, "F6" F6, "F7" F7, "F8" F8, "F9" F9, "F10" F10, "F11" F11, "F12" F12,
            "Up" ArrowUp, "Down" ArrowDown, "Left" ArrowLeft, "Right" ArrowRight,
            "Space" Space, "Enter" Enter, "Tab" Tab, "Backspace" Backspace, "Escape" Escape, "Pause" Pause,
            "Insert" Insert, "Delete" Delete, "Home" Home, "End" End, "PageUp" PageUp, "PageDown" PageDown,
            "LeftShift" ShiftLeft, "RightShift" ShiftRight, "LeftCtrl" ControlLeft, "RightCtrl" ControlRight,
            "LeftAlt" AltLeft, "RightAlt" AltRight, "CapsLock" CapsLock,
            "Backquote" Backquote, "Minus" Minus, "Equal" Equal, "LeftBracket" BracketLeft, "RightBracket" BracketRight,
            "Backslash" Backslash, "Semicolon" Semicolon, "Quote" Quote, "Comma" Comma, "Period" Period, "Slash" Slash,
            "Num0" Numpad0, "Num1" Numpad1, "Num2" Numpad2, "Num3" Numpad3, "Num4" Numpad4,
            "Num5" Numpad5, "Num6" Numpad6, "Num7" Numpad7, "Num8" Numpad8, "Num9" Numpad9,
            "NumEnter" NumpadEnter, "NumPlus" NumpadAdd, "NumMinus" NumpadSubtract, "NumTimes" NumpadMultiply,
            "NumSlash" NumpadDivide, "NumPeriod" NumpadDecimal,
        }
    };
}
pub(crate) use with_keys;

macro_rules! declare_keys {
    ($($name:literal $code:ident,)*) => {
        /// By position, whatever is printed on the key.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(clippy::enum_variant_names)]
        pub enum Key {
            $($code,)*
            /// Any that has no name, and so can't be bound.
            Other,
        }

        pub const KEYS: &[(&str, Key)] = named! { Key: $($name $code),* };
    };
}
with_keys!(declare_keys);

pub const PAD_BUTTONS: &[(&str, PadButton)] = named! { PadButton:
    "south" South, "east" East, "west" West, "north" North,
    "left_bumper" LeftBumper, "right_bumper" RightBumper, "left_trigger" LeftTrigger, "right_trigger" RightTrigger,
    "left_thumb" LeftThumb, "right_thumb" RightThumb, "start" Start, "select" Select,
    "up" Up, "down" Down, "left" Left, "right" Right,
};

/// Those that the window's own commands have, unless a player moves them.
pub const CONSOLE_KEYS: [Key; 13] = {
    use Key::*;
    [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, Escape]
};

pub fn key_name(key: Key) -> &'static str {
    KEYS.iter().find(|(_, named)| *named == key).map_or("?", |(name, _)| name)
}

pub fn pad_button_name(button: PadButton) -> &'static str {
    PAD_BUTTONS.iter().find(|(_, named)| *named == button).map_or("?", |(name, _)| name)
}

/// For a cart to show: what an Xbox pad has at its position, which is short and what most players know.
pub fn pad_button_label(button: PadButton) -> &'static str {
    match button {
        PadButton::South => "A",
        PadButton::East => "B",
        PadButton::West => "X",
        PadButton::North => "Y",
        PadButton::LeftBumper => "LB",
        PadButton::RightBumper => "RB",
        PadButton::LeftTrigger => "LT",
        PadButton::RightTrigger => "RT",
        PadButton::LeftThumb => "LS",
        PadButton::RightThumb => "RS",
        PadButton::Start => "Start",
        PadButton::Select => "Select",
        PadButton::Up => "Up",
        PadButton::Down => "Down",
        PadButton::Left => "Left",
        PadButton::Right => "Right",
    }
}
