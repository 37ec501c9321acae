//! Where rapier asks which pairs meet, and how.
//!
//! It asks only of colliders that have hooks, and then works their contacts out afresh in every step.

use rapier3d::prelude::*;

use super::owner::Owner;
use super::ragdoll::{Ragdolls, is_stepped_over};
use super::seams::Seams;
use crate::world::entities::Entities;

/// Metres a second. A contact that closes faster has no give in it, or a bullet would sink through a thin wall.
const HARD_IMPACT: f32 = 10.0;

/// For a character's capsule and what an entity carries, which must not push that entity's own body or limbs. For a
/// solid that moves too, since a contact that is kept from step to step lets a turntable throw its load off.
pub const FILTERS: ActiveHooks = ActiveHooks::FILTER_CONTACT_PAIRS.union(ActiveHooks::FILTER_INTERSECTION_PAIR);

pub struct Hooks<'a>(pub &'a Entities, pub &'a Ragdolls, pub &'a Seams);

impl Hooks<'_> {
    fn lets_meet(&self, pair: &PairFilterContext) -> bool {
        let [a, b] = [pair.collider1, pair.collider2].map(|handle| Owner::of(&pair.colliders[handle]));
        let is_carried_by = |below: Owner, above: Owner| {
            below.bone.is_none()
                && self.0.is_alive(below.entity)
                && self.0.lineage(below.entity).any(|link| link == above.entity)
        };
        !is_carried_by(a, b) && !is_carried_by(b, a) && self.1.let_meet(a, b)
    }
}

/// A fast body is swept against where others end the step, and so would run into the back of a bat that has struck it.
fn is_swept_ahead_of(body: &RigidBody, bat: &RigidBody) -> bool {
    let way = body.next_position().translation - body.translation();
    body.is_dynamic()
        && bat.soft_ccd_prediction() > 0.0
        && way.dot(bat.linvel()) > 0.0
        && way.dot(body.center_of_mass() - bat.translation()) > 0.0
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let bodies = pair.rigid_body1.zip(pair.rigid_body2).map(|(a, b)| (&pair.bodies[a], &pair.bodies[b]));
        let is_struck = bodies.is_some_and(|(a, b)| is_swept_ahead_of(a, b) || is_swept_ahead_of(b, a));
        let is_passed = is_stepped_over(pair) || self.2.has(pair.collider1, pair.collider2);
        (!is_struck && !is_passed && self.lets_meet(pair)).then(SolverFlags::default)
    }

    fn filter_intersection_pair(&self, pair: &PairFilterContext) -> bool {
        self.lets_meet(pair)
    }

    fn modify_solver_contacts(&self, pair: &mut ContactModificationContext) {
        let velocity = |body: Option<RigidBodyHandle>| body.map_or(Vector::ZERO, |body| pair.bodies[body].linvel());
        let closing = velocity(pair.rigid_body1) - velocity(pair.rigid_body2);
        if let Some(manifold) = pair.rigid_mut().filter(|manifold| closing.dot(*manifold.normal) > HARD_IMPACT) {
            // Rapier's contacts are springs once they overlap, and rigid until then.
            manifold.solver_contacts.iter_mut().for_each(|contact| contact.dist = contact.dist.max(0.002));
        }
    }
}
