//! Fits the sun's shadow maps to the shadows that can be seen.

use glam::{Affine3A, Mat3, Mat4, UVec2, Vec3};
use smallvec::SmallVec;

use crate::frame::{Body, Cascade, Frame, MOST_CASCADES, next_step};
use crate::mesh::Aabb;
use crate::world::camera::Axes;

/// Texels left free around the casters, for the filter and for snapping.
const BORDER: f32 = 6.0;
/// A map's edges lie on a grid of this many texels, so that it stays as it is while the camera moves a little.
const GRID: f32 = 128.0;
/// The most texels along a cascade's side.
const CASCADE_SIDE: u32 = 2048;

/// A map for each cascade, side by side in one atlas.
pub struct ShadowMaps {
    /// Into the light's space, where it travels along +Z.
    pub turn: Affine3A,
    /// Each cascade's far end, and its map if any shadow falls there.
    pub maps: SmallVec<[(f32, Option<ShadowMap>); MOST_CASCADES]>,
    pub size: [u32; 2],
    pub distance: f32,
    floor: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct ShadowMap {
    /// From the light's space to the map's clip space: `(point - origin) * scale`.
    pub origin: Vec3,
    pub scale: Vec3,
    /// In the atlas, in texels.
    pub corner: UVec2,
    pub size: UVec2,
    /// A texel's side in metres.
    pub texel: f32,
}

impl ShadowMaps {
    /// `None` when no shadow can be seen. No side of a texture may pass `largest`.
    pub fn fit(frame: &Frame, largest: u32) -> Option<Self> {
        let distance = frame.shadow_distance(&frame.camera)?;
        let axes = Axes::looking(frame.environment.sun.direction.as_dvec3());
        let turn = Affine3A::from_mat3(Mat3::from_cols(axes.right, axes.up, axes.forward).transpose());
        let bodies = || frame.bodies.iter().filter(|body| !is_sky(frame, body));
        let crowd = frame.crowd.as_ref().map(|crowd| &*crowd.groups);
        let seen = bodies().filter(|body| body.seen).fold(Aabb::EMPTY, |all, body| all.union(body.bounds));
        let floor = crowd.map_or(seen.min.y, |crowd| seen.min.y.min(crowd.lowest + 0.01));
        let seen = crowd.map_or(seen, |crowd| seen.union(crowd.seen));
        let casters = bodies().filter(|body| !is_floor(body, floor)).map(|body| body.bounds);
        let casters: Vec<Aabb> =
            casters.chain(crowd.map(|crowd| crowd.bounds)).map(|own| own.transformed(&turn)).collect();

        let side = CASCADE_SIDE.min(largest / 2);
        let fit = |cascade: &Cascade| {
            let depths = [cascade.near.max(frame.camera.near), cascade.far.min(distance)];
            let view = Aabb::around(view_between(frame, depths, seen).map(|point| turn.transform_point3(point)));
            let receivers = seen.transformed(&turn);
            let wanted = Aabb::new(view.min.max(receivers.min).with_z(f32::NEG_INFINITY), view.max.min(receivers.max));
            let is_whole = cascade.radius.is_infinite();
            let near = casters.iter().filter(|caster| is_whole || caster.overlaps(wanted));
            let casters = near.fold(Aabb::EMPTY, |all, &caster| all.union(caster));
            let bounds = Aabb::new(casters.min.max(wanted.min), casters.max.min(wanted.max).with_z(wanted.max.z));
            let extent = (bounds.max - bounds.min).truncate().max_element();
            let texel = match is_whole {
                true => whole_texel(frame, extent, largest),
                false => cascade_texel(frame, cascade, extent, side),
            };
            (cascade.far, ShadowMap::around(bounds, texel).filter(|_| depths[0] < depths[1]))
        };
        let mut maps: SmallVec<[_; MOST_CASCADES]> = frame.cascades(&frame.camera).iter().map(fit).collect();
        let mut size = maps.iter().find_map(|(_, map)| *map)?.size;
        if maps.len() > 1 {
            size = UVec2::splat(2 * side);
            for (number, map) in (0..).zip(&mut maps).filter_map(|(number, (_, map))| Some((number, map.as_mut()?))) {
                map.corner = UVec2::new(number % 2, number / 2) * side;
                map.size = map.size.min(UVec2::splat(side));
            }
        }
        Some(Self { turn, maps, size: size.into(), distance, floor })
    }

