//! Which bones of a skeleton are a humanoid's hips, spine and limbs, and how it stands.
//!
//! The legs come first: as they are stated, else as they are named, else as they are shaped. They say where up and
//! left are. The arms are found in the same three ways, and the trunk is what joins the two and goes on up.

pub mod anatomy;
mod fingers;
mod frames;
pub mod limb;
pub mod names;
mod read;
mod reference;
mod search;
pub mod shape;
pub mod stance;
mod standing;
mod trunk;

use std::sync::Arc;

use glam::Vec3;
pub use read::{read_roles, roles_schema};
pub use standing::Standing;

use super::model::Geometry;
use crate::anim::{Foot, Humanoid, Rig, Role, Side, StatedRoles};
use anatomy::Anatomy;
use limb::{Kind, Limb};
use search::{Found, search};
use shape::Pelvis;

/// `rig` with its roles, if it is a humanoid. With `needs_feet` it gets feet too.
pub fn recognise(mut rig: Rig, geometry: Option<&Geometry>, needs_feet: bool) -> Rig {
    rig.humanoid = find(&rig, geometry, &rig.stated_roles).map(Arc::new);
    if let Some(humanoid) = rig.humanoid.as_ref().filter(|_| needs_feet) {
        let body = Anatomy::new(&rig.skeleton, geometry, rig.skeleton.rest_matrices());
        rig.feet = feet(&body, humanoid, Standing::of(&rig, geometry).as_ref()).unwrap_or_default();
        rig.has_found_feet = !rig.feet.is_empty();
        rig.finds_footsteps = rig.has_found_feet;
    }
    rig
}

pub fn find(rig: &Rig, geometry: Option<&Geometry>, stated: &StatedRoles) -> Option<Humanoid> {
    let skeleton = &*rig.skeleton;
    if skeleton.len() < 3 || stated.get(&Role::Hips) == Some(&None) {
        return None;
    }
    let named = match search(&Anatomy::new(skeleton, geometry, skeleton.rest_matrices()), stated, false) {
        Found::Standing(humanoid) => return Some(humanoid),
        Found::Animal => return None,
        Found::Named(humanoid) => Some(humanoid),
        Found::Nothing => None,
    };
    // Many captures lay every bone along one axis at rest, and only their motion shows a body.
    let clip = rig.clips().iter().find(|clip| clip.tracks.len() >= 8);
    let poses = clip.into_iter().flat_map(|clip| [0.0, 0.5, 1.0].map(|at| rig.pose(Some(clip), at * clip.length)));
    let mut results = poses.map(|pose| search(&Anatomy::new(skeleton, geometry, &pose), stated, true));
    results.find_map(|result| if let Found::Standing(found) = result { Some(found) } else { None }).or(named)
}

pub fn limb(humanoid: &Humanoid, kind: Kind, side: Side) -> Option<Limb> {
    let [upper, lower, end] = kind.roles(side).map(|role| humanoid.bone(role));
    Some(Limb { upper: upper?, lower, end })
}

pub fn legs(humanoid: &Humanoid) -> [Limb; 2] {
    Side::BOTH.map(|side| {
        let [_, lower, end] = Kind::Leg.roles(side).map(|role| humanoid.bone(role));
        Limb { upper: humanoid.thigh(side), lower, end }
    })
}

/// How far the sole is below the ankle of a leg that stands flat. `is_at_rest` says that y = 0 may be the floor.
pub fn ankle_height(body: &Anatomy, foot: usize, pelvis: &Pelvis, is_at_rest: bool) -> f32 {
    let ankle = body.joints[foot].dot(pelvis.up);
    let joints = body.branch(foot).into_iter().map(|bone| body.joints[bone].dot(pelvis.up)).fold(ankle, f32::min);
    let sole = body.vertices(foot).into_iter().map(|(_, place)| place.dot(pelvis.up)).fold(joints, f32::min);
    // Joints stop short of the sole.
    let slack = if body.branch_bounds[foot].is_empty() { 0.15 } else { 0.04 } * pelvis.leg;
    let is_on_floor = is_at_rest && pelvis.up == Vec3::Y && ankle >= 0.0 && (-0.1 * pelvis.leg..slack).contains(&sole);
    if is_on_floor { ankle } else { ankle - sole }
}

fn feet(body: &Anatomy, humanoid: &Humanoid, standing: Option<&Standing>) -> Option<Vec<Foot>> {
    let legs = legs(humanoid);
    let pelvis = Pelvis::of(body, &legs, None);
    let foot = |side: Side| {
        let Limb { upper, lower, end } = legs[side as usize];
        let (shin, bone) = lower.zip(end)?;
        let leg = crate::anim::Limb::of(body.skeleton, [upper, shin, bone])?;
        let sole = match standing {
            Some(standing) => standing.soles[side as usize],
            None => -pelvis.up * ankle_height(body, bone, &pelvis, true).min(0.5 * pelvis.leg),
        };
        Some(Foot { bone, leg, sole, curve: Some(format!("plant_{}", side.letter()).into()) })
    };
    Side::BOTH.into_iter().map(foot).collect()
}
