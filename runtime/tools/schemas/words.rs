//! The small schemas that the formats are made of.

use serde_json::{Map, Value, json};

/// A name, what it takes, and a sentence for the editor to show. A `*` before the name marks it as required.
pub type Field = (&'static str, Value, &'static str);

/// An object with no fields but these.
pub fn object(fields: impl IntoIterator<Item = Field>) -> Value {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for (marked, mut schema, description) in fields {
        let name = marked.trim_start_matches('*');
        required.extend((name != marked).then_some(name));
        schema["description"] = description.into();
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

pub fn exactly(count: usize, items: Value) -> Value {
    json!({ "type": "array", "items": items, "minItems": count, "maxItems": count })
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

pub fn positive() -> Value {
    json!({ "type": "number", "exclusiveMinimum": 0 })
}

pub fn non_negative() -> Value {
    json!({ "type": "number", "minimum": 0 })
}

pub fn within(least: impl Into<Value>, most: impl Into<Value>) -> Value {
    json!({ "type": "number", "minimum": least.into(), "maximum": most.into() })
}

pub fn integer() -> Value {
    json!({ "type": "integer" })
}

pub fn count() -> Value {
    json!({ "type": "integer", "minimum": 0 })
}

pub fn whole(least: u32, most: impl Into<Value>) -> Value {
    json!({ "type": "integer", "minimum": least, "maximum": most.into() })
}

pub fn vec2() -> Value {
    exactly(2, number())
}

pub fn vec3() -> Value {
    exactly(3, number())
}

/// `[[min], [max]]`.
pub fn corners() -> Value {
    exactly(2, vec3())
}

pub fn color() -> Value {
    json!({ "type": "string", "pattern": "^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$" })
}
