//! Which variables are sure to hold an entity. Any other may hold a table of the cart's own, with a `name` or an `anim`.

use rustc_hash::FxHashMap;

/// A name, and the number of its declaration, which is 0 for a global.
pub(super) type Variable = (String, usize);

#[derive(Debug, Default)]
pub(super) struct Variables {
    declarations: usize,
    /// Whether all that each was set to are entities.
    holds_entities: FxHashMap<Variable, bool>,
}

impl Variables {
    /// The number for another declaration.
    pub fn declare(&mut self) -> usize {
        self.declarations += 1;
        self.declarations
    }

    pub fn set(&mut self, variable: Variable, is_entity: bool) {
        *self.holds_entities.entry(variable).or_insert(true) &= is_entity;
    }

    pub fn is_entity(&self, variable: &Variable) -> bool {
        self.holds_entities.get(variable) == Some(&true)
    }
}
