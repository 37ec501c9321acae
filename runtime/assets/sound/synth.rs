//! What the synthesiser plays: layers of notes, each layer in a tone of its own.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Wave {
    Sine,
    #[default]
    Triangle,
    Square,
    Saw,
    Noise,
}

impl Wave {
    pub const NAMES: &[(&str, Wave)] = &[
        ("sine", Wave::Sine),
        ("triangle", Wave::Triangle),
        ("square", Wave::Square),
        ("saw", Wave::Saw),
        ("noise", Wave::Noise),
    ];
}

/// A note's loudness over time. `sustain` is a level from 0 to 1, and the rest are seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Envelope {
    pub attack: f64,
    pub decay: f64,
    pub sustain: f64,
    pub release: f64,
}

/// How each note of a layer sounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    pub wave: Wave,
    /// The part of a square wave's cycle that is high.
    pub duty: f64,
    pub volume: f64,
    pub pan: f64,
    pub envelope: Envelope,
    /// Semitones that the pitch moves while the note is held.
    pub slide: f64,
    /// Semitones either way, at `vibrato_rate` Hz.
    pub vibrato: f64,
    pub vibrato_rate: f64,
    /// Cutoffs in Hz.
    pub lowpass: Option<f64>,
    pub highpass: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    /// Seconds from the start of the sound.
    pub start: f64,
    /// Seconds until the release begins.
    pub held: f64,
    /// A MIDI number: 69 is 440 Hz.
    pub pitch: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub tone: Tone,
    /// In order of `start`.
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Echo {
    /// Seconds between repeats.
    pub delay: f64,
    /// How loud each repeat is beside the one before, below 1.
    pub feedback: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Synth {
    pub layers: Vec<Layer>,
    /// Seconds until a loop starts over. Releases and echoes ring on past it.
    pub period: f64,
    pub echo: Option<Echo>,
}

impl Synth {
    /// One note of a bare wave.
    pub fn beep(wave: Wave, pitch: f64, held: f64) -> Synth {
        let layer = Layer { tone: Tone { wave, ..Tone::default() }, notes: vec![Note { start: 0.0, held, pitch }] };
        Synth { layers: vec![layer], period: held, echo: None }
    }

    /// This sound as an instrument: each layer's first note, moved together so that the first layer's is `pitch`.
    pub fn as_note(&self, pitch: f64, held: f64) -> Synth {
        let firsts = || self.layers.iter().filter_map(|layer| Some((layer.tone, *layer.notes.first()?)));
        let shift = firsts().next().map_or(0.0, |(_, root)| pitch - root.pitch);
        let layers =
            firsts().map(|(tone, note)| Layer { tone, notes: vec![Note { held, pitch: note.pitch + shift, ..note }] });
        Synth { layers: layers.collect(), period: held, echo: self.echo }
    }

    /// Seconds until the last release and echo have died away.
    pub fn length(&self) -> f64 {
        let release = self.layers.iter().map(|layer| {
            let last = layer.notes.iter().map(|note| note.start + note.held).fold(0.0, f64::max);
            last + layer.tone.envelope.release
        });
        let repeats_to_silence = |echo: Echo| (libm::log(1e-4) / libm::log(echo.feedback.max(1e-4))).ceil();
        release.fold(self.period, f64::max) + self.echo.map_or(0.0, |echo| echo.delay * repeats_to_silence(echo))
    }
}
