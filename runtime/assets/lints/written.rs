//! Finding again the place where something was written, to point a lint at it.

use crate::assets::model::Origin;
use crate::source::{Data, Fault, Value};

/// A value in an asset's document. An imported file has only its root, with no value.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    origin: &'a Origin,
    value: Option<&'a Value>,
}

impl<'a> Written<'a> {
    pub fn root(origin: &'a Origin) -> Self {
        Self { origin, value: origin.document.as_ref().map(|document| &document.root) }
    }

    pub fn field(self, key: &str) -> Option<Self> {
        Some(Self { value: Some(self.value?.get(key)?), ..self })
    }

    /// The field, or else the object that lacks it.
    pub fn nearest(self, key: &str) -> Self {
        self.field(key).unwrap_or(self)
    }

    /// None unless it is an object.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let members = if let Some(Value { data: Data::Object(members), .. }) = self.value { &members[..] } else { &[] };
        members.iter().map(move |member| (member.key.as_str(), Self { value: Some(&member.value), ..self }))
    }

    /// None unless it is a list.
    pub fn items(self) -> impl DoubleEndedIterator<Item = Self> {
        self.list().iter().map(move |value| Self { value: Some(value), ..self })
    }

    pub fn item(self, index: usize) -> Option<Self> {
        Some(Self { value: Some(self.list().get(index)?), ..self })
    }

    fn list(self) -> &'a [Value] {
        self.value.map_or(&[], Value::items)
    }

    pub fn text(self) -> Option<&'a str> {
        self.value?.text()
    }

    /// And not in a script's table.
    pub fn is_in_file(self) -> bool {
        self.origin.document.as_ref().is_some_and(|document| document.file().is_some())
    }

    pub fn number(self) -> Option<f64> {
        self.value?.to_json().as_f64()
    }

    pub fn fault(self, message: impl Into<String>) -> Fault {
        self.origin.fault(self.value.map(|value| value.spot).unwrap_or_default(), message)
    }
}
