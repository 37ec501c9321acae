//! `scene/1`, and the description of an entity that scenes and `scene.spawn` share.

use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::Library;
use super::look::{LOOK_FIELDS, LookSpec};
use super::rig::read_fade;
use super::view::{VIEW_FIELDS, View};
use crate::mesh::Aabb;
use crate::source::{Data, Document, Faults, Named, Node, Object, Spot, Value};

pub const FIELDS: &[&str] = &["veduta", "name", "entities"];
pub const ENTITY_FIELDS: &[&str] = &[
    "name",
    "kind",
    "model",
    "skins",
    "position",
    "rotation_deg",
    "scale",
    "tags",
    "parent",
    "bone",
    "visible",
    "hitbox",
    "collider",
    "anim",
    "anim_fade",
    "state",
];
/// Each part of the console reads its own fields of an entity.
pub const ENTITY_FIELD_LISTS: &[&[&str]] = &[ENTITY_FIELDS, LOOK_FIELDS];

#[derive(Debug)]
pub struct Scene {
    /// Models can be generated, so the names in a scene are looked up when it is entered.
    pub document: Arc<Document>,
    pub view: View,
    pub entities: Vec<EntitySpec>,
}

impl Scene {
    pub fn empty() -> Self {
        let document = Arc::new(Document::from_table(Value { spot: Spot(0), data: Data::Null }));
        Self { document, view: View::default(), entities: Vec::new() }
    }

    /// The error is as much of a faulty scene as could be read.
    pub fn load(document: &Arc<Document>, library: &Library, faults: &mut Faults) -> Result<Self, Box<Self>> {
        let mut scene = Self::empty();
        let checked = document.check(faults, |node| {
            let fields = node.map()?;
            fields.allow(&[FIELDS, VIEW_FIELDS]);
            fields.optional("name", Node::text);
            let entities = fields
                .optional("entities", |list| list.list(|entity| EntitySpec::read(entity, library)))
                .unwrap_or_default();
            refuse_ambiguous_parents(node, &entities);
            scene = Self { document: document.clone(), view: View::read(fields), entities };
            Some(())
        });
        if checked.is_some() { Ok(scene) } else { Err(Box::new(scene)) }
    }
}

fn refuse_ambiguous_parents(scene: Node, entities: &[EntitySpec]) {
    let mut counts = FxHashMap::<&str, usize>::default();
    entities.iter().filter_map(|entity| entity.name.as_deref()).for_each(|name| *counts.entry(name).or_default() += 1);
    for entity in entities {
        if let Some((Parent::Name(name), spot)) = &entity.parent
            && let Some(count @ 2..) = counts.get(name.as_str())
        {
            scene.error_at(*spot, format!("{count} entities are named {name:?}; give the parent a name of its own"));
        }
    }
}

#[derive(Clone, Debug)]
pub enum Parent {
    Name(String),
    Id(u64),
}

/// What an entity is solid as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collider {
    /// Its hitbox, else the box around its model at rest.
    Box,
    /// Its model's triangles at rest.
    Mesh,
}

impl Collider {
    pub const NAMES: &[(&str, Self)] = &[("box", Self::Box), ("mesh", Self::Mesh)];
}

#[derive(Clone, Debug)]
pub struct EntitySpec {
    pub name: Option<String>,
    pub kind: Option<Named>,
    pub model: Option<Named>,
    pub skins: Vec<Named>,
    pub look: LookSpec,
    pub position: DVec3,
    pub rotation_deg: DVec3,
    pub scale: DVec3,
    pub tags: Vec<String>,
    pub parent: Option<(Parent, Spot)>,
    pub bone: Option<Named>,
    pub visible: bool,
    pub hitbox: Option<Aabb>,
    pub collider: Collider,
    pub anim: Option<Named>,
    pub anim_fade: Option<f64>,
    pub state: Option<Value>,
}

impl EntitySpec {
    pub fn kind_name(&self) -> &str {
        self.kind.as_ref().map_or("static", |kind| &kind.name)
    }

    pub fn read(node: Node, library: &Library) -> Option<Self> {
        let fields = node.map()?;
        let short_rotation: &[&str] = if node.is_from_lua() { &["rotation"] } else { &[] };
        fields.allow(&[ENTITY_FIELD_LISTS, &[short_rotation]].concat());
        Some(Self {
            name: fields.optional("name", Node::name).map(Into::into),
            kind: fields.optional("kind", Node::named),
            model: fields.optional("model", Node::named),
            skins: fields.optional("skins", |skins| skins.list(Node::named)).unwrap_or_default(),
            look: LookSpec::read(fields, &library.materials, &library.particles),
            position: fields.optional("position", read_dvec3).unwrap_or_default(),
            rotation_deg: read_rotation(fields).unwrap_or_default(),
            scale: fields.optional("scale", read_scale).unwrap_or(DVec3::ONE),
            tags: fields.optional("tags", |tags| tags.list(|tag| tag.name().map(Into::into))).unwrap_or_default(),
            parent: fields.optional("parent", |node| Some((read_parent(node)?, node.spot()))),
            bone: fields.optional("bone", Node::named),
            visible: fields.optional("visible", Node::boolean).unwrap_or(true),
            hitbox: fields.optional("hitbox", read_box),
            collider: fields.optional("collider", |node| node.choice(Collider::NAMES)).unwrap_or(Collider::Box),
            anim: fields.optional("anim", Node::named),
            anim_fade: fields.optional("anim_fade", read_fade),
            state: fields.optional("state", |node| node.map().map(|_| node.value.clone())),
        })
    }
}

pub fn read_dvec3(node: Node) -> Option<DVec3> {
    node.array("numbers", |number| number.number().and(number.double())).map(DVec3::from)
}

fn read_scale(node: Node) -> Option<DVec3> {
    node.one_or_three(|number| number.number().and(number.double())).map(DVec3::from)
}

fn read_rotation(fields: Object) -> Option<DVec3> {
    match (fields.get("rotation_deg"), fields.get("rotation")) {
        (Some(_), Some(second)) => second.fail("`rotation` is another name for `rotation_deg`; give just one"),
        (long, short) => read_dvec3(long.or(short)?),
    }
}

pub fn read_parent(node: Node) -> Option<Parent> {
    match node.data() {
        Data::Entity(id) => Some(Parent::Id(*id)),
        Data::Text(name) => Some(Parent::Name(name.clone())),
        _ => node.expected(if node.is_from_lua() { "an entity or its name" } else { "an entity's name" }),
    }
}

/// `[[min], [max]]`.
pub fn read_box(node: Node) -> Option<Aabb> {
    let [min, max] = node.array("corners, [[x, y, z], [x, y, z]]", Node::vec3)?;
    if min.cmple(max).all() {
        return Some(Aabb { min, max });
    }
    node.fail(format!("the least corner comes first: write [{}, {}]", min.min(max), min.max(max)))
}
