//! A session as a window shows it: its latest frame, its last seconds, and the fault that ended it.

mod travel;

use std::sync::Arc;

use web_time::{Duration, Instant};

use super::frontend::Frontend;
use super::outputs::recent_frames::RecentFrames;
use super::overlays::Timings;
use super::session::{Replay, Session};
use crate::frame::Frame;
use crate::game::Cart;
use crate::platform::Pace;
use crate::source::Faults;
use crate::world::input::Player;

pub struct Run<'a> {
    pub session: Session<'a>,
    pub fault: Option<Faults>,
    pub timings: Timings,
    pub recent: RecentFrames,
    /// For its window to answer.
    pub wants_pause: bool,
    /// The inputs of the run before this one, until this one is played by hand.
    ahead: Option<Replay>,
    /// It has come to its tick by other hands than those on the controls now.
    has_travelled: bool,
    pace: Pace,
    latest: Arc<Frame>,
}

impl<'a> Run<'a> {
    /// Plays tick 0.
    pub fn begin(session: Session<'a>, ahead: Option<Replay>, front: &mut Frontend) -> Self {
        let (timings, recent, pace, latest) = Default::default();
        let mut run = Self {
            session,
            fault: None,
            timings,
            recent,
            wants_pause: false,
            ahead,
            has_travelled: false,
            pace,
            latest,
        };
        run.session.game.interpolate_frames();
        if !run.session.is_replaying() && run.ahead.is_none() {
            front.label_buttons(&mut run.session.game.world_mut().input);
        }
        let mut outcome =
            if run.ahead.is_some() { run.session.without_storing(Session::load) } else { run.session.load() };
        if outcome.is_ok() && !run.session.plan.is_released {
            outcome = run.session.keep_history().map_err(Faults::from);
        }
        match run.session.is_replaying() {
            true => run.session.game.world_mut().input.wants_menu = false,
            false => front.controls.restate(&mut run.session.game.world_mut().input),
        }
        run.after_tick(outcome, front, 1);
        run.take_frame();
        run
    }

    pub fn can_go_on(&self) -> bool {
        self.fault.is_none() && !self.session.is_over()
    }

    /// Whether a key or the cart can ask for them.
    pub fn keeps_timings(&self) -> bool {
        !self.session.plan.is_released || self.session.game.world().shows_timings
    }

    /// Plays the ticks that fall in `elapsed`, which is drawn out `slowness` times.
    pub fn pass(&mut self, elapsed: Duration, slowness: usize, front: &mut Frontend) {
        let (rate, began) = (f64::from(self.session.game.world().clock.rate), Instant::now());
        self.pace.pass(elapsed, rate / slowness as f64);
        while self.can_go_on() && !self.wants_menu() && self.pace.take_tick() {
            self.tick(slowness, front);
            if began.elapsed() > Pace::LONGEST_BURST {
                self.pace.forgive();
            }
            // Only the last two ticks of a burst are ever seen.
            if self.pace.ticks_due() < 2 || self.fault.is_some() || self.wants_menu() {
                self.take_frame();
            }
        }
    }

    pub fn wants_menu(&self) -> bool {
        self.session.game.world().input.wants_menu
    }

    /// In the past it plays what was played then.
    pub fn step(&mut self, front: &mut Frontend) {
        if self.fault.is_none() && self.session.tick_number() < self.last_tick() {
            self.go_to(self.session.tick_number() + 1, front);
        } else if self.can_go_on() {
            self.tick(1, front);
            self.take_frame();
        }
    }

    /// Changes the assets under the running game, and says whether that could be done.
    pub fn reload(&mut self, cart: &Cart, front: &mut Frontend) -> bool {
        let warnings = self.fault.is_none().then(|| self.session.reload(cart)).flatten();
        warnings.iter().for_each(|warnings| front.warn(warnings));
        self.take_frame();
        warnings.is_some()
    }

    /// What to show now: while the game moves, a moment between its last two ticks.
    pub fn frame(&self, is_moving: bool) -> Arc<Frame> {
        match is_moving && self.fault.is_none() {
            true => Arc::new(self.latest.between_ticks(self.pace.between_ticks())),
            false => self.latest.clone(),
        }
    }

    fn tick(&mut self, slowness: usize, front: &mut Frontend) {
        let was_replaying = self.session.is_replaying();
        if let Some(left) = self.ahead.take().filter(|ahead| ahead.play.has_inputs_after(self.session.last_tick())) {
            self.session.keep_unrecorded(&left.recorder);
        }
        if !was_replaying {
            let input = &mut self.session.game.world_mut().input;
            if std::mem::take(&mut self.has_travelled) {
                front.controls.take_over(input);
            }
            front.controls.follow_cart(input);
            front.label_buttons(input);
        }
        let outcome = match self.keeps_timings() {
            true => self.timings.time_tick(|begin| self.session.tick(begin)),
            false => self.session.tick(&mut |_| {}),
        };
        self.session.game.world_mut().input.wants_menu &= !was_replaying;
        if was_replaying && !self.session.is_replaying() {
            self.hand_over(front);
        }
        self.after_tick(outcome, front, slowness);
    }

    /// Lets go of what the scenario held, and takes up what the players hold.
    fn hand_over(&self, front: &mut Frontend) {
        let is_over = self.session.is_over();
        front.controls.take_over(&mut self.session.game.world_mut().input);
        if !is_over {
            front.tell("the scenario has ended, and the controls are yours");
        }
    }

    fn after_tick(&mut self, outcome: Result<(), Faults>, front: &mut Frontend, slowness: usize) {
        front.play_sound(&self.session.sound, slowness);
        let warnings = self.session.game.world_mut().warnings.take();
        front.warn_author(&warnings, self.session.plan);
        if let Err(faults) = outcome {
            (front.terminal.faults)(&faults);
            self.fault = Some(faults);
        }
    }

    fn take_frame(&mut self) {
        // Let go first, so that the crowd is changed in place.
        self.latest = Arc::default();
        let game = &self.session.game;
        let seen = if self.fault.is_none() { game.frame_for(Player::ONE) } else { Ok(game.frame()) };
        self.latest = Arc::new(seen.unwrap_or_else(|faults| {
            (self.session.terminal.faults)(&faults);
            self.fault = Some(faults);
            game.frame()
        }));
        let clock = &self.session.game.world().clock;
        if crate::platform::HAS_FILES && !self.session.plan.is_released {
            self.recent.keep(clock.tick as f64 / f64::from(clock.rate), &self.latest);
        }
    }
}
