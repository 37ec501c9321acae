//! `console bench --rewind`: what it costs to save and restore a game, and to go to any tick of its run.

use std::time::Instant;

use serde::Serialize;

use super::bench::Spread;
use crate::game::Cart;
use crate::recording::{History, Playthrough, Recorder};
use crate::source::Faults;

/// How many snapshots and seeks are timed, spread over the run.
const SAMPLES: u64 = 100;

#[derive(Debug, Serialize)]
pub struct RewindCost {
    pub snapshot: Spread,
    pub restore: Spread,
    pub seek: Spread,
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
    let mut game = play.prepare(cart, Box::new(|_| true))?;
    game.load()?;
    let mut recorder = Recorder::new(cart.files.clone(), play.seed, play.scene.clone());
    let mut history = History::start(&game, &recorder)?;
    let ([mut snapshots, mut restores, mut seeks], mut snapshot_bytes) = (<[Vec<f64>; 3]>::default(), 0);
    while history.last_tick() < play.ticks && !game.has_quit() {
        let start = Instant::now();
        play.tick(&mut game)?;
        recorder.observe(&game);
        history.observe(&game, &recorder, start.elapsed(), false);
        if history.last_tick().is_multiple_of(play.ticks.div_ceil(SAMPLES)) {
            let snapshot = timed(&mut snapshots, || game.script.snapshot())?;
            timed(&mut restores, || game.script.restore(&snapshot))?;
            snapshot_bytes = snapshot_bytes.max(snapshot.size());
        }
    }
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..SAMPLES {
        let tick = random.u64(..=history.last_tick());
        timed(&mut seeks, || history.seek(&mut game, tick))?;
    }
    let [snapshot, restore, seek] = [snapshots, restores, seeks].map(|samples| Spread::of(samples.into_iter()));
    Ok(RewindCost { snapshot, restore, seek, snapshot_bytes, history_bytes: history.size() })
}
