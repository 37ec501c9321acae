//! Every fault of a cart that shows without playing a tick of it.

use std::path::Path;
use std::sync::Arc;

use super::inspect::may_generate;
use super::scenario::{Invariant, Scenario};
use crate::assets::lints::{self, Mentions};
use crate::assets::scene::Scene;
use crate::game::{Cart, Game, Options};
use crate::script::check_syntax;
use crate::source::disk::real;
use crate::source::{Document, Fault, Faults, Files, Value};
use crate::world::World;

/// Errors first, then warnings, each by file and line.
pub fn check(files: Files) -> Faults {
    let (cart, mut faults) = Cart::load_what_is_sound(files);
    let (library, scripts) = (&cart.library, Scripts::of(&cart));
    faults.add(check_syntax(&cart.files));
    faults.add(lints::of_library(library, &scripts.mentions));
    faults.add(lints::done_at_once(library, &cart.files));
    let first = cart.first_scene().and_then(|name| library.scenes.path(&name).ok());
    for (path, scene) in library.scenes.files() {
        faults.add(check_names(scene, &cart, (Some(path) != first).then_some(&scripts)));
        faults.add(check_kinds(scene, &scripts));
    }
    library.scenarios.iter().for_each(|document| faults.add(check_scenario(document, &cart, &scripts)));
    if !faults.has_errors() && may_generate(&cart.files) {
        faults.add(lint_generated(&cart, &scripts.mentions));
    }
    let order = |fault: &Fault| {
        let place = fault.place.as_ref().map(|place| (place.file.clone(), place.line, place.column));
        (!fault.is_error(), place, fault.message.clone())
    };
    faults.0.sort_by_cached_key(order);
    faults.0.dedup();
    faults
}

/// Loads the cart, with its saves in memory and its printing dropped, for the models, clips and skins that it makes.
fn lint_generated(cart: &Cart, mentions: &Mentions) -> Faults {
    let game = match Game::prepare(cart, Options::default()) {
        Ok(game) => game,
        Err(faults) => return faults,
    };
    let stopped = game.load().err().unwrap_or_default().0.into_iter().map(|fault| {
        let message = format!("loading stops here, so what it generates later is not linted: {}", fault.message);
        Fault { message, ..fault }.warning()
    });
    let mut faults = lints::of_generated(&game.world().library, &cart.library, mentions);
    faults.0.extend(stopped);
    faults
}

/// What the cart's Lua may define, judged by its text alone.
struct Scripts<'a> {
    text: String,
    mentions: Mentions<'a>,
}

impl<'a> Scripts<'a> {
    fn of(Cart { files, library, .. }: &'a Cart) -> Self {
        Self { text: files.scripts().collect::<Vec<_>>().join("\n"), mentions: Mentions::new(library, files) }
    }

    fn have_word(&self, word: &str) -> bool {
        let is_letter = |character: char| character.is_alphanumeric() || character == '_';
        let stands_alone = |(at, _): (usize, &str)| {
            !self.text[..at].ends_with(is_letter) && !self.text[at + word.len()..].starts_with(is_letter)
        };
        self.text.match_indices(word).any(stands_alone)
    }

    /// Weighs the fault of a name that only Lua can define, with one of `makers`. Where one is used, a name that the
    /// scripts never spell may still be put together as they run, so it is only a warning.
    fn weigh(&self, name: &str, makers: &[&str], fault: Fault) -> Option<Fault> {
        match makers.iter().any(|maker| self.text.contains(maker)) {
            false => Some(fault),
            true if self.have_word(name) => None,
            true => Some(fault.lint("NAME_UNDEFINED")),
        }
    }
}

/// The names that are looked up when a scene is entered, after `scripts` have had the chance to generate things.
fn check_names(scene: &Scene, cart: &Cart, scripts: Option<&Scripts>) -> Faults {
    let mut world = World::new(cart.library.clone(), &cart.manifest, 0);
    let faults = world.enter_scene(None, scene).err().unwrap_or_default();
    let weigh = |fault: Fault| {
        let (Some(scripts), Some(name)) = (scripts, text_at(&scene.document, &fault.path)) else { return Some(fault) };
        let is_put_together = fault.path.ends_with(".model") && scripts.mentions.count(name) > 0;
        let makers: &[&str] =
            if fault.path.ends_with(".parent") { &[] } else { &["mesh.model", "mesh.skin", "mesh.animation"] };
        scripts.weigh(name, makers, fault).filter(|fault| fault.is_error() || !is_put_together)
    };
    Faults(faults.0.into_iter().filter_map(weigh).collect())
}

/// The string at a fault's path, such as `entities[2].skins[0]`.
fn text_at<'a>(document: &'a Document, path: &str) -> Option<&'a str> {
    let mut steps = path.split(['.', '[', ']']).filter(|step| !step.is_empty());
    let step_into =
        |value: &'a Value, step: &str| value.get(step).or_else(|| value.items().get(step.parse::<usize>().ok()?));
    steps.try_fold(&document.root, step_into)?.text()
}

fn check_kinds(scene: &Scene, scripts: &Scripts) -> Faults {
    let kinds = scene.entities.iter().filter_map(|entity| entity.kind.as_ref());
    let mut seen = std::collections::BTreeSet::from(crate::script::PLAIN_KINDS);
    let undefined = kinds.filter(|kind| seen.insert(&kind.name) && !scripts.have_word(&kind.name)).filter_map(|kind| {
        let message = format!("no script defines the kind {:?}; define it in `kinds`, or use \"static\"", kind.name);
        scripts.weigh(&kind.name, &["kinds["], scene.document.fault(kind.spot, message))
    });
    Faults(undefined.collect())
}

fn check_scenario(document: &Arc<Document>, cart: &Cart, scripts: &Scripts) -> Faults {
    let folder = cart.files.location();
    let file = folder.unwrap_or(Path::new("")).join(document.file().unwrap_or_default());
    let scenario = match Scenario::read(&file, document.clone(), true) {
        Ok(scenario) => scenario,
        Err(faults) => return faults,
    };
    let mut faults = Faults::default();
    if let Some(folder) = folder {
        for (_, spot) in scenario.goldens().filter(|(golden, _)| !golden.is_file()) {
            faults.add(document.fault(spot, "there is no such golden; make it with `console scenario --update`"));
        }
        if faults.keep(scenario.cart_path()).is_none_or(|its_cart| real(&its_cart) != folder) {
            return faults;
        }
    }
    faults.add(scenario.faults_with(cart));
    faults.add(scenario.doubtful_checks(cart));
    faults.add(scenario.unread_saves(cart));
    for (name, spot) in scenario.own_invariants() {
        faults.0.extend(scripts.weigh(name, &["invariant"], document.fault(spot, Invariant::unknown(name, &[]))));
    }
    faults
}
