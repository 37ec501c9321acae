//! Keeps a slip of the shell's completion, as in `--record main.lua`, from costing a file of a cart.

use std::path::Path;

use crate::source::extension;
use crate::tools::Failure;
use crate::tools::files::LOADED;
use crate::tools::scenario::{self, nearest_cart};

/// What a flag writes.
#[derive(Clone, Copy)]
pub enum Kind {
    Scenario,
    Picture,
    Sound,
    Report,
}

/// Refuses to replace a script or an asset with a file of another kind.
pub fn check(flag: &str, kind: Kind, path: Option<&Path>) -> Result<(), Failure> {
    match path.filter(|path| is_source(path) && !is_of(kind, path)) {
        Some(path) => Err(Failure::Call(format!(
            "{} is part of a cart, and would be lost; give {flag} another name",
            path.display()
        ))),
        None => Ok(()),
    }
}

fn is_source(path: &Path) -> bool {
    let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    let is_scratch = || path.parent().is_some_and(|folder| folder.ends_with("out"));
    match extension(&path.to_string_lossy()).as_str() {
        // A script is a cart by itself.
        "lua" => has_content,
        other => has_content && LOADED.contains(&other) && !is_scratch() && nearest_cart(path).is_some(),
    }
}

fn is_of(kind: Kind, path: &Path) -> bool {
    match (kind, extension(&path.to_string_lossy()).as_str()) {
        (Kind::Picture, "png") | (Kind::Sound, "wav") => true,
        // No cart can use a file that is not JSON at all, such as an earlier report under this name.
        (Kind::Scenario | Kind::Report, "json") => std::fs::read(path).is_ok_and(|bytes| {
            let text = String::from_utf8_lossy(&bytes);
            !text.contains(['{', '[']) || matches!(kind, Kind::Scenario) && text.contains(scenario::FORMAT)
        }),
        _ => false,
    }
}
