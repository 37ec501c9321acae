use serde_json::{Value, json};

use super::{arm, scenario, waver};
use crate::support::json::scene;
use crate::support::{Cart, Ran, console, repository};

/// Each fault as `file: path`.
fn places(report: &Value, list: &str) -> Vec<String> {
    let place =
        |fault: &Value| format!("{}: {}", fault["file"].as_str().unwrap(), fault["path"].as_str().unwrap_or(""));
    report[list].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn every_built_in_cart_passes_strictly() {
    let carts = repository("carts").read_dir().unwrap().map(Result::unwrap);
    let names: Vec<_> = carts.filter(|cart| cart.path().is_dir()).map(|cart| cart.file_name()).collect();
    assert!(!names.is_empty());
    names.iter().for_each(|name| drop(Ran::of(console().args(["check", "--strict"]).arg(name)).passes()));
}

#[test]
fn every_fault_of_every_file_comes_at_once_and_nothing_is_played() {
    let entities =
        json!([{ "model": "arn" }, { "model": "arm", "anim": "upp", "kind": "guard" }, { "parent": "nobody" }]);
    let expect = json!([{ "tick": 1, "frame": "lost.png" }]);
    let cart = Cart::new("print('played') error('played')")
        .with("lib/bad.lua", "\nlocal = 1")
        .with("cut.json", "{")
        .with("picture.png", "not a picture")
        .with_json("arm.json", arm())
        .with_json("main.json", scene(entities))
        .with_json("s.json", scenario(1, json!({ "expect": expect, "invariants": ["calm"] })))
        .with_json("t.json", scenario(1, json!({})));
    let ran = cart.console(&["check", "--json"]).exits(1);
    let in_scene = ["[0].model", "[1].anim", "[1].kind", "[2].parent"].map(|path| format!("main.json: entities{path}"));
    let others = ["picture.png: ", "s.json: expect[0]", "s.json: invariants[0]", "t.json: "].map(String::from);
    assert_eq!(
        places(&ran.json(), "errors"),
        [&["cut.json: ".into(), "lib/bad.lua: ".into()], &in_scene[..], &others].concat()
    );
    assert_eq!(ran.stderr, "");
    cart.console(&["check"]).fails_with(&["lib/bad.lua:2", "10 errors"]);
}

#[test]
fn lints_fail_only_a_strict_check() {
    waver().console(&["check", "--strict"]).passes().says(&["0 errors, 0 warnings"]);
    let mut popping = arm();
    popping["animations"]["up"]["loop"] = true.into();
    let cart = waver().with_json("arm.json", popping);
    assert_eq!(cart.console(&["check", "--json"]).passes().json()["warnings"][0]["code"], "ANIM_LOOP_POP");
    cart.console(&["check", "--strict"]).fails_with(&["arm.json:", "0 errors, 1 warning"]);
    cart.console(&["check", "nowhere"]).exits(2);
}

#[test]
fn what_scripts_may_define_is_not_an_error() {
    let main = "kinds.guard = {} for i = 1, 3 do mesh.model('bug' .. i, m) end mesh.model('tree', m)";
    let main = &format!("local m = {{parts = {{{{shape = 'box', size = {{1, 1, 1}}}}}}}} {main}");
    let entities = json!([{ "model": "tree", "kind": "guard" }, { "model": "bug2" }, { "model": "trea" }]);
    let cart = Cart::new(main).with_json("main.json", scene(json!([]))).with_json("wood.json", scene(entities));
    assert_eq!(
        places(&cart.console(&["check", "--json"]).passes().json(), "warnings"),
        ["wood.json: entities[2].model"]
    );
    // The first scene is made before any script runs.
    cart.with_json("main.json", scene(json!([{ "model": "tree" }]))).console(&["check"]).fails_with(&["main.json:"]);
}

#[test]
fn models_that_are_generated_while_loading_are_linted_at_their_line() {
    let main = "print('loading') save.write('slot', {})
        mesh.model('rod', {parts = {{shape = 'box', size = {1, 1, 1}, bone = 'a'}}, bones = {{name = 'a'}}})
        mesh.animation('rod', 'spin', {loop = true, tracks = {a = {{t = 0, rotation_deg = {0, 0, 0}}, {t = 1, rotation_deg = {0, 90, 0}}}}})
        function game.update() error('played') end";
    let report = Cart::new(main).console(&["check", "--json"]).passes().json();
    assert_eq!(report["warnings"].as_array().unwrap().len(), 1);
    assert_eq!([&report["warnings"][0]["code"], &report["warnings"][0]["line"]], [&json!("ANIM_LOOP_POP"), &json!(3)]);
    let stopping = Cart::new(&format!("{main} error('no more')"));
    stopping.console(&["check", "--strict"]).fails_with(&["ANIM_LOOP_POP", "loading stops here", "no more"]);
}
