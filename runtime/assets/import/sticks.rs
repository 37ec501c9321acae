//! The stick figure that a file with no mesh is drawn as.

use glam::{Affine3A, Vec2, Vec3};

use crate::anim::{Rig, Skeleton};
use crate::assets::color::Color;
use crate::assets::model::{Geometry, Joint, Section};
use crate::mesh::{Aabb, Vertex};

const LEFT: Color = Color::rgb(0x5aa9f0);
const RIGHT: Color = Color::rgb(0xf0825a);
const MIDDLE: Color = Color::rgb(0xece4d4);
/// A stick's greatest radius, as a share of the figure's size.
const THICKNESS: f32 = 0.028;
/// How far along a stick that is.
const BULGE: f32 = 0.2;

/// For a skeleton that was exported without its mesh. A camera on a node, or the like, is none.
pub fn placeholder(rig: &Rig) -> Geometry {
    let (skeleton, rest) = (&*rig.skeleton, rig.skeleton.rest_matrices());
    // What leads to a humanoid's hips, or lies beside them, is the scene around it.
    let body = rig.humanoid.as_ref().map(|humanoid| skeleton.below(humanoid.iter().map(|(_, bone)| bone)));
    let mut tips = vec![Vec::new(); skeleton.len()];
    for (bone, parent) in skeleton.bones().iter().enumerate().filter_map(|(at, bone)| Some((at, bone.parent?))) {
        let tip = Vec3::from(rest[bone].translation - rest[parent].translation);
        tips[parent].extend((tip != Vec3::ZERO && body.as_ref().is_none_or(|body| body[parent])).then_some(tip));
    }
    if tips.iter().filter(|tips| !tips.is_empty()).count() < 2 {
        tips.clear();
    }
    Geometry { is_placeholder: true, ..figure(skeleton, &tips) }
}

/// A spindle from each joint to each of its `tips`, which are along the model's axes at rest. Each bone's are one part,
/// with the bone's name.
pub fn figure(skeleton: &Skeleton, tips: &[Vec<Vec3>]) -> Geometry {
    let place = |bone: usize| Vec3::from(skeleton.rest_matrices()[bone].translation);
    let centre = tips.iter().position(|tips| !tips.is_empty()).map_or(Vec3::ZERO, place);
    let reached = tips.iter().enumerate().flat_map(|(bone, tips)| tips.iter().map(move |tip| place(bone) + *tip));
    let size = Aabb::around(reached.chain([centre])).size().max_element();

    let (mut vertices, mut sections) = (Vec::new(), Vec::new());
    for (bone, tips) in tips.iter().enumerate() {
        let first = vertices.len() as u32;
        for &tip in tips.iter().filter(|tip| tip.length() > 1e-4 * size) {
            let color = match (place(bone) + tip - centre).x {
                across if across > 0.03 * size => LEFT,
                across if across < -0.03 * size => RIGHT,
                _ => MIDDLE,
            };
            for [a, b, c] in spindle(tip, (THICKNESS * size.max(tip.length())).min(0.35 * tip.length())) {
                let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
                let vertex =
                    |corner| Vertex { color: color.0, ..Vertex::rigid(corner, normal, Vec2::ZERO, bone as u16) };
                vertices.extend([a, b, c].map(vertex));
            }
        }
        let (indices, name) = (first..vertices.len() as u32, Some(skeleton.bones()[bone].name.clone()));
        if !indices.is_empty() {
            sections.push(Section { indices, part: sections.len(), name, ..Section::default() });
        }
    }
    let followed = (0..tips.len())
        .map(|bone| Joint::new(Some(bone), Affine3A::from_mat3(skeleton.axes(bone).inward.into())))
        .collect();
    let indices = (0..vertices.len() as u32).collect();
    Geometry::new(vertices, indices, sections, followed)
}

/// Eight triangles from the origin to `tip`.
fn spindle(tip: Vec3, radius: f32) -> impl Iterator<Item = [Vec3; 3]> {
    let along = tip.normalize_or(Vec3::Y);
    let side = along.any_orthonormal_vector() * radius;
    let ring = [side, along.cross(side), -side, -along.cross(side)].map(|out| tip * BULGE + out);
    (0..4).map(move |at| (ring[at], ring[(at + 1) % 4])).flat_map(move |(a, b)| [[a, b, tip], [b, a, Vec3::ZERO]])
}
