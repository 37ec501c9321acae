//! A scenario that the console writes: a recording, or what the fuzzer found.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use flate2::{Compression, CrcWriter};
use serde_json::{Map, Value, json};

use super::{FORMAT, Invariant, TimedInput, inputs, nearest_cart};
use crate::assets::stamp;
use crate::source::{Files, built_in};
use crate::tools::files::{folder_of, way, write_whole_with};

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
        let mut lists = Lists::default();
        lists.add_inputs(&self.inputs);
        self.expect.iter().for_each(|check| lists.expect.push(check));
        write_whole_with(file, |out| self.write(&lists, cart, file, out))
    }

    /// The scenario's text, with `lists` in place of its own inputs. `file` is where it will be kept.
    pub(super) fn write(&self, lists: &Lists, cart: &Files, file: &Path, out: &mut dyn Write) -> io::Result<()> {
        let fields = [
            ("veduta", json!(FORMAT)),
            ("cart", json!(cart_field(cart, file))),
            ("scene", json!(self.scene)),
            ("seed", json!(self.seed.cast_signed())),
            ("saves", json!(Some(&self.saves).filter(|saves| !saves.is_empty()))),
            ("ticks", json!(self.ticks)),
        ];
        let mut out = CrcWriter::new(out);
        writeln!(out, "{{")?;
        for (key, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
            writeln!(out, "  \"{key}\": {},", spaced(value))?;
        }
        lists.inputs.write("inputs", &mut out)?;
        lists.expect.write("expect", &mut out)?;
        let invariants = spaced(&self.invariants.iter().map(Invariant::to_string).collect());
        write!(out, "  \"invariants\": {invariants},\n  \"name\": \"")?;
        let end = "\"\n}\n";
        let stamp = stamp::text(out.crc(), end.len());
        write!(out, "{stamp}{end}")
    }
}

/// The parts of a scenario that grow with its length.
#[derive(Clone, Default)]
pub(super) struct Lists {
    pub inputs: List,
    pub expect: List,
}

impl Lists {
    pub fn add_inputs(&mut self, inputs: &[TimedInput]) {
        inputs::entries(inputs).iter().for_each(|entry| self.inputs.push(entry));
    }
}

/// A JSON array as text, with a line for each item. All but its end is compressed, and shared among its clones.
#[derive(Clone, Default)]
pub(super) struct List {
    blocks: Vec<Arc<[u8]>>,
    end: String,
    pub count: usize,
    pub text_bytes: usize,
}

impl List {
    /// Small enough to compress within a tick.
    const BLOCK_BYTES: usize = 32 << 10;

    pub fn push(&mut self, item: &Value) {
        let line = format!("{}\n    {}", if self.count == 0 { "" } else { "," }, spaced(item));
        self.count += 1;
        self.text_bytes += line.len();
        self.end += &line;
        if self.end.len() >= Self::BLOCK_BYTES {
            let mut block = Vec::new();
            let compressed = io::copy(&mut DeflateEncoder::new(self.end.as_bytes(), Compression::new(4)), &mut block);
            compressed.expect("memory takes every write");
            self.blocks.push(block.into());
            self.end.clear();
        }
    }

    fn write(&self, key: &str, out: &mut impl Write) -> io::Result<()> {
        write!(out, "  \"{key}\": [")?;
        for block in &self.blocks {
            io::copy(&mut DeflateDecoder::new(&block[..]), out)?;
        }
        writeln!(out, "{}{}],", self.end, if self.count == 0 { "" } else { "\n  " })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_any_length_reads_back_whole() {
        for count in [0, 1, 2, 5000] {
            let items: Vec<Value> = (0..count).map(|tick| json!({ "tick": tick, "entity": "Zoë \"Z\"" })).collect();
            let (mut list, mut text) = (List::default(), b"{".to_vec());
            items.iter().for_each(|item| list.push(item));
            list.write("items", &mut text).unwrap();
            text.extend(br#""end": 0}"#);
            assert_eq!(serde_json::from_slice::<Value>(&text).unwrap()["items"], json!(items));
        }
    }
}
