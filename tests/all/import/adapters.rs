//! `source`, and the rest of the console on imported models.

use serde_json::{Value, json};

use super::files::{arm, capture, model};
use super::surfaces::{BLACK, WHITE, seen_in_white_light};
use super::{assert_plays, report};
use crate::support::json::{each, numbers};
use crate::support::{Cart, assert_near};

const HAND: &str = "e:bone_position('hand')";

fn adapted(fields: Value) -> Cart {
    let adapter = model(json!({"source": "m.glb"}), fields);
    Cart::new("").with("art/m.glb", arm().glb()).with_json("art/m.json", adapter)
}

/// What `script` prints on its last tick, with `e` showing the model.
#[track_caller]
fn printed(cart: Cart, script: &str, ticks: u32, expression: &str) -> Vec<f64> {
    let last = format!("function game.draw() if engine.tick == {ticks} then print({expression}) end end");
    cart.with("main.lua", format!("local e = scene.spawn{{model = 'm'}} {script} {last}")).run(ticks).numbers().concat()
}

#[test]
fn an_adapter_takes_over_the_name_and_scales_turns_and_pivots() {
    let cart = adapted(json!({"scale": 2, "rotation_deg": [0, 90, 0], "pivot": "bottom-center"}));
    assert_near(&numbers(&report(&cart, "m")["aabb"]), &[0., 0., -0.5, 0., 4., 0.5], 1e-4);
    assert_plays(&cart, "bend", HAND, &[(0., &[0., 4., 0.5]), (1., &[0., 2., 2.5])]);
    assert_near(&numbers(&report(&cart, "m.glb")["aabb"]), &[0., 1., 0., 0.5, 3., 0.], 1e-4);
}

#[test]
fn models_that_adapt_one_file_are_each_solid_at_their_own_size() {
    let lua = "for _, name in ipairs{'m', 'large'} do
            local e = scene.spawn{model = name, collider = 'mesh'}
            local scale = name == 'm' and 1 or 3
            print((select(2, scene.raycast(0.01 * scale, 1.1 * scale, 9, 0, 0, -1))))
            e:despawn()
        end";
    let large = model(json!({"source": "m.glb"}), json!({"scale": 3}));
    let cart = adapted(json!({})).with_json("art/large.json", large).with("main.lua", lua);
    // The arm is flat, at z = 0, and the second ray passes over the small one.
    assert_near(&cart.run(0).numbers().concat(), &[9., 9.], 1e-4);
}

#[test]
fn clips_are_cut_and_marked_beside_the_files_own() {
    let cut = json!({"from": "bend", "start": 1. / 3., "end": 2. / 3., "events": [{"t": 0.1, "name": "creak"}]});
    let cart = adapted(json!({"animations": {"part": cut}}));
    assert_eq!(each(&report(&cart, "m")["animations"], "name"), json!(["bend", "part"]));
    let cosine = 0.75f64.sqrt();
    assert_plays(&cart, "part", HAND, &[(0., &[-0.5, 2. + cosine, 0.]), (1. / 3., &[-cosine, 2.5, 0.])]);
    assert_eq!(printed(cart, "e.anim = 'part'", 6, "#e:anim_events()"), [1.]);
}

#[test]
fn an_adapter_adds_sockets_and_springs() {
    let spring = json!({"tip": [1, 0, 0], "frequency": 0, "gravity": 9.81});
    let bones = json!([{"name": "grip", "parent": "hand", "position": [1, 3, 0]}, {"name": "hand", "spring": spring}]);
    let hanging = printed(adapted(json!({"bones": bones})), "", 600, "e:bone_position('grip')");
    assert_near(&hanging, &[0., 2., 0.], 1e-2);
}

