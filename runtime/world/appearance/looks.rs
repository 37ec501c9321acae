//! What an entity has for itself that changes only the picture.

use std::sync::Arc;

use crate::assets::color::Color;
use crate::assets::effects::Effect;
use crate::assets::scene::look::LookSpec;
use crate::source::{composed, suggest};
use crate::world::{Entity, EntityRef, World};

/// What one entity has changed about one named part.
#[derive(Clone, Debug, PartialEq)]
pub struct PartLook {
    pub name: Arc<str>,
    /// In place of its material's albedo.
    pub color: Option<Color>,
    pub glow: f32,
    pub visible: bool,
}

impl PartLook {
    pub fn unchanged(name: &str) -> Self {
        Self { name: name.into(), color: None, glow: 1.0, visible: true }
    }
}

#[derive(Clone, Debug, Default)]
pub struct LookState {
    /// The named parts that it has changed.
    parts: Vec<PartLook>,
    /// How often it has been teleported.
    pub(in crate::world) jumps: u32,
}

impl Entity {
    pub fn part_looks(&self) -> &[PartLook] {
        &self.look_state.parts
    }
}

impl World {
    pub(in crate::world) fn give_look(&mut self, entity: EntityRef, look: &LookSpec) {
        self.entities[entity].look = look.clone();
        self.note_effects(entity);
    }

    /// Changes the entity's own light, particles or trail.
    pub fn change_effect(&mut self, entity: EntityRef, change: impl FnOnce(&mut Effect)) {
        let effect = &mut self.entities[entity].look.effect;
        change(effect.get_or_insert_default());
        effect.take_if(|effect| effect.is_empty());
        self.note_effects(entity);
    }

    /// The entity has moved without passing through what lies between: no frame is blended and no trail drawn there.
    pub fn note_jump(&mut self, entity: EntityRef) {
        let jumps = &mut self.entities[entity].look_state.jumps;
        *jumps = jumps.wrapping_add(1);
    }

    /// A part keeps its look through changes of model and skins, wherever its name comes up again.
    pub fn change_part(
        &mut self,
        entity: EntityRef,
        name: &str,
        change: impl FnOnce(&mut PartLook),
    ) -> Result<(), String> {
        let name = &*composed(name);
        let known = self.entities[entity].look_state.parts.iter().position(|part| *part.name == *name);
        if known.is_none() {
            self.check_part(entity, name)?;
        }
        let parts = &mut self.entities[entity].look_state.parts;
        let mut part = known.map_or_else(|| PartLook::unchanged(name), |index| parts.swap_remove(index));
        change(&mut part);
        parts.extend(Some(part).filter(|part| *part != PartLook::unchanged(name)));
        Ok(())
    }

    /// Parts that a skin hides count too.
    fn check_part(&self, entity: EntityRef, name: &str) -> Result<(), String> {
        let body = &self.entities[entity];
        let Some(figure) = &body.figure else { return Err(format!("{} has no model, and so no parts", body.label())) };
        let names =
            figure.geometries().flat_map(|geometry| &geometry.sections).filter_map(|section| section.name.as_ref());
        let names: std::collections::BTreeSet<&str> = names.map(Arc::as_ref).collect();
        match names.contains(name) {
            true => Ok(()),
            false if names.is_empty() => Err(format!("no part of {} has a name; give one a \"name\"", body.label())),
            false => Err(format!("{} has no part named {name:?}{}", body.label(), suggest(name, names))),
        }
    }
}
