//! The weight of each morph that an entity shows: the one that a cart holds, else its clips', else the default.

use std::collections::BTreeSet;

use crate::anim::{Name, find_morph};
use crate::assets::figure::{MorphWeights, weight_of};
use crate::source::{composed, suggest};
use crate::world::{EntityRef, World};

/// The weights that a cart holds, sorted by name. They outlast a change of model or skins.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct HeldWeights(Vec<(Name, f32)>);

impl HeldWeights {
    fn place(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(held, _)| (**held).cmp(name))
    }

    fn get(&self, morph: &str) -> Option<f32> {
        find_morph(morph, |name| self.place(name).ok()).map(|place| self.0[place].1)
    }
}

impl World {
    /// False when [`Self::morph_weights`] is sure to be empty: no weight but 0 is held, no default is set, and no clip
    /// that it plays or fades from keys a morph.
    #[inline]
    pub fn may_morph(&self, entity: EntityRef) -> bool {
        let body = &self.entities[entity];
        body.figure.as_ref().is_some_and(|figure| {
            !figure.morphs.is_empty()
                && (body.held_weights.0.iter().any(|(_, weight)| *weight != 0.0)
                    || !figure.default_weights.is_empty()
                    || self.animator(entity).keyed_morphs().next().is_some())
        })
    }

    /// What shows now. A weight may be outside 0 to 1.
    #[inline]
    pub fn morph_weights(&self, entity: EntityRef) -> MorphWeights {
        let body = &self.entities[entity];
        let Some(figure) = body.figure.as_ref().filter(|_| self.may_morph(entity)) else { return MorphWeights::new() };
        let names = body.held_weights.0.iter().map(|(name, _)| name).chain(self.animator(entity).keyed_morphs());
        figure.weigh_morphs(names, |name, default| self.weight_by_name(entity, name, default))
    }

    /// What shows now of one morph. One that only a skin has shows at 0 while that is off.
    pub fn morph_weight(&self, entity: EntityRef, name: &str) -> Result<f32, String> {
        let name = &*composed(name);
        match self.entities[entity].figure.as_ref().and_then(|figure| Some((figure, figure.morph(name)?))) {
            Some((figure, index)) => Ok(self.weight_by_name(entity, name, weight_of(&figure.default_weights, index))),
            None => self.find_morph(entity, name).map(|_| 0.0),
        }
    }

    /// Shows a morph at a weight whatever the clips say; `None` gives it back to them.
    pub fn hold_morph(&mut self, entity: EntityRef, name: &str, weight: Option<f32>) -> Result<(), String> {
        let name = &*composed(name);
        match (self.entities[entity].held_weights.place(name), weight) {
            (Ok(place), Some(weight)) => self.entities[entity].held_weights.0[place].1 = weight,
            (Ok(place), None) => _ = self.entities[entity].held_weights.0.remove(place),
            (Err(place), Some(weight)) => {
                let name = self.find_morph(entity, name)?.clone();
                self.entities[entity].held_weights.0.insert(place, (name, weight));
            }
            (Err(_), None) => _ = self.find_morph(entity, name)?,
        }
        Ok(())
    }

    /// Among the figure's, or those of a skin that may yet go on it.
    fn find_morph(&self, entity: EntityRef, name: &str) -> Result<&Name, String> {
        let body = &self.entities[entity];
        let no_model = || format!("{} has no model, so it has no morphs; give it a `model`", body.label());
        let figure = body.figure.as_ref().ok_or_else(no_model)?;
        let of_skins = || self.library.skins.all().flat_map(|skin| &skin.geometry.morphs).map(|morph| &morph.name);
        let own = figure.morph(name).map(|index| &figure.morphs[index]);
        own.or_else(|| of_skins().find(|known| ***known == *name)).ok_or_else(|| {
            let known: BTreeSet<&Name> = figure.morphs.iter().chain(of_skins()).collect();
            format!("the model has no morph {name:?}{}", suggest(name, known))
        })
    }

    fn weight_by_name(&self, entity: EntityRef, name: &str, default: f32) -> f32 {
        self.entities[entity].held_weights.get(name).unwrap_or_else(|| self.animator(entity).morph(name, default))
    }
}
