//! Reads `sound/1`. The top level is a layer itself, or with `layers` gives the defaults of each.

use std::ops::RangeInclusive;

use super::{Echo, Envelope, Layer, Note, Synth, Tone, Wave};
use crate::source::types::*;
use crate::source::{Data, Fields, Node, Table, fields, schema};

fields! {
    struct SoundFields("sound/1") {
        /// Played together. The fields beside this are their defaults.
        layers: Node<'a> = raw(|| schema::between(1, MAX_LAYERS, LayerFields::schema()));
        /// Repeats the whole sound, fading.
        echo: Echo = custom(read_echo, EchoFields::schema);
    }

    struct LayerFields {
        /// The oscillator's shape.
        wave: Wave = choice(Wave::NAMES), default Wave::default();
        /// The share of a square wave that is high.
        duty: f64 = double_within(0.05, 0.95), default 0.5;
        /// How loud it is.
        volume: f64 = double_within(0.0, 4.0), default 0.3;
        /// From left to right.
        pan: f64 = double_within(-1.0, 1.0), default 0.0;
        /// Seconds to full volume.
        attack: f64 = double_within(0.0, 60.0), default 0.004;
        /// Seconds from there to the sustain level.
        decay: f64 = double_within(0.0, 60.0), default 0.1;
        /// The level while a note is held.
        sustain: f64 = double_within(0.0, 1.0), default 1.0;
        /// Seconds to silence after it.
        release: f64 = double_within(0.0, 60.0), default 0.02;
        /// Semitones that a note glides.
        slide: f64 = double_within(-96.0, 96.0), default 0.0;
        /// Its depth, in semitones.
        vibrato: f64 = double_within(0.0, 24.0), default 0.0;
        /// In Hz.
        vibrato_rate: f64 = double_within(0.0, 100.0), default 6.0;
        /// Dulls what is above this many Hz.
        lowpass: f64 = double_within(20.0, 20_000.0);
        /// Thins what is below this many Hz.
        highpass: f64 = double_within(20.0, 20_000.0);
        /// A name such as C4, or a MIDI number.
        note: f64 = note();
        /// Steps such as "C4 E4 - . C4+G4": a dash holds, a dot rests.
        notes: Vec<Step> = custom(read_notes, || schema::one_or_more(schema::text()));
        /// Seconds in a step.
        length: f64 = double_within(0.001, MAX_SECONDS), default 0.2;
        /// How much of its last step a note is held for.
        gate: f64 = double_within(0.01, 1.0), default 1.0;
        /// Seconds before the first step.
        delay: f64 = double_within(0.0, MAX_SECONDS), default 0.0;
        /// How many times the steps play.
        repeat: u32 = integer(1, 1000), default 1;
    }

    struct EchoFields {
        /// Seconds between echoes.
        delay: f64 = double_within(0.01, 2.0), default 0.2;
        /// How much of each is left in the next.
        feedback: f64 = double_within(0.0, 0.9), default 0.3;
    }
}

pub const SOUND: &[Table] = &[SoundFields::TABLE, LayerFields::TABLE];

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
struct LayerSpec {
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
    let object = node.map()?;
    object.allow(SOUND);
    let fields = SoundFields::from_object(object);
    let top = LayerFields::from_object(object);
    let top = layer_spec(&top, read_steps(&top).unwrap_or_else(|| single_note(69.0)));
    let echo = fields.echo();
    let read_layer = |node| {
        let mut layer = LayerFields::read(node)?;
        let steps = read_steps(&layer).unwrap_or_else(|| top.steps.clone());
        layer.fill(object);
        schedule(node, &layer_spec(&layer, steps))
    };
    let layers = match fields.layers() {
        None => vec![schedule(node, &top)?],
        Some(list) if !(1..=MAX_LAYERS).contains(&list.items()?.len()) => {
            return list.expected(&format!("1 to {MAX_LAYERS} layers"));
        }
        Some(list) => list.list(read_layer)?,
    };
    let period = layers.iter().map(|(_, end)| *end).fold(0.0, f64::max);
    Some(Synth { layers: layers.into_iter().map(|(layer, _)| layer).collect(), period, echo })
}

fn layer_spec(fields: &LayerFields, steps: Vec<Step>) -> LayerSpec {
    LayerSpec {
        tone: read_tone(fields),
        steps,
        length: fields.length(),
        gate: fields.gate(),
        delay: fields.delay(),
        repeat: fields.repeat(),
    }
}

fn read_tone(fields: &LayerFields) -> Tone {
    Tone {
        wave: fields.wave(),
        duty: fields.duty(),
        volume: fields.volume(),
        pan: fields.pan(),
        envelope: Envelope {
            attack: fields.attack(),
            decay: fields.decay(),
            sustain: fields.sustain(),
            release: fields.release(),
        },
        slide: fields.slide(),
        vibrato: fields.vibrato(),
        vibrato_rate: fields.vibrato_rate(),
        lowpass: fields.lowpass(),
        highpass: fields.highpass(),
    }
}

impl Default for Tone {
    fn default() -> Self {
        read_tone(&LayerFields::default())
    }
}

fn read_echo(node: Node) -> Option<Echo> {
    EchoFields::read(node).map(|fields| Echo { delay: fields.delay(), feedback: fields.feedback() })
}

fn read_steps(fields: &LayerFields) -> Option<Vec<Step>> {
    if let Some(note) = fields.note.filter(|_| fields.notes.is_some()) {
        note.error("give \"note\" or \"notes\", not both");
    }
    let single = fields.note().map(single_note);
    fields.notes().or(single)
}

fn single_note(pitch: f64) -> Vec<Step> {
    vec![Step { pitches: vec![pitch], count: 1 }]
}

fn note<'a>() -> impl Type<'a, f64> {
    let midi = double_within(*PITCHES.start(), *PITCHES.end());
    let read = move |node: Node<'a>| match node.data() {
        Data::Text(name) => node.accept(pitch(name)),
        _ => midi.read(node),
    };
    custom(read, move || schema::either([schema::name(), midi.schema()]))
}

/// Words in a string, or in a list of strings so that a tune can have a line for each bar.
fn read_notes(node: Node) -> Option<Vec<Step>> {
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
fn schedule(node: Node, spec: &LayerSpec) -> Option<(Layer, f64)> {
    let per_pass: usize = spec.steps.iter().map(|step| step.pitches.len().max(1)).sum();
    if per_pass * spec.repeat as usize > MAX_NOTES {
        return node.fail(format!("this is past the limit of {MAX_NOTES} notes in a layer; loop it when it is played"));
    }
    let (mut notes, mut passed) = (Vec::new(), 0.0);
    for step in (0..spec.repeat).flat_map(|_| &spec.steps) {
        let start = spec.delay + passed * spec.length;
        let held = (f64::from(step.count - 1) + spec.gate) * spec.length;
        notes.extend(step.pitches.iter().map(|&pitch| Note { start, held, pitch }));
        passed += f64::from(step.count);
    }
    match spec.delay + passed * spec.length {
        end if end > MAX_SECONDS => {
            node.fail("this is past the limit of an hour for a sound; loop it when it is played")
        }
        end => Some((Layer { tone: spec.tone, notes }, end)),
    }
}
