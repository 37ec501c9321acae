//! `scenario/1`: inputs to play into a cart, and what must be true at given ticks.

mod absent;
mod checks;
mod compare;
mod draft;
mod expectation;
mod golden;
mod invariants;
mod path;
mod play;
mod popping;
mod readings;
pub mod report;
mod rollback;
mod screenshots;
mod skating;
mod span;
pub mod suite;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

pub use draft::Draft;
pub use invariants::{Invariant, MotionHistory};
pub use play::Flags;
pub use rollback::Rollback;

use crate::assets::spelling::{Category, NAME_MISSPELT, lookalike};
use crate::game::Cart;
use crate::recording::{self, MOST_TICKS, Playthrough, PlaythroughFields, check_tick, long_list, tick};
use crate::source::disk::{folder_of, is_within, nearest_cart, real};
use crate::source::types::*;
use crate::source::{Document, Faults, Fields, Files, Named, Node, OpenError, Spot, Table, built_in, fields, schema};
use checks::Check;
use expectation::Expectation;

fields! {
    struct ScenarioFields(recording::FORMAT) {
        /// A note for readers.
        name: &'a str = text();
        /// From this file. Default: the nearest folder at or above it with a main.lua.
        cart: Named = named();
    }

    struct CheckFields {
        /// What must be true at the end of given ticks.
        expect: Node<'a> = raw(|| schema::list(expectation::schema()));
        /// What must be true after every tick.
        invariants: Vec<(Invariant, Spot)> = list(invariant()), default Vec::new();
        /// Ticks whose frames are written under out/.
        screenshots: Node<'a> = raw(|| list(tick()).schema());
    }
}

pub const SCENARIO: &[Table] = &[ScenarioFields::TABLE, PlaythroughFields::TABLE, CheckFields::TABLE];

fn invariant<'a>() -> impl Type<'a, (Invariant, Spot)> {
    let read = |node: Node| Some((node.accept(node.name()?.parse::<Invariant>())?, node.spot()));
    let examples = [
        "finite_positions",
        "within_bounds",
        "entity_count_max:500",
        "no_overlap:player,wall",
        "no_skating",
        "no_popping",
    ];
    custom(read, move || json!({ "type": "string", "examples": examples }))
}

#[derive(Debug)]
pub struct Scenario {
    pub file: PathBuf,
    document: Arc<Document>,
    cart: Option<Named>,
    pub play: Playthrough,
    /// These two are sorted by their first ticks.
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
            let object = recording::fields_of(root)?;
            object.allow(SCENARIO);
            let (fields, checks) = (ScenarioFields::from_object(object), CheckFields::from_object(object));
            fields.name();
            if is_a_test && checks_nothing(checks) {
                root.error("this scenario checks nothing, so it cannot fail; add to \"expect\" or \"invariants\"");
            }
            let play = Playthrough::read(object, &document);
            let last = play.as_ref().map_or(MOST_TICKS, |play| play.ticks);
            let mut expectations = long_list(checks.expect(), |node| expectation::read(node, last));
            expectations.sort_by_key(|expectation| expectation.span.first);
            let read_tick = |node| check_tick(tick().located().read(node)?, last);
            let mut screenshots = checks.screenshots().and_then(|node| node.list(read_tick)).unwrap_or_default();
            screenshots.sort_unstable();
            screenshots.dedup();
            Some(Self {
                file: file.into(),
                document: document.clone(),
                cart: fields.cart(),
                invariants: checks.invariants(),
                expectations,
                screenshots,
                play: play?,
            })
        })
    }

    /// What it plays and its invariants, without its expectations.
    pub fn into_draft(self) -> Draft {
        Draft { play: self.play, invariants: self.invariants.into_iter().map(|(invariant, _)| invariant).collect() }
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
        if let Some(Err(why)) = self.play.scene.as_ref().map(|scene| cart.library.scenes.path(scene)) {
            faults.add(self.document.fault(self.document.root.get("scene").map_or(Spot(0), |scene| scene.spot), why));
        }
        faults.keep(self.play.own_buttons.check(&cart.manifest.buttons));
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
        let failures =
            absent::UnknownNames::new(&self.expectations, &cart.library).without_playing(&cart.library).into_failures();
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
        Faults(self.play.saves.keys().filter_map(unread).collect())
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

fn checks_nothing(checks: CheckFields) -> bool {
    let mut lists = [checks.expect, checks.invariants].into_iter().flatten();
    lists.all(|list| list.items().is_some_and(|items| items.len() == 0))
}
