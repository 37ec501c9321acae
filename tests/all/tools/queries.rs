//! `inspect entity` and `inspect when`.

use serde_json::json;

use super::{scenario, waver};
use crate::support::assert_near;
use crate::support::json::numbers;

#[test]
fn an_entity_is_read_at_a_tick_of_a_scenario() {
    let cart = waver().with_json("up.json", scenario(50, json!({ "inputs": [{ "tick": 10, "press": ["a"] }] })));
    let at = |name, tick| cart.console(&["inspect", "entity", name, "--tick", tick, "--scenario", "up.json"]);
    let (before, after) = (at("e", "9").passes().json(), at("e", "40").passes().json());
    assert_eq!([&before["anim"], &after["anim"]], ["rest", "up"]);
    assert_eq!(after["state"], json!({ "bag": ["key", "map"], "home": { "x": 1 }, "score": 3 }));
    assert_near(&numbers(&after["bones"]["hand.x"]), &[2.0, 3.0, 3.0], 1e-5);
    assert_eq!(at("2", "0").passes().json()["parent"], "entity \"e\"");
    at("ridder", "5").fails_with(&["at tick 5", "did you mean \"rider\""]);
}

#[test]
fn the_first_tick_of_a_condition_is_found_even_if_it_cannot_be_asked_before() {
    let cart = crate::support::Cart::new(
        "function game.update() if engine.tick == 5 then e = scene.spawn{} end if e then e.x = e.x + 1 end print('noise') end",
    );
    let when = |condition| cart.console(&["inspect", "when", condition, "--ticks", "20"]);
    assert_eq!(when("e.x >= 3 -- metres").passes().lines(), ["7"]);
    assert_eq!(when("true").passes().lines(), ["0"]);
    when("e.x > 99").fails_with(&["no tick from 0 to 20"]);
    when("ee.x > 1").fails_with(&["failed on every tick", "'ee'"]);
    when("e.x = 3").fails_with(&["cannot be used", "near '='"]);
}

#[test]
fn the_tick_that_fails_can_be_asked_about() {
    let main = "e = scene.spawn{name = 'e'} function game.update() e.x = e.x + 1 assert(e.x < 4, 'too far') end";
    let inspect = |arguments: &[&str]| crate::support::Cart::new(main).console(&[&["inspect"], arguments].concat());
    assert_eq!(inspect(&["when", "e.x == 4"]).passes().lines(), ["4"]);
    assert_eq!(inspect(&["entity", "e", "--tick", "4"]).passes().says(&["tick 4: too far"]).json()["x"], 4.0);
    inspect(&["when", "e.x == 5"]).fails_with(&["tick 4: too far"]);
    inspect(&["entity", "e", "--tick", "5"]).fails_with(&["tick 4: too far"]);
}
