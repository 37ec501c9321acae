//! Spheres and capsules, and the pieces of a solid's surface that a moving capsule or ball meets.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec3};
use parry3d::query::RayCast;

use super::geometry::{Nearest, Ray, Triangle, between_segments, bounds_of};
use super::shape::{Hit, ON_SURFACE};
use crate::mesh::Aabb;

/// The facets round the axis, where flat faces have to stand for a round shape.
const SIDES: usize = 16;
/// By which a radius grows for those facets to lie outside it: 1 / cos(π / SIDES).
pub const TO_ENCLOSE: f64 = 1.0196;

/// All within `radius` of a segment: a capsule, or a sphere if the ends are one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Round {
    pub ends: [DVec3; 2],
    pub radius: f64,
}

impl Round {
    /// The matrix must not scale.
    pub fn moved(&self, by: DAffine3) -> Round {
        Round { ends: self.ends.map(|end| by.transform_point3(end)), ..*self }
    }

    pub fn bounds(&self) -> Aabb {
        bounds_of(self.ends, self.radius)
    }

    /// From the nearest point of the axis to `point`.
    pub fn offset_of(&self, point: DVec3) -> DVec3 {
        -between_segments(self.ends, [point; 2]).offset()
    }

    /// The normal at the point of the surface that is nearest to a segment, that point, and the distance between them,
    /// which is below 0 for a segment that goes inside.
    pub fn nearest(&self, segment: [DVec3; 2]) -> (DVec3, DVec3, f64) {
        let Nearest { on_segment: on_axis, on_triangle: other } = between_segments(self.ends, segment);
        let across = || (self.ends[1] - self.ends[0]).cross(segment[1] - segment[0]).normalize_or(DVec3::X);
        let normal = (other - on_axis).try_normalize().unwrap_or_else(across);
        (normal, on_axis + normal * self.radius, other.distance(on_axis) - self.radius)
    }

    /// Where a ray comes in. One that starts inside, or only grazes it, meets nothing.
    pub fn ray_hit(&self, ray: &Ray) -> Option<Hit> {
        let ahead = |point: DVec3| (point - ray.origin).dot(ray.direction) / ray.direction.length_squared();
        let far = ahead(self.ends[0]).max(ahead(self.ends[1])).max(0.0);
        let (_, point, passing) = self.nearest([ray.origin, ray.at(far)]);
        let (outward, _, gap) = self.nearest([ray.origin; 2]);
        if passing > -ON_SURFACE || gap < -ON_SURFACE {
            return None;
        }
        if gap < ON_SURFACE {
            return Some(Hit { distance: 0.0, normal: outward });
        }
        // Parry counts in single precision, so it is given places from one near the hit.
        let narrow = |vector: DVec3| parry3d::math::Vector::from_array(vector.as_vec3().to_array());
        let [a, b] = self.ends.map(|end| narrow(end - point));
        let capsule = parry3d::shape::Capsule::new(a, b, self.radius as f32);
        let skipped = gap / ray.direction.length() * 0.9;
        let near = parry3d::query::Ray::new(narrow(ray.at(skipped) - point), narrow(ray.direction));
        let rough = skipped + f64::from(capsule.cast_local_ray(&near, f32::MAX, true)?);
        // A step of Newton's method brings back the digits.
        let (normal, _, left) = self.nearest([ray.at(rough); 2]);
        let distance = rough - left / normal.dot(ray.direction).min(-0.01);
        Some(Hit { distance, normal: self.nearest([ray.at(distance); 2]).0 })
    }

    /// Quadrilaterals with their corners on the surface, counter-clockwise from outside. At a pole two corners are one.
    pub fn facets(&self) -> impl Iterator<Item = [DVec3; 4]> {
        let up = (self.ends[1] - self.ends[0]).normalize_or(DVec3::Y);
        let first = up.any_orthonormal_vector();
        let second = up.cross(first);
        let turns: [(f64, f64); SIDES] = std::array::from_fn(|side| libm::sincos(TAU * side as f64 / SIDES as f64));
        let Round { ends, radius } = *self;
        // Rings run from the pole at the first end to the other, and each end has its own equator.
        let corner = move |ring: usize, side: usize| {
            let end = usize::from(ring > SIDES / 4);
            let ((width, depth), (sin, cos)) = (turns[ring - end], turns[side % SIDES]);
            // The sine of a half turn is not quite 0.
            let width = if ring == SIDES / 2 + 1 { 0.0 } else { width };
            ends[end] + ((first * cos + second * sin) * width - up * depth) * radius
        };
        let cells = (0..=SIDES / 2).flat_map(|ring| (0..SIDES).map(move |side| (ring, side)));
        cells.map(move |(ring, side)| {
            [corner(ring, side), corner(ring, side + 1), corner(ring + 1, side + 1), corner(ring + 1, side)]
        })
    }
}

/// A convex piece of a solid's surface, in the world.
#[derive(Clone, Copy, Debug)]
pub enum Surface {
    Flat(Triangle),
    Round(Round),
}

impl Surface {
    pub fn bounds(&self) -> Aabb {
        match self {
            Surface::Flat(triangle) => bounds_of(triangle.corners, 0.0),
            Surface::Round(round) => round.bounds(),
        }
    }

    /// The direction from its nearest point to a segment, that point, and the distance.
    #[inline]
    pub fn nearest(&self, segment: [DVec3; 2]) -> (DVec3, DVec3, f64) {
        match self {
            Surface::Flat(triangle) => {
                let nearest = triangle.nearest(segment);
                (nearest.offset().normalize_or(triangle.normal), nearest.on_triangle, nearest.offset().length())
            }
            Surface::Round(round) => round.nearest(segment),
        }
    }

    /// How far a point is on the outer side.
    pub fn height_of(&self, point: DVec3) -> f64 {
        match self {
            Surface::Flat(triangle) => triangle.height_of(point),
            Surface::Round(round) => round.offset_of(point).length() - round.radius,
        }
    }

    /// With the outward normal, from whichever side the ray comes.
    pub fn ray_hit(&self, ray: &Ray) -> Option<Hit> {
        match self {
            Surface::Flat(triangle) => triangle.ray_hit(ray).map(|distance| Hit { distance, normal: triangle.normal }),
            Surface::Round(round) => round.ray_hit(ray),
        }
    }

    /// Where a ball that goes along a ray, and starts clear of it, first touches it. The distance is its centre's.
    pub fn ball_hit(&self, ray: &Ray, radius: f64) -> Option<Hit> {
        let triangle = match self {
            Surface::Flat(triangle) => triangle,
            Surface::Round(round) => return Round { radius: round.radius + radius, ..*round }.ray_hit(ray),
        };
        let normal = triangle.normal * triangle.height_of(ray.origin).signum();
        let leading = Ray { origin: ray.origin - normal * radius, ..*ray };
        let on_face = triangle.ray_hit(&leading).filter(|_| normal.dot(ray.direction) < -1e-9);
        on_face.map(|distance| Hit { distance, normal }).or_else(|| {
            let on_edges = triangle.edges().into_iter().filter_map(|ends| Round { ends, radius }.ray_hit(ray));
            on_edges.min_by(|a, b| a.distance.total_cmp(&b.distance))
        })
    }
}
