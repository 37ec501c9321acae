//! The floor as a path sees it: rectangles that a disc must keep clear of.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::mesh::Aabb;
use crate::world::solids::{Ray, Tree, bounds_of};

/// How much nearer than its radius a disc may come: boxes are stored in single precision.
pub const GIVE: f64 = 1e-4;

/// An obstacle from above, in x and z.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub min: DVec2,
    pub max: DVec2,
}

impl Footprint {
    pub fn of(bounds: Aabb) -> Footprint {
        Footprint { min: bounds.min.xz().as_dvec2(), max: bounds.max.xz().as_dvec2() }
    }

    /// Each corner, with the signs of the way out from it.
    pub fn corners(&self) -> [(DVec2, DVec2); 4] {
        let signs = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(DVec2::from);
        signs.map(|out| (DVec2::select(out.cmpgt(DVec2::ZERO), self.max, self.min), out))
    }

    pub fn distance_to(&self, point: DVec2) -> f64 {
        point.distance(point.clamp(self.min, self.max))
    }

    pub fn distance_to_segment(&self, from: DVec2, to: DVec2) -> f64 {
        let (way, corners) = (to - from, self.corners().map(|(corner, _)| corner));
        let sides = corners.map(|corner| way.perp_dot(corner - from));
        let is_straddled = sides.iter().any(|&side| side <= 0.0) && sides.iter().any(|&side| side >= 0.0);
        if is_straddled && from.min(to).cmple(self.max).all() && from.max(to).cmpge(self.min).all() {
            return 0.0;
        }
        let to_corner = |corner: DVec2| {
            let part = (corner - from).dot(way) / way.length_squared().max(f64::MIN_POSITIVE);
            corner.distance(from + way * part.clamp(0.0, 1.0))
        };
        corners.into_iter().map(to_corner).fold(self.distance_to(from).min(self.distance_to(to)), f64::min)
    }
}

pub struct Floor<'a> {
    pub tree: &'a Tree,
    /// An item's footprint, or `None` if it is not in the way.
    pub footprint: &'a dyn Fn(u32) -> Option<Footprint>,
    pub radius: f64,
}

impl Floor<'_> {
    /// The obstacles nearer to the point than `distance`.
    pub fn near(&self, point: DVec2, distance: f64) -> Vec<(u32, Footprint)> {
        let mut found = Vec::new();
        self.tree.within(column(bounds_of([on_ground(point)], distance), 0.0), |item| {
            let footprint = (self.footprint)(item).filter(|footprint| footprint.distance_to(point) < distance);
            found.extend(footprint.map(|footprint| (item, footprint)));
        });
        found
    }

    /// An obstacle in the way of a straight walk, and one of the first.
    ///
    /// A walk that begins or ends too near something only has to come no nearer.
    pub fn blocker(&self, from: DVec2, to: DVec2) -> Option<(u32, Footprint)> {
        let ray = Ray { origin: on_ground(from), direction: on_ground(to - from) };
        let (mut first, mut reach) = (None, 1.0);
        let entry = |bounds| ray.entry(column(bounds, self.radius));
        self.tree.nearest_first(entry, reach, |item| {
            if let Some(footprint) = (self.footprint)(item) {
                let clearance = self.radius.min(footprint.distance_to(from)).min(footprint.distance_to(to));
                if footprint.distance_to_segment(from, to) <= (clearance - GIVE).max(0.0) {
                    let corners = [footprint.min, footprint.max].map(on_ground);
                    (first, reach) = (Some((item, footprint)), entry(bounds_of(corners, 0.0)).unwrap_or(reach));
                }
            }
            reach
        });
        first
    }
}

fn on_ground(point: DVec2) -> DVec3 {
    DVec3::new(point.x, 0.0, point.y)
}

/// The box widened, and without top or bottom.
fn column(bounds: Aabb, margin: f64) -> Aabb {
    let grow = Vec3::new(margin as f32, f32::INFINITY, margin as f32);
    Aabb::new(bounds.min - grow, bounds.max + grow)
}
