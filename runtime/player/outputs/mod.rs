//! The files that a game can leave: recordings, sound and pictures.

pub mod autosave;
pub mod gif;
#[cfg(not(target_family = "wasm"))]
pub mod overwrite;
pub mod png;
pub mod recent_frames;
pub mod takes;

use std::path::{Path, PathBuf};

use crate::source::Files;

/// A name that no file has yet, in the `out` of the cart's folder, or else of the current one.
pub fn new_output(cart: &Files, extension: &str) -> PathBuf {
    new_file(cart, "", extension)
}

/// Likewise, for the recording of a branch that has been left.
pub fn new_take(cart: &Files) -> PathBuf {
    new_file(cart, "-take", "json")
}

pub fn new_file(cart: &Files, infix: &str, extension: &str) -> PathBuf {
    let folder = cart.location().filter(|path| path.is_dir()).unwrap_or(Path::new("")).join("out");
    let mut names = (1..).map(|number| folder.join(format!("{}{infix}-{number}.{extension}", cart.name())));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}
