//! The camera, as scenes and Lua set it.

use super::*;
use crate::support::assert_near;

#[test]
fn a_perspective_camera_draws_a_point_where_project_puts_it() {
    let lua = "scene.spawn{model = 'cube', position = {1.5, 0.5, -0.5}}
        camera.set{ortho = false, fov = 90, position = {0, 0, 4}}
        print(camera.project(2, 1, 0)) print(camera.ray(220, 90)) print(camera.project(0, 0, 5) and 1 or 0)";
    let cart = stage(lua, json!({}));
    // At a depth of 4 m a metre is 30 pixels, and at 5 m it is 24.
    assert_eq!(shoot(&cart, [0])[0].extent(), Some([184, 90, 219, 119]));
    let length = 21f64.sqrt();
    let want = [220.0, 90.0, 4.0, 0.0, 0.0, 4.0, 2.0 / length, 1.0 / length, -4.0 / length, 0.0];
    assert_near(&cart.run(0).numbers().concat(), &want, 1e-4);
}

#[test]
fn with_no_camera_all_of_tick_0_is_framed_and_the_camera_then_stays() {
    let lua = "scene.background = '#000'
        function game.init() e = scene.spawn{model = 'cube', scale = 300, position = {900, 0, 0}} end
        function game.update() e.y = 2000 end";
    let cart = Cart::new(lua).with_json("cube.json", model(json!([block([1.0; 3], [0.0; 3])])));
    let [framed, left] = shoot(&cart, [0, 1]);
    let [left_edge, top, right_edge, bottom] = framed.extent().unwrap();
    assert!(top > 0 && bottom < 239 && bottom - top > 150 && left_edge + right_edge == 319);
    assert_eq!(left.extent(), None);
}

#[test]
fn set_changes_only_what_is_given_and_a_new_scene_brings_its_own() {
    let lua = "local function show() local c = camera.get() print(c.position[3], c.target[2], c.fov, c.ortho, c.size, c.near, c.far) end
        show() camera.set{fov = 33.3, target = {0, 0.1, 0}} show()
        function game.update() camera.set{near = 2} show() scene.load('main') end
        game.scene_loaded = show";
    let first = "10.0 0.0 60.0 true 2.4 0.1 200.0";
    let want = [first, "10.0 0.1 33.3 true 2.4 0.1 200.0", "10.0 0.1 33.3 true 2.4 2.0 200.0", first];
    assert_eq!(stage(lua, json!({})).run(1).lines(), want);
}

#[test]
fn a_camera_that_could_see_nothing_is_refused() {
    for (fields, word) in [
        ("far = 0.05", "above its near"),
        ("fov = 180", "179"),
        ("look_at = {0, 0, 0}, target = {0, 0, 1}", "just one"),
    ] {
        stage(&format!("function game.update() camera.set{{{fields}}} end"), json!({})).run(1).fails_with(&[word]);
    }
}
