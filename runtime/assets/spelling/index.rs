//! What a cart's scripts spell, and what they do with it. [`scan`](super::scan) fills it in.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Category;
use super::built::Building;
use super::variables::{Variable, Variables};
use crate::source::{Data, Event, Events, Fault, Files, Place, Value};

/// A longer string is prose, not a name.
const LONGEST_NAME: usize = 100;
/// A word list in a data file must not fill the memory.
const MOST_WORDS: usize = 200_000;

/// A line of a script.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub file: Arc<str>,
    pub line: usize,
}

impl Site {
    pub fn fault(&self, files: &Files, message: String) -> Fault {
        Fault::new(message).at(self.place(files))
    }

    pub fn place(&self, files: &Files) -> Place {
        files.place(&self.file, self.line)
    }
}

/// How one string or table key is used. One that is only ever looked up has none of these.
#[derive(Debug, Default)]
pub(super) struct Word {
    /// The categories in which it is given outright, as `e:add_tag("solid")` gives a tag.
    pub defines: Vec<Category>,
    /// It is a string whose use does not show, so it can end up anywhere.
    pub is_free_text: bool,
    /// It is a table's key, which `pairs` turns into such a string.
    pub is_key: bool,
    /// The first line that looks it up.
    pub site: Option<Site>,
}

impl Word {
    /// Whether an expression can come to it.
    pub fn is_at_hand(&self) -> bool {
        self.is_free_text || self.is_key || !self.defines.is_empty()
    }

    pub fn is_in(&self, category: Category) -> bool {
        if category == Category::Text { self.is_free_text } else { self.defines.contains(&category) }
    }
}

/// A string that is certain to be looked up as a name, or compared with one.
#[derive(Debug)]
pub(super) struct Lookup {
    pub category: Category,
    pub name: String,
    /// Whose field it is compared with or assigned to. It counts only if that is an entity.
    pub owner: Option<Variable>,
    pub site: Site,
}

/// An assignment or a `function` statement, by the names in its target: `kinds.foe.draw` has three.
#[derive(Debug)]
pub(super) struct Target {
    pub path: Vec<String>,
    pub site: Site,
}

#[derive(Debug, Default)]
pub struct ScriptIndex {
    pub(super) words: FxHashMap<String, Word>,
    /// What scripts join other strings to, as in `"coin_" .. side` and `("coin_%s"):format(side)`.
    pub(super) prefixes: FxHashSet<String>,
    pub(super) suffixes: FxHashSet<String>,
    /// The categories in which some name is given by an expression, as in `e:add_tag(team)`.
    pub(super) computed: FxHashSet<Category>,
    pub(super) building: FxHashSet<Building>,
    pub(super) variables: Variables,
    pub(super) lookups: Vec<Lookup>,
    /// Each tag that is given outright, and the first line that does so.
    pub(super) tags: Vec<(String, Site)>,
    /// For each name that is read, what it is read from: `a` for `a.name`, and nothing for a variable.
    pub(super) reads: FxHashMap<String, FxHashSet<String>>,
    /// The names that are declared `local`.
    pub(super) locals: FxHashSet<String>,
    /// The variables that hold what `require` gave.
    pub(super) modules: FxHashSet<String>,
    /// The variables that hold what `locomotion.new` gave.
    pub(super) walkers: FxHashSet<String>,
    pub(super) functions: Vec<Target>,
    /// The assignments of other values to a field of a module, a walker or a copy.
    pub(super) writes: Vec<Target>,
    /// By a field that reads as a copy, the lines that write into it, as `e.hitbox[1][2] = 0` does.
    pub(super) writes_into: Vec<(&'static str, Site)>,
}

impl ScriptIndex {
    /// The entry of a string, unless it is too long for a name or the index is full.
    pub(super) fn word(&mut self, text: &str) -> Option<&mut Word> {
        if text.len() <= LONGEST_NAME && !self.is_full() && !self.words.contains_key(text) {
            self.words.insert(text.into(), Word::default());
        }
        self.words.get_mut(text)
    }

