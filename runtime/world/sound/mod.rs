//! The mixer: every voice that is playing, summed to stereo at 48 kHz in step with the ticks.
//!
//! A sound started in tick t begins at t / tick rate seconds. The mixer computes samples only after
//! [`Mixer::listen`]; without that it just counts, and voices start and end at the same moments.

mod late;
mod space;
mod synth_state;
#[cfg(test)]
mod tests;
mod voice;
mod wav;

use std::sync::Arc;

use super::World;
use super::camera::Camera;
use crate::assets::sound::Sound;
pub use late::LateSounds;
pub use space::Source;
pub use voice::Settings;
use voice::Voice;
pub use wav::WavWriter;

pub const SAMPLE_RATE: u32 = 48_000;
/// Voices that sound at once. Past it the oldest gives way, loops last and music never.
const MAX_SOUNDING: usize = 64;
/// Voices that exist at once, those waiting out a delay included. Past it new ones are dropped.
const MAX_VOICES: usize = 4096;
/// How much of the way back to full level the limiter goes with each frame: about a tenth of a second.
const LIMITER_RECOVERY: f32 = 1.0 / 4800.0;

/// One moment of sound: left and right, from -1 to 1.
pub type Stereo = [f32; 2];

/// Names a voice; it stays valid, and does nothing, after the voice has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VoiceId(pub u64);

/// A group of voices with one volume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bus {
    Effects,
    Music,
}

#[derive(Clone, Default)]
pub struct Mixer {
    /// In order of id.
    voices: Vec<Voice>,
    started: u64,
    music: Option<(String, VoiceId)>,
    /// By [`Bus`], once the cart has set them.
    volumes: [Option<f64>; 2],
    /// Frames since tick 0.
    now: u64,
    /// Frames that the listener has yet to take; `None` while nobody listens.
    output: Option<Vec<Stereo>>,
    /// By how much recent peaks would have passed full scale.
    overload: f32,
    /// The camera that `game.view` last gave this machine's player.
    pub listener: Option<Camera>,
}

impl World {
    /// Mixes up to the start of the next tick. Sound keeps real time, whatever the game's time scale.
    pub fn mix_this_tick(&mut self) {
        self.place_voices();
        self.mixer.advance_to(self.clock.tick + 1, self.clock.rate.into());
    }

    /// The sound not yet taken, through the end of this tick. There is none without [`Mixer::listen`].
    pub fn take_sound(&mut self) -> Vec<Stereo> {
        self.mix_this_tick();
        self.mixer.take_samples()
    }
}

/// How many frames of sound come before a tick.
pub fn frames_before(tick: u64, tick_rate: f64) -> u64 {
    (tick as f64 * f64::from(SAMPLE_RATE) / tick_rate).round() as u64
}

impl Mixer {
    /// From now on samples are computed, and kept for [`World::take_sound`].
    pub fn listen(&mut self) {
        self.output.get_or_insert_default();
    }

    /// Voices still run their course, but no samples are computed.
    pub fn stop_listening(&mut self) {
        self.output = None;
    }

    /// Whether what is heard depends on [`Self::listener`].
    pub fn needs_listener(&self) -> bool {
        self.output.is_some() && self.voices.iter().any(|voice| voice.source().is_some())
    }

