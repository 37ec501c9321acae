//! Blockbench's projects, in the layouts of versions 4 and 5.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::ImageFormat;
use serde_json::{Value, json};

use super::surfaces::{BLUE, GREEN, RED, WHITE, picture, seen_in_white_light};
use super::{assert_plays, report};
use crate::support::json::{each, numbers, with};
use crate::support::{Cart, assert_near};
use crate::tools::shipping::packed;

const HAND: &str = "e:bone_position('hand')";

fn cart(project: &Value) -> Cart {
    Cart::new("").with("m.bbmodel", project.to_string())
}

/// A shoulder 1 m up, whose arm reaches 1 m along x to a hand.
fn arm(version: &str, keys: Value) -> Value {
    let (arm, hand) = (
        json!({"uuid": "a", "name": "arm", "origin": [0, 16, 0]}),
        json!({"uuid": "h", "name": "hand", "origin": [16, 16, 0]}),
    );
    let (groups, arm, hand) = match version {
        "5.0" => (json!([arm, hand]), json!({"uuid": "a"}), json!({"uuid": "h"})),
        _ => (Value::Null, arm, hand),
    };
    json!({
        "meta": {"format_version": version, "model_format": "free"},
        "elements": [{"uuid": "c", "from": [0, 14, -2], "to": [16, 18, 2]}],
        "groups": groups,
        "outliner": [with(arm, json!({"children": ["c", with(hand, json!({"children": []}))]}))],
        "animations": [{"name": "go", "loop": "once", "length": 2, "animators": {"a": {"keyframes": keys}}}],
    })
}

fn key(channel: &str, time: f64, interpolation: &str, [x, y, z]: [f64; 3]) -> Value {
    json!({"channel": channel, "time": time, "interpolation": interpolation, "data_points": [{"x": x, "y": y.to_string(), "z": z}]})
}

#[test]
fn groups_are_bones_and_sixteen_units_are_a_metre() {
    for version in ["4.10", "5.0"] {
        let report = report(&cart(&arm(version, json!([]))), "m");
        assert_eq!(each(&report["bones"], "name"), json!(["arm", "hand"]));
        assert_eq!(numbers(&each(&report["bones"], "position")), [0., 1., 0., 1., 1., 0.]);
        assert_eq!(numbers(&report["aabb"]), [0., 0.875, -0.125, 1., 1.125, 0.125]);
        assert_eq!(
            [&report["triangles"], &report["volume"], &report["parts"][0]["name"]],
            [&json!(12), &json!(0.0625), &json!("arm")]
        );
    }
}

#[test]
fn groups_and_cubes_turn_about_their_origins() {
    let mut project = arm("5.0", json!([]));
    // Rz·Ry takes x to -z, which the turn about z leaves; in the other order it would end along y.
    project["groups"][0]["rotation"] = json!([0, 90, 90]);
    let cube = json!({"origin": [16, 16, 0], "rotation": [0, 180, 0], "inflate": 2});
    project["elements"][0] = with(project["elements"][0].take(), cube);
    let report = report(&cart(&project), "m");
    assert_near(&numbers(&report["bones"][1]["position"]), &[0., 1., -1.], 1e-5);
    assert_near(&numbers(&report["aabb"]), &[-0.25, 0.75, -2.125, 0.25, 1.25, -0.875], 1e-5);
}

#[test]
fn keys_lie_on_the_rest_pose_with_each_versions_signs() {
    let keys = json!([
        key("rotation", 1., "linear", [0., 360., 0.]),
        key("rotation", 0., "linear", [0.; 3]),
        key("position", 0., "linear", [32., 8., 0.])
    ]);
    assert_plays(&cart(&arm("5.0", keys.clone())), "go", HAND, &[(0.25, &[2., 1.5, -1.]), (0.5, &[1., 1.5, 0.])]);
    assert_plays(&cart(&arm("4.10", keys)), "go", HAND, &[(0.25, &[-2., 1.5, 1.])]);
    // Halfway, each angle is 45°.
    let keys = json!([key("rotation", 0., "linear", [0.; 3]), key("rotation", 1., "linear", [0., 90., 90.])]);
    assert_plays(&cart(&arm("5.0", keys)), "go", HAND, &[(0.5, &[0.5, 1.5, -0.5f64.sqrt()])]);
}

