//! What an entity or a skin emits: particles, a trail and a point light.

pub mod over_life;
pub mod particles;

use std::sync::Arc;

use glam::{Vec3, Vec4};
use serde_json::Value as Json;

use super::catalog::Catalog;
use super::color::{Color, color};
use super::scene::view::{direction, unit};
use crate::source::types::*;
use crate::source::{Fields, Named, Node, Object, Table, fields, schema};
use over_life::{OverLife, colors};
use particles::{Particles, ParticlesRef};

fields! {
    struct TrailFields {
        /// A colour, or several from head to tail.
        color: OverLife<Vec4> = colors(), default OverLife(vec![Vec4::ONE]);
        /// In metres.
        width: f32 = non_negative(), default 0.1;
        /// Seconds that it lingers.
        life: f32 = positive(), default 0.3;
        /// Where it starts, in the entity's or the bone's frame.
        offset: Vec3 = vec3(), default Vec3::ZERO;
        /// The way its width lies. Default: it faces the camera.
        axis: Vec3 = direction();
        /// Adds light in place of covering what is behind.
        additive: bool = flag(), default false;
    }

    struct PointLightFields {
        /// The light's colour.
        color: Color = color(), default Color::WHITE;
        /// How far it reaches.
        radius: f32 = non_negative(), default 5.0;
        /// Scales its colour.
        intensity: f32 = non_negative(), default 1.0;
        /// Where it is, in the entity's or the bone's frame.
        offset: Vec3 = vec3(), default Vec3::ZERO;
    }

    /// Where a skin's effect is.
    struct AttachmentFields {
        /// The bone that it hangs on.
        bone: Named = named();
        /// From that bone's joint.
        position: Vec3 = vec3(), default Vec3::ZERO;
    }

    /// What an entity and a skin's effect can both emit.
    pub struct EmitterFields {
        /// An asset's name, or its fields.
        particles: Node<'a> = raw(ParticlesRef::schema);
        /// A ribbon left behind.
        trail: Trail = custom(Trail::read, TrailFields::schema);
        /// A point light.
        light: PointLight = custom(PointLight::read, PointLightFields::schema);
    }
}

const EFFECT: &[Table] = &[AttachmentFields::TABLE, EmitterFields::TABLE];

/// A ribbon left behind a moving point. It narrows and fades as it ages.
#[derive(Clone, Debug, PartialEq)]
pub struct Trail {
    pub color: OverLife<Vec4>,
    pub width: f32,
    pub life: f32,
    pub offset: Vec3,
    /// The ribbon lies along this direction of what leaves it, as a blade's does. With none it faces the camera.
    pub axis: Option<Vec3>,
    pub additive: bool,
}

impl Trail {
    pub fn read(node: Node) -> Option<Self> {
        let fields = TrailFields::read(node)?;
        Some(Self {
            color: fields.color(),
            width: fields.width(),
            life: fields.life(),
            offset: fields.offset(),
            axis: fields.axis().map(unit),
            additive: fields.additive(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    pub color: Color,
    /// Nothing at this distance or beyond is lit.
    pub radius: f32,
    pub intensity: f32,
    pub offset: Vec3,
}

impl PointLight {
    pub fn read(node: Node) -> Option<Self> {
        let fields = PointLightFields::read(node)?;
        Some(Self {
            color: fields.color(),
            radius: fields.radius(),
            intensity: fields.intensity(),
            offset: fields.offset(),
        })
    }
}

/// What is emitted at one point: an entity's own origin, or a place that a skin names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effect {
    /// Whoever puts the skin on a model checks that the bone is there.
    pub bone: Option<Named>,
    /// Relative to the joint, or to the entity.
    pub position: Vec3,
    pub particles: Option<ParticlesRef>,
    pub trail: Option<Arc<Trail>>,
    pub light: Option<PointLight>,
}

impl Effect {
    /// One of a skin's `effects`.
    pub fn read(node: Node, particles: &Catalog<Particles>) -> Option<Self> {
        let object = node.object_of(EFFECT)?;
        if !object.has_any(EmitterFields::TABLE) {
            node.error("this effect shows nothing; give it \"particles\", a \"trail\" or a \"light\"");
        }
        let fields = AttachmentFields::from_object(object);
        Some(Self { bone: fields.bone(), position: fields.position(), ..Self::read_emitters(object, particles) })
    }

    pub fn schema() -> Json {
        schema::object(EFFECT)
    }

    pub(super) fn read_emitters(object: Object, particles: &Catalog<Particles>) -> Self {
        let fields = EmitterFields::from_object(object);
        Self {
            particles: fields.particles().and_then(|node| ParticlesRef::read(node, particles)),
            trail: fields.trail().map(Arc::new),
            light: fields.light(),
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.particles.is_none() && self.trail.is_none() && self.light.is_none()
    }
}
