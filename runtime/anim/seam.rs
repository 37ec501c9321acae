//! Makes a piece of a capture loop, though no two strides of a capture are alike.

use glam::{Quat, Vec3, Vec4};

use super::clip::{ClipData, Curve};
use super::keys::{Channel, Interpolation, Key, Sampler, value_at};
use super::skeleton::Skeleton;

impl ClipData {
    /// Spreads the difference between the ends of each imported channel evenly over the clip. The bone that has the
    /// root motion keeps its travel over the ground.
    pub fn close_seam(&mut self, skeleton: &Skeleton) {
        let length = self.length;
        for track in self.tracks.iter_mut().filter(|_| length > 0.0) {
            if let Some(Channel::Sampled(sampler)) = &mut track.rotation {
                let gap = sampler.rotation_at(0.0) * sampler.rotation_at(length).conjugate();
                *sampler = resampled(sampler, length, |time, part| {
                    (Quat::IDENTITY.slerp(gap, part) * sampler.rotation_at(time)).normalize().into()
                });
            }
            let travels = self.root_motion == Some(track.bone);
            for (channel, travels) in [(&mut track.position, travels), (&mut track.scale, false)] {
                let Some(Channel::Sampled(sampler)) = channel else { continue };
                let mut gap = sampler.vector_at(0.0) - sampler.vector_at(length);
                if travels {
                    let inward = skeleton.parent_axes(track.bone).inward;
                    let rise = inward * (inward.inverse() * gap * Vec3::Y);
                    gap = if rise.is_finite() { rise } else { Vec3::ZERO };
                }
                *sampler = resampled(sampler, length, |time, part| (sampler.vector_at(time) + gap * part).extend(0.0));
            }
        }
    }
}

impl Curve {
    /// Spreads the difference between its ends evenly over `length`.
    pub fn close_seam(&mut self, length: f64) {
        let gap = value_at(&self.keys, 0.0) - value_at(&self.keys, length);
        if gap != 0.0 {
            let mut keys: Vec<_> = self.keys.iter().copied().filter(|key| key.t > 0.0 && key.t < length).collect();
            let last = *self.keys.iter().find(|key| key.t >= length).unwrap_or(&self.keys[self.keys.len() - 1]);
            keys.iter_mut().for_each(|key| key.value += gap * (key.t / length) as f32);
            let [start, end] = [0.0, length].map(|t| Key { t, value: value_at(&self.keys, 0.0), ..last });
            self.keys = [&[start], &keys[..], &[end]].concat();
        }
    }
}

/// With keys at both ends. `value` is given a time, and how far through the clip that is.
fn resampled(sampler: &Sampler, length: f64, value: impl Fn(f64, f32) -> Vec4) -> Sampler {
    let inside = sampler.times.iter().copied().filter(|&time| time > 0.0 && time < length);
    let times: Vec<f64> = [0.0].into_iter().chain(inside).chain([length]).collect();
    let values = times.iter().map(|&time| value(time, (time / length) as f32)).collect();
    let is_stepped = sampler.interpolation == Interpolation::Step;
    Sampler { times, values, interpolation: if is_stepped { Interpolation::Step } else { Interpolation::Linear } }
}
