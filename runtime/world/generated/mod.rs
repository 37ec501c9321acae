//! Models and skins that come, change and go while entities show them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{EntityRef, World};
use crate::assets::model::Model;
use crate::assets::skin::Skin;
use crate::source::{Fault, Faults, composed, is_same_name};

impl World {
    /// Adds a model or replaces the one of that name. Gives the reasons of the skins that had to come off.
    pub fn generate_model(&mut self, name: &str, model: Model) -> Faults {
        let was_known = self.library.models.knows(name);
        self.library.models.generate(name, Arc::new(model));
        self.redress_wearers(self.wearers_of(name), was_known)
    }

    /// Changes a model where it is, so a file's stays a file's, under all its names.
    pub fn update_model(&mut self, name: &str, model: Model) -> Faults {
        self.library.models.replace(name, Arc::new(model));
        self.redress_wearers(self.wearers_of(name), true)
    }

    /// Entities that showed it keep its name, and show nothing until there is a model of that name again.
    pub fn remove_model(&mut self, name: &str) -> Result<(), String> {
        self.library.models.get(name)?;
        let wearers = self.wearers_of(name);
        self.library.models.remove(name);
        self.redress_wearers(wearers, true);
        Ok(())
    }

    /// Adds a skin or replaces the one of that name. Nothing changes unless it fits all that wear it.
    pub fn generate_skin(&mut self, name: &str, skin: Skin) -> Result<(), Faults> {
        let (skin, mut refitted) = (Arc::new(skin), Vec::new());
        if self.library.skins.knows(name) {
            let wearers = self.entities.iter().filter(|(_, body)| body.skins().any(|own| is_same_name(own, name)));
            let figures: Vec<_> = wearers.filter_map(|(entity, body)| Some((entity, body.figure.clone()?))).collect();
            self.figures.forget_unused();
            for (entity, figure) in figures {
                let mut stack = Vec::new();
                for mut worn in figure.skins.iter().cloned() {
                    if is_same_name(&worn.name, name) {
                        worn.skin = skin.clone();
                    }
                    worn.put_on(&mut stack);
                }
                refitted.push((entity, self.fit(&figure.model, &stack)?));
            }
        }
        self.library.skins.generate(name, skin);
        refitted.into_iter().for_each(|(entity, figure)| self.show(entity, Some(figure)));
        Ok(())
    }

    /// Dresses every entity again from the library. Gives the reasons of the skins that had to come off.
    pub fn redress_all(&mut self) -> Faults {
        self.redress_wearers(self.entities.refs(), true)
    }

    fn wearers_of(&self, name: &str) -> Vec<EntityRef> {
        let names = self.library.models.aliases(name).chain([name]);
        let wearers: BTreeSet<EntityRef> =
            names.flat_map(|name| self.entities.by_model.members(&composed(name))).collect();
        wearers.into_iter().collect()
    }

    fn redress_wearers(&mut self, wearers: Vec<EntityRef>, frees_assets: bool) -> Faults {
        if frees_assets {
            self.figures.forget_unused();
        }
        let mut reasons = Faults::default();
        for entity in wearers {
            let Some(name) = self.entities[entity].outfit.model.clone() else { continue };
            let (model, stack) = (self.library.models.get(&name).ok().cloned(), self.current_stack(entity));
            let mut misfits = Faults::default();
            let figure = model.and_then(|model| self.fit_what_fits(&model, stack, &mut misfits).ok());
            self.wear(entity, Some(&name), figure);
            for misfit in misfits.0.into_iter().map(Fault::warning) {
                if !reasons.0.contains(&misfit) {
                    reasons.add(misfit);
                }
            }
        }
        reasons
    }
}

#[cfg(test)]
mod tests;
