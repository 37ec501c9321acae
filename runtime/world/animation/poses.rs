//! Poses on demand, and the places of bones in the world.

use glam::{Affine3A, DAffine3, DVec3};

use crate::anim::{BoneMatrix, Floor, FloorProbe, Surroundings};
use crate::world::{EntityRef, World};

impl World {
    /// Poses those of the entities that need it, in batches and on several threads.
    pub fn pose(&mut self, entities: impl IntoIterator<Item = EntityRef>) {
        for entity in entities {
            match self.character(entity) {
                Some(index) if !self.animation.crowd[index].needs_world() => self.animation.crowd.want(index),
                _ => self.pose_one(entity),
            }
        }
        self.animation.crowd.pose_wanted();
    }

    /// Poses every character, as a frame that showed them all would.
    pub fn pose_all(&mut self) {
        let mut queue = std::mem::take(&mut self.animation.queue);
        queue.extend(self.animation.crowd.pose_all().map(|index| (index, self.animation.roles[index].entity)));
        queue.drain(..).for_each(|(_, entity)| self.pose_one(entity));
        self.animation.queue = queue;
    }

    fn pose_one(&mut self, entity: EntityRef) {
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
        let (matrix, targets) = (self.frame_of(entity), self.find_targets(entity));
        // The floor is found in the world while the animator changes, so the animator steps out of it meanwhile.
        let mut animator = std::mem::replace(self.animation.crowd.posing(index), super::understudy());
        let ground = self.contacts(entity).and_then(|contacts| contacts.ground.as_deref());
        let probe = |from: DVec3, depth: f64| {
            let hit = self.ground_below(from, depth, ground?, entity)?;
            Some(Floor { height: from.y - hit.distance, normal: hit.normal })
        };
        let floor = ground.map(|_| &probe as FloorProbe);
        animator.pose_in(&Surroundings { matrix, targets: &targets, floor, seconds });
        *self.animation.crowd.posing(index) = animator;
        self.entities[entity].is_watched = true;
        if self.animation.nesting == 1 {
            self.refresh_targets();
        }
        self.animation.nesting -= 1;
    }

    /// The entity's bones in its model's space, as of the last [`World::pose`] that named it.
    #[inline]
    pub fn posed_bones(&self, entity: EntityRef) -> &[BoneMatrix] {
        self.animator(entity).bones()
    }

    #[cfg(test)]
    pub fn is_posed(&self, entity: EntityRef) -> bool {
        self.animator(entity).is_posed()
    }

    /// The entity's bones in its model's space.
    pub fn bones(&mut self, entity: EntityRef) -> &[BoneMatrix] {
        self.pose_one(entity);
        self.posed_bones(entity)
    }

    /// A sphere about the model's origin that holds an entity's joints and all that it can draw, if that is known
    /// without posing it.
    #[inline]
    pub fn pose_radius(&self, entity: EntityRef) -> Option<f32> {
        let Some(index) = self.character(entity) else {
            return Some(super::radius(self.entities[entity].figure.as_deref()));
        };
        self.animation.crowd[index].is_within_reach().then(|| self.animation.roles[index].radius)
    }

    /// The most that a bone enlarges its riders, while there is a [`World::pose_radius`].
    pub fn pose_stretch(&self, entity: EntityRef) -> f32 {
        self.animator(entity).rig().stretch()
    }

    /// What a rider of the bone hangs on, in the model's space.
    pub(in crate::world) fn socket(&mut self, entity: EntityRef, bone: usize) -> Affine3A {
        let posed = self.bones(entity)[bone].affine();
        let socket = self.animator(entity).rig().skeleton.socket(bone, posed);
        // Huge scales down a chain can overflow.
        if socket.is_finite() { socket } else { Affine3A::IDENTITY }
    }

    /// What a rider of the bone hangs on, in the world.
    pub fn bone_frame(&mut self, entity: EntityRef, bone: usize) -> DAffine3 {
        self.refresh_ground(entity);
        self.frame_of(entity) * self.socket(entity, bone).as_daffine3()
    }

    /// The entity's world matrix, with a root's position at full precision.
    pub(super) fn frame_of(&mut self, entity: EntityRef) -> DAffine3 {
        DAffine3 { matrix3: self.matrix(entity).as_daffine3().matrix3, translation: self.world_position(entity) }
    }

    /// Posing never does this itself, since a solid may ride the very character that is being posed.
    pub(super) fn refresh_ground(&mut self, entity: EntityRef) {
        if let Some(tag) = self.contacts(entity).and_then(|contacts| contacts.ground.clone()) {
            self.refresh_solids(Some(&tag));
        }
    }
}
