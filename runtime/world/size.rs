//! How much memory a copy of the world takes, for whoever keeps many.

use super::{Entity, World};
use crate::anim::{Animator, BoneMatrix};

/// An entity's share of the indexes by name, tag, model and place.
const INDEX_BYTES: usize = 400;
/// With its body, and its contacts in a heap.
const COLLIDER_BYTES: usize = 6000;
const PARTICLE_BYTES: usize = 100;

impl World {
    /// In bytes, without the assets, which copies share. It errs on the high side.
    pub fn estimated_size(&self) -> usize {
        let character = |(entity, _)| match self.animator(entity).rig().skeleton.len() {
            0 => 0,
            bones => 2 * size_of::<Animator>() + bones * size_of::<BoneMatrix>(),
        };
        let entities = self.entities.slot_count() * (size_of::<Entity>() + INDEX_BYTES);
        let moving = self.physics.collider_count() * COLLIDER_BYTES + self.effects.particle_count() * PARTICLE_BYTES;
        size_of::<Self>() + entities + moving + self.entities.iter().map(character).sum::<usize>()
    }
}
