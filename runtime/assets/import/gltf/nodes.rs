//! The default scene's nodes, as bones.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf::json::{Index, Node, Root};
use rustc_hash::FxHashSet;

use super::{Omissions, Outcome, check_numbers, item, name_or_number, within};
use crate::anim::{Bone, Transform};
use crate::assets::import::unique_names;
use crate::source::limits;

pub struct Scene {
    pub bones: Vec<Bone>,
    /// Each bone's number among the file's nodes.
    pub nodes: Vec<usize>,
    bones_by_node: Vec<Option<usize>>,
}

impl Scene {
    pub fn read(root: &Root, omissions: &mut Omissions) -> Outcome<Self> {
        let mut waiting: Vec<_> = roots(root)?.into_iter().rev().map(|node| (node, None)).collect();
        let mut scene = Self { bones: Vec::new(), nodes: Vec::new(), bones_by_node: vec![None; root.nodes.len()] };
        let mut names = Vec::new();
        while let Some((index, parent)) = waiting.pop() {
            let (node, bone) = (item(&root.nodes, index, "nodes")?, scene.bones.len());
            if scene.bones_by_node[index.value()].replace(bone).is_some() {
                return Err(format!(
                    "nodes[{index}] has two parents, or is its own ancestor; the nodes must form a tree"
                ));
            }
            if bone == limits::BONES {
                return Err(format!(
                    "each node is a bone, and its scene is past the limit of {bone} bones in a model; join meshes, or split the file"
                ));
            }
            if node.camera.is_some() {
                omissions.insert("cameras are ignored: their nodes are plain bones".into());
            }
            names.push((bone, name_or_number(&node.name, index.value())));
            scene.bones.push(Bone::new("", parent, rest(node, omissions).map_err(within("nodes", index))?));
            scene.nodes.push(index.value());
            waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, Some(bone))));
        }
        // A mesh often has the name of the joint that carries it, and the joint is what an author means by it.
        let joints: FxHashSet<usize> = root.skins.iter().flat_map(|skin| &skin.joints).map(Index::value).collect();
        names.sort_by_key(|(bone, _)| !joints.contains(&scene.nodes[*bone]));
        let (order, names): (Vec<usize>, Vec<String>) = names.into_iter().unzip();
        order.into_iter().zip(unique_names(&names)).for_each(|(bone, name)| scene.bones[bone].name = name);
        Ok(scene)
    }

    /// `None` for a node outside the scene.
    pub fn bone(&self, root: &Root, node: Index<Node>) -> Outcome<Option<usize>> {
        item(&root.nodes, node, "nodes").map(|_| self.bones_by_node[node.value()])
    }
}

/// Those of the default scene, else of the first, else all that have no parent.
fn roots(root: &Root) -> Outcome<Vec<Index<Node>>> {
    if let Some(scene) = root.scene.or((!root.scenes.is_empty()).then(|| Index::new(0))) {
        return Ok(item(&root.scenes, scene, "scenes")?.nodes.clone());
    }
    let mut is_child = vec![false; root.nodes.len()];
    for &child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        item(&root.nodes, child, "nodes")?;
        is_child[child.value()] = true;
    }
    let roots: Vec<_> = (0..).zip(is_child).filter(|(_, is_child)| !is_child).map(|(at, _)| Index::new(at)).collect();
    if roots.is_empty() {
        Err("it has no scene, and no node without a parent; export it again".into())
    } else {
        Ok(roots)
    }
}

fn rest(node: &Node, omissions: &mut Omissions) -> Outcome<Transform> {
    if let Some(numbers) = node.matrix.filter(|numbers| *numbers != Mat4::IDENTITY.to_cols_array()) {
        check_numbers(&numbers, "its \"matrix\"")?;
        let matrix = Affine3A::from_mat4(Mat4::from_cols_array(&numbers));
        let rest = Transform::from_affine(matrix);
        if !rest.affine().abs_diff_eq(matrix, 1e-2 * rest.scale.abs().max_element()) {
            omissions.insert("the shear in a node's matrix is ignored; apply the node's transform to its mesh".into());
        }
        return Ok(rest);
    }
    let (translation, scale) = (node.translation.unwrap_or_default(), node.scale.unwrap_or([1.0; 3]));
    let rotation = node.rotation.unwrap_or_default().0;
    check_numbers(&[&translation[..], &rotation, &scale].concat(), "its transform")?;
    let rotation = Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W));
    Ok(Transform { translation: Vec3::from(translation), rotation, scale: Vec3::from(scale) })
}
