//! Notices saved files. Folders are watched, not files, so an editor that saves by renaming is noticed too.
//!
//! The system watches a folder, not its name, and says nothing when the name comes to mean another. So the name is
//! looked up again a few times a second.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

/// One save is often several writes and renames. They count as one once the files have been quiet for this long.
const QUIET: Duration = Duration::from_millis(80);
const LOOKUP_INTERVAL: Duration = Duration::from_millis(250);

pub struct Watcher {
    /// Absolute, with its links not followed.
    path: PathBuf,
    watch: Watch,
    changed: BTreeSet<PathBuf>,
    last_change: Instant,
    last_lookup: Instant,
}

impl Watcher {
    /// Watches one file, or all that is in a folder.
    pub fn new(path: &Path) -> notify::Result<Self> {
        let path = std::path::absolute(path)?;
        let watch = Watch::new(Target::of(&path)?)?;
        Ok(Self { path, watch, changed: BTreeSet::new(), last_change: Instant::now(), last_lookup: Instant::now() })
    }

    /// What was written, made, moved or removed since the last answer, relative to the watched path, among those
    /// `wanted`, which gets each path in full and relative. An empty path means that all of it may have changed.
    /// The answer is empty while a save is going on.
    pub fn changes(&mut self, wanted: impl Fn(&Path, &Path) -> bool) -> BTreeSet<PathBuf> {
        while let Ok(event) = self.watch.events.try_recv() {
            event.into_iter().for_each(|event| self.note(&event, &wanted));
        }
        // Also before an answer, so that a replaced folder is reported once.
        if self.is_ready() || self.last_lookup.elapsed() >= LOOKUP_INTERVAL {
            self.follow_path();
        }
        if self.is_ready() { std::mem::take(&mut self.changed) } else { BTreeSet::new() }
    }

    fn is_ready(&self) -> bool {
        !self.changed.is_empty() && self.last_change.elapsed() >= QUIET
    }

    fn note(&mut self, event: &notify::Event, wanted: impl Fn(&Path, &Path) -> bool) {
        if matches!(event.kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))) {
            return;
        }
        let is_removal = matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        self.watch.is_broken |= event.need_rescan() || is_removal && event.paths.contains(&self.watch.target.folder);
        for path in &event.paths {
            if let Some(relative) = path.strip_prefix(&self.watch.target.root).ok().filter(|it| wanted(path, it)) {
                self.add(relative);
            }
        }
    }

    fn add(&mut self, relative: &Path) {
        self.changed.insert(relative.into());
        self.last_change = Instant::now();
    }

    /// Moves the watch to what the path names now. While that is nothing, the next lookup tries again.
    fn follow_path(&mut self) {
        self.last_lookup = Instant::now();
        if let Ok(target) = Target::of(&self.path)
            && (self.watch.is_broken || target != self.watch.target)
            && let Ok(watch) = Watch::new(target)
        {
            self.watch = watch;
            self.add(Path::new(""));
        }
    }
}

/// What a path names at one moment.
#[derive(PartialEq)]
struct Target {
    /// The file or folder, with links followed.
    root: PathBuf,
    /// The root, or the folder that has it if it is a file.
    folder: PathBuf,
    /// The folder, held open so that no later one gets its number.
    identity: same_file::Handle,
}

impl Target {
    fn of(path: &Path) -> std::io::Result<Self> {
        let root = path.canonicalize()?;
        let folder = root.parent().filter(|_| root.is_file()).unwrap_or(&root).to_owned();
        Ok(Self { identity: same_file::Handle::from_path(&folder)?, root, folder })
    }
}

struct Watch {
    target: Target,
    _watching: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    /// Events were lost, or the folder was moved or removed, which ends its watch even if it comes back.
    is_broken: bool,
}

impl Watch {
    fn new(target: Target) -> notify::Result<Self> {
        let (sender, events) = channel();
        let mut watcher = RecommendedWatcher::new(sender, notify::Config::default().with_follow_symlinks(false))?;
        let depth = if target.root == target.folder { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        watcher.watch(&target.folder, depth)?;
        Ok(Self { target, _watching: watcher, events, is_broken: false })
    }
}
