//! Taking a run to another tick: back through its history, or on through the inputs of the run before it.

use web_time::{Duration, Instant};

use super::Run;
use crate::player::frontend::Frontend;
use crate::player::session::Replay;
use crate::source::Faults;

/// The window is drawn, and hears its keys, after this much of a long replay.
const REPLAY_SLICE: Duration = Duration::from_millis(300);

impl Run<'_> {
    /// The last tick whose inputs are known.
    pub fn last_tick(&self) -> u64 {
        self.session.last_tick().max(self.ahead.as_ref().map_or(0, |ahead| ahead.play.ticks))
    }

    /// The tick that a replay is on its way to.
    pub fn replay_goal(&self) -> Option<u64> {
        let goal = self.ahead.as_ref().filter(|_| self.can_go_on())?.goal;
        (goal > self.session.tick_number()).then_some(goal)
    }

    pub fn stop_replay(&mut self) {
        self.ahead.iter_mut().for_each(|ahead| ahead.goal = 0);
        self.take_frame();
    }

    /// All that a game with new code needs, to come to where this one is or was going.
    pub fn take_replay(&mut self) -> Option<Replay> {
        let tick = self.session.tick_number();
        match self.ahead.take() {
            Some(ahead) => {
                Some(Replay { goal: ahead.goal.max(tick), originals: self.session.original_saves(), ..ahead })
            }
            None => self.session.replay(),
        }
    }

    /// One that this code has not played yet is reached by [`Self::replay_some`].
    pub fn go_to(&mut self, tick: u64, front: &mut Frontend) {
        if !self.session.has_history() {
            return;
        }
        let tick = tick.min(self.last_tick());
        self.ahead.iter_mut().for_each(|ahead| ahead.goal = tick);
        let played = tick.min(self.session.last_tick());
        if played != self.session.tick_number() {
            let outcome = self.session.seek(played);
            self.arrive(outcome, front);
        }
    }

    /// Visits each of the last so many ticks again, and comes back.
    pub fn revisit(&mut self, ticks: u64, mut visit: impl FnMut(&Self), front: &mut Frontend) {
        let now = self.session.tick_number();
        if self.fault.is_some() || !self.session.has_history() {
            return;
        }
        let mut outcome = self.session.seek(now.saturating_sub(ticks));
        while outcome.is_ok() && self.session.tick_number() < now {
            visit(self);
            outcome = self.session.replay_tick();
        }
        self.arrive(outcome, front);
    }

    /// Plays toward [`Self::replay_goal`] for a moment.
    pub fn replay_some(&mut self, front: &mut Frontend) {
        let (began, mut outcome) = (Instant::now(), Ok(()));
        while outcome.is_ok() && began.elapsed() < REPLAY_SLICE && self.replay_goal().is_some() {
            outcome = self.ahead.as_ref().map_or(Ok(()), |ahead| self.session.tick_from(&ahead.play));
        }
        if let Err(faults) = &outcome {
            (front.terminal.faults)(faults);
        } else if self.session.game.has_quit() {
            // The old code played on here, so closing the window would be a surprise.
            let tick = self.session.tick_number();
            front.tell(&format!("the replay ends before tick {tick}, in which the cart quits"));
            self.ahead.iter_mut().for_each(|ahead| ahead.goal = 0);
            (outcome, self.wants_pause) = (self.session.seek(tick.saturating_sub(1)), true);
        }
        if outcome.is_err() || self.replay_goal().is_none() {
            self.arrive(outcome, front);
        }
    }

    fn arrive(&mut self, outcome: Result<(), Faults>, front: &mut Frontend) {
        (self.fault, self.has_travelled) = (outcome.err(), true);
        let mut world = self.session.game.world_mut();
        world.input.wants_menu = false;
        front.warn(&world.warnings.take());
        self.recent.forget_from(world.clock.tick as f64 / f64::from(world.clock.rate));
        drop(world);
        self.pace.forgive();
        self.take_frame();
    }
}