    /// In the light's space, if the body casts a shadow.
    pub fn caster_bounds(&self, frame: &Frame, body: &Body) -> Option<Aabb> {
        // What swings between two ticks can leave the box round both.
        let margin = if body.has_moved { 0.25 * body.bounds.size().max_element() } else { 0.0 };
        let bounds = Aabb::new(body.bounds.min - margin, body.bounds.max + margin);
        (!is_floor(body, self.floor) && !is_sky(frame, body)).then(|| bounds.transformed(&self.turn))
    }

    pub fn clip_from_world(&self, map: &ShadowMap) -> Mat4 {
        Mat4::from_scale(map.scale) * Mat4::from_translation(-map.origin) * Mat4::from(self.turn)
    }
}

impl ShadowMap {
    /// `bounds` is in the light's space.
    fn around(bounds: Aabb, texel: f32) -> Option<Self> {
        let extent = bounds.max - bounds.min;
        if !(extent.is_finite() && extent.min_element() >= 0.0) {
            return None;
        }
        // Whole texels that stay put in the world keep edges from crawling as the camera moves.
        let border = Vec3::new(BORDER, BORDER, 2.0 * BORDER);
        let low = ((bounds.min / texel - border) / GRID).floor() * GRID;
        let texels = (((bounds.max / texel + border) / GRID).ceil() * GRID - low).max(Vec3::splat(GRID));
        Some(Self {
            origin: (low + texels.with_z(0.0) / 2.0) * texel,
            scale: Vec3::new(2.0, 2.0, 1.0) / (texels * texel),
            corner: UVec2::ZERO,
            size: texels.truncate().as_uvec2(),
            texel,
        })
    }
}

fn is_sky(frame: &Frame, body: &Body) -> bool {
    frame.drawables[body.drawable].submeshes.iter().all(|submesh| !submesh.material.fog)
}

/// A level sheet under everything shades nothing, and leaving it out gives the map to what does.
fn is_floor(body: &Body, floor: f32) -> bool {
    body.bounds.max.y <= floor
}

fn pixel_at(frame: &Frame, depth: f32) -> f32 {
    2.0 * frame.camera.half_view(depth, 1.0).y / frame.size[1] as f32
}

/// Two texels to a pixel at the camera's target, or else as fine as the largest map allows.
fn whole_texel(frame: &Frame, extent: f32, largest: u32) -> f32 {
    let largest = (largest - GRID as u32).min(if frame.size[1] > 720 { 4096 } else { 2048 });
    let pixel = pixel_at(frame, frame.camera.position.distance(frame.camera.target));
    // In steps, so that it seldom changes.
    next_step((pixel * 0.4).max(extent / (largest as f32 - 2.0 * BORDER)).max(1e-6), 2.0)
}

/// As a rule it depends on neither where the camera is nor what it sees. But a narrow lens sees a thin slice of the
/// cascade's sphere, and then it goes by the `extent` of that, in steps.
fn cascade_texel(frame: &Frame, cascade: &Cascade, extent: f32, side: u32) -> f32 {
    let (wanted, texels) =
        (next_step(0.4 * pixel_at(frame, cascade.far / 2.0), 2.0), side as f32 - GRID - 3.0 * BORDER);
    let steady = 2.0 * cascade.radius / texels;
    let is_narrow = frame.camera.half_view(cascade.far, frame.aspect()).length() < cascade.radius / 2.0;
    wanted.max(if is_narrow { next_step(extent.max(1e-6) / texels, 1.0).min(steady) } else { steady })
}

/// The corners of the part of the view that is between two depths, and between the heights of `bounds`.
fn view_between(frame: &Frame, depths: [f32; 2], bounds: Aabb) -> impl Iterator<Item = Vec3> {
    let [near, far] = depths.map(|depth| frame.camera.corners_at(depth, frame.aspect()));
    let edges =
        (0..4).flat_map(move |at| [(near[at], far[at]), (near[at], near[(at + 1) % 4]), (far[at], far[(at + 1) % 4])]);
    let inside = edges.filter(move |(a, b)| a.y.max(b.y) >= bounds.min.y && a.y.min(b.y) <= bounds.max.y);
    inside.flat_map(move |(a, b)| {
        [(a, b), (b, a)].map(|(end, other)| match end.y.max(bounds.min.y).min(bounds.max.y) {
            height if height == end.y => end,
            height => end.lerp(other, (height - end.y) / (other.y - end.y)),
        })
    })
}
