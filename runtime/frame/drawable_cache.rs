//! Keeps drawables from one frame to the next, so that entities which look alike share one.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Drawable, DrawableOptions};
use crate::assets::Figure;
use crate::assets::catalog::Catalog;
use crate::assets::color::Color;
use crate::assets::material::{Material, MaterialRef};

/// The addresses are good keys, because the drawable keeps its figure alive.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    figure: usize,
    pieces: usize,
    named_material: Option<Arc<str>>,
    color: Option<Color>,
    variants: SmallVec<[usize; 4]>,
}

#[derive(Default)]
pub struct DrawableCache {
    /// Each with its index in the frame that is being made, once that uses it.
    drawables: FxHashMap<Key, (Arc<Drawable>, Option<usize>)>,
    /// What each name meant when the drawables were built.
    materials: FxHashMap<Arc<str>, Material>,
}

impl DrawableCache {
    /// Starts a frame. A reloaded material spoils every drawable.
    pub fn begin(&mut self, catalog: &Catalog<Material>) {
        const MOST_NAMES: usize = 4096;
        let is_stale = |(name, was): (&Arc<str>, &Material)| MaterialRef::Named(name.clone()).resolve(catalog) != *was;
        if self.materials.len() > MOST_NAMES || self.materials.iter().any(is_stale) {
            *self = Self::default();
        }
    }

    /// The drawable's index in `used`, to which it is added if need be.
    pub fn index_of(
        &mut self,
        figure: &Arc<Figure>,
        options: DrawableOptions,
        catalog: &Catalog<Material>,
        used: &mut Vec<Arc<Drawable>>,
    ) -> usize {
        let mut build = || {
            Arc::new(Drawable::with_materials(figure, options, |material| match material {
                MaterialRef::Named(name) => {
                    self.materials.entry(name.clone()).or_insert_with(|| material.resolve(catalog)).clone()
                }
                _ => material.resolve(catalog),
            }))
        };
        let mut add = |drawable| {
            used.push(drawable);
            used.len() - 1
        };
        if !options.parts.is_empty() {
            return add(build());
        }
        let swapped = options.variants.iter().rposition(|&variant| variant != 0).map_or(0, |last| last + 1);
        let (named_material, color) = match options.material {
            Some(MaterialRef::Named(name) | MaterialRef::Imported { name, .. }) => (Some(name.clone()), None),
            Some(MaterialRef::Color(color)) => (None, Some(*color)),
            None => (None, None),
        };
        let key = Key {
            figure: Arc::as_ptr(figure).addr(),
            pieces: figure.pieces_at(options.distance).as_ptr().addr(),
            named_material,
            color,
            variants: SmallVec::from_slice(&options.variants[..swapped]),
        };
        let (drawable, index) = self.drawables.entry(key).or_insert_with(|| (build(), None));
        *index.get_or_insert_with(|| add(drawable.clone()))
    }

    /// Lets go of what the frame did not use.
    pub fn end(&mut self) {
        self.drawables.retain(|_, (_, index)| index.take().is_some());
    }
}
