//! Compressed sounds: Ogg Vorbis, FLAC and MP3.

use std::io::Cursor;

use symphonia::core::formats::FormatReader;
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::default::formats::{FlacReader, MpaReader, OggReader};

use crate::assets::sound::explain;

/// An MP3 that was cut from a stream starts in the middle of a frame, which is no longer than this.
const LONGEST_FRAME: usize = 2881;

/// Goes by the content, as a file's extension is often wrong.
pub fn open_sound(bytes: &[u8]) -> Result<Box<dyn FormatReader + '_>, String> {
    let is_mp4 = bytes.get(4..8) == Some(b"ftyp");
    let bytes = before_tags(after_tags(bytes));
    let seekable = || MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let starts_frame = |pair: &[u8]| pair[0] == 0xff && pair[1] >= 0xe0;
    Ok(match bytes.first_chunk() {
        Some(b"OggS") => Box::new(OggReader::try_new(seekable(), Default::default()).map_err(explain)?),
        Some(b"fLaC") => Box::new(FlacReader::try_new(seekable(), Default::default()).map_err(explain)?),
        _ if !is_mp4 && bytes.windows(2).take(LONGEST_FRAME).any(starts_frame) => {
            // Given a source that it can seek in, the reader guesses a length that the file does not state, and cuts there.
            let source = ReadOnlySource::new(bytes);
            let stream = MediaSourceStream::new(Box::new(source), Default::default());
            Box::new(MpaReader::try_new(stream, Default::default()).map_err(explain)?)
        }
        _ => {
            return Err(
                "this is not a WAV, Ogg Vorbis, MP3 or FLAC file; export the sound again as one of those".into()
            );
        }
    })
}

/// Past ID3v2 tags and padding. A cover picture in one has bytes that look like frames.
fn after_tags(mut bytes: &[u8]) -> &[u8] {
    loop {
        bytes = &bytes[bytes.iter().take_while(|&&byte| byte == 0).count()..];
        let [b'I', b'D', b'3', _, _, flags, a, b, c, d, rest @ ..] = bytes else { return bytes };
        let length = [a, b, c, d].iter().fold(0, |length, &&seven| length << 7 | usize::from(seven & 0x7f));
        let footer = if flags & 0x10 == 0 { 0 } else { 10 };
        bytes = rest.get(length + footer..).unwrap_or_default();
    }
}

/// Up to the ID3v1 and APE tags at the end.
fn before_tags(bytes: &[u8]) -> &[u8] {
    let bytes =
        bytes.split_last_chunk::<128>().filter(|(_, tag)| tag.starts_with(b"TAG")).map_or(bytes, |(rest, _)| rest);
    match bytes.last_chunk::<32>() {
        Some([b'A', b'P', b'E', b'T', b'A', b'G', b'E', b'X', _, _, _, _, a, b, c, d, ..]) => {
            &bytes[..bytes.len().saturating_sub(u32::from_le_bytes([*a, *b, *c, *d]) as usize)]
        }
        _ => bytes,
    }
}
