//! What an entity takes from those above it.

use crate::world::entities::Entities;
use crate::world::{Entity, EntityRef};

#[derive(Clone, Copy, Debug)]
pub struct Inherited {
    pub opacity: f32,
    /// The topmost entity that is fading.
    pub fades_with: u64,
    jumps: u32,
}

impl Inherited {
    pub const ROOT: Self = Self { opacity: 1.0, fades_with: 0, jumps: 0 };

    /// With the entity's own share added; `None` when it, and so all below it, is hidden.
    pub fn through(self, body: &Entity) -> Option<Self> {
        let opacity = self.opacity * body.look.opacity;
        let fades_with = if self.opacity < 1.0 { self.fades_with } else { body.id };
        let jumps = self.jumps.wrapping_add(body.look_state.jumps);
        (body.visible && opacity > 0.0).then_some(Self { opacity, fades_with, jumps })
    }

    /// The opacity and jumps of one entity, for when the whole hierarchy isn't being walked.
    pub fn along_chain(entities: &Entities, entity: EntityRef) -> Option<Self> {
        entities.lineage(entity).try_fold(Self::ROOT, |sum, link| sum.through(entities.get(link)?))
    }

    pub fn identity(self, entity: EntityRef) -> Identity {
        Identity { entity: entity.id, jumps: self.jumps, effect: 0 }
    }
}

/// What tells a thing of one tick from the others in the next. It changes when the thing jumps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity {
    pub entity: u64,
    pub jumps: u32,
    /// Which of the entity's effects.
    pub effect: u32,
}
