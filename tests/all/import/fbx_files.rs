//! Writes the FBX files that the tests import, as text or binary.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;

use crate::support::Cart;

const TICKS_A_SECOND: f64 = 46_186_158_000.0;

#[derive(Clone)]
pub enum Field {
    Int(i32),
    Id(i64),
    Real(f64),
    Text(String),
    /// A class and a name.
    Name(&'static str, String),
    Bytes(Vec<u8>),
    Ints(Vec<i32>),
    Ticks(Vec<i64>),
    Floats(Vec<f32>),
    Reals(Vec<f64>),
    /// An array that says it has this many doubles, and has none.
    Claim(u32),
}

#[derive(Clone)]
pub struct Record(&'static str, Vec<Field>, Vec<Record>);

pub fn record(name: &'static str, field: Field) -> Record {
    Record(name, vec![field], Vec::new())
}

pub fn text(text: &str) -> Field {
    Field::Text(text.into())
}

fn property(name: &str, values: impl IntoIterator<Item = Field>) -> Record {
    Record("P", [name, "", "", "A"].map(text).into_iter().chain(values).collect(), Vec::new())
}

pub fn properties(all: &[(&str, &[f64])]) -> Record {
    let each = |(name, values): &(&str, &[f64])| property(name, values.iter().copied().map(Field::Real));
    Record("Properties70", Vec::new(), all.iter().map(each).collect())
}

/// A mesh's attribute, with a value for each control point.
pub fn layer(element: &'static str, name: &'static str, values: &[f64]) -> Record {
    let mapping = record("MappingInformationType", text("ByVertice"));
    let reference = record("ReferenceInformationType", text("Direct"));
    Record(element, vec![Field::Int(0)], vec![mapping, reference, record(name, Field::Reals(values.into()))])
}

/// Objects are numbered from 1, and 0 is the scene's root.
#[derive(Clone)]
pub struct Fbx {
    /// The program that wrote it.
    pub application: &'static str,
    settings: Record,
    objects: Vec<Record>,
    connections: Vec<Record>,
}

impl Fbx {
    /// In metres, with Y up.
    pub fn new() -> Self {
        Self::with_units(100.0, [0, 1, 2], 1)
    }

    /// `axes` are the numbers of those that point right, up and to the front.
    pub fn with_units(centimetres: f64, [right, up, front]: [i32; 3], front_sign: i32) -> Self {
        let axes = [("CoordAxis", right), ("UpAxis", up), ("FrontAxis", front), ("FrontAxisSign", front_sign)];
        let mut all = properties(&[("UnitScaleFactor", &[centimetres])]);
        let signs = [("CoordAxisSign", 1), ("UpAxisSign", 1)];
        all.2.extend(axes.into_iter().chain(signs).map(|(name, value)| property(name, [Field::Int(value)])));
        Self {
            application: "",
            settings: Record("GlobalSettings", Vec::new(), vec![all]),
            objects: Vec::new(),
            connections: Vec::new(),
        }
    }

    pub fn add(&mut self, class: &'static str, name: &str, kind: &str, records: Vec<Record>) -> i64 {
        let id = self.objects.len() as i64 + 1;
        self.objects.push(Record(class, vec![Field::Id(id), Field::Name(class, name.into()), text(kind)], records));
        id
    }

    /// Gives `child` back. An empty `property` connects it to the whole of `parent`.
    pub fn connect(&mut self, child: i64, parent: i64, property: &str) -> i64 {
        let mut fields = vec![text(if property.is_empty() { "OO" } else { "OP" }), Field::Id(child), Field::Id(parent)];
        fields.extend((!property.is_empty()).then(|| text(property)));
        self.connections.push(Record("C", fields, Vec::new()));
        child
    }

    /// Makes one object's property drive another's.
    pub fn drive(&mut self, (driver, from): (i64, &str), (driven, to): (i64, &str)) {
        let fields = vec![text("PP"), Field::Id(driver), text(from), Field::Id(driven), text(to)];
        self.connections.push(Record("C", fields, Vec::new()));
    }

    pub fn add_to(&mut self, parent: i64, class: &'static str, name: &str, kind: &str, records: Vec<Record>) -> i64 {
        let id = self.add(class, name, kind, records);
        self.connect(id, parent, "")
    }

    pub fn node(&mut self, parent: i64, name: &str, all: &[(&str, &[f64])]) -> i64 {
        self.add_to(parent, "Model", name, "Null", vec![properties(all)])
    }

    /// One polygon through all the points.
    pub fn polygon(&mut self, node: i64, points: &[f64], mut layers: Vec<Record>) -> i64 {
        let count = points.len() as i32 / 3;
        let corners = (0..count).map(|at| if at + 1 == count { !at } else { at }).collect();
        layers.push(record("Vertices", Field::Reals(points.into())));
        layers.push(record("PolygonVertexIndex", Field::Ints(corners)));
        self.add_to(node, "Geometry", "", "Mesh", layers)
    }

    /// Each cluster is a bone, where that is from the mesh, and its weight on each control point.
    pub fn skin(&mut self, mesh: i64, clusters: &[(i64, [f64; 3], &[f64])]) {
        let skin = self.add_to(mesh, "Deformer", "", "Skin", Vec::new());
        let moved =
            |[x, y, z]: [f64; 3]| Field::Reals(vec![1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, y, z, 1.]);
        for &(bone, place, weights) in clusters {
            let records = vec![
                record("Indexes", Field::Ints((0..weights.len() as i32).collect())),
                record("Weights", Field::Reals(weights.into())),
                record("Transform", moved(place.map(|it| -it))),
                record("TransformLink", moved(place)),
            ];
            let cluster = self.add_to(skin, "Deformer", "", "Cluster", records);
            self.connect(bone, cluster, "");
        }
    }

    /// A channel, named as Maya does, whose shape moves one control point.
    pub fn blend_shape(&mut self, mesh: i64, name: &str, percent: f64, point: i32, offset: [f64; 3]) -> i64 {
        let deformer = self.add_to(mesh, "Deformer", "face", "BlendShape", Vec::new());
        let records =
            vec![properties(&[("DeformPercent", &[percent])]), record("FullWeights", Field::Reals(vec![100.]))];
        let channel = self.add_to(deformer, "Deformer", &format!("face.{name}"), "BlendShapeChannel", records);
        let shape = vec![record("Indexes", Field::Ints(vec![point])), record("Vertices", Field::Reals(offset.into()))];
        self.add_to(channel, "Geometry", name, "Shape", shape);
        channel
    }

    /// Gives its layer.
    pub fn take(&mut self, name: &str, start: f64, stop: f64) -> i64 {
        let time = |name, seconds: f64| property(name, [Field::Id((seconds * TICKS_A_SECOND) as i64)]);
        let span = Record("Properties70", Vec::new(), vec![time("LocalStart", start), time("LocalStop", stop)]);
        let take = self.add("AnimationStack", name, "", vec![span]);
        self.add_to(take, "AnimationLayer", "", "", Vec::new())
    }

    /// Straight keys for one part of an object's property, such as its `X`.
    pub fn key(&mut self, layer: i64, (object, property, part): (i64, &str, &str), keys: &[(f64, f32)]) {
        let value = self.add_to(layer, "AnimationCurveNode", "", "", Vec::new());
        self.connect(value, object, property);
        let records = vec![
            record("KeyTime", Field::Ticks(keys.iter().map(|key| (key.0 * TICKS_A_SECOND) as i64).collect())),
            record("KeyValueFloat", Field::Floats(keys.iter().map(|key| key.1).collect())),
            record("KeyAttrFlags", Field::Ints(vec![4])),
            record("KeyAttrDataFloat", Field::Floats(vec![0.0; 4])),
            record("KeyAttrRefCount", Field::Ints(vec![keys.len() as i32])),
        ];
        let curve = self.add("AnimationCurve", "", "", records);
        self.connect(curve, value, &format!("d|{part}"));
    }

    fn records(&self) -> [Record; 4] {
        let about =
            Record("Properties70", Vec::new(), vec![property("Original|ApplicationName", [text(self.application)])]);
        let about =
            Record("SceneInfo", vec![Field::Name("SceneInfo", "GlobalInfo".into()), text("UserData")], vec![about]);
        let version = vec![record("FBXHeaderVersion", Field::Int(1003)), record("FBXVersion", Field::Int(7400)), about];
        [
            Record("FBXHeaderExtension", Vec::new(), version),
            self.settings.clone(),
            Record("Objects", Vec::new(), self.objects.clone()),
            Record("Connections", Vec::new(), self.connections.clone()),
        ]
    }

    pub fn text(&self) -> String {
        format!("; FBX 7.4.0 project file\n{}", self.records().iter().map(Record::text).collect::<String>())
    }

    pub fn binary(&self) -> Vec<u8> {
        let mut bytes = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400u32.to_le_bytes()].concat();
        self.records().iter().for_each(|record| record.write(&mut bytes));
        bytes.extend([0; 13]);
        bytes
    }

    /// A cart with this as the model "m".
    pub fn cart(&self) -> Cart {
        Cart::new("mesh.info('m')").with("m.fbx", self.binary())
    }
}

impl Record {
    fn text(&self) -> String {
        let fields: Vec<String> = self.1.iter().map(Field::text).collect();
        let inner: String = self.2.iter().map(Self::text).collect();
        let has_block = !inner.is_empty() || fields.is_empty();
        format!("{}: {}{}\n", self.0, fields.join(", "), if has_block { format!(" {{\n{inner}}}") } else { inner })
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        let (start, fields): (_, Vec<u8>) = (bytes.len(), self.1.iter().flat_map(Field::bytes).collect());
        bytes.extend([0, self.1.len() as u32, fields.len() as u32].map(u32::to_le_bytes).as_flattened());
        bytes.extend([&[self.0.len() as u8], self.0.as_bytes(), &fields].concat());
        self.2.iter().for_each(|inner| inner.write(bytes));
        bytes.extend(if self.2.is_empty() { &[][..] } else { &[0; 13] });
        let end = bytes.len() as u32;
        bytes[start..][..4].copy_from_slice(&end.to_le_bytes());
    }
}

impl Field {
    fn text(&self) -> String {
        fn array(items: &[impl ToString]) -> String {
            format!(
                "*{} {{\na: {}\n}}",
                items.len(),
                items.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
            )
        }
        match self {
            Self::Int(number) => number.to_string(),
            Self::Id(number) => number.to_string(),
            Self::Real(number) => number.to_string(),
            Self::Text(text) => format!("\"{text}\""),
            Self::Name(class, name) => format!("\"{class}::{name}\""),
            Self::Bytes(bytes) => format!(", \"{}\"", BASE64_STANDARD.encode(bytes)),
            Self::Ints(items) => array(items),
            Self::Ticks(items) => array(items),
            Self::Floats(items) => array(items),
            Self::Reals(items) => array(items),
            Self::Claim(count) => format!("*{count} {{\na: \n}}"),
        }
    }

