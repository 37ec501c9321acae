//! WAV and Ogg Vorbis files, decoded whole when a cart opens so that damage shows at once.

use std::io::{Cursor, ErrorKind};

use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::default::formats::{OggReader, WavReader};

use super::riff::with_true_lengths;

/// 256 MiB of 16-bit samples: 23 minutes of stereo at 48 kHz.
const MAX_SAMPLES: usize = 128 << 20;
const RATES: std::ops::RangeInclusive<u32> = 1_000..=384_000;

#[derive(Debug)]
pub struct Recording {
    /// Frames a second.
    pub rate: u32,
    /// 1 or 2; `samples` holds that many for each frame.
    channels: usize,
    samples: Vec<i16>,
}

impl Recording {
    pub fn decode(bytes: &[u8]) -> Result<Recording, String> {
        let stream = |bytes| MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let reader: Box<dyn FormatReader> = match bytes.first_chunk() {
            Some(b"RIFF") => {
                Box::new(WavReader::try_new(stream(with_true_lengths(bytes)), Default::default()).map_err(explain)?)
            }
            Some(b"OggS") => Box::new(OggReader::try_new(stream(bytes.into()), Default::default()).map_err(explain)?),
            _ => return Err("this is not a WAV or Ogg Vorbis file; export the sound again as one of those".into()),
        };
        Recording::read_packets(reader)
    }

    fn read_packets(mut reader: Box<dyn FormatReader + '_>) -> Result<Recording, String> {
        let track = reader.default_track(TrackType::Audio).ok_or_else(|| damaged("it holds no audio"))?;
        let (id, promised) = (track.id, track.num_frames.unwrap_or(0));
        let params = track.codec_params.as_ref().and_then(|params| params.audio());
        let params = params.ok_or_else(|| damaged("it holds no audio"))?;
        let rate = params.sample_rate.unwrap_or(0);
        if !RATES.contains(&rate) {
            return Err(format!("its sample rate is {rate} Hz; use {} to {}", RATES.start(), RATES.end()));
        }
        let channels = params.channels.as_ref().map_or(0, |channels| channels.count());
        if !(1..=2).contains(&channels) {
            return Err(format!("it has {channels} channels; export it as mono or stereo"));
        }
        let codecs = symphonia::default::get_codecs();
        let mut decoder = codecs.make_audio_decoder(params, &Default::default()).map_err(explain)?;
        let (mut samples, mut block) = (Vec::new(), Vec::<i16>::new());
        loop {
            let packet = match reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == id => packet,
                Ok(Some(_)) => continue,
                Ok(None) => break,
                // A recording of a live Ogg stream states no length, and simply ends.
                Err(Error::IoError(_)) if promised == 0 && !samples.is_empty() => break,
                Err(error) => return Err(explain(error)),
            };
            decoder.decode(&packet).map_err(explain)?.copy_to_vec_interleaved(&mut block);
            if samples.len() + block.len() > MAX_SAMPLES {
                return Err("decoded, it passes the limit of 256 MiB for a file; shorten or split it".into());
            }
            samples.extend_from_slice(&block);
        }
        samples.shrink_to_fit();
        let recording = Recording { rate, channels, samples };
        match recording.frames() {
            0 => Err(damaged("it holds no samples")),
            found if found < promised => Err(damaged(&format!("only {found} of its {promised} samples can be read"))),
            _ => Ok(recording),
        }
    }

    pub fn frames(&self) -> u64 {
        (self.samples.len() / self.channels) as u64
    }

    /// Left and right, from -1 to 1; silence past the end.
    pub fn frame(&self, index: u64) -> [f32; 2] {
        let first = index as usize * self.channels;
        [first, first + self.channels - 1].map(|at| self.samples.get(at).map_or(0.0, |&s| f32::from(s) / 32768.0))
    }
}

fn explain(error: Error) -> String {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => damaged("it ends too early"),
        Error::Unsupported(what) => format!("the sound can't be read ({what}); export it as PCM WAV or Ogg Vorbis"),
        Error::ResetRequired => "it is several Ogg streams joined together; export it as one".into(),
        error => damaged(&error.to_string()),
    }
}

fn damaged(cause: &str) -> String {
    format!("the sound is damaged: {cause}; export it again")
}
