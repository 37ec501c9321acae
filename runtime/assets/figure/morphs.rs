//! A figure's morphs: those of its model and its skins, joined by name.

use smallvec::SmallVec;

use super::Figure;
use crate::anim::{Clip, Name, shared_morph_name};
use crate::assets::model::{Geometry, Morph};

/// The weights that are not 0, each with its morph's index in [`Figure::morphs`], in that order.
pub type MorphWeights = SmallVec<[(usize, f32); 8]>;

/// The weight of one morph, by its index in [`Figure::morphs`].
pub fn weight_of(weights: &[(usize, f32)], morph: usize) -> f32 {
    weights.binary_search_by_key(&morph, |(index, _)| *index).map_or(0.0, |place| weights[place].1)
}

/// The sorted names of the geometries' morphs, and their defaults. The first geometry to have a name gives its default.
pub(super) fn joined<'a>(geometries: impl Iterator<Item = &'a Geometry>) -> (Vec<Name>, MorphWeights) {
    let mut morphs: Vec<&Morph> = geometries.flat_map(|geometry| &geometry.morphs).collect();
    morphs.sort_by(|a, b| a.name.cmp(&b.name));
    morphs.dedup_by(|later, first| later.name == first.name);
    let defaults = morphs.iter().map(|morph| morph.default).enumerate().filter(|(_, weight)| *weight != 0.0).collect();
    (morphs.into_iter().map(|morph| morph.name.clone()).collect(), defaults)
}

impl Figure {
    pub fn morph(&self, name: &str) -> Option<usize> {
        self.morphs.binary_search_by(|known| (**known).cmp(name)).ok()
    }

    /// The morphs that a name moves: `smile`, and each such as `smile@Teeth`.
    pub fn morphs_moved_by<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> + 'a {
        let first = self.morphs.partition_point(|known| **known < *name);
        let alike = (first..self.morphs.len()).take_while(move |&index| self.morphs[index].starts_with(name));
        alike.filter(move |&index| *self.morphs[index] == *name || shared_morph_name(&self.morphs[index]) == Some(name))
    }

    /// The weights, when only the morphs that `names` move can differ from their defaults. `weight` is given a
    /// morph's name and its default.
    pub fn weigh_morphs<'a>(
        &self,
        names: impl Iterator<Item = &'a Name>,
        weight: impl Fn(&str, f32) -> f32,
    ) -> MorphWeights {
        let mut weights = self.default_weights.clone();
        names.for_each(|name| weights.extend(self.morphs_moved_by(name).map(|index| (index, 0.0))));
        // A stable sort keeps each default in front of the zeros.
        weights.sort_by_key(|(index, _)| *index);
        weights.dedup_by_key(|(index, _)| *index);
        weights.retain(|(index, own)| {
            *own = weight(&self.morphs[*index], *own);
            *own != 0.0
        });
        weights
    }

    /// The weights that a clip shows at a time.
    pub fn weights_in(&self, clip: Option<&Clip>, time: f64) -> MorphWeights {
        let clip = clip.map(Clip::shown);
        let keyed = clip.into_iter().flat_map(|clip| &clip.morphs).map(|curve| &curve.name);
        self.weigh_morphs(keyed, |name, default| clip.and_then(|clip| clip.morph(name, time)).unwrap_or(default))
    }
}
