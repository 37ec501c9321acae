//! Slots and cart ids as names of files, on every platform.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::saves::check_slot;
use crate::source::composed;

/// A cart's id as a plain name.
pub fn escape_id(id: &str) -> String {
    const NOT_PLAIN: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    check_slot(id).map_or_else(|_| utf8_percent_encode(id, NOT_PLAIN).to_string(), |()| id.into())
}

/// The entry of `folder` for a plain name. One that Windows reserves gets a `%` in front, which no slot has, unless
/// it is already stored without.
pub fn entry(folder: &Path, name: &str) -> PathBuf {
    // On Windows, asking whether a device's name exists would open the device.
    let is_stored = || folder.read_dir().into_iter().flatten().flatten().any(|entry| entry.file_name() == name);
    if is_device(name) && !is_stored() { folder.join(format!("%{name}")) } else { folder.join(name) }
}

/// The names in a save folder, by what they are to a system that ignores case.
pub struct Listing(BTreeMap<String, BTreeSet<String>>);

impl Listing {
    pub fn of(folder: &Path) -> Self {
        let mut listing = Self(BTreeMap::new());
        folder.read_dir().into_iter().flatten().flatten().for_each(|entry| listing.add(&entry.path()));
        listing
    }

    pub fn add(&mut self, file: &Path) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        self.0.entry(without_case(&name)).or_default().insert(composed(&name).into_owned());
    }

    /// A slot's file. Where another has its name but for case, that has the slot's checksum too, on every system.
    pub fn file(&self, folder: &Path, slot: &str) -> PathBuf {
        let plain = entry(folder, &format!("{slot}.json"));
        let marked = entry(folder, &format!("{slot}%{:08x}.json", crc32fast::hash(slot.as_bytes())));
        match (self.has(&plain), self.has(&marked)) {
            (Some(true), _) | (None, None) => plain,
            _ => marked,
        }
    }

    /// Whether it is there in just this case; `None` if it is in none.
    fn has(&self, file: &Path) -> Option<bool> {
        let name = file.file_name()?.to_string_lossy();
        Some(self.0.get(&without_case(&name))?.contains(&*composed(&name)))
    }
}

/// The slot that a file of this name would hold.
pub fn slot_of(file: &str) -> Option<&str> {
    file.strip_suffix(".json")?.trim_start_matches('%').split('%').next()
}

/// Both ways, since some letters have two small forms and some two capitals.
fn without_case(name: &str) -> String {
    composed(name).to_lowercase().to_uppercase()
}

/// Whether Windows takes it for a device, which it does in any case and with any extension.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    match stem.strip_prefix("COM").or(stem.strip_prefix("LPT")) {
        Some(port) => matches!(port.parse(), Ok('0'..='9' | '¹' | '²' | '³')),
        None => ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_is_found_again_from_its_files_name() {
        let files = ["a.json", "%con.json", "A b%0123abcd.json", "a.json.kept-1"];
        assert_eq!(files.map(slot_of), [Some("a"), Some("con"), Some("A b"), None]);
    }

    #[test]
    fn only_the_names_that_windows_reserves_are_devices() {
        for name in ["con", "NUL.json", "Aux.1.json", "prn .a.json", "com1.json", "LPT9", "COM²"] {
            assert!(is_device(name), "{name}");
        }
        for name in ["console", "com.json", "com10.json", "a.con", "nul-1", "%con.json", "coma"] {
            assert!(!is_device(name), "{name}");
        }
    }
}
