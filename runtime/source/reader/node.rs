//! The checker. Each accessor gives the value, or records a fault and gives `None`, so a reader
//! goes on to the next field and all of a file's faults come out at once. A file's fields are declared in a
//! [table](super::table). The options of a Lua function, which have no schema, are read by name:
//!
//! ```text
//! let fields = node.object(&["weight", "max_deg"])?;
//! let weight = fields.optional("weight", |node| node.within(0.0..=1.0)).unwrap_or(1.0);
//! ```

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};

use super::Reader;
use crate::source::suggest::one_of;
use crate::source::{Data, Spot, Value, suggest};

/// A name and where it was written, for one that is looked up later. See [`crate::source::Document::fault`].
#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    pub name: String,
    pub spot: Spot,
}

/// One value of a document that is being read.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(in crate::source) reader: &'a Reader<'a>,
    pub value: &'a Value,
}

impl<'a> Node<'a> {
    pub fn data(self) -> &'a Data {
        &self.value.data
    }

    pub fn spot(self) -> Spot {
        self.value.spot
    }

    pub fn is_from_lua(self) -> bool {
        self.reader.document.file().is_none()
    }

    /// Records an error here, and gives the `None` to return.
    pub fn fail<T>(self, message: impl Into<String>) -> Option<T> {
        self.error(message);
        None
    }

    pub fn error(self, message: impl Into<String>) {
        self.error_at(self.spot(), message);
    }

    pub fn error_at(self, spot: Spot, message: impl Into<String>) {
        self.reader.error(spot, message.into());
    }

    /// Records an error at a byte of this string.
    pub fn error_within(self, offset: usize, message: &str) {
        let text = self.value.text().unwrap_or_default();
        let (before, inside) = (&text[..offset], self.spot().0 as usize + 1);
        // A table has no text to point into, and an escape moves all that follows it.
        let written = self.reader.document.file.as_ref().and_then(|(_, file)| file.get(inside..));
        match written.is_some_and(|written| written.starts_with(before)) {
            true => self.error_at(Spot((inside + offset) as u32), message),
            false => self.error(format!(
                "at character {} of {:?}: {message}",
                before.chars().count() + 1,
                &text[..text.floor_char_boundary(offset + 60)]
            )),
        }
    }

    pub fn warn(self, code: &'static str, message: impl Into<String>) {
        self.reader.found.borrow_mut().push((self.spot(), Some(code), message.into()));
    }

    /// Turns a lookup's error into a fault here.
    pub fn accept<T>(self, result: Result<T, String>) -> Option<T> {
        result.map_err(|message| self.error(message)).ok()
    }

    /// Records "expected `what`, found …".
    pub fn expected<T>(self, what: &str) -> Option<T> {
        let found = match self.data() {
            Data::Null => if self.is_from_lua() { "nil" } else { "null" }.into(),
            Data::Bool(truth) => truth.to_string(),
            Data::Integer(number) => number.to_string(),
            Data::Float(number) => format!("{number:?}"),
            Data::Text(text) => format!("the string {:?}", &text[..text.floor_char_boundary(60)]),
            Data::List(items) => format!("a list of {}", items.len()),
            Data::Object(_) => if self.is_from_lua() { "a table with named fields" } else { "an object" }.into(),
            Data::Entity(_) => "an entity".into(),
            Data::Foreign(kind) => (*kind).into(),
            Data::Deferred => "another value".into(),
        };
        self.fail(format!("expected {what}, found {found}"))
    }

    /// Records that this object lacks a field.
    pub fn missing<T>(self, key: &str) -> Option<T> {
        self.fail(format!("the field {key:?} is missing; add it"))
    }

    pub fn boolean(self) -> Option<bool> {
        if let Data::Bool(truth) = self.data() { Some(*truth) } else { self.expected("true or false") }
    }

    pub fn text(self) -> Option<&'a str> {
        if let Data::Text(text) = self.data() { Some(text) } else { self.expected("a string") }
    }

    /// A string that is not empty.
    pub fn name(self) -> Option<&'a str> {
        self.text().and_then(|text| if text.is_empty() { self.expected("a name") } else { Some(text) })
    }

    pub fn named(self) -> Option<Named> {
        Some(Named { name: self.name()?.into(), spot: self.spot() })
    }

    /// Refuses NaN and infinities anywhere in a value that is otherwise free in form.
    pub fn is_finite_throughout(self) -> bool {
        let before = self.reader.found.borrow().len();
        self.reader.refuse_duplicates_and_infinities(self.value);
        self.reader.found.borrow().len() == before
    }

    /// One of a few words: `node.choice(&[("x", Axis::X), ("y", Axis::Y)])`.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Option<T> {
        let names = choices.iter().map(|(name, _)| *name);
        let Data::Text(word) = self.data() else { return self.expected(&format!("a string ({})", one_of(names))) };
        let found = choices.iter().find(|(name, _)| *name == word).map(|(_, value)| *value);
        found.or_else(|| self.fail(format!("unknown value {word:?}{}", suggest(word, names))))
    }

    /// A finite number at full precision: times need it.
    pub fn double(self) -> Option<f64> {
        match *self.data() {
            Data::Integer(number) => Some(number as f64),
            Data::Float(number) if number.is_finite() => Some(number),
            Data::Float(_) => self.expected("a finite number"),
            _ => self.expected("a number"),
        }
    }

    pub fn number(self) -> Option<f32> {
        self.number_where("a number between -3e38 and 3e38", f32::is_finite)
    }

    pub fn positive(self) -> Option<f32> {
        self.number_where("a number above 0", |number| number > 0.0)
    }

    pub fn non_negative(self) -> Option<f32> {
        self.number_where("a number of 0 or more", |number| number >= 0.0)
    }

    pub fn within(self, range: RangeInclusive<f32>) -> Option<f32> {
        let number = self.double()? as f32;
        if range.contains(&number) {
            return Some(number);
        }
        self.expected(&format!("a number from {} to {}", range.start(), range.end()))
    }

    /// [`Self::within`] at full precision.
    pub fn double_within(self, range: RangeInclusive<f64>) -> Option<f64> {
        let number = Some(self.double()?).filter(|number| range.contains(number));
        number.or_else(|| self.expected(&format!("a number from {} to {}", range.start(), range.end())))
    }

    fn number_where(self, what: &str, fits: fn(f32) -> bool) -> Option<f32> {
        match self.double()? as f32 {
            number if !number.is_finite() => self.expected("a number between -3e38 and 3e38"),
            number if fits(number) => Some(number),
            _ => self.expected(what),
        }
    }

    /// A whole number in a range; `10.0` counts as 10.
    pub fn integer<T>(self, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i64> + PartialOrd + std::fmt::Display,
    {
        let whole = match *self.data() {
            Data::Integer(number) => Some(number),
            Data::Float(number) if number.fract() == 0.0 && number.abs() < 9e18 => Some(number as i64),
            _ => None,
        };
        let fitting = whole.and_then(|number| T::try_from(number).ok()).filter(|number| range.contains(number));
        fitting.or_else(|| self.expected(&format!("a whole number from {} to {}", range.start(), range.end())))
    }

    pub fn vec2(self) -> Option<Vec2> {
        self.array("numbers", Node::number).map(Vec2::from)
    }

    pub fn vec3(self) -> Option<Vec3> {
        self.array("numbers", Node::number).map(Vec3::from)
    }

    /// Three numbers, or one that stands for all three, as a scale is written.
    pub fn one_or_three<T: Copy>(self, mut read: impl FnMut(Self) -> Option<T>) -> Option<[T; 3]> {
        match self.data() {
            Data::List(_) => self.array("numbers", read),
            Data::Integer(_) | Data::Float(_) => read(self).map(|number| [number; 3]),
            _ => self.expected("a number or a list of 3 numbers"),
        }
    }

    /// A list of exactly `N`; `what` names them in the plural.
    pub fn array<T, const N: usize>(self, what: &str, read: impl FnMut(Self) -> Option<T>) -> Option<[T; N]> {
        match self.data() {
            Data::List(items) if items.len() == N => self.list(read)?.try_into().ok(),
            _ => self.expected(&format!("a list of {N} {what}")),
        }
    }

    pub fn items(self) -> Option<impl ExactSizeIterator<Item = Node<'a>> + Clone> {
        let Data::List(items) = self.data() else { return self.expected("a list") };
        Some(items.iter().map(move |value| Node { value, ..self }))
    }

    /// Reads every item, also after a faulty one.
    pub fn list<T>(self, read: impl FnMut(Self) -> Option<T>) -> Option<Vec<T>> {
        let items = self.items()?;
        let count = items.len();
        Some(items.filter_map(read).collect::<Vec<T>>()).filter(|read| read.len() == count)
    }

    /// A list of `least` or more; `what` names them in the plural.
    pub fn at_least<T>(self, least: usize, what: &str, read: impl FnMut(Self) -> Option<T>) -> Option<Vec<T>> {
        let items = self.list(read)?;
        if items.len() < least { self.expected(&format!("a list of {least} or more {what}")) } else { Some(items) }
    }

    /// Reads a value that may be [`Data::Deferred`]. Its tree lasts only as long as the call.
    pub fn parsed<T>(self, read: impl FnOnce(Node) -> Option<T>) -> Option<T> {
        let Some(value) = self.reader.document.parse_deferred(self.value) else { return read(self) };
        self.reader.refuse_duplicates_and_infinities(&value);
        read(Node { reader: self.reader, value: &value })
    }
}
