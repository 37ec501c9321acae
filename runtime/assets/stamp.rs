//! The note at the end of a file that the console writes. It holds a checksum of all that comes before it, so a
//! file that someone has edited since counts as theirs, even if their editor kept the note.

use std::io::{self, Read, Seek, SeekFrom};

use flate2::{Crc, CrcWriter};

const WORDS: &str = "written by Marrow ";
/// Of the note, in bytes.
pub const LENGTH: usize = WORDS.len() + 8;
/// The most bytes that a format needs to close the file after the note.
const MOST_AFTER: usize = 16;

/// The note for a file with these bytes before it, and `after` bytes to follow.
pub fn text(before: &Crc, after: usize) -> String {
    format!("{WORDS}{:08x}", before.sum().wrapping_add(after as u32))
}

/// Adds the note to a file that is in memory.
pub fn append(bytes: &mut Vec<u8>, after: usize) {
    let mut before = Crc::new();
    before.update(bytes);
    bytes.extend(text(&before, after).bytes());
}

/// Whether the console wrote this, and nothing has changed it since.
pub fn is_intact(mut file: impl Read + Seek) -> io::Result<bool> {
    let tail_start = file.seek(SeekFrom::End(0))?.saturating_sub((LENGTH + MOST_AFTER) as u64);
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(tail_start))?;
    file.read_to_end(&mut tail)?;
    let Some(at) = tail.windows(LENGTH).position(|note| note.starts_with(WORDS.as_bytes())) else { return Ok(false) };
    let (note, after) = tail[at..].split_at(LENGTH);
    let mut before = CrcWriter::new(io::sink());
    file.rewind()?;
    io::copy(&mut file.take(tail_start + at as u64), &mut before)?;
    Ok(note == text(before.crc(), after.len()).as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_change_before_the_note_or_addition_after_it_shows() {
        let mut file = b"123456789".to_vec();
        append(&mut file, 2);
        file.extend(b"}\n");
        // The check value of CRC-32 is cbf43926.
        assert_eq!(file, b"123456789written by Marrow cbf43928}\n");
        let passes = |bytes: &[u8]| is_intact(io::Cursor::new(bytes)).unwrap();
        assert!(passes(&file) && !passes(&[&file[..], b" "].concat()));
        for at in 0..file.len() - 2 {
            let mut changed = file.clone();
            changed[at] ^= 1;
            assert!(!passes(&changed) && !passes(&file[..at]), "byte {at}");
        }
    }
}
