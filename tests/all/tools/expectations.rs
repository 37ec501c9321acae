use serde_json::{Value, json};

use super::waver;
use crate::support::Cart;

fn expect(path: &str, op: &str, value: Value) -> Value {
    json!({ "tick": 40, "entity": "e", "path": path, "op": op, "value": value })
}

/// The messages of the failures, in a run that raises the arm in tick 10.
fn failures(expectations: Vec<Value>) -> Vec<String> {
    let fields = json!({ "inputs": [{ "tick": 10, "press": ["a"], "release": ["a"] }], "expect": expectations });
    let report = waver().plays(50, fields, &["--json"]).json();
    let failures = report["scenarios"][0]["failures"].as_array().unwrap();
    failures.iter().map(|failure| failure["message"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_path_reads_its_value_and_can_fail() {
    let values = [
        ("anim", json!("up")),
        ("anim_done", json!(true)),
        ("anim_time", json!(0.5)),
        ("position", json!([1, 2, 3])),
        ("world_position.z", json!(3)),
        ("rotation_deg", json!([0, 0, 0])),
        ("scale.y", json!(1)),
        ("aabb.min", json!([0.9, 2, 2.9])),
        ("aabb.max.y", json!(3)),
        ("bones.arm", json!([1, 3, 3])),
        ("bones.hand.x", json!([2, 3, 3])),
        ("bones.hand.x.x", json!(2)),
        ("visible", json!(true)),
        ("alive", json!(true)),
        ("tags", json!(["a", "b"])),
        ("kind", json!("static")),
        ("model", json!("arm")),
        ("material", json!("#F00")),
        ("parent", json!(null)),
        ("bone", json!(null)),
        ("skins", json!([])),
        ("parts", json!(["sleeve"])),
        ("state.score", json!(3.00001)),
        ("state.bag.2", json!("map")),
        ("state.home", json!({ "x": 1 })),
        ("state.anim", json!("up")),
    ];
    let with = |op| values.iter().map(|(path, value)| expect(path, op, value.clone())).collect();
    assert_eq!(failures(with("==")), [""; 0]);
    assert_eq!(failures(with("!=")).len(), values.len());
    let rider = |path, value| json!({ "tick": 40, "entity": "rider", "path": path, "value": value });
    let rides =
        vec![rider("parent", json!("e")), rider("bone", json!("hand.x")), rider("world_position", json!([2, 3, 3]))];
    assert_eq!(failures(rides), [""; 0]);
}

#[test]
fn operators_hold_on_one_side_only() {
    let sides = [
        ("state.score", "<", json!(4), json!(3)),
        ("state.score", "<=", json!(2.99999), json!(2.9)),
        ("position.x", ">", json!(0.5), json!(1)),
        ("position", ">=", json!([1, 2, 3]), json!([0, 0, 4])),
        ("tags", "contains", json!("a"), json!("c")),
        ("state.bag", "contains", json!("map"), json!("ma")),
        ("model", "contains", json!("ar"), json!("leg")),
    ];
    assert_eq!(failures(sides.iter().map(|side| expect(side.0, side.1, side.2.clone())).collect()), [""; 0]);
    assert_eq!(failures(sides.iter().map(|side| expect(side.0, side.1, side.3.clone())).collect()).len(), sides.len());
    let near = |tolerance| json!({ "tick": 0, "entity": "e", "state": { "score": 3.5 }, "tolerance": tolerance });
    assert_eq!(failures(vec![near(0.5), near(0.4)]).len(), 1);
}

#[test]
fn what_is_not_there_fails_whatever_is_asked_but_alive() {
    let found = failures(vec![
        json!({ "tick": 1, "entity": "ridr", "path": "anim", "op": "!=", "value": "up" }),
        json!({ "tick": 1, "entity": "nobody", "path": "alive", "value": false }),
        expect("bones.arn", "!=", json!([0, 0, 0])),
        expect("state.scroe", "==", json!(null)),
        expect("state.home.y", "!=", json!(1)),
    ]);
    let hints =
        ["did you mean \"rider\"", "did you mean \"arm\"", "did you mean \"score\"", "state.home has no key \"y\""];
    assert!(found.len() == 4 && found.iter().zip(hints).all(|(message, hint)| message.contains(hint)), "{found:#?}");
}

#[test]
fn a_failure_shows_its_line_its_tick_and_when_the_clip_changed() {
    let text = "{ \"veduta\": \"scenario/1\", \"ticks\": 30,\n\"inputs\": [{\"tick\": 20, \"press\": [\"b\"]}, \
        {\"tick\": 0, \"press\": [\"a\"]}],\n\"expect\": [{\"tick\": 19, \"entity\": 1, \"state\": {\"anim\": \"rest\"}}] }";
    waver().with("s.json", text).console(&["scenario"]).fails_with(&[
        "s.json:3:",
        "tick 19: expected state.anim of entity 1 to be \"rest\", found \"up\"",
        "\"rest\" at tick 0, \"up\" at tick 1, \"rest\" at tick 20",
    ]);
}

#[test]
fn traces_are_counted_from_tick_zero() {
    let count = |tick, name, least, most| json!({ "tick": tick, "trace": name, "count_min": least, "count_max": most });
    assert_eq!(failures(vec![count(9, "raised", 0, 0), count(10, "raised", 1, 1), count(0, "spawn", 2, 2)]), [""; 0]);
    let found = failures(vec![count(50, "raised", 2, 3), count(50, "rasied", 1, 1)]);
    assert!(found[0].contains(r#"found 1, the last at tick 10 with {"by":"a"}"#), "{found:?}");
    assert!(found[1].contains("did you mean \"raised\""), "{found:?}");
}

#[test]
fn a_check_that_cannot_fail_is_an_error_in_the_file() {
    let cart = waver();
    let one = |expectation| json!({ "expect": [expectation] });
    for (fields, words) in [
        (json!({ "screenshots": [0] }), "checks nothing"),
        (one(json!({ "tick": 1, "entity": "e" })), "checks nothing"),
        (one(json!({ "tick": 1, "entity": "e", "state": {} })), "checks nothing"),
        (one(json!({ "tick": 1, "trace": "x", "count_min": 0 })), "any count would pass"),
        (one(json!({ "tick": 41, "trace": "x", "count_max": 0 })), "past the last one"),
        (one(expect("anim_don", "==", json!(true))), "did you mean \"anim_done\""),
        (one(expect("visible", "!=", json!("false"))), "expected true or false"),
        (one(expect("position", "!=", json!(1))), "a list of 3 numbers"),
        (one(expect("anim", "<", json!("a"))), "does not apply"),
        (json!({ "invariants": ["finite_position"] }), "did you mean \"finite_positions\""),
        (json!({ "invariants": ["within_bounds"] }), "cart.json"),
        (json!({ "invariants": ["entity_count_max:many"] }), "whole number"),
        (json!({ "invariants": ["no_overlap:a,wal"] }), "checked nothing"),
        (json!({ "invariants": ["finite_positions"], "scene": "cave" }), "no scene is named"),
    ] {
        cart.plays(40, fields, &[]).fails_with(&["case.scenario.json:", words]);
    }
}

#[test]
fn each_invariant_is_reported_once_at_the_tick_that_breaks_it() {
    let main = r#"
        local box = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}}
        local e = scene.spawn{tags = {"player"}, hitbox = box}
        scene.spawn{tags = {"wall"}, hitbox = box, position = {3, 0, 0}}
        function game.update()
          e.x = engine.tick
          if engine.tick == 2 then invariant("young", function() return engine.tick < 7 end) end
          if engine.tick == 8 then scene.spawn{} end
          if engine.tick == 9 then scene.spawn{parent = scene.spawn{scale = 1e30}, position = {1e30, 0, 0}} end
        end"#;
    let cart = Cart::new(main).with_json("cart.json", json!({ "bounds": [[0, 0, 0], [4, 0, 0]] }));
    let invariants = ["finite_positions", "entity_count_max:2", "young", "within_bounds", "no_overlap:player,wall"];
    let report = cart.plays(12, json!({ "invariants": invariants }), &["--json"]).exits(1).json();
    let failures = report["scenarios"][0]["failures"].as_array().unwrap();
    assert_eq!(failures.iter().map(|failure| failure["tick"].as_u64().unwrap()).collect::<Vec<_>>(), [3, 5, 7, 8, 9]);
}

#[test]
fn an_error_or_quitting_does_not_hide_what_went_unchecked() {
    let late = json!({ "expect": [{ "tick": 9, "trace": "x", "count_max": 0 }] });
    let doing = |act| Cart::new(&format!("function game.update() if engine.tick == 4 then {act} end end"));
    doing("engine.quit()").plays(9, late.clone(), &[]).fails_with(&["never checked", "in tick 4"]);
    doing("error('boom')").plays(9, late, &[]).fails_with(&["main.lua:1", "tick 4: boom"]);
}

#[test]
fn the_seed_scene_and_saves_reach_the_cart() {
    let cart = Cart::new("print(math.random(1e9), scene.name(), (save.read('slot') or {}).level)")
        .with_json("main.json", json!({ "veduta": "scene/1" }))
        .with_json("cave.json", json!({ "veduta": "scene/1" }));
    let number = cart.console(&["run", "--headless", "--ticks", "0", "--seed", "7"]).lines().remove(0);
    let fields =
        json!({ "seed": 7, "scene": "cave", "saves": { "slot": { "level": 4 } }, "invariants": ["finite_positions"] });
    assert_eq!(cart.plays(0, fields, &[]).lines()[0], number.replace("main nil", "cave 4"));
}

#[test]
fn a_fault_inside_an_input_or_an_expectation_has_its_own_place_and_path() {
    let text = "{ \"veduta\": \"scenario/1\", \"ticks\": 9,\n\"inputs\": [{\"tick\": 1}, 7,\n\
        {\"tick\": 2, \"press\": [\"a\", 9]}], \"expect\": [\n\
        {\"tick\": 1, \"tick\": 2, \"trace\": \"x\", \"count_max\": 0}] }";
    waver().with("s.json", text).console(&["scenario"]).fails_with(&[
        "s.json:2:25: inputs[1]: expected an object",
        "s.json:3:28: inputs[2].press[1]: expected a string",
        "s.json:4:13: expect[0].tick: duplicate key",
    ]);
}
