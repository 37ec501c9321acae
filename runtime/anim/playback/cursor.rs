//! One clip's clock, and the events that it passes.
//!
//! Time is an `f64` that is set to exactly 0 or `length` whenever it lands within an instant of one, so no error
//! outlives a cycle.

use std::sync::Arc;

use glam::Vec2;
use smallvec::SmallVec;

use crate::anim::kernel::{self, Mixer, Scratch};
use crate::anim::{Clip, Ending, INSTANT, Name, Skeleton, Step, Transform};

/// In one tick, passes of a loop and switches to a next clip are followed this many times.
pub const MOST_PASSES: i64 = 1024;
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
    /// Whether a clip that does not loop ends with this move.
    pub ends: bool,
}

impl Sweep {
    #[inline]
    pub fn moves(&self) -> bool {
        self.to != self.from || self.laps != 0
    }

    /// The part of the step that was left when the clip ended.
    pub fn unused(&self) -> f64 {
        let left = self.step - (self.to - self.from);
        if left > INSTANT { left / self.step } else { 0.0 }
    }
}

/// A clip that counts, its weight, and the seconds of it in one unit of the cursor's time.
pub type Share<'a> = (&'a Clip, f32, f64);

#[derive(Clone, Debug)]
pub struct Cursor {
    /// `None` is the rest pose.
    clip: Option<Arc<Clip>>,
    /// Seconds; for a blend, the phase from 0 to 1.
    time: f64,
    length: f64,
    loops: bool,
    /// Another clip follows it.
    goes_on: bool,
    /// It ends otherwise than its clip says.
    is_overridden: bool,
    /// It has not moved since it started, so events at 0 are still to come.
    is_fresh: bool,
    has_lapped: bool,
    /// A clip of tracks that follows time.
    is_timed: bool,
    has_events: bool,
    has_travel: bool,
}

/// The rest pose, which never ends.
impl Default for Cursor {
    fn default() -> Self {
        let [goes_on, is_overridden, is_fresh, has_lapped, has_events, has_travel] = [false; 6];
        let (clip, time, length, loops, is_timed) = (None, 0.0, 0.0, true, true);
        Self {
            clip,
            time,
            length,
            loops,
            goes_on,
            is_overridden,
            is_fresh,
            has_lapped,
            is_timed,
            has_events,
            has_travel,
        }
    }
}

