//! Finds a pose in which a humanoid stands, and which way is up in its clips.
//!
//! The rest pose is usually that. But a file may rest in a frame of some clip while its mesh was bound in a T-pose, or
//! lie down because its Z is up, and a capture may lay every bone along one axis.

use glam::{Affine3A, Vec3};

use super::anatomy::{AXES, best, cosine, nearest_axis};
use super::legs;
use crate::anim::{Humanoid, Rig, Role, Side, turn_of};
use crate::assets::model::Geometry;

/// Each bone's matrix in the model's space.
pub type Pose = Vec<Affine3A>;

/// About as many poses are looked at, over all of a rig's clips.
const SAMPLES: usize = 120;

/// How the main lines of a body lie in a pose. Each is a unit vector, or zero if the body lacks it.
pub struct Lines {
    /// From the hip to the ankle.
    legs: [Vec3; 2],
    trunk: Vec3,
    /// From right to left.
    hips: Vec3,
    shoulders: Vec3,
}

impl Lines {
    pub fn of(humanoid: &Humanoid, pose: &[Affine3A]) -> Self {
        let joint = |bone: usize| Vec3::from(pose[bone].translation);
        let (legs, role) = (legs(humanoid), |role: Role| humanoid.bone(role).map(joint));
        let [left, right] = legs.map(|leg| joint(leg.upper));
        let top = [Role::Neck, Role::Head, Role::Chest].into_iter().find_map(role);
        let shoulders = role(Role::UpperArm(Side::Left)).zip(role(Role::UpperArm(Side::Right)));
        Self {
            legs: legs.map(|leg| (joint(leg.end.unwrap_or(leg.last())) - joint(leg.upper)).normalize_or_zero()),
            trunk: top.map_or(Vec3::ZERO, |top| (top - left.midpoint(right)).normalize_or_zero()),
            hips: (left - right).normalize_or_zero(),
            shoulders: shoulders.map_or(Vec3::ZERO, |(left, right)| (left - right).normalize_or_zero()),
        }
    }

    fn down(&self) -> Vec3 {
        (self.legs[0] + self.legs[1]).normalize_or_zero()
    }

    /// The axis that is nearest to the line from its feet to its head.
    fn long_axis(&self) -> Vec3 {
        nearest_axis(1.2 * self.trunk - self.down())
    }

    /// The axis along which it stands. Legs that come down along Y say so, however it stoops.
    pub fn axis(&self) -> Vec3 {
        if self.down().y < -0.6 && self.trunk.y > -0.3 { Vec3::Y } else { self.long_axis() }
    }

    /// That axis, unless the whole body is straight and well off it.
    pub fn up(&self) -> Vec3 {
        let (axis, line) = (self.axis(), (self.trunk - self.down()).normalize_or_zero());
        if self.trunk.dot(self.down()) < -0.95 && line.dot(axis) < 0.95 { line } else { axis }
    }

    /// Whether a body can lie so, with its legs side by side below it.
    pub fn is_natural(&self) -> bool {
        let is_side_by_side = self.legs.contains(&Vec3::ZERO) || self.legs[0].dot(self.legs[1]) > 0.2;
        let is_square = self.hips.dot(self.up()).abs() < 0.7 && self.hips.dot(self.shoulders) >= 0.0;
        is_side_by_side && is_square && self.trunk.dot(self.down()) < 0.3
    }

    /// Highest for a body that stands straight along `up`.
    pub fn straightness(&self, up: Vec3) -> f32 {
        (self.trunk - self.legs[0] - self.legs[1]).dot(up) + self.hips.dot(self.shoulders) - self.hips.dot(up).abs()
    }

    /// Whether its weight can be on its feet.
    pub fn stands_along(&self, up: Vec3) -> bool {
        self.legs.iter().any(|leg| leg.dot(up) < -0.8) && self.trunk.dot(up) > -0.1
    }
}

/// Poses from all through the rig's imported clips.
pub fn samples(rig: &Rig) -> Vec<Pose> {
    let clips: Vec<_> = rig.clips().iter().filter(|clip| clip.is_imported()).take(SAMPLES).collect();
    let each = SAMPLES / clips.len().max(1);
    let times = move |length: f64| (0..each).map(move |at| length * (at as f64 + 0.5) / each as f64);
    clips.into_iter().flat_map(|clip| times(clip.length).map(|time| rig.pose(Some(clip), time))).collect()
}

