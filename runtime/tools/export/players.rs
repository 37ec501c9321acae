//! Finding the player that an export is made from.
//!
//! A folder of players has a folder for each target, with a `version.txt` beside the player's files, and a smaller
//! build of those in `small/`.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::Target;
use crate::platform::native::data_folder;
use crate::source::disk::{folder_of, real};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const SOURCE: &str = env!("CARGO_MANIFEST_DIR");

/// The player for browsers.
pub struct WebPlayer {
    folder: PathBuf,
}

impl WebPlayer {
    pub fn find() -> Result<Self, String> {
        let folders = chosen_folders().chain(installed_folder());
        let folder = find_in(folders, Target::Web)?.ok_or_else(|| missing(Target::Web))?;
        Ok(Self { folder })
    }

    pub fn build(&self, needs_full_player: bool) -> PathBuf {
        smallest_build(&self.folder, needs_full_player)
    }
}

/// The folder of the smallest build that serves. The full one always does.
fn smallest_build(folder: &Path, needs_full_player: bool) -> PathBuf {
    Some(folder.join("small")).filter(|small| !needs_full_player && small.is_dir()).unwrap_or(folder.into())
}

/// The player for a desktop.
pub struct Program {
    pub bytes: Vec<u8>,
    /// Set when there is no player, and the console stands in for one.
    pub note: Option<String>,
}

impl Program {
    pub fn find(target: Target, needs_full_player: bool) -> Result<Self, String> {
        let name = if target == Target::Windows { "marrow-player.exe" } else { "marrow-player" };
        let player = |file: PathBuf| Ok(Self { bytes: read(&file)?, note: None });
        if let Some(folder) = find_in(chosen_folders(), target)? {
            return player(smallest_build(&folder, needs_full_player).join(name));
        }
        // Cargo puts this one beside the console, so it is newer than any in the data folder.
        let console = console().filter(|_| target == Target::THIS_SYSTEM);
        if let Some(file) = console.as_ref().map(|console| console.with_file_name(name)).filter(|file| file.is_file()) {
            let answer = Command::new(&file).arg("--version").output();
            let answer = answer.map_err(|cause| format!("cannot run {}: {cause}", file.display()))?.stdout;
            check_version(&file, String::from_utf8_lossy(&answer).trim_start_matches("marrow"), target)?;
            return player(file);
        }
        if let Some(folder) = find_in(installed_folder().into_iter(), target)? {
            return player(smallest_build(&folder, needs_full_player).join(name));
        }
        let bytes = read(&console.ok_or_else(|| missing(target))?)?;
        let note = format!(
            "note: there is no player for {}, so the game is made from the console itself, which is larger. {}",
            target.name(),
            how_to_get(target, default_folder())
        );
        Ok(Self { bytes, note: Some(note) })
    }
}

pub fn console() -> Option<PathBuf> {
    Some(real(&std::env::current_exe().ok()?))
}

/// Where `./dev players` puts them, for a console that is still in Cargo's build folder.
fn build_folder() -> Option<PathBuf> {
    let console = console()?;
    let profile = console.parent().filter(|folder| folder.ends_with("debug") || folder.ends_with("release"))?;
    Some(profile.with_file_name("players"))
}

fn named_folder() -> Option<PathBuf> {
    std::env::var_os("MARROW_PLAYERS").filter(|folder| !folder.is_empty()).map(|folder| real(Path::new(&folder)))
}

/// The folders that come before the data folder.
fn chosen_folders() -> impl Iterator<Item = PathBuf> {
    [named_folder(), console().map(|console| console.with_file_name("players")), build_folder()].into_iter().flatten()
}

fn installed_folder() -> Option<PathBuf> {
    Some(data_folder()?.join("players"))
}

/// Where a player that is missing should go.
fn default_folder() -> Option<PathBuf> {
    named_folder().or_else(build_folder).or_else(installed_folder)
}

fn find_in(folders: impl Iterator<Item = PathBuf>, target: Target) -> Result<Option<PathBuf>, String> {
    let found = folders.map(|folder| folder.join(target.name())).find(|folder| folder.join("version.txt").is_file());
    let Some(folder) = found else { return Ok(None) };
    check_version(&folder, &String::from_utf8_lossy(&read(&folder.join("version.txt"))?), target)?;
    Ok(Some(folder))
}

fn check_version(player: &Path, version: &str, target: Target) -> Result<(), String> {
    if version.trim() == VERSION {
        return Ok(());
    }
    let folder = if player.is_dir() { folder_of(player).into() } else { player.with_file_name("players") };
    Err(format!(
        "the player {} is of version {:?}, and this console is {VERSION}. {}",
        player.display(),
        version.trim(),
        how_to_get(target, Some(folder))
    ))
}

fn missing(target: Target) -> String {
    let name = target.name();
    format!(
        "there is no player for {name}: no players/{name} beside the console or in its data folder, and no {name} in \
         $MARROW_PLAYERS. {}",
        how_to_get(target, default_folder())
    )
}

/// The one command that puts this console's player into `folder`.
fn how_to_get(target: Target, folder: Option<PathBuf>) -> String {
    let name = target.name();
    if matches!(target, Target::Linux | Target::Macos) && target != Target::THIS_SYSTEM {
        let folder = folder.unwrap_or("players".into()).join(name);
        return format!(
            "Run `./dev players {name}` on that system, and copy target/players/{name} to {}",
            folder.display()
        );
    }
    let quoted = |path: &Path| format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"));
    let source = Path::new(SOURCE);
    let into = folder.filter(|folder| *folder != real(&source.join("target/players")));
    let command =
        format!("./dev players {name}{}", into.map(|it| format!(" --into {}", quoted(&it))).unwrap_or_default());
    match source.join("dev").is_file() {
        true => format!("This builds one:\n  (cd {} && {command})", quoted(source)),
        false => format!("In the source of Marrow {VERSION}, this builds one:\n  {command}"),
    }
}

pub fn read(file: &Path) -> Result<Vec<u8>, String> {
    std::fs::read(file).map_err(|cause| format!("cannot read {}: {cause}", file.display()))
}
