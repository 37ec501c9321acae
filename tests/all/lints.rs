//! Each lint finds its fault, points at it, and goes once its advice is taken.

use serde_json::{Value, json};

use crate::support::json::with;
use crate::support::rigs::*;

#[track_caller]
fn assert_clean(model: Value) {
    assert_eq!(report(model)["issues"], json!([]));
}

#[track_caller]
fn assert_lint(model: Value, code: &str, path: &str, advice: &str) {
    let issues = report(model)["issues"].clone();
    let [issue] = &issues.as_array().unwrap()[..] else { panic!("expected one issue: {issues:#}") };
    assert_eq!([&issue["code"], &issue["path"], &issue["file"]], [code, path, "m.json"], "{issue}");
    assert!(issue["line"].as_u64() > Some(1) && issue["message"].as_str().unwrap().contains(advice), "{issue}");
}

fn one(part: Value, more: Value) -> Value {
    model(json!([part]), more)
}

#[test]
fn missing_materials() {
    assert_lint(
        one(cube(1.0, json!({"material": "oak"})), json!({})),
        "MATERIAL_MISSING",
        "parts[0].material",
        "oak.json",
    );
}

#[test]
fn meshes_that_face_inward() {
    let inward = json!({"faces": [[1, 2, 3, 0], [1, 0, 4], [2, 1, 4], [3, 2, 4], [0, 3, 4]]});
    let mixed = json!({"faces": [[0, 3, 2, 1], [4, 0, 1], [2, 1, 4], [4, 2, 3], [4, 3, 0]]});
    assert_lint(one(pyramid(inward.clone()), json!({})), "MESH_INSIDE_OUT", "parts[0].faces", "flip_normals");
    assert_lint(one(pyramid(mixed), json!({})), "MESH_INSIDE_OUT", "parts[0].faces", "faces [2]");
    assert_clean(one(with(pyramid(inward), json!({"flip_normals": true})), json!({})));
    assert_clean(one(pyramid(json!({"flip_normals": true})), json!({})));
    assert_clean(one(pyramid(json!({"faces": [[1, 0, 4], [2, 1, 4]]})), json!({})));
}

