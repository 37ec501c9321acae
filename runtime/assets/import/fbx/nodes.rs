//! The file's nodes, as bones.

use ufbx::{Node, Scene};

use super::{Omissions, Outcome, name_or_number, rotation, vector, within};
use crate::anim::{Bone, Transform};
use crate::assets::import::unique_names;
use crate::source::limits;

pub struct Bones<'a> {
    pub bones: Vec<Bone>,
    /// Each bone's node.
    pub nodes: Vec<&'a Node>,
    /// By a node's `typed_id`.
    by_node: Vec<Option<usize>>,
}

impl<'a> Bones<'a> {
    pub fn read(scene: &'a Scene, omissions: &mut Omissions) -> Outcome<Self> {
        let mut all = Self { bones: Vec::new(), nodes: Vec::new(), by_node: vec![None; scene.nodes.len()] };
        let children = |node: &'a Node, bone| node.children.iter().rev().map(move |child| (&**child, bone));
        let mut waiting: Vec<(&Node, Option<usize>)> = children(&scene.root_node, None).collect();
        while let Some((node, parent)) = waiting.pop() {
            let bone = all.bones.len();
            if bone == limits::BONES {
                return Err(too_many());
            }
            if node.camera.is_some() || node.light.is_some() {
                omissions.insert("cameras and lights are ignored: their nodes are plain bones".into());
            }
            all.bones.push(Bone::new("", parent, rest(node).map_err(within("node", &node.element))?));
            all.nodes.push(node);
            all.by_node[node.element.typed_id as usize] = Some(bone);
            waiting.extend(children(node, Some(bone)));
        }
        // A mesh often has the name of the joint that carries it, and the joint is what an author means by it.
        let mut order: Vec<usize> = (0..all.bones.len()).collect();
        order.sort_by_key(|&bone| all.nodes[bone].bone.is_none());
        let names: Vec<String> = order.iter().map(|&bone| name(all.nodes[bone], bone)).collect();
        order.into_iter().zip(unique_names(&names)).for_each(|(bone, name)| all.bones[bone].name = name);
        Ok(all)
    }

    /// The bone of the node with this `typed_id`. The scene's root has none.
    pub fn of(&self, node: u32) -> Option<usize> {
        self.by_node[node as usize]
    }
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
