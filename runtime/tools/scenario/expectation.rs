//! A scenario's `expect`: how each entry is read, and whether it holds.

use std::fmt;

use serde_json::Value;

use super::compare::{Comparison, OPERATORS, Operator, USUAL_TOLERANCE};
use super::path::{Kind, Path, path_schema};
use crate::assets::color::Color;
use crate::assets::spelling::Category;
use crate::game::Game;
use crate::recording::{check_tick, tick};
use crate::source::types::*;
use crate::source::{Data, Fields, Node, Object, Spot, Table, extension, fields, nearest, schema};
use crate::world::{EntityRef, World};

fields! {
    /// Those of every expectation.
    struct TickFields {
        /// It reads the state at the end of this tick.
        tick: Located<'a, u64> = tick().located(), required;
    }

    struct SubjectFields {
        /// Its name, or its id.
        entity: Subject = subject(), required;
    }

    struct PathFields {
        /// What to read, such as anim, position.y, bones.head or state.score.
        path: Path = custom(|node: Node| node.accept(node.text()?.parse::<Path>()), path_schema), required;
        /// Default ==.
        op: Operator = choice(&OPERATORS);
        /// What it is compared with; null is nil.
        value: Node<'a> = raw(schema::anything), required;
    }

    struct StateFields {
        /// Keys of its state, and their values.
        state: Object<'a> = any_object(), required;
    }

    struct ToleranceFields {
        /// Numbers this near are equal.
        tolerance: f64 = precise(non_negative()), default USUAL_TOLERANCE;
    }

    struct TraceFields {
        /// An event, counted from tick 0.
        trace: &'a str = name(), required;
        /// The fewest that pass.
        count_min: u64 = integer(0, MOST_COUNTED);
        /// The most that pass.
        count_max: u64 = integer(0, MOST_COUNTED);
    }

    struct FrameFields {
        /// A golden PNG, from this file.
        frame: String = name().then(png_path), required;
    }
}

const PATH: &[Table] = &[TickFields::TABLE, SubjectFields::TABLE, PathFields::TABLE, ToleranceFields::TABLE];
const STATE: &[Table] = &[TickFields::TABLE, SubjectFields::TABLE, StateFields::TABLE, ToleranceFields::TABLE];
const TRACE: &[Table] = &[TickFields::TABLE, TraceFields::TABLE];
const FRAME: &[Table] = &[TickFields::TABLE, FrameFields::TABLE];
const FORMS: [&[Table]; 4] = [PATH, STATE, TRACE, FRAME];
/// JSON's integers end at 63 bits here.
const MOST_COUNTED: u64 = u64::MAX >> 1;

/// That of one entry.
pub(super) fn schema() -> Value {
    schema::either(FORMS.map(schema::object))
}

#[derive(Clone, Debug)]
pub(super) struct Expectation {
    pub tick: u64,
    pub spot: Spot,
    pub check: Check,
}

#[derive(Clone, Debug)]
pub(super) enum Check {
    Value(ValueCheck),
    Trace(TraceCheck),
    /// The golden's path from the scenario's folder.
    Frame(String),
}