#[test]
fn fields_that_change_nothing() {
    let creased = |more: Value| one(with(cube(1.0, json!({"creases": "all"})), more), json!({}));
    assert_lint(creased(json!({})), "FIELD_UNUSED", "parts[0].creases", r#"add "subdivide""#);
    assert_clean(creased(json!({"subdivide": 2})));
    assert_clean(creased(json!({"subdivide": 0})));

    let side = |more: Value| one(with(pyramid(json!({"faces": [[1, 0, 4]]})), more), json!({}));
    let uvs = json!([[0, 0], [1, 0], [0, 1]]);
    assert_lint(side(json!({"uv": "planar", "uvs": uvs})), "FIELD_UNUSED", "parts[0].uv", "remove one");
    assert_clean(side(json!({"uvs": uvs})));
    assert_clean(side(json!({"uv": "planar"})));
}

#[test]
fn asymmetry_and_the_triangle_budget() {
    let at = |x: f64| cube(1.0, json!({"position": [x, 0, 0], "bevel": {"width": 0.1, "segments": 3}}));
    assert_lint(one(at(0.2), json!({"symmetry": "x"})), "MESH_ASYMMETRIC", "parts[0]", "by -0.2 along x");
    assert_lint(one(at(2.0), json!({"symmetry": "x"})), "MESH_ASYMMETRIC", "parts[0]", "mirror");
    assert_clean(model(json!([at(0.0), at(2.0), {"shape": "mirror", "axis": "x", "of": 1}]), json!({"symmetry": "x"})));

    let budgeted = |budget: u32| one(cube(1.0, json!({})), json!({"triangle_budget": budget}));
    assert_lint(budgeted(11), "MESH_TRIANGLE_BUDGET", "triangle_budget", "budget to 12");
    assert_clean(budgeted(12));
}

#[test]
fn a_bone_is_unused_unless_something_names_it() {
    let mut rig = arm(json!({}));
    rig["bones"].as_array_mut().unwrap().push(json!({"name": "grip", "parent": "arm"}));
    assert_lint(rig.clone(), "BONE_UNUSED", "bones[1]", "grip_socket");
    let users = [
        ("main.lua", "function game.update() scene.find('sword').bone = 'grip' end".to_owned()),
        ("sword.json", skin(json!({"parts": [cube(1.0, json!({"bone": "grip"}))]})).to_string()),
        ("main.json", json!({"veduta": "scene/1", "entities": [{"parent": "hero", "bone": "grip"}]}).to_string()),
    ];
    for (file, text) in users {
        assert_eq!(inspect(&cart_of(rig.clone()).with(file, text), &["--json"]).json()["issues"], json!([]), "{file}");
    }
}

#[test]
fn joints_far_from_their_parts() {
    let hinged =
        |x: f64| one(cube(1.0, json!({"bone": "b"})), json!({"bones": [{"name": "b", "position": [x, 0, 0]}]}));
    assert_lint(hinged(3.0), "JOINT_OUTSIDE_PART", "bones[0].position", "[0.5, 0, 0]");
    assert_clean(hinged(0.6));
}

#[test]
fn clips_that_pop() {
    let looped = |to: f64, length: f64| arm(json!({"a": roll(10.0, to, 1.0, json!({"loop": true, "length": length}))}));
    assert_lint(looped(90.0, 1.0), "ANIM_LOOP_POP", "animations.a.tracks.arm[1].rotation_deg", "[0, 0, 10]");
    [looped(10.0, 1.0), looped(370.0, 1.0), looped(90.0, 2.0)].into_iter().for_each(assert_clean);

    let chained =
        |to: f64| arm(json!({"a": roll(0.0, to, 1.0, json!({"next": "b"})), "b": roll(5.0, 50.0, 1.0, json!({}))}));
    assert_lint(chained(120.0), "ANIM_NEXT_POP", "animations.a.tracks.arm[1].rotation_deg", "[0, 0, 5]");
    assert_clean(chained(15.0));
}

#[test]
fn root_motion_that_a_loop_takes_back() {
    let looped = |field: &str, keys: &[(f64, f64)]| {
        let value = |amount: f64| if field == "position" { [0.0, 0.0, amount] } else { [0.0, amount, 0.0] };
        let keys: Vec<_> = keys.iter().map(|&(t, amount)| json!({"t": t, field: value(amount)})).collect();
        arm(json!({"a": {"loop": true, "length": 1, "root_motion": "arm", "tracks": {"arm": keys}}}))
    };
    let (code, advice) = ("ANIM_ROOT_RETURNS", "at both 0 and 1 s");
    assert_lint(looped("position", &[(0.0, 0.0), (0.75, 1.5)]), code, "animations.a.tracks.arm[1].t", advice);
    assert_lint(looped("rotation", &[(0.0, 0.0), (0.75, 90.0)]), code, "animations.a.tracks.arm[1].t", advice);
    assert_lint(looped("position", &[(0.25, 0.5), (0.75, 1.5)]), code, "animations.a.tracks.arm[0].t", advice);
    assert_clean(looped("position", &[(0.0, 0.0), (1.0, 2.0)]));
    assert_clean(looped("position", &[(0.0, 0.0), (0.5, 0.05)]));
    assert_clean(looped("position", &[(0.0, 0.0), (0.5, 1.0), (0.8, 0.4)]));
    assert_clean(looped("position", &[(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)]));
}

#[test]
fn a_clip_that_is_played_backwards_from_its_start() {
    let clips = json!({"open": roll(0.0, 90.0, 1.0, json!({})), "spin": roll(0.0, 360.0, 1.0, json!({"loop": true}))});
    let cart = cart_of(arm(clips));
    let check = |lua: &str| {
        cart.write("main.lua", format!("local function shut(e, other)\n{lua}\nend\nreturn shut"));
        cart.console(&["check", "--strict"])
    };
    for lua in ["e.anim_speed = -1 e:play('open')", "e:play('open', 0.2); e.anim_speed = -0.5;"] {
        check(lua).fails_with(&["ANIM_DONE_AT_ONCE", "main.lua:2", "anim_time = 99"]);
    }
    for lua in [
        "e.anim_speed = -1 e:play('open') e.anim_time = 99",
        "e.anim_speed = -1 e:play('open') other(e)",
        "e.anim_speed = -1 e:play('open') e.anim_speed = 1",
        "e.anim_speed = -1 e:play('open', {loop = true})",
        "e.anim_speed = -1 e:play('spin')",
        "e.anim_speed = -1 other:play('open')",
        "e.anim_speed = -1 * other e:play('open')",
        "if other then e.anim_speed = -1 else e:play('open') end",
    ] {
        check(lua).passes();
    }
}

#[test]
fn swaps_of_variants_that_nothing_has() {
    let swapping = |variant: &str| {
        let clip = json!({"length": 1, "tracks": {}, "swaps": {"eye": [{"t": 0, "variant": variant}]}});
        one(cube(1.0, json!({"name": "eye", "variant": "shut"})), json!({"animations": {"a": clip}}))
    };
    assert_lint(swapping("shot"), "ANIM_SWAP_UNKNOWN", "animations.a.swaps.eye[0].variant", "\"shut\"");
    assert_clean(swapping("shut"));
}

/// A leg whose foot is planted while it goes back 0.6 m in half the cycle: 1.2 m a cycle.
fn hopper(stride: f64, dip: f64) -> Value {
    let bones = json!([
        {"name": "thigh", "position": [0, 1, 0]},
        {"name": "shin", "parent": "thigh", "position": [0, 0.5, 0]},
        {"name": "foot", "parent": "shin", "position": [0, 0.1, 0]},
    ]);
    let keys = json!([{"t": 0, "position": [0, 0, 0.3]}, {"t": 0.5, "position": [0, 0, -0.3]}, {"t": 0.75, "position": [0, dip, 0]}]);
    let plant = json!([{"t": 0, "value": 1}, {"t": 0.5, "value": 1}, {"t": 0.55, "value": 0}, {"t": 0.95, "value": 0}]);
    let hop =
        json!({"loop": true, "length": 1, "stride": stride, "tracks": {"thigh": keys}, "curves": {"plant": plant}});
    let feet = json!([{"bone": "foot", "sole": [0, -0.1, 0], "curve": "plant"}]);
    let leg = cube(1.0, json!({"position": [0, 0.5, 0], "bone": "thigh"}));
    one(leg, json!({"bones": bones, "feet": feet, "animations": {"hop": hop}}))
}

#[test]
fn feet_that_skate_or_sink() {
    assert_lint(hopper(2.0, 0.2), "ANIM_FOOT_SLIDE", "animations.hop.stride", "the stride that fits is 1.2");
    assert_lint(hopper(1.2, -0.2), "ANIM_BELOW_FLOOR", "animations.hop", "0.2 m under the floor at 0.75 s");
    assert_clean(hopper(1.2, 0.2));
}

#[test]
fn check_lints_skins_on_a_model_that_they_fit() {
    let hanging_on = |bone: &str| skin(json!({"parts": [cube(0.1, json!({"bone": bone}))]}));
    let cart = cart_of(arm(json!({}))).with_json("gem.json", hanging_on("tip"));
    let cart = cart.with_json("staff.json", skin(json!({"bones": [{"name": "tip", "parent": "arm"}]})));
    cart.console(&["check", "--strict"]).passes();

    let limp = skin(json!({"animations": {"a": roll(0.0, 90.0, 1.0, json!({"loop": true}))}}));
    let cart = cart.with_json("ring.json", hanging_on("amr")).with_json("limp.json", limp);
    cart.console(&["check", "--strict"]).fails_with(&[
        "SKIN_UNFIT",
        "ring.json:",
        "\"arm\"",
        "ANIM_LOOP_POP",
        "limp.json:",
    ]);
}
