//! Ties entities to the cart's `kinds`.

use mlua::{Function, Lua, Table, Value};

use super::Host;
use crate::source::suggest;

/// These need no definition, though a cart may give them one.
pub const PLAIN_KINDS: [&str; 3] = ["static", "camera", "light"];

/// Whether the cart gives the kind behaviour. A kind that needs some and has none is an error.
pub fn is_defined(lua: &Lua, kind: &str) -> Result<bool, String> {
    let kinds: Table = lua.globals().raw_get("kinds").map_err(|_| "the global `kinds` must stay a table")?;
    match kinds.raw_get(kind).unwrap_or(Value::Nil) {
        Value::Table(definition) => match definition.raw_get("update").unwrap_or(Value::Nil) {
            Value::Nil | Value::Function(_) => Ok(true),
            other => Err(format!("kinds.{kind}.update must be a function, but it is a {}", other.type_name())),
        },
        Value::Nil if PLAIN_KINDS.contains(&kind) => Ok(false),
        Value::Nil => {
            let mut known: Vec<String> = kinds.pairs::<String, Value>().flatten().map(|(name, _)| name).collect();
            known.extend(PLAIN_KINDS.map(String::from));
            known.sort();
            let hint = suggest(kind, known);
            Err(format!(
                "the kind {kind:?} is not defined: write kinds.{kind} = {{}} in the cart before it is used{hint}"
            ))
        }
        other => Err(format!("kinds.{kind} must be a table such as {{update = f}}, but it is a {}", other.type_name())),
    }
}

/// Has the entity's kind update it from the next tick on.
pub fn enlist(host: &Host, entity: &Value, kind: &str) -> mlua::Result<()> {
    host.prelude::<Function>("enlist")?.call((entity, kind))
}

pub fn dismiss(host: &Host, entity: &Value) -> mlua::Result<()> {
    host.prelude::<Table>("kind_of")?.raw_set(entity, Value::Nil)
}
