//! A scenario's `expect`: how each entry is read.

use serde_json::Value;

use super::checks::{Check, Reading, Subject, TraceCheck, ValueCheck, in_order_of};
use super::compare::{Comparison, OPERATORS, Operator, USUAL_TOLERANCE};
use super::path::{Kind, Path, path_schema};
use super::readings::{CameraPath, HudCheck, SavePath};
use super::span::{Span, SpanFields};
use crate::assets::color::Color;
use crate::source::types::*;
use crate::source::{Data, Fields, Node, Object, Spot, Table, extension, fields, schema};

fields! {
    struct SubjectFields {
        /// Its name, or its id.
        entity: Subject = subject(), required;
    }

    struct PathFields {
        /// What to read, such as anim, position.y, bones.head or state.score.
        path: Path = custom(|node: Node| node.accept(node.text()?.parse::<Path>()), path_schema), required;
    }

    struct CameraFields {
        /// What to read of the camera, such as position.y or fov.
        camera: CameraPath = custom(|node: Node| node.accept(node.text()?.parse::<CameraPath>()), CameraPath::schema), required;
    }

    struct SaveFields {
        /// A slot and the keys within it, such as game.coins.
        save: SavePath = custom(|node: Node| node.accept(node.name()?.parse::<SavePath>()), schema::name), required;
    }

    struct HudFields {
        /// Words that one hud.text of this tick wrote.
        hud: &'a str = name(), required;
        /// With false, none may have written them.
        value: bool = flag(), default true;
    }

    struct ComparisonFields {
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

const COMPARISON: [Table; 2] = [ComparisonFields::TABLE, ToleranceFields::TABLE];
const PATH: &[Table] = &[SpanFields::TABLE, SubjectFields::TABLE, PathFields::TABLE, COMPARISON[0], COMPARISON[1]];
const STATE: &[Table] = &[SpanFields::TABLE, SubjectFields::TABLE, StateFields::TABLE, ToleranceFields::TABLE];
const CAMERA: &[Table] = &[SpanFields::TABLE, CameraFields::TABLE, COMPARISON[0], COMPARISON[1]];
const SAVE: &[Table] = &[SpanFields::TABLE, SaveFields::TABLE, COMPARISON[0], COMPARISON[1]];
const HUD: &[Table] = &[SpanFields::TABLE, HudFields::TABLE];
const TRACE: &[Table] = &[SpanFields::TABLE, TraceFields::TABLE];
const FRAME: &[Table] = &[SpanFields::TABLE, FrameFields::TABLE];
const FORMS: [&[Table]; 7] = [PATH, STATE, CAMERA, SAVE, HUD, TRACE, FRAME];
/// JSON's integers end at 63 bits here.
const MOST_COUNTED: u64 = u64::MAX >> 1;

/// That of one entry.
pub(super) fn schema() -> Value {
    schema::either(FORMS.map(schema::object))
}

#[derive(Clone, Debug)]
pub(super) struct Expectation {
    pub span: Span,
    pub spot: Spot,
    pub check: Check,
}

/// One entry, which `state` may make into several.
pub(super) fn read(node: Node, last_tick: u64) -> Option<Vec<Expectation>> {
    let entry = node.map()?;
    let span = Span::read(entry, last_tick);
    let whole = |check: Option<Check>| Some(vec![(node.spot(), check?)]);
    let value = |check: Option<ValueCheck>| whole(Some(Check::Values(vec![check?])));
    let checks = if entry.has("trace") {
        whole(read_trace(entry, span).map(Check::Trace))
    } else if entry.has("frame") {
        whole(read_frame(entry, span).map(Check::Frame))
    } else if entry.has("hud") {
        whole(read_hud(entry).map(Check::Hud))
    } else if entry.has("camera") {
        entry.allow(CAMERA);
        value(read_comparison(entry, CameraFields::from_object(entry).camera().map(Reading::Camera)))
    } else if entry.has("save") {
        entry.allow(SAVE);
        value(read_comparison(entry, SaveFields::from_object(entry).save().map(Reading::Save)))
    } else if entry.has("state") {
        let keys = read_state(entry)?.into_iter();
        // All the keys must hold on one and the same tick.
        match span?.is_any {
            true => whole(Some(Check::Values(keys.map(|(_, check)| check).collect()))),
            false => Some(keys.map(|(spot, check)| (spot, Check::Values(vec![check]))).collect()),
        }
    } else if entry.has("path") {
        entry.allow(PATH);
        let (subject, path) = (SubjectFields::from_object(entry).entity(), PathFields::from_object(entry).path());
        value(read_comparison(entry, subject.zip(path).map(|(subject, path)| Reading::Entity(subject, path))))
    } else {
        entry.allow(&FORMS.concat());
        node.fail(
            "this checks nothing; give it \"path\", \"state\", \"camera\", \"save\", \"hud\", \"trace\" or \"frame\"",
        )
    };
    let span = span?;
    Some(checks?.into_iter().map(|(spot, check)| Expectation { span, spot, check }).collect())
}

fn read_trace(entry: Object, span: Option<Span>) -> Option<TraceCheck> {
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
        (0, _) if span.is_some_and(|span| span.is_any) => entry
            .node
            .fail("a count starts at 0, so with \"by\" this would pass at once; use \"tick\", or give \"count_min\""),
        (least, most) => Some(TraceCheck { name: name?.into(), least, most }),
    }
}

fn read_hud(entry: Object) -> Option<HudCheck> {
    entry.allow(HUD);
    let fields = HudFields::from_object(entry);
    let (text, is_wanted) = (fields.hud(), fields.value());
    Some(HudCheck { text: text?.into(), is_wanted })
}

fn read_frame(entry: Object, span: Option<Span>) -> Option<String> {
    entry.allow(FRAME);
    if span.is_some_and(|span| !span.is_one_tick()) {
        return entry.node.fail("a golden is the picture of one tick; give it a \"tick\"");
    }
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

fn read_state(entry: Object) -> Option<Vec<(Spot, ValueCheck)>> {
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
        Some((node.spot(), ValueCheck { reading: Reading::Entity(subject.clone()?, path), comparison }))
    };
    Some(state.entries().filter_map(equality).collect())
}

fn read_comparison(entry: Object, reading: Option<Reading>) -> Option<ValueCheck> {
    let tolerance = ToleranceFields::from_object(entry).tolerance();
    let fields = ComparisonFields::from_object(entry);
    let operator = if fields.op.is_some() { fields.op() } else { Some(Operator::Equal) };
    let node = fields.value()?;
    let (reading, operator) = (reading?, operator?);
    check_comparable(&reading, operator, node)?;
    let value = node.value.to_json();
    // The engine spells a colour one way, and `#f00` must not differ from `#ff0000`.
    let is_material = matches!(&reading, Reading::Entity(_, path) if path.text == "material");
    let color = value.as_str().and_then(Color::parse).filter(|_| is_material);
    let value = color.map_or(in_order_of(reading.kind(), value), |color| color.to_string().into());
    Some(ValueCheck { reading, comparison: Comparison { operator, value, tolerance } })
}

/// Refuses a comparison whose result is the same whatever the cart does.
fn check_comparable(reading: &Reading, operator: Operator, value: Node) -> Option<()> {
    let is_equality = matches!(operator, Operator::Equal | Operator::Unequal);
    let is_order = !is_equality && operator != Operator::Contains;
    match (reading.kind(), value.data()) {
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
        _ => value.fail(format!("this \"op\" does not apply to {reading}; use \"==\" or \"!=\"")),
    }
}