    /// The frames mixed since the last call.
    pub fn take_samples(&mut self) -> Vec<Stereo> {
        self.output.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Mixes up to the moment at which `tick` starts, unless that is done already.
    pub fn advance_to(&mut self, tick: u64, tick_rate: f64) {
        self.advance_by(frames_before(tick, tick_rate).saturating_sub(self.now));
    }

    fn advance_by(&mut self, frames: u64) {
        if frames == 0 {
            return;
        }
        self.now += frames;
        self.make_room(frames);
        let mut block = self.output.as_mut().map(|output| {
            let start = output.len();
            output.resize(start + frames as usize, [0.0; 2]);
            &mut output[start..]
        });
        self.voices.retain_mut(|voice| {
            voice.advance(frames, block.as_deref_mut());
            !voice.is_over()
        });
        limit(block.unwrap_or_default(), &mut self.overload);
    }

    pub fn play(&mut self, sound: Arc<Sound>, settings: Settings) -> VoiceId {
        self.started += 1;
        let id = VoiceId(self.started);
        if self.voices.len() < MAX_VOICES {
            self.voices.push(Voice::new(id, sound, settings, self.volume(settings.bus)));
        }
        id
    }

    pub fn last_started(&self) -> VoiceId {
        VoiceId(self.started)
    }

    /// The voice, while it waits, sounds or is paused.
    pub fn voice(&mut self, id: VoiceId) -> Option<&mut Voice> {
        let at = self.voices.binary_search_by_key(&id, |voice| voice.id).ok()?;
        Some(&mut self.voices[at]).filter(|voice| !voice.is_stopping())
    }

    /// Fades from the music that is playing to a named loop, or to none. Says whether a new loop started.
    pub fn set_music(&mut self, music: Option<(&str, Arc<Sound>)>, fade: f64) -> bool {
        if let Some((playing, id)) = self.music.clone()
            && let Some(voice) = self.voice(id)
        {
            if music.as_ref().is_some_and(|(name, _)| *name == playing) {
                return false;
            }
            voice.stop(fade);
        }
        let settings = Settings { looped: true, fade_in: fade, bus: Bus::Music, ..Settings::default() };
        self.music = music.map(|(name, sound)| (name.to_owned(), self.play(sound, settings)));
        self.music.is_some()
    }

    pub fn music(&self) -> Option<VoiceId> {
        self.music.as_ref().map(|&(_, id)| id)
    }

    pub fn volume(&self, bus: Bus) -> f64 {
        self.volumes[bus as usize].unwrap_or(1.0)
    }

    /// Scales the bus's voices, both those that are playing and later ones.
    pub fn set_volume(&mut self, bus: Bus, volume: f64) {
        self.volumes[bus as usize] = Some(volume);
        self.voices.iter_mut().for_each(|voice| voice.set_bus_volume(bus, volume));
    }

    /// Holds or lets go the voices that exist now. Later ones play, so that a pause menu can have sounds.
    pub fn pause(&mut self, on: bool) {
        self.voices.iter_mut().for_each(|voice| voice.pause(on));
    }

    /// Stops the oldest voices, those out of range first, if too many would sound in the next `frames`.
    fn make_room(&mut self, frames: u64) {
        let music = self.music();
        let sounds = |voice: &Voice| voice.sounds_within(frames) && !voice.is_local_loop();
        let excess = self.voices.iter().filter(|voice| sounds(voice)).count().saturating_sub(MAX_SOUNDING);
        if excess == 0 {
            return;
        }
        let mut victims: Vec<_> =
            self.voices.iter_mut().filter(|voice| sounds(voice) && Some(voice.id) != music).collect();
        victims.sort_by_key(|voice| (!voice.is_out_of_range(), voice.is_looped()));
        victims.into_iter().take(excess).for_each(|voice| voice.stop(0.0));
    }
}

/// Turns a mix that would clip down at once and back up slowly, and leaves any other untouched.
fn limit(block: &mut [Stereo], overload: &mut f32) {
    for frame in block {
        let peak = frame[0].abs().max(frame[1].abs());
        *overload = (*overload * (1.0 - LIMITER_RECOVERY) - f32::EPSILON).max(peak - 1.0).max(0.0);
        *frame = frame.map(|sample| (sample / (1.0 + *overload)).clamp(-1.0, 1.0));
    }
}

fn frames_in(seconds: f64) -> u64 {
    (seconds * f64::from(SAMPLE_RATE)).round() as u64
}

/// The level of each side: the far one is turned down, so a centred sound keeps its full level.
fn balance(pan: f64) -> Stereo {
    [(1.0 - pan).min(1.0) as f32, (1.0 + pan).min(1.0) as f32]
}
