//! The floor as a path sees it: footprints that a disc must keep clear of, found as the search comes to them.

use std::cell::Cell;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::footprint::Footprint;
use crate::world::solids::{Shape, Tree};

/// How much nearer than its radius a disc may come: boxes are stored in single precision.
pub const TOLERANCE: f64 = 1e-4;
/// What making a footprint and testing one cost, in tests of a box.
const FOOTPRINT_BUILD_COST: usize = 40;
const FOOTPRINT_TEST_COST: usize = 6;
/// In a sharp corner, each step back from one wall is a step toward the other.
const MOST_STEPS_BACK: usize = 32;

/// The points whose dot product with each of four unit vectors is at most the number beside it.
pub struct Region(pub [(DVec2, f64); 4]);

impl Region {
    /// Holds all within `margin` of a segment.
    fn along([from, to]: [DVec2; 2], margin: f64) -> Region {
        let ahead = (to - from).normalize_or(DVec2::X);
        let sides = [(ahead, to), (-ahead, from), (ahead.perp(), from), (-ahead.perp(), from)];
        Region(sides.map(|(out, point)| (out, out.dot(point) + margin)))
    }
}

/// An obstacle's index among those that the floor has found.
pub type ObstacleId = usize;

pub struct Floor<'a> {
    tree: &'a Tree,
    /// An item's shape, or `None` if it doesn't count.
    shape: &'a dyn Fn(u32) -> Option<&'a Shape>,
    /// What lies between these is in the way.
    heights: [f64; 2],
    pub radius: f64,
    /// By item and part; `None` for one that is too high or too low.
    ids: FxHashMap<(u32, u32), Option<ObstacleId>>,
    pub obstacles: Vec<Footprint>,
    /// A measure of the time spent, in tests of a box.
    pub effort: usize,
}

impl<'a> Floor<'a> {
    pub fn new(tree: &'a Tree, shape: &'a dyn Fn(u32) -> Option<&'a Shape>, heights: [f64; 2], radius: f64) -> Self {
        Floor { tree, shape, heights, radius, ids: FxHashMap::default(), obstacles: Vec::new(), effort: 0 }
    }

    /// Whether `visit` says true of every obstacle that may lie in a region, and whether others may lie past just the
    /// region's first side.
    pub fn survey(&mut self, region: &Region, mut visit: impl FnMut(ObstacleId, &Footprint) -> bool) -> (bool, bool) {
        let (heights, effort, has_more) = (self.heights, Cell::new(0), Cell::new(false));
        let meets = |centre: DVec3, half: DVec3| {
            effort.set(effort.get() + 1);
            let past = |&(out, limit): &(DVec2, f64)| (out.dot(centre.xz()) - limit, out.abs().dot(half.xz()));
            let is_level = centre.y + half.y >= heights[0] && centre.y - half.y <= heights[1];
            if !is_level || region.0[1..].iter().map(past).any(|(middle, extent)| middle > extent) {
                return false;
            }
            let (middle, extent) = past(&region.0[0]);
            has_more.set(has_more.get() || middle > extent);
            middle <= extent
        };
        let all = self.tree.all_where(meets, |item| {
            let Some(shape) = (self.shape)(item) else { return true };
            shape.parts_where(meets, |part| {
                let id = *self.ids.entry((item, part)).or_insert_with(|| {
                    effort.set(effort.get() + FOOTPRINT_BUILD_COST);
                    self.obstacles.push(Footprint::between(&shape.edges_of(part), heights)?);
                    Some(self.obstacles.len() - 1)
                });
                let Some(id) = id else { return true };
                effort.set(effort.get() + FOOTPRINT_TEST_COST);
                let (out, limit) = region.0[0];
                has_more.set(has_more.get() || self.obstacles[id].corners().iter().any(|at| out.dot(*at) > limit));
                visit(id, &self.obstacles[id])
            })
        });
        self.effort += effort.get();
        (all, has_more.get())
    }

    /// Whether a test holds for an obstacle, of those that may be within `distance` of a point.
    pub fn any_near(&mut self, point: DVec2, distance: f64, test: impl Fn(&Footprint) -> bool) -> bool {
        !self.survey(&Region::along([point; 2], distance), |_, obstacle| !test(obstacle)).0
    }

    /// Whether the point is in an obstacle, or within a closed mesh.
    pub fn covers(&mut self, point: DVec2) -> bool {
        let lowest = DVec3::new(point.x, self.heights[0], point.y);
        let is_outside = |item| !(self.shape)(item).is_some_and(|shape| shape.contains(lowest));
        !self.tree.all_where(|centre, half| (centre - lowest).abs().cmple(half).all(), is_outside)
            || self.any_near(point, TOLERANCE, |obstacle| obstacle.distance_to(point) == 0.0)
    }

    /// For a disc that is too near something, a place with room that it can step straight back to.
    pub fn step_back(&mut self, from: DVec2) -> Option<DVec2> {
        let mut at = from;
        for _ in 0..MOST_STEPS_BACK {
            let (mut least, mut nearest) = (self.radius - TOLERANCE, None);
            self.survey(&Region::along([at; 2], least), |_, obstacle| {
                for point in obstacle.nearest_points(at) {
                    if point.distance(at) < least {
                        (least, nearest) = (point.distance(at), Some(point));
                    }
                }
                true
            });
            let Some(nearest) = nearest else { return (at != from && self.is_clear([from, at])).then_some(at) };
            at = nearest + (at - nearest).try_normalize()? * self.radius;
        }
        None
    }

    /// Whether a straight walk is free. One that begins or ends too near something only has to come no nearer.
    pub fn is_clear(&mut self, ends: [DVec2; 2]) -> bool {
        let radius = self.radius;
        let is_passed = |_, obstacle: &Footprint| {
            let passing = obstacle.distance_in_passing(ends);
            passing > radius - TOLERANCE
                || passing > (obstacle.distance_to(ends[0]).min(obstacle.distance_to(ends[1])) - TOLERANCE).max(0.0)
        };
        self.survey(&Region::along(ends, radius), is_passed).0
    }
}
