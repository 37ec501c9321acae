//! What a clip says beside its tracks, at a cursor: events, windows and swaps.

use super::cursor::{Cursor, Sweep};
use crate::anim::{INSTANT, Name};

/// In one tick, passes of a loop and switches to a next clip are followed this many times.
pub const MOST_PASSES: i64 = 1024;

impl Cursor {
    #[inline]
    pub fn passes_an_event(&self, sweep: &Sweep) -> bool {
        let mut passes = false;
        if self.has_events {
            self.events(sweep, |_| passes = true);
        }
        passes
    }

    /// Each event that a sweep, not yet followed, passes. One on which it lands counts; one on which it starts does not.
    pub fn events(&self, sweep: &Sweep, mut fire: impl FnMut(&Name)) {
        let Some((clip, unit)) = self.heaviest().filter(|_| self.has_events && sweep.step != 0.0) else { return };
        let laps = sweep.laps.clamp(-MOST_PASSES, MOST_PASSES);
        let from = sweep.from * unit;
        let to = if laps == sweep.laps { sweep.to * unit } else { from };
        let start = if self.is_fresh { -INSTANT } else { INSTANT };
        let offset = |lap: i64| lap as f64 * clip.length;
        if sweep.step > 0.0 {
            for lap in 0..=laps {
                let passed = |t: f64| (lap > 0 || t > from + start) && (lap < laps || t <= to + INSTANT);
                clip.events.iter().filter(|event| passed(event.t)).for_each(|event| fire(&event.name));
            }
        } else {
            // Landing on 0 is also landing on the end of the lap before.
            for lap in (laps - i64::from(self.loops && clip.length > 0.0)..=0).rev() {
                let passed = |t: f64| t + offset(lap) < from - start && t + offset(lap - laps) >= to - INSTANT;
                clip.events.iter().rev().filter(|event| passed(event.t)).for_each(|event| fire(&event.name));
            }
        }
    }

    pub fn is_in_event(&self, name: &str) -> bool {
        self.heaviest().is_some_and(|(clip, unit)| {
            let time = self.time() * unit + INSTANT;
            let mut named = clip.events.iter().filter(|event| &*event.name == name);
            named.any(|event| event.until.is_some_and(|until| (event.t..until).contains(&time)))
        })
    }

    /// `None` if the clip says nothing of this part.
    pub fn variant(&self, part: &str) -> Option<Option<&Name>> {
        let (clip, unit) = self.heaviest()?;
        clip.variant(part, self.time() * unit, self.has_lapped)
    }
}
