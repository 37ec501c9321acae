//! Rapier's sets, as plain data that can be cloned, and one step of them.

use rapier3d::prelude::*;

use super::balls::Spins;
use super::contacts::{Contacts, Events};
use super::hooks::{FILTERS, Hooks};
use super::joints::Joints;
use super::loads::Loads;
use super::members::Members;
use super::owner::{Owner, Tags};
use super::ragdoll::Ragdolls;
use super::shapes::ShapeCache;
use crate::world::entities::Entities;

/// Metres a second that no body exceeds.
pub const TOP_SPEED: f32 = 1000.0;
/// Metres a second. A solid that a cart moves faster has been put somewhere else, and flings nothing.
const TELEPORT_SPEED: f32 = 60.0;
/// Metres that a solid can go in a step and still be noticed in time by what is in its way.
pub const NOTICED_MOVE: f32 = 0.1;
/// While no more are awake, the solver takes more passes, and balls' glances are looked for. With one pass, crates that
/// meet face to face rebound a little and start to turn, which shows in a single collision and not in a heap.
const FEW_BODIES: usize = 64;

#[derive(Clone, Default)]
pub struct Simulation {
    pub bodies: RigidBodySet,
    pub colliders: ColliderSet,
    pub impulse_joints: ImpulseJointSet,
    pub islands: IslandManager,
    pub narrow_phase: NarrowPhase,
    pub broad_phase: BroadPhaseBvh,
    multibody_joints: MultibodyJointSet,
    soft_bodies: SoftBodySet,
    ccd_solver: CCDSolver,
    pipeline: Pipeline,
    /// The seconds of the last step.
    last_dt: f32,

    pub tags: Tags,
    pub members: Members,
    pub joints: Joints,
    pub ragdolls: Ragdolls,
    pub contacts: Contacts,
    pub loads: Loads,
    pub shapes: ShapeCache,
    pub last_spins: Spins,
    /// Where kinematic and fixed bodies are to be when this tick ends.
    pub moves: Vec<Move>,
}

/// Only scratch memory, so a clone starts with none.
#[derive(Default)]
struct Pipeline(PhysicsPipeline);

impl Clone for Pipeline {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Clone, Copy)]
pub struct Move {
    pub body: RigidBodyHandle,
    pub to: Pose,
    pub is_teleport: bool,
}

/// False for NaN too.
fn is_sane(body: &RigidBody) -> bool {
    body.linvel().length_squared() < 1e10 && body.angvel().length_squared() < 1e14
}

/// Where a collider is when its body is at `body`. Its own position follows its body's only in a step.
pub fn collider_pose(collider: &Collider, body: &Pose) -> Pose {
    collider.position_wrt_parent().map_or(*body, |offset| *body * *offset)
}

pub fn set_hooks(colliders: &mut ColliderSet, collider: ColliderHandle, hooks: ActiveHooks, are_on: bool) {
    let now = colliders[collider].active_hooks();
    if now.contains(hooks) != are_on {
        colliders[collider].set_active_hooks(if are_on { now | hooks } else { now - hooks });
    }
}

impl Simulation {
    /// With its colliders and joints.
    pub fn remove_body(&mut self, handle: RigidBodyHandle) {
        self.impulse_joints.attached_joints(handle).for_each(|(.., joint)| self.joints.forget(joint));
        let Self { bodies, islands, colliders, impulse_joints, multibody_joints, soft_bodies, .. } = self;
        bodies.remove(handle, islands, colliders, impulse_joints, multibody_joints, soft_bodies, true);
    }

    pub fn remove_collider(&mut self, handle: ColliderHandle) {
        self.colliders.remove(handle, &mut self.islands, &mut self.bodies, &mut self.soft_bodies, true);
    }

    /// In place of a tick in which no time passes.
    pub fn pause(&mut self) {
        self.start_moves(0.0);
        self.contacts.pause();
    }

    pub fn begin_tick(&mut self, seconds: f32) {
        self.start_moves(seconds);
        self.contacts.begin_tick();
        self.drop_old_loads();
    }

