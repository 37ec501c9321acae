//! `EXT_mesh_gpu_instancing`: a node that shows its mesh many times.

use glam::{Affine3A, Quat, Vec3, Vec4};
use gltf::json::accessor::Type;
use gltf::json::{Index, Node};
use serde::Deserialize;

use super::Outcome;
use super::store::Store;

const NAME: &str = "EXT_mesh_gpu_instancing";
/// Each copy is a joint.
const MOST_COPIES: usize = 1 << 16;

/// Where each copy of a node's mesh is, in the node's frame. A plain node has one, and so has a skinned one.
pub fn read(node: &Node, store: &mut Store) -> Outcome<Vec<Affine3A>> {
    let Some(written) = node.extensions.as_ref().and_then(|all| all.others.get(NAME)).filter(|_| node.skin.is_none())
    else {
        return Ok(vec![Affine3A::IDENTITY]);
    };
    transforms(&written["attributes"], store).map_err(|why| format!("{NAME}: {why}"))
}

fn transforms(attributes: &serde_json::Value, store: &mut Store) -> Outcome<Vec<Affine3A>> {
    let mut count = None;
    let mut column = |name: &str, kind| -> Outcome<_> {
        let Some(index) = attributes.get(name) else { return Ok(None) };
        let index = Index::deserialize(index).map_err(|why| format!("{name}: {why}"))?;
        match store.count(index)? {
            own if own > MOST_COPIES => Err(format!("{own} copies is past the limit of {MOST_COPIES}")),
            own if *count.get_or_insert(own) != own => Err(format!("its {name} has another count than the rest")),
            _ => Ok(Some(store.numbers(index, &[kind])?.0)),
        }
    };
    let (places, turns) = (column("TRANSLATION", Type::Vec3)?, column("ROTATION", Type::Vec4)?);
    let scales = column("SCALE", Type::Vec3)?;
    let transform = |at: usize| {
        let turn = turns.as_ref().map_or(Vec4::W, |all| Vec4::from_slice(&all[4 * at..]).normalize_or(Vec4::W));
        let scale = scales.as_ref().map_or(Vec3::ONE, |all| Vec3::from_slice(&all[3 * at..]));
        let place = places.as_ref().map_or(Vec3::ZERO, |all| Vec3::from_slice(&all[3 * at..]));
        Affine3A::from_scale_rotation_translation(scale, Quat::from_vec4(turn), place)
    };
    Ok((0..count.unwrap_or(1)).map(transform).collect())
}
