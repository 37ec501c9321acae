//! What an assignment defines, and the writes that may have no effect.

use super::{LONGEST_PATH, Nesting, Scanner, extend};
use crate::assets::spelling::Category;
use crate::assets::spelling::lexer::Token::{self, Name, Symbol};
use crate::assets::spelling::roles::{self, Role};
use crate::assets::spelling::writes::{COPIED_FIELDS, is_worth_judging};

/// One use of a field in [`COPIED_FIELDS`].
pub(super) struct CopyUse<'a> {
    field: &'static str,
    owner: Vec<&'a str>,
    is_write: bool,
}

impl<'a> Scanner<'a> {
    /// Pairs the next target with the value that starts at `next`.
    pub(super) fn assignment(&mut self, next: Token<'a>) {
        let Some(mut target) = self.scope.targets.pop() else { return };
        let is_in_table = self.scope.nesting == Nesting::Table;
        let key = target.last().copied().unwrap_or_default();
        if is_in_table {
            target.clone_from(&self.scope.target);
            // A table with no name is still not the globals.
            target.extend(target.is_empty().then_some("()"));
            extend(&mut target, key);
        }
        let is_spawned = is_in_table && self.scope.callee == ["scene", "spawn"] && self.scope.target.is_empty();
        self.owner = (!is_in_table).then(|| self.owner_of(&target));
        if let [variable] = target[..]
            && next != Name("nil")
        {
            self.index.variables.set(self.variable(variable), next == Name("scene"));
        }
        self.role = match key {
            "name" if is_spawned => Some(Role::Defines(Category::Entity)),
            _ if is_in_table => roles::of_field(&self.scope.callee, key),
            _ => roles::of_assignment(&target),
        };
        match (&target[..], next) {
            ([.., "name"], _) if !is_spawned => drop(self.index.computed.insert(Category::Entity)),
            ([.., "tags"], next) if next != Symbol("{") => drop(self.index.computed.insert(Category::Tag)),
            (["kinds", kind], _) => {
                self.index.word(kind).into_iter().for_each(|word| word.defines.push(Category::Kind))
            }
            ([variable], Name("require")) => drop(self.index.modules.insert((*variable).into())),
            _ => {}
        }
        if next == Name("function") {
            self.index.functions.push(self.target(&target));
        } else if !is_in_table {
            self.write(&target);
        }
        self.assigned = target;
    }

    fn write(&mut self, target: &[&str]) {
        if is_worth_judging(target) {
            self.index.writes.push(self.target(target));
        }
        // The target's own use is among the latest, and a minified script is one line.
        for used in self.copy_uses.iter_mut().rev().take(LONGEST_PATH) {
            let after_owner = target.strip_prefix(&used.owner[..]).unwrap_or_default();
            used.is_write |= after_owner.len() > 1 && after_owner[0] == used.field;
        }
    }

    /// In `spec.hitbox[1] = e.hitbox[1]` the entity's is only read, so a line counts when it has just one owner.
    pub(super) fn end_line(&mut self) {
        for field in COPIED_FIELDS {
            let mut uses = self.copy_uses.iter().filter(|used| used.field == field);
            let written = uses.clone().find(|used| used.is_write);
            if written.is_some_and(|written| uses.all(|used| used.owner == written.owner)) {
                self.index.writes_into.push((field, self.site.clone()));
            }
        }
        self.copy_uses.clear();
    }

    pub(super) fn note_copy_use(&mut self, name: &str) {
        if let Some(&field) = COPIED_FIELDS.iter().find(|&&field| field == name) {
            self.copy_uses.push(CopyUse { field, owner: self.scope.path.clone(), is_write: false });
        }
    }
}
