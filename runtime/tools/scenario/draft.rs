//! A scenario that the console writes: a recording, or what the fuzzer found.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::{FORMAT, Invariant, TimedInput, inputs, nearest_cart};
use crate::source::{Files, built_in};
use crate::tools::files::{folder_of, way, write_whole};

#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub scene: Option<String>,
    pub seed: u64,
    pub saves: Map<String, Value>,
    pub ticks: u64,
    pub inputs: Vec<TimedInput>,
    pub expect: Vec<Value>,
    pub invariants: Vec<Invariant>,
}

impl Draft {
    pub fn save(&self, cart: &Files, file: &Path) -> Result<(), String> {
        write_whole(file, self.text(cart, file).as_bytes())
    }

    /// With a line for each input and expectation. `file` is where it will be kept.
    pub fn text(&self, cart: &Files, file: &Path) -> String {
        let fields = [
            ("veduta", json!(FORMAT)),
            ("cart", json!(cart_field(cart, file))),
            ("scene", json!(self.scene)),
            ("seed", json!(self.seed.cast_signed())),
            ("saves", json!(Some(&self.saves).filter(|saves| !saves.is_empty()))),
            ("ticks", json!(self.ticks)),
            ("inputs", inputs::entries(&self.inputs).into()),
            ("expect", json!(self.expect)),
            ("invariants", self.invariants.iter().map(Invariant::to_string).collect()),
        ];
        let line = |(key, value): &(&str, Value)| match value {
            Value::Null => None,
            Value::Array(items) if items.first().is_some_and(Value::is_object) => Some(format!(
                "  \"{key}\": [\n    {}\n  ]",
                items.iter().map(spaced).collect::<Vec<_>>().join(",\n    ")
            )),
            _ => Some(format!("  \"{key}\": {}", spaced(value))),
        };
        let lines: Vec<String> = fields.iter().filter_map(line).collect();
        format!("{{\n{}\n}}\n", lines.join(",\n"))
    }
}

/// Left out where the default finds the cart, so that the two can move together.
fn cart_field(cart: &Files, file: &Path) -> Option<String> {
    match cart.location().or(cart.archive()) {
        Some(path) if Some(path) == nearest_cart(file).as_deref() => None,
        Some(path) => Some(way(folder_of(file), path)),
        None => built_in::carts().find(|name| *name == cart.name()).map(Into::into),
    }
}

/// JSON on one line, as a person would type it.
fn spaced(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(spaced).collect::<Vec<_>>().join(", ")),
        Value::Object(fields) if !fields.is_empty() => {
            let fields = fields.iter().map(|(key, value)| format!("{}: {}", json!(key), spaced(value)));
            format!("{{ {} }}", fields.collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}
