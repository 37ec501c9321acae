//! Parts of the picture, so that a pass can leave the rest alone.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec4Swizzles};

use crate::mesh::Aabb;

/// Its lowest and highest corners, in clip space.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Rectangle {
    low: Vec2,
    high: Vec2,
}

impl Rectangle {
    pub const ALL: Self = Self { low: Vec2::NEG_ONE, high: Vec2::ONE };

    /// Round a box's picture, if any of that is in view.
    pub fn around(bounds: Aabb, clip_from_world: &Mat4) -> Option<Self> {
        let corners = bounds.corners().map(|corner| *clip_from_world * corner.extend(1.0));
        if bounds.is_empty() {
            return None;
        } else if corners.iter().any(|corner| corner.w <= 1e-6 || !corner.is_finite()) {
            return Some(Self::ALL);
        }
        let points = corners.map(|corner| corner.xy() / corner.w);
        let low = points.into_iter().fold(Vec2::ONE, Vec2::min).max(Vec2::NEG_ONE);
        let high = points.into_iter().fold(Vec2::NEG_ONE, Vec2::max).min(Vec2::ONE);
        low.cmplt(high).all().then_some(Self { low, high })
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }

    /// Larger on each side by some pixels of a picture of this size.
    pub fn widened(self, pixels: f32, size: [u32; 2]) -> Self {
        let margin = 2.0 * pixels / UVec2::from(size).as_vec2();
        Self { low: self.low - margin, high: self.high + margin }
    }

    /// Keeps a pass to the pixels that it touches, in a target of this size.
    pub fn clip(self, pass: &mut wgpu::RenderPass, size: [u32; 2]) {
        let size = UVec2::from(size);
        let pixel = |x: f32, y: f32| Vec2::new(1.0 + x, 1.0 - y) / 2.0 * size.as_vec2();
        let first = pixel(self.low.x, self.high.y).as_uvec2().min(size - 1);
        let last = pixel(self.high.x, self.low.y).ceil().as_uvec2().clamp(first + 1, size);
        pass.set_scissor_rect(first.x, first.y, last.x - first.x, last.y - first.y);
    }
}
