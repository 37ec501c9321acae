//! `particles/1`.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::catalog::Catalog;
use super::over_life::{OverLife, colors};
use super::view::{direction, unit};
use crate::source::{Data, Node};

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
