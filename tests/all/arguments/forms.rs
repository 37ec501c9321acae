//! What works in one place works in the next. `mod.rs` holds this for every item of the API.

use serde_json::json;

use crate::support::{Cart, assert_near};

#[test]
fn a_scenes_camera_and_camera_set_take_each_others_fields() {
    let lua = r#"local function show() local c = camera.get() print(c.target[2], c.fov, c.ortho) end
        show() camera.set{look_at = {0, 2, 0}, fov_deg = 20, type = "perspective"} show()"#;
    let scene =
        json!({"veduta": "scene/1", "camera": {"position": [0, 0, 9], "target": [0, 1, 0], "fov": 30, "ortho": true}});
    assert_eq!(Cart::new(lua).with_json("main.json", scene).run(0).lines(), ["1.0 30.0 true", "2.0 20.0 false"]);
}

#[test]
fn a_rotation_has_two_names_but_only_one_at_a_time() {
    let entities = json!([{"name": "a", "rotation": [0, 10, 0]}, {"name": "b", "rotation_deg": [0, 20, 0]}]);
    let cart = Cart::new("print(scene.find('a'):rotation()) print(scene.find('b'):rotation())")
        .with_json("main.json", json!({"veduta": "scene/1", "entities": entities}));
    assert_near(&cart.run(0).numbers().concat(), &[0., 10., 0., 0., 20., 0.], 0.0);
    Cart::new("scene.spawn{rotation = {0, 1, 0}, rotation_deg = {0, 2, 0}}").run(0).fails_with(&["just one"]);
}

#[test]
fn spawn_sets_its_fields_before_init_and_leaves_nothing_if_one_is_wrong() {
    let lua = r#"kinds.k = {init = function(e) print(e.x, e.y, e.anim_speed, e.light.radius) end}
        local lamp = scene.spawn{light = {radius = 7}}
        scene.spawn{kind = "k", position = {1, 2, 3}, y = 5, anim_speed = 2, light = lamp.light}
        print(select(2, pcall(scene.spawn, {kind = "k", anim_speed = "fast"})))
        print(select(2, pcall(scene.spawn, {anim_sped = 2})):match("did you mean %S+"), #scene.entities())"#;
    let want = [
        "1.0 5.0 2.0 7.0",
        r#"main.lua:4: scene.spawn: anim_speed: expected a number, found the string "fast""#,
        r#"did you mean "anim_speed"? 2"#,
    ];
    assert_eq!(Cart::new(lua).run(2).lines(), want);
}

#[test]
fn queries_find_by_the_tag_in_their_options() {
    let lua = r#"local vec3, box = require("vec3"), {{-1, -1, -1}, {1, 1, 1}}
        local red, blue = scene.spawn{hitbox = box, tags = {"red"}}, scene.spawn{hitbox = box, tags = {"blue"}, z = 9}
        local probe = scene.spawn{hitbox = {{-0.25, 0, -0.25}, {0.25, 1, 0.25}}}
        print(#probe:overlapping{tag = "red"}, #probe:overlapping{tag = "blue"}, #probe:overlapping{ignore = red})
        print(#scene.overlap_capsule(vec3(), vec3(0, 0, 9), 0.1, {tag = "blue"}),
          #scene.overlap_capsule(vec3(), vec3(0, 0, 9), 0.1, {ignore = {blue, probe}}))
        probe:slide(vec3(0, 0, 20), {tag = "blue", step = 0}) print(probe.z)
        for _, tag in ipairs{"red", "blue"} do print(#nav.path(vec3(-5, 7, 0), vec3(5, 7, 0), {tag = tag}) > 2 and 1 or 0) end"#;
    assert_near(&Cart::new(lua).run(0).numbers().concat(), &[1., 0., 0., 1., 1., 7.75, 1., 0.], 0.01);
}

#[test]
fn a_misspelt_tag_is_noticed_in_every_spelling() {
    for query in [
        "e:slide(v, 'soild')",
        "e:slide(v, {tag = 'soild'})",
        "e:overlapping{tag = 'soild'}",
        "scene.overlap_capsule(v, v, 1, 'soild')",
        "nav.path(v, v, {tag = 'soild'})",
    ] {
        let lua = format!("scene.spawn{{tags = {{'solid'}}}}\nfunction never(e, v) {query} end");
        Cart::new(&lua).run(0).passes().says(&["main.lua:2", "did you mean \"solid\""]);
    }
}
