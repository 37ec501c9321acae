//! Triangles ready for the GPU: uploaded once, and shared by all that shows them.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::Morph;
use crate::assets::fresh_id;
use crate::assets::material::MaterialRef;
use crate::mesh::{Aabb, Vertex};

/// The triangles of one part. No other section uses its vertices.
#[derive(Clone, Debug, Default)]
pub struct Section {
    pub indices: Range<u32>,
    /// Which of the model's parts this is, counted from 0.
    pub part: usize,
    pub name: Option<Arc<str>>,
    /// `None` for a part's default frame.
    pub variant: Option<Arc<str>>,
    /// `None` takes the entity's material.
    pub material: Option<MaterialRef>,
    /// Whether its author turned it inside out on purpose.
    pub is_flipped: bool,
    /// Whether its vertices have colours that mix in linear light, as glTF's do.
    pub mixes_colors: bool,
}

/// What a vertex can follow. It is drawn at (the bone's matrix, or none) · `inverse_bind` · its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    /// `None` stays with the entity.
    pub bone: Option<usize>,
    pub inverse_bind: Affine3A,
    /// Around the positions of the vertices that it moves, as they are stored: before `inverse_bind`. It holds them
    /// under any morph weights from 0 to 1; for others, see [`Morph::overshoot`].
    pub bounds: Aabb,
}

impl Joint {
    /// [`Geometry::new`] finds its bounds.
    pub fn new(bone: Option<usize>, inverse_bind: Affine3A) -> Self {
        Self { bone, inverse_bind, bounds: Aabb::EMPTY }
    }

    /// `bones` holds each bone's matrix in the model's space.
    pub fn matrix(&self, bones: &[Affine3A]) -> Affine3A {
        self.bone.map_or(self.inverse_bind, |bone| bones[bone] * self.inverse_bind)
    }
}

#[derive(Debug)]
pub struct Geometry {
    /// Never used twice in a process, so it can key a GPU buffer.
    pub id: u64,
    pub vertices: Vec<Vertex>,
    /// Three for each triangle, counter-clockwise from outside.
    pub indices: Vec<u32>,
    /// Back to back, in the order of `indices`.
    pub sections: Vec<Section>,
    pub joints: Vec<Joint>,
    /// Sorted by name, one for each. [`Self::with_morphs`] adds them.
    pub morphs: Vec<Morph>,
    /// Whether it only shows the bones of a file that has no mesh.
    pub is_placeholder: bool,
}

impl Geometry {
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>, sections: Vec<Section>, mut joints: Vec<Joint>) -> Self {
        for vertex in &vertices {
            for (joint, _) in vertex.influences() {
                joints[joint].bounds = joints[joint].bounds.including(vertex.position);
            }
        }
        Self { id: fresh_id(), vertices, indices, sections, joints, morphs: Vec::new(), is_placeholder: false }
    }

    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    /// Each triangle's three indices into `vertices`.
    pub fn triangles(&self, section: &Section) -> &[[u32; 3]] {
        self.indices[section.indices.start as usize..section.indices.end as usize].as_chunks().0
    }

    /// Where each vertex is drawn at the morphs' default weights. `joints` are this geometry's own, or a figure's for it.
    pub fn posed_positions(&self, joints: &[Joint], bones: &[Affine3A]) -> Vec<Vec3> {
        self.skinned(self.morphed_positions(|morph| self.morphs[morph].default), joints, bones)
    }

    /// Moves a position for each vertex by that vertex's joints.
    pub fn skinned(&self, mut positions: Vec<Vec3>, joints: &[Joint], bones: &[Affine3A]) -> Vec<Vec3> {
        let matrices: Vec<Affine3A> = joints.iter().map(|joint| joint.matrix(bones)).collect();
        for (vertex, at) in self.vertices.iter().zip(&mut positions) {
            *at = vertex.influences().map(|(joint, weight)| matrices[joint].transform_point3(*at) * weight).sum();
        }
        positions
    }
}
