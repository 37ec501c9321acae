//! Sounds: recordings (WAV and Ogg Vorbis) and `sound/1` descriptions for the synthesiser.

mod recording;
mod synth;

pub use recording::Recording;
pub use synth::{Echo, Envelope, Layer, Note, Synth, Tone, Wave};

#[derive(Debug)]
pub enum Sound {
    Recording(Recording),
    Synth(Synth),
}

impl Sound {
    /// Decodes a whole `.wav` or `.ogg` file. The error gives the cause; the caller names the file.
    pub fn decode(bytes: &[u8]) -> Result<Sound, String> {
        Recording::decode(bytes).map(Sound::Recording)
    }
}
