//! The 2D layer over a frame: a list of marks, painted in order. Positions are pixels from the top left.
//!
//! It is painted on the CPU, so it is the same on every machine and can label any picture.

mod paint;
#[cfg(test)]
mod tests;
mod text;

use std::sync::Arc;

use glam::Vec2;

pub use text::{Align, TextStyle};

use crate::assets::color::Color;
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
    Text { corner: Vec2, line: Box<str>, color: Color, scale: f32 },
    Image(Box<Stamp>),
}

/// A piece of a texture, stretched over a rectangle.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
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

    pub fn image(&mut self, stamp: Stamp) {
        self.push(Mark::Image(Box::new(stamp)));
    }

    /// Writes text, and gives its width and height.
    pub fn text(&mut self, x: f32, y: f32, text: &str, style: TextStyle) -> Vec2 {
        let text = composed(text);
        self.texts.push((&*text).into());
        let lines = style.lines(&text);
        for (row, line) in lines.iter().enumerate() {
            let corner = Vec2::new(x, y).floor() + style.offset(line, row);
            let shadow = style.shadow.map(|color| (corner + style.scale.ceil(), color));
            for (corner, color) in shadow.into_iter().chain([(corner, style.color)]) {
                self.weight += line.len();
                self.push(Mark::Text { corner, line: (*line).into(), color, scale: style.scale });
            }
        }
        style.size(&lines)
    }

    fn push(&mut self, mark: Mark) {
        self.weight += 1;
        self.marks.push(mark);
    }
}
