//! Solids that move: a body follows the ground that sinks under it, and stays on its side of whatever squeezes it.
//!
//! While an overlap is shallow, the nearest point of the solid shows the way out. Deeper in, that would be through the
//! solid. So the body then remembers the plane by which the solid came in, as a [`Pin`], and leaves only by that.

use glam::{BVec3, DVec3};

use super::sweep::{Capsule, NearbySurfaces};
use super::{CEILING, MOST_BOUNCES, Mover, Obstacle, STANDING};
use crate::world::solids::round::Surface;
use crate::world::solids::shape::Shape;

/// Ground that drops by more metres than this at once is gone from under the body.
const MOST_DROP: f64 = 0.5;
/// A solid that comes more metres than this at once has been put there, and comes from no side.
const MOST_TRAVEL: f64 = 2.0;
/// The depths, in the body's radii, at which a solid pins it and lets it go.
const PINS_AT: f64 = 0.75;
const FREES_AT: f64 = 0.5;

/// How a move left a body.
#[derive(Clone, Debug)]
pub struct BodyState {
    /// The capsule's centre.
    pub at: DVec3,
    pub(super) half_height: f64,
    /// How far a platform has carried it since.
    pub carried: DVec3,
    pub is_standing: bool,
    pub(super) pins: Vec<Pin>,
}

impl BodyState {
    pub fn standing(at: DVec3, capsule: Capsule) -> BodyState {
        BodyState { at, half_height: capsule.half_height, carried: DVec3::ZERO, is_standing: true, pins: Vec::new() }
    }

    pub fn is_pinned(&self) -> bool {
        !self.pins.is_empty()
    }

    /// Whether it stood with nothing squeezing it, and the cart has left it there.
    pub fn stands_free_at(&self, at: DVec3) -> bool {
        self.is_standing && !self.is_pinned() && (self.at + self.carried).distance_squared(at) < 1e-6
    }

    fn feet(&self) -> DVec3 {
        self.at + self.carried - DVec3::Y * self.half_height
    }

    /// Whether the cart has left the body about where it was.
    pub(super) fn continues_at(&self, at: DVec3, capsule: Capsule) -> bool {
        self.feet().distance(at - DVec3::Y * capsule.half_height) <= capsule.radius / 2.0
    }
}

#[derive(Clone, Copy, Debug)]
struct Plane {
    point: DVec3,
    /// Toward the body's side.
    normal: DVec3,
}

/// A solid that is deep in the body, and the plane of its surface that met the body first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pin {
    pub solid: u64,
    /// In the solid's own space, so that it moves with it.
    local: Plane,
    /// In the world, as of this move. Its normal has unit length.
    plane: Plane,
}

impl Pin {
    fn moved_with(self, shape: &Shape) -> Pin {
        let point = shape.to_world().transform_point3(self.local.point);
        Pin { plane: Plane { point, normal: shape.world_normal(self.local.normal) }, ..self }
    }

    fn depth(&self, capsule: Capsule, at: DVec3) -> f64 {
        (self.plane.point - at).dot(self.plane.normal) + capsule.extent(self.plane.normal)
    }
}

