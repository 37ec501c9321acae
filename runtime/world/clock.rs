//! The game's time. It counts ticks, because adding up seconds drifts.

use crate::anim::INSTANT;

#[derive(Clone, Debug)]
pub struct Clock {
    pub tick: u64,
    /// Ticks a second.
    pub rate: u32,
    /// 1 is normal speed, and 0 is paused.
    pub time_scale: f64,
    /// Ticks so far, each counted at its time scale.
    scaled_ticks: f64,
    /// The length in ticks of the hit-stop that is under way or about to begin, and how many of them have begun.
    freeze_length: u64,
    frozen_ticks: u64,
}

impl Clock {
    pub fn new(rate: u32) -> Self {
        Self { tick: 0, rate, time_scale: 1.0, scaled_ticks: 0.0, freeze_length: 0, frozen_ticks: 0 }
    }

    pub fn advance(&mut self) {
        self.tick += 1;
        if self.frozen_ticks < self.freeze_length {
            self.frozen_ticks += 1;
        } else {
            (self.freeze_length, self.frozen_ticks) = (0, 0);
        }
        self.scaled_ticks += self.speed();
    }

    /// Stops time from the next tick on, for real seconds. During a hit-stop they count from its start, so a cart
    /// that asks on every tick still moves on.
    pub fn freeze(&mut self, seconds: f64) {
        let ticks = ((seconds - INSTANT) * f64::from(self.rate)).ceil() as u64;
        self.freeze_length = self.freeze_length.max(ticks);
    }

    /// Whether this tick is part of a hit-stop.
    pub fn is_frozen(&self) -> bool {
        self.frozen_ticks > 0
    }

    /// The game's time, in ticks.
    #[inline]
    pub fn scaled_ticks(&self) -> f64 {
        self.scaled_ticks
    }

    /// The ticks of game time in this tick.
    #[inline]
    pub fn speed(&self) -> f64 {
        if self.is_frozen() { 0.0 } else { self.time_scale }
    }

    /// The seconds of game time in one tick.
    pub fn dt(&self) -> f64 {
        self.speed() / f64::from(self.rate)
    }

    /// The seconds of game time since tick 0.
    pub fn time(&self) -> f64 {
        self.scaled_ticks / f64::from(self.rate)
    }

    pub fn is_paused(&self) -> bool {
        self.speed() == 0.0
    }
}
