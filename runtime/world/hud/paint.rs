//! Turns marks into pixels. Each is cut to the picture first, so no size or position costs more than the picture does.

use std::ops::Range;

use glam::{DVec2, Vec2};
use image::RgbaImage;

use super::glyphs::Bitmap;
use super::{Hud, Mark, Run, TexturedRect};
use crate::assets::color::Color;
use crate::assets::font::{CELL_HEIGHT, CELL_WIDTH, Glyph, cells};

impl Hud {
    /// `picture` is opaque, or else has its colours multiplied by its alpha, and is left that way.
    pub fn paint(&self, picture: &mut RgbaImage) {
        let (width, height) = picture.dimensions();
        let pixels = picture.as_chunks_mut().0;
        let mut canvas = Canvas { width, height, pixels, coverage: Vec::new(), covered: None };
        for mark in &self.marks {
            match *mark {
                Mark::Rect { corner, size, color } => canvas.rect(corner.as_dvec2(), size.as_dvec2(), color),
                Mark::Line { from, to, color } => canvas.line(whole(from), whole(to), color),
                Mark::Circle { center, radius, color, filled } => {
                    canvas.circle(whole(center), radius.into(), color, filled);
                }
                Mark::Text(ref run) => canvas.text(run),
                Mark::Shaped { corner, ref text } => text.paint(&mut canvas, corner),
                Mark::Image(ref rect) => canvas.textured_rect(rect),
            }
        }
    }
}

pub fn whole(point: Vec2) -> DVec2 {
    point.as_dvec2().floor()
}

/// The pixels from one edge to the other, in either order, that are on a side of `length`.
fn span(from: f64, to: f64, length: u32) -> Range<u32> {
    (from.min(to).floor() as u32).min(length)..(from.max(to).floor() as u32).min(length)
}

pub fn times(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}

fn blend(below: &mut [u8; 4], Color([red, green, blue, alpha]): Color) {
    let (cover, through) = (u32::from(alpha), u32::from(255 - alpha));
    for (below, above) in below.iter_mut().zip([red, green, blue, 255]) {
        *below = ((u32::from(above) * cover + u32::from(*below) * through + 127) / 255) as u8;
    }
}

fn blend_share(below: &mut [u8; 4], color: Color, share: u8) {
    if share > 0 {
        blend(below, color.with_alpha(times(color.0[3], share)));
    }
}

pub struct Canvas<'a> {
    width: u32,
    height: u32,
    pixels: &'a mut [[u8; 4]],
    /// An outline is gathered here and blended once, so that a translucent one is even where its letters meet.
    coverage: Vec<u8>,
    /// The columns and rows of `coverage` that are in use.
    covered: Option<[Range<u32>; 2]>,
}

