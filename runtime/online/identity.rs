//! What tells one cart from another, whether it is a folder, a packed file or a part of an exported game.

use std::collections::BTreeSet;
use std::io::Cursor;

use super::Join;
use super::message::{PROTOCOL, plain};
use crate::assets::{import, stamp};
use crate::game::Cart;
use crate::saves::format;
use crate::source::{composed, extension, kinds, without_mark};

impl Join {
    pub fn new(cart: &Cart, players: Option<u8>) -> Self {
        Self {
            protocol: PROTOCOL,
            console: env!("CARGO_PKG_VERSION").into(),
            title: plain(&cart.manifest.title, Self::LONGEST_NAME),
            checksum: checksum(cart),
            tick_rate: cart.manifest.tick_rate as u16,
            players,
            only_joins: false,
        }
    }
}

/// Of the files that decide a run. Pictures, scenarios and outputs come and go in a folder, and packing drops some.
fn checksum(cart: &Cart) -> u32 {
    let files = &*cart.files;
    let is_read = |path: &&str| {
        kinds::is_loaded(path) && !kinds::LINKED.contains(&extension(path).as_str()) && !cart.library.is_unnamed(path)
    };
    let read = files.paths().iter().map(String::as_str).filter(is_read);
    let paths: BTreeSet<_> =
        read.flat_map(|path| import::linked_files(path, files).into_iter().chain([path])).collect();
    let of_file = |path: &str| {
        let bytes = files.read(path).ok()?;
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(composed(if path == files.main() { "main.lua" } else { path }).as_bytes());
        match extension(path).as_str() {
            _ if stamp::is_intact(Cursor::new(&bytes)).unwrap_or(false) => return None,
            "json" if is_scenario_or_save(&without_mark(&bytes)) => return None,
            // Git gives these other line ends on Windows.
            "lua" | "json" | "gltf" | "bvh" | "bbmodel" | "obj" | "mtl" => {
                without_mark(&bytes).split(|&byte| byte == b'\r').for_each(|piece| hasher.update(piece));
            }
            _ => hasher.update(&bytes),
        }
        Some(hasher.finalize())
    };
    paths.into_iter().filter(|path| !kinds::TEXTURES.has(path)).filter_map(of_file).fold(0, u32::wrapping_add)
}

fn is_scenario_or_save(json: &[u8]) -> bool {
    format::is_save(json) || String::from_utf8_lossy(json).contains("\"scenario/1\"")
}
