//! `console pack` and `console export`: a cart as one zip file, and as an executable.

mod contents;

use std::io::{Cursor, Write};
use std::path::Path;

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::game::Cart;
use crate::script::check_syntax;
use crate::source::archive::PACK_FORMAT;
use crate::source::{Fault, Faults, disk, executable, limits};
use contents::Omission;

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

/// Writes this console, carrying the packed cart.
pub fn export(packed: &Packed, out: &Path) -> Result<(), String> {
    let unreadable = |cause| format!("cannot read the console's own executable: {cause}");
    let console = std::env::current_exe().map_err(unreadable)?;
    if disk::real(out) == disk::real(&console) {
        return Err(format!("{} is the console itself; give --out another name", out.display()));
    }
    let mut bytes = std::fs::read(&console).map_err(unreadable)?;
    bytes.extend(executable::attachment(&packed.bytes));
    disk::write_whole(out, &bytes)?;
    #[cfg(unix)]
    if out.is_file() {
        std::fs::set_permissions(out, std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .map_err(|cause| format!("cannot make {} executable: {cause}", out.display()))?;
    }
    Ok(())
}
