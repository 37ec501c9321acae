//! `scenario/1`: inputs to play into a cart, and what must be true at given ticks.

mod absent;
mod compare;
mod draft;
pub mod expectation;
mod golden;
pub mod inputs;
mod invariants;
mod path;
mod play;
mod record;
pub mod report;
mod studio;
pub mod suite;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value};

pub use compare::OPERATORS;
pub use draft::Draft;
pub use inputs::TimedInput;
pub use invariants::Invariant;
pub use path::{Kind, PATHS};
pub use record::Recorder;

use super::files::{folder_of, is_within, real};
use crate::assets::spelling::{Category, NAME_MISSPELT, lookalike};
use crate::game::{Cart, Game};
use crate::source::{Document, Faults, Files, Named, Node, Object, OpenError, Spot, built_in, has_main};
use crate::world::saves::check_slot;
use expectation::{Check, Expectation};

pub const FORMAT: &str = "scenario/1";
pub const FIELDS: &[&str] =
    &["veduta", "name", "cart", "scene", "seed", "saves", "ticks", "inputs", "expect", "invariants", "screenshots"];
/// Nineteen days at 60 Hz. More is a slip, and would look like a hang.
pub const MOST_TICKS: u64 = 100_000_000;

#[derive(Debug)]
pub struct Scenario {
    pub file: PathBuf,
    document: Arc<Document>,
    cart: Option<Named>,
    pub scene: Option<String>,
    pub seed: u64,
    pub saves: Map<String, Value>,
    pub ticks: u64,
    /// These three are sorted by tick.
    inputs: Vec<TimedInput>,
    expectations: Vec<Expectation>,
    screenshots: Vec<u64>,
    invariants: Vec<(Invariant, Spot)>,
}

impl Scenario {
    pub fn open(file: &Path) -> Result<Self, OpenError> {
        let shown = file.to_string_lossy();
        if !file.is_file() {
            return Err(OpenError::Missing(format!("there is no scenario file {shown:?}")));
        }
        let document = Document::parse(&shown, &Files::read_outside(file)?)?;
        Ok(Self::read(file, Arc::new(document), false)?)
    }

    /// One that `is_a_test` must check something; otherwise it may be just inputs.
    pub fn read(file: &Path, document: Arc<Document>, is_a_test: bool) -> Result<Self, Faults> {
        document.read(|root| {
            let fields = root.map()?;
            // Another format's fields would only bury the one fault that matters.
            let unmarked = || root.fail(format!("the field \"veduta\" is missing; add \"veduta\": {FORMAT:?}"));
            fields.get("veduta").or_else(unmarked)?.choice(&[(FORMAT, ())])?;
            fields.allow(&[FIELDS]);
            fields.optional("name", Node::text);
            if is_a_test && checks_nothing(fields) {
                root.error("this scenario checks nothing, so it cannot fail; add to \"expect\" or \"invariants\"");
            }
            let ticks = fields.required("ticks", |node| node.integer(0..=MOST_TICKS));
            let last = ticks.unwrap_or(MOST_TICKS);
            let mut inputs = long_list(fields, "inputs", |node| inputs::read(node, last));
            inputs.sort_by_key(|input| input.tick);
            let mut expectations = long_list(fields, "expect", |node| expectation::read(node, last));
            expectations.sort_by_key(|expectation| expectation.tick);
            let mut screenshots = list(fields, "screenshots", |node| read_tick(node, last));
            screenshots.sort_unstable();
            screenshots.dedup();
            let invariant = |node: Node| Some((node.accept(node.name()?.parse())?, node.spot()));
            Some(Self {
                file: file.into(),
                document: document.clone(),
                cart: fields.optional("cart", Node::named),
                scene: fields.optional("scene", Node::name).map(Into::into),
                // JSON's integers end at 63 bits here, so the upper half of the seeds is written as negative.
                seed: fields.optional("seed", |node| node.integer(i64::MIN..=i64::MAX)).unwrap_or(0).cast_unsigned(),
                saves: fields.optional("saves", read_saves).unwrap_or_default(),
                invariants: list(fields, "invariants", invariant),
                inputs,
                expectations,
                screenshots,
                ticks: ticks?,
            })
        })
    }

    /// What it plays and its invariants, without its expectations.
    pub fn into_draft(self) -> Draft {
        let Self { scene, seed, saves, ticks, inputs, invariants, .. } = self;
        let invariants = invariants.into_iter().map(|(invariant, _)| invariant).collect();
        Draft { scene, seed, saves, ticks, inputs, invariants, expect: Vec::new() }
    }

    /// Feeds what the next tick is to see. Call it before each [`Game::tick`].
    pub fn feed(&self, game: &Game) {
        inputs::feed(&self.inputs, game);
    }