    fn bytes(&self) -> Vec<u8> {
        let sized = |code: &[u8], bytes: &[u8]| [code, &(bytes.len() as u32).to_le_bytes(), bytes].concat();
        let array = |code: u8, count: usize, bytes: &[u8]| {
            let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
            packer.write_all(bytes).unwrap();
            sized(
                &[&[code][..], &(count as u32).to_le_bytes(), &1u32.to_le_bytes()].concat(),
                &packer.finish().unwrap(),
            )
        };
        match self {
            Self::Int(number) => [&b"I"[..], &number.to_le_bytes()].concat(),
            Self::Id(number) => [&b"L"[..], &number.to_le_bytes()].concat(),
            Self::Real(number) => [&b"D"[..], &number.to_le_bytes()].concat(),
            Self::Text(text) => sized(b"S", text.as_bytes()),
            Self::Name(class, name) => sized(b"S", format!("{name}\0\x01{class}").as_bytes()),
            Self::Bytes(bytes) => sized(b"R", bytes),
            Self::Ints(items) => array(b'i', items.len(), bytemuck::cast_slice(items)),
            Self::Ticks(items) => array(b'l', items.len(), bytemuck::cast_slice(items)),
            Self::Floats(items) => array(b'f', items.len(), bytemuck::cast_slice(items)),
            Self::Reals(items) => array(b'd', items.len(), bytemuck::cast_slice(items)),
            Self::Claim(count) => array(b'd', *count as usize, &[]),
        }
    }
}
