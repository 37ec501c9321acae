//! The assets of one kind, by name.

mod deferred;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::source::{Faults, composed, is_same_name, suggest};
use deferred::Deferred;
pub use deferred::Reader;

/// Files answer to their short name and to any longer part of their path: `art/orc/skin.old.png` is
/// `skin`, `orc/skin`, `skin.old` and so on. What Lua generates answers to its one name, ahead of files.
#[derive(Debug)]
pub struct Catalog<T> {
    /// The kind in the singular, for messages.
    kind: &'static str,
    /// Keyed by path. `None` is a file that failed to load: naming it is no further fault.
    files: BTreeMap<String, Option<Arc<T>>>,
    /// The files that nothing has named yet. Each is `None` in `files`.
    deferred: BTreeMap<String, Arc<Deferred<T>>>,
    /// Those of `deferred` that this copy of the catalog has been asked for.
    used: Mutex<BTreeSet<String>>,
    /// Names are kept with their accents composed, here and in `generated`.
    paths_by_name: BTreeMap<String, Vec<String>>,
    generated: BTreeMap<String, Arc<T>>,
    /// Files that look like this kind, but lack the field that says so.
    pub unmarked: Vec<String>,
    /// The kinds of file that hold one, such as `.wav or .ogg`.
    formats: String,
    /// The cart's files that the console reads as nothing, such as `theme.aiff`.
    unread: Arc<[String]>,
}

impl<T> Clone for Catalog<T> {
    fn clone(&self) -> Self {
        Self {
            kind: self.kind,
            files: self.files.clone(),
            deferred: self.deferred.clone(),
            used: Mutex::default(),
            paths_by_name: self.paths_by_name.clone(),
            generated: self.generated.clone(),
            unmarked: self.unmarked.clone(),
            formats: self.formats.clone(),
            unread: self.unread.clone(),
        }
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
        let (files, deferred, used, paths_by_name, generated, unmarked, formats, unread) = Default::default();
        Self { kind, files, deferred, used, paths_by_name, generated, unmarked, formats, unread }
    }

    /// Lets a failed lookup name the file that was meant, and the `formats` to convert it to.
    pub fn note_unread(&mut self, formats: &str, unread: &Arc<[String]>) {
        (self.formats, self.unread) = (formats.into(), unread.clone());
    }

    /// How to mend `name` if it means files that the console does not read. It may have the wrong extension.
    pub fn unread_hint(&self, name: &str) -> Option<String> {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let meant = self
            .unread
            .iter()
            .filter(|path| names_of(path).any(|own| is_same_name(own, name) || is_same_name(own, stem)));
        let meant: Vec<&str> = meant.map(String::as_str).collect();
        let (files, formats) = (meant.join(" or "), &self.formats);
        (!meant.is_empty()).then(|| format!("; the console does not read {files}: convert it to {formats}"))
    }

    /// Adds a file or replaces its asset.
    pub fn add_file(&mut self, path: &str, asset: Option<Arc<T>>) {
        if self.files.insert(path.into(), asset).is_none() {
            names_of(path).for_each(|name| self.paths_mut(name).push(path.into()));
        }
    }

    /// Adds files that are read only when they are asked for. Those that are here already keep their names.
    pub fn defer<'a>(&mut self, paths: impl Iterator<Item = &'a str>, reader: &Reader<T>) {
        for path in paths {
            self.files.insert(path.into(), None);
            self.deferred.insert(path.into(), Arc::new(Deferred::new(reader.clone())));
            for name in names_of(path) {
                if self.paths(name).iter().all(|other| self.is_deferred(other)) {
                    self.paths_mut(name).push(path.into());
                }
            }
        }
    }

    pub fn has_deferred(&self) -> bool {
        !self.deferred.is_empty()
    }

    pub fn is_deferred(&self, path: &str) -> bool {
        self.deferred.contains_key(path)
    }

    /// Reads a deferred file and makes it one like the others, unless it is faulty and `even_if_faulty` is false.
    pub fn load_deferred(&mut self, path: &str, even_if_faulty: bool, faults: &mut Faults) -> bool {
        let outcome = self.deferred.get(path).map(|file| file.read(path).clone());
        let Some((asset, found)) = outcome.filter(|(asset, _)| asset.is_some() || even_if_faulty) else { return false };
        faults.add(found);
        self.deferred.remove(path);
        // A script may have put a changed copy in its place by now.
        self.files.entry(path.into()).and_modify(|own| *own = own.take().or(asset));
        true
    }

    /// The deferred files that have been asked for since the last call.
    pub fn take_used(&mut self) -> BTreeSet<String> {
        std::mem::take(self.used.get_mut())
    }

    /// Loads those of [`Self::take_used`] that are sound, and gives their paths.
    pub fn load_used(&mut self, warnings: &mut Faults) -> Vec<String> {
        self.take_used().into_iter().filter(|path| self.load_deferred(path, false, warnings)).collect()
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
        self.files().map(|(_, asset)| asset).chain(self.generated.values())
    }

    /// Forgets whatever answers to `name`, and returns it.
    pub fn remove(&mut self, name: &str) -> Option<Arc<T>> {
        let file = self.file_named(name).and_then(|path| {
            names_of(&path).for_each(|name| self.paths_mut(name).retain(|p| *p != path));
            self.deferred.remove(&path);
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
    pub fn file_named(&self, name: &str) -> Option<String> {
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
        self.knows(name) && self.path(name).is_ok_and(|path| !self.is_deferred(path)) && self.get(name).is_err()
    }

    /// The asset, or a message that says what to write instead.
    pub fn get(&self, name: &str) -> Result<&Arc<T>, String> {
        if let Some(asset) = self.generated(name) {
            return Ok(asset);
        }
        let path = self.path(name)?;
        self.file(path).ok_or_else(|| {
            // Nothing has reported the fault of a deferred file.
            let faults = self.deferred.get(path).into_iter().flat_map(|file| file.read(path).1.iter());
            let causes: String = faults.filter(|fault| fault.is_error()).map(|fault| format!(": {fault}")).collect();
            format!("the {} {name:?} cannot be used until {path} is mended{causes}", self.kind)
        })
    }

    /// The asset of the file at exactly `path`, if it loads.
    pub fn file(&self, path: &str) -> Option<&Arc<T>> {
        self.files.get(path)?.as_ref().or_else(|| {
            let file = self.deferred.get(path)?;
            self.used.lock().insert(path.into());
            file.read(path).0.as_ref()
        })
    }

    /// The catalog's own copy of exactly `path`, if that file loaded.
    pub fn loaded_path(&self, path: &str) -> Option<&str> {
        self.files.get_key_value(path).filter(|_| self.file(path).is_some()).map(|(path, _)| path.as_str())
    }

    /// The files that loaded, by path.
    pub fn files(&self) -> impl Iterator<Item = (&str, &Arc<T>)> {
        self.files.iter().filter_map(|(path, asset)| {
            let is_read = asset.is_some() || self.used.lock().contains(path);
            Some((path.as_str(), asset.as_ref().or_else(|| is_read.then(|| self.file(path))?)?))
        })
    }

    /// Of every file, whether it has loaded or not.
    pub fn file_paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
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
