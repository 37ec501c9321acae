//! An upright capsule among a few surfaces: what it touches, and how far it can go in a straight line.

use glam::DVec3;

use crate::mesh::Aabb;
use crate::world::solids::geometry::bounds_of;
use crate::world::solids::round::Surface;

/// Whether a move collides is judged over at least this far, so that a slow one is stopped like any other.
const LOOK_AHEAD: f64 = 0.01;
/// Each step at least halves what is left, also on a grazing path.
const MOST_STEPS: usize = 48;

/// A position of the capsule is that of its centre.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    pub radius: f64,
    /// From the centre to either tip; no less than the radius.
    pub half_height: f64,
}

impl Capsule {
    pub fn axis(&self, at: DVec3) -> [DVec3; 2] {
        let up = DVec3::Y * (self.half_height - self.radius);
        [at - up, at + up]
    }

    /// How far it reaches from its centre along a unit direction.
    pub fn extent(&self, direction: DVec3) -> f64 {
        self.radius + (self.half_height - self.radius) * direction.y.abs()
    }

    /// Around all that it could touch between two positions.
    pub fn bounds(&self, from: DVec3, to: DVec3, margin: f64) -> Aabb {
        bounds_of(self.axis(from).into_iter().chain(self.axis(to)), self.radius + margin)
    }

    pub fn contact(&self, at: DVec3, surface: &Surface) -> Contact {
        let (normal, point, distance) = surface.nearest(self.axis(at));
        Contact { gap: distance - self.radius, normal, point }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// Between the two surfaces; below 0 in an overlap.
    pub gap: f64,
    /// Toward the capsule.
    pub normal: DVec3,
    /// On the solid.
    pub point: DVec3,
}

/// The surfaces that one stretch of a move could meet.
pub struct NearbySurfaces {
    pub capsule: Capsule,
    /// Overlaps shallower than this are rounding, such as at the seam between two floor tiles.
    pub slop: f64,
    pub surfaces: Vec<(Aabb, Surface)>,
}

impl NearbySurfaces {
    pub fn within(&self, region: Aabb) -> impl Iterator<Item = &Surface> {
        self.surfaces.iter().filter(move |(bounds, _)| bounds.overlaps(region)).map(|(_, surface)| surface)
    }

    /// The contacts with a gap under `margin`.
    pub fn contacts(&self, at: DVec3, margin: f64) -> impl Iterator<Item = Contact> {
        let near = self.within(self.capsule.bounds(at, at, margin));
        near.map(move |surface| self.capsule.contact(at, surface)).filter(move |contact| contact.gap < margin)
    }

    /// Whether the capsule is on the outer side of a face, and does no more than touch it.
    pub fn is_in_front_of(&self, at: DVec3, surface: &Surface) -> bool {
        surface.height_of(at) > 0.0 && self.capsule.contact(at, surface).gap > -2.0 * self.slop
    }

    /// Whether a short move would bring the capsule's very axis to a face, or past it.
    pub fn takes_axis_through(&self, at: DVec3, by: DVec3) -> bool {
        self.surfaces.iter().any(|(_, surface)| {
            let [before, after] = [at, at + by].map(|at| self.capsule.contact(at, surface));
            after.gap < self.slop - self.capsule.radius || before.normal.dot(after.normal) < 0.0
        })
    }

    /// The faces that meet at a point of a solid.
    pub fn faces_at(&self, point: DVec3) -> impl Iterator<Item = &Surface> {
        let near = self.within(bounds_of([point], self.slop));
        near.filter(move |surface| surface.nearest([point; 2]).2 < self.slop)
    }

    /// The part of `motion`, from 0 to 1, after which the capsule first touches something, and that contact.
    pub fn sweep(&self, from: DVec3, motion: DVec3) -> Option<(f64, Contact)> {
        let (direction, length) = (motion.try_normalize()?, motion.length());
        let mut first: Option<(f64, Contact)> = None;
        for surface in self.within(self.capsule.bounds(from, from + motion, self.slop)) {
            let start = (0.0, self.capsule.contact(from, surface));
            let approach = |start, gap, reach| self.approach(surface, from, direction, start, gap, reach);
            let Some(touch) = approach(start, 0.0, first.map_or(length, |(distance, _)| distance)) else { continue };
            let goes_in = approach(touch, touch.1.gap.min(0.0) - self.slop, length.max(touch.0 + LOOK_AHEAD)).is_some();
            if goes_in && first.is_none_or(|(distance, _)| touch.0 < distance) {
                first = Some(touch);
            }
        }
        first.map(|(distance, contact)| (distance / length, contact))
    }

    /// Goes on from a distance along the line until the gap has closed to `gap`.
    ///
    /// The gap between two convex things is a convex function of the distance, so Newton's method never overshoots.
    fn approach(
        &self,
        surface: &Surface,
        from: DVec3,
        direction: DVec3,
        (mut distance, mut contact): (f64, Contact),
        gap: f64,
        reach: f64,
    ) -> Option<(f64, Contact)> {
        for _ in 0..MOST_STEPS {
            let (left, closing) = (contact.gap - gap, -contact.normal.dot(direction));
            if left < self.slop * 1e-5 {
                break;
            }
            distance += left / closing;
            if closing <= 0.0 || distance > reach {
                return None;
            }
            contact = self.capsule.contact(from + direction * distance, surface);
        }
        Some((distance, contact))
    }
}
