//! A blend at one setting: which of its clips count, and the length and stride that they come to.

use glam::Vec2;

use crate::anim::blend::Weights;
use crate::anim::{Clip, Stride};

#[derive(Clone, Debug)]
pub struct Mix {
    pub weights: Weights,
    /// The seconds of one cycle.
    pub length: f64,
    pub stride: Option<Stride>,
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
        let mixed_length =
            || mean(|member| Some(member.length).filter(|&length| length > 0.0)).map_or(1.0, |mean| mean.0);
        let mixed_stride = || {
            let (metres, weight) = mean(|member| member.stride.map(|stride| stride.metres.into()))?;
            let (upward, _) = mean(|member| member.stride.map(|stride| stride.vertical.into()))?;
            // Mixing in a clip that stands still shortens the steps. The floor keeps tiny steps from becoming a blur.
            Some(Stride { metres: ((metres * weight.max(0.1)) as f32).max(f32::MIN_POSITIVE), vertical: upward > 0.5 })
        };
        let length = if clip.length > 0.0 { clip.length } else { mixed_length() };
        Some(Self { length, stride: clip.stride.or_else(mixed_stride), weights })
    }
}
