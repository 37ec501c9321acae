//! A figure as it is drawn: one level of detail, one variant of each part, and every material looked up.

use std::sync::Arc;

use crate::assets::catalog::Catalog;
use crate::assets::color::Color;
use crate::assets::figure::{Figure, Piece, Shown};
use crate::assets::fresh_id;
use crate::assets::material::{Alpha, Finish, Material, MaterialRef};
use crate::assets::model::Geometry;
use crate::world::PartLook;

fn restyle(look: &PartLook, material: Material) -> Material {
    let lets_through = material.alpha == Alpha::Opaque && look.color.is_some_and(|color| color.0[3] < 255);
    let see_through = |color: Color| color.with_alpha(color.0[3].min(material.albedo.0[3]));
    Material {
        albedo: look.color.map_or(material.albedo, see_through),
        alpha: if lets_through { Alpha::Blend } else { material.alpha },
        emissive: material.emissive * look.glow,
        finish: Finish {
            emissive_map: material.finish.emissive_map.map(|(map, color)| (map, color * look.glow)),
            ..material.finish
        },
        ..material
    }
}

/// All that decides a drawable, beside its figure. The default is the figure as it was made, from close by.
#[derive(Clone, Copy, Default)]
pub struct DrawableOptions<'a> {
    pub distance: f32,
    /// How far it is simplified. Only a [`DrawableCache`](super::drawable_cache::DrawableCache) heeds that.
    pub level: u8,
    pub variants: &'a [usize],
    /// For the parts that have none.
    pub material: Option<&'a MaterialRef>,
    pub parts: &'a [PartLook],
}

#[derive(Debug)]
pub struct Drawable {
    /// Never used twice in a process.
    pub id: u64,
    pub figure: Arc<Figure>,
    distance: f32,
    /// For each piece, its geometry or a simplified one with the same sections.
    pub geometries: Vec<Arc<Geometry>>,
    /// What is on show, in order.
    pub submeshes: Vec<Submesh>,
}

#[derive(Debug)]
pub struct Submesh {
    /// Which of the drawable's pieces, and which of that geometry's sections.
    pub piece: usize,
    pub section: usize,
    pub material: Material,
}

impl Drawable {
    pub fn new(figure: &Arc<Figure>, options: DrawableOptions, materials: &Catalog<Material>) -> Self {
        Self::with_materials(figure, options, |material| material.resolve(materials))
    }

    pub(super) fn with_materials(
        figure: &Arc<Figure>,
        options: DrawableOptions,
        mut resolve: impl FnMut(&MaterialRef) -> Material,
    ) -> Self {
        let look_of = |shown: &Shown| {
            options.parts.iter().find(|look| shown.part.is_some_and(|part| figure.parts[part].name == look.name))
        };
        let mut submeshes = Vec::new();
        for (piece, Piece { shown, .. }) in figure.pieces_at(options.distance).iter().enumerate() {
            for shown in shown.iter().filter(|shown| !shown.indices.is_empty() && shown.is_on(options.variants)) {
                let material =
                    shown.material.as_ref().or(options.material).map_or_else(Material::default, &mut resolve);
                let material = match look_of(shown) {
                    Some(look) if !look.visible => continue,
                    Some(look) => restyle(look, material),
                    None => material,
                };
                submeshes.push(Submesh { piece, section: shown.section, material });
            }
        }
        let geometries = figure.pieces_at(options.distance).iter().map(|piece| piece.geometry.clone()).collect();
        Self { id: fresh_id(), figure: figure.clone(), distance: options.distance, geometries, submeshes }
    }

    pub fn pieces(&self) -> &[Piece] {
        self.figure.pieces_at(self.distance)
    }
}
