use serde_json::{Value, json};

use crate::support::Cart;

/// What the fuzzer writes for a cart with this update, once it is known to fail with `words`.
#[track_caller]
fn found(update: &str, flags: &[&str], words: &str) -> Value {
    let cart = Cart::new(&format!("function game.update() {update} end"));
    cart.console(&[&["fuzz", "--out", "found.json"], flags].concat()).fails_with(&[words]);
    cart.console(&["scenario", "found.json"]).fails_with(&[words]);
    cart.read_json("found.json")
}

#[test]
fn a_sequence_shrinks_to_its_presses_and_the_fewest_ticks() {
    let update = "assert(not (armed and input.pressed('a')), 'boom') armed = armed or input.pressed('b')";
    let found = found(update, &[], "boom");
    assert_eq!(found["inputs"], json!([{ "tick": 1, "press": ["b"] }, { "tick": 2, "press": ["a"] }]));
    assert_eq!(found["ticks"], 2);
}

#[test]
fn long_holds_sticks_the_pointer_and_other_players_are_tried() {
    let held = found("n = input.down('right') and (n or 0) + 1 or 0 assert(n < 200, 'far')", &[], "far");
    assert_eq!((&held["inputs"], &held["ticks"]), (&json!([{ "tick": 1, "press": ["right"] }]), &json!(200)));
    let tilted = found("assert(input.stick('right', 2) < 0.9, 'tilt')", &[], "tilt");
    assert_eq!((tilted["inputs"].as_array().unwrap().len(), &tilted["inputs"][0]["player"]), (1, &json!(2)));
    let clicked = found("assert(not input.pressed('click') or input.pointer() < 300, 'edge')", &[], "edge");
    assert!(clicked["inputs"][0]["pointer"][0].as_f64().unwrap() >= 300.0);
}

#[test]
fn invariants_count_as_faults() {
    found("invariant('calm', function() return not input.down('y') end)", &[], "the invariant calm is broken");
    let spawn = "if input.pressed('a') then scene.spawn{} end";
    assert_eq!(found(spawn, &["--invariant", "entity_count_max:1"], "there are 2 entities")["ticks"], 2);
}

#[test]
fn shrinking_keeps_to_the_bug_that_was_found() {
    let update = "seen = seen or input.pressed('a')\nassert(not seen or engine.tick < 50, 'late')\nassert(seen or engine.tick < 50, 'idle')";
    let cart = Cart::new(&format!("function game.update() {update} end"));
    let is_late = |seed: u32| {
        let ran = cart.console(&["fuzz", "--runs", "1", "--seed", &seed.to_string()]).exits(1);
        let inputs = cart.read_json("out/fuzz.scenario.json")["inputs"].as_array().unwrap().len();
        assert_eq!(inputs, usize::from(ran.stdout.contains(": late")));
        inputs == 1
    };
    assert!((0..20).any(is_late));
}

#[test]
fn a_sound_cart_passes_and_leaves_no_file() {
    let cart = Cart::new("function game.update() print('noise') end");
    assert_eq!(
        cart.console(&["fuzz", "--runs", "8", "--out", "found.json"]).lines(),
        ["no fault in 8 runs of 600 ticks"]
    );
    assert!(!cart.path.join("found.json").exists());
    cart.console(&["fuzz", "--runs", "0"]).exits(2);
}

#[test]
fn random_play_goes_on_from_where_a_scenario_ends() {
    let update = "assert(not (engine.tick > 50 and save.read('key') and input.pressed('a')), 'boom')";
    let opening = json!({ "veduta": "scenario/1", "ticks": 50, "seed": 9, "saves": { "key": { "has": true } } });
    let cart = Cart::new(&format!("function game.update() {update} end")).with_json("opening.json", opening);
    cart.console(&["fuzz", "--ticks=60"]).passes();
    let search = ["fuzz", "--ticks=600", "--seed=40", "--scenario=opening.json", "--out=found.json"];
    cart.console(&search).fails_with(&["boom", "seed 40 fails"]);
    cart.console(&["scenario", "found.json"]).fails_with(&["boom"]);
    let found = cart.read_json("found.json");
    assert_eq!([&found["seed"], &found["ticks"]], [9, 51]);
}

#[test]
fn the_opening_s_invariants_are_checked_and_its_file_is_kept() {
    let opening = json!({ "veduta": "scenario/1", "ticks": 5, "invariants": ["entity_count_max:1"] });
    let cart = Cart::new("function game.update() if input.pressed('a') then scene.spawn{} end end")
        .with_json("opening.json", opening.clone());
    cart.console(&["fuzz", "--scenario=opening.json"]).fails_with(&["there are 2 entities"]);
    cart.console(&["fuzz", "--scenario=opening.json", "--out=./opening.json"]).exits(2).says(&["would be lost"]);
    assert_eq!(cart.read_json("opening.json"), opening);
}

#[test]
fn a_search_that_checked_less_than_it_was_asked_to_says_so() {
    let cart =
        Cart::new("scene.spawn{tags = {'a'}} function game.update() if engine.tick == 9 then engine.quit() end end")
            .with_json("opening.json", json!({ "veduta": "scenario/1", "ticks": 20 }));
    let lines = cart.console(&["fuzz", "--runs=3"]).lines();
    assert_eq!(lines, ["no fault in 3 runs of 600 ticks, but engine.quit ended 3 of them early"]);
    cart.console(&["fuzz", "--scenario=opening.json"]).exits(2).says(&["no random input", "tick 9"]);
    cart.console(&["fuzz", "--invariant=no_overlap:a,b"]).exits(2).says(&["no_overlap:a,b checked nothing"]);
}

#[test]
fn what_is_found_passes_once_the_bug_is_mended() {
    let cart = Cart::new("function game.update() assert(not input.pressed('a'), 'boom') end");
    cart.console(&["fuzz", "--invariant=no_overlap:a,b", "--out=found.json"]).fails_with(&["boom"]);
    cart.with("main.lua", "").console(&["scenario", "found.json"]).passes();
}

#[test]
fn a_cart_s_invariant_cannot_hide_behind_a_built_in_name() {
    for name in ["finite_positions", "within_bounds", "entity_count_max:3", "no_overlap"] {
        let cart = Cart::new(&format!("invariant('{name}', function() end)"));
        cart.run(0).fails_with(&["main.lua:1", "built-in invariant"]);
    }
}
