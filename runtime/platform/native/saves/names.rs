//! Slots and cart ids as names of files, on every platform.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::saves::check_slot;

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
    fn only_the_names_that_windows_reserves_are_devices() {
        for name in ["con", "NUL.json", "Aux.1.json", "prn .a.json", "com1.json", "LPT9", "COM²"] {
            assert!(is_device(name), "{name}");
        }
        for name in ["console", "com.json", "com10.json", "a.con", "nul-1", "%con.json", "coma"] {
            assert!(!is_device(name), "{name}");
        }
    }
}
