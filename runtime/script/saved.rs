//! Lua tables as a save spells them in JSON.
//!
//! A list is an array and any other table an object. A key that is not plain text goes in brackets, as in Lua:
//! `"[10]"`, `"[0.5]"`, `"[true]"`. A text key that starts with a bracket gets a second one. Bytes that are not
//! UTF-8 go in base 64: `"[bytes /w==]"` as a key, and `{"[bytes]": "/w=="}` as a value.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use mlua::{Lua, Table, Value};
use serde_json::Value as Json;

use super::handles::Handle;
use super::tables;
use crate::saves::too_large;
use crate::source::{Faults, limits};

const BYTES: &str = "[bytes]";

/// The JSON text of a table, with its keys in a fixed order.
pub fn to_json(table: &Table) -> Result<String, Faults> {
    let mut writer = JsonWriter::default();
    writer.table(table)?;
    Ok(writer.json)
}

#[derive(Default)]
struct JsonWriter {
    json: String,
    /// The keys that lead to the value in hand.
    path: Vec<Key>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Integer(i64),
    /// As it is spelt.
    Other(String),
}

impl JsonWriter {
    fn value(&mut self, value: &Value) -> Result<(), Faults> {
        let _ = match value {
            Value::Boolean(truth) => write!(self.json, "{truth}"),
            Value::Integer(number) => write!(self.json, "{number}"),
            Value::Number(number) if number.is_finite() => write!(self.json, "{}", Json::from(*number)),
            Value::String(text) if text.as_bytes().len() > limits::SAVE_BYTES => return Err(too_large().into()),
            Value::String(text) => match str::from_utf8(&text.as_bytes()) {
                Ok(text) => write!(self.json, "{}", Json::from(text)),
                Err(_) => write!(self.json, "{{\"{BYTES}\":\"{}\"}}", BASE64_STANDARD.encode(text.as_bytes())),
            },
            Value::Table(table) => return self.table(table),
            other => return Err(self.refuse("is", other)),
        };
        Ok(())
    }

    fn table(&mut self, table: &Table) -> Result<(), Faults> {
        if self.path.len() >= limits::NESTING {
            let limit = limits::NESTING;
            return Err(format!("the table's nesting is deeper than the limit of {limit}; does it hold itself?").into());
        }
        let keys = self.keys(table)?;
        let is_list = !keys.is_empty() && keys.iter().zip(1..).all(|(key, index)| *key == Key::Integer(index));
        self.json.push(if is_list { '[' } else { '{' });
        for (index, key) in keys.into_iter().enumerate() {
            self.json.extend((index > 0).then_some(','));
            let _ = match &key {
                _ if is_list => Ok(()),
                Key::Integer(number) => write!(self.json, "\"[{number}]\":"),
                Key::Other(spelt) => write!(self.json, "{}:", Json::from(spelt.as_str())),
            };
            // Looked up now, because Rust can hold fewer of Lua's values at once than a table can.
            let value = match &key {
                Key::Integer(number) => table.raw_get(*number)?,
                Key::Other(spelt) => table.raw_get(read_key(spelt))?,
            };
            self.path.push(key);
            self.value(&value)?;
            self.path.pop();
            if self.json.len() > limits::SAVE_BYTES {
                return Err(too_large().into());
            }
        }
        self.json.push(if is_list { ']' } else { '}' });
        Ok(())
    }

    fn keys(&self, table: &Table) -> Result<Vec<Key>, Faults> {
        let (mut keys, mut refused) = (Vec::new(), None);
        table.for_each(|key: Value, _: Value| {
            match spell_key(&key) {
                Some(key) => keys.push(key),
                None => refused = Some(key),
            }
            Ok(())
        })?;
        keys.sort();
        refused.map_or(Ok(keys), |key| Err(self.refuse("has a key that is", &key)))
    }

    fn refuse(&self, verb: &str, value: &Value) -> Faults {
        let steps = self.path.iter().map(|key| match key {
            Key::Integer(number) => format!("[{number}]"),
            Key::Other(spelt) => format!(".{}", &spelt[..spelt.floor_char_boundary(40)]),
        });
        let what = match value {
            Value::Number(_) => "a number that is not finite",
            Value::Function(_) => "a function",
            Value::Thread(_) => "a coroutine",
            _ if Handle::of(value).is_some() => "an entity",
            _ => "an object",
        };
        let path: String = steps.collect();
        format!("data{path} {verb} {what}, which can't be saved; keep to numbers, strings, booleans and tables").into()
    }
}

fn spell_key(key: &Value) -> Option<Key> {
    Some(Key::Other(match key {
        Value::Integer(number) => return Some(Key::Integer(*number)),
        Value::Number(number) if number.is_finite() => format!("[{}]", Json::from(*number)),
        Value::Boolean(truth) => format!("[{truth}]"),
        Value::String(text) => match str::from_utf8(&text.as_bytes()) {
            Ok(text) if text.starts_with('[') => format!("[{text}"),
            Ok(text) => text.into(),
            Err(_) => format!("[bytes {}]", BASE64_STANDARD.encode(text.as_bytes())),
        },
        _ => return None,
    }))
}

enum ReadKey {
    Bytes(Vec<u8>),
    NumberOrBoolean(Json),
}

impl mlua::IntoLua for ReadKey {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        match self {
            Self::Bytes(bytes) => lua.create_string(bytes).map(Value::String),
            Self::NumberOrBoolean(json) => tables::from_json(lua, &json),
        }
    }
}

/// Brackets that hold nothing known are text, as whoever wrote them by hand meant.
fn read_key(spelt: &str) -> ReadKey {
    let special = spelt.strip_prefix('[').and_then(|rest| {
        if rest.starts_with('[') {
            return Some(ReadKey::Bytes(rest.into()));
        }
        let inside = rest.strip_suffix(']')?;
        match inside.strip_prefix("bytes ") {
            Some(coded) => BASE64_STANDARD.decode(coded).ok().map(ReadKey::Bytes),
            None => inside
                .parse()
                .ok()
                .filter(|json: &Json| json.is_number() || json.is_boolean())
                .map(ReadKey::NumberOrBoolean),
        }
    });
    special.unwrap_or_else(|| ReadKey::Bytes(spelt.into()))
}

pub fn read(lua: &Lua, json: &Json) -> mlua::Result<Value> {
    match json {
        Json::Array(items) => {
            let list = lua.create_table_with_capacity(items.len(), 0)?;
            items.iter().zip(1..).try_for_each(|(item, index)| list.raw_seti(index, read(lua, item)?))?;
            Ok(Value::Table(list))
        }
        Json::Object(members) => {
            if let Some(bytes) = members.get(BYTES).and_then(|coded| BASE64_STANDARD.decode(coded.as_str()?).ok()) {
                return lua.create_string(bytes).map(Value::String);
            }
            let table = lua.create_table_with_capacity(0, members.len())?;
            members.iter().try_for_each(|(key, value)| table.raw_set(read_key(key), read(lua, value)?))?;
            Ok(Value::Table(table))
        }
        plain => tables::from_json(lua, plain),
    }
}
