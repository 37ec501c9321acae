//! Turns marks into pixels. Each is cut to the picture first, so no size or position costs more than the picture does.

use std::ops::Range;

use glam::{DVec2, Vec2};
use image::RgbaImage;

use super::{Hud, Mark, Stamp};
use crate::assets::color::Color;
use crate::assets::font::{CELL_HEIGHT, CELL_WIDTH, Glyph, cells};

impl Hud {
    /// `picture` is opaque, or else has its colours multiplied by its alpha, and is left that way.
    pub fn paint(&self, picture: &mut RgbaImage) {
        let mut canvas = Canvas { width: picture.width(), height: picture.height(), pixels: picture.as_chunks_mut().0 };
        for mark in &self.marks {
            match *mark {
                Mark::Rect { corner, size, color } => canvas.rect(corner.as_dvec2(), size.as_dvec2(), color),
                Mark::Line { from, to, color } => canvas.line(whole(from), whole(to), color),
                Mark::Circle { center, radius, color, filled } => {
                    canvas.circle(whole(center), radius.into(), color, filled);
                }
                Mark::Text { corner, ref line, color, scale } => canvas.text(whole(corner), line, color, scale.into()),
                Mark::Image(ref stamp) => canvas.stamp(stamp),
            }
        }
    }
}

fn whole(point: Vec2) -> DVec2 {
    point.as_dvec2().floor()
}

/// The pixels from one edge to the other, in either order, that are on a side of `length`.
fn span(from: f64, to: f64, length: u32) -> Range<u32> {
    (from.min(to).floor() as u32).min(length)..(from.max(to).floor() as u32).min(length)
}

fn times(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}

fn blend(below: &mut [u8; 4], Color([red, green, blue, alpha]): Color) {
    let (cover, through) = (u32::from(alpha), u32::from(255 - alpha));
    for (below, above) in below.iter_mut().zip([red, green, blue, 255]) {
        *below = ((u32::from(above) * cover + u32::from(*below) * through + 127) / 255) as u8;
    }
}

struct Canvas<'a> {
    width: u32,
    height: u32,
    pixels: &'a mut [[u8; 4]],
}

impl Canvas<'_> {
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

    fn text(&mut self, corner: DVec2, line: &str, color: Color, scale: f64) {
        let cell = DVec2::new(CELL_WIDTH as f64, CELL_HEIGHT as f64) * scale;
        if span(corner.y, corner.y + cell.y, self.height).is_empty() {
            return;
        }
        for (column, character) in cells(line).enumerate() {
            let left = corner.x + column as f64 * cell.x;
            if !span(left, left + cell.x, self.width).is_empty() {
                for (x, y) in Glyph::of(character).pixels() {
                    self.rect(
                        DVec2::new(left + x as f64 * scale, corner.y + y as f64 * scale),
                        DVec2::splat(scale),
                        color,
                    );
                }
            }
        }
    }

    fn stamp(&mut self, stamp: &Stamp) {
        let (corner, size) = (whole(stamp.corner), stamp.size.as_dvec2());
        let texel = |pixel: u32, axis: usize| {
            let length = stamp.source[axis + 2];
            let along =
                (((f64::from(pixel) + 0.5 - corner[axis]) / size[axis] * f64::from(length)) as u32).min(length - 1);
            stamp.source[axis] + if stamp.flip[axis] { length - 1 - along } else { along }
        };
        let columns = span(corner.x, corner.x + size.x, self.width);
        for y in span(corner.y, corner.y + size.y, self.height) {
            let v = texel(y, 1);
            for (x, pixel) in columns.clone().zip(self.row(y, columns.clone())) {
                let found = stamp.texture.image.get_pixel(texel(x, 0), v).0;
                blend(pixel, Color(std::array::from_fn(|channel| times(found[channel], stamp.tint.0[channel]))));
            }
        }
    }
}
