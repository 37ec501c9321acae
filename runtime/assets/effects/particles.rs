//! `particles/1`.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use serde_json::Value as Json;

use super::over_life::{OverLife, colors, over_life};
use crate::assets::catalog::Catalog;
use crate::assets::scene::view::{direction, unit};
use crate::source::types::*;
use crate::source::{Data, Fields, Node, fields, schema};

/// More live particles than this are not made.
pub const MOST_PARTICLES: u32 = 100_000;

fields! {
    pub struct ParticlesFields("particles/1") {
        /// How many a burst makes.
        count: u32 = integer(0, MOST_PARTICLES), default 16;
        /// How many an entity gives off in a second.
        rate: f32 = within(0.0, 1e6);
        /// Seconds, or the least and the most.
        life: [f32; 2] = range(positive()), default [1.0; 2];
        /// Metres a second, or the least and the most.
        speed: [f32; 2] = range(number()), default [0.5, 1.5];
        /// The way they leave.
        direction: Vec3 = direction(), default Vec3::Y;
        /// Degrees that they may stray from the direction.
        spread: f32 = within(0.0, 360.0);
        /// A downward pull, or an acceleration.
        gravity: Vec3 = gravity(), default Vec3::ZERO;
        /// How fast they lose speed.
        drag: f32 = non_negative(), default 0.0;
        /// How far from the source they may start.
        radius: f32 = non_negative(), default 0.0;
        /// Metres, or several sizes over a particle's life.
        size: OverLife<f32> = over_life(non_negative()), default OverLife(vec![0.1, 0.08, 0.0]);
        /// A colour, or several over a particle's life.
        color: OverLife<Vec4> = colors(), default OverLife(vec![Vec4::ONE]);
        /// How each is drawn.
        shape: Shape = choice(&SHAPES), default Shape::Round;
        /// Adds light in place of covering what is behind.
        additive: bool = flag(), default false;
    }
}

/// A number, or the least and the most of a random one.
fn range<'a>(end: impl Type<'a, f32>) -> impl Type<'a, [f32; 2]> {
    let ends = array::<f32, 2>("numbers, the least and the most", end);
    let read = move |node: Node<'a>| {
        let Data::List(_) = node.data() else { return end.read(node).map(|only| [only; 2]) };
        match ends.read(node)? {
            [least, most] if least > most => node.fail(format!("{least} is above {most}; put the least first")),
            range => Some(range),
        }
    };
    spelled(read, move || schema::either([end.schema(), ends.schema()]), move |range| ends.spell(range))
}

fn gravity<'a>() -> impl Type<'a, Vec3> {
    let read = |node: Node| match node.data() {
        Data::List(_) => node.vec3(),
        _ => node.number().map(|pull| Vec3::NEG_Y * pull),
    };
    custom(read, || schema::either([schema::number(), vec3().schema()]))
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
        let fields = ParticlesFields::read(node)?;
        let (count, life) = (fields.count(), fields.life());
        // An emitter that has only a count keeps that many alive.
        let default_rate = if fields.count.is_some() { count as f32 / life[0].midpoint(life[1]) } else { 16.0 };
        Some(Self {
            count,
            rate: fields.rate().unwrap_or(default_rate),
            life,
            speed: fields.speed(),
            direction: unit(fields.direction()),
            spread: fields.spread().unwrap_or(if fields.direction.is_some() { 25.0 } else { 180.0 }),
            acceleration: fields.gravity(),
            drag: fields.drag(),
            radius: fields.radius(),
            size: fields.size(),
            color: fields.color(),
            shape: fields.shape(),
            additive: fields.additive(),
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

    pub fn schema() -> Json {
        schema::either([schema::name(), ParticlesFields::schema()])
    }

    /// The asset as it is now, after any reload.
    pub fn current<'a>(&'a self, catalog: &'a Catalog<Particles>) -> &'a Arc<Particles> {
        self.name.as_ref().and_then(|name| catalog.get(name).ok()).unwrap_or(&self.particles)
    }
}
