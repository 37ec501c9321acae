//! A game as one executable: a player, then the packed cart, then [`MARK`].

use std::fs::File;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use super::{Fault, Faults, Files};

/// Ends an exported game. Before it are eight bytes, least first, that give the packed cart's length.
const MARK: &[u8; 16] = b"\nmarrow-export/1";
const TRAILER_BYTES: u64 = 8 + MARK.len() as u64;

/// What to append to a player so that it carries this packed cart.
#[cfg(feature = "tools")]
pub fn attachment(packed: &[u8]) -> Vec<u8> {
    [packed, &(packed.len() as u64).to_le_bytes(), MARK].concat()
}

/// Whether `console export` wrote this.
pub fn is_exported(path: &Path) -> bool {
    carried_cart(path).is_some()
}

/// The packed cart at the end of a file, if that is an exported game.
fn carried_cart(path: &Path) -> Option<impl Read + use<>> {
    // Opening a pipe would wait for a writer.
    let mut file = File::open(Some(path).filter(|path| path.is_file())?).ok()?;
    let end = file.seek(SeekFrom::End(-(TRAILER_BYTES as i64))).ok()?;
    let (mut length, mut mark) = ([0; 8], [0; MARK.len()]);
    file.read_exact(&mut length).and_then(|()| file.read_exact(&mut mark)).ok().filter(|()| mark == *MARK)?;
    let length = u64::from_le_bytes(length).min(end);
    file.seek(SeekFrom::Start(end - length)).ok()?;
    Some(file.take(length))
}

/// The cart that this executable carries, if it is an exported game.
pub fn own_cart() -> Option<Result<Files, Faults>> {
    let path = std::env::current_exe().ok()?;
    let (name, mut bytes) = (path.to_string_lossy(), Vec::new());
    Some(match carried_cart(&path)?.read_to_end(&mut bytes) {
        Ok(_) => Files::from_archive(&name, Cursor::new(bytes)),
        Err(cause) => Err(Fault::in_file(&name, format!("cannot read it: {cause}")).into()),
    })
}
