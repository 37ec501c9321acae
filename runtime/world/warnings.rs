//! Warnings that come up in play, each shown once.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::World;
use crate::assets::Figure;
use crate::assets::spelling::Category;
use crate::source::{Fault, Faults};

/// A cart that makes up names without end must not fill the memory, or the terminal.
const MOST: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Warnings {
    seen: BTreeSet<String>,
    unshown: Faults,
    /// By category, how often each name in doubt has been looked up; `None` once it is known to be right or wrong.
    lookups: [FxHashMap<Box<str>, Option<u64>>; Category::COUNT],
}

impl Warnings {
    pub fn is_new(&self, warning: &Fault) -> bool {
        self.seen.len() < MOST && !self.seen.contains(&warning.message)
    }

    pub fn add(&mut self, warning: Fault) {
        if self.is_new(&warning) {
            self.seen.insert(warning.message.clone());
            self.unshown.add(warning.warning());
        }
    }

    /// Those added since the last call.
    pub fn take(&mut self) -> Faults {
        std::mem::take(&mut self.unshown)
    }
}

impl World {
    /// Warns of the files that were read for a name that the cart does not spell.
    pub fn warn_of_unnamed_files(&mut self) {
        self.library.take_late_warnings().0.into_iter().for_each(|warning| self.warnings.add(warning));
    }

    /// Whether it has been shown neither in play nor when the cart was loaded.
    pub fn is_new_typo(&self, warning: &Fault) -> bool {
        self.warnings.is_new(warning) && !self.library.reported.contains(&warning.message)
    }

    pub fn warn_of_typo(&mut self, warning: Fault) {
        if self.is_new_typo(&warning) {
            self.warnings.add(warning);
        }
    }

    /// The names of a category that the game has now, beside those of its library.
    pub fn live_names(&self, category: Category) -> Box<dyn Iterator<Item = &str> + '_> {
        match category {
            Category::Tag => Box::new(self.entities.tags()),
            Category::Entity => Box::new(self.entities.names()),
            Category::Trace => Box::new(self.traces.keys().map(String::as_str)),
            _ => Box::new(std::iter::empty()),
        }
    }

    /// Whether the game has given the name at any time, however briefly.
    pub fn has_given(&self, category: Category, name: &str) -> bool {
        match category {
            Category::Tag => self.entities.may_have_tagged(name),
            Category::Entity => self.entities.may_have_named(name),
            Category::Kind => self.entities.has_had_kind(name),
            Category::Trace => self.traces.contains_key(name),
            _ => false,
        }
    }

    /// Notes a lookup, and gives the warning for it once its name proves to be misspelt.
    ///
    /// The name that was meant may come later, so one in doubt is judged again each time that its count doubles.
    #[inline]
    pub fn misspelt(&mut self, category: Category, name: &str) -> Option<Fault> {
        let lookups = &mut self.warnings.lookups[category as usize];
        match lookups.get_mut(name) {
            Some(None) => return None,
            Some(Some(count)) => {
                *count += 1;
                count.is_power_of_two().then_some(())?;
            }
            // A name that nobody typed has no typing error, and there may be no end to such names.
            None if !self.library.scripts.spells(name) => return None,
            None => drop(lookups.insert(name.into(), Some(1))),
        }
        self.judge_spelling(category, name)
    }

    #[cold]
    fn judge_spelling(&mut self, category: Category, name: &str) -> Option<Fault> {
        let is_right = self.has_given(category, name) || self.library.may_define(category, name);
        let warning =
            if is_right { None } else { Some(self.library.misspelt(category, name, self.live_names(category))?) };
        self.warnings.lookups[category as usize].insert(name.into(), None);
        warning
    }

    /// Of a figure that has just been made: a skin or a model that Lua generates is not there to judge before.
    pub(super) fn warn_of_misspelt_skins(&mut self, figure: &Figure) {
        for (skin, miss) in &figure.near_misses {
            if let Some(warning) = self.library.misspelt_in_skin(&figure.skins[*skin].skin, miss) {
                self.warn_of_typo(warning);
            }
        }
    }
}
