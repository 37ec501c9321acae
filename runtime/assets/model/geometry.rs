//! Triangles ready for the GPU: uploaded once, and shared by all that shows them.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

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
    /// Around the positions of the vertices that it moves, as they are stored: before `inverse_bind`.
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
}

impl Geometry {
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>, sections: Vec<Section>, mut joints: Vec<Joint>) -> Self {
        for vertex in &vertices {
            for (joint, _) in vertex.influences() {
                joints[joint].bounds = joints[joint].bounds.including(vertex.position);
            }
        }
        Self { id: fresh_id(), vertices, indices, sections, joints }
    }

    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    /// Each triangle's three indices into `vertices`.
    pub fn triangles(&self, section: &Section) -> &[[u32; 3]] {
        self.indices[section.indices.start as usize..section.indices.end as usize].as_chunks().0
    }

    /// Where each vertex is drawn. `joints` are this geometry's own, or a figure's for it.
    pub fn posed_positions(&self, joints: &[Joint], bones: &[Affine3A]) -> Vec<Vec3> {
        let matrices: Vec<Affine3A> = joints.iter().map(|joint| joint.matrix(bones)).collect();
        let pose = |vertex: &Vertex| {
            vertex.influences().map(|(joint, weight)| matrices[joint].transform_point3(vertex.position) * weight).sum()
        };
        self.vertices.iter().map(pose).collect()
    }
}
