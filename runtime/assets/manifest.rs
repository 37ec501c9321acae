//! `cart.json`: what a cart says about itself.

use super::scene::read_box;
use crate::mesh::Aabb;
use crate::source::{Faults, Files, Named, Node, limits};

pub const FILE: &str = "cart.json";
pub const FIELDS: &[&str] = &["veduta", "title", "id", "api", "resolution", "tick_rate", "scene", "bounds"];
/// The newest Lua API that this console has.
const API: u32 = 1;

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
    /// Where entities may be, for the `within_bounds` invariant.
    pub bounds: Option<Aabb>,
}

impl Manifest {
    pub fn named(name: &str) -> Self {
        let (title, id) = (name.into(), name.into());
        Self { title, id, has_id: false, resolution: [320, 240], tick_rate: 60, scene: None, bounds: None }
    }

    /// `find_scene` says what is wrong with a scene's name, if anything. A faulty file gives the defaults.
    pub fn load(files: &Files, find_scene: impl Fn(&str) -> Result<(), String>, faults: &mut Faults) -> Self {
        let defaults = Self::named(files.name());
        let document = files.find(FILE).and_then(|path| faults.keep(files.read_json(path)));
        document.and_then(|document| document.check(faults, |node| defaults.read(node, find_scene))).unwrap_or(defaults)
    }

    fn read(&self, node: Node, find_scene: impl Fn(&str) -> Result<(), String>) -> Option<Self> {
        // A later console's fields would only bury the one fault that matters.
        if let Some(api) = node.map()?.get("api")
            && let wanted = api.integer(1..=u32::MAX)?
            && wanted > API
        {
            return api
                .fail(format!("this cart needs api {wanted}, and this console has api {API}; update the console"));
        }
        let fields = node.object(FIELDS)?;
        fields.optional("veduta", |node| node.choice(&[("cart/1", ())]));
        let id = fields.optional("id", read_id);
        let side = |node: Node| node.integer(1..=limits::IMAGE_SIDE);
        let scene = fields.optional("scene", |node| {
            let Named { name, .. } = node.named()?;
            // Writing out the default is no fault in a cart that has no scenes.
            node.accept(
                find_scene(&name)
                    .map(|()| Some(name.clone()))
                    .or_else(|why| (name == "main").then_some(None).ok_or(why)),
            )?
        });
        Some(Self {
            title: fields.optional("title", Node::text).unwrap_or(&self.title).into(),
            has_id: id.is_some(),
            id: id.unwrap_or(&self.id).into(),
            resolution: fields.optional("resolution", |node| node.array("numbers", side)).unwrap_or(self.resolution),
            tick_rate: fields.optional("tick_rate", |node| node.integer(1..=1000)).unwrap_or(self.tick_rate),
            scene,
            bounds: fields.optional("bounds", read_box),
        })
    }
}

fn read_id<'a>(node: Node<'a>) -> Option<&'a str> {
    let id = node.name()?;
    let is_path = id.contains(['/', '\\']) || id.chars().all(|c| c == '.') || id.chars().any(char::is_control);
    if is_path { node.expected("a plain name, not a path: it names the cart's save folder") } else { Some(id) }
}
