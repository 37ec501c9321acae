//! A pose that is worked out bone by bone.

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::tracks::turn_from_rest;
use crate::anim::{Skeleton, Transform};

/// A skeleton at one moment. Only the bones that are needed are kept up.
pub struct Posed {
    pub matrices: Vec<Affine3A>,
    /// From rest, about the model's axes.
    pub turns: Vec<Quat>,
}

impl Posed {
    pub fn at_rest(skeleton: &Skeleton) -> Self {
        Self { matrices: skeleton.rest_matrices().to_vec(), turns: vec![Quat::IDENTITY; skeleton.len()] }
    }

    pub fn above(&self, skeleton: &Skeleton, bone: usize) -> (Affine3A, Quat) {
        let parent = skeleton.bones()[bone].parent;
        parent.map_or((skeleton.base(), Quat::IDENTITY), |parent| (self.matrices[parent], self.turns[parent]))
    }

    pub fn set(&mut self, skeleton: &Skeleton, bone: usize, local: Transform) {
        let (matrix, turn) = self.above(skeleton, bone);
        self.matrices[bone] = matrix * local.affine();
        self.turns[bone] = (turn * turn_from_rest(skeleton, bone, local.rotation)).normalize();
    }

    pub fn shift(&mut self, bones: &[usize], by: Vec3) {
        bones.iter().for_each(|&bone| self.matrices[bone].translation += Vec3A::from(by));
    }
}
