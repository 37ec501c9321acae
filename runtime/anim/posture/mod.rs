//! What bends a sampled pose to fit the world: grounding, looking, reaching, foot locks, ragdolls and springs.

mod aim;
mod anchor;
mod chain;
mod feet;
mod limb;
mod pins;
mod spring;

use glam::{Affine3A, DAffine3, DMat3, DVec3, Mat3A, Quat, Vec3};

use super::transform::{basis, inverse};
use super::{Skeleton, Transform};
pub use aim::{Aim, AimKind, Target};
pub use anchor::{Anchor, Carrier, Support};
pub use feet::{Floor, Footing, Ground};
pub use limb::natural_hinge;
pub use pins::{Pin, PinnedPose, Recovery};
pub use spring::Springs;

/// A point farther than this from a model is brought in along its direction, which keeps squares finite.
const FARTHEST: f64 = 1e12;

/// Where a model is in the world.
pub struct Placement {
    matrix: DAffine3,
    inward: DMat3,
}

impl Placement {
    /// `None` for a model that is flattened, or beyond measure.
    pub fn new(matrix: DAffine3) -> Option<Self> {
        let inward = matrix.matrix3.determinant().is_normal().then(|| matrix.matrix3.inverse())?;
        (matrix.is_finite() && inward.is_finite()).then_some(Self { matrix, inward })
    }

    fn to_world(&self, point: impl Into<Vec3>) -> DVec3 {
        self.matrix.transform_point3(point.into().as_dvec3())
    }

    fn vector_to_world(&self, vector: Vec3) -> DVec3 {
        self.matrix.matrix3 * vector.as_dvec3()
    }

    fn to_model(&self, point: DVec3) -> Vec3 {
        let half = point / 2.0 - self.matrix.translation / 2.0;
        self.vector_to_model(within_reach(half) * 2.0)
    }

    fn vector_to_model(&self, vector: DVec3) -> Vec3 {
        within_reach(self.inward * vector).as_vec3()
    }
}

fn within_reach(vector: DVec3) -> DVec3 {
    vector / (vector.abs().max_element() / FARTHEST).max(1.0)
}

/// A pose being worked on. Its matrices are made when they are asked for, and never hold a NaN that it made.
pub struct PoseBuffer<'a> {
    skeleton: &'a Skeleton,
    locals: &'a mut [Transform],
    /// In the model's space, for as many bones from the first as are up to date.
    matrices: &'a mut Vec<Affine3A>,
    /// By bone, the matrices that a ragdoll sets. Empty without one.
    pinned: Vec<Option<Affine3A>>,
}

impl<'a> PoseBuffer<'a> {
    pub fn new(skeleton: &'a Skeleton, locals: &'a mut [Transform], matrices: &'a mut Vec<Affine3A>) -> Self {
        matrices.clear();
        Self { skeleton, locals, matrices, pinned: Vec::new() }
    }

    /// Every bone's matrix.
    pub fn finish(mut self) -> &'a [Affine3A] {
        if let Some(last) = self.skeleton.len().checked_sub(1) {
            self.matrix(last);
        }
        self.matrices
    }

    fn matrix(&mut self, bone: usize) -> Affine3A {
        for next in self.matrices.len()..=bone {
            if let Some(&Some(pinned)) = self.pinned.get(next) {
                self.matrices.push(pinned);
                continue;
            }
            let above = self.skeleton.bones()[next].parent.map_or(self.skeleton.base(), |parent| self.matrices[parent]);
            self.matrices.push(above * self.local(next));
        }
        self.matrices[bone]
    }

    fn local(&self, bone: usize) -> Affine3A {
        self.skeleton.local_matrix(bone, &self.locals[bone])
    }

    /// From the model's space into the frame that `bone` moves in, with its joint as the origin.
    fn towards_joint(&mut self, bone: usize) -> Option<Affine3A> {
        let above = self.skeleton.bones()[bone].parent.map_or(self.skeleton.base(), |parent| self.matrix(parent));
        let matrix3 = inverse(above.matrix3)?;
        Some(Affine3A { matrix3, translation: -(matrix3 * self.matrix(bone).translation) })
    }

    fn set_rotation(&mut self, bone: usize, rotation: Quat) {
        if let Some(unit) = glam::Vec4::from(rotation).try_normalize() {
            self.locals[bone].rotation = Quat::from_vec4(unit);
            self.matrices.truncate(bone);
        }
    }

    /// Turns a bone within its parent's frame.
    fn turn(&mut self, bone: usize, turn: Quat) {
        self.set_rotation(bone, turn * self.locals[bone].rotation);
    }

    /// Where the model's axes at rest point now that `bone` carries them, in the model's space.
    fn carried_axes(&mut self, bone: usize) -> Mat3A {
        self.matrix(bone).matrix3 * self.skeleton.axes(bone).inward
    }

    /// Turns a bone so that its front and its top point as given, in the model's space.
    fn orient(&mut self, bone: usize, front: Vec3, top: Vec3) {
        let Some(inward) = self.towards_joint(bone).map(|matrix| matrix.matrix3) else { return };
        let own = self.local(bone).matrix3 * self.skeleton.axes(bone).inward;
        if let Some((to, from)) = basis(inward * front, inward * top).zip(basis(own * Vec3::Z, own * Vec3::Y)) {
            self.turn(bone, to * from.conjugate());
        }
    }

    /// Puts a bone's joint at a point in the model's space.
    fn place(&mut self, bone: usize, point: Vec3) {
        let by = self.towards_joint(bone).map(|inward| inward.transform_point3(point));
        if let Some(by) = by.filter(|by| by.is_finite()) {
            self.locals[bone].translation += by;
            self.matrices.truncate(bone);
        }
    }

    /// Moves the whole skeleton, in the model's space.
    fn shift(&mut self, by: Vec3) {
        for (index, _) in self.skeleton.bones().iter().enumerate().filter(|(_, bone)| bone.parent.is_none()) {
            let moved = self.locals[index].translation + self.skeleton.parent_axes(index).inward * by;
            if moved.is_finite() {
                self.locals[index].translation = moved;
            }
        }
        self.matrices.clear();
    }
}
