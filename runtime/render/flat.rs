//! The triangles of particles and trails, turned to the camera, and the ends of lines.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::assets::effects::particles::Shape;
use crate::frame::{Frame, Line, Ribbon, Sprite};
use crate::world::camera::{Axes, Camera};

/// A shape with no round edge.
const HARD: f32 = -1.0;

/// As `flat.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Corner {
    position: Vec3,
    color: [f32; 4],
    shape: [f32; 4],
}

impl Corner {
    pub fn line(line: &Line) -> [Self; 2] {
        let color = premultiplied(line.color.to_vec4(), false);
        [line.from, line.to].map(|position| Self { position, color, shape: [0.0, 0.0, HARD, 0.0] })
    }
}

fn premultiplied(color: Vec4, additive: bool) -> [f32; 4] {
    (color.truncate() * color.w).extend(if additive { 0.0 } else { color.w }).into()
}

fn quad([a, b, c, d]: [Corner; 4]) -> [Corner; 6] {
    [a, b, c, c, b, d]
}

pub struct Billboarder {
    camera: Camera,
    axes: Axes,
    /// The size of a pixel at a depth of one.
    pixel: f32,
}

impl Billboarder {
    pub fn new(frame: &Frame) -> Self {
        let pixel = 2.0 * frame.camera.half_view(1.0, 1.0).y / frame.size[1] as f32;
        Self { camera: frame.camera, axes: frame.camera.axes(), pixel }
    }

    pub fn depth(&self, point: Vec3) -> f32 {
        (point - self.camera.position).dot(self.axes.forward)
    }

    fn pixel_at(&self, point: Vec3) -> f32 {
        self.pixel * if self.camera.ortho { 1.0 } else { self.depth(point).max(self.camera.near) }
    }

    /// One too small to be sure of covering a pixel is drawn as a fainter pixel, so that it doesn't flicker.
    pub fn sprite(&self, sprite: &Sprite) -> [Corner; 6] {
        let pixel = self.pixel_at(sprite.position);
        let softness = match sprite.shape {
            _ if sprite.size < 1.5 * pixel => HARD,
            Shape::Square => HARD,
            Shape::Round => 0.0,
            Shape::Soft => 1.0,
        };
        let size = sprite.size.max(pixel);
        let color = premultiplied(sprite.color.with_w(sprite.color.w * sprite.size / size), sprite.additive);
        quad([(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, y)| {
            let position = sprite.position + (self.axes.right * x + self.axes.up * y) * (size / 2.0);
            Corner { position, color, shape: [x, y, softness, 1.0] }
        }))
    }

    /// The stretch of a ribbon from its point `first` to the next.
    pub fn stretch(&self, ribbon: &Ribbon, first: usize) -> [Corner; 6] {
        let edges = |number: usize| {
            let (point, points) = (ribbon.points[number], &ribbon.points);
            let along = points[number.saturating_sub(1)].position - points[(number + 1).min(points.len() - 1)].position;
            let seen_along = if self.camera.ortho { self.axes.forward } else { point.position - self.camera.position };
            let across =
                if point.across == Vec3::ZERO { along.cross(seen_along).normalize_or_zero() } else { point.across };
            let width = point.width.max(self.pixel_at(point.position));
            let color = premultiplied(point.color.with_w(point.color.w * point.width / width), ribbon.additive);
            [-0.5, 0.5].map(|side| Corner {
                position: point.position + across * width * side,
                color,
                shape: [0.0, 0.0, HARD, 1.0],
            })
        };
        let ([a, b], [c, d]) = (edges(first), edges(first + 1));
        quad([a, b, c, d])
    }
}
