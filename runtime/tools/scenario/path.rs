//! What an expectation can read of an entity.

use std::str::FromStr;

use glam::DVec3;
use serde_json::{Value, json};

use crate::assets::spelling::Category;
use crate::game::Game;
use crate::source::{as_written, schema, suggest};
use crate::world::{EntityRef, Transforms, World};

/// The kind of value that a path gives, so that comparing it with another kind is refused before it can pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A string or nil.
    Name,
    Flag,
    Number,
    Vector,
    /// Strings whose order doesn't count.
    Set,
    /// Strings in order.
    List,
    Any,
}

type Reader = fn(&mut World, EntityRef) -> Value;

/// Every path but those that start with `bones.`, `morphs.` or `state.`.
const PATHS: &[(&str, Kind, Reader)] = &[
    ("anim", Kind::Name, |world, entity| json!(clip(world, entity))),
    ("anim_done", Kind::Flag, |world, entity| world.animator(entity).is_done().into()),
    ("anim_state", Kind::Name, |world, entity| world.anim_state(entity).map(|name| &**name).into()),
    ("anim_time", Kind::Number, |world, entity| world.animator(entity).time().into()),
    ("position", Kind::Vector, |world, entity| vector(world.entities[entity].transform().position)),
    ("world_position", Kind::Vector, |world, entity| vector(world.world_position(entity))),
    ("rotation", Kind::Vector, |world, entity| vector(world.entities[entity].transform().rotation_deg)),
    ("rotation_deg", Kind::Vector, |world, entity| vector(world.entities[entity].transform().rotation_deg)),
    ("scale", Kind::Vector, |world, entity| vector(world.entities[entity].transform().scale)),
    ("aabb.min", Kind::Vector, |world, entity| vector(world.bounds(entity).min.into())),
    ("aabb.max", Kind::Vector, |world, entity| vector(world.bounds(entity).max.into())),
    ("velocity", Kind::Vector, |world, entity| world.velocity(entity).map_or(Value::Null, vector)),
    ("spin", Kind::Vector, |world, entity| world.spin(entity).map_or(Value::Null, vector)),
    ("asleep", Kind::Flag, |world, entity| world.is_asleep(entity).ok().into()),
    ("visible", Kind::Flag, |world, entity| world.entities[entity].visible.into()),
    ("alive", Kind::Flag, |world, entity| world.entities.is_alive(entity).into()),
    ("tags", Kind::Set, |world, entity| world.entities[entity].tags().iter().map(|tag| &**tag).collect()),
    ("kind", Kind::Name, |world, entity| world.entities[entity].kind().into()),
    ("model", Kind::Name, |world, entity| world.entities[entity].model().into()),
    ("material", Kind::Name, |world, entity| {
        world.entities[entity].look.material.as_ref().map(|it| it.to_string()).into()
    }),
    ("parent", Kind::Any, parent),
    ("bone", Kind::Name, |world, entity| world.entities[entity].bone().into()),
    ("skins", Kind::List, |world, entity| world.entities[entity].skins().collect()),
    ("parts", Kind::Set, |world, entity| world.parts(entity).into()),
];

/// That of a `path`.
pub(super) fn path_schema() -> Value {
    let with_components = |&(path, kind, _): &(&str, Kind, _)| {
        let axes = ["x", "y", "z"].into_iter().filter(move |_| kind == Kind::Vector);
        [path.to_owned()].into_iter().chain(axes.map(|axis| format!("{path}.{axis}"))).collect::<Vec<_>>()
    };
    let listed: Vec<String> = PATHS.iter().flat_map(with_components).collect();
    let prefixed = json!({ "type": "string", "pattern": "^(bones|morphs|state)\\.." });
    schema::either([schema::words(listed.iter().map(String::as_str)), prefixed])
}

pub(super) fn clip(world: &World, entity: EntityRef) -> Option<&str> {
    world.animator(entity).name().map(|name| &**name)
}

fn vector(vector: DVec3) -> Value {
    json!(vector.to_array())
}

/// Its name, or its id if it has none.
fn parent(world: &mut World, entity: EntityRef) -> Value {
    let name = |parent: EntityRef| world.entities[parent].name().map_or(parent.id.into(), |name| json!(**name));
    world.entities[entity].parent().map_or(Value::Null, name)
}

/// `position.y` as `position` and 1.
fn split_component(text: &str) -> Option<(&str, usize)> {
    let (vector, axis) = text.rsplit_once('.')?;
    Some((vector, ["x", "y", "z"].iter().position(|&known| known == axis)?))
}

#[derive(Clone, Debug)]
pub struct Path {
    pub text: String,
    pub kind: Kind,
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
    Field(Reader, Option<usize>),
    Bone(String),
    Morph(String),
    State(Vec<String>),
}

