//! What a cart does to a body, and what a step does to its entity.

use std::sync::Arc;

use glam::{Affine3A, DQuat, DVec3, EulerRot, Quat, Vec3};
use rapier3d::prelude::*;

use super::members::Member;
use super::owner::Owner;
use super::ragdoll::Push;
use super::shapes::FARTHEST;
use super::simulation::{Simulation, TOP_SPEED, set_hooks};
use super::{from_pose, from_vector, to_vector};
use crate::assets::scene::body::BodySpec;
use crate::world::{EntityRef, World};

/// Radians a second.
const TOP_SPIN: f32 = 1000.0;
/// Metres a second squared.
const STRONGEST_GRAVITY: f64 = 1e4;

impl World {
    /// Gives the entity a body, changes that and keeps its motion, or takes it away.
    pub fn set_body(&mut self, entity: EntityRef, body: Option<Arc<BodySpec>>) -> Result<(), String> {
        if let Some(body) = &body {
            self.simulate_against(&body.against)?.0.members.enrol(entity);
        }
        self.entities[entity].body = body;
        self.note_reshaped(entity);
        Ok(())
    }

    pub fn set_gravity(&mut self, gravity: DVec3) -> Result<(), String> {
        if gravity.length() > STRONGEST_GRAVITY {
            return Err(format!("gravity can be at most {STRONGEST_GRAVITY} metres a second squared; Earth's is 9.81"));
        }
        let is_new = std::mem::replace(&mut self.physics.gravity, gravity) != gravity;
        let has_gravity = self.physics.has_gravity();
        if let Some(simulation) = self.physics.simulation_mut().filter(|_| is_new) {
            let dynamic = simulation.bodies.iter().filter(|(_, body)| body.is_dynamic());
            for handle in dynamic.map(|(handle, _)| handle).collect::<Vec<_>>() {
                simulation.bodies[handle].wake_up(true);
                simulation.tune_sleep(handle, has_gravity);
            }
        }
        Ok(())
    }

    /// The rigid body of an entity that has a `body`, up to date with what the cart has changed.
    pub(super) fn rigid_body(&mut self, entity: EntityRef) -> Result<(&mut Simulation, RigidBodyHandle), String> {
        let known = self.physics.simulation().and_then(|simulation| simulation.members.get(entity));
        let handle = match known.filter(|member| !member.is_queued) {
            _ if self.entities[entity].body.is_none() => None,
            Some(member) => Some(member.handle),
            None => self.update_member(entity, false),
        };
        let found = self.physics.simulation_mut().zip(handle);
        found.ok_or_else(|| format!("{} has no body; give it `body = {{}}`", self.entities[entity].label()))
    }

    fn read_body<T>(&mut self, entity: EntityRef, read: fn(&RigidBody) -> T) -> Result<T, String> {
        self.rigid_body(entity).map(|(simulation, handle)| read(&simulation.bodies[handle]))
    }

    /// Changes how a body moves, within the speeds that keep its numbers finite. One that is carried stays as it is.
    fn push_body(&mut self, entity: EntityRef, push: impl FnOnce(&mut RigidBody)) -> Result<(), String> {
        let dt = self.clock.dt().max(1.0 / f64::from(self.clock.rate)) as f32;
        let (simulation, handle) = self.rigid_body(entity)?;
        let body = &mut simulation.bodies[handle];
        if body.is_dynamic() {
            push(body);
            body.set_linvel(to_vector(at_most(from_vector(body.linvel()).into(), TOP_SPEED)), false);
            body.set_angvel(to_vector(at_most(from_vector(body.angvel()).into(), TOP_SPIN)), false);
            let Simulation { members, bodies, colliders, .. } = simulation;
            members.pushed.insert(entity);
            if members.get(entity).is_some_and(|member| guard_against_tunnelling(member, bodies, colliders, dt)) {
                members.fast.insert(entity);
            }
        }
        Ok(())
    }

    /// Of its centre of mass, in metres a second.
    pub fn velocity(&mut self, entity: EntityRef) -> Result<DVec3, String> {
        if let Some([velocity, _]) = self.ragdoll_velocity(entity) {
            return Ok(velocity);
        }
        if let Some(controller) = self.controller(entity) {
            return Ok(controller.status.velocity);
        }
        self.read_body(entity, |body| at_most(from_vector(body.linvel()).into(), TOP_SPEED).as_dvec3() + 0.0)
    }

