//! A bone that looks at a point, or reaches for one.

use std::f32::consts::FRAC_PI_2;

use glam::{DVec3, Quat, Vec3};
use smallvec::SmallVec;

use super::chain::ChainBones;
use super::limb::{Swivel, centre_of_range};
use super::{Placement, PoseBuffer};
use crate::anim::Rig;
use crate::anim::kernel::Mixer;
use crate::anim::transform::{direction, perpendicular};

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
    /// `pole` and `rotation` are in the world.
    Reach {
        /// How many bones above it turn; 1 or more.
        chain: usize,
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
    pub fn top(&self, rig: &Rig) -> usize {
        match self.kind {
            AimKind::Look { .. } => None,
            AimKind::Reach { chain, .. } => rig.chain(self.bone).nth(chain),
        }
        .unwrap_or(self.bone)
    }

    /// Sorts aims into the order in which they are applied: parents first, and a bone's look before a reach through it.
    pub fn order(&self, rig: &Rig) -> (usize, bool, usize) {
        (self.top(rig), self.reaches(), self.bone)
    }

    pub fn apply(&self, rig: &Rig, posture: &mut PoseBuffer, placement: &Placement, point: DVec3) {
        let target = placement.to_model(point);
        match self.kind {
            _ if self.weight == 0.0 => {}
            AimKind::Look { max_deg } => drop(posture.look(self.bone, target, max_deg, self.weight)),
            AimKind::Reach { chain, pole, rotation } => {
                let pole = pole.map(|pole| placement.to_model(pole));
                let axes =
                    |turn: Quat| [Vec3::Z, Vec3::Y].map(|axis| placement.vector_to_model((turn * axis).as_dvec3()));
                self.reach(rig, posture, chain, Goal { target, pole, axes: rotation.map(axes) });
            }
        }
    }

    fn reach(&self, rig: &Rig, posture: &mut PoseBuffer, chain: usize, Goal { target, pole, axes }: Goal) {
        let mut bones: ChainBones = rig.chain(self.bone).take(chain + 1).collect();
        // The model may have been replaced by one with fewer bones here.
        if bones.len() <= chain {
            return;
        }
        bones.reverse();
        let before: SmallVec<[Quat; 12]> = bones.iter().map(|&bone| posture.locals[bone].rotation).collect();
        let limb = rig.limb(self.bone);
        let gap = limb.map_or(Vec3::ZERO, |limb| Vec3::from(posture.matrix(self.bone).translation) - posture.tip(limb));
        let swing = match limb.filter(|_| chain == 2) {
            Some(limb) => {
                let swivel = pole.map_or_else(|| Swivel::Through(centre_of_range(rig, limb)), Swivel::Pole);
                posture.reach(limb, rig.hinge(self.bone), target, swivel)
            }
            None => posture.reach_with_chain(rig, &bones, target, pole),
        };
        if let Some([front, top]) = axes {
            posture.orient(self.bone, front, top);
        }
        let mixer = Mixer::new(self.weight);
        for (&bone, before) in bones.iter().zip(before).filter(|_| self.weight < 1.0) {
            let after = posture.locals[bone].rotation;
            // The shorter way round changes sides at half a turn, which an arm overhead has made.
            let part = match swing.filter(|_| bone == bones[0] && pole.is_none()) {
                Some(swing) => part_of_turn(after * before.conjugate(), swing, self.weight) * before,
                None => mixer.rotations(before, after),
            };
            posture.set_rotation(bone, part);
        }
        limb.into_iter().for_each(|limb| posture.join(limb, gap * (1.0 - self.weight)));
    }
}

/// What a reach asks for, in the model's space.
struct Goal {
    target: Vec3,
    pole: Option<Vec3>,
    /// The end bone's front and top.
    axes: Option<[Vec3; 2]>,
}

impl PoseBuffer<'_> {
    /// Changes the bone's yaw and pitch about the model's axes as its parent carries them, and so adds no roll.
    fn look(&mut self, bone: usize, target: Vec3, max_deg: f32, weight: f32) -> Option<()> {
        let axes = *self.skeleton.parent_axes(bone);
        let wanted = axes.turn * direction(self.towards_joint(bone)?.transform_point3(target))?;
        let front =
            axes.turn * direction(self.local(bone).transform_vector3(self.skeleton.axes(bone).inward * Vec3::Z))?;
        let angle = angle_between(front, wanted);
        let allowed = angle.min(max_deg.to_radians()) * weight;
        let reached = if allowed < angle { part_way(front, wanted, allowed) } else { wanted };
        let from = yaw_and_pitch(front, 0.0);
        let [from, to] = [from, yaw_and_pitch(reached, from.0)]
            .map(|(yaw, pitch)| Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch));
        self.turn(bone, axes.turn_within(to * from.conjugate()));
        Some(())
    }
}

/// The direction that is `angle` from `front` on the way to `wanted`, which is farther. All are unit vectors, with Y up.
///
/// The shortest way to what is behind leads over the top. So the way goes straight only as far as the side, at the
/// pitch of `wanted`, and from there round at that pitch.
fn part_way(front: Vec3, wanted: Vec3, angle: f32) -> Vec3 {
    let straight_to = |end: Vec3| {
        let across = front.cross(end);
        Quat::from_axis_angle(perpendicular(if across.length() > 1e-5 { across } else { Vec3::Y }, front), angle)
            * front
    };
    let (ahead, wanted_level) = (front.with_y(0.0), wanted.with_y(0.0));
    let spread = ahead.length() * wanted_level.length();
    if ahead.dot(wanted_level) >= 0.0 || spread < 1e-5 {
        return straight_to(wanted);
    }
    // Rounding must not choose the side for a target that is dead behind.
    let side = if ahead.cross(wanted_level).y < -1e-4 * spread { -1.0 } else { 1.0 };
    let at_yaw =
        |yaw: f32| (Quat::from_rotation_y(side * yaw) * ahead.normalize() * wanted_level.length()).with_y(wanted.y);
    // The spherical law of cosines gives the yaw at which that pitch is `angle` from the front.
    let cosine = (libm::cosf(angle) - front.y * wanted.y) / spread;
    if cosine > 0.0 { straight_to(at_yaw(FRAC_PI_2)) } else { at_yaw(libm::acosf(cosine.max(-1.0))) }
}

fn angle_between(from: Vec3, to: Vec3) -> f32 {
    libm::atan2f(from.cross(to).length(), from.dot(to))
}

/// The part `weight` of a turn, which is taken the same way round as `swing` even where that is the longer way.
fn part_of_turn(turn: Quat, swing: Quat, weight: f32) -> Quat {
    let (axis, angle) = if turn.dot(swing) < 0.0 { -turn } else { turn }.to_axis_angle();
    Quat::from_axis_angle(axis, angle * weight)
}

/// Straight up or down, any yaw fits, and `upright_yaw` is given.
fn yaw_and_pitch(front: Vec3, upright_yaw: f32) -> (f32, f32) {
    let level = libm::hypotf(front.x, front.z);
    (if level > 1e-5 { libm::atan2f(front.x, front.z) } else { upright_yaw }, libm::atan2f(-front.y, level))
}
