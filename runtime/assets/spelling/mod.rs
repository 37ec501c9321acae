//! Misspelt names and code with no effect, found in the text of a cart's scripts and in its assets.
//!
//! Looking up a tag, an entity or an event that is not there is no error, since it may come later. So a name counts as
//! misspelt only when nothing in the cart can ever give it, and the cart does give one that is very like it:
//!
//! ```text
//! e:slide(0, -1, 0, "soild")   -- misspelt: the only "soild" is this lookup, and a scene has the tag "solid"
//! e:has_tag("foes")            -- not, although "foe" is a tag too: some line has `add_tag("foes")`
//! e:has_tag("red_key")         -- not, although "red_keg" is a tag too: some line has `add_tag(color .. "_key")`
//! ```
//!
//! Every doubt counts for the cart.

mod built;
mod buttons;
mod callbacks;
mod category;
mod given;
mod index;
mod lexer;
mod roles;
mod scan;
mod skins;
mod variables;
mod writes;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use callbacks::{GAME_CALLBACKS, Holder};
pub use category::Category;
use index::Lookup;
pub use index::ScriptIndex;
pub use lexer::{Token, first_stray, tokens};
pub use skins::NearMiss;
pub use writes::written_into_copy;

use super::Library;
use crate::source::{Fault, Faults, Files, built_in, extension, nearest};

pub const NAME_MISSPELT: &str = "NAME_MISSPELT";
pub const NEVER_CALLED: &str = "NEVER_CALLED";
pub const NEVER_TRUE: &str = "NEVER_TRUE";
pub const WRITE_UNUSED: &str = "WRITE_UNUSED";

/// The tags that the console looks up by itself, for `nav.path` and for `dialogue`. They are spelled right.
const CONSOLE_TAGS: [&str; 2] = ["solid", "player"];

/// Placing a warning reads its file, so a script that is wrong throughout is cut short.
const MOST_WARNINGS: usize = 100;

/// The valid name that is a typing error away from `name`. Two that differ in a number are a series, not a typo.
pub fn lookalike<S: AsRef<str>>(name: &str, valid: impl IntoIterator<Item = S>) -> Option<S> {
    let is_letter = |character: &char| !character.is_ascii_digit();
    let (lower, most_edits) = (name.to_lowercase(), if name.chars().count() < 8 { 1 } else { 2 });
    let is_alike = |other: &str| {
        other.chars().count().abs_diff(name.chars().count()) <= most_edits
            && !other.chars().filter(is_letter).eq(name.chars().filter(is_letter))
            && strsim::osa_distance(&lower, &other.to_lowercase()) <= most_edits
    };
    nearest(name, valid.into_iter().filter(|other| is_alike(other.as_ref())))
}

impl Library {
    /// Reads the scripts, once the assets are loaded, and gives all the typos that show without playing.
    pub(super) fn check_spelling(&mut self, files: &Files) -> Faults {
        self.scripts = Arc::new(self.index_scripts(files));
        let coded = |faults: Vec<Fault>, code| faults.into_iter().map(move |fault| fault.lint(code));
        let found = coded(given::stray_tags(self, files), NAME_MISSPELT)
            .chain(self.misspelt_lookups(files))
            .chain(coded(given::foot_curves(self), NAME_MISSPELT))
            .chain(skins::misspelt(self))
            .chain(coded(callbacks::never_called(&self.scripts, files), NEVER_CALLED))
            .chain(coded(writes::without_effect(&self.scripts, files), WRITE_UNUSED));
        let mut messages = BTreeSet::new();
        let found = found.filter(|fault| messages.insert(fault.message.clone())).take(MOST_WARNINGS).collect();
        self.reported = Arc::new(messages);
        Faults(found)
    }

