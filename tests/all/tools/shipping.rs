//! `new` and `pack`.

use std::collections::BTreeSet;
use std::fs;
use std::io::Cursor;
use std::time::SystemTime;

use serde_json::{Value, json};

use crate::support::{Cart, Ran, console, repository};

pub fn game() -> Cart {
    Cart::new("function game.update() print(require('a.Ünï b'), cart.data('level').size, engine.tick) end")
        .with("a/Ünï b.lua", "return 'module'")
        .with("data/level.json", r#"{"size": 3}"#)
        .with("cart.json", r#"{"id": "test-game", "title": "Test Game"}"#)
}

pub const PRINTED: [&str; 2] = ["module 3 1", "module 3 2"];

fn play(cart: &Cart, file: &str) -> Ran {
    cart.console(&["run", file, "--headless", "--ticks", "2"])
}

#[test]
fn a_pack_depends_on_the_carts_files_alone() {
    let (first, second) = (game(), game().with(".git/HEAD", "x").with("out/frame.png", "x"));
    let main = fs::File::options().write(true).open(second.path.join("main.lua")).unwrap();
    main.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    for cart in [&first, &second, &second] {
        assert!(!cart.console(&["pack", "--out", "game.cart"]).passes().stderr.contains("warning"));
    }
    assert_eq!(first.read("game.cart"), second.read("game.cart"));
    assert!(first.read("game.cart").ends_with(b"marrow-cart/1"));
    first.write("main.lua", "error('the folder was read')");
    assert_eq!(play(&first, "game.cart").lines(), PRINTED);
}

/// The files of the cart's pack, after checking that the rest are listed and that it plays.
pub fn packed(cart: &Cart, left_out: &[&str]) -> Vec<String> {
    let ran = cart.console(&["pack", "--out", "out/a.cart"]).passes();
    let listed = ran.stderr.lines().filter_map(|line| Some(line.strip_prefix("left out ")?.split_once(": ")?.0));
    assert_eq!(listed.collect::<BTreeSet<_>>(), left_out.iter().copied().collect());
    play(cart, "out/a.cart").passes();
    let mut archive = zip::ZipArchive::new(Cursor::new(cart.read("out/a.cart"))).unwrap();
    (0..archive.len()).map(|index| archive.by_index(index).unwrap().name().unwrap().to_string()).collect()
}

fn picture(format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::RgbImage::new(2, 2).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn a_pack_has_what_the_console_reads_and_the_licences_and_lists_the_rest() {
    let private = ["notes.txt", "art/fox.blend", "main.lua~", "main.lua.bak", "a.pem", "me.jpg", "dump.bin", "a:b.txt"];
    let private = &private[..private.len() - usize::from(cfg!(windows))];
    let cart = private.iter().fold(Cart::new(""), |cart, file| cart.with(file, "private"));
    let triangle = json!({
        "asset": { "version": "2.0", "extras": { "source": "fox.blend" } },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "../Red%20Fur.jpg" }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "fox.dat", "byteLength": 36 }],
    });
    cart.write("art/fox.gltf", triangle.to_string());
    cart.write("art/fox.dat", [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat());
    cart.write("red fur.jpg", picture(image::ImageFormat::Jpeg));
    let cart = cart.with("LICENSE", "terms").with("art/CREDITS.md", "names").with("levels.json", "[1]");
    let want = ["LICENSE", "art/CREDITS.md", "art/fox.dat", "art/fox.gltf", "levels.json", "main.lua", "red fur.jpg"];
    assert_eq!(packed(&cart, private), want);
}

#[test]
fn frames_sheets_and_saves_are_packed_only_if_something_names_them() {
    let files = ["art/frame-1.png", "frame-12.png", "hero-poses.png", "slot.json"];
    for (text, named) in [
        ("local frame = 2 print(frame-1, 'frame-123') save.read('slot')", &[][..]),
        ("print('art/frame-1.png')", &[0]),
        ("print([[frame-12]])", &[1]),
        ("print('frame-' .. 1)", &[0, 1]),
        ("print(('art/frame-%d'):format(1))", &[0, 1]),
        ("print(('%s-%d'):format('frame', 1))", &[0, 1]),
        ("print('hero' .. '-poses')", &[2]),
        ("cart.data('slot')", &[3]),
        (r#"{"veduta": "material/1", "texture": "hero-poses"}"#, &[2]),
    ] {
        let cart = Cart::new("").with(if text.starts_with('{') { "a.json" } else { "main.lua" }, text);
        files[..3].iter().for_each(|file| cart.write(file, picture(image::ImageFormat::Png)));
        cart.write("slot.json", fs::read(repository("tests/samples/save-1.json")).unwrap());
        let left_out: Vec<_> =
            (0..files.len()).filter(|index| !named.contains(index)).map(|index| files[index]).collect();
        let packed = packed(&cart, &left_out);
        assert!(files.iter().all(|file| packed.contains(&file.to_string()) != left_out.contains(file)), "{text}");
    }
}

#[test]
fn the_consoles_own_outputs_are_packed_only_if_the_cart_may_use_them() {
    let cart = Cart::new("print('step' .. 1)");
    for sound in ["step1.wav", "session.wav"] {
        cart.console(&["run", "--headless", "--ticks", "9", "--wav", sound, "--record", "bug.json"]).passes();
    }
    assert_eq!(packed(&cart, &["bug.json", "session.wav"]), ["main.lua", "step1.wav"]);
}

#[test]
fn the_first_format_still_plays() {
    let sample = repository("tests/samples/packed-1.cart");
    assert_eq!(play(&Cart::new(""), sample.to_str().unwrap()).lines(), PRINTED);
}

#[test]
fn a_lone_script_packs_with_a_warning_about_its_id() {
    let cart = Cart::new("").with("toy.lua", "print('toy')");
    cart.console(&["pack", "toy.lua", "--out", "new/folder/toy.cart"]).passes().says(&["warning", "\"id\""]);
    assert_eq!(play(&cart, "new/folder/toy.cart").lines(), ["toy"]);
}

#[test]
fn a_faulty_cart_is_not_shipped_and_no_source_is_replaced() {
    // Off Linux, an export's name gains an ending.
    for command in ["pack"].into_iter().chain(cfg!(target_os = "linux").then_some("export")) {
        let cart = game().with("late.lua", "\nlocal = 1");
        cart.console(&[command, "--out", "game"]).fails_with(&["late.lua:2"]);
        assert!(!cart.path.join("game").exists());
        game().console(&[command, "--out", "data/../main.lua"]).exits(2).says(&["would be lost"]);
        game().console(&[command, "--out", "main.lua/game"]).exits(2).says(&["cannot write"]);
    }
}

#[test]
fn a_damaged_pack_is_named() {
    let whole = fs::read(repository("tests/samples/packed-1.cart")).unwrap();
    let mut scratched = whole.clone();
    // Inside the first file's data, after a header of 30 bytes and its name.
    scratched[46] ^= 0x55;
    let newer = [&whole[..whole.len() - 1], b"2"].concat();
    for bytes in [&[][..], b"text", &whole[..whole.len() / 2], &scratched, &newer] {
        play(&Cart::new("").with("bad.cart", bytes), "bad.cart").fails_with(&["bad.cart"]);
    }
}

#[test]
fn a_new_cart_is_clean_passes_its_scenario_and_has_its_own_id() {
    let home = tempfile::tempdir().unwrap();
    let manifests = ["one/My Gäme", "two/My Gäme"].map(|folder| {
        let path = home.path().join(folder);
        Ran::of(console().arg("new").arg(&path)).passes();
        Ran::of(console().args(["check", "--strict"]).arg(&path)).passes();
        assert_eq!(Ran::of(console().args(["scenario", "--json"]).arg(&path)).passes().json()["passed"], 1);
        assert!(path.join(".luarc.json").is_file());
        serde_json::from_slice::<Value>(&fs::read(path.join("cart.json")).unwrap()).unwrap()
    });
    assert_eq!(manifests[0]["title"], "My Gäme");
    assert_ne!(manifests[0]["id"], manifests[1]["id"]);
}

#[test]
fn new_replaces_nothing() {
    let cart = Cart::new("-- mine").with("fresh/.gitignore", "mine").with("fresh/README.md", "mine");
    cart.console(&["new", "."]).exits(2).says(&["not empty"]);
    cart.console(&["new", "main.lua"]).exits(2);
    cart.console(&["new", "fresh"]).passes();
    assert_eq!([cart.read("main.lua"), cart.read("fresh/.gitignore")], [&b"-- mine"[..], b"mine"]);
}
