//! VRM 0.x and 1.0: a glTF file whose extensions say which bones are a humanoid's, how its face moves and what swings.

mod expressions;
mod materials;
mod roles;
mod springs;

use glam::{Quat, Vec4};
use gltf::json::{Index, Root};
use serde_json::Value;

use super::extensions::entries;
use super::nodes::Scene;
use super::store::Store;
use super::{Omissions, Outcome};
use crate::anim::{Bone, Channel, ClipData, StatedRoles};
use crate::assets::import::targets::Targets;
use crate::assets::model::Morph;
use crate::source;
pub use expressions::with_expressions;

/// Those that are read in a `.vrm` file.
pub const EXTENSIONS: &[&str] = &["VRM", "VRMC_materials_mtoon", "VRMC_springBone", "VRMC_vrm"];

/// The file's main extension.
#[derive(Clone, Copy)]
enum Version<'a> {
    Zero(&'a Value),
    One(&'a Value),
}

pub struct Avatar<'a> {
    root: &'a Root,
    version: Version<'a>,
}

/// The same data in a `.glb` is plain glTF.
pub fn is_vrm(path: &str) -> bool {
    source::extension(path) == "vrm"
}

/// Rewrites as core glTF what it can, before the file is read as that.
pub fn rewrite(tree: &mut Value) {
    // Early exporters write -1 for an index that is absent.
    let drop_absent = |owner: &mut Value| {
        owner.as_object_mut().into_iter().for_each(|members| members.retain(|_, value| value.as_i64() != Some(-1)));
    };
    for list in ["accessors", "images", "nodes", "skins", "textures"] {
        entries(tree, list).for_each(drop_absent);
    }
    for primitive in entries(tree, "meshes").flat_map(|mesh| entries(mesh, "primitives")) {
        drop_absent(primitive);
        entries(primitive, "targets").for_each(drop_absent);
        primitive.get_mut("attributes").into_iter().for_each(drop_absent);
    }
    materials::rewrite(tree);
}

impl<'a> Avatar<'a> {
    /// `None` for a file that is plain glTF after all.
    pub fn of(root: &'a Root) -> Option<Self> {
        let version = extension(root, "VRMC_vrm").map(Version::One).or(extension(root, "VRM").map(Version::Zero))?;
        Some(Self { root, version })
    }

    /// Turns a 0.x avatar round, since that faces -Z, and gives its bones their springs.
    pub fn fit_skeleton(&self, scene: &mut Scene, clips: &mut [ClipData], omissions: &mut Omissions) -> Outcome<()> {
        if let Version::Zero(_) = self.version {
            turn_round(&mut scene.bones, clips);
        }
        springs::add(self, scene, omissions).map_err(|why| format!("its spring bones: {why}"))
    }

    pub fn roles(&self, scene: &Scene) -> Outcome<StatedRoles> {
        roles::read(self, scene).map_err(|why| format!("its humanoid: {why}"))
    }

    pub fn expressions(
        &self,
        scene: &Scene,
        targets: &Targets,
        store: &mut Store,
        omissions: &mut Omissions,
    ) -> Outcome<Vec<Morph>> {
        expressions::read(self, scene, targets, store, omissions).map_err(|why| format!("its expressions: {why}"))
    }

    /// The bone of the node with this number. `None` if it is no number, -1, or outside the scene.
    fn bone(&self, node: &Value, scene: &Scene) -> Outcome<Option<usize>> {
        let Some(node) = node.as_u64() else { return Ok(None) };
        scene.bone(self.root, Index::new(node.try_into().unwrap_or(u32::MAX)))
    }
}

fn extension<'a>(root: &'a Root, name: &str) -> Option<&'a Value> {
    root.extensions.as_ref()?.others.get(name)
}

/// Nothing, for what is not a list.
fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// Half a turn about Y, worked into the roots so that an adapter's own turn comes on top.
fn turn_round(bones: &mut [Bone], clips: &mut [ClipData]) {
    const HALF_TURN: Quat = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
    for root in bones.iter_mut().filter(|bone| bone.parent.is_none()) {
        root.rest.translation = HALF_TURN * root.rest.translation;
        root.rest.rotation = HALF_TURN * root.rest.rotation;
    }
    for track in clips.iter_mut().flat_map(|clip| &mut clip.tracks).filter(|track| bones[track.bone].parent.is_none()) {
        if let Some(Channel::Sampled(keys)) = &mut track.position {
            keys.values.iter_mut().for_each(|value| *value *= Vec4::new(-1.0, 1.0, -1.0, 0.0));
        }
        if let Some(Channel::Sampled(keys)) = &mut track.rotation {
            // The product with the half turn, written out because a cubic's tangents are not of unit length.
            keys.values.iter_mut().for_each(|value| *value = Vec4::new(value.z, value.w, -value.x, -value.y));
        }
    }
}
