//! Convex hulls, by quickhull in whole numbers, so that no rounding can fold a face.
//!
//! Parry's starts from eigenvectors that it finds with the system's `acos` and `cos`, and so differs between systems.

use std::collections::BTreeSet;

use glam::{I64Vec3, Vec3};

use crate::mesh::Aabb;

/// Cells across the points' box. A triple product of such lengths fits 64 bits.
const GRID: f32 = (1 << 19) as f32;
/// The farthest points are taken first, so what is left out past this many hardly shows.
const MOST_CORNERS: usize = 512;

struct Face {
    corners: [usize; 3],
    normal: I64Vec3,
    /// The points in front of it that no other face has claimed, each with its height times the normal's length.
    outside: Vec<(i64, usize)>,
    /// The greatest of those, as a distance.
    farthest: Option<(f64, usize)>,
}

impl Face {
    fn new(corners: [usize; 3], grid: &[I64Vec3]) -> Face {
        let [a, b, c] = corners.map(|corner| grid[corner]);
        Face { corners, normal: (b - a).cross(c - a), outside: Vec::new(), farthest: None }
    }

    fn height_of(&self, point: usize, grid: &[I64Vec3]) -> i64 {
        self.normal.dot(grid[point] - grid[self.corners[0]])
    }

    /// Takes from `points` those in front of it.
    fn claiming(mut self, points: &mut Vec<usize>, grid: &[I64Vec3]) -> Face {
        points.retain(|&point| {
            let height = self.height_of(point, grid);
            self.outside.extend((height > 0).then_some((height, point)));
            height <= 0
        });
        let length = self.normal.as_dvec3().length();
        self.farthest = self.outside.iter().max().map(|&(height, point)| (height as f64 / length, point));
        self
    }
}

/// The faces, counter-clockwise from outside. `None` if the points lie in a plane.
pub fn convex_hull(points: &[Vec3]) -> Option<Vec<[Vec3; 3]>> {
    let bounds = Aabb::around(points.iter().copied());
    let snap = |point: &Vec3| ((*point - bounds.min) / bounds.size() * GRID).round().as_i64vec3();
    let grid: Vec<I64Vec3> = points.iter().map(snap).collect();
    let best = |score: &dyn Fn(usize) -> i64| (0..grid.len()).max_by_key(|&point| score(point));
    let a = best(&|point| grid[point].length_squared())?;
    let b = best(&|point| grid[point].distance_squared(grid[a]))?;
    let c = best(&|point| Face::new([a, b, point], &grid).normal.abs().element_sum())?;
    let base = Face::new([a, b, c], &grid);
    let d = best(&|point| base.height_of(point, &grid).abs())?;
    let (b, c) = match base.height_of(d, &grid) {
        0 => return None,
        1.. => (c, b),
        _ => (b, c),
    };
    let mut loose: Vec<usize> = (0..grid.len()).collect();
    let first = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]];
    let mut faces = Vec::from(first.map(|corners| Face::new(corners, &grid).claiming(&mut loose, &grid)));
    for _ in 4..MOST_CORNERS {
        let farthest = faces.iter().filter_map(|face| face.farthest).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, apex)) = farthest else { break };
        let mut edges = BTreeSet::new();
        loose.clear();
        for Face { corners: [a, b, c], outside, .. } in faces.extract_if(.., |face| face.height_of(apex, &grid) > 0) {
            edges.extend([(a, b), (b, c), (c, a)]);
            loose.extend(outside.into_iter().map(|(_, point)| point));
        }
        let horizon = edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from)));
        faces.extend(horizon.map(|&(from, to)| Face::new([from, to, apex], &grid).claiming(&mut loose, &grid)));
    }
    Some(faces.iter().map(|face| face.corners.map(|corner| points[corner])).collect())
}
