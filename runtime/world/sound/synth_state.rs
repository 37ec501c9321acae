//! The synthesiser: plays a `sound/1` frame by frame, so that a long tune costs no memory and no wait.

use std::f64::consts::{PI, SQRT_2, TAU};

use super::{SAMPLE_RATE, Stereo, balance, frames_in};
use crate::assets::sound::{Echo, Envelope, Note, Synth, Tone, Wave};

const RATE: f64 = SAMPLE_RATE as f64;
/// Notes of one sound that ring at once. Past it new ones are left out.
const MAX_RINGING: usize = 64;
/// An attack or release quicker than this would click.
const SHORTEST_EDGE: f64 = 0.001;
/// Slides and vibrato are worked out once in this many frames.
const PITCH_INTERVAL: u64 = 16;

#[derive(Clone, Default)]
pub struct SynthState {
    /// Frames since the sound, or this pass of its loop, began.
    now: u64,
    /// The frame at which the next note starts, and each layer's next note.
    next_start: u64,
    upcoming: Vec<usize>,
    ringing: Vec<Oscillator>,
    notes_started: u64,
    echoes: Vec<Stereo>,
    echo_at: usize,
}

impl SynthState {
    pub fn next_frame(&mut self, synth: &Synth, looped: bool) -> Stereo {
        if looped && self.now >= frames_in(synth.period) {
            (self.now, self.next_start) = (0, 0);
            self.upcoming.clear();
        }
        if self.now >= self.next_start {
            self.start_notes(synth);
        }
        self.now += 1;
        let mut sum = [0.0; 2];
        self.ringing.retain_mut(|oscillator| {
            let Some(sample) = oscillator.next_sample() else { return false };
            sum = [0, 1].map(|side| sum[side] + sample * oscillator.sides[side]);
            true
        });
        synth.echo.map_or(sum, |echo| self.with_echo(sum, echo))
    }

    fn start_notes(&mut self, synth: &Synth) {
        self.upcoming.resize(synth.layers.len(), 0);
        self.next_start = u64::MAX;
        for (layer, upcoming) in synth.layers.iter().zip(&mut self.upcoming) {
            for note in &layer.notes[*upcoming..] {
                if frames_in(note.start) > self.now {
                    self.next_start = self.next_start.min(frames_in(note.start));
                    break;
                }
                *upcoming += 1;
                self.notes_started += 1;
                if self.ringing.len() < MAX_RINGING {
                    self.ringing.push(Oscillator::new(layer.tone, *note, self.notes_started));
                }
            }
        }
    }

    fn with_echo(&mut self, dry: Stereo, echo: Echo) -> Stereo {
        if self.echoes.is_empty() {
            self.echoes = vec![[0.0; 2]; frames_in(echo.delay).max(1) as usize];
        }
        self.echo_at = (self.echo_at + 1) % self.echoes.len();
        let past = &mut self.echoes[self.echo_at];
        *past = [0, 1].map(|side| dry[side] + past[side] * echo.feedback as f32);
        *past
    }
}

/// One note as it sounds.
#[derive(Clone)]
struct Oscillator {
    tone: Tone,
    note: Note,
    sides: Stereo,
    age: u64,
    /// In cycles.
    phase: f64,
    step: f64,
    noise: fastrand::Rng,
    noise_level: f64,
    lowpass: Option<Filter>,
    highpass: Option<Filter>,
}

impl Oscillator {
    fn new(tone: Tone, note: Note, seed: u64) -> Oscillator {
        Oscillator {
            tone,
            note,
            sides: balance(tone.pan).map(|side| side * tone.volume as f32),
            age: 0,
            phase: 0.0,
            step: 0.0,
            noise: fastrand::Rng::with_seed(seed),
            noise_level: 0.0,
            lowpass: tone.lowpass.map(Filter::new),
            highpass: tone.highpass.map(Filter::new),
        }
    }

