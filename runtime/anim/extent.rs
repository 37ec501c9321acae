//! How far a rig's bones can get from its origin, so that a character can be culled without being posed.

use glam::{Mat3A, Vec3};

use super::{Channel, Interpolation, Rig, Skeleton};

/// Upper bounds for one bone, in the model's space.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// Its joint's distance from the origin.
    pub joint: f32,
    /// How much it lengthens a vector.
    pub scale: f32,
}

pub fn of_bones(rig: &Rig) -> Vec<Extent> {
    let (skeleton, largest) = (&rig.skeleton, |scale: Vec3| scale.abs().max_element());
    let at_rest =
        skeleton.rest_pose().map(|rest| Extent { joint: rest.translation.length(), scale: largest(rest.scale) });
    let mut extents: Vec<Extent> = at_rest.collect();
    for track in rig.clips().iter().flat_map(|clip| clip.tracks_in_place()) {
        let (rest, inward) = (skeleton.bones()[track.bone].rest, skeleton.parent_axes(track.bone).inward);
        let own = &mut extents[track.bone];
        own.joint = own.joint.max(most(&track.position, |offset| rest.translation + inward * offset, Vec3::length));
        own.scale = own.scale.max(most(&track.scale, |factor| rest.scale * factor, largest));
    }
    let base = Extent { joint: skeleton.base().translation.length(), scale: lengthening(skeleton.base().matrix3) };
    for (index, bone) in skeleton.bones().iter().enumerate() {
        let (above, own) = (bone.parent.map_or(base, |parent| extents[parent]), extents[index]);
        let scale = above.scale * own.scale * largest(bone.stretch);
        extents[index] = Extent { joint: above.joint + above.scale * own.joint, scale };
    }
    extents
}

/// The most that a socket lengthens a vector.
pub fn of_riders(skeleton: &Skeleton, extents: &[Extent]) -> f32 {
    let of_socket = |(bone, extent): (usize, &Extent)| extent.scale * lengthening(skeleton.axes(bone).unscale);
    extents.iter().enumerate().map(of_socket).fold(1.0, f32::max)
}

/// Exact for a rotation after a scale, which is what a skeleton's base is.
fn lengthening(matrix: Mat3A) -> f32 {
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
