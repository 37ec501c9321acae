//! A figure as it is drawn: one level of detail, one variant of each part, and every material looked up.

use std::sync::Arc;

use crate::assets::catalog::Catalog;
use crate::assets::color::Color;
use crate::assets::figure::{Figure, Piece, Shown};
use crate::assets::material::{Alpha, Material, MaterialRef};

/// What one entity has changed about one named part.
#[derive(Clone, Debug, PartialEq)]
pub struct PartLook {
    pub name: Arc<str>,
    /// In place of its material's albedo.
    pub color: Option<Color>,
    pub glow: f32,
    pub visible: bool,
}

impl PartLook {
    pub fn unchanged(name: &str) -> Self {
        Self { name: name.into(), color: None, glow: 1.0, visible: true }
    }

    fn change(&self, material: Material) -> Material {
        let lets_through = material.alpha == Alpha::Opaque && self.color.is_some_and(|color| color.0[3] < 255);
        let see_through = |color: Color| color.with_alpha(color.0[3].min(material.albedo.0[3]));
        Material {
            albedo: self.color.map_or(material.albedo, see_through),
            alpha: if lets_through { Alpha::Blend } else { material.alpha },
            emissive: material.emissive * self.glow,
            ..material
        }
    }
}

/// All that decides a costume, beside its figure. The default is the figure as it was made, from close by.
#[derive(Clone, Copy, Default)]
pub struct Choices<'a> {
    pub distance: f32,
    pub variants: &'a [usize],
    /// For the parts that have none.
    pub material: Option<&'a MaterialRef>,
    pub parts: &'a [PartLook],
}

#[derive(Debug)]
pub struct Costume {
    pub figure: Arc<Figure>,
    distance: f32,
    joint_count: usize,
    /// What is on show, in order.
    pub sections: Vec<Painted>,
}

#[derive(Debug)]
pub struct Painted {
    /// Which of the costume's pieces, and which of that geometry's sections.
    pub piece: usize,
    pub section: usize,
    pub material: Material,
}

impl Costume {
    pub fn new(figure: &Arc<Figure>, choices: Choices, materials: &Catalog<Material>) -> Self {
        Self::painted_by(figure, choices, |material| material.resolve(materials))
    }

    pub(super) fn painted_by(
        figure: &Arc<Figure>,
        choices: Choices,
        mut resolve: impl FnMut(&MaterialRef) -> Material,
    ) -> Self {
        let look_of = |shown: &Shown| {
            choices.parts.iter().find(|look| shown.part.is_some_and(|part| figure.parts[part].name == look.name))
        };
        let mut sections = Vec::new();
        for (piece, Piece { geometry, shown, .. }) in figure.pieces_at(choices.distance).iter().enumerate() {
            for shown in shown.iter().filter(|shown| !shown.indices.is_empty() && shown.is_on(choices.variants)) {
                let material =
                    shown.material.as_ref().or(choices.material).map_or_else(Material::default, &mut resolve);
                let material = match look_of(shown) {
                    Some(look) if !look.visible => continue,
                    Some(look) => look.change(material),
                    None => material,
                };
                let section = geometry.sections.partition_point(|section| section.indices.end <= shown.indices.start);
                sections.push(Painted { piece, section, material });
            }
        }
        let joint_count = figure.pieces_at(choices.distance).iter().map(|piece| piece.joints.len()).sum();
        Self { figure: figure.clone(), distance: choices.distance, joint_count, sections }
    }

    pub fn joint_count(&self) -> usize {
        self.joint_count
    }

    pub fn pieces(&self) -> &[Piece] {
        self.figure.pieces_at(self.distance)
    }
}
