//! The picture between two ticks, for screens that are faster than the game.
//!
//! Once a tick, each body and bone notes the [`Motion`] by which it came from the tick before. The GPU takes back a
//! part of that for each frame that is shown.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, FloatExt, Mat3A, Quat, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::{Body, Frame, Identity, Ribbon};
use crate::anim::{BoneMatrix, Transform};
use crate::assets::figure::weight_of;
use crate::world::camera::Camera;

/// The way to a matrix from the one of the tick before, as `joints.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Motion {
    from: BoneMatrix,
    /// An axis times an angle. Mixing two matrices shrinks what turns far between them, so that turn is made by itself.
    turn: Vec3,
    /// The number of the frame that it leads to. In any other, the thing stands still.
    pub frame: u32,
    /// How far the middle of its way is from the straight line's, when it swings round with a parent.
    bulge: Vec3,
    padding: u32,
}

impl Motion {
    pub fn between(from: &Affine3A, to: &Affine3A, frame: u32) -> Self {
        let straight = Self { from: (*from).into(), frame, ..Self::zeroed() };
        if turns_little(from, to) {
            return straight;
        } else if from.matrix3.determinant() * to.matrix3.determinant() <= 0.0 {
            return Self { from: Affine3A { translation: from.translation, ..*to }.into(), ..straight };
        }
        let turn = Transform::from_affine(*to).rotation * Transform::from_affine(*from).rotation.inverse();
        Self { turn: if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis(), ..straight }
    }

    /// `part` runs from 0 to 1, where it is at `to`.
    pub fn at(&self, to: &Affine3A, part: f32) -> Affine3A {
        let turned = |matrix: Mat3A, share: f32| Mat3A::from_quat(Quat::from_scaled_axis(self.turn * share)) * matrix;
        let from = self.from.affine();
        Affine3A {
            matrix3: turned(from.matrix3, part) * (1.0 - part) + turned(to.matrix3, part - 1.0) * part,
            translation: from.translation.lerp(to.translation, part)
                + Vec3A::from(self.bulge) * (4.0 * part * (1.0 - part)),
        }
    }

    /// Given its parent's matrices before, after and half way, a joint swings round with it, and cuts no corner.
    fn swing(&mut self, to: &Affine3A, [before, after, middle]: [Affine3A; 3]) {
        let (from, to) = (self.from.affine().translation, to.translation);
        let within = before.inverse().transform_point3a(from).midpoint(after.inverse().transform_point3a(to));
        let bulge = middle.transform_point3a(within) - from.midpoint(to);
        self.bulge = if bulge.is_finite() { bulge.into() } else { Vec3::ZERO };
    }
}

/// What a frame keeps of the tick before it.
#[derive(Clone, Debug)]
pub struct PreviousTick {
    pub camera: Camera,
    /// In step with the frame's bones and weights.
    pub bones: Vec<Motion>,
    weights: Vec<f32>,
}

impl Frame {
    /// The moment `part` of the way from the tick before, at 0, to this one. What exists, its colours and the HUD
    /// stay as they are. A teleport, a cut of the camera and a change of scene are not blended.
    pub fn between_ticks(&self, part: f32) -> Self {
        let mut frame = self.clone();
        let Some(before) = self.before.as_ref().filter(|_| part < 1.0) else { return frame };
        let rewind = 1.0 - part;
        frame.rewind = rewind;
        frame.camera = camera_between(before.camera, self.camera, part);
        for ((_, weight), old) in frame.weights.iter_mut().zip(&before.weights) {
            *weight = old.lerp(*weight, part);
        }
        frame.lamps.iter_mut().for_each(|lamp| lamp.position -= lamp.moved * rewind);
        frame.contact_shadows.iter_mut().for_each(|shadow| shadow.position -= shadow.moved * rewind);
        frame.sprites.iter_mut().for_each(|sprite| sprite.position -= sprite.moved * rewind);
        frame.ribbons.iter_mut().for_each(|ribbon| shorten(ribbon, rewind));
        frame
    }