impl Check {
    /// The names whose absence would make it pass.
    pub fn absent_names(&self) -> Vec<(Category, &str)> {
        match self {
            Self::Trace(TraceCheck { name, least: 0, .. }) => vec![(Category::Trace, name)],
            Self::Value(ValueCheck { subject: Subject::Name(name), path, comparison })
                if path.text == "alive" && comparison.accepts(&false.into()) =>
            {
                vec![(Category::Entity, name)]
            }
            Self::Value(ValueCheck { path, comparison, .. }) if comparison.operator == Operator::Unequal => {
                let value = &comparison.value;
                let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                values.iter().filter_map(Value::as_str).flat_map(|value| path.names_in(value)).collect()
            }
            _ => Vec::new(),
        }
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

#[derive(Clone, Debug)]
pub(super) struct ValueCheck {
    pub subject: Subject,
    pub path: Path,
    comparison: Comparison,
}

impl ValueCheck {
    pub fn judge(&self, game: &Game) -> Result<(), String> {
        let Self { subject, path, comparison } = self;
        let entity = subject.find(&game.world());
        let found = match (entity, subject) {
            (Some(entity), _) => path.read(game, entity),
            (None, _) if path.text == "alive" => Ok(false.into()),
            (None, Subject::Name(name)) => Err(game.world().entity_named(name).err().unwrap_or_default()),
            (None, Subject::Id(id)) => Err(format!("no entity has the id {id}")),
        };
        let instead = match found.map(|found| in_order_of(path.kind, found)) {
            Ok(found) if comparison.accepts(&found) => return Ok(()),
            Ok(found) => format!("found {}", comparison.show(&found)),
            Err(why) => format!("but {why}"),
        };
        Err(format!("expected {} of {subject} {}, {instead}", path.text, comparison.wish()))
    }
}

fn in_order_of(kind: Kind, mut value: Value) -> Value {
    if let (Kind::Set, Value::Array(names)) = (kind, &mut value) {
        names.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    }
    value
}

#[derive(Clone, Debug)]
pub(super) struct TraceCheck {
    name: String,
    least: u64,
    most: Option<u64>,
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

/// One entry, which `state` makes into several.
pub(super) fn read(node: Node, last_tick: u64) -> Option<Vec<Expectation>> {
    let entry = node.map()?;
    let tick = TickFields::from_object(entry).tick().and_then(|tick| check_tick(tick, last_tick));
    let whole = |check: Option<Check>| Some(vec![(node.spot(), check?)]);
    let checks = if entry.has("trace") {
        whole(read_trace(entry).map(Check::Trace))
    } else if entry.has("frame") {
        whole(read_frame(entry).map(Check::Frame))
    } else if entry.has("state") {
        read_state(entry)
    } else if entry.has("path") {
        whole(read_path(entry).map(Check::Value))
    } else {
        entry.allow(&FORMS.concat());
        node.fail("this checks nothing; give it \"path\", \"state\", \"trace\" or \"frame\"")
    };
    let tick = tick?;
    Some(checks?.into_iter().map(|(spot, check)| Expectation { tick, spot, check }).collect())
}

fn read_trace(entry: Object) -> Option<TraceCheck> {
    entry.allow(TRACE);
    let fields = TraceFields::from_object(entry);
    let (name, least, most) = (fields.trace(), fields.count_min(), fields.count_max());
    // A faulty count is not a missing one.
    if fields.count_min.is_some() != least.is_some() || fields.count_max.is_some() != most.is_some() {
        return None;
    }
    match (least.unwrap_or(0), most) {
        (0, None) => entry.node.fail("any count would pass; give \"count_max\", or a \"count_min\" above 0"),
        (least, Some(most)) if least > most => entry.node.fail("\"count_min\" is above \"count_max\"; swap them"),
        (least, most) => Some(TraceCheck { name: name?.into(), least, most }),
    }
}

fn read_frame(entry: Object) -> Option<String> {
    entry.allow(FRAME);
    FrameFields::from_object(entry).frame()
}

fn png_path(path: &str, node: Node) -> Option<String> {
    if extension(path) == "png" { Some(path.replace('\\', "/")) } else { node.expected("the path of a .png file") }
}

fn subject<'a>() -> impl Type<'a, Subject> {
    let id = integer(1, MOST_COUNTED);
    let read = move |node: Node<'a>| match node.data() {
        Data::Integer(_) | Data::Float(_) => id.read(node).map(Subject::Id),
        _ => node.name().map(|name| Subject::Name(name.into())),
    };
    custom(read, move || schema::either([schema::name(), id.schema()]))
}

fn read_state(entry: Object) -> Option<Vec<(Spot, Check)>> {
    entry.allow(STATE);
    let subject = SubjectFields::from_object(entry).entity();
    let tolerance = ToleranceFields::from_object(entry).tolerance();
    let state = StateFields::from_object(entry).state()?;
    if state.entries().len() == 0 {
        return state.node.fail("this checks nothing; name a key and its value");
    }
    let equality = |(key, node): (&str, Node)| {
        let path = node.accept(format!("state.{key}").parse())?;
        let comparison = Comparison { operator: Operator::Equal, value: node.value.to_json(), tolerance };
        Some((node.spot(), Check::Value(ValueCheck { subject: subject.clone()?, path, comparison })))
    };
    Some(state.entries().filter_map(equality).collect())
}

fn read_path(entry: Object) -> Option<ValueCheck> {
    entry.allow(PATH);
    let subject = SubjectFields::from_object(entry).entity();
    let tolerance = ToleranceFields::from_object(entry).tolerance();
    let fields = PathFields::from_object(entry);
    let path = fields.path();
    let operator = if fields.op.is_some() { fields.op() } else { Some(Operator::Equal) };
    let node = fields.value()?;
    let (path, operator) = (path?, operator?);
    check_comparable(&path, operator, node)?;
    let value = node.value.to_json();
    // The engine spells a colour one way, and `#f00` must not differ from `#ff0000`.
    let color = value.as_str().and_then(Color::parse).filter(|_| path.text == "material");
    let value = color.map_or(in_order_of(path.kind, value), |color| color.to_string().into());
    let comparison = Comparison { operator, value, tolerance };
    Some(ValueCheck { subject: subject?, path, comparison })
}

/// Refuses a comparison whose result is the same whatever the cart does.
fn check_comparable(path: &Path, operator: Operator, value: Node) -> Option<()> {
    let is_equality = matches!(operator, Operator::Equal | Operator::Unequal);
    let is_order = !is_equality && operator != Operator::Contains;
    match (path.kind, value.data()) {
        (Kind::Any | Kind::Name, Data::Null) if is_equality => Some(()),
        (Kind::Any, Data::Text(_)) | (Kind::Name | Kind::Set | Kind::List, _) if !is_equality && !is_order => {
            value.name().map(drop)
        }
        (Kind::Any, _) if !is_order => Some(()),
        (Kind::Any, Data::List(items)) if !items.is_empty() => value.list(Node::double).map(drop),
        (Kind::Any | Kind::Number, _) if is_equality || is_order => value.double().map(drop),
        (Kind::Vector, _) if is_equality || is_order => value.array::<_, 3>("numbers", Node::double).map(drop),
        (Kind::Name, _) if is_equality => value.text().map(drop),
        (Kind::Flag, _) if is_equality => value.boolean().map(drop),
        (Kind::Set | Kind::List, _) if is_equality => value.list(Node::text).map(drop),
        _ => value.fail(format!("this \"op\" does not apply to {}; use \"==\" or \"!=\"", path.text)),
    }
}
