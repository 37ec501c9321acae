//! The weight of each morph that an entity shows: the one that a cart holds, else its clips', else the default.

use super::{EntityRef, World};
use crate::anim::{Name, find_morph};
use crate::assets::figure::MorphWeights;

/// The weights that a cart holds, sorted by name. They outlast a change of model or skins.
#[derive(Clone, Debug, Default)]
pub(super) struct HeldWeights(Vec<(Name, f32)>);

impl HeldWeights {
    fn place(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(held, _)| (**held).cmp(name))
    }

    fn get(&self, morph: &str) -> Option<f32> {
        find_morph(morph, |name| self.place(name).ok()).map(|place| self.0[place].1)
    }
}

impl World {
    /// False when [`Self::morph_weights`] is sure to be empty: nothing is held, no default is set, and no clip that
    /// it plays or fades from keys a morph.
    #[inline]
    pub fn may_morph(&self, entity: EntityRef) -> bool {
        let body = &self.entities[entity];
        body.figure.as_ref().is_some_and(|figure| {
            !figure.morphs.is_empty()
                && (!body.held_weights.0.is_empty()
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

    fn weight_by_name(&self, entity: EntityRef, name: &str, default: f32) -> f32 {
        self.entities[entity].held_weights.get(name).unwrap_or_else(|| self.animator(entity).morph(name, default))
    }
}
