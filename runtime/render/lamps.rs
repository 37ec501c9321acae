//! Lists, for each tile of the picture, the point lights that can reach it, so that a pixel tries only those.

use glam::{UVec2, Vec2, Vec3};

use super::table::Table;
use crate::assets::color::to_linear;
use crate::assets::scene::picture::Lighting;
use crate::frame::{Frame, Lamp};

const MOST_LAMPS: usize = 64;
const TILES_ALONG: u32 = 24;

/// As `lighting.wgsl` reads them: the address of the first tile's range of lamps, a tile's side, and those in a row.
pub fn add_tiles(frame: &Frame, lighting: Lighting, table: &mut Table) -> [u32; 3] {
    if frame.lamps.is_empty() {
        return [0; 3];
    }
    let (camera, size) = (&frame.camera, UVec2::from(frame.size));
    let side = size.max_element().div_ceil(TILES_ALONG).next_multiple_of(4);
    let tiles = size.map(|pixels| pixels.div_ceil(side));
    let (axes, half) = (camera.axes(), camera.half_view(1.0, frame.aspect()));
    // From a tile's middle to its corners, at a depth of one.
    let spread = (half * side as f32 / size.as_vec2()).length();
    let lamps: Vec<_> =
        nearest(frame).into_iter().take(MOST_LAMPS).map(|lamp| (lamp, packed(lamp, lighting))).collect();

    let mut ranges = Vec::new();
    for tile in (0..tiles.y).flat_map(|y| (0..tiles.x).map(move |x| Vec2::new(x as f32, y as f32))) {
        let across = ((tile + 0.5) * side as f32 / size.as_vec2() * 2.0 - 1.0) * half;
        let aside = axes.right * across.x - axes.up * across.y;
        let (origin, ray) = match camera.ortho {
            true => (camera.position + aside, axes.forward),
            false => (camera.position, (axes.forward + aside).normalize()),
        };
        let reaches = |lamp: &Lamp| {
            let offset = lamp.position - origin;
            let margin = spread * if camera.ortho { 1.0 } else { offset.dot(ray) + lamp.radius };
            offset.reject_from_normalized(ray).length() <= lamp.radius + margin
        };
        let first = table.end();
        lamps.iter().filter(|(lamp, _)| reaches(lamp)).for_each(|(_, packed)| _ = table.push(packed));
        ranges.push([first, table.end(), 0, 0]);
    }
    [table.push(&ranges), side, tiles.x]
}

/// Its centre and one over its radius squared, then its colour.
fn packed(lamp: &Lamp, lighting: Lighting) -> [glam::Vec4; 2] {
    let color = lamp.color.min(Vec3::splat(1e9));
    let color = if lighting == Lighting::Physical { color.map(to_linear) } else { color };
    [lamp.position.extend(lamp.radius.powi(-2)), color.extend(0.0)]
}

/// The lamps whose light comes closest to what the camera looks at are first.
fn nearest(frame: &Frame) -> Vec<&Lamp> {
    let mut lamps: Vec<&Lamp> = frame.lamps.iter().collect();
    let gap = |lamp: &Lamp| lamp.position.distance(frame.camera.target) - lamp.radius;
    lamps.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
    lamps
}
