//! What began to touch in the last step, and who sees that when. As with animation events, `game`'s callbacks and the
//! kinds each see a contact once, even if a pause comes between them.

use glam::Vec3;
use parking_lot::Mutex;
use rapier3d::parry::query;
use rapier3d::prelude::*;

use super::from_vector;
use super::owner::Owner;
use super::simulation::Simulation;
use crate::world::{EntityRef, World};

/// Metres. Colliders this near touch, even if neither pushes.
const TOUCHING: f32 = 0.002;
/// Metres a second. What still closes faster has its blow to come.
const CLOSING: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub entity: EntityRef,
    pub other: EntityRef,
    pub point: Vec3,
    /// From `other` toward `entity`.
    pub normal: Vec3,
    /// Newton-seconds along the normal.
    pub impulse: f32,
}

#[derive(Clone, Default)]
pub struct Contacts {
    /// Each from both sides, sorted by entity once the tick's steps are over.
    began: Vec<Contact>,
    /// Pairs that rapier expects to touch, and that have not yet.
    approaching: Vec<[ColliderHandle; 2]>,
    /// Pairs that were touching when one of them was given a new collider.
    lasting: Vec<[EntityRef; 2]>,
    /// What characters have begun to push since the last step. It is gone before rapier can see the touch.
    pushed: Vec<Contact>,
    game_has_seen: bool,
    kinds_have_seen: bool,
}

impl Contacts {
    pub fn begin_tick(&mut self) {
        self.began.clear();
        self.began.append(&mut self.pushed);
        self.lasting.sort_unstable();
        (self.game_has_seen, self.kinds_have_seen) = (false, false);
    }

    /// A character pushes a body in this tick, which is reported if it `is_new` and at no other time.
    pub fn note_push(&mut self, contact: Contact, is_new: bool) {
        let Contact { entity, other, normal, .. } = contact;
        self.lasting.push([entity.min(other), entity.max(other)]);
        if is_new {
            self.pushed.extend([contact, Contact { entity: other, other: entity, normal: 0.0 - normal, ..contact }]);
        }
    }

    pub fn pause(&mut self) {
        self.game_has_seen = true;
    }

    /// `normal` points from the first toward the second.
    fn add(&mut self, [first, second]: [&Collider; 2], point: Vector, normal: Vector, impulse: f32) {
        let (other, entity) = (Owner::of(first).entity, Owner::of(second).entity);
        let (point, normal) = (from_vector(point) + 0.0, from_vector(normal) + 0.0);
        if entity != other && self.lasting.binary_search(&[entity.min(other), entity.max(other)]).is_err() {
            self.began.push(Contact { entity, other, point, normal, impulse });
            self.began.push(Contact { entity: other, other: entity, point, normal: 0.0 - normal, impulse });
        }
    }
}

/// The pairs that start in one step.
#[derive(Default)]
pub struct Events(Mutex<Vec<CollisionEvent>>);

impl EventHandler for Events {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        if event.started() {
            self.0.lock().push(event);
        }
    }

    fn handle_contact_force_event(&self, _: Real, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: Real) {}

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

impl Simulation {
    pub(super) fn collect_contacts(&mut self, events: Events) {
        let mut approaching = std::mem::take(&mut self.contacts.approaching);
        for event in events.0.into_inner() {
            let pair = [event.collider1(), event.collider2()];
            if event.sensor() { self.add_overlap(pair) } else { approaching.push(pair) }
        }
        approaching.retain(|&pair| self.is_still_approaching(pair) == Some(true));
        self.contacts.approaching = approaching;
    }

    /// Before a collider is replaced, so that what it touches is not reported again.
    pub(super) fn note_lasting_contacts(&mut self, collider: ColliderHandle) {
        let touching =
            self.narrow_phase.contact_pairs_with(collider).filter(|pair| pair.total_impulse_magnitude() > 0.0);
        let overlapping = self.narrow_phase.intersection_pairs_with(collider).filter(|&(.., overlaps)| overlaps);
        for (a, b) in touching.map(|pair| (pair.collider1, pair.collider2)).chain(overlapping.map(|(a, b, _)| (a, b))) {
            if let [Some(a), Some(b)] = [a, b].map(|it| self.colliders.get(it).map(|it| Owner::of(it).entity)) {
                self.contacts.lasting.push([a.min(b), a.max(b)]);
            }
        }
    }

