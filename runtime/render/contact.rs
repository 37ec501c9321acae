//! The part of the screen that each contact shadow can touch.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec4Swizzles};

use crate::frame::Frame;
use crate::mesh::Aabb;

/// How much light a shadow takes away right under its caster.
const DARKNESS: f32 = 0.5;

/// As `contact.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Patch {
    rectangle: [Vec2; 2],
    disc: [f32; 4],
    fade: [f32; 4],
    body: u32,
}

pub fn patches(frame: &Frame) -> Vec<Patch> {
    if frame.contact_shadows.is_empty() {
        return Vec::new();
    }
    let clip_from_world = frame.camera.clip_from_world(frame.aspect());
    // A shadow can fall no lower than the lowest thing in view, which spares most of its pixels on level ground.
    let floor = frame.lowest();
    let patches = frame.contact_shadows.iter().filter_map(|shadow| {
        let bounds = shadow.bounds();
        Some(Patch {
            rectangle: on_screen(Aabb::new(bounds.min.with_y(bounds.min.y.max(floor)), bounds.max), &clip_from_world)?,
            disc: shadow.position.extend(shadow.radius).into(),
            fade: [DARKNESS * shadow.opacity, shadow.reach(), shadow.position.y + shadow.headroom, bounds.min.y],
            body: shadow.body.map_or(u32::MAX, |body| body as u32),
        })
    });
    patches.collect()
}

/// The lowest and highest corners of a box's picture in clip space.
fn on_screen(bounds: Aabb, clip_from_world: &Mat4) -> Option<[Vec2; 2]> {
    let corners = bounds.corners().map(|corner| *clip_from_world * corner.extend(1.0));
    if bounds.is_empty() {
        return None;
    } else if corners.iter().any(|corner| corner.w <= 1e-6 || !corner.is_finite()) {
        return Some([Vec2::NEG_ONE, Vec2::ONE]);
    }
    let points = corners.map(|corner| corner.xy() / corner.w);
    let (low, high) =
        (points.into_iter().fold(Vec2::ONE, Vec2::min), points.into_iter().fold(Vec2::NEG_ONE, Vec2::max));
    Some([low.max(Vec2::NEG_ONE), high.min(Vec2::ONE)]).filter(|[low, high]| low.cmplt(*high).all())
}
