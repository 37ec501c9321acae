//! Where a `.vox` file puts each of its objects.

use dot_vox::{Dict, DotVoxData, Frame, SceneNode};
use glam::{Affine3A, Mat3, UVec3, Vec3};

use crate::anim::Name;
use crate::source::composed;

/// Nodes may be shared, or go round in a circle.
const MOST_VISITS: usize = 1 << 18;

pub struct Instance {
    /// Always one of the file's.
    pub model: usize,
    /// From the object's grid to the scene's.
    pub placement: Affine3A,
    pub name: Option<Name>,
}

/// Those that show in the first frame, and whether there are other frames.
pub fn instances(file: &DotVoxData) -> Result<(Vec<Instance>, bool), String> {
    let damaged = || "its scene is damaged; save it again".to_owned();
    let middle = |model: usize| {
        let size = file.models.get(model)?.size;
        Some((UVec3::new(size.x, size.y, size.z).min(UVec3::splat(256)) / 2).as_vec3())
    };
    if file.scenes.is_empty() {
        let on_floor = |middle: Vec3| Instance {
            model: 0,
            placement: Affine3A::from_translation(-middle.with_z(0.0)),
            name: None,
        };
        return Ok((Vec::from_iter(middle(0).map(on_floor)), file.models.len() > 1));
    }
    let (mut instances, mut has_frames, mut visits) = (Vec::new(), false, 0);
    let mut pending = vec![(0, Affine3A::IDENTITY, None::<Name>)];
    while let Some((node, above, name)) = pending.pop() {
        match file.scenes.get(node as usize).ok_or_else(damaged)? {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                let layer = file.layers.get(*layer_id as usize);
                if !is_hidden(attributes) && !layer.is_some_and(|layer| is_hidden(&layer.attributes)) {
                    let own = frames.first().map_or(Some(Affine3A::IDENTITY), transform).ok_or_else(damaged)?;
                    let own_name = attributes.get("_name").filter(|name| (1..256).contains(&name.len()));
                    pending.push((*child, above * own, own_name.map(|name| composed(name).into()).or(name)));
                    (has_frames, visits) = (has_frames || frames.len() > 1, visits + 1);
                }
            }
            SceneNode::Group { children, .. } => {
                pending.extend(children.iter().rev().take(MOST_VISITS + 1).map(|&child| (child, above, name.clone())));
                visits += children.len();
            }
            SceneNode::Shape { models, .. } => {
                let model = models.first().ok_or_else(damaged)?.model_id as usize;
                let placement = above * Affine3A::from_translation(-middle(model).ok_or_else(damaged)?);
                instances.push(Instance { model, placement, name });
                has_frames |= models.len() > 1;
            }
        }
        if visits > MOST_VISITS {
            return Err(format!(
                "its scene goes round in a circle, or past the limit of {MOST_VISITS} nodes; split it"
            ));
        }
    }
    Ok((instances, has_frames))
}

fn is_hidden(attributes: &Dict) -> bool {
    attributes.get("_hidden").is_some_and(|flag| flag == "1")
}

/// `Frame::orientation` panics on a byte that is no rotation.
fn transform(frame: &Frame) -> Option<Affine3A> {
    let bits: usize = frame.attributes.get("_r").map_or(Some(0b0100), |text| text.parse().ok())?;
    let (first, second) = (bits & 3, bits >> 2 & 3);
    if first == second || first.max(second) == 3 {
        return None;
    }
    let row = |row: usize, axis: usize| Vec3::AXES[axis] * if bits >> (4 + row) & 1 == 1 { -1.0 } else { 1.0 };
    let turn = Mat3::from_cols(row(0, first), row(1, second), row(2, 3 - first - second)).transpose();
    let shift = frame.position().map_or(Vec3::ZERO, |at| Vec3::new(at.x as f32, at.y as f32, at.z as f32));
    Some(Affine3A::from_mat3_translation(turn, shift))
}
