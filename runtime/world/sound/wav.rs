//! Writes the mixer's output as a 16-bit stereo WAV file, as it comes.
//! The file is complete after each write, however the run ends.

use std::io::{self, Read, Seek, SeekFrom, Write};

use flate2::Crc;

use super::{SAMPLE_RATE, Stereo};
use crate::assets::stamp;

const BYTES_PER_FRAME: u32 = 4;
const HEADER_BYTES: u32 = 44;
/// The stamp, its terminator and a byte of padding.
const SOFTWARE_BYTES: u32 = stamp::LENGTH as u32 + 2;
/// The list of tags that follows the samples.
const TAGS_BYTES: u32 = 20 + SOFTWARE_BYTES;
const MOST_DATA_BYTES: u32 = (u32::MAX - HEADER_BYTES - TAGS_BYTES) / BYTES_PER_FRAME * BYTES_PER_FRAME;

pub struct WavWriter<W> {
    out: W,
    /// The checksum and the length of the samples so far.
    data: Crc,
    /// A pipe's header cannot be corrected, so it states the greatest length.
    is_pipe: bool,
}

impl<W: Write + Seek> WavWriter<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        let mut writer = WavWriter { is_pipe: out.stream_position().is_err(), out, data: Crc::new() };
        if writer.is_pipe {
            writer.out.write_all(&header(MOST_DATA_BYTES))?;
        }
        writer.write(&[]).map(|()| writer)
    }

    pub fn write(&mut self, frames: &[Stereo]) -> io::Result<()> {
        let samples = frames.as_flattened().iter().map(|sample| (sample * 32768.0).round() as i16);
        let mut bytes: Vec<u8> = samples.flat_map(i16::to_le_bytes).collect();
        if self.is_pipe {
            return self.out.write_all(&bytes);
        }
        let written = self.data.amount();
        if bytes.len() > (MOST_DATA_BYTES - written) as usize {
            return Err(io::Error::other("a WAV file holds at most 4 GiB, which is six hours of sound"));
        }
        self.data.update(&bytes);
        let header = header(self.data.amount());
        bytes.extend(self.tags(&header));
        self.out.seek(SeekFrom::Start((HEADER_BYTES + written).into()))?;
        self.out.write_all(&bytes)?;
        self.out.rewind()?;
        self.out.write_all(&header)
    }

    /// Writes the first frames of a file that another of these wrote.
    pub fn copy_from(&mut self, mut file: impl Read + Seek, frames: u64) -> io::Result<()> {
        file.seek(SeekFrom::Start(HEADER_BYTES.into()))?;
        let (mut samples, mut bytes) = (file.take(frames * u64::from(BYTES_PER_FRAME)), Vec::new());
        while samples.by_ref().take(1 << 20).read_to_end(&mut bytes)? > 0 {
            let sample = |pair: [u8; 2]| f32::from(i16::from_le_bytes(pair)) / 32768.0;
            let frames = bytes.as_chunks().0.iter().map(|&[a, b, c, d]| [sample([a, b]), sample([c, d])]);
            self.write(&frames.collect::<Vec<_>>())?;
            bytes.clear();
        }
        Ok(())
    }

    fn tags(&self, header: &[u8]) -> Vec<u8> {
        let start =
            [&b"LIST"[..], &(TAGS_BYTES - 8).to_le_bytes(), b"INFOISFT", &SOFTWARE_BYTES.to_le_bytes()].concat();
        let mut before = Crc::new();
        before.update(header);
        before.combine(&self.data);
        before.update(&start);
        [&start, stamp::text(&before, 2).as_bytes(), &[0, 0]].concat()
    }
}

fn header(data_bytes: u32) -> Vec<u8> {
    let (pcm, channels, bits) = (1u16, 2u16, 16u16);
    [
        &b"RIFF"[..],
        &(HEADER_BYTES - 8 + data_bytes + TAGS_BYTES).to_le_bytes(),
        b"WAVEfmt ",
        &16u32.to_le_bytes(),
        &pcm.to_le_bytes(),
        &channels.to_le_bytes(),
        &SAMPLE_RATE.to_le_bytes(),
        &(SAMPLE_RATE * BYTES_PER_FRAME).to_le_bytes(),
        &(BYTES_PER_FRAME as u16).to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &data_bytes.to_le_bytes(),
    ]
    .concat()
}
