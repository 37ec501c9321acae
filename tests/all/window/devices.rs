//! The keyboard and the mouse.

use serde_json::json;

use super::display::{Display, Window};
use super::{ECHO, stage};
use crate::support::Ran;

#[test]
#[ignore = "needs a display: ./dev test"]
fn losing_the_focus_releases_what_was_held() {
    let cart = stage(ECHO);
    let window = Window::on(&cart, &["run"]);
    window.xdotool("keydown Left");
    window.until_it_says("pressed left 1");
    window.on_window("windowunmap --sync", "");
    window.until_it_says("released left 1");
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn the_settings_file_remaps_keys_and_a_faulty_one_is_only_a_warning() {
    let cart = stage(ECHO);
    let players = json!([{ "keys": { "a": ["J"] } }, {}, {}, { "keys": { "b": ["Z"] } }]);
    let cases = [
        (json!({ "veduta": "settings/1", "players": players }), "z j", ["pressed b 4", "pressed a 1"]),
        (json!({ "veduta": "settings/1", "volum": 1 }), "z", ["warning: ", "pressed a 1"]),
    ];
    for (settings, keys, heard) in cases {
        let display = Display::new();
        std::fs::create_dir(display.home.path().join("marrow")).unwrap();
        std::fs::write(display.home.path().join("marrow/settings.json"), settings.to_string()).unwrap();
        let window = display.open(&cart.path, &["run"]);
        window.keys(keys);
        heard.iter().for_each(|words| window.until_it_says(words));
        let ran = window.interrupt().exits(130);
        assert_eq!(ran.stdout.matches("pressed a").count(), 1);
        assert_eq!(ran.stderr.contains("settings.json:1:"), settings.get("volum").is_some(), "{}", ran.stderr);
    }
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn the_pointer_is_in_frame_pixels_and_a_captured_mouse_turns_without_end() {
    let cart = stage(
        r#"local turned = 0
           function game.update()
             if input.pressed("click") then print("click", input.pointer()) end
             if input.wheel() > 0 then print("wheel away") end
             if input.pressed("a") then input.capture(true) looking = true end
             turned = turned + (looking and input.pointer_delta() or 0)
             if turned > 1000 then print("turned far") turned = 0 end
           end"#,
    );
    let window = Window::on(&cart, &["run"]);
    window.on_window("windowsize", "700 360");
    // The frame is one and a half times its size, and 110 pixels from the left.
    window.until_pixel(109, 10, 0);
    window.until_pixel(589, 359, super::BACKGROUND);
    window.click(110 + 75, 36);
    window.until_it_says("click 50.0 24.0");
    window.xdotool("click 4");
    window.until_it_says("wheel away");

    window.keys("z");
    let pointer_after_a_push = || {
        window.xdotool("mousemove_relative 300 0");
        window.xdotool("getmouselocation").split(' ').next().unwrap()[2..].parse::<u32>().unwrap()
    };
    window.until("mouse look", || Some(pointer_after_a_push()).filter(|_| window.output().contains("turned far")));
    assert!(pointer_after_a_push() < 700);
    window.keys("Escape");
    window.until("a free pointer", || (pointer_after_a_push() >= 700).then_some(()));
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_captured_mouse_turns_by_half_a_pixel_for_each_count() {
    let cart = stage(
        r#"input.capture(true)
           local across = 0
           function game.update()
             local dx, dy = input.pointer_delta()
             across = across + dx
             if dy < -200 then print("held") across = 0 end
             if input.pressed("a") then print("across", across) end
           end"#,
    );
    let window = Window::on(&cart, &["run"]);
    window.click(5, 5);
    window.until("a held pointer", || {
        window.xdotool("mousemove_relative -- 0 -900");
        window.output().contains("held").then_some(())
    });
    // A key that follows the last upward push shows that it has been counted.
    window.keys("z");
    window.until_it_says("across");
    (0..3).for_each(|_| drop(window.xdotool("mousemove_relative 10 0")));
    window.keys("z");
    window.until_it_says("across 15.0");
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_scenario_plays_in_the_window_and_then_hands_over() {
    let inputs = json!([{ "tick": 2, "press": ["b"] }]);
    let cart = stage(ECHO).with_json("s.json", json!({ "veduta": "scenario/1", "ticks": 10, "inputs": inputs }));
    let window = Window::on(&cart, &["run", "--scenario", "s.json"]);
    window.until_it_says("released b 1");
    window.keys("z");
    window.until_it_says("pressed a 1");
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_player_s_saves_go_to_the_data_folder_under_the_cart_s_id() {
    let cart = stage(r#"print(save.read("slot") ~= nil) save.write("slot", {})"#);
    let (cart, display) = (cart.with_json("cart.json", json!({ "id": "my-game" })), Display::new());
    let play = || Ran::of(&mut display.console(&cart.path, &["run", "--ticks", "1"])).lines();
    assert_eq!([play(), play()], [["false"], ["true"]]);
    assert!(display.home.path().join("marrow/saves/my-game/slot.json").is_file());
}
