//! How the console's own screens look.

use std::rc::Rc;

use glam::{Vec2, vec2};

use super::cart_fonts::CartFonts;
use crate::assets::color::Color;
use crate::assets::font::{CELL_HEIGHT, CELL_WIDTH};
use crate::world::hud::{Align, Hud, TextStyle};

pub const INK: Color = Color::rgb(0x0e1118);
pub const PANEL: Color = INK.with_alpha(228);
pub const EDGE: Color = Color::rgb(0x343c4d);
pub const TEXT: Color = Color::rgb(0xece6d6);
pub const DIM: Color = Color::rgb(0x8d97aa);
pub const ACCENT: Color = Color::rgb(0xffb84d);
pub const COOL: Color = Color::rgb(0x6fd6e8);
pub const ALARM: Color = Color::rgb(0xff7266);

pub const CELL: Vec2 = vec2(CELL_WIDTH as f32, CELL_HEIGHT as f32);
/// From one line of a list to the next.
pub const ROW: f32 = CELL.y + 2.0;
pub const PAD: f32 = 6.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Area {
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { corner: vec2(x, y).floor(), size: vec2(width, height).floor().max(Vec2::ZERO) }
    }

    pub fn around(center: Vec2, size: Vec2) -> Self {
        let size = size.round().max(Vec2::ZERO);
        Self { corner: (center - size / 2.0).round(), size }
    }

    pub fn center(self) -> Vec2 {
        self.corner + self.size / 2.0
    }

    pub fn end(self) -> Vec2 {
        self.corner + self.size
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.corner).all() && point.cmplt(self.end()).all()
    }

    pub fn grown(self, by: f32) -> Self {
        Self { corner: self.corner - by, size: self.size + 2.0 * by }
    }
}

/// The layer over the whole window.
pub struct Canvas {
    pub hud: Hud,
    pub size: Vec2,
    pub(super) fonts: Option<Rc<CartFonts>>,
}

impl Canvas {
    pub fn new(size: Vec2) -> Self {
        Self { hud: Hud::default(), size, fonts: None }
    }

    /// Writes a line that may be the cart's or the player's own, in any script, and gives its width.
    pub fn line(&mut self, at: Vec2, text: &str, style: TextStyle) -> f32 {
        match self.fonts.as_ref().and_then(|fonts| fonts.shape(text, style)) {
            Some(shaped) => self.hud.shaped(at, shaped).x,
            None => self.hud.text(at.x, at.y, text, style).x,
        }
    }

    /// The width that [`Self::line`] would give.
    pub fn line_width(&self, text: &str, style: TextStyle) -> f32 {
        let shaped = self.fonts.as_ref().and_then(|fonts| fonts.shape(text, style));
        shaped.map_or_else(|| style.measure(text), |shaped| shaped.size()).x
    }

    pub fn fill(&mut self, area: Area, color: Color) {
        self.hud.rect(area.corner.x, area.corner.y, area.size.x, area.size.y, color);
    }

    /// A line just outside the area, without its corners.
    pub fn outline(&mut self, area: Area, color: Color) {
        let (corner, size, end) = (area.corner, area.size, area.end());
        [corner.y - 1.0, end.y].into_iter().for_each(|y| self.hud.rect(corner.x, y, size.x, 1.0, color));
        [corner.x - 1.0, end.x].into_iter().for_each(|x| self.hud.rect(x, corner.y, 1.0, size.y, color));
    }

    pub fn panel(&mut self, area: Area) {
        self.fill(area, PANEL);
        self.outline(area, EDGE);
    }

    /// With corners of at most this radius, and an edge just inside. No pixel is painted twice.
    pub fn rounded(&mut self, area: Area, radius: f32, fill: Color, edge_width: f32, edge: Color) {
        let radius = radius.min(area.size.min_element() / 2.0);
        // How far from the area's sides a row of the shape begins, if the shape is shrunk by `inset`.
        let indent = |row: f32, inset: f32| {
            let from_end = (row + 0.5).min(area.size.y - row - 0.5);
            let (rise, curve) = ((radius - from_end).max(0.0), (radius - inset).max(0.0));
            let across = (curve * curve - rise * rise).max(0.0).sqrt();
            (from_end > inset).then(|| (radius - across).round().max(inset))
        };
        for row in (0..area.size.y as u32).map(|row| row as f32) {
            let mut run = |from: f32, to: f32, color| {
                self.hud.rect(area.corner.x + from, area.corner.y + row, (to - from).max(0.0), 1.0, color);
            };
            let (outer, width) = (indent(row, 0.0).unwrap_or_default(), area.size.x);
            match indent(row, edge_width) {
                Some(inner) => {
                    run(outer, inner, edge);
                    run(inner, width - inner, fill);
                    run(width - inner, width - outer, edge);
                }
                None => run(outer, width - outer, edge),
            }
        }
    }

    pub fn write_centered(&mut self, area: Area, text: &str, color: Color, scale: f32) {
        // A cell's last column is blank, and capitals stand above its middle.
        let at = area.center() + vec2(0.5, 0.5 - CELL.y / 2.0) * scale;
        self.line(at, text, TextStyle { scale, align: Align::Center, ..TextStyle::plain(color) });
    }

    /// Gives the text's width.
    pub fn write(&mut self, at: Vec2, text: &str, color: Color) -> f32 {
        self.line(at, text, TextStyle::plain(color))
    }

    /// `at` is the point of the top edge that `align` names.
    pub fn write_aligned(&mut self, at: Vec2, text: &str, color: Color, align: Align) {
        self.hud.text(at.x, at.y, text, TextStyle { align, ..TextStyle::plain(color) });
    }

    /// Gives the text's height.
    pub fn write_wrapped(&mut self, at: Vec2, width: f32, text: &str, color: Color) -> f32 {
        self.hud.text(at.x, at.y, text, wrapped(width, color)).y
    }
}

pub fn wrapped(width: f32, color: Color) -> TextStyle {
    TextStyle { width: Some(width), ..TextStyle::plain(color) }
}

pub fn width_of(text: &str) -> f32 {
    TextStyle::plain(TEXT).measure(text).x
}

/// How many characters fit.
pub fn room_in(width: f32) -> usize {
    (width / CELL.x) as usize
}

/// One line of at most `room` characters. The middle goes, since the end is often what tells labels apart.
pub fn shortened(label: &str, room: usize) -> String {
    let characters: Vec<char> = label.chars().filter(|character| !character.is_control()).collect();
    if characters.len() <= room {
        return characters.into_iter().collect();
    }
    let kept = room.saturating_sub(1) / 2;
    characters[..kept].iter().chain(&['…']).chain(&characters[characters.len() - kept..]).collect()
}
