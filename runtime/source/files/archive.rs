//! A packed cart: a zip file whose comment gives the format's version.

use std::fs::File;
use std::io::{BufReader, Read, Seek};

use zip::{DateTime, ZipArchive};

use super::{Contents, folder};
use crate::source::{Fault, is_skipped, limits, resolve};

/// The archive comment that `console pack` writes. A zip made by hand has none, and opens too.
pub const PACK_FORMAT: &str = "marrow-cart/1";

pub fn unpack(file: &str, reader: impl Read + Seek) -> Result<Contents, Fault> {
    entries(reader).map(without_wrapping_folder).map_err(|message| Fault::in_file(file, message))
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("this packed cart is damaged ({error}); pack or download it again")
}

fn entries(reader: impl Read + Seek) -> Result<Contents, String> {
    let mut archive = ZipArchive::new(BufReader::new(reader)).map_err(damaged)?;
    let format = String::from_utf8_lossy(archive.comment());
    if format.starts_with("marrow-cart/") && format != PACK_FORMAT {
        return Err(format!("it is packed as {format:?}, and this console reads {PACK_FORMAT:?}; update the console"));
    }
    let mut contents = Contents::new();
    for (index, path, size) in directory(&mut archive)? {
        let mut bytes = Vec::new();
        archive.by_index(index).map_err(damaged)?.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 != size {
            return Err(damaged(format!("{path} is not the size that it claims")));
        }
        contents.insert(path, bytes.into());
    }
    Ok(contents)
}

/// The index, path and size of each entry that counts, checked before anything is unpacked.
fn directory(archive: &mut ZipArchive<impl Read + Seek>) -> Result<Vec<(usize, String, u64)>, String> {
    let (mut wanted, mut total) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        let name = entry.name().map_err(damaged)?;
        let path = resolve("", &name).map_err(|message| format!("the entry {message}"))?;
        if entry.is_symlink() {
            return Err(format!(
                "the entry {name:?} is a link, which could lead outside the cart; pack the file itself"
            ));
        }
        let (folders, last) = path.rsplit_once('/').unwrap_or(("", &path));
        if entry.is_dir() || is_skipped(last, false) || folders.split('/').any(|name| is_skipped(name, true)) {
            continue;
        }
        total = total.saturating_add(entry.size());
        if entry.size() > limits::FILE_BYTES as u64 {
            return Err(format!("{path}: {}", folder::too_large()));
        } else if total > limits::UNPACKED_BYTES as u64 {
            return Err(format!("unpacked, it is larger than the limit of {} GiB", limits::UNPACKED_BYTES >> 30));
        }
        wanted.push((index, path, entry.size()));
    }
    Ok(wanted)
}

/// File managers zip the folder, not what is in it.
fn without_wrapping_folder(contents: Contents) -> Contents {
    let wrapper = contents.keys().next().and_then(|path| path.split_inclusive('/').next()).unwrap_or("").to_owned();
    if !wrapper.ends_with('/') || !contents.keys().all(|path| path.starts_with(&wrapper)) {
        return contents;
    }
    contents.into_iter().map(|(path, bytes)| (path[wrapper.len()..].to_owned(), bytes)).collect()
}

/// Whether `console pack` wrote this. A zip tool keeps the comment, but gives what it adds a real date.
pub fn is_packed(file: File) -> bool {
    let Ok(mut archive) = ZipArchive::new(BufReader::new(file)) else { return false };
    archive.comment() == PACK_FORMAT.as_bytes()
        && (0..archive.len()).all(|index| {
            archive.by_index_raw(index).is_ok_and(|entry| entry.last_modified() == Some(DateTime::DEFAULT))
        })
}
