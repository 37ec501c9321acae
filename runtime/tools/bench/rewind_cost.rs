//! `console bench --rewind`: what it costs to save and restore a game, and to go to any tick of its run.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::Spread;
use crate::game::Cart;
use crate::player::session::History;
use crate::recording::{Playthrough, Recorder};
use crate::source::Faults;

/// How many snapshots and seeks are timed, spread over the run.
const SAMPLES: u64 = 100;

#[derive(Debug, Serialize)]
pub struct RewindCost {
    pub snapshot: Spread,
    pub restore: Spread,
    pub seek: Spread,
    /// The time of the run while it is recorded and keeps a history, as in a replay on save, over that of a plain one.
    pub replay_ratio: f64,
    /// Of the largest snapshot, and of the run's history as a window keeps it.
    pub snapshot_bytes: usize,
    pub history_bytes: usize,
}

fn timed<T>(samples: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    samples.push(start.elapsed().as_secs_f64() * 1e3);
    result
}

pub fn measure(cart: &Cart, play: &Playthrough) -> Result<RewindCost, Faults> {
    let start = || play.prepare(cart, Box::new(|_| true)).and_then(|game| game.load().map(|()| game));
    // The two take turns, so that a busy machine slows both alike.
    let (mut game, mut plain, mut times) = (start()?, start()?, [Duration::ZERO; 2]);
    let mut recorder = Recorder::new(cart.files.clone(), play.seed, play.scene.clone());
    let mut history = History::start(&game, &recorder)?;
    let ([mut snapshots, mut restores, mut seeks], mut snapshot_bytes) = (<[Vec<f64>; 3]>::default(), 0);
    while history.last_tick() < play.ticks && !game.has_quit() {
        let (end, began) = ((history.last_tick() + play.ticks.div_ceil(SAMPLES)).min(play.ticks), Instant::now());
        while history.last_tick() < end && !game.has_quit() {
            let began = Instant::now();
            play.tick(&mut game)?;
            recorder.observe(&game);
            history.observe(&game, &recorder, began.elapsed(), false);
        }
        let half_way = Instant::now();
        while plain.world().clock.tick < history.last_tick() {
            play.tick(&mut plain)?;
        }
        times = [times[0] + (half_way - began), times[1] + half_way.elapsed()];
        let snapshot = timed(&mut snapshots, || game.script.snapshot())?;
        timed(&mut restores, || game.script.restore(&snapshot))?;
        snapshot_bytes = snapshot_bytes.max(snapshot.size());
    }
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..SAMPLES {
        let tick = random.u64(..=history.last_tick());
        timed(&mut seeks, || history.seek(&mut game, tick))?;
    }
    let [snapshot, restore, seek] = [snapshots, restores, seeks].map(|samples| Spread::of(samples.into_iter()));
    Ok(RewindCost {
        snapshot,
        restore,
        seek,
        replay_ratio: times[0].div_duration_f64(times[1]),
        snapshot_bytes,
        history_bytes: history.size(),
    })
}
