//! Root motion: a bone's travel over the ground and its turn about Y, taken out of a clip to move the entity.

use glam::{DVec2, Quat, Vec3, Vec3Swizzles};

use super::INSTANT;
use super::clip::ClipData;
use super::keys::{Channel, Ease, Interpolation, Key, Sampler, Track, value_at};
use super::skeleton::Skeleton;

/// An imported clip that starts farther than this from the model's front was captured facing elsewhere, and is
/// turned to the front. Less is the twist of the hips in a stride, and stays in the pose.
const OFF_AXIS_DEG: f32 = 30.0;
/// Imported rotations are split into turn and tilt at their keys, and at least this often between them.
const SPLIT_SECONDS: f64 = 1.0 / 30.0;

/// A move over the ground, then a turn about Y.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step {
    /// X and Z, in the frame from which the step is taken.
    pub shift: DVec2,
    /// Degrees, not wrapped.
    pub yaw: f64,
}

impl Step {
    pub fn turn(yaw: f64, vector: DVec2) -> DVec2 {
        let (sin, cos) = libm::sincos((yaw % 360.0).to_radians());
        DVec2::new(vector.x * cos + vector.y * sin, vector.y * cos - vector.x * sin)
    }

    pub fn then(self, next: Self) -> Self {
        Self { shift: self.shift + Self::turn(self.yaw, next.shift), yaw: self.yaw + next.yaw }
    }

    pub fn undone(self) -> Self {
        Self { shift: -Self::turn(-self.yaw, self.shift), yaw: -self.yaw }
    }

    pub fn mix(self, other: Self, weight: f64) -> Self {
        Self { shift: self.shift.lerp(other.shift, weight), yaw: self.yaw + (other.yaw - self.yaw) * weight }
    }

    fn repeated(self, times: i64) -> Self {
        let (mut total, mut power) = (Self::default(), if times < 0 { self.undone() } else { self });
        let mut left = times.unsigned_abs();
        while left > 0 {
            if left & 1 == 1 {
                total = total.then(power);
            }
            (power, left) = (power.then(power), left >> 1);
        }
        total
    }
}

/// A clip's root motion. The pose in place, carried by [`Travel::at`], is the clip as it was written.
#[derive(Debug)]
pub struct Travel {
    pub in_place: Track,
    /// The joint's offset from rest, in the model's axes.
    offset: Option<Channel>,
    /// Degrees turned since the start.
    yaw: Vec<Key<f32>>,
    /// X and Z of the joint at rest, and of where it stays in the pose.
    joint: DVec2,
    anchor: DVec2,
    length: f64,
    /// When the last movement ends.
    pub settles: f64,
}

impl Travel {
    pub(super) fn new(clip: &ClipData, bone: usize, skeleton: &Skeleton) -> Self {
        let track = clip.tracks.iter().find(|track| track.bone == bone);
        let mut in_place = track.cloned().unwrap_or(Track { bone, ..Track::default() });
        let joint = skeleton.rest_matrices()[bone].translation.xz().as_dvec2();
        let (offset, kept) = in_place.position.as_mut().map(|channel| take_offset(channel, bone, skeleton)).unzip();
        let yaw = in_place.rotation.as_mut().map(|channel| take_yaw(channel, bone, skeleton)).unwrap_or_default();
        let anchor = joint + kept.unwrap_or_default();
        let mut travel = Self { in_place, offset, yaw, joint, anchor, length: clip.length, settles: 0.0 };
        travel.settles = travel.last_movement();
        travel
    }

    /// Where the model's origin has been carried at `time`.
    fn at(&self, time: f64) -> Step {
        let offset = match &self.offset {
            Some(Channel::Keyed(keys)) => value_at(keys, time),
            Some(Channel::Sampled(sampler)) => sampler.vector_at(time),
            None => Vec3::ZERO,
        };
        let yaw = if self.yaw.is_empty() { 0.0 } else { f64::from(value_at(&self.yaw, time)) };
        Step { shift: self.joint + offset.xz().as_dvec2() - Step::turn(yaw, self.anchor), yaw }
    }

    /// The way from one time to another, going round the loop `laps` times between (backwards if negative).
    pub fn between(&self, from: f64, to: f64, laps: i64) -> Step {
        let back = self.at(from).undone();
        if laps == 0 {
            return back.then(self.at(to));
        }
        back.then(self.at(self.length).then(self.at(0.0).undone()).repeated(laps)).then(self.at(to))
    }

