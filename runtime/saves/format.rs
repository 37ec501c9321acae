//! A save file: `{"format": "save/1", "data": …}`.

use std::fmt;

use jsonc_parser::JsonValue;
use serde_json::{Map, Value};

use crate::source::limits::SAVE_BYTES;
use crate::source::without_mark;

const FORMAT: &str = "save/1";

#[derive(Debug, PartialEq)]
pub enum Unreadable {
    Damaged(String),
    /// Written by a later console, which can still use it.
    Newer(String),
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Unreadable::Damaged(cause) => write!(f, "the save is damaged ({cause})"),
            Unreadable::Newer(format) => write!(f, "the save is in format {format:?}, which needs a newer console"),
        }
    }
}

pub fn encode(json: &str) -> Vec<u8> {
    format!("{{\"format\": \"{FORMAT}\", \"data\": {json}}}\n").into_bytes()
}

/// Whether a file begins as [`encode`] has a save of any version begin.
pub fn is_save(bytes: &[u8]) -> bool {
    bytes.starts_with(br#"{"format": "save/"#)
}

pub fn decode(bytes: &[u8]) -> Result<Value, Unreadable> {
    let damaged = |cause: &str| Unreadable::Damaged(cause.to_owned());
    if bytes.len() > SAVE_BYTES {
        return Err(damaged("it is past the limit of 16 MiB"));
    }
    let bytes = without_mark(bytes);
    let text = str::from_utf8(&bytes).map_err(|_| damaged("it is not text"))?;
    // serde_json stops one level short of the deepest table that may be saved.
    let parsed =
        jsonc_parser::parse_to_value(text, &Default::default()).map_err(|error| damaged(&error.to_string()))?;
    let mut file =
        convert(parsed.ok_or_else(|| damaged("it is empty"))?).ok_or_else(|| damaged("a number is invalid"))?;
    match file.get("format").and_then(Value::as_str) {
        Some(FORMAT) => file.get_mut("data").map(Value::take).ok_or_else(|| damaged("it has no \"data\"")),
        Some(format) if format.starts_with("save/") => Err(Unreadable::Newer(format.chars().take(20).collect())),
        _ => Err(damaged("it has no \"format\"")),
    }
}

/// The parser has bounded the depth.
fn convert(value: JsonValue) -> Option<Value> {
    Some(match value {
        JsonValue::Null => Value::Null,
        JsonValue::Boolean(flag) => flag.into(),
        JsonValue::Number(digits) => Value::Number(digits.parse().ok()?),
        JsonValue::String(text) => text.into(),
        JsonValue::Array(items) => items.into_iter().map(convert).collect::<Option<_>>()?,
        JsonValue::Object(fields) => {
            let fields = fields.into_iter().map(|(key, value)| Some((key.into_owned(), convert(value)?)));
            // The parser's order is random, and the order in which a table is filled decides its layout.
            let mut fields: Map<_, _> = fields.collect::<Option<_>>()?;
            fields.sort_keys();
            Value::Object(fields)
        }
    })
}
