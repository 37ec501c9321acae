//! `console run`'s flags, with no window.

use serde_json::json;

#[cfg(unix)]
use crate::support::running::Running;
use crate::support::{Cart, Ran, console};

const DICE: &str = r#"function game.update() if input.down("a") then print(engine.tick, math.random(1e9)) end end"#;

fn with_script(cart: Cart) -> Cart {
    let inputs = json!([{ "tick": 3, "press": ["a"] }, { "tick": 5, "release": ["a"] }]);
    cart.with_json("s.json", json!({ "veduta": "scenario/1", "seed": 5, "ticks": 9, "inputs": inputs }))
}

fn headless(cart: &Cart, flags: &str) -> Ran {
    cart.console(&["run", "--headless"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

#[test]
fn with_no_display_the_message_says_what_works_without_one() {
    let cart = Cart::new("");
    cart.console(&["run"]).exits(2).says(&["--headless", "render"]);
    Ran::of(console().arg("run").current_dir(cart.home.path())).exits(2).says(&["not a cart", "--headless", "render"]);
    cart.with("a.json", "{").console(&["run"]).fails_with(&["a.json:1"]);
}

#[test]
fn a_headless_run_needs_an_end() {
    Cart::new("").console(&["run", "--headless"]).exits(2).says(&["--ticks"]);
}

#[test]
fn a_scenario_gives_the_inputs_seed_and_length_unless_a_flag_does() {
    let cart = with_script(Cart::new(DICE));
    let own = headless(&cart, "--scenario s.json").numbers();
    assert_eq!(own.iter().map(|row| row[0]).collect::<Vec<_>>(), [3.0, 4.0]);
    assert_eq!(headless(&cart, "--scenario s.json --seed 5 --ticks 3").numbers(), own[..1]);
    assert_ne!(headless(&cart, "--scenario s.json --seed 6").numbers(), own);
    let from_outside = ["run", "--headless", "--scenario", "cart/s.json"];
    assert_eq!(Ran::of(console().args(from_outside).current_dir(cart.home.path())).numbers(), own);
}

#[test]
fn a_run_that_fails_still_leaves_its_recording() {
    let cart = with_script(Cart::new(r#"function game.update() if input.released("a") then error("boom") end end"#));
    headless(&cart, "--scenario s.json --record out/deep/bug.json").fails_with(&["main.lua:1", "boom"]);
    cart.console(&["scenario", "out/deep/bug.json"]).fails_with(&["boom"]);
}

#[test]
fn an_output_that_cannot_be_written_stops_the_run_before_it_starts() {
    let cart = Cart::new(r#"print("started")"#);
    for flag in ["--record", "--wav"] {
        let ran =
            headless(&cart, &format!("--ticks 1 {flag} main.lua/file")).exits(2).says(&["cannot write", "main.lua"]);
        assert_eq!(ran.stdout, "");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_recording_that_the_disk_has_no_room_for_is_printed() {
    let cart = with_script(Cart::new(DICE));
    let ran = headless(&cart, "--scenario s.json --record /dev/full").exits(2).says(&["No space left"]);
    cart.write("rescued.json", &ran.stderr[..ran.stderr.rfind("error: ").unwrap()]);
    let rescued = cart.read_json("rescued.json");
    assert_eq!((&rescued["seed"], &rescued["ticks"]), (&json!(5), &json!(9)));
    assert_eq!(headless(&cart, ". --scenario rescued.json").passes().stdout, ran.stdout);
}

#[cfg(unix)]
#[test]
fn ctrl_c_finishes_the_recording_the_sound_and_the_saves() {
    let cart = Cart::new(
        r#"function game.update()
             if engine.tick == 20 then save.write("slot", { 7 }) print("saved") end
             if engine.tick > 20 then for _ = 1, 1e5 do end end
           end"#,
    );
    let flags = "run --headless --ticks 99999999 --record out/r.json --wav out/s.wav --save-dir out/saves";
    let running = Running::start(console().args(flags.split(' ')).current_dir(&cart.path));
    running.until_it_says("saved");
    running.interrupt().exits(130);
    let ticks = cart.read_json("out/r.json")["ticks"].as_u64().unwrap();
    assert!(ticks >= 20);
    // The header's last field counts 800 frames of four bytes for each tick from 0, and its second all that follows.
    let sound = cart.read("out/s.wav");
    assert_eq!(sound[40..44], ((ticks as u32 + 1) * 3200).to_le_bytes());
    assert_eq!(sound[4..8], (sound.len() as u32 - 8).to_le_bytes());
    cart.console(&["scenario", "out/r.json"]).passes();
    cart.write("main.lua", r#"print(save.read("slot")[1])"#);
    assert_eq!(headless(&cart, "--ticks 0 --save-dir out/saves").lines(), ["7"]);
}

#[cfg(unix)]
#[test]
fn a_second_ctrl_c_ends_a_tick_that_is_stuck_and_keeps_the_recording() {
    let cart = Cart::new(r#"function game.update() if engine.tick == 9 then print("stuck") while true do end end end"#);
    let flags = "run --headless --ticks 99 --record r.json".split(' ');
    let running = Running::start(console().args(flags).current_dir(&cart.path));
    running.until_it_says("stuck");
    running.interrupt_until_it_ends().exits(130);
    assert_eq!(cart.read_json("r.json")["ticks"], 8);
}

#[test]
fn every_command_that_plays_finds_a_scenario_s_cart_and_refuses_an_unknown_scene() {
    let cart = Cart::new("function game.update() assert(engine.tick < 3, 'the cart ran') end")
        .with_json("cave.json", json!({"veduta": "scene/1"}))
        .with_json("opening.json", json!({"veduta": "scenario/1", "ticks": 3}));
    let (elsewhere, opening) = (tempfile::tempdir().unwrap(), cart.path.join("opening.json"));
    for command in [&["run", "--headless", "--ticks=3"][..], &["render", "--tick=3"], &["fuzz"]] {
        let outside = Ran::of(console().current_dir(&elsewhere).args(command).arg("--scenario").arg(&opening));
        outside.fails_with(&["the cart ran"]);
        cart.console(&[command, &["--scene=cvae"]].concat()).exits(2).says(&["did you mean \"cave\""]);
    }
    cart.console(&["bench", "--no-render", "--scene=cvae"]).exits(2);
}

#[test]
fn a_folder_given_for_a_file_and_a_file_in_a_folders_way_are_named_as_such() {
    let cart = Cart::new("").with("out/taken", "a file");
    for flag in ["--record", "--wav"] {
        headless(&cart, &format!("--ticks 1 {flag} out/new/")).exits(2).says(&["out/new/ is a folder's name", flag]);
        headless(&cart, &format!("--ticks 1 {flag} out/taken/a/b"))
            .exits(2)
            .says(&["out/taken is a file, not a folder"]);
    }
    assert!(!cart.path.join("out/new").exists());
}

#[test]
fn a_misspelt_callback_and_a_file_that_lacks_its_format_are_pointed_out() {
    let lua = "game.score = 0 function game.updat() end function game.Draw() end function game.update_foes() end";
    let cart = Cart::new(&format!("kinds.foe = {{int = function() end}}\n{lua}"));
    let words =
        ["main.lua:2: the console never calls game.updat; did you mean game.update?", "game.Draw", "kinds.foe.init"];
    cart.console(&["fuzz", "--runs=2", "--ticks=1"]).passes().says(&words);
    let warned = cart.run(1).passes().says(&words);
    assert!(!warned.stderr.contains("calls game.update_foes"));
    assert_eq!(Cart::new("function game.draw() end function game.drag() end").run(1).passes().stderr, "");
    let cart = Cart::new("scene.spawn{model = 'crate'}").with("art/crate.json", r#"{"parts": []}"#);
    cart.run(0).fails_with(&["to make art/crate.json one", r#""veduta": "model/1""#]);
    let cart = Cart::new("").with("main.json", r#"{"entities": []}"#);
    cart.run(0).passes().says(&["main.json", r#""veduta": "scene/1""#]);
    assert_eq!(cart.with("main.lua", "cart.data('main')").run(0).passes().stderr, "");
}

#[test]
fn playing_another_cart_s_scenario_is_pointed_out() {
    let cart = Cart::new("").with_json("s.json", json!({"veduta": "scenario/1", "cart": "hero", "ticks": 1}));
    headless(&cart, "--scenario s.json").passes().says(&["is for the cart hero"]);
    assert_eq!(headless(&cart, ". --scenario s.json").passes().stderr, "");
}