impl Cursor {
    /// `ending` overrides the clip's own.
    pub fn new(clip: Option<&Arc<Clip>>, ending: Option<&Ending>) -> Self {
        let Some(clip) = clip else { return Self::default() };
        let (is_overridden, ending) = (ending.is_some(), ending.unwrap_or(&clip.ending));
        Self {
            clip: Some(clip.clone()),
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
        let mut moved = Self::new(clip, None);
        if self.is_overridden && clip.is_some() {
            (moved.loops, moved.goes_on, moved.is_overridden) = (self.loops, self.goes_on, true);
        }
        match moved.length == self.length && moved.is_blend() == self.is_blend() && (self.loops || !moved.loops) {
            true => moved.time = self.time,
            false => moved.seek(self.seconds(blend), blend),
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
        !self.is_timed && self.clip().is_some_and(|clip| clip.blend.is_some())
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

    pub fn shares(&self, blend: Vec2) -> SmallVec<[Share<'_>; 4]> {
        let Some(clip) = self.clip() else { return SmallVec::new() };
        let Some(points) = &clip.blend else { return SmallVec::from_slice(&[(clip, 1.0, 1.0)]) };
        let share = |&(index, weight): &(usize, f32)| (&*clip.members[index], weight, clip.members[index].length);
        points.weights(blend).iter().map(share).collect()
    }

    /// The clip whose events and swaps count, and the seconds of it in one unit of time. A tie goes to the first.
    fn heaviest(&self, blend: Vec2) -> Option<(&Clip, f64)> {
        let heaviest = self.shares(blend).into_iter().rev().max_by(|a, b| a.1.total_cmp(&b.1));
        heaviest.map(|(clip, _, unit)| (clip, unit))
    }

    /// The seconds in one unit of time: 1, or a blend's length.
    pub fn unit(&self, blend: Vec2) -> f64 {
        match self.clip().filter(|clip| clip.blend.is_some()) {
            None => 1.0,
            Some(clip) if clip.length > 0.0 => clip.length,
            Some(_) => {
                self.mixed(blend, |clip| Some(clip.length).filter(|&length| length > 0.0)).map_or(1.0, |mixed| mixed.0)
            }
        }
    }

    /// The weighted mean of what some of the clips have, and those clips' weight.
    fn mixed(&self, blend: Vec2, value: impl Fn(&Clip) -> Option<f64>) -> Option<(f64, f64)> {
        let (mut sum, mut total) = (0.0, 0.0);
        for (clip, weight, _) in self.shares(blend) {
            if let Some(value) = value(clip) {
                (sum, total) = (sum + value * f64::from(weight), total + f64::from(weight));
            }
        }
        (total > 0.0).then(|| (sum / total, total))
    }

    /// The metres for one cycle, and whether they are counted upward.
    fn stride(&self, blend: Vec2) -> Option<(f64, bool)> {
        if let Some(stride) = self.clip()?.stride {
            return Some((stride.metres.into(), stride.vertical));
        }
        let (metres, weight) = self.mixed(blend, |clip| clip.stride.map(|stride| stride.metres.into()))?;
        let (upward, _) = self.mixed(blend, |clip| clip.stride.map(|stride| stride.vertical.into()))?;
        // Mixing in a clip that stands still shortens the steps. The floor keeps tiny steps from becoming a blur.
        Some((metres * weight.max(0.1), upward > 0.5))
    }

    pub fn seconds(&self, blend: Vec2) -> f64 {
        self.time * self.unit(blend)
    }

    pub fn seek(&mut self, seconds: f64, blend: Vec2) {
        let time = (seconds / self.unit(blend)).clamp(-LONGEST_STEP, LONGEST_STEP);
        (self.time, self.is_fresh) = (self.land(time).0, false);
    }

    /// Where a time comes to lie, and after how many laps.
    #[cold]
    fn land(&self, time: f64) -> (f64, i64) {
        if !self.loops || self.length == 0.0 {
            let time = if time >= self.length - INSTANT { self.length } else { time };
            return (if time < INSTANT.min(self.length) { 0.0 } else { time }, 0);
        }
        let within = (time + INSTANT).rem_euclid(self.length) - INSTANT;
        let laps = ((time - within) / self.length).round().clamp(-LONGEST_STEP, LONGEST_STEP);
        (
            if within < INSTANT {
                0.0
            } else if laps == 0.0 {
                time
            } else {
                within
            },
            laps as i64,
        )
    }

    /// The move that `progress` makes; [`Self::follow`] makes it.
    #[inline]
    pub fn sweep(&self, progress: Progress, blend: Vec2) -> Sweep {
        let step = match progress {
            Progress::Seconds(seconds) if self.is_timed => seconds,
            _ => self.step(progress, blend),
        };
        let (from, to) = (self.time, self.time + step);
        if step == 0.0 || to < self.length - INSTANT && (step > 0.0 || to > INSTANT) {
            return Sweep { from, to, laps: 0, step, ends: false };
        }
        let step = step.clamp(-LONGEST_STEP, LONGEST_STEP);
        let (to, laps) = if self.is_at_end(step < 0.0) { (from, 0) } else { self.land(from + step) };
        let is_there = to == if step < 0.0 { 0.0 } else { self.length } || to == from;
        let ends = !self.loops && is_there && (self.is_fresh || !self.is_done(step < 0.0));
        Sweep { from, to, laps, step, ends }
    }

    fn step(&self, progress: Progress, blend: Vec2) -> f64 {
        match (progress, self.stride(blend)) {
            (Progress::Seconds(seconds), None) => seconds / self.unit(blend),
            (Progress::Distance { upward, .. }, Some((metres, true))) => upward / metres * self.length,
            (Progress::Distance { over_ground, .. }, Some((metres, false))) => over_ground / metres * self.length,
            _ => 0.0,
        }
    }

    #[inline]
    pub fn follow(&mut self, sweep: &Sweep) {
        self.time = sweep.to;
        self.is_fresh &= sweep.step == 0.0;
        self.has_lapped |= sweep.laps != 0;
    }

    #[inline]
    pub fn passes_an_event(&self, sweep: &Sweep, blend: Vec2) -> bool {
        let mut passes = false;
        if self.has_events {
            self.events(sweep, blend, |_| passes = true);
        }
        passes
    }

    /// Each event that a sweep, not yet followed, passes. One on which it lands counts; one on which it starts does not.
    pub fn events(&self, sweep: &Sweep, blend: Vec2, mut fire: impl FnMut(&Name)) {
        let Some((clip, unit)) = self.heaviest(blend).filter(|_| self.has_events && sweep.step != 0.0) else { return };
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

    pub fn is_in_event(&self, name: &str, blend: Vec2) -> bool {
        self.heaviest(blend).is_some_and(|(clip, unit)| {
            let time = self.time * unit + INSTANT;
            let named = clip.events.iter().filter(|event| &*event.name == name);
            named.into_iter().any(|event| event.until.is_some_and(|until| (event.t..until).contains(&time)))
        })
    }

    /// `None` if the clip says nothing of this part.
    pub fn variant(&self, part: &str, blend: Vec2) -> Option<Option<&Name>> {
        let (clip, unit) = self.heaviest(blend)?;
        clip.variant(part, self.time * unit, self.has_lapped)
    }

    /// `None` if no clip that counts has this curve.
    pub fn curve(&self, name: &str, blend: Vec2) -> Option<f32> {
        let shares = self.shares(blend);
        let values =
            shares.iter().filter_map(|(clip, weight, unit)| Some(clip.curve(name, self.time * unit)? * weight));
        values.reduce(|sum, value| sum + value)
    }

    pub fn curve_names(&self) -> impl Iterator<Item = &Name> {
        self.clip().into_iter().flat_map(Clip::with_members).flat_map(|clip| &clip.curves).map(|curve| &curve.name)
    }

    /// The root motion from one time to another.
    pub fn travel(&self, from: f64, to: f64, laps: i64, blend: Vec2) -> Step {
        let mut total = Step::default();
        for (clip, weight, unit) in self.shares(blend) {
            if let Some(step) = clip.travel.as_ref().map(|travel| travel.between(from * unit, to * unit, laps)) {
                total.shift += step.shift * f64::from(weight);
                total.yaw += step.yaw * f64::from(weight);
            }
        }
        total
    }

    pub fn sample(&self, sampling: &mut Sampling, pose: &mut Vec<Transform>) {
        let (skeleton, shares) = (sampling.skeleton, self.shares(sampling.blend));
        let (first, mut total, time) = shares.first().map_or((None, 1.0, 0.0), |s| (Some(s.0), s.1, self.time * s.2));
        kernel::sample(skeleton, first, time, pose, sampling.scratch);
        for &(clip, weight, unit) in shares.iter().skip(1) {
            kernel::sample(skeleton, Some(clip), self.time * unit, sampling.member, sampling.scratch);
            total += weight;
            mix(pose, sampling.member, weight / total);
        }
    }
}

/// What sampling one character needs, beside its cursors.
pub struct Sampling<'a> {
    pub skeleton: &'a Skeleton,
    pub blend: Vec2,
    pub scratch: &'a mut Scratch,
    /// Holds one clip of a blend.
    pub member: &'a mut Vec<Transform>,
}

pub fn mix(pose: &mut [Transform], other: &[Transform], weight: f32) {
    let mixer = Mixer::new(weight);
    pose.iter_mut()
        .zip(other)
        .filter(|(own, other)| own != other)
        .for_each(|(own, other)| *own = mixer.transforms(own, other));
}
