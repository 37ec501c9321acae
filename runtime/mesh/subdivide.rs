//! Catmull-Clark subdivision.
//!
//! A crease of weight w mixes the smooth rule with the sharp one, w to 1 − w, and passes w² to the next
//! level. So 1 stays sharp for good, and less ends as a round edge that tightens steadily as w grows.

use super::polygons::{Corner, Marks, Point, Polygons};
use super::topology::Topology;

/// How many triangles a mesh has after `levels`, without making it.
pub fn subdivided_triangles(mesh: &Polygons, levels: u32) -> usize {
    if levels == 0 { mesh.triangle_count() } else { mesh.corners.len() << (2 * levels - 1) }
}

/// One level: each corner becomes a quad. Points keep their numbers, and both halves of an edge its marks.
pub fn subdivide(mesh: &Polygons) -> Polygons {
    let topology = Topology::new(mesh);
    let centers: Vec<Point> = mesh.faces().map(|face| mean(mesh, face)).collect();
    let mut finer = Polygons::default();
    finer.points = moved_points(mesh, &topology, &centers);

    let mut on_edge = vec![0; mesh.corners.len()];
    for (corner, next) in mesh.edges() {
        let twin = topology.twin(corner);
        on_edge[corner] = twin.filter(|&twin| twin < corner).map(|twin| on_edge[twin]).unwrap_or_else(|| {
            let smoothness = 1.0 - sharpness(mesh, &topology, corner);
            let mut point = Point::default();
            for (end, side) in [(corner, corner), (next, twin.unwrap_or(corner))] {
                point.add(mesh.point(end), 0.5 - smoothness / 4.0);
                point.add(&centers[topology.face(side)], smoothness / 4.0);
            }
            finer.add_point(point.trimmed())
        });
    }

    for (face, center) in mesh.faces().zip(centers) {
        let uv = mesh.corners[face.clone()].iter().map(|corner| corner.uv).sum::<glam::Vec2>() / face.len() as f32;
        let center = Corner { uv, ..finer.add_point(center).into() };
        for corner in face {
            let (previous, own) = (topology.previous(corner), mesh.corners[corner]);
            let halfway = |edge: usize, toward: usize, marks: Marks| Corner {
                uv: own.uv.midpoint(mesh.corners[toward].uv),
                edge: marks,
                ..on_edge[edge].into()
            };
            let ahead = halfway(corner, topology.next(corner), Marks::default());
            let behind = halfway(previous, previous, halved(mesh.corners[previous].edge));
            finer.add_face([Corner { edge: halved(own.edge), ..own }, ahead, center, behind]);
        }
    }
    finer
}

fn halved(marks: Marks) -> Marks {
    let round = marks.round || marks.crease > 0.0 && marks.crease < 1.0;
    Marks { crease: marks.crease * marks.crease, round, ..marks }
}

fn mean(mesh: &Polygons, face: std::ops::Range<usize>) -> Point {
    let (mut center, share) = (Point::default(), 1.0 / face.len() as f64);
    face.for_each(|corner| center.add(mesh.point(corner), share));
    center.trimmed()
}

fn sharpness(mesh: &Polygons, topology: &Topology, corner: usize) -> f64 {
    if topology.twin(corner).is_some() { mesh.corners[corner].edge.crease.into() } else { 1.0 }
}

/// What surrounds one point.
#[derive(Clone, Default)]
struct Ring {
    /// The sum of the neighbouring points and of the centres of the faces.
    sum: Point,
    edges: u32,
    faces: u32,
    /// The three sharpest edges, sharpest first, each with the point at its other end.
    sharpest: [(f64, usize); 3],
}

fn moved_points(mesh: &Polygons, topology: &Topology, centers: &[Point]) -> Vec<Point> {
    let mut rings = vec![Ring::default(); mesh.points.len()];
    for (corner, next) in mesh.edges() {
        let (from, to) = (mesh.corners[corner].point as usize, mesh.corners[next].point as usize);
        rings[from].sum.add(&centers[topology.face(corner)], 1.0);
        rings[from].faces += 1;
        if topology.twin(corner).is_some_and(|twin| twin < corner) {
            continue;
        }
        for (own, other) in [(from, to), (to, from)] {
            let (ring, edge) = (&mut rings[own], (sharpness(mesh, topology, corner), other));
            ring.sum.add(&mesh.points[other], 1.0);
            ring.edges += 1;
            if edge.0 > ring.sharpest[2].0 {
                ring.sharpest[2] = edge;
                ring.sharpest.sort_by(|a, b| b.0.total_cmp(&a.0));
            }
        }
    }
    mesh.points.iter().zip(&rings).map(|(point, ring)| moved(point, ring, &mesh.points)).collect()
}

/// Two sharp edges make a crease through the point, and three make it a corner that stays. So does a lone face.
fn moved(point: &Point, ring: &Ring, points: &[Point]) -> Point {
    if ring.faces < 2 {
        return point.clone();
    }
    let [(_, first), (second_weight, second), (corner, _)] = ring.sharpest;
    let (smooth, crease, valence) = (1.0 - second_weight, second_weight - corner, f64::from(ring.edges));
    let mut moved = Point::default();
    moved.add(point, smooth * (valence - 2.0) / valence + crease * 0.75 + corner);
    moved.add(&ring.sum, smooth / (valence * valence));
    moved.add(&points[first], crease / 8.0);
    moved.add(&points[second], crease / 8.0);
    moved.trimmed()
}
