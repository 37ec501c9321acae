//! `particles/1`, trails and point lights, and the entity fields that decide how an entity looks.

use std::ops::{Add, Mul};
use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::catalog::Catalog;
use super::color::Color;
use super::material::{Material, MaterialRef};
use super::view::{direction, unit};
use crate::source::{Data, Named, Node, Object};

/// More live particles than this are not made.
pub const MOST_PARTICLES: u32 = 100_000;

pub const PARTICLES_FIELDS: &[&str] = &[
    "veduta",
    "count",
    "rate",
    "life",
    "speed",
    "direction",
    "spread",
    "gravity",
    "drag",
    "radius",
    "size",
    "color",
    "shape",
    "additive",
];
pub const TRAIL_FIELDS: &[&str] = &["color", "width", "life", "offset", "axis", "additive"];
pub const POINT_LIGHT_FIELDS: &[&str] = &["color", "radius", "intensity", "offset"];
pub const EFFECT_FIELDS: &[&str] = &["bone", "position", "particles", "trail", "light"];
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

/// A value that passes evenly through its stops from birth to death.
#[derive(Clone, Debug, PartialEq)]
pub struct OverLife<T>(pub Vec<T>);

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> OverLife<T> {
    /// One value, or a list of them.
    fn read(node: Node, stop: impl Fn(Node) -> Option<T>) -> Option<Self> {
        match node.data() {
            Data::List(stops) if stops.is_empty() => node.expected("a value, or a list of at least one"),
            Data::List(_) => node.list(stop).map(Self),
            _ => stop(node).map(|only| Self(vec![only])),
        }
    }

    /// `age` runs from 0 to 1.
    pub fn at(&self, age: f32) -> T {
        let last = self.0.len() - 1;
        let place = age.clamp(0.0, 1.0) * last as f32;
        let (before, part) = (place as usize, place.fract());
        self.0[before.min(last)] * (1.0 - part) + self.0[(before + 1).min(last)] * part
    }
}

fn colors(node: Node) -> Option<OverLife<Vec4>> {
    OverLife::read(node, |stop| Color::read(stop).map(Color::to_vec4))
}

/// A number, or the least and the most of a random one.
fn range(node: Node, number: impl Fn(Node) -> Option<f32>) -> Option<[f32; 2]> {
    let Data::List(_) = node.data() else { return number(node).map(|only| [only; 2]) };
    let [least, most] = node.array("numbers, the least and the most", number)?;
    if least > most { node.fail(format!("{least} is above {most}; put the least first")) } else { Some([least, most]) }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Round,
    Soft,
    Square,
}

pub const SHAPES: [(&str, Shape); 3] = [("round", Shape::Round), ("soft", Shape::Soft), ("square", Shape::Square)];

#[derive(Clone, Debug, PartialEq)]
pub struct Particles {
    /// How many a burst makes.
    pub count: u32,
    /// How many an emitter makes in a second.
    pub rate: f32,
    pub life: [f32; 2],
    pub speed: [f32; 2],
    /// Of unit length, in the emitter's frame.
    pub direction: Vec3,
    /// How far from `direction` a particle may leave, in degrees.
    pub spread: f32,
    pub acceleration: Vec3,
    /// Speed decays by e^(−drag·t).
    pub drag: f32,
    /// Of the ball in which they are born.
    pub radius: f32,
    pub size: OverLife<f32>,
    pub color: OverLife<Vec4>,
    pub shape: Shape,
    pub additive: bool,
}

impl Particles {
    pub fn read(node: Node) -> Option<Self> {
        let fields = node.object(PARTICLES_FIELDS)?;
        let life = fields.optional("life", |node| range(node, |end| end.positive())).unwrap_or([1.0; 2]);
        let count = fields.optional("count", |node| node.integer(0..=MOST_PARTICLES));
        let rate = fields.optional("rate", |node| node.within(0.0..=1e6));
        let gravity = |node: Node| match node.data() {
            Data::List(_) => node.vec3(),
            _ => node.number().map(|pull| Vec3::NEG_Y * pull),
        };
        let sizes = |node| OverLife::read(node, |stop| stop.non_negative());
        Some(Self {
            count: count.unwrap_or(16),
            // An emitter that has only a count keeps that many alive.
            rate: rate.or(count.map(|count| count as f32 / life[0].midpoint(life[1]))).unwrap_or(16.0),
            life,
            speed: fields.optional("speed", |node| range(node, |end| end.number())).unwrap_or([0.5, 1.5]),
            direction: fields.optional("direction", direction).map_or(Vec3::Y, unit),
            spread: (fields.optional("spread", |node| node.within(0.0..=360.0)))
                .unwrap_or(if fields.has("direction") { 25.0 } else { 180.0 }),
            acceleration: fields.optional("gravity", gravity).unwrap_or(Vec3::ZERO),
            drag: fields.optional("drag", Node::non_negative).unwrap_or(0.0),
            radius: fields.optional("radius", Node::non_negative).unwrap_or(0.0),
            size: fields.optional("size", sizes).unwrap_or_else(|| OverLife(vec![0.1, 0.08, 0.0])),
            color: fields.optional("color", colors).unwrap_or_else(|| OverLife(vec![Vec4::ONE])),
            shape: fields.optional("shape", |node| node.choice(&SHAPES)).unwrap_or(Shape::Round),
            additive: fields.optional("additive", Node::boolean).unwrap_or(false),
        })
    }
}

/// Particles as they were given: an asset's name, or a table in place.
#[derive(Clone, Debug, PartialEq)]
pub struct ParticlesRef {
    pub name: Option<Arc<str>>,
    pub particles: Arc<Particles>,
}

impl ParticlesRef {
    pub fn read(node: Node, catalog: &Catalog<Particles>) -> Option<Self> {
        match node.data() {
            Data::Text(name) => {
                Some(Self { particles: node.accept(catalog.get(name))?.clone(), name: Some(name.as_str().into()) })
            }
            Data::Object(_) | Data::List(_) => Some(Self { name: None, particles: Arc::new(Particles::read(node)?) }),
            _ => node.expected("the name of a particles asset, or its fields"),
        }
    }

    /// The asset as it is now, after any reload.
    pub fn current<'a>(&'a self, catalog: &'a Catalog<Particles>) -> &'a Arc<Particles> {
        self.name.as_ref().and_then(|name| catalog.get(name).ok()).unwrap_or(&self.particles)
    }
}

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

    fn given_off(fields: Object, particles: &Catalog<Particles>) -> Self {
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
