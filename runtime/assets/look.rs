//! The fields of an entity that decide how it looks.

use super::catalog::Catalog;
use super::color::Color;
use super::effects::Effect;
use super::material::{Material, MaterialRef};
use super::particles::Particles;
use crate::source::{Node, Object};

/// The fields of an entity that [`LookSpec::read`] takes.
pub const LOOK_FIELDS: &[&str] = &[
    "material",
    "color",
    "frame",
    "layer",
    "opacity",
    "glow",
    "shadow",
    "light",
    "particles",
    "particle_rate",
    "trail",
];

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
        let (material, effect, color) = (None, None, Color::WHITE);
        Self { material, color, frame: 0, layer: 0, opacity: 1.0, glow: 1.0, shadow: 0.0, particle_rate: 1.0, effect }
    }
}

impl LookSpec {
    pub fn read(entity: Object, materials: &Catalog<Material>, particles: &Catalog<Particles>) -> Self {
        let usual = Self::default();
        let whole = |node: Node| node.integer(i32::MIN..=i32::MAX);
        Self {
            material: entity.optional("material", |node| MaterialRef::read(node, materials)),
            color: entity.optional("color", Color::read).unwrap_or(usual.color),
            frame: entity.optional("frame", whole).unwrap_or(usual.frame),
            layer: entity.optional("layer", whole).unwrap_or(usual.layer),
            opacity: entity.optional("opacity", |node| node.within(0.0..=1.0)).unwrap_or(usual.opacity),
            glow: entity.optional("glow", Node::non_negative).unwrap_or(usual.glow),
            shadow: entity.optional("shadow", Node::non_negative).unwrap_or(usual.shadow),
            particle_rate: entity.optional("particle_rate", Node::non_negative).unwrap_or(usual.particle_rate),
            effect: Some(Effect::given_off(entity, particles)).filter(|effect| !effect.is_empty()).map(Box::new),
        }
    }
}