impl FromStr for Path {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let listed = |name: &str| PATHS.iter().find(|(known, ..)| *known == name);
        let component = split_component(text).and_then(|(name, axis)| Some((listed(name)?, axis)));
        let (kind, source) = match (listed(text), component, text.split_once('.')) {
            (Some(&(_, kind, read)), ..) => (kind, Source::Field(read, None)),
            (_, Some((&(_, Kind::Vector, read), axis)), _) => (Kind::Number, Source::Field(read, Some(axis))),
            (.., Some(("bones", bone))) if !bone.is_empty() => {
                (if split_component(bone).is_some() { Kind::Any } else { Kind::Vector }, Source::Bone(bone.into()))
            }
            (.., Some(("morphs", morph))) if !morph.is_empty() => (Kind::Number, Source::Morph(morph.into())),
            (.., Some(("state", keys))) if !keys.split('.').any(str::is_empty) => {
                (Kind::Any, Source::State(keys.split('.').map(Into::into).collect()))
            }
            _ => {
                let stem = split_component(text).map_or(text, |(vector, _)| vector);
                let names =
                    ["bones.<name>", "morphs.<name>", "state.<key>"].into_iter().chain(PATHS.iter().map(|path| path.0));
                return Err(format!("unknown path {text:?}{}", suggest(stem, names)));
            }
        };
        Ok(Self { text: text.into(), kind, source })
    }
}

impl Path {
    /// Whether a failure is better understood with the ticks at which the clip changed.
    pub fn is_about_clips(&self) -> bool {
        matches!(self.text.trim_start_matches("state."), "anim" | "anim_done" | "anim_state" | "anim_time")
    }

    /// What a string that it is compared with names.
    pub fn names_in<'a>(&self, value: &'a str) -> Vec<(Category, &'a str)> {
        let category = match (self.text.as_str(), value.split_once(':')) {
            ("parts", Some((part, variant))) => return vec![(Category::Part, part), (Category::Variant, variant)],
            ("parts", None) => Category::Part,
            ("anim", _) => Category::Clip,
            ("anim_state", _) => Category::State,
            ("tags", _) => Category::Tag,
            ("kind", _) => Category::Kind,
            ("model", _) => Category::Model,
            ("material", _) if value.starts_with('#') => return Vec::new(),
            ("material", _) => Category::Material,
            ("parent", _) => Category::Entity,
            ("bone", _) => Category::Bone,
            ("skins", _) => Category::Skin,
            _ => Category::Text,
        };
        vec![(category, value)]
    }

    /// The value, or why there is none.
    pub fn read(&self, game: &Game, entity: EntityRef) -> Result<Value, String> {
        if matches!(self.text.split('.').next(), Some("velocity" | "spin" | "asleep")) {
            // For the reason why it has none.
            game.world_mut().velocity(entity)?;
        }
        let value = match &self.source {
            Source::State(keys) => return state(game, entity, keys),
            Source::Bone(name) => bone(&mut game.world_mut(), entity, name)?,
            Source::Morph(name) => as_written(game.world_mut().morph_weight(entity, name)?).into(),
            Source::Field(read, None) => read(&mut game.world_mut(), entity),
            Source::Field(read, Some(axis)) => read(&mut game.world_mut(), entity)[*axis].take(),
        };
        // JSON has null where a number is not finite.
        let is_lost = value.as_array().is_some_and(|parts| parts.contains(&Value::Null))
            || value.is_null() && (self.kind == Kind::Number || matches!(self.source, Source::Bone(_)));
        if is_lost { Err("it is not finite".into()) } else { Ok(value) }
    }
}

/// A bone may itself be named `root.x`, so the whole name is tried first.
fn bone(world: &mut World, entity: EntityRef, name: &str) -> Result<Value, String> {
    let mut position = |name: &str| -> Result<Value, String> {
        let bone = world.bone_named(entity, name)?;
        Ok(vector(world.bone_frame(entity, bone).translation))
    };
    position(name)
        .or_else(|why| split_component(name).ok_or(why).and_then(|(name, axis)| Ok(position(name)?[axis].take())))
}

fn state(game: &Game, entity: EntityRef, keys: &[String]) -> Result<Value, String> {
    let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
    let at = |keys| game.script.state(entity, keys).map_err(|faults| faults.to_string());
    match (at(&keys)?, &keys[..]) {
        (Some(value), _) => Ok(value),
        (None, [name @ ("anim" | "anim_done" | "anim_state")]) => name.parse::<Path>()?.read(game, entity),
        (None, _) => {
            let is_there = |depth: &usize| !matches!(at(&keys[..*depth]), Ok(None));
            let depth = (1..keys.len()).take_while(is_there).count();
            let known = match at(&keys[..depth]) {
                Ok(Some(Value::Object(fields))) => suggest(keys[depth], fields.keys()),
                _ => String::new(),
            };
            Err(format!("{} has no key {:?}{known}", [&["state"], &keys[..depth]].concat().join("."), keys[depth]))
        }
    }
}
