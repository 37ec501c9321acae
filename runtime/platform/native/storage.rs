//! What outlives a run, in the user's own folders.

use std::path::{Path, PathBuf};

use super::{data_folder, folders, saves};
use crate::assets::manifest::Manifest;
use crate::platform::Settings;
use crate::saves::Saves;
use crate::source::disk::write_whole;
use crate::source::{Faults, Files};

/// The saves in `folder`, or else the player's own for this cart.
pub fn open_saves(files: &Files, manifest: &Manifest, folder: Option<&Path>) -> Saves {
    folder.map_or_else(|| saves::of_player(files, manifest), |folder| saves::in_folder(folder.into()))
}

pub fn shared_settings_file() -> Option<PathBuf> {
    Some(folders()?.config_dir().join("settings.json"))
}

/// The settings that hold for every cart.
pub fn shared_settings() -> Result<Settings, Faults> {
    match shared_settings_file().filter(|file| file.exists()) {
        Some(file) => Settings::parse(&file.to_string_lossy(), &Files::read_outside(&file)?),
        None => Ok(Settings::default()),
    }
}

/// The shared settings with what the player has changed for this game.
pub fn game_settings(manifest: &Manifest, shared: &Settings) -> Result<Settings, Faults> {
    match game_settings_file(manifest).filter(|file| file.exists()) {
        Some(file) => shared.with_changes(&file.to_string_lossy(), &Files::read_outside(&file)?),
        None => Ok(shared.clone()),
    }
}

pub fn keep_game_settings(manifest: &Manifest, text: &str) -> Result<(), String> {
    write_whole(&game_settings_file(manifest).ok_or("this system has no folder for settings")?, text.as_bytes())
}

fn game_settings_file(manifest: &Manifest) -> Option<PathBuf> {
    let name = format!("{}.json", saves::names::escape_id(&manifest.id));
    Some(saves::names::entry(&folders()?.config_dir().join("games"), &name))
}

/// Hands a file to the player, and says where it went.
pub fn offer_file(name: &str, bytes: &[u8]) -> Result<String, String> {
    let folder = data_folder().ok_or("this system has no folder for a game's files")?.join("reports");
    let mut paths = (1..).map(|number| folder.join(format!("{number}-{name}")));
    let path = paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
    write_whole(&path, bytes).map(|()| format!("saved {}", path.display()))
}
