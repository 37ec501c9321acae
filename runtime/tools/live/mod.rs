//! A cart whose files may be saved while it is in use.

mod watch;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::assets::manifest;
use crate::game::Cart;
use crate::player::outputs::takes;
use crate::player::reload::{Effect, Reload};
use crate::player::{Failure, Terminal};
use crate::source::disk::is_within;
use crate::source::{Fault, Faults, Files, OpenError, extension, is_skipped, kinds};
use watch::Watcher;

pub struct Live {
    path: PathBuf,
    watcher: Option<Watcher>,
    /// The name of the process's current folder, which may be the cart or lie in it.
    current_folder: Option<PathBuf>,
    /// What the console itself writes, which may be inside the cart.
    outputs: Vec<PathBuf>,
    /// Since the last [`Self::take_effect`], from the cart's folder.
    saved: BTreeSet<PathBuf>,
    terminal: Terminal,
}

impl Live {
    /// Call it before the first [`Self::load`], so that no save falls between the two.
    pub fn watch<'a>(
        path: &Path,
        outputs: impl IntoIterator<Item = &'a PathBuf>,
        terminal: Terminal,
    ) -> Result<Self, Failure> {
        match Files::open(path) {
            Err(OpenError::Missing(message)) => Err(Failure::Call(message)),
            _ => Ok(Self::watch_any(path, outputs.into_iter().cloned().collect(), terminal)),
        }
    }

    /// Watches a file or folder that need not be a cart.
    pub fn watch_any(path: &Path, outputs: Vec<PathBuf>, terminal: Terminal) -> Self {
        let watcher = path.exists().then(|| Watcher::new(path)).and_then(|watcher| {
            let warn = |error| Fault::new(format!("saved files will not be reloaded: {error}")).warning().into();
            watcher.map_err(|error| (terminal.faults)(&warn(error))).ok()
        });
        let current_folder = std::env::current_dir().ok();
        Self { path: path.into(), watcher, current_folder, outputs, saved: BTreeSet::new(), terminal }
    }
}

impl Reload for Live {
    fn can_change(&self) -> bool {
        self.watcher.is_some()
    }

    /// The cart's warnings go to the terminal.
    fn load(&self) -> Result<Cart, Faults> {
        // Opening would fall back on a built-in cart of the same name.
        if self.can_change() && !self.path.exists() {
            return Err(format!("{} is gone; put it back", self.path.display()).into());
        }
        let mut warnings = Faults::default();
        let cart = Cart::open(&self.path, &mut warnings).map_err(OpenError::into_faults);
        (self.terminal.faults)(&warnings);
        cart
    }

    fn was_saved(&mut self) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        let is_given = |path: &Path| self.outputs.iter().any(|output| is_within(path, output));
        let is_output = |path: &Path| is_given(path) || takes::original(path).is_some_and(|file| is_given(&file));
        let saved = watcher.changes(|path, relative| may_count(relative, path.is_file()) && !is_output(path));
        if let Some(folder) = self.current_folder.as_ref().filter(|_| saved.contains(Path::new(""))) {
            // A process stays in a folder that is replaced, and relative paths would go on meaning the old one.
            _ = std::env::set_current_dir(folder);
        }
        let any = !saved.is_empty();
        self.saved.extend(saved);
        any
    }

    fn take_effect(&mut self, old: &Cart, new: &Cart) -> Effect {
        let saved = std::mem::take(&mut self.saved);
        let effects = [old, new].map(|cart| {
            let touched =
                cart.files.paths().iter().filter(|path| saved.iter().any(|it| Path::new(path).starts_with(it)));
            touched.map(|path| effect_of(path, cart)).max()
        });
        effects.into_iter().flatten().max().unwrap_or(Effect::Nothing)
    }
}

/// A path that is gone, or is a folder, may have held anything.
fn may_count(relative: &Path, is_file: bool) -> bool {
    let steps: Vec<_> = relative.iter().map(|step| step.to_string_lossy()).collect();
    let is_hidden = steps.iter().enumerate().any(|(at, step)| is_skipped(step, !is_file || at + 1 < steps.len()));
    let path = relative.to_string_lossy();
    !is_hidden && (steps.is_empty() || kinds::is_loaded(&path) || !is_file && extension(&path).is_empty())
}

fn effect_of(path: &str, cart: &Cart) -> Effect {
    let (library, kind) = (&cart.library, extension(path));
    // Lua has read its data and spawned its scene already, and only a restart makes it do so again.
    let is_read_once = library.scenes.knows(path) || library.data.knows(path);
    if kind == "lua" || is_read_once || cart.files.find(manifest::FILE) == Some(path) {
        Effect::Restart
    } else if !kinds::is_loaded(path) || library.scenarios.iter().any(|it| it.file() == Some(path)) {
        Effect::Nothing
    } else {
        Effect::NewAssets
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_editors_and_the_console_leave_behind_does_not_count() {
        let counts = |path: &str| may_count(Path::new(path), true);
        assert!(["main.lua", "models/Hero.JSON", "art/fox.bin", "out.json"].into_iter().all(counts));
        assert!(!["main.lua~", ".main.lua.swp", "4913", "out/shot.png", ".git/a.json", "a.md"].into_iter().any(counts));
        assert!(may_count(Path::new("models"), false) && !may_count(Path::new("out"), false));
    }
}
