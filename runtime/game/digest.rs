//! A game's state as a few hashes, which say whether two runs are in step, and if not, in what.

use std::hash::{Hash, Hasher};

use super::Game;
use crate::world::{EntityRef, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Entity(EntityRef),
    Camera,
    Traces,
    Hud,
    Lua,
}

/// Sorted by part.
#[derive(Debug, PartialEq)]
pub struct Digest(Vec<(Part, u32)>);

fn hash(write: impl FnOnce(&mut crc32fast::Hasher)) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    write(&mut hasher);
    hasher.finalize()
}

fn hash_entity(world: &World, entity: EntityRef) -> u32 {
    let (own, animator) = (&world.entities[entity], world.animator(entity));
    hash(|hasher| {
        hasher.write(bytemuck::bytes_of(own.transform()));
        (own.visible, animator.name(), animator.time().to_bits()).hash(hasher);
    })
}

impl Game {
    /// Call it between ticks. It changes nothing.
    pub fn digest(&self) -> Digest {
        let camera = self.world_mut().camera();
        let world = self.world();
        let mut parts: Vec<_> =
            world.entities.iter().map(|(it, _)| (Part::Entity(it), hash_entity(&world, it))).collect();
        let view = [camera.position.to_array(), camera.target.to_array()];
        parts.extend([
            (Part::Camera, hash(|hasher| hasher.write(bytemuck::bytes_of(&view)))),
            (Part::Traces, hash(|hasher| world.traces.iter().for_each(|(name, it)| (name, it.count).hash(hasher)))),
            (Part::Hud, hash(|hasher| world.hud.texts().for_each(|text| text.hash(hasher)))),
            (Part::Lua, hash(|hasher| hasher.write_u64(self.script.fingerprint()))),
        ]);
        Digest(parts)
    }
}

impl Digest {
    /// The first thing that is not the same in both, in words. `world` is either one's.
    pub fn difference(&self, other: &Self, world: &World) -> Option<String> {
        let first_not_in =
            |own: &Self, other: &Self| own.0.iter().find(|it| other.0.binary_search(it).is_err()).copied();
        let (part, _) = first_not_in(self, other).into_iter().chain(first_not_in(other, self)).min()?;
        Some(match part {
            Part::Entity(entity) => match world.entities.get(entity) {
                Some(own) => format!("the place or the clip of {}", own.label()),
                None => format!("whether entity {} is alive", entity.id),
            },
            Part::Camera => "the camera".into(),
            Part::Traces => "the counts of traces".into(),
            Part::Hud => "the HUD's text".into(),
            Part::Lua => "a value in Lua".into(),
        })
    }
}
