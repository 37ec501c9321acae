//! The tree that a JSON file and a Lua table both become, so that one checker serves both.

mod data;
mod events;
mod json;

use std::cell::RefCell;
use std::fmt::Write;

use super::reader::Reader;
use super::{Fault, Faults, Node, Place};
pub use data::{DataFile, JsonFile};
pub use events::{Event, Events};

/// Where a value is in its document: a byte offset in a file, a serial number in a table. Rises in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub spot: Spot,
    pub data: Data,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    /// An empty Lua table is an empty list, which [`Node`] accepts as an object too.
    List(Vec<Value>),
    Object(Vec<Member>),
    /// An entity in a Lua table, by its id.
    Entity(u64),
    /// A Lua value that no format accepts, described as in "a function".
    Foreign(&'static str),
    /// An entry of a scenario's long lists, left as text until [`Node::parsed`] reads it.
    Deferred,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub key: String,
    pub key_spot: Spot,
    pub value: Value,
}

impl Value {
    pub fn get(&self, key: &str) -> Option<&Value> {
        let Data::Object(members) = &self.data else { return None };
        members.iter().find(|member| member.key == key).map(|member| &member.value)
    }

    pub fn text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    /// None unless it is a list.
    pub fn items(&self) -> &[Value] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.data {
            Data::Null | Data::Entity(_) | Data::Foreign(_) | Data::Deferred => serde_json::Value::Null,
            Data::Bool(truth) => (*truth).into(),
            Data::Integer(number) => (*number).into(),
            Data::Float(number) => (*number).into(),
            Data::Text(text) => text.as_str().into(),
            Data::List(items) => items.iter().map(Self::to_json).collect(),
            Data::Object(members) => {
                members.iter().map(|member| (member.key.as_str(), member.value.to_json())).collect()
            }
        }
    }

    /// Sets a member of an object, or the members of that member.
    pub(super) fn overlay(&mut self, change: &Member) {
        let Data::Object(members) = &mut self.data else { return };
        match (members.iter_mut().find(|own| own.key == change.key), &change.value.data) {
            (Some(own), Data::Object(changes)) if matches!(own.value.data, Data::Object(_)) => {
                changes.iter().for_each(|change| own.value.overlay(change));
            }
            (Some(own), _) => own.clone_from(change),
            (None, _) => members.push(change.clone()),
        }
    }

    /// Adds the way to `spot` to `path`, and gives the value at which it ends.
    fn path_to(&self, spot: Spot, path: &mut String) -> &Value {
        let mut value = self;
        while value.spot < spot {
            let next = match &value.data {
                Data::List(items) => items.partition_point(|item| item.spot <= spot).checked_sub(1).map(|index| {
                    let _ = write!(path, "[{index}]");
                    &items[index]
                }),
                Data::Object(members) => {
                    members[..members.partition_point(|member| member.key_spot <= spot)].last().map(|member| {
                        let _ = write!(path, "{}{}", if path.is_empty() { "" } else { "." }, member.key);
                        &member.value
                    })
                }
                _ => None,
            };
            let Some(next) = next else { break };
            value = next;
        }
        value
    }
}

/// A tree with what is needed to say where in it a fault is. Keep it, in an `Arc`, to report faults found later.
#[derive(Debug)]
pub struct Document {
    pub root: Value,
    /// The file's name and text. A Lua table has none: its faults get the line of the call.
    pub(super) file: Option<(String, String)>,
}

impl Document {
    pub fn from_table(root: Value) -> Self {
        Self { root, file: None }
    }

    pub fn file(&self) -> Option<&str> {
        self.file.as_ref().map(|(name, _)| name.as_str())
    }

    /// The `"veduta"` field, such as `model/1`.
    pub fn format(&self) -> Option<&str> {
        self.root.get("veduta")?.text()
    }

    pub fn place(&self, spot: Spot) -> Option<Place> {
        self.file.as_ref().map(|(name, text)| Place::at_offset(name, text, spot.0 as usize))
    }

    pub fn fault(&self, spot: Spot, message: impl Into<String>) -> Fault {
        let mut path = String::new();
        if let Some(entry) = self.parse_deferred(self.root.path_to(spot, &mut path)) {
            entry.path_to(spot, &mut path);
        }
        Fault { place: self.place(spot), path, ..Fault::new(message) }
    }

    /// Runs a format's reader and adds its warnings and errors to `faults`. Any error gives `None`.
    pub fn check<T>(&self, faults: &mut Faults, read: impl FnOnce(Node) -> Option<T>) -> Option<T> {
        let reader = Reader { document: self, found: RefCell::default() };
        let result = read(Node { reader: &reader, value: &self.root });
        let found = reader.finish(result.is_none());
        let result = result.filter(|_| !found.has_errors());
        faults.add(found);
        result
    }

    /// [`Self::check`] for a caller with no use for warnings.
    pub fn read<T>(&self, read: impl FnOnce(Node) -> Option<T>) -> Result<T, Faults> {
        let mut faults = Faults::default();
        self.check(&mut faults, read).ok_or_else(|| faults.split().0)
    }
}
