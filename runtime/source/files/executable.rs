//! Where an exported game keeps its cart: at the end of its executable, or among the resources of a macOS bundle.

use std::fs::File;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use crate::source::{Fault, Faults, Files};

/// Ends an exported game. Before it are the packed cart and then eight bytes, least first, that give its length.
const MARK: &[u8; 16] = b"\nmarrow-export/1";
/// The same for an export with `--dev`.
const DEV_MARK: &[u8; MARK.len()] = b"\nmarrow-devkey/1";
const TRAILER_BYTES: u64 = 8 + MARK.len() as u64;

/// Paths in a bundle. Signing for macOS drops what is appended to an executable, and keeps resources.
pub const BUNDLE_CART: &str = "Contents/Resources/game.cart";
pub const BUNDLE_OPTIONS: &str = "Contents/Resources/options.json";

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Options {
    /// Whether the developer's keys work.
    pub dev: bool,
}

/// A player that carries this packed cart.
#[cfg(feature = "tools")]
pub fn attach(player: &[u8], packed: &[u8], options: Options) -> Vec<u8> {
    // A signature starts at a multiple of eight bytes, and must follow the trailer with no gap.
    let length = player.len() + packed.len() + TRAILER_BYTES as usize;
    let padding = &[0; 8][..length.next_multiple_of(8) - length];
    [player, padding, packed, &(packed.len() as u64).to_le_bytes(), if options.dev { DEV_MARK } else { MARK }].concat()
}

/// Whether this is just as `console export` wrote it.
pub fn is_exported(path: &Path) -> bool {
    // Opening a pipe would wait for a writer.
    path.is_file() && File::open(path).ok().and_then(|file| cart_before(file, SeekFrom::End(0))).is_some()
}

/// The packed cart at the end of a program, or before its signature.
fn appended_cart(mut file: impl Read + Seek) -> Option<(impl Read, Options)> {
    let end = signature_start(&mut file).map_or(SeekFrom::End(0), SeekFrom::Start);
    cart_before(file, end)
}

/// Where the certificate table of a signed, 64-bit Windows program is.
fn signature_start(file: &mut (impl Read + Seek)) -> Option<u64> {
    /// Where the header's own place stands, and where the table's stands in the header.
    const HEADER: u64 = 60;
    const CERTIFICATES: u64 = 168;
    let mut word = |at: u64| {
        let mut bytes = [0; 4];
        file.seek(SeekFrom::Start(at)).and_then(|_| file.read_exact(&mut bytes)).ok().map(|()| bytes)
    };
    word(0).filter(|start| start.starts_with(b"MZ"))?;
    let header = u64::from(u32::from_le_bytes(word(HEADER)?));
    Some(u64::from(u32::from_le_bytes(word(header + CERTIFICATES)?))).filter(|&start| start > 0)
}

fn cart_before(mut file: impl Read + Seek, end: SeekFrom) -> Option<(impl Read, Options)> {
    let end = file.seek(end).and_then(|_| file.seek(SeekFrom::Current(-(TRAILER_BYTES as i64)))).ok()?;
    let (mut length, mut mark) = ([0; 8], [0; MARK.len()]);
    file.read_exact(&mut length).and_then(|()| file.read_exact(&mut mark)).ok()?;
    if ![MARK, DEV_MARK].contains(&&mark) {
        return None;
    }
    let length = u64::from_le_bytes(length).min(end);
    file.seek(SeekFrom::Start(end - length)).ok()?;
    Some((file.take(length), Options { dev: mark == *DEV_MARK }))
}

/// The cart that this executable plays, if it is an exported game.
pub fn own_cart() -> Option<Result<(Files, Options), Faults>> {
    let path = std::env::current_exe().ok()?;
    if let Some((cart, options)) = File::open(&path).ok().and_then(appended_cart) {
        return Some(open(&path, cart).map(|files| (files, options)));
    }
    let bundle = path.parent().filter(|folder| folder.ends_with("Contents/MacOS"))?.ancestors().nth(2)?;
    let cart = File::open(bundle.join(BUNDLE_CART)).ok()?;
    let options = std::fs::read(bundle.join(BUNDLE_OPTIONS)).ok().and_then(|json| serde_json::from_slice(&json).ok());
    Some(open(bundle, cart).map(|files| (files, options.unwrap_or_default())))
}

fn open(game: &Path, mut cart: impl Read) -> Result<Files, Faults> {
    let (name, mut bytes) = (game.to_string_lossy(), Vec::new());
    cart.read_to_end(&mut bytes).map_err(|cause| Fault::in_file(&name, format!("cannot read it: {cause}")))?;
    Files::from_archive(&name, Cursor::new(bytes))
}

#[cfg(all(test, feature = "tools"))]
mod tests {
    use super::*;

    #[test]
    fn a_windows_program_has_its_cart_with_and_without_a_signature() {
        // The header is at 128. Its optional part follows 24 bytes, and lists tables from 112, of which this is the fifth.
        const ENTRY: usize = 128 + 24 + 112 + 4 * 8;
        let mut player = [b"MZ", &[0; 510][..]].concat();
        player[60] = 128;
        for length in 1..=9 {
            let cart = &b"the cart."[..length];
            let plain = attach(&player, cart, Options { dev: true });
            let mut signed = plain.clone();
            let start = signed.len().next_multiple_of(8);
            signed.resize(start, 0);
            signed[ENTRY..][..4].copy_from_slice(&(start as u32).to_le_bytes());
            signed.extend([7; 64]);
            for program in [plain, signed] {
                let (found, options) = appended_cart(Cursor::new(program)).unwrap();
                assert_eq!((std::io::read_to_string(found).unwrap().as_bytes(), options.dev), (cart, true));
            }
        }
    }
}
