//! Where the lines of a laid-out text go, and painting them.

use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::glyphs::{self, Bitmap, Key};
use super::layout::{Glyph, Layout, STEPS};
use super::paint::{Canvas, whole};
use super::spans::Colors;
use super::text::{Align, TextStyle};

/// Ems from its origin within which a glyph is taken to lie, to skip those that are out of the picture.
const NEAR: DVec2 = DVec2::new(12.0, 3.0);

/// Text in a cart's fonts. The style's scale is in the layout's size already.
#[derive(Clone, Debug, PartialEq)]
pub struct Shaped {
    pub layout: Arc<Layout>,
    pub colors: Colors,
    pub style: TextStyle,
}

impl Shaped {
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.layout.width as f32, (self.layout.lines.len() as f64 * self.rows().1).ceil() as f32)
    }

    /// How far the first baseline is from the top, and each from the next. Fallbacks don't move them.
    fn rows(&self) -> (f64, f64) {
        let (face, size) = (&self.layout.faces[0], self.layout.cut.pixels());
        let [ascent, descent, gap] = [face.ascent, face.descent, face.line_gap].map(|ems| f64::from(ems * size));
        let height = self.style.line_height.map_or((ascent + descent + gap).round(), f64::from);
        (((height + ascent - descent) / 2.0).round(), height)
    }

    pub(super) fn paint(&self, canvas: &mut Canvas, corner: Vec2) {
        let (style, corner) = (self.style, whole(corner));
        let unit = (self.layout.cut.pixels() / 16.0).round().max(1.0);
        let growth = style.outline.map_or(0, |outline| outline.width.unwrap_or(unit as u32));
        let shadow = style.shadow.map(|color| (corner + f64::from(unit), color));
        for (corner, color) in shadow.into_iter().chain(style.outline.map(|outline| (corner, outline.color))) {
            self.visit(canvas, corner, growth, |canvas, at, bitmap, _| canvas.cover_bitmap(at, bitmap));
            canvas.fill_covered(color);
        }
        self.visit(canvas, corner, 0, |canvas, at, bitmap, glyph| {
            canvas.bitmap(at, bitmap, self.colors.at(glyph.byte as usize, style.color));
        });
    }

    /// Calls `draw` with each glyph that may show, and the place of its bitmap.
    fn visit(
        &self,
        canvas: &mut Canvas,
        corner: DVec2,
        growth: u32,
        draw: impl Fn(&mut Canvas, DVec2, &Bitmap, Glyph),
    ) {
        let (layout, (baseline, height)) = (&*self.layout, self.rows());
        let margin = NEAR * f64::from(layout.cut.pixels()) + f64::from(growth);
        let end = canvas.size() + margin;
        for (row, line) in layout.lines.iter().enumerate() {
            let (align, room) = match self.style.align {
                Align::Start if line.is_right_to_left => (Align::Right, layout.width as f32),
                align => (align, 0.0),
            };
            let spare = f64::from(self.style.width.unwrap_or(room)) - f64::from(line.width);
            let origin = corner + DVec2::new(align.offset(spare), baseline + (row as f64 * height).floor());
            for &glyph in &line.glyphs {
                let at = origin + DVec2::new(glyph.x.div_euclid(STEPS).into(), glyph.y.into());
                if at.cmpgt(-margin).all() && at.cmplt(end).all() {
                    let key = Key { glyph: glyph.id, cut: layout.cut, step: glyph.x.rem_euclid(STEPS) as u8, growth };
                    let bitmap = glyphs::bitmap(&layout.faces[usize::from(glyph.face)], key);
                    draw(canvas, at + DVec2::new(bitmap.left.into(), bitmap.top.into()), &bitmap, glyph);
                }
            }
        }
    }
}
