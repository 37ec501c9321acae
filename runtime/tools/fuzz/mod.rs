//! Plays random inputs until the cart fails, then looks for the shortest scenario that fails the same way.

mod player;
mod shrink;

use std::collections::BTreeMap;

use parking_lot::Mutex;

use super::parallel;
use super::scenario::{Draft, Invariant, MotionHistory, Rollback};
use crate::game::{Cart, Game};
use crate::recording::{MOST_TICKS, Playthrough, TimedInput};
use crate::source::{Fault, Faults};

const MOST_WARNINGS: usize = 20;

pub struct Campaign {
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
    pub rolls_back: bool,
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

/// How far the runs that passed have come.
struct Reach {
    last_tick: u64,
    /// Runs that the cart ended before their last tick.
    quits: usize,
    /// The invariants that have had nothing to check in any of them.
    idle: Vec<Invariant>,
}

pub struct Fuzzer {
    cart: Cart,
    plan: Campaign,
    reach: Mutex<Reach>,
    /// By their words, so that which are kept does not depend on the order of the runs.
    warnings: Mutex<BTreeMap<String, Fault>>,
}

impl Fuzzer {
    pub fn new(cart: Cart, mut plan: Campaign) -> Self {
        plan.opening.play.own_buttons.include(&cart.manifest.buttons);
        let always = [Invariant::FinitePositions, Invariant::WithinBounds];
        let more = plan.opening.invariants.iter().cloned().chain(always);
        // The cart's own are checked from the tick that registers them.
        for invariant in more.filter(|it| it.suits(&cart).is_ok() && !matches!(it, Invariant::Own(_))) {
            if !plan.invariants.contains(&invariant) {
                plan.invariants.push(invariant);
            }
        }
        let reach = Mutex::new(Reach { last_tick: 0, quits: 0, idle: plan.invariants.clone() });
        Self { cart, plan, reach, warnings: Mutex::default() }
    }

    /// The first run that fails, however many cores there are. `passed` hears of each before it.
    pub fn search(&self, mut passed: impl FnMut()) -> Option<Finding> {
        let Campaign { runs, ticks, seed, opening, keeps_seed, invariants, .. } = &self.plan;
        let play = |run: usize| {
            let seed = seed.wrapping_add(run as u64);
            let mut play =
                Playthrough { seed: if *keeps_seed { opening.play.seed } else { seed }, ..opening.play.clone() };
            let inputs = player::random_inputs(seed, *ticks, &self.cart.manifest);
            play.inputs.extend(inputs.into_iter().map(|input| TimedInput { tick: input.tick + play.ticks, ..input }));
            play.ticks = (play.ticks + ticks).min(MOST_TICKS);
            self.play(&Draft { play, invariants: invariants.clone() })
        };
        let mut found = None;
        let take = |finding: Option<Finding>| {
            found = finding;
            found.is_none().then(&mut passed).ok_or(())
        };
        parallel::in_order(*runs, play, take).err().and(found)
    }

    /// After a search that found nothing: how many runs the cart ended early, or why it could have found nothing.
    pub fn coverage(&self) -> Result<usize, String> {
        let Reach { last_tick, quits, idle } = &*self.reach.lock();
        if *quits > 0 && *last_tick <= self.plan.opening.play.ticks {
            return Err(format!("no random input was played: the cart called engine.quit in tick {last_tick}"));
        }
        match idle.first() {
            Some(idle) => Err(format!("{idle} checked nothing: no tick of any run had {}", idle.subject())),
            None => Ok(*quits),
        }
    }

    /// What the games so far have warned of.
    pub fn warnings(&self) -> Faults {
        Faults(self.warnings.lock().values().take(MOST_WARNINGS).cloned().collect())
    }

    /// Also says whether it ran out of time.
    pub fn shrink(&self, finding: Finding) -> (Finding, bool) {
        shrink::shrink(finding, |draft| self.play(&draft))
    }

    fn play(&self, draft: &Draft) -> Option<Finding> {
        let mut game = match draft.play.prepare(&self.cart, Box::new(|_| true)) {
            Ok(game) => game,
            Err(faults) => return Some(Finding { draft: draft.clone(), faults, broken: None }),
        };

        let (mut idle, mut motion) = (self.plan.invariants.clone(), MotionHistory::default());
        let mut check = |game: &Game| {
            idle.retain(|invariant| !invariant.is_at_work(game));
            game.try_view().map_err(|faults| (faults, None))?;
            self.check(game, &mut motion)
        };
        let mut rollback = self.plan.rolls_back.then(Rollback::default);
        let mut outcome = game.load().map_err(|faults| (faults, None)).and_then(|()| check(&game));
        while outcome.is_ok() && game.world().clock.tick < draft.play.ticks && !game.has_quit() {
            let ticked = match &mut rollback {
                Some(rollback) => rollback.tick(&mut game, &draft.play),
                None => draft.play.tick(&mut game),
            };
            outcome = ticked.map_err(|faults| (faults, None)).and_then(|()| check(&game));
        }
        let ticks = game.world().clock.tick;
        let warned = game.world_mut().warnings.take();
        self.warnings.lock().extend(warned.0.into_iter().map(|warning| (warning.to_string(), warning)));
        let Err((faults, broken)) = outcome else {
            let reach = &mut *self.reach.lock();
            reach.last_tick = reach.last_tick.max(ticks);
            reach.quits += usize::from(ticks < draft.play.ticks);
            reach.idle.retain(|invariant| idle.contains(invariant));
            return None;
        };
        // One that had nothing to check would fail the scenario even once the bug is mended.
        let is_kept = |it: &Invariant| {
            !idle.contains(it) || !matches!(it, Invariant::NoOverlap(_) | Invariant::NoSkating | Invariant::NoPopping)
        };
        let mut draft = Draft {
            play: Playthrough { ticks, ..draft.play.clone() },
            invariants: self.invariants(&game).filter(is_kept).collect(),
        };
        draft.play.inputs.retain(|input| input.tick <= ticks);
        draft.play.labels.retain(|label| label.tick <= ticks);
        Some(Finding { draft, faults, broken })
    }

    fn invariants(&self, game: &Game) -> impl Iterator<Item = Invariant> {
        let is_new = |name: &String| !self.plan.invariants.iter().any(|planned| planned.to_string() == *name);
        let own = game.script.invariants().into_iter().filter(is_new);
        self.plan.invariants.iter().cloned().chain(own.map(Invariant::Own))
    }

    fn check(&self, game: &Game, motion: &mut MotionHistory) -> Result<(), (Faults, Option<Invariant>)> {
        self.invariants(game).try_for_each(|invariant| match invariant.breach(game, motion) {
            Ok(None) => Ok(()),
            Ok(Some(how)) => Err((how.into(), Some(invariant))),
            Err(faults) => Err((faults, None)),
        })
    }
}
