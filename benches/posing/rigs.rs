//! The yardstick's rigs, as a `model/1` with Euler keys and as a glTF with quaternions. `three.mjs` builds the same.

use std::f32::consts::TAU;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{EulerRot, Quat, Vec3};
use serde_json::{Map, Value, json};

const CLIPS: [&str; 2] = ["a", "b"];
/// From each joint to the next.
const OFFSET: Vec3 = Vec3::new(0.05, 0.1, 0.0);

/// Seven bones are a trunk with four limbs; more are a root with chains of seven.
fn parent(bones: usize, bone: usize) -> Option<usize> {
    match bone {
        0 => None,
        _ if bones == 7 => Some([0, 0, 1, 1, 1, 0, 0][bone]),
        _ => Some(if bone % 7 == 1 { 0 } else { bone - 1 }),
    }
}

/// Times and Euler degrees, about all three axes. The last key repeats the first, closing a loop of one second.
fn keys(bones: usize, bone: usize, clip: usize) -> Vec<(f32, Vec3)> {
    let stretches = if bones == 7 { 2 } else { 30 };
    let key = |index: usize| {
        let time = index as f32 / stretches as f32;
        let phase = TAU * time + (bone + 2 * clip) as f32 + 0.5;
        (time, Vec3::new(30.0 * phase.sin(), 20.0 * phase.cos(), 10.0 * (phase + 1.0).sin()))
    };
    (0..=stretches).filter(|_| bones != 7 || bone >= 3).map(key).collect()
}

pub fn keyed(bones: usize) -> Value {
    let bone = |index: usize| {
        let depth = std::iter::successors(Some(index), |&below| parent(bones, below)).count();
        let mut bone = json!({"name": format!("b{index}"), "position": (OFFSET * depth as f32).to_array()});
        parent(bones, index).into_iter().for_each(|parent| bone["parent"] = json!(format!("b{parent}")));
        bone
    };
    let mut clips = json!({"mix": {"blend": [{"anim": "a", "at": -1}, {"anim": "b", "at": 1}]}});
    for (clip, name) in CLIPS.into_iter().enumerate() {
        let track = |bone| {
            keys(bones, bone, clip).into_iter().map(|(t, angles)| json!({"t": t, "rotation_deg": angles.to_array()}))
        };
        let tracks: Map<String, Value> = (0..bones).map(|bone| (format!("b{bone}"), track(bone).collect())).collect();
        clips[name] = json!({"length": 1, "loop": true, "tracks": tracks});
    }
    let (bones, part) =
        ((0..bones).map(bone).collect::<Value>(), json!({"shape": "box", "size": [1, 1, 1], "bone": "b0"}));
    json!({"veduta": "model/1", "bones": bones, "parts": [part], "animations": clips})
}

pub fn imported(bones: usize) -> Value {
    let (mut bytes, mut accessors) = (Vec::<u8>::new(), Vec::new());
    let mut store = |numbers: Vec<f32>, kind: &str, count: usize| {
        let mut accessor =
            json!({"bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": count, "type": kind});
        if kind == "SCALAR" {
            (accessor["min"], accessor["max"]) = (json!([0]), json!([1]));
        }
        bytes.extend(numbers.into_iter().flat_map(f32::to_le_bytes));
        accessors.push(accessor);
        accessors.len() - 1
    };
    let quaternion = |degrees: Vec3| {
        Quat::from_euler(EulerRot::YXZ, degrees.y.to_radians(), degrees.x.to_radians(), degrees.z.to_radians())
    };
    let mut animations = Vec::new();
    for (clip, name) in CLIPS.into_iter().enumerate() {
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for (bone, keys) in (0..bones).map(|bone| (bone, keys(bones, bone, clip))).filter(|(_, keys)| !keys.is_empty())
        {
            let input = store(keys.iter().map(|key| key.0).collect(), "SCALAR", keys.len());
            let output = store(keys.iter().flat_map(|key| quaternion(key.1).to_array()).collect(), "VEC4", keys.len());
            channels.push(json!({"sampler": samplers.len(), "target": {"node": bone, "path": "rotation"}}));
            samplers.push(json!({"input": input, "output": output}));
        }
        animations.push(json!({"name": name, "samplers": samplers, "channels": channels}));
    }
    let node = |index: usize| {
        let children: Vec<usize> = (0..bones).filter(|&child| parent(bones, child) == Some(index)).collect();
        let mut node = json!({"name": format!("b{index}"), "translation": OFFSET.to_array()});
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        node
    };
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&bytes));
    json!({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": (0..bones).map(node).collect::<Value>(),
        "animations": animations, "accessors": accessors, "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len(), "uri": uri}],
    })
}
