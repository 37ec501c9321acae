//! Where the entities that bones look at and reach for are, and what follows when they move.
//!
//! A pose built from an entity's position watches that entity, and goes stale with its matrix.

use std::ops::Range;

use glam::Affine3A;
use smallvec::SmallVec;

use crate::anim::{Animator, Target};
use crate::world::{EntityRef, Transforms, World};

/// A target that depends on more aiming characters than this counts as a circle, which bounds time and recursion.
const MOST_DEPENDENCIES: usize = 64;

type EntityList = SmallVec<[EntityRef; 8]>;

impl World {
    /// Notes that the pose of `watcher` is being built from where `target` is.
    pub(in crate::world) fn watch(&mut self, watcher: EntityRef, target: EntityRef, is_circular: bool) {
        if is_circular {
            self.animation.unrefreshed.push(target);
        } else {
            self.matrix(target);
        }
        self.animation.watchers.insert((target, watcher));
        self.entities[target].is_watched = true;
    }

    /// Only a matrix that is up to date can go stale, and so tell its watchers that it has moved.
    pub(super) fn refresh_targets(&mut self) {
        while let Some(target) = self.animation.unrefreshed.pop() {
            self.matrix(target);
        }
    }

    fn targets(&self, entity: EntityRef) -> impl Iterator<Item = EntityRef> {
        self.animator(entity).aims().iter().filter_map(|aim| match aim.target {
            Target::Entity(id) => self.entities.with_id(id),
            Target::Point(_) => None,
        })
    }

    /// Whether finding where `target` is takes the pose of `character`.
    pub(in crate::world) fn depends_on_pose(&self, target: EntityRef, character: EntityRef) -> bool {
        let (mut pending, mut seen) = (EntityList::from_slice(&[target]), EntityList::new());
        while let Some(entity) = pending.pop() {
            let riders =
                self.entities.lineage(entity).map(|link| &self.entities[link]).filter(|body| body.bone.is_some());
            for mount in riders.filter_map(|body| body.parent) {
                if mount == character || seen.len() == MOST_DEPENDENCIES {
                    return true;
                }
                if !self.animator(mount).aims().is_empty() && !seen.contains(&mount) {
                    seen.push(mount);
                    pending.extend(self.targets(mount));
                }
            }
        }
        false
    }

    pub(in crate::world) fn matrix_without_ik(&self, entity: EntityRef) -> Affine3A {
        self.entities.lineage(entity).fold(Affine3A::IDENTITY, |below, link| {
            self.socket_without_ik(link) * self.entities[link].transform.matrix() * below
        })
    }

    /// The frame of the bone that an entity rides, in its parent's space.
    pub(super) fn socket_without_ik(&self, rider: EntityRef) -> Affine3A {
        self.mount(rider).map_or(Affine3A::IDENTITY, |(parent, bone)| {
            let animator = self.animator(parent);
            animator.rig().skeleton.socket(bone, animator.bone_without_ik(bone))
        })
    }

    /// The parent and the bone that an entity rides.
    pub fn mount(&self, entity: EntityRef) -> Option<(EntityRef, usize)> {
        let (parent, bone) = self.entities[entity].parent.zip(self.entities[entity].bone())?;
        Some((parent, self.animator(parent).rig().skeleton.find(bone)?))
    }

    /// Makes stale the poses that were built from where the entity was. Gives their riders, which are to follow.
    #[cold]
    pub(in crate::world) fn wake_watchers(&mut self, entity: EntityRef) -> EntityList {
        self.entities[entity].is_watched = false;
        let watching = self.animation.watchers.range(watching(entity)).map(|(_, watcher)| *watcher);
        let (watchers, mut riders) = (watching.chain([entity]), EntityList::new());
        for watcher in watchers {
            let Some(index) = self.entities.get(watcher).and_then(|_| self.character(watcher)) else { continue };
            if self.animation.crowd[index].needs_world() {
                self.animation.crowd.posing(index).unpose();
                riders.extend(self.riders_of(watcher));
            }
        }
        riders
    }

    /// Bones that aim at an entity let go when it is despawned.
    pub(in crate::world) fn release_watchers(&mut self, entity: EntityRef) {
        if self.entities[entity].is_watched {
            self.wake_watchers(entity).into_iter().for_each(|rider| self.touch(rider));
        }
        self.animation.watchers.extract_if(watching(entity), |_| true).for_each(drop);
    }

    /// [`World::animate`], for a change that can alter the entity's aims.
    pub fn change_aims(&mut self, entity: EntityRef, change: impl FnOnce(&mut Animator)) {
        self.stop_watching(entity);
        self.animate(entity, |animator| {
            change(animator);
            animator.unpose();
        });
    }

    pub(super) fn stop_watching(&mut self, entity: EntityRef) {
        for target in self.targets(entity).collect::<EntityList>() {
            self.animation.watchers.remove(&(target, entity));
        }
    }
}

/// The range of one target's watchers.
fn watching(target: EntityRef) -> Range<(EntityRef, EntityRef)> {
    (target, EntityRef { id: 0, slot: 0 })..(target, EntityRef { id: u64::MAX, slot: 0 })
}
