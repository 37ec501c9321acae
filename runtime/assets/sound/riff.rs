//! The lengths in a WAV file's header, which a program that writes to a pipe cannot go back to fill in.

use std::borrow::Cow;

use crate::source::limits;

/// A chunk's name and length.
const CHUNK_HEADER: usize = 8;
/// The outer chunk's header, and "WAVE".
const FILE_HEADER: usize = 12;
/// Where the format's chunk gives the size of a frame.
const FRAME_BYTES_AT: usize = 20;

/// The file with its true lengths in place of placeholders, which are 0 or huge. One that was cut short still says so.
pub fn with_true_lengths(bytes: &[u8]) -> Cow<'_, [u8]> {
    let length = |chunk: usize| Some(u32::from_le_bytes(*bytes.get(chunk + 4..)?.first_chunk()?) as usize);
    let next = |&chunk: &usize| Some(chunk + CHUNK_HEADER + length(chunk)?.min(bytes.len()).next_multiple_of(2));
    let find = |name: &[u8]| {
        std::iter::successors(Some(FILE_HEADER), next).find(|&chunk| bytes.get(chunk..chunk + 4) == Some(name))
    };
    let data = find(b"data");
    let (Some(data), Some(in_data), Some(in_file)) = (data, data.and_then(length), length(0)) else {
        return bytes.into();
    };
    let rest = |chunk: usize| bytes.len() - chunk - CHUNK_HEADER;
    if in_file == rest(0) && in_data <= limits::FILE_BYTES {
        return bytes.into();
    }
    let mut mended = bytes.to_vec();
    let mut state =
        |chunk: usize, length: usize| mended[chunk + 4..][..4].copy_from_slice(&(length as u32).to_le_bytes());
    // An odd number of bytes is padded with a zero, which as an 8-bit sample would be a loud click.
    let has_byte_frames = find(b"fmt ").is_some_and(|format| bytes.get(format + FRAME_BYTES_AT) == Some(&1));
    let padding = usize::from(has_byte_frames && rest(data) % 2 == 0 && bytes.ends_with(&[0]));
    let in_data =
        if (1..=limits::FILE_BYTES).contains(&in_data) { in_data } else { rest(data).saturating_sub(padding) };
    state(data, in_data);
    state(0, data + in_data);
    mended.into()
}

#[cfg(test)]
mod tests {
    use super::super::Recording;

    /// A mono file at 8 kHz whose header states these lengths, of the file and of its samples.
    fn samples(bits: u16, [in_file, in_data]: [u32; 2], data: &[u8]) -> Result<Vec<f32>, String> {
        let mut file =
            [*b"RIFF", in_file.to_le_bytes(), *b"WAVE", *b"fmt ", 16u32.to_le_bytes(), [1, 0, 1, 0]].concat();
        file.extend([8000, 1000 * u32::from(bits)].map(u32::to_le_bytes).concat());
        file.extend([bits / 8, bits].map(u16::to_le_bytes).concat());
        let recording = Recording::decode(&[&file[..], b"data", &in_data.to_le_bytes(), data].concat())?;
        Ok((0..recording.frames()).map(|frame| recording.frame(frame)[0]).collect())
    }

    #[test]
    fn a_wav_written_to_a_pipe_is_read_to_its_last_sample() {
        let halves = [0, 0x40].repeat(2000);
        for lengths in
            [[0x7fff_f024, 0x7fff_f000], [0x8000_0024, 0x8000_0000], [u32::MAX; 2], [0, 0], [36, 0], [0, 4000]]
        {
            assert_eq!(samples(16, lengths, &halves), Ok(vec![0.5; 2000]), "{lengths:x?}");
        }
    }

    #[test]
    fn padding_and_half_a_sample_are_no_sound() {
        assert_eq!(samples(8, [u32::MAX; 2], &[192, 192, 192, 0]), Ok(vec![0.5; 3]));
        assert_eq!(samples(16, [u32::MAX; 2], &[0, 0x40, 9]), Ok(vec![0.5]));
    }

    #[test]
    fn a_file_that_was_cut_short_or_has_no_samples_is_still_refused() {
        assert!(samples(16, [4036, 4000], &[0; 3000]).unwrap_err().contains("damaged"));
        assert!(samples(16, [48, 0], b"LIST\x04\0\0\0INFO").unwrap_err().contains("no samples"));
    }
}
