//! What can be seen from a point, a stretch at a time.
//!
//! A beam is a wedge of directions. Each stretch of it finds the obstacles that lie there, and only the gaps between
//! their shadows go on, twice as far. In a forest all gaps soon close, so a bend meets just its neighbours.

use glam::DVec2;
use smallvec::SmallVec;

use super::floor::{Floor, ObstacleId, Region, TOLERANCE};
use super::footprint::{Footprint, parts_within};

/// The depth of the first stretch, in radii, and in metres at least.
const FIRST_RADII: f64 = 16.0;
const FIRST_METRES: f64 = 1.0;
/// A little more than the radii from a bend to its obstacle.
const BEND_RADII: f64 = 1.1;
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy)]
pub struct Beam {
    origin: DVec2,
    /// Depth is measured along this unit vector.
    heading: DVec2,
    /// The least and the most that it leads aside for each metre of depth.
    slopes: [f64; 2],
    /// The depths between which this stretch lies.
    near: f64,
    far: f64,
}

impl Beam {
    pub fn new(origin: DVec2, heading: DVec2, spread: f64, radius: f64) -> Beam {
        Beam { origin, heading, slopes: [-spread, spread], near: 0.0, far: FIRST_METRES.max(FIRST_RADII * radius) }
    }

    /// A point's depth, and how far aside it is.
    fn local(&self, point: DVec2) -> DVec2 {
        DVec2::new(self.heading.dot(point - self.origin), self.heading.perp_dot(point - self.origin))
    }

    fn sides(&self) -> [DVec2; 2] {
        self.slopes.map(|slope| self.heading + self.heading.perp() * slope)
    }

    /// The segment that every walk into this stretch crosses.
    pub fn entrance(&self) -> [DVec2; 2] {
        self.sides().map(|side| self.origin + side * self.near)
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let DVec2 { x: depth, y: aside } = self.local(point);
        let [least, most] = self.slopes.map(|slope| slope * depth);
        self.near < depth && depth <= self.far && least - ROUNDING <= aside && aside <= most + ROUNDING
    }

    /// Lists the obstacles whose bends may lie in this stretch, and gives the stretches that follow it.
    pub fn cast(&self, floor: &mut Floor, found: &mut Vec<ObstacleId>) -> SmallVec<[Beam; 4]> {
        let (radius, [right, left]) = (floor.radius, self.sides().map(|side| side.perp().normalize()));
        let sides = [(self.heading, self.far), (-self.heading, -self.near), (-right, 0.0), (left, 0.0)];
        let region = Region(sides.map(|(out, limit)| (out, out.dot(self.origin) + limit + BEND_RADII * radius)));
        let mut shadows: SmallVec<[[f64; 2]; 32]> = SmallVec::new();
        let mut has_bends_beyond = false;
        let (_, has_more) = floor.survey(&region, |id, obstacle| {
            found.push(id);
            shadows.extend(self.shadow(obstacle, radius));
            has_bends_beyond |= obstacle.corners().iter().any(|&at| self.local(at).x + BEND_RADII * radius > self.far);
            true
        });
        let mut gaps = SmallVec::new();
        if has_more || has_bends_beyond {
            shadows.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
            let [mut from, most] = self.slopes;
            for [start, end] in shadows.into_iter().chain([[most, most]]) {
                if start.min(most) > from {
                    gaps.push(Beam { slopes: [from, start.min(most)], near: self.far, far: 2.0 * self.far, ..*self });
                }
                from = from.max(end);
            }
        }
        gaps
    }

    /// Slopes at which a walk is sure to come too near the obstacle before the end of this stretch.
    fn shadow(&self, obstacle: &Footprint, radius: f64) -> Option<[f64; 2]> {
        let margin = (radius.min(obstacle.distance_to(self.origin)) - 3.0 * TOLERANCE).max(0.0);
        let ends = obstacle.edges().map(|edge| edge.map(|end| self.local(end))).filter_map(|[from, to]| {
            Some(parts_within([from.x, to.x], [TOLERANCE, self.far])?.map(|part| from + (to - from) * part))
        });
        let slopes = ends.flatten().map(|at| [(at.y - margin) / at.x, (at.y + margin) / at.x]);
        slopes.reduce(|all, own| [all[0].min(own[0]), all[1].max(own[1])])
    }
}
