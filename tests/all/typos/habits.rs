//! What people write from habit, in other languages and engines, gets an error that says what to write here.

use crate::support::Cart;

fn cart(lua: &str) -> Cart {
    Cart::new(&format!("local e = scene.spawn{{body = {{}}}}\n{lua}"))
}

#[test]
fn the_error_says_what_to_write() {
    for (lua, words) in [
        ("local x = 1 x += 1", "write x = x + 1"),
        ("if e.x != 2 then end", "as ~="),
        ("if !e.alive then end", "as `not`"),
        ("if e.alive && e.visible then end", "as `and`"),
        ("// a note", "starts with --"),
        ("function game.update(dt) e:move(dt * 2, 0, 0) end", "use engine.dt"),
        ("print(os.time())", "use engine.time"),
        ("print(vec3(1, 2, 3))", r#"local vec3 = require("vec3")"#),
        ("ui.menu{}", r#"local ui = require("ui")"#),
        ("print(e.position.x)", "as e:position()"),
        ("print(e:velocity().x)", "local x, y, z = e:velocity()"),
        ("e.position = {1, 0, 0}", "call e:set_position("),
        ("e:apply_impulse(1, 0, 0)", r#"did you mean "impulse"?"#),
        ("e:get_position()", r#"did you mean "position"?"#),
        ("e:destroy()", r#"did you mean "despawn"?"#),
        ("e.body = {restitution = 1}", r#"did you mean "bounce"?"#),
        ("mesh.model('m', {parts = {{shape = 'sphere', radius = 1, color = '#f00'}}})", r#"did you mean "material"?"#),
        ("require('vec3')(1, 2, 3):normalize()", r#"did you mean "normalized"?"#),
        ("require('vec3')(e)", "write vec3(e:position())"),
    ] {
        cart(lua).run(1).fails_with(&["main.lua:2", words]);
    }
}

#[test]
fn other_errors_and_those_that_a_cart_catches_keep_the_words_of_lua() {
    for lua in ["print(foe.x)", "local n = 1 print(n.x)", "local x = 1 + + 2"] {
        let ran = cart(lua).run(0).fails_with(&["main.lua:2"]);
        assert!(!ran.stderr.contains("; "), "{}", ran.stderr);
    }
    let caught = cart("print(select(2, pcall(function() return os.time() end)))").run(0).lines();
    assert_eq!(caught, ["main.lua:2: attempt to index a nil value (global 'os')"]);
}

#[test]
fn an_entity_of_the_last_scene_is_told_from_one_that_the_cart_despawned() {
    let with_scene = |lua| cart(lua).with_json("cave.json", serde_json::json!({"veduta": "scene/1"})).run(2);
    with_scene("scene.load('cave') function game.update() print(e.x) end")
        .fails_with(&["has been despawned", r#"before the scene "cave" was loaded"#]);
    with_scene("e:despawn() print(e.x)").fails_with(&["has been despawned; check `alive` first"]);
}
