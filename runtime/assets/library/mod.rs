//! All of a cart's assets, compiled.

mod named;
mod sources;
pub mod variants;

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::catalog::Catalog;
use super::effects::particles::Particles;
use super::manifest::Manifest;
use super::material::Material;
use super::model::{self, Model};
use super::scene::Scene;
use super::skin::Skin;
use super::sound::Sound;
use super::spelling::{NAME_MISSPELT, ScriptIndex};
use super::texture::Texture;
use super::typeface::Typeface;
use crate::source::kinds::{self, FONTS, MODELS, SOUNDS, TEXTURES};
use crate::source::{DataFile, Document, Event, Fault, Faults, Files, Spot, nearest};
pub use named::reads_data;
pub use sources::Sources;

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
    pub fonts: Catalog<Typeface>,
    /// JSON files that are no asset.
    pub data: Catalog<DataFile>,
    /// Only the tools read these.
    pub scenarios: Vec<Arc<Document>>,
    pub scripts: Arc<ScriptIndex>,
    /// The messages of the typos that loading found, which play need not repeat.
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
            fonts: Catalog::new("font"),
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
        library.fonts.defer(sources.with_extension(FONTS.if_named), &sources.decoder(Typeface::decode));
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

    /// Reads the files that have to be named and are, in `cart.json` too, and then checks the scripts' spelling.
    pub fn finish(&mut self, files: &Files, manifest: &Manifest, faults: &mut Faults) {
        self.read_named(files, manifest, faults);
        faults.add(self.check_spelling(files));
    }

    fn note_unread(&mut self, files: &Files) {
        let unread = files.paths().iter().filter(|path| !kinds::is_loaded(path)).cloned().collect();
        self.textures.note_unread(&TEXTURES.listed(), &unread);
        self.sounds.note_unread(&SOUNDS.listed(), &unread);
        self.fonts.note_unread(&FONTS.listed(), &unread);
        self.models.note_unread(&MODELS.listed(), &unread);
        self.data.note_unread(".json", &unread);
        self.scenes.note_unread("a \"scene/1\" .json file", &unread);
        self.skins.note_unread("a \"skin/1\" .json file", &unread);
        self.particles.note_unread("a \"particles/1\" .json file", &unread);
    }

    /// Files that look like assets but don't say so. They are data, which is a typo unless a script reads data.
    fn note_unmarked(&mut self, sources: &Sources, faults: &mut Faults) {
        let reads_data = LazyCell::new(|| reads_data(sources.files));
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

/// A field such as `"vedtua": "sound/1"`, which leaves an asset as data.
fn misspelt_format_key(data: &DataFile, key: &str, spot: Spot, value: &str) -> Option<Fault> {
    FORMATS.contains(&value).then(|| nearest(key, ["veduta"]))??;
    let message = format!("{key:?} does not mark this file as an asset; did you mean \"veduta\"?");
    Some(Fault { path: key.into(), ..data.fault(spot, message) }.lint(NAME_MISSPELT))
}
