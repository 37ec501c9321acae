//! Fits the sun's shadow map to the shadows that can be seen.

use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3};

use crate::mesh::Aabb;
use crate::world::camera::Axes;
use crate::world::frame::{Body, Frame};

/// Texels left free around the casters, for the filter and for snapping.
const BORDER: f32 = 6.0;

pub struct SunView {
    pub shadow_from_world: Mat4,
    /// The map's side in texels, and a texel's in metres.
    pub side: u32,
    pub texel: f32,
    /// Metres from depth 0 to depth 1.
    pub depth_range: f32,
    pub distance: f32,
    floor: f32,
}

impl SunView {
    /// `None` when no shadow can be seen.
    pub fn fit(frame: &Frame) -> Option<Self> {
        let distance = frame.shadow_distance()?;
        let axes = Axes::looking(frame.environment.sun.direction.as_dvec3());
        let turn = Affine3A::from_mat3(Mat3::from_cols(axes.right, axes.up, axes.forward).transpose());
        let is_sky = |body: &&Body| frame.costumes[body.costume].sections.iter().all(|section| !section.material.fog);
        let bodies = || frame.bodies.iter().filter(|body| !is_sky(body));
        let seen = bodies().filter(|body| body.seen).fold(Aabb::EMPTY, |all, body| all.union(body.bounds));
        let floor = seen.min.y;
        let casters = bodies().filter(|body| !is_floor(body, floor));
        let casters = casters.fold(Aabb::EMPTY, |all, body| all.union(body.bounds.transformed(&turn)));
        let view = Aabb::around(view_between(frame, distance, seen).map(|point| turn.transform_point3(point)));
        let receivers = seen.transformed(&turn);
        let low = casters.min.max(view.min).max(receivers.min).with_z(casters.min.z);
        let high = casters.max.min(view.max).min(receivers.max).with_z(view.max.z.min(receivers.max.z));
        let extent = high - low;
        if !(extent.is_finite() && extent.min_element() >= 0.0) {
            return None;
        }

        let (side, texel) = resolution(frame, extent.x.max(extent.y));
        // Whole texels that stay put in the world keep edges from crawling as the camera moves.
        let center = (low.midpoint(high).truncate() / texel).round() * texel;
        let depth_range = extent.z + 4.0 * BORDER * texel;
        let scale = Vec2::splat(2.0 / (side as f32 * texel)).extend(1.0 / depth_range);
        let origin = center.extend(low.z - 2.0 * BORDER * texel);
        let shadow_from_world = Mat4::from_scale(scale) * Mat4::from_translation(-origin) * Mat4::from(turn);
        Some(Self { shadow_from_world, side, texel, depth_range, distance, floor })
    }

    pub fn takes(&self, body: &Body) -> bool {
        !is_floor(body, self.floor)
    }
}

/// A level sheet under everything shades nothing, and leaving it out gives the map to what does.
fn is_floor(body: &Body, floor: f32) -> bool {
    body.bounds.max.y <= floor
}

/// The smallest map that gives the camera's target two texels to a pixel, or else the largest.
fn resolution(frame: &Frame, extent: f32) -> (u32, f32) {
    let camera = frame.camera;
    let largest: u32 = if frame.size[1] > 720 { 4096 } else { 2048 };
    let pixel = 2.0 * camera.half_view(camera.position.distance(camera.target), 1.0).y / frame.size[1] as f32;
    let wanted = (pixel * 0.4).max(extent / (largest as f32 - 2.0 * BORDER)).max(1e-6);
    // In steps, so that it seldom changes.
    let texel = libm::exp2f((libm::log2f(wanted) * 2.0).ceil() / 2.0);
    (((extent / texel + 2.0 * BORDER) as u32).clamp(128, largest).next_power_of_two(), texel)
}

/// The corners of the part of the view that is within `distance`, and between the heights of `bounds`.
fn view_between(frame: &Frame, distance: f32, bounds: Aabb) -> impl Iterator<Item = Vec3> {
    let [near, far] = [frame.camera.near, distance].map(|depth| frame.camera.corners_at(depth, frame.aspect()));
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
