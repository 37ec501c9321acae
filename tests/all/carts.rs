//! What a cart is: its forms, its manifest, its scenes and its data.

use serde_json::json;

use crate::support::Cart;
use crate::support::json::scene;

#[test]
fn a_lone_script_is_a_cart() {
    let cart = Cart::new("").with("my game.LUA", "print(engine.width, engine.height, scene.name())\nerror('boom')");
    let ran = cart.console(&["run", "my game.LUA", "--headless", "--ticks", "0"]).fails_with(&["my game.LUA:2"]);
    assert_eq!(ran.stdout, "320\t240\tnil\n");
}

#[test]
fn the_first_scene_is_the_named_one_then_main_then_the_only_one() {
    let cart = Cart::new("print(scene.name())").with_json("levels/cave.scene.json", scene(json!([])));
    assert_eq!(cart.run(0).lines(), ["cave"]);
    let cart = cart.with_json("town.json", scene(json!([])));
    assert_eq!(cart.run(0).lines(), ["nil"]);
    let cart = cart.with_json("main.json", scene(json!([])));
    assert_eq!(cart.run(0).lines(), ["main"]);
    let cart = cart.with("cart.json", r#"{"veduta": "cart/1", "scene": "town"}"#);
    assert_eq!(cart.run(0).lines(), ["town"]);
    cart.with("cart.json", r#"{"scene": "twon"}"#).run(0).fails_with(&["cart.json:1:11", "did you mean \"town\""]);
}

#[test]
fn a_later_api_is_refused_by_name() {
    let cart = Cart::new("").with("cart.json", r#"{"veduta": "cart/1", "api": 2, "holograms": true}"#);
    assert!(!cart.run(0).fails_with(&["needs api 2"]).stderr.contains("unknown field"));
}

#[test]
fn loading_a_scene_replaces_entities_and_keeps_variables() {
    let lua = "local old = scene.find('door')
        kinds.bat = {init = function(e) print('init', e.state.speed, e.parent.name) end, update = function() print('update') end}
        function game.update() if engine.tick == 1 then scene.load('cave') print(scene.name()) end end
        function game.scene_loaded(name) print(name, old.alive, #scene.entities()) end";
    let cave = json!([{"kind": "bat", "parent": "roof", "state": {"speed": 2}}, {"name": "roof"}]);
    let cart =
        Cart::new(lua).with_json("main.json", scene(json!([{"name": "door"}]))).with_json("cave.json", scene(cave));
    assert_eq!(cart.run(2).lines(), ["main", "init 2 roof", "cave false 2", "update"]);
}

#[test]
fn a_scenes_faults_come_together() {
    let text = "{\"veduta\": \"scene/1\", \"entities\": [\n{\"name\": \"a\", \"parent\": \"b\"},\n{\"name\": \"b\", \"parent\": \"a\"},\n\
                {\"parent\": \"c\"},\n{\"model\": \"none\"}]}";
    Cart::new("").with("main.json", text).run(0).fails_with(&[
        "main.json:3:25",
        "cycle",
        "main.json:4:12",
        "main.json:5:11",
    ]);
    let cart = Cart::new("").with("main.json", text.replace("{\"parent\": \"c\"}", "{\"nmae\": 1}"));
    cart.run(0).fails_with(&["main.json:4:2", "main.json:5:11"]);
}

#[test]
fn data_files_are_fresh_tables() {
    let lua = "cart.data('levels').list[1] = 0 local data = cart.data('text/levels')
        print(data.list[1], math.type(data.list[1]), math.type(data.list[2]), data.name, data.none)";
    let cart =
        Cart::new(lua).with("text/levels.json", r#"{"list": [3, 4.0], /* ours */ "name": "Zoë", "none": null,}"#);
    assert_eq!(cart.run(0).lines(), ["3 integer float Zoë nil"]);
    cart.with("out/x.json", "{").with(".hidden.json", "{").run(0).passes();
    Cart::new("").with("notes.json", "{\"a\": 1,\n\"a\": 2}").run(0).fails_with(&["notes.json:2:1", "duplicate"]);
}

#[test]
fn quitting_ends_the_run_after_the_tick() {
    let lua = "function game.update() if engine.tick == 2 then engine.quit() end end function game.draw() print(engine.tick) end";
    assert_eq!(Cart::new(lua).run(9).lines(), ["0", "1", "2"]);
}

#[test]
fn a_wrong_call_is_status_2_and_json_stays_json() {
    let cart = Cart::new("").with("notes.txt", "");
    cart.console(&["run", "heor", "--headless", "--ticks", "0"]).exits(2).says(&["heor"]);
    cart.console(&["run", "notes.txt", "--headless", "--ticks", "0"]).exits(2).says(&["not a cart"]);
    assert_eq!(cart.console(&["scenario", "--json", "--no-such-flag"]).exits(2).json()["ok"], false);
}
