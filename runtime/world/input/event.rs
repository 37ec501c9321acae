//! The players, their controls, and one change to one of them.

use glam::DVec2;

use super::Button;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputEvent {
    pub player: Player,
    pub change: Change,
}

/// Every number here is finite: readers refuse others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Press(Button),
    Release(Button),
    /// The tilt as the device gives it, before the dead zone: -1 to 1, right and up positive.
    Stick(Stick, DVec2),
    /// The pointer's new position, in frame pixels.
    Pointer(DVec2),
    /// Motion of a captured pointer, in frame pixels. It adds to the delta and leaves the position alone.
    Look(DVec2),
    /// Notches; away from the player is positive.
    Wheel(f64),
    /// A typed character. Offline there is one keyboard, so the player makes no difference.
    Text(char),
    /// The player has left an online game, and lets go of everything.
    Leave,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Player(u8);

impl Player {
    pub const COUNT: usize = 4;
    pub const ONE: Self = Self(0);
    pub const ALL: [Self; Self::COUNT] = [Self(0), Self(1), Self(2), Self(3)];

    /// The player that carts and files call `number`, from 1 to 4.
    pub fn numbered(number: i64) -> Option<Self> {
        Self::ALL.into_iter().find(|player| player.number() == number)
    }

    pub fn number(self) -> i64 {
        i64::from(self.0) + 1
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stick {
    Left,
    Right,
}

impl Stick {
    pub const ALL: [Self; 2] = [Self::Left, Self::Right];
    /// In the order of [`Self::ALL`].
    pub const NAMES: &[&str] = &["left", "right"];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|&stick| Self::NAMES[stick as usize] == name)
    }
}
