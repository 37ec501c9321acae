//! `scene/1`, and the description of an entity that scenes and `scene.spawn` share.

pub mod body;
pub mod light;
pub mod look;
pub mod picture;
pub mod view;

use std::sync::Arc;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::Library;
use super::effects::EmitterFields;
use super::rig::read_fade;
use crate::mesh::Aabb;
use crate::source::types::*;
use crate::source::{Data, Document, Faults, Fields, Named, Node, Spot, Table, Value, fields, rotation, schema};
use body::{BodySpec, body};
use look::{LookFields, LookSpec};
use view::{View, ViewFields};

fields! {
    struct SceneFields("scene/1") {
        /// A note for readers: a scene goes by its file's name.
        name: &'a str = text();
        /// Made in this order.
        entities: Node<'a> = raw(|| schema::list(schema::object(ENTITY)));
    }

    struct EntityFields {
        /// For scene.find, parents and scenarios.
        name: &'a str = name();
        /// Its behaviour, from `kinds`. Default static.
        kind: Named = named();
        /// A model's name.
        model: Named = named();
        /// The skins that it wears, bottom first.
        skins: Vec<Named> = list(named()), default Vec::new();
        /// In metres, from its parent.
        position: DVec3 = dvec3(), default DVec3::ZERO;
        /// Degrees about x, y and z; z turns first, then x, then y.
        rotation | rotation_deg: DVec3 = rotation(dvec3()), default DVec3::ZERO;
        /// One number, or one for each axis.
        scale: DVec3 = one_or_three(precise(number())).map(DVec3::from).displayed(), default DVec3::ONE;
        /// For scene.tagged, solids and queries.
        tags: Vec<String> = list(name().map(String::from)), default Vec::new();
        /// The entity that it moves with.
        parent: Located<'a, Parent> = custom(read_parent, schema::name).located();
        /// The bone of its parent that it rides.
        bone: Named = named();
        /// Whether it is drawn.
        visible: bool = flag(), default true;
        /// The box by which it touches things. Default: the model's at rest.
        hitbox: Aabb = corners();
        /// What is solid: its box, a sphere or capsule in that, or its model's convex hull or triangles at rest.
        collider: Collider = choice(Collider::NAMES), default Collider::Box;
        /// Makes it a rigid body, which falls and tumbles.
        body: Located<'a, Arc<BodySpec>> = body().located();
        /// The clip that it starts with.
        anim: Named = named();
        /// Seconds over which one clip blends into the next.
        anim_fade: f64 = custom(read_fade, schema::non_negative);
        /// The cart's own values.
        state: Value = any_object().map(|state| state.node.value.clone());
    }
}

pub const SCENE: &[Table] = &[SceneFields::TABLE, ViewFields::TABLE];
pub const ENTITY: &[Table] = &[EntityFields::TABLE, LookFields::TABLE, EmitterFields::TABLE];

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
            let object = node.map()?;
            object.allow(SCENE);
            let fields = SceneFields::from_object(object);
            fields.name();
            let entities =
                fields.entities().and_then(|list| list.list(|entity| EntitySpec::read(entity, library, &[])));
            let entities = entities.unwrap_or_default();
            refuse_ambiguous_parents(node, &entities);
            scene = Self { document: document.clone(), view: View::read(object), entities };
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
    /// The largest sphere in that box.
    Sphere,
    /// The largest capsule in that box, along its longest side.
    Capsule,
    /// The convex hull of its model at rest.
    Hull,
    /// Its model's triangles at rest.
    Mesh,
}

impl Collider {
    pub const NAMES: &[(&str, Self)] = &[
        ("box", Self::Box),
        ("sphere", Self::Sphere),
        ("capsule", Self::Capsule),
        ("hull", Self::Hull),
        ("mesh", Self::Mesh),
    ];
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
    pub body: Option<(Arc<BodySpec>, Spot)>,
    pub anim: Option<Named>,
    pub anim_fade: Option<f64>,
    pub state: Option<Value>,
}

impl EntitySpec {
    pub fn kind_name(&self) -> &str {
        self.kind.as_ref().map_or("static", |kind| &kind.name)
    }

    /// `more` are fields that it may also have, which the caller reads.
    pub fn read(node: Node, library: &Library, more: &[Table]) -> Option<Self> {
        let object = node.map()?;
        object.allow(&[ENTITY, more].concat());
        let fields = EntityFields::from_object(object);
        Some(Self {
            name: fields.name().map(Into::into),
            kind: fields.kind(),
            model: fields.model(),
            skins: fields.skins(),
            look: LookSpec::read(object, &library.materials, &library.particles),
            position: fields.position(),
            rotation_deg: fields.rotation(),
            scale: fields.scale(),
            tags: fields.tags(),
            parent: fields.parent().map(|(parent, node)| (parent, node.spot())),
            bone: fields.bone(),
            visible: fields.visible(),
            hitbox: fields.hitbox(),
            collider: fields.collider(),
            body: fields.body().map(|(body, node)| (body, node.spot())),
            anim: fields.anim(),
            anim_fade: fields.anim_fade(),
            state: fields.state(),
        })
    }
}

fn dvec3<'a>() -> impl Type<'a, DVec3> {
    array::<f64, 3>("numbers", precise(number())).map(DVec3::from).displayed()
}

pub fn read_dvec3(node: Node) -> Option<DVec3> {
    dvec3().read(node)
}

pub fn read_rotation(node: Node) -> Option<DVec3> {
    rotation(dvec3()).read(node)
}

pub fn read_parent(node: Node) -> Option<Parent> {
    match node.data() {
        Data::Entity(id) => Some(Parent::Id(*id)),
        Data::Text(name) => Some(Parent::Name(name.clone())),
        _ => node.expected(if node.is_from_lua() { "an entity or its name" } else { "an entity's name" }),
    }
}

/// `[[min], [max]]`.
pub fn corners<'a>() -> impl Type<'a, Aabb> {
    array::<Vec3, 2>("corners, [[x, y, z], [x, y, z]]", vec3()).then(|[min, max], node| {
        if min.cmple(max).all() {
            return Some(Aabb { min, max });
        }
        node.fail(format!("the least corner comes first: write [{}, {}]", min.min(max), min.max(max)))
    })
}

pub fn read_box(node: Node) -> Option<Aabb> {
    corners().read(node)
}
