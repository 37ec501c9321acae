//! A cart's saved games, in memory or in a store that the platform gives.
//!
//! A save's content is plain JSON here; `script::saved` spells Lua tables in it.

pub mod format;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::{Map, Value};

use crate::source::limits::SAVE_BYTES;

/// Saves in memory count against a limit, as those on a disk do against its size.
const MAX_BYTES_IN_MEMORY: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum SaveError {
    /// The cart's mistake, which stops it.
    Refused(String),
    /// The disk's or the file's fault, which the cart is told about.
    Failed(String),
}

impl SaveError {
    pub fn into_message(self) -> String {
        let (Self::Refused(message) | Self::Failed(message)) = self;
        message
    }
}

/// Where saves outlive a run, as files of the [`format`].
pub trait SaveStore {
    fn read(&mut self, slot: &str) -> Result<Option<Value>, SaveError>;

    /// Gives the slot new content, or none, or leaves it as it was.
    fn replace(&mut self, slot: &str, bytes: Option<&[u8]>) -> Result<(), SaveError>;

    /// The names that it has something under, which need not all be slots.
    fn names(&self) -> Vec<String>;

    /// What the player should hear of since the last call.
    fn take_warnings(&mut self) -> Vec<String>;
}

/// A slot's new content, as a file of the [`format`], or none.
#[derive(Clone, Debug, PartialEq)]
pub struct SaveChange {
    pub slot: String,
    bytes: Option<Arc<[u8]>>,
}

/// What a game sees of its saves, in front of the store. A snapshot has this, and leaves the store as it is.
#[derive(Clone, Default)]
pub struct SaveView {
    /// Every save when there is no store. Else presets, and all changes of a game that can be rewound.
    memory: BTreeMap<String, Option<Arc<[u8]>>>,
    bytes_in_memory: usize,
    changed: BTreeSet<String>,
}

impl SaveView {
    fn keep(&mut self, slot: &str, bytes: Option<Arc<[u8]>>) {
        self.forget(slot);
        self.bytes_in_memory += bytes.as_ref().map_or(0, |bytes| bytes.len());
        self.memory.insert(slot.to_owned(), bytes);
    }

    fn forget(&mut self, slot: &str) {
        self.bytes_in_memory -= self.memory.remove(slot).flatten().map_or(0, |old| old.len());
    }
}

/// By slot, what a store had before a run changed it.
pub type Originals = BTreeMap<String, Result<Option<Value>, SaveError>>;

/// The default keeps saves in memory.
#[derive(Default)]
pub struct Saves {
    store: Option<Box<dyn SaveStore>>,
    view: SaveView,
    read_at_start: BTreeMap<String, Value>,
    /// Once the game can be rewound: what the store had in each slot that has been changed since.
    originals: Option<Originals>,
    /// The changes that have been kept from the store, while outputs are held back.
    held: Option<Vec<SaveChange>>,
}

impl Saves {
    pub fn in_store(store: impl SaveStore + 'static) -> Saves {
        Saves { store: Some(Box::new(store)), ..Saves::default() }
    }

    /// With what these slots hold at the start, as a scenario's `saves` gives it. Nothing is written to a store.
    pub fn with_presets(mut self, presets: &Map<String, Value>) -> Saves {
        for (slot, data) in presets {
            self.view.keep(slot, Some(format::encode(&data.to_string()).into()));
        }
        self
    }

    /// For a game that can be rewound from its start. It sees these, from an earlier run, in place of what the store has.
    pub fn with_originals(self, originals: Originals) -> Saves {
        Saves { originals: Some(originals), ..self }
    }

    pub fn originals(&self) -> Originals {
        self.originals.clone().unwrap_or_default()
    }

    /// For a snapshot. From now on the store's old contents are remembered, for a game that goes back to see them.
    pub fn view(&mut self) -> SaveView {
        self.originals.get_or_insert_default();
        self.view.clone()
    }

    pub fn restore(&mut self, view: &SaveView) {
        self.view.clone_from(view);
    }

    pub fn hold_changes(&mut self) {
        self.held.get_or_insert_default();
    }

    pub fn release_changes(&mut self) -> Vec<SaveChange> {
        self.held.take().unwrap_or_default()
    }

    /// Makes changes in the store alone, and says what went wrong.
    pub fn store_all(&mut self, changes: &[SaveChange]) -> Vec<String> {
        changes.iter().filter_map(|change| Some(self.store(change).err()?.into_message())).collect()
    }

    /// Every save that can be read, by slot.
    pub fn read_all(&mut self) -> Map<String, Value> {
        let stored = self.store.iter().flat_map(|store| store.names());
        let slots: BTreeSet<_> = stored.chain(self.view.memory.keys().cloned()).collect();
        slots.into_iter().filter_map(|slot| self.read(&slot).ok()?.map(|data| (slot, data))).collect()
    }

    fn store(&mut self, SaveChange { slot, bytes }: &SaveChange) -> Result<(), SaveError> {
        let Some(store) = &mut self.store else { return Ok(()) };
        if let Some(originals) = &mut self.originals {
            originals.entry(slot.clone()).or_insert_with(|| store.read(slot));
        }
        store.replace(slot, bytes.as_deref())
    }

    /// The saves that this run read before changing them: what a recording must start with.
    pub fn read_at_start(&self) -> &BTreeMap<String, Value> {
        &self.read_at_start
    }

    pub fn read(&mut self, slot: &str) -> Result<Option<Value>, SaveError> {
        check_slot(slot).map_err(SaveError::Refused)?;
        let decode = |bytes: &[u8]| format::decode(bytes).map_err(|why| SaveError::Failed(why.to_string()));
        let original = self.originals.as_ref().and_then(|originals| originals.get(slot));
        let data = match (self.view.memory.get(slot), original, &mut self.store) {
            (Some(bytes), ..) => bytes.as_deref().map(decode).transpose()?,
            (None, Some(original), _) => original.clone()?,
            (None, None, Some(store)) => store.read(slot)?,
            (None, None, None) => None,
        };
        if let Some(data) = &data
            && !self.view.changed.contains(slot)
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
        let change = SaveChange { slot: slot.to_owned(), bytes: bytes.map(Into::into) };
        let added = change.bytes.as_ref().map(|bytes| bytes.len());
        if self.store.is_none() && added.is_some_and(|added| self.view.bytes_in_memory + added > MAX_BYTES_IN_MEMORY) {
            return Err(SaveError::Failed("saves kept in memory are limited to 256 MiB in all".into()));
        }
        match &mut self.held {
            Some(held) => {
                held.retain(|earlier| earlier.slot != slot);
                held.push(change.clone());
            }
            None => self.store(&change)?,
        }
        match self.store.is_some() && self.originals.is_none() && self.held.is_none() {
            true => self.view.forget(slot),
            false => self.view.keep(slot, change.bytes),
        }
        self.view.changed.insert(change.slot);
        Ok(())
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
