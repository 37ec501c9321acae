//! Rewinding, the timeline, replay on save, and the inspector.

use serde_json::json;

use super::display::{ACCENT, ALARM, Window, rgb};
use super::{GREEN, RED, paint, save_by_rename, stage};

const COOL: u32 = 0x6fd6e8;

/// `a` adds to a saved count, and `x` prints that with the tick. `b` is an error.
const COUNTER: &str = r#"local count = 0
function game.update()
  if input.pressed("a") then
    count = count + 1
    save.write("slot", {n = (save.read("slot") or {n = 0}).n + 1})
    print("count", count, "saved", save.read("slot").n)
  end
  if input.pressed("x") then print("now", count, "at", engine.tick) end
  if input.pressed("b") then error("boom") end
end"#;

/// Where the timeline's ends are, in a window of 640 × 480.
const START: (u32, u32) = (14, 450);
const END: (u32, u32) = (626, 450);

fn pause(window: &Window) {
    window.keys("F5");
    window.until_color(ACCENT, true);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn play_goes_on_from_a_scrubbed_tick_and_the_branch_left_behind_is_a_take() {
    let cart = stage(COUNTER);
    let window =
        Window::on(&cart, &["run", "--record", "out/play.json", "--wav", "out/play.wav", "--save-dir", "out/saves"]);
    pause(&window);
    window.keys("z F6 z F6 z F6");
    window.until_it_says("count 3 saved 3");
    window.click(START.0, START.1);
    window.click(END.0, END.1);
    window.click(START.0, START.1);
    window.keys("F12");
    window.until_saved("out/cart-1.png");
    assert!(String::from_utf8(cart.read("out/saves/slot.json")).unwrap().contains('3'));
    window.keys("F5 z");
    window.until_it_has_said("count 1 saved 1", 2);
    assert_eq!(window.interrupt().exits(130).stdout.matches("count").count(), 4);

    let counts = |file| cart.console(&["scenario", file]).passes().stdout.matches("count\t").count();
    assert_eq!([counts("out/play-take-1.json"), counts("out/play.json")], [3, 1]);
    cart.console(&["run", "--headless", "--scenario", "out/play.json", "--wav", "out/again.wav"]).passes();
    assert!(cart.read("out/play.wav") == cart.read("out/again.wav") && cart.path.join("out/play-take-1.wav").exists());
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn the_key_rewinds_from_a_fault_and_a_step_in_the_past_replays() {
    let cart = stage(COUNTER);
    let window = Window::on(&cart, &["run"]);
    window.keys("z");
    window.until_it_says("count 1");
    window.keys("x");
    window.until_color(ALARM, true);
    window.keys("F10");
    window.until_color(ALARM, false);
    window.keys("F6");
    window.until_color(ALARM, true);

    // Held, it goes back to before the press, which the new branch then lacks.
    window.xdotool("keydown F10");
    window.until_screen("the timeline at its start", |screen| {
        !screen.pixels().any(|it| *it == rgb(COOL))
            && (0..30).any(|x| (440..480).any(|y| screen[(x, y)] == rgb(ACCENT)))
    });
    window.xdotool("keyup F10");
    window.keys("F5 c");
    window.until_it_says("now 0 at");
    window.until_it_says("kept the last take as out/cart-take-1.json");
    cart.console(&["scenario", "out/cart-take-1.json"]).fails_with(&["boom"]);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_saved_script_gets_the_same_inputs_and_the_saves_of_the_start() {
    let cart = stage(COUNTER);
    let window = Window::on(&cart, &["run", "--save-dir", "out/saves"]);
    pause(&window);
    window.keys("z F6 z F6 c F6");
    window.until_it_says("now 2 at");
    let tick: u64 =
        window.output().split("now 2 at ").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap();

    // Neither a slip in the syntax nor an error on the way loses the inputs.
    save_by_rename(&cart, "main.lua", "function (");
    window.until_it_says("main.lua:1");
    save_by_rename(&cart, "main.lua", COUNTER.replace("count + 1", "count + nothing"));
    window.until_it_says("main.lua:4");
    save_by_rename(&cart, "main.lua", COUNTER.replace("count + 1", "count + 10").replace(".n + 1", ".n + 100"));
    window.until_it_says(&format!("now 20 at {tick}"));
    assert!(window.output().contains("count 20 saved 200"), "{}", window.output());
    assert!(!String::from_utf8(cart.read("out/saves/slot.json")).unwrap().contains("00"));
    window.keys("c F6");
    window.until_it_says(&format!("now 20 at {}", tick + 1));
    window.keys("F4 c F6");
    window.until_it_says("now 0 at 1");
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn no_replay_starts_from_zero_and_a_long_replay_can_be_stopped() {
    let cart = stage(COUNTER);
    let window = Window::on(&cart, &["run", "--no-replay"]);
    pause(&window);
    window.keys("z F6");
    window.until_it_says("count 1");
    save_by_rename(&cart, "main.lua", format!("{COUNTER} print('second')"));
    window.until_it_says("second");
    window.keys("c F6");
    window.until_it_says("now 0 at 1");

    let cart = stage("function game.update() if engine.tick == 300 then print('far') end end");
    let cart = cart.with_json("cart.json", json!({ "tick_rate": 240 }));
    let window = Window::on(&cart, &["run"]);
    window.until_it_says("far");
    let slow = "function game.update() for _ = 1, 5e7 do end print('slow', engine.tick) end";
    save_by_rename(&cart, "main.lua", slow);
    window.until_color(COOL, true);
    window.keys("Escape");
    window.until_color(ACCENT, true);
    assert!(!window.interrupt().exits(130).stdout.contains("slow\t300"));
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_reloaded_asset_stays_in_the_past() {
    let cart = stage(COUNTER);
    let window = Window::on(&cart, &["run"]);
    pause(&window);
    cart.write("paint.json", paint(GREEN));
    window.until_pixel(320, 240, GREEN);
    window.click(START.0, START.1);
    window.keys("F12");
    window.until_saved("out/cart-1.png");
    assert_eq!(cart.read_picture("out/cart-1.png")[(160, 120)], rgb(GREEN));
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_clicked_entity_shows_its_path() {
    let main = r#"local block = scene.find("block")
      function game.update()
        block.x, block.state.list = math.min(engine.tick, 20) / 20, {engine.tick}
        if engine.tick == 20 then print("there") end
      end"#;
    let cart = stage(main).with_json("cart.json", json!({ "tick_rate": 20 }));
    let window = Window::on(&cart, &["run"]);
    window.until_it_says("there");
    pause(&window);
    window.click(START.0, START.1);
    window.keys(&"F6 ".repeat(20));
    window.until_pixel(480, 240, RED);
    window.click(480, 240);
    // The cube's middle came from the middle of the window, and the oldest part of its path is the faintest.
    window.until_screen("the path", |screen| (236..244).any(|y| screen[(430, y)].0[2] > 180));
    window.click(600, 40);
    window.until_screen("no path", |screen| (236..244).all(|y| screen[(430, y)].0[2] < 180));
}
