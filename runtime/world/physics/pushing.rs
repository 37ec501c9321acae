//! Bodies as a character meets them: it is stopped by them, and pushes them with impulses.

use rapier3d::prelude::QueryFilter;

use super::owner::Owner;
use super::{Contact, from_vector, to_vector};
use crate::mesh::Aabb;
use crate::world::{EntityRef, World};

impl World {
    /// The loose bodies that the last step may have left in a region, without sensors and limbs.
    pub fn bodies_within(&self, region: Aabb) -> Vec<EntityRef> {
        let Some(simulation) = self.physics.simulation() else { return Vec::new() };
        let (dispatcher, filter) = (simulation.narrow_phase.query_dispatcher(), QueryFilter::default());
        let index =
            simulation.broad_phase.as_query_pipeline(dispatcher, &simulation.bodies, &simulation.colliders, filter);
        let region = rapier3d::geometry::Aabb::new(to_vector(region.min), to_vector(region.max));
        let owners = index.intersect_aabb_conservative(region).map(|(_, collider)| Owner::of(collider));
        owners
            .filter(|owner| owner.bone.is_none())
            .map(|owner| owner.entity)
            .filter(|it| self.is_loose_body(*it))
            .collect()
    }

    /// Whether it has a body that is no sensor, and that nothing carries.
    pub fn is_loose_body(&self, entity: EntityRef) -> bool {
        let own = self.entities.get(entity).filter(|own| own.alive && own.parent().is_none());
        own.and_then(|own| own.body.as_ref()).is_some_and(|body| !body.sensor)
    }

    /// Brings the body's side of a contact up to `speed`, level and away from the character, with no more than the
    /// contact's impulse. It is pushed at the height of its centre of mass, so that it turns aside but doesn't topple.
    pub fn shove(&mut self, contact: Contact, speed: f32, is_new: bool) {
        let Ok((simulation, handle)) = self.rigid_body(contact.entity) else { return };
        let (body, direction) = (&simulation.bodies[handle], contact.normal.with_y(0.0).normalize_or_zero());
        let (point, way) = (to_vector(contact.point).with_y(body.center_of_mass().y), to_vector(direction));
        let lever = (point - body.center_of_mass()).cross(way);
        let give = body.mass().recip() + lever.dot(body.mass_properties().effective_world_inv_inertia * lever);
        let impulse = ((speed - body.velocity_at_point(point).dot(way)) / give).min(contact.impulse).max(0.0);
        simulation.contacts.note_push(Contact { impulse, ..contact }, is_new);
        _ = self.impulse(contact.entity, (direction * impulse).as_dvec3(), Some(from_vector(point).as_dvec3()));
    }
}
