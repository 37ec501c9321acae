//! Files and paths that belong to the user, not to a cart.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use crate::source::has_main;

/// Replaces the file whole or leaves it as it was, and makes the folders on the way. The error names the file.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), String> {
    write_whole_with(path, |out| out.write_all(bytes))
}

/// As [`write_whole`], for content that is not in memory all at once.
pub fn write_whole_with(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), String> {
    let buffered = |file: &File| {
        let mut out = BufWriter::with_capacity(64 << 10, file);
        content(&mut out).and_then(|()| out.flush())
    };
    replace(&real(path), buffered).map_err(|cause| unwritable(path, cause))
}

/// The system's own word for a file that stands where a folder should is "File exists", which misleads.
pub fn unwritable(path: &Path, cause: io::Error) -> String {
    let why = match path.ancestors().skip(1).find(|folder| folder.is_file()) {
        Some(file) => format!("{} is a file, not a folder; move it, or write somewhere else", file.display()),
        None => cause.to_string(),
    };
    format!("cannot write {}: {why}", path.display())
}

fn replace(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let old = path.metadata().ok();
    // Renaming would put a plain file in the place of a device or a pipe.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fill(&File::create(path)?);
    }
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    fill(draft.as_file())?;
    old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|error| error.error)
}

/// The absolute path with no links or `..` in it. What doesn't exist yet is kept as written.
pub fn real(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for step in std::path::absolute(path).unwrap_or_else(|_| Path::new(".").join(path)).components() {
        match step {
            Component::CurDir if !real.as_os_str().is_empty() => {}
            Component::ParentDir => drop(real.pop()),
            _ => real.push(step),
        }
        // A bare `X:` means that drive's current folder. For a `subst` drive that is on another, whose root would follow.
        if !matches!(step, Component::Prefix(_)) {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

/// Whether `path` is `folder` or lies below it, once links are followed.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    real(path).starts_with(real(folder))
}

/// The way from a folder to a path, with `/` between its steps.
pub fn way(from: &Path, to: &Path) -> String {
    let (from, to) = (real(from), real(to));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return to.to_string_lossy().into_owned();
    }
    let up = from.components().skip(shared).map(|_| "..".into());
    let steps: Vec<_> = up.chain(to.components().skip(shared).map(|step| step.as_os_str().to_string_lossy())).collect();
    if steps.is_empty() { ".".into() } else { steps.join("/") }
}

/// The folder that a file is in: empty for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// The nearest folder at or above a file that has a `main.lua`.
pub fn nearest_cart(file: &Path) -> Option<PathBuf> {
    real(folder_of(file)).ancestors().find(|folder| has_main(folder)).map(Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_way_climbs_only_as_far_as_it_must() {
        let home = tempfile::tempdir().unwrap();
        let way = |from: &str, to: &str| way(&home.path().join(from), &home.path().join(to));
        assert_eq!([way("a/b", "a/c/d"), way("a", "a"), way("a/../b", "b/c")], ["../c/d", ".", "c"]);
    }

    #[cfg(unix)]
    #[test]
    fn links_are_followed_and_kept() {
        let home = tempfile::tempdir().unwrap();
        let [inside, outside] = ["inside", "outside"].map(|name| home.path().join(name));
        write_whole(&outside.join("file"), b"old").unwrap();
        std::fs::create_dir(&inside).unwrap();
        std::os::unix::fs::symlink(outside.join("file"), inside.join("link")).unwrap();
        assert!(is_within(&inside.join("new/../new/file"), &inside));
        assert!(!is_within(&inside.join("new/../link"), &inside));
        write_whole(&inside.join("link"), b"new").unwrap();
        assert_eq!(std::fs::read(outside.join("file")).unwrap(), b"new");
        assert_eq!(std::fs::read_dir(&outside).unwrap().count(), 1);
    }
}
