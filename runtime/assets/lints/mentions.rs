//! The names in a model that the rest of a cart may be using: bones as sockets, and a machine's states and triggers.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::assets::library::Library;
use crate::assets::spelling::{Token, tokens};
use crate::source::{Data, Files, Value, composed};

/// Names that scenes and skins hang things on, and every string in the scripts.
pub struct Mentions<'a> {
    library: &'a Library,
    files: &'a Files,
    /// Found when first asked for, which a model with no idle bone never does.
    names: OnceCell<Names>,
}

impl<'a> Mentions<'a> {
    pub fn new(library: &'a Library, files: &'a Files) -> Self {
        Self { library, files, names: OnceCell::new() }
    }

    /// Whether a script may make bones that no file has.
    pub fn generates_rigs(&self) -> bool {
        self.files.scripts().any(|script| script.contains("mesh.model") || script.contains("mesh.skin"))
    }

    /// Whether a script may make clips that no file has.
    pub fn generates_clips(&self) -> bool {
        self.files.scripts().any(|script| script.contains("mesh.animation") || script.contains("mesh.skin"))
    }

    /// What the scripts assign to a field of this name, or pass first to a method.
    pub fn given_to(&self, key: &str) -> Given<'_> {
        let mut given = Given { library: self.library, outright: BTreeSet::new(), is_computed: false };
        for script in self.files.scripts().filter(|script| script.contains(key)) {
            let tokens: Vec<Token> = tokens(&script).map(|(token, _)| token).collect();
            for after in (0..tokens.len()).filter(|&at| tokens[at] == Token::Name(key)).map(|at| &tokens[at + 1..]) {
                match after {
                    [Token::Symbol("=" | "("), Token::Text(_), Token::Symbol(".."), ..] => given.is_computed = true,
                    [Token::Symbol("=" | "("), Token::Text(text), ..] | [Token::Text(text), ..] => {
                        given.outright.insert(composed(text).into());
                    }
                    [Token::Symbol("=" | "(" | ","), ..] => given.is_computed = true,
                    _ => {}
                }
            }
        }
        given
    }

    /// How often a name comes up.
    pub fn count(&self, name: &str) -> usize {
        let names = self.names.get_or_init(|| Names::find(self.library, self.files));
        let started = names.prefixes.iter().filter(|prefix| name.starts_with(*prefix)).count();
        names.counts.get(name).copied().unwrap_or(0) + started
    }
}

pub struct Given<'a> {
    library: &'a Library,
    outright: BTreeSet<String>,
    /// Some line gives an expression, which can be any string that the cart has at hand.
    is_computed: bool,
}

impl Given<'_> {
    pub fn is_used(&self) -> bool {
        self.is_computed || !self.outright.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.outright.iter().map(String::as_str)
    }

    pub fn may_be(&self, name: &str) -> bool {
        self.outright.contains(name) || self.is_computed && self.library.scripts.can_compute(name)
    }
}

#[derive(Default)]
struct Names {
    counts: FxHashMap<String, usize>,
    /// Strings that a script joins something to, such as `"tip_" .. side`.
    prefixes: Vec<String>,
}

impl Names {
    fn find(library: &Library, files: &Files) -> Self {
        let mut mentions = Self::default();
        let scenes = library.scenes.files().map(|(_, scene)| &scene.document);
        let skins = library.skins.all().filter_map(|skin| skin.origin.document.as_ref());
        scenes.chain(skins).for_each(|document| mentions.add_document(&document.root));
        files.scripts().for_each(|script| mentions.add_script(&script));
        mentions
    }

    fn add(&mut self, name: &str) {
        *self.counts.entry(name.into()).or_default() += 1;
    }

    fn add_document(&mut self, root: &Value) {
        let lists = ["entities", "parts", "bones", "effects"].into_iter().filter_map(|key| root.get(key));
        for item in lists.flat_map(Value::items) {
            ["bone", "parent"].into_iter().filter_map(|key| item.get(key)?.text()).for_each(|name| self.add(name));
            for weights in item.get("weights").into_iter().flat_map(Value::items) {
                if let Data::Object(bones) = &weights.data {
                    bones.iter().for_each(|bone| self.add(&bone.key));
                }
            }
        }
    }

    fn add_script(&mut self, script: &str) {
        let mut tokens = tokens(script).map(|(token, _)| token).peekable();
        while let Some(token) = tokens.next() {
            match (token, tokens.peek()) {
                (Token::Text(text), Some(Token::Symbol(".."))) if text.len() > 1 => self.prefixes.push(text.into()),
                (Token::Text(text), _) => self.add(text),
                _ => {}
            }
        }
    }
}
