//! Shapes, triangulation, normals, subdivision and bevels: arithmetic and nothing else.

mod aabb;
mod vertex;

pub use aabb::Aabb;
pub use vertex::Vertex;
