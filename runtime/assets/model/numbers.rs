//! Lengths and points at full precision, which keeps corners that are in a line in one.

use glam::{DVec2, DVec3};

use crate::source::types::*;
use crate::source::{Node, limits, schema};

const LIMIT: f64 = limits::NUMBER as f64;

pub fn coordinate<'a>() -> impl Type<'a, f64> {
    let read = |node: Node| match node.double()? {
        number if number.abs() <= LIMIT => Some(number),
        _ => node.expected("a number between -1e9 and 1e9"),
    };
    custom(read, || schema::within(-LIMIT, LIMIT))
}

pub fn length<'a>() -> impl Type<'a, f64> {
    let read = |node: Node<'a>| match coordinate().read(node)? {
        number if number > 0.0 => Some(number),
        _ => node.expected("a number above 0"),
    };
    custom(read, || schema::positive_up_to(LIMIT))
}

pub fn pair<'a>() -> impl Type<'a, DVec2> {
    array::<f64, 2>("numbers", coordinate()).map(DVec2::from)
}

pub fn triple<'a>() -> impl Type<'a, DVec3> {
    array::<f64, 3>("numbers", coordinate()).map(DVec3::from).displayed()
}

/// The number of one of `count` vertices.
pub fn vertex(node: Node, count: usize) -> Option<u32> {
    match node.integer(0..=u32::MAX)? {
        index if (index as usize) < count => Some(index),
        index => node.fail(format!("there is no vertex {index}; they count from 0, so the last is {}", count - 1)),
    }
}