/// Which way is up in the clips of a rig that does not rest standing along +Y. `at_rest` is the axis that it does
/// rest along, if any.
pub fn up_in_clips(humanoid: &Humanoid, samples: &[Pose], at_rest: Option<Vec3>) -> Vec3 {
    let axes: Vec<Vec3> = samples.iter().map(|pose| Lines::of(humanoid, pose).long_axis()).collect();
    let count = |axis: Vec3| axes.iter().filter(|own| **own == axis).count();
    match at_rest {
        _ if count(Vec3::Y) * 5 > axes.len() => Vec3::Y,
        Some(axis) if axes.is_empty() || count(axis) > 0 => axis,
        _ => best(AXES, |axis| count(axis) as f32).unwrap_or(Vec3::Y),
    }
}

/// The axis that is up in a take whose skeleton rests along +Y, if the take plainly walks on a floor across another.
pub fn up_in_take(humanoid: &Humanoid, samples: &[Pose]) -> Option<Vec3> {
    let up = Lines::of(humanoid, samples.first()?).long_axis();
    let is_on_floor = |pose: &&Pose| {
        let height = |bone: usize| Vec3::from(pose[bone].translation).dot(up);
        let ankles = legs(humanoid).map(|leg| height(leg.end.unwrap_or(leg.last())));
        ankles[0].min(ankles[1]).abs() < 0.3 * height(humanoid.hips())
    };
    let stands = samples.iter().all(|pose| Lines::of(humanoid, pose).long_axis() != Vec3::Y);
    (stands && 2 * samples.iter().filter(is_on_floor).count() > samples.len()).then_some(up)
}

/// The pose in which the mesh was bound, at the size of the rest pose. `None` if that is the rest pose, or is unknown.
pub fn bind_pose(rig: &Rig, humanoid: &Humanoid, geometry: &Geometry) -> Option<Pose> {
    let (skeleton, rest) = (&*rig.skeleton, rig.skeleton.rest_matrices());
    let mut bound = vec![None; rest.len()];
    for joint in geometry.joints.iter().rev().filter(|joint| joint.inverse_bind != Affine3A::IDENTITY) {
        if let Some(bone) = joint.bone {
            bound[bone] = Some(joint.inverse_bind.inverse()).filter(Affine3A::is_finite);
        }
    }
    let thigh = humanoid.thigh(Side::Left);
    let size = |matrix: Affine3A| matrix.matrix3.x_axis.length() * matrix.matrix3.determinant().signum();
    let resize = Affine3A::from_scale(Vec3::splat(size(rest[thigh]) / size(bound[thigh]?)));
    let mut pose: Pose = Vec::new();
    for (bone, bound) in skeleton.bones().iter().zip(&bound) {
        let above = bone.parent.map_or(skeleton.base(), |parent| pose[parent]);
        pose.push(bound.map_or(above * bone.rest.affine(), |bound| resize * bound));
    }
    // Several skins may each be bound in a space of their own, and then the bones don't fit together.
    let is_joined = |(_, bone): (Role, usize)| {
        let below_hips =
            skeleton.bones()[bone].parent.filter(|&parent| bone != humanoid.hips() && bound[parent].is_some());
        below_hips.is_none_or(|parent| {
            let [here, there] = [&pose[..], rest].map(|pose| pose[parent].inverse() * pose[bone]);
            let spans = [here, there].map(|local| Vec3::from(rest[parent].matrix3 * local.translation));
            let is_loose = !skeleton.lineage(bone).any(|above| above == humanoid.hips());
            is_loose || spans[0].distance(spans[1]) <= 0.25 * spans[1].length() || cosine(spans[0], spans[1]) == 0.0
        })
    };
    let turn = |bone: usize| turn_of(pose[bone].matrix3) * skeleton.axes(bone).turn.conjugate();
    let differs = humanoid.iter().any(|(_, bone)| turn(bone).dot(turn(thigh)).abs() < 0.9995);
    (differs && humanoid.iter().all(is_joined) && Lines::of(humanoid, &pose).is_natural()).then_some(pose)
}
