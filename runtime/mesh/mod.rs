//! Shapes, triangulation, normals, subdivision and bevels: arithmetic and nothing else.
//!
//! A part starts as [`Polygons`], is subdivided, shaded, bevelled and mapped, and ends as a [`Surface`].

mod aabb;
mod bevel;
mod monotone;
mod polygons;
mod shade;
pub mod shapes;
mod subdivide;
mod surface;
#[cfg(test)]
mod tests;
mod topology;
mod triangulate;
pub mod uv;
mod vertex;

pub use aabb::Aabb;
pub use bevel::{Bevel, bevel};
pub use polygons::{Corner, Marks, Polygons, Weights, edge_key};
pub use shade::shade;
pub use subdivide::{subdivide, subdivided_triangles};
pub use surface::{Seal, Surface, seal, signed_volume};
pub use topology::Topology;
pub use triangulate::{crosses_itself, signed_area};
pub use vertex::Vertex;
