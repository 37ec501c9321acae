//! `console new`: the built-in `starter` cart, under a name and an id of its own.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use serde_json::Value;

use super::setup;
use crate::assets::manifest;
use crate::source::built_in;
use crate::source::disk;

const IGNORED_BY_GIT: (&str, &[u8]) = (".gitignore", b"out/\n*.cart\n");
/// What a repository that has just been made may hold already, beside hidden files.
const PAPERS: [&str; 4] = ["readme", "license", "licence", "copying"];

/// Writes a cart into a new or empty folder, and replaces no file.
pub fn create(folder: &Path) -> Result<(), String> {
    refuse_used(folder)?;
    let title = disk::real(folder).file_name().map_or("Game".into(), |name| name.to_string_lossy().into_owned());
    for (path, bytes) in built_in::folder("carts/starter").chain([IGNORED_BY_GIT]) {
        let bytes = if path == manifest::FILE { &renamed(bytes, &title) } else { bytes };
        let path = folder.join(path);
        write_unless_there(&path, bytes).map_err(|cause| disk::unwritable(&path, cause))?;
    }
    setup::write(folder).map(drop)
}

fn refuse_used(folder: &Path) -> Result<(), String> {
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries,
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
        Err(cause) => return Err(format!("cannot make a cart in {}: {cause}", folder.display())),
    };
    let is_in_the_way =
        |name: &String| !name.starts_with('.') && !PAPERS.iter().any(|paper| name.to_lowercase().starts_with(paper));
    match entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).filter(is_in_the_way).min() {
        Some(name) => Err(format!(
            "{} exists and is not empty (it has {name}), and `new` never overwrites; name a new or empty folder",
            folder.display()
        )),
        None => Ok(()),
    }
}

fn write_unless_there(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(disk::folder_of(path))?;
    match File::create_new(path) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok(()),
        file => file?.write_all(bytes),
    }
}

/// The starter's `cart.json` with another title and id. Its text is edited, so that its layout stays.
fn renamed(manifest: &[u8], title: &str) -> Vec<u8> {
    let text = String::from_utf8_lossy(manifest).replacen("marrow-starter", &unique_id(title), 1);
    text.replacen("\"Starter\"", &Value::from(title).to_string(), 1).into_bytes()
}

/// The title's words, for whoever looks into the saves folder, and 48 random bits.
fn unique_id(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(24).collect();
    format!("{}-{:012x}", if name.is_empty() { "cart" } else { &name }, fastrand::u64(..1 << 48))
}
