//! Sounds: recordings (WAV, Ogg Vorbis, MP3 and FLAC) and `sound/1` descriptions for the synthesiser.

mod read;
mod recording;
mod riff;
mod synth;

use crate::source::Node;
pub use read::{PITCHES, SOUND};
pub use recording::{Recording, explain};
pub use synth::{Echo, Envelope, Layer, Note, Synth, Tone, Wave};

#[derive(Debug)]
pub enum Sound {
    Recording(Recording),
    Synth(Synth),
}

impl Sound {
    /// Reads a `sound/1`.
    pub fn read(node: Node) -> Option<Sound> {
        read::synth(node).map(Sound::Synth)
    }

    /// Decodes a whole recording. The error gives the cause; the caller names the file.
    pub fn decode(bytes: &[u8]) -> Result<Sound, String> {
        Recording::decode(bytes).map(Sound::Recording)
    }
}
