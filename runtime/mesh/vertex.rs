//! The one vertex layout that every model is drawn with.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// A corner of a triangle, laid out as the GPU reads it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    /// Of unit length.
    pub normal: Vec3,
    /// With v running down.
    pub uv: Vec2,
    /// Red, green, blue and alpha, which multiply the material's.
    pub color: [u8; 4],
    /// Indices into the joints of the geometry that holds this vertex. An unused one is 0, with no weight.
    pub joints: [u16; 4],
    /// They sum to 1.
    pub weights: [f32; 4],
}

impl Vertex {
    /// A white vertex that follows one joint alone.
    pub fn rigid(position: Vec3, normal: Vec3, uv: Vec2, joint: u16) -> Self {
        Self { position, normal, uv, color: [255; 4], joints: [joint, 0, 0, 0], weights: [1.0, 0.0, 0.0, 0.0] }
    }

    /// The joints that move this vertex, each with its weight.
    pub fn influences(&self) -> impl Iterator<Item = (usize, f32)> + use<> {
        self.joints.map(usize::from).into_iter().zip(self.weights).filter(|&(_, weight)| weight > 0.0)
    }
}
