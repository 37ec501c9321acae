//! A game's state as a few hashes, which say whether two runs are in step, and if not, in what.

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

/// The same in 128 bits, which any two machines can compare: a hash for each of [`Self::PARTS`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Checksum(pub u128);

impl Checksum {
    const PARTS: [&str; 4] =
        ["an entity's place or clip", "a value in Lua", "the camera or the counts of traces", "the HUD's text"];

    /// Of two that have been XORed: the first thing that is not the same in both, in words.
    pub fn first_part(self) -> Option<&'static str> {
        Self::PARTS.get(self.0.trailing_zeros() as usize / 32).copied()
    }
}

/// Only bytes go in: `Hash` writes lengths and variants in the machine's own width.
fn hash(write: impl FnOnce(&mut crc32fast::Hasher)) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    write(&mut hasher);
    hasher.finalize()
}

fn hash_entity(world: &World, entity: EntityRef) -> u32 {
    let (own, animator) = (&world.entities[entity], world.animator(entity));
    hash(|hasher| {
        hasher.update(bytemuck::bytes_of(own.transform()));
        hasher.update(&[own.visible.into()]);
        hasher.update(animator.name().map_or(&[], |name| name.as_bytes()));
        hasher.update(&animator.time().to_le_bytes());
    })
}

impl Game {
    /// Call it between ticks. It changes nothing.
    pub fn digest(&self) -> Digest {
        self.digest_with(self.script.fingerprint())
    }

    /// Likewise.
    pub fn checksum(&self) -> Checksum {
        let mut sums = [0u32; 4];
        for (part, hash) in self.digest_with(self.script.checksum()).0 {
            let sum = &mut sums[match part {
                Part::Entity(_) => 0,
                Part::Lua => 1,
                Part::Camera | Part::Traces => 2,
                Part::Hud => 3,
            }];
            *sum = sum.wrapping_mul(31).wrapping_add(hash);
        }
        Checksum(sums.iter().rev().fold(0, |all, &sum| all << 32 | u128::from(sum)))
    }

    fn digest_with(&self, lua: u64) -> Digest {
        let camera = self.world_mut().camera();
        let world = self.world();
        let mut parts: Vec<_> =
            world.entities.iter().map(|(it, _)| (Part::Entity(it), hash_entity(&world, it))).collect();
        let view = [camera.position.to_array(), camera.target.to_array()];
        let traces = world.traces.iter().map(|(name, it)| format!("{name}:{}", it.count));
        parts.extend([
            (Part::Camera, crc32fast::hash(bytemuck::bytes_of(&view))),
            (Part::Traces, hash(|hasher| traces.for_each(|text| hasher.update(text.as_bytes())))),
            (Part::Hud, hash(|hasher| world.hud.texts().for_each(|text| hasher.update(text.as_bytes())))),
            (Part::Lua, crc32fast::hash(&lua.to_le_bytes())),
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
