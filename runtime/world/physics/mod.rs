//! Rigid bodies and joints, on rapier.
//!
//! There is no [`Simulation`] until a cart has a body, so one with none pays nothing. From then on a change to an
//! entity that takes part only queues it. Step 5 copies the queued entities into the simulation, steps that, and copies
//! the bodies that are awake back into their entities.
//!
//! Two things in rapier use the system's trigonometry, and would make runs differ between systems: angular limits, which
//! must go through [`limits::repeatable`]; and summed or meshed inertias, so a rigid body has one collider, and a
//! hull's mass is worked out here.

mod balls;
mod bodies;
mod contacts;
mod crossings;
mod hooks;
mod hull;
mod joints;
mod limits;
mod loads;
mod members;
mod outlines;
mod owner;
mod passes;
mod pushing;
mod ragdoll;
mod seams;
mod shapes;
mod simulation;

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};
use rapier3d::math::{Pose, Rotation, Vector};

use super::solids::CHARACTER;
use super::{EntityRef, World};
pub use contacts::Contact;
pub use joints::{JointKind, JointSpec, Motor};
pub use loads::Footfall;
pub use outlines::Outlined;
pub use ragdoll::{Lying, RagdollSpec, USUAL_RECOVERY};
use simulation::Simulation;

const ABSENT: &str = "this player has no physics; export the game again, for one that has";

/// Seconds. A longer tick, at a low tick rate or a high time scale, is split into steps.
const LONGEST_STEP: f64 = 1.0 / 50.0;
/// Past this many in a tick, physics falls behind the clock.
const MOST_STEPS: f64 = 64.0;
/// Seconds. A shorter tick counts as a pause.
const SHORTEST_STEP: f64 = 1e-6;

#[derive(Clone)]
pub struct Physics {
    gravity: DVec3,
    simulation: Option<Box<Simulation>>,
    /// Counts the joints of all scenes, so that a number never names two.
    last_joint: u64,
}

impl Default for Physics {
    fn default() -> Self {
        Self { gravity: DVec3::new(0.0, -9.81, 0.0), simulation: None, last_joint: 0 }
    }
}

impl Physics {
    /// In metres a second squared.
    pub fn gravity(&self) -> DVec3 {
        self.gravity
    }

    pub(super) fn collider_count(&self) -> usize {
        self.simulation().map_or(0, |simulation| simulation.colliders.len())
    }

    fn has_gravity(&self) -> bool {
        self.gravity.length() > 1.0
    }

    /// This and [`Self::simulation_mut`] are the only ways to rapier, so a build without the feature links none of it.
    #[inline(always)]
    fn simulation(&self) -> Option<&Simulation> {
        if cfg!(feature = "physics") { self.simulation.as_deref() } else { None }
    }

    #[inline(always)]
    fn simulation_mut(&mut self) -> Option<&mut Simulation> {
        if cfg!(feature = "physics") { self.simulation.as_deref_mut() } else { None }
    }

    /// Notes that an entity has moved, changed its shape or gone.
    #[inline]
    pub(super) fn note(&mut self, entity: EntityRef) {
        if let Some(simulation) = self.simulation_mut() {
            simulation.members.note(entity);
        }
    }

    /// Notes that an entity has gained or lost a tag.
    pub(super) fn note_tag(&mut self, entity: EntityRef, tag: &str) {
        if let Some(simulation) = self.simulation_mut().filter(|simulation| simulation.tags.group(tag).is_some()) {
            simulation.members.enrol(entity);
        }
    }

    /// Notes that an entity's next move is no motion, and must fling nothing.
    pub(super) fn note_teleport(&mut self, entity: EntityRef) {
        if let Some(simulation) = self.simulation_mut() {
            simulation.members.note_teleport(entity);
        }
    }

    /// Forgets all but gravity, once a scene's entities have gone.
    pub(super) fn leave_scene(&mut self) {
        self.simulation = None;
    }
}

impl World {
    /// The simulation, which is started if there is none, with the characters and the solids of a tag in it.
    /// Gives the group of those solids too.
    #[inline(always)]
    fn simulate_against(&mut self, tag: &str) -> Result<(&mut Simulation, rapier3d::geometry::Group), String> {
        if !cfg!(feature = "physics") {
            return Err(ABSENT.into());
        }
        let simulation = self.physics.simulation.get_or_insert_default();
        for tag in [CHARACTER, tag] {
            if simulation.tags.group(tag).is_none() {
                simulation.tags.add(Arc::from(tag))?;
                self.entities.tagged(tag).for_each(|entity| simulation.members.enrol(entity));
            }
        }
        let group = simulation.tags.group(tag).unwrap_or(rapier3d::geometry::Group::NONE);
        Ok((simulation, group))
    }

    /// Step 5, before skeletons are posed. Loading and pauses take no step, and what a cart moves in them is teleported.
    pub fn step_physics(&mut self) {
        if self.physics.simulation().is_none() {
            return;
        }
        let seconds = Some(self.clock.dt()).filter(|&dt| self.clock.tick > 0 && dt >= SHORTEST_STEP);
        self.prepare_ragdolls(seconds.unwrap_or(0.0) as f32);
        self.update_members();
        let Some(simulation) = self.physics.simulation_mut() else { return };
        let Some(seconds) = seconds else {
            simulation.pause();
            return self.show_ragdolls(0.0);
        };
        let steps = (seconds / LONGEST_STEP).ceil().min(MOST_STEPS);
        let dt = (seconds / steps).min(LONGEST_STEP) as f32;
        simulation.begin_tick(seconds as f32);
        for steps_left in (1..=steps as u32).rev() {
            let gravity = to_vector(self.physics.gravity.as_vec3());
            let Some(simulation) = self.physics.simulation_mut() else { return };
            simulation.step(dt, steps_left, gravity, &self.entities);
            self.move_bodies(dt);
        }
        self.show_ragdolls(seconds as f32);
        self.end_contacts();
    }
}

// Rapier has its own version of glam.

fn to_vector(vector: Vec3) -> Vector {
    Vector::from_array(vector.to_array())
}

fn from_vector(vector: Vector) -> Vec3 {
    Vec3::from_array(vector.to_array())
}

fn to_pose(position: Vec3, rotation: Quat) -> Pose {
    Pose::from_parts(to_vector(position), Rotation::from_array(rotation.to_array()))
}

fn from_pose(pose: &Pose) -> (Vec3, Quat) {
    (from_vector(pose.translation), Quat::from_array(pose.rotation.to_array()))
}
