//! Lua tables to and from the tree of values that files become.

use mlua::{Lua, Table};

use super::handles::Handle;
use crate::source::{Data, DataFile, Document, Event, Events, Faults, Member, Spot, Value, limits};

/// A table can hold one subtable many times over, and unfold to far more than Lua's memory.
const UNFOLDED_BYTES: usize = limits::LUA_BYTES;

/// Leaves out the top-level fields in `except`.
pub fn to_document(value: &mlua::Value, except: &[&str]) -> Result<Document, Faults> {
    Ok(Document::from_table(TreeBuilder { next_spot: 0, bytes: 0 }.value(value, except, 0)?))
}

struct TreeBuilder {
    next_spot: u32,
    bytes: usize,
}

impl TreeBuilder {
    fn spot(&mut self, text_bytes: usize) -> Result<Spot, Faults> {
        self.next_spot += 1;
        self.bytes += size_of::<Value>() + text_bytes;
        if self.bytes > UNFOLDED_BYTES {
            return Err(
                format!("written out, this table passes the memory limit of {} MiB", UNFOLDED_BYTES >> 20).into()
            );
        }
        Ok(Spot(self.next_spot))
    }

    fn value(&mut self, value: &mlua::Value, except: &[&str], depth: usize) -> Result<Value, Faults> {
        let spot = self.spot(value.as_string().map_or(0, |text| text.as_bytes().len()))?;
        let data = match value {
            mlua::Value::Nil => Data::Null,
            mlua::Value::Boolean(truth) => Data::Bool(*truth),
            mlua::Value::Integer(number) => Data::Integer(*number),
            mlua::Value::Number(number) => Data::Float(*number),
            mlua::Value::String(text) => Data::Text(text.to_string_lossy()),
            mlua::Value::Table(table) => self.table(table, except, depth + 1)?,
            mlua::Value::Function(_) => Data::Foreign("a function"),
            mlua::Value::Thread(_) => Data::Foreign("a coroutine"),
            other => Handle::of(other).map_or(Data::Foreign("an object"), |handle| Data::Entity(handle.entity.id)),
        };
        Ok(Value { spot, data })
    }

    fn table(&mut self, table: &Table, except: &[&str], depth: usize) -> Result<Data, Faults> {
        if depth > limits::NESTING {
            let limit = limits::NESTING;
            return Err(format!("the table's nesting is deeper than the limit of {limit}; does it hold itself?").into());
        }
        let (mut names, mut numbered, mut highest, mut others) = (Vec::new(), 0, 0, 0);
        table.for_each(|key: mlua::Value, _: mlua::Value| {
            match key {
                mlua::Value::String(name) => names.push(name.to_string_lossy()),
                mlua::Value::Integer(index @ 1..) => (numbered, highest) = (numbered + 1, highest.max(index)),
                _ => others += 1,
            }
            Ok(())
        })?;
        if others > 0 || numbered != highest || numbered > 0 && !names.is_empty() {
            return Ok(Data::Foreign("a table that is neither a list from 1 with no gaps, nor all named fields"));
        }
        if names.is_empty() {
            let items = (1..=numbered).map(|index| self.value(&table.raw_get(index)?, &[], depth));
            return items.collect::<Result<_, _>>().map(Data::List);
        }
        names.retain(|name| !except.contains(&name.as_str()));
        names.sort();
        let members = names.into_iter().map(|key| {
            let key_spot = self.spot(key.len())?;
            Ok(Member { value: self.value(&table.raw_get(key.as_str())?, &[], depth)?, key, key_spot })
        });
        members.collect::<Result<_, _>>().map(Data::Object)
    }
}

pub fn from_json(lua: &Lua, json: &serde_json::Value) -> mlua::Result<mlua::Value> {
    use serde_json::Value as Json;
    Ok(match json {
        Json::Null => mlua::Value::Nil,
        Json::Bool(truth) => mlua::Value::Boolean(*truth),
        Json::Number(number) => match number.as_i64() {
            Some(integer) => mlua::Value::Integer(integer),
            None => mlua::Value::Number(number.as_f64().unwrap_or_default()),
        },
        Json::String(text) => mlua::Value::String(lua.create_string(text)?),
        Json::Array(items) => {
            let list = lua.create_table_with_capacity(items.len(), 0)?;
            items.iter().zip(1..).try_for_each(|(item, index)| list.raw_seti(index, from_json(lua, item)?))?;
            mlua::Value::Table(list)
        }
        Json::Object(members) => {
            let table = lua.create_table_with_capacity(0, members.len())?;
            members.iter().try_for_each(|(key, value)| table.raw_set(key.as_str(), from_json(lua, value)?))?;
            mlua::Value::Table(table)
        }
    })
}

/// Straight from the text, so that a large file takes no memory but Lua's, which has its limit.
pub fn from_data(lua: &Lua, data: &DataFile) -> Result<mlua::Value, Faults> {
    let mut events = data.events();
    let (_, root) = events.root()?;
    from_events(lua, root, &mut events, &mut data.lengths())
}

fn from_events(
    lua: &Lua,
    start: Event,
    events: &mut Events,
    lengths: &mut impl Iterator<Item = usize>,
) -> Result<mlua::Value, Faults> {
    Ok(match start {
        Event::Null => mlua::Value::Nil,
        Event::Bool(truth) => mlua::Value::Boolean(truth),
        Event::Integer(number) => mlua::Value::Integer(number),
        Event::Float(number) => mlua::Value::Number(number),
        Event::Text(text) => mlua::Value::String(lua.create_string(&*text)?),
        Event::List => {
            // Made at its full size, a list keeps its length in spite of any nulls within.
            let (list, mut index) = (lua.create_table_with_capacity(lengths.next().unwrap_or(0), 0)?, 0);
            while let Some((_, item)) = events.item()? {
                index += 1;
                list.raw_seti(index, from_events(lua, item, events, lengths)?)?;
            }
            mlua::Value::Table(list)
        }
        Event::Object => {
            let table = lua.create_table_with_capacity(0, lengths.next().unwrap_or(0))?;
            while let Some(((_, key), (_, value))) = events.member()? {
                table.raw_set(&*key, from_events(lua, value, events, lengths)?)?;
            }
            mlua::Value::Table(table)
        }
    })
}
