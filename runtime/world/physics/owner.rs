//! Whose a collider is, and which others it meets.

use std::sync::Arc;

use rapier3d::prelude::{Collider, Group, InteractionGroups, InteractionTestMode};

use crate::world::EntityRef;

/// The colliders of entities that have a `body`.
pub const BODIES: Group = Group::GROUP_1;
/// The colliders of ragdolls' bones.
pub const LIMBS: Group = Group::GROUP_2;
/// The entities that are tagged as characters, which is the first of the [`Tags`]. Every body meets them.
pub const CHARACTERS: Group = Group::GROUP_3;

/// For a body or a limb, which is in the group `own` and meets the solids of the group `against`.
pub fn dynamic_groups(own: Group, against: Group) -> InteractionGroups {
    InteractionGroups::new(own, BODIES | LIMBS | CHARACTERS | against, InteractionTestMode::And)
}

/// For a solid or a character, which is in the groups of its tags.
pub fn solid_groups(own: Group) -> InteractionGroups {
    InteractionGroups::new(own, BODIES | LIMBS, InteractionTestMode::And)
}

/// The tags that bodies meet. Each has one of rapier's 32 collision groups.
#[derive(Clone, Default)]
pub struct Tags(Vec<Arc<str>>);

impl Tags {
    const MOST: usize = 30;

    pub fn group(&self, tag: &str) -> Option<Group> {
        let index = self.0.iter().position(|known| **known == *tag)?;
        Some(Group::from_bits_retain(CHARACTERS.bits() << index))
    }

    pub fn add(&mut self, tag: Arc<str>) -> Result<(), String> {
        if self.0.len() == Self::MOST {
            let most = Self::MOST - 1;
            return Err(format!("the bodies of a scene can be `against` {most} different tags; let some share one"));
        }
        self.0.push(tag);
        Ok(())
    }
}

/// The `user_data` of a rigid body and of its colliders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner {
    pub entity: EntityRef,
    /// Which of its ragdoll's limbs.
    pub bone: Option<u32>,
}

impl Owner {
    pub fn to_user_data(self) -> u128 {
        let bone = self.bone.map_or(0, |bone| bone + 1);
        u128::from(self.entity.id) | (u128::from(self.entity.slot) << 64) | (u128::from(bone) << 96)
    }

    /// Data of zero gives an entity that is never alive, since ids count from 1.
    pub fn from_user_data(data: u128) -> Self {
        let entity = EntityRef { id: data as u64, slot: (data >> 64) as u32 };
        Self { entity, bone: ((data >> 96) as u32).checked_sub(1) }
    }

    pub fn of(collider: &Collider) -> Self {
        Self::from_user_data(collider.user_data)
    }
}
