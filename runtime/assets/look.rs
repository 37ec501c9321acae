//! The fields of an entity that decide how it looks.

use super::catalog::Catalog;
use super::color::{Color, color};
use super::effects::Effect;
use super::material::{Material, MaterialRef};
use super::particles::Particles;
use crate::source::types::*;
use crate::source::{Fields, Node, Object, fields, schema};

fields! {
    pub struct LookFields {
        /// A material or a colour, for the parts that have none.
        material: Node<'a> = raw(schema::name);
        /// A tint.
        color: Color = color(), default Color::WHITE;
        /// Which frame of its material's grid shows.
        frame: i32 = integer(i32::MIN, i32::MAX), default 0;
        /// Its order among blended surfaces.
        layer: i32 = integer(i32::MIN, i32::MAX), default 0;
        /// Fades it, with its riders and shadow.
        opacity: f32 = within(0.0, 1.0), default 1.0;
        /// Scales its materials' emissive colour.
        glow: f32 = non_negative(), default 1.0;
        /// The radius of a contact shadow.
        shadow: f32 = non_negative(), default 0.0;
        /// Scales the rate of its particles.
        particle_rate: f32 = non_negative(), default 1.0;
    }
}

/// An entity's picture fields, from a scene or `scene.spawn`.
#[derive(Clone, Debug, PartialEq)]
pub struct LookSpec {
    pub material: Option<MaterialRef>,
    pub color: Color,
    pub frame: i32,
    pub layer: i32,
    pub opacity: f32,
    pub glow: f32,
    pub shadow: f32,
    pub particle_rate: f32,
    pub effect: Option<Box<Effect>>,
}

impl Default for LookSpec {
    fn default() -> Self {
        Self::from_fields(LookFields::default())
    }
}

impl LookSpec {
    pub fn read(entity: Object, materials: &Catalog<Material>, particles: &Catalog<Particles>) -> Self {
        let fields = LookFields::from_object(entity);
        Self {
            material: fields.material().and_then(|node| MaterialRef::read(node, materials)),
            effect: Some(Effect::read_emitters(entity, particles)).filter(|effect| !effect.is_empty()).map(Box::new),
            ..Self::from_fields(fields)
        }
    }

    /// Without what names other assets.
    fn from_fields(fields: LookFields) -> Self {
        Self {
            material: None,
            color: fields.color(),
            frame: fields.frame(),
            layer: fields.layer(),
            opacity: fields.opacity(),
            glow: fields.glow(),
            shadow: fields.shadow(),
            particle_rate: fields.particle_rate(),
            effect: None,
        }
    }
}
