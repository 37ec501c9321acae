//! A [`Node`] that is an object: its fields by name, and the check for unknown ones.

use rustc_hash::FxHashSet;

use crate::source::{Data, Member, Node, Table, Value, suggest};

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub node: Node<'a>,
    members: &'a [Member],
}

impl<'a> Node<'a> {
    /// An object whose keys are the author's own, such as `tracks`.
    pub fn map(self) -> Option<Object<'a>> {
        self.as_object()
            .or_else(|| self.expected(if self.is_from_lua() { "a table with named fields" } else { "an object" }))
    }

    /// An object with no fields but these.
    pub fn object(self, known: &[&str]) -> Option<Object<'a>> {
        let object = self.as_object().or_else(|| self.expected_object(known));
        object.inspect(|object| object.refuse_unknown(known.iter().copied()))
    }

    /// An object with no fields but those of these tables.
    pub fn object_of(self, tables: &[Table]) -> Option<Object<'a>> {
        let object = self.as_object().or_else(|| self.expected_object(&names_in(tables).collect::<Vec<_>>()));
        object.inspect(|object| object.allow(tables))
    }

    fn expected_object(self, known: &[&str]) -> Option<Object<'a>> {
        let kind = if self.is_from_lua() { "a table" } else { "an object" };
        self.expected(&format!("{kind} with fields among {}", known.join(", ")))
    }

    fn as_object(self) -> Option<Object<'a>> {
        match self.data() {
            Data::Object(members) => Some(Object { node: self, members }),
            Data::List(items) if items.is_empty() && self.is_from_lua() => Some(Object { node: self, members: &[] }),
            _ => None,
        }
    }
}

fn names_in(tables: &[Table]) -> impl Iterator<Item = &'static str> + Clone {
    tables.iter().flat_map(|table| table.names).copied()
}

impl<'a> Object<'a> {
    /// Refuses the fields that are in none of these tables.
    pub fn allow(self, tables: &[Table]) {
        self.refuse_unknown(names_in(tables));
    }

    /// A document's root may also have `$schema`.
    fn refuse_unknown<'k>(self, known: impl Iterator<Item = &'k str> + Clone) {
        let is_root = std::ptr::eq(self.node.value, &self.node.reader.document.root);
        for Member { key, key_spot, .. } in self.members {
            if !(known.clone().any(|name| name == key) || is_root && key == "$schema") {
                let mut seen = FxHashSet::default();
                let hint = suggest(key, known.clone().filter(|name| seen.insert(*name)));
                self.node.error_at(*key_spot, format!("unknown field {key:?}{hint}"));
            }
        }
    }

    pub fn get(self, key: &str) -> Option<Node<'a>> {
        self.entries().find(|(name, _)| *name == key).map(|(_, node)| node)
    }

    pub fn has(self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn has_any(self, table: Table) -> bool {
        table.names.iter().any(|name| self.has(name))
    }

    /// The field that goes by either of two names.
    pub fn either(self, name: &str, other_name: &str) -> Option<Node<'a>> {
        match (self.get(name), self.get(other_name)) {
            (Some(_), Some(second)) => {
                second.fail(format!("`{other_name}` is another name for `{name}`; use just one"))
            }
            (first, second) => first.or(second),
        }
    }

    pub fn optional<T>(self, key: &str, read: impl FnOnce(Node<'a>) -> Option<T>) -> Option<T> {
        self.get(key).and_then(read)
    }

    pub fn required<T>(self, key: &str, read: impl FnOnce(Node<'a>) -> Option<T>) -> Option<T> {
        self.get(key).or_else(|| self.node.missing(key)).and_then(read)
    }

    /// Reads this object without its field `dropped`, and with the fields of `changes` that are `taken` in place of
    /// its own. An object in both is overlaid in turn. Faults point to where each value is written.
    pub fn overlaid<T>(
        self,
        dropped: &str,
        changes: Object,
        taken: impl Fn(&str) -> bool,
        read: impl FnOnce(Object) -> Option<T>,
    ) -> Option<T> {
        let kept = self.members.iter().filter(|member| member.key != dropped).cloned().collect();
        let mut value = Value { spot: self.node.spot(), data: Data::Object(kept) };
        changes.members.iter().filter(|change| taken(&change.key)).for_each(|change| value.overlay(change));
        read(Node { reader: self.node.reader, value: &value }.map()?)
    }

    /// In the file's order, or by name for a Lua table.
    pub fn entries(self) -> impl ExactSizeIterator<Item = (&'a str, Node<'a>)> + Clone {
        self.members.iter().map(move |member| (member.key.as_str(), Node { value: &member.value, ..self.node }))
    }
}
