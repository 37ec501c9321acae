//! Rays, segments and triangles, in double precision. With parry's rays, which are single, `slide` trips on stairs.

use glam::{DVec3, Vec3};

use crate::mesh::Aabb;

/// How far past a triangle's edge a ray still hits, so that none slips between two neighbours.
const SEAM: f64 = 1e-9;

/// The box around some points and all within `margin` of them, rounded outward.
pub fn bounds_of(points: impl IntoIterator<Item = DVec3>, margin: f64) -> Aabb {
    let none = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    let (min, max) = points.into_iter().fold(none, |(min, max), point| (min.min(point), max.max(point)));
    let pad = min.abs().max(max.abs()) * 2e-7 + 1e-6 + margin;
    let narrow = |corner: DVec3| corner.as_vec3().clamp(Vec3::MIN, Vec3::MAX);
    Aabb::new(narrow(min - pad), narrow(max + pad))
}

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: DVec3,
    /// Distances along the ray are in lengths of this.
    pub direction: DVec3,
}

/// Where a ray is inside a box, and the axis of the face that it comes in by.
pub struct Span {
    pub enter: f64,
    pub leave: f64,
    pub axis: usize,
}

impl Ray {
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// Where the ray comes into a box; below 0 if it starts inside.
    pub fn entry(&self, bounds: Aabb) -> Option<f64> {
        self.through(bounds).filter(|span| span.leave >= 0.0).map(|span| span.enter)
    }

    /// For the whole line, so a span may lie behind the origin.
    pub fn through(&self, bounds: Aabb) -> Option<Span> {
        let mut span = Span { enter: f64::NEG_INFINITY, leave: f64::INFINITY, axis: 0 };
        for axis in 0..3 {
            let [low, high] = [bounds.min, bounds.max].map(|corner| f64::from(corner[axis]) - self.origin[axis]);
            let speed = self.direction[axis];
            if speed == 0.0 {
                (low <= 0.0 && high >= 0.0).then_some(())?;
                continue;
            }
            let (enter, leave) = if speed > 0.0 { (low / speed, high / speed) } else { (high / speed, low / speed) };
            if enter > span.enter {
                (span.enter, span.axis) = (enter, axis);
            }
            span.leave = span.leave.min(leave);
        }
        (span.enter <= span.leave).then_some(span)
    }
}

/// A pair of points, one on a segment and one on a triangle, that no other pair is nearer than.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    pub on_segment: DVec3,
    pub on_triangle: DVec3,
}

impl Nearest {
    pub fn offset(&self) -> DVec3 {
        self.on_segment - self.on_triangle
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub corners: [DVec3; 3],
    /// Of unit length, toward the side from which the corners run counter-clockwise.
    pub normal: DVec3,
}

impl Triangle {
    /// `None` if the corners are in a line.
    pub fn new([a, b, c]: [DVec3; 3]) -> Option<Triangle> {
        Some(Triangle { corners: [a, b, c], normal: (b - a).cross(c - a).try_normalize()? })
    }

    pub fn edges(&self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }

    /// How far the point is in front of the triangle's plane.
    pub fn height_of(&self, point: DVec3) -> f64 {
        (point - self.corners[0]).dot(self.normal)
    }

    /// Whether the point is straight above or below the triangle.
    fn covers(&self, point: DVec3) -> bool {
        let is_inside = |&[from, to]: &[DVec3; 2]| {
            (to - from).cross(point - from).dot(self.normal) >= -SEAM * (to - from).length_squared()
        };
        self.edges().iter().all(is_inside)
    }

    /// The distance at which the ray meets either side.
    pub fn ray_hit(&self, ray: &Ray) -> Option<f64> {
        let distance = -self.height_of(ray.origin) / ray.direction.dot(self.normal);
        (distance.is_finite() && distance >= -SEAM && self.covers(ray.at(distance))).then_some(distance.max(0.0))
    }

    pub fn nearest(&self, ends: [DVec3; 2]) -> Nearest {
        let heights = ends.map(|end| self.height_of(end));
        if heights[0] * heights[1] < 0.0 {
            let crossing = ends[0].lerp(ends[1], heights[0] / (heights[0] - heights[1]));
            if self.covers(crossing) {
                return Nearest { on_segment: crossing, on_triangle: crossing };
            }
        }
        let over_face = |end: usize| {
            let on_triangle = ends[end] - self.normal * heights[end];
            self.covers(on_triangle).then_some(Nearest { on_segment: ends[end], on_triangle })
        };
        let lower = usize::from(heights[1].abs() < heights[0].abs());
        if let Some(nearest) = over_face(lower).filter(|_| heights[0] * heights[1] >= 0.0) {
            return nearest;
        }
        let [first, rest @ ..] = self.edges().map(|edge| between_segments(ends, edge));
        let closer =
            |a: Nearest, b: Nearest| if b.offset().length_squared() < a.offset().length_squared() { b } else { a };
        rest.into_iter().chain(over_face(0)).chain(over_face(1)).fold(first, closer)
    }
}

/// Either may be one point. `on_triangle` is the point on `edge`.
///
/// Parry's takes segments of a centimetre or two for parallel, however they lie.
pub fn between_segments(ends: [DVec3; 2], edge: [DVec3; 2]) -> Nearest {
    let (u, v, gap) = (ends[1] - ends[0], edge[1] - edge[0], ends[0] - edge[0]);
    let (uu, uv, vv, ug, vg) = (u.dot(u), u.dot(v), v.dot(v), u.dot(gap), v.dot(gap));
    let part = |over: f64, under: f64| if under > 0.0 { (over / under).clamp(0.0, 1.0) } else { 0.0 };
    let on_lines = part(uv * vg - ug * vv, uu * vv - uv * uv);
    let along_edge = part(uv * on_lines + vg, vv);
    let along_ends = part(uv * along_edge - ug, uu);
    Nearest { on_segment: ends[0] + u * along_ends, on_triangle: edge[0] + v * along_edge }
}
