use serde_json::{Value, json};

use super::{arm, waver};
use crate::support::Cart;

fn golden(path: &str) -> Value {
    json!({ "inputs": [{ "tick": 1, "press": ["a"] }], "expect": [{ "tick": 21, "frame": path }] })
}

#[test]
fn a_golden_is_missed_written_matched_and_then_broken_by_a_small_change() {
    let cart = waver();
    cart.plays(30, golden("golden/up.png"), &[]).fails_with(&["no such golden", "--update"]);
    cart.plays(30, golden("golden/up.png"), &["--update"]).passes().says(&["wrote golden/up.png"]);
    cart.plays(30, golden("golden/up.png"), &[]).passes();

    let (mut lower, before) = (arm(), cart.read("golden/up.png"));
    lower["animations"]["up"]["tracks"]["arm"][1]["rotation_deg"][2] = 86.into();
    let cart = cart.with_json("arm.json", lower);
    cart.plays(30, golden("golden/up.png"), &[]).fails_with(&["tick 21", "pixels differ", "case-21-difference.png"]);
    let (old, new) = (cart.read_picture("golden/up.png"), cart.read_picture("out/case-21.png"));
    let difference = cart.read_picture("out/case-21-difference.png");
    let is_marked_if_it_differs =
        |(x, y, mark): (u32, u32, &image::Rgb<u8>)| (mark[0] == 255) == (old[(x, y)] != new[(x, y)]);
    assert!(difference.enumerate_pixels().all(is_marked_if_it_differs));
    assert_eq!(cart.read("golden/up.png"), before);
}

#[test]
fn a_golden_cannot_be_written_outside() {
    let cart = waver();
    cart.plays(30, golden("../up.png"), &["--update"]).fails_with(&["leads outside"]);
    cart.plays(30, golden("main.lua"), &["--update"]).fails_with(&[".png"]);
    assert!(!cart.home.path().join("up.png").exists());
}

#[test]
fn screenshots_are_their_ticks_frames_and_share_a_sheet() {
    let cart = Cart::new("function game.draw() hud.rect(0, 0, 320, 240, engine.tick * 0x100000) end");
    cart.plays(9, json!({ "screenshots": [9, 2], "invariants": ["finite_positions"] }), &[]).passes();
    assert_eq!([2, 9].map(|tick| cart.read_picture(&format!("out/case-{tick}.png"))[(9, 9)][0]), [0x20, 0x90]);
    let sheet = cart.read_picture("out/case-sheet.png");
    assert_eq!([1, 3].map(|quarter| sheet[(sheet.width() * quarter / 4, 120)][0]), [0x20, 0x90]);
}
