//! `scenario/1`.

use serde_json::{Value, json};

use super::words::*;
use crate::recording::MOST_TICKS;
use crate::tools::scenario::{Kind, OPERATORS, PATHS};
use crate::world::input::{Button, Player};

pub fn scenario() -> Vec<Field> {
    let invariant = json!({
        "type": "string",
        "examples": ["finite_positions", "within_bounds", "entity_count_max:500", "no_overlap:player,wall"],
    });
    vec![
        ("name", text(), "A note for readers."),
        ("cart", name(), "From this file. Default: the nearest folder at or above it with a main.lua."),
        ("scene", name(), "In place of the cart's first."),
        ("seed", integer(), "For math.random. Default 0."),
        ("saves", map(json!({ "type": ["object", "array"] })), "By slot: what save.read finds at the start."),
        ("*ticks", whole(0, MOST_TICKS), "The last tick to play."),
        ("inputs", list(input()), "What the players do."),
        ("expect", list(expectation()), "What must be true at the end of given ticks."),
        ("invariants", list(invariant), "What must be true after every tick."),
        ("screenshots", list(count()), "Ticks whose frames are written under out/."),
    ]
}

fn input() -> Value {
    let (buttons, tilt) = (|| list(words(Button::NAMES.iter().copied())), || exactly(2, within(-1, 1)));
    object([
        ("*tick", count(), "The update that sees it."),
        ("player", whole(1, Player::COUNT), "Default 1."),
        ("press", buttons(), "These stay down until released."),
        ("release", buttons(), "A button in both lists is a tap."),
        ("stick_left", tilt(), "Right and up are positive."),
        ("stick_right", tilt(), "Right and up are positive."),
        ("pointer", vec2(), "In frame pixels from the top left."),
        ("pointer_delta", vec2(), "Motion of a captured pointer in this tick."),
        ("wheel", number(), "Notches turned in this tick."),
    ])
}

fn path() -> Value {
    let with_components = |&(path, kind, _): &(&str, Kind, _)| {
        let axes = ["x", "y", "z"].into_iter().filter(move |_| kind == Kind::Vector);
        [path.to_owned()].into_iter().chain(axes.map(|axis| format!("{path}.{axis}"))).collect::<Vec<_>>()
    };
    let listed: Vec<String> = PATHS.iter().flat_map(with_components).collect();
    either([words(listed.iter().map(String::as_str)), json!({ "type": "string", "pattern": "^(bones|state)\\.." })])
}

fn expectation() -> Value {
    let tick = || ("*tick", count(), "It reads the state at the end of this tick.");
    let entity = || ("*entity", either([name(), count()]), "Its name, or its id.");
    let tolerance = || ("tolerance", non_negative(), "Numbers this near are equal. Default 0.0001.");
    either([
        object([
            tick(),
            entity(),
            ("*path", path(), "What to read, such as anim, position.y, bones.head or state.score."),
            ("op", choices(&OPERATORS), "Default ==."),
            ("*value", anything(), "What it is compared with; null is nil."),
            tolerance(),
        ]),
        object([tick(), entity(), ("*state", map(anything()), "Keys of its state, and their values."), tolerance()]),
        object([
            tick(),
            ("*trace", name(), "An event, counted from tick 0."),
            ("count_min", count(), "The fewest that pass."),
            ("count_max", count(), "The most that pass."),
        ]),
        object([tick(), ("*frame", name(), "A golden PNG, from this file.")]),
    ])
}
