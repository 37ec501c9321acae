//! A run's past, any tick of which can be had again: every input, and a snapshot now and then to replay from.
//!
//! Snapshots are spaced by the time that the ticks between them took, so going anywhere takes about as long in a heavy
//! cart as in a light one.

use web_time::{Duration, Instant};

use crate::game::Game;
use crate::recording::{Playthrough, Recorder, TimedInput, TimedLabel};
use crate::script::Snapshot;
use crate::source::Faults;

/// The most work between two keyframes, until memory runs short.
const SPACING: Duration = Duration::from_millis(80);
/// A large game has its keyframes further apart, so that they take no more than one part in this many of its time.
const WORK_PER_SNAPSHOT: u32 = 50;
/// Past this many bytes, the oldest keyframes are compressed.
const MOST_UNCOMPRESSED: usize = 32 << 20;
/// Past this many, keyframes are dropped where they are closest.
const MOST_BYTES: usize = 150 << 20;
/// The room for the snapshots that a seek leaves on its way.
const MOST_NEARBY_BYTES: usize = 32 << 20;

struct Keyframe {
    snapshot: Snapshot,
    size: usize,
    is_compressed: bool,
    /// What the ticks since the keyframe before it took.
    work: Duration,
    recorder: Recorder,
    /// How often the game's assets had been reloaded.
    reloads: u32,
}

impl Keyframe {
    fn of(game: &Game, recorder: &Recorder, work: Duration, reloads: u32) -> Result<Self, String> {
        let snapshot = game.script.snapshot()?;
        Ok(Self { size: snapshot.size(), snapshot, is_compressed: false, work, recorder: recorder.clone(), reloads })
    }

    fn tick(&self) -> u64 {
        self.snapshot.tick()
    }
}

pub struct History {
    /// To the last tick that has been played, wherever the game is now.
    play: Playthrough,
    /// By tick. The first is of tick 0.
    keyframes: Vec<Keyframe>,
    /// By tick: 2, 4, 8 and so on before where a seek went, so that going back a tick at a time replays little.
    nearby: Vec<Keyframe>,
    /// Since the last keyframe, and until the next.
    work: Duration,
    spacing: Duration,
    reloads: u32,
    /// The game is not as its inputs alone would have made it.
    is_changed: bool,
    /// The recording up to where the game is, while that is in the past.
    rewound: Option<Recorder>,
}

impl History {
    /// Call it once the game has loaded, and `recorder` has seen that.
    pub fn start(game: &Game, recorder: &Recorder) -> Result<Self, String> {
        let (play, keyframes, nearby, work) = Default::default();
        let mut history =
            Self { play, keyframes, nearby, work, spacing: SPACING, reloads: 0, is_changed: false, rewound: None };
        history.play.own_buttons.include(&game.cart.manifest.buttons);
        history.note_inputs(game);
        history.add_keyframe(game, recorder)?;
        Ok(history)
    }

    pub fn last_tick(&self) -> u64 {
        self.play.ticks
    }

    /// Its inputs, to the last tick.
    pub fn playthrough(&self) -> &Playthrough {
        &self.play
    }

    /// The game has new assets, and is to keep them in its past.
    pub fn note_reload(&mut self) {
        (self.reloads, self.work) = (self.reloads + 1, self.spacing);
    }

    /// For a game that has been changed from outside in that tick. Going anywhere undoes the change.
    pub fn forget_snapshots_from(&mut self, tick: u64) {
        self.keyframes.retain(|keyframe| keyframe.tick() < tick.max(1));
        self.nearby.retain(|keyframe| keyframe.tick() < tick);
        self.is_changed = true;
    }

    /// In bytes, about.
    pub fn size(&self) -> usize {
        self.keyframes.iter().map(|it| it.size).sum::<usize>() + size_of_val(&self.play.inputs[..])
    }

    /// Call it after each new tick, also one that failed, once `recorder` has seen it.
    pub fn observe(&mut self, game: &Game, recorder: &Recorder, work: Duration, has_failed: bool) {
        self.note_inputs(game);
        self.work = self.work.saturating_add(work);
        if self.work >= self.spacing && !has_failed {
            // A game that can't be copied any more says so when it is asked to go back.
            _ = self.add_keyframe(game, recorder);
        }
    }

