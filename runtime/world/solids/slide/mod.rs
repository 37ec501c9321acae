//! Moves an upright capsule among solids, as a character walks.
//!
//! A move starts by leaving any overlap. It is then cut into short stretches, each of which goes up, across and
//! down in turn. Going across follows slopes and walls, and tries again from higher up if a step is in the way.
//! Going down stops dead on ground, and slips off anything steeper.
//!
//! Solids that move need a memory of the move before: see `moving.rs`.

mod escape;
mod moving;
mod sweep;
#[cfg(test)]
mod tests;

use glam::{BVec3, DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::geometry::{Ray, bounds_of};
use super::round::Surface;
use super::shape::Shape;
use crate::mesh::Aabb;
pub use moving::BodyState;
use moving::Pin;
use sweep::NearbySurfaces;
pub use sweep::{Capsule, Contact};

/// Metres in a stretch, unless that makes more than [`MOST_STRETCHES`].
const STRETCH: f64 = 0.25;
const MOST_STRETCHES: f64 = 512.0;
/// Surfaces met in one straight move before it gives up.
const MOST_BOUNCES: usize = 8;
/// A body this near the ground is standing on it.
const STANDING: f64 = 0.002;
/// An overhang whose normal points down more than this stops a jump. A steeper one turns it aside.
const CEILING: f64 = 0.7;
/// Lifted much higher than this, a body would lose its place in the rounding.
const HIGHEST_STEP: f64 = 1000.0;

/// What a body can walk over.
#[derive(Clone, Copy, Debug)]
pub struct WalkLimits {
    /// The highest step, in metres.
    pub step: f64,
    /// The steepest slope, in degrees.
    pub max_slope: f64,
}

impl Default for WalkLimits {
    fn default() -> WalkLimits {
        WalkLimits { step: 0.3, max_slope: 50.0 }
    }
}

impl WalkLimits {
    /// A surface whose normal has a greater y than this is ground.
    pub fn flattest_wall(&self) -> f64 {
        libm::cos(self.max_slope.min(89.0).to_radians()) - 1e-6
    }
}

/// A solid, as a body meets it.
#[derive(Clone, Copy)]
pub struct Obstacle<'a> {
    pub id: u64,
    pub shape: &'a Shape,
    /// The shape's earlier `to_local`, if it has moved since the body last did.
    pub before: Option<&'a DAffine3>,
}

/// Visits the solids that may lie in a region.
pub type SolidsWithin<'a> = dyn Fn(Aabb, &mut dyn FnMut(Obstacle<'a>)) + 'a;

/// How the capsule ends up, which is `last` for its next move, and on which axes it was stopped short.
pub fn slide<'a>(
    solids: &'a SolidsWithin<'a>,
    capsule: Capsule,
    limits: WalkLimits,
    from: DVec3,
    by: DVec3,
    last: Option<BodyState>,
) -> (BodyState, BVec3) {
    // Solids may be placed in single precision, which is coarser far from the origin.
    let slop = (1e-5 + 2e-7 * from.abs().max_element()).min(capsule.radius / 4.0);
    let flattest_wall = limits.flattest_wall();
    let near = NearbySurfaces { capsule, slop, surfaces: Vec::new() };
    let step = limits.step.min(HIGHEST_STEP);
    let mut mover = Mover { solids, obstacles: Vec::new(), near, step, flattest_wall, pins: Vec::new() };
    let mut at = mover.escape(from, last.as_ref().filter(|last| last.continues_at(from, capsule)));
    if let Some(last) = last.filter(|_| by.y <= 0.0) {
        at = mover.follow_ground(at, &last);
    }
    let (by, mut blocked) = mover.clip_to_pins(by);
    let stretches = (by.length() / STRETCH).ceil().clamp(1.0, MOST_STRETCHES);
    for _ in 0..stretches as u32 {
        let (next, stopped) = mover.stretch(at, by / stretches);
        blocked |= stopped;
        if std::mem::replace(&mut at, next) == next {
            break;
        }
    }
    let is_standing = if by.y < 0.0 { blocked.y } else { mover.ground_height(at).is_some() };
    (BodyState { is_standing, pins: mover.pins, ..BodyState::standing(at, capsule) }, blocked)
}

struct Mover<'a> {
    solids: &'a SolidsWithin<'a>,
    /// The solids and surfaces around the body, as of the last [`Self::collect_surfaces`].
    obstacles: Vec<Obstacle<'a>>,
    near: NearbySurfaces,
    step: f64,
    flattest_wall: f64,
    pins: Vec<Pin>,
}

/// How a move across ended.
#[derive(Clone, Copy)]
struct Crossing {
    at: DVec3,
    met_a_wall: bool,
}

