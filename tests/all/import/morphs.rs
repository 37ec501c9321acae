//! glTF's morph targets, and the animation of their weights.

use serde_json::{Value, json};

use super::files::*;
use super::{assert_plays, report};
use crate::support::Cart;
use crate::support::json::each;
use crate::support::rigs::unlike_pixels;

/// Moves the second corner of [`CORNER`] 2 along X, and the third 4 along Y.
const OUT: [f32; 9] = [0., 0., 0., 2., 0., 0., 0., 0., 0.];
const UP: [f32; 9] = [0., 0., 0., 0., 0., 0., 0., 4., 0.];

/// A triangle with the targets "out" and "up".
fn add_face(file: &mut Gltf) {
    let targets = [OUT, UP].map(|moves| json!({"POSITION": file.floats("VEC3", &moves)}));
    file.mesh(&CORNER, json!({"targets": targets}));
    let mesh = file.json["meshes"].as_array_mut().unwrap().last_mut().unwrap();
    mesh["extras"] = json!({"note": {"a": 1}, "targetNames": ["out", "up"]});
}

fn face() -> Gltf {
    let mut file = Gltf::prop();
    add_face(&mut file);
    file
}

fn add_clip(file: &mut Gltf, name: &str, interpolation: &str, times: &[f32], weights: &[f32]) {
    let weights = file.floats("SCALAR", weights);
    file.clip(name, (0, "weights"), interpolation, times, weights);
}

#[track_caller]
fn far_corner(cart: &Cart, clip: &str, time: &str) -> Value {
    let ran = cart.console(&["inspect", "model", "m", "--anim", clip, "--time", time, "--json"]);
    ran.passes().json()["pose"]["aabb"][1].take()
}

#[test]
fn weights_are_keyed_in_lines_steps_and_splines() {
    let mut file = face();
    add_clip(&mut file, "line", "LINEAR", &[1., 2.], &[0.5, 0., 1., 1.]);
    add_clip(&mut file, "step", "STEP", &[0., 1., 2.], &[0., 1., 1., 0., 0.5, 0.]);
    // "out" is t³ / 8, whose slope at 2 is 1.5. "up" has level tangents.
    add_clip(&mut file, "cubic", "CUBICSPLINE", &[0., 2.], &[9., 9., 0., 0., 0., 0., 1.5, 0., 1., 1., 9., 9.]);
    let (cart, both) = (file.cart(), "e:morph_weight('out'), e:morph_weight('up')");
    assert_eq!((&report(&cart, "m")["morphs"], &report(&cart, "m")["issues"]), (&json!(["out", "up"]), &json!([])));
    assert_plays(&cart, "line", both, &[(0.5, &[0.5, 0.]), (1.5, &[0.75, 0.5])]);
    assert_plays(&cart, "step", both, &[(0.9, &[0., 1.]), (1., &[1., 0.]), (1.9, &[1., 0.]), (2., &[0.5, 0.])]);
    assert_plays(&cart, "cubic", both, &[(0.5, &[0.015625, 0.15625]), (1.3, &[0.274625, 0.71825]), (2., &[1., 1.])]);
    assert_eq!(far_corner(&cart, "line", "1.5"), json!([2.5, 3.0, 0.0]));
}

#[test]
fn sparse_targets_move_only_their_vertices_and_adapters_scale_them() {
    let mut file = Gltf::prop();
    let (indices, values) = (file.view(&[1]), file.view(bytemuck::cast_slice(&[2f32, 0., 0.])));
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    let target = file.add("accessors", json!({"type": "VEC3", "componentType": 5126, "count": 3, "sparse": sparse}));
    let normals = file.floats("VEC3", &[0., 0., 1., 0., 0., 1., 0., 0., 1.]);
    file.mesh(
        &CORNER,
        json!({"attributes": {"NORMAL": normals}, "targets": [{"POSITION": target}, {"NORMAL": target}]}),
    );
    add_clip(&mut file, "go", "LINEAR", &[0., 1.], &[0., 0., 1., 1.]);
    assert_eq!(report(&file.cart(), "m")["morphs"], json!(["#0", "#1"]));
    assert_eq!(far_corner(&file.cart(), "go", "1"), json!([3.0, 1.0, 0.0]));
    let adapted = file.cart().with_json("m.json", model(json!({"source": "m.glb"}), json!({"scale": 0.5})));
    assert_eq!(far_corner(&adapted, "go", "1"), json!([1.5, 0.5, 0.0]));

    file.data[0] = 3;
    file.cart().run(0).fails_with(&["m.glb", "the index 3 is past"]);
}

