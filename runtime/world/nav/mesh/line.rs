//! Straight walks over the mesh.

use glam::{DVec2, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::{Mesh, PolygonId, ROUNDING, Spot};

impl Mesh<'_> {
    /// The polygons on the straight way between two places, each with the distance at which the way enters it.
    /// `None` if it leaves the mesh.
    pub fn straight(&mut self, from: Spot, to: Spot) -> Option<Vec<(PolygonId, f64)>> {
        let (origin, way) = (from.at.xz(), (to.at - from.at).xz());
        let (direction, length) = (way.normalize_or(DVec2::X), way.length());
        let crossing = |ends: [DVec2; 2]| {
            let [a, b] = ends.map(|end| DVec2::new(direction.dot(end - origin), direction.perp_dot(end - origin)));
            let [first, last] = match [a, b].map(|end| end.y.abs() <= ROUNDING) {
                [true, true] => [a.x.min(b.x), a.x.max(b.x)],
                [true, false] => [a.x; 2],
                [false, true] => [b.x; 2],
                _ if a.y * b.y > 0.0 => return None,
                _ => [a.x + (b.x - a.x) * a.y / (a.y - b.y); 2],
            };
            (last >= -ROUNDING && first <= length + ROUNDING).then(|| first.clamp(0.0, length))
        };
        // A way through a vertex or along an edge touches several polygons at once, so each is tried.
        let mut touched = vec![(from.polygon, 0.0, 0)];
        let (mut pending, mut seen) = (vec![0], FxHashSet::from_iter([from.polygon]));
        while let Some(index) = pending.pop() {
            let (polygon, entered, _) = touched[index];
            if polygon == to.polygon {
                let back = std::iter::successors(Some(index), |&index| (index > 0).then(|| touched[index].2));
                let mut passed: Vec<_> = back.map(|index| (touched[index].0, touched[index].1)).collect();
                passed.reverse();
                return Some(passed);
            }
            for edge in self.edges(polygon, |ends| crossing(ends).is_some()) {
                if let Some((next, distance)) = edge.beyond.zip(crossing(edge.points()))
                    && seen.insert(next)
                {
                    pending.push(touched.len());
                    touched.push((next, distance.max(entered), index));
                }
            }
        }
        None
    }
}
