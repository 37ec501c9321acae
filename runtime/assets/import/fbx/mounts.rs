//! Skinned meshes whose nodes have moved since they were bound.
//!
//! Maya moves such a mesh by its node on top of its joints, where other programs ignore the node. A vertex follows only
//! bones here, so the joints are hung on a bone that makes the node's move.

use std::ptr;

use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};
use ufbx::{Node, Scene};

use super::{Outcome, lineage, matrix};
use crate::source::limits;

/// Differences below this are rounding.
const SLACK: f32 = 1e-4;

/// A move that some meshes make together.
pub struct Mount<'a> {
    /// The lowest node above them that a take moves.
    pub carrier: Option<&'a Node>,
    /// In the carrier's frame.
    pub offset: Affine3A,
    pub meshes: Vec<&'a Node>,
    /// The tops of their joints' trees.
    pub roots: Vec<&'a Node>,
}

#[derive(Default)]
pub struct Mounts<'a> {
    pub list: Vec<Mount<'a>>,
    /// The `typed_id` of each root that no mesh needs in its own place.
    pub vacated: FxHashSet<u32>,
    /// By its node's `typed_id`, the move of a mesh that is only set off from others on the same joints, as a hat may
    /// be. It is bound anew where it rests, so that it follows whatever is done to those joints.
    pub rebound: FxHashMap<u32, Affine3A>,
}

impl<'a> Mounts<'a> {
    pub fn find(scene: &'a Scene) -> Outcome<Self> {
        let mut all = Self::default();
        // Too many nodes are an error of their own.
        if !scene.metadata.original_application.name.contains("Maya") || scene.nodes.len() > limits::BONES + 1 {
            return Ok(all);
        }
        let (keyed, mut needed) = (keyed_elements(scene), FxHashSet::default());
        for node in scene.nodes.iter() {
            let Some(mount) = Mount::of(node, &keyed)? else { continue };
            if !mount.is_moved(&keyed)? {
                needed.extend(mount.roots.iter().map(|root| root.element.typed_id));
                continue;
            }
            match all.list.iter_mut().find(|other| other.is_like(&mount)) {
                Some(other) => other.join(mount),
                None => all.list.push(mount),
            }
        }
        let shares_joints = |at: usize| {
            let others = || all.list.iter().enumerate().filter(|(other, _)| *other != at).flat_map(|(_, it)| &it.roots);
            let is_shared =
                |root: &&Node| needed.contains(&root.element.typed_id) || others().any(|other| ptr::eq(*other, *root));
            all.list[at].roots.iter().any(is_shared)
        };
        let sharing: Vec<bool> = (0..all.list.len()).map(shares_joints).collect();
        for (mount, is_sharing) in std::mem::take(&mut all.list).into_iter().zip(sharing) {
            let is_copy = |node: &&Node| node.mesh.as_ref().is_some_and(|mesh| mesh.element.instances.len() > 1);
            if is_sharing && mount.carrier.is_none() && !mount.meshes.iter().any(is_copy) {
                needed.extend(mount.roots.iter().map(|root| root.element.typed_id));
                all.rebound.extend(mount.meshes.iter().map(|node| (node.element.typed_id, mount.offset)));
            } else {
                all.list.push(mount);
            }
        }
        let roots = all.list.iter().flat_map(|mount| &mount.roots).map(|root| root.element.typed_id);
        all.vacated = roots.filter(|root| !needed.contains(root)).collect();
        Ok(all)
    }
}

impl<'a> Mount<'a> {
    /// `None` for a node with no skinned mesh.
    fn of(node: &'a Node, keyed: &FxHashSet<u32>) -> Outcome<Option<Self>> {
        let Some(skin) = node.mesh.as_ref().and_then(|mesh| mesh.skin_deformers.first()) else { return Ok(None) };
        let Some(cluster) = skin.clusters.first() else { return Ok(None) };
        let bound = matrix(&cluster.bind_to_world)? * matrix(&cluster.geometry_to_bone)?;
        let carrier = lineage(node).find(|above| keyed.contains(&above.element.element_id));
        let frame = carrier.map_or(Ok(Affine3A::IDENTITY), |carrier| matrix(&carrier.node_to_world))?;
        let offset = frame.inverse() * matrix(&node.geometry_to_world)? * bound.inverse();
        let is_apart = |joint: &&Node| !lineage(node).any(|above| ptr::eq(above, *joint));
        let joints = skin.clusters.iter().filter_map(|cluster| cluster.bone_node.as_deref());
        let mut mount = Self { carrier, offset, meshes: vec![node], roots: Vec::new() };
        mount.add_roots(joints.filter_map(|joint| lineage(joint).take_while(is_apart).last()));
        Ok(Some(mount))
    }

    fn add_roots(&mut self, roots: impl IntoIterator<Item = &'a Node>) {
        for root in roots {
            if !self.roots.iter().any(|known| ptr::eq(*known, root)) {
                self.roots.push(root);
            }
        }
    }

    fn is_moved(&self, keyed: &FxHashSet<u32>) -> Outcome<bool> {
        // A group that moves the joints too would move the mesh twice, so its author has cut the mesh off from it,
        // which FBX does not record.
        for group in self.roots.iter().flat_map(|root| lineage(root).skip(1)).filter(|group| !group.is_root) {
            let is_still = matrix(&group.node_to_world)?.abs_diff_eq(Affine3A::IDENTITY, SLACK);
            if !is_still || keyed.contains(&group.element.element_id) {
                return Ok(false);
            }
        }
        // Likewise the exporter turns and scales the whole scene about X, to change its up axis and units.
        let is_conversion = self.offset.translation.length() < SLACK && self.offset.x_axis.normalize().x > 1.0 - SLACK;
        Ok(!self.roots.is_empty() && self.offset.is_finite() && (self.carrier.is_some() || !is_conversion))
    }

    fn is_like(&self, other: &Self) -> bool {
        self.carrier.map(ptr::from_ref) == other.carrier.map(ptr::from_ref)
            && self.offset.abs_diff_eq(other.offset, SLACK)
    }

    fn join(&mut self, other: Self) {
        self.meshes.extend(other.meshes);
        self.add_roots(other.roots);
    }
}

/// The `element_id` of each node whose transform changes in some take.
fn keyed_elements(scene: &Scene) -> FxHashSet<u32> {
    let properties = scene.anim_layers.iter().flat_map(|layer| &layer.anim_props);
    let changes = |property: &&ufbx::AnimProp| {
        let mut curves = property.anim_value.curves.iter().flatten();
        property.prop_name.starts_with("Lcl ") && curves.any(|curve| curve.max_value - curve.min_value > SLACK.into())
    };
    properties.filter(changes).map(|property| property.element.element_id).collect()
}
