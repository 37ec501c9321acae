//! Reads `sound/1`. The top level is a layer itself, or with `layers` gives the defaults of each.

use std::ops::RangeInclusive;

use super::{Echo, Envelope, Layer, Note, Synth, Tone, Wave};
use crate::source::{Data, Node, Object};

/// Beside [`LAYER_FIELDS`].
pub const SOUND_FIELDS: &[&str] = &["veduta", "layers", "echo"];
pub const LAYER_FIELDS: &[&str] = &[
    "wave",
    "duty",
    "volume",
    "pan",
    "attack",
    "decay",
    "sustain",
    "release",
    "slide",
    "vibrato",
    "vibrato_rate",
    "lowpass",
    "highpass",
    "note",
    "notes",
    "length",
    "gate",
    "delay",
    "repeat",
];
pub const ECHO_FIELDS: &[&str] = &["delay", "feedback"];

pub const PITCHES: RangeInclusive<f64> = 0.0..=127.0;
const MAX_LAYERS: usize = 32;
const MAX_NOTES: usize = 100_000;
const MAX_SECONDS: f64 = 3600.0;

/// The pitches that start together, and for how many steps they are held. A rest has none.
#[derive(Clone)]
struct Step {
    pitches: Vec<f64>,
    count: u32,
}

/// A layer as it is written.
#[derive(Clone)]
struct Part {
    tone: Tone,
    steps: Vec<Step>,
    /// Seconds in a step.
    length: f64,
    /// How much of its last step a note is held for.
    gate: f64,
    delay: f64,
    repeat: u32,
}

pub fn synth(node: Node) -> Option<Synth> {
    let fields = node.map()?;
    fields.allow(&[SOUND_FIELDS, LAYER_FIELDS]);
    let steps = vec![Step { pitches: vec![69.0], count: 1 }];
    let top = part(fields, &Part { tone: Tone::default(), steps, length: 0.2, gate: 1.0, delay: 0.0, repeat: 1 });
    let echo = fields.optional("echo", echo);
    let layers = match fields.get("layers") {
        None => vec![lay_out(node, &top)?],
        Some(list) if !(1..=MAX_LAYERS).contains(&list.items()?.len()) => {
            return list.expected(&format!("1 to {MAX_LAYERS} layers"));
        }
        Some(list) => list.list(|node| lay_out(node, &part(node.object(LAYER_FIELDS)?, &top)))?,
    };
    let period = layers.iter().map(|(_, end)| *end).fold(0.0, f64::max);
    Some(Synth { layers: layers.into_iter().map(|(layer, _)| layer).collect(), period, echo })
}

fn part(fields: Object, base: &Part) -> Part {
    let number = |key, range| fields.optional(key, |node| node.double_within(range));
    if let Some(note) = fields.get("note").filter(|_| fields.has("notes")) {
        note.error("give \"note\" or \"notes\", not both");
    }
    let single = fields.optional("note", note).map(|pitch| vec![Step { pitches: vec![pitch], count: 1 }]);
    Part {
        tone: tone(fields, &base.tone),
        steps: fields.optional("notes", steps).or(single).unwrap_or_else(|| base.steps.clone()),
        length: number("length", 0.001..=MAX_SECONDS).unwrap_or(base.length),
        gate: number("gate", 0.01..=1.0).unwrap_or(base.gate),
        delay: number("delay", 0.0..=MAX_SECONDS).unwrap_or(base.delay),
        repeat: fields.optional("repeat", |node| node.integer(1..=1000)).unwrap_or(base.repeat),
    }
}

