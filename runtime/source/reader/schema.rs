//! Pieces of JSON Schema. Only the tools call on them.

use serde_json::{Map, Value, json};

use super::table::{Entry, Table};

/// An object with no fields but those of these tables.
pub fn object(tables: &[Table]) -> Value {
    let entries = |table: &Table| table.format.map(format_entry).into_iter().chain((table.entries)());
    object_with(tables.iter().flat_map(entries))
}

pub fn format_entry(format: &str) -> Entry {
    Entry::new("veduta", words([format]), "The file's format.")
}

/// An object with no fields but these.
pub fn object_with(entries: impl IntoIterator<Item = Entry>) -> Value {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for Entry { name, mut schema, about, is_required } in entries {
        required.extend(is_required.then_some(name));
        schema["description"] = about.into();
        properties.insert(name.into(), schema);
    }
    let mut schema = json!({ "type": "object", "properties": properties, "additionalProperties": false });
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

/// An object whose keys are the author's own.
pub fn map(values: Value) -> Value {
    json!({ "type": "object", "additionalProperties": values })
}

pub fn list(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

pub fn at_least(count: usize, items: Value) -> Value {
    json!({ "type": "array", "items": items, "minItems": count })
}

pub fn between(least: usize, most: usize, items: Value) -> Value {
    json!({ "type": "array", "items": items, "minItems": least, "maxItems": most })
}

pub fn exactly(count: usize, items: Value) -> Value {
    between(count, count, items)
}

pub fn either<const N: usize>(choices: [Value; N]) -> Value {
    json!({ "anyOf": choices[..] })
}

/// One value, or a list of them.
pub fn one_or_more(item: Value) -> Value {
    either([item.clone(), at_least(1, item)])
}

pub fn words<'a>(words: impl IntoIterator<Item = &'a str>) -> Value {
    json!({ "enum": words.into_iter().collect::<Value>() })
}

/// The words of a reader's table of choices.
pub fn choices<T>(table: &[(&str, T)]) -> Value {
    words(table.iter().map(|(word, _)| *word))
}

/// Applies `schema` to an object whose `field` is `word`. Editors complete better from this than from `oneOf`.
pub fn when(field: &str, word: &str, schema: Value) -> Value {
    json!({ "if": { "type": "object", "properties": { field: { "const": word } }, "required": [field] }, "then": schema })
}

pub fn anything() -> Value {
    json!({})
}

pub fn flag() -> Value {
    json!({ "type": "boolean" })
}

pub fn text() -> Value {
    json!({ "type": "string" })
}

pub fn name() -> Value {
    json!({ "type": "string", "minLength": 1 })
}

pub fn number() -> Value {
    json!({ "type": "number" })
}

pub fn non_negative() -> Value {
    json!({ "type": "number", "minimum": 0 })
}

pub fn positive() -> Value {
    json!({ "type": "number", "exclusiveMinimum": 0 })
}

pub fn positive_up_to(most: f64) -> Value {
    json!({ "type": "number", "exclusiveMinimum": 0, "maximum": bound(most) })
}

pub fn within(least: f64, most: f64) -> Value {
    json!({ "type": "number", "minimum": bound(least), "maximum": bound(most) })
}

/// `180`, not `180.0`.
fn bound(number: f64) -> Value {
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}

pub fn count() -> Value {
    json!({ "type": "integer", "minimum": 0 })
}

pub fn integer<T: Into<Value>>(least: T, most: T) -> Value {
    json!({ "type": "integer", "minimum": least.into(), "maximum": most.into() })
}
