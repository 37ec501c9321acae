//! Sizes and colours that change as a particle or a trail ages.

use std::ops::{Add, Mul};

use glam::Vec4;

use crate::assets::color::{Color, color};
use crate::source::types::*;
use crate::source::{Data, Node, schema};

/// A value that passes evenly through its stops from birth to death.
#[derive(Clone, Debug, PartialEq)]
pub struct OverLife<T>(pub Vec<T>);

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> OverLife<T> {
    /// `age` runs from 0 to 1.
    pub fn at(&self, age: f32) -> T {
        let last = self.0.len() - 1;
        let place = age.clamp(0.0, 1.0) * last as f32;
        let (before, part) = (place as usize, place.fract());
        self.0[before.min(last)] * (1.0 - part) + self.0[(before + 1).min(last)] * part
    }
}

/// One value, or a list of them.
pub fn over_life<'a, T>(stop: impl Type<'a, T>) -> impl Type<'a, OverLife<T>> {
    let read = move |node: Node<'a>| match node.data() {
        Data::List(stops) if stops.is_empty() => node.expected("a value, or a list of at least one"),
        Data::List(_) => list(stop).read(node).map(OverLife),
        _ => stop.read(node).map(|only| OverLife(vec![only])),
    };
    custom(read, move || schema::one_or_more(stop.schema()))
}

pub fn colors<'a>() -> impl Type<'a, OverLife<Vec4>> {
    over_life(color().map(Color::to_vec4))
}
