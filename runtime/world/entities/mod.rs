//! All the entities: a slab, with indexes by id, name and tag.

mod entity;
mod hierarchy;
mod inherited;
mod recent_moves;
mod spawn;
mod touching;
mod transforms;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

pub use entity::{Entity, EntityRef, Transform, label};
pub(super) use hierarchy::TOO_FAR;
pub use inherited::{Identity, Inherited};
pub use spawn::Lookups;
pub use transforms::Transforms;

/// A cart that makes up names without end must not fill the memory.
const MOST_FORMER: usize = 4096;

/// The entities that share each name or tag.
#[derive(Clone, Debug, Default)]
pub(super) struct Groups {
    living: BTreeMap<Arc<str>, BTreeSet<EntityRef>>,
    /// The words whose last member has left at some time.
    former: BTreeSet<Arc<str>>,
}

impl Groups {
    /// Returns the group's own copy of the word, so that a crowd shares one.
    pub fn join(&mut self, word: &str, entity: EntityRef) -> Arc<str> {
        let word = self.living.get_key_value(word).map_or_else(|| word.into(), |(shared, _)| shared.clone());
        self.living.entry(word.clone()).or_default().insert(entity);
        word
    }

    pub fn leave(&mut self, word: &str, entity: EntityRef) {
        if self.living.get_mut(word).is_some_and(|group| group.remove(&entity) && group.is_empty())
            && let Some((word, _)) = self.living.remove_entry(word)
            && self.former.len() < MOST_FORMER
        {
            self.former.insert(word);
        }
    }

    /// Once there are too many words to keep, none is ruled out.
    fn may_have_had(&self, word: &str) -> bool {
        self.living.contains_key(word) || self.former.contains(word) || self.former.len() == MOST_FORMER
    }

    pub fn members(&self, word: &str) -> impl Iterator<Item = EntityRef> + use<'_> {
        self.living.get(word).into_iter().flatten().copied()
    }
}

/// Indexing reaches a despawned entity until it goes, and panics after that: use [`Self::get`] on a kept reference.
#[derive(Clone, Debug, Default)]
pub struct Entities {
    slots: Vec<Option<Entity>>,
    /// For each slot, a number that changes whenever what is in it may have.
    revisions: Vec<u32>,
    free_slots: Vec<u32>,
    /// By id. Entities that have gone are swept out now and then.
    order: Vec<EntityRef>,
    pub(super) last_id: u64,
    living: usize,
    names: Groups,
    tags: Groups,
    /// The entities that show each model, up close or from afar.
    pub(super) by_model: Groups,
    /// The entities that ride a bone.
    pub(super) riders: BTreeSet<EntityRef>,
    /// One copy of each kind's name.
    kinds: BTreeSet<Arc<str>>,
    /// Despawned, and to go in step 5.
    pub(super) despawned: Vec<EntityRef>,
    /// Gone, and still known to Lua.
    pub departed: Vec<EntityRef>,
}

impl Entities {
    /// The entity, if it is alive.
    #[inline]
    pub fn get(&self, entity: EntityRef) -> Option<&Entity> {
        self.slots.get(entity.slot as usize)?.as_ref().filter(|found| found.id == entity.id && found.alive)
    }

    pub fn is_alive(&self, entity: EntityRef) -> bool {
        self.get(entity).is_some()
    }

    /// How many are alive.
    pub fn count(&self) -> usize {
        self.living
    }

    /// How many have ever been despawned.
    pub(super) fn despawn_count(&self) -> u64 {
        self.last_id - self.living as u64
    }

    /// The living entities, in id order.
    pub fn iter(&self) -> impl Iterator<Item = (EntityRef, &Entity)> {
        self.order.iter().filter_map(|&entity| Some((entity, self.get(entity)?)))
    }

    pub fn refs(&self) -> Vec<EntityRef> {
        self.iter().map(|(entity, _)| entity).collect()
    }

    /// The oldest living entity of that name.
    pub fn find(&self, name: &str) -> Option<EntityRef> {
        self.names.members(name).next()
    }

