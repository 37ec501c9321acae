//! A model wearing a stack of skins. It holds no triangles of its own, only which of theirs are on show,
//! so dressing an entity compiles no mesh, and entities that look alike share one figure.

mod cache;
mod dress;
mod morphs;

use std::ops::Range;
use std::sync::Arc;

pub use cache::Figures;
use glam::{Affine3A, Vec3};
pub use morphs::{MorphWeights, weight_of};

use super::catalog::Catalog;
use super::effects::Effect;
use super::material::MaterialRef;
use super::model::{Geometry, Joint, Model};
use super::skin::Skin;
use super::spelling::NearMiss;
use crate::anim::{Clip, Name, Rig};

/// A skin, and the name by which it was put on.
#[derive(Clone, Debug)]
pub struct Worn {
    pub name: Arc<str>,
    pub skin: Arc<Skin>,
}

impl Worn {
    pub fn find(name: &str, skins: &Catalog<Skin>) -> Result<Self, String> {
        Ok(Self { name: name.into(), skin: skins.get(name)?.clone() })
    }

    /// Every skin that loaded, by name.
    pub fn all(skins: &Catalog<Skin>) -> impl Iterator<Item = Self> {
        skins.names().into_iter().filter_map(|name| Self::find(name, skins).ok())
    }

    /// Goes on top of a stack, in place of itself and of any other skin of its slot.
    pub fn put_on(self, stack: &mut Vec<Self>) {
        let shares_slot = |other: &Self| self.skin.slot.is_some() && other.skin.slot == self.skin.slot;
        stack.retain(|other| !Arc::ptr_eq(&other.skin, &self.skin) && !shares_slot(other));
        stack.push(self);
    }
}

/// All the parts that share a name.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedPart {
    pub name: Arc<str>,
    /// Sorted. Variant 0 is the default, so the first of these is variant 1.
    pub variants: Vec<Arc<str>>,
    /// Without a default, the part shows only while it is swapped.
    pub has_default: bool,
}

impl NamedPart {
    /// The number of a variant, or of the default if it has none by that name.
    pub fn variant(&self, name: &str) -> usize {
        self.variants.binary_search_by(|known| (**known).cmp(name)).map_or(0, |index| index + 1)
    }
}

/// A section that no skin covers.
#[derive(Clone, Debug)]
pub struct Shown {
    /// Its place in its geometry's sections.
    pub section: usize,
    pub indices: Range<u32>,
    /// After recolouring. `None` takes the entity's.
    pub material: Option<MaterialRef>,
    /// Its place in [`Figure::parts`], if it has a name.
    pub part: Option<usize>,
    pub variant: usize,
}

impl Shown {
    /// `variants` has a number for each of the figure's parts. Those past its end show their default.
    pub fn is_on(&self, variants: &[usize]) -> bool {
        self.variant == self.part.and_then(|part| variants.get(part).copied()).unwrap_or(0)
    }
}

/// One geometry's share of a figure.
#[derive(Clone, Debug)]
pub struct Piece {
    pub geometry: Arc<Geometry>,
    /// In place of the geometry's own: these follow the figure's rig.
    pub joints: Vec<Joint>,
    pub shown: Vec<Shown>,
    /// For each of the geometry's morphs, its index in [`Figure::morphs`].
    pub morphs: Vec<usize>,
}

impl Piece {
    /// Where each vertex is drawn, given each bone's matrix and the weights of the figure's morphs.
    pub fn posed_positions(&self, bones: &[Affine3A], weights: &[(usize, f32)]) -> Vec<Vec3> {
        let morphed = self.geometry.morphed_positions(|morph| weight_of(weights, self.morphs[morph]));
        self.geometry.skinned(morphed, &self.joints, bones)
    }
}

#[derive(Debug)]
pub struct Figure {
    pub model: Arc<Model>,
    /// Bottom first.
    pub skins: Vec<Worn>,
    /// The model's own, unless a skin changes it.
    pub rig: Arc<Rig>,
    /// Sorted by name.
    pub parts: Vec<NamedPart>,
    /// The names of the morphs of the model, its levels of detail and the skins, sorted.
    pub morphs: Vec<Name>,
    /// What shows while nothing holds or keys a morph.
    pub default_weights: MorphWeights,
    /// The skins' effects, each with its bone in `rig`.
    pub effects: Vec<(Option<usize>, Effect)>,
    /// The names in `hide` and `materials` that look misspelt here, each with its skin's place in `skins`.
    pub near_misses: Vec<(usize, NearMiss)>,
    /// The pieces from each distance on, starting at 0.
    levels: Vec<(f32, Vec<Piece>)>,
}

impl Figure {
    /// At full detail.
    pub fn pieces(&self) -> &[Piece] {
        &self.levels[0].1
    }

    /// What is drawn at a distance from the camera.
    pub fn pieces_at(&self, distance: f32) -> &[Piece] {
        if self.model.draw_distance.is_some_and(|farthest| distance > farthest) {
            return &[];
        }
        self.levels.iter().rfind(|(from, _)| distance >= *from).map_or(self.pieces(), |(_, pieces)| pieces)
    }

    pub fn part(&self, name: &str) -> Option<usize> {
        self.parts.binary_search_by(|part| (*part.name).cmp(name)).ok()
    }

    /// The model's, then each skin's, covered or not.
    pub fn geometries(&self) -> impl Iterator<Item = &Arc<Geometry>> {
        [&self.model.geometry].into_iter().chain(self.skins.iter().map(|worn| &worn.skin.geometry))
    }

    pub fn has_variants(&self) -> bool {
        self.parts.iter().any(|part| !part.variants.is_empty())
    }

    /// The variants that a clip shows at a time, on its first pass.
    pub fn variants_in(&self, clip: Option<&Clip>, time: f64) -> Vec<usize> {
        self.variants(|part| clip?.shown().variant(part, time, false)?.map(|name| &**name))
    }

    /// The variant of each part, given what `chosen` asks for by the part's name.
    pub fn variants<'a, T: FromIterator<usize>>(&self, chosen: impl Fn(&str) -> Option<&'a str>) -> T {
        let variant =
            |part: &NamedPart| (!part.variants.is_empty()).then(|| part.variant(chosen(&part.name).unwrap_or("")));
        self.parts.iter().map(|part| variant(part).unwrap_or(0)).collect()
    }

    /// How many are on show, at full detail.
    pub fn triangle_count(&self, variants: &[usize]) -> usize {
        let shown = self.pieces().iter().flat_map(|piece| &piece.shown).filter(|shown| shown.is_on(variants));
        shown.map(|shown| shown.indices.len() / 3).sum()
    }

    /// The corners of the triangles on show, given each bone's matrix and the morphs' weights.
    pub fn posed_points(
        &self,
        bones: &[Affine3A],
        variants: &[usize],
        weights: &[(usize, f32)],
    ) -> impl Iterator<Item = Vec3> {
        self.pieces().iter().flat_map(move |piece| {
            let positions = piece.posed_positions(bones, weights);
            let shown = piece.shown.iter().filter(move |shown| shown.is_on(variants));
            let indices = shown.flat_map(|shown| shown.indices.clone()).map(|at| piece.geometry.indices[at as usize]);
            indices.map(move |index| positions[index as usize])
        })
    }
}
