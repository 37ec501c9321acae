//! What an expectation asks, and whether that holds in a game.

use std::fmt;

use serde_json::Value;

use super::compare::{Comparison, Operator};
use super::path::{Kind, Path};
use super::readings::{CameraPath, HudCheck, SavePath};
use crate::assets::spelling::Category;
use crate::game::Game;
use crate::source::nearest;
use crate::world::{EntityRef, World};

#[derive(Clone, Debug)]
pub(super) enum Check {
    /// All hold at once.
    Values(Vec<ValueCheck>),
    Hud(HudCheck),
    Trace(TraceCheck),
    /// The golden's path from the scenario's folder.
    Frame(String),
}

impl Check {
    /// The names whose absence would make it pass.
    pub fn absent_names(&self) -> Vec<(Category, &str)> {
        match self {
            Self::Trace(TraceCheck { name, least: 0, .. }) => vec![(Category::Trace, name)],
            Self::Hud(HudCheck { text, is_wanted: false }) => vec![(Category::Text, text)],
            Self::Values(checks) => checks.iter().flat_map(ValueCheck::absent_names).collect(),
            _ => Vec::new(),
        }
    }

    /// The entity whose changes of clip explain a failure.
    pub fn clips_of(&self) -> Option<&Subject> {
        let Self::Values(checks) = self else { return None };
        checks.iter().find_map(|check| match &check.reading {
            Reading::Entity(subject, path) if path.is_about_clips() => Some(subject),
            _ => None,
        })
    }
}

/// An entity by its name, or by its id when it has no name of its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Name(String),
    Id(u64),
}

impl Subject {
    pub fn find(&self, world: &World) -> Option<EntityRef> {
        match self {
            Self::Name(name) => world.entities.find(name),
            Self::Id(id) => world.entities.with_id(*id),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) => write!(out, "{name:?}"),
            Self::Id(id) => write!(out, "entity {id}"),
        }
    }
}

/// Where a value comes from.
#[derive(Clone, Debug)]
pub(super) enum Reading {
    Entity(Subject, Path),
    Camera(CameraPath),
    Save(SavePath),
}

impl Reading {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Entity(_, path) => path.kind,
            Self::Camera(path) => path.kind,
            Self::Save(_) => Kind::Any,
        }
    }

    /// The value, or why there is none.
    fn read(&self, game: &Game) -> Result<Value, String> {
        let (subject, path) = match self {
            Self::Entity(subject, path) => (subject, path),
            Self::Camera(path) => return Ok(path.read(game)),
            Self::Save(path) => return path.read(game),
        };
        let entity = subject.find(&game.world());
        match (entity, subject) {
            (Some(entity), _) => path.read(game, entity),
            (None, _) if path.text == "alive" => Ok(false.into()),
            (None, Subject::Name(name)) => Err(game.world().entity_named(name).err().unwrap_or_default()),
            (None, Subject::Id(id)) => Err(format!("no entity has the id {id}")),
        }
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Entity(subject, path) => write!(out, "{} of {subject}", path.text),
            Self::Camera(path) => write!(out, "{} of the camera", path.text),
            Self::Save(SavePath(path)) => write!(out, "the save {path}"),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct ValueCheck {
    pub reading: Reading,
    pub comparison: Comparison,
}

impl ValueCheck {
    pub fn judge(&self, game: &Game) -> Result<(), String> {
        let Self { reading, comparison } = self;
        let instead = match reading.read(game).map(|found| in_order_of(reading.kind(), found)) {
            Ok(found) if comparison.accepts(&found) => return Ok(()),
            Ok(found) => format!("found {}", comparison.show(&found)),
            Err(why) => format!("but {why}"),
        };
        Err(format!("expected {reading} {}, {instead}", comparison.wish()))
    }

    fn absent_names(&self) -> Vec<(Category, &str)> {
        let Self { reading, comparison } = self;
        match reading {
            Reading::Entity(Subject::Name(name), path) if path.text == "alive" && comparison.accepts(&false.into()) => {
                vec![(Category::Entity, name)]
            }
            Reading::Entity(_, path) if comparison.operator == Operator::Unequal => {
                let value = &comparison.value;
                let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                values.iter().filter_map(Value::as_str).flat_map(|value| path.names_in(value)).collect()
            }
            Reading::Save(SavePath(slot)) if !slot.contains('.') && comparison.accepts(&Value::Null) => {
                vec![(Category::Text, slot)]
            }
            _ => Vec::new(),
        }
    }
}

pub(super) fn in_order_of(kind: Kind, mut value: Value) -> Value {
    if let (Kind::Set, Value::Array(names)) = (kind, &mut value) {
        names.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    }
    value
}

#[derive(Clone, Debug)]
pub(super) struct TraceCheck {
    pub name: String,
    pub least: u64,
    pub most: Option<u64>,
}

impl TraceCheck {
    pub fn judge(&self, world: &World) -> Result<(), String> {
        let Self { name, least, most } = self;
        let traced = world.traces.get(name);
        let count = traced.map_or(0, |traced| traced.count);
        if (*least..=most.unwrap_or(u64::MAX)).contains(&count) {
            return Ok(());
        }
        let wanted = match (*least, *most) {
            (least, None) => format!("at least {least}"),
            (least, Some(most)) if least == most => format!("exactly {most}"),
            (0, Some(most)) => format!("at most {most}"),
            (least, Some(most)) => format!("{least} to {most}"),
        };
        // The event that was meant may not have happened yet.
        let known = world.library.names(Category::Trace).chain(world.live_names(Category::Trace));
        let more = match (traced, nearest(name, known).filter(|near| near != name)) {
            (Some(traced), _) => {
                let fields = traced.last_fields.as_ref().map(|fields| format!(" with {:.200}", fields.to_string()));
                format!(", the last at tick {}{}", traced.last_tick, fields.unwrap_or_default())
            }
            (None, Some(near)) => format!("; did you mean {near:?}?"),
            (None, None) => String::new(),
        };
        Err(format!("expected {wanted} of the event {name:?} by now, found {count}{more}"))
    }
}
