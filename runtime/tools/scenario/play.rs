//! Plays one scenario, and gathers every failure.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::absent::UnknownNames;
use super::checks::{Check, Subject};
use super::expectation::Expectation;
use super::path::clip;
use super::report::{Failure, Outcome};
use super::screenshots::{PictureWriter, SharedRenderer};
use super::{MotionHistory, Rollback, Scenario};
use crate::game::{Cart, Game};
use crate::source::disk::folder_of;
use crate::source::{Fault, Faults, Spot};

/// A scenario's printing waits in memory for its turn, so there is a limit to it.
const MOST_PRINTED: usize = 16 << 20;
/// The changes of clip that a failure shows, on each side of its tick.
const CHANGES_SHOWN: usize = 8;
/// Placing a failure scans the file, so past this many in a long recording, only the file is named.
const MOST_PLACED: usize = 1000;

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub updates_goldens: bool,
    pub rolls_back: bool,
}

/// Why a run ends before its last tick.
enum Stop {
    Fault(Faults),
    /// There is no GPU, or a picture cannot be written.
    Call(String),
}

impl From<Faults> for Stop {
    fn from(faults: Faults) -> Self {
        Self::Fault(faults)
    }
}

impl From<String> for Stop {
    fn from(message: String) -> Self {
        Self::Call(message)
    }
}

/// A check that failed.
struct Miss<'a> {
    tick: u64,
    spot: Spot,
    message: String,
    /// The entity whose changes of clip go with it.
    about: Option<&'a Subject>,
}

#[derive(Clone, Copy, PartialEq)]
enum InvariantStatus {
    /// It has had nothing to check yet.
    Idle,
    Holding,
    Broken,
}

struct Run<'a> {
    scenario: &'a Scenario,
    renderer: &'a SharedRenderer,
    flags: Flags,
    pictures: PictureWriter<'a>,
    /// The expectations whose first tick has not come.
    waiting: &'a [Expectation],
    /// Those whose span has begun, and that are not yet decided.
    open: Vec<&'a Expectation>,
    motion: MotionHistory,
    /// One for each invariant.
    statuses: Vec<InvariantStatus>,
    changes: BTreeMap<&'a Subject, Vec<(u64, Option<String>)>>,
    misses: Vec<Miss<'a>>,
}

/// An error is no fault of the cart's or the scenario's: there is no GPU, or a picture cannot be written.
pub fn play(scenario: &Scenario, cart: &Cart, renderer: &SharedRenderer, flags: Flags) -> Result<Outcome, String> {
    let printed = Arc::new(Mutex::new(Vec::new()));
    let kept = printed.clone();
    let printer = Box::new(move |line: &[u8]| keep_line(&mut kept.lock(), line));
    let mut game = match scenario.play.prepare(cart, printer) {
        Ok(game) => game,
        Err(faults) => return Ok(Outcome::refused(&scenario.file, faults)),
    };
    let mut run = Run::new(scenario, renderer, flags);
    let ending = run.play(&mut game);
    let tick = game.world().clock.tick;
    let faults = match ending {
        Ok(()) => Faults::default(),
        Err(Stop::Fault(faults)) => faults,
        Err(Stop::Call(message)) => return Err(message),
    };
    run.pictures.write_sheet()?;
    let mut failures = run.failures();
    failures.extend(faults.0.into_iter().map(|fault| Failure::at(tick, fault)));
    let warnings = game.world_mut().warnings.take();
    drop(game);
    let printed = std::mem::take(&mut *printed.lock());
    Ok(Outcome {
        file: scenario.file.clone(),
        failures,
        warnings,
        printed,
        pictures: run.pictures.shown,
        ticks: tick,
        seconds: 0.0,
    })
}

fn keep_line(printed: &mut Vec<u8>, line: &[u8]) -> bool {
    if printed.len() < MOST_PRINTED {
        printed.extend(line.iter().take(MOST_PRINTED).chain(b"\n"));
        if printed.len() >= MOST_PRINTED {
            printed.extend(b"(what the cart printed after its first 16 MiB is left out)\n");
        }
    }
    true
}

impl<'a> Run<'a> {
    fn new(scenario: &'a Scenario, renderer: &'a SharedRenderer, flags: Flags) -> Self {
        let followed = scenario.expectations.iter().filter_map(|expectation| expectation.check.clips_of());
        Self {
            scenario,
            renderer,
            flags,
            pictures: PictureWriter::new(scenario),
            waiting: &scenario.expectations,
            open: Vec::new(),
            motion: MotionHistory::default(),
            statuses: vec![InvariantStatus::Idle; scenario.invariants.len()],
            changes: followed.map(|subject| (subject, Vec::new())).collect(),
            misses: Vec::new(),
        }
    }

