//! Bones in a parent-first list, and what their rest pose implies.

use std::sync::OnceLock;

use glam::{Affine3A, Mat3A, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::Name;
use super::kernel::Layout;
use super::transform::{Transform, inverse, turn_of};
use crate::source::composed;

#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    pub name: Name,
    /// Always an earlier bone.
    pub parent: Option<usize>,
    /// In the parent's frame. Only imported bones have a rotation or a scale.
    pub rest: Transform,
    /// A skin's scale. It multiplies every pose's, and is no part of the rest pose that meshes are bound in.
    pub stretch: Vec3,
    pub spring: Option<Spring>,
    pub ragdoll: Option<Box<BoneRagdoll>>,
}

impl Bone {
    pub fn new(name: impl Into<Name>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest, stretch: Vec3::ONE, spring: None, ragdoll: None }
    }
}

/// Makes a bone a weight on a rigid rod.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    /// From the joint, along the model's axes at rest. Never zero.
    pub tip: Vec3,
    /// Hz, of the pull towards the animated pose.
    pub frequency: f32,
    /// Speed decays by e^(−damping·t).
    pub damping: f32,
    /// m/s², down.
    pub gravity: f32,
    /// How far it may swing from the animated pose.
    pub max_deg: f32,
}

/// What an author says of a bone's part in a ragdoll. All that is `None` is fitted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BoneRagdoll {
    /// Otherwise it moves with its parent.
    pub has_body: bool,
    pub radius: Option<f32>,
    /// Of its capsule, from the joint, along the model's axes at rest.
    pub ends: Option<[Vec3; 2]>,
    /// The least and the most that it bends, twists and spreads.
    pub limits_deg: [Option<[f32; 2]>; 3],
}

/// How a frame at rest lies to the model's axes. Authors always speak in the model's axes, so this is what makes
/// one call turn a head the same way on any rig. On a bone that is not imported, all of it is the identity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    /// Takes a vector along the model's axes into the frame.
    pub inward: Mat3A,
    /// The frame's rotation in the model.
    pub turn: Quat,
    /// Takes the rest scale out of the frame's matrix, when multiplied on its right.
    pub unscale: Mat3A,
}

impl Axes {
    fn of(rest: Affine3A) -> Self {
        let inward = inverse(rest.matrix3).unwrap_or(Mat3A::IDENTITY);
        let unscale = inward * Mat3A::from_quat(Transform::from_affine(rest).rotation);
        Self { inward, turn: turn_of(rest.matrix3), unscale }
    }

    /// A turn about the model's axes, as the same turn within the frame.
    pub fn turn_within(&self, turn: Quat) -> Quat {
        self.turn.conjugate() * turn * self.turn
    }
}

#[derive(Clone, Debug)]
pub struct Skeleton {
    bones: Vec<Bone>,
    base: Affine3A,
    base_axes: Axes,
    rest: Vec<Affine3A>,
    axes: Vec<Axes>,
    by_name: FxHashMap<Name, usize>,
    layout: OnceLock<Layout>,
}

impl Default for Skeleton {
    fn default() -> Self {
        Self::new([], Affine3A::IDENTITY)
    }
}

impl Skeleton {
    /// `base` is what the roots hang on: a model's pivot, or the scale and turn that adapt an imported file.
    pub fn new(bones: impl IntoIterator<Item = Bone>, base: Affine3A) -> Self {
        let (rest, axes, by_name, layout) = Default::default();
        let mut skeleton = Self { bones: Vec::new(), base, base_axes: Axes::of(base), rest, axes, by_name, layout };
        bones.into_iter().for_each(|bone| skeleton.push(bone));
        skeleton
    }

    pub fn push(&mut self, bone: Bone) {
        let rest = self.rest_above(bone.parent) * bone.rest.affine();
        self.by_name.entry(composed(&bone.name).into()).or_insert(self.bones.len());
        self.bones.push(bone);
        self.rest.push(rest);
        self.axes.push(Axes::of(rest));
        self.layout.take();
    }

