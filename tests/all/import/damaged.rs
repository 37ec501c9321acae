//! Files that are broken, by accident or at random.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::files::{arm, capture};
use crate::support::Cart;

#[test]
fn each_fault_of_a_gltf_names_the_file_and_the_cause() {
    let many: Vec<usize> = (1..=1025).collect();
    let cases = [
        (json!({"/accessors/3/count": 2_000_000_000u32}), "accessors[3]"),
        (json!({"/accessors/3/count": 4}), "need 48 bytes"),
        (json!({"/accessors/3/count": "three"}), "accessors[3]: invalid type"),
        (json!({"/accessors/3/type": "VEC2"}), "where a VEC3 is needed"),
        (json!({"/accessors/3/componentType": 7}), "componentType"),
        (json!({"/accessors/3": {"type": "VEC3", "componentType": 5126, "count": 9_000_000}}), "1000000 triangles"),
        (json!({"/accessors/0": {"type": "MAT4", "componentType": 5126, "count": 9_000_000}}), "far more data"),
        (json!({"/accessors/1/count": 2}), "JOINTS_0 has 2"),
        (json!({"/accessors/4/count": 1}), "2 keys need 2 values"),
        (json!({"/bufferViews/3/byteOffset": u64::MAX}), "bufferViews[3]"),
        (json!({"/meshes/0/primitives/0/attributes/POSITION": 99}), "no accessors[99]"),
        (json!({"/skins/0/joints": [2]}), "follows joint 1"),
        (json!({"/skins/0/joints": [1, 2, 3]}), "fewer inverse bind matrices"),
        (json!({"/nodes/2/children": [1]}), "its own ancestor"),
        (json!({"/nodes/1/translation": [1e30, 0, 0]}), "nodes[1]"),
        (json!({"/nodes": vec![json!({}); 1026], "/scenes/0/nodes": many}), "1024 bones"),
        (json!({"/asset/version": "1.0"}), "glTF 1.0"),
        (json!({"/extensionsRequired": ["EXT_texture_avif"]}), "requires EXT_texture_avif"),
        (json!({"/buffers/0/uri": "gone.bin"}), "gone.bin"),
        (json!({"/buffers/0/uri": "data:;base64,@@"}), "base64"),
        (json!({"/buffers/0/uri": "../data.bin"}), "outside the cart"),
        (json!({"/buffers/0/uri": "%2E%2E%2Fdata.bin"}), "outside the cart"),
        (json!({"/buffers/0/uri": "file:///data.bin"}), "outside the cart"),
    ];
    for (changes, cause) in cases {
        let mut json = arm().embedded();
        json["extensionsRequired"] = json!([]);
        changes.as_object().unwrap().iter().for_each(|(at, value)| *json.pointer_mut(at).unwrap() = value.clone());
        let cart = Cart::new("").with_json("m.gltf", json).with("../data.bin", arm().data);
        cart.run(0).fails_with(&["m.gltf", cause]);
    }
}

#[test]
fn a_file_that_is_not_whole_says_so() {
    let whole = arm().glb();
    let no_length = [&whole[..8], &[0; 4], &whole[12..]].concat();
    for (bytes, cause) in [
        (&whole[..whole.len() - 9], "cut short"),
        (&whole[..6], "cut short"),
        (&no_length[..], "header"),
        (b"", "empty"),
        (b"Kaydara FBX Binary", "not a glTF file"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ] {
        Cart::new("").with("m.glb", bytes).run(0).fails_with(&["m.glb", cause]);
    }
}

pub fn scramble_bytes(mut bytes: Vec<u8>, rng: &mut Rng, from: usize) -> Vec<u8> {
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(from.min(bytes.len() - 1)..bytes.len());
        match rng.u8(..8) {
            0 => bytes.truncate(at + 1),
            1 => bytes[at] = rng.u8(..),
            _ => bytes[at] = rng.choice(*b"0189-.e {}\n\x7f\xff").unwrap(),
        }
    }
    bytes
}

/// Replaces one value somewhere inside.
pub fn scramble_value(value: &mut Value, rng: &mut Rng) {
    let inside: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    match rng.choice(inside).filter(|_| rng.u8(..12) > 0) {
        Some(inner) => scramble_value(inner, rng),
        None => {
            let odd = json!([
                0,
                0,
                1,
                2,
                3,
                5,
                -1,
                0.5,
                1e-30,
                1e9,
                5121,
                5125,
                u32::MAX,
                u64::MAX,
                "MAT4",
                "SCALAR",
                "CUBICSPLINE",
                [],
                {},
                null
            ]);
            *value = rng.choice(odd.as_array().unwrap()).unwrap().clone();
        }
    }
}

fn mutant(number: usize, rng: &mut Rng) -> (String, Vec<u8>) {
    let mut file = arm();
    let (kind, bytes) = match number % 4 {
        0 => ("bvh", scramble_bytes(capture(&["0 2 0 0 0 0 0 0 0", "4 2 0 90 90 0 5 5 5"]).into(), rng, 0)),
        1 => (
            "glb",
            scramble_bytes(file.glb(), rng, if number % 8 == 1 { 0 } else { file.glb().len() - file.data.len() }),
        ),
        _ => {
            let sparse =
                json!({"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 3}});
            file.json["accessors"][3]["sparse"] = sparse;
            file.json["bufferViews"][3]["byteStride"] = 12.into();
            file.json["meshes"][0]["primitives"][0]["indices"] = file.bytes("SCALAR", &[0, 1, 2]).into();
            let mut json = file.embedded();
            (0..rng.usize(1..3)).for_each(|_| scramble_value(&mut json, rng));
            ("gltf", json.to_string().into())
        }
    };
    (format!("n{number:04}.{kind}"), bytes)
}

#[test]
fn a_mutated_file_is_refused_by_name_or_plays_and_lends_its_clips() {
    let (mut rng, cart) = (Rng::with_seed(6), Cart::new(""));
    let mutants: Vec<_> = (0..1600).map(|number| mutant(number, &mut rng)).collect();
    mutants.iter().for_each(|(name, bytes)| cart.write(name, bytes));
    let complaints = cart.run(0).exits(1).stderr;
    let refused: BTreeSet<_> =
        complaints.lines().filter_map(|line| line.strip_prefix("error: ")?.split(':').next()).collect();

    let (gone, kept): (Vec<_>, Vec<_>) =
        mutants.iter().map(|(name, _)| name).partition(|name| refused.contains(name.as_str()));
    assert!(gone.len() > 100 && kept.len() > 100, "{} refused, {} kept", gone.len(), kept.len());
    gone.iter().for_each(|name| std::fs::remove_file(cart.path.join(name)).unwrap());
    let names: String = kept.iter().map(|name| format!("{name:?},")).collect();
    let main = format!(
        "for _, name in ipairs{{{names}}} do
            mesh.model('to ' .. name, {{source = 'whole.glb', animations_from = {{{{model = name, bones = {{}}}}}}}})
            for _, clip in ipairs(mesh.info(name).animations) do scene.spawn{{model = name, anim = clip.name}} end
        end"
    );
    cart.with("whole.glb", arm().glb()).with("main.lua", main).render(20);
}
