//! The fields of an entity that decide how it looks.

use crate::assets::catalog::Catalog;
use crate::assets::color::{Color, color};
use crate::assets::effects::Effect;
use crate::assets::effects::particles::Particles;
use crate::assets::material::{Material, MaterialRef};
use crate::source::types::*;
use crate::source::{Data, Fields, Node, Object, fields, schema};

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
        /// Mixed in after lighting, by its alpha.
        flash: Color = color();
        /// A line round it: a colour, or a colour and a width.
        outline: Outline = custom(Outline::read, Outline::schema);
        /// The radius of a contact shadow.
        shadow: f32 = non_negative(), default 0.0;
        /// Scales the rate of its particles.
        particle_rate: f32 = non_negative(), default 1.0;
    }

    struct OutlineFields {
        /// The line's colour.
        color: Color = color(), default Color::rgb(0);
        /// In the frame's pixels.
        width: f32 = within(0.0, Outline::MOST_WIDTH), default 1.0;
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline {
    pub color: Color,
    /// In the frame's pixels.
    pub width: f32,
}

impl Outline {
    const MOST_WIDTH: f64 = 16.0;

    pub fn read(node: Node) -> Option<Self> {
        match node.data() {
            Data::Text(_) | Data::Integer(_) | Data::Float(_) | Data::Bool(_) => {
                Some(Self { color: Color::read(node)?, width: OutlineFields::default().width() })
            }
            _ => OutlineFields::read(node).map(|fields| Self { color: fields.color(), width: fields.width() }),
        }
    }

    fn schema() -> serde_json::Value {
        schema::either([color().schema(), OutlineFields::schema()])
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
    pub flash: Option<Color>,
    pub outline: Option<Outline>,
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
            flash: fields.flash(),
            outline: fields.outline(),
            shadow: fields.shadow(),
            particle_rate: fields.particle_rate(),
            effect: None,
        }
    }
}