    /// `None` once the release is over.
    fn next_sample(&mut self) -> Option<f32> {
        let time = self.age as f64 / RATE;
        let loudness = loudness(&self.tone.envelope, time, self.note.held)?;
        if self.age.is_multiple_of(PITCH_INTERVAL) {
            self.step = (self.frequency(time) / RATE).min(0.49);
        }
        self.age += 1;
        let mut sample = self.wave();
        self.phase = (self.phase + self.step).fract();
        if let Some(filter) = &mut self.lowpass {
            sample = filter.split(sample).0;
        }
        if let Some(filter) = &mut self.highpass {
            sample = filter.split(sample).1;
        }
        Some((sample * loudness) as f32)
    }

    fn frequency(&self, time: f64) -> f64 {
        let slide = self.tone.slide * (time / self.note.held.max(SHORTEST_EDGE)).min(1.0);
        let vibrato = self.tone.vibrato * libm::sin(TAU * self.tone.vibrato_rate * time);
        440.0 * libm::exp2((self.note.pitch + slide + vibrato - 69.0) / 12.0)
    }

    fn wave(&mut self) -> f64 {
        let (phase, duty) = (self.phase, self.tone.duty);
        let edge = |at: f64| soften_edge((phase + 1.0 - at).fract(), self.step);
        match self.tone.wave {
            Wave::Sine => libm::sin(TAU * phase),
            Wave::Triangle => 1.0 - 4.0 * ((phase + 0.25).fract() - 0.5).abs(),
            Wave::Saw => 2.0 * phase - 1.0 - edge(0.0),
            // Centred on zero whatever the duty.
            Wave::Square => 2.0 * (f64::from(phase < duty) - duty) + edge(0.0) - edge(duty),
            // Sixteen levels a cycle, so that low notes rumble and high ones hiss.
            Wave::Noise => {
                if (phase * 16.0).fract() < self.step * 16.0 {
                    self.noise_level = 2.0 * self.noise.f64() - 1.0;
                }
                self.noise_level
            }
        }
    }
}

/// What to add near a jump of 2 at phase 0 to keep it from aliasing (a polynomial band-limited step).
fn soften_edge(phase: f64, step: f64) -> f64 {
    let square = |x: f64| x * x;
    if phase < step {
        -square(1.0 - phase / step)
    } else if phase > 1.0 - step {
        square(1.0 - (1.0 - phase) / step)
    } else {
        0.0
    }
}

/// The envelope's level. Decay and release fall quickly at first, as struck things do.
fn loudness(envelope: &Envelope, time: f64, held: f64) -> Option<f64> {
    let falling = |part: f64| (1.0 - part.clamp(0.0, 1.0)) * (1.0 - part.clamp(0.0, 1.0));
    let released = (time - held) / envelope.release.max(SHORTEST_EDGE);
    let (time, attack) = (time.min(held), envelope.attack.max(SHORTEST_EDGE));
    let decayed = falling((time - attack) / envelope.decay.max(SHORTEST_EDGE));
    let level = (time / attack).min(1.0) * (envelope.sustain + (1.0 - envelope.sustain) * decayed);
    (released < 1.0).then(|| level * falling(released))
}

/// A two-pole state-variable filter with no resonance, stable at any cutoff.
#[derive(Clone)]
struct Filter {
    gain: f64,
    band: f64,
    low: f64,
}

impl Filter {
    fn new(cutoff: f64) -> Filter {
        Filter { gain: libm::tan(PI * cutoff / RATE), band: 0.0, low: 0.0 }
    }

    /// The parts below and above the cutoff.
    fn split(&mut self, input: f64) -> (f64, f64) {
        let damping = SQRT_2 + self.gain;
        let high = (input - damping * self.band - self.low) / (1.0 + self.gain * damping);
        let band = self.gain * high + self.band;
        let low = self.gain * band + self.low;
        self.band = band + self.gain * high;
        self.low = low + self.gain * band;
        (low, high)
    }
}
