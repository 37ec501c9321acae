//! One clip's clock.
//!
//! Time is an `f64` that is set to exactly 0 or `length` whenever it lands within an instant of one, so no error
//! outlives a cycle.

use std::mem::swap;
use std::sync::Arc;

use glam::Vec2;

use super::mix::Mix;
use crate::anim::{Clip, Ending, INSTANT, Name, Step, Stride};

/// No clock moves farther in one go, so that it stays finite.
const LONGEST_STEP: f64 = 1e15;

/// What moves clocks. A clip with a stride heeds only distance, and any other only time.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    Seconds(f64),
    /// In the model's units.
    Distance {
        over_ground: f64,
        upward: f64,
    },
}

impl Progress {
    pub fn times(self, factor: f64) -> Self {
        match self {
            Self::Seconds(seconds) => Self::Seconds(seconds * factor),
            Self::Distance { over_ground, upward } => {
                Self::Distance { over_ground: over_ground * factor, upward: upward * factor }
            }
        }
    }

    #[inline]
    pub(super) fn seconds(self) -> f64 {
        if let Self::Seconds(seconds) = self { seconds } else { 0.0 }
    }

    /// The cycles that it makes of a clip with this stride.
    #[inline]
    pub(super) fn strides(self, Stride { metres, vertical }: Stride) -> f64 {
        let Self::Distance { over_ground, upward } = self else { return 0.0 };
        (if vertical { upward } else { over_ground }) / f64::from(metres)
    }
}

/// The state of a blend's second clock. Its fields are as in [`Cursor`].
#[derive(Clone, Copy, Debug)]
pub struct Phase {
    time: f64,
    is_fresh: bool,
    has_lapped: bool,
}

impl Phase {
    pub const START: Self = Self { time: 0.0, is_fresh: true, has_lapped: false };
}

/// A clock's move, in the cursor's own time.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub from: f64,
    pub to: f64,
    /// Times round the loop; negative going backwards.
    pub laps: i64,
    /// As it was asked for, before any wrap or stop.
    pub step: f64,
    /// The step of a blend's other phase.
    other_step: f64,
    /// Whether a clip that does not loop ends with this move.
    pub ends: bool,
}

impl Sweep {
    #[inline]
    pub fn moves(&self) -> bool {
        self.to != self.from || self.laps != 0 || self.other_step != 0.0
    }

    /// The part of the step that was left when the clip ended.
    pub fn unused(&self) -> f64 {
        let left = self.step - (self.to - self.from);
        if left > INSTANT { left / self.step } else { 0.0 }
    }
}

/// A clip that counts.
#[derive(Clone, Copy)]
pub struct Share<'a> {
    pub clip: &'a Clip,
    pub weight: f32,
    /// The seconds of the clip in one unit of the cursor's time.
    pub unit: f64,
    /// How far into the clip it is.
    pub seconds: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Cursor {
    /// `None` is the rest pose.
    clip: Option<Arc<Clip>>,
    /// Only for a blend.
    mix: Option<Box<Mix>>,
    /// Seconds; for a blend, its heaviest clip's phase from 0 to 1.
    time: f64,
    length: f64,
    pub(super) loops: bool,
    /// Another clip follows it.
    goes_on: bool,
    /// It ends otherwise than its clip says.
    is_overridden: bool,
    /// It has not moved since it started, so events at 0 are still to come.
    pub(super) is_fresh: bool,
    pub(super) has_lapped: bool,
    /// A clip of tracks that follows time.
    is_timed: bool,
    pub(super) has_events: bool,
    has_travel: bool,
}

impl Cursor {
    /// The rest pose, which never ends.
    pub fn rest() -> Self {
        Self { loops: true, is_timed: true, ..Self::default() }
    }

    /// `ending` overrides the clip's own.
    pub fn new(clip: Option<&Arc<Clip>>, ending: Option<&Ending>, blend: Vec2) -> Self {
        let Some(clip) = clip else { return Self::rest() };
        let (is_overridden, ending) = (ending.is_some(), ending.unwrap_or(&clip.ending));
        Self {
            clip: Some(clip.clone()),
            mix: Mix::of(clip, blend).map(Box::new),
            time: 0.0,
            length: if clip.blend.is_some() { 1.0 } else { clip.length },
            loops: *ending == Ending::Loop,
            goes_on: matches!(ending, Ending::Next(_)),
            is_overridden,
            is_fresh: true,
            has_lapped: false,
            is_timed: clip.blend.is_none() && clip.stride.is_none(),
            has_events: clip.with_members().any(|clip| !clip.events.is_empty()),
            has_travel: clip.with_members().any(|clip| clip.travel.is_some()),
        }
    }