    /// Adds the contact if the pair has touched.
    fn is_still_approaching(&mut self, [a, b]: [ColliderHandle; 2]) -> Option<bool> {
        // The search goes through the pairs of the first, and a floor has very many.
        let is_dynamic = self.bodies.get(self.colliders.get(a)?.parent()?)?.is_dynamic();
        let (first, second) = if is_dynamic { (a, b) } else { (b, a) };
        let pair = self.narrow_phase.contact_pair(first, second)?;

        let colliders = [self.colliders.get(pair.collider1)?, self.colliders.get(pair.collider2)?];
        let velocity = |side: usize, at| colliders[side].parent().map(|body| self.bodies[body].velocity_at_point(at));
        let (mut impulse, mut gap, mut is_closing) = (0.0, f32::MAX, false);
        let (mut weight, mut point, mut normal) = (0.0, Vector::ZERO, Vector::ZERO);
        for manifold in pair.solver_manifolds() {
            for contact in &manifold.data.solver_contacts {
                let (on_first, on_second) = manifold.data.solver_contact_world_points(contact, &self.bodies);
                let own = manifold.points.get(contact.contact_indices()[0] as usize)?.data.impulse;
                let share = own.max(1e-9);
                (impulse, gap) = (impulse + own, gap.min((on_second - on_first).dot(manifold.data.normal)));
                let closing = (velocity(0, on_first)? - velocity(1, on_second)?).dot(manifold.data.normal);
                is_closing |= closing > CLOSING && !manifold.data.solver_flags.is_empty();
                // What has bounced has left the point already, so it is taken on a solid if there is one.
                let at = match manifold.data.relative_dominance {
                    0 => on_first.midpoint(on_second),
                    1.. => on_first,
                    _ => on_second,
                };
                (weight, point, normal) = (weight + share, point + at * share, normal + manifold.data.normal * share);
            }
        }
        if impulse == 0.0 && (gap > TOUCHING || is_closing) {
            return Some(weight > 0.0);
        }
        self.contacts.add(colliders, point / weight, (normal / weight).normalize_or(Vector::Y), impulse);
        Some(false)
    }

    pub(super) fn add_overlap(&mut self, [a, b]: [ColliderHandle; 2]) {
        let (Some(a), Some(b)) = (self.colliders.get(a), self.colliders.get(b)) else { return };
        // What is fast may be through the sensor already.
        let (point, normal) = match query::contact(a.position(), a.shape(), b.position(), b.shape(), 1.0) {
            Ok(Some(contact)) => (contact.point1.midpoint(contact.point2), contact.normal1),
            _ => (if a.is_sensor() { a.translation() } else { b.translation() }, b.translation() - a.translation()),
        };
        self.contacts.add([a, b], point, normal.normalize_or(Vector::Y), 0.0);
    }
}

impl World {
    /// Leaves one contact for two entities, which several limbs or steps may have made, and traces it.
    pub(super) fn end_contacts(&mut self) {
        let Some(simulation) = self.physics.simulation_mut() else { return };
        simulation.contacts.lasting.clear();
        let began = &mut simulation.contacts.began;
        began.sort_by(|a, b| (a.entity, a.other).cmp(&(b.entity, b.other)).then(b.impulse.total_cmp(&a.impulse)));
        began.dedup_by(|next, hardest| {
            let is_same = (next.entity, next.other) == (hardest.entity, hardest.other);
            hardest.impulse += if is_same { next.impulse } else { 0.0 };
            is_same
        });
        for _ in 0..began.len() / 2 {
            self.trace("contact");
        }
    }

    /// After the kinds have had their turn in a tick, or have missed it.
    pub fn end_kind_contacts(&mut self) {
        let have_updated = self.kinds_are_updating();
        if let Some(simulation) = self.physics.simulation_mut() {
            simulation.contacts.kinds_have_seen |= have_updated;
        }
    }

    /// For the callback that is running, in the order of the others' ids. Those that have gone since are left out.
    pub fn new_contacts(&self, entity: EntityRef) -> impl Iterator<Item = &Contact> {
        let is_new = |contacts: &&Contacts| {
            !if self.kinds_are_updating() { contacts.kinds_have_seen } else { contacts.game_has_seen }
        };
        let contacts = self.physics.simulation().map(|simulation| &simulation.contacts).filter(is_new);
        let began = contacts.map_or(&[][..], |contacts| &contacts.began);
        let from_its_first = &began[began.partition_point(|contact| contact.entity < entity)..];
        let own = from_its_first.iter().take_while(move |contact| contact.entity == entity);
        own.filter(|contact| self.entities.is_alive(contact.other))
    }
}
