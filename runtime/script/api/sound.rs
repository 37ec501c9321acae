//! `sound`: effects, notes and music, and the voices that play them.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::json;

use super::{Call, Item, Outcome, done};
use crate::assets::sound::{PITCHES, Sound, Synth, Wave};
use crate::source::{Faults, Node, Object};
use crate::world::sound::{Settings, VoiceId};

const VOLUMES: RangeInclusive<f64> = 0.0..=16.0;
const RATIOS: RangeInclusive<f64> = 0.01..=16.0;
const PANS: RangeInclusive<f64> = -1.0..=1.0;
const SECONDS: RangeInclusive<f64> = 0.0..=3600.0;
/// A recording that is played as a note is taken to be of this one, middle C.
const RECORDED_NOTE: f64 = 60.0;

pub const ITEMS: &[Item] = &[
    Item::function("sound.play", "(name: string, options?: SoundOptions): Voice", "Starts a sound.", play),
    Item::alias(
        "SoundOptions",
        "{volume?: number, pitch?: number, pan?: number, loop?: boolean, delay?: number}",
        "`pitch` is a ratio, `pan` goes from -1 (left) to 1, and `delay` is in seconds, exact to the sample.",
    ),
    Item::function(
        "sound.note",
        "(midi: number, seconds: number, options?: NoteOptions): Voice",
        "Plays a note for a time; 69 is 440 Hz.",
        note,
    ),
    Item::alias(
        "NoteOptions",
        r#"{wave?: "sine"|"triangle"|"square"|"saw"|"noise", sound?: string, volume?: number, pan?: number, delay?: number}"#,
        "The instrument is a bare `wave`, or one of the cart's sounds.",
    ),
    Item::function(
        "sound.music",
        "(name?: string, fade?: number): Voice?",
        "Fades over to a looping sound, or with no name to silence. Music that is playing already goes on.",
        music,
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
        "(changes: {volume?: number, pitch?: number, pan?: number})",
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

fn start(call: &mut Call, sound: Arc<Sound>, settings: Settings, event: serde_json::Value) -> Outcome {
    let id = call.world.mixer.play(sound, settings);
    call.world.trace_with("sound", Some(event));
    call.reply_object("Voice", None, id.0)
}

fn play(call: &mut Call) -> Outcome {
    let name = call.text()?;
    let sound = call.world.library.sounds.get(&name)?.clone();
    let read = |node: Node| node.object(&["volume", "pitch", "pan", "loop", "delay"]).map(settings);
    let settings = call.optional(|call| call.read(read))?.unwrap_or_default();
    start(call, sound, settings, json!({ "name": name }))
}

fn note(call: &mut Call) -> Outcome {
    let (pitch, held) =
        (call.read(|node| node.double_within(PITCHES))?, call.read(|node| node.double_within(SECONDS))?);
    let read = |node: Node| {
        let fields = node.object(&["wave", "sound", "volume", "pan", "delay"])?;
        if fields.has("wave") && fields.has("sound") {
            return node.fail("give `wave` or `sound`, not both");
        }
        let wave = fields.optional("wave", |node| node.choice(Wave::NAMES)).unwrap_or_default();
        Some((wave, fields.optional("sound", Node::name).map(str::to_owned), settings(fields)))
    };
    let (wave, name, mut settings) = call.optional(|call| call.read(read))?.unwrap_or_default();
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
    start(call, sound, settings, json!({ "name": name, "note": pitch }))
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
    let [volume, pitch, pan] = call.read(|node| node.object(&["volume", "pitch", "pan"]).map(levels))?;
    call.world.mixer.voice(id).into_iter().for_each(|voice| voice.set(volume, pitch, pan));
    done()
}
