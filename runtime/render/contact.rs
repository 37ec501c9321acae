//! The part of the screen that each contact shadow can touch.

use bytemuck::{Pod, Zeroable};

use super::rectangle::Rectangle;
use crate::frame::{Caster, Frame};
use crate::mesh::Aabb;

/// How much light a shadow takes away right under its caster.
const DARKNESS: f32 = 0.5;

/// As `contact.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Patch {
    pub rectangle: Rectangle,
    disc: [f32; 4],
    fade: [f32; 4],
    caster: u32,
}

/// `first_body` is the number of the record of the frame's first body.
pub fn patches(frame: &Frame, first_body: u32) -> Vec<Patch> {
    if frame.contact_shadows.is_empty() {
        return Vec::new();
    }
    let clip_from_world = frame.camera.clip_from_world(frame.aspect());
    // A shadow can fall no lower than the lowest thing in view, which spares most of its pixels on level ground.
    let floor = frame.lowest();
    let patches = frame.contact_shadows.iter().filter_map(|shadow| {
        let bounds = shadow.bounds();
        Some(Patch {
            rectangle: Rectangle::around(
                Aabb::new(bounds.min.with_y(bounds.min.y.max(floor)), bounds.max),
                &clip_from_world,
            )?,
            disc: shadow.position.extend(shadow.radius).into(),
            fade: [DARKNESS * shadow.opacity, shadow.reach(), shadow.position.y + shadow.headroom, bounds.min.y],
            caster: match shadow.caster {
                Some(Caster::Body(body)) => first_body + body as u32,
                Some(Caster::Member(record)) => record,
                None => u32::MAX,
            },
        })
    });
    patches.collect()
}
