//! `game.view`: what one player sees. It runs between ticks, and all that it changes is taken back.

use super::Game;
use crate::frame::Frame;
use crate::source::Faults;
use crate::world::input::Player;

impl Game {
    /// [`Self::frame`], as this player's machine shows it. Call it only after a tick that has gone well.
    pub fn frame_for(&self, player: Player) -> Result<Frame, Faults> {
        self.in_view(player, Self::frame)
    }

    /// Has this tick's sounds in space heard from the player's own camera. Call it only after a tick that has gone well.
    pub fn listen_as(&self, player: Player) -> Result<(), Faults> {
        if self.world().has_view && self.world().mixer.needs_listener() {
            let camera = self.in_view(player, |game| game.world_mut().camera())?;
            self.world_mut().mixer.listener = Some(camera);
        }
        Ok(())
    }

    /// Finds the faults of `game.view` in a run that draws nothing. Each tick tries one player's.
    pub fn try_view(&self) -> Result<(), Faults> {
        let (tick, players) = (self.world().clock.tick, self.world().input.online_players.max(1));
        self.in_view(Player::ALL[tick as usize % players], |_| ())
    }

    fn in_view<T>(&self, player: Player, look: impl FnOnce(&Self) -> T) -> Result<T, Faults> {
        if !self.world().has_view {
            return Ok(look(self));
        }
        let before = self.script.snapshot()?;
        self.script.hold_outputs();
        self.world_mut().is_drawing = true;
        let seen = self.script.call_game("view", player.number()).map(|()| look(self));
        self.script.release_outputs();
        self.script.restore(&before)?;
        seen
    }
}
