//! Keeps costumes from one frame to the next, so that entities which look alike share one.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Choices, Costume};
use crate::assets::Figure;
use crate::assets::catalog::Catalog;
use crate::assets::color::Color;
use crate::assets::material::{Material, MaterialRef};

/// The addresses are good keys, because the costume keeps its figure alive.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    figure: usize,
    pieces: usize,
    named_material: Option<Arc<str>>,
    color: Option<Color>,
    variants: SmallVec<[usize; 4]>,
}

#[derive(Default)]
pub struct Wardrobe {
    /// Each with its number in the frame that is being made, once that uses it.
    costumes: FxHashMap<Key, (Arc<Costume>, Option<usize>)>,
    /// What each name meant when the costumes were painted.
    materials: FxHashMap<Arc<str>, Material>,
}

impl Wardrobe {
    /// Starts a frame. A reloaded material spoils every costume.
    pub fn begin(&mut self, catalog: &Catalog<Material>) {
        const MOST_NAMES: usize = 4096;
        let is_stale = |(name, was): (&Arc<str>, &Material)| MaterialRef::Named(name.clone()).resolve(catalog) != *was;
        if self.materials.len() > MOST_NAMES || self.materials.iter().any(is_stale) {
            *self = Self::default();
        }
    }

    /// The costume's number in `used`, to which it is added if need be.
    pub fn number(
        &mut self,
        figure: &Arc<Figure>,
        choices: Choices,
        catalog: &Catalog<Material>,
        used: &mut Vec<Arc<Costume>>,
    ) -> usize {
        let mut paint = || {
            Arc::new(Costume::painted_by(figure, choices, |material| match material {
                MaterialRef::Named(name) => {
                    self.materials.entry(name.clone()).or_insert_with(|| material.resolve(catalog)).clone()
                }
                _ => material.resolve(catalog),
            }))
        };
        let mut add = |costume| {
            used.push(costume);
            used.len() - 1
        };
        if !choices.parts.is_empty() {
            return add(paint());
        }
        let swapped = choices.variants.iter().rposition(|&variant| variant != 0).map_or(0, |last| last + 1);
        let (named_material, color) = match choices.material {
            Some(MaterialRef::Named(name) | MaterialRef::Imported { name, .. }) => (Some(name.clone()), None),
            Some(MaterialRef::Color(color)) => (None, Some(*color)),
            None => (None, None),
        };
        let key = Key {
            figure: Arc::as_ptr(figure).addr(),
            pieces: figure.pieces_at(choices.distance).as_ptr().addr(),
            named_material,
            color,
            variants: SmallVec::from_slice(&choices.variants[..swapped]),
        };
        let (costume, number) = self.costumes.entry(key).or_insert_with(|| (paint(), None));
        *number.get_or_insert_with(|| add(costume.clone()))
    }

    /// Lets go of what the frame did not use.
    pub fn end(&mut self) {
        self.costumes.retain(|_, (_, number)| number.take().is_some());
    }
}
