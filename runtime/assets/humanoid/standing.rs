//! Stands up a humanoid that rests in some frame of a clip, or in no pose of a body at all.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::reference::Lines;
use super::stance::{Floor, Point, Stance};
use crate::anim::{Rig, Role, Side, arc};
use crate::assets::model::Geometry;

/// A T-pose on y = 0, over the origin.
pub struct Standing {
    /// For each bone on the body: its joint, and its turn from rest about the model's axes.
    pub bones: Vec<Option<(Vec3, Quat)>>,
    /// From each ankle to its sole, at rest.
    pub soles: [Vec3; 2],
}

impl Standing {
    /// `None` for what is no humanoid, or stands at rest already.
    pub fn of(rig: &Rig, geometry: Option<&Geometry>) -> Option<Self> {
        let stance = Stance::new(rig, rig.humanoid.as_deref()?, geometry, Floor::AtRest);
        (!rests_standing(&stance)).then(|| Self::new(&stance))
    }

    fn new(stance: &Stance) -> Self {
        let (skeleton, rest) = (&*stance.rig.skeleton, stance.rig.skeleton.rest_matrices());
        let joint = |bone: usize| Vec3::from(rest[bone].translation);
        let facing = arc(Vec3::X, stance.across, Vec3::Y);
        let mut bones: Vec<Option<(Vec3, Quat)>> = Vec::new();
        let carried = |above: Option<(Vec3, Quat)>, by: usize, place: Vec3| {
            above.map_or(place, |(origin, turn)| origin + turn * (place - joint(by)))
        };
        for (bone, parent) in skeleton.bones().iter().map(|bone| bone.parent).enumerate() {
            let above = parent.and_then(|parent| bones[parent]);
            let own = |turn: Quat| facing * turn * stance.frames[bone].conjugate();
            let turn = match stance.humanoid.role(bone) {
                Some(Role::UpperArm(side) | Role::LowerArm(side) | Role::Hand(side)) => {
                    Some(own(Quat::from_rotation_z(if side == Side::Left { FRAC_PI_2 } else { -FRAC_PI_2 })))
                }
                Some(Role::Finger(..)) => None,
                _ => stance.is_framed[bone].then(|| own(Quat::IDENTITY)),
            };
            let place = carried(above, parent.unwrap_or(bone), joint(bone));
            bones.push(turn.or(above.map(|(_, turn)| turn)).map(|turn| (place, turn.normalize())));
        }
        let at = |bones: &[Option<(Vec3, Quat)>], point: Point| carried(bones[point.bone], point.bone, point.at(rest));
        for (bone, anchor) in stance.loose_bones() {
            let (by, below) = (at(&bones, anchor) - at(&bones, Point::joint(bone)), skeleton.below([bone]));
            bones
                .iter_mut()
                .zip(below)
                .filter(|(_, is)| *is)
                .flat_map(|(it, _)| it)
                .for_each(|(place, _)| *place += by);
        }
        let [left, right] = Side::BOTH.map(|side| at(&bones, Point::joint(stance.humanoid.thigh(side))));
        let floor = stance.soles.iter().map(|&sole| at(&bones, sole).y).fold(f32::INFINITY, f32::min);
        bones.iter_mut().flatten().for_each(|(place, _)| *place -= left.midpoint(right).with_y(floor));
        let soles = stance.ankles.map(|(ankle, height)| stance.frames[ankle.bone] * Vec3::NEG_Y * height);
        Self { bones, soles }
    }
}

/// Upright, with both soles at one height and not above the floor.
fn rests_standing(stance: &Stance) -> bool {
    let rest = stance.rig.skeleton.rest_matrices();
    let lines = Lines::of(stance.humanoid, rest);
    let [left, right] = stance.ankles.map(|(ankle, height)| (ankle.at(rest).y - height) / stance.leg);
    // A mesh that was made so may well hover, or stand on a rock.
    if stance.is_measured_at_rest {
        return (left - right).abs() < 0.2 || !lines.stands_along(Vec3::Y);
    }
    lines.is_natural() && lines.stands_along(Vec3::Y) && (left - right).abs() < 0.05 && left < 0.1
}
