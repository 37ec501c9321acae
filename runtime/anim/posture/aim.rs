//! A bone that looks at a point, or reaches for one.

use glam::{DVec3, Quat, Vec3};

use super::{Placement, Posture};
use crate::anim::kernel::Mixer;
use crate::anim::transform::{direction, perpendicular};
use crate::anim::{Rig, Skeleton};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// In the world.
    Point(DVec3),
    /// By its id. The world says where it is.
    Entity(u64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AimKind {
    Look {
        max_deg: f32,
    },
    /// Both are in the world.
    Reach {
        pole: Option<DVec3>,
        rotation: Option<Quat>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    pub bone: usize,
    pub kind: AimKind,
    pub target: Target,
    /// From 0 to 1.
    pub weight: f32,
}

impl Aim {
    pub fn reaches(&self) -> bool {
        matches!(self.kind, AimKind::Reach { .. })
    }

    /// The bone nearest the root that this turns.
    pub fn top(&self, skeleton: &Skeleton) -> usize {
        skeleton.limb(self.bone).filter(|_| self.reaches()).map_or(self.bone, |[upper, ..]| upper)
    }

    /// Sorts aims into the order in which they are applied: parents first, and a bone's look before a reach through it.
    pub fn order(&self, skeleton: &Skeleton) -> (usize, bool, usize) {
        (self.top(skeleton), self.reaches(), self.bone)
    }

    pub fn apply(&self, rig: &Rig, posture: &mut Posture, placement: &Placement, point: DVec3) {
        let target = placement.to_model(point);
        match (self.kind, rig.skeleton.limb(self.bone)) {
            _ if self.weight == 0.0 => {}
            (AimKind::Look { max_deg }, _) => drop(posture.look(self.bone, target, max_deg, self.weight)),
            (AimKind::Reach { pole, rotation }, Some(limb)) => {
                let before = limb.map(|bone| posture.locals[bone].rotation);
                posture.reach(self.bone, rig.hinge(self.bone), target, pole.map(|pole| placement.to_model(pole)));
                if let Some(rotation) = rotation {
                    let [front, top] =
                        [Vec3::Z, Vec3::Y].map(|axis| placement.vector_to_model((rotation * axis).as_dvec3()));
                    posture.orient(self.bone, front, top);
                }
                let mixer = Mixer::new(self.weight);
                for (bone, before) in limb.into_iter().zip(before).filter(|_| self.weight < 1.0) {
                    posture.set_rotation(bone, mixer.rotations(before, posture.locals[bone].rotation));
                }
            }
            (AimKind::Reach { .. }, None) => {}
        }
    }
}

impl Posture<'_> {
    /// Changes the bone's yaw and pitch about the model's axes as its parent carries them, and so adds no roll.
    fn look(&mut self, bone: usize, target: Vec3, max_deg: f32, weight: f32) -> Option<()> {
        let axes = *self.skeleton.parent_axes(bone);
        let wanted = axes.turn * direction(self.towards_joint(bone)?.transform_point3(target))?;
        let front =
            axes.turn * direction(self.local(bone).transform_vector3(self.skeleton.axes(bone).inward * Vec3::Z))?;
        let across = front.cross(wanted);
        let angle = libm::atan2f(across.length(), front.dot(wanted));
        let allowed = angle.min(max_deg.to_radians()) * weight;
        let axis = perpendicular(if across.length() > 1e-5 { across } else { Vec3::Y }, front);
        let reached = if allowed < angle { Quat::from_axis_angle(axis, allowed) * front } else { wanted };
        let from = yaw_and_pitch(front, 0.0);
        let [from, to] = [from, yaw_and_pitch(reached, from.0)]
            .map(|(yaw, pitch)| Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch));
        self.turn(bone, axes.turn_within(to * from.conjugate()));
        Some(())
    }
}

/// Straight up or down, any yaw fits, and `upright_yaw` is given.
fn yaw_and_pitch(front: Vec3, upright_yaw: f32) -> (f32, f32) {
    let level = libm::hypotf(front.x, front.z);
    (if level > 1e-5 { libm::atan2f(front.x, front.z) } else { upright_yaw }, libm::atan2f(-front.y, level))
}
