//! A JSON Schema for each format, for editors. They know fields, types and ranges; `check` knows the rest.

mod effects;
mod model;
mod rig;
mod scenario;
mod scene;
mod settings;
mod sound;
#[cfg(test)]
mod tests;
pub mod words;

use serde_json::{Value, json};

use words::{Field, object, text, when, words};

/// A format's name, and its fields beside `veduta` and `$schema`.
type Format = (&'static str, fn() -> Vec<Field>);

const FORMATS: [Format; 9] = [
    ("cart/1", scene::cart),
    ("material/1", scene::material),
    ("model/1", model::model),
    ("particles/1", effects::particles),
    ("scenario/1", scenario::scenario),
    ("scene/1", scene::scene),
    ("settings/1", settings::settings),
    ("skin/1", model::skin),
    ("sound/1", sound::sound),
];
/// The schema for any JSON file in a cart.
pub const ANY_FILE: &str = "any.schema.json";

fn of_format((format, fields): (&str, fn() -> Vec<Field>)) -> Value {
    let marker = if format == "cart/1" { "veduta" } else { "*veduta" };
    let common =
        [(marker, words([format]), "The file's format."), ("$schema", text(), "For editors; the console ignores it.")];
    object(common.into_iter().chain(fields()))
}

/// Chooses by the `veduta` field, and leaves a cart's own data alone.
fn of_any_file() -> Value {
    let formats = FORMATS.into_iter().filter(|(format, _)| *format != "settings/1");
    json!({
        "properties": { "veduta": words(formats.clone().map(|(format, _)| format)) },
        "allOf": formats.map(|format| when("veduta", format.0, of_format(format))).collect::<Value>(),
    })
}

/// By file name. Each stands alone.
pub fn all() -> impl Iterator<Item = (String, Value)> {
    let document = |title: &str, mut schema: Value| {
        let mut document = json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": format!("Marrow {title}"),
            "allowComments": true,
            "allowTrailingCommas": true,
        });
        document.as_object_mut().into_iter().zip(schema.as_object_mut()).for_each(|(head, body)| head.append(body));
        document
    };
    let each = FORMATS.map(|format| {
        (format!("{}.schema.json", format.0.trim_end_matches("/1")), document(format.0, of_format(format)))
    });
    each.into_iter().chain([(ANY_FILE.into(), document("file", of_any_file()))])
}
