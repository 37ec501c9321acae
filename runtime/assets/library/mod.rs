//! All of a cart's assets, compiled.

mod named;

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::catalog::{Catalog, Reader};
use super::manifest;
use super::material::Material;
use super::model::{self, Model};
use super::particles::Particles;
use super::scene::Scene;
use super::skin::Skin;
use super::sound::Sound;
use super::spelling::{NAME_MISSPELT, ScriptIndex};
use super::texture::Texture;
use crate::source::kinds::{self, MODELS, SOUNDS, TEXTURES};
use crate::source::{DataFile, Document, Event, Fault, Faults, Files, JsonFile, Node, Spot, extension, nearest};

/// The `"veduta"` field of each kind of JSON asset.
pub const FORMATS: [&str; 8] =
    ["cart/1", "material/1", "model/1", "particles/1", "scenario/1", "scene/1", "skin/1", "sound/1"];

#[derive(Clone, Debug)]
pub struct Library {
    pub textures: Catalog<Texture>,
    pub materials: Catalog<Material>,
    pub particles: Catalog<Particles>,
    pub models: Catalog<Model>,
    pub skins: Catalog<Skin>,
    pub scenes: Catalog<Scene>,
    /// By path, as far as each could be read.
    pub faulty_scenes: Vec<(String, Arc<Scene>)>,
    pub sounds: Catalog<Sound>,
    /// JSON files that are no asset.
    pub data: Catalog<DataFile>,
    /// Only the tools read these.
    pub scenarios: Vec<Arc<Document>>,
    pub scripts: Arc<ScriptIndex>,
    /// The messages of the slips that loading found, which play need not repeat.
    pub reported: Arc<BTreeSet<String>>,
}

impl Default for Library {
    fn default() -> Self {
        Self {
            textures: Catalog::new("texture"),
            materials: Catalog::new("material"),
            particles: Catalog::new("particle effect"),
            models: Catalog::new("model"),
            skins: Catalog::new("skin"),
            scenes: Catalog::new("scene"),
            faulty_scenes: Vec::new(),
            sounds: Catalog::new("sound"),
            data: Catalog::new("data file"),
            scenarios: Vec::new(),
            scripts: Arc::default(),
            reported: Arc::default(),
        }
    }
}

impl Library {
    /// Loads all that it can, each kind after those that it names, and adds the rest to `faults`.
    /// [`Self::finish`] must follow.
    pub fn load(files: &Arc<Files>, faults: &mut Faults) -> Self {
        let mut library = Self::default();
        let sources = Sources::read(files, faults);
        library.note_unread(files);
        let (picture, recording) = (sources.decoder(Texture::decode), sources.decoder(Sound::decode));
        sources.with_extension(TEXTURES.always).for_each(|path| library.textures.add_file(path, picture(path, faults)));
        // A model's coordinates follow a picture as it is stored, so models don't share the photos that are turned upright.
        let model_textures = library.textures.clone();
        library.textures.defer(sources.with_extension(TEXTURES.if_named), &sources.decoder(Texture::decode_upright));
        sources.with_extension(SOUNDS.always).for_each(|path| library.sounds.add_file(path, recording(path, faults)));
        for (path, document) in sources.of_format("sound/1") {
            library.sounds.add_file(path, document.check(faults, Sound::read).map(Arc::new));
        }
        library.sounds.defer(sources.with_extension(SOUNDS.if_named), &recording);
        for (path, document) in sources.of_format("material/1") {
            let material = document.check(faults, |node| Material::read(node, &library.textures));
            library.materials.add_file(path, material.map(Arc::new));
        }
        for (path, document) in sources.of_format("particles/1") {
            library.particles.add_file(path, document.check(faults, Particles::read).map(Arc::new));
        }
        library.note_unmarked(&sources, faults);
        model::load(&sources, model_textures, &mut library, faults);
        for (path, document) in sources.of_format("skin/1") {
            library
                .skins
                .add_file(path, Skin::read(document, &library.materials, &library.particles, faults).map(Arc::new));
        }
        for (path, document) in sources.of_format("scene/1") {
            let scene = Scene::load(document, &library, faults);
            let scene = scene.map_err(|part| library.faulty_scenes.push((path.into(), part.into())));
            library.scenes.add_file(path, scene.ok().map(Arc::new));
        }
        sources.data.iter().for_each(|(path, data)| library.data.add_file(path, Some(data.clone())));
        library.scenarios = sources.of_format("scenario/1").map(|(_, document)| document.clone()).collect();
        library
    }

    /// Reads the files that have to be named and are, `included` among them, and then checks the scripts' spelling.
    pub fn finish(&mut self, files: &Files, included: &[String], faults: &mut Faults) {
        self.read_named(files, included, faults);
        faults.add(self.check_spelling(files));
    }

