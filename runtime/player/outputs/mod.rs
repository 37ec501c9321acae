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
    let folder = cart.location().filter(|path| path.is_dir()).unwrap_or(Path::new("")).join("out");
    let mut names = (1..).map(|number| folder.join(format!("{}-{number}.{extension}", cart.name())));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}
