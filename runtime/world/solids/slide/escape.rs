//! Pushes a body out of whatever it overlaps, by the shortest way that doesn't lead into something else.

use glam::DVec3;

use super::{BodyState, Mover, Obstacle, STANDING};
use crate::world::solids::geometry::{Ray, bounds_of};
use crate::world::solids::round::Surface;
use crate::world::solids::shape::Shape;

const MOST_PUSHES: usize = 24;
/// The cosine of 20°. A wedge that is narrower grips a body, which would otherwise shoot out of it.
const GRIP: f64 = 0.94;
/// What a push that leads into another solid counts for, in metres: more than any other.
const BLOCKED_PUSH_COST: f64 = 1e9;

/// The move that frees a body from one solid, and how deep in it the body is.
#[derive(Clone, Copy)]
struct Push {
    by: DVec3,
    depth: f64,
}

impl Mover<'_> {
    /// The nearest free place. With no room anywhere near, it is the least tight one found, so that it stays put.
    /// Given how its `last` move ended, the body also keeps to its own side of each solid.
    pub(super) fn escape(&mut self, mut at: DVec3, last: Option<&BodyState>) -> DVec3 {
        let mut next = self.next_push(at);
        if let Some(last) = last.filter(|_| next.is_some()) {
            at = self.yield_to_solids(at, last);
            if !self.pins.is_empty() {
                return at;
            }
            next = self.next_push(at);
        }
        // Something that has appeared round the body has no side for it to keep to.
        let keeps_its_side = last.is_some() && next.is_some_and(|push| push.depth < self.near.capsule.radius);
        let (mut best, mut last_way) = ((f64::INFINITY, at), DVec3::ZERO);
        for _ in 0..MOST_PUSHES {
            let Some(push) = next else { return at };
            if push.depth < best.0 - self.near.slop {
                best = (push.depth, at);
            }
            let way = push.by.normalize_or_zero();
            let is_gripped = push.depth > STANDING && way.dot(last_way) < -GRIP;
            if keeps_its_side && (is_gripped || self.near.takes_axis_through(at, push.by)) {
                break;
            }
            (at, last_way) = (at + push.by, way);
            next = self.next_push(at);
        }
        best.1
    }

    fn next_push(&mut self, at: DVec3) -> Option<Push> {
        self.collect_surfaces(at, self.near.capsule.bounds(at, at, 0.0));
        self.out_of_a_solid(at).or_else(|| self.off_a_surface(at))
    }

    /// For a body that only dips into things.
    fn off_a_surface(&self, at: DVec3) -> Option<Push> {
        let deepest = self.near.contacts(at, -self.near.slop * 1e-3).min_by(|a, b| a.gap.total_cmp(&b.gap))?;
        // Straight up from the ground, which would otherwise creep downhill.
        let direction = if self.is_gentle(deepest.normal) { DVec3::Y / deepest.normal.y } else { deepest.normal };
        Some(Push { by: direction * -deepest.gap, depth: -deepest.gap })
    }

    /// For a body whose very axis is in something, where the nearest point gives no direction.
    fn out_of_a_solid(&self, at: DVec3) -> Option<Push> {
        let (capsule, axis) = (self.near.capsule, self.near.capsule.axis(at));
        self.obstacles.iter().find_map(|&Obstacle { shape, .. }| {
            let mut crossed = Vec::new();
            shape.surfaces_within(bounds_of(axis, self.near.slop), |surface| match (surface, surface.nearest(axis)) {
                (_, (.., distance)) if distance >= self.near.slop => {}
                (Surface::Flat(triangle), _) => crossed.push((triangle.normal, -triangle.height_of(at))),
                (Surface::Round(_), (normal, point, _)) => crossed.push((normal, (point - at).dot(normal))),
            });
            let is_inside = shape.contains(at) || (shape.is_convex() && !crossed.is_empty());
            // The way off a round solid's surface is a way out of it too.
            let mut ways = if is_inside && shape.round().is_none() { Vec::new() } else { crossed };
            if is_inside {
                ways.extend(shape.ways_out(at));
            }
            let pushes = ways.into_iter().map(|(direction, distance)| {
                let depth = distance + capsule.extent(direction);
                let direction =
                    if !is_inside && self.is_gentle(direction) { DVec3::Y / direction.y } else { direction };
                (Push { by: direction * depth, depth }, self.detour(at, direction * depth, shape))
            });
            let cheapest =
                pushes.min_by(|(a, a_extra), (b, b_extra)| (a.depth + a_extra).total_cmp(&(b.depth + b_extra)));
            cheapest.map(|(push, _)| Push { depth: push.depth + capsule.radius, ..push })
        })
    }

    /// What to add to a push's length for any other solid in its way. Through the floor is the last resort.
    fn detour(&self, at: DVec3, by: DVec3, leaving: &Shape) -> f64 {
        let ray = Ray { origin: at, direction: by.normalize_or(DVec3::Y) };
        let is_down = ray.direction.y < -0.5;
        let reach = by.length() + if is_down { self.near.capsule.half_height - self.near.slop } else { 0.0 };
        let mut is_barred = false;
        (self.solids)(bounds_of([at, ray.at(reach)], 0.0), &mut |Obstacle { shape, .. }| {
            is_barred |=
                !std::ptr::eq(shape, leaving) && (shape.ray_hit(&ray, reach).is_some() || shape.contains(at + by));
        });
        match (is_barred, is_down) {
            (false, _) => 0.0,
            (true, false) => BLOCKED_PUSH_COST,
            (true, true) => 2.0 * BLOCKED_PUSH_COST,
        }
    }
}
