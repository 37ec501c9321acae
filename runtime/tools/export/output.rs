//! Writing an export so that the next one knows it from anyone's own work.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use crate::assets::stamp;
use crate::player::Failure;
use crate::player::outputs::overwrite::{Kind, Overwrite};
use crate::source::disk;
use crate::tools::pack;

pub struct Entry {
    /// From the export's folder, with `/` between its steps.
    pub path: String,
    pub bytes: Vec<u8>,
    pub is_program: bool,
}

impl Entry {
    pub fn new(path: &str, bytes: Vec<u8>) -> Self {
        Self { path: path.into(), bytes, is_program: false }
    }
}

/// An export that is ready to be written.
pub enum Output {
    File(Kind, Vec<u8>),
    /// The first entry is HTML or XML, and ends in a stamped list of the others' checksums.
    Folder(Vec<Entry>),
}

impl Output {
    pub fn page(mut html: Vec<u8>) -> Self {
        append_stamped_comment(&mut html, "");
        Self::File(Kind::Page, html)
    }

    pub fn folder(mut entries: Vec<Entry>) -> Self {
        if let [index, others @ ..] = &mut entries[..] {
            let list: String = others.iter().map(|entry| listing(&entry.path, &entry.bytes)).collect();
            append_stamped_comment(&mut index.bytes, &list);
        }
        Self::Folder(entries)
    }

    /// `prefix` goes before each entry's path. The stamp is the zip's comment.
    pub fn zip(prefix: &str, entries: &[Entry]) -> Result<Self, String> {
        let mode = |entry: &Entry| if entry.is_program { 0o755 } else { 0o644 };
        let files = entries.iter().map(|entry| (format!("{prefix}{}", entry.path), &entry.bytes[..], mode(entry)));
        let mut zip =
            pack::zip(files, &" ".repeat(stamp::LENGTH)).map_err(|cause| format!("cannot zip it: {cause}"))?;
        zip.truncate(zip.len() - stamp::LENGTH);
        stamp::append(&mut zip, 0);
        Ok(Self::File(Kind::ZippedExport, zip))
    }

    /// Writes nothing if any file would be lost. Other files in a folder stay. `cart` is what the command read.
    pub fn write(&self, out: &Path, overwrite: Overwrite, cart: Option<&Path>) -> Result<(), Failure> {
        let entries = match self {
            Self::Folder(entries) => entries,
            Self::File(kind, bytes) => {
                overwrite.check("--out", *kind, out, &[cart])?;
                return write_file(out, bytes, *kind == Kind::Executable).map_err(Failure::Call);
            }
        };
        let place = |entry: &Entry| -> PathBuf { out.join(&entry.path) };
        let old_index = entries.first().and_then(|index| read_file(&place(index)));
        let old_index = old_index.filter(|bytes| stamp::is_intact(Cursor::new(bytes)).unwrap_or(false));
        let old_list = old_index.as_deref().map(String::from_utf8_lossy).unwrap_or_default();
        for entry in entries {
            let is_ours = |old: Vec<u8>| {
                old == entry.bytes || old_index.as_ref() == Some(&old) || old_list.contains(&listing(&entry.path, &old))
            };
            overwrite.check_part("--out", &place(entry), &[cart], |file| read_file(file).is_some_and(is_ours))?;
        }
        // The index comes last, so that a host never has a page without its files.
        let written =
            entries.iter().rev().try_for_each(|entry| write_file(&place(entry), &entry.bytes, entry.is_program));
        written.map_err(Failure::Call)
    }
}

fn listing(path: &str, bytes: &[u8]) -> String {
    format!("{path} {:08x}, ", crc32fast::hash(bytes))
}

fn append_stamped_comment(markup: &mut Vec<u8>, text: &str) {
    const END: &[u8] = b" -->\n";
    markup.extend(format!("<!-- {text}").bytes());
    stamp::append(markup, END.len());
    markup.extend(END);
}

fn read_file(path: &Path) -> Option<Vec<u8>> {
    // Reading a pipe would wait for a writer.
    path.is_file().then(|| std::fs::read(path).ok())?
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn write_file(path: &Path, bytes: &[u8], is_program: bool) -> Result<(), String> {
    disk::write_whole(path, bytes)?;
    #[cfg(unix)]
    if is_program && path.is_file() {
        std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .map_err(|cause| format!("cannot make {} executable: {cause}", path.display()))?;
    }
    Ok(())
}
