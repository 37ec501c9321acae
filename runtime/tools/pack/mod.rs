//! `console pack` and `console export`: a cart as one zip file, and as an executable.
//!
//! An exported game is the console's own executable, then the packed cart, then [`MARK`].

mod contents;

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::path::Path;

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::files;
use crate::game::Cart;
use crate::script::check_syntax;
use crate::source::{Fault, Faults, Files, PACK_FORMAT, limits};
use contents::Omission;

/// Ends an exported game. Before it are eight bytes, least first, that give the packed cart's length.
const MARK: &[u8; 16] = b"\nmarrow-export/1";
const TRAILER_BYTES: u64 = 8 + MARK.len() as u64;

pub struct Packed {
    pub bytes: Vec<u8>,
    pub file_count: usize,
    pub left_out: Vec<(String, Omission)>,
    pub warnings: Faults,
}

/// The same files give the same bytes, whatever their dates, permissions and place.
pub fn pack(cart: &Cart) -> Result<Packed, Faults> {
    let mut faults = check_syntax(&cart.files);
    let (mut entries, mut left_out, mut total) = (Vec::new(), Vec::new(), 0);
    for (path, omission) in contents::select(cart) {
        if let Some(omission) = omission {
            left_out.push((path.into(), omission));
            continue;
        }
        let Some(bytes) = faults.keep(cart.files.read(path)) else { continue };
        total += bytes.len();
        if total > limits::UNPACKED_BYTES {
            let limit = limits::UNPACKED_BYTES >> 30;
            return Err(Fault::in_file(path, format!("with this the cart passes the limit of {limit} GiB")).into());
        }
        if path.contains(['\\', ':']) {
            faults.add(Fault::in_file(path, "a name with \\ or : cannot be unpacked on every system; rename it"));
        }
        entries.push((if path == cart.files.main() { "main.lua" } else { path }, bytes));
    }
    if faults.has_errors() {
        return Err(faults);
    }
    if !cart.manifest.has_id {
        let message = "cart.json gives no \"id\", so a player's saves belong to one copy of the game, and a later \
                       version in another place does not find them; add an id that no other cart has";
        faults.add(Fault::new(message).warning());
    }
    let bytes = zip(&entries).map_err(|cause| format!("the cart cannot be packed: {cause}"))?;
    Ok(Packed { bytes, file_count: entries.len(), left_out, warnings: faults })
}

fn zip(entries: &[(&str, impl AsRef<[u8]>)]) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix)
        .unix_permissions(0o644);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.set_comment(PACK_FORMAT)?;
    for (path, bytes) in entries {
        archive.start_file(path, options)?;
        archive.write_all(bytes.as_ref())?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Whether [`pack`] wrote this. A zip tool keeps the comment, but gives what it adds a real date.
pub fn is_packed(file: File) -> bool {
    let Ok(mut archive) = ZipArchive::new(BufReader::new(file)) else { return false };
    archive.comment() == PACK_FORMAT.as_bytes()
        && (0..archive.len()).all(|index| {
            archive.by_index_raw(index).is_ok_and(|entry| entry.last_modified() == Some(DateTime::DEFAULT))
        })
}

/// Whether [`export`] wrote this.
pub fn is_exported(path: &Path) -> bool {
    carried_cart(path).is_some()
}

/// Writes this console, carrying the packed cart.
pub fn export(packed: &Packed, out: &Path) -> Result<(), String> {
    let unreadable = |cause| format!("cannot read the console's own executable: {cause}");
    let console = std::env::current_exe().map_err(unreadable)?;
    if files::real(out) == files::real(&console) {
        return Err(format!("{} is the console itself; give --out another name", out.display()));
    }
    let mut bytes = std::fs::read(&console).map_err(unreadable)?;
    bytes.extend([&packed.bytes[..], &(packed.bytes.len() as u64).to_le_bytes(), MARK].concat());
    files::write_whole(out, &bytes)?;
    #[cfg(unix)]
    if out.is_file() {
        std::fs::set_permissions(out, std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .map_err(|cause| format!("cannot make {} executable: {cause}", out.display()))?;
    }
    Ok(())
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
