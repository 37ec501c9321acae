//! Bevels: each cut edge becomes a strip, and the faces beside it draw back.
//!
//! `fan` looks round each point that a cut edge touches, `points` replaces the point with new ones given as
//! offsets from it, `narrow` shortens the offsets until no face folds over, and `stitch` makes the faces.
//! Which faces there are never depends on the offsets, so a closed mesh stays closed at any width.

mod fan;
mod narrow;
mod points;
mod stitch;

use glam::DVec3;

use super::Polygons;
use super::shade::{ANGLE_SLACK, angle_between};
use super::topology::Topology;
use super::triangulate::area_vector;

#[derive(Clone, Copy, Debug)]
pub struct Bevel {
    /// How far each face draws back from a cut edge.
    pub width: f64,
    pub segments: usize,
    /// Edges that bend by more than this are cut. `None` cuts those that are marked.
    pub angle_deg: Option<f64>,
}

/// A mesh and where it is to be cut.
struct Cuts<'a> {
    mesh: &'a Polygons,
    topology: Topology,
    /// Each face's, in the part's own space.
    normals: Vec<DVec3>,
    /// For the edge that leaves each corner; 0 where it is left alone.
    widths: Vec<f64>,
    segments: usize,
}

/// Bevels a shaded mesh whose faces agree on which side is out, and meet at most two to an edge.
/// `None`, before anything is built, if the strips and caps alone would take it past `most_triangles`.
pub fn bevel(mesh: &Polygons, bevel: Bevel, most_triangles: usize) -> Option<Polygons> {
    let cuts = Cuts::new(mesh, bevel);
    (cuts.least_triangles() <= most_triangles).then(|| {
        let new_points = points::BevelPoints::new(&cuts);
        stitch::stitch(&cuts, &new_points, &narrow::scales(&cuts, &new_points))
    })
}

impl<'a> Cuts<'a> {
    fn new(mesh: &'a Polygons, bevel: Bevel) -> Self {
        let topology = Topology::new(mesh);
        let normals: Vec<DVec3> =
            mesh.faces().map(|face| area_vector(&mesh.outline(face)).normalize_or_zero()).collect();
        let width = |corner: usize| {
            let twin = topology.twin(corner)?;
            let bend = angle_between(normals[topology.face(corner)], normals[topology.face(twin)]).to_degrees();
            let marked = f64::from(mesh.corners[corner].edge.bevel);
            Some(bevel.width * bevel.angle_deg.map_or(marked, |least| f64::from(bend > least + ANGLE_SLACK)))
        };
        let widths = (0..mesh.corners.len()).map(|corner| width(corner).unwrap_or(0.0)).collect();
        Self { mesh, topology, normals, widths, segments: bevel.segments }
    }

    /// How many rings of faces a rounded cap has between its rim and its middle.
    fn cap_rings(&self) -> usize {
        self.segments.div_ceil(2)
    }

    fn least_triangles(&self) -> usize {
        let mut cut_edges = vec![0; self.mesh.points.len()];
        for (corner, width) in self.mesh.corners.iter().zip(&self.widths) {
            cut_edges[corner.point as usize] += usize::from(*width > 0.0);
        }
        let added = |&edges: &usize| {
            let has_round_cap = edges > 2 && self.segments > 1;
            edges * self.segments * if has_round_cap { 2 * self.cap_rings() } else { 1 }
        };
        self.mesh.triangle_count() + cut_edges.iter().map(added).sum::<usize>()
    }
}
