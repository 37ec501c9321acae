//! Lengths and points at full precision, which keeps corners that are in a line in one.

use glam::{DVec2, DVec3};

use crate::source::{Node, limits};

pub fn coordinate(node: Node) -> Option<f64> {
    let number = node.double()?;
    if number.abs() <= limits::NUMBER.into() { Some(number) } else { node.expected("a number between -1e9 and 1e9") }
}

pub fn length(node: Node) -> Option<f64> {
    let number = coordinate(node)?;
    if number > 0.0 { Some(number) } else { node.expected("a number above 0") }
}

pub fn pair(node: Node) -> Option<DVec2> {
    node.array("numbers", coordinate).map(DVec2::from)
}

pub fn triple(node: Node) -> Option<DVec3> {
    node.array("numbers", coordinate).map(DVec3::from)
}

/// A list of `least` or more; `what` names them in the plural.
pub fn at_least<'a, T>(
    node: Node<'a>,
    least: usize,
    what: &str,
    read: impl FnMut(Node<'a>) -> Option<T>,
) -> Option<Vec<T>> {
    let items = node.list(read)?;
    if items.len() < least { node.expected(&format!("a list of {least} or more {what}")) } else { Some(items) }
}

/// The number of one of `count` vertices.
pub fn vertex(node: Node, count: usize) -> Option<u32> {
    match node.integer(0..=u32::MAX)? {
        index if (index as usize) < count => Some(index),
        index => node.fail(format!("there is no vertex {index}; they count from 0, so the last is {}", count - 1)),
    }
}
