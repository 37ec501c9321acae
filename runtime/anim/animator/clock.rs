//! Moving a character's clocks: fades, events, the switch to a next clip, and root motion.

use super::{Animator, Play};
use crate::anim::playback::{MOST_PASSES, Progress, Stance, Sweep, end_event};
use crate::anim::{INSTANT, Name, Step};

/// How a tick went for a character that was given no world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockStep {
    /// Nothing moved, and nothing will until the character is changed.
    Still,
    Moved,
    /// It did nothing, since something happens that the world must hear of: see [`Animator::advance`].
    Deferred,
}

impl Animator {
    /// The usual tick, in which clocks move and nothing else happens.
    #[inline]
    pub(in crate::anim) fn advance_clocks_only(&mut self, seconds: f64) -> ClockStep {
        let (progress, current) = (Progress::Seconds(seconds * self.speed), &self.base.current);
        let sweep = current.sweep(progress);
        let is_eventful = sweep.ends || current.passes_an_event(&sweep);
        let has_more_than_clocks = !self.layers().is_empty() || self.recovery().is_some() || self.base.keeps_arcs();
        if is_eventful || self.has_travel() || has_more_than_clocks {
            return ClockStep::Deferred;
        }
        self.base.current.follow(&sweep);
        if self.base.is_fading() {
            self.base.advance(seconds);
            self.base.advance_older(progress);
        } else if !sweep.moves() {
            return ClockStep::Still;
        }
        self.unpose();
        ClockStep::Moved
    }

    /// Sends for what [`Self::advance_clocks_only`] will read.
    #[inline]
    pub(in crate::anim) fn prefetch_fades(&self) {
        self.base.prefetch();
    }

    /// Whether a clip that it shows moves the entity.
    #[inline]
    fn has_travel(&self) -> bool {
        self.base.current.has_travel() || self.base.is_fading() && self.base.older_live().any(|old| old.has_travel())
    }

    /// Moves time on. Root motion changes `stance`, and the events passed are added to `fired`.
    pub fn advance(&mut self, seconds: f64, stance: &mut Stance, fired: &mut Vec<Name>) {
        self.base.advance(seconds);
        if let Some(motion) = &mut self.motion {
            motion.layers.iter_mut().for_each(|layer| layer.advance_fades(seconds));
            motion.layers.retain(|layer| !layer.is_gone());
            motion.recovery.take_if(|recovery| {
                recovery.elapsed += seconds;
                recovery.elapsed > recovery.length - INSTANT
            });
            self.note_change();
        }
        self.run(Progress::Seconds(seconds * self.speed), Some(stance), fired);
    }

    /// Moves the clips that have a stride by a distance. Only the sign of the speed counts, so feet never skate.
    pub fn stride(&mut self, distance: Progress, fired: &mut Vec<Name>) {
        if self.speed != 0.0 {
            self.run(distance.times(self.speed.signum()), None, fired);
        }
    }

    fn run(&mut self, whole: Progress, mut stance: Option<&mut Stance>, fired: &mut Vec<Name>) {
        let mut progress = whole;
        for switches in 0..=MOST_PASSES {
            let sweep = self.base.current.sweep(progress);
            // The clips that are fading out have had the whole tick by the time that a next clip starts.
            let older = if switches == 0 { whole } else { Progress::Seconds(0.0) };
            if let Some(stance) = stance.as_deref_mut().filter(|_| self.has_travel()) {
                self.carry(stance, self.base.travel(&sweep, older), &sweep);
            }
            self.base.advance_older(older);
            self.base.current.events(&sweep, |name| fired.push(name.clone()));
            self.base.current.follow(&sweep);
            fired.extend(sweep.ends.then(end_event));
            if !(sweep.ends && sweep.step > 0.0 && self.go_on()) {
                break;
            }
            progress = progress.times(sweep.unused());
            if let Progress::Seconds(left) = progress {
                self.base.catch_up(left / self.speed);
            }
        }
        for layer in self.motion.iter_mut().flat_map(|motion| &mut motion.layers) {
            layer.advance(whole, fired);
        }
        self.follow_arcs();
        self.unpose();
    }

    fn carry(&mut self, stance: &mut Stance, step: Step, sweep: &Sweep) {
        match self.motion.as_mut().map(|motion| &mut motion.warp).filter(|warp| warp.is_some()) {
            Some(warp) => drop(warp.take_if(|warp| warp.carry(stance, step, &self.base.current, sweep))),
            None => *stance = stance.after(step),
        }
    }

    /// Starts the clip that follows the one that has ended, if there is one.
    fn go_on(&mut self) -> bool {
        let current = &self.base.current;
        let name = match current.is_overridden() {
            true => self.motion.as_ref().and_then(|motion| motion.next.as_deref()),
            false => current.clip().and_then(|clip| clip.next()),
        };
        let Some(next) = name.and_then(|name| self.rig.clip(name)).cloned() else {
            self.base.current.hold();
            return false;
        };
        self.play(Some(&next), Play::default());
        true
    }
}
