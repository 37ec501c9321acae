//! Plays random inputs until the cart fails, then looks for the shortest scenario that fails the same way.

mod player;
mod shrink;

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::parallel;
use super::scenario::{Draft, Invariant, MOST_TICKS, TimedInput, inputs};
use crate::game::{Cart, Game, Options};
use crate::source::Faults;
use crate::world::saves::Saves;

pub struct Plan {
    pub runs: usize,
    pub ticks: u64,
    /// That of the first run; each later one has the next.
    pub seed: u64,
    /// Where every run starts, and what it plays first.
    pub opening: Draft,
    /// Whether each game has the opening's seed, so that the run's decides only the inputs.
    pub keeps_seed: bool,
    /// On top of those that are always checked.
    pub invariants: Vec<Invariant>,
}

/// A scenario that ends in the tick that fails.
pub struct Finding {
    pub draft: Draft,
    pub faults: Faults,
    /// The invariant that broke, unless it was a Lua error.
    broken: Option<Invariant>,
}

impl Finding {
    /// Messages often hold a value or a tick, so an error is known by its line.
    fn is_same_bug(&self, other: &Self) -> bool {
        let line = |finding: &Self| finding.faults.iter().next().and_then(|fault| fault.place.clone());
        self.broken == other.broken && line(self) == line(other)
    }
}

pub struct Fuzzer {
    cart: Cart,
    plan: Plan,
    /// What is being played now, oldest first.
    playing: Mutex<BTreeMap<u64, Arc<Draft>>>,
}

impl Fuzzer {
    pub fn new(cart: Cart, mut plan: Plan) -> Self {
        let always = [Invariant::FinitePositions, Invariant::WithinBounds];
        let is_wanted = |invariant: &Invariant| invariant.suits(&cart).is_ok() && !plan.invariants.contains(invariant);
        let always: Vec<_> = always.into_iter().filter(is_wanted).collect();
        plan.invariants.extend(always);
        Self { cart, plan, playing: Mutex::default() }
    }

    /// The first run that fails, however many cores there are. `passed` hears of each before it.
    pub fn search(&self, mut passed: impl FnMut()) -> Option<Finding> {
        let Plan { runs, ticks, seed, opening, keeps_seed, invariants } = &self.plan;
        let play = |run: usize| {
            let seed = seed.wrapping_add(run as u64);
            let mut draft = Draft { seed: if *keeps_seed { opening.seed } else { seed }, ..opening.clone() };
            let inputs = player::random_inputs(seed, *ticks, self.cart.manifest.resolution);
            draft.inputs.extend(inputs.into_iter().map(|input| TimedInput { tick: input.tick + draft.ticks, ..input }));
            let ticks = (draft.ticks + ticks).min(MOST_TICKS);
            self.attempt(Draft { ticks, invariants: invariants.clone(), ..draft })
        };
        let mut found = None;
        let take = |finding: Option<Finding>| {
            found = finding;
            found.is_none().then(&mut passed).ok_or(())
        };
        parallel::in_order(*runs, play, take).err().and(found)
    }

    /// Also says whether it ran out of time.
    pub fn shrink(&self, finding: Finding) -> (Finding, bool) {
        shrink::shrink(finding, |draft| self.attempt(draft))
    }

    /// The scenario that has been playing longest: the one to blame when the watchdog has to end the process.
    pub fn stuck(&self) -> Option<Arc<Draft>> {
        self.playing.lock().values().next().cloned()
    }

    fn attempt(&self, draft: Draft) -> Option<Finding> {
        let (draft, mut playing) = (Arc::new(draft), self.playing.lock());
        let serial = playing.last_key_value().map_or(0, |(last, _)| last + 1);
        playing.insert(serial, draft.clone());
        drop(playing);
        let finding = self.play(&draft);
        self.playing.lock().remove(&serial);
        finding
    }

    fn play(&self, draft: &Draft) -> Option<Finding> {
        let saves = Saves::default().with_presets(&draft.saves);
        let options = Options { seed: draft.seed, scene: draft.scene.clone(), saves, ..Options::default() };
        let mut game = match Game::prepare(&self.cart, options) {
            Ok(game) => game,
            Err(faults) => return Some(Finding { draft: draft.clone(), faults, broken: None }),
        };

        let mut outcome = game.load().map_err(|faults| (faults, None)).and_then(|()| self.check(&game));
        while outcome.is_ok() && game.world().clock.tick < draft.ticks && !game.has_quit() {
            inputs::feed(&draft.inputs, &game);
            outcome = game.tick().map_err(|faults| (faults, None)).and_then(|()| self.check(&game));
        }
        let ((faults, broken), ticks) = (outcome.err()?, game.world().clock.tick);
        let mut draft = Draft { ticks, invariants: self.invariants(&game).collect(), ..draft.clone() };
        draft.inputs.retain(|input| input.tick <= ticks);
        Some(Finding { draft, faults, broken })
    }

    fn invariants(&self, game: &Game) -> impl Iterator<Item = Invariant> {
        self.plan.invariants.iter().cloned().chain(game.script.invariants().into_iter().map(Invariant::Own))
    }

    fn check(&self, game: &Game) -> Result<(), (Faults, Option<Invariant>)> {
        self.invariants(game).try_for_each(|invariant| match invariant.breach(game) {
            Ok(None) => Ok(()),
            Ok(Some(how)) => Err((how.into(), Some(invariant))),
            Err(faults) => Err((faults, None)),
        })
    }
}
