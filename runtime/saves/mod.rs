//! A cart's saved games, in memory or in a store that the platform gives.
//!
//! A save's content is plain JSON here; `script::saved` spells Lua tables in it.

pub mod format;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use crate::source::limits::SAVE_BYTES;

/// Saves in memory count against a limit, as those on a disk do against its size.
const MAX_BYTES_IN_MEMORY: usize = 256 << 20;

#[derive(Debug, PartialEq)]
pub enum SaveError {
    /// The cart's mistake, which stops it.
    Refused(String),
    /// The disk's or the file's fault, which the cart is told about.
    Failed(String),
}

/// Where saves outlive a run, as files of the [`format`].
pub trait SaveStore {
    fn read(&mut self, slot: &str) -> Result<Option<Value>, SaveError>;

    /// Gives the slot new content, or none, or leaves it as it was.
    fn replace(&mut self, slot: &str, bytes: Option<&[u8]>) -> Result<(), SaveError>;

    /// What the player should hear of since the last call.
    fn take_warnings(&mut self) -> Vec<String>;
}

/// The default keeps saves in memory.
#[derive(Default)]
pub struct Saves {
    store: Option<Box<dyn SaveStore>>,
    /// Files' contents: every save when there is no store, else presets that stand in front of it.
    memory: BTreeMap<String, Vec<u8>>,
    bytes_in_memory: usize,
    changed: BTreeSet<String>,
    read_at_start: BTreeMap<String, Value>,
}

impl Saves {
    pub fn in_store(store: impl SaveStore + 'static) -> Saves {
        Saves { store: Some(Box::new(store)), ..Saves::default() }
    }

    /// With what these slots hold at the start, as a scenario's `saves` gives it. Nothing is written to a store.
    pub fn with_presets(mut self, presets: &Map<String, Value>) -> Saves {
        presets.iter().for_each(|(slot, data)| self.keep(slot, Some(format::encode(&data.to_string()))));
        self
    }

    /// The saves that this run read before changing them: what a recording must start with.
    pub fn read_at_start(&self) -> &BTreeMap<String, Value> {
        &self.read_at_start
    }

    pub fn read(&mut self, slot: &str) -> Result<Option<Value>, SaveError> {
        check_slot(slot).map_err(SaveError::Refused)?;
        let data = match (self.memory.get(slot), &mut self.store) {
            (Some(bytes), _) => Some(format::decode(bytes).map_err(|why| SaveError::Failed(why.to_string()))?),
            (None, Some(store)) => store.read(slot)?,
            (None, None) => None,
        };
        if let Some(data) = &data
            && !self.changed.contains(slot)
        {
            self.read_at_start.entry(slot.to_owned()).or_insert_with(|| data.clone());
        }
        Ok(data)
    }

    /// Replaces the save whole, or leaves it as it was. `json` is the text of one value.
    pub fn write(&mut self, slot: &str, json: &str) -> Result<(), SaveError> {
        let bytes = format::encode(json);
        if bytes.len() > SAVE_BYTES {
            return Err(SaveError::Refused(too_large()));
        }
        self.change(slot, Some(bytes))
    }

    pub fn delete(&mut self, slot: &str) -> Result<(), SaveError> {
        self.change(slot, None)
    }

    /// What the player should hear of since the last call: files that were set aside or can't be read.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.store.as_mut().map(|store| store.take_warnings()).unwrap_or_default()
    }

    fn change(&mut self, slot: &str, bytes: Option<Vec<u8>>) -> Result<(), SaveError> {
        check_slot(slot).map_err(SaveError::Refused)?;
        if let Some(store) = &mut self.store {
            store.replace(slot, bytes.as_deref())?;
            self.keep(slot, None);
        } else if bytes.as_ref().is_some_and(|bytes| self.bytes_in_memory + bytes.len() > MAX_BYTES_IN_MEMORY) {
            return Err(SaveError::Failed("saves kept in memory are limited to 256 MiB in all".into()));
        } else {
            self.keep(slot, bytes);
        }
        self.changed.insert(slot.to_owned());
        Ok(())
    }

    fn keep(&mut self, slot: &str, bytes: Option<Vec<u8>>) {
        self.bytes_in_memory -= self.memory.remove(slot).map_or(0, |old| old.len());
        if let Some(bytes) = bytes {
            self.bytes_in_memory += bytes.len();
            self.memory.insert(slot.to_owned(), bytes);
        }
    }
}

pub fn too_large() -> String {
    "this table is past the limit of 16 MiB for a save; keep less, or split it over several slots".into()
}

const MAX_SLOT_CHARS: usize = 48;

/// Accepts a plain name, which cannot lead out of its folder.
pub fn check_slot(slot: &str) -> Result<(), String> {
    let plain = |c: char| c.is_alphanumeric() || "_- .".contains(c);
    let well_formed = !slot.starts_with(['.', ' ']) && !slot.ends_with(['.', ' ']) && !slot.contains("..");
    if (1..=MAX_SLOT_CHARS).contains(&slot.chars().count()) && slot.chars().all(plain) && well_formed {
        return Ok(());
    }
    let shown: String = slot.chars().take(2 * MAX_SLOT_CHARS).collect();
    Err(format!(
        "{shown:?} is not a save slot: a slot is a plain name such as \"game-1\", not a path, \
         of 1 to {MAX_SLOT_CHARS} letters, digits, '-' and '_', with spaces or single dots between them"
    ))
}
