//! One playing sound: its place in the source, its levels, and the short ramps that keep changes from clicking.

use std::sync::Arc;

use super::space::{Placement, Source};
use super::synth_state::SynthState;
use super::{Bus, SAMPLE_RATE, Stereo, VoiceId, balance, frames_in};
use crate::assets::sound::Sound;

/// Frames over which a level changes: 5 ms.
const DECLICK: u64 = 240;
/// Positions in a source count in 2³²ths of a frame, so that skipping ahead equals playing.
const FRACTION_BITS: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub volume: f64,
    /// A ratio of speed, and so of frequency.
    pub pitch: f64,
    /// -1 is left and 1 is right.
    pub pan: f64,
    pub looped: bool,
    /// Seconds before the start.
    pub delay: f64,
    /// Seconds over which it comes in.
    pub fade_in: f64,
    /// Seconds after which it is stopped.
    pub cut: Option<f64>,
    pub bus: Bus,
    pub source: Option<Source>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            looped: false,
            delay: 0.0,
            fade_in: 0.0,
            cut: None,
            bus: Bus::Effects,
            source: None,
        }
    }
}

/// A level on its way to a target, in a straight line.
#[derive(Clone, Copy)]
struct Ramp {
    target: f32,
    slope: f32,
    left: u64,
}

impl Ramp {
    fn steady(target: f32) -> Ramp {
        Ramp { target, slope: 0.0, left: 0 }
    }

    /// The level `ahead` frames from now.
    fn at(&self, ahead: u64) -> f32 {
        self.target - self.slope * self.left.saturating_sub(ahead) as f32
    }

    fn aim(&mut self, target: f32, frames: u64) {
        *self = Ramp { target, slope: (target - self.at(0)) / frames.max(1) as f32, left: frames };
    }
}

#[derive(Clone)]
pub struct Voice {
    pub id: VoiceId,
    /// It runs its course in silence, since it is heard elsewhere.
    pub(super) is_muted: bool,
    sound: Arc<Sound>,
    settings: Settings,
    bus_volume: f64,
    placement: Placement,
    /// The source's length in its own frames.
    length: u64,
    position: u128,
    /// Frames until it starts, and from then until it is cut.
    wait: u64,
    cut: Option<u64>,
    sides: [Ramp; 2],
    /// Fades in at the start and out at a stop.
    fade: Ramp,
    /// Closes for a pause.
    gate: Ramp,
    /// Made when the voice is first heard.
    stream: Option<Box<Stream>>,
}

impl Voice {
    pub(super) fn new(id: VoiceId, sound: Arc<Sound>, settings: Settings, bus_volume: f64) -> Voice {
        let length = match &*sound {
            Sound::Recording(recording) => recording.frames(),
            Sound::Synth(synth) => frames_in(synth.length()) + DECLICK,
        };
        let mut fade = Ramp::steady(0.0);
        fade.aim(1.0, frames_in(settings.fade_in));
        Voice {
            id,
            is_muted: false,
            sound,
            settings,
            bus_volume,
            placement: Placement::NOWHERE,
            length,
            position: 0,
            wait: frames_in(settings.delay),
            cut: settings.cut.map(frames_in),
            sides: sides(&settings, bus_volume, Placement::NOWHERE).map(Ramp::steady),
            fade,
            gate: Ramp::steady(1.0),
            stream: None,
        }
    }

    /// Changes what is given and keeps the rest.
    pub fn set(&mut self, volume: Option<f64>, pitch: Option<f64>, pan: Option<f64>) {
        self.settings.volume = volume.unwrap_or(self.settings.volume);
        self.settings.pitch = pitch.unwrap_or(self.settings.pitch);
        self.settings.pan = pan.unwrap_or(self.settings.pan);
        self.aim_sides();
    }

    pub(super) fn sound(&self) -> &Arc<Sound> {
        &self.sound
    }

    /// How long it lasts if it is left alone. `None` for a loop.
    pub(super) fn frames_in_all(&self) -> Option<f64> {
        let sounding = (u128::from(self.length) << FRACTION_BITS) / self.step();
        (!self.settings.looped).then_some(self.wait as f64 + sounding as f64)
    }

    pub fn source(&self) -> Option<Source> {
        self.settings.source
    }

    /// It is heard from there once the world has placed its voices.
    pub fn set_source(&mut self, source: Source) {
        self.settings.source = Some(source);
    }

    pub(super) fn place(&mut self, placement: Placement) {
        if std::mem::replace(&mut self.placement, placement) != placement {
            self.aim_sides();
        }
    }

    pub(super) fn set_bus_volume(&mut self, bus: Bus, volume: f64) {
        if self.settings.bus == bus {
            self.bus_volume = volume;
            self.aim_sides();
        }
    }

    fn aim_sides(&mut self) {
        let (levels, frames) = (sides(&self.settings, self.bus_volume, self.placement), self.ramp_frames(0.0));
        self.sides.iter_mut().zip(levels).for_each(|(ramp, level)| ramp.aim(level, frames));
    }

    /// Fades out over `seconds`, or as fast as is silent, and ends.
    pub fn stop(&mut self, seconds: f64) {
        self.cut = None;
        self.fade.aim(0.0, if self.is_held() { 0 } else { self.ramp_frames(seconds) });
    }

