//! VRM avatars, 0.x and 1.0.

use fastrand::Rng;
use serde_json::{Value, json};

use super::damaged::scramble_value;
use super::files::{CORNER, Gltf, HALF};
use super::surfaces::{BLACK, BLUE, RED, quarters, square, textured};
use super::{assert_bounds, assert_plays, report};
use crate::support::{Cart, assert_near};

/// Hips, two legs, a head with a nose, and a tail that points straight back. The names say nothing, and `front` is
/// the Z that it faces. Its face has the targets "wide" and "tall".
fn body(front: f32) -> Gltf {
    let node = |name: &str, [x, y, z]: [f32; 3], children: &[usize]| json!({"name": name, "translation": [x * front, y, z * front], "children": children});
    let mut file = Gltf::new(json!([
        node("a", [0., 1., 0.], &[1, 4, 7, 10, 12]),
        node("b", [0.1, 0., 0.], &[2]),
        node("c", [0., -0.5, 0.], &[3]),
        node("d", [0., -0.4, 0.], &[]),
        node("e", [-0.1, 0., 0.], &[5]),
        node("f", [0., -0.5, 0.], &[6]),
        node("g", [0., -0.4, 0.], &[]),
        node("h", [0., 0.2, 0.], &[8]),
        node("i", [0., 0.4, 0.], &[9]),
        node("nose", [0., 0., 0.1], &[]),
        node("tail", [0., 0., -0.1], &[11]),
        node("tuft", [0., 0., -0.5], &[]),
        {"name": "face", "mesh": 0},
    ]));
    let wide = file.floats("VEC3", &[0., 0., 0., 2. * front, 0., 0., 0., 0., 0.]);
    let tall = file.floats("VEC3", &[0., 0., 0., 0., 0., 0., 0., 4., 0.]);
    let targets = json!([{"POSITION": wide}, {"POSITION": tall}]);
    let corner: Vec<f32> = CORNER.chunks(3).flat_map(|it| [it[0] * front, it[1], it[2]]).collect();
    file.mesh(&corner, json!({"targets": targets, "extras": {"targetNames": ["wide", "tall"]}}));
    file
}

const ROLES: [(&str, usize); 9] = [
    ("hips", 0),
    ("leftUpperLeg", 1),
    ("leftLowerLeg", 2),
    ("leftFoot", 3),
    ("rightUpperLeg", 4),
    ("rightLowerLeg", 5),
    ("rightFoot", 6),
    ("spine", 7),
    ("head", 8),
];

/// Gravity pulls its tail as hard as its stiffness does.
fn old_avatar() -> Gltf {
    let mut file = body(-1.0);
    let binds = json!([{"mesh": 0, "index": 0, "weight": 100}, {"mesh": 0, "index": 1, "weight": 50}]);
    let tail = json!({"bones": [10], "stiffiness": 0.5, "gravityPower": 0.5, "gravityDir": {"x": 0, "y": -1, "z": 0},
                      "dragForce": 0.1, "center": -1});
    file.json["extensionsUsed"] = json!(["VRM"]);
    file.json["extensions"] = json!({"VRM": {
        "humanoid": {"humanBones": ROLES.map(|(bone, node)| json!({"bone": bone, "node": node}))},
        "blendShapeMaster": {"blendShapeGroups": [
            {"name": "Joy", "presetName": "joy", "binds": binds},
            {"name": "tall", "presetName": "unknown", "binds": [binds[1]]},
            {"name": "Neutral", "presetName": "neutral", "binds": []},
        ]},
        "secondaryAnimation": {"boneGroups": [tail]},
    }});
    file.json["nodes"][12]["skin"] = json!(-1);
    file.json["meshes"][0]["primitives"][0]["targets"][0]["TANGENT"] = json!(-1);
    file
}

fn new_avatar() -> Gltf {
    let mut file = body(1.0);
    let binds = json!([{"node": 12, "index": 0, "weight": 1}, {"node": 12, "index": 1, "weight": 0.5}]);
    let joints = json!([{"node": 10, "stiffness": 0.5, "gravityPower": 0.5, "dragForce": 0.1}, {"node": 11}]);
    let bones: Value = ROLES.into_iter().map(|(bone, node)| (bone, json!({"node": node}))).collect();
    file.json["extensionsUsed"] = json!(["VRMC_vrm", "VRMC_springBone"]);
    file.json["extensions"] = json!({
        "VRMC_vrm": {"humanoid": {"humanBones": bones}, "expressions": {
            "preset": {"happy": {"morphTargetBinds": binds}},
            "custom": {"tall": {"morphTargetBinds": [binds[1]]}},
        }},
        "VRMC_springBone": {"springs": [{"joints": joints}]},
    });
    file
}

fn cart(file: &Gltf, main: &str) -> Cart {
    Cart::new(&format!("local e = scene.spawn{{model = 'm'}}\n{main}")).with("m.vrm", file.glb())
}

#[test]
fn either_version_faces_forwards_with_its_roles() {
    for file in [old_avatar(), new_avatar()] {
        let cart = cart(&file, "print(e:bone_position('nose')) print(e:bone_position('d'))");
        assert_near(&cart.run(0).numbers().concat(), &[0., 1.6, 0.1, 0.1, 0.1, 0.], 1e-5);
        let told = report(&cart, "m.vrm");
        assert_bounds(&told, [0., 1., 0., 1., 2., 0.]);
        assert_eq!(
            ["hips", "foot_l", "lower_leg_r", "head"].map(|role| told["humanoid"][role].clone()),
            ["a", "d", "f", "i"]
        );
        assert_eq!(told["issues"], json!([]));
    }
}

