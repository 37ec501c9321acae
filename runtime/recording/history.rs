//! A run's past, any tick of which can be had again: every input, and a snapshot now and then to replay from.
//!
//! Snapshots are spaced by the time that the ticks between them took, so going anywhere takes about as long in a heavy
//! cart as in a light one.

use web_time::Duration;

use super::{Playthrough, Recorder, TimedInput, TimedLabel};
use crate::game::Game;
use crate::script::Snapshot;
use crate::source::Faults;

/// The most work between two keyframes, until memory runs short.
const SPACING: Duration = Duration::from_millis(80);
/// Past this many bytes, the oldest keyframes are compressed.
const MOST_UNCOMPRESSED: usize = 64 << 20;
/// Past this many, keyframes are dropped where they are closest.
const MOST_BYTES: usize = 180 << 20;

struct Keyframe {
    snapshot: Snapshot,
    size: usize,
    is_compressed: bool,
    /// What the ticks since the keyframe before it took.
    work: Duration,
    recorder: Recorder,
}

pub struct History {
    /// To the last tick that has been played, wherever the game is now.
    play: Playthrough,
    /// By tick. The first is of tick 0.
    keyframes: Vec<Keyframe>,
    /// Since the last keyframe.
    work: Duration,
    /// The recording up to where the game is, while that is in the past.
    rewound: Option<Recorder>,
}

impl History {
    /// Call it once the game has loaded, and `recorder` has seen that.
    pub fn start(game: &Game, recorder: &Recorder) -> Result<Self, String> {
        let mut history =
            Self { play: Playthrough::default(), keyframes: Vec::new(), work: Duration::ZERO, rewound: None };
        history.play.own_buttons.include(&game.cart.manifest.buttons);
        history.note_inputs(game);
        history.add_keyframe(game, recorder)?;
        Ok(history)
    }

    pub fn last_tick(&self) -> u64 {
        self.play.ticks
    }

    /// In bytes, about.
    pub fn size(&self) -> usize {
        self.keyframes.iter().map(|it| it.size).sum::<usize>() + size_of_val(&self.play.inputs[..])
    }

    /// Call it after each new tick, also one that failed, once `recorder` has seen it.
    pub fn observe(&mut self, game: &Game, recorder: &Recorder, work: Duration, has_failed: bool) {
        self.note_inputs(game);
        self.work += work;
        if self.work >= SPACING && !has_failed {
            // A game that can't be copied any more says so when it is asked to go back.
            _ = self.add_keyframe(game, recorder);
        }
    }

    /// Puts the game at the end of a tick that has been played. Nothing is printed, saved or heard on the way. The error
    /// is that tick's own, if it failed, or why the game can't go back.
    pub fn seek(&mut self, game: &mut Game, tick: u64) -> Result<(), Faults> {
        let tick = tick.min(self.play.ticks);
        let keyframe = &self.keyframes[self.keyframes.partition_point(|it| it.snapshot.tick() <= tick) - 1];
        let now = game.world().clock.tick;
        if self.rewound.is_none() || !(keyframe.snapshot.tick()..tick).contains(&now) {
            game.script.restore(&keyframe.snapshot)?;
            self.rewound = Some(keyframe.recorder.clone());
        }
        game.world_mut().input.forget_pending();
        let now = game.world().clock.tick;
        (now..tick).try_for_each(|_| self.replay_tick(game))
    }

    /// After a [`Self::seek`] to before the last tick, plays the next one again.
    pub fn replay_tick(&mut self, game: &mut Game) -> Result<(), Faults> {
        game.world_mut().input.forget_pending();
        game.script.hold_outputs();
        let outcome = self.play.tick(game);
        game.script.release_outputs();
        game.world_mut().take_sound();
        self.rewound.iter_mut().for_each(|recorder| recorder.observe(game));
        outcome
    }

