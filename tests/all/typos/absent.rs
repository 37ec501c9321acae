//! A scenario's checks for the absence of a name.

use serde_json::{Value, json};

use super::staged;
use crate::support::Cart;
use crate::support::json::with;

const SCRIPT: &str = "kinds.bat = {} e.state.mood = 'angry'
    for i = 1, 2 do scene.spawn{name = 'coin' .. i}:despawn() end
    function game.update()
      if engine.tick == 900 then trace('died') scene.spawn{name = 'heron'} save.read('slot') end
    end";

fn checking(lua: &str, check: Value) -> Cart {
    let scenario = json!({ "veduta": "scenario/1", "ticks": 9, "expect": [with(json!({ "tick": 5 }), check)] });
    staged(lua).with_json("s.json", scenario).with_json("hat.json", json!({ "veduta": "skin/1" }))
}

fn differs(path: &str, value: Value) -> Value {
    json!({ "entity": "hero", "path": path, "op": "!=", "value": value })
}

fn is_gone(name: &str) -> Value {
    json!({ "entity": name, "path": "alive", "value": false })
}

fn never(trace: &str) -> Value {
    json!({ "trace": trace, "count_max": 0 })
}

#[test]
fn a_name_that_the_cart_never_uses_fails_beside_one_very_like_it() {
    for (check, meant) in [
        (is_gone("hreo"), "hero"),
        (json!({ "entity": "cvae", "path": "alive", "op": "!=", "value": true }), "cave"),
        (never("deid"), "died"),
        (json!({ "trace": "despwan", "count_min": 0, "count_max": 9 }), "despawn"),
        (never("anim:thdu"), "anim:thud"),
        (never("thud"), "anim:thud"),
        (differs("anim", json!("idel")), "idle"),
        (differs("state.anim", json!("idel")), "idle"),
        (differs("state.mood", json!("agnry")), "angry"),
        (differs("kind", json!("bta")), "bat"),
        (differs("model", json!("amr")), "arm"),
        (differs("material", json!("clth")), "cloth"),
        (differs("parent", json!("cvae")), "cave"),
        (differs("bone", json!("elbwo")), "elbow"),
        (differs("tags", json!(["feo", "player"])), "foe"),
        (differs("skins", json!(["hta"])), "hat"),
        (differs("parts", json!(["sleeve:tron"])), "torn"),
    ] {
        let (cart, hint) = (checking(SCRIPT, check), format!("did you mean {meant:?}?"));
        cart.console(&["scenario"]).fails_with(&["s.json:", "tick 5: this cannot fail", &hint]);
        cart.console(&["check", "--strict"]).fails_with(&["s.json:", &hint]);
    }
    let computed =
        "local it = scene.spawn{name = 'im' .. 'p'} function game.update() if it.alive then it:despawn() end end";
    checking(computed, is_gone("ipm")).console(&["scenario"]).fails_with(&["did you mean \"imp\""]);
}

#[test]
fn a_name_that_the_cart_may_use_or_that_is_like_no_other_passes() {
    for check in [
        is_gone("heron"),
        is_gone("coin1"),
        is_gone("coin3"),
        is_gone("nobody"),
        never("died"),
        never("anim:thud"),
        never("anim:end"),
        never("sound"),
        never("won"),
        differs("anim", json!("walk")),
        differs("state.mood", json!("calm")),
        differs("material", json!("#5a9e6e")),
    ] {
        let cart = checking(SCRIPT, check);
        cart.console(&["scenario"]).passes();
        cart.console(&["check", "--strict"]).passes();
    }
    let seen_in_play = "function game.update()
      if engine.tick == 6 then it = scene.spawn{name = ('ereh'):reverse()} elseif engine.tick == 7 then it:despawn() end
    end";
    checking(seen_in_play, is_gone("here")).console(&["scenario"]).passes();
}

#[test]
fn a_count_that_is_not_reached_suggests_an_event_that_has_yet_to_happen() {
    let cart = checking(SCRIPT, json!({ "trace": "dieds", "count_min": 1 }));
    cart.console(&["scenario"]).fails_with(&["found 0; did you mean \"died\"?"]);
}

#[test]
fn a_save_that_the_cart_would_read_under_a_like_name_is_reported() {
    let scenario = json!({ "veduta": "scenario/1", "ticks": 1, "saves": { "slto": {} }, "expect": [
        with(never("died"), json!({ "tick": 1 }))
    ] });
    let cart = staged(SCRIPT).with_json("s.json", scenario);
    cart.console(&["scenario"]).warns_once(&["saves.slto", "did you mean \"slot\""]);
}
