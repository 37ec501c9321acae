//! Values over time, as authors and importers give them, and the plain way to read them.

use std::ops::{Add, Mul, Sub};

use glam::{Quat, Vec3, Vec4};

use super::INSTANT;
use super::skeleton::Skeleton;
use super::transform::{Transform, from_degrees};

/// The shape of the stretch that arrives at a key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ease {
    #[default]
    Linear,
    Smooth,
    Step,
}

impl Ease {
    #[inline(always)]
    pub fn apply(self, u: f32) -> f32 {
        match self {
            Self::Linear => u,
            Self::Smooth => u * u * (3.0 - 2.0 * u),
            Self::Step => 0.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key<T> {
    pub t: f64,
    pub value: T,
    pub ease: Ease,
}

/// The keys on either side of `time`, and how far it is from one to the other. Outside them, the nearest twice.
fn bracket(count: usize, passed: usize, time_of: impl Fn(usize) -> f64, time: f64) -> (usize, usize, f32) {
    let (from, to) = (passed.saturating_sub(1), passed.min(count - 1));
    let u = if from == to { 0.0 } else { (time - time_of(from)) / (time_of(to) - time_of(from)) };
    (from, to, u.max(0.0) as f32)
}

/// The value at `time` of keys that are not empty and hold their ends.
pub fn value_at<T>(keys: &[Key<T>], time: f64) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let passed = keys.partition_point(|key| key.t <= time + INSTANT);
    let (from, to, u) = bracket(keys.len(), passed, |index| keys[index].t, time);
    keys[from].value + (keys[to].value - keys[from].value) * keys[to].ease.apply(u)
}

/// Adds the keys that take a loop from its last key round to its first. After that it can hold its ends.
pub fn close_loop<T: Copy>(keys: &mut Vec<Key<T>>, length: f64) {
    let [first, .., last] = keys[..] else { return };
    if last.t < length - INSTANT {
        keys.push(Key { t: first.t + length, ..first });
    }
    if first.t > INSTANT {
        keys.insert(0, Key { t: last.t - length, ..last });
    }
}

/// The first and last of the keys at `times` that are needed from `start` to `end`.
fn needed(times: &[f64], start: f64, end: f64) -> (usize, usize) {
    let first = times.partition_point(|&t| t <= start).saturating_sub(1);
    (first, times.partition_point(|&t| t < end).clamp(first, times.len() - 1))
}

/// Keeps what is needed from `start` to `end`, with `start` as time 0.
pub fn cut_keys<T: Copy>(keys: &mut Vec<Key<T>>, start: f64, end: f64) {
    let (first, last) = needed(&keys.iter().map(|key| key.t).collect::<Vec<_>>(), start, end);
    *keys = keys[first..=last].iter().map(|key| Key { t: key.t - start, ..*key }).collect();
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interpolation {
    Step,
    /// Rotations take the shortest arc.
    Linear,
    /// A Hermite spline, as in glTF.
    Cubic,
}

/// An imported channel. It holds its first and last keys outside their range, even in a loop.
#[derive(Clone, Debug, PartialEq)]
pub struct Sampler {
    /// At least one; never falling.
    pub times: Vec<f64>,
    /// X, Y, Z and a zero, or a unit quaternion. One for each time, or for a cubic three: the tangent in, the value
    /// and the tangent out, with tangents per second.
    pub values: Vec<Vec4>,
    pub interpolation: Interpolation,
}

impl Sampler {
    pub fn values_per_key(&self) -> usize {
        if self.interpolation == Interpolation::Cubic { 3 } else { 1 }
    }

    /// Whether `values[index]` is a tangent.
    pub fn is_tangent(&self, index: usize) -> bool {
        self.interpolation == Interpolation::Cubic && index % 3 != 1
    }

    pub fn vector_at(&self, time: f64) -> Vec3 {
        self.at(time, Vec4::lerp).truncate()
    }

    pub fn rotation_at(&self, time: f64) -> Quat {
        let slerp = |from, to, u| Quat::from_vec4(from).slerp(Quat::from_vec4(to), u).into();
        Quat::from_vec4(self.at(time, slerp).normalize_or(Vec4::W))
    }

    fn at(&self, time: f64, mix: impl Fn(Vec4, Vec4, f32) -> Vec4) -> Vec4 {
        let passed = self.times.partition_point(|&t| t <= time + INSTANT);
        let (from, to, u) = bracket(self.times.len(), passed, |index| self.times[index], time);
        match self.interpolation {
            Interpolation::Step => self.values[from],
            Interpolation::Linear => mix(self.values[from], self.values[to], u),
            Interpolation::Cubic => {
                let span = (self.times[to] - self.times[from]) as f32;
                let (leaving, arriving) = (self.values[3 * from + 2] * span, self.values[3 * to] * span);
                self.values[3 * from + 1].lerp(self.values[3 * to + 1], Ease::Smooth.apply(u))
                    + (leaving * (1.0 - u) - arriving * u) * (u * (1.0 - u))
            }
        }
    }
}

/// One of a bone's position, rotation and scale.
#[derive(Clone, Debug, PartialEq)]
pub enum Channel {
    /// On top of the rest pose and in the model's axes: an offset, Euler degrees or a factor. Never empty.
    Keyed(Vec<Key<Vec3>>),
    /// In place of the rest value, in the parent's frame.
    Sampled(Sampler),
}

impl Channel {
    pub fn times(&self) -> Vec<f64> {
        match self {
            Self::Keyed(keys) => keys.iter().map(|key| key.t).collect(),
            Self::Sampled(sampler) => sampler.times.clone(),
        }
    }

    /// Keeps what is needed from `start` to `end`, with `start` as time 0.
    pub fn cut(&mut self, start: f64, end: f64) {
        match self {
            Self::Keyed(keys) => cut_keys(keys, start, end),
            Self::Sampled(sampler) => {
                let (each, (first, last)) = (sampler.values_per_key(), needed(&sampler.times, start, end));
                sampler.times = sampler.times[first..=last].iter().map(|t| t - start).collect();
                sampler.values = sampler.values[first * each..(last + 1) * each].to_vec();
            }
        }
    }
}

/// What a clip does to one bone. A channel that is `None` is at rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    pub bone: usize,
    pub position: Option<Channel>,
    pub rotation: Option<Channel>,
    pub scale: Option<Channel>,
}

impl Track {
    pub fn channels(&self) -> impl Iterator<Item = &Channel> {
        [&self.position, &self.rotation, &self.scale].into_iter().flatten()
    }

    pub fn channels_mut(&mut self) -> impl Iterator<Item = &mut Channel> {
        [&mut self.position, &mut self.rotation, &mut self.scale].into_iter().flatten()
    }

    /// The bone's transform in its parent's frame.
    pub fn at(&self, skeleton: &Skeleton, time: f64) -> Transform {
        let (rest, axes) = (skeleton.bones()[self.bone].rest, skeleton.parent_axes(self.bone));
        Transform {
            translation: match &self.position {
                Some(Channel::Keyed(keys)) => rest.translation + axes.inward * value_at(keys, time),
                Some(Channel::Sampled(sampler)) => sampler.vector_at(time),
                None => rest.translation,
            },
            rotation: match &self.rotation {
                Some(Channel::Keyed(keys)) => axes.turn_within(from_degrees(value_at(keys, time))) * rest.rotation,
                Some(Channel::Sampled(sampler)) => sampler.rotation_at(time),
                None => rest.rotation,
            },
            scale: match &self.scale {
                Some(Channel::Keyed(keys)) => rest.scale * value_at(keys, time),
                Some(Channel::Sampled(sampler)) => sampler.vector_at(time),
                None => rest.scale,
            },
        }
    }
}
