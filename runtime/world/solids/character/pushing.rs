//! How a character pushes rigid bodies, and weighs on them.

use glam::DVec3;

use super::Controller;
use super::collide::TOUCHING;
use crate::mesh::Aabb;
use crate::world::solids::Shape;
use crate::world::solids::slide::{Capsule, Contact};
use crate::world::{EntityRef, World, physics};

/// Kilograms for each newton of its strength, up to which it kicks a low body along and doesn't step on it.
const KICKED: f64 = 0.02;
/// Likewise, up to which a body that flies into it or lies on its head is the one to give way.
const SHRUGGED_OFF: f64 = 0.1;
/// Metres a second from which a body counts as flying.
const FLYING: f64 = 0.5;
/// Seconds after which it steps over such a body that won't give way.
const PATIENCE: f64 = 0.2;

#[derive(Clone, Debug, Default)]
pub struct Pushing {
    /// The bodies that its last move ended against.
    touched: Vec<EntityRef>,
    /// The seconds for which a light body has held it up.
    stalled: f64,
}

impl Pushing {
    pub fn has_patience(&self) -> bool {
        self.stalled < PATIENCE
    }

    pub fn note_kick(&mut self, is_kicking: bool, is_held_up: bool, dt: f64) {
        let goes_on = is_kicking && (is_held_up || !self.has_patience());
        self.stalled = if goes_on { self.stalled + dt } else { 0.0 };
    }
}

fn nearest_contact(shape: &Shape, capsule: Capsule, at: DVec3) -> Option<Contact> {
    let mut contacts = Vec::new();
    shape.surfaces_within(capsule.bounds(at, at, TOUCHING), |surface| contacts.push(capsule.contact(at, &surface)));
    contacts.into_iter().min_by(|a, b| a.gap.total_cmp(&b.gap))
}

/// Where a capsule at `at` touches a shape that is in the way of `by`, and too steep there to walk up.
fn in_the_way(controller: &Controller, shape: &Shape, capsule: Capsule, at: DVec3, by: DVec3) -> Option<Contact> {
    let nearest = nearest_contact(shape, capsule, at)?;
    let is_ahead = nearest.gap < TOUCHING && nearest.normal.with_y(0.0).dot(by) < 0.0;
    (is_ahead && nearest.normal.y < controller.settings.limits.flattest_wall()).then_some(nearest)
}

impl World {
    pub(super) fn bodies_near(&mut self, region: Aabb) -> Vec<(EntityRef, Shape)> {
        self.bodies_within(region).into_iter().filter_map(|body| Some((body, self.shape_of(body)?))).collect()
    }

    /// Whether a light body has come into the capsule at `at`. Physics moves that out; were the character to make room,
    /// a falling crate would throw it aside by as much as half a metre in a tick.
    pub(super) fn shrugs_off(
        &mut self,
        controller: &Controller,
        (body, shape): &(EntityRef, Shape),
        capsule: Capsule,
        at: DVec3,
    ) -> bool {
        let mass = self.entities[*body].body.as_ref().map_or(0.0, |body| f64::from(body.mass));
        let is_light = mass <= SHRUGGED_OFF * controller.settings.strength;
        let Some(Contact { gap, normal, .. }) = is_light.then(|| nearest_contact(shape, capsule, at)).flatten() else {
            return false;
        };
        let is_inside = gap < -TOUCHING && normal.y < controller.settings.limits.flattest_wall();
        gap < TOUCHING && normal.y < -0.5 || is_inside && self.velocity(*body).is_ok_and(|it| it.length() > FLYING)
    }

    /// Whether a move runs into a light body.
    pub(super) fn would_kick(
        &self,
        controller: &Controller,
        bodies: &[(EntityRef, Shape)],
        capsule: Capsule,
        from: DVec3,
        by: DVec3,
    ) -> bool {
        let ahead = from + by.with_y(0.0).clamp_length_max(capsule.radius);
        bodies.iter().any(|(body, shape)| {
            let mass = self.entities[*body].body.as_ref().map_or(0.0, |body| f64::from(body.mass));
            mass <= KICKED * controller.settings.strength && in_the_way(controller, shape, capsule, ahead, by).is_some()
        })
    }

    /// How a character stands on `ground`, if that is a loose body.
    pub(super) fn footfall(&mut self, character: EntityRef, ground: EntityRef) -> Option<physics::Footfall> {
        self.is_loose_body(ground).then_some(())?;
        let ((capsule, at), shape) = (self.capsule_of(character), self.shape_of(ground)?);
        let Contact { point, normal, .. } = nearest_contact(&shape, capsule, at)?;
        // Weight beside the middle of a ball or a log would shoot it out from under the feet.
        let core = point - normal * shape.round().map_or(0.0, |round| round.radius);
        Some(physics::Footfall { body: ground, point: point.as_vec3(), normal: normal.as_vec3(), core: core.as_vec3() })
    }

    /// Puts its weight on the body that it stands on, if any, and has come to at `rise` metres a second upward.
    pub(super) fn weigh_on_body(&mut self, character: EntityRef, controller: &Controller, rise: f64) {
        if let Some(footfall) = controller.footfall() {
            self.load_body(character, footfall, controller.settings.mass as f32, rise as f32);
        }
    }

    /// Pushes the bodies in the way of a move that has ended at `at`.
    pub(super) fn push_bodies(
        &mut self,
        character: EntityRef,
        controller: &mut Controller,
        bodies: &[(EntityRef, Shape)],
        capsule: Capsule,
        at: DVec3,
        by: DVec3,
    ) {
        let (dt, before) = (self.clock.dt(), std::mem::take(&mut controller.pushing.touched));
        for &(body, ref shape) in bodies {
            let Some(Contact { normal, point, .. }) = in_the_way(controller, shape, capsule, at, by) else { continue };
            controller.pushing.touched.push(body);
            let contact = physics::Contact {
                entity: body,
                other: character,
                point: point.as_vec3() + 0.0,
                normal: 0.0 - normal.as_vec3(),
                impulse: (controller.settings.strength * dt) as f32,
            };
            let speed = -by.dot(normal.with_y(0.0).normalize_or_zero()) / dt;
            self.shove(contact, speed as f32, !before.contains(&body));
        }
    }
}
