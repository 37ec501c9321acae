//! A blend at one setting: which of its clips count, and the length and stride that they come to.
//!
//! Clips with a stride share a phase that follows distance, and the others share one that follows time. So in a mix of
//! an idle and a walk the chest breathes while the feet keep to the ground. The cursor's own time is the phase of the
//! heaviest clip, whose events count; the other is kept here.

use glam::Vec2;

use super::cursor::{Phase, Progress};
use crate::anim::blend::Weights;
use crate::anim::{Clip, Stride};

#[derive(Clone, Debug)]
pub struct Mix {
    pub weights: Weights,
    /// The seconds that one cycle counts as.
    pub length: f64,
    /// `None` while no clip that follows distance counts.
    stride: Option<Stride>,
    /// The seconds of a cycle of the clips that follow time, while one of them counts.
    period: Option<f64>,
    /// The heaviest clip has a stride.
    pub stride_leads: bool,
    /// The phase that the heaviest clip doesn't follow. `None` unless the blend has clips of both kinds.
    pub other: Option<Phase>,
}

impl Mix {
    /// `None` for a clip that is no blend.
    pub fn of(clip: &Clip, at: Vec2) -> Option<Self> {
        let weights = clip.blend.as_ref()?.weights(at);
        // The weighted mean of what some of the members have, and those members' weight.
        let mean = |value: fn(&Clip) -> Option<f64>| {
            let values =
                weights.iter().filter_map(|&(index, weight)| Some((value(&clip.members[index])?, f64::from(weight))));
            let (sum, total) =
                values.fold((0.0, 0.0), |(sum, total), (value, weight)| (sum + value * weight, total + weight));
            (total > 0.0).then(|| (sum / total, total))
        };
        let length_of = |value| if clip.length > 0.0 { clip.length } else { mean(value).map_or(1.0, |mean| mean.0) };
        let mixed_stride = || {
            let (metres, weight) = mean(|member| member.stride.map(|stride| stride.metres.into()))?;
            let (upward, _) = mean(|member| member.stride.map(|stride| stride.vertical.into()))?;
            // Mixing in a clip that stands still shortens the steps. The floor keeps tiny steps from becoming a blur.
            Some(Stride { metres: ((metres * weight.max(0.1)) as f32).max(f32::MIN_POSITIVE), vertical: upward > 0.5 })
        };
        let has_stride = |&(index, _): &(usize, f32)| clip.members[index].stride.is_some();
        let strided = clip.members.iter().filter(|member| member.stride.is_some()).count();
        // A blend's own stride replaces those of its clips, and is for all of them if none has one.
        let stride = if strided == 0 { clip.stride } else { mixed_stride().map(|mixed| clip.stride.unwrap_or(mixed)) };
        let follows_time = stride.is_none() || strided > 0 && !weights.iter().all(has_stride);
        let timed_length = |member: &Clip| (member.length > 0.0 && member.stride.is_none()).then_some(member.length);
        let heaviest = weights.iter().reduce(|most, share| if share.1 > most.1 { share } else { most });
        Some(Self {
            length: length_of(|member| (member.length > 0.0).then_some(member.length)),
            stride,
            period: follows_time.then(|| length_of(timed_length)),
            stride_leads: heaviest.is_some_and(has_stride),
            other: (1..clip.members.len()).contains(&strided).then_some(Phase::START),
            weights,
        })
    }

    /// The phase that a clip follows, if that is not the heaviest clip's.
    #[inline]
    pub fn other_phase_of(&self, member: &Clip) -> Option<Phase> {
        self.other.filter(|_| member.stride.is_some() != self.stride_leads)
    }

    /// How far `progress` moves the heaviest clip's phase, and the other. One with no clip in the mix keeps pace.
    pub fn steps(&self, progress: Progress) -> (f64, f64) {
        let by_time = self.period.map(|period| progress.seconds() / period);
        let by_distance = self.stride.map(|stride| progress.strides(stride));
        let (own, other) = if self.stride_leads { (by_distance, by_time) } else { (by_time, by_distance) };
        let step = own.or(other).unwrap_or(0.0);
        (step, if self.other.is_some() { other.unwrap_or(step) } else { 0.0 })
    }
}
