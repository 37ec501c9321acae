use serde_json::{Value, json};

use super::{scenario, waver};
use crate::support::{Cart, Ran, repository};

/// Prints all that it is given, so that any difference in a replay shows.
const ECHO: &str = r#"
    print(math.random(1e9), scene.name(), (save.read("slot") or {}).level)
    function game.update()
      local x, y = input.stick("left", 2)
      local dx, dy = input.pointer_delta()
      print(input.down("a"), input.pressed("a"), input.released("a"), x, y, dx, dy, input.wheel(), input.pointer())
    end"#;

fn echo() -> Cart {
    let scene = json!({ "veduta": "scene/1" });
    Cart::new(ECHO).with_json("main.json", scene.clone()).with_json("cave.json", scene)
}

fn replay(cart: &Cart, ticks: &str, flags: &[&str]) -> Ran {
    cart.console(&[&["run", ".", "--headless", "--ticks", ticks, "--scenario"], flags].concat())
}

#[test]
fn a_recording_replays_the_same_from_anywhere() {
    let inputs = json!([
        { "tick": 1, "press": ["a"], "release": ["a"], "pointer": [10.25, 3] },
        { "tick": 2, "player": 2, "stick_left": [0.123456789012345, -1] },
        { "tick": 3, "press": ["a"], "pointer_delta": [1, -2], "wheel": -1 },
        { "tick": 4, "release": ["a"] },
        { "tick": 4, "press": ["a"] },
    ]);
    let saves = json!({ "slot": { "level": 4 }, "unread": { "level": 5 } });
    let played = scenario(5, json!({ "seed": -2, "scene": "cave", "saves": saves, "inputs": inputs }));
    let cart = echo().with_json("played.json", played);
    let want = replay(&cart, "5", &["played.json", "--record", "../bugs/again.json"]).lines();
    assert_eq!(replay(&cart, "5", &["../bugs/again.json"]).lines(), want);
    assert_eq!(cart.console(&["scenario", "../bugs"]).lines()[..6], want);
    assert_eq!(cart.read_json("../bugs/again.json")["saves"], json!({ "slot": { "level": 4 } }));
}

#[test]
fn each_change_of_clip_becomes_an_expectation() {
    let inputs = json!([{ "tick": 3, "press": ["a"] }, { "tick": 7, "press": ["b"] }]);
    let cart = waver().with_json("../played.json", scenario(9, json!({ "inputs": inputs })));
    let main = String::from_utf8(cart.read("main.lua")).unwrap();
    cart.write("main.lua", format!("{main}\nscene.spawn{{name = 'e', model = 'arm', anim = 'up'}}"));
    replay(&cart, "9", &["../played.json", "--record", "again.json"]).passes();
    let change = |tick, entity: Value, clip| json!({ "tick": tick, "entity": entity, "path": "anim", "value": clip });
    let want = [
        change(0, json!("e"), "rest"),
        change(0, json!(3), "up"),
        change(3, json!("e"), "up"),
        change(7, json!("e"), "rest"),
    ];
    assert_eq!(cart.read_json("again.json")["expect"], json!(want));
    cart.console(&["scenario", "again.json"]).passes();
}

#[test]
fn the_recording_of_a_crash_shows_the_crash() {
    let cart = Cart::new("function game.update() assert(not input.down('x'), 'boom') end")
        .with_json("played.json", scenario(9, json!({ "inputs": [{ "tick": 4, "press": ["x"] }] })));
    replay(&cart, "9", &["played.json", "--record", "bug.json"]).exits(1);
    cart.console(&["scenario", "bug.json"]).fails_with(&["tick 4: boom"]);
}

#[test]
fn a_recording_in_the_first_format_still_passes() {
    let cart = waver().with("old.json", std::fs::read(repository("tests/samples/recording-1.json")).unwrap());
    cart.console(&["scenario", "old.json"]).passes();
    let deaf = String::from_utf8(cart.read("main.lua")).unwrap().replace(r#"pressed("b")"#, r#"pressed("y")"#);
    cart.with("main.lua", deaf).console(&["scenario", "old.json"]).fails_with(&["tick 42"]);
}