    /// The same moment in a clip that replaces this one. An ending that was overridden stays so.
    pub fn moved_to(&self, clip: Option<&Arc<Clip>>, blend: Vec2) -> Self {
        let mut moved = Self::new(clip, None, blend);
        if self.is_overridden && clip.is_some() {
            (moved.loops, moved.goes_on, moved.is_overridden) = (self.loops, self.goes_on, true);
        }
        match moved.length == self.length && moved.is_blend() == self.is_blend() && (self.loops || !moved.loops) {
            true => moved.time = self.time,
            false => moved.seek(self.seconds()),
        }
        if let Some((new, old)) = moved.other_phase().zip(self.mix.as_ref().and_then(|mix| mix.other)) {
            *new = old;
        }
        Self { is_fresh: self.is_fresh, has_lapped: self.has_lapped, ..moved }
    }

    #[inline]
    pub fn clip(&self) -> Option<&Clip> {
        self.clip.as_deref()
    }

    pub fn name(&self) -> Option<&Name> {
        self.clip().map(|clip| &clip.name)
    }

    #[inline]
    pub fn is_blend(&self) -> bool {
        self.mix.is_some()
    }

    #[inline]
    pub fn has_travel(&self) -> bool {
        self.has_travel
    }

    pub fn is_overridden(&self) -> bool {
        self.is_overridden
    }

    /// Whether it has reached the end that it is heading for, and stays there.
    pub fn is_done(&self, backwards: bool) -> bool {
        self.is_at_end(backwards) && (backwards || !self.goes_on)
    }

    /// Readies a new cursor to run backwards. A loop's start is its end already.
    pub fn start_from_end(&mut self) {
        let time = if self.loops { 0.0 } else { self.length };
        self.time = time;
        self.other_phase().into_iter().for_each(|other| other.time = time);
    }

    /// Makes it hold its end, where it would have gone on to another clip.
    pub fn hold(&mut self) {
        self.goes_on = false;
    }

    #[inline]
    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn length(&self) -> f64 {
        self.length
    }

    #[inline]
    fn is_at_end(&self, backwards: bool) -> bool {
        let left = if backwards { self.time } else { self.length - self.time };
        !self.loops && left <= INSTANT
    }

    /// Follows a change of the character's blend.
    pub fn set_blend(&mut self, blend: Vec2) {
        let Some((mix, new)) = self.mix.as_mut().zip(self.clip.as_ref().and_then(|clip| Mix::of(clip, blend))) else {
            return;
        };
        let mut other = mix.other;
        if let Some(other) = other.as_mut().filter(|_| new.stride_leads != mix.stride_leads) {
            swap(&mut self.time, &mut other.time);
            swap(&mut self.is_fresh, &mut other.is_fresh);
            swap(&mut self.has_lapped, &mut other.has_lapped);
        }
        **mix = new;
        mix.other = other;
    }

    fn other_phase(&mut self) -> Option<&mut Phase> {
        self.mix.as_mut()?.other.as_mut()
    }

    #[inline]
    pub fn share_count(&self) -> usize {
        self.mix.as_ref().map_or(usize::from(self.clip.is_some()), |mix| mix.weights.len())
    }