impl Canvas<'_> {
    pub fn size(&self) -> DVec2 {
        DVec2::new(self.width.into(), self.height.into())
    }

    fn row(&mut self, y: u32, columns: Range<u32>) -> &mut [[u8; 4]] {
        let start = y as usize * self.width as usize;
        &mut self.pixels[start + columns.start as usize..start + columns.end as usize]
    }

    fn rect(&mut self, corner: DVec2, size: DVec2, color: Color) {
        let columns = span(corner.x, corner.x + size.x, self.width);
        for y in span(corner.y, corner.y + size.y, self.height) {
            match self.row(y, columns.clone()) {
                row if color.0[3] == 255 => row.fill(color.0),
                row => row.iter_mut().for_each(|pixel| blend(pixel, color)),
            }
        }
    }

    fn line(&mut self, from: DVec2, to: DVec2, color: Color) {
        let along = to - from;
        let (long, side) = if along.x.abs() >= along.y.abs() { (0, self.width) } else { (1, self.height) };
        let slope = along / if along[long] == 0.0 { 1.0 } else { along[long] };
        let nearer = if from[long].abs() <= to[long].abs() { from } else { to };
        for step in span(from[long].min(to[long]), from[long].max(to[long]) + 1.0, side) {
            let mut at = (nearer + slope * (f64::from(step) - nearer[long]) + 0.5).floor();
            at[long] = step.into();
            self.rect(at, DVec2::ONE, color);
        }
    }

    /// The pixels whose centres are within `radius` and a half of the centre pixel's.
    fn circle(&mut self, center: DVec2, radius: f64, color: Color, filled: bool) {
        let reach = |rise: f64| {
            Some((radius + 0.5).powi(2) - rise * rise).filter(|&left| left > 0.0).map(|left| left.sqrt().floor())
        };
        for y in span(center.y - radius - 1.0, center.y + radius + 2.0, self.height).map(f64::from) {
            let rise = (y - center.y).abs();
            let Some(outer) = reach(rise) else { continue };
            // An outline leaves out what the next row outward also covers.
            let hollow = reach(rise + 1.0).filter(|_| !filled && outer > 0.0).map(|next| next.min(outer - 1.0));
            let mut run =
                |from: f64, to: f64| self.rect(DVec2::new(center.x + from, y), DVec2::new(to - from + 1.0, 1.0), color);
            match hollow {
                Some(inner) => {
                    [(-outer, -inner - 1.0), (inner + 1.0, outer)].into_iter().for_each(|(from, to)| run(from, to))
                }
                None => run(-outer, outer),
            }
        }
    }

    fn text(&mut self, run: &Run) {
        let (corner, scale, growth) = (whole(run.corner), f64::from(run.scale), f64::from(run.growth));
        let cell = DVec2::new(CELL_WIDTH as f64, CELL_HEIGHT as f64) * scale;
        if span(corner.y - growth, corner.y + cell.y + growth, self.height).is_empty() {
            return;
        }
        for (column, character) in (run.column..).zip(cells(&run.text)) {
            let left = corner.x + f64::from(column) * cell.x;
            if !span(left - growth, left + cell.x + growth, self.width).is_empty() {
                for (x, y) in Glyph::of(character).pixels() {
                    let at = DVec2::new(left + x as f64 * scale, corner.y + y as f64 * scale);
                    match run.growth {
                        0 => self.rect(at, DVec2::splat(scale), run.color),
                        _ => self.cover(at - growth, DVec2::splat(scale + 2.0 * growth), |_, _| 255),
                    }
                }
            }
        }
        self.fill_covered(run.color);
    }

    /// The columns and rows of a box that are in the picture.
    fn clip(&self, corner: DVec2, size: DVec2) -> [Range<u32>; 2] {
        [span(corner.x, corner.x + size.x, self.width), span(corner.y, corner.y + size.y, self.height)]
    }

    pub fn bitmap(&mut self, corner: DVec2, bitmap: &Bitmap, color: Color) {
        let [columns, rows] = self.clip(corner, bitmap.size());
        for y in rows {
            for (x, pixel) in columns.clone().zip(self.row(y, columns.clone())) {
                blend_share(pixel, color, bitmap.at(corner, x, y));
            }
        }
    }

    pub fn cover_bitmap(&mut self, corner: DVec2, bitmap: &Bitmap) {
        self.cover(corner, bitmap.size(), |x, y| bitmap.at(corner, x, y));
    }

    fn cover(&mut self, corner: DVec2, size: DVec2, share: impl Fn(u32, u32) -> u8) {
        let [columns, rows] = self.clip(corner, size);
        self.coverage.resize(self.pixels.len(), 0);
        for y in rows.clone() {
            for x in columns.clone() {
                let covered = &mut self.coverage[y as usize * self.width as usize + x as usize];
                *covered = share(x, y).max(*covered);
            }
        }
        let both = |a: Range<u32>, b: Range<u32>| a.start.min(b.start)..a.end.max(b.end);
        self.covered = Some(match self.covered.take() {
            Some([across, down]) => [both(across, columns), both(down, rows)],
            None => [columns, rows],
        });
    }

    pub fn fill_covered(&mut self, color: Color) {
        let Some([columns, rows]) = self.covered.take() else { return };
        for start in rows.map(|y| y as usize * self.width as usize) {
            for index in columns.clone().map(|x| start + x as usize) {
                blend_share(&mut self.pixels[index], color, std::mem::take(&mut self.coverage[index]));
            }
        }
    }

    fn textured_rect(&mut self, rect: &TexturedRect) {
        let (corner, size) = (whole(rect.corner), rect.size.as_dvec2());
        let texel = |pixel: u32, axis: usize| {
            let length = rect.source[axis + 2];
            let along =
                (((f64::from(pixel) + 0.5 - corner[axis]) / size[axis] * f64::from(length)) as u32).min(length - 1);
            rect.source[axis] + if rect.flip[axis] { length - 1 - along } else { along }
        };
        let columns = span(corner.x, corner.x + size.x, self.width);
        for y in span(corner.y, corner.y + size.y, self.height) {
            let v = texel(y, 1);
            for (x, pixel) in columns.clone().zip(self.row(y, columns.clone())) {
                let found = rect.texture.image.get_pixel(texel(x, 0), v).0;
                blend(pixel, Color(std::array::from_fn(|channel| times(found[channel], rect.tint.0[channel]))));
            }
        }
    }
}