#[test]
fn a_weight_that_nothing_keys_rests_at_its_default() {
    let mut file = face();
    file.json["meshes"][0]["weights"] = json!([0.5, 0.25]);
    add_clip(&mut file, "shut", "LINEAR", &[0., 1.], &[0., 0.25, 0., 0.25]);
    let script = "local e = scene.spawn{model = 'm'}
        local function show() print(e:morph_weight('out'), e:morph_weight('up')) end
        show() e:morph('up', 1) show() e:morph('up') e:play('shut', {fade = 1})
        function game.update() if engine.tick == 30 then show() end end";
    assert_eq!(file.cart().with("main.lua", script).run(30).numbers(), [[0.5, 0.25], [0.5, 1.], [0.25, 0.25]]);
    assert_eq!(each(&report(&file.cart(), "m")["animations"], "morphs"), json!([["out"]]));
}

#[test]
fn meshes_share_a_name_and_still_play_their_own_keys() {
    let teeth = json!({"name": "teeth", "mesh": 1, "translation": [10, 0, 0]});
    let mut file = Gltf::new(json!([{"name": "head", "mesh": 0, "children": [1]}, teeth]));
    add_face(&mut file);
    add_face(&mut file);
    assert_eq!(report(&file.cart(), "m")["morphs"], json!(["out", "up"]));

    add_clip(&mut file, "head_only", "LINEAR", &[0., 1.], &[0., 0., 1., 0.]);
    let open = json!({"morphs": {"out": [{"t": 0, "value": 1}]}});
    let cart =
        file.cart().with_json("m.json", model(json!({"source": "m.glb"}), json!({"animations": {"open": open}})));
    assert_eq!(report(&cart, "m")["morphs"], json!(["out", "out@teeth", "up"]));
    assert_eq!([&far_corner(&cart, "head_only", "1")[0], &far_corner(&cart, "open", "0")[0]], [11.0, 13.0]);
    cart.write("main.lua", "local e = scene.spawn{model = 'm'} e:morph('out', 0.5) print(e:morph_weight('out@teeth'))");
    assert_eq!(cart.run(0).numbers(), [[0.5]]);
}

#[test]
fn names_may_be_on_a_primitive_repeated_or_missing() {
    let mut file = face();
    file.json["meshes"][0]["extras"] = json!("none");
    for (names, want) in [(json!(["a", "a"]), json!(["a", "a_1"])), (json!([7, "b", "c"]), json!(["#0", "b"]))] {
        file.json["meshes"][0]["primitives"][0]["extras"] = json!({"targetNames": names});
        assert_eq!(report(&file.cart(), "m")["morphs"], want);
    }
}

#[test]
fn keys_for_too_few_targets_are_refused() {
    let mut file = face();
    add_clip(&mut file, "short", "LINEAR", &[0., 1.], &[0., 1.]);
    file.cart().run(0).fails_with(&["m.glb", "animations[0]", "2 keys need 4 values"]);
}

#[test]
fn a_target_turns_given_normals_and_flat_ones() {
    let draw = |file: &Gltf, lua: &str| {
        let stage = "camera.set{position = {0.5, 0.5, 2}, target = {0.5, 0.5, 0}}
            scene.light = {direction = {0, -1, -0.3}, color = '#aaa'} local e = scene.spawn{model = 'm'}";
        file.cart().with("main.lua", format!("{stage} {lua}")).render(1)
    };
    let (leaning, lean) = ([0., 0., 0., 1., 0., 0., 0., 1., -1.], [0., 0., 0., 0., 0., 0., 0., 0., -1.]);
    for has_normals in [false, true] {
        let (mut morphing, mut plain) = (Gltf::prop(), Gltf::prop());
        let (mut own, mut other) = (json!({"targets": [{"POSITION": morphing.floats("VEC3", &lean)}]}), json!({}));
        if has_normals {
            own["attributes"]["NORMAL"] = morphing.floats("VEC3", &[0., 0., 1.].repeat(3)).into();
            own["targets"][0]["NORMAL"] = morphing.floats("VEC3", &[0., 1., -1.].repeat(3)).into();
            other["attributes"]["NORMAL"] = plain.floats("VEC3", &[0., 1., 0.].repeat(3)).into();
        }
        morphing.mesh(&CORNER, own);
        plain.mesh(&leaning, other);
        let plain = draw(&plain, "");
        assert!(unlike_pixels(&draw(&morphing, "e:morph('#0', 1)"), &plain) < 20, "with normals: {has_normals}");
        assert!(unlike_pixels(&draw(&morphing, ""), &plain) > 2000);
    }
}