    /// Call it before a new tick. If the game is in the past, what came after is forgotten, and this gives the recording
    /// up to here, to go on with.
    pub fn branch(&mut self, game: &Game) -> Option<Recorder> {
        let tick = game.world().clock.tick;
        let recorder = self.rewound.take().filter(|_| tick < self.play.ticks)?;
        self.play.ticks = tick;
        self.play.inputs.truncate(self.play.inputs.partition_point(|input| input.tick <= tick));
        self.play.labels.truncate(self.play.labels.partition_point(|label| label.tick <= tick));
        self.keyframes.retain(|keyframe| keyframe.snapshot.tick() <= tick);
        // How far back the last keyframe is in work is not known, so the next tick makes one.
        self.work = SPACING;
        Some(recorder)
    }

    fn note_inputs(&mut self, game: &Game) {
        let world = game.world();
        let tick = world.clock.tick;
        self.play.ticks = tick;
        self.play.inputs.extend(world.input.latched_events().into_iter().map(|event| TimedInput { tick, event }));
        self.play
            .labels
            .extend(world.input.labels.newly_read.iter().map(|label| TimedLabel { tick, label: label.clone() }));
    }

    fn add_keyframe(&mut self, game: &Game, recorder: &Recorder) -> Result<(), String> {
        let (snapshot, work) = (game.script.snapshot()?, std::mem::take(&mut self.work));
        let (size, recorder) = (snapshot.size(), recorder.clone());
        self.keyframes.push(Keyframe { snapshot, size, is_compressed: false, work, recorder });

        let uncompressed = self.keyframes.iter().filter(|it| !it.is_compressed).map(|it| it.size).sum::<usize>();
        if let Some(oldest) = self.keyframes.iter_mut().find(|it| !it.is_compressed && uncompressed > MOST_UNCOMPRESSED)
        {
            oldest.snapshot.compress();
            (oldest.size, oldest.is_compressed) = (oldest.snapshot.size(), true);
        }
        while self.keyframes.len() > 2 && self.size() > MOST_BYTES {
            let gap_without = |&index: &usize| self.keyframes[index].work + self.keyframes[index + 1].work;
            let closest = (1..self.keyframes.len() - 1).min_by_key(gap_without).unwrap_or(1);
            let dropped = self.keyframes.remove(closest);
            self.keyframes[closest].work += dropped.work;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::play;
    use crate::world::input::{Button, Change, InputEvent, Player};

    /// `e.x` is the sum of the wheel's notches, and `e.y` counts the ticks with `a` down. Each tenth starts a hit-stop.
    const SUMS: &str = "local e = scene.spawn{name = 'e'}
        function game.update()
          e:move(input.wheel(), input.down('a') and 1 or 0, 0)
          if engine.tick % 10 == 0 then engine.freeze(0.05) end
        end";

    fn place(game: &Game) -> glam::DVec3 {
        let world = game.world();
        world.entities[world.entity_named("e").unwrap()].transform().position
    }

    #[test]
    fn any_tick_comes_back_as_it_was_played_on_the_latest_branch() {
        let (mut game, mut random) = (play(SUMS), fastrand::Rng::with_seed(3));
        let mut recorder = Recorder::new(game.cart.files.clone(), 0, None);
        let mut history = History::start(&game, &recorder).unwrap();
        let mut places = vec![place(&game)];
        for _ in 0..30 {
            for _ in 0..random.u32(1..60) {
                recorder = history.branch(&game).unwrap_or(recorder);
                let changes = [Change::Press(Button::A), Change::Release(Button::A), Change::Wheel(1.0)];
                game.world_mut().input.feed(InputEvent { player: Player::ONE, change: changes[random.usize(..3)] });
                game.tick().unwrap();
                recorder.observe(&game);
                history.observe(&game, &recorder, SPACING / 7, false);
                places.truncate(game.world().clock.tick as usize);
                places.push(place(&game));
            }
            assert_eq!([history.last_tick(), recorder.ticks()], [places.len() as u64 - 1; 2]);
            for tick in [(); 5].map(|()| random.usize(places.len() / 2..places.len())) {
                history.seek(&mut game, tick as u64).unwrap();
                assert_eq!(place(&game), places[tick], "tick {tick}");
            }
        }
    }
}
