//! Turns the wall clock's time into ticks, whatever the monitor's rate.

use std::time::Duration;

/// Time lost beyond this is forgotten, so that after a stall the game goes on instead of racing.
const LONGEST_CATCH_UP: f64 = 0.25;

#[derive(Default)]
pub struct Pace {
    /// Ticks that are due and have not run, with the fraction of the next.
    owed: f64,
}

impl Pace {
    /// Ticks that are still due after this much work are dropped, so that a heavy cart leaves the window alive.
    pub const LONGEST_BURST: Duration = Duration::from_millis(50);

    pub fn pass(&mut self, elapsed: Duration, ticks_per_second: f64) {
        self.owed += elapsed.as_secs_f64().min(LONGEST_CATCH_UP) * ticks_per_second;
    }

    /// Whether a tick is due; if so, it counts as run.
    pub fn take_tick(&mut self) -> bool {
        let due = self.owed >= 1.0;
        self.owed -= f64::from(u8::from(due));
        due
    }

    /// Counts all that are due as run.
    pub fn take_ticks(&mut self) -> usize {
        let due = self.ticks_due();
        self.forgive();
        due
    }

    pub fn ticks_due(&self) -> usize {
        self.owed as usize
    }

    /// Drops the ticks still due. A cart too heavy for its rate then slows down, instead of owing ever more.
    pub fn forgive(&mut self) {
        self.owed = self.owed.fract();
    }

    /// How far the clock is from the last tick to the next, from 0 to 1.
    pub fn between_ticks(&self) -> f32 {
        self.owed.min(1.0) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_in(pace: &mut Pace, seconds: f64, rate: f64) -> usize {
        pace.pass(Duration::from_secs_f64(seconds), rate);
        pace.take_ticks()
    }

    #[test]
    fn a_minute_has_the_same_ticks_on_any_monitor() {
        for (monitor, rate) in [(30, 60), (60, 60), (144, 60), (144, 20), (75, 240), (360, 1)] {
            let mut pace = Pace::default();
            let ticks: usize = (0..60 * monitor).map(|_| ticks_in(&mut pace, 1.0 / monitor as f64, rate as f64)).sum();
            assert!(ticks.abs_diff(60 * rate) <= 1, "{ticks} ticks at {rate} Hz on a {monitor} Hz monitor");
        }
    }

    #[test]
    fn a_stall_is_not_made_up_for() {
        assert_eq!(ticks_in(&mut Pace::default(), 3600.0, 60.0), 15);
    }

    #[test]
    fn forgiving_keeps_the_place_between_ticks() {
        let mut pace = Pace::default();
        pace.pass(Duration::from_millis(125), 20.0);
        pace.forgive();
        assert_eq!((pace.take_tick(), pace.between_ticks()), (false, 0.5));
    }
}