    /// Makes the teleports, and leaves the other moves to the steps. A solid is fixed, which is cheaper, until it moves.
    fn start_moves(&mut self, seconds: f32) {
        self.moves.retain(|next| {
            let Some(body) = self.bodies.get_mut(next.body).filter(|body| !body.is_dynamic()) else { return false };
            let distance = body.translation().distance(next.to.translation);
            if next.is_teleport || seconds == 0.0 || distance > TELEPORT_SPEED * seconds {
                body.set_position(next.to, true);
                return false;
            }
            body.set_body_type(RigidBodyType::KinematicPositionBased, true);
            body.set_soft_ccd_prediction(if distance > NOTICED_MOVE { 2.0 * distance } else { 0.0 });
            for &collider in body.colliders() {
                set_hooks(&mut self.colliders, collider, FILTERS, true);
            }
            true
        });
    }

    /// One of the steps of a tick, of which `steps_left` includes this one.
    pub fn step(&mut self, dt: f32, steps_left: u32, gravity: Vector, entities: &Entities) {
        for next in &self.moves {
            let body = &mut self.bodies[next.body];
            let to = if steps_left == 1 { next.to } else { body.position().lerp(&next.to, 1.0 / steps_left as f32) };
            body.set_next_kinematic_position(to);
        }
        if steps_left == 1 {
            self.moves.clear();
        }
        self.drive_ragdolls(dt, gravity.length() > 1.0);
        self.press_loads(dt, gravity);
        let fast = self.fast_bodies();
        let is_few = self.islands.active_bodies().nth(FEW_BODIES).is_none();
        let parameters = IntegrationParameters {
            dt,
            num_internal_pgs_iterations: if is_few { 2 } else { 1 },
            num_internal_stabilization_iterations: if is_few { 2 } else { 1 },
            // The impulses that held a heap up through a longer step would throw it in the air.
            warmstart_coefficient: if dt < 0.9 * self.last_dt { dt / self.last_dt } else { 1.0 },
            warmstart_joints: true,
            normalized_max_linear_velocity: TOP_SPEED,
            ..Default::default()
        };
        self.last_dt = dt;
        let (mut passes, balls) = (self.find_seams(&parameters, is_few), self.moving_balls());
        let glances = if is_few { self.find_glances(&balls, &parameters, &mut passes, entities) } else { Vec::new() };
        let spins = self.take_spins(&balls, dt);
        let events = Events::default();
        self.pipeline.0.step(
            gravity,
            &parameters,
            &mut self.islands,
            &mut self.broad_phase,
            &mut self.narrow_phase,
            &mut self.bodies,
            &mut self.colliders,
            &mut self.impulse_joints,
            &mut self.multibody_joints,
            &mut self.soft_bodies,
            &mut self.ccd_solver,
            &Hooks { entities, ragdolls: &self.ragdolls, passes: &passes, loads: &self.loads, spins: &spins },
            &events,
        );
        passes.end(&mut self.colliders);
        self.collect_contacts(events);
        self.release_loads();
        let mut broken = self.pipeline.0.quarantine().bodies().to_vec();
        broken.extend(self.islands.active_bodies().filter(|&handle| !is_sane(&self.bodies[handle])));
        broken.into_iter().for_each(|handle| self.recover(handle));
        self.stop_glances(&glances, gravity * dt);
        self.stop_crossings(&fast, &parameters, entities);
        self.return_spins(spins, dt);
    }

    /// For a body whose numbers have overflowed, which rapier disables. Its joints break, and it starts from rest.
    fn recover(&mut self, handle: RigidBodyHandle) {
        self.bodies[handle].set_enabled(true);
        self.bodies[handle].set_vels(RigidBodyVelocity::zero(), true);
        let Owner { entity, bone: None } = Owner::from_user_data(self.bodies[handle].user_data) else { return };
        for joint in self.impulse_joints.attached_joints(handle).map(|(_, _, joint, _)| joint).collect::<Vec<_>>() {
            self.impulse_joints.remove(joint, true).iter().for_each(|joint| self.joints.forget(joint));
        }
        self.members.renew(entity);
    }
}
