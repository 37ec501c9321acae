//! A pose that physics sets, and the blend from it back into the clips.

use glam::{Affine3A, FloatExt, Mat3A, Vec3};

use super::PoseBuffer;
use crate::anim::transform::inverse;
use crate::anim::{Transform, turn_of};

/// A bone that is put in the model's space, whatever its parent does.
#[derive(Clone, Copy, Debug)]
pub struct Pin {
    pub bone: usize,
    /// The earlier pin that it is jointed to. That need not be above it in the skeleton: a foot may hang on the root.
    pub parent: Option<usize>,
    pub matrix: Affine3A,
    /// The end of its limb, in the bone's frame, which a blend keeps out of the floor.
    pub tip: Vec3,
}

/// What a ragdoll shows in place of the clips.
#[derive(Clone, Debug, Default)]
pub struct PinnedPose {
    /// For every bone, in its parent's frame. They place those that have no pin.
    pub locals: Vec<Transform>,
    pub pins: Vec<Pin>,
    /// The whole body has fallen, so it takes no steps.
    pub is_fallen: bool,
}

/// A ragdoll's last pose, fading out.
#[derive(Clone, Debug)]
pub struct Recovery {
    pub from: PinnedPose,
    pub elapsed: f64,
    /// In seconds, above 0.
    pub length: f64,
}

impl PoseBuffer<'_> {
    /// Replaces the whole pose.
    pub fn show(&mut self, pose: &PinnedPose) {
        self.locals.copy_from_slice(&pose.locals);
        self.pin(pose.pins.iter().map(|pin| (pin.bone, pin.matrix)));
    }

    /// Mixes a ragdoll's last pose over this one. Each pin blends in the frame of its parent, so limbs keep their
    /// lengths.
    pub fn recover(&mut self, Recovery { from, elapsed, length }: &Recovery) {
        let left = (1.0 - elapsed / length).clamp(0.0, 1.0) as f32;
        let weight = left * left * (3.0 - 2.0 * left);
        let animated: Vec<Affine3A> = from.pins.iter().map(|pin| self.matrix(pin.bone)).collect();
        let mut mixed: Vec<Affine3A> = Vec::with_capacity(animated.len());
        for (pin, own) in from.pins.iter().zip(&animated) {
            let jointed = pin.parent.and_then(|parent| {
                let (to, from) = (within(animated[parent], *own)?, within(from.pins[parent].matrix, pin.matrix)?);
                Some(mixed[parent] * mix(to, from, weight))
            });
            mixed.push(jointed.unwrap_or_else(|| mix(*own, pin.matrix, weight)));
        }

        // Legs that swing under rising hips would dip into the floor.
        let lowest = |matrix: &dyn Fn(usize) -> Affine3A| {
            let ends =
                |(index, pin): (usize, &Pin)| [Vec3::ZERO, pin.tip].map(|at| matrix(index).transform_point3(at).y);
            from.pins.iter().enumerate().flat_map(ends).fold(f32::INFINITY, f32::min)
        };
        let floor = lowest(&|pin| animated[pin]).lerp(lowest(&|pin| from.pins[pin].matrix), weight);
        let lift = Affine3A::from_translation(Vec3::Y * (floor - lowest(&|pin| mixed[pin])).max(0.0));

        for (local, old) in self.locals.iter_mut().zip(&from.locals) {
            local.translation = local.translation.lerp(old.translation, weight);
            local.rotation = local.rotation.slerp(old.rotation, weight);
            local.scale = local.scale.lerp(old.scale, weight);
        }
        self.pin(from.pins.iter().zip(mixed).map(|(pin, matrix)| (pin.bone, lift * matrix)));
    }

    fn pin(&mut self, pins: impl Iterator<Item = (usize, Affine3A)>) {
        self.matrices.clear();
        self.pinned.clear();
        self.pinned.resize(self.locals.len(), None);
        pins.filter(|(_, matrix)| matrix.is_finite()).for_each(|(bone, matrix)| self.pinned[bone] = Some(matrix));
    }

    /// Every bone's transform in its parent's frame, which says nothing of pins.
    pub fn locals(&self) -> &[Transform] {
        self.locals
    }
}

/// `matrix` in the frame of `parent`, unless that is flattened.
fn within(parent: Affine3A, matrix: Affine3A) -> Option<Affine3A> {
    let inward = inverse(parent.matrix3)?;
    Some(Affine3A { matrix3: inward * matrix.matrix3, translation: inward * (matrix.translation - parent.translation) })
}

/// Turns along the arc, and mixes what is left, which is scale and shear, in a line.
fn mix(from: Affine3A, to: Affine3A, weight: f32) -> Affine3A {
    let [from_turn, to_turn] = [from, to].map(|matrix| turn_of(matrix.matrix3));
    let from_stretch = Mat3A::from_quat(from_turn.conjugate()) * from.matrix3;
    let to_stretch = Mat3A::from_quat(to_turn.conjugate()) * to.matrix3;
    let turn = Mat3A::from_quat(from_turn.slerp(to_turn, weight).normalize());
    Affine3A {
        matrix3: turn * (from_stretch * (1.0 - weight) + to_stretch * weight),
        translation: from.translation.lerp(to.translation, weight),
    }
}
