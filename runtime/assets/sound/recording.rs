//! Recordings, decoded whole when a cart opens so that damage shows at once.

use std::io::{Cursor, ErrorKind};

use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::default::formats::WavReader;

use super::riff::with_true_lengths;
use crate::assets::import::open_sound;

/// 256 MiB of 16-bit samples: 23 minutes of stereo at 48 kHz.
const MAX_SAMPLES: usize = 128 << 20;
const RATES: std::ops::RangeInclusive<u32> = 1_000..=384_000;
const TOO_LONG: &str = "decoded, it passes the limit of 256 MiB for a file; shorten or split it";
/// The most frames of silence that coding as MP3 adds at either end: two of its blocks.
const MP3_PADDING: usize = 2 * 1152;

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
        if !bytes.starts_with(b"RIFF") {
            refuse_too_long(open_sound(bytes)?)?;
            return Recording::read_packets(open_sound(bytes)?);
        }
        let stream = MediaSourceStream::new(Box::new(Cursor::new(with_true_lengths(bytes))), Default::default());
        Recording::read_packets(Box::new(WavReader::try_new(stream, Default::default()).map_err(explain)?))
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
        let has_unstated_padding = params.codec == CODEC_ID_MP3 && track.delay.is_none_or(|delay| delay == 0);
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
                return Err(TOO_LONG.into());
            }
            samples.extend_from_slice(&block);
        }
        samples.shrink_to_fit();
        let recording = Recording { rate, channels, samples };
        match recording.frames() {
            0 => Err(damaged("it holds no samples")),
            found if found < promised => Err(damaged(&format!("only {found} of its {promised} samples can be read"))),
            _ if has_unstated_padding => Ok(recording.without_padding()),
            _ => Ok(recording),
        }
    }

    /// Drops the near silence at each end of an MP3 that does not say how much its encoder added, which a loop would
    /// play as a gap.
    fn without_padding(mut self) -> Self {
        let quiet = self.samples.iter().map(|sample| sample.unsigned_abs()).max().unwrap_or(0) / 32;
        let is_quiet = |frame: &&[i16]| frame.iter().all(|sample| sample.unsigned_abs() < quiet);
        let frames = || self.samples.chunks(self.channels);
        let start = frames().take(MP3_PADDING).take_while(is_quiet).count();
        let end = frames().len() - frames().rev().take(MP3_PADDING).take_while(is_quiet).count();
        self.samples = self.samples[start * self.channels..self.samples.len().min(end * self.channels)].into();
        self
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

/// Goes by the lengths of the packets, so that a small file that holds hours is refused before they are decoded.
fn refuse_too_long(mut reader: Box<dyn FormatReader + '_>) -> Result<(), String> {
    let params = reader.default_track(TrackType::Audio).and_then(|track| track.codec_params.as_ref()?.audio());
    let channels = params.and_then(|params| params.channels.as_ref()).map_or(1, |channels| channels.count().max(1));
    let mut frames = 0;
    while let Ok(Some(packet)) = reader.next_packet() {
        frames += packet.dur.get();
        if frames > (MAX_SAMPLES / channels) as u64 {
            return Err(TOO_LONG.into());
        }
    }
    Ok(())
}

pub fn explain(error: Error) -> String {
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
