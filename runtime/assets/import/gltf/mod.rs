//! glTF 2.0, as `.gltf` or `.glb`, and the avatars of `.vrm`.
//!
//! The `gltf` crate parses the file. Its validator and its readers index without checking, so every
//! number that points at something is followed here instead, through [`item`] and [`Store`].

mod clips;
mod draco;
mod extensions;
mod instances;
mod materials;
mod meshes;
mod meshopt;
mod morphs;
mod nodes;
mod parse;
mod store;
mod vrm;

use glam::Affine3A;
use gltf::json::validation::Checked;
use gltf::json::{Index, Root};

use super::{Omissions, Outcome, check_numbers, targets};
use crate::anim::{Rig, Skeleton};
use crate::assets::catalog::Catalog;
use crate::assets::model::Model;
use crate::assets::texture::Texture;
use crate::source::{Fault, Faults, Files};
use store::Store;
use vrm::Avatar;

pub fn read(
    path: &str,
    bytes: &[u8],
    files: &Files,
    textures: &Catalog<Texture>,
    omissions: &mut Omissions,
) -> Result<Model, Faults> {
    let (root, target_names, binary) = parse::parse(path, bytes, omissions)?;
    let mut store = Store::new(&root, path, files, binary, bytes.len());
    let avatar = vrm::is_vrm(path).then(|| Avatar::of(&root)).flatten();
    let model = compile(&root, &target_names, avatar, &mut store, textures, omissions);
    Ok(model.map_err(|why| Fault::in_file(path, why))?)
}

/// Its buffers and pictures that are files of the cart.
pub fn linked_files<'a>(path: &'a str, files: &'a Files) -> Option<Vec<&'a str>> {
    let (root, ..) = parse::parse(path, &files.read(path).ok()?, &mut Omissions::new()).ok()?;
    let store = Store::new(&root, path, files, None, 0);
    let uris = root.buffers.iter().map(|buffer| &buffer.uri).chain(root.images.iter().map(|image| &image.uri));
    Some(uris.flatten().filter_map(|uri| files.find(store.locate(uri).ok()??)).collect())
}

fn compile(
    root: &Root,
    target_names: &[Vec<String>],
    avatar: Option<Avatar>,
    store: &mut Store,
    textures: &Catalog<Texture>,
    omissions: &mut Omissions,
) -> Outcome<Model> {
    let mut scene = nodes::Scene::read(root, omissions)?;
    let (geometry, mut targets) = meshes::read(root, target_names, &scene, store, textures, omissions)?;
    let mut clips = clips::read(root, &scene, &mut targets, store)?;
    let (mut expressions, mut roles) = Default::default();
    if let Some(avatar) = avatar {
        avatar.fit_skeleton(&mut scene, &mut clips, omissions)?;
        expressions = avatar.expressions(&scene, &targets, store, omissions)?;
        roles = avatar.roles(&scene)?;
    }
    let morphs = targets::join(targets, |bone| scene.bones[bone].name.clone(), &mut clips);
    let rig = Rig::new(Skeleton::new(scene.bones, Affine3A::IDENTITY), Vec::new(), clips).with_roles(roles);
    Ok(Model::new(rig, geometry.with_morphs(vrm::with_expressions(morphs, expressions))))
}

/// `name` is the list's, as the file spells it.
fn item<'a, T>(list: &'a [T], index: Index<T>, name: &str) -> Outcome<&'a T> {
    list.get(index.value()).ok_or_else(|| format!("there is no {name}[{index}]: the file has {}", list.len()))
}

fn known<T: Copy>(value: &Checked<T>, field: &str) -> Outcome<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(format!("its {field:?} is not one that glTF 2.0 has")),
    }
}

fn name_or_number(name: &Option<String>, number: usize) -> String {
    name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("#{number}"))
}

/// Puts `list[index]` in front of a cause.
fn within(list: &str, index: impl std::fmt::Display) -> impl Fn(String) -> String {
    move |why| format!("{list}[{index}]: {why}")
}
