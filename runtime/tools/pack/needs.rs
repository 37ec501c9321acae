//! Whether a cart can do with the small player, which has no importers, physics, routes or fonts.

use crate::assets::spelling::{Token, tokens};
use crate::source::kinds::{FONTS, MODELS, SOUNDS, TEXTURES};
use crate::source::{decode_lossy, extension};

/// A script can't reach physics or routes without one of these, as a name or in a string.
const PHYSICS_WORDS: [&str; 6] = ["body", "hull", "join", "ragdoll", "route", "go"];

/// It errs toward the full player, which costs only a longer download.
pub fn needs_full_player(path: &str, bytes: &[u8]) -> bool {
    let text = || decode_lossy(bytes);
    match extension(path).as_str() {
        "lua" => mentions_physics(&text()),
        "json" => gives_physics(&text()),
        // Pictures and sounds are decoded by their content, which may belie their extension.
        _ if TEXTURES.has(path) => !bytes.starts_with(b"\x89PNG"),
        _ if SOUNDS.has(path) => !bytes.starts_with(b"RIFF"),
        _ => MODELS.has(path) || FONTS.has(path),
    }
}

fn mentions_physics(script: &str) -> bool {
    tokens(script)
        .any(|(token, _)| matches!(token, Token::Name(word) | Token::Text(word) if PHYSICS_WORDS.contains(&word)))
}

/// A scene, or data that a script may spawn from. Many models have a bone named "body", so only a field counts.
fn gives_physics(json: &str) -> bool {
    let is_field =
        |after: &str| after.trim_start().strip_prefix(':').is_some_and(|value| !value.trim_start().starts_with('['));
    json.contains("\"hull\"") || json.split("\"body\"").skip(1).any(is_field)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_into_what_the_small_player_lacks_is_seen() {
        let full = [
            ("a.lua", "scene.spawn{body = {}}"),
            ("a.lua", "e['ragdoll'](e, {})"),
            ("a.lua", "hero:go(1, 0, 1)"),
            ("a.lua", "e.collider = 'hull'"),
            ("a.json", r#"{"entities": [{"body" : {}}]}"#),
            ("a.TTF", ""),
            ("a.glb", ""),
            ("a.png", "RIFF0000WEBP"),
        ];
        let small = [
            ("a.lua", "-- a body\nlocal somebody = 'a route'"),
            ("a.json", r#"{"bones": [{"name": "body"}], "tracks": {"body": []}}"#),
            ("a.wav", "RIFF"),
        ];
        assert_eq!(full.map(|(path, text)| needs_full_player(path, text.as_bytes())), [true; 8]);
        assert_eq!(small.map(|(path, text)| needs_full_player(path, text.as_bytes())), [false; 3]);
    }
}
