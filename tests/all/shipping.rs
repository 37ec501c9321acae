//! `new`, `pack` and `export`.

use std::fs;
use std::process::Command;
use std::time::SystemTime;

use serde_json::Value;

use crate::support::{Cart, Ran, console, repository};

fn game() -> Cart {
    Cart::new("function game.update() print(require('a.Ünï b'), cart.data('level').size, engine.tick) end")
        .with("a/Ünï b.lua", "return 'module'")
        .with("data/level.json", r#"{"size": 3}"#)
        .with("cart.json", r#"{"id": "test-game", "title": "Test Game"}"#)
}

const PRINTED: [&str; 2] = ["module 3 1", "module 3 2"];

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
    for command in ["pack", "export"] {
        let cart = game().with("late.lua", "\nlocal = 1");
        cart.console(&[command, "--out", "game.cart"]).fails_with(&["late.lua:2"]);
        assert!(!cart.path.join("game.cart").exists());
        game().console(&[command, "--out", "data/../main.lua"]).exits(2).says(&["part of the cart"]);
        game().console(&[command, "--out", "main.lua/game.cart"]).exits(2).says(&["cannot write"]);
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
fn an_exported_game_runs_alone_and_takes_runs_flags() {
    let cart = game();
    let name = format!("game{}", std::env::consts::EXE_SUFFIX);
    cart.console(&["export", "--out", &name]).passes();
    cart.console(&["pack", "--out", "game.cart"]).passes().says(&["4 files"]);
    let empty = tempfile::tempdir().unwrap();
    fs::rename(cart.path.join(&name), empty.path().join(&name)).unwrap();
    drop(cart);
    let run = |flags: &[&str]| Ran::of(Command::new(empty.path().join(&name)).args(flags).current_dir(&empty));
    assert_eq!(run(&["--headless", "--ticks", "2", "--seed", "5"]).lines(), PRINTED);
    run(&["--help"]).passes().says(&["Test Game", "--save-dir"]);
    run(&["pack"]).exits(2);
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
