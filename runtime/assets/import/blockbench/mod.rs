//! Blockbench's `.bbmodel`: JSON, so its faults have places like those of any asset.

mod clips;
mod curves;
mod elements;
mod outline;
mod textures;

use glam::{EulerRot, Quat, Vec3};

use super::UNSUPPORTED;
use super::linked::Pictures;
use crate::anim::Rig;
use crate::assets::catalog::Catalog;
use crate::assets::model::Model;
use crate::assets::texture::Texture;
use crate::source::{Data, Document, Fault, Faults, Files, Node, Object, limits};
use outline::Outline;
use textures::Materials;

/// One of its units, in metres.
const UNIT: f32 = 1.0 / 16.0;

pub fn read(
    path: &str,
    bytes: &[u8],
    files: &Files,
    textures: &Catalog<Texture>,
    warnings: &mut Vec<Fault>,
) -> Result<Model, Faults> {
    if bytes.starts_with(b"<lz>") {
        return Err(Fault::in_file(path, "this project is compressed; open it in Blockbench and save it again").into());
    }
    let mut faults = Faults::default();
    let model = Document::parse(path, bytes)?.check(&mut faults, |root| {
        let Some(meta) = root.value.get("meta").and(root.map()).and_then(|root| root.get("meta")?.map()) else {
            return root.fail("this is not a Blockbench project: it has no \"meta\"; save it again from Blockbench");
        };
        let root = root.map()?;
        let outline = Outline::read(root)?;
        let mut materials = Materials::new(root, meta, Pictures::new(path, files, textures));
        let geometry = elements::geometry(&outline, &mut materials)?;
        let clips = clips::read(root, meta, &outline)?;
        Some(Model::new(Rig::new(outline.skeleton, Vec::new(), clips), geometry))
    });
    let (errors, found) = faults.split();
    warnings.extend(found.0);
    model.ok_or(errors)
}

/// The pictures that it does not hold itself.
pub fn linked_files<'a>(path: &'a str, files: &'a Files) -> Option<Vec<&'a str>> {
    let document = files.read_json(path).ok()?;
    document.read(|root| Some(textures::linked_files(root.map()?, path, files))).ok()
}

/// Blockbench and its plugins write `null` for much that is not set.
fn field<'a>(object: Object<'a>, key: &str) -> Option<Node<'a>> {
    object.get(key).filter(|node| *node.data() != Data::Null)
}

fn text<'a>(object: Object<'a>, key: &str) -> Option<&'a str> {
    object.get(key)?.value.text().filter(|text| !text.is_empty())
}

fn flag(object: Object, key: &str) -> Option<bool> {
    if let Data::Bool(flag) = object.get(key)?.data() { Some(*flag) } else { None }
}

/// The objects in a list that may be absent.
fn objects<'a>(object: Object<'a>, key: &str) -> impl Iterator<Item = Object<'a>> + use<'a> {
    field(object, key).and_then(Node::items).into_iter().flatten().filter_map(Node::map)
}

fn number(node: Node) -> Option<f32> {
    node.within(-limits::NUMBER..=limits::NUMBER)
}

fn three_numbers(node: Node) -> Option<Vec3> {
    node.array("numbers", number).map(Vec3::from_array)
}

fn vector(object: Object, key: &str) -> Option<Vec3> {
    field(object, key).and_then(three_numbers)
}

/// Of all but meshes: x turns first, then y, then z.
fn rotation(degrees: Vec3) -> Quat {
    let [x, y, z] = degrees.to_array().map(|angle| (angle % 360.0).to_radians());
    Quat::from_euler(EulerRot::ZYX, z, y, x)
}
