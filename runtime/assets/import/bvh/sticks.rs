//! The stick figure that a capture is drawn as.

use glam::{Affine3A, Vec2, Vec3};

use super::hierarchy::Joint;
use crate::anim::Skeleton;
use crate::assets::color::Color;
use crate::assets::model::{self, Geometry, Section};
use crate::mesh::{Aabb, Vertex};

const LEFT: Color = Color::rgb(0x5aa9f0);
const RIGHT: Color = Color::rgb(0xf0825a);
const MIDDLE: Color = Color::rgb(0xece4d4);
/// A stick's greatest radius, as a share of the figure's size.
const THICKNESS: f32 = 0.028;
/// How far along a stick that is.
const BULGE: f32 = 0.2;

/// A spindle from each joint to each of its children and end sites. Each bone's are one part, with the bone's name.
pub fn figure(joints: &[Joint], skeleton: &Skeleton) -> Geometry {
    let place = |bone: usize| Vec3::from(skeleton.rest_matrices()[bone].translation);
    let mut tips: Vec<Vec<Vec3>> = joints.iter().map(|joint| joint.ends.iter().take(8).copied().collect()).collect();
    joints.iter().filter_map(|joint| Some((joint.parent?, joint.offset))).for_each(|(bone, tip)| tips[bone].push(tip));
    let reached = tips.iter().enumerate().flat_map(|(bone, tips)| tips.iter().map(move |tip| place(bone) + *tip));
    let size = Aabb::around(reached.chain([place(0)])).size().max_element();
    if size <= 0.0 {
        tips[0].push(Vec3::Y);
    }

    let (mut vertices, mut sections) = (Vec::new(), Vec::new());
    for (bone, tips) in tips.iter().enumerate() {
        let first = vertices.len() as u32;
        for &tip in tips.iter().filter(|tip| tip.length() > 1e-4 * size) {
            let color = match (place(bone) + tip - place(0)).x {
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
    let followed = (0..joints.len()).map(|bone| model::Joint::new(Some(bone), Affine3A::IDENTITY)).collect();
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
