//! The spatial index: a tree for each tag that has been asked about, and one for queries with no tag.
//!
//! A change only queues its entity, and the next query of that tag catches up. So a cart pays for the tags that it
//! queries, in step with what has moved, and a cart that never queries pays nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::FxHashMap;

use super::geometry::bounds_of;
use super::meshes::TriangleMeshes;
use super::shape::Shape;
use super::slide::{BodyState, Obstacle};
use super::tree::{Leaf, Tree};
use crate::mesh::Aabb;
use crate::world::{EntityRef, Transforms, World};

/// Metres that a moving solid can go before the tree has to change.
const LEEWAY: f64 = 0.25;

#[derive(Clone, Default)]
pub struct Solids {
    all: Option<Group>,
    tagged: BTreeMap<Arc<str>, Group>,
    pub(super) meshes: TriangleMeshes,
    /// Goes up whenever a solid is measured or dropped.
    stamp: u64,
    /// The characters that an update has left on the ground in this tick.
    pub(super) standing: Vec<EntityRef>,
}

/// The entities with one tag. The tree's items are their slots.
#[derive(Clone, Default)]
pub struct Group {
    pub tree: Tree,
    members: FxHashMap<u32, (Leaf, Solid)>,
    /// The latest entity of each slot in `queue`.
    changed: FxHashMap<u32, EntityRef>,
    queue: Vec<u32>,
    /// Counts the changes to its solids.
    pub revision: u64,
    /// New whenever a solid comes, goes or changes, and never used twice for a tag.
    pub stamp: u64,
    /// By slot: the entity that last slid among these solids, the revision then, and how that slide left it.
    pub bodies: FxHashMap<u32, (EntityRef, u64, BodyState)>,
}

#[derive(Clone)]
pub struct Solid {
    pub entity: EntityRef,
    /// The entity's `bounds`.
    pub bounds: Aabb,
    /// `None` while it is scaled to nothing.
    pub shape: Option<Shape>,
    /// New whenever it may have changed.
    pub stamp: u64,
    /// The revision of its last move, and its shape's `to_local` before that.
    moved: Option<(u64, DAffine3)>,
}

impl Solid {
    /// The solid as a body sees it that last slid at `revision`.
    pub fn obstacle(&self, revision: u64) -> Option<Obstacle<'_>> {
        let before = self.moved.as_ref().filter(|(moved, _)| *moved > revision).map(|(_, before)| before);
        Some(Obstacle { id: self.entity.id, shape: self.shape.as_ref()?, before })
    }

    fn extent(&self, margin: f64) -> Aabb {
        let both = self.shape.as_ref().map_or(self.bounds, |shape| shape.bounds().union(self.bounds));
        bounds_of([both.min.into(), both.max.into()], margin)
    }
}

impl Solids {
    /// Notes that an entity with these tags has come, gone, moved or changed its shape.
    #[inline]
    pub fn note(&mut self, entity: EntityRef, tags: &[Arc<str>]) {
        if let Some(all) = &mut self.all {
            all.note(entity);
        }
        if !self.tagged.is_empty() {
            tags.iter().for_each(|tag| self.note_tag(entity, tag));
        }
    }

    /// Notes that an entity has gained or lost the tag.
    pub fn note_tag(&mut self, entity: EntityRef, tag: &str) {
        if let Some(group) = self.tagged.get_mut(tag) {
            group.note(entity);
        }
    }

    /// As of the last [`World::refresh_solids`] of this tag.
    pub fn group(&self, tag: Option<&str>) -> Option<&Group> {
        tag.map_or(self.all.as_ref(), |tag| self.tagged.get(tag))
    }

    fn next_stamp(&mut self) -> u64 {
        self.stamp += 1;
        self.stamp
    }

    pub(super) fn group_mut(&mut self, tag: Option<&str>) -> Option<&mut Group> {
        tag.map_or(self.all.as_mut(), |tag| self.tagged.get_mut(tag))
    }
}

