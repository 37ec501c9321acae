//! Finds scenario files, and runs them side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::Mutex;

use super::Scenario;
use super::play::{Flags, play};
use super::report::Outcome;
use super::screenshots::SharedRenderer;
use crate::game::Cart;
use crate::source::disk::real;
use crate::source::{Document, Faults, Files, OpenError, decode_lossy, extension, is_skipped};
use crate::tools::parallel;

/// The files named, and the scenarios under the folders named, each once. Finding none is an error.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>, String> {
    let (mut files, mut seen) = (Vec::new(), BTreeSet::new());
    for path in paths {
        if path.is_dir() {
            files.append(&mut find_below(path)?);
        } else if matches!(extension(&path.to_string_lossy()).as_str(), "cart" | "zip" | "lua") {
            let path = path.to_string_lossy();
            return Err(format!("{path:?} is a cart, not a scenario; to test it, name it as a scenario's \"cart\""));
        } else if path.exists() {
            files.push(path.clone());
        } else {
            return Err(format!("there is no file or folder {:?}", path.to_string_lossy()));
        }
    }
    files.retain(|file| seen.insert(real(file)));
    if files.is_empty() {
        let places = paths.iter().map(|path| format!("{:?}", path.to_string_lossy())).collect::<Vec<_>>().join(", ");
        return Err(format!(
            "there are no scenarios under {places}: none of the .json files has \"veduta\": \"scenario/1\""
        ));
    }
    Ok(files)
}

fn find_below(top: &Path) -> Result<Vec<PathBuf>, String> {
    let (mut files, mut pending) = (Vec::new(), vec![top.to_owned()]);
    while let Some(folder) = pending.pop() {
        let unreadable = |cause| format!("cannot list {}: {cause}", folder.display());
        for entry in std::fs::read_dir(&folder).map_err(unreadable)? {
            let path = entry.map_err(unreadable)?.path();
            let (name, is_folder) = (path.file_name().unwrap_or_default().to_string_lossy(), path.is_dir());
            // Build tools mark their folders with CACHEDIR.TAG.
            if is_skipped(&name, is_folder) || is_folder && (path.is_symlink() || path.join("CACHEDIR.TAG").exists()) {
                continue;
            } else if is_folder {
                pending.push(path);
            } else if extension(&name) == "json" && is_meant_as_scenario(&path) {
                files.push(path.strip_prefix(".").unwrap_or(&path).to_owned());
            }
        }
    }
    files.sort();
    Ok(files)
}

/// True of a damaged scenario too, which must fail and not just drop out of the suite.
fn is_meant_as_scenario(path: &Path) -> bool {
    let is_named_so = path.to_string_lossy().to_lowercase().ends_with(".scenario.json");
    let Ok(bytes) = Files::read_outside(path) else { return is_named_so };
    is_named_so
        || match Document::parse("", &bytes) {
            Ok(document) => match document.format() {
                Some(format) if format.starts_with("scenario") => true,
                _ => ["ticks", "expect"].iter().all(|key| document.root.get(key).is_some()),
            },
            Err(_) => decode_lossy(&bytes).contains("scenario/"),
        }
}

/// One of several equal shares of a suite, counted from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    share: usize,
    of: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(share, of)| share.parse().ok().zip(of.parse().ok()));
        let shard = numbers.map(|(share, of)| Self { share, of }).filter(|shard| (1..=shard.of).contains(&shard.share));
        shard.ok_or("write K/N with K from 1 to N, such as 2/4")
    }
}

impl Shard {
    pub fn pick(self, files: Vec<PathBuf>) -> Vec<PathBuf> {
        files.into_iter().skip(self.share - 1).step_by(self.of).collect()
    }
}

/// Reads a scenario that is to be run as a test.
pub fn read(file: &Path) -> Result<Scenario, Faults> {
    let document = Document::parse(&file.to_string_lossy(), &Files::read_outside(file)?)?;
    Scenario::read(file, Arc::new(document), true)
}

/// A cart with its warnings, or its faults.
type Loaded = Result<(Cart, Faults), Faults>;

/// What the scenarios of one run share.
#[derive(Default)]
struct Suite {
    carts: Mutex<BTreeMap<PathBuf, Arc<OnceLock<Loaded>>>>,
    renderer: SharedRenderer,
    flags: Flags,
}

/// Gives `take` each outcome in the files' order. An error is a missing GPU, or a picture that cannot be written.
pub fn run(files: &[PathBuf], flags: Flags, mut take: impl FnMut(Outcome)) -> Result<(), String> {
    let suite = Suite { flags, ..Suite::default() };
    parallel::in_order(files.len(), |index| suite.run(&files[index]), |outcome| outcome.map(&mut take))
}

impl Suite {
    fn run(&self, file: &Path) -> Result<Outcome, String> {
        let start = Instant::now();
        let (scenario, cart, mut warnings) = match self.load(file) {
            Ok(loaded) => loaded,
            Err(faults) => return Ok(Outcome::refused(file, faults)),
        };
        let mut outcome = play(&scenario, &cart, &self.renderer, self.flags)?;
        warnings.add(scenario.unread_saves(&cart));
        warnings.0.append(&mut outcome.warnings.0);
        Ok(Outcome { warnings, seconds: start.elapsed().as_secs_f64(), ..outcome })
    }

    fn load(&self, file: &Path) -> Result<(Scenario, Cart, Faults), Faults> {
        let scenario = read(file)?;
        let path = scenario.cart_path()?;
        let slot = self.carts.lock().entry(path.clone()).or_default().clone();
        let (cart, warnings) = slot.get_or_init(|| open_cart(&path)).clone()?;
        let faults = scenario.faults_with(&cart);
        if faults.has_errors() { Err(faults) } else { Ok((scenario, cart, warnings)) }
    }
}

fn open_cart(path: &Path) -> Loaded {
    let mut warnings = Faults::default();
    let cart = Cart::open(path, &mut warnings).map_err(OpenError::into_faults)?;
    Ok((cart, warnings))
}
