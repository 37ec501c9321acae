//! From bones to the matrices that the GPU skins with. This is most of the work in a frame of a crowd.

use glam::Affine3A;
use rayon::prelude::*;

use super::{Body, Drawable, Frame};
use crate::anim::BoneMatrix;
use crate::mesh::Aabb;

/// Fewer bodies than this are not worth waking another thread for.
const BODIES_IN_A_SHARE: usize = 256;

/// Which of a body's joints turn their triangles over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mirrored {
    #[default]
    None,
    Some,
    All,
}

impl Frame {
    /// Works out the joints and the bounds of the bodies from `first` on.
    pub(super) fn place_joints(&mut self, first: usize) {
        let Self { bodies, bones, joints, drawables, .. } = self;
        let (bodies, start) = (&mut bodies[first..], joints.len());
        let mut end = start;
        for body in bodies.iter_mut() {
            body.joints = end;
            end += drawables[body.drawable].joint_count();
        }
        joints.resize(end, bytemuck::Zeroable::zeroed());
        let mut rest = &mut joints[start..];
        let with_its_joints = |body| {
            let body: &mut Body = body;
            (rest.split_off_mut(..drawables[body.drawable].joint_count()).unwrap_or_default(), body)
        };
        let place = |(joints, body): (&mut [BoneMatrix], &mut Body)| {
            place(body, &drawables[body.drawable], &bones[body.bones.clone()], joints);
        };
        let (is_a_crowd, work) = (bodies.len() >= 2 * BODIES_IN_A_SHARE, bodies.iter_mut().map(with_its_joints));
        if is_a_crowd {
            work.collect::<Vec<_>>().into_par_iter().with_min_len(BODIES_IN_A_SHARE).for_each(place);
        } else {
            work.for_each(place);
        }
    }
}

fn place(body: &mut Body, drawable: &Drawable, bones: &[BoneMatrix], joints: &mut [BoneMatrix]) {
    let (mut bounds, mut mirrored, mut rows) = (Aabb::EMPTY, 0, joints.iter_mut());
    for piece in drawable.pieces() {
        for (joint, rows) in piece.joints.iter().zip(&mut rows) {
            let bone = joint.bone.map_or(Affine3A::IDENTITY, |bone| bones[bone].affine());
            let to_world = body.matrix * bone * joint.inverse_bind;
            bounds = bounds.union(joint.bounds.transformed(&to_world));
            mirrored += usize::from(to_world.matrix3.determinant() < 0.0);
            *rows = to_world.into();
        }
    }
    body.bounds = bounds;
    body.mirrored = match mirrored {
        0 => Mirrored::None,
        all if all == joints.len() => Mirrored::All,
        _ => Mirrored::Some,
    };
}
