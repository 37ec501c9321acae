//! Functions that are a letter away from a callback, and so are never called.

use std::collections::BTreeMap;

use mlua::{Function, Lua, Table, Value};

use super::{Item, api, stack};
use crate::source::{Fault, Files, Place};

const OF_A_KIND: &[&str] = &["init", "update"];

pub fn misspelt_callbacks(lua: &Lua, files: &Files) -> Vec<Fault> {
    let global = |name: &str| lua.globals().raw_get::<Table>(name).ok();
    let of_the_game: Vec<&str> = api::items().filter(|item| item.owner() == "game").map(Item::key).collect();
    let game = global("game").map(|game| ("game".to_owned(), game, &of_the_game[..]));
    let kinds = global("kinds").into_iter().flat_map(|kinds| fields(&kinds));
    let kinds = kinds.filter_map(|(name, kind)| Some((format!("kinds.{name}"), kind.as_table()?.clone(), OF_A_KIND)));
    let mut warnings = Vec::new();
    for (holder, table, callbacks) in game.into_iter().chain(kinds) {
        let fields = fields(&table);
        for (name, function) in fields.iter().filter_map(|(name, value)| Some((name, value.as_function()?))) {
            let mut lacking = callbacks.iter().filter(|callback| !fields.contains_key(**callback));
            if let Some(meant) = lacking.find(|meant| strsim::osa_distance(&name.to_lowercase(), meant) <= 1) {
                let message = format!("the console never calls {holder}.{name}; did you mean {holder}.{meant}?");
                warnings.push(Fault::new(message).at(place_of(function, files)));
            }
        }
    }
    warnings
}

/// Read raw, so that none of the cart's code runs.
fn fields(table: &Table) -> BTreeMap<String, Value> {
    let named = |(key, value): (Value, Value)| Some((key.as_string()?.to_string_lossy(), value));
    table.pairs().flatten().filter_map(named).collect()
}

fn place_of(function: &Function, files: &Files) -> Place {
    let info = function.info();
    match (info.source.as_deref().and_then(|source| source.strip_prefix('@')), info.line_defined) {
        (Some(file), Some(line)) => stack::place(files, file, line),
        _ => Place::file(files.main()),
    }
}