    pub(super) fn pause(&mut self, on: bool) {
        self.gate.aim(if on { 0.0 } else { 1.0 }, self.ramp_frames(0.0));
    }

    /// A voice that has made no sound yet can change at once.
    fn ramp_frames(&self, seconds: f64) -> u64 {
        if self.position == 0 { 0 } else { frames_in(seconds).max(DECLICK) }
    }

    /// A loop that is out of range waits too, so that a world can have more of them than can sound at once.
    fn is_held(&self) -> bool {
        self.gate.target == 0.0 && self.gate.left == 0 || self.settings.looped && self.is_out_of_range()
    }

    pub(super) fn is_out_of_range(&self) -> bool {
        self.is_too_far() && !self.placement.is_local
    }

    fn is_too_far(&self) -> bool {
        self.placement.gain == 0.0 && self.sides[0].left == 0
    }

    /// Whether it is in range differs between machines, so it never waits and never gives way.
    pub(super) fn is_local_loop(&self) -> bool {
        self.settings.looped && self.placement.is_local
    }

    pub(super) fn is_stopping(&self) -> bool {
        self.fade.target == 0.0
    }

    pub(super) fn is_looped(&self) -> bool {
        self.settings.looped
    }

    pub(super) fn is_over(&self) -> bool {
        let faded = self.is_stopping() && (self.fade.left == 0 || self.is_held());
        faded || (!self.settings.looped && self.position >> FRACTION_BITS >= u128::from(self.length))
    }

    pub(super) fn sounds_within(&self, frames: u64) -> bool {
        self.wait < frames && !self.is_held() && !self.is_stopping()
    }

    /// Moves on by `frames`, adding the sound to `out` if there is a listener.
    pub(super) fn advance(&mut self, frames: u64, mut out: Option<&mut [Stereo]>) {
        if self.is_held() {
            return;
        }
        let mut done = self.wait.min(frames);
        self.wait -= done;
        while done < frames && !self.is_held() && !self.is_over() {
            if self.cut == Some(0) {
                self.stop(0.0);
            }
            let closing = [self.fade, self.gate].into_iter().filter(|ramp| ramp.target == 0.0).map(|ramp| ramp.left);
            let run = closing.chain(self.cut).fold(frames - done, u64::min);
            let is_unheard = self.is_local_loop() && self.is_too_far();
            if let Some(out) = out.as_deref_mut().filter(|_| !self.is_muted && !is_unheard) {
                self.render(&mut out[done as usize..(done + run) as usize]);
            }
            // An unheard loop keeps its place, or its stream would have all that time to catch up on.
            self.position += if is_unheard { u128::from(run.min(1)) } else { self.step() * u128::from(run) };
            self.count_down(run);
            done += run;
        }
    }

    /// How far the source moves for each frame of output.
    fn step(&self) -> u128 {
        let rate = match &*self.sound {
            Sound::Recording(recording) => recording.rate,
            Sound::Synth(_) => SAMPLE_RATE,
        };
        let frames = self.settings.pitch * f64::from(rate) / f64::from(SAMPLE_RATE);
        ((frames * (1u64 << FRACTION_BITS) as f64).round() as u128).max(1)
    }

    fn count_down(&mut self, frames: u64) {
        self.cut = self.cut.map(|left| left - frames);
        for ramp in self.sides.iter_mut().chain([&mut self.fade, &mut self.gate]) {
            ramp.left = ramp.left.saturating_sub(frames);
        }
    }

    fn render(&mut self, out: &mut [Stereo]) {
        let step = self.step();
        let stream = self.stream.get_or_insert_default();
        for (ahead, frame) in (0u64..).zip(out) {
            let sample = stream.at(self.position + step * u128::from(ahead), &self.sound, self.settings.looped);
            let level = self.fade.at(ahead) * self.gate.at(ahead);
            for side in 0..2 {
                frame[side] += sample[side] * level * self.sides[side].at(ahead);
            }
        }
    }
}

fn sides(settings: &Settings, bus_volume: f64, placement: Placement) -> Stereo {
    let level = settings.volume * bus_volume * placement.gain;
    balance((settings.pan + placement.pan).clamp(-1.0, 1.0)).map(|side| side * level as f32)
}

/// Reads a source forwards, between its frames too.
#[derive(Clone, Default)]
struct Stream {
    /// The last four frames read.
    window: [Stereo; 4],
    read: u64,
    synth_state: SynthState,
}

impl Stream {
    fn at(&mut self, position: u128, sound: &Sound, looped: bool) -> Stereo {
        let whole = (position >> FRACTION_BITS) as u64;
        while self.read < whole + 3 {
            self.window.copy_within(1.., 0);
            self.window[3] = match sound {
                Sound::Recording(recording) if looped => recording.frame(self.read % recording.frames()),
                Sound::Recording(recording) => recording.frame(self.read),
                Sound::Synth(synth) => self.synth_state.next_frame(synth, looped),
            };
            self.read += 1;
        }
        let t = position as u32 as f32 / (1u64 << FRACTION_BITS) as f32;
        [0, 1].map(|side| catmull_rom(self.window.map(|frame| frame[side]), t))
    }
}

/// The curve from `b` to `c`, shaped by their neighbours.
fn catmull_rom([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}
