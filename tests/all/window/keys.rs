//! The console's own keys.

use serde_json::json;

use super::display::{ACCENT, DIM, Window, rgb};
use super::{BACKGROUND, ECHO, RED, stage};

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_paused_game_moves_one_tick_at_a_time() {
    let cart = stage(ECHO);
    let window = Window::on(&cart, &["run"]);
    window.keys("F5");
    window.until_color(ACCENT, true);
    window.keys("c F6 F6 F6 c F6 F4");
    window.until_it_has_said("started", 2);
    let output = window.output();
    let tick = |line: &str| line.strip_prefix("x at ")?.split(' ').next()?.parse::<u64>().ok();
    let ticks: Vec<_> = output.lines().filter_map(tick).collect();
    assert_eq!(ticks, [ticks[0], ticks[0] + 3]);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn each_overlay_comes_and_goes_with_its_key() {
    let cart = stage(r#"scene.find("block").hitbox = { { -1, -1, -1 }, { 1, 1, 1 } }"#);
    let window = Window::on(&cart, &["run"]);
    for (key, color) in [("F1", ACCENT), ("F2", DIM), ("F3", 0x6dff8a), ("F7", ACCENT)] {
        for is_there in [true, false] {
            window.keys(key);
            window.until_color(color, is_there);
        }
    }
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_key_saves_the_play_as_a_scenario_that_passes_and_plays_the_same() {
    let cart = stage(ECHO);
    let window = Window::on(&cart, &["run"]);
    window.keys("c Left z");
    window.until_it_says("released a 1");
    window.keys("F8");
    window.until_saved("out/cart-1.json");
    let played = window.interrupt().exits(130);
    cart.console(&["scenario", "out/cart-1.json"]).passes();
    let again = cart.console(&["run", "--headless", "--scenario", "out/cart-1.json"]).passes().says(&["x at"]);
    assert_eq!(again.lines(), played.stdout.lines().collect::<Vec<_>>());
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn keys_save_screenshots_and_the_last_seconds_as_a_gif() {
    let main = r#"function game.draw()
          hud.rect(0, 0, engine.tick % 300, 1, 0xffffff)
          due = input.pressed("a") and engine.tick + 40 or due
          if engine.tick == due then print("due") end
        end"#;
    let cart = stage(main).with_json("cart.json", json!({ "tick_rate": 20 }));
    let window = Window::on(&cart, &["run"]);
    // A GIF has only frames that were shown, and on a busy machine the first comes late.
    window.until_color(RED, true);
    window.keys("z");
    window.until_it_says("due\n");
    window.keys("F2 F12 F9 F12");
    window.until_saved("out/cart-2.png");
    let shot = cart.read_picture("out/cart-2.png");
    assert_eq!((shot.dimensions(), shot[(160, 120)], shot[(20, 20)]), ((320, 240), rgb(RED), rgb(BACKGROUND)));

    // Leaving at once must not lose it.
    window.interrupt().exits(130).says(&["saved out/cart-1.gif"]);
    let bytes = cart.read("out/cart-1.gif");
    let decoder = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
    assert_eq!((decoder.width(), decoder.height()), (320, 240));
    let delays: Vec<u16> = decoder.into_iter().map(|frame| frame.unwrap().delay).collect();
    assert!(delays.len() > 1 && (100..=520).contains(&delays.iter().sum::<u16>()), "{delays:?}");
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn keys_pressed_in_the_last_frame_still_save_their_files() {
    let ends: [fn(&Window); 2] = [|window| window.signal("INT"), |window| drop(window.on_window("windowclose", ""))];
    for (end, status) in ends.into_iter().zip([130, 0]) {
        let cart = stage(ECHO);
        let window = Window::on(&cart, &["run"]);
        window.keys("z");
        window.until_it_says("released a 1");
        window.while_frozen(|| {
            window.keys("F8 F9 F12");
            end(&window);
        });
        let ran = window.ended().exits(status).says(&["finishing the GIF"]);
        ran.says(&["saved out/cart-1.json", "saved out/cart-1.gif", "saved out/cart-1.png"]);
        assert_eq!(cart.read_picture("out/cart-1.png")[(160, 120)], rgb(RED));
    }
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_file_that_a_key_cannot_write_is_no_end_of_the_game_or_its_recording() {
    let cart = stage(ECHO).with("out", "a file in the folder's way");
    let window = Window::on(&cart, &["run"]);
    window.keys("z");
    window.until_it_says("released a 1");
    window.keys("F8");
    window.until_it_says("cannot write");
    std::fs::remove_file(cart.path.join("out")).unwrap();
    window.keys("F8");
    window.until_saved("out/cart-1.json");
    cart.console(&["run", "--headless", "--scenario", "out/cart-1.json"]).passes().says(&["pressed"]);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_cart_can_ask_for_the_timings_and_the_key_still_hides_them() {
    let cart = stage("assert(engine.show_timings == false) engine.show_timings = true");
    let window = Window::on(&cart, &["run"]);
    window.until_color(DIM, true);
    window.keys("F2");
    window.until_color(DIM, false);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_restart_keeps_the_recording_and_the_sound_so_far_as_takes() {
    let cart = stage(r#"function game.update() assert(not input.pressed("a"), "boom") end"#);
    let window = Window::on(&cart, &["run", "--record", "bug.json", "--wav", "bug.wav"]);
    window.keys("z");
    window.until_it_says("boom");
    cart.write("out/broken.lua", cart.read("main.lua"));
    super::save_by_rename(&cart, "main.lua", ECHO);
    window.until_it_says("bug-take-1.wav");
    window.keys("c");
    window.until_it_says("x at");
    window.keys("F4");
    window.until_it_says("bug-take-2.wav");
    assert!(!window.interrupt().exits(130).stderr.contains("reloaded"));

    for (name, has_pressed_x) in [("bug-take-1", false), ("bug-take-2", true), ("bug", false)] {
        let replay = cart.console(&["scenario", &format!("{name}.json")]).passes();
        assert_eq!(replay.stdout.contains("x at"), has_pressed_x, "{name}");
        // 800 frames of four bytes for each tick from 0.
        let bytes = (cart.read_json(&format!("{name}.json"))["ticks"].as_u64().unwrap() as u32 + 1) * 3200;
        assert_eq!(cart.read(&format!("{name}.wav"))[40..44], bytes.to_le_bytes(), "{name}");
    }
    cart.console(&["pack", "--out", "out/a.cart"])
        .passes()
        .says(&["left out bug-take-1.json", "left out bug-take-2.wav"]);
    cart.write("main.lua", cart.read("out/broken.lua"));
    cart.console(&["scenario", "bug-take-1.json"]).fails_with(&["boom"]);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn direction_keys_steer_a_cart_that_reads_only_the_stick_and_its_recording_repeats_that() {
    let cart = stage(
        "local ui, last = require('ui'), 0
         ui.menu{ui.button('Play', ui.close)}
         print('started')
         function game.update()
           local x = input.stick('left')
           if x ~= last then print(('tilt %.1f'):format(x)) end
           last = x
         end",
    );
    let window = Window::on(&cart, &["run", "--record", "out/play.json"]);
    window.until_it_says("started");
    window.xdotool("keydown Left");
    window.until_it_says("tilt -1.0");
    window.xdotool("keyup Left");
    window.until_it_says("tilt 0.0");
    window.on_window("windowclose", "");
    window.ended();
    let replayed = cart.console(&["run", "--headless", "--scenario", "out/play.json"]).lines();
    assert_eq!(replayed, ["started", "tilt -1.0", "tilt 0.0"]);
}
