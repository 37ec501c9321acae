//! What members of the crowd that are drawn alike have in common.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::assets::Figure;
use crate::assets::catalog::Catalog;
use crate::assets::material::{Alpha, Material, MaterialRef};
use crate::frame::drawable_cache::{DrawableCache, DrawableKey};
use crate::frame::{DrawableOptions, InstanceParams, Mirrored, simplify};

/// What decides the passes and pipelines that a member takes, beside its drawable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Traits {
    pub is_mirror: bool,
    pub is_painted: bool,
    /// In whole pixels, rounded up.
    pub outline_width: u8,
}

impl Traits {
    pub fn new(params: &InstanceParams, is_mirror: bool) -> Self {
        Self { is_mirror, is_painted: params.is_painted(), outline_width: params.outline_width().ceil() as u8 }
    }
}

pub struct Look {
    pub figure: Arc<Figure>,
    material: Option<MaterialRef>,
    variants: Box<[usize]>,
    pub traits: Traits,
    /// At rest, in the model's space.
    pub mirrored: Mirrored,
    /// See [`simplify::size`].
    pub size: Option<f32>,
    pub draw_distance: f32,
    /// What is blended has to be sorted, and so is no member.
    pub is_opaque: bool,
    pub members: usize,
}

impl Look {
    pub fn options(&self, distance: f32, level: u8) -> DrawableOptions<'_> {
        DrawableOptions { distance, level, variants: &self.variants, material: self.material.as_ref(), parts: &[] }
    }
}

#[derive(Default)]
pub struct Looks {
    all: Vec<Option<Look>>,
    free: Vec<u32>,
    numbers: FxHashMap<(DrawableKey, Traits), u32>,
    /// Some may have no members.
    has_unused: bool,
}

impl std::ops::Index<u32> for Looks {
    type Output = Look;

    #[inline]
    fn index(&self, number: u32) -> &Look {
        self.all[number as usize].as_ref().expect("a member's look is kept")
    }
}

impl Looks {
    /// The number of a look. `guess` is tried first.
    pub fn find(
        &mut self,
        guess: Option<u32>,
        (figure, options, traits): (&Arc<Figure>, DrawableOptions, Traits),
        (drawables, materials): (&mut DrawableCache, &Catalog<Material>),
    ) -> u32 {
        let is_it = |look: &Look| {
            Arc::ptr_eq(&look.figure, figure)
                && (look.traits, look.material.as_ref(), &*look.variants)
                    == (traits, options.material, options.variants)
        };
        if let Some(number) = guess.filter(|&number| is_it(&self[number])) {
            return number;
        }
        *self.numbers.entry((DrawableKey::new(figure, options), traits)).or_insert_with(|| {
            let distances = || [0.0].into_iter().chain(figure.model.lod.iter().map(|level| level.distance));
            let is_opaque = distances().all(|distance| {
                let drawable = drawables.get(figure, DrawableOptions { distance, ..options }, materials);
                drawable.submeshes.iter().all(|submesh| submesh.material.alpha != Alpha::Blend)
            });
            let joints = distances().flat_map(|distance| figure.pieces_at(distance)).flat_map(|piece| &piece.joints);
            let look = Look {
                figure: figure.clone(),
                material: options.material.cloned(),
                variants: options.variants.into(),
                traits,
                mirrored: Mirrored::of(joints.map(|joint| joint.matrix(figure.rig.skeleton.rest_matrices()))),
                size: simplify::size(figure),
                draw_distance: figure.model.draw_distance.unwrap_or(f32::INFINITY),
                is_opaque,
                members: 0,
            };
            let number = self.free.pop().unwrap_or_else(|| {
                self.all.push(None);
                self.all.len() as u32 - 1
            });
            (self.all[number as usize], self.has_unused) = (Some(look), true);
            number
        })
    }

    pub fn count_member(&mut self, number: u32, change: isize) {
        if let Some(look) = &mut self.all[number as usize] {
            look.members = look.members.saturating_add_signed(change);
            self.has_unused |= look.members == 0;
        }
    }

    pub fn forget_unused(&mut self) {
        if std::mem::take(&mut self.has_unused) {
            self.numbers.retain(|_, &mut number| {
                let gone = self.all[number as usize].take_if(|look| look.members == 0);
                self.free.extend(gone.as_ref().map(|_| number));
                gone.is_none()
            });
        }
    }
}
