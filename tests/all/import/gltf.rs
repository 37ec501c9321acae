//! Nodes, accessors, skins and samplers.

use serde_json::json;

use super::files::{CORNER, Gltf, HALF, arm};
use super::{assert_plays, report};
use crate::support::json::{each, numbers};
use crate::support::{Cart, assert_near};

#[test]
fn the_default_scenes_nodes_are_bones_with_names_of_their_own() {
    let mirror_and_move = [-2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1];
    let mut file = Gltf::new(json!([
        {"name": "elsewhere"},
        {"name": "a", "translation": [1, 0, 0]},
        {"name": "a", "matrix": mirror_and_move, "children": [1, 3, 4], "extras": 7},
        {"translation": [0, 1, 0]},
        {"name": "a_1"},
    ]));
    file.json["scene"] = file.add("scenes", json!({"nodes": [2]})).into();
    file.add("scenes", json!({}));
    let bones = &report(&file.cart(), "m")["bones"];
    assert_eq!(each(bones, "name"), json!(["a", "a_2", "#3", "a_1"]));
    assert_near(&numbers(&each(bones, "position")), &[1., 2., 3., -1., 2., 3., 1., 4., 3., 1., 2., 3.], 1e-5);
}

#[test]
fn a_joint_keeps_a_name_that_it_shares_with_a_mesh() {
    let mut file = arm();
    file.json["nodes"][0]["children"] = json!([4, 1]);
    file.json["nodes"][4]["name"] = "elbow".into();
    assert_eq!(
        each(&report(&file.cart(), "m")["bones"], "name"),
        json!(["rig", "elbow_1", "shoulder", "elbow", "hand"])
    );
}

#[test]
fn a_buffer_may_be_in_the_file_in_a_uri_or_beside_it() {
    let mut file = Gltf::prop();
    file.mesh(&CORNER, json!({"attributes": {"_CUSTOM": 0}}));
    let cart = (file.cart().with_json("inline.gltf", file.embedded()))
        .with_json("art/apart.GLTF", file.naming("../data/%C3%A9%20b.bin"))
        .with("data/é b.bin", &file.data)
        .with("marked.gltf", format!("\u{feff}{:#}", file.embedded()).replace("\"count\": 3", "\"count\": 3.0"));
    for name in ["m", "inline", "apart", "marked"] {
        assert_eq!(numbers(&report(&cart, name)["aabb"]), [0., 0., 0., 1., 1., 0.], "{name}");
    }
}

#[test]
fn interleaved_sparse_and_normalised_accessors_are_unpacked() {
    let mut file = Gltf::prop();
    let packed = file.shorts("VEC3", &[9, 0, 0, 0, 9, -32768, 0, 0, 9, 0, 16384, 0]);
    file.normalize(packed);
    file.json["bufferViews"][0]["byteStride"] = 8.into();
    file.json["accessors"][packed]["byteOffset"] = 2.into();
    file.json["accessors"][packed]["count"] = 3.into();
    let (places, values) = (file.view(&[2]), file.view(bytemuck::cast_slice(&[0f32, 0., 7.])));
    let sparse =
        json!({"count": 1, "indices": {"bufferView": places, "componentType": 5121}, "values": {"bufferView": values}});
    let zeros = file.add("accessors", json!({"type": "VEC3", "componentType": 5126, "count": 3, "sparse": sparse}));
    let primitives = [packed, zeros].map(|positions| json!({"attributes": {"POSITION": positions}}));
    file.add("meshes", json!({"primitives": primitives}));
    assert_near(&numbers(&report(&file.cart(), "m")["aabb"]), &[-1., 0., 0., 0., 0.5, 7.], 1e-4);
}

