//! `sound/1`.

use super::words::*;
use crate::assets::sound::Wave;

pub fn sound() -> Vec<Field> {
    let echo = object([
        ("delay", within(0.01, 2), "Seconds between echoes."),
        ("feedback", within(0, 0.9), "How much of each is left in the next."),
    ]);
    let layers =
        ("layers", at_least(1, object(layer())), "Played together. The fields beside this are their defaults.");
    layer().into_iter().chain([layers, ("echo", echo, "Repeats the whole sound, fading.")]).collect()
}

fn layer() -> Vec<Field> {
    vec![
        ("wave", choices(Wave::NAMES), "The oscillator's shape."),
        ("duty", within(0.05, 0.95), "The share of a square wave that is high."),
        ("volume", within(0, 4), "Default 0.3."),
        ("pan", within(-1, 1), "From left to right."),
        ("attack", within(0, 60), "Seconds to full volume."),
        ("decay", within(0, 60), "Seconds from there to the sustain level."),
        ("sustain", within(0, 1), "The level while a note is held."),
        ("release", within(0, 60), "Seconds to silence after it."),
        ("slide", within(-96, 96), "Semitones that a note glides."),
        ("vibrato", within(0, 24), "Its depth, in semitones."),
        ("vibrato_rate", within(0, 100), "In Hz."),
        ("lowpass", within(20, 20_000), "Dulls what is above this many Hz."),
        ("highpass", within(20, 20_000), "Thins what is below this many Hz."),
        ("note", either([name(), within(0, 127)]), "A name such as C4, or a MIDI number."),
        ("notes", one_or_more(text()), "Steps such as \"C4 E4 - . C4+G4\": a dash holds, a dot rests."),
        ("length", within(0.001, 3600), "Seconds in a step."),
        ("gate", within(0.01, 1), "How much of its last step a note is held for."),
        ("delay", within(0, 3600), "Seconds before the first step."),
        ("repeat", whole(1, 1000), "How many times the steps play."),
    ]
}