#[test]
fn a_script_can_adapt_and_borrow() {
    let script = "mesh.model('half', {source = 'm.glb', scale = 0.5})
        mesh.model('stick', {parts = {{shape = 'box', size = {1, 1, 1}}}, animations_from = {'half'},
            bones = {{name = 'hand', position = {0, 1.5, 0}}}})
        e.model = 'stick' e:play('bend', {loop = false})";
    assert_near(&printed(arm().cart(), script, 60, HAND), &[-0.5, 1., 0.], 1e-4);
}

#[test]
fn root_motion_takes_a_captures_travel() {
    let text = capture(&["7 2 0 0 0 0 0 0 0", "7 2 3 0 0 0 0 0 0"]);
    let clips = json!({"go": {"from": "m", "loop": true, "root_motion": "hips"}});
    let adapter = model(json!({"source": "m.bvh", "scale": 0.5}), json!({"animations": clips}));
    let cart = Cart::new("").with("m.bvh", text).with_json("m.json", adapter);
    assert_near(
        &printed(cart, "e.anim = 'go'", 75, "e.x, e.z, e:bone_position('hips')"),
        &[0., 3.75, 0., 1., 3.75],
        1e-3,
    );
}

#[test]
fn a_z_up_capture_stands_on_the_floor_once_turned() {
    let text = capture(&["0 0 2 0 0 0 0 0 0"]).replace("0 -1 0", "0 0 -1");
    let adapter = model(json!({"source": "m.bvh"}), json!({"rotation_deg": [-90, 0, 0]}));
    let cart = Cart::new("").with("m.bvh", text).with_json("m.json", adapter);
    assert_near(&numbers(&each(&report(&cart, "m")["bones"], "position")), &[0., 2., 0., 0., 1., 0.], 1e-4);
    assert_plays(&cart, "m", "e:bone_position('hips')", &[(0., &[0., 2., 0.])]);
}

#[test]
fn pose_fades_layers_ik_and_riders_work_in_the_models_axes() {
    let hand = |script: &str, ticks| printed(arm().cart(), script, ticks, HAND);
    let half = 0.5f64.sqrt();
    assert_near(&hand("e:pose('elbow', 90, 0, 0)", 0), &[0., 2., 1.], 1e-4);
    assert_near(&hand("e:pose_offset('elbow', 0, 0, 1)", 0), &[0., 3., 1.], 1e-4);
    assert_near(&hand("e:play('bend', {fade = 2, loop = false})", 60), &[-half, 2. + half, 0.], 2e-3);
    assert_near(&hand("e:add_layer('l', {anim = 'bend', additive = true})", 30), &[-half, 2. + half, 0.], 2e-3);
    assert_near(&hand("e:reach('hand', 1, 1.5, 0.5)", 1), &[1., 1.5, 0.5], 1e-3);
    // The hand's own Z is up, and the rider is spared its scale of 0.01.
    let rider = "local r = scene.spawn{parent = e, bone = 'hand', position = {0, 0, 1}}";
    assert_near(&printed(arm().cart(), rider, 0, "r:world_position()"), &[0., 4., 0.], 1e-4);
}

#[test]
fn the_poses_sheet_shows_an_imported_model() {
    let cart = arm().cart();
    cart.console(&["inspect", "model", "m.glb", "--sheets", "poses", "--out", "out"]).passes();
    let sheet = cart.read_picture("out/m-poses.png");
    assert!(sheet.pixels().filter(|pixel| pixel.0 == [255; 3]).count() > 500, "the unlit white sleeve");
}

#[test]
fn a_faulty_adapter_says_where() {
    for (fields, word) in [
        (json!({"source": "n.glb"}), "art/m.glb"),
        (json!({"source": "../../m.glb"}), "outside the cart"),
        (json!({"parts": []}), "takes its triangles"),
        (json!({"scale": [1, 0, 1]}), "scale[1]"),
        (json!({"bones": [{"name": "hand", "position": [0, 0, 0]}]}), "only be given a \"spring\""),
        (json!({"animations": {"a": {"from": "bend", "end": 2}}}), "past the clip's length"),
        (json!({"animations": {"a": {"from": "bend", "footsteps": true}}}), "\"feet\""),
    ] {
        adapted(fields).run(0).fails_with(&["art/m.json:", word]);
    }
}