#[test]
fn each_kind_of_key_has_its_curve() {
    let plays = |keys: Value, wanted: &[(f64, f64)]| {
        for &(time, x) in wanted {
            assert_plays(&cart(&arm("5.0", keys.clone())), "go", "e:bone_position('arm')", &[(time, &[x, 1., 0.])]);
        }
    };
    let at = |time, shape, x| key("position", time, shape, [x, 0., 0.]);
    plays(json!([at(0., "step", 0.), at(1., "linear", 16.), at(2., "step", 32.)]), &[(0.99, 0.), (1., 1.), (1.5, 1.5)]);
    let jump = with(at(1., "linear", 0.), json!({"data_points": [{"x": 16}, {"x": -16}]}));
    plays(json!([at(0., "linear", 0.), jump, at(2., "linear", 0.)]), &[(0.5, 0.5), (1.5, -0.5)]);
    // Halfway between the middle two of four points, the spline is at (-a + 9b + 9c - d) / 16.
    let spline = [(0., 0.), (0.5, 16.), (1.5, 32.), (2., -32.)].map(|(time, x)| at(time, "catmullrom", x));
    plays(json!(spline), &[(1., 29. / 16.)]);
    // At its parameter's half, this curve is at the time 7/8 + 1/4 and the value 3/8 + 1/2.
    let handle = json!({"bezier_right_time": [0.5, 0, 0], "bezier_right_value": [16, 0, 0], "bezier_left_time": [-1. / 6., 0, 0]});
    plays(json!([with(at(0., "bezier", 0.), handle.clone()), with(at(2., "bezier", 16.), handle)]), &[(1.125, 0.875)]);
    let grown =
        cart(&arm("5.0", json!([key("scale", 0., "linear", [1.; 3]), key("scale", 2., "linear", [3., 1., 1.])])));
    assert_plays(&grown, "go", HAND, &[(1., &[2., 1., 0.])]);
}

#[test]
fn molang_is_a_warning_and_effects_are_events() {
    let point = json!({"data_points": [{"x": "math.sin(q.anim_time)", "y": " 16\n", "z": ""}]});
    let mut project = arm("5.0", json!([with(key("position", 0., "linear", [0.; 3]), point)]));
    let sound = json!({"channel": "sound", "time": 0.5, "data_points": [{"effect": "whoosh"}]});
    project["animations"][0]["animators"]["effects"] = json!({"keyframes": [sound]});
    let cart = cart(&project);
    assert_plays(&cart, "go", HAND, &[(1., &[1., 2., 0.])]);
    cart.run(0).says(&["IMPORT_UNSUPPORTED", "m.bbmodel:1:", "clip \"go\", Molang"]);
    let clip = &report(&cart, "m")["animations"][0];
    assert_eq!([&clip["loop"], &clip["events"]], [&json!(false), &json!([{"t": 0.5, "name": "whoosh"}])]);
}

