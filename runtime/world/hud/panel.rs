//! A picture stretched over a box with its border kept: a nine-slice.

use glam::Vec2;

use super::{Hud, TexturedRect};

impl Hud {
    /// `border` is the left, top, right and bottom in texels, which leave a middle. Each texel of it takes `scale`
    /// pixels, or fewer in a box that is too small.
    pub fn panel(&mut self, whole: &TexturedRect, border: [u32; 4], scale: f32) {
        let [columns, rows] = [0, 1].map(|axis| {
            let (near, far, length) = (border[axis], border[axis + 2], whole.source[axis + 2]);
            let (start, size) = (whole.corner[axis].floor(), whole.size[axis].round());
            let scale = scale.min(size / (near + far).max(1) as f32);
            let first = (near as f32 * scale).round();
            let pixels = [0.0, first, (size - (far as f32 * scale).round()).max(first), size];
            let texels = [0, near, length - far, length];
            [0, 1, 2].map(|i| (texels[i], texels[i + 1] - texels[i], start + pixels[i], pixels[i + 1] - pixels[i]))
        });
        for (v, high, y, height) in rows {
            for (u, wide, x, width) in columns {
                if wide > 0 && high > 0 && width > 0.0 && height > 0.0 {
                    let (corner, size) = (Vec2::new(x, y), Vec2::new(width, height));
                    self.image(TexturedRect { source: [u, v, wide, high], corner, size, ..whole.clone() });
                }
            }
        }
    }
}