    pub fn set_velocity(&mut self, entity: EntityRef, velocity: DVec3) -> Result<(), String> {
        if self.push_ragdoll(entity, Push::Velocity(velocity)) {
            return Ok(());
        }
        self.push_body(entity, |body| body.set_linvel(to_vector(at_most(velocity, TOP_SPEED)), true))
    }

    /// In degrees a second about each of the world's axes.
    pub fn spin(&mut self, entity: EntityRef) -> Result<DVec3, String> {
        if let Some([_, spin]) = self.ragdoll_velocity(entity) {
            return Ok(spin.map(f64::to_degrees));
        }
        self.read_body(entity, |body| {
            at_most(from_vector(body.angvel()).into(), TOP_SPIN).as_dvec3().map(f64::to_degrees) + 0.0
        })
    }

    pub fn set_spin(&mut self, entity: EntityRef, spin: DVec3) -> Result<(), String> {
        if self.push_ragdoll(entity, Push::Spin(spin.map(f64::to_radians))) {
            return Ok(());
        }
        self.push_body(entity, |body| body.set_angvel(to_vector(at_most(spin.map(f64::to_radians), TOP_SPIN)), true))
    }

    /// In newton-seconds, at a point in the world or else at the centre of mass.
    pub fn impulse(&mut self, entity: EntityRef, impulse: DVec3, point: Option<DVec3>) -> Result<(), String> {
        if self.push_ragdoll(entity, Push::Impulse(impulse, point)) {
            return Ok(());
        }
        self.push_body(entity, |body| {
            let impulse = to_vector(at_most(impulse, 2.0 * TOP_SPEED * body.mass()));
            match point {
                Some(point) => body.apply_impulse_at_point(impulse, to_vector(at_most(point, FARTHEST)), true),
                None => body.apply_impulse(impulse, true),
            }
        })
    }

    pub fn is_asleep(&mut self, entity: EntityRef) -> Result<bool, String> {
        if let Some(is_asleep) = self.is_ragdoll_asleep(entity) {
            return Ok(is_asleep);
        }
        self.read_body(entity, |body| body.is_dynamic() && body.is_sleeping())
    }

    /// After a step of `dt` seconds, puts the entities of the bodies that are awake where those are.
    pub(super) fn move_bodies(&mut self, dt: f32) {
        // It is out of the world meanwhile, so that these moves are not noted as the cart's.
        let Some(mut simulation) = self.physics.simulation.take().filter(|_| cfg!(feature = "physics")) else { return };
        let Simulation { islands, bodies, colliders, members, narrow_phase, .. } = &mut *simulation;
        for handle in islands.active_bodies() {
            let body = &bodies[handle];
            let Owner { entity, bone } = Owner::from_user_data(body.user_data);
            let Some(member) = members.get_mut(entity).filter(|_| bone.is_none() && body.is_dynamic()) else {
                continue;
            };
            let (position, rotation) = from_pose(body.position());
            member.transform.position = position.as_dvec3();
            member.transform.rotation_deg = nearest_angles(rotation, member.transform.rotation_deg);
            self.change_transform(entity, |own| *own = member.transform);
            let is_fast = guard_against_tunnelling(member, bodies, colliders, dt);
            let own = &mut self.entities[entity];
            own.matrix = Affine3A::from_scale_rotation_translation(own.transform.scale.as_vec3(), rotation, position);
            own.stale = false;
            if let Some(spec) = own.body.as_ref().filter(|spec| spec.rolling > 0.0) {
                resist_rolling(member, spec.rolling, bodies, colliders, narrow_phase);
            }
            if is_fast {
                members.fast.insert(entity);
            }
            if own.children.is_empty() {
                continue;
            }

            let mut carried: Vec<EntityRef> = self.entities.children(entity).collect();
            while let Some(next) = carried.pop() {
                members.note(next);
                carried.extend(self.entities.children(next));
            }
        }
        self.physics.simulation = Some(simulation);
    }
}

impl Simulation {
    /// Whether a motor moves the body.
    pub(super) fn is_driven(&self, handle: RigidBodyHandle) -> bool {
        self.impulse_joints.attached_joints(handle).map(|(.., joint)| &joint.data).any(|joint| {
            joint.motor_axes != JointAxesMask::empty() && joint.motors.iter().any(|motor| motor.target_vel != 0.0)
        })
    }

