//! `cart.json`: what a cart says about itself.

use std::sync::Arc;

use glob::{MatchOptions, Pattern};

use super::buttons::Buttons;
use super::scene::corners;
use super::{Library, typeface};
use crate::mesh::Aabb;
use crate::source::types::*;
use crate::source::{Faults, Fields, Files, Node, composed, fields, kinds, limits, schema};

pub const FILE: &str = "cart.json";
/// The newest Lua API that this console has.
const API: u32 = 1;

fields! {
    pub struct ManifestFields("cart/1") {
        /// Shown on the window. Default: the folder's name.
        title: &'a str = text();
        /// Names the cart's save folder, so keep it unique. Default: the folder's name.
        id: &'a str = name().then(refuse_path);
        /// The version of the Lua API that the cart needs.
        api: u32 = custom(read_api, || schema::integer(1, API));
        /// The frame's width and height.
        resolution: [u32; 2] = array::<u32, 2>("numbers", integer(1, limits::IMAGE_SIDE)), default [320, 240];
        /// Ticks in a second.
        tick_rate: u32 = integer(1, 1000), default 60;
        /// The first scene. Default: main, else the only one.
        scene: Located<'a, &'a str> = name().located();
        /// By name: buttons to add, and standard ones to rebind.
        buttons: Buttons = custom(Buttons::read, Buttons::schema);
        /// Where entities may be, for the within_bounds invariant.
        bounds: Aabb = corners();
        /// The HUD's font, then those that stand in for the glyphs that a font lacks. Default: the built-in font.
        fonts: Vec<Located<'a, &'a str>> = list(name().located()), default Vec::new();
        /// Pixels to the em, for text in the cart's fonts that gives no size.
        font_size: f32 = within(1.0, typeface::LARGEST as f64), default 12.0;
        /// The address of a `console serve`, such as "wss://play.example.com". The player's menu then offers to play online.
        server: String = text().then(read_server);
        /// Patterns, such as "music/*.mp3", for the files to read and pack although no string in the cart names them.
        include: Vec<Located<'a, &'a str>> = list(name().located()), default Vec::new();
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    pub title: String,
    /// Names the cart's save folder.
    pub id: String,
    /// False when `id` is only the folder's name.
    pub has_id: bool,
    pub resolution: [u32; 2],
    pub tick_rate: u32,
    pub scene: Option<String>,
    pub buttons: Arc<Buttons>,
    /// Where entities may be, for the `within_bounds` invariant.
    pub bounds: Option<Aabb>,
    /// The default font and its fallbacks.
    pub fonts: Vec<String>,
    pub font_size: f32,
    /// The paths of the files that `include` covers.
    pub included: Vec<String>,
    /// Where its rooms are.
    pub server: Option<String>,
}

impl Manifest {
    /// That of a cart with no `cart.json`, in a folder of this name.
    pub fn named(name: &str) -> Self {
        Self::from_fields(ManifestFields::default(), name)
    }

    /// Its names are looked up in `library`. A faulty file gives the defaults.
    pub fn load(files: &Files, library: &Library, faults: &mut Faults) -> Self {
        let document = files.find(FILE).and_then(|path| faults.keep(files.read_json(path)));
        let read = |node: Node| Self::read(node, files, library);
        document.and_then(|document| document.check(faults, read)).unwrap_or_else(|| Self::named(files.name()))
    }

    fn read(node: Node, files: &Files, library: &Library) -> Option<Self> {
        let object = node.map()?;
        let fields = ManifestFields::from_object(object);
        // A later console's fields would only bury the one fault that matters.
        if fields.api.is_some() {
            fields.api()?;
        }
        object.allow(&[ManifestFields::TABLE]);
        ManifestFields::TABLE.check_format(object);
        let scene = fields.scene().and_then(|(name, node)| match library.scenes.path(name) {
            Ok(_) => Some(name.into()),
            // Writing out the default is no fault in a cart that has no scenes.
            Err(_) if name == "main" => None,
            Err(why) => node.fail(why),
        });
        let included = fields.include().into_iter().filter_map(|(pattern, node)| covered(pattern, node, files));
        let font = |(name, node): (&str, Node)| node.accept(library.fonts.path(name)).map(|_| name.to_owned());
        let fonts = fields.fonts().into_iter().filter_map(font).collect();
        Some(Self { scene, fonts, included: included.flatten().collect(), ..Self::from_fields(fields, files.name()) })
    }

    fn from_fields(fields: ManifestFields, folder: &str) -> Self {
        let id = fields.id();
        Self {
            title: fields.title().unwrap_or(folder).into(),
            id: id.unwrap_or(folder).into(),
            has_id: id.is_some(),
            resolution: fields.resolution(),
            tick_rate: fields.tick_rate(),
            scene: None,
            buttons: Arc::new(fields.buttons().unwrap_or_default()),
            bounds: fields.bounds(),
            fonts: Vec::new(),
            font_size: fields.font_size(),
            included: Vec::new(),
            server: fields.server(),
        }
    }
}

/// The files that the console reads and a pattern covers. As in a `.gitignore`, a folder covers all that is in it, and a
/// pattern with no `/` holds in every folder.
fn covered(written: &str, node: Node, files: &Files) -> Option<Vec<String>> {
    let text = composed(written).replace('\\', "/");
    let text = text.trim_end_matches('/');
    let text =
        if text.contains('/') { text.trim_start_matches("./").trim_start_matches('/') } else { &format!("**/{text}") };
    let pattern =
        Pattern::new(text).map_err(|error| format!("this is not a pattern such as \"music/*.mp3\": {}", error.msg));
    let pattern = node.accept(pattern)?;
    let options = MatchOptions { case_sensitive: false, require_literal_separator: true, ..MatchOptions::default() };
    let covers = |path: &str| {
        let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        pattern.matches_with(path, options) || folders.any(|folder| pattern.matches_with(folder, options))
    };
    let paths: Vec<_> =
        files.paths().iter().filter(|path| kinds::is_loaded(path) && covers(&composed(path))).cloned().collect();
    if paths.is_empty() {
        node.warn("FIELD_UNUSED", "this covers no file that the console reads; write a path such as \"music/*.mp3\"");
    }
    Some(paths)
}

fn read_api(node: Node) -> Option<u32> {
    match node.integer(1..=u32::MAX)? {
        wanted if wanted > API => {
            node.fail(format!("this cart needs api {wanted}, and this console has api {API}; update the console"))
        }
        wanted => Some(wanted),
    }
}

fn read_server(address: &str, node: Node) -> Option<String> {
    let rest = address.strip_prefix("wss://").or_else(|| address.strip_prefix("ws://"));
    match rest.filter(|rest| !rest.is_empty() && !rest.contains(|it: char| it.is_whitespace() || "?#".contains(it))) {
        Some(_) => Some(address.trim_end_matches('/').into()),
        None => node.expected("an address such as \"wss://play.example.com\" or \"ws://127.0.0.1:8000\""),
    }
}

fn refuse_path<'a>(id: &'a str, node: Node) -> Option<&'a str> {
    let is_path = id.contains(['/', '\\']) || id.chars().all(|c| c == '.') || id.chars().any(char::is_control);
    if is_path { node.expected("a plain name, not a path: it names the cart's save folder") } else { Some(id) }
}