#[test]
fn a_seamless_cut_ends_as_it_starts_and_keeps_its_travel() {
    let take = capture(&["0 2 0 0 0 0 0 0 0", "4 2 0 0 0 0 90 0 0", "8 3 0 0 0 0 60 0 0"]);
    let walk = json!({"from": "m", "loop": true, "seamless": true, "root_motion": "hips"});
    let adapter = model(json!({"source": "m.bvh"}), json!({"animations": {"walk": walk}}));
    let cart = Cart::new("").with("m.bvh", take).with_json("m.json", adapter);
    // Half way, half of the knee's 60° and of the hips' 1 m are taken back.
    let toe: [(f64, &[f64]); 2] = [(0.5, &[0., 0., -0.866]), (1., &[0., 0., 0.])];
    assert_plays(&cart, "walk", "e:bone_position('knee', 0, -1, 0)", &toe);
    assert_eq!(report(&cart, "m")["issues"], json!([]));
    assert_near(&printed(cart, "e.anim = 'walk'", 60, "e:position()"), &[8., 0., 0.], 1e-3);
}

#[test]
fn what_an_adapter_says_in_vain_is_reported() {
    let issue = |fields: Value, code: &str, advice: &str| {
        let issues = report(&adapted(fields), "m")["issues"].clone();
        let is_it = |issue: &Value| issue["code"] == code && issue["message"].as_str().unwrap().contains(advice);
        assert!(issues.as_array().unwrap().iter().any(is_it), "{issues:#}");
    };
    issue(json!({"animations": {"bend": {"loop": true}}}), "ANIM_EMPTIED", r#""from": "bend""#);
    issue(json!({"animations": {"bend": {"from": "bend", "loop": true}}}), "ANIM_LOOP_POP", "seamless");
    issue(json!({"lod": [{"distance": 9}]}), "LOD_UNCHANGED", "\"model\"");

    let keyed = json!({"tracks": {"hand": [{"t": 0, "position": [0, 0, 0]}, {"t": 1, "position": [1, 0, 0]}]}});
    adapted(json!({"animations": {"a": keyed, "b": {"from": "a"}}})).run(0).fails_with(&["written beside this clip"]);
    let cut = "mesh.animation('m', 'b', {from = 'a', seamless = true})";
    adapted(json!({"animations": {"a": keyed}})).with("main.lua", cut).run(0).fails_with(&["only an imported clip"]);
}

#[test]
fn a_mesh_with_no_bones_is_scaled_turned_and_pivoted_too() {
    let tile = "v 0 0 0\nv 0 0 -200\nv 100 0 -200\nv 100 0 0\nf 4 3 2 1";
    let cube = json!({"from": [0, 0, -3200], "to": [1600, 0, 0]});
    let project = json!({"meta": {"format_version": "4.5"}, "elements": [cube]}).to_string();
    for (file, text, mirror) in [("m.obj", tile, 1.), ("m.obj", tile, -1.), ("m.bbmodel", &project, 1.)] {
        let fields =
            json!({"scale": [0.01 * mirror, 0.01, 0.01], "rotation_deg": [90, 0, 0], "pivot": "bottom-center"});
        let cart =
            || Cart::new("").with(file, text).with_json("m.json", model(json!({"source": file}), fields.clone()));
        assert_near(&numbers(&report(&cart(), "m")["aabb"]), &[-0.5, 0., 0., 0.5, 2., 0.], 1e-4);
        assert_eq!(seen_in_white_light(cart(), [(-0.4, 1.9), (0.6, 1.), (0., 2.1)]), [WHITE, BLACK, BLACK], "{file}");
        let ray = "e.collider = 'mesh' distance = select(2, scene.raycast(-0.4, 1.9, 9, 0, 0, -1))";
        assert_near(&printed(cart(), ray, 0, "distance"), &[9.], 1e-3);
    }
}