#[test]
fn lists_strips_and_fans_all_wind_the_same_way() {
    // A unit square at z = 3 that faces +Z is the base of a cone of volume 1.
    let square = [0., 0., 3., 1., 0., 3., 1., 1., 3., 0., 1., 3.];
    for (mode, indices) in [(4, &[0, 1, 2, 0, 2, 3][..]), (5, &[0, 1, 3, 2]), (6, &[])] {
        let mut file = Gltf::prop();
        let indices = (!indices.is_empty()).then(|| file.bytes("SCALAR", indices));
        file.mesh(&square, json!({"mode": mode, "indices": indices}));
        let report = report(&file.cart(), "m");
        assert_eq!((&report["triangles"], &report["volume"]), (&json!(2), &json!(1.0)), "mode {mode}");
    }
}

fn posed_bounds(cart: &Cart) -> Vec<f64> {
    numbers(
        &cart.console(&["inspect", "model", "m", "--json", "--anim", "bend", "--time", "1"]).passes().json()["pose"]["aabb"],
    )
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let cart = arm().cart();
    assert_near(&numbers(&report(&cart, "m")["aabb"]), &[0., 1., 0., 0.5, 3., 0.], 1e-4);
    assert_near(&posed_bounds(&cart), &[-1., 1., 0., 0.5, 2., 0.], 1e-4);
}

#[test]
fn a_second_skin_binds_by_itself_and_weights_are_normalised() {
    // With no inverse bind matrices, (100, 0, 0) is a metre along each joint's own X: at (1, 1, 0) for the shoulder
    // and (0, 3, 0) for the bent elbow. The weights are 1 to 3, in two sets.
    let mut file = arm();
    let node = file.add("nodes", json!({"mesh": 1, "skin": 1}));
    file.json["scenes"][0]["nodes"] = json!([0, node]);
    file.json["nodes"][4] = json!({});
    file.add("skins", json!({"joints": [1, 2]}));
    let [first, second, light, heavy] = [0, 1, 40, 120].map(|number| file.bytes("VEC4", &[number, 0, 0, 0].repeat(3)));
    [light, heavy].into_iter().for_each(|weights| file.normalize(weights));
    let attributes = json!({"JOINTS_0": first, "WEIGHTS_0": light, "JOINTS_1": second, "WEIGHTS_1": heavy});
    file.mesh(&[100., 0., 0.].repeat(3), json!({"attributes": attributes}));
    assert_near(&posed_bounds(&file.cart()), &[0.25, 2.5, 0., 0.25, 2.5, 0.], 1e-4);
}

#[test]
fn samplers_interpolate_each_in_its_way_and_hold_their_ends() {
    let mut file = Gltf::new(json!([{"name": "n"}]));
    let places = file.floats("VEC3", &[2., 0., 0., 6., 0., 0.]);
    file.clip("step", (0, "translation"), "STEP", &[1., 3.], places);
    file.clip("line", (0, "translation"), "LINEAR", &[1., 3.], places);
    let spline = file.floats("VEC3", &[9., 0., 0., 2., 0., 0., 4., 0., 0., -2., 0., 0., 6., 0., 0., 9., 0., 0.]);
    file.clip("spline", (0, "translation"), "CUBICSPLINE", &[1., 3.], spline);
    let far_side = file.shorts("VEC4", &[0, 0, 0, 32767, 0, 0, -(HALF * 32767.) as i16, -(HALF * 32767.) as i16]);
    file.normalize(far_side);
    file.clip("turn", (0, "rotation"), "LINEAR", &[0., 3.], far_side);

    let (cart, x) = (file.cart(), "(e:bone_position('n'))");
    assert_plays(&cart, "step", x, &[(0., &[2.]), (2.9, &[2.]), (3., &[6.])]);
    assert_plays(&cart, "line", x, &[(0.5, &[2.]), (1.5, &[3.])]);
    // Halfway, a Hermite spline is the mean of its ends plus span × (tangent out − tangent in) / 8.
    assert_plays(&cart, "spline", x, &[(0.5, &[2.]), (2., &[4. + 2. * (4. + 2.) / 8.]), (3., &[6.])]);
    assert_plays(&cart, "turn", "e:bone_position('n', 1, 0, 0)", &[(1., &[0.75f64.sqrt(), 0.5, 0.])]);
}