    /// The rest transform of a new bone with the model's axes, `offset` along them from the joint of `parent`.
    pub fn hanging_from(&self, parent: Option<usize>, offset: Vec3) -> Transform {
        let inward = self.axes_of(parent).inward;
        let joint = match parent {
            Some(_) => offset,
            None => offset - Vec3::from(self.base.translation),
        };
        Transform::from_affine(Affine3A { matrix3: inward, translation: (inward * joint).into() })
    }

    pub fn stretch(&mut self, bone: usize, scale: Vec3) {
        self.bones[bone].stretch *= scale;
        self.layout.take();
    }

    #[inline(always)]
    pub(super) fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(self))
    }

    pub fn bones(&self) -> &[Bone] {
        &self.bones
    }

    pub fn len(&self) -> usize {
        self.bones.len()
    }

    pub fn is_empty(&self) -> bool {
        self.bones.is_empty()
    }

    pub fn base(&self) -> Affine3A {
        self.base
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(&*composed(name)).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.bones.iter().map(|bone| &*bone.name)
    }

    /// Each bone's matrix at rest, in the model's space and without any skin's scale.
    pub fn rest_matrices(&self) -> &[Affine3A] {
        &self.rest
    }

    /// The rest matrix of the frame that `bone` moves in.
    pub fn parent_rest(&self, bone: usize) -> Affine3A {
        self.rest_above(self.bones[bone].parent)
    }

    fn rest_above(&self, parent: Option<usize>) -> Affine3A {
        parent.map_or(self.base, |parent| self.rest[parent])
    }

    pub fn axes(&self, bone: usize) -> &Axes {
        &self.axes[bone]
    }

    /// The axes of the frame that `bone` moves in.
    pub fn parent_axes(&self, bone: usize) -> &Axes {
        self.axes_of(self.bones[bone].parent)
    }

    fn axes_of(&self, bone: Option<usize>) -> &Axes {
        bone.map_or(&self.base_axes, |bone| &self.axes[bone])
    }

    /// `bone`, its parent, and so on up to a root.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.bones[bone].parent)
    }

    /// The grandparent, the parent and `end` itself: what two-bone IK works on.
    pub fn limb(&self, end: usize) -> Option<[usize; 3]> {
        let middle = self.bones[end].parent?;
        Some([self.bones[middle].parent?, middle, end])
    }

    /// For each bone, whether it is one of `tops` or hangs below one.
    pub fn below(&self, tops: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut below = vec![false; self.len()];
        tops.into_iter().for_each(|top| below[top] = true);
        for (index, bone) in self.bones.iter().enumerate() {
            below[index] |= bone.parent.is_some_and(|parent| below[parent]);
        }
        below
    }

    pub fn rest_pose(&self) -> impl Iterator<Item = Transform> {
        self.bones.iter().map(|bone| bone.rest)
    }

    /// The matrix of `bone` in its parent's frame.
    pub fn local_matrix(&self, bone: usize, pose: &Transform) -> Affine3A {
        Transform { scale: pose.scale * self.bones[bone].stretch, ..*pose }.affine()
    }

    /// Each bone's matrix in the model's space, from each one's transform in its parent's frame.
    pub fn matrices(&self, pose: &[Transform]) -> Vec<Affine3A> {
        let mut matrices: Vec<Affine3A> = Vec::with_capacity(pose.len());
        for (index, (bone, local)) in self.bones.iter().zip(pose).enumerate() {
            matrices.push(bone.parent.map_or(self.base, |parent| matrices[parent]) * self.local_matrix(index, local));
        }
        matrices
    }

    /// What a rider hangs on, given the bone's posed matrix: the bone's own axes without its rest scale.
    pub fn socket(&self, bone: usize, posed: Affine3A) -> Affine3A {
        Affine3A { matrix3: posed.matrix3 * self.axes[bone].unscale, ..posed }
    }
}