#[test]
fn cubes_and_meshes_wear_their_textures() {
    let source = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(picture(ImageFormat::Png)));
    let project = |element: &Value| {
        json!({"meta": {"model_format": "free"}, "resolution": {"width": 16, "height": 16}, "elements": [element],
            "textures": [{"name": "skin.png", "uv_width": 8, "uv_height": 8, "source": source}]})
    };
    let drawn =
        |element| seen_in_white_light(cart(&project(&element)), [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)]);
    let cube = |side: &str, rotation: [i32; 3], turn: i32| {
        json!({"from": [-16, -16, -16], "to": [16, 16, 16], "rotation": rotation,
            "faces": {side: {"uv": [0, 0, 8, 8], "texture": 0, "rotation": turn}}})
    };
    for (side, towards_camera) in [
        ("south", [0, 0, 0]),
        ("north", [0, 180, 0]),
        ("east", [0, -90, 0]),
        ("west", [0, 90, 0]),
        ("up", [90, 0, 0]),
        ("down", [-90, 0, 0]),
    ] {
        assert_eq!(drawn(cube(side, towards_camera, 0)), [RED, GREEN, BLUE, WHITE], "{side}");
    }
    assert_eq!(drawn(cube("south", [0; 3], 90)), [BLUE, RED, WHITE, GREEN]);
    let mesh = json!({"type": "mesh", "vertices": {"a": [-16, -16, 0], "b": [16, -16, 0], "c": [-16, 16, 0], "d": [16, 16, 0]},
        "faces": {"f": {"vertices": ["a", "b", "c", "d"], "texture": 0, "uv": {"a": [0, 8], "b": [8, 8], "c": [0, 0], "d": [8, 0]}}}});
    assert_eq!(drawn(mesh.clone()), [RED, GREEN, BLUE, WHITE]);

    let mut linked = project(&mesh);
    linked["textures"][0] = json!({"relative_path": "../maps/skin.webp"});
    let cart = cart(&linked).with("skin.webp", picture(ImageFormat::WebP)).with("main.lua", "mesh.info('m')");
    assert_eq!(packed(&cart, &[]), ["m.bbmodel", "main.lua", "skin.webp"]);
}

#[test]
fn an_armature_bends_its_mesh_and_a_locator_is_a_socket() {
    let project = json!({
        "meta": {"format_version": "5.0"},
        "elements": [
            {"uuid": "r", "type": "armature", "name": "rig"},
            {"uuid": "b", "type": "armature_bone", "name": "tip", "origin": [0, 16, 0], "vertex_weights": {"123456:c": 0.5}},
            {"uuid": "l", "type": "locator", "name": "grip", "position": [8, 0, 0]},
            {"uuid": "hidden", "from": [0, 0, 0], "to": [99, 99, 99], "visibility": false},
            {"uuid": "12345678", "type": "mesh", "vertices": {"a": [0, 0, 0], "b": [16, 0, 0], "c": [0, 16, 0]},
                "faces": {"f": {"vertices": ["a", "b", "c"]}}}],
        "outliner": [{"uuid": "r", "children": ["12345678", {"uuid": "b", "children": ["l"]}]}],
        "animations": [{"name": "go", "length": 1, "animators": {"b": {"keyframes": [key("position", 0., "linear", [0., 16., 0.])]}}}],
    });
    let report = cart(&project).console(&["inspect", "model", "m", "--anim", "go", "--json"]).passes().json();
    assert_near(&numbers(&report["pose"]["aabb"]), &[0., 0., 0., 1., 2., 0.], 1e-5);
    assert_near(&numbers(&report["pose"]["bones"]["grip"]), &[0.5, 2., 0.], 1e-5);
}

#[test]
fn a_damaged_or_huge_project_says_where_and_why() {
    let changed = |field: &str, value| with(arm("5.0", json!([])), json!({field: value})).to_string();
    let spin = json!([key("rotation", 0., "linear", [0.; 3]), key("rotation", 1., "linear", [0., 1e9, 0.])]);
    for (text, cause) in [
        ("[]".into(), "not a Blockbench project"),
        (changed("name", json!(""))[..100].into(), "m.bbmodel:1:"),
        (changed("elements", json!([{"from": [0, 0], "to": [1, 1, 1]}])), "elements[0].from"),
        (changed("outliner", json!(vec![json!({"children": []}); 1025])), "1024 bones"),
        (arm("5.0", spin).to_string(), "4194304 keys"),
    ] {
        Cart::new("mesh.info('m')").with("m.bbmodel", text).run(0).fails_with(&["m.bbmodel", cause]);
    }
    let mut lender = arm("5.0", json!([key("position", 0., "linear", [0., 16., 0.])]));
    lender["elements"] = json!([]);
    assert_plays(&cart(&lender), "go", HAND, &[(0., &[1., 2., 0.])]);
}
