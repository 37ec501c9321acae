//! Sizes and colours that change as a particle or a trail ages.

use std::ops::{Add, Mul};

use glam::Vec4;

use super::color::Color;
use crate::source::{Data, Node};

/// A value that passes evenly through its stops from birth to death.
#[derive(Clone, Debug, PartialEq)]
pub struct OverLife<T>(pub Vec<T>);

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> OverLife<T> {
    /// One value, or a list of them.
    pub fn read(node: Node, stop: impl Fn(Node) -> Option<T>) -> Option<Self> {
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

pub fn colors(node: Node) -> Option<OverLife<Vec4>> {
    OverLife::read(node, |stop| Color::read(stop).map(Color::to_vec4))
}
