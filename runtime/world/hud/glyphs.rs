//! Glyphs as pixels. They are made when a picture first shows them, so a run with no window makes none.

use std::cell::RefCell;
use std::convert::Infallible;
use std::rc::Rc;

use cosmic_text::skrifa::outline::pen::PathElement;
use glam::DVec2;
use zeno::{Command, Fill, Join, Mask, Point, Stroke, Style};

use super::cache::Cache;
use super::layout::STEPS;
use crate::assets::typeface::{Cut, Typeface};

/// Ems from a glyph's origin. Only a damaged font reaches further.
const REACH: f32 = 16.0;
const MOST_PIXELS: u64 = 16 << 20;

/// How much of each pixel a glyph covers, in rows from the top.
#[derive(Default)]
pub struct Bitmap {
    /// From the glyph's origin on the baseline.
    pub left: i32,
    pub top: i32,
    width: u32,
    height: u32,
    coverage: Vec<u8>,
}

impl Bitmap {
    pub fn size(&self) -> DVec2 {
        DVec2::new(self.width.into(), self.height.into())
    }

    /// Of a pixel that it lies on when its top left is at `corner`.
    pub fn at(&self, corner: DVec2, x: u32, y: u32) -> u8 {
        let (column, row) = (i64::from(x) - corner.x as i64, i64::from(y) - corner.y as i64);
        self.coverage[(row * i64::from(self.width) + column) as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub glyph: u16,
    pub cut: Cut,
    /// How many [`STEPS`] it starts into its pixel.
    pub step: u8,
    /// Pixels by which it is grown, for an outline.
    pub growth: u32,
}

type Bitmaps = Cache<(u64, Key), Rc<Bitmap>, { 8 << 20 }>;

thread_local! {
    static BITMAPS: RefCell<Bitmaps> = RefCell::default();
}

pub fn bitmap(face: &Typeface, key: Key) -> Rc<Bitmap> {
    let make = |_: &_| {
        let bitmap = rasterise(face, key).unwrap_or_default();
        let bytes = size_of::<Bitmap>() + bitmap.coverage.len();
        Ok::<_, Infallible>((Rc::new(bitmap), bytes))
    };
    let Ok(bitmap) = BITMAPS.with_borrow_mut(|bitmaps| bitmaps.get((face.id, key), make));
    bitmap
}

fn rasterise(face: &Typeface, key: Key) -> Option<Bitmap> {
    if !cfg!(feature = "fonts") || key.cut.pixels() < 1.0 {
        return None;
    }
    let shift = f32::from(key.step) / STEPS as f32;
    let point = |x: f32, y: f32| Point::new(x + shift, -y);
    let command = |element| match element {
        PathElement::MoveTo { x, y } => Command::MoveTo(point(x, y)),
        PathElement::LineTo { x, y } => Command::LineTo(point(x, y)),
        PathElement::QuadTo { cx0, cy0, x, y } => Command::QuadTo(point(cx0, cy0), point(x, y)),
        PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
            Command::CurveTo(point(cx0, cy0), point(cx1, cy1), point(x, y))
        }
        PathElement::Close => Command::Close,
    };
    let path: Vec<Command> = face.outline(key.glyph, key.cut)?.into_iter().map(command).collect();
    let (bounds, growth) = (zeno::bounds(&path, Fill::NonZero, None), key.growth as f32);
    let edges = [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y];
    if path.is_empty() || !edges.iter().all(|edge| edge.abs() <= REACH * key.cut.pixels()) {
        return None;
    }
    let margin = Point::new(growth, growth);
    let (corner, end) = ((bounds.min - margin).floor(), (bounds.max + margin).ceil());
    let (width, height) = ((end.x - corner.x) as u32, (end.y - corner.y) as u32);
    if !(1..=MOST_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return None;
    }
    let render = |style: Style| Mask::new(&path).style(style).size(width, height).offset(corner * -1.0).render().0;
    let mut coverage = render(Fill::NonZero.into());
    if key.growth > 0 {
        let mut stroke = Stroke::new(2.0 * growth);
        stroke.join(if face.is_pixel_art { Join::Miter } else { Join::Round });
        coverage.iter_mut().zip(render(stroke.into())).for_each(|(inside, edge)| *inside = inside.saturating_add(edge));
    }
    if !key.cut.is_smooth {
        coverage.iter_mut().for_each(|share| *share = if *share >= 128 { 255 } else { 0 });
    }
    Some(Bitmap { left: corner.x as i32, top: corner.y as i32, width, height, coverage })
}
