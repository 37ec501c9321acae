//! `--rollback`: after every tick, goes back a few and plays them again, to prove that snapshots hold the whole game.

use std::collections::VecDeque;

use crate::game::Game;
use crate::recording::Playthrough;
use crate::script::{Outputs, Probe, Snapshot};
use crate::source::Faults;

const MOST_TICKS_BACK: usize = 8;

struct PlayedTick {
    /// What the checks of the tick before asked of Lua. An invariant may keep state, so a replay asks the same.
    probes: Vec<Probe>,
    /// After those checks.
    before: Snapshot,
    outputs: Outputs,
}

#[derive(Default)]
pub struct Rollback {
    /// Oldest first.
    ticks: VecDeque<PlayedTick>,
}

impl Rollback {
    /// In place of feeding and playing one tick. The game goes on from the replay.
    pub fn tick(&mut self, game: &mut Game, play: &Playthrough) -> Result<(), Faults> {
        let (probes, before) = (game.script.take_probes(), game.script.snapshot()?);
        let (outputs, outcome) = play_held(game, play);
        game.script.emit(&outputs);
        outcome?;
        if self.ticks.len() == MOST_TICKS_BACK {
            self.ticks.pop_front();
        }
        self.ticks.push_back(PlayedTick { probes, before, outputs });

        let first_time = game.digest();
        let tick = game.world().clock.tick;
        let back = (1 + fastrand::Rng::with_seed(tick).usize(..MOST_TICKS_BACK)).min(self.ticks.len());
        let unlike = |what: String| -> Faults {
            format!(
                "played again from tick {}, tick {tick} differs in {what}; this is a fault of the console's",
                tick - back as u64
            )
            .into()
        };
        for (index, played) in self.ticks.range(self.ticks.len() - back..).enumerate() {
            match index {
                0 => game.script.restore(&played.before)?,
                _ => game.script.repeat_probes(&played.probes),
            }
            let (outputs, outcome) = play_held(game, play);
            outcome.map_err(|faults| unlike(format!("an error: {faults}")))?;
            if outputs != played.outputs {
                return Err(unlike(format!("what tick {} printed or saved", game.world().clock.tick)));
            }
        }
        let again = game.digest();
        first_time.difference(&again, &game.world()).map_or(Ok(()), |what| Err(unlike(what)))
    }
}

fn play_held(game: &mut Game, play: &Playthrough) -> (Outputs, Result<(), Faults>) {
    game.script.hold_outputs();
    let outcome = play.tick(game);
    (game.script.release_outputs(), outcome)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::play;

    /// Only a change from outside, which no replay repeats, can make a run differ.
    #[test]
    fn a_replay_that_differs_is_named_with_its_tick_and_what_differed() {
        let (mut game, mut rollback) = (play("scene.spawn{name = 'rock'}"), Rollback::default());
        let rock = game.world().entity_named("rock").unwrap();
        let failure = (1..20).find_map(|tick| {
            game.world_mut().place(rock, glam::DVec3::X * f64::from(tick)).unwrap();
            rollback.tick(&mut game, &Playthrough::default()).err()
        });
        let (message, tick) = (failure.unwrap().to_string(), game.world().clock.tick);
        assert!(
            message.contains(&format!("tick {tick} differs in the place or the clip of entity \"rock\"")),
            "{message}"
        );
    }
}
