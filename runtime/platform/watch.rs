//! Notices saved files. Folders are watched, not files, so an editor that saves by renaming is noticed too.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

/// One save is often several writes and renames. They count as one once the files have been quiet for this long.
const QUIET: Duration = Duration::from_millis(80);

pub struct Watcher {
    _watching: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    root: PathBuf,
    changed: BTreeSet<PathBuf>,
    last_change: Instant,
}

impl Watcher {
    /// Watches one file, or all that is in a folder.
    pub fn new(path: &Path) -> notify::Result<Self> {
        let root = path.canonicalize()?;
        let (sender, events) = channel();
        let mut watcher = RecommendedWatcher::new(sender, notify::Config::default().with_follow_symlinks(false))?;
        match root.parent().filter(|_| root.is_file()) {
            Some(folder) => watcher.watch(folder, RecursiveMode::NonRecursive)?,
            None => watcher.watch(&root, RecursiveMode::Recursive)?,
        }
        Ok(Self { _watching: watcher, events, root, changed: BTreeSet::new(), last_change: Instant::now() })
    }

    /// What was written, made, moved or removed since the last answer, relative to the watched path, among those
    /// `wanted`, which gets each path in full and relative. The answer is empty while a save is going on.
    pub fn changes(&mut self, wanted: impl Fn(&Path, &Path) -> bool) -> BTreeSet<PathBuf> {
        for event in self.events.try_iter().flatten() {
            if matches!(event.kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))) {
                continue;
            }
            for path in event.paths {
                if let Some(relative) = path.strip_prefix(&self.root).ok().filter(|relative| wanted(&path, relative)) {
                    self.changed.insert(relative.into());
                    self.last_change = Instant::now();
                }
            }
        }
        if self.last_change.elapsed() < QUIET { BTreeSet::new() } else { std::mem::take(&mut self.changed) }
    }
}
