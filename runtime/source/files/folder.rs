//! A cart that is a folder on disk.

use std::fs;
use std::path::Path;

use crate::source::{Fault, Faults, is_skipped, limits};

const LINK_LEAVES: &str = "this link leads outside the cart; copy what it points to into the cart";

pub fn has_main(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().eq_ignore_ascii_case("main.lua") && !entry.path().is_dir())
}

/// The sorted paths of the files below `root`, which is canonical.
pub fn list(root: &Path) -> Result<Vec<String>, Faults> {
    let (mut paths, mut pending) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = pending.pop() {
        let unreadable =
            |error| Fault::in_file(&root.join(&folder).to_string_lossy(), format!("cannot list it: {error}"));
        for entry in fs::read_dir(root.join(&folder)).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (name, is_folder) = (entry.file_name().to_string_lossy().into_owned(), entry.path().is_dir());
            let path = format!("{folder}{name}");
            if is_skipped(&name, is_folder) {
                continue;
            } else if !is_folder {
                paths.push(path);
            } else if !entry.path().is_symlink() {
                pending.push(path + "/");
            } else if !entry.path().canonicalize().map_err(unreadable)?.starts_with(root) {
                // A link to a folder inside the cart is passed over: its files are listed where they are.
                return Err(Fault::in_file(&path, LINK_LEAVES).into());
            }
        }
    }
    paths.sort();
    Ok(paths)
}

pub fn read_inside(root: &Path, path: &str) -> Result<Vec<u8>, String> {
    let real = root.join(path).canonicalize().map_err(unreadable)?;
    if real.starts_with(root) { read_limited(&real) } else { Err(LINK_LEAVES.into()) }
}

pub fn read_limited(path: &Path) -> Result<Vec<u8>, String> {
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("this is not a plain file".into());
    }
    if metadata.len() > limits::FILE_BYTES as u64 {
        return Err(too_large());
    }
    fs::read(path).map_err(unreadable)
}

pub fn too_large() -> String {
    format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20)
}

fn unreadable(error: std::io::Error) -> String {
    format!("cannot read it: {error}")
}
