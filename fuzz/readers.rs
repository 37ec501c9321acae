//! What the fuzz targets do with their bytes: load them as a cart would, and use whatever loads.
//! Only `cargo fuzz` and the tests compile this. Each returns whether the bytes were accepted.

#[path = "online.rs"]
mod online;

use std::borrow::Cow;
use std::io::Cursor;

use crate::game::{Cart, Game, Options};
use crate::saves::Saves;
use crate::source::{Faults, Files};
pub use online::{peers, rooms};

const USE: &[u8] = include_bytes!("use.lua");

fn cart_of(files: &[(&str, &[u8])]) -> Files {
    let files = files.iter().chain(&[("main.lua", USE)]);
    Files::from_memory("fuzz", files.map(|(path, bytes)| (path.to_string(), Cow::Owned(bytes.to_vec()))).collect())
}

fn play(files: Files, saves: Saves) -> bool {
    let played = || {
        let cart = Cart::load(files, &mut Faults::default())?;
        let mut game = Game::prepare(&cart, Options { saves, ..Options::default() })?;
        game.world_mut().mixer.listen();
        game.load()?;
        game.tick()?;
        game.frame().hud.paint(&mut image::RgbaImage::new(64, 64));
        Ok::<_, Faults>(())
    };
    // Showing a fault cuts up the source line, which can go wrong too.
    played().map_err(|faults| faults.iter().take(3).for_each(|fault| drop(fault.render(false)))).is_ok()
}

/// A model, skin, scene, material, effect or sound.
pub fn json_assets(bytes: &[u8]) -> bool {
    play(cart_of(&[("it.json", bytes)]), Saves::default())
}

/// A table constructor, given to each function that takes a table. With no functions or methods it cannot loop.
pub fn lua_tables(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let data = serde_json::json!([text]).to_string();
    !text.contains("function")
        && !text.contains(':')
        && play(cart_of(&[("table.json", data.as_bytes())]), Saves::default())
}

pub fn bvh(bytes: &[u8]) -> bool {
    play(cart_of(&[("it.bvh", bytes)]), Saves::default())
}

pub fn gltf(bytes: &[u8]) -> bool {
    play(cart_of(&[(if bytes.starts_with(b"glTF") { "it.glb" } else { "it.gltf" }, bytes)]), Saves::default())
}

pub fn fbx(bytes: &[u8]) -> bool {
    play(cart_of(&[("it.fbx", bytes)]), Saves::default())
}

pub fn blockbench(bytes: &[u8]) -> bool {
    play(cart_of(&[("it.bbmodel", bytes)]), Saves::default())
}

/// The same text serves as its materials: each of the two formats passes over the other's lines.
pub fn obj(bytes: &[u8]) -> bool {
    play(cart_of(&[("it.obj", bytes), ("it.mtl", bytes)]), Saves::default())
}

pub fn vox(bytes: &[u8]) -> bool {
    play(cart_of(&[("it.vox", bytes)]), Saves::default())
}

pub fn fonts(bytes: &[u8]) -> bool {
    play(cart_of(&[("it.ttf", bytes)]), Saves::default())
}

/// Its assets are loaded, but its Lua is not run: that may rightly take seconds.
pub fn packed_carts(bytes: &[u8]) -> bool {
    Files::from_archive("it.cart", Cursor::new(bytes))
        .and_then(|files| Cart::load(files, &mut Faults::default()))
        .is_ok()
}

pub fn saves(bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().expect("a temporary folder");
    std::fs::write(folder.path().join("it.json"), bytes).expect("a temporary file");
    play(cart_of(&[("save.json", b"true")]), crate::platform::native::saves::in_folder(folder.path().into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A target that refused its own seeds would test nothing past the first check.
    #[test]
    fn each_target_accepts_its_seeds_and_refuses_them_cut_short() {
        type Target = fn(&[u8]) -> bool;
        let targets: &[(&str, Target)] = &[
            ("json_assets", json_assets),
            ("lua_tables", lua_tables),
            ("blockbench", blockbench),
            ("fbx", fbx),
            ("obj", obj),
            ("vox", vox),
            ("fonts", fonts),
            ("bvh", bvh),
            ("gltf", gltf),
            ("packed_carts", packed_carts),
            ("saves", saves),
            ("rooms", rooms),
            ("peers", peers),
        ];
        for (name, target) in targets {
            let seeds = std::fs::read_dir(format!("{}/fuzz/seeds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            for seed in seeds.map(|entry| entry.unwrap().path()) {
                let bytes = std::fs::read(&seed).unwrap();
                assert!(target(&bytes), "{}", seed.display());
                assert!(!target(&bytes[..bytes.len() / 4]), "a quarter of {}", seed.display());
            }
        }
    }

    #[test]
    fn a_mutated_seed_plays_or_is_refused() {
        type Target = fn(&[u8]) -> bool;
        let seeds: [(Target, &[u8]); 4] = [
            (blockbench, include_bytes!("seeds/blockbench/arm.bbmodel")),
            (fonts, include_bytes!("seeds/fonts/blocks.ttf")),
            (obj, include_bytes!("seeds/obj/tent.obj")),
            (vox, include_bytes!("seeds/vox/step.vox")),
        ];
        let mut rng = fastrand::Rng::with_seed(16);
        let pieces = ["0", "1", "9", "-1", "1e9", "1e-30", "null", "[]", " ", "\n", "/", "\0", "\x01", "\x02", "\x7f"];
        for (target, seed) in seeds {
            // Numbers are where a change leaves the rest readable.
            let places: Vec<_> = (0..seed.len()).filter(|&at| seed[at].is_ascii_digit() || seed[at] < 9).collect();
            let mut is_played = || {
                let (at, piece) = (places[rng.usize(..places.len())], pieces[rng.usize(..pieces.len())]);
                let mut bytes = [&seed[..at], piece.as_bytes(), &seed[at + 1..]].concat();
                if rng.u8(..4) == 0 {
                    bytes[rng.usize(..seed.len())] = rng.u8(..);
                }
                target(&bytes)
            };
            let played = (0..300).filter(|_| is_played()).count();
            assert!((15..285).contains(&played), "{played} played");
        }
    }
}