    /// Rapier puts to sleep what creeps along. That suits a heap, but not what swings, floats or is driven.
    pub(super) fn tune_sleep(&mut self, handle: RigidBodyHandle, has_gravity: bool) {
        let usual = RigidBodyActivation::default_normalized_linear_threshold();
        let threshold = match &self.bodies[handle] {
            body if Owner::from_user_data(body.user_data).bone.is_some() => return,
            _ if self.is_driven(handle) => -1.0,
            body if !has_gravity || body.gravity_scale() == 0.0 => usual / 100.0,
            _ if self.impulse_joints.attached_joints(handle).next().is_some() => usual / 10.0,
            _ => usual,
        };
        self.bodies[handle].activation_mut().normalized_linear_threshold = threshold;
    }
}

/// Rapier sweeps every fast body against fixed solids, but against moving ones and other bodies only if it is asked to.
/// Says whether the body is fast.
fn guard_against_tunnelling(member: &Member, bodies: &mut RigidBodySet, colliders: &mut ColliderSet, dt: f32) -> bool {
    let body = &bodies[member.handle];
    let is_fast = body.linvel().length_squared() * dt * dt > member.thickness * member.thickness;
    if is_fast != body.is_ccd_enabled() {
        bodies[member.handle].enable_ccd(is_fast);
    } else if !is_fast {
        return false;
    }
    member.collider.into_iter().for_each(|it| set_hooks(colliders, it, ActiveHooks::MODIFY_SOLVER_CONTACTS, is_fast));
    is_fast
}

/// Rapier has no rolling resistance. Each thing that pressed on the body in the last step brakes its turning against
/// that thing, with a lever of `rolling` times its radius, and never turns it back.
fn resist_rolling(
    member: &Member,
    rolling: f32,
    bodies: &mut RigidBodySet,
    colliders: &ColliderSet,
    pairs: &NarrowPhase,
) {
    let Some(own) = member.collider else { return };
    for pair in pairs.contact_pairs_with(own) {
        let other = if pair.collider1 == own { pair.collider2 } else { pair.collider1 };
        let Some(other) = colliders.get(other).and_then(Collider::parent) else { continue };
        let spin = bodies[member.handle].angvel() - bodies[other].angvel();
        let Some(axis) = spin.try_normalize() else { continue };
        let body = &mut bodies[member.handle];
        let give = axis.dot(body.mass_properties().effective_world_inv_inertia * axis);
        let most = rolling * member.thickness * pair.total_impulse_magnitude();
        body.apply_torque_impulse(axis * -most.min(spin.length() / give), false);
    }
}

/// Whatever has overflowed already becomes zero.
fn at_most(vector: DVec3, length: f32) -> Vec3 {
    if vector.is_finite() { vector.clamp_length_max(length.into()).as_vec3() } else { Vec3::ZERO }
}

/// Of all the Euler angles that give a rotation, those nearest to `last`, so that a wheel's angle counts on past 90.
pub(super) fn nearest_angles(rotation: Quat, last: DVec3) -> DVec3 {
    let (y, x, z) = DQuat::normalize(rotation.as_dquat()).to_euler(EulerRot::YXZ);
    let upright = DVec3::new(x, y, z).map(f64::to_degrees);
    let overturned = DVec3::new(180.0 - upright.x, upright.y + 180.0, upright.z + 180.0);
    // Past this, whole turns would swallow the degrees.
    let last = if last.abs().max_element() < 1e9 { last } else { DVec3::ZERO };
    // A cast is much cheaper than `round`.
    let whole = |turns: f64| f64::from((turns + 0.5f64.copysign(turns)) as i32);
    let nearest = |angles: DVec3| angles + ((last - angles) * (1.0 / 360.0)).map(whole) * 360.0;
    let (a, b) = (nearest(upright), nearest(overturned));
    if a.distance_squared(last) <= b.distance_squared(last) { a } else { b }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Transform;

    #[test]
    fn angles_give_their_rotation_back_and_follow_a_turn_over_the_poles() {
        let mut rng = fastrand::Rng::with_seed(3);
        for round in 0..200 {
            let axis = if round == 0 { Vec3::X } else { Vec3::from([(); 3].map(|()| rng.f32() - 0.5)).normalize() };
            let mut rotation_deg = DVec3::ZERO;
            for degrees in (0..=720).step_by(5) {
                let rotation = Quat::from_axis_angle(axis, (degrees as f32).to_radians());
                rotation_deg = nearest_angles(rotation, rotation_deg);
                let back = Transform { position: DVec3::ZERO, rotation_deg, scale: DVec3::ONE }.rotation();
                assert!(Vec3::AXES.iter().all(|&v| (back * v).abs_diff_eq(rotation * v, 1e-5)), "{axis} by {degrees}");
            }
            assert!(round > 0 || rotation_deg.abs_diff_eq(DVec3::X * 720.0, 1e-3), "{rotation_deg}");
        }
    }
}
