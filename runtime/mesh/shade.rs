//! Normals: smooth across gentle edges, and split along steep or marked ones.

use glam::{DMat3, DVec3};
use rustc_hash::FxHashMap;

use super::Polygons;
use super::topology::Topology;
use super::triangulate::area_vector;

/// Degrees forgiven when an angle is held to a limit, so that a 12-sided cylinder is smooth at 30.
pub(super) const ANGLE_SLACK: f64 = 1e-3;

/// Gives each corner its normal, as it is once the part is turned and scaled by `linear`.
pub fn shade(mesh: &mut Polygons, linear: DMat3, smooth_angle_deg: f64) {
    let placed: Vec<DVec3> = mesh.points.iter().map(|point| linear * point.position).collect();
    let at = |corner: usize| placed[mesh.corners[corner].point as usize];
    let handedness = linear.determinant().signum();
    let face_normal = |face| {
        let outline: smallvec::SmallVec<[DVec3; 4]> = mesh.outline(face).iter().map(|&point| linear * point).collect();
        area_vector(&outline).normalize_or_zero() * handedness
    };
    let normals: Vec<DVec3> = mesh.faces().map(face_normal).collect();

    let welds = weld(mesh);
    let start = |corner: usize| welds[mesh.corners[corner].point as usize];
    let topology = Topology::welded(mesh, |point| welds[point as usize]);
    let least_cosine = libm::cos((smooth_angle_deg + ANGLE_SLACK).min(180.0).to_radians());
    let mut groups = UnionFind((0..mesh.corners.len()).collect());
    for (corner, next) in mesh.edges() {
        let Some(twin) = topology.twin(corner).filter(|&twin| start(twin) == start(next)) else { continue };
        let is_marked = mesh.corners[corner].edge.sharp || mesh.corners[twin].edge.sharp;
        let is_gentle = normals[topology.face(corner)].dot(normals[topology.face(twin)]) >= least_cosine;
        if !is_marked && (is_gentle || mesh.corners[corner].edge.round && smooth_angle_deg > 0.0) {
            groups.join(next, twin);
        }
    }

    // Weighing each face by its angle at the point makes the result the same however the faces are split.
    let mut sums = vec![DVec3::ZERO; mesh.corners.len()];
    for (corner, next) in mesh.edges() {
        let (out, back) = (at(next) - at(corner), at(topology.previous(corner)) - at(corner));
        sums[groups.root(corner)] += normals[topology.face(corner)] * angle_between(out, back);
    }
    for (index, corner) in mesh.corners.iter_mut().enumerate() {
        corner.normal = sums[groups.root(index)].normalize_or_zero().as_vec3();
    }
}

/// In radians, and 0 if either has no length.
pub(super) fn angle_between(a: DVec3, b: DVec3) -> f64 {
    libm::atan2(a.cross(b).length(), a.dot(b))
}

/// For each point, the first one at the same place: faces meet there even if their vertices are listed twice.
fn weld(mesh: &Polygons) -> Vec<u32> {
    let mut first = FxHashMap::default();
    // Adding zero turns -0 into 0. Swapped bytes put the bits that vary where the hash looks most.
    let key = |position: DVec3| (position + DVec3::ZERO).to_array().map(|part| part.to_bits().swap_bytes());
    mesh.points.iter().zip(0..).map(|(point, index)| *first.entry(key(point.position)).or_insert(index)).collect()
}

/// Disjoint sets of corners that share a normal.
struct UnionFind(Vec<usize>);

impl UnionFind {
    fn root(&mut self, mut corner: usize) -> usize {
        while self.0[corner] != corner {
            self.0[corner] = self.0[self.0[corner]];
            corner = self.0[corner];
        }
        corner
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }
}
