//! Poses on demand, and the places of bones in the world.

use glam::{DAffine3, DVec3};

use super::support::Underfoot;
use crate::anim::Surroundings;
use crate::world::{EntityRef, Transforms, World};

impl World {
    /// Poses every character, as a frame that showed them all would.
    pub fn pose_all(&mut self) {
        let mut queue = std::mem::take(&mut self.animation.queue);
        queue.extend(self.animation.crowd.pose_all().map(|index| (index, self.animation.characters[index].entity)));
        queue.drain(..).for_each(|(_, entity)| self.pose(entity));
        self.animation.queue = queue;
    }

    pub(in crate::world) fn pose(&mut self, entity: EntityRef) {
        let Some(index) = self.character(entity).filter(|&index| !self.animation.crowd[index].is_posed()) else {
            return;
        };
        match self.animation.crowd[index].needs_world() {
            true => self.pose_in_world(entity, index, None),
            false => self.animation.crowd.posing(index).pose(),
        }
    }

    /// Given `seconds`, springs and foot locks move on.
    pub(super) fn pose_in_world(&mut self, entity: EntityRef, index: usize, seconds: Option<f64>) {
        self.animation.nesting += 1;
        let (matrix, targets) = (self.precise_matrix(entity), self.aim_targets(entity));
        // The floor is found in the world while the animator changes, so the animator steps out of it meanwhile.
        let mut animator = std::mem::replace(self.animation.crowd.posing(index), super::placeholder_animator());
        self.with_surroundings(entity, matrix, &targets, seconds, |surroundings| animator.pose_in(surroundings));
        *self.animation.crowd.posing(index) = animator;
        self.entities[entity].is_watched = true;
        if self.animation.nesting == 1 {
            self.refresh_targets();
        }
        self.animation.nesting -= 1;
    }

    /// Calls `pose` with a character's matrix, the targets of its aims and the ground under it.
    pub fn with_surroundings<T>(
        &self,
        entity: EntityRef,
        matrix: DAffine3,
        targets: &[Option<DVec3>],
        seconds: Option<f64>,
        pose: impl FnOnce(&Surroundings) -> T,
    ) -> T {
        pose(&Surroundings { matrix, targets, ground: Some(&Underfoot { world: self, entity }), seconds })
    }

    #[cfg(test)]
    pub fn is_posed(&self, entity: EntityRef) -> bool {
        self.animator(entity).is_posed()
    }

    /// A sphere about the model's origin that holds an entity's joints and all that it can draw, if that is known
    /// without posing it.
    #[inline]
    pub fn pose_radius(&self, entity: EntityRef) -> Option<f32> {
        let Some(index) = self.character(entity) else {
            return Some(super::radius(self.entities[entity].figure.as_deref()));
        };
        self.animation.crowd[index].is_within_reach().then(|| self.animation.characters[index].radius)
    }

    /// The most that a bone enlarges its riders, while there is a [`World::pose_radius`].
    pub fn max_bone_scale(&self, entity: EntityRef) -> f32 {
        self.animator(entity).rig().stretch()
    }

    /// What a rider of the bone hangs on, in the world.
    pub fn bone_frame(&mut self, entity: EntityRef, bone: usize) -> DAffine3 {
        self.refresh_ground(entity);
        self.precise_matrix(entity) * self.socket(entity, bone).as_daffine3()
    }

    /// Posing never does this itself, since a solid may ride the very character that is being posed.
    pub(in crate::world) fn refresh_ground(&mut self, entity: EntityRef) {
        if let Some(tag) = self.contacts(entity).and_then(|contacts| contacts.ground.clone()) {
            self.refresh_solids(Some(&tag));
        }
    }
}
