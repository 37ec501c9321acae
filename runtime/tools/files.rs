//! Files and paths that belong to the user, not to a cart.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

/// What a cart can load, or a glTF file refer to. Editors' swap files and backups are none of these.
pub const LOADED: &[&str] = &["lua", "json", "png", "jpg", "jpeg", "gltf", "glb", "bin", "bvh", "wav", "ogg"];

/// Replaces the file whole or leaves it as it was, and makes the folders on the way. The error names the file.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), String> {
    replace(&real(path), bytes).map_err(|cause| unwritable(path, cause))
}

/// The system's own word for a file that stands where a folder should is "File exists", which misleads.
pub fn unwritable(path: &Path, cause: io::Error) -> String {
    let why = match path.ancestors().skip(1).find(|folder| folder.is_file()) {
        Some(file) => format!("{} is a file, not a folder; move it, or write somewhere else", file.display()),
        None => cause.to_string(),
    };
    format!("cannot write {}: {why}", path.display())
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = path.metadata().ok();
    // Renaming would put a plain file in the place of a device or a pipe.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return std::fs::write(path, bytes);
    }
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    draft.write_all(bytes)?;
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
        real = real.canonicalize().unwrap_or(real);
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
