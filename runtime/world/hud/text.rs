//! Breaking text into lines, and measuring them.

use glam::{DVec2, Vec2};

use crate::assets::color::Color;
use crate::assets::font::{CELL_HEIGHT, CELL_WIDTH, cells};
use crate::source::composed;

/// Which point of a line `x` is or, in wrapped text, where a line lies in the width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    /// Left, or right for a paragraph that reads from there.
    Start,
    Left,
    Center,
    Right,
}

impl Align {
    /// Where a line starts, given the room that it leaves.
    pub(super) fn offset(self, spare: f64) -> f64 {
        match self {
            Self::Start | Self::Left => 0.0,
            Self::Center => (spare / 2.0).floor(),
            Self::Right => spare.floor(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline {
    pub color: Color,
    /// In pixels. It grows with the text unless it is given.
    pub width: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    pub color: Color,
    pub scale: f32,
    /// Lines longer than this many pixels are wrapped.
    pub width: Option<f32>,
    /// Pixels from one line to the next, in place of the font's own.
    pub line_height: Option<f32>,
    pub align: Align,
    /// A copy below and to the right, which keeps text readable on any picture.
    pub shadow: Option<Color>,
    pub outline: Option<Outline>,
}

impl TextStyle {
    pub const fn plain(color: Color) -> Self {
        Self { color, scale: 1.0, width: None, line_height: None, align: Align::Left, shadow: None, outline: None }
    }

    /// The width and height of `text` as it would be written.
    pub fn measure(self, text: &str) -> Vec2 {
        self.size(&self.lines(&composed(text)))
    }

    /// `text` has its accents composed.
    pub fn lines(self, text: &str) -> Vec<&str> {
        let Some(width) = self.width.filter(|_| self.scale > 0.0) else { return text.split('\n').collect() };
        let width = if width.fract() == 0.0 { width } else { width.next_up() };
        let room = ((f64::from(width) / self.cell().x) as usize).max(1);
        let mut lines = Vec::new();
        for mut rest in text.split('\n') {
            loop {
                let (line, after) = first_line(rest, room);
                lines.push(line);
                rest = after;
                if rest.is_empty() {
                    break;
                }
            }
        }
        lines
    }

    pub(super) fn size(self, lines: &[&str]) -> Vec2 {
        let longest = lines.iter().map(|line| cells(line).count()).max().unwrap_or(0);
        let height = self.line_height.map_or(self.cell().y, f64::from);
        DVec2::new(longest as f64 * self.cell().x, lines.len() as f64 * height).ceil().as_vec2()
    }

    /// Where a line starts, from the point at which the text is written.
    pub(super) fn offset(self, line: &str, row: usize) -> Vec2 {
        let spare = f64::from(self.width.unwrap_or(0.0)) - cells(line).count() as f64 * self.cell().x;
        let own = CELL_HEIGHT as f32 * self.scale;
        let height = self.line_height.unwrap_or(own);
        Vec2::new(self.align.offset(spare) as f32, (row as f32 * height + (height - own) / 2.0).floor())
    }

    /// Its multiples are exact, so measuring and wrapping agree. A scale such as 1.1 is rounded down, or five letters
    /// would be a hair over their 33 pixels.
    fn cell(self) -> DVec2 {
        let scale = if self.scale.fract() == 0.0 { self.scale } else { self.scale.next_down() };
        DVec2::new(CELL_WIDTH as f64, CELL_HEIGHT as f64) * f64::from(scale)
    }
}

/// Breaks at the last space that fits, or within a word that is longer than the line.
fn first_line(text: &str, room: usize) -> (&str, &str) {
    let mut seen =
        text.char_indices().filter(|&(at, character)| cells(&text[at..at + character.len_utf8()]).count() > 0);
    let Some((end, first_over)) = seen.nth(room) else { return (text, "") };
    let space = text[..end + first_over.len_utf8()].rfind(' ').filter(|&space| !text[..space].trim().is_empty());
    let (line, rest) = text.split_at(space.unwrap_or(end));
    (line.trim_end_matches([' ', '\r']), rest.trim_start_matches([' ', '\r']))
}
