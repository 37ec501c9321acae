//! The typos that show only as a cart plays. [`spelling`] judges them, and finds the others when the cart is loaded.

use std::collections::BTreeMap;

use mlua::{Function, Lua, Table, Value};

use super::host::current_frames;
use super::{Call, Host};
use crate::assets::spelling::{self, Category, GAME_CALLBACKS, Holder, NEVER_CALLED, WRITE_UNUSED};
use crate::source::{Fault, Files, Place};

/// Warns of the functions in the globals, in `game` and in each kind that were meant as callbacks.
pub fn warn_of_uncalled_functions(lua: &Lua, host: &Host) {
    let globals = fields(&lua.globals());
    let fields_of = |table: Option<&Value>| table.and_then(Value::as_table).map(fields).unwrap_or_default();
    let (game, kinds) = (fields_of(globals.get("game")), fields_of(globals.get("kinds")));
    let kinds: Vec<_> = kinds.iter().map(|(name, kind)| (Holder::Kind(name), fields_of(Some(kind)))).collect();

    let scripts = host.world.borrow().library.scripts.clone();
    let lacking = GAME_CALLBACKS.into_iter().filter(|callback| !game.contains_key(*callback));
    let mut warnings: Vec<Fault> = lacking.filter_map(|callback| scripts.shadowed(callback, &host.files)).collect();
    let holders = [(Holder::Globals, &globals), (Holder::Game, &game)];
    for (holder, fields) in holders.into_iter().chain(kinds.iter().map(|(holder, fields)| (*holder, fields))) {
        for (name, function) in fields.iter().filter_map(|(name, value)| Some((name, value.as_function()?))) {
            // The globals have Lua's own `load`.
            let is_the_carts = holder != Holder::Globals || file_of(function).is_some();
            if is_the_carts && let Some(message) = scripts.never_called(holder, name, |key| fields.contains_key(key)) {
                warnings.push(Fault::new(message).at(place_of(function, &host.files)));
            }
        }
    }
    warnings.into_iter().for_each(|warning| host.world.borrow_mut().warn_of_typo(warning.lint(NEVER_CALLED)));
}

/// Read raw, so that none of the cart's code runs.
fn fields(table: &Table) -> BTreeMap<String, Value> {
    let named = |(key, value): (Value, Value)| Some((key.as_string()?.to_string_lossy(), value));
    table.pairs().flatten().filter_map(named).collect()
}

fn file_of(function: &Function) -> Option<String> {
    function.info().source?.strip_prefix('@').map(Into::into)
}

fn place_of(function: &Function, files: &Files) -> Place {
    match (file_of(function), function.info().line_defined) {
        (Some(file), Some(line)) => files.place(&file, line),
        _ => Place::file(files.main()),
    }
}

impl Call<'_> {
    /// Warns of a name that is looked up, if it is misspelt. Skip it where the lookup has found something.
    pub fn check_spelling(&mut self, category: Category, name: &str) {
        if let Some(warning) = self.world.misspelt(category, name) {
            // The call may be far from the typing error, or in a built-in module.
            let warning = match self.world.library.scripts.site_of(name) {
                Some(site) => warning.at(site.place(&self.host.files)),
                None => Fault { place: self.place(), ..warning },
            };
            self.world.warn_of_typo(warning);
        }
    }

    /// Warns of the misspelt events that scripts compare with. Call it when they are handed some.
    pub fn check_compared_events(&mut self) {
        let scripts = self.world.library.scripts.clone();
        scripts.events_to_judge_in_play().for_each(|event| self.check_spelling(Category::Event, event));
    }

    /// An optional tag to look for.
    pub fn check_tag(&mut self, tag: Option<&str>) {
        tag.into_iter().for_each(|tag| self.check_spelling(Category::Tag, tag));
    }

    /// Warns if the line that reads this field, and gets a copy, goes on to write into that copy.
    pub(super) fn check_copy(&mut self) {
        let (scripts, field) = (&self.world.library.scripts, self.item.key());
        if scripts.writes_into(field).next().is_none() {
            return;
        }
        let Some(frame) = current_frames(self.lua).into_iter().next() else { return };
        let site = scripts.writes_into(field).find(|site| site.line == frame.line && *site.file == frame.source);
        let warning = Fault::new(spelling::written_into_copy(field));
        if let Some(site) = site.filter(|_| self.world.is_new_typo(&warning)) {
            self.world.warn_of_typo(site.fault(&self.host.files, warning.message).lint(WRITE_UNUSED));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::GAME_CALLBACKS;
    use crate::script::{Item, api};

    #[test]
    fn the_callbacks_are_those_of_the_api() {
        assert_eq!(
            api::items().filter(|item| item.owner() == "game").map(Item::key).collect::<Vec<_>>(),
            GAME_CALLBACKS
        );
    }
}
