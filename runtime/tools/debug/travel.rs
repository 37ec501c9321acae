//! Plays a session's ticks for the debugger, and goes back in them.
//!
//! Going back is playing again: one pass from an earlier tick finds the last line that fits, and a second stops there.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::Ordering;

use super::protocol;
use super::stepper::{Mode, Moment, Reason, Search, Stepper};
use crate::game::Stage;
use crate::player::session::{Driver, Session};
use crate::script::Snapshot;
use crate::source::Faults;

/// A search looks at the nearest tick first, and then at ever more at once.
const GROWTH: u64 = 4;

pub struct Debugger {
    stepper: Rc<RefCell<Stepper>>,
    /// For going back into tick 0, which a history has only the end of.
    before_loading: RefCell<Option<Snapshot>>,
    /// Up to this tick the game has been played, so its inputs are known and its outputs are out.
    played_until: Cell<u64>,
}

impl Driver for Debugger {
    fn load(&self, session: &mut Session) -> Result<(), Faults> {
        let (script, stepper) = (&session.game.script, self.stepper.clone());
        // It is busy while an expression that the client asked for resumes a coroutine.
        script.on_each_line(move |paused, line| _ = stepper.try_borrow_mut().map(|mut it| it.on_line(paused, line)));
        self.before_loading.replace(Some(script.snapshot()?));
        self.played_until.set(0);
        let outcome = self.watch(0, || session.load_alone()).and_then(|()| Ok(session.keep_history()?));
        self.settle(session, outcome)
    }

    fn tick(&self, session: &mut Session, begin: &mut dyn FnMut(Stage)) -> Result<(), Faults> {
        let tick = session.tick_number() + 1;
        let outcome = match tick <= self.played_until.get().min(session.last_tick()) {
            true => self.watch(tick, || session.replay_tick()),
            false => {
                self.played_until.set(0);
                self.watch(tick, || session.tick_alone(begin))
            }
        };
        self.settle(session, outcome)
    }
}

impl Debugger {
    pub fn new(stepper: Stepper) -> Self {
        Self { stepper: Rc::new(stepper.into()), before_loading: RefCell::default(), played_until: Cell::new(0) }
    }

    /// Has the stepper see the lines of one tick.
    fn watch(&self, tick: u64, play: impl FnOnce() -> Result<(), Faults>) -> Result<(), Faults> {
        self.stepper.borrow_mut().now = Some(Moment { tick, line_count: 0 });
        let outcome = play();
        self.stepper.borrow_mut().now = None;
        outcome
    }

    /// After a tick, goes back for as long as the client asks to, and to the line of an error.
    fn settle(&self, session: &mut Session, mut outcome: Result<(), Faults>) -> Result<(), Faults> {
        let mut has_shown_error = false;
        loop {
            // A snapshot would keep a change that playing again from an earlier one undoes.
            self.stepper.borrow().changed_in.into_iter().for_each(|tick| session.forget_snapshots_from(tick));
            let going_back = self.stepper.borrow_mut().going_back.take();
            let stops_at_errors = !self.stepper.borrow().shared.ignores_errors.load(Ordering::Relaxed);
            let (moment, reason) = match (going_back, &outcome) {
                (Some((search, before)), _) => {
                    has_shown_error = false;
                    let start =
                        (Moment::default(), Reason("entry", "nothing earlier fits, so this is the start".into()));
                    self.search(session, search, before, 0).unwrap_or(start)
                }
                (None, Err(faults)) if stops_at_errors && !std::mem::replace(&mut has_shown_error, true) => {
                    let Some(moment) = self.find_error(session, faults) else { return outcome };
                    protocol::output("stderr", &faults.to_string());
                    (moment, Reason("exception", faults.to_string()))
                }
                (None, _) => return outcome,
            };
            self.played_until.set(session.last_tick());
            self.stepper.borrow_mut().changed_in = None;
            self.stepper.borrow_mut().mode = Mode::Reaching(moment, reason);
            outcome = self.replay(session, moment.tick, moment.tick);
        }
    }

    /// When the line that failed was about to run, with all its calls still in progress.
    fn find_error(&self, session: &mut Session, faults: &Faults) -> Option<Moment> {
        let (tick, place) = (session.tick_number(), faults.iter().next()?.place.as_ref()?);
        let search = Search::Error { file: place.file.clone(), line: place.line, is_found: false };
        let end = Moment { tick, line_count: u64::MAX };
        self.search(session, search, end, tick).map(|(moment, _)| moment)
    }

    fn search(&self, session: &mut Session, search: Search, before: Moment, earliest: u64) -> Option<(Moment, Reason)> {
        let (mut last, mut count) = (before.tick, 1);
        loop {
            let first = (last + 1).saturating_sub(count).max(earliest);
            self.stepper.borrow_mut().mode = Mode::Searching { search: search.clone(), before, found: None };
            // Only the last tick of a run can fail, and what comes before its error still counts.
            _ = self.replay(session, first, last);
            let Mode::Searching { found, .. } = std::mem::replace(&mut self.stepper.borrow_mut().mode, Mode::Running)
            else {
                return None;
            };
            if found.is_some() || first == earliest {
                return found;
            }
            (last, count) = (first - 1, count * GROWTH);
        }
    }

    /// Plays these ticks again, both included.
    fn replay(&self, session: &mut Session, first: u64, last: u64) -> Result<(), Faults> {
        if let Some(snapshot) = self.before_loading.borrow().as_ref().filter(|_| first == 0) {
            session.game.script.restore(snapshot)?;
            session.game.script.hold_outputs();
            let outcome = self.watch(0, || session.game.load());
            session.game.script.release_outputs();
            outcome?;
        }
        session.seek(first.saturating_sub(1))?;
        (first.max(1)..=last).try_for_each(|tick| self.watch(tick, || session.replay_tick()))
    }
}