    /// Puts the game at the end of a tick that has been played. Nothing is printed or saved on the way, and its mixer may stop listening. The error
    /// is that tick's own, if it failed, or why the game can't go back.
    pub fn seek(&mut self, game: &mut Game, tick: u64) -> Result<(), Faults> {
        let tick = tick.min(self.play.ticks);
        let keyframe = &self.keyframes[self.keyframes.partition_point(|it| it.tick() <= tick) - 1];
        self.nearby.retain(|it| (keyframe.tick()..=tick).contains(&it.tick()));
        let (start, now) = (self.nearby.last().unwrap_or(keyframe), game.world().clock.tick);
        if self.rewound.is_none() || std::mem::take(&mut self.is_changed) || !(start.tick()..tick).contains(&now) {
            game.script.restore(&start.snapshot)?;
            if start.reloads != self.reloads {
                game.reload(&game.cart.clone());
            }
            self.rewound = Some(start.recorder.clone());
        }
        game.world_mut().input.forget_pending();
        let (now, size) = (game.world().clock.tick, start.size);
        for left in (0..tick - now).rev() {
            self.replay_tick(game)?;
            let has_room = self.nearby.iter().map(|it| it.size).sum::<usize>() + size <= MOST_NEARBY_BYTES;
            if let Some(recorder) = self.rewound.as_ref().filter(|_| left > 1 && left.is_power_of_two() && has_room) {
                self.nearby.extend(Keyframe::of(game, recorder, Duration::ZERO, self.reloads));
            }
        }
        Ok(())
    }

    /// After a [`Self::seek`] to before the last tick, plays the next one again.
    pub fn replay_tick(&mut self, game: &mut Game) -> Result<(), Faults> {
        game.world_mut().input.forget_pending();
        game.world_mut().mixer.stop_listening();
        game.script.hold_outputs();
        let outcome = self.play.tick(game);
        game.script.release_outputs();
        game.world_mut().mix_this_tick();
        self.rewound.iter_mut().for_each(|recorder| recorder.observe(game));
        outcome
    }

    /// Call it before a new tick. If the game is in the past, what came after is forgotten, and this gives the recording
    /// up to here, to go on with.
    pub fn branch(&mut self, game: &Game) -> Option<Recorder> {
        let tick = game.world().clock.tick;
        self.nearby.clear();
        let recorder = self.rewound.take().filter(|_| tick < self.play.ticks)?;
        self.play.ticks = tick;
        self.play.inputs.truncate(self.play.inputs.partition_point(|input| input.tick <= tick));
        self.play.labels.truncate(self.play.labels.partition_point(|label| label.tick <= tick));
        self.keyframes.retain(|keyframe| keyframe.tick() <= tick);
        // How far back the last keyframe is in work is not known, so the next tick makes one.
        self.work = self.spacing;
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
        let began = Instant::now();
        self.keyframes.push(Keyframe::of(game, recorder, std::mem::take(&mut self.work), self.reloads)?);
        // A game too large to have a few is replayed from its start.
        let is_huge = self.keyframes.last().is_some_and(|it| it.size > MOST_BYTES / 3);
        self.spacing = if is_huge { Duration::MAX } else { SPACING.max(began.elapsed() * WORK_PER_SNAPSHOT) };

        let uncompressed = self.keyframes.iter().filter(|it| !it.is_compressed).map(|it| it.size).sum::<usize>();
        if let Some(oldest) = self.keyframes.iter_mut().find(|it| !it.is_compressed && uncompressed > MOST_UNCOMPRESSED)
        {
            oldest.snapshot.compress();
            (oldest.size, oldest.is_compressed) = (oldest.snapshot.size(), true);
        }
        while self.keyframes.len() > 2 && self.size() > MOST_BYTES {
            let gap_without =
                |&index: &usize| self.keyframes[index].work.saturating_add(self.keyframes[index + 1].work);
            let closest = (1..self.keyframes.len() - 1).min_by_key(gap_without).unwrap_or(1);
            let dropped = self.keyframes.remove(closest);
            self.keyframes[closest].work = self.keyframes[closest].work.saturating_add(dropped.work);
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