    pub fn with_id(&self, id: u64) -> Option<EntityRef> {
        let index = self.order.binary_search_by_key(&id, |entity| entity.id).ok()?;
        Some(self.order[index]).filter(|&entity| self.is_alive(entity))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.living.keys().map(|name| &**name)
    }

    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.tags.living.keys().map(|tag| &**tag)
    }

    /// False only if no entity has had the name so far.
    pub(super) fn may_have_named(&self, name: &str) -> bool {
        self.names.may_have_had(name)
    }

    /// False only if no entity has had the tag so far.
    pub(super) fn may_have_tagged(&self, tag: &str) -> bool {
        self.tags.may_have_had(tag)
    }

    pub(super) fn has_had_kind(&self, kind: &str) -> bool {
        self.kinds.contains(kind)
    }

    /// In id order.
    pub fn tagged(&self, tag: &str) -> impl Iterator<Item = EntityRef> + use<'_> {
        self.tags.members(tag)
    }

    /// In id order.
    pub fn children(&self, entity: EntityRef) -> impl Iterator<Item = EntityRef> {
        self[entity].children.iter().copied().filter(|&child| self.is_alive(child))
    }

    /// The entity, its parent, and so on up to a root.
    pub fn lineage(&self, entity: EntityRef) -> impl Iterator<Item = EntityRef> {
        std::iter::successors(Some(entity), |&below| self[below].parent)
    }

    pub(super) fn add_tag(&mut self, entity: EntityRef, tag: &str) {
        if !self[entity].has_tag(tag) {
            let tag = self.tags.join(tag, entity);
            self[entity].tags.push(tag);
        }
    }

    pub(super) fn remove_tag(&mut self, entity: EntityRef, tag: &str) {
        self.tags.leave(tag, entity);
        self[entity].tags.retain(|own| **own != *tag);
    }

    /// Every entity's slot is below this.
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// The living entity in a slot.
    pub fn in_slot(&self, slot: usize) -> Option<(EntityRef, &Entity)> {
        let body = self.slots[slot].as_ref().filter(|body| body.alive)?;
        Some((EntityRef { id: body.id, slot: slot as u32 }, body))
    }

    /// By slot. With a copy of these, a cache outside the world can find what has changed since.
    pub fn revisions(&self) -> &[u32] {
        &self.revisions
    }

    #[inline]
    fn note_change(&mut self, entity: EntityRef) {
        let revision = &mut self.revisions[entity.slot as usize];
        *revision = revision.wrapping_add(1);
    }

    pub(super) fn shared_kind(&mut self, kind: &str) -> Arc<str> {
        self.kinds.get(kind).cloned().unwrap_or_else(|| {
            let kind = Arc::<str>::from(kind);
            self.kinds.insert(kind.clone());
            kind
        })
    }

    /// How many slots are taken, by the despawned too.
    pub(super) fn taken(&self) -> usize {
        self.slots.len() - self.free_slots.len()
    }

    pub(super) fn insert(&mut self, mut body: Entity) -> EntityRef {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.revisions.push(0);
            self.slots.len() as u32 - 1
        });
        self.last_id += 1;
        let entity = EntityRef { id: self.last_id, slot };
        body.id = entity.id;
        body.name = body.name.map(|name| self.names.join(&name, entity));
        self.slots[slot as usize] = Some(body);
        self.note_change(entity);
        self.order.push(entity);
        self.living += 1;
        entity
    }

    /// Hides the entity from every lookup. Returns false if it was hidden already.
    pub(super) fn retire(&mut self, entity: EntityRef) -> bool {
        let Some(body) = self.slots[entity.slot as usize].as_mut().filter(|body| body.id == entity.id && body.alive)
        else {
            return false;
        };
        body.alive = false;
        body.name.iter().for_each(|name| self.names.leave(name, entity));
        body.tags.iter().for_each(|tag| self.tags.leave(tag, entity));
        self.living -= 1;
        self.note_change(entity);
        true
    }

    pub(super) fn free(&mut self, entity: EntityRef) {
        self.slots[entity.slot as usize] = None;
        self.free_slots.push(entity.slot);
        if self.order.len() > self.taken() + self.taken() / 4 + 16 {
            let slots = &self.slots;
            self.order.retain(|kept| slots[kept.slot as usize].as_ref().is_some_and(|body| body.id == kept.id));
        }
    }
}

const GONE: &str = "a reference to an entity that has gone was not checked";

impl Index<EntityRef> for Entities {
    type Output = Entity;

    #[inline]
    fn index(&self, entity: EntityRef) -> &Entity {
        self.slots[entity.slot as usize].as_ref().filter(|body| body.id == entity.id).expect(GONE)
    }
}

impl IndexMut<EntityRef> for Entities {
    #[inline]
    fn index_mut(&mut self, entity: EntityRef) -> &mut Entity {
        self.note_change(entity);
        self.slots[entity.slot as usize].as_mut().filter(|body| body.id == entity.id).expect(GONE)
    }
}
