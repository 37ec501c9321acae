//! Characters that stand on bodies: their weight, and whether their feet keep a grip.
//!
//! A character is not in the solver, and its weight alone would drive a light body down far faster than anything falls.
//! So a load is also a mass with a vertical speed of its own, which the force between the two keeps with the body's.

use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::prelude::*;

use super::owner::Owner;
use super::simulation::Simulation;
use super::to_vector;
use crate::world::{EntityRef, World};

/// Times a body's own mass. Under more, the solver would let it sink into the floor or be squeezed out.
const HEAVIEST: f32 = 10.0;
/// Times its weight, with which a load presses at most, as it lands.
const HARDEST: f32 = 3.0;
/// Metres a second at which a body's surface can roll by and still carry the feet on it.
const GRIP: f32 = 1.0;

/// Where a character stands on a body, in the world.
#[derive(Clone, Copy, Debug)]
pub struct Footfall {
    pub body: EntityRef,
    pub point: Vec3,
    /// Out of the body.
    pub normal: Vec3,
    /// Where the weight acts.
    pub core: Vec3,
}

#[derive(Clone)]
struct Load {
    body: EntityRef,
    handle: RigidBodyHandle,
    /// In the body's frame.
    point: Vector,
    mass: f32,
    /// Metres a second upward.
    rise: f32,
    /// The character has been updated since the last tick's steps.
    is_fresh: bool,
}

/// By character.
#[derive(Clone, Default)]
pub struct Loads(BTreeMap<EntityRef, Load>);

impl Loads {
    pub fn has(&self, character: EntityRef) -> bool {
        self.0.contains_key(&character)
    }

    pub fn stands_on(&self, character: Owner, body: Owner) -> bool {
        character.bone.is_none() && self.0.get(&character.entity).is_some_and(|load| load.body == body.entity)
    }
}

impl World {
    /// A character weighs on a body through this tick's steps. `rise` is how fast it was going up, if it has just come.
    pub fn load_body(&mut self, character: EntityRef, footfall: Footfall, mass: f32, rise: f32) {
        let Ok((simulation, handle)) = self.rigid_body(footfall.body) else { return };
        let body = &simulation.bodies[handle];
        let point = body.position().inverse_transform_point(to_vector(footfall.core));
        let mass = mass.min(HEAVIEST * body.mass());
        let old = simulation.loads.0.remove(&character);
        let is_as_before = |old: &Load| (old.handle, old.mass) == (handle, mass) && old.point.distance(point) < 1e-3;
        if !old.as_ref().is_some_and(is_as_before) {
            old.iter().map(|old| old.handle).chain([handle]).for_each(|handle| wake(&mut simulation.bodies, handle));
        }
        let rise = old.map_or(rise, |old| old.rise);
        simulation.loads.0.insert(character, Load { body: footfall.body, handle, point, mass, rise, is_fresh: true });
    }

    /// Whether the body rolls so fast that feet slip on it, and are not thrown off with its surface. A motor's roller
    /// is meant to throw them, and a turntable doesn't roll.
    pub fn rolls_underfoot(&mut self, Footfall { body, point, normal, .. }: Footfall) -> bool {
        let Ok((simulation, handle)) = self.rigid_body(body) else { return false };
        let (body, normal) = (&simulation.bodies[handle], to_vector(normal));
        let radius = (to_vector(point) - body.center_of_mass()).dot(normal);
        (body.angvel().cross(normal) * radius).length() > GRIP && !simulation.is_driven(handle)
    }
}

fn wake(bodies: &mut RigidBodySet, handle: RigidBodyHandle) {
    bodies.get_mut(handle).into_iter().for_each(|body| body.wake_up(true));
}

impl Simulation {
    /// Before a tick's steps: a body is free of the characters that have left it.
    pub(super) fn drop_old_loads(&mut self) {
        self.loads.0.retain(|_, load| {
            let stays = std::mem::take(&mut load.is_fresh) && self.bodies.contains(load.handle);
            if !stays {
                wake(&mut self.bodies, load.handle);
            }
            stays
        });
    }

    /// Before a step.
    pub(super) fn press_loads(&mut self, dt: f32, gravity: Vector) {
        let gravity = (-gravity.y).max(0.0);
        // Loads on one body each take a part of the difference in speed, or together they would overshoot.
        let mut counts = BTreeMap::<EntityRef, f32>::new();
        self.loads.0.values().for_each(|load| *counts.entry(load.body).or_default() += 1.0);
        for load in self.loads.0.values_mut().filter(|load| load.mass > 0.0) {
            if self.bodies[load.handle].is_sleeping() {
                load.rise = 0.0;
                continue;
            }
            let body = &mut self.bodies[load.handle];
            let point = body.position().transform_point(load.point);
            let lever = (point - body.center_of_mass()).cross(Vector::Y);
            let give = body.mass().recip() + lever.dot(body.mass_properties().effective_world_inv_inertia * lever);
            let closing = body.velocity_at_point(point).y - load.rise;
            let to_keep_up = closing / (give * counts[&load.body] + load.mass.recip()) / dt;
            let weight = load.mass * gravity;
            let force = (weight + to_keep_up).max(0.0).min(HARDEST * weight);
            load.rise += (force - weight) / load.mass * dt;
            body.add_force_at_point(Vector::NEG_Y * force, point, false);
        }
    }

    /// After a step, since rapier keeps forces.
    pub(super) fn release_loads(&mut self) {
        for load in self.loads.0.values() {
            if self.bodies[load.handle].user_force() != Vector::ZERO {
                self.bodies[load.handle].reset_forces(false);
                self.bodies[load.handle].reset_torques(false);
            }
        }
    }
}
