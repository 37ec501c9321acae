//! `sound`: effects, notes and music, and the voices that play them.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec3;
use serde_json::json;

use super::{Call, Item, Outcome, done};
use crate::assets::scene::read_dvec3;
use crate::assets::sound::{PITCHES, Sound, Synth, Wave};
use crate::source::{Data, Faults, Node, Object};
use crate::world::sound::{Bus, Settings, Source, VoiceId};
use crate::world::{Transforms, World};

const VOLUMES: RangeInclusive<f64> = 0.0..=16.0;
const RATIOS: RangeInclusive<f64> = 0.01..=16.0;
const PANS: RangeInclusive<f64> = -1.0..=1.0;
const SECONDS: RangeInclusive<f64> = 0.0..=3600.0;
/// Metres within which a sound in space is heard, unless it is given a `range`.
const RANGE: f64 = 50.0;
const BUSES: &[(&str, Bus)] = &[("music", Bus::Music), ("effects", Bus::Effects)];
/// A recording that is played as a note is taken to be of this one, middle C.
const RECORDED_NOTE: f64 = 60.0;

pub const ITEMS: &[Item] = &[
    Item::function("sound.play", "(name: string, options?: SoundOptions): Voice", "Starts a sound.", play),
    Item::alias(
        "SoundOptions",
        "{volume?: number, pitch?: number, pan?: number, loop?: boolean, delay?: number, at?: Entity|number[], range?: number}",
        "`pitch` is a ratio, `pan` goes from -1 (left) to 1, and `delay` is in seconds, exact to the sample. With `at` it is heard from the camera, as far as `range` metres (50).",
    ),
    Item::function(
        "sound.note",
        "(midi: number, seconds: number, options?: NoteOptions): Voice",
        "Plays a note for a time; 69 is 440 Hz.",
        note,
    ),
    Item::alias(
        "NoteOptions",
        r#"{wave?: "sine"|"triangle"|"square"|"saw"|"noise", sound?: string, volume?: number, pan?: number, delay?: number, at?: Entity|number[], range?: number}"#,
        "The instrument is a bare `wave`, or one of the cart's sounds.",
    ),
    Item::function(
        "sound.music",
        "(name?: string, fade?: number): Voice?",
        "Fades over to a looping sound, or with no name to silence. Music that is playing already goes on.",
        music,
    ),
    Item::function(
        "sound.volume",
        r#"(bus: "music"|"effects", volume?: number): number"#,
        "Sets the volume of `sound.music` or of all other sounds, if one is given, and returns it. Both start at 1.",
        |call| {
            let bus = call.read(|node| node.choice(BUSES))?;
            let volume = call.optional(|call| call.read(|node| node.double_within(VOLUMES)))?;
            volume.into_iter().for_each(|volume| call.world.mixer.set_volume(bus, volume));
            call.reply(call.world.mixer.volume(bus))
        },
    ),
    Item::function(
        "sound.pause",
        "(on: boolean)",
        "Holds every voice, or lets them go on. Sounds that start later still play, for a pause menu.",
        |call| {
            let on = call.boolean()?;
            call.world.mixer.pause(on);
            done()
        },
    ),
    Item::function("Voice:stop", "(fade?: number)", "Ends it, at once or over `fade` seconds.", |call| {
        let (id, fade) = (voice(call)?, fade(call)?);
        call.world.mixer.voice(id).into_iter().for_each(|voice| voice.stop(fade));
        done()
    }),
    Item::function(
        "Voice:set",
        "(changes: {volume?: number, pitch?: number, pan?: number, at?: Entity|number[], range?: number})",
        "Changes what is given, as it plays.",
        set,
    ),
    Item::read_only("Voice.playing", "boolean", "False once it has ended or been stopped.", |call| {
        let id = voice(call)?;
        let is_playing = call.world.mixer.voice(id).is_some();
        call.reply(is_playing)
    }),
];

fn voice(call: &mut Call) -> Result<VoiceId, Faults> {
    Ok(VoiceId(call.object("Voice")?.key))
}

fn fade(call: &mut Call) -> Result<f64, Faults> {
    Ok(call.optional(|call| call.read(|node| node.double_within(SECONDS)))?.unwrap_or(0.0))
}

/// Volume, pitch and pan.
fn levels(fields: Object) -> [Option<f64>; 3] {
    [("volume", VOLUMES), ("pitch", RATIOS), ("pan", PANS)]
        .map(|(key, range)| fields.optional(key, |node| node.double_within(range)))
}

/// `at` and `range`, as written.
#[derive(Clone, Copy, Default)]
struct Place {
    entity_id: Option<u64>,
    point: Option<DVec3>,
    range: Option<f64>,
}

impl Place {
    fn read(fields: Object) -> Self {
        let range = fields.optional("range", |node| node.positive().and(node.double()));
        match fields.get("at").map(|node| (node, node.data())) {
            Some((_, &Data::Entity(id))) => Self { entity_id: Some(id), point: None, range },
            Some((node, Data::List(_))) => Self { entity_id: None, point: read_dvec3(node), range },
            Some((node, _)) => node.expected("an entity, a vec3 or a list of 3 numbers").unwrap_or_default(),
            None => Self { range, ..Self::default() },
        }
    }

