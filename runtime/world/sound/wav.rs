//! Writes the mixer's output as a 16-bit stereo WAV file, as it comes.
//! The file is complete after each write, however the run ends.

use std::io::{self, Seek, SeekFrom, Write};

use super::{SAMPLE_RATE, Stereo};

const BYTES_PER_FRAME: u32 = 4;
/// The bytes of the header that the file's own length field counts.
const HEADER_REST: u32 = 36;

pub struct WavWriter<W> {
    out: W,
    data_bytes: u32,
}

impl<W: Write + Seek> WavWriter<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(&header(0))?;
        Ok(WavWriter { out, data_bytes: 0 })
    }

    pub fn write(&mut self, frames: &[Stereo]) -> io::Result<()> {
        let samples = frames.as_flattened().iter().map(|sample| (sample * 32768.0).round() as i16);
        let bytes: Vec<u8> = samples.flat_map(i16::to_le_bytes).collect();
        let total = u64::from(self.data_bytes) + bytes.len() as u64;
        if total > u64::from(u32::MAX - HEADER_REST) {
            return Err(io::Error::other("a WAV file holds at most 4 GiB, which is six hours of sound"));
        }
        self.data_bytes = total as u32;
        self.out.write_all(&bytes)?;
        self.out.rewind()?;
        self.out.write_all(&header(self.data_bytes))?;
        self.out.seek(SeekFrom::End(0))?;
        Ok(())
    }
}

fn header(data_bytes: u32) -> Vec<u8> {
    let (pcm, channels, bits) = (1u16, 2u16, 16u16);
    [
        &b"RIFF"[..],
        &(HEADER_REST + data_bytes).to_le_bytes(),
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