    fn last_movement(&self) -> f64 {
        let mut times = self.offset.as_ref().map(Channel::times).unwrap_or_default();
        times.extend(self.yaw.iter().map(|key| key.t));
        times.retain(|&t| t > 0.0 && t < self.length);
        times.push(0.0);
        times.sort_by(|a, b| b.total_cmp(a));
        let is_over = |&time: &f64| {
            let left = self.between(time, self.length, 0);
            left.shift.length() < 1e-4 && left.yaw.abs() < 1e-2
        };
        times.into_iter().take_while(is_over).last().unwrap_or(self.length)
    }
}

/// Stills a position channel in X and Z. Gives the offsets that it had, and the one that it keeps: an author's
/// first, but none of an import's, since where a capture stood on its stage means nothing.
fn take_offset(channel: &mut Channel, bone: usize, skeleton: &Skeleton) -> (Channel, DVec2) {
    match channel {
        Channel::Keyed(keys) => {
            let (taken, first) = (Channel::Keyed(keys.clone()), value_at(keys, 0.0));
            keys.iter_mut().for_each(|key| key.value = first.with_y(key.value.y));
            (taken, first.xz().as_dvec2())
        }
        Channel::Sampled(sampler) => {
            let (rest, outward) = (skeleton.bones()[bone].rest.translation, skeleton.parent_rest(bone).matrix3);
            let mut taken = sampler.clone();
            for index in 0..sampler.values.len() {
                let origin = if sampler.is_tangent(index) { Vec3::ZERO } else { rest };
                let offset = outward * (sampler.values[index].truncate() - origin);
                taken.values[index] = offset.extend(0.0);
                sampler.values[index] = (origin + skeleton.parent_axes(bone).inward * (offset * Vec3::Y)).extend(0.0);
            }
            (Channel::Sampled(taken), DVec2::ZERO)
        }
    }
}

/// Stills a rotation channel about Y, and gives the turn that it had.
fn take_yaw(channel: &mut Channel, bone: usize, skeleton: &Skeleton) -> Vec<Key<f32>> {
    match channel {
        Channel::Keyed(keys) => {
            let first = value_at(keys, 0.0).y;
            let take = |key: &mut Key<Vec3>| Key {
                t: key.t,
                value: std::mem::replace(&mut key.value.y, first) - first,
                ease: key.ease,
            };
            keys.iter_mut().map(take).collect()
        }
        Channel::Sampled(sampler) => take_sampled_yaw(sampler, bone, skeleton),
    }
}

fn take_sampled_yaw(sampler: &mut Sampler, bone: usize, skeleton: &Skeleton) -> Vec<Key<f32>> {
    let (axes, rest) = (skeleton.parent_axes(bone), skeleton.bones()[bone].rest.rotation);
    let heading = |rotation: Quat| {
        let turn = axes.turn * rotation * rest.conjugate() * axes.turn.conjugate();
        2.0 * libm::atan2f(turn.y, turn.w).to_degrees()
    };
    let shortest = |degrees: f32| (degrees + 180.0).rem_euclid(360.0) - 180.0;
    let kept =
        Some(shortest(heading(sampler.rotation_at(0.0)))).filter(|first| first.abs() < OFF_AXIS_DEG).unwrap_or(0.0);
    let (interpolation, ease) = match sampler.interpolation {
        Interpolation::Step => (Interpolation::Step, Ease::Step),
        _ => (Interpolation::Linear, Ease::Linear),
    };
    let (mut yaw, mut keys) = (0.0, Vec::new());
    let mut stilled = Sampler { times: split_times(&sampler.times), values: Vec::new(), interpolation };
    for &t in &stilled.times {
        let rotation = sampler.rotation_at(t);
        yaw += shortest(heading(rotation) - kept - yaw);
        keys.push(Key { t, value: yaw, ease });
        stilled.values.push((axes.turn_within(Quat::from_rotation_y(-yaw.to_radians())) * rotation).normalize().into());
    }
    *sampler = stilled;
    keys
}

fn split_times(times: &[f64]) -> Vec<f64> {
    let between = times.windows(2).flat_map(|pair| {
        let parts = ((pair[1] - pair[0] - INSTANT) / SPLIT_SECONDS).ceil().clamp(1.0, 16.0);
        (0..parts as usize).map(move |part| pair[0] + (pair[1] - pair[0]) * part as f64 / parts)
    });
    between.chain(times.last().copied()).collect()
}