    fn note_unread(&mut self, files: &Files) {
        let unread = files.paths().iter().filter(|path| !kinds::is_loaded(path)).cloned().collect();
        self.textures.note_unread(&TEXTURES.listed(), &unread);
        self.sounds.note_unread(&SOUNDS.listed(), &unread);
        self.models.note_unread(&MODELS.listed(), &unread);
        self.data.note_unread(".json", &unread);
        self.scenes.note_unread("a \"scene/1\" .json file", &unread);
        self.skins.note_unread("a \"skin/1\" .json file", &unread);
        self.particles.note_unread("a \"particles/1\" .json file", &unread);
    }

    /// Files that look like assets but don't say so. They are data, which is a slip unless a script reads data.
    fn note_unmarked(&mut self, sources: &Sources, faults: &mut Faults) {
        let reads_data = LazyCell::new(|| sources.files.scripts().any(|script| script.contains("cart.data")));
        for (path, data) in &sources.data {
            let (mut keys, mut source) = (Vec::new(), None);
            for (key, spot, value) in data.fields() {
                match (&*key, value) {
                    ("entities" | "slot" | "parts", _) => keys.push(key),
                    ("source", Event::Text(text)) => source = Some(text),
                    (_, Event::Text(text)) => faults.0.extend(misspelt_format_key(data, &key, spot, &text)),
                    _ => {}
                }
            }
            let has = |key: &str| keys.contains(&key.into());
            let (kind, list) = match source {
                Some(file) if MODELS.has(&file) => ("model", &mut self.models.unmarked),
                _ if has("entities") => ("scene", &mut self.scenes.unmarked),
                _ if has("slot") && has("parts") => ("skin", &mut self.skins.unmarked),
                _ if has("parts") => ("model", &mut self.models.unmarked),
                _ => continue,
            };
            list.push(path.to_string());
            if !*reads_data {
                let message = format!("nothing reads this file; to make it a {kind}, add \"veduta\": \"{kind}/1\"");
                faults.add(Fault::in_file(path, message).warning());
            }
        }
    }
}

/// A cart's files, with the JSON ones parsed.
pub struct Sources<'a> {
    pub files: &'a Arc<Files>,
    documents: Vec<(&'a str, Arc<Document>)>,
    /// The JSON files that are the cart's own data.
    data: Vec<(&'a str, Arc<DataFile>)>,
}

impl<'a> Sources<'a> {
    fn read(files: &'a Arc<Files>, faults: &mut Faults) -> Self {
        let mut sources = Self { files, documents: Vec::new(), data: Vec::new() };
        for path in sources.with_extension(&["json"]).filter(|path| Some(*path) != files.find(manifest::FILE)) {
            let Some(bytes) = faults.keep(files.read(path)) else { continue };
            match faults.keep(JsonFile::parse(path, &bytes)) {
                Some(JsonFile::Asset(document)) if faults.keep(check_format(&document)).is_some() => {
                    sources.documents.push((path, Arc::new(document)))
                }
                Some(JsonFile::Data(data)) => sources.data.push((path, Arc::new(data))),
                _ => {}
            }
        }
        sources
    }

    pub fn of_format(&self, format: &'static str) -> impl Iterator<Item = (&'a str, &Arc<Document>)> {
        let all = self.documents.iter().map(|(path, document)| (*path, document));
        all.filter(move |(_, document)| document.format() == Some(format))
    }

    /// The reader of a binary asset, whose faults name its file.
    fn decoder<T: 'static>(&self, decode: fn(&[u8]) -> Result<T, String>) -> Reader<T> {
        let files = self.files.clone();
        Arc::new(move |path: &str, faults: &mut Faults| {
            let asset = files.read(path).and_then(|bytes| decode(&bytes).map_err(|why| Fault::in_file(path, why)));
            faults.keep(asset).map(Arc::new)
        })
    }

    pub fn with_extension(&self, extensions: &'static [&str]) -> impl Iterator<Item = &'a str> + use<'a> {
        self.files.paths().iter().map(String::as_str).filter(|path| extensions.contains(&extension(path).as_str()))
    }
}

/// A field such as `"vedtua": "sound/1"`, which leaves an asset as data.
fn misspelt_format_key(data: &DataFile, key: &str, spot: Spot, value: &str) -> Option<Fault> {
    FORMATS.contains(&value).then(|| nearest(key, ["veduta"]))??;
    let message = format!("{key:?} does not mark this file as an asset; did you mean \"veduta\"?");
    Some(Fault { path: key.into(), ..data.fault(spot, message) }.lint(NAME_MISSPELT))
}

fn check_format(document: &Document) -> Result<(), Faults> {
    let is_known = document.format().is_some_and(|format| FORMATS[1..].contains(&format));
    if is_known {
        return Ok(());
    }
    document.read(|root| root.map()?.required("veduta", refuse_format))
}

fn refuse_format(node: Node) -> Option<()> {
    let format = node.text()?;
    let kind = |format: &str| format.split_once('/').map(|(kind, _)| kind.to_owned());
    match FORMATS.iter().find(|known| kind(known) == kind(format)) {
        Some(known) if *known == format => node.fail("this belongs in cart.json, beside main.lua; move it there"),
        Some(known) => {
            node.fail(format!("this console reads {known:?}, not {format:?}; update the console, or write that"))
        }
        None => node.choice(&FORMATS.map(|known| (known, ()))),
    }
}