impl Mover<'_> {
    /// Brings a body that was standing back down onto ground that has moved. It needs the surfaces around `at`.
    pub(super) fn follow_ground(&mut self, at: DVec3, last: &BodyState) -> DVec3 {
        let was_lifted = self.feet(at) > last.feet().y + STANDING;
        if !last.is_standing || was_lifted || !self.pins.is_empty() || self.ground_height(at).is_some() {
            return at;
        }
        self.collect_surfaces_around(at, 0.0, MOST_DROP);
        let has_moved = self.obstacles.iter().any(|obstacle| obstacle.before.is_some());
        has_moved.then(|| self.settle(at, MOST_DROP)).flatten().unwrap_or(at)
    }

    /// Lets the solids that are deep in the body push it as far as there is room. Those that are still deep in it
    /// then are left in `pins`. It needs the surfaces around `at`.
    pub(super) fn yield_to_solids(&mut self, mut at: DVec3, last: &BodyState) -> DVec3 {
        let capsule = self.near.capsule;
        let pin_of = |obstacle: &Obstacle| {
            let kept = last.pins.iter().find(|pin| pin.solid == obstacle.id).map(|pin| pin.moved_with(obstacle.shape));
            let is_deep = |pin: &Pin| pin.depth(capsule, at) > PINS_AT * capsule.radius;
            let pin = kept.or_else(|| self.entry(obstacle, at, last).filter(is_deep))?;
            obstacle.shape.touches_capsule(capsule.axis(at), capsule.radius).then_some(pin)
        };
        self.pins = self.obstacles.iter().filter_map(pin_of).collect();
        for index in 0..self.pins.len() {
            at = self.push_off(at, self.pins[index]);
        }
        self.pins.retain(|pin| pin.depth(capsule, at) > FREES_AT * capsule.radius);
        at
    }

    /// Where a solid has met the body since its last move: the same motion, seen as the body's against a still solid.
    fn entry(&self, obstacle: &Obstacle, at: DVec3, last: &BodyState) -> Option<Pin> {
        let (shape, capsule) = (obstacle.shape, self.near.capsule);
        let carried = obstacle.before.map_or(last.at, |before| (shape.to_world() * *before).transform_point3(last.at));
        // A body that has grown has raised its head.
        let from = carried - DVec3::Y * (capsule.half_height - last.half_height).max(0.0);
        if !(self.near.slop..MOST_TRAVEL).contains(&from.distance(at)) {
            return None;
        }
        let mut surfaces = Vec::new();
        shape.surfaces_within(capsule.bounds(from, at, 0.0), |face| surfaces.push((face.bounds(), face)));
        // Of faces that are in the body already, such as both sides of a board, the first counts: make it the deepest.
        let gap = |(_, face): &(_, Surface)| capsule.contact(from, face).gap;
        surfaces.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        let (_, contact) = NearbySurfaces { surfaces, ..self.near }.sweep(from, at - from)?;
        let plane = Plane { point: contact.point, normal: contact.normal };
        let point = shape.to_local().transform_point3(plane.point);
        let local = Plane { point, normal: shape.to_world().matrix3.transpose() * plane.normal };
        (contact.gap > self.near.slop - capsule.radius).then_some(Pin { solid: obstacle.id, local, plane })
    }

    /// Moves out from a pin's plane, along whatever is in the way.
    fn push_off(&mut self, mut at: DVec3, pin: Pin) -> DVec3 {
        let (normal, depth) = (pin.plane.normal, pin.depth(self.near.capsule, at).max(0.0));
        let way = if self.is_gentle(normal) { DVec3::Y / normal.y } else { normal };
        let mut motion = way * depth;
        self.collect_surfaces(at, self.near.capsule.bounds(at, at, motion.length()));
        for _ in 0..MOST_BOUNCES {
            motion = self.clip_to_pins(motion).0;
            let Some((part, contact)) = self.near.sweep(at, motion) else { return at + motion };
            at += motion * part;
            motion = (motion * (1.0 - part)).reject_from_normalized(contact.normal);
        }
        at
    }

    /// A move without what would take the body deeper into a pin, and the axes on which that blocks it.
    pub(super) fn clip_to_pins(&self, wish: DVec3) -> (DVec3, BVec3) {
        let clipped = self.pins.iter().fold(wish, |by, pin| {
            let normal = pin.plane.normal;
            let out = if normal.y.abs() > CEILING { DVec3::Y * normal.y } else { normal.with_y(0.0) }.normalize();
            by - out * by.dot(out).min(0.0)
        });
        (clipped, ((wish - clipped) * wish.signum()).cmpgt(wish.abs() * 1e-3) & wish.cmpne(DVec3::ZERO))
    }
}
