//! A cart's files, wherever they are kept. Every read goes through here, and none leaves the cart.

pub mod archive;
pub mod built_in;
pub mod disk;
pub mod executable;
mod folder;
pub mod kinds;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::{Document, Fault, Faults, Place, composed, decode_lossy, suggest};
pub use folder::has_main;

pub(super) type Contents = BTreeMap<String, Cow<'static, [u8]>>;

#[derive(Debug)]
pub enum OpenError {
    /// There is no such cart: the call was wrong.
    Missing(String),
    /// There is one, and it is at fault.
    Broken(Faults),
}

impl OpenError {
    /// For a cart that was there before, and so is at fault by being gone.
    pub fn into_faults(self) -> Faults {
        match self {
            Self::Missing(message) => message.into(),
            Self::Broken(faults) => faults,
        }
    }
}

impl<T: Into<Faults>> From<T> for OpenError {
    fn from(faults: T) -> Self {
        Self::Broken(faults.into())
    }
}

#[derive(Debug)]
enum Store {
    Folder(PathBuf),
    /// A lone script.
    Script(PathBuf),
    Memory(Contents),
}

/// Paths are relative to the cart and use `/`.
#[derive(Debug)]
pub struct Files {
    name: String,
    main: String,
    /// As they are spelt on disk.
    paths: Vec<String>,
    /// Each path with its accents composed, and its place in `paths`. Sorted.
    index: Vec<(String, usize)>,
    store: Store,
    archive: Option<PathBuf>,
    /// The lines of each script that a place has been asked of.
    lines: Mutex<BTreeMap<String, Vec<String>>>,
}

