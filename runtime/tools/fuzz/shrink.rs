//! Makes a failing scenario smaller, one accepted change at a time.

use std::time::{Duration, Instant};

use super::Finding;
use crate::recording::TimedInput;
use crate::tools::scenario::Draft;
use crate::world::input::{Change, Player};

/// Each try of a callback that never returns takes seconds, so the search has an end.
const PATIENCE: Duration = Duration::from_secs(20);

struct Shrinker<F> {
    best: Finding,
    attempt: F,
    deadline: Instant,
}

/// Also says whether it ran out of time, so that a shorter one may exist.
pub fn shrink(finding: Finding, attempt: impl Fn(Draft) -> Option<Finding>) -> (Finding, bool) {
    let mut shrinker = Shrinker { best: finding, attempt, deadline: Instant::now() + PATIENCE };
    loop {
        let before = shrinker.best.draft.play.inputs.clone();
        shrinker.drop_kinds();
        shrinker.drop_inputs();
        shrinker.prefer_player_one();
        shrinker.shorten_waits();
        if shrinker.best.draft.play.inputs == before {
            return (shrinker.best, Instant::now() > shrinker.deadline);
        }
    }
}

impl<F: Fn(Draft) -> Option<Finding>> Shrinker<F> {
    fn inputs(&self) -> &[TimedInput] {
        &self.best.draft.play.inputs
    }

    /// Keeps a change to the inputs if the same bug still shows, and no later than before.
    fn keep_if_it_fails(&mut self, change: impl FnOnce(&mut Vec<TimedInput>)) -> bool {
        if Instant::now() > self.deadline {
            return false;
        }
        let mut draft = self.best.draft.clone();
        change(&mut draft.play.inputs);
        let finding = (self.attempt)(draft).filter(|finding| finding.is_same_bug(&self.best));
        finding.map(|finding| self.best = finding).is_some()
    }

    /// Most carts ignore whole devices and players, which a few tries find out.
    fn drop_kinds(&mut self) {
        let kinds: [fn(&TimedInput) -> bool; 4] = [
            |input| matches!(input.event.change, Change::Text(_)),
            |input| input.event.player != Player::ONE,
            |input| matches!(input.event.change, Change::Pointer(_) | Change::Look(_) | Change::Wheel(_)),
            |input| matches!(input.event.change, Change::Stick(..)),
        ];
        for is_of_kind in kinds {
            if self.inputs().iter().any(is_of_kind) {
                self.keep_if_it_fails(|inputs| inputs.retain(|input| !is_of_kind(input)));
            }
        }
    }

    /// All of them, then halves and so on down to single ones, then any two that are near, such as a tap.
    fn drop_inputs(&mut self) {
        const NEAR: usize = 4;
        let sizes = std::iter::successors(Some(self.inputs().len()), |&size| (size > 1).then(|| size.div_ceil(2)));
        for size in sizes {
            let mut start = 0;
            while start < self.inputs().len() {
                if !self.keep_if_it_fails(|inputs| drop(inputs.drain(start..inputs.len().min(start + size)))) {
                    start += size;
                }
            }
        }
        for first in (0..self.inputs().len()).rev() {
            for second in first + 1..=first + NEAR {
                if second < self.inputs().len() {
                    self.keep_if_it_fails(|inputs| _ = (inputs.remove(second), inputs.remove(first)));
                }
            }
        }
    }

    fn prefer_player_one(&mut self) {
        if self.inputs().iter().any(|input| input.event.player != Player::ONE) {
            self.keep_if_it_fails(|inputs| inputs.iter_mut().for_each(|input| input.event.player = Player::ONE));
        }
    }

    /// Brings each input, with all after it, as near to the one before as it can come.
    fn shorten_waits(&mut self) {
        for index in 0..self.inputs().len() {
            let wait = |inputs: &[TimedInput]| {
                inputs.get(index).map_or(0, |input| input.tick - inputs[..index].last().map_or(1, |last| last.tick))
            };
            let mut cut = wait(self.inputs());
            while cut > 0 {
                self.keep_if_it_fails(|inputs| inputs[index..].iter_mut().for_each(|input| input.tick -= cut));
                cut = if cut == 1 { 0 } else { cut.div_ceil(2).min(wait(self.inputs())) };
            }
        }
    }
}
