//! Keeps a slip of the shell's completion, as in `--record main.lua`, from costing a file.

use std::path::Path;

use crate::source::{extension, without_mark};
use crate::tools::Failure;
use crate::tools::files::{LOADED, folder_of, real};
use crate::tools::scenario::{self, nearest_cart};

/// What a flag writes.
#[derive(Clone, Copy)]
pub enum Kind {
    Scenario,
    Picture,
    Sound,
    Report,
}

impl Kind {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Scenario => &["json"],
            Self::Picture => &["png", "gif"],
            Self::Sound => &["wav"],
            Self::Report => &["xml"],
        }
    }

    fn is_in(self, bytes: &[u8]) -> bool {
        match self {
            Self::Scenario => String::from_utf8_lossy(bytes).contains(scenario::FORMAT),
            Self::Picture => bytes.starts_with(b"\x89PNG"),
            Self::Sound => bytes.starts_with(b"RIFF"),
            Self::Report => bytes.starts_with(b"<"),
        }
    }
}

/// Refuses to replace a file with another kind of file, or to add one that a cart would misread.
pub fn check(flag: &str, kind: Kind, path: Option<&Path>) -> Result<(), Failure> {
    let Some(path) = path.filter(|path| !path.is_dir()) else { return Ok(()) };
    let (name, usual) = (path.to_string_lossy(), kind.extensions()[0]);
    let ending = extension(&name);
    let suits = kind.extensions().contains(&ending.as_str());
    // Of the usual endings, only JSON holds many kinds of file.
    if suits && ending != "json" {
        return Ok(());
    }
    // A script is a cart by itself.
    let is_in_cart = ending == "lua" || nearest_cart(path).is_some_and(|cart| !is_scratch(path, &cart));
    let old = path.is_file().then(|| std::fs::read(path).ok()).flatten().unwrap_or_default();
    let old = without_mark(&old);
    let is_worth_keeping = match suits {
        false => !old.is_empty(),
        true if is_in_cart => old.iter().any(|byte| b"{[".contains(byte)),
        true => String::from_utf8_lossy(&old).contains("veduta"),
    };
    let why = if name.ends_with(std::path::is_separator) && !matches!(kind, Kind::Picture) {
        format!("is a folder's name; give {flag} a file in it, such as {name}last.{usual}")
    } else if is_worth_keeping && !kind.is_in(&old) {
        format!("is another kind of file, and would be lost; give {flag} another name")
    } else if is_in_cart && !suits && LOADED.contains(&ending.as_str()) {
        format!("would be loaded as part of a cart; give {flag} a name that ends in .{usual}")
    } else {
        return Ok(());
    };
    Err(Failure::Call(format!("{name} {why}")))
}

/// Whether the file is below an `out` of the cart, where nothing is loaded from.
fn is_scratch(path: &Path, cart: &Path) -> bool {
    real(folder_of(path)).strip_prefix(cart).is_ok_and(|inner| inner.iter().any(|step| step == "out"))
}

/// Refuses one file for two flags, since the second writes it.
pub fn check_apart(first: (&str, Option<&Path>), (flag, path): (&str, Option<&Path>)) -> Result<(), Failure> {
    let is_device = |path: &Path| path.exists() && !path.is_file();
    match first.1.zip(path).filter(|(a, b)| real(a) == real(b) && !is_device(a)) {
        Some((path, _)) => {
            let (path, other) = (path.display(), first.0);
            Err(Failure::Call(format!(
                "{path} is also the file of {other}, which would be lost; give {flag} another name"
            )))
        }
        None => Ok(()),
    }
}