#[test]
fn the_files_roles_count_before_any_that_are_found() {
    let mut file = new_avatar();
    file.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]["head"]["node"] = 9.into();
    assert_eq!(report(&cart(&file, ""), "m.vrm")["humanoid"]["head"], "nose");
}

#[test]
fn an_old_avatars_own_clips_turn_round_with_it() {
    let mut file = old_avatar();
    let (steps, turns) = (file.floats("VEC3", &[0., 1., -2.]), file.floats("VEC4", &[-HALF, 0., 0., HALF]));
    file.clip("step", (0, "translation"), "LINEAR", &[1.], steps);
    file.clip("bow", (0, "rotation"), "LINEAR", &[1.], turns);
    assert_plays(&cart(&file, ""), "step", "e:bone_position('nose')", &[(1.0, &[0., 1.6, 2.1])]);
    assert_plays(&cart(&file, ""), "bow", "e:bone_position('nose')", &[(1.0, &[0., 0.9, 0.6])]);
}

#[test]
fn an_expression_is_a_morph_that_mixes_targets() {
    let versions =
        [(old_avatar(), json!(["Joy", "happy", "tall", "wide"])), (new_avatar(), json!(["happy", "tall", "wide"]))];
    for (file, names) in versions {
        assert_eq!(report(&cart(&file, ""), "m.vrm")["morphs"], names);
        // "tall" is the expression, which has half of the target of that name.
        for (name, width, top) in [("happy", 3., 4.), ("tall", 1., 4.), ("wide", 3., 2.)] {
            let hold = json!({"hold": {"length": 1, "morphs": {name: [{"t": 0, "value": 1}]}}});
            let adapter = json!({"veduta": "model/1", "source": "m.vrm", "animations": hold});
            let cart = cart(&file, "").with_json("m.json", adapter);
            assert_bounds(&super::posed(&cart, "m", "hold", 0.0), [0., 1., 0., width, top, 0.]);
        }
    }
}

#[test]
fn a_spring_bone_settles_where_its_stiffness_and_gravity_balance() {
    let main = "function game.update() print(e:bone_position('tuft')) end";
    let droop = 0.5 * f64::from(HALF);
    for file in [old_avatar(), new_avatar()] {
        assert_near(cart(&file, main).run(240).numbers().last().unwrap(), &[0., 1. - droop, -0.1 - droop], 2e-3);
        let turned = json!({"veduta": "model/1", "source": "m.vrm", "rotation_deg": [0, 90, 0]});
        let rows = cart(&file, main).with_json("m.json", turned).run(240).numbers();
        assert_near(rows.last().unwrap(), &[-0.1 - droop, 1. - droop, 0.], 2e-3);
    }
}

#[test]
fn an_old_toon_materials_own_colour_and_texture_count() {
    let drawn = |mut file: Gltf, mut properties: Value| {
        properties["shader"] = "VRM/MToon".into();
        // It is turned round, so its back shows.
        properties["floatProperties"] = json!({"_CullMode": 0});
        file.json["extensions"] = json!({"VRM": {"materialProperties": [properties]}});
        quarters(Cart::new("").with("m.vrm", file.glb()))
    };
    assert_eq!(drawn(square(json!({})), json!({"vectorProperties": {"_Color": [0, 0.2, 1, 1]}})), [[0, 51, 255]; 4]);
    let mut file = textured(json!({}), json!({}));
    file.json["materials"][0]["pbrMetallicRoughness"] = json!({});
    let properties = json!({"textureProperties": {"_MainTex": 0}, "vectorProperties": {"_Color": [1, 0, 1, 1]}});
    assert_eq!(drawn(file, properties), [BLACK, RED, [255, 0, 255], BLUE]);
}

#[test]
fn a_damaged_avatar_is_refused_by_name_or_plays() {
    let mut file = new_avatar();
    file.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]["hips"]["node"] = 99.into();
    cart(&file, "").run(0).fails_with(&["m.vrm", "its humanoid", "no nodes[99]"]);

    let mut rng = Rng::with_seed(16);
    let cart = Cart::new("").with_json("cart.json", json!({"veduta": "cart/1", "include": ["*.vrm"]}));
    let names: Vec<String> = (0..400).map(|number| format!("n{number:03}.vrm")).collect();
    for (name, mut file) in names.iter().zip([old_avatar(), new_avatar()].into_iter().cycle()) {
        (0..3).for_each(|_| scramble_value(&mut file.json["extensions"], &mut rng));
        cart.write(name, file.glb());
    }
    let complaints = cart.run(0).exits(1).stderr;
    let (gone, kept): (Vec<_>, Vec<_>) = names.iter().partition(|name| complaints.contains(&format!("error: {name}")));
    assert!(gone.len() > 10 && kept.len() > 100, "{} refused, {} kept", gone.len(), kept.len());
    gone.iter().for_each(|name| std::fs::remove_file(cart.path.join(name)).unwrap());
    let main: String = kept.iter().map(|name| format!("scene.spawn{{model = {name:?}}}\n")).collect();
    cart.with("main.lua", main).render(20);
}
