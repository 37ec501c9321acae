//! Functions that are named like a callback, which neither the console nor the cart ever calls.

use super::index::{ScriptIndex, Target};
use crate::source::{Fault, Files};

pub const GAME_CALLBACKS: [&str; 7] = ["init", "update", "late_update", "draw", "scene_loaded", "view", "player_left"];
const KIND_CALLBACKS: [&str; 2] = ["init", "update"];

/// What other engines call their callbacks, as [`normalized`], by the one that does that work here.
const SYNONYMS: [(&str, &[&str]); 4] = [
    ("init", &["load", "start", "setup", "ready", "boot", "create", "awake", "initialize"]),
    ("update", &["tick", "tic", "step", "process", "update60", "fixedupdate", "physicsprocess"]),
    ("draw", &["render", "paint", "gui"]),
    ("scene_loaded", &["sceneload"]),
];
const INPUT_CALLBACKS: [&str; 8] = [
    "keypressed",
    "keyreleased",
    "mousepressed",
    "mousereleased",
    "mousemoved",
    "wheelmoved",
    "gamepadpressed",
    "gamepadreleased",
];
const COLLISION_CALLBACKS: [&str; 4] = ["collide", "collision", "collisionenter", "triggerenter"];

/// The table that a function is in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder<'a> {
    Globals,
    Game,
    Kind(&'a str),
}

impl Holder<'_> {
    fn path_of(self, name: &str) -> String {
        match self {
            Self::Globals => format!("the global function {name}"),
            Self::Game => format!("game.{name}"),
            Self::Kind(kind) => format!("kinds.{kind}.{name}"),
        }
    }

    fn callbacks(self) -> &'static [&'static str] {
        match self {
            Self::Globals => &[],
            Self::Game => &GAME_CALLBACKS,
            Self::Kind(_) => &KIND_CALLBACKS,
        }
    }
}

/// `_update`, `OnUpdate` and `on_update` are all `update`.
fn normalized(name: &str) -> String {
    let name = name.to_lowercase().replace('_', "");
    name.strip_prefix("on").unwrap_or(&name).into()
}

/// What to write in place of a function that was meant as a callback. `has` says whether the holder has a field.
fn advice(holder: Holder, name: &str, has: impl Fn(&str) -> bool) -> Option<String> {
    let word = normalized(name);
    let is_typo = |callback: &&str| {
        holder.callbacks().contains(callback)
            && strsim::osa_distance(&word, &normalized(callback)) <= 1
            && !has(callback)
    };
    let meant = (GAME_CALLBACKS.into_iter().find(|callback| normalized(callback) == word || is_typo(callback)))
        .or_else(|| SYNONYMS.iter().find(|(_, others)| others.contains(&word.as_str())).map(|&(meant, _)| meant));
    match (holder, meant) {
        _ if holder.callbacks().contains(&name) => None,
        (Holder::Kind(_), Some(meant)) if !KIND_CALLBACKS.contains(&meant) => {
            Some(format!("a kind has only init and update, so call it from game.{meant}"))
        }
        (Holder::Kind(_), Some(meant)) => Some(format!("did you mean {}?", holder.path_of(meant))),
        (_, Some(meant)) => Some(format!("did you mean game.{meant}?")),
        _ if INPUT_CALLBACKS.contains(&word.as_str()) => Some("ask `input` in game.update".into()),
        _ if COLLISION_CALLBACKS.contains(&word.as_str()) => Some("ask e:overlapping in an update".into()),
        _ => None,
    }
}

impl ScriptIndex {
    /// The warning for a function in `holder`, if it was meant as a callback and nothing calls it.
    pub fn never_called(&self, holder: Holder, name: &str, has: impl Fn(&str) -> bool) -> Option<String> {
        let advice = advice(holder, name, has).filter(|_| !self.may_call(holder, name))?;
        Some(format!("the console never calls {}; {advice}", holder.path_of(name)))
    }

    /// The warning for a callback that was given to a `local game`, when the global one lacks it.
    pub fn shadowed(&self, callback: &str, files: &Files) -> Option<Fault> {
        let is_lost = self.locals.contains("game") && self.readers(callback).all(|owner| owner.is_empty());
        let is_it = |target: &&Target| target.path == ["game", callback] && *target.site.file == *files.main();
        let target = self.functions.iter().find(is_it).filter(|_| is_lost && !self.can_index(callback))?;
        let message = format!("the console never calls game.{callback} of a `local game`; use the global `game`");
        Some(target.site.fault(files, message))
    }

    fn callback_of<'a>(&self, target: &'a Target) -> Option<(Holder<'a>, &'a str)> {
        let is_global = |name: &String| !self.locals.contains(name);
        match &target.path[..] {
            [name] if is_global(name) => Some((Holder::Globals, name)),
            [game, name] if game == "game" && is_global(game) => Some((Holder::Game, name)),
            [kinds, kind, name] if kinds == "kinds" && kind != "[]" && is_global(kinds) => {
                Some((Holder::Kind(kind), name))
            }
            _ => None,
        }
    }

    fn defines(&self, holder: Holder, name: &str) -> bool {
        self.functions.iter().any(|target| self.callback_of(target) == Some((holder, name)))
    }

    /// Whether some expression of the cart's may stand for the function.
    fn may_call(&self, holder: Holder, name: &str) -> bool {
        // A table that is filled in under its full name is not also a module, or a table with such a function.
        let is_another_table = |owner: &str| {
            let has_its_own = self.functions.iter().any(|target| target.path == [owner, name]);
            (has_its_own || self.modules.contains(owner)) && self.defines(holder, name)
        };
        let means_it = |owner: &str| match (holder, owner) {
            (Holder::Globals, _) => matches!(owner, "" | "_G" | "_ENV"),
            (Holder::Game, "game") => true,
            (Holder::Kind(kind), _) if kind == owner => true,
            (_, "" | "game" | "scene" | "engine") => false,
            _ => !is_another_table(owner),
        };
        self.can_index(name) || self.readers(name).any(means_it)
    }
}

/// Those that are defined under their full names, which shows without running the cart.
pub(super) fn never_called(scripts: &ScriptIndex, files: &Files) -> Vec<Fault> {
    let judge = |target: &Target| {
        let (holder, name) = scripts.callback_of(target)?;
        // `game.update = screens.update` defines a callback too, and leaves only its key to go by.
        let has = |callback: &str| {
            let is_key = scripts.words.get(callback).is_some_and(|word| word.is_key);
            let is_function = |other: &Target| other.path.last().is_some_and(|last| last == callback);
            scripts.defines(holder, callback) || is_key && !scripts.functions.iter().any(is_function)
        };
        Some(target.site.fault(files, scripts.never_called(holder, name, has)?))
    };
    scripts.functions.iter().filter_map(judge).take(super::MOST_WARNINGS).collect()
}
