//! Writes the files that the tests import.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::support::Cart;
use crate::support::json::with;

pub const HALF: f32 = std::f32::consts::FRAC_1_SQRT_2;
pub const CORNER: [f32; 9] = [0., 0., 0., 1., 0., 0., 0., 1., 0.];

/// A glTF file with one buffer.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub data: Vec<u8>,
}

impl Gltf {
    /// Node 0 is the scene's root.
    pub fn new(nodes: Value) -> Self {
        Self {
            json: json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes}),
            data: Vec::new(),
        }
    }

    /// One node that shows mesh 0.
    pub fn prop() -> Self {
        Self::new(json!([{"name": "prop", "mesh": 0}]))
    }

    pub fn add(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn accessor(&mut self, kind: &str, component: u32, numbers: usize, bytes: &[u8]) -> usize {
        let width = if kind == "MAT4" { 16 } else { kind[3..].parse().unwrap_or(1) };
        let view = self.view(bytes);
        self.add(
            "accessors",
            json!({"bufferView": view, "type": kind, "componentType": component, "count": numbers / width}),
        )
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        self.accessor(kind, 5126, numbers.len(), bytemuck::cast_slice(numbers))
    }

    pub fn bytes(&mut self, kind: &str, numbers: &[u8]) -> usize {
        self.accessor(kind, 5121, numbers.len(), numbers)
    }

    pub fn shorts(&mut self, kind: &str, numbers: &[i16]) -> usize {
        self.accessor(kind, 5122, numbers.len(), bytemuck::cast_slice(numbers))
    }

    pub fn normalize(&mut self, accessor: usize) {
        self.json["accessors"][accessor]["normalized"] = true.into();
    }

    /// A mesh of one primitive, which is `rest` with these positions.
    pub fn mesh(&mut self, positions: &[f32], mut rest: Value) {
        rest["attributes"]["POSITION"] = self.floats("VEC3", positions).into();
        self.add("meshes", json!({"primitives": [rest]}));
    }

    /// A clip of one channel.
    pub fn clip(&mut self, name: &str, (node, path): (usize, &str), interpolation: &str, times: &[f32], output: usize) {
        let sampler = json!({"input": self.floats("SCALAR", times), "output": output, "interpolation": interpolation});
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        self.add("animations", json!({"name": name, "samplers": [sampler], "channels": [channel]}));
    }

    /// The description, with its buffer at `uri`.
    pub fn naming(&self, uri: &str) -> Value {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.data.len(), "uri": uri}]);
        json
    }

    pub fn embedded(&self) -> Value {
        self.naming(&format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&self.data)))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.data.len()}]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (head, chunk) = ([*b"glTF", word(2), word(28 + text.len() + self.data.len())], word(text.len()));
        [head.as_flattened(), &chunk, b"JSON", &text, &word(self.data.len()), b"BIN\0", &self.data].concat()
    }

    /// A cart with this as the model "m".
    pub fn cart(&self) -> Cart {
        Cart::new("").with("m.glb", self.glb())
    }
}

/// An arm as a Z-up exporter in centimetres writes it. In the model's axes its joints are at (0, 1, 0), (0, 2, 0)
/// and (0, 3, 0), and a skinned triangle runs from the shoulder to the hand. "bend" turns the elbow 90° about Z in 1 s.
pub fn arm() -> Gltf {
    let mut file = Gltf::new(json!([
        {"name": "rig", "rotation": [-HALF, 0, 0, HALF], "scale": [0.01, 0.01, 0.01], "children": [1, 4]},
        {"name": "shoulder", "translation": [0, 0, 100], "children": [2]},
        {"name": "elbow", "translation": [0, 0, 100], "children": [3]},
        {"name": "hand", "translation": [0, 0, 100]},
        {"name": "sleeve", "mesh": 0, "skin": 0, "translation": [500, 0, 0]},
    ]));
    let bind = |y: f32| [100., 0., 0., 0., 0., 0., 100., 0., 0., -100., 0., 0., 0., 0., -100. * y, 1.];
    let matrices = file.floats("MAT4", [bind(2.), bind(1.)].as_flattened());
    file.add("skins", json!({"joints": [2, 1], "inverseBindMatrices": matrices}));
    let joints = file.bytes("VEC4", &[1, 0, 0, 0, 1, 0, 0, 0, 0, 9, 9, 9]);
    let weights = file.floats("VEC4", &[1., 0., 0., 0., 1., 0., 0., 0., 0.9, 0., 0., 0.]);
    let primitive = json!({"attributes": {"JOINTS_0": joints, "WEIGHTS_0": weights}, "material": 0});
    file.mesh(&[0., 1., 0., 0.5, 1., 0., 0., 3., 0.], primitive);
    file.add("materials", json!({"name": "cloth", "extensions": {"KHR_materials_unlit": {}}}));
    let turns = file.floats("VEC4", &[0., 0., 0., 1., 0., -HALF, 0., HALF]);
    file.clip("bend", (2, "rotation"), "LINEAR", &[0., 1.], turns);
    file
}

/// Hips and a leg of two bones. Each row is the hips' position and Z, X, Y turn, then the knee's X, Y, Z turn.
pub fn capture(rows: &[&str]) -> String {
    let head = "HIERARCHY\nROOT hips\n{\n  OFFSET 0 5 0\n  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT knee\n  {\n    OFFSET 0 -1 0\n    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site\n    {\n      OFFSET 0 -1 0\n    }\n  }\n}\nMOTION";
    format!("{head}\nFrames: {}\nFrame Time: 0.5\n{}\n", rows.len(), rows.join("\n"))
}

/// A `model/1` biped whose thighs and shins are `bone` long, with its ankles a tenth of that off the floor.
pub fn biped(bone: f64, fields: Value) -> Value {
    let hips = 2.1 * bone;
    let mut bones = vec![json!({"name": "hips", "position": [0, hips, 0]})];
    for (side, x) in [("l", 0.1), ("r", -0.1)] {
        let mut parent = "hips".to_owned();
        for (name, y) in [("thigh", hips), ("shin", 1.1 * bone), ("foot", 0.1 * bone)] {
            bones.push(json!({"name": format!("{name}_{side}"), "parent": parent, "position": [x, y, 0]}));
            parent = format!("{name}_{side}");
        }
    }
    let foot =
        |side| json!({"bone": format!("foot_{side}"), "sole": [0, -0.1 * bone, 0], "curve": format!("plant_{side}")});
    let body = json!({"shape": "box", "size": [0.3, 3, 0.2], "position": [0, 1.5, 0], "bone": "hips"});
    model(json!({"parts": [body], "bones": bones, "feet": [foot("l"), foot("r")]}), fields)
}

/// A `model/1` with the fields of both.
pub fn model(first: Value, second: Value) -> Value {
    with(with(json!({"veduta": "model/1"}), first), second)
}
