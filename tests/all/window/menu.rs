//! The player's menu, and what an exported game keeps from its player.

use std::process::Command;

use serde_json::{Value, json};

use super::display::{ACCENT, ALARM, Display, Window};
use super::{ECHO, RED, stage};
use crate::support::Cart;
use crate::support::running::Running;

/// Plays the cart's export, in an empty folder.
fn exported(cart: &Cart, display: Display) -> Window {
    cart.console(&["export", "--out", "out/game"]).passes();
    std::fs::create_dir_all(cart.path.join("out/here")).unwrap();
    let mut command = display.client(Command::new(cart.path.join("out/game")));
    display.watch(Running::start(command.current_dir(cart.path.join("out/here"))))
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn the_game_waits_for_the_menu_and_its_recording_plays_the_same_without_one() {
    let cart = stage(
        r#"function game.update()
             if input.pressed("a") then print("asked") engine.menu() asked = engine.tick end
             if input.pressed("x") then print("x", engine.tick - asked) end
             if input.released("b") then print("b is up", engine.tick - asked) end
             assert(not input.down("start") and not input.down("down"), "the menu's keys got through")
           end"#,
    );
    let window = Window::on(&cart, &["run", "--record", "out/play.json"]);
    window.xdotool("keydown x key z");
    window.until_color(ACCENT, true);
    window.keys("Down Up Return c");
    window.until_it_says("b is up 1\n");
    window.until_color(ACCENT, false);
    window.keys("Escape Up Return");
    let played = window.ended().passes();
    let again = cart.console(&["run", "--headless", "--scenario", "out/play.json"]).passes().says(&["asked", "x\t1"]);
    assert_eq!(again.lines(), played.lines());
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_key_and_the_volume_are_kept_for_that_game_alone() {
    let cart = stage(ECHO).with_json("cart.json", json!({ "id": "mine" }));
    let window = Window::on(&cart, &["run"]);
    // The volume, then the controls, where `a` is the seventh item.
    window.keys("Escape Down Down Left Up Return Down Down Down Down Down Down Return j Escape Escape z j");
    window.until_it_says("released a 1");
    let Window { running, mut display, .. } = window;
    assert_eq!(running.interrupt().stdout.matches("pressed a").count(), 1);
    let kept = std::fs::read(display.home.path().join("marrow/games/mine.json")).unwrap();
    let wanted = json!({ "veduta": "settings/1", "players": [{ "keys": { "a": ["J"] } }], "volume": 0.9 });
    assert_eq!(serde_json::from_slice::<Value>(&kept).unwrap(), wanted);

    for (id, presses) in [("mine", 1), ("other", 0)] {
        cart.write("cart.json", json!({ "id": id }).to_string());
        let window = display.open(&cart.path, &["run"]);
        window.keys("j c");
        window.until_it_says("x at");
        display = window.display;
        assert_eq!(window.running.interrupt().stdout.matches("pressed a").count(), presses, "{id}");
    }
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn settings_that_cannot_be_kept_still_hold_after_a_restart() {
    let (cart, display) = (stage(ECHO), Display::new());
    std::fs::write(display.home.path().join("marrow"), "a file in the folder's way").unwrap();
    let window = display.open(&cart.path, &["run"]);
    window.keys("Escape Down Return Down Down Down Down Down Down Return j Escape Down Down Down Return Right Return");
    window.until_it_says("lasts only until the game ends");
    window.until_it_has_said("started", 2);
    window.keys("j");
    window.until_it_says("pressed a 1");
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn the_mouse_is_freed_first_and_then_works_the_menu() {
    let cart =
        stage(r#"input.capture(true) function game.update() if input.pointer_delta() > 99 then print("far") end end"#);
    let window = Window::on(&cart, &["run"]);
    window.until("mouse look", || {
        window.xdotool("mousemove_relative 900 0");
        window.output().contains("far").then_some(())
    });
    // Had the first opened the menu, the second would close it.
    window.keys("Escape Escape");
    window.until_color(ACCENT, true);
    window.click(320, 375);
    window.ended().passes();
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn an_exported_game_has_no_developers_keys_and_offers_the_recording_of_a_fault() {
    let cart = stage(r#"print("started") function game.update() assert(not input.pressed("a"), "boom") end"#);
    let window = exported(&cart, Display::new());
    window.keys("F1 F4 F5 F8 F9 F12 z");
    window.until_color(ALARM, true);
    assert_eq!(window.output().matches("started\n").count(), 1);
    // The screen takes no keys at first.
    let save = |times: usize| {
        window.until("a recording", || {
            window.keys("Return");
            (window.output().matches("saved ").count() == times).then_some(())
        });
    };
    save(1);
    window.keys("Return Down Return");
    window.until_it_has_said("started\n", 2);
    window.until_pixel(320, 240, RED);
    let reports: Vec<_> = window.display.home.path().join("marrow/reports").read_dir().unwrap().flatten().collect();
    assert_eq!(reports.len(), 1);
    let report = reports[0].path();
    cart.console(&["run", "--headless", "--scenario", report.to_str().unwrap()]).fails_with(&["boom"]);

    window.keys("z");
    window.until_color(ALARM, true);
    save(2);
    window.keys("Up Return");
    window.ended().exits(1);
    assert_eq!(cart.path.join("out/here").read_dir().unwrap().count(), 0);
}
