//! The assets of one kind, by name.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::source::{composed, is_same_name, suggest};

/// Files answer to their short name and to any longer part of their path: `art/orc/skin.old.png` is
/// `skin`, `orc/skin`, `skin.old` and so on. What Lua generates answers to its one name, ahead of files.
#[derive(Debug)]
pub struct Catalog<T> {
    /// The kind in the singular, for messages.
    kind: &'static str,
    /// Keyed by path. `None` is a file that failed to load: naming it is no further fault.
    files: BTreeMap<String, Option<Arc<T>>>,
    /// Names are kept with their accents composed, here and in `generated`.
    paths_by_name: BTreeMap<String, Vec<String>>,
    generated: BTreeMap<String, Arc<T>>,
    /// Files that look like this kind, but lack the field that says so.
    pub unmarked: Vec<String>,
    /// The kinds of file that hold one, such as `.wav or .ogg`.
    formats: &'static str,
    /// The cart's files that the console reads as nothing, such as `theme.aiff`.
    unread: Arc<[String]>,
}

impl<T> Clone for Catalog<T> {
    fn clone(&self) -> Self {
        let (files, paths_by_name, generated) =
            (self.files.clone(), self.paths_by_name.clone(), self.generated.clone());
        let (unmarked, unread) = (self.unmarked.clone(), self.unread.clone());
        Self { kind: self.kind, files, paths_by_name, generated, unmarked, formats: self.formats, unread }
    }
}

/// A file's name up to the first dot.
pub fn short_name(path: &str) -> &str {
    let file = path.rsplit('/').next().unwrap_or(path);
    file.split('.').next().unwrap_or(file)
}

fn names_of(path: &str) -> impl Iterator<Item = &str> {
    let file = path.rfind('/').map_or(0, |slash| slash + 1);
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(slash, _)| slash + 1));
    starts.flat_map(move |start| {
        let ends = path[file..].match_indices('.').map(move |(dot, _)| file + dot).chain([path.len()]);
        ends.map(move |end| &path[start..end])
    })
}

/// Of several paths that answer to a name, the only one that it is the whole of, or whose accents are stored as its are.
fn spelt_as<'a>(name: &str, paths: &'a [String]) -> Option<&'a str> {
    let only = |fits: &dyn Fn(&str) -> bool| {
        let mut fitting = paths.iter().map(String::as_str).filter(|path| fits(path));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    only(&|path| is_same_name(path, name)).or_else(|| only(&|path| names_of(path).any(|own| own == name)))
}

impl<T> Catalog<T> {
    pub fn new(kind: &'static str) -> Self {
        let (files, paths_by_name, generated, unmarked, unread) = Default::default();
        Self { kind, files, paths_by_name, generated, unmarked, formats: "", unread }
    }

    /// Lets a failed lookup name the file that was meant, and the `formats` to convert it to.
    pub fn note_unread(&mut self, formats: &'static str, unread: &Arc<[String]>) {
        (self.formats, self.unread) = (formats, unread.clone());
    }

    /// How to mend `name` if it means files that the console does not read. It may have the wrong extension.
    pub fn unread_hint(&self, name: &str) -> Option<String> {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let meant = self
            .unread
            .iter()
            .filter(|path| names_of(path).any(|own| is_same_name(own, name) || is_same_name(own, stem)));
        let meant: Vec<&str> = meant.map(String::as_str).collect();
        let (files, formats) = (meant.join(" or "), self.formats);
        (!meant.is_empty()).then(|| format!("; the console does not read {files}: convert it to {formats}"))
    }

    /// Adds a file or replaces its asset.
    pub fn add_file(&mut self, path: &str, asset: Option<Arc<T>>) {
        if self.files.insert(path.into(), asset).is_none() {
            names_of(path).for_each(|name| self.paths_mut(name).push(path.into()));
        }
    }

    /// Takes over what was generated in an earlier catalog.
    pub fn keep_generated(&mut self, earlier: &Self) {
        self.generated.clone_from(&earlier.generated);
    }

    /// Lets the file `taker` have to itself the names that it shares with `path`.
    pub fn hand_over_names(&mut self, path: &str, taker: &str) {
        for name in names_of(taker) {
            self.paths_mut(name).retain(|known| known != path);
        }
    }

    pub fn generate(&mut self, name: &str, asset: Arc<T>) {
        self.generated.insert(composed(name).into(), asset);
    }

    /// Puts `asset` in the place of whatever answers to `name`.
    pub fn replace(&mut self, name: &str, asset: Arc<T>) {
        match self.file_named(name).filter(|_| self.generated(name).is_none()) {
            Some(path) => self.add_file(&path, Some(asset)),
            None => self.generate(name, asset),
        }
    }

