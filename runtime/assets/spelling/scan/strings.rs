//! What a string literal defines or looks up, and the strings that may be joined from it.

use super::{Scanner, extend, starts_statement};
use crate::assets::spelling::Category;
use crate::assets::spelling::built::Building;
use crate::assets::spelling::index::Lookup;
use crate::assets::spelling::lexer::Token::{self, Name, Symbol, Text};
use crate::assets::spelling::roles::{self, Role};

impl<'a> Scanner<'a> {
    /// Notes a `..` whose result may start with anything.
    pub(super) fn follow_joins(&mut self, token: Token, next: Token) {
        match token {
            Symbol("..") if !self.scope.has_prefix => _ = self.index.building.insert(Building::Joins),
            Text(text) if self.previous != Symbol("..") => {
                self.scope.has_prefix = next == Symbol("..") && text.len() > 1 && self.scope.path.is_empty();
            }
            Symbol("," | ";" | "=" | "==" | "~=") | Name("and" | "or") => self.scope.has_prefix = false,
            _ => self.scope.has_prefix &= !starts_statement(self.previous, token),
        }
    }

    pub(super) fn text(&mut self, text: &'a str, mut role: Option<Role>, next: Token) {
        if !self.scope.path.is_empty() {
            // A call with no parentheses.
            (role, self.owner) = (roles::of_argument(&self.scope.path, 0), None);
            extend(&mut self.scope.path, "()");
        } else if matches!(next, Symbol("..") | Name("and" | "or")) && !matches!(self.previous, Symbol("==" | "~=")) {
            self.index.computed.extend(if let Some(Role::Defines(category)) = role { Some(category) } else { None });
            role = None;
        }
        self.add_parts(text, next);
        let site = &self.site;
        let Some(word) = self.index.word(text) else { return };
        match role.filter(|_| next != Symbol("..")) {
            None => word.is_free_text = true,
            Some(Role::Defines(category)) if word.defines.contains(&category) => {}
            Some(Role::Defines(category)) => {
                word.defines.push(category);
                self.index.tags.extend((category == Category::Tag).then(|| (text.into(), site.clone())));
            }
            Some(Role::Consumed) => drop(word.site.get_or_insert_with(|| site.clone())),
            Some(Role::LooksUp(category) | Role::ComparesWith(category)) => {
                word.site.get_or_insert_with(|| site.clone());
                let owner = self.owner.take();
                self.index.lookups.push(Lookup { category, name: text.into(), owner, site: site.clone() });
            }
        }
    }

    /// Notes the ends of a string that more is joined to, or formatted into.
    fn add_parts(&mut self, text: &str, next: Token) {
        if next == Symbol("..") {
            self.index.prefixes.insert(text.into());
        }
        if self.previous == Symbol("..") {
            self.index.suffixes.insert(text.into());
        }
        if let Some(((head, _), (_, last))) = text.split_once('%').zip(text.rsplit_once('%')) {
            self.index.prefixes.insert(head.into());
            let tail = last.split_once(|letter: char| letter.is_ascii_alphabetic()).map(|(_, tail)| tail);
            self.index.suffixes.extend(tail.map(Into::into));
        }
    }
}