fn tone(fields: Object, base: &Tone) -> Tone {
    let number = |key, range| fields.optional(key, |node| node.double_within(range));
    Tone {
        wave: fields.optional("wave", |node| node.choice(Wave::NAMES)).unwrap_or(base.wave),
        duty: number("duty", 0.05..=0.95).unwrap_or(base.duty),
        volume: number("volume", 0.0..=4.0).unwrap_or(base.volume),
        pan: number("pan", -1.0..=1.0).unwrap_or(base.pan),
        envelope: Envelope {
            attack: number("attack", 0.0..=60.0).unwrap_or(base.envelope.attack),
            decay: number("decay", 0.0..=60.0).unwrap_or(base.envelope.decay),
            sustain: number("sustain", 0.0..=1.0).unwrap_or(base.envelope.sustain),
            release: number("release", 0.0..=60.0).unwrap_or(base.envelope.release),
        },
        slide: number("slide", -96.0..=96.0).unwrap_or(base.slide),
        vibrato: number("vibrato", 0.0..=24.0).unwrap_or(base.vibrato),
        vibrato_rate: number("vibrato_rate", 0.0..=100.0).unwrap_or(base.vibrato_rate),
        lowpass: number("lowpass", 20.0..=20_000.0).or(base.lowpass),
        highpass: number("highpass", 20.0..=20_000.0).or(base.highpass),
    }
}

fn echo(node: Node) -> Option<Echo> {
    let fields = node.object(ECHO_FIELDS)?;
    Some(Echo {
        delay: fields.optional("delay", |node| node.double_within(0.01..=2.0)).unwrap_or(0.2),
        feedback: fields.optional("feedback", |node| node.double_within(0.0..=0.9)).unwrap_or(0.3),
    })
}

fn note(node: Node) -> Option<f64> {
    match node.data() {
        Data::Text(name) => node.accept(pitch(name)),
        _ => node.double_within(PITCHES),
    }
}

/// Words in a string, or in a list of strings so that a tune can have a line for each bar.
fn steps(node: Node) -> Option<Vec<Step>> {
    let lines = if let Data::List(_) = node.data() { node.items()?.collect() } else { vec![node] };
    let mut steps: Vec<Step> = Vec::new();
    for line in lines {
        for word in line.text().unwrap_or_default().split_whitespace().filter(|word| *word != "|") {
            match (word, steps.last_mut()) {
                ("-", Some(last)) => last.count += 1,
                ("-" | ".", _) => steps.push(Step { pitches: Vec::new(), count: 1 }),
                _ => steps.push(Step { pitches: line.accept(word.split('+').map(pitch).collect())?, count: 1 }),
            }
        }
    }
    if steps.is_empty() { node.expected("notes such as \"C4 E4 G4 - . C4+G4\"") } else { Some(steps) }
}

/// The MIDI number of a name such as `C4` (60), `F#3` or `Bb5`, or of a number written out.
fn pitch(word: &str) -> Result<f64, String> {
    let named = || {
        let (letter, rest) = word.split_at_checked(1)?;
        let semitone = "C D EF G A B".find(&letter.to_ascii_uppercase()).filter(|_| letter != " ")? as f64;
        let (accidental, octave) = match rest.split_at_checked(1)? {
            ("#", octave) => (1.0, octave),
            ("b", octave) => (-1.0, octave),
            _ => (0.0, rest),
        };
        Some(12.0 * (f64::from(octave.parse::<u8>().ok()?) + 1.0) + semitone + accidental)
    };
    named().or_else(|| word.parse().ok()).filter(|pitch| PITCHES.contains(pitch)).ok_or_else(|| {
        let word = &word[..word.floor_char_boundary(20)];
        format!("{word:?} is not a note; write a name from C0 to G9, such as C4, F#3 or Bb5, or a MIDI number")
    })
}

/// The layer with every note in its place, and when its last step ends.
fn lay_out(node: Node, part: &Part) -> Option<(Layer, f64)> {
    let per_pass: usize = part.steps.iter().map(|step| step.pitches.len().max(1)).sum();
    if per_pass * part.repeat as usize > MAX_NOTES {
        return node.fail(format!("this is past the limit of {MAX_NOTES} notes in a layer; loop it when it is played"));
    }
    let (mut notes, mut passed) = (Vec::new(), 0.0);
    for step in (0..part.repeat).flat_map(|_| &part.steps) {
        let start = part.delay + passed * part.length;
        let held = (f64::from(step.count - 1) + part.gate) * part.length;
        notes.extend(step.pitches.iter().map(|&pitch| Note { start, held, pitch }));
        passed += f64::from(step.count);
    }
    match part.delay + passed * part.length {
        end if end > MAX_SECONDS => {
            node.fail("this is past the limit of an hour for a sound; loop it when it is played")
        }
        end => Some((Layer { tone: part.tone, notes }, end)),
    }
}
