//! `particles/1`, trails and point lights.

use super::words::*;
use crate::assets::particles::{MOST_PARTICLES, SHAPES};

pub fn particles() -> Vec<Field> {
    let or_range = |end: fn() -> _| either([end(), exactly(2, end())]);
    vec![
        ("count", whole(0, MOST_PARTICLES), "How many a burst makes."),
        ("rate", within(0, 1_000_000), "How many an entity gives off in a second."),
        ("life", or_range(positive), "Seconds, or the least and the most."),
        ("speed", or_range(number), "Metres a second, or the least and the most."),
        ("direction", vec3(), "The way they leave."),
        ("spread", within(0, 360), "Degrees that they may stray from the direction."),
        ("gravity", either([number(), vec3()]), "A downward pull, or an acceleration."),
        ("drag", non_negative(), "How fast they lose speed."),
        ("radius", non_negative(), "How far from the source they may start."),
        ("size", one_or_more(non_negative()), "Metres, or several sizes over a particle's life."),
        ("color", one_or_more(color()), "A colour, or several over a particle's life."),
        ("shape", choices(&SHAPES), "Default round."),
        ("additive", flag(), "Adds light in place of covering what is behind."),
    ]
}

/// What an entity and a skin's effect can both give off.
pub fn given_off() -> [Field; 3] {
    let format = ("veduta", words(["particles/1"]), "Not needed here.");
    let trail = object([
        ("color", one_or_more(color()), "A colour, or several from head to tail."),
        ("width", non_negative(), "In metres."),
        ("life", positive(), "Seconds that it lingers."),
        ("offset", vec3(), "Where it starts, in the entity's or the bone's frame."),
        ("axis", vec3(), "The way its width lies. Default: it faces the camera."),
        ("additive", flag(), "Adds light in place of covering what is behind."),
    ]);
    let light = object([
        ("color", color(), "Default white."),
        ("radius", non_negative(), "How far it reaches."),
        ("intensity", non_negative(), "Scales its colour."),
        ("offset", vec3(), "Where it is, in the entity's or the bone's frame."),
    ]);
    [
        (
            "particles",
            either([name(), object(particles().into_iter().chain([format]))]),
            "An asset's name, or its fields.",
        ),
        ("trail", trail, "A ribbon left behind."),
        ("light", light, "A point light."),
    ]
}
