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

/// For scripts, and for formats whose comments and names come in any code page: what isn't UTF-8 becomes U+FFFD.
pub fn decode_lossy(bytes: &[u8]) -> String {
    with_line_feeds(String::from_utf8_lossy(&without_mark(bytes)).into_owned())
}

/// With `\n` for each line's end. A lone `\r` is one too, as it is to Lua.
pub fn with_line_feeds(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// The error for a character that has no place in Lua or JSON. Most come with code copied from a page or a document,
/// and look like the right one.
pub fn stray_character(character: char) -> String {
    let (what, meant) = match character {
        '\u{2018}'..='\u{201f}' => ("a curly quote", "type a straight one"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a long dash", "type a hyphen"),
        '\u{200b}'..='\u{200f}' | '\u{feff}' => ("an invisible character", "delete it"),
        _ if character.is_whitespace() => ("a special space", "type a plain one"),
        _ => ("a character", "outside strings and comments, use only ASCII"),
    };
    format!("{what} (U+{:04X}) is out of place here; {meant}", u32::from(character))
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
