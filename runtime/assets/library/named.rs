//! Which of the deferred files the cart names. Those are read with the rest and packed; the others are sources.

use rustc_hash::FxHashSet;

use super::Library;
use crate::assets::catalog::Catalog;
use crate::assets::manifest::Manifest;
use crate::assets::spelling::{Token, tokens};
use crate::source::{Data, DataFile, Event, Events, Fault, Faults, Files, Value, extension};

pub const NOT_PACKED: &str = "NOT_PACKED";

/// What the place of a string says about the asset that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Use {
    Model,
    Sound,
    Texture,
    /// It may also be a picture, in a cart that draws its own letters.
    Font,
    /// The name of a model that a script makes, which hides any file's. It is empty where it is no plain string.
    Generated,
    /// It may name any asset, or none.
    Unknown,
}

type Strings = FxHashSet<(Use, String)>;

impl Library {
    /// Reads the deferred files that assets have asked for, that a string names, or that `cart.json` does.
    pub(super) fn read_named(&mut self, files: &Files, manifest: &Manifest, faults: &mut Faults) {
        let (textures, sounds) = (self.textures.has_deferred(), self.sounds.has_deferred());
        if !(textures || sounds || self.models.has_deferred() || self.fonts.has_deferred()) {
            return;
        }
        let (mut strings, included) = (self.strings(files), &manifest.included);
        self.read_fonts(files, &strings, manifest, faults);
        read_named(&mut self.textures, Use::Texture, &strings, included, faults);
        read_named(&mut self.sounds, Use::Sound, &strings, included, faults);
        // A character's clips often lie beside it as `walk.fbx` and `idle.fbx`, and a script that plays them means no file.
        if !files.scripts().any(|script| script.contains("animations_from")) {
            for clip in self.models.all().flat_map(|model| model.rig.clips().iter()) {
                strings.remove(&(Use::Unknown, clip.data().name.to_string()));
            }
        }
        read_named(&mut self.models, Use::Model, &strings, included, faults);
    }

    /// A cart may keep the fonts that its pictures were lettered in. Only one that speaks of a `font` can mean those.
    fn read_fonts(&mut self, files: &Files, strings: &Strings, manifest: &Manifest, faults: &mut Faults) {
        let is_field = |(token, _): (Token, _)| matches!(token, Token::Name("font" | "title_font"));
        let speaks_of_fonts = self.fonts.has_deferred() && files.scripts().any(|script| tokens(&script).any(is_field));
        let is_meant =
            |(used, name): &&(Use, String)| speaks_of_fonts && (*used != Use::Font || !self.textures.knows(name));
        let strings = strings.iter().filter(is_meant).cloned().collect();
        let listed: Vec<_> = manifest.fonts.iter().filter_map(|name| self.fonts.file_named(name)).collect();
        read_named(&mut self.fonts, Use::Font, &strings, &listed, faults);
        manifest.included.iter().for_each(|path| _ = self.fonts.load_deferred(path, false, faults));
    }

    /// Whether the file is of a kind that has to be named, and nothing has named it.
    pub fn is_unnamed(&self, path: &str) -> bool {
        self.textures.is_deferred(path)
            || self.sounds.is_deferred(path)
            || self.models.is_deferred(path)
            || self.fonts.is_deferred(path)
    }

    /// The warnings of the files that play has had read since the last call.
    pub fn take_late_warnings(&mut self) -> Faults {
        let mut warnings = Faults::default();
        let (textures, sounds) = (self.textures.load_used(&mut warnings), self.sounds.load_used(&mut warnings));
        let (models, fonts) = (self.models.load_used(&mut warnings), self.fonts.load_used(&mut warnings));
        for path in [textures, sounds, models, fonts].into_iter().flatten() {
            let pattern = serde_json::Value::from(glob::Pattern::escape(&path));
            let message = format!(
                "this run uses the file, but no string in the cart names it, so `pack` and `export` leave it out; \
                 add \"include\": [{pattern}] to cart.json"
            );
            warnings.add(Fault::in_file(&path, message).lint(NOT_PACKED));
        }
        warnings
    }

    fn strings(&self, files: &Files) -> Strings {
        let mut strings = Strings::default();
        files.scripts().for_each(|script| add_script(&script, &mut strings));
        let scenes = self.scenes.all().chain(self.faulty_scenes.iter().map(|(_, scene)| scene));
        for entity in scenes.flat_map(|scene| &scene.entities) {
            strings.extend(entity.model.iter().map(|model| (Use::Model, model.name.to_string())));
            entity.state.iter().for_each(|state| add_value(state, &mut strings));
        }
        if reads_data(files) {
            self.data.all().for_each(|data| add_data(data, &mut strings));
        }
        strings
    }
}