    fn play(&mut self, game: &mut Game) -> Result<(), Stop> {
        let mut unknown = UnknownNames::new(&self.scenario.expectations, &game.cart.library);
        let mut rollback = self.flags.rolls_back.then(Rollback::default);
        game.load()?;
        loop {
            let tick = game.world().clock.tick;
            game.try_view()?;
            self.note_clips(game, tick);
            self.check_expectations(game, tick)?;
            self.check_invariants(game, tick)?;
            let is_last = tick >= self.scenario.play.ticks || game.has_quit();
            unknown.observe(&game.world(), is_last);
            if is_last {
                let miss = |(tick, spot, message)| Miss { tick, spot, message, about: None };
                self.misses.extend(unknown.into_failures().map(miss));
                self.misses.sort_by_key(|miss| miss.tick);
                self.miss_what_was_never_checked(game, tick);
                return Ok(());
            }
            match &mut rollback {
                Some(rollback) => rollback.tick(game, &self.scenario.play)?,
                None => self.scenario.play.tick(game)?,
            }
        }
    }

    fn note_clips(&mut self, game: &Game, tick: u64) {
        let world = game.world();
        for (subject, changes) in &mut self.changes {
            if let Some(playing) = subject.find(&world).map(|entity| clip(&world, entity))
                && changes.last().is_none_or(|(_, last)| last.as_deref() != playing)
            {
                changes.push((tick, playing.map(Into::into)));
            }
        }
    }

    fn check_expectations(&mut self, game: &Game, tick: u64) -> Result<(), String> {
        let due;
        (due, self.waiting) = self.waiting.split_at(self.waiting.partition_point(|waiting| waiting.span.first <= tick));
        if self.scenario.screenshots.binary_search(&tick).is_ok() {
            self.pictures.add_screenshot(&self.renderer.shoot(game)?)?;
        }
        for expectation in std::mem::take(&mut self.open).into_iter().chain(due) {
            let Expectation { span, spot, check } = expectation;
            let failure = match check {
                Check::Values(checks) => checks.iter().find_map(|check| check.judge(game).err()),
                Check::Hud(check) => check.judge(&game.world()).err(),
                Check::Trace(check) => check.judge(&game.world()).err(),
                Check::Frame(golden) => {
                    let (shot, golden) = (self.renderer.shoot(game)?, folder_of(&self.scenario.file).join(golden));
                    match self.flags.updates_goldens {
                        true => self.pictures.update_golden(&shot, &golden).map(|()| None)?,
                        false => self.pictures.compare(&shot, &golden)?,
                    }
                }
            };
            if failure.is_some() == span.is_any && span.last != Some(tick) {
                self.open.push(expectation);
            } else if let Some(failure) = failure {
                self.misses.push(Miss { tick, spot: *spot, message: span.explain(failure), about: check.clips_of() });
            }
        }
        Ok(())
    }

    /// Each is reported once, at the tick that broke it.
    fn check_invariants(&mut self, game: &Game, tick: u64) -> Result<(), Faults> {
        for ((invariant, spot), status) in self.scenario.invariants.iter().zip(&mut self.statuses) {
            if *status == InvariantStatus::Idle && invariant.is_at_work(game) {
                *status = InvariantStatus::Holding;
            }
            if *status == InvariantStatus::Holding
                && let Some(message) = invariant.breach(game, &mut self.motion)?
            {
                *status = InvariantStatus::Broken;
                self.misses.push(Miss { tick, spot: *spot, message, about: None });
            }
        }
        Ok(())
    }

    fn miss_what_was_never_checked(&mut self, game: &Game, last: u64) {
        let invariants = self.scenario.invariants.iter().zip(&self.statuses);
        for ((invariant, spot), _) in invariants.filter(|(_, status)| **status == InvariantStatus::Idle) {
            self.misses.push(Miss { tick: last, spot: *spot, message: invariant.why_idle(game), about: None });
        }
        let cut_short = self.open.iter().filter_map(|open| Some((open.span.last?, open.spot, "checked to its end")));
        let never_begun = self.waiting.iter().map(|waiting| (waiting.span.first, waiting.spot, "checked"));
        for (tick, spot, how) in cut_short.chain(never_begun) {
            let message = format!("this was never {how}: the cart called engine.quit in tick {last}");
            self.misses.push(Miss { tick, spot, message, about: None });
        }
    }

    fn failures(&self) -> Vec<Failure> {
        let failure = |(index, miss): (usize, &Miss)| {
            let changes = miss.about.map(|subject| history(&self.changes[subject], miss.tick));
            let message = format!("{}{}", miss.message, changes.unwrap_or_default());
            let fault = match index {
                ..MOST_PLACED => Fault { path: String::new(), ..self.scenario.document.fault(miss.spot, message) },
                _ => Fault::in_file(&self.scenario.file.to_string_lossy(), message),
            };
            Failure::at(miss.tick, fault)
        };
        self.misses.iter().enumerate().map(failure).collect()
    }
}

/// The changes of clip nearest to a tick, those after it too.
fn history(changes: &[(u64, Option<String>)], around: u64) -> String {
    if changes.is_empty() {
        return String::new();
    }
    let middle = changes.partition_point(|(tick, _)| *tick <= around);
    let shown = middle.saturating_sub(CHANGES_SHOWN)..changes.len().min(middle + CHANGES_SHOWN);
    let change = |(tick, clip): &(u64, Option<String>)| format!("{} at tick {tick}", serde_json::json!(clip));
    let mut parts: Vec<String> = changes[shown.clone()].iter().map(change).collect();
    parts.splice(..0, (shown.start > 0).then(|| "…".into()));
    parts.extend((shown.end < changes.len()).then(|| "…".into()));
    format!("; its anim became {}", parts.join(", "))
}