    #[inline]
    pub fn share(&self, index: usize) -> Option<Share<'_>> {
        let clip = self.clip()?;
        let Some(mix) = &self.mix else {
            return (index == 0).then_some(Share { clip, weight: 1.0, unit: 1.0, seconds: self.time });
        };
        let &(member, weight) = mix.weights.get(index)?;
        let clip = &*clip.members[member];
        let phase = mix.other_phase_of(clip).map_or(self.time, |other| other.time);
        Some(Share { clip, weight, unit: clip.length, seconds: phase * clip.length })
    }

    pub fn shares(&self) -> impl Iterator<Item = Share<'_>> {
        (0..).map_while(|index| self.share(index))
    }

    /// The seconds by which one of its clips moves on in a second, at the character's `speed`.
    pub fn rate_of(&self, share: &Share, speed: f64) -> f64 {
        if self.is_at_end(speed < 0.0) {
            return 0.0;
        }
        let (own, other) = self.steps(Progress::Seconds(speed));
        let follows_other = self.mix.as_ref().is_some_and(|mix| mix.other_phase_of(share.clip).is_some());
        share.unit * if follows_other { other } else { own }
    }

    pub fn loops(&self) -> bool {
        self.loops
    }

    /// The clip whose events and swaps count, and the seconds of it in one unit of time. A tie goes to the first.
    #[inline]
    pub(super) fn heaviest(&self) -> Option<(&Clip, f64)> {
        let heaviest = self.shares().reduce(|most, share| if share.weight > most.weight { share } else { most });
        heaviest.map(|share| (share.clip, share.unit))
    }

    /// The seconds in one unit of time: 1, or a blend's length.
    #[inline]
    fn unit(&self) -> f64 {
        self.mix.as_ref().map_or(1.0, |mix| mix.length)
    }

    pub fn seconds(&self) -> f64 {
        self.time * self.unit()
    }

    pub fn seek(&mut self, seconds: f64) {
        let time = (seconds / self.unit()).clamp(-LONGEST_STEP, LONGEST_STEP);
        let time = self.land(time).0;
        (self.time, self.is_fresh) = (time, false);
        if let Some(other) = self.other_phase() {
            (other.time, other.is_fresh) = (time, false);
        }
    }

    /// Where a time comes to lie, and after how many laps.
    fn land(&self, time: f64) -> (f64, i64) {
        if !self.loops || self.length == 0.0 {
            let time = if time >= self.length - INSTANT { self.length } else { time };
            return (if time < INSTANT.min(self.length) { 0.0 } else { time }, 0);
        }
        let within = (time + INSTANT).rem_euclid(self.length) - INSTANT;
        let laps = ((time - within) / self.length).round().clamp(-LONGEST_STEP, LONGEST_STEP);
        let time = if laps == 0.0 { time } else { within };
        (if within < INSTANT { 0.0 } else { time }, laps as i64)
    }

    /// The move that `progress` makes; [`Self::follow`] makes it.
    #[inline(always)]
    pub fn sweep(&self, progress: Progress) -> Sweep {
        let (step, other_step) = match progress {
            Progress::Seconds(seconds) if self.is_timed => (seconds, 0.0),
            _ => self.steps(progress),
        };
        let (from, to) = (self.time, self.time + step);
        if step == 0.0 || to < self.length - INSTANT && (step > 0.0 || to > INSTANT) {
            return Sweep { from, to, laps: 0, step, other_step, ends: false };
        }
        self.sweep_to_an_end(step, other_step)
    }

    #[cold]
    fn sweep_to_an_end(&self, step: f64, other_step: f64) -> Sweep {
        let (from, step) = (self.time, step.clamp(-LONGEST_STEP, LONGEST_STEP));
        let (to, laps) = if self.is_at_end(step < 0.0) { (from, 0) } else { self.land(from + step) };
        let is_there = to == if step < 0.0 { 0.0 } else { self.length } || to == from;
        let ends = !self.loops && is_there && (self.is_fresh || !self.is_done(step < 0.0));
        Sweep { from, to, laps, step, other_step, ends }
    }

    #[inline]
    fn steps(&self, progress: Progress) -> (f64, f64) {
        match (&self.mix, self.clip().and_then(|clip| clip.stride)) {
            (Some(mix), _) => mix.steps(progress),
            (None, Some(stride)) => (progress.strides(stride) * self.length, 0.0),
            (None, None) => (progress.seconds(), 0.0),
        }
    }

    #[inline]
    pub fn follow(&mut self, sweep: &Sweep) {
        self.time = sweep.to;
        self.is_fresh &= sweep.step == 0.0;
        self.has_lapped |= sweep.laps != 0;
        if sweep.other_step != 0.0
            && let Some((_, time, laps)) = self.other_move(sweep)
            && let Some(other) = self.other_phase()
        {
            *other = Phase { time, is_fresh: false, has_lapped: other.has_lapped || laps != 0 };
        }
    }

    /// Where a sweep takes a blend's other phase from and to, and in how many laps.
    fn other_move(&self, sweep: &Sweep) -> Option<(f64, f64, i64)> {
        let from = self.mix.as_ref()?.other?.time;
        let (to, laps) = self.land(from + sweep.other_step.clamp(-LONGEST_STEP, LONGEST_STEP));
        Some((from, to, laps))
    }

    /// The root motion of a sweep that is not yet followed. Only clips that follow time have any.
    pub fn travel_in(&self, sweep: &Sweep) -> Step {
        let timed = self.mix.as_ref().filter(|mix| mix.stride_leads).and_then(|_| self.other_move(sweep));
        let (from, to, laps) = timed.unwrap_or((sweep.from, sweep.to, sweep.laps));
        self.travel(from, to, laps)
    }

    /// The root motion from one time to another.
    pub fn travel(&self, from: f64, to: f64, laps: i64) -> Step {
        let mut total = Step::default();
        for Share { clip, weight, unit, .. } in self.shares() {
            if let Some(step) = clip.travel.as_ref().map(|travel| travel.between(from * unit, to * unit, laps)) {
                total.shift += step.shift * f64::from(weight);
                total.yaw += step.yaw * f64::from(weight);
            }
        }
        total
    }
}
