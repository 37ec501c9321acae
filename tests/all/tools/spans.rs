//! Expectations over spans of ticks, and on the HUD, the camera and saves.

use serde_json::{Value, json};

use crate::support::Cart;
use crate::support::json::with;

/// `state.n` is the tick and `state.even` says whether that is even. From tick 20 there is a save and a banner.
fn counter() -> Cart {
    Cart::new(
        r#"local e = scene.spawn{name = "e", state = {n = 0, even = true}}
        function game.update()
          e.state.n, e.state.even = engine.tick, engine.tick % 2 == 0
          camera.set{position = {0, engine.tick, 1}, fov = 50}
          if engine.tick == 20 then save.write("game.1", {coins = 3, bag = {"key", "map"}, rooms = {[10] = true}}) end
          if input.pressed("a") then engine.quit() end
        end
        function game.draw()
          hud.text(0, 0, "Score " .. engine.tick)
          if engine.tick >= 20 then hud.text(0, 9, "Game over, Zoe\u{308}", nil, {width = 30}) end
        end"#,
    )
}

/// The tick and the message of each failure in 30 ticks.
fn failures(fields: Value) -> Vec<(u64, String)> {
    let report = counter().plays(30, fields, &["--json"]).json();
    let failure = |it: &Value| (it["tick"].as_u64().unwrap(), it["message"].as_str().unwrap().to_owned());
    report["scenarios"][0]["failures"].as_array().unwrap().iter().map(failure).collect()
}

fn failing_ticks(expect: Value) -> Vec<u64> {
    failures(json!({ "expect": expect })).into_iter().map(|(tick, _)| tick).collect()
}

fn n(when: Value, op: &str, value: u32) -> Value {
    with(json!({ "entity": "e", "path": "state.n", "op": op, "value": value }), when)
}

#[test]
fn by_needs_one_tick_and_fails_at_its_last() {
    let met = [json!({ "by": 7 }), json!({ "by": 30 }), json!({ "from": 7, "by": 9 })];
    assert_eq!(failing_ticks(met.map(|when| n(when, "==", 7)).into()), [0; 0]);
    assert_eq!(
        failing_ticks(json!([n(json!({ "by": 6 }), "==", 7), n(json!({ "from": 8, "by": 12 }), "==", 7)])),
        [6, 12]
    );
    let both = |even| json!([{ "by": 30, "entity": "e", "state": { "n": 7, "even": even } }]);
    assert_eq!([failing_ticks(both(false)), failing_ticks(both(true))], [vec![], vec![30]]);
}

#[test]
fn until_needs_every_tick_and_fails_once_at_the_first_that_breaks_it() {
    let met = [n(json!({ "until": 9 }), "<", 10), n(json!({ "from": 10 }), ">=", 10)];
    assert_eq!(failing_ticks(met.into()), [0; 0]);
    let broken = [n(json!({ "from": 5, "until": 20 }), "<", 10), n(json!({ "from": 11 }), "<", 30)];
    let found = failures(json!({ "expect": broken }));
    assert_eq!(found.iter().map(|(tick, _)| *tick).collect::<Vec<_>>(), [10, 30]);
    assert!(found[0].1.contains("found 10; it must hold on every tick from 5 to 20"), "{found:?}");
}

#[test]
fn a_span_that_the_cart_cuts_short_fails() {
    let expect =
        [n(json!({ "until": 20 }), "<", 99), n(json!({ "by": 25 }), "==", 15), n(json!({ "from": 3 }), "<", 99)];
    let found = failures(json!({ "inputs": [{ "tick": 10, "press": ["a"] }], "expect": expect }));
    assert_eq!(found.iter().map(|(tick, _)| *tick).collect::<Vec<_>>(), [20, 25]);
    assert!(found[0].1.contains("engine.quit in tick 10"), "{found:?}");
}

#[test]
fn the_hud_is_searched_for_whole_words_as_they_were_given() {
    let shown = json!([
        { "tick": 20, "hud": "Game over, Zoë" }, { "tick": 20, "hud": "over" }, { "by": 30, "hud": "Score 1" },
        { "until": 19, "hud": "Game over", "value": false },
    ]);
    assert_eq!(failing_ticks(shown), [0; 0]);
    let wrong = json!([{ "tick": 10, "hud": "Score 1" }, { "from": 15, "hud": "Game over", "value": false }]);
    let found = failures(json!({ "expect": wrong }));
    assert!(found[0].1.ends_with(r#"tick 10: expected the HUD to show "Score 1", found "Score 10""#), "{found:?}");
    assert_eq!((found[1].0, found.len()), (20, 2));
}

#[test]
fn the_camera_and_saves_are_read_like_entities() {
    let values = [
        json!({ "camera": "position", "value": [0, 20, 1] }),
        json!({ "camera": "position.y", "value": 20 }),
        json!({ "camera": "fov", "value": 50 }),
        json!({ "camera": "ortho", "value": false }),
        json!({ "save": "game.1.coins", "value": 3 }),
        json!({ "save": "game.1.bag.2", "value": "map" }),
        json!({ "save": "game.1.rooms.10", "value": true }),
        json!({ "save": "options", "value": null }),
    ];
    let all = |op| values.iter().map(|value| with(json!({ "tick": 20, "op": op }), value.clone())).collect();
    assert_eq!(failing_ticks(all("==")), [0; 0]);
    assert_eq!(failing_ticks(all("!=")), [20; 8]);
    let absent = |tick, path| json!({ "tick": tick, "save": path, "op": "!=", "value": 1 });
    let found = failures(json!({ "expect": [absent(19, "game.1.coins"), absent(20, "game.1.coin")] }));
    assert!(found[0].1.contains("nothing is saved") && found[1].1.contains(r#"did you mean "coins""#), "{found:?}");
}

#[test]
fn what_could_never_fail_or_means_two_things_is_an_error_in_the_file() {
    let mistakes = [
        (n(json!({}), "==", 1), "missing \"tick\""),
        (n(json!({ "tick": 1, "by": 2 }), "==", 1), "one tick"),
        (n(json!({ "until": 1, "by": 2 }), "==", 1), "keep one"),
        (n(json!({ "from": 9, "until": 2 }), "==", 1), "swap them"),
        (n(json!({ "by": 31 }), "==", 1), "past the last"),
        (json!({ "by": 9, "trace": "spawn", "count_max": 0 }), "pass at once"),
        (json!({ "by": 9, "frame": "a.png" }), "one tick"),
        (json!({ "tick": 9, "camera": "postion", "value": 0 }), "did you mean \"position\""),
        (json!({ "tick": 9, "camera": "fov", "op": "!=", "value": "wide" }), "number"),
        (json!({ "tick": 9, "save": "a/b", "value": 0 }), "not a save slot"),
    ];
    for (entry, words) in mistakes {
        counter().plays(30, json!({ "expect": [entry] }), &[]).fails_with(&[words]);
    }
    let misspelt = Cart::new("function game.draw() hud.text(0, 0, 'Game over') end");
    let absent = json!({ "expect": [{ "tick": 1, "hud": "Game ovre", "value": false }] });
    misspelt.plays(1, absent, &[]).fails_with(&["cannot fail", "Game over"]);
}
