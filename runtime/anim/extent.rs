//! How far a rig's bones can get from its origin, so that a character can be culled without being posed.

use glam::{Mat3A, Vec3};

use super::{Channel, Clip, Interpolation, Skeleton, Track};

/// Upper bounds for one bone, in the model's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent {
    /// Its joint's distance from the origin.
    pub joint: f32,
    /// How much it lengthens a vector.
    pub scale: f32,
}

impl Extent {
    fn max(self, other: Self) -> Self {
        Self { joint: self.joint.max(other.joint), scale: self.scale.max(other.scale) }
    }

    /// In the parent's frame.
    fn at_rest(bone: usize, skeleton: &Skeleton) -> Self {
        let rest = skeleton.bones()[bone].rest;
        Self { joint: rest.translation.length(), scale: largest(rest.scale) }
    }

    /// In the parent's frame.
    fn of_track(track: &Track, skeleton: &Skeleton) -> Self {
        let (rest, inward) = (skeleton.bones()[track.bone].rest, skeleton.parent_axes(track.bone).inward);
        Self {
            joint: most(&track.position, |offset| rest.translation + inward * offset, Vec3::length),
            scale: most(&track.scale, |factor| rest.scale * factor, largest),
        }
    }
}

/// For each bone, the most that the keys of some clips give it in its parent's frame.
#[derive(Clone, Debug, Default)]
pub struct KeyedExtents(Vec<Extent>);

impl KeyedExtents {
    pub fn include(&mut self, clip: &Clip, skeleton: &Skeleton) {
        self.0.resize(skeleton.len(), Extent::default());
        for track in clip.tracks_in_place() {
            self.0[track.bone] = self.0[track.bone].max(Extent::of_track(track, skeleton));
        }
    }

    /// Whether a bound could fall if `new` took the place of `old`, which is one of its clips.
    pub fn shrinks(&self, old: &Clip, new: &Clip, skeleton: &Skeleton) -> bool {
        let mut staying = Self::default();
        staying.include(new, skeleton);
        old.tracks_in_place().any(|track| {
            let (gone, bound) = (Extent::of_track(track, skeleton), self.0[track.bone]);
            let least = staying.with_rest(track.bone, skeleton);
            gone.joint == bound.joint && gone.joint > least.joint
                || gone.scale == bound.scale && gone.scale > least.scale
        })
    }

    fn with_rest(&self, bone: usize, skeleton: &Skeleton) -> Extent {
        Extent::at_rest(bone, skeleton).max(self.0.get(bone).copied().unwrap_or_default())
    }
}

fn largest(scale: Vec3) -> f32 {
    scale.abs().max_element()
}

pub fn of_bones(skeleton: &Skeleton, keyed: &KeyedExtents) -> Vec<Extent> {
    let mut extents: Vec<Extent> = (0..skeleton.len()).map(|bone| keyed.with_rest(bone, skeleton)).collect();
    let base = Extent { joint: skeleton.base().translation.length(), scale: max_scale(skeleton.base().matrix3) };
    for (index, bone) in skeleton.bones().iter().enumerate() {
        let (above, own) = (bone.parent.map_or(base, |parent| extents[parent]), extents[index]);
        let scale = above.scale * own.scale * largest(bone.stretch);
        extents[index] = Extent { joint: above.joint + above.scale * own.joint, scale };
    }
    extents
}

/// The most that a socket lengthens a vector.
pub fn of_riders(skeleton: &Skeleton, extents: &[Extent]) -> f32 {
    let of_socket = |(bone, extent): (usize, &Extent)| extent.scale * max_scale(skeleton.axes(bone).unscale);
    extents.iter().enumerate().map(of_socket).fold(1.0, f32::max)
}

/// Exact for a rotation after a scale, which is what a skeleton's base is.
fn max_scale(matrix: Mat3A) -> f32 {
    matrix.x_axis.length().max(matrix.y_axis.length()).max(matrix.z_axis.length())
}

/// The most that a norm of a channel's value can be.
fn most(channel: &Option<Channel>, from_key: impl Fn(Vec3) -> Vec3, norm: impl Fn(Vec3) -> f32) -> f32 {
    match channel {
        None => 0.0,
        Some(Channel::Keyed(keys)) => keys.iter().map(|key| norm(from_key(key.value))).fold(0.0, f32::max),
        Some(Channel::Sampled(sampler)) => {
            let among = |tangents: bool| {
                let rows = sampler.values.iter().enumerate().filter(|(row, _)| sampler.is_tangent(*row) == tangents);
                rows.map(|(_, value)| norm(value.truncate())).fold(0.0, f32::max)
            };
            if sampler.interpolation != Interpolation::Cubic {
                return among(false);
            }
            // A spline strays from its keys by at most a quarter of its steepest tangent times the stretch.
            let longest = sampler.times.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
            among(false) + among(true) * longest as f32 / 4.0
        }
    }
}
