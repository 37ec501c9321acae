//! The types that a field can have. Each reads a value and describes it in a schema, from the same range or choices.

use std::fmt::Display;

use glam::Vec3;
use serde_json::Value as Json;

use super::{Named, Node, Object, schema};

/// A value and where it was written, for a check that needs more than the value.
pub type Located<'a, T> = (T, Node<'a>);

/// A field's type, which reads as a `T`. Calls are static, so a player links `read` alone.
pub trait Type<'a, T>: Copy {
    /// Gives the value, or records a fault.
    fn read(self, node: Node<'a>) -> Option<T>;

    fn schema(self) -> Json;

    /// A default as an author would write it. With `None`, the schema leaves it unsaid.
    fn spell(self, value: T) -> Option<String>;

    /// Converts what was read, or records a fault that a schema can't express.
    fn then<U>(self, convert: impl Fn(T, Node<'a>) -> Option<U> + Copy) -> impl Type<'a, U> {
        custom(move |node| convert(self.read(node)?, node), move || self.schema())
    }

    fn map<U>(self, convert: impl Fn(T) -> U + Copy) -> impl Type<'a, U> {
        self.then(move |value, _| Some(convert(value)))
    }

    fn located(self) -> impl Type<'a, Located<'a, T>> {
        self.then(|value, node| Some((value, node)))
    }

    /// Spells a default as it displays.
    fn displayed(self) -> impl Type<'a, T>
    where
        T: Display,
    {
        spelled(move |node| self.read(node), move || self.schema(), |value: T| Some(value.to_string()))
    }
}

#[derive(Clone, Copy)]
struct Functions<Read, Schema, Spell>(Read, Schema, Spell);

impl<'a, T, Read, Schema, Spell> Type<'a, T> for Functions<Read, Schema, Spell>
where
    Read: Fn(Node<'a>) -> Option<T> + Copy,
    Schema: Fn() -> Json + Copy,
    Spell: Fn(T) -> Option<String> + Copy,
{
    fn read(self, node: Node<'a>) -> Option<T> {
        self.0(node)
    }

    fn schema(self) -> Json {
        self.1()
    }

    fn spell(self, value: T) -> Option<String> {
        self.2(value)
    }
}

/// A type from its three methods.
pub fn spelled<'a, T>(
    read: impl Fn(Node<'a>) -> Option<T> + Copy,
    schema: impl Fn() -> Json + Copy,
    spell: impl Fn(T) -> Option<String> + Copy,
) -> impl Type<'a, T> {
    Functions(read, schema, spell)
}

/// A type with a reader of its own, such as a nested object.
pub fn custom<'a, T>(
    read: impl Fn(Node<'a>) -> Option<T> + Copy,
    schema: impl Fn() -> Json + Copy,
) -> impl Type<'a, T> {
    spelled(read, schema, |_| None)
}

/// Left to the reader, which needs more than the value to check it: the skeleton, or the cart's other assets.
pub fn raw<'a>(schema: impl Fn() -> Json + Copy) -> impl Type<'a, Node<'a>> {
    custom(Some, schema)
}

pub fn flag<'a>() -> impl Type<'a, bool> {
    custom(Node::boolean, schema::flag).displayed()
}

pub fn text<'a>() -> impl Type<'a, &'a str> {
    custom(Node::text, schema::text)
}

/// A string that is not empty.
pub fn name<'a>() -> impl Type<'a, &'a str> {
    custom(Node::name, schema::name)
}

/// A name that is looked up later.
pub fn named<'a>() -> impl Type<'a, Named> {
    custom(Node::named, schema::name)
}

pub fn choice<'a, T: Copy + PartialEq>(choices: &'static [(&'static str, T)]) -> impl Type<'a, T> {
    let word = move |value: T| choices.iter().find(|(_, choice)| *choice == value).map(|(word, _)| word.to_string());
    spelled(move |node: Node| node.choice(choices), move || schema::choices(choices), word)
}

pub fn number<'a>() -> impl Type<'a, f32> {
    custom(Node::number, schema::number).displayed()
}

pub fn positive<'a>() -> impl Type<'a, f32> {
    custom(Node::positive, schema::positive).displayed()
}

pub fn non_negative<'a>() -> impl Type<'a, f32> {
    custom(Node::non_negative, schema::non_negative).displayed()
}

pub fn within<'a>(least: f64, most: f64) -> impl Type<'a, f32> {
    custom(move |node: Node| node.within(least as f32..=most as f32), move || schema::within(least, most)).displayed()
}

/// [`within`] at full precision.
pub fn double_within<'a>(least: f64, most: f64) -> impl Type<'a, f64> {
    custom(move |node: Node| node.double_within(least..=most), move || schema::within(least, most)).displayed()
}

/// Checked as an `f32`, and kept at full precision.
pub fn precise<'a>(number: impl Type<'a, f32>) -> impl Type<'a, f64> {
    number.then(|_, node| node.double()).displayed()
}

pub fn integer<'a, T>(least: T, most: T) -> impl Type<'a, T>
where
    T: TryFrom<i64> + PartialOrd + Display + Into<Json> + Copy,
{
    custom(move |node: Node| node.integer(least..=most), move || schema::integer(least, most)).displayed()
}

pub fn vec3<'a>() -> impl Type<'a, Vec3> {
    array::<f32, 3>("numbers", number()).map(Vec3::from).displayed()
}

/// Three numbers, or one that stands for all three, as a scale is written.
pub fn one_or_three<'a, T: Copy>(item: impl Type<'a, T>) -> impl Type<'a, [T; 3]> {
    custom(
        move |node: Node<'a>| node.one_or_three(|node| item.read(node)),
        move || schema::either([item.schema(), schema::exactly(3, item.schema())]),
    )
}

/// A list of exactly `N`; `what` names them in the plural.
pub fn array<'a, T, const N: usize>(what: &'static str, item: impl Type<'a, T>) -> impl Type<'a, [T; N]> {
    let spell = move |values: [T; N]| {
        let items: Option<Vec<String>> = values.into_iter().map(|value| item.spell(value)).collect();
        Some(format!("[{}]", items?.join(", ")))
    };
    spelled(
        move |node: Node<'a>| node.array(what, |node| item.read(node)),
        move || schema::exactly(N, item.schema()),
        spell,
    )
}

pub fn list<'a, T>(item: impl Type<'a, T>) -> impl Type<'a, Vec<T>> {
    custom(move |node: Node<'a>| node.list(|node| item.read(node)), move || schema::list(item.schema()))
}

/// A list of `least` or more; `what` names them in the plural.
pub fn at_least<'a, T>(least: usize, what: &'static str, item: impl Type<'a, T>) -> impl Type<'a, Vec<T>> {
    custom(
        move |node: Node<'a>| node.at_least(least, what, |node| item.read(node)),
        move || schema::at_least(least, item.schema()),
    )
}

/// An object whose keys and values are the author's own.
pub fn any_object<'a>() -> impl Type<'a, Object<'a>> {
    custom(Node::map, || schema::map(schema::anything()))
}