    /// Notes how all has come from `before`. `elsewhere` has the matrices of those that the crowd drew then.
    pub(super) fn follow(&mut self, before: &Self, elsewhere: &FxHashMap<Identity, Affine3A>) {
        let earlier = by_identity(&before.lamps, |lamp| lamp.identity);
        for lamp in &mut self.lamps {
            lamp.moved = earlier.get(&lamp.identity).map_or(Vec3::ZERO, |old| lamp.position - old.position);
        }
        let earlier = by_identity(&before.contact_shadows, |shadow| shadow.identity);
        for shadow in &mut self.contact_shadows {
            shadow.moved = earlier.get(&shadow.identity).map_or(Vec3::ZERO, |old| shadow.position - old.position);
        }

        let earlier = by_identity(&before.bodies, |body| body.identity);
        let mut bones = vec![Motion::zeroed(); self.bones.len()];
        let (all_weights, mut old_weights) = (std::mem::take(&mut self.weights), Vec::new());
        // The bodies so far whose bones carry on from the tick before, by entity.
        let mut carriers = FxHashMap::<u64, usize>::default();
        for number in 0..self.bodies.len() {
            let (body, old) = (&self.bodies[number], earlier.get(&self.bodies[number].identity).copied());
            let figure = &self.drawables[body.drawable].figure;
            let same_rig = old.filter(|old| {
                before.drawables[old.drawable].figure.model.id == figure.model.id && old.bones.len() == body.bones.len()
            });
            if let Some(old) = same_rig {
                let (from, to) = (&before.bones[old.bones.clone()], &self.bones[body.bones.clone()]);
                self.follow_bones(body, from, to, &mut bones[body.bones.clone()]);
            }

            let from = old.map(|old| &old.matrix).or_else(|| elsewhere.get(&body.identity));
            let mut motion = from.map_or(body.motion, |from| Motion::between(from, &body.matrix, self.number));
            let mount = body.mount.filter(|_| old.is_some_and(|old| old.mount == body.mount));
            if let Some((&carrier, bone)) = mount.and_then(|(entity, bone)| Some((carriers.get(&entity)?, bone))) {
                let place = |part| self.place(&self.bodies[carrier], bone, &bones, part);
                let [start, end] = [0.0, 1.0].map(place);
                if !turns_little(&start, &end) {
                    motion.swing(&body.matrix, [start, end, place(0.5)]);
                }
            }

            // A morph that has just gone to 0 still shows between the ticks.
            let now = &all_weights[body.weights.clone()];
            let same_morphs = old.filter(|old| before.drawables[old.drawable].figure.morphs == figure.morphs);
            let then = same_morphs.map_or(now, |old| &before.weights[old.weights.clone()]);
            let first = self.weights.len();
            let ended = then.iter().filter(|&&(morph, weight)| weight != 0.0 && weight_of(now, morph) == 0.0);
            self.weights.extend(now.iter().copied().chain(ended.map(|&(morph, _)| (morph, 0.0))));
            self.weights[first..].sort_by_key(|&(morph, _)| morph);
            old_weights.extend(self.weights[first..].iter().map(|&(morph, _)| weight_of(then, morph)));

            let is_reposed = |old: &Body| before.bones[old.bones.clone()] != self.bones[body.bones.clone()];
            let has_moved = from.is_some_and(|from| *from != body.matrix) || same_rig.is_some_and(is_reposed);
            let body = &mut self.bodies[number];
            body.has_moved = has_moved;
            body.bounds = old.map_or(body.bounds, |old| old.bounds.union(body.bounds));
            (body.motion, body.weights) = (motion, first..self.weights.len());
            carriers.extend(same_rig.map(|_| (body.identity.entity, number)));
        }
        let camera = camera_between(before.camera, self.camera, 0.0);
        self.before = Some(PreviousTick { camera, bones, weights: old_weights }.into());
    }

    fn follow_bones(&self, body: &Body, from: &[BoneMatrix], to: &[BoneMatrix], motions: &mut [Motion]) {
        let skeleton = &self.drawables[body.drawable].figure.rig.skeleton;
        for (index, bone) in skeleton.bones().iter().enumerate().take(to.len()) {
            let mut motion = Motion::between(&from[index].affine(), &to[index].affine(), self.number);
            // A parent that only swings itself still moves its children along an arc.
            if let Some(parent) = bone.parent.filter(|&up| (motions[up].turn, motions[up].bulge) != Default::default())
            {
                let [before, after] = [from, to].map(|pose| pose[parent].affine());
                motion.swing(&to[index].affine(), [before, after, motions[parent].at(&after, 0.5)]);
            }
            motions[index] = motion;
        }
    }

    /// The world matrix of a body, or of one of its bones, part of the way from the tick before.
    fn place(&self, body: &Body, bone: Option<usize>, motions: &[Motion], part: f32) -> Affine3A {
        let matrix = body.motion.at(&body.matrix, part);
        let bone = bone.map(|bone| body.bones.start + bone);
        bone.map_or(matrix, |bone| matrix * motions[bone].at(&self.bones[bone].affine(), part))
    }
}

pub(super) fn by_identity<T>(things: &[T], identity: fn(&T) -> Identity) -> FxHashMap<Identity, &T> {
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
pub(super) fn camera_between(from: Camera, to: Camera, part: f32) -> Camera {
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

/// Within about 8°, where a straight line is as good as an arc.
fn turns_little(from: &Affine3A, to: &Affine3A) -> bool {
    let mut axes = (0..3).map(|axis| (from.matrix3.col(axis), to.matrix3.col(axis)));
    axes.all(|(from, to)| from.distance_squared(to) <= 0.02 * to.length_squared())
}
