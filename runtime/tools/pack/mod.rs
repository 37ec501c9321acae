//! `console pack`: a cart as one zip file.

mod contents;
mod needs;

use std::io::{Cursor, Write};

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::game::Cart;
use crate::script::check_syntax;
use crate::source::archive::PACK_FORMAT;
use crate::source::{Fault, Faults, limits};
use contents::Omission;

pub struct Packed {
    pub bytes: Vec<u8>,
    /// Whether it may use what the small player lacks.
    pub needs_full_player: bool,
    pub file_count: usize,
    pub left_out: Vec<(String, Omission)>,
    /// The files that were taken for licences and credits.
    pub papers: Vec<String>,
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
    let files = entries.iter().map(|(path, bytes)| (path.to_string(), &bytes[..], 0o644));
    let bytes = zip(files, PACK_FORMAT).map_err(|cause| format!("the cart cannot be packed: {cause}"))?;
    let papers = entries.iter().filter(|(path, _)| contents::is_paper(path)).map(|(path, _)| (*path).into()).collect();
    let needs_full_player = entries.iter().any(|(path, bytes)| needs::needs_full_player(path, bytes));
    Ok(Packed { bytes, needs_full_player, papers, file_count: entries.len(), left_out, warnings: faults })
}

/// A zip file that depends on nothing but its entries: each a path, its content and its Unix permissions.
pub fn zip<'a>(entries: impl Iterator<Item = (String, &'a [u8], u32)>, comment: &str) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.set_comment(comment)?;
    for (path, bytes, permissions) in entries {
        archive.start_file(path, options.unix_permissions(permissions))?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}
