//! The box round a body as it is posed, and whether its pose turns its triangles over.

use glam::Affine3A;
use rayon::prelude::*;

use super::{Body, Drawable, Frame};
use crate::anim::BoneMatrix;
use crate::assets::figure::weight_of;
use crate::assets::model::Joint;
use crate::mesh::Aabb;

/// Fewer bodies than this are not worth waking another thread for.
const BODIES_IN_A_SHARE: usize = 256;

/// Which of a body's joints turn their triangles over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mirrored {
    #[default]
    None,
    Some,
    All,
}

impl Mirrored {
    pub(super) fn of(joints: impl Iterator<Item = Affine3A>) -> Self {
        let flags = joints.map(|joint| if joint.matrix3.determinant() < 0.0 { Self::All } else { Self::None });
        flags.reduce(|all, one| if all == one { all } else { Self::Some }).unwrap_or_default()
    }

    /// Seen in a mirror, if `is_mirror`.
    pub(super) fn under(self, is_mirror: bool) -> Self {
        match (self, is_mirror) {
            (Self::None, true) => Self::All,
            (Self::All, true) => Self::None,
            _ => self,
        }
    }
}

impl Frame {
    /// Finds the bounds of the bodies from `first` on.
    pub(super) fn measure_bodies(&mut self, first: usize) {
        let Self { bodies, bones, drawables, weights, .. } = self;
        let measure = |body: &mut Body| {
            measure(body, &drawables[body.drawable], &bones[body.bones.clone()], &weights[body.weights.clone()]);
        };
        match &mut bodies[first..] {
            few if few.len() < 2 * BODIES_IN_A_SHARE => few.iter_mut().for_each(measure),
            many => many.par_iter_mut().with_min_len(BODIES_IN_A_SHARE).for_each(measure),
        }
    }

    /// What takes a vertex of one of a body's joints to the world.
    pub fn joint_matrix(&self, body: &Body, joint: &Joint) -> Affine3A {
        to_world(body.matrix, &self.bones[body.bones.clone()], joint)
    }
}

fn to_world(matrix: Affine3A, bones: &[BoneMatrix], joint: &Joint) -> Affine3A {
    joint.bone.map_or(matrix, |bone| matrix * bones[bone].affine()) * joint.inverse_bind
}

fn measure(body: &mut Body, drawable: &Drawable, bones: &[BoneMatrix], weights: &[(usize, f32)]) {
    let (mut bounds, matrix) = (Aabb::EMPTY, body.matrix);
    let joints = drawable.pieces().iter().flat_map(|piece| {
        let morphs = piece.geometry.morphs.iter().zip(&piece.morphs).filter(|_| !weights.is_empty());
        let overshoot: f32 = morphs.map(|(morph, &index)| morph.overshoot(weight_of(weights, index))).sum();
        piece.joints.iter().map(move |joint| (joint, overshoot))
    });
    body.mirrored = Mirrored::of(joints.map(|(joint, overshoot)| {
        let to_world = to_world(matrix, bones, joint);
        let held = Aabb::new(joint.bounds.min - overshoot, joint.bounds.max + overshoot);
        bounds = bounds.union(held.transformed(&to_world));
        to_world
    }));
    body.bounds = bounds;
}
