//! Bytes to text, as editors save it.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Fault, Place};

/// The bytes as UTF-8 with no byte-order mark. Those with no mark pass unchanged, as Lua's strings are bytes.
pub fn without_mark(bytes: &[u8]) -> Cow<'_, [u8]> {
    // `encoding_rs` would add the tables of every other encoding to a web page.
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units).into_bytes())
    };
    match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => Cow::Borrowed(rest),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => Cow::Borrowed(bytes),
    }
}

pub fn decode_text(file: &str, bytes: &[u8]) -> Result<String, Fault> {
    String::from_utf8(without_mark(bytes).into_owned()).map_err(|error| {
        let place =
            Place::at_offset(file, &String::from_utf8_lossy(error.as_bytes()), error.utf8_error().valid_up_to());
        Fault::new("this is not UTF-8 text; save the file as UTF-8").at(place)
    })
}

/// In Unicode's form NFC, as keyboards type it. macOS and some editors store `é` as an `e` and an accent.
#[inline]
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { Cow::Borrowed(text) } else { Cow::Owned(text.nfc().collect()) }
}

/// Whether two names are equal, however their accents are stored.
pub fn is_same_name(a: &str, b: &str) -> bool {
    a == b || composed(a) == composed(b)
}
