//! The picture between two ticks, for screens that are faster than the game.

use glam::{Affine3A, FloatExt, Mat3A, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::{Frame, Identity, Ribbon};
use crate::anim::Transform;
use crate::world::camera::Camera;

impl Frame {
    /// `part` runs from 0, where things are placed as in `before`, to 1. What exists, its colours and the HUD are as
    /// in `after`. A teleport, a cut of the camera and a change of scene are not blended.
    pub fn between(before: &Self, after: &Self, part: f32) -> Self {
        if part >= 1.0 || before.scene != after.scene {
            return after.clone();
        }
        let mut frame = after.clone();
        frame.bodies.clear();
        frame.bones.clear();
        frame.joints.clear();
        frame.camera = camera_between(before.camera, after.camera, part);

        let earlier = by_identity(&before.bodies, |body| body.identity);
        for body in &after.bodies {
            let old = earlier.get(&body.identity).copied();
            let (bones, first_bone) = (&after.bones[body.bones.clone()], frame.bones.len());
            let has_same_model = |old: &&super::Body| {
                before.costumes[old.costume].figure.model.id == after.costumes[body.costume].figure.model.id
            };
            match old.filter(has_same_model).map(|old| &before.bones[old.bones.clone()]) {
                Some(old) if old.len() == bones.len() => {
                    frame.bones.extend(old.iter().zip(bones).map(|(old, new)| matrix_between(old, new, part)));
                }
                _ => frame.bones.extend_from_slice(bones),
            }
            let matrix = old.map_or(body.matrix, |old| matrix_between(&old.matrix, &body.matrix, part));
            let added = frame.add_body(body.costume, matrix, first_bone, body.finish);
            (added.identity, added.seen) = (body.identity, body.seen);
        }

        let earlier = by_identity(&before.lamps, |lamp| lamp.identity);
        for (lamp, old) in frame.lamps.iter_mut().filter_map(|lamp| earlier.get(&lamp.identity).map(|old| (lamp, old)))
        {
            lamp.position = old.position.lerp(lamp.position, part);
        }
        let earlier = by_identity(&before.contact_shadows, |shadow| shadow.identity);
        for shadow in &mut frame.contact_shadows {
            shadow.position =
                earlier.get(&shadow.identity).map_or(shadow.position, |old| old.position.lerp(shadow.position, part));
        }
        frame.sprites.iter_mut().for_each(|sprite| sprite.position -= sprite.moved * (1.0 - part));
        frame.ribbons.iter_mut().for_each(|ribbon| shorten(ribbon, 1.0 - part));
        frame
    }
}

fn by_identity<T>(things: &[T], identity: fn(&T) -> Identity) -> FxHashMap<Identity, &T> {
    things.iter().map(|thing| (identity(thing), thing)).collect()
}

/// Takes back some of what the last tick added.
fn shorten(ribbon: &mut Ribbon, share: f32) {
    let stretches = ribbon.fresh as f32 * share;
    let whole = stretches as usize;
    if let Some(&[from, to]) = ribbon.points.get(whole..whole + 2) {
        ribbon.points.splice(..=whole, [from.toward(to, stretches.fract())]);
    } else {
        ribbon.points.clear();
    }
}

/// A step of more than the distance to its target, or a turn of more than 45°, is a cut.
fn camera_between(from: Camera, to: Camera, part: f32) -> Camera {
    let reach = to.position.distance(to.target).max(2.0);
    let is_cut = from.ortho != to.ortho
        || from.position.distance(to.position) > reach
        || from.axes().forward.dot(to.axes().forward) < std::f32::consts::FRAC_1_SQRT_2;
    if is_cut {
        return to;
    }
    let mix = |from: Vec3, to: Vec3| from + (to - from) * part;
    let (position, target) = (mix(from.position, to.position), mix(from.target, to.target));
    Camera { position, target, fov: from.fov.lerp(to.fov, part), size: from.size.lerp(to.size, part), ..to }
}

/// Mixing two matrices shrinks what turns far between them, so a large turn is taken out first and made by itself.
pub(super) fn matrix_between(from: &Affine3A, to: &Affine3A, part: f32) -> Affine3A {
    let mix = |from: Mat3A, to: Mat3A| from + (to - from) * part;
    let translation = from.translation + (to.translation - from.translation) * part;
    let turns_little = |axis: usize| {
        let (from, to) = (from.matrix3.col(axis), to.matrix3.col(axis));
        from.distance_squared(to) <= 0.02 * to.length_squared()
    };
    let matrix3 = if (0..3).all(turns_little) {
        mix(from.matrix3, to.matrix3)
    } else if from.matrix3.determinant() * to.matrix3.determinant() <= 0.0 {
        to.matrix3
    } else {
        let turn = Transform::from_affine(*to).rotation * Transform::from_affine(*from).rotation.inverse();
        let unturned = Mat3A::from_quat(turn.inverse()) * to.matrix3;
        Mat3A::from_quat(Quat::IDENTITY.slerp(turn, part).normalize()) * mix(from.matrix3, unturned)
    };
    Affine3A { matrix3, translation }
}
