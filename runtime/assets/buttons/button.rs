//! A button as a cart reads it: one of the console's, or one that the cart names.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Button {
    Up,
    Down,
    Left,
    Right,
    A,
    B,
    X,
    Y,
    L,
    R,
    Start,
    Select,
    Click,
    Click2,
    /// An index into a list of names: a cart's, or a scenario's until it is fed to a cart.
    Own(u8),
}

impl Button {
    pub const STANDARD: [Self; 14] = {
        use Button::*;
        [Up, Down, Left, Right, A, B, X, Y, L, R, Start, Select, Click, Click2]
    };
    /// In the order of [`Self::STANDARD`].
    pub const NAMES: [&str; 14] =
        ["up", "down", "left", "right", "a", "b", "x", "y", "l", "r", "start", "select", "click", "click2"];
    /// How many a cart may add.
    pub const MOST_OWN: usize = 32;

    /// The standard buttons, and then this many of a cart's own.
    pub fn all(own: usize) -> impl Iterator<Item = Self> + Clone {
        Self::STANDARD.into_iter().chain((0..own as u8).map(Self::Own))
    }

    pub fn named(name: &str, own: &[String]) -> Option<Self> {
        let standard = Self::NAMES.iter().position(|&known| known == name).map(|index| Self::STANDARD[index]);
        standard.or_else(|| own.iter().position(|known| known == name).map(|index| Self::Own(index as u8)))
    }

    pub fn name(self, own: &[String]) -> &str {
        match self {
            Self::Own(index) => &own[usize::from(index)],
            _ => Self::NAMES[self.index()],
        }
    }

    pub fn is_own(self) -> bool {
        matches!(self, Self::Own(_))
    }

    /// Its place in [`Self::all`].
    pub fn index(self) -> usize {
        match self {
            Self::Up => 0,
            Self::Down => 1,
            Self::Left => 2,
            Self::Right => 3,
            Self::A => 4,
            Self::B => 5,
            Self::X => 6,
            Self::Y => 7,
            Self::L => 8,
            Self::R => 9,
            Self::Start => 10,
            Self::Select => 11,
            Self::Click => 12,
            Self::Click2 => 13,
            Self::Own(index) => Self::STANDARD.len() + usize::from(index),
        }
    }

    /// For a set of buttons in one number.
    pub fn bit(self) -> u64 {
        1 << self.index()
    }
}
