//! What it costs to borrow a whole library of clips: `cargo bench --bench retarget`.

mod runs;

use std::process::Command;
use std::time::Instant;

use glam::{Quat, Vec3};
use serde_json::{Value, json};

/// A bought character has about this many clips. These key every channel of every bone for a second.
const CLIPS: usize = 76;
const KEYS: usize = 31;

/// A name, a parent and an offset. `drop` lowers the arms from a T-pose, and `spine` counts the bones of the back.
fn bones(prefix: &str, spine: usize, drop: f32) -> Vec<(String, usize, Vec3)> {
    let mut bones = vec![(format!("{prefix}Root"), 0, Vec3::ZERO)];
    let mut chain = |mut parent: usize, links: &[(&str, Vec3)], side: &str| {
        for (name, offset) in links {
            let mirror = Vec3::new(if side == "Right" { -1.0 } else { 1.0 }, 1.0, 1.0);
            bones.push((format!("{prefix}{side}{name}"), parent, *offset * mirror));
            parent = bones.len() - 1;
        }
        parent
    };
    let hips = chain(0, &[("Hips", Vec3::Y)], "");
    let chest =
        (0..spine).fold(hips, |below, at| chain(below, &[(&format!("Spine{at}"), Vec3::Y * 0.4 / spine as f32)], ""));
    chain(chest, &[("Neck", Vec3::Y * 0.1), ("Head", Vec3::Y * 0.1)], "");
    let (out, down) = (Quat::from_rotation_z(-drop) * Vec3::X, Vec3::NEG_Y * 0.45);
    for side in ["Left", "Right"] {
        let arm = [("Shoulder", Vec3::X * 0.05), ("Arm", Vec3::X * 0.15), ("ForeArm", out * 0.3), ("Hand", out * 0.27)];
        let hand = chain(chest, &arm, side);
        for (finger, z) in [("Thumb", 0.04), ("Index", 0.02), ("Middle", 0.0)] {
            let names = [1, 2, 3].map(|joint| format!("{finger}{joint}"));
            chain(hand, &names.each_ref().map(|name| (name.as_str(), out * 0.03 + Vec3::Z * z)), side);
        }
        chain(
            hips,
            &[("UpLeg", Vec3::X * 0.1), ("Leg", down), ("Foot", down), ("Toe", Vec3::new(0.0, -0.08, 0.15))],
            side,
        );
    }
    bones
}

/// Writes `name`.gltf and its buffer.
fn character(folder: &std::path::Path, name: &str, bones: &[(String, usize, Vec3)], clips: usize) {
    let (mut data, mut accessors) = (Vec::<f32>::new(), Vec::new());
    let mut accessor = |kind: &str, width: usize, numbers: Vec<f32>| {
        let count = numbers.len() / width;
        accessors.push(
            json!({"bufferView": 0, "byteOffset": 4 * data.len(), "componentType": 5126, "type": kind, "count": count}),
        );
        data.extend(numbers);
        accessors.len() - 1
    };
    let corners = accessor("VEC3", 3, vec![0., 0., 0., 0.1, 0., 0., 0., 0.1, 0.]);
    let input = accessor("SCALAR", 1, (0..KEYS).map(|key| key as f32 / 30.0).collect());
    let mut animations = Vec::new();
    for clip in 0..clips {
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for (node, (_, _, offset)) in bones.iter().enumerate() {
            let wave = |key: usize| (0.2 * key as f32 + (clip * node) as f32).sin();
            let turn = |key| Quat::from_axis_angle(Vec3::AXES[node % 3], 0.3 * wave(key)).to_array();
            let place = |key| (*offset + Vec3::Y * if node == 1 { 0.05 * wave(key) } else { 0.0 }).to_array();
            for (path, output) in [
                ("rotation", accessor("VEC4", 4, (0..KEYS).flat_map(turn).collect())),
                ("translation", accessor("VEC3", 3, (0..KEYS).flat_map(place).collect())),
                ("scale", accessor("VEC3", 3, vec![1.0; 3 * KEYS])),
            ] {
                channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
                samplers.push(json!({"input": input, "output": output}));
            }
        }
        animations.push(json!({"name": format!("clip{clip}"), "samplers": samplers, "channels": channels}));
    }
    let node = |(at, (name, _, offset)): (usize, &(String, usize, Vec3))| {
        let children: Vec<usize> = (1..bones.len()).filter(|&child| bones[child].1 == at).collect();
        json!({"name": name, "translation": offset.to_array(), "children": children})
    };
    let mut nodes: Value = bones.iter().enumerate().map(node).collect();
    nodes[1]["mesh"] = 0.into();
    let file = json!({
        "asset": {"version": "2.0"}, "nodes": nodes, "accessors": accessors, "animations": animations,
        "meshes": [{"primitives": [{"attributes": {"POSITION": corners}}]}],
        "bufferViews": [{"buffer": 0, "byteLength": 4 * data.len()}],
        "buffers": [{"uri": format!("{name}.bin"), "byteLength": 4 * data.len()}],
    });
    std::fs::write(folder.join(format!("{name}.gltf")), file.to_string()).expect("a temporary file");
    std::fs::write(folder.join(format!("{name}.bin")), bytemuck::cast_slice(&data)).expect("a temporary file");
}

/// Gives the milliseconds of a whole run, given the source of an adapter and what it borrows.
fn case(borrowed: Value) -> runs::Case<'static> {
    let cart = tempfile::tempdir().expect("a temporary folder");
    character(cart.path(), "library", &bones("", 2, 0.0), CLIPS);
    character(cart.path(), "twin", &bones("", 2, 0.0), 0);
    character(cart.path(), "other", &bones("rig:", 3, 0.8), 0);
    let adapter = json!({"veduta": "model/1", "source": borrowed[0], "animations_from": borrowed[1]});
    for (name, text) in [("main.lua", String::new()), ("hero.json", adapter.to_string())] {
        std::fs::write(cart.path().join(name), text).expect("a temporary file");
    }
    Box::new(move || {
        let start = Instant::now();
        runs::output(Command::new(runs::console()).args(["run", "--headless", "--ticks=0"]).current_dir(&cart));
        start.elapsed().as_secs_f64() * 1e3
    })
}

fn main() {
    let cases = [
        case(json!(["other.gltf", []])),
        case(json!(["twin.gltf", ["library"]])),
        case(json!(["other.gltf", ["library"]])),
    ];
    let best = runs::best_of(9, &cases);
    println!("| {CLIPS} clips of {KEYS} keys on {} bones | ms |\n|---|--:|", bones("", 2, 0.0).len());
    println!("| Borrowing them all, on the same skeleton | {:.0} |", best[1] - best[0]);
    println!("| Borrowing them all, on another | {:.0} |", best[2] - best[0]);
}
