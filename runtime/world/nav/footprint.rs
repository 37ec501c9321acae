//! What a solid is to a walker: convex polygons in x and z.

use glam::{DVec2, DVec3, Vec3Swizzles};
use smallvec::SmallVec;

/// A corner this near to the line between its neighbours is rounding.
const FLAT: f64 = 1e-5;

pub type Corners = SmallVec<[DVec2; 4]>;

/// A convex polygon. It has two corners at least, as a wall of no thickness does, and turns from +x toward +z.
#[derive(Clone, Debug)]
pub struct Footprint {
    corners: Corners,
}

impl Footprint {
    /// Of what lies between two heights, of the convex solid with these edges.
    pub fn between(edges: &[[DVec3; 2]], heights: [f64; 2]) -> Option<Footprint> {
        let ends = edges.iter().filter_map(|&[from, to]| {
            Some(parts_within([from.y, to.y], heights)?.map(|part| (from + (to - from) * part).xz()))
        });
        Footprint::around(ends.flatten().collect())
    }

    /// The convex hull, by Andrew's monotone chain.
    pub fn around(mut points: SmallVec<[DVec2; 24]>) -> Option<Footprint> {
        // Adding zero turns -0 into 0, which would sort apart from it.
        points.iter_mut().for_each(|point| *point += 0.0);
        points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        points.dedup();
        let first = *points.first()?;
        let mut corners: SmallVec<[DVec2; 24]> = SmallVec::new();
        for _half in 0..2 {
            let start = corners.len();
            for &next in &points {
                while let [.., before, last] = corners[start..]
                    && (last - before).perp_dot(next - last) <= 0.0
                {
                    corners.pop();
                }
                corners.push(next);
            }
            corners.pop();
            points.reverse();
        }
        for index in (0..corners.len()).rev() {
            let count = corners.len();
            let neighbours = [index + count - 1, index + 1].map(|index| corners[index % count]);
            if count > 2 && distance_to_segment(corners[index], neighbours) < FLAT {
                corners.remove(index);
            }
        }
        if corners.is_empty() {
            corners.extend([first, first + DVec2::X * FLAT]);
        }
        Some(Footprint { corners: Corners::from_slice(&corners) })
    }

    pub fn corners(&self) -> &[DVec2] {
        &self.corners
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let last = self.corners[self.corners.len() - 1];
        self.corners.iter().scan(last, |before, &corner| Some([std::mem::replace(before, corner), corner]))
    }

    /// The nearest point of each edge.
    pub fn nearest_points(&self, point: DVec2) -> impl Iterator<Item = DVec2> {
        self.edges().map(move |edge| nearest_on_segment(point, edge))
    }

    /// 0 inside.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        if self.corners.len() > 2 && self.edges().all(|[from, to]| (to - from).perp_dot(point - from) >= 0.0) {
            return 0.0;
        }
        self.nearest_points(point).map(|nearest| nearest.distance(point)).fold(f64::INFINITY, f64::min)
    }

    /// How much nearer a segment comes between its ends, if it does: 0 where it crosses an edge.
    pub fn distance_in_passing(&self, ends: [DVec2; 2]) -> f64 {
        let parts = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
        if self.edges().any(|edge| parts(edge, ends) && parts(ends, edge)) {
            return 0.0;
        }
        self.corners.iter().map(|&corner| distance_to_segment(corner, ends)).fold(f64::INFINITY, f64::min)
    }
}

pub fn nearest_on_segment(point: DVec2, [from, to]: [DVec2; 2]) -> DVec2 {
    let way = to - from;
    let part = (point - from).dot(way) / way.length_squared().max(f64::MIN_POSITIVE);
    from + way * part.clamp(0.0, 1.0)
}

pub fn distance_to_segment(point: DVec2, ends: [DVec2; 2]) -> f64 {
    point.distance(nearest_on_segment(point, ends))
}

/// The parts of the way from one value to another, each 0 to 1, between which it is within a range.
pub fn parts_within([from, to]: [f64; 2], [low, high]: [f64; 2]) -> Option<[f64; 2]> {
    if from.max(to) < low || from.min(to) > high {
        return None;
    }
    Some(if from == to { [0.0, 1.0] } else { [low, high].map(|end| ((end - from) / (to - from)).clamp(0.0, 1.0)) })
}
