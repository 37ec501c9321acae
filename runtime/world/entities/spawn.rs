//! How entities come and go: one at a time, or a scene at once.

use crate::assets::scene::{EntitySpec, Parent, Scene};
use crate::source::{Document, Faults, Spot, limits, suggest};
use crate::world::{Entity, EntityRef, Transform, World};

/// Collects the faults of names that can be looked up only when the entity is made.
pub struct Lookups<'a> {
    pub document: &'a Document,
    pub faults: Faults,
}

impl Lookups<'_> {
    pub fn at<T>(&mut self, spot: Spot, result: Result<T, String>) -> Option<T> {
        self.faults.keep(result.map_err(|message| self.document.fault(spot, message)))
    }
}

impl World {
    /// Makes one entity, or none and all the reasons.
    pub fn spawn(&mut self, spec: &EntitySpec, document: &Document) -> Result<EntityRef, Faults> {
        let mut lookups = Lookups { document, faults: Faults::default() };
        let entity = self.make(spec, &mut lookups)?;
        self.attach(entity, spec, &mut lookups);
        if lookups.faults.has_errors() {
            self.entities.retire(entity);
            self.remove(entity);
            return Err(lookups.faults);
        }
        self.trace("spawn");
        Ok(entity)
    }

    /// Replaces every entity with the scene's, which it returns in order.
    pub fn enter_scene(&mut self, name: Option<&str>, scene: &Scene) -> Result<Vec<EntityRef>, Faults> {
        self.entities.refs().into_iter().for_each(|entity| self.retire(entity));
        self.remove_despawned();
        self.physics.leave_scene();
        self.scene.name = name.map(Into::into);
        self.scene.last_earlier_id = self.entities.last_id;
        self.trace("scene_load");
        self.enter_view(&scene.view);

        let mut lookups = Lookups { document: &scene.document, faults: Faults::default() };
        let made: Vec<EntityRef> =
            scene.entities.iter().map(|spec| self.make(spec, &mut lookups)).collect::<Result<_, _>>()?;
        for (&entity, spec) in made.iter().zip(&scene.entities) {
            self.attach(entity, spec, &mut lookups);
        }
        if lookups.faults.has_errors() { Err(lookups.faults) } else { Ok(made) }
    }

    /// All of an entity that depends on no other.
    fn make(&mut self, spec: &EntitySpec, lookups: &mut Lookups) -> Result<EntityRef, Faults> {
        if self.entities.taken() >= limits::ENTITIES {
            let limit = limits::ENTITIES;
            return Err(format!("there would be more than the limit of {limit} live entities; despawn some").into());
        }
        let transform = Transform { position: spec.position, rotation_deg: spec.rotation_deg, scale: spec.scale };
        let kind = self.entities.shared_kind(spec.kind_name());
        let entity = self.entities.insert(Entity::new(spec.name.as_deref().map(Into::into), kind, transform));
        spec.tags.iter().for_each(|tag| self.add_tag(entity, tag));
        self.set_hitbox(entity, spec.hitbox);
        self.set_collider(entity, spec.collider);
        if let Some((body, spot)) = &spec.body {
            lookups.at(*spot, self.set_body(entity, Some(body.clone())));
        }
        self.entities[entity].visible = spec.visible;
        self.dress_new(entity, spec, lookups);
        self.give_look(entity, &spec.look);
        self.start_animation(entity, spec, lookups);
        Ok(entity)
    }

    fn attach(&mut self, entity: EntityRef, spec: &EntitySpec, lookups: &mut Lookups) {
        if let Some((parent, spot)) = &spec.parent {
            let found = match parent {
                Parent::Id(id) => self.entities.with_id(*id).ok_or_else(|| "that entity has been despawned".into()),
                Parent::Name(name) => self.entity_named(name),
            };
            if lookups.at(*spot, found.and_then(|parent| self.set_parent(entity, Some(parent)))).is_none() {
                return;
            }
        }
        if let Some(bone) = &spec.bone {
            lookups.at(bone.spot, self.set_bone(entity, Some(&bone.name)));
        }
    }

    pub fn entity_named(&self, name: &str) -> Result<EntityRef, String> {
        self.entities
            .find(name)
            .ok_or_else(|| format!("no entity is named {name:?}{}", suggest(name, self.entities.names())))
    }

    /// The entity is dead at once, and goes with its children in step 5.
    pub fn despawn(&mut self, entity: EntityRef) {
        self.retire(entity);
        self.trace("despawn");
    }

    fn retire(&mut self, entity: EntityRef) {
        if self.entities.retire(entity) {
            self.entities.despawned.push(entity);
            self.release_watchers(entity);
        }
    }

    pub fn remove_despawned(&mut self) {
        let mut next = 0;
        while let Some(&entity) = self.entities.despawned.get(next) {
            self.entities.children(entity).collect::<Vec<_>>().into_iter().for_each(|child| self.despawn(child));
            next += 1;
        }
        for entity in std::mem::take(&mut self.entities.despawned) {
            self.remove(entity);
            self.entities.departed.push(entity);
        }
    }

    /// Lets go of all that refers to the entity.
    fn remove(&mut self, entity: EntityRef) {
        self.forget_wearer(entity);
        if let Some(parent) = self.entities[entity].parent {
            self.entities[parent].children.remove(&entity);
        }
        for child in std::mem::take(&mut self.entities[entity].children) {
            self.entities[child].parent = None;
        }
        self.entities.riders.remove(&entity);
        self.note_reshaped(entity);
        self.remove_character(entity);
        self.entities.free(entity);
    }
}
