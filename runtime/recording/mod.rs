//! The part of `scenario/1` that decides a run: reading it, feeding it to a game, and recording it.

pub mod inputs;
mod recorder;
pub mod text;

use serde_json::{Map, Value};

use crate::game::Game;
use crate::saves::check_slot;
use crate::source::{Document, Faults, Node, Object};
pub use inputs::TimedInput;
pub use recorder::Recorder;

pub const FORMAT: &str = "scenario/1";
/// Nineteen days at 60 Hz. More is a slip, and would look like a hang.
pub const MOST_TICKS: u64 = 100_000_000;

/// All that decides a run of a cart.
#[derive(Clone, Debug, Default)]
pub struct Playthrough {
    pub scene: Option<String>,
    pub seed: u64,
    pub saves: Map<String, Value>,
    pub ticks: u64,
    /// Sorted by tick.
    pub inputs: Vec<TimedInput>,
}

impl Playthrough {
    /// Reads a scenario, and passes over its checks.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Faults> {
        Document::parse(file, bytes)?.read(|root| Self::read(fields_of(root)?))
    }

    /// `None` if it has no good `ticks`.
    pub fn read(fields: Object) -> Option<Self> {
        let ticks = fields.required("ticks", |node| node.integer(0..=MOST_TICKS));
        let mut inputs = long_list(fields, "inputs", |node| inputs::read(node, ticks.unwrap_or(MOST_TICKS)));
        inputs.sort_by_key(|input| input.tick);
        Some(Self {
            scene: fields.optional("scene", Node::name).map(Into::into),
            // JSON's integers end at 63 bits here, so the upper half of the seeds is written as negative.
            seed: fields.optional("seed", |node| node.integer(i64::MIN..=i64::MAX)).unwrap_or(0).cast_unsigned(),
            saves: fields.optional("saves", read_saves).unwrap_or_default(),
            inputs,
            ticks: ticks?,
        })
    }

    /// Feeds what the next tick is to see. Call it before each [`Game::tick`].
    pub fn feed(&self, game: &Game) {
        inputs::feed(&self.inputs, game);
    }
}

/// A scenario's fields. Another format's would only bury the one fault that matters.
pub fn fields_of(root: Node) -> Option<Object> {
    let fields = root.map()?;
    let unmarked = || root.fail(format!("the field \"veduta\" is missing; add \"veduta\": {FORMAT:?}"));
    fields.get("veduta").or_else(unmarked)?.choice(&[(FORMAT, ())])?;
    Some(fields)
}

/// Reads one entry at a time, so that a long recording is never in memory as a tree.
pub fn long_list<T>(fields: Object, key: &str, read: impl Fn(Node) -> Option<Vec<T>>) -> Vec<T> {
    let entries = fields.optional(key, Node::items).into_iter().flatten();
    entries.filter_map(|entry| entry.parsed(&read)).flatten().collect()
}

pub fn read_tick(node: Node, last: u64) -> Option<u64> {
    match node.integer(0..=MOST_TICKS)? {
        tick if tick <= last => Some(tick),
        tick => node.fail(format!("tick {tick} is past the last one, {last}; raise \"ticks\" to {tick} or more")),
    }
}

fn read_saves(node: Node) -> Option<Map<String, Value>> {
    let save = |(slot, data): (&str, Node)| {
        data.accept(check_slot(slot))?;
        let table = data.value.to_json();
        if table.is_object() || table.is_array() { Some((slot.to_owned(), table)) } else { data.expected("a table") }
    };
    Some(node.map()?.entries().filter_map(save).collect())
}
