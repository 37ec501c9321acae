//! Saves as files.

mod folder;
mod location;
pub(super) mod names;

use std::path::PathBuf;

use crate::assets::manifest::Manifest;
use crate::saves::Saves;
use crate::source::Files;

/// Saves in `path`, which is made when the first is written.
pub fn in_folder(path: PathBuf) -> Saves {
    Saves::in_store(folder::Folder::new(path))
}

/// The player's saves for this cart. They are in memory if the system has no data folder.
pub fn of_player(files: &Files, manifest: &Manifest) -> Saves {
    let root = super::data_folder().map(|folder| folder.join("saves"));
    root.map_or_else(Saves::default, |root| Saves::in_store(location::open(&root, files, manifest)))
}
