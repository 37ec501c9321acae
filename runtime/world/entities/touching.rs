//! Tags, and the boxes by which entities touch.

use crate::assets::scene::Collider;
use crate::mesh::Aabb;
use crate::world::{EntityRef, Transforms, World};

/// Boxes that overlap by less than this many metres only touch: 0.1 + 0.2 is not quite 0.3.
const TOUCHING: f32 = 1e-5;

impl World {
    pub fn add_tag(&mut self, entity: EntityRef, tag: &str) {
        self.entities.add_tag(entity, tag);
        self.solids.note_tag(entity, tag);
        self.physics.note_tag(entity, tag);
    }

    pub fn remove_tag(&mut self, entity: EntityRef, tag: &str) {
        self.entities.remove_tag(entity, tag);
        self.solids.note_tag(entity, tag);
        self.physics.note_tag(entity, tag);
    }

    pub fn set_hitbox(&mut self, entity: EntityRef, hitbox: Option<Aabb>) {
        self.entities[entity].hitbox = hitbox;
        self.note_reshaped(entity);
    }

    pub fn set_collider(&mut self, entity: EntityRef, collider: Collider) {
        self.entities[entity].collider = collider;
        self.note_reshaped(entity);
    }

    /// The hitbox, else the box around the model at rest, in the entity's own frame.
    pub fn local_box(&self, entity: EntityRef) -> Option<Aabb> {
        let body = &self.entities[entity];
        body.hitbox.or_else(|| Some(body.figure.as_ref()?.model.bounds).filter(|bounds| !bounds.is_empty()))
    }

    /// The others, with that tag if one is given, whose boxes overlap this entity's. In id order.
    pub fn overlapping(&mut self, entity: EntityRef, tag: Option<&str>) -> Vec<EntityRef> {
        if self.local_box(entity).is_none() {
            return Vec::new();
        }
        let own = self.bounds(entity);
        self.solids_where(own, tag, |other| other.entity != entity && overlap(own, other.bounds))
    }
}

fn overlap(a: Aabb, b: Aabb) -> bool {
    (a.min + TOUCHING).cmplt(b.max).all() && (b.min + TOUCHING).cmplt(a.max).all()
}
