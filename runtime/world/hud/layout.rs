//! Text in a cart's fonts, shaped and put in order by cosmic-text, which is shown no other font.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use cosmic_text::fontdb::{Database, FaceInfo, ID, Language, Source};
use cosmic_text::{Attrs, AttrsList, Family, FontSystem, Hinting, LayoutGlyph, ShapeLine, Shaping, Weight, Wrap};

use super::breaks;
use super::spans::tidy;
use crate::assets::typeface::{Cut, Typeface};

/// Finding fallbacks takes time with the square of a word's length.
pub const LONGEST_TEXT: usize = 32_768;
/// A glyph can start at this many places within a pixel.
pub const STEPS: i32 = 4;
const TAB_SPACES: u16 = 4;
/// What is left of a pixel by rounding counts as nothing, so that text fits the width that it measures.
const HAIR: f32 = 1.0 / 64.0;

/// A font, then its fallbacks.
pub type Faces = Arc<[Arc<Typeface>]>;

#[derive(Debug, PartialEq, Eq)]
pub struct Layout {
    pub text: Box<str>,
    pub faces: Faces,
    pub cut: Cut,
    pub lines: Vec<Line>,
    /// That of the longest line.
    pub width: u32,
    /// The characters that no font has.
    pub missing: Vec<char>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub bytes: Range<usize>,
    pub width: u32,
    pub is_right_to_left: bool,
    pub glyphs: Vec<Glyph>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph {
    /// Which of the layout's faces.
    pub face: u16,
    pub id: u16,
    /// In [`STEPS`] from the line's left.
    pub x: i32,
    /// Pixels below the baseline.
    pub y: i32,
    /// Where its character is in the text.
    pub byte: u32,
}

impl Layout {
    pub fn bytes_held(&self) -> usize {
        let lines = self.lines.iter().map(|line| size_of::<Line>() + line.glyphs.capacity() * size_of::<Glyph>());
        size_of::<Self>() + 2 * self.text.len() + lines.sum::<usize>()
    }
}

/// The shaper for one list of fonts at one weight.
pub struct Shaper {
    pub faces: Faces,
    pub weight: u16,
    system: FontSystem,
    ids: Vec<ID>,
}

impl Shaper {
    /// Each font is entered under its place in the list, with nothing to tell it from the rest, so that they are tried
    /// in that order whatever their own names, weights and the system.
    pub fn new(faces: Faces, weight: u16) -> Result<Self, String> {
        let mut database = Database::new();
        let enter = |(place, face): (usize, &Arc<Typeface>)| {
            database.push_face_info(FaceInfo {
                id: ID::dummy(),
                source: Source::Binary(face.bytes.clone()),
                index: 0,
                families: vec![(place.to_string(), Language::English_UnitedStates)],
                post_script_name: String::new(),
                style: Default::default(),
                weight: Weight(weight),
                stretch: Default::default(),
                monospaced: false,
            })
        };
        let ids: Vec<ID> = faces.iter().enumerate().map(enter).collect();
        let mut system = FontSystem::new_with_locale_and_db(String::new(), database);
        system.get_font(ids[0], Weight(weight)).ok_or("this font is damaged; download or export it again")?;
        Ok(Self { faces, weight, system, ids })
    }

    pub fn lay_out(&mut self, text: &str, cut: Cut, width: Option<f32>) -> Result<Layout, String> {
        let (text, mut lines, mut missing, mut start) = (tidy(text), Vec::new(), Vec::new(), 0);
        let attributes = AttrsList::new(&Attrs::new().family(Family::Name("0")).weight(Weight(self.weight)));
        for paragraph in text.split('\n') {
            let shaped = ShapeLine::new(&mut self.system, paragraph, &attributes, Shaping::Advanced, TAB_SPACES);
            if shaped.spans.iter().any(|span| span.level.number() > 120) {
                return Err("this text nests its changes of direction deeper than the limit of 120".into());
            }
            let rows = shaped.layout(cut.pixels(), None, Wrap::None, None, None, Hinting::Disabled);
            let mut glyphs: Vec<LayoutGlyph> = rows.into_iter().flat_map(|row| row.glyphs).collect();
            let lacking = glyphs.iter().filter(|glyph| glyph.glyph_id == 0);
            missing.extend(lacking.filter_map(|glyph| paragraph[glyph.start..].chars().next()));
            if shaped.rtl {
                glyphs.reverse();
            }
            let ranges = match width {
                Some(width) => breaks::lines(paragraph, &shaped, &glyphs, width + 2.0 * HAIR),
                None => std::iter::once(0..paragraph.len()).collect(),
            };
            // Each line keeps the order, from the left, that its glyphs have in the whole.
            let mut rows = vec![Vec::new(); ranges.len()];
            for glyph in &glyphs {
                let row = ranges.partition_point(|range| range.end <= glyph.start);
                if ranges.get(row).is_some_and(|range| range.contains(&glyph.start)) {
                    rows[row].push(glyph);
                }
            }
            for (row, range) in rows.iter().zip(ranges) {
                let bytes = start + range.start..start + range.end;
                lines.push(Line { bytes, is_right_to_left: shaped.rtl, ..self.line(row, start, cut) });
            }
            start += paragraph.len() + 1;
        }
        let mut seen = BTreeSet::new();
        missing.retain(|&character| seen.insert(character));
        let width = lines.iter().map(|line| line.width).max().unwrap_or(0);
        Ok(Layout { text: text.into(), faces: self.faces.clone(), cut, lines, width, missing })
    }

    fn line(&self, glyphs: &[&LayoutGlyph], start: usize, cut: Cut) -> Line {
        let mut pen = 0.0;
        let place = |glyph: &&LayoutGlyph| {
            let face = self.ids.iter().position(|&id| id == glyph.font_id).unwrap_or(0);
            let x = pen + glyph.x_offset * cut.pixels();
            pen += glyph.w;
            let x = if cut.is_smooth && !self.faces[face].is_pixel_art { x } else { x.round() };
            Glyph {
                face: face as u16,
                id: glyph.glyph_id,
                x: (x * STEPS as f32).round() as i32,
                y: (glyph.y - glyph.y_offset * cut.pixels()).round() as i32,
                byte: (start + glyph.start) as u32,
            }
        };
        let glyphs = glyphs.iter().map(place).collect();
        Line { glyphs, width: (pen - HAIR).ceil() as u32, ..Line::default() }
    }
}