impl Mover<'_> {
    /// Of a solid that pins the body at `at`, only the faces that it is still outside of count.
    fn collect_surfaces(&mut self, at: DVec3, region: Aabb) {
        self.obstacles.clear();
        self.near.surfaces.clear();
        (self.solids)(region, &mut |obstacle| {
            self.obstacles.push(obstacle);
            let is_pinning = self.pins.iter().any(|pin| pin.solid == obstacle.id);
            obstacle.shape.surfaces_within(region, |surface| {
                if !is_pinning || self.near.is_in_front_of(at, &surface) {
                    self.near.surfaces.push((surface.bounds(), surface));
                }
            });
        });
    }

    /// Surveys what a move of `reach` in any direction could meet, with room above and below for steps.
    fn collect_surfaces_around(&mut self, at: DVec3, reach: f64, rise: f64) {
        let room = DVec3::Y * (rise + self.step + self.near.capsule.radius);
        self.collect_surfaces(at, self.near.capsule.bounds(at - room, at + room, reach + STANDING));
    }

    fn stretch(&mut self, mut at: DVec3, by: DVec3) -> (DVec3, BVec3) {
        let (mut blocked, across) = (BVec3::FALSE, by.xz());
        // The most that ground can rise or fall over this stretch.
        let slope = across.length() * (1.0 - self.flattest_wall.powi(2)).sqrt() / self.flattest_wall;
        self.collect_surfaces_around(at, by.abs().element_sum(), 2.0 * slope);
        if by.y > 0.0 {
            (at, blocked.y) = self.go_vertically(at, by.y);
        }
        if across != DVec2::ZERO {
            let ground = self.ground_height(at).filter(|_| by.y <= 0.0);
            // A body that isn't falling or jumping may be on a floor that is not a solid.
            let base = ground.or((by.y == 0.0).then_some(self.feet(at)));
            let crossing = self.walk(at, across, base);
            let short = (across - (crossing.at - at).xz()) * across.signum();
            let stopped = short.cmpgt(across.abs() * 1e-3) & across.cmpne(DVec2::ZERO);
            (blocked.x, blocked.z) = (crossing.met_a_wall && stopped.x, crossing.met_a_wall && stopped.y);
            let fall = self.step.max(slope.min(2.0 * across.length())) + (crossing.at.y - at.y).clamp(0.0, slope);
            at = ground.and_then(|_| self.settle(crossing.at, fall)).unwrap_or(crossing.at);
        }
        if by.y < 0.0 {
            (at, blocked.y) = self.go_vertically(at, by.y);
        }
        (at, blocked)
    }

    fn feet(&self, at: DVec3) -> f64 {
        at.y - self.near.capsule.half_height
    }

    fn is_gentle(&self, normal: DVec3) -> bool {
        normal.y > self.flattest_wall
    }

    /// The height of what can be stood on, if the contact is on its edge, under the capsule's round end. All of a round
    /// solid's side is the edge of its top.
    fn tread_height(&self, contact: &Contact) -> Option<f64> {
        (contact.normal.y > 1e-3).then_some(())?;
        self.near.faces_at(contact.point).find_map(|face| match face {
            Surface::Flat(face) => self.is_gentle(face.normal).then_some(contact.point.y),
            Surface::Round(round) => Some(contact.point.y + round.radius * (1.0 - contact.normal.y)),
        })
    }

    /// Whether the contact holds the body up. The edge of a stair does; that of a cliff lets it slip off.
    fn supports(&self, at: DVec3, contact: &Contact) -> bool {
        let has_ground_close_below = |tread: f64| {
            let ray = Ray { origin: at.with_y(tread), direction: DVec3::NEG_Y };
            let reach = self.step + self.near.capsule.radius;
            let mut below = self.near.within(bounds_of([ray.origin, ray.at(reach)], self.near.slop));
            below.any(|face| face.ray_hit(&ray).is_some_and(|hit| self.is_gentle(hit.normal) && hit.distance <= reach))
        };
        self.is_gentle(contact.normal) || self.tread_height(contact).is_some_and(has_ground_close_below)
    }

    /// The height of the lowest point that the body stands on.
    fn ground_height(&self, at: DVec3) -> Option<f64> {
        let supports = self.near.contacts(at, STANDING).filter(|contact| self.supports(at, contact));
        supports.map(|contact| contact.point.y).reduce(f64::min)
    }

    /// Where the body stands if there is ground within `fall` below it.
    fn settle(&self, at: DVec3, fall: f64) -> Option<DVec3> {
        let (part, contact) = self.near.sweep(at, DVec3::NEG_Y * fall)?;
        Some(at - DVec3::Y * fall * part).filter(|&landed| self.supports(landed, &contact))
    }

    /// Goes up or down, slipping past what is steep. Says whether it was stopped.
    fn go_vertically(&self, mut at: DVec3, dy: f64) -> (DVec3, bool) {
        let (start, mut wish) = (at, DVec3::Y * dy);
        let (mut motion, mut last_normal) = (wish, None);
        for _ in 0..MOST_BOUNCES {
            let Some((part, contact)) = self.near.sweep(at, motion) else { return (at + motion, false) };
            at += motion * part;
            wish *= 1.0 - part;
            let is_the_end = if dy < 0.0 { self.supports(at, &contact) } else { contact.normal.y < -CEILING };
            if is_the_end {
                break;
            }
            motion = wish.reject_from_normalized(contact.normal);
            if let Some(other) = last_normal.replace(contact.normal).filter(|&other| motion.dot(other) < 0.0) {
                let crease = other.cross(contact.normal).normalize_or_zero();
                let is_level = crease.y.powi(2) < 1.0 - self.flattest_wall.powi(2);
                if is_level {
                    break;
                }
                motion = wish.project_onto_normalized(crease);
            }
        }
        // Stopped within rounding of the start is stopped at the start, or a body at rest would drift.
        (if at.distance(start) < self.near.slop * 1e-3 { start } else { at }, true)
    }

    /// Goes across, and over a step if one is no higher than the limits allow above `base`.
    fn walk(&self, from: DVec3, across: DVec2, base: Option<f64>) -> Crossing {
        let plain = self.cross(from, across, base);
        let Some(base) = base.filter(|_| plain.met_a_wall && self.step > 0.0) else { return plain };
        let (feet, highest) = (self.feet(from), base + self.step + self.near.slop);
        let could_be_a_step = |(bounds, face): &(Aabb, Surface)| {
            !matches!(face, Surface::Flat(face) if !self.is_gentle(face.normal))
                && f64::from(bounds.max.y) > feet + STANDING
                && f64::from(bounds.min.y) <= highest
        };
        if !self.near.surfaces.iter().any(could_be_a_step) {
            return plain;
        }
        let progress = |crossing: &Crossing| (crossing.at - from).xz().dot(across) / across.length_squared();
        // A lower lift fits under a lintel that the highest would hit.
        let lifts = [1.0, 0.5, 0.25].into_iter().map(|part| (highest - feet) * part);
        let mut stepped = lifts.filter_map(|lift| self.step_over(from, across, lift, highest));
        stepped.find(|stepped| progress(stepped) > progress(&plain) + 1e-3).unwrap_or(plain)
    }

    /// Up, across and down again, unless that lands on something too steep or higher than `highest`.
    fn step_over(&self, from: DVec3, across: DVec2, lift: f64, highest: f64) -> Option<Crossing> {
        let lift = lift * self.near.sweep(from, DVec3::Y * lift).map_or(1.0, |(part, _)| part);
        let mut crossing = self.cross(from + DVec3::Y * lift, across, Some(highest - self.step));
        let fall = DVec3::Y * (from.y - crossing.at.y);
        let landing = self.near.sweep(crossing.at, fall);
        crossing.at += fall * landing.map_or(1.0, |(part, _)| part);
        let is_fit = |contact: Contact| {
            let is_low = self.tread_height(&contact).is_some_and(|tread| tread <= highest + self.near.slop);
            is_low || self.is_climbable(&contact, Some(highest - self.step))
        };
        landing.is_none_or(|(_, contact)| is_fit(contact)).then_some(crossing)
    }

    /// Whether the body can roll up over this. A wide body meets even a tall step's edge at a gentle angle.
    fn is_climbable(&self, contact: &Contact, base: Option<f64>) -> bool {
        let is_high = base.is_some_and(|base| contact.point.y > base + self.step + 2.0 * self.near.slop);
        let normals = || {
            self.near.faces_at(contact.point).map(|face| match face {
                Surface::Flat(face) => face.normal,
                Surface::Round(_) => contact.normal,
            })
        };
        let is_an_edge = || normals().all(|normal| normal.dot(contact.normal).abs() < 0.9999);
        let has_a_riser = || normals().any(|normal| !self.is_gentle(normal.abs()));
        self.is_gentle(contact.normal) && !(is_high && is_an_edge() && has_a_riser())
    }

    /// Goes across at full speed over slopes, and along walls by the part of the move that isn't into them.
    fn cross(&self, mut at: DVec3, mut wish: DVec2, base: Option<f64>) -> Crossing {
        let (mut heading, mut gradient) = (wish, DVec2::ZERO);
        let mut last_wall: Option<DVec2> = None;
        let mut met_a_wall = false;
        for _ in 0..MOST_BOUNCES {
            let rise = gradient.dot(heading).max(0.0);
            let motion = DVec3::new(heading.x, rise, heading.y);
            let Some((part, contact)) = self.near.sweep(at, motion) else {
                return Crossing { at: at + motion, met_a_wall };
            };
            at += motion * part;
            (wish, heading) = (wish * (1.0 - part), heading * (1.0 - part));
            if motion.length() * part > self.near.slop {
                last_wall = None;
            }
            let normal = contact.normal;
            if self.is_climbable(&contact, base) {
                gradient = -normal.xz() / normal.y;
                continue;
            }
            met_a_wall = true;
            // Seen from above, a ceiling that the slope rises to meet is a wall too.
            let closing = if rise > 0.0 { gradient * normal.y.min(0.0) } else { DVec2::ZERO };
            let wall = (normal.xz() + closing).normalize_or_zero();
            heading = wish - wall * wish.dot(wall);
            let is_cornered = last_wall.replace(wall).is_some_and(|other| heading.dot(other) < -1e-9 * wish.length());
            if is_cornered || heading.length() < wish.length() * 1e-4 {
                break;
            }
        }
        Crossing { at, met_a_wall }
    }
}
