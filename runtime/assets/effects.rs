//! What an entity or a skin gives off: particles, a trail and a point light.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::catalog::Catalog;
use super::color::Color;
use super::over_life::{OverLife, colors};
use super::particles::{Particles, ParticlesRef};
use super::view::{direction, unit};
use crate::source::{Named, Node, Object};

pub const TRAIL_FIELDS: &[&str] = &["color", "width", "life", "offset", "axis", "additive"];
pub const POINT_LIGHT_FIELDS: &[&str] = &["color", "radius", "intensity", "offset"];
pub const EFFECT_FIELDS: &[&str] = &["bone", "position", "particles", "trail", "light"];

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
        let fields = node.object(TRAIL_FIELDS)?;
        Some(Self {
            color: fields.optional("color", colors).unwrap_or_else(|| OverLife(vec![Vec4::ONE])),
            width: fields.optional("width", Node::non_negative).unwrap_or(0.1),
            life: fields.optional("life", Node::positive).unwrap_or(0.3),
            offset: fields.optional("offset", Node::vec3).unwrap_or(Vec3::ZERO),
            axis: fields.optional("axis", direction).map(unit),
            additive: fields.optional("additive", Node::boolean).unwrap_or(false),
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
        let fields = node.object(POINT_LIGHT_FIELDS)?;
        Some(Self {
            color: fields.optional("color", Color::read).unwrap_or(Color::WHITE),
            radius: fields.optional("radius", Node::non_negative).unwrap_or(5.0),
            intensity: fields.optional("intensity", Node::non_negative).unwrap_or(1.0),
            offset: fields.optional("offset", Node::vec3).unwrap_or(Vec3::ZERO),
        })
    }
}

/// What is given off at one point: an entity's own origin, or a place that a skin names.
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
        let fields = node.object(EFFECT_FIELDS)?;
        if !["particles", "trail", "light"].iter().any(|key| fields.has(key)) {
            node.error("this effect shows nothing; give it \"particles\", a \"trail\" or a \"light\"");
        }
        let position = fields.optional("position", Node::vec3).unwrap_or(Vec3::ZERO);
        Some(Self { bone: fields.optional("bone", Node::named), position, ..Self::given_off(fields, particles) })
    }

    pub(super) fn given_off(fields: Object, particles: &Catalog<Particles>) -> Self {
        Self {
            particles: fields.optional("particles", |node| ParticlesRef::read(node, particles)),
            trail: fields.optional("trail", Trail::read).map(Arc::new),
            light: fields.optional("light", PointLight::read),
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.particles.is_none() && self.trail.is_none() && self.light.is_none()
    }
}
