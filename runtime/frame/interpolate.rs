//! The picture between two ticks, for screens that are faster than the game.

use glam::{Affine3A, FloatExt, Mat3A, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::{Body, Frame, Identity, Ribbon};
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

        frame.add_bodies_between(before, after, part);
        frame.place_joints(0);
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

    fn add_bodies_between(&mut self, before: &Self, after: &Self, part: f32) {
        let earlier = by_identity(&before.bodies, |body| body.identity);
        // For each entity so far, its body before, after and between.
        let mut carriers = FxHashMap::<u64, (&Body, &Body, usize)>::default();
        for body in &after.bodies {
            let figure = &after.drawables[body.drawable].figure;
            let (old, first_bone) = (earlier.get(&body.identity).copied(), self.bones.len());
            let same_rig = old.filter(|old| {
                before.drawables[old.drawable].figure.model.id == figure.model.id && old.bones.len() == body.bones.len()
            });
            let to = &after.bones[body.bones.clone()];
            let from = same_rig.map_or(to, |old| &before.bones[old.bones.clone()]);
            for (index, bone) in figure.rig.skeleton.bones().iter().enumerate().take(to.len()) {
                let parent = bone.parent.map(|parent| [from[parent], to[parent], self.bones[first_bone + parent]]);
                let parent = parent.map(|matrices| matrices.map(|matrix| matrix.affine()));
                self.bones.push(carried_between(&from[index].affine(), &to[index].affine(), parent, part).into());
            }

            let mount = body.mount.filter(|_| old.is_some_and(|old| old.mount == body.mount));
            let carrier = mount.and_then(|(entity, bone)| {
                let &(from, to, between) = carriers.get(&entity)?;
                Some([before.place(from, bone), after.place(to, bone), self.place(&self.bodies[between], bone)])
            });
            let matrix = old.map_or(body.matrix, |old| carried_between(&old.matrix, &body.matrix, carrier, part));
            let added = self.add_body(body.drawable, matrix, first_bone, body.params);
            (added.identity, added.mount, added.seen) = (body.identity, body.mount, body.seen);
            carriers.extend(same_rig.map(|old| (body.identity.entity, (old, body, self.bodies.len() - 1))));
        }
    }

    /// The world matrix of a body, or of one of its bones.
    fn place(&self, body: &Body, bone: Option<usize>) -> Affine3A {
        bone.map_or(body.matrix, |bone| body.matrix * self.bones[body.bones.start + bone].affine())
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

/// Given its parent's matrices before, after and between, a joint swings round with it, and cuts no corner.
fn carried_between(from: &Affine3A, to: &Affine3A, parent: Option<[Affine3A; 3]>, part: f32) -> Affine3A {
    let straight = matrix_between(from, to, part);
    let swung = parent.filter(|[before, after, _]| !turns_little(before, after)).map(|[before, after, between]| {
        let [from, to] =
            [(before, from), (after, to)].map(|(parent, own)| parent.inverse().transform_point3a(own.translation));
        between.transform_point3a(from.lerp(to, part))
    });
    Affine3A { translation: swung.filter(|place| place.is_finite()).unwrap_or(straight.translation), ..straight }
}

/// Within about 8°, where a straight line is as good as an arc.
fn turns_little(from: &Affine3A, to: &Affine3A) -> bool {
    let mut axes = (0..3).map(|axis| (from.matrix3.col(axis), to.matrix3.col(axis)));
    axes.all(|(from, to)| from.distance_squared(to) <= 0.02 * to.length_squared())
}

/// Mixing two matrices shrinks what turns far between them, so a large turn is taken out first and made by itself.
pub(super) fn matrix_between(from: &Affine3A, to: &Affine3A, part: f32) -> Affine3A {
    let mix = |from: Mat3A, to: Mat3A| from + (to - from) * part;
    let translation = from.translation + (to.translation - from.translation) * part;
    let matrix3 = if turns_little(from, to) {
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
