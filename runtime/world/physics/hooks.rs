//! Where rapier asks which pairs meet, and how.
//!
//! It asks only of colliders that have hooks, and then works their contacts out afresh in every step.

use rapier3d::parry::query;
use rapier3d::prelude::*;

use super::balls::{Spins, defer_friction};
use super::loads::Loads;
use super::owner::Owner;
use super::passes::Passes;
use super::ragdoll::{Ragdolls, is_stepped_over};
use crate::world::entities::Entities;

/// Metres a second. A contact that closes faster has no give in it, or a bullet would sink through a thin wall.
const HARD_IMPACT: f32 = 10.0;

/// For a character's capsule and what an entity carries, which must not push that entity's own body or limbs. For a
/// solid that moves too, since a contact that is kept from step to step lets a turntable throw its load off.
pub const FILTERS: ActiveHooks = ActiveHooks::FILTER_CONTACT_PAIRS.union(ActiveHooks::FILTER_INTERSECTION_PAIR);

pub struct Hooks<'a> {
    pub entities: &'a Entities,
    pub ragdolls: &'a Ragdolls,
    pub passes: &'a Passes,
    pub loads: &'a Loads,
    pub spins: &'a Spins,
}

/// Nothing meets what it carries, and ragdolls have their own say.
pub fn lets_meet(entities: &Entities, ragdolls: &Ragdolls, [a, b]: [Owner; 2]) -> bool {
    let is_carried_by = |below: Owner, above: Owner| {
        below.bone.is_none()
            && entities.is_alive(below.entity)
            && entities.lineage(below.entity).any(|link| link == above.entity)
    };
    !is_carried_by(a, b) && !is_carried_by(b, a) && ragdolls.let_meet(a, b)
}

fn owners(pair: &PairFilterContext) -> [Owner; 2] {
    [pair.collider1, pair.collider2].map(|handle| Owner::of(&pair.colliders[handle]))
}

/// A fast body is swept against where others end the step, and so would run into the back of a bat that has struck it.
fn is_swept_ahead_of(body: &RigidBody, bat: &RigidBody) -> bool {
    let way = body.next_position().translation - body.translation();
    body.is_dynamic()
        && bat.soft_ccd_prediction() > 0.0
        && way.dot(bat.linvel()) > 0.0
        && way.dot(body.center_of_mass() - bat.translation()) > 0.0
}

/// The same for a slower solid, which is thin enough to end the step beyond where a small body began it.
fn is_overtaken(pair: &PairFilterContext, colliders: [ColliderHandle; 2]) -> Option<bool> {
    let [own, bat] = colliders.map(|handle| &pair.colliders[handle]);
    let (body, solid) = (&pair.bodies[own.parent()?], &pair.bodies[bat.parent()?]);
    let [way, travel] = [body, solid].map(|it| it.next_position().translation - it.translation());
    (body.is_dynamic() && solid.is_kinematic() && way.dot(travel) > 0.0).then_some(())?;
    let near = query::contact(bat.position(), bat.shape(), own.position(), own.shape(), travel.length()).ok()??;
    Some(way.dot(near.normal1) > 0.0 && travel.dot(near.normal1) > near.dist + own.shape().ccd_thickness())
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let bodies = pair.rigid_body1.zip(pair.rigid_body2).map(|(a, b)| (&pair.bodies[a], &pair.bodies[b]));
        let is_struck = bodies.is_some_and(|(a, b)| is_swept_ahead_of(a, b) || is_swept_ahead_of(b, a))
            || [[pair.collider1, pair.collider2], [pair.collider2, pair.collider1]]
                .into_iter()
                .any(|colliders| is_overtaken(pair, colliders) == Some(true));
        let is_passed = is_stepped_over(pair) || self.passes.has(pair.collider1, pair.collider2);
        // Nothing moves a character's capsule, so it would hold down the body that it stands on. They still touch.
        let [a, b] = owners(pair);
        let is_ridden = self.loads.stands_on(a, b) || self.loads.stands_on(b, a);
        let flags = if is_ridden { SolverFlags::empty() } else { SolverFlags::default() };
        (!is_struck && !is_passed && lets_meet(self.entities, self.ragdolls, [a, b])).then_some(flags)
    }

    fn filter_intersection_pair(&self, pair: &PairFilterContext) -> bool {
        lets_meet(self.entities, self.ragdolls, owners(pair))
    }

    fn modify_solver_contacts(&self, pair: &mut ContactModificationContext) {
        let velocity = |body: Option<RigidBodyHandle>| body.map_or(Vector::ZERO, |body| pair.bodies[body].linvel());
        let closing = velocity(pair.rigid_body1) - velocity(pair.rigid_body2);
        let has_spin = [pair.collider1, pair.collider2].into_iter().any(|it| self.spins.has(&pair.colliders[it]));
        let Some(manifold) = pair.rigid_mut() else { return };
        if has_spin {
            defer_friction(manifold);
        }
        if closing.dot(*manifold.normal) > HARD_IMPACT {
            // Rapier's contacts are springs once they overlap, and rigid until then.
            manifold.solver_contacts.iter_mut().for_each(|contact| contact.dist = contact.dist.max(0.002));
        }
    }
}
