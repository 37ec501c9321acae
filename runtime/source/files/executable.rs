//! Where an exported game keeps its cart: at the end of its executable, or among the resources of a macOS bundle.

use std::fs::File;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use crate::source::{Fault, Faults, Files};

/// Ends an exported game. Before it are the packed cart and then eight bytes, least first, that give its length.
const MARK: &[u8; 16] = b"\nmarrow-export/1";
/// The same for an export with `--dev`.
const DEV_MARK: &[u8; MARK.len()] = b"\nmarrow-devkey/1";
const TRAILER_BYTES: u64 = 8 + MARK.len() as u64;

/// Paths in a bundle. Signing drops what is appended to an executable, and keeps resources.
pub const BUNDLE_CART: &str = "Contents/Resources/game.cart";
pub const BUNDLE_OPTIONS: &str = "Contents/Resources/options.json";

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Options {
    /// Whether the developer's keys work.
    pub dev: bool,
}

/// What to append to a player so that it carries this packed cart.
#[cfg(feature = "tools")]
pub fn attachment(packed: &[u8], options: Options) -> Vec<u8> {
    [packed, &(packed.len() as u64).to_le_bytes(), if options.dev { DEV_MARK } else { MARK }].concat()
}

/// Whether `console export` wrote this.
pub fn is_exported(path: &Path) -> bool {
    appended_cart(path).is_some()
}

/// The packed cart at the end of a file, if that is an exported game.
fn appended_cart(path: &Path) -> Option<(impl Read + use<>, Options)> {
    // Opening a pipe would wait for a writer.
    let mut file = File::open(Some(path).filter(|path| path.is_file())?).ok()?;
    let end = file.seek(SeekFrom::End(-(TRAILER_BYTES as i64))).ok()?;
    let (mut length, mut mark) = ([0; 8], [0; MARK.len()]);
    file.read_exact(&mut length).and_then(|()| file.read_exact(&mut mark)).ok()?;
    if ![MARK, DEV_MARK].contains(&&mark) {
        return None;
    }
    let length = u64::from_le_bytes(length).min(end);
    file.seek(SeekFrom::Start(end - length)).ok()?;
    Some((file.take(length), Options { dev: mark == *DEV_MARK }))
}

/// The cart that this executable plays, if it is an exported game.
pub fn own_cart() -> Option<Result<(Files, Options), Faults>> {
    let path = std::env::current_exe().ok()?;
    if let Some((cart, options)) = appended_cart(&path) {
        return Some(open(&path, cart).map(|files| (files, options)));
    }
    let bundle = path.parent().filter(|folder| folder.ends_with("Contents/MacOS"))?.ancestors().nth(2)?;
    let cart = File::open(bundle.join(BUNDLE_CART)).ok()?;
    let options = std::fs::read(bundle.join(BUNDLE_OPTIONS)).ok().and_then(|json| serde_json::from_slice(&json).ok());
    Some(open(bundle, cart).map(|files| (files, options.unwrap_or_default())))
}

fn open(game: &Path, mut cart: impl Read) -> Result<Files, Faults> {
    let (name, mut bytes) = (game.to_string_lossy(), Vec::new());
    cart.read_to_end(&mut bytes).map_err(|cause| Fault::in_file(&name, format!("cannot read it: {cause}")))?;
    Files::from_archive(&name, Cursor::new(bytes))
}
