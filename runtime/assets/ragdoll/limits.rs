//! How far each joint turns.
//!
//! A humanoid's angles count from the neutral pose, standing with its arms down, and any other joint's from rest.
//! About X a trunk bends forward and a hanging limb swings back. About Y it twists, and about Z a left limb spreads
//! out.

use glam::{Quat, Vec3};

use super::segments::Choice;
use crate::anim::{BoneRagdoll, Role, Side, arc, direction};

/// The least and the most degrees, about X, Y and Z.
type Ranges = [[f32; 2]; 3];

#[derive(Clone, Copy, Debug)]
pub struct JointLimits {
    /// The axes that the parent carries, and that the segment's own match in the middle of its range. Angles about
    /// three axes are well behaved only within a quarter turn or so, so they count from there.
    pub middle: Quat,
    /// The radians that it turns each way from there, about each axis.
    pub reach: Vec3,
}

impl JointLimits {
    /// `socket` is where the segment's axes are when all its angles are 0. The ranges are those of a left limb.
    pub fn new(socket: Quat, usual: Ranges, role: Option<Role>, written: &BoneRagdoll) -> Self {
        let ranges = [0, 1, 2].map(|axis| written.limits_deg[axis].unwrap_or(usual[axis]).map(f32::to_radians));
        let [least, most] = [0, 1].map(|end| Vec3::from(ranges.map(|range| range[end])));
        let mirror = if role.is_some_and(is_on_right) { Vec3::new(1.0, -1.0, -1.0) } else { Vec3::ONE };
        Self { middle: socket * Quat::from_scaled_axis(least.midpoint(most) * mirror), reach: (most - least) / 2.0 }
    }
}

fn is_on_right(role: Role) -> bool {
    let limbs = [Role::Shoulder, Role::UpperArm, Role::LowerArm, Role::Hand];
    let mut limbs = limbs.into_iter().chain([Role::UpperLeg, Role::LowerLeg, Role::Foot, Role::Toes]);
    limbs.any(|limb| limb(Side::Right) == role) || matches!(role, Role::Finger(Side::Right, ..))
}

pub fn usual(choice: &Choice, segment: usize) -> Ranges {
    let has_waist = choice.segments.iter().any(|other| other.role == Some(Role::Spine));
    match choice.segments[segment].role {
        Some(Role::Chest) if !has_waist => [[-20.0, 35.0], [-30.0, 30.0], [-22.0, 22.0]],
        Some(Role::Spine | Role::Chest) => [[-12.0, 20.0], [-18.0, 18.0], [-14.0, 14.0]],
        Some(Role::Neck | Role::Head) => [[-35.0, 40.0], [-55.0, 55.0], [-28.0, 28.0]],
        Some(Role::UpperArm(_)) => [[-115.0, 45.0], [-50.0, 50.0], [-15.0, 125.0]],
        Some(Role::LowerArm(_)) => [[-135.0, -6.0], [-12.0, 12.0], [-2.0, 2.0]],
        Some(Role::UpperLeg(_)) => [[-68.0, 22.0], [-25.0, 35.0], [-15.0, 42.0]],
        // A knee that locked straight would hold a slack body up, and two alike would fold as one.
        Some(Role::LowerLeg(Side::Left)) => [[4.0, 130.0], [-3.0, 3.0], [-2.0, 2.0]],
        Some(Role::LowerLeg(Side::Right)) => [[8.0, 130.0], [-3.0, 3.0], [-2.0, 2.0]],
        Some(Role::Foot(_)) => [[-25.0, 50.0], [-15.0, 15.0], [-18.0, 18.0]],
        _ if choice.is_trunk(segment) => [[-18.0, 18.0], [-12.0, 12.0], [-18.0, 18.0]],
        _ => [[-60.0, 60.0], [-15.0, 15.0], [-38.0, 38.0]],
    }
}

/// The axes of a bone that points along `way`, with X as near to the model's as it can be.
pub fn hanging_along(way: Vec3) -> Quat {
    let Some(way) = direction(way) else { return Quat::IDENTITY };
    let pitch = Quat::from_rotation_x(libm::atan2f(-way.z, -way.y));
    let pitch = if way.x.abs() < 0.9 { pitch } else { Quat::IDENTITY };
    (arc(pitch * Vec3::NEG_Y, way, Vec3::X) * pitch).normalize()
}