    /// Every name of the file that answers to `name`.
    pub fn aliases(&self, name: &str) -> impl Iterator<Item = &str> + use<'_, T> {
        self.paths(name).iter().flat_map(|path| names_of(path))
    }

    /// The files that loaded, then what was generated.
    pub fn all(&self) -> impl Iterator<Item = &Arc<T>> {
        self.files.values().flatten().chain(self.generated.values())
    }

    /// Forgets whatever answers to `name`, and returns it.
    pub fn remove(&mut self, name: &str) -> Option<Arc<T>> {
        let file = self.file_named(name).and_then(|path| {
            names_of(&path).for_each(|name| self.paths_mut(name).retain(|p| *p != path));
            self.files.remove(&path)?
        });
        self.generated.remove(&*composed(name)).or(file)
    }

    fn generated(&self, name: &str) -> Option<&Arc<T>> {
        self.generated.get(&*composed(name))
    }

    /// Those of the files that answer to `name`.
    fn paths(&self, name: &str) -> &[String] {
        self.paths_by_name.get(&*composed(name)).map_or(&[], Vec::as_slice)
    }

    fn paths_mut(&mut self, name: &str) -> &mut Vec<String> {
        self.paths_by_name.entry(composed(name).into()).or_default()
    }

    /// As [`Self::path`], without the cost of looking for a near name.
    fn file_named(&self, name: &str) -> Option<String> {
        self.paths(name).first()?;
        self.path(name).ok().map(str::to_owned)
    }

    /// The path of the one file that answers to `name`.
    pub fn path(&self, name: &str) -> Result<&str, String> {
        match self.paths(name) {
            [] => {
                let hint = match self.unmarked.iter().find(|path| names_of(path).any(|own| is_same_name(own, name))) {
                    Some(path) => format!("; to make {path} one, add \"veduta\": \"{}/1\" to it", self.kind),
                    None => self.unread_hint(name).unwrap_or_else(|| suggest(name, self.names())),
                };
                Err(format!("no {} is named {name:?}{hint}", self.kind))
            }
            [path] => Ok(path),
            several => spelt_as(name, several).ok_or_else(|| {
                let (kind, files) = (self.kind, several.join(" and "));
                format!("the {kind} name {name:?} fits {files}; use a path such as {:?}, or rename one", several[0])
            }),
        }
    }

    /// Whether anything answers to `name`, even if ambiguously or from a faulty file.
    pub fn knows(&self, name: &str) -> bool {
        self.generated(name).is_some() || !self.paths(name).is_empty()
    }

    /// Whether `name` is a file whose own faults have been reported.
    pub fn is_faulty(&self, name: &str) -> bool {
        self.knows(name) && self.path(name).is_ok() && self.get(name).is_err()
    }

    /// The asset, or a message that says what to write instead.
    pub fn get(&self, name: &str) -> Result<&Arc<T>, String> {
        if let Some(asset) = self.generated(name) {
            return Ok(asset);
        }
        let path = self.path(name)?;
        self.files[path]
            .as_ref()
            .ok_or_else(|| format!("the {} {name:?} cannot be used until {path} is mended", self.kind))
    }

    /// The asset of the file at exactly `path`, if it loaded.
    pub fn file(&self, path: &str) -> Option<&Arc<T>> {
        self.files.get(path)?.as_ref()
    }

    /// The catalog's own copy of exactly `path`, if that file loaded.
    pub fn loaded_path(&self, path: &str) -> Option<&str> {
        self.files.get_key_value(path).filter(|(_, asset)| asset.is_some()).map(|(path, _)| path.as_str())
    }

    /// The files that loaded, by path.
    pub fn files(&self) -> impl Iterator<Item = (&str, &Arc<T>)> {
        self.files.iter().filter_map(|(path, asset)| Some((path.as_str(), asset.as_ref()?)))
    }

    /// The shortest name that means just this file.
    pub fn name_of<'a>(&self, path: &'a str) -> &'a str {
        let is_its_own = |name: &&str| self.paths(name) == [path];
        names_of(path).filter(is_its_own).min_by_key(|name| name.len()).unwrap_or(path)
    }

    /// All the names that anything answers to, in no order.
    pub fn every_name(&self) -> impl Iterator<Item = &str> {
        self.files.keys().flat_map(|path| names_of(path)).chain(self.generated.keys().map(String::as_str))
    }

    /// A name for each asset, sorted.
    pub fn names(&self) -> BTreeSet<&str> {
        self.files.keys().map(|path| self.name_of(path)).chain(self.generated.keys().map(String::as_str)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_tell_apart_what_a_short_name_cannot() {
        let mut catalog = Catalog::new("texture");
        for (index, path) in ["art/orc/skin.png", "art/elf/skin.PNG", "rock.001.png"].into_iter().enumerate() {
            catalog.add_file(path, Some(Arc::new(index)));
        }
        let found = ["orc/skin", "art/elf/skin", "rock", "rock.001"].map(|name| **catalog.get(name).unwrap());
        assert_eq!(found, [0, 1, 2, 2]);
        assert!(catalog.get("skin").unwrap_err().contains("art/orc/skin.png and art/elf/skin.PNG"));
        assert!(catalog.get("rokc").unwrap_err().contains("did you mean \"rock\""));
    }
}
