//! What rapier gets wrong for small balls, whose paths players can judge by eye.

mod glances;
mod spin;

use std::collections::BTreeMap;

use rapier3d::prelude::*;

use super::owner::Owner;
use super::simulation::{Simulation, collider_pose};
use crate::world::EntityRef;
pub use spin::{Spins, defer_friction};

/// A spherical body with no joint.
#[derive(Clone, Copy)]
pub struct Ball {
    entity: EntityRef,
    body: RigidBodyHandle,
    collider: ColliderHandle,
}

impl Simulation {
    fn ball(&self, handle: RigidBodyHandle) -> Option<Ball> {
        // Only spheres may turn fast.
        let body = self.bodies.get(handle).filter(|body| body.is_fast_rotation_allowed() && body.is_dynamic())?;
        let (Owner { entity, bone }, &collider) = (Owner::from_user_data(body.user_data), body.colliders().first()?);
        let is_free = bone.is_none() && self.impulse_joints.attached_joints(handle).next().is_none();
        (is_free && !self.colliders[collider].is_sensor()).then_some(Ball { entity, body: handle, collider })
    }

    /// Before a step. Rapier lists what the cart has just woken only in the step.
    pub(super) fn moving_balls(&mut self) -> Vec<Ball> {
        let pushed = std::mem::take(&mut self.members.pushed);
        let pushed = pushed.into_iter().filter_map(|entity| Some(self.members.get(entity)?.handle));
        let balls = self.islands.active_bodies().chain(pushed).filter_map(|handle| self.ball(handle));
        balls.map(|ball| (ball.entity, ball)).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// Where its body has it now.
    fn collider_place(&self, collider: &Collider) -> Pose {
        collider.parent().map_or(*collider.position(), |body| collider_pose(collider, self.bodies[body].position()))
    }

    /// With its collider, or the search for seams would take this for a teleport.
    fn move_ball(&mut self, ball: Ball, pose: Pose) {
        self.bodies[ball.body].set_position(pose, false);
        let place = self.collider_place(&self.colliders[ball.collider]);
        self.colliders[ball.collider].set_position(place);
    }
}
