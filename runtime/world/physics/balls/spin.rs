//! Balls that turn far in a step.
//!
//! Rapier measures a contact's gap at a point that turns with the body, so such a ball would sink into floors and pass
//! thin walls. A ball is the same shape however it is turned. It therefore takes the step with no spin and no friction,
//! and is given both afterwards.

use std::collections::BTreeMap;

use rapier3d::prelude::*;

use super::Ball;
use crate::world::EntityRef;
use crate::world::physics::owner::Owner;
use crate::world::physics::simulation::{Simulation, set_hooks};

/// Radians in a step.
const FAR_TURN: f32 = 0.25;
const HOOK: ActiveHooks = ActiveHooks::MODIFY_SOLVER_CONTACTS;

/// The balls whose spin is set aside for one step.
#[derive(Clone, Default)]
pub struct Spins(BTreeMap<EntityRef, (Ball, Vector)>);

impl Spins {
    pub fn has(&self, collider: &Collider) -> bool {
        let Owner { entity, bone } = Owner::of(collider);
        bone.is_none() && self.0.contains_key(&entity)
    }
}

/// Keeps the coefficient for [`Simulation::apply_friction`].
pub fn defer_friction(manifold: &mut ModifiableManifold) {
    *manifold.user_data = std::mem::take(manifold.friction).to_bits();
}

impl Simulation {
    /// Before a step. A fast ball counts too, as one blow can spin it up.
    pub(in crate::world::physics) fn take_spins(&mut self, balls: &[Ball], dt: f32) -> Spins {
        let mut spins = Spins::default();
        for &ball in balls {
            let (spin, is_fast) = (self.bodies[ball.body].angvel(), self.bodies[ball.body].is_ccd_enabled());
            if is_fast || spin.length() * dt > FAR_TURN {
                self.bodies[ball.body].set_angvel(Vector::ZERO, true);
                spins.0.insert(ball.entity, (ball, spin));
            }
        }
        self.set_spin_hooks(&spins, |_| true);
        spins
    }

    /// After that step.
    pub(in crate::world::physics) fn return_spins(&mut self, spins: Spins, dt: f32) {
        for &(ball, spin) in spins.0.values() {
            let body = &mut self.bodies[ball.body];
            let spin = spin / (1.0 + dt * body.angular_damping());
            let (sin, cos) = libm::sincosf(0.5 * spin.length() * dt);
            let turn = Rotation::from_array((spin.normalize_or_zero() * sin).extend(cos).to_array());
            let (rotation, center) = ((turn * *body.rotation()).normalize(), body.local_center_of_mass());
            let translation = body.translation() + (*body.rotation() * center - rotation * center);
            body.set_angvel(body.angvel() + spin, false);
            self.move_ball(ball, Pose::from_parts(translation, rotation));
        }
        spins.0.values().for_each(|&(ball, _)| self.apply_friction(ball, &spins));
        self.set_spin_hooks(&spins, RigidBody::is_ccd_enabled);
        self.last_spins = spins;
    }

    /// For the balls of the last step too, or rapier would reuse their contacts without friction.
    fn set_spin_hooks(&mut self, spins: &Spins, is_on: fn(&RigidBody) -> bool) {
        for (ball, _) in spins.0.values().chain(self.last_spins.0.values()) {
            if self.colliders.contains(ball.collider) {
                set_hooks(&mut self.colliders, ball.collider, HOOK, is_on(&self.bodies[ball.body]));
            }
        }
    }

    /// Coulomb's, at each contact that pressed on the ball in the step.
    fn apply_friction(&mut self, ball: Ball, spins: &Spins) {
        for pair in self.narrow_phase.contact_pairs_with(ball.collider) {
            let [Some(first), Some(second)] = [pair.collider1, pair.collider2].map(|it| self.colliders.get(it)) else {
                continue;
            };
            let is_done = [first, second].into_iter().any(|it| spins.has(it) && Owner::of(it).entity < ball.entity);
            let Some((body1, body2)) = first.parent().zip(second.parent()).filter(|_| !is_done) else { continue };
            for ContactManifold { data, points, .. } in pair.solver_manifolds() {
                for contact in &data.solver_contacts {
                    let (on_first, on_second) = data.solver_contact_world_points(contact, &self.bodies);
                    let on_ball = |collider: &Collider, outward: Vector| {
                        Some(self.collider_place(collider).translation + outward * collider.shape().as_ball()?.radius)
                    };
                    let sides = [
                        (body1, on_ball(first, data.normal).unwrap_or(on_first)),
                        (body2, on_ball(second, -data.normal).unwrap_or(on_second)),
                    ];
                    let pressure = points.get(contact.contact_indices()[0] as usize).map_or(0.0, |it| it.data.impulse);
                    stop_slip(&mut self.bodies, sides, data.normal, f32::from_bits(data.user_data) * pressure);
                }
            }
        }
    }
}

/// With an impulse of at most `most` newton-seconds, between a point of one body and a point of another.
fn stop_slip(bodies: &mut RigidBodySet, sides: [(RigidBodyHandle, Vector); 2], normal: Vector, most: f32) {
    let [first, second] = sides.map(|(body, point)| bodies[body].velocity_at_point(point));
    let slip = (second - first).reject_from_normalized(normal);
    let Some(along) = slip.try_normalize().filter(|_| most > 0.0) else { return };
    let give = |(body, point): (RigidBodyHandle, Vector)| {
        let (body, mass) = (&bodies[body], bodies[body].mass_properties());
        let lever = (point - body.center_of_mass()).cross(along);
        let give = along.dot(mass.effective_inv_mass * along) + lever.dot(mass.effective_world_inv_inertia * lever);
        if body.is_dynamic() { give } else { 0.0 }
    };
    let impulse = along * most.min(slip.length() / (give(sides[0]) + give(sides[1])));
    for ((body, point), impulse) in sides.into_iter().zip([impulse, -impulse]) {
        if bodies[body].is_dynamic() {
            bodies[body].apply_impulse_at_point(impulse, point, false);
        }
    }
}
