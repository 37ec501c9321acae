//! Which gamepad is which player.

use crate::platform::event::PadId;
use crate::world::input::Player;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Seat {
    #[default]
    Empty,
    Taken(PadId),
    /// Free for any pad, but this one gets it back if it returns first.
    LeftBy(PadId),
}

#[derive(Default)]
pub struct Seats([Seat; Player::COUNT]);

impl Seats {
    /// The pad's player: the one it has or last had, else the lowest with no pad. `None` while four others are in.
    pub fn take(&mut self, pad: PadId) -> Option<Player> {
        let own = self.0.iter().position(|&seat| seat == Seat::Taken(pad) || seat == Seat::LeftBy(pad));
        let index = own.or_else(|| self.0.iter().position(|seat| !matches!(seat, Seat::Taken(_))))?;
        self.0[index] = Seat::Taken(pad);
        Some(Player::ALL[index])
    }

    pub fn leave(&mut self, pad: PadId) -> Option<Player> {
        let index = self.0.iter().position(|&seat| seat == Seat::Taken(pad))?;
        self.0[index] = Seat::LeftBy(pad);
        Some(Player::ALL[index])
    }
}
