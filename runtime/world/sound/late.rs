//! Sounds that an online game learns of late. Another player's jump arrives some ticks after it happened, when its
//! sound would be half over, or gone. Such a sound is played from its start, beside the world's mixer.

use std::sync::Arc;

use super::voice::Voice;
use super::{Mixer, SAMPLE_RATE, Stereo, VoiceId};
use crate::assets::sound::Sound;
use crate::world::World;

/// Seconds. A longer sound loses little by being joined late, and the cart may yet stop or change it.
const LONGEST: f64 = 1.5;

struct Heard {
    sound: Arc<Sound>,
    tick: u64,
    was_late: bool,
    /// False from a rollback to before its tick, until the game makes the sound again.
    is_in_game: bool,
}

#[derive(Default)]
pub struct LateSounds {
    heard: Vec<Heard>,
    mixer: Mixer,
}

impl LateSounds {
    pub fn go_back_to(&mut self, tick: u64) {
        self.heard.iter_mut().for_each(|heard| heard.is_in_game &= heard.tick <= tick);
    }

    /// For ticks that no rollback reaches any more.
    pub fn forget_before(&mut self, tick: u64) {
        self.heard.retain(|heard| heard.tick >= tick);
    }

    /// Call it after each tick, before its sound is taken. `last` is [`Mixer::last_started`] before the tick.
    pub fn observe(&mut self, world: &mut World, last: VoiceId, is_replay: bool) {
        world.place_voices();
        let tick = world.clock.tick;
        let is_short = |voice: &Voice| voice.frames_in_all().is_some_and(|all| all <= LONGEST * f64::from(SAMPLE_RATE));
        for voice in world.mixer.voices.iter_mut().filter(|voice| voice.id > last && is_short(voice)) {
            let same = self.heard.iter_mut().filter(|heard| !heard.is_in_game && is_same(&heard.sound, voice.sound()));
            voice.is_muted = match same.min_by_key(|heard| heard.tick.abs_diff(tick)) {
                Some(heard) => {
                    (heard.tick, heard.is_in_game) = (tick, true);
                    heard.was_late
                }
                None => {
                    self.heard.push(Heard {
                        sound: voice.sound().clone(),
                        tick,
                        was_late: is_replay,
                        is_in_game: true,
                    });
                    self.mixer.voices.extend(is_replay.then(|| voice.clone()));
                    is_replay
                }
            };
        }
    }

    /// Adds a tick of them to the sound of the newest tick.
    pub fn add_to(&mut self, sound: &mut [Stereo]) {
        self.mixer.listen();
        self.mixer.advance_by(sound.len() as u64);
        for (frame, late) in sound.iter_mut().zip(self.mixer.take_samples()) {
            *frame = [0, 1].map(|side| (frame[side] + late[side]).clamp(-1.0, 1.0));
        }
    }
}

/// A cart may describe a sound anew each time that it plays it.
fn is_same(one: &Arc<Sound>, other: &Arc<Sound>) -> bool {
    Arc::ptr_eq(one, other) || matches!((&**one, &**other), (Sound::Synth(one), Sound::Synth(other)) if one == other)
}