impl Files {
    /// Opens a folder with a `main.lua`, a lone script, a packed cart or a built-in one.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let (shown, stem) = (path.display().to_string(), path.file_stem().unwrap_or_default().to_string_lossy());
        if path.is_dir() {
            if !folder::has_main(path) {
                let carts = built_in::carts().collect::<Vec<_>>().join(", ");
                return Err(OpenError::Missing(format!(
                    "the folder {shown:?} is not a cart: it has no main.lua. Start one with `console new DIR`, \
                     or name a built-in cart: {carts}"
                )));
            }
            return Ok(Self::from_folder(path)?);
        }
        if !path.exists() {
            if !built_in::carts().any(|name| name == shown) {
                let hint = suggest(&shown, built_in::carts());
                return Err(OpenError::Missing(format!("no file, folder or built-in cart is named {shown:?}{hint}")));
            }
            return Ok(Self::built_in(&shown));
        }
        match extension(&shown).as_str() {
            "lua" => {
                let main = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                Ok(Self { main: main.clone(), ..Self::new(stem.into(), vec![main], Store::Script(path.into())) })
            }
            "cart" | "zip" => {
                let file = std::fs::File::open(path)
                    .map_err(|error| OpenError::Missing(format!("cannot open {shown:?}: {error}")))?;
                Ok(Self { archive: Some(path.into()), ..Self::from_archive(&shown, file)? })
            }
            _ => {
                Err(OpenError::Missing(format!("{shown:?} is not a cart: name a folder, a .lua file or a .cart file")))
            }
        }
    }

    /// One of [`built_in::carts`], whatever the disk has by that name.
    pub fn built_in(name: &str) -> Self {
        let root = format!("carts/{name}");
        let files = built_in::folder(&root).map(|(path, bytes)| (path.to_owned(), Cow::Borrowed(bytes)));
        Self::from_memory(name, files.collect())
    }

    /// Any folder, with or without a `main.lua`.
    pub fn from_folder(path: &Path) -> Result<Self, Faults> {
        let root = path.canonicalize().map_err(|error| Fault::in_file(&path.to_string_lossy(), error.to_string()))?;
        let name = root.file_name().map_or("cart".into(), |name| name.to_string_lossy().into_owned());
        Ok(Self::new(name, folder::list(&root)?, Store::Folder(root)))
    }

    /// A zip archive, which may follow other bytes. `file` names it in faults.
    pub fn from_archive(file: &str, reader: impl std::io::Read + std::io::Seek) -> Result<Self, Faults> {
        let name = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        let files = Self::from_memory(&name, archive::unpack(file, reader)?);
        if files.find(&files.main).is_none() {
            return Err(Fault::in_file(file, "this archive has no main.lua; make it with `console pack`").into());
        }
        Ok(files)
    }

    pub fn from_memory(name: &str, contents: Contents) -> Self {
        Self::new(name.into(), contents.keys().cloned().collect(), Store::Memory(contents))
    }

    fn new(name: String, paths: Vec<String>, store: Store) -> Self {
        let main = paths.iter().find(|path| path.eq_ignore_ascii_case("main.lua")).map_or("main.lua", |path| path);
        let mut index: Vec<_> = paths.iter().map(|path| composed(path).into_owned()).zip(0..).collect();
        index.sort();
        Self { name, main: main.into(), paths, index, store, archive: None, lines: Mutex::default() }
    }

    /// The name of the cart's folder or file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The path of the script that runs first.
    pub fn main(&self) -> &str {
        &self.main
    }

    /// Every file that counts, sorted.
    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    /// The folder or script on disk, for a cart that can change while it runs.
    pub fn location(&self) -> Option<&Path> {
        match &self.store {
            Store::Folder(path) | Store::Script(path) => Some(path),
            Store::Memory(_) => None,
        }
    }

    /// The `.cart` file that it was opened from.
    pub fn archive(&self) -> Option<&Path> {
        self.archive.as_deref()
    }

    /// The file at `path`, whatever the case of its extension and however its accents are stored.
    pub fn find(&self, path: &str) -> Option<&str> {
        let wanted = &*composed(path);
        let stem = wanted.rfind('.').map_or(wanted, |dot| &wanted[..=dot]);
        let from = self.index.partition_point(|(known, _)| known.as_str() < stem);
        let alike = self.index[from..].iter().take_while(|(known, _)| known.starts_with(stem));
        let found = alike.filter(|(known, _)| known.eq_ignore_ascii_case(wanted));
        found.map(|&(_, at)| self.paths[at].as_str()).min_by_key(|known| *known != path)
    }

    pub fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, Fault> {
        let missing = || Fault::in_file(path, format!("the cart has no such file{}", suggest(path, &self.paths)));
        let path = self.find(path).ok_or_else(missing)?;
        let bytes = match &self.store {
            Store::Folder(root) => folder::read_inside(root, path),
            Store::Script(file) => folder::read_limited(file),
            Store::Memory(contents) => return Ok(Cow::Borrowed(&contents[path])),
        };
        bytes.map(Cow::Owned).map_err(|message| Fault::in_file(path, message))
    }

    /// A picture, sound or model. What a failed copy or clone leaves in its place is refused.
    pub fn read_asset(&self, path: &str) -> Result<Cow<'_, [u8]>, Fault> {
        let bytes = self.read(path)?;
        let why = match &*bytes {
            [] => "the file is empty; export it again",
            text if text.starts_with(b"version https://git-lfs") => {
                "this is a Git LFS pointer, not the file itself; fetch the file with `git lfs pull`"
            }
            _ => return Ok(bytes),
        };
        Err(Fault::in_file(path, why))
    }

    /// For searching and showing. See [`decode_lossy`].
    pub fn read_text(&self, path: &str) -> Result<String, Fault> {
        Ok(decode_lossy(&self.read(path)?))
    }

    /// A line of a script. The file is read once, as a script may ask for each of its thousands of lines.
    pub fn place(&self, path: &str, line: usize) -> Place {
        let read = || self.read_text(path).unwrap_or_default().lines().map(String::from).collect();
        let mut files = self.lines.lock();
        let source = files.entry(path.into()).or_insert_with(read).get(line.saturating_sub(1));
        Place::of_line(path, line, source.map_or("", String::as_str))
    }

    /// The text of each script that can be read.
    pub fn scripts(&self) -> impl Iterator<Item = String> {
        self.paths.iter().filter(|path| extension(path) == "lua").filter_map(|path| self.read_text(path).ok())
    }

    pub fn read_json(&self, path: &str) -> Result<Document, Faults> {
        Document::parse(path, &self.read(path)?)
    }

    /// A file that the user named on the command line, and that need not be in a cart.
    pub fn read_outside(path: &Path) -> Result<Vec<u8>, Fault> {
        folder::read_limited(path).map_err(|message| Fault::in_file(&path.to_string_lossy(), message))
    }
}

/// In lower case, without the dot.
pub fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Whether a file or folder of this name is no part of a cart.
pub fn is_skipped(name: &str, is_folder: bool) -> bool {
    name.starts_with('.') || is_folder && matches!(name, "out" | "__MACOSX")
}

/// The cart path that `relative` means when written in the file `from`.
pub fn resolve(from: &str, relative: &str) -> Result<String, String> {
    let outside =
        || format!("{relative:?} leads outside the cart; move the file into the cart and use a relative path");
    let has_drive_or_scheme = relative.split(['/', '\\']).next().is_some_and(|first| first.ends_with(':'));
    if relative.starts_with(['/', '\\']) || has_drive_or_scheme {
        return Err(outside());
    }
    let mut steps: Vec<&str> = from.split('/').collect();
    steps.pop();
    for step in relative.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop().ok_or_else(outside)?),
            name => steps.push(name),
        }
    }
    Ok(steps.join("/"))
}
