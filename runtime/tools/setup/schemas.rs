//! A JSON Schema for each format, for editors, from the readers' tables of fields. They know fields, types and
//! ranges; `check` knows the rest.

use serde_json::{Value, json};

use crate::assets::effects::particles::ParticlesFields;
use crate::assets::manifest::ManifestFields;
use crate::assets::material::MaterialFields;
use crate::assets::model::MODEL;
use crate::assets::scene::SCENE;
use crate::assets::skin::SkinFields;
use crate::assets::sound::SOUND;
use crate::platform::settings::SettingsFields;
use crate::source::{Entry, Fields, Table, schema};
use crate::tools::scenario::SCENARIO;

/// The tables of each kind of file. The first names the format.
const FILES: [&[Table]; 9] = [
    &[ManifestFields::TABLE],
    &[MaterialFields::TABLE],
    MODEL,
    &[ParticlesFields::TABLE],
    SCENARIO,
    SCENE,
    &[SettingsFields::TABLE],
    &[SkinFields::TABLE],
    SOUND,
];
/// The schema for any JSON file in a cart.
pub const ANY_FILE: &str = "any.schema.json";

fn formats() -> impl Iterator<Item = (&'static str, &'static [Table])> + Clone {
    FILES.into_iter().filter_map(|tables| Some((tables[0].format?, tables)))
}

fn of_format(format: &str, tables: &[Table]) -> Value {
    // `cart.json` is known by its name.
    let marker = Entry { is_required: format != "cart/1", ..schema::format_entry(format) };
    let link = Entry::new("$schema", schema::text(), "For editors; the console ignores it.");
    schema::object_with([marker, link].into_iter().chain(tables.iter().flat_map(|table| (table.entries)())))
}

/// Chooses by the `veduta` field, and leaves a cart's own data alone.
fn of_any_file() -> Value {
    let formats = formats().filter(|(format, _)| *format != "settings/1");
    let branch = |(format, tables): (&str, &[Table])| schema::when("veduta", format, of_format(format, tables));
    json!({
        "properties": { "veduta": schema::words(formats.clone().map(|(format, _)| format)) },
        "allOf": formats.map(branch).collect::<Value>(),
    })
}

fn document(title: &str, mut schema: Value) -> Value {
    let mut document = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": format!("Marrow {title}"),
        "allowComments": true,
        "allowTrailingCommas": true,
    });
    document.as_object_mut().into_iter().zip(schema.as_object_mut()).for_each(|(head, body)| head.append(body));
    document
}

/// By file name. Each stands alone.
pub fn all() -> impl Iterator<Item = (String, Value)> {
    let each = formats().map(|(format, tables)| {
        (format!("{}.schema.json", format.trim_end_matches("/1")), document(format, of_format(format, tables)))
    });
    each.chain([(ANY_FILE.into(), document("file", of_any_file()))])
}

#[cfg(test)]
mod tests {
    use crate::assets::library::FORMATS;

    #[test]
    fn each_format_has_a_schema() {
        assert_eq!(FORMATS.into_iter().find(|&format| super::formats().all(|(known, _)| known != format)), None);
    }
}
