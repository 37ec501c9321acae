//! Lua's values as an author wants to see them. None of a cart's code runs for that, metamethods included.

use mlua::{MultiValue, ObjectLike, Value};
use serde_json::{Value as Json, json};

use crate::script::handles::{Handle, Object};
use crate::script::{Role, api};
use crate::source::short;
use crate::world::label;

pub(super) const MOST_CHILDREN: usize = 1000;
/// Characters, in the summary of a string and in that of a table.
const LONGEST_TEXT: usize = 400;
const LONGEST_PREVIEW: usize = 60;
/// In one JSON document. Tables may hold each other, so there must be an end.
const MOST_JSON_VALUES: usize = 10_000;
const DEEPEST_JSON: usize = 8;

/// What an entity has that is read by a method.
const ENTITY_METHODS: [&str; 8] =
    ["position", "world_position", "rotation", "scale", "velocity", "spin", "tags", "skins"];

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub(super) value: Value,
}

impl Variable {
    pub fn is_true(&self) -> bool {
        !matches!(self.value, Value::Nil | Value::Boolean(false))
    }

    pub fn has_children(&self) -> bool {
        self.value.is_table() || self.value.is_userdata()
    }

    pub fn type_name(&self) -> &'static str {
        class_of(&self.value).unwrap_or(self.value.type_name())
    }

    /// One line.
    pub fn summary(&self) -> String {
        self.summary_with(brief)
    }

    /// Likewise, with its numbers cut short.
    pub fn rounded_summary(&self) -> String {
        self.summary_with(|value| value.as_f64().map_or_else(|| brief(value), |number| short(number).to_string()))
    }

    fn summary_with(&self, brief: fn(&Value) -> String) -> String {
        if !self.value.is_table() {
            return brief(&self.value);
        }
        let mut text = String::new();
        for (index, Self { name, value }) in self.children().iter().enumerate() {
            text += if index == 0 { "" } else { ", " };
            if text.len() > LONGEST_PREVIEW {
                return format!("{{{text}…}}");
            }
            text += &if is_item(index, name) { brief(value) } else { format!("{name} = {}", brief(value)) };
        }
        format!("{{{text}}}")
    }

    /// A table's entries, with its list first, or the fields of an entity or another object.
    pub fn children(&self) -> Vec<Self> {
        match &self.value {
            Value::Table(table) => {
                let items = table.sequence_values::<Value>().map_while(Result::ok).take(MOST_CHILDREN).zip(1..);
                let mut items: Vec<_> =
                    items.map(|(value, index)| Self { name: format!("[{index}]"), value }).collect();
                let is_listed =
                    |key: &Value| key.as_integer().is_some_and(|key| (1..=items.len() as i64).contains(&key));
                let others = table.pairs::<Value, Value>().map_while(Result::ok).filter(|(key, _)| !is_listed(key));
                let entry = |(key, value): (Value, Value)| match &key {
                    Value::String(name) => Self { name: name.to_string_lossy(), value },
                    _ => Self { name: format!("[{}]", brief(&key)), value },
                };
                let mut others: Vec<_> = others.take(MOST_CHILDREN - items.len()).map(entry).collect();
                others.sort_by(|a, b| a.name.cmp(&b.name));
                items.append(&mut others);
                items
            }
            Value::UserData(object) => {
                let class = class_of(&self.value).unwrap_or_default();
                let fields =
                    api::items().filter(|item| item.owner() == class && matches!(item.role, Role::Field { .. }));
                let field = |name: &str| Some(Self { name: name.into(), value: object.get(name).ok()? });
                let method = |name: &str| {
                    let mut results: MultiValue = object.call_method(name, ()).ok()?;
                    let value = match results.len() {
                        1 => results.pop_front()?,
                        _ => Value::Table(object.weak_lua().upgrade().create_sequence_from(results).ok()?),
                    };
                    Some(Self { name: name.into(), value })
                };
                let methods = ENTITY_METHODS.into_iter().filter(|_| class == "Entity").filter_map(method);
                methods.chain(fields.filter_map(|item| field(item.key()))).filter(|it| !it.value.is_nil()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Other entities, functions and whatever is past the limits are their summaries.
    pub fn to_json(&self) -> Json {
        self.json_within(0, &mut { MOST_JSON_VALUES })
    }

    fn json_within(&self, depth: usize, room: &mut usize) -> Json {
        *room = room.saturating_sub(1);
        match &self.value {
            Value::Nil => Json::Null,
            Value::Boolean(truth) => json!(truth),
            Value::Integer(number) => json!(number),
            Value::Number(number) if number.is_finite() => json!(number),
            Value::String(text) => text.to_string_lossy().into(),
            value if !self.has_children() || depth > 0 && Handle::of(value).is_some() => brief(value).into(),
            _ if depth == DEEPEST_JSON || *room == 0 => self.summary().into(),
            _ => {
                let children = self.children();
                let is_list = children.iter().enumerate().all(|(index, child)| is_item(index, &child.name));
                let entries = children.iter().map(|child| (child.name.clone(), child.json_within(depth + 1, room)));
                if is_list { entries.map(|(_, value)| value).collect() } else { Json::Object(entries.collect()) }
            }
        }
    }
}

fn is_item(index: usize, name: &str) -> bool {
    name == format!("[{}]", index + 1)
}

fn class_of(value: &Value) -> Option<&'static str> {
    Handle::of(value).map(|_| "Entity").or_else(|| Some(Object::of(value)?.class))
}

fn brief(value: &Value) -> String {
    match value {
        Value::Nil | Value::Boolean(_) | Value::Integer(_) => value.to_string().unwrap_or_default(),
        Value::Number(number) => format!("{number:?}"),
        Value::String(text) => {
            let text = text.to_string_lossy();
            let end = if text.chars().count() > LONGEST_TEXT { "…" } else { "" };
            format!("{:?}{end}", format!("{text:.LONGEST_TEXT$}"))
        }
        Value::Table(_) => "{…}".into(),
        Value::Thread(_) => "coroutine".into(),
        _ => match Handle::of(value) {
            Some(handle) => label(handle.name, handle.entity.id),
            None => class_of(value).unwrap_or(value.type_name()).into(),
        },
    }
}
