//! Saves on a disk: one file a slot, replaced by renaming so that it is always whole.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::location::OWNER_FILE;
use super::names::{Listing, slot_of};
use crate::saves::format::{self, Unreadable};
use crate::saves::{SaveError, SaveStore};
use crate::source::limits::SAVE_BYTES;

pub struct Folder {
    path: PathBuf,
    /// Slots whose files this run has found sound or has written, and so may replace unread.
    trusted: BTreeSet<String>,
    /// The content of its [`OWNER_FILE`], which waits for the first save.
    owner: Option<Vec<u8>>,
    /// Read when a slot is first used.
    listing: Option<Listing>,
    pub warnings: Vec<String>,
}

impl Folder {
    pub fn new(path: PathBuf) -> Folder {
        Folder { path, trusted: BTreeSet::new(), owner: None, listing: None, warnings: Vec::new() }
    }

    pub fn owned_by(self, owner: Vec<u8>) -> Folder {
        Folder { owner: Some(owner), ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn file(&mut self, slot: &str) -> Result<PathBuf, SaveError> {
        let file = self.listing.get_or_insert_with(|| Listing::of(&self.path)).file(&self.path, slot);
        if file.is_symlink() {
            let message = format!("{} is a link, and a cart keeps to its own save folder; remove it", file.display());
            return Err(SaveError::Refused(message));
        }
        Ok(file)
    }

    fn write(&mut self, file: &Path, bytes: &[u8]) -> io::Result<()> {
        if let Some(owner) = &self.owner {
            write_whole(&self.path, &self.path.join(OWNER_FILE), owner)?;
            self.owner = None;
        }
        self.listing.iter_mut().for_each(|listing| listing.add(file));
        write_whole(&self.path, file, bytes)
    }

    /// Renames the file to a name that nothing has, and says so.
    fn set_aside(&mut self, file: &Path, why: &Unreadable) -> io::Result<String> {
        let mut names = (1..).map(|number| file.with_extension(format!("json.kept-{number}")));
        let kept = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        fs::rename(file, &kept)?;
        Ok(self.warn(format!("{}: {why}; it is set aside as {}", file.display(), kept.display())))
    }

    fn warn(&mut self, message: String) -> String {
        self.warnings.push(message.clone());
        message
    }
}

impl SaveStore for Folder {
    fn read(&mut self, slot: &str) -> Result<Option<Value>, SaveError> {
        let file = self.file(slot)?;
        let reason = match load(&file).map_err(|error| failed("read", &file, error))? {
            None => return Ok(None),
            Some(Ok(data)) => return Ok(Some(data)),
            Some(Err(why @ Unreadable::Newer(_))) => self.warn(format!("{}: {why}", file.display())),
            Some(Err(why)) => self.set_aside(&file, &why).map_err(|error| failed("set aside", &file, error))?,
        };
        Err(SaveError::Failed(reason))
    }

    fn replace(&mut self, slot: &str, bytes: Option<&[u8]>) -> Result<(), SaveError> {
        let file = self.file(slot)?;
        if !self.trusted.contains(slot)
            && let Some(Err(why)) = load(&file).map_err(|error| failed("write", &file, error))?
        {
            self.set_aside(&file, &why).map_err(|error| failed("set aside", &file, error))?;
        }
        match bytes {
            Some(bytes) => self.write(&file, bytes).map_err(|error| failed("write", &file, error))?,
            None => remove(&file).map_err(|error| failed("delete", &file, error))?,
        }
        self.trusted.insert(slot.to_owned());
        Ok(())
    }

    fn names(&self) -> Vec<String> {
        let files = self.path.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        files.filter_map(|file| Some(slot_of(file.to_str()?)?.into())).collect()
    }

    fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }
}

/// Replaces a file of the folder at `path`, which is made if need be.
pub fn write_whole(path: &Path, file: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path)?;
    // With the folder locked, copies of a game can share one scratch name, so kills leave no pile of them.
    let folder = File::open(path).ok().filter(|folder| folder.lock().is_ok());
    let owner = if folder.is_some() { String::new() } else { format!("-{}", std::process::id()) };
    let scratch = path.join(format!(".saving{owner}"));
    remove(&scratch)?;
    let written = File::create_new(&scratch).and_then(|mut out| {
        out.write_all(bytes)?;
        out.sync_all()
    });
    if let Err(error) = written.and_then(|()| fs::rename(&scratch, file)) {
        remove(&scratch).ok();
        return Err(error);
    }
    // The save is in place by now, even where folders can't be synced.
    folder.map(|folder| folder.sync_all().ok());
    Ok(())
}

/// The file's content, or `None` if there is no such file.
fn load(file: &Path) -> io::Result<Option<Result<Value, Unreadable>>> {
    match file.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Ok(found) if !found.is_file() => return Err(io::Error::other("it is not a plain file")),
        _ => {}
    }
    let mut bytes = Vec::new();
    File::open(file)?.take(SAVE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Some(format::decode(&bytes)))
}

fn remove(file: &Path) -> io::Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

fn failed(verb: &str, file: &Path, error: io::Error) -> SaveError {
    SaveError::Failed(format!("can't {verb} {}: {error}", file.display()))
}
