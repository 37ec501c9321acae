//! What opening a character with many clips costs: `cargo bench --bench opening [-- FILE...]`.
//!
//! With no file it makes a glTF of the size of a bought game character: 41 bones, 7,000 triangles, a texture of
//! 1,024 pixels a side, and 76 clips that key every bone's position, rotation and scale.

mod runs;

use std::io::Cursor;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};

const BONES: usize = 41;
const CLIPS: usize = 76;
const KEYS: usize = 11;
const TRIANGLES: usize = 7000;

#[derive(Default)]
struct Buffer {
    data: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()}));
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    /// An accessor of `count` elements, whose numbers `number` gives in turn.
    fn floats(&mut self, width: usize, count: usize, number: impl FnMut(usize) -> f32) -> usize {
        let view = self.view(bytemuck::cast_slice(&Vec::from_iter((0..width * count).map(number))));
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];
        self.accessors.push(json!({"bufferView": view, "type": kind, "componentType": 5126, "count": count}));
        self.accessors.len() - 1
    }
}

fn character() -> Vec<u8> {
    let (mut buffer, mut rng, corners) = (Buffer::default(), fastrand::Rng::with_seed(1), 3 * TRIANGLES);
    let mut attributes = json!({"JOINTS_0": buffer.floats(4, corners, |at| (at % BONES) as f32)});
    for (name, width) in [("POSITION", 3), ("NORMAL", 3), ("TEXCOORD_0", 2), ("WEIGHTS_0", 4)] {
        attributes[name] = buffer.floats(width, corners, |_| rng.f32()).into();
    }
    let mut clip = |number| {
        let input = buffer.floats(1, KEYS, |at| at as f32 / 30.0);
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for (node, (path, width)) in
            (0..BONES).flat_map(|node| [("translation", 3), ("rotation", 4), ("scale", 3)].map(|it| (node, it)))
        {
            let output = buffer.floats(width, KEYS, |_| if path == "scale" { 1.0 } else { rng.f32() });
            channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
            samplers.push(json!({"input": input, "output": output}));
        }
        json!({"name": format!("clip {number}"), "samplers": samplers, "channels": channels})
    };
    let clips: Vec<Value> = (0..CLIPS).map(&mut clip).collect();
    let mut png = Cursor::new(Vec::new());
    let picture = image::RgbImage::from_fn(1024, 1024, |x, y| image::Rgb([(x / 4) as u8, (y / 4) as u8, 128]));
    picture.write_to(&mut png, image::ImageFormat::Png).expect("a picture in memory");
    let image = buffer.view(png.get_ref());

    let bone = |at: usize| json!({"translation": [0, 0.1, 0], "children": Vec::from_iter((2 * at + 1..BONES).take(2))});
    let nodes: Vec<Value> = (0..BONES).map(bone).chain([json!({"mesh": 0, "skin": 0})]).collect();
    let description = json!({
        "asset": {"version": "2.0"}, "nodes": nodes, "skins": [{"joints": Vec::from_iter(0..BONES)}], "animations": clips,
        "meshes": [{"primitives": [{"attributes": attributes, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"bufferView": image}],
        "buffers": [{"byteLength": buffer.data.len()}], "bufferViews": buffer.views, "accessors": buffer.accessors,
    });
    let mut text = description.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let head = [*b"glTF", word(2), word(28 + text.len() + buffer.data.len()), word(text.len()), *b"JSON"];
    [head.as_flattened(), &text, &word(buffer.data.len()), b"BIN\0", &buffer.data].concat()
}

/// Gives the milliseconds of a whole command that opens a cart of these files and runs its first tick.
fn case(files: &[(&str, &[u8])]) -> runs::Case<'static> {
    let cart = tempfile::tempdir().expect("a temporary folder");
    files.iter().for_each(|(name, bytes)| std::fs::write(cart.path().join(name), bytes).expect("a temporary file"));
    Box::new(move || {
        let (start, arguments) = (Instant::now(), ["run", "--headless", "--ticks=0"]);
        runs::output(Command::new(runs::console()).args(arguments).current_dir(&cart));
        start.elapsed().as_secs_f64() * 1e3
    })
}

fn main() {
    let read = |path: String| {
        let name = Path::new(&path).file_name().expect("a file's path").to_string_lossy().into_owned();
        (name, std::fs::read(&path).unwrap_or_else(|why| panic!("{path}: {why}")))
    };
    let mut files: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).map(read).collect();
    if files.is_empty() {
        files.push(("made.glb".into(), character()));
    }
    println!("| file | MB | ms to open it | ms for an empty cart |\n|---|--:|--:|--:|");
    for (name, bytes) in files {
        let main = format!("scene.spawn{{model = {name:?}}}");
        let best =
            runs::best_of(15, &[case(&[("main.lua", main.as_bytes()), (&name, &bytes)]), case(&[("main.lua", b"")])]);
        println!("| {name} | {:.1} | {:.0} | {:.0} |", bytes.len() as f64 / 1e6, best[0], best[1]);
    }
}
