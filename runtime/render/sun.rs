//! Fits the sun's shadow map to the shadows that can be seen.

use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3};

use crate::frame::{Body, Frame};
use crate::mesh::Aabb;
use crate::world::camera::Axes;

/// Texels left free around the casters, for the filter and for snapping.
const BORDER: f32 = 6.0;

pub struct SunView {
    pub shadow_from_world: Mat4,
    /// The map's size in texels, and a texel's side in metres.
    pub size: [u32; 2],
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
        let is_sky =
            |body: &&Body| frame.drawables[body.drawable].submeshes.iter().all(|submesh| !submesh.material.fog);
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

        let texel = texel(frame, extent.x.max(extent.y));
        let size =
            (extent.truncate() / texel + 2.0 * BORDER).to_array().map(|side| (side as u32).next_multiple_of(128));
        // Whole texels that stay put in the world keep edges from crawling as the camera moves.
        let center = (low.midpoint(high).truncate() / texel).round() * texel;
        let depth_range = extent.z + 4.0 * BORDER * texel;
        let scale = (2.0 / (Vec2::from(size.map(|side| side as f32)) * texel)).extend(1.0 / depth_range);
        let origin = center.extend(low.z - 2.0 * BORDER * texel);
        let shadow_from_world = Mat4::from_scale(scale) * Mat4::from_translation(-origin) * Mat4::from(turn);
        Some(Self { shadow_from_world, size, texel, depth_range, distance, floor })
    }

    pub fn takes(&self, body: &Body) -> bool {
        !is_floor(body, self.floor)
    }
}

/// A level sheet under everything shades nothing, and leaving it out gives the map to what does.
fn is_floor(body: &Body, floor: f32) -> bool {
    body.bounds.max.y <= floor
}

/// Two texels to a pixel at the camera's target, or else as fine as the largest map allows.
fn texel(frame: &Frame, extent: f32) -> f32 {
    let camera = frame.camera;
    let largest: u32 = if frame.size[1] > 720 { 4096 } else { 2048 };
    let pixel = 2.0 * camera.half_view(camera.position.distance(camera.target), 1.0).y / frame.size[1] as f32;
    let wanted = (pixel * 0.4).max(extent / (largest as f32 - 2.0 * BORDER)).max(1e-6);
    // In steps, so that it seldom changes.
    libm::exp2f((libm::log2f(wanted) * 2.0).ceil() / 2.0)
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
