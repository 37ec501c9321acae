//! Lets the direction keys steer a cart that reads only the left stick.

use glam::{DVec2, dvec2};

use super::{Controls, Holder, feed};
use crate::world::input::{Button, Change, ControlsRead, Input, Player, Stick};

impl Controls {
    pub(super) fn tilt_by_keys(&mut self, input: &mut Input) {
        for player in Player::ALL {
            let tilt = self.key_tilt(player, input.devices[player.index()].read);
            if std::mem::replace(&mut self.key_tilts[player.index()], tilt) != tilt {
                self.feed_stick(player, Stick::Left, input);
            }
        }
    }

    pub(super) fn feed_stick(&self, player: Player, stick: Stick, input: &mut Input) {
        let by_keys = Some(self.key_tilts[player.index()]).filter(|&tilt| stick == Stick::Left && tilt != DVec2::ZERO);
        feed(input, player, Change::Stick(stick, by_keys.unwrap_or(self.sticks[player.index()][stick as usize])));
    }

    /// A cart that hears a key as a button may add that to the stick, so such a key tilts nothing.
    fn key_tilt(&self, player: Player, read: ControlsRead) -> DVec2 {
        if read.directions || !read.sticks[Stick::Left as usize] {
            return DVec2::ZERO;
        }
        let keys = || self.holds.iter().filter(|hold| matches!(hold.0, Holder::Key(_)) && hold.1 == player);
        let is_heard = |key: Holder, way: Button| {
            keys().any(|&(holder, _, button)| holder == key && button != way && read.buttons & button.bit() != 0)
        };
        let amount = |way: Button| f64::from(keys().any(|hold| hold.2 == way && !is_heard(hold.0, way)));
        dvec2(amount(Button::Right) - amount(Button::Left), amount(Button::Up) - amount(Button::Down))
    }
}
