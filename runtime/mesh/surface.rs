//! A finished part: triangles in the model's space, and what can be measured of them.

use glam::{DAffine3, DVec3, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::triangulate::{area_vector, triangulate};
use super::{Polygons, Vertex};

#[derive(Clone, Debug, Default)]
pub struct Surface {
    /// Those of a part with no weights follow joint 0.
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    /// Places a shaded mesh. It faces the same way whatever the handedness of `placement`.
    pub fn new(mesh: &Polygons, placement: DAffine3) -> Self {
        Self::with_corners(mesh, placement).0
    }

    /// Also gives the vertex that each of the mesh's corners becomes.
    pub fn with_corners(mesh: &Polygons, placement: DAffine3) -> (Self, Vec<u32>) {
        let handedness = placement.matrix3.determinant().signum();
        let (mut surface, mut of_corners) = (Self::default(), Vec::with_capacity(mesh.corners.len()));
        let mut known = FxHashMap::default();
        for face in mesh.faces() {
            let outline = mesh.outline(face.clone());
            let placed: SmallVec<[DVec3; 4]> = outline.iter().map(|&point| placement.transform_point3(point)).collect();
            let flat = (area_vector(&placed) * handedness).normalize_or(DVec3::Y).as_vec3();
            let index_of = |(corner, position): (usize, &DVec3)| {
                let own = mesh.corners[corner];
                let normal = if own.normal == Vec3::ZERO { flat } else { own.normal };
                let key = (own.point, normal.to_array().map(f32::to_bits), own.uv.to_array().map(f32::to_bits));
                *known.entry(key).or_insert_with(|| {
                    let mut vertex = Vertex::rigid(position.as_vec3(), normal, own.uv, 0);
                    let mut point = mesh.point(corner).clone();
                    point.keep_weights(4);
                    for (slot, (joint, weight)) in point.weights.into_iter().enumerate() {
                        (vertex.joints[slot], vertex.weights[slot]) = (joint, weight);
                    }
                    surface.vertices.push(vertex);
                    surface.vertices.len() as u32 - 1
                })
            };
            let indices: SmallVec<[u32; 4]> = face.zip(&placed).map(index_of).collect();
            surface.triangles.extend(triangulate(&outline).iter().map(|corners| corners.map(|corner| indices[corner])));
            of_corners.extend(indices);
        }
        if handedness < 0.0 {
            surface.reverse_winding();
        }
        (surface, of_corners)
    }

    pub fn turn_inside_out(&mut self) {
        self.vertices.iter_mut().for_each(|vertex| vertex.normal = -vertex.normal);
        self.reverse_winding();
    }

    /// Its image through the origin along an axis, 0 to 2.
    pub fn reflected(&self, axis: usize) -> Self {
        let mut image = self.clone();
        for vertex in &mut image.vertices {
            vertex.position[axis] *= -1.0;
            vertex.normal[axis] *= -1.0;
        }
        image.reverse_winding();
        image
    }

    fn reverse_winding(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
}

/// Above 0 for a closed surface that faces outward. For an open one, that of the cone from the origin.
pub fn signed_volume(positions: &[Vec3], triangles: &[[u32; 3]]) -> f64 {
    let corners = triangles.iter().map(|triangle| triangle.map(|index| positions[index as usize].as_dvec3()));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// How the triangles of a surface meet, judged by where their corners are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seal {
    /// Each edge is run as often one way as the other.
    Closed,
    /// There is no hole, but some triangles face the other way from their neighbours.
    Mixed,
    Open,
}

pub fn seal(positions: &[Vec3], triangles: &[[u32; 3]]) -> Seal {
    let mut places = FxHashMap::default();
    let mut place = |index: u32| {
        let count = places.len() as u32;
        *places.entry((positions[index as usize] + Vec3::ZERO).to_array().map(f32::to_bits)).or_insert(count)
    };
    let sides =
        triangles.iter().map(|triangle| triangle.map(&mut place)).flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
    let mut edges: Vec<_> = sides.filter(|(a, b)| a != b).map(|(a, b)| (a.min(b), a.max(b), a < b)).collect();
    edges.sort_unstable();
    let mut seal = Seal::Closed;
    for uses in edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        if uses.len() % 2 == 1 {
            return Seal::Open;
        }
        if uses.iter().filter(|edge| edge.2).count() * 2 != uses.len() {
            seal = Seal::Mixed;
        }
    }
    seal
}
