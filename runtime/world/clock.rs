//! The game's time. It counts ticks, because adding up seconds drifts.

#[derive(Clone, Debug)]
pub struct Clock {
    pub tick: u64,
    /// Ticks a second.
    pub rate: u32,
    /// 1 is normal speed, and 0 is paused.
    pub time_scale: f64,
    /// Ticks so far, each counted at its time scale.
    scaled_ticks: f64,
}

impl Clock {
    pub fn new(rate: u32) -> Self {
        Self { tick: 0, rate, time_scale: 1.0, scaled_ticks: 0.0 }
    }

    pub fn advance(&mut self) {
        self.tick += 1;
        self.scaled_ticks += self.time_scale;
    }

    /// The seconds of game time in one tick.
    pub fn dt(&self) -> f64 {
        self.time_scale / f64::from(self.rate)
    }

    /// The seconds of game time since tick 0.
    pub fn time(&self) -> f64 {
        self.scaled_ticks / f64::from(self.rate)
    }

    pub fn is_paused(&self) -> bool {
        self.time_scale == 0.0
    }
}
