//! Writes a scenario: a recording, or what the fuzzer found.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use flate2::{Compression, CrcWriter};
use serde_json::{Value, json};

use super::{FORMAT, Playthrough, TimedInput, TimedLabel, inputs};
use crate::assets::stamp;
use crate::source::disk::{folder_of, nearest_cart, way};
use crate::source::{Files, built_in};

impl Playthrough {
    /// The scenario's text, with `lists` in place of its own inputs. `file` is where it will be kept.
    pub fn write(&self, lists: &Lists, cart: &Files, file: &Path, out: &mut dyn Write) -> io::Result<()> {
        let fields = [
            ("veduta", json!(FORMAT)),
            ("cart", json!(cart_field(cart, file))),
            ("scene", json!(self.scene)),
            ("seed", json!(self.seed.cast_signed())),
            ("saves", json!(Some(&self.saves).filter(|saves| !saves.is_empty()))),
            ("online_players", json!(Some(self.online_players).filter(|&count| count > 0))),
            ("ticks", json!(self.ticks)),
        ];
        let mut out = CrcWriter::new(out);
        writeln!(out, "{{")?;
        for (key, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
            writeln!(out, "  \"{key}\": {},", spaced(value))?;
        }
        lists.inputs.write("inputs", &mut out)?;
        lists.expect.write("expect", &mut out)?;
        let invariants = spaced(&json!(lists.invariants));
        write!(out, "  \"invariants\": {invariants},\n  \"name\": \"")?;
        let end = "\"\n}\n";
        let stamp = stamp::text(out.crc(), end.len());
        write!(out, "{stamp}{end}")
    }
}

/// A scenario's lists, of which the first two grow with its length.
#[derive(Clone, Default)]
pub struct Lists {
    pub inputs: List,
    pub expect: List,
    pub invariants: Vec<String>,
}

impl Lists {
    /// `own` names the buttons that are not standard.
    pub fn add_inputs(&mut self, inputs: &[TimedInput], own: &[String]) {
        inputs::entries(inputs, own).iter().for_each(|entry| self.inputs.push(entry));
    }

    pub fn add_labels(&mut self, labels: &[TimedLabel], own: &[String]) {
        inputs::label_entries(labels, own).iter().for_each(|entry| self.inputs.push(entry));
    }
}

/// A JSON array as text, with a line for each item. All but its end is compressed, and shared among its clones.
#[derive(Clone, Default)]
pub struct List {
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