#[test]
fn clips_keep_their_names_and_loop_on_the_tick() {
    let mut file = Gltf::new(json!([{}]));
    let places = file.floats("VEC3", &[0., 0., 0., 1., 0., 0.]);
    ["", "run", "run"].into_iter().for_each(|name| file.clip(name, (0, "translation"), "LINEAR", &[0., 0.8], places));
    let main = "local e = scene.spawn{model = 'm', anim = '#0'}
        function game.update() if engine.tick == 48 * 200 then print(e.anim_time) end end";
    let cart = file.cart().with("main.lua", main);
    assert_eq!(each(&report(&cart, "m")["animations"], "name"), json!(["#0", "run", "run_1"]));
    assert_eq!(cart.run(48 * 200).numbers(), [[0.]]);
}

#[test]
fn what_is_left_out_is_named() {
    let mut file = Gltf::new(json!([{"mesh": 0, "children": [1]}, {"mesh": 1}]));
    file.mesh(&CORNER, json!({"targets": [{"POSITION": 0}], "material": 0}));
    file.mesh(&CORNER, json!({"mode": 1}));
    file.add("materials", json!({"normalTexture": {"index": 0}}));
    file.json["extensionsUsed"] = json!(["KHR_texture_transform", "KHR_lights_punctual"]);
    let weights = file.floats("SCALAR", &[0., 1.]);
    file.clip("smile", (0, "weights"), "LINEAR", &[0., 2.], weights);
    let cart = file.cart();
    cart.run(0).passes().says(&["m.glb", "lines", "map is not drawn", "ignored: KHR_lights_punctual"]);
    let report = report(&cart, "m");
    assert_eq!(each(&report["issues"], "code"), json!(vec!["IMPORT_UNSUPPORTED"; 3]));
    assert_eq!(each(&report["animations"], "length"), json!([2.0]));
}

#[test]
fn repeated_keys_odd_extras_and_unknown_chunks_are_passed_over() {
    let text = arm().embedded().to_string().replace(r#""name":"bend""#, r#""name":"first","name":"last""#);
    let text = text.replacen('{', r#"{"extras": {"a": 1, "a": 1e999}, "#, 1);
    assert_eq!(report(&Cart::new("").with("m.gltf", &text), "m")["animations"][0]["name"], "last");

    let chunk = |kind: &[u8; 4], content: &[u8]| [&(content.len() as u32).to_le_bytes(), kind, content].concat();
    let (whole, unknown) = (arm().glb(), chunk(b"XTRA", b"1234"));
    let (described, binary) = whole[12..].split_at(whole.len() - 20 - arm().data.len());
    let embedded = chunk(b"JSON", text.as_bytes());
    for chunks in [[described, binary, &unknown], [described, &unknown, binary], [&embedded, &unknown, &unknown]] {
        let body = chunks.concat();
        let file = [&whole[..8], &(12 + body.len() as u32).to_le_bytes(), &body].concat();
        assert_eq!(report(&Cart::new("").with("m.glb", file), "m")["triangles"], 1);
    }
}

#[test]
fn a_mesh_takes_the_shape_of_its_default_morph_weights() {
    let mut file = Gltf::prop();
    let targets = [[0., 0., 0., 2., 0., 0., 0., 0., 0.], [0., 0., 0., 0., 0., 0., 0., 4., 0.]];
    let targets = targets.map(|moves| json!({"POSITION": file.floats("VEC3", &moves)}));
    file.mesh(&CORNER, json!({"targets": targets}));
    file.json["meshes"][0]["weights"] = json!([0.5, 0.25]);
    assert_eq!(report(&file.cart(), "m")["aabb"][1], json!([2., 2., 0.]));
    file.json["nodes"][0]["weights"] = json!([1, 0]);
    assert_eq!(report(&file.cart(), "m")["aabb"][1], json!([3., 1., 0.]));
}
