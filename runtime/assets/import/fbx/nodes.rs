//! The file's nodes, as bones.

use glam::Affine3A;
use rustc_hash::FxHashMap;
use ufbx::{Node, Scene, SkinCluster};

use super::mounts::Mounts;
use super::{Omissions, Outcome, matrix, name_or_number, rotation, vector, within};
use crate::anim::{Bone, Transform};
use crate::assets::import::unique_names;
use crate::source::limits;

pub struct Bones<'a> {
    pub bones: Vec<Bone>,
    /// The node whose mesh each bone shows.
    pub nodes: Vec<Option<&'a Node>>,
    /// By a node's `typed_id`: its bones, each with the mount that it hangs on.
    by_node: Vec<Vec<(Option<usize>, usize)>>,
    /// The mount of each mesh that has one, by its node's `typed_id`.
    mounted: FxHashMap<u32, usize>,
    rebound: FxHashMap<u32, Affine3A>,
}

/// What becomes a bone.
#[derive(Clone, Copy)]
enum Item<'a> {
    /// With the mount that it hangs on.
    Node(&'a Node, Option<usize>),
    Mount(usize),
}

impl<'a> Bones<'a> {
    pub fn read(scene: &'a Scene, omissions: &mut Omissions) -> Outcome<Self> {
        let mounts = Mounts::find(scene)?;
        let meshes = mounts.list.iter().enumerate().flat_map(|(at, mount)| mount.meshes.iter().map(move |it| (it, at)));
        let mounted = meshes.map(|(node, at)| (node.element.typed_id, at)).collect();
        let by_node = vec![Vec::new(); scene.nodes.len()];
        let (mut all, mut names) = (
            Self { bones: Vec::new(), nodes: Vec::new(), by_node, mounted, rebound: mounts.rebound.clone() },
            Vec::new(),
        );
        let below = |item| children(item, &mounts).into_iter().rev();
        let mut waiting: Vec<_> = below(Item::Node(&scene.root_node, None)).map(|item| (item, None)).collect();
        while let Some((item, parent)) = waiting.pop() {
            let bone = all.bones.len();
            if bone == limits::BONES {
                return Err(too_many());
            }
            match item {
                Item::Node(node, mount) => {
                    if node.camera.is_some() || node.light.is_some() {
                        omissions.insert("cameras and lights are ignored: their nodes are plain bones".into());
                    }
                    let copies = &mut all.by_node[node.element.typed_id as usize];
                    all.bones.push(Bone::new("", parent, rest(node).map_err(within("node", &node.element))?));
                    all.nodes.push(copies.is_empty().then_some(node));
                    copies.push((mount, bone));
                    names.push((node.bone.is_none(), bone, name(node, bone)));
                }
                Item::Mount(at) => {
                    let mount = &mounts.list[at];
                    all.bones.push(Bone::new("", parent, Transform::from_affine(mount.offset)));
                    all.nodes.push(None);
                    names.push((true, bone, format!("{}_skin", mount.meshes[0].element.name)));
                }
            }
            waiting.extend(below(item).map(|item| (item, Some(bone))));
        }
        // A mesh often has the name of the joint that carries it, and the joint is what an author means by it.
        names.sort();
        let (order, names): (Vec<usize>, Vec<String>) = names.into_iter().map(|(_, bone, name)| (bone, name)).unzip();
        order.into_iter().zip(unique_names(&names)).for_each(|(bone, name)| all.bones[bone].name = name);
        Ok(all)
    }

    /// The bones of the node with this `typed_id`. The scene's root has none.
    pub fn of(&self, node: u32) -> impl Iterator<Item = usize> {
        self.by_node[node as usize].iter().map(|(_, bone)| *bone)
    }

    /// The bone that a cluster of `mesh` follows, and its inverse bind matrix.
    pub fn joint(&self, mesh: &Node, cluster: &SkinCluster) -> Outcome<(Option<usize>, Affine3A)> {
        let mut inverse_bind = matrix(&cluster.geometry_to_bone)?;
        let Some(joint) = &cluster.bone_node else { return Ok((None, inverse_bind)) };
        if let Some(offset) = self.rebound.get(&mesh.element.typed_id) {
            let rest = matrix(&joint.node_to_world)?;
            inverse_bind = rest.inverse() * *offset * rest * inverse_bind;
        }
        let mount = self.mounted.get(&mesh.element.typed_id).copied();
        let copies = &self.by_node[joint.element.typed_id as usize];
        Ok((copies.iter().find(|(own, _)| *own == mount).or(copies.first()).map(|(_, bone)| *bone), inverse_bind))
    }
}

fn children<'a>(item: Item<'a>, mounts: &Mounts<'a>) -> Vec<Item<'a>> {
    let (node, mount) = match item {
        Item::Mount(at) => return mounts.list[at].roots.iter().map(|root| Item::Node(root, Some(at))).collect(),
        Item::Node(node, mount) => (node, mount),
    };
    let nodes =
        node.children.iter().filter(|child| mount.is_some() || !mounts.vacated.contains(&child.element.typed_id));
    let is_carried = |&at: &usize| mounts.list[at].carrier.map_or(node.is_root, |it| std::ptr::eq(it, node));
    let carried = (0..mounts.list.len()).filter(|_| mount.is_none()).filter(is_carried);
    nodes.map(|child| Item::Node(child, mount)).chain(carried.map(Item::Mount)).collect()
}

pub fn too_many() -> String {
    let most = limits::BONES;
    format!("each node is a bone, and it is past the limit of {most} bones in a model; join meshes, or split the file")
}

/// ufbx adds a node to hold a scale that the children of its parent don't inherit.
fn name(node: &Node, bone: usize) -> String {
    match &node.parent {
        Some(parent) if node.is_scale_helper => format!("{}_scale", parent.element.name),
        _ => name_or_number(&node.element, bone),
    }
}

fn rest(node: &Node) -> Outcome<Transform> {
    let local = &node.local_transform;
    let (translation, scale) = (vector(local.translation)?, vector(local.scale)?);
    Ok(Transform { translation, rotation: rotation(local.rotation)?, scale })
}