/// Whether a script may read the cart's data files.
pub fn reads_data(files: &Files) -> bool {
    files.scripts().any(|script| script.contains("cart.data"))
}

fn read_named<T>(catalog: &mut Catalog<T>, kind: Use, strings: &Strings, included: &[String], faults: &mut Faults) {
    let mut named = Vec::from_iter(included.iter().map(|path| (path.clone(), true)));
    let may_be_hidden = kind == Use::Model && strings.contains(&(Use::Generated, String::new()));
    for (used, name) in strings.iter().filter(|(used, _)| [kind, Use::Unknown].contains(used)) {
        let is_hidden = || kind == Use::Model && strings.contains(&(Use::Generated, name.clone()));
        if let Some(path) = catalog.file_named(name.trim_start_matches("./")).filter(|_| !is_hidden()) {
            // A tag or a word may be the name of a source by chance, and then what is wrong with that is no fault.
            let is_certain = *used == kind && !may_be_hidden || extension(name) == extension(&path);
            named.push((path, is_certain));
        }
    }
    named.extend(catalog.take_used().into_iter().map(|path| (path, true)));
    named.sort();
    named.into_iter().for_each(|(path, is_certain)| _ = catalog.load_deferred(&path, is_certain, faults));
}

fn add_script(script: &str, strings: &mut Strings) {
    let tokens: Vec<_> = tokens(script).map(|(token, _)| token).collect();
    for (at, token) in tokens.iter().enumerate() {
        let (used, is_piece) = (use_after(&tokens[..at]), tokens.get(at + 1) == Some(&Token::Symbol("..")));
        if used == Some(Use::Generated) && (is_piece || matches!(token, Token::Name(_))) {
            strings.insert((Use::Generated, String::new()));
        }
        if let Token::Text(text) = token {
            let used = if is_piece { Some(Use::Unknown) } else { used };
            let also = (used == Some(Use::Font)).then_some(Use::Unknown);
            strings.extend(used.into_iter().chain(also).map(|used| (used, text.replace("\\'", "'"))));
        }
    }
}

/// Of the string that follows these tokens, or `None` where it is certain to name no asset.
fn use_after(before: &[Token]) -> Option<Use> {
    use Token::{Name, Symbol};
    Some(match before.strip_suffix(&[Symbol("(")]).unwrap_or(before) {
        [.., Name("mesh"), Symbol("."), Name("model")] => Use::Generated,
        [.., Name("mesh"), Symbol("."), Name("info" | "animation")] => Use::Model,
        [.., Name("sound"), Symbol("."), Name("play" | "music")] => Use::Sound,
        [.., Name("hud"), Symbol("."), Name("image"), Symbol("("), _, Symbol(","), _, Symbol(",")] => Use::Texture,
        [.., Symbol("{" | "," | "."), Name(field), Symbol("=")] => match *field {
            "model" => Use::Model,
            "sound" => Use::Sound,
            "font" | "title_font" => Use::Font,
            "portrait" => Use::Texture,
            _ => Use::Unknown,
        },
        [.., Name("scene"), Symbol("."), Name("find" | "tagged" | "load")]
        | [.., Symbol(":"), Name("add_tag" | "has_tag" | "remove_tag")]
        | [.., Name("input" | "save"), Symbol("."), Name(_)]
        | [.., Symbol("==" | "~=")]
        | [.., Name("require" | "print" | "trace")] => return None,
        _ => Use::Unknown,
    })
}

fn add_value(value: &Value, strings: &mut Strings) {
    match &value.data {
        Data::Text(text) => _ = strings.insert((Use::Unknown, text.clone())),
        Data::List(items) => items.iter().for_each(|item| add_value(item, strings)),
        Data::Object(members) => members.iter().for_each(|member| add_value(&member.value, strings)),
        _ => {}
    }
}

fn add_data(data: &DataFile, strings: &mut Strings) {
    fn add(event: Event, events: &mut Events, strings: &mut Strings) -> Result<(), Fault> {
        match event {
            Event::Text(text) => _ = strings.insert((Use::Unknown, text.into())),
            Event::List => {
                while let Some((_, item)) = events.item()? {
                    add(item, events, strings)?;
                }
            }
            Event::Object => {
                while let Some((_, (_, value))) = events.member()? {
                    add(value, events, strings)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
    let mut events = data.events();
    // It was checked when it was loaded.
    _ = events.root().and_then(|(_, root)| add(root, &mut events, strings));
}