    /// Where the cart is, or a built-in cart's name.
    pub fn cart_path(&self) -> Result<PathBuf, Faults> {
        let Some(Named { name, spot }) = &self.cart else {
            let lost = "no folder at or above this file has a main.lua; say where the cart is with \"cart\"";
            return Ok(nearest_cart(&self.file).ok_or_else(|| self.document.fault(Spot(0), lost))?);
        };
        let path = folder_of(&self.file).join(name.replace('\\', "/"));
        if path.exists() {
            return Ok(real(&path));
        }
        if built_in::carts().any(|cart| cart == name) {
            return Ok(name.into());
        }
        let lost = format!("there is no cart at {}; the path counts from this file's folder", path.display());
        Err(self.document.fault(*spot, lost).into())
    }

    /// What is wrong with it as a scenario of this cart, as far as shows without playing.
    pub fn faults_with(&self, cart: &Cart) -> Faults {
        let mut faults = Faults::default();
        if let Some(Err(why)) = self.scene.as_ref().map(|scene| cart.library.scenes.path(scene)) {
            faults.add(self.document.fault(self.document.root.get("scene").map_or(Spot(0), |scene| scene.spot), why));
        }
        for (invariant, spot) in &self.invariants {
            faults.keep(invariant.suits(cart).map_err(|why| self.document.fault(*spot, why)));
        }
        let homes = [Some(folder_of(&self.file)), cart.files.location()];
        for (golden, spot) in self.goldens() {
            if !homes.iter().flatten().any(|home| is_within(&golden, home)) {
                let why = "this leads outside both the scenario's folder and the cart; keep goldens in one of them";
                faults.add(self.document.fault(spot, why));
            }
        }
        faults
    }

    /// The checks for the absence of a name that looks misspelt. Playing decides, since a script may compute any name.
    pub fn doubtful_checks(&self, cart: &Cart) -> Faults {
        let failures = absent::Doubts::new(&self.expectations, &cart.library).into_failures();
        Faults(failures.map(|(_, spot, message)| self.document.fault(spot, message).lint(NAME_MISSPELT)).collect())
    }

    /// Warns of the `saves` that the cart would read if their slots were spelled right.
    pub fn unread_saves(&self, cart: &Cart) -> Faults {
        let scripts = &cart.library.scripts;
        let unread = |slot: &String| {
            let is_read = scripts.spells(slot) || scripts.can_compute(slot);
            let meant = lookalike(slot, scripts.looked_up(Category::Save)).filter(|_| !is_read)?;
            let message = format!("the cart never reads the slot {slot:?}; did you mean {meant:?}?");
            Some(self.document.fault(self.document.root.get("saves")?.get(slot)?.spot, message).lint(NAME_MISSPELT))
        };
        Faults(self.saves.keys().filter_map(unread).collect())
    }

    /// The golden pictures' files, and where each is named.
    pub fn goldens(&self) -> impl Iterator<Item = (PathBuf, Spot)> {
        self.expectations.iter().filter_map(|expectation| match &expectation.check {
            Check::Frame(golden) => Some((folder_of(&self.file).join(golden), expectation.spot)),
            _ => None,
        })
    }

    /// The invariants that the cart must register, and where each is named.
    pub fn own_invariants(&self) -> impl Iterator<Item = (&str, Spot)> {
        self.invariants.iter().filter_map(|(invariant, spot)| match invariant {
            Invariant::Own(name) => Some((name.as_str(), *spot)),
            _ => None,
        })
    }
}

/// The nearest folder at or above a file that has a `main.lua`.
pub fn nearest_cart(file: &Path) -> Option<PathBuf> {
    real(folder_of(file)).ancestors().find(|folder| has_main(folder)).map(Into::into)
}

fn checks_nothing(fields: Object) -> bool {
    let mut lists = ["expect", "invariants"].into_iter().filter_map(|key| fields.get(key));
    lists.all(|list| list.items().is_some_and(|items| items.len() == 0))
}

fn list<'a, T>(fields: Object<'a>, key: &str, read: impl FnMut(Node<'a>) -> Option<T>) -> Vec<T> {
    fields.optional(key, |node| node.list(read)).unwrap_or_default()
}

/// Reads one entry at a time, so that a long recording is never in memory as a tree.
fn long_list<T>(fields: Object, key: &str, read: impl Fn(Node) -> Option<Vec<T>>) -> Vec<T> {
    let entries = fields.optional(key, Node::items).into_iter().flatten();
    entries.filter_map(|entry| entry.parsed(&read)).flatten().collect()
}

fn read_tick(node: Node, last: u64) -> Option<u64> {
    match node.integer(0..=MOST_TICKS)? {
        tick if tick <= last => Some(tick),
        tick => node.fail(format!("tick {tick} is past the last one, {last}; raise \"ticks\" to {tick} or more")),
    }
}

fn read_saves(node: Node) -> Option<Map<String, Value>> {
    let save = |(slot, data): (&str, Node)| {
        data.accept(check_slot(slot))?;
        let table = data.value.to_json();
        if table.is_object() || table.is_array() { Some((slot.to_owned(), table)) } else { data.expected("a table") }
    };
    Some(node.map()?.entries().filter_map(save).collect())
}