impl Group {
    fn of(solids: Vec<Solid>) -> Group {
        let (tree, leaves) = Tree::build(solids.iter().map(|solid| (solid.entity.slot, solid.extent(0.0))));
        let members = leaves.into_iter().zip(solids).map(|(leaf, solid)| (solid.entity.slot, (leaf, solid))).collect();
        Group { tree, members, ..Group::default() }
    }

    pub fn find(&self, entity: EntityRef) -> Option<&Solid> {
        self.members.get(&entity.slot).map(|(_, solid)| solid).filter(|solid| solid.entity == entity)
    }

    pub fn solid(&self, slot: u32) -> &Solid {
        &self.members[&slot].1
    }

    fn note(&mut self, entity: EntityRef) {
        if self.changed.insert(entity.slot, entity).is_none() {
            self.queue.push(entity.slot);
        }
    }

    fn next_change(&mut self) -> Option<EntityRef> {
        self.changed.remove(&self.queue.pop()?)
    }

    fn put(&mut self, slot: u32, mut solid: Option<Solid>) {
        let (old, earlier) = self.members.remove(&slot).unzip();
        if let Some((solid, earlier)) = solid.as_mut().zip(earlier).filter(|(new, old)| new.entity == old.entity)
            && let Some((now, before)) = solid.shape.as_ref().zip(earlier.shape)
        {
            self.revision += 1;
            solid.moved = if now.lies_as(&before) { earlier.moved } else { Some((self.revision, before.to_local())) };
        }
        let still_fits = |leaf: &Leaf| {
            let (kept, Some(now)) = (self.tree.bounds(*leaf), solid.as_ref().map(|solid| solid.extent(0.0))) else {
                return false;
            };
            kept.union(now) == kept && f64::from((kept.size() - now.size()).max_element()) < 4.0 * LEEWAY
        };
        let kept = old.filter(still_fits);
        if let (Some(leaf), None) = (old, kept) {
            self.tree.remove(leaf);
        }
        if let Some(solid) = solid {
            let leeway = if old.is_some() { LEEWAY } else { 0.0 };
            let leaf = kept.unwrap_or_else(|| self.tree.insert(slot, solid.extent(leeway)));
            self.members.insert(slot, (leaf, solid));
        }
    }
}

impl World {
    /// Brings the index of a tag, or of all entities, up to date.
    pub fn refresh_solids(&mut self, tag: Option<&str>) {
        if self.solids.group(tag).is_none() {
            return self.start_group(tag);
        }
        while let Some(entity) = self.solids.group_mut(tag).and_then(Group::next_change) {
            let belongs = self.entities.get(entity).is_some_and(|body| tag.is_none_or(|tag| body.has_tag(tag)));
            let solid = if belongs { self.solid_of(entity) } else { None };
            let stamp = self.solids.next_stamp();
            if let Some(group) = self.solids.group_mut(tag) {
                group.stamp = stamp;
                group.put(entity.slot, solid);
            }
        }
    }

    /// Tells the index of a change of shape, which `touch` would miss on an entity that is stale already.
    pub fn note_reshaped(&mut self, entity: EntityRef) {
        self.solids.note(entity, self.entities[entity].tags());
        self.physics.note(entity);
    }

    fn start_group(&mut self, tag: Option<&str>) {
        let members = tag.map_or_else(|| self.entities.refs(), |tag| self.entities.tagged(tag).collect());
        if members.is_empty() {
            return;
        }
        let mut group = Group::of(members.into_iter().filter_map(|entity| self.solid_of(entity)).collect());
        group.stamp = self.solids.next_stamp();
        let Some(tag) = tag else {
            self.solids.all = Some(group);
            return;
        };
        // Tags that a cart makes up as it goes must not pile up.
        if self.solids.tagged.len().is_power_of_two() {
            self.solids.tagged.retain(|tag, _| self.entities.tagged(tag).next().is_some());
        }
        self.solids.tagged.insert(tag.into(), group);
    }

    fn solid_of(&mut self, entity: EntityRef) -> Option<Solid> {
        self.local_box(entity)?;
        let bounds = Some(self.bounds(entity)).filter(|bounds| bounds.is_finite())?;
        Some(Solid { entity, bounds, shape: self.shape_of(entity), stamp: self.solids.next_stamp(), moved: None })
    }
}
