//! The 2D layer over a frame: a list of marks, painted in order. Positions are pixels from the top left.
//!
//! It is painted on the CPU, so it is the same on every machine and can label any picture.

mod breaks;
mod cache;
mod glyphs;
mod layout;
mod paint;
mod panel;
mod shaped;
mod spans;
#[cfg(test)]
mod tests;
mod text;
mod typesetter;

use std::sync::Arc;

use glam::Vec2;

pub use shaped::Shaped;
use spans::Colors;
pub use spans::Spans;
pub use text::{Align, Outline, TextStyle};
pub use typesetter::{FontChoice, Typesetter};

use crate::assets::color::Color;
use crate::assets::font::cells;
use crate::assets::texture::Texture;
use crate::source::composed;

/// A cart may make this many marks in a tick; each character of text counts as one.
pub const MOST_MARKS: usize = 1_000_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hud {
    marks: Vec<Mark>,
    weight: usize,
    /// Each text as it was given, for scenarios.
    texts: Vec<Box<str>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Mark {
    Rect { corner: Vec2, size: Vec2, color: Color },
    Line { from: Vec2, to: Vec2, color: Color },
    Circle { center: Vec2, radius: f32, color: Color, filled: bool },
    Text(Run),
    Shaped { corner: Vec2, text: Box<Shaped> },
    Image(Box<TexturedRect>),
}

/// A line of the built-in font, or a piece of one, in one colour.
#[derive(Clone, Debug, PartialEq)]
struct Run {
    /// The line's.
    corner: Vec2,
    /// The cells of the line before it.
    column: u32,
    text: Box<str>,
    color: Color,
    scale: f32,
    /// Pixels by which it is grown, for an outline.
    growth: u32,
}

/// A piece of a texture, stretched over a rectangle.
#[derive(Clone, Debug, PartialEq)]
pub struct TexturedRect {
    pub texture: Arc<Texture>,
    /// The piece's left, top, width and height, in texels.
    pub source: [u32; 4],
    pub corner: Vec2,
    pub size: Vec2,
    pub tint: Color,
    /// Across, and up and down.
    pub flip: [bool; 2],
}

impl Hud {
    pub fn clear(&mut self) {
        self.marks.clear();
        self.texts.clear();
        self.weight = 0;
    }

    pub fn is_empty(&self) -> bool {
        self.marks.is_empty()
    }

    /// How much has been drawn, to hold against [`MOST_MARKS`].
    pub fn weight(&self) -> usize {
        self.weight
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(|text| &**text)
    }

    pub fn rect(&mut self, x: f32, y: f32, width: f32, height: f32, color: Color) {
        self.push(Mark::Rect { corner: Vec2::new(x, y), size: Vec2::new(width, height), color });
    }

    /// Both ends are drawn.
    pub fn line(&mut self, from: Vec2, to: Vec2, color: Color) {
        self.push(Mark::Line { from, to, color });
    }

    pub fn circle(&mut self, center: Vec2, radius: f32, color: Color, filled: bool) {
        self.push(Mark::Circle { center, radius, color, filled });
    }

    pub fn image(&mut self, rect: TexturedRect) {
        self.push(Mark::Image(Box::new(rect)));
    }

    /// Writes text, and gives its width and height.
    pub fn text(&mut self, x: f32, y: f32, text: &str, style: TextStyle) -> Vec2 {
        self.spans(Vec2::new(x, y), &composed(text), &Colors::default(), style)
    }

    /// Writes text in the built-in font, with its accents composed, and gives its width and height.
    pub fn spans(&mut self, corner: Vec2, text: &str, colors: &Colors, style: TextStyle) -> Vec2 {
        self.texts.push(text.into());
        let (lines, unit) = (style.lines(text), style.scale.ceil());
        let placed = || lines.iter().enumerate().map(|(row, line)| (corner.floor() + style.offset(line, row), *line));
        let mut run = |corner, column, text: &str, color, growth| {
            self.weight += text.len();
            self.push(Mark::Text(Run { corner, column, text: text.into(), color, scale: style.scale, growth }));
        };
        let growth = style.outline.map_or(0, |outline| outline.width.unwrap_or(unit as u32));
        let shadow = style.shadow.map(|color| (unit, color));
        for (shift, color) in shadow.into_iter().chain(style.outline.map(|outline| (0.0, outline.color))) {
            placed().for_each(|(corner, line)| run(corner + shift, 0, line, color, growth));
        }
        for (corner, line) in placed() {
            let mut column = 0;
            for (piece, color) in colors.runs(line, line.as_ptr().addr() - text.as_ptr().addr(), style.color) {
                run(corner, column, piece, color, 0);
                column += cells(piece).count() as u32;
            }
        }
        style.size(&lines)
    }

    /// Writes text in a cart's fonts, and gives its width and height.
    pub fn shaped(&mut self, corner: Vec2, text: Shaped) -> Vec2 {
        let size = text.size();
        self.texts.push(text.layout.text.clone());
        self.weight += text.layout.text.len();
        self.push(Mark::Shaped { corner, text: Box::new(text) });
        size
    }

    fn push(&mut self, mark: Mark) {
        self.weight += 1;
        self.marks.push(mark);
    }
}
