//! An entity's `body`.

use std::sync::Arc;

use crate::source::types::*;
use crate::source::{Fields, Node, fields};

fields! {
    struct BodyFields {
        /// In kilograms.
        mass: f32 = within(0.001, 1e6), default 1.0;
        /// 0 is ice, and 1 is rubber.
        friction: f32 = within(0.0, 100.0), default 0.5;
        /// The share of its speed with which it rebounds.
        bounce: f32 = within(0.0, 1.0), default 0.0;
        /// How fast the air slows its motion and its spin, for each second.
        drag: f32 = within(0.0, 1e4), default 0.0;
        /// Rolling resistance: 0.01 for a pool table, 0.1 for a lawn and 0.3 for sand.
        rolling: f32 = within(0.0, 1.0), default 0.0;
        /// The tag of the solids that it meets.
        against: &'a str = name().displayed(), default "solid";
        /// It has no weight and pushes nothing, but reports what it begins to overlap.
        sensor: bool = flag(), default false;
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct BodySpec {
    pub mass: f32,
    pub friction: f32,
    pub bounce: f32,
    pub drag: f32,
    pub rolling: f32,
    pub against: String,
    pub sensor: bool,
}

impl BodySpec {
    pub fn read(node: Node) -> Option<Arc<Self>> {
        let fields = BodyFields::read(node)?;
        Some(Arc::new(Self {
            mass: fields.mass(),
            friction: fields.friction(),
            bounce: fields.bounce(),
            drag: fields.drag(),
            rolling: fields.rolling(),
            against: fields.against().into(),
            sensor: fields.sensor(),
        }))
    }
}

pub fn body<'a>() -> impl Type<'a, Arc<BodySpec>> {
    custom(BodySpec::read, BodyFields::schema)
}
