//! Reads a document into typed values. The [`Reader`] gathers the faults of one reading, and puts them in order.

mod node;
mod object;
mod rotation;
pub mod schema;
pub mod table;
pub mod types;

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::{Data, Document, Fault, Faults, Spot, Value};
pub use node::{Named, Node};
pub use object::Object;
pub use rotation::{angles_of_quat, nearest_angles, rotation};

/// Placing a fault scans the file, so a file that is wrong throughout is cut short.
pub(super) const MOST_FAULTS: usize = 200;

/// Past this many they are not even counted, as each takes memory.
const MOST_COUNTED: usize = 100_000;

pub(super) fn duplicate_key(key: &str) -> String {
    format!("duplicate key {key:?}; keep one of them")
}

pub(super) struct Reader<'a> {
    pub document: &'a Document,
    pub found: RefCell<Vec<(Spot, Option<&'static str>, String)>>,
}

impl Reader<'_> {
    pub fn finish(self, failed: bool) -> Faults {
        if self.document.file().is_some() {
            self.refuse_duplicates_and_infinities(&self.document.root);
        }
        let mut found = self.found.into_inner();
        if failed && found.iter().all(|(_, lint, _)| lint.is_some()) {
            found.push((self.document.root.spot, None, "this cannot be used as it stands".into()));
        }
        found.sort_by_key(|(spot, lint, _)| (lint.is_some(), *spot));
        found.dedup();
        if found.len() > MOST_FAULTS {
            found[MOST_FAULTS].2 = match found.len() {
                MOST_COUNTED.. => "and very many more faults from here on".into(),
                count => format!("and {} more faults from here on", count - MOST_FAULTS),
            };
            found.truncate(MOST_FAULTS + 1);
        }
        let place = |(spot, lint, message): (Spot, Option<&'static str>, String)| match lint {
            Some(code) => self.document.fault(spot, message).lint(code),
            None => self.document.fault(spot, message),
        };
        Faults(found.into_iter().map(place).collect::<Vec<Fault>>())
    }

    pub fn refuse_duplicates_and_infinities(&self, value: &Value) {
        match &value.data {
            Data::Float(_) => drop(Node { reader: self, value }.double()),
            Data::List(items) => items.iter().for_each(|item| self.refuse_duplicates_and_infinities(item)),
            Data::Object(members) => {
                let mut seen = FxHashSet::default();
                for member in members {
                    if !seen.insert(&member.key) {
                        self.error(member.key_spot, duplicate_key(&member.key));
                    }
                    self.refuse_duplicates_and_infinities(&member.value);
                }
            }
            _ => {}
        }
    }

    pub fn error(&self, spot: Spot, message: String) {
        let mut found = self.found.borrow_mut();
        if found.len() < MOST_COUNTED || found.last().is_some_and(|(_, lint, _)| lint.is_some()) {
            found.push((spot, None, message));
        }
    }
}