    fn index_scripts(&self, files: &Files) -> ScriptIndex {
        let mut index = ScriptIndex::default();
        index.computed.extend(Category::UNFOLLOWED);
        for path in files.paths().iter().filter(|path| extension(path) == "lua") {
            scan::scan(&mut index, path, &files.read_text(path).unwrap_or_default());
        }
        if index.spells("locomotion") {
            add_locomotion(&mut index);
        }
        if index.spells("character") {
            // The module gives its name as a tag.
            index.word("character").into_iter().for_each(|word| word.defines.push(Category::Tag));
        }
        let reads_data = index.readers("data").any(|owner| owner == "cart");
        if reads_data {
            for mut events in self.data.all().map(|data| data.events()) {
                // It was checked when it was loaded.
                _ = events.root().and_then(|(_, root)| index.add_data("", root, &mut events));
            }
        }
        let states = self.scenes.all().flat_map(|scene| &scene.entities).filter_map(|spec| spec.state.as_ref());
        states.for_each(|state| index.add_state("", state));
        // A table of an entity's fields can come from data, or be filled in by `fields["tags"] = …`.
        for (key, category) in [("name", Category::Entity), ("tags", Category::Tag)] {
            if reads_data || index.can_index(key) {
                index.computed.insert(category);
            }
        }
        if !index.spells("until") {
            index.computed.remove(&Category::Window);
        }
        index.lookups.retain(|lookup| lookup.owner.as_ref().is_none_or(|owner| index.variables.is_entity(owner)));
        CONSOLE_TAGS.into_iter().for_each(|tag| _ = index.word(tag));
        index
    }

    /// Whether the cart has this name, or may come to have it as it plays.
    pub fn may_define(&self, category: Category, name: &str) -> bool {
        self.has_name(category, name)
            || self.scripts.is_full()
            || self.scripts.computed.contains(&category) && self.can_compute(category, name)
    }

    fn can_compute(&self, category: Category, name: &str) -> bool {
        let is_readable = || Category::READABLE.iter().any(|&other| self.has_name(other, name));
        self.scripts.can_compute(name) || !Category::IN_MODELS.contains(&category) && is_readable()
    }

    /// The warning for a lookup of a name that the cart never gives. `live` are those that the game has now.
    pub fn misspelt<'a>(
        &'a self,
        category: Category,
        name: &str,
        live: impl Iterator<Item = &'a str>,
    ) -> Option<Fault> {
        if category == Category::Window && self.has_name(Category::Event, name) {
            let message = format!(
                "no event {name:?} has an \"until\", so in_event is never true of it; add one, or use e:anim_events()"
            );
            return Some(Fault::new(message).lint(NEVER_TRUE));
        }
        let message = match lookalike(name, self.names(category).chain(live)) {
            Some(meant) if category == Category::Tag => given::mismatched_tags(self, name, meant)?,
            Some(meant) => category.misspelt(name, meant),
            None if category == Category::Window => {
                let meant = lookalike(name, self.names(Category::Event))?;
                format!("{} For in_event, that also needs an \"until\"", category.misspelt(name, meant))
            }
            None => return None,
        };
        (!self.may_build(category, name)).then(|| Fault::new(message).lint(NAME_MISSPELT))
    }

    fn misspelt_lookups(&self, files: &Files) -> Vec<Fault> {
        let mut judged = BTreeSet::new();
        let lookups = self.scripts.lookups.iter().filter(|lookup| judged.insert((lookup.category, &lookup.name)));
        let judge = |&Lookup { category, ref name, ref site, .. }: &Lookup| {
            if self.may_define(category, name) || self.builds_names(category) {
                return None;
            }
            // A cart that reads both slots is taking over the saves of an older version.
            let is_migration =
                category == Category::Save && lookalike(name, self.scripts.looked_up(category)).is_some();
            let warning = self.misspelt(category, name, std::iter::empty()).filter(|_| !is_migration)?;
            Some(warning.at(site.place(files)))
        };
        lookups.filter_map(judge).take(MOST_WARNINGS).collect()
    }
}

/// The names of the clips, events and layer that the module generates.
fn add_locomotion(index: &mut ScriptIndex) {
    let mut module = ScriptIndex::default();
    for (path, source) in built_in::folder("lua/locomotion") {
        scan::scan(&mut module, path, &String::from_utf8_lossy(source));
    }
    for (text, _) in module.words.iter().filter(|(_, word)| word.is_free_text || !word.defines.is_empty()) {
        index.word(text).into_iter().for_each(|word| word.is_key = true);
    }
    index.prefixes.extend(module.prefixes);
    index.computed.extend([Category::Event, Category::Layer]);
}

#[cfg(test)]
mod tests {
    use super::lookalike;

    #[test]
    fn a_lookalike_is_a_typing_error_and_not_a_relative() {
        let valid = ["solid", "coin1", "hero", "left_door", "checkpoint"];
        for (name, meant) in [("soild", "solid"), ("Hero", "hero"), ("cion1", "coin1"), ("chekpont", "checkpoint")] {
            assert_eq!(lookalike(name, valid), Some(meant));
        }
        for name in ["solid", "coin2", "coin", "hero_ghost", "right_door", "sold_"] {
            assert_eq!(lookalike(name, valid), None, "{name}");
        }
    }
}