    /// Adds the strings and keys of a scene's `state`. `key` is the field that holds the value.
    pub(super) fn add_state(&mut self, key: &str, value: &Value) {
        match &value.data {
            Data::Text(text) => self.add_stored(key, text),
            Data::List(items) => items.iter().for_each(|item| self.add_state(key, item)),
            Data::Object(members) => {
                for member in members {
                    self.add_stored("", &member.key);
                    self.add_state(&member.key, &member.value);
                }
            }
            _ => {}
        }
    }

    /// Likewise for a value of a data file, which starts with `event`.
    pub(super) fn add_data(&mut self, key: &str, event: Event, events: &mut Events) -> Result<(), Fault> {
        match event {
            Event::Text(text) => self.add_stored(key, &text),
            Event::List => {
                while let Some((_, item)) = events.item()? {
                    self.add_data(key, item, events)?;
                }
            }
            Event::Object => {
                while let Some(((_, key), (_, value))) = events.member()? {
                    self.add_stored("", &key);
                    self.add_data(&key, value, events)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add_stored(&mut self, key: &str, text: &str) {
        let is_free = Category::looked_up_by_field(key).is_none();
        self.word(text).into_iter().for_each(|word| word.is_free_text |= is_free);
    }

    /// Then it has missed some strings, and cannot rule any name out.
    pub(super) fn is_full(&self) -> bool {
        self.words.len() >= MOST_WORDS
    }

    /// Whether somebody typed this string, which a computed one need not be.
    pub fn spells(&self, name: &str) -> bool {
        self.words.contains_key(name)
    }

    /// The first line that looks the name up.
    pub fn site_of(&self, name: &str) -> Option<&Site> {
        self.words.get(name)?.site.as_ref()
    }

    /// What scripts are certain to look up in a category.
    pub fn looked_up(&self, category: Category) -> impl Iterator<Item = &str> {
        self.lookups.iter().filter(move |lookup| lookup.category == category).map(|lookup| lookup.name.as_str())
    }

    /// The events that scripts compare with, if they also make clips, which are not there to judge them by before.
    pub fn events_to_judge_in_play(&self) -> impl Iterator<Item = &str> {
        self.computed.contains(&Category::Event).then(|| self.looked_up(Category::Event)).into_iter().flatten()
    }

    /// The lines that write into the table that a field reads as.
    pub fn writes_into(&self, field: &str) -> impl Iterator<Item = &Site> {
        self.writes_into.iter().filter(move |(own, _)| *own == field).map(|(_, site)| site)
    }

    pub(super) fn defined(&self, category: Category) -> impl Iterator<Item = &str> {
        self.words.iter().filter(move |(_, word)| word.is_in(category)).map(|(name, _)| name.as_str())
    }

    /// Whether an expression can come to this string: it is spelled for some other use, or joined from a part.
    pub fn can_compute(&self, name: &str) -> bool {
        self.words.get(name).is_some_and(Word::is_at_hand) || self.can_join(name)
    }

    pub(super) fn can_join(&self, name: &str) -> bool {
        // One letter fits too many names to count by itself.
        let counts = |part: &str, rest: &str| {
            part.len() > 1 || self.spells(rest) || rest.starts_with(|next: char| next.is_ascii_digit())
        };
        let mut splits = name.char_indices().take(LONGEST_NAME).skip(1).map(|(at, _)| name.split_at(at));
        splits.any(|(head, tail)| {
            self.prefixes.contains(head) && counts(head, tail) || self.suffixes.contains(tail) && counts(tail, head)
        })
    }

    /// What a name is read from, with `""` for a variable of that name.
    pub(super) fn readers(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.reads.get(name).into_iter().flatten().map(String::as_str)
    }

    /// Whether a field can be reached by a string, as in `game[state]()`.
    pub(super) fn can_index(&self, field: &str) -> bool {
        self.words.get(field).is_some_and(|word| word.is_free_text) || self.can_join(field)
    }
}
