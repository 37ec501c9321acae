//! Keeps drawables from one frame to the next, so that entities which look alike share one.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::simplify::Simplifier;
use super::{Drawable, DrawableOptions};
use crate::assets::Figure;
use crate::assets::catalog::Catalog;
use crate::assets::color::Color;
use crate::assets::material::{Material, MaterialRef};

/// The addresses are good keys, because what is kept under one keeps its figure alive.
#[derive(PartialEq, Eq, Hash)]
pub struct DrawableKey {
    figure: usize,
    pieces: usize,
    level: u8,
    named_material: Option<Arc<str>>,
    color: Option<Color>,
    variants: SmallVec<[usize; 4]>,
}

impl DrawableKey {
    /// For options that change no part.
    pub fn new(figure: &Arc<Figure>, options: DrawableOptions) -> Self {
        let swapped = options.variants.iter().rposition(|&variant| variant != 0).map_or(0, |last| last + 1);
        let (named_material, color) = match options.material {
            Some(MaterialRef::Named(name) | MaterialRef::Imported { name, .. }) => (Some(name.clone()), None),
            Some(MaterialRef::Color(color)) => (None, Some(*color)),
            None => (None, None),
        };
        Self {
            figure: Arc::as_ptr(figure).addr(),
            pieces: figure.pieces_at(options.distance).as_ptr().addr(),
            level: options.level,
            named_material,
            color,
            variants: SmallVec::from_slice(&options.variants[..swapped]),
        }
    }
}

#[derive(Default)]
pub struct DrawableCache {
    /// Each with its index in the frame that is being made, once that uses it.
    drawables: FxHashMap<DrawableKey, (Arc<Drawable>, Option<usize>)>,
    builder: DrawableBuilder,
}

#[derive(Default)]
struct DrawableBuilder {
    /// What each name meant when the drawables were built.
    materials: FxHashMap<Arc<str>, Material>,
    simplifier: Simplifier,
}

impl DrawableBuilder {
    fn make(&mut self, figure: &Arc<Figure>, options: DrawableOptions, catalog: &Catalog<Material>) -> Arc<Drawable> {
        let resolve = |material: &MaterialRef| match material {
            MaterialRef::Named(name) => {
                self.materials.entry(name.clone()).or_insert_with(|| material.resolve(catalog)).clone()
            }
            _ => material.resolve(catalog),
        };
        let mut drawable = Drawable::with_materials(figure, options, resolve);
        for (number, piece) in figure.pieces_at(options.distance).iter().enumerate().filter(|_| options.level > 0) {
            let is_textured = drawable.submeshes.iter().any(|own| own.piece == number && own.material.has_textures());
            drawable.geometries[number] = self.simplifier.get(figure, piece, options.level, is_textured);
        }
        Arc::new(drawable)
    }
}

impl DrawableCache {
    /// Starts a frame. Says whether a reloaded material has spoilt every drawable.
    pub fn begin(&mut self, catalog: &Catalog<Material>) -> bool {
        const MOST_NAMES: usize = 4096;
        let is_stale = |(name, was): (&Arc<str>, &Material)| MaterialRef::Named(name.clone()).resolve(catalog) != *was;
        let is_spoilt = self.builder.materials.len() > MOST_NAMES || self.builder.materials.iter().any(is_stale);
        if is_spoilt {
            self.drawables.clear();
            self.builder.materials.clear();
        }
        is_spoilt
    }

    /// For options that change no part.
    pub fn get(
        &mut self,
        figure: &Arc<Figure>,
        options: DrawableOptions,
        catalog: &Catalog<Material>,
    ) -> Arc<Drawable> {
        self.entry(figure, options, catalog).0.clone()
    }

    /// The drawable's index in `used`, to which it is added if need be.
    pub fn index_of(
        &mut self,
        figure: &Arc<Figure>,
        options: DrawableOptions,
        catalog: &Catalog<Material>,
        used: &mut Vec<Arc<Drawable>>,
    ) -> usize {
        let mut add = |drawable| {
            used.push(drawable);
            used.len() - 1
        };
        if !options.parts.is_empty() {
            return add(self.builder.make(figure, options, catalog));
        }
        let (drawable, index) = self.entry(figure, options, catalog);
        *index.get_or_insert_with(|| add(drawable.clone()))
    }

    fn entry(
        &mut self,
        figure: &Arc<Figure>,
        options: DrawableOptions,
        catalog: &Catalog<Material>,
    ) -> &mut (Arc<Drawable>, Option<usize>) {
        let make = || (self.builder.make(figure, options, catalog), None);
        self.drawables.entry(DrawableKey::new(figure, options)).or_insert_with(make)
    }

    /// Lets go of what no frame uses.
    pub fn end(&mut self) {
        self.drawables.retain(|_, (drawable, index)| {
            *index = None;
            Arc::strong_count(drawable) > 1
        });
        self.builder.simplifier.forget_unused();
    }
}
