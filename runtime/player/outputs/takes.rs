//! Takes: what `--record` and `--wav` wrote before a restart, kept beside the file as `NAME-take-1.json` and so on.

use std::path::{Path, PathBuf};

use crate::source::disk::{real, unwritable};

const INFIX: &str = "-take-";

/// Moves the file to the take after the last one there is. A pipe or a device stays.
pub fn keep(file: &Path) -> Result<Option<PathBuf>, String> {
    let real = real(file);
    let (true, Some(folder), Some(name)) = (real.is_file(), real.parent(), real.file_name()) else { return Ok(None) };
    let name = name.to_string_lossy();
    let others = folder.read_dir().map_err(|cause| unwritable(file, cause))?.flatten();
    let last = others.filter_map(|other| {
        parse(&other.file_name().to_string_lossy()).filter(|(of, _)| *of == name).map(|(_, number)| number)
    });
    let (stem, ending) = split(&name);
    let numbers = u64::from(last.max().unwrap_or(0)) + 1..;
    let mut takes = numbers.map(|number| folder.join(format!("{stem}{INFIX}{number}{ending}")));
    let take = takes.find(|take| take.symlink_metadata().is_err()).unwrap_or_default();
    std::fs::rename(&real, &take).map_err(|cause| unwritable(&take, cause))?;
    Ok(Some(take))
}

/// The file that this is a take of, going by its name.
pub fn original(take: &Path) -> Option<PathBuf> {
    parse(take.file_name()?.to_str()?).map(|(name, _)| take.with_file_name(name))
}

fn parse(take: &str) -> Option<(String, u32)> {
    let (stem, ending) = split(take);
    let (stem, number) = stem.rsplit_once(INFIX)?;
    Some((format!("{stem}{ending}"), number.parse().ok()?))
}

/// At the first dot, where an asset's name ends, so that a take never answers to its original's name.
fn split(name: &str) -> (&str, &str) {
    name.split_at(name.find('.').unwrap_or(name.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_take_follows_the_last_and_replaces_nothing() {
        let home = tempfile::tempdir().unwrap();
        let path = |name: &str| real(home.path()).join(name);
        for name in ["a.scenario.json", "a-take-7.scenario.json", "a-take-9.wav", "b"] {
            std::fs::write(path(name), name).unwrap();
        }
        for (file, take) in [("a.scenario.json", "a-take-8.scenario.json"), ("b", "b-take-1")] {
            assert_eq!(keep(&path(file)), Ok(Some(path(take))));
            assert_eq!(std::fs::read_to_string(path(take)).unwrap(), file);
            assert_eq!((original(&path(take)), keep(&path(file))), (Some(path(file)), Ok(None)));
        }
    }
}