    /// The source, with what is not given taken from the one that the voice has.
    fn source(self, world: &mut World, own: Option<Source>) -> Result<Option<Source>, &'static str> {
        let range = self.range.or(own.map(|own| own.range)).unwrap_or(RANGE);
        if let Some(id) = self.entity_id {
            let entity =
                world.entities.with_id(id).ok_or("at: that entity has been despawned; play the sound first")?;
            return Ok(Some(Source { entity: Some(entity), position: world.world_position(entity), range }));
        }
        let source = self.point.map(|position| Source { entity: None, position, range }).or(own);
        if source.is_none() && self.range.is_some() {
            return Err("a `range` needs an `at`: the entity or the point that the sound comes from");
        }
        Ok(source.map(|source| Source { range, ..source }))
    }
}

fn settings(fields: Object) -> Settings {
    let ([volume, pitch, pan], usual) = (levels(fields), Settings::default());
    Settings {
        volume: volume.unwrap_or(usual.volume),
        pitch: pitch.unwrap_or(usual.pitch),
        pan: pan.unwrap_or(usual.pan),
        looped: fields.optional("loop", Node::boolean).unwrap_or(usual.looped),
        delay: fields.optional("delay", |node| node.double_within(SECONDS)).unwrap_or(usual.delay),
        ..usual
    }
}

fn start(call: &mut Call, sound: Arc<Sound>, settings: Settings, place: Place, event: serde_json::Value) -> Outcome {
    let source = place.source(call.world, None)?;
    let id = call.world.mixer.play(sound, Settings { source, ..settings });
    call.world.trace_with("sound", Some(event));
    call.reply_object("Voice", None, id.0)
}

fn play(call: &mut Call) -> Outcome {
    let name = call.text()?;
    let sound = call.world.library.sounds.get(&name)?.clone();
    let read = |node: Node| {
        let fields = node.object(&["volume", "pitch", "pan", "loop", "delay", "at", "range"])?;
        Some((settings(fields), Place::read(fields)))
    };
    let (settings, place) = call.optional(|call| call.read(read))?.unwrap_or_default();
    start(call, sound, settings, place, json!({ "name": name }))
}

fn note(call: &mut Call) -> Outcome {
    let (pitch, held) =
        (call.read(|node| node.double_within(PITCHES))?, call.read(|node| node.double_within(SECONDS))?);
    let read = |node: Node| {
        let fields = node.object(&["wave", "sound", "volume", "pan", "delay", "at", "range"])?;
        if fields.has("wave") && fields.has("sound") {
            return node.fail("give `wave` or `sound`, not both");
        }
        let wave = fields.optional("wave", |node| node.choice(Wave::NAMES)).unwrap_or_default();
        Some((wave, fields.optional("sound", Node::name).map(str::to_owned), settings(fields), Place::read(fields)))
    };
    let (wave, name, mut settings, place) = call.optional(|call| call.read(read))?.unwrap_or_default();
    let sound = match name.as_ref().map(|name| call.world.library.sounds.get(name)).transpose()? {
        None => Arc::new(Sound::Synth(Synth::beep(wave, pitch, held))),
        Some(instrument) => match &**instrument {
            Sound::Synth(synth) => Arc::new(Sound::Synth(synth.as_note(pitch, held))),
            Sound::Recording(_) => {
                (settings.pitch, settings.cut) = (libm::exp2((pitch - RECORDED_NOTE) / 12.0), Some(held));
                instrument.clone()
            }
        },
    };
    start(call, sound, settings, place, json!({ "name": name, "note": pitch }))
}

fn music(call: &mut Call) -> Outcome {
    let (name, fade) = (call.optional(Call::text)?, fade(call)?);
    let sound = name.as_ref().map(|name| call.world.library.sounds.get(name).cloned()).transpose()?;
    if call.world.mixer.set_music(name.as_deref().zip(sound), fade) {
        call.world.trace_with("sound", Some(json!({ "name": name })));
    }
    match call.world.mixer.music() {
        Some(id) => call.reply_object("Voice", None, id.0),
        None => call.reply(mlua::Value::Nil),
    }
}

fn set(call: &mut Call) -> Outcome {
    let id = voice(call)?;
    let ([volume, pitch, pan], place) = call.read(|node| {
        let fields = node.object(&["volume", "pitch", "pan", "at", "range"])?;
        Some((levels(fields), Place::read(fields)))
    })?;
    let Some(own) = call.world.mixer.voice(id).map(|voice| voice.source()) else { return done() };
    let source = place.source(call.world, own)?;
    if let Some(voice) = call.world.mixer.voice(id) {
        voice.set(volume, pitch, pan);
        source.into_iter().for_each(|source| voice.set_source(source));
    }
    done()
}
