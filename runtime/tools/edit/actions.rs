//! All that can be done in the editor, by a key or a click.

use crate::platform::event::Key;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// By its place among the rig's clips. `None` is the rest pose.
    PickClip(Option<usize>),
    NextClip(isize),
    PlayOrPause,
    /// In ticks.
    Step(f64),
    Rewind,
    /// A press on the timeline, which the pointer then drags.
    Scrub,
    /// By its place in the list of skins.
    ToggleSkin(usize),
    /// Changes places in the stack with the skin above.
    Raise(usize),
    Randomise,
    Undress,
    /// By the part's place in the figure.
    NextVariant(usize),
    NextVariants,
    NextModel(isize),
    Bones,
    PartNames,
    Panels,
    Reframe,
    Help,
}

pub const KEY_LIST: &[(&str, &str)] = &[
    ("drag", "orbit; right button pans"),
    ("wheel", "zoom, or scroll a list"),
    ("F", "frame the model again"),
    ("↑ ↓", "pick a clip"),
    ("Space", "play or pause"),
    ("← →", "one tick back or forward"),
    ("Home", "to the clip's start"),
    ("B", "bones"),
    ("N", "part names"),
    ("1 to 9", "a skin on or off"),
    ("R", "random skins"),
    ("Backspace", "no skins"),
    ("V", "next variants"),
    ("PageUp PageDown", "another model"),
    ("H", "hide the panels"),
];

const DIGITS: [Key; 9] = {
    use Key::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

impl Action {
    pub fn of_key(key: Key) -> Option<Self> {
        Some(match key {
            Key::ArrowUp => Self::NextClip(-1),
            Key::ArrowDown => Self::NextClip(1),
            Key::Space => Self::PlayOrPause,
            Key::ArrowLeft => Self::Step(-1.0),
            Key::ArrowRight => Self::Step(1.0),
            Key::Home => Self::Rewind,
            Key::KeyR => Self::Randomise,
            Key::Backspace => Self::Undress,
            Key::KeyV => Self::NextVariants,
            Key::PageUp => Self::NextModel(-1),
            Key::PageDown => Self::NextModel(1),
            Key::KeyB => Self::Bones,
            Key::KeyN => Self::PartNames,
            Key::KeyH => Self::Panels,
            Key::KeyF => Self::Reframe,
            _ => Self::ToggleSkin(DIGITS.iter().position(|&digit| digit == key)?),
        })
    }

    /// Whether a held key does it again and again.
    pub fn repeats(self) -> bool {
        matches!(self, Self::NextClip(_) | Self::Step(_))
    }
}
