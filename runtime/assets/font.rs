//! The built-in font: 6 × 10 pixel cells for Latin, Greek, Cyrillic and a few signs that games need.

use std::sync::LazyLock;

use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::mapping::{self, StrGlyphMapping};
use embedded_graphics::mono_font::{self as fonts, MonoFont};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{OriginDimensions, Point};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::compose;

pub const CELL_WIDTH: usize = 6;
pub const CELL_HEIGHT: usize = 10;

/// A character's rows from the top, the leftmost pixel in bit 5.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph([u8; CELL_HEIGHT]);

impl Glyph {
    /// An empty box stands for a character that the font lacks.
    pub fn of(character: char) -> Self {
        match GLYPHS.get(&character) {
            Some(&glyph) => glyph,
            None if character.is_whitespace() => Self([0; CELL_HEIGHT]),
            None => Self::with_fewer_accents(character).unwrap_or(MISSING),
        }
    }

    /// The letter with those of its accents that the font can draw on it: `ệ` as `ê`.
    fn with_fewer_accents(character: char) -> Option<Self> {
        let mut parts = character.nfd();
        let letter = parts.next().filter(|base| base.is_alphabetic())?;
        let add = |letter, accent| compose(letter, accent).filter(|both| GLYPHS.contains_key(both)).unwrap_or(letter);
        GLYPHS.get(&parts.fold(letter, add)).copied()
    }

    /// The column and row of each pixel that is set.
    pub fn pixels(self) -> impl Iterator<Item = (usize, usize)> {
        let cells = (0..CELL_HEIGHT).flat_map(|y| (0..CELL_WIDTH).map(move |x| (x, y)));
        cells.filter(move |&(x, y)| self.0[y] & (0b10_0000 >> x) != 0)
    }
}

/// The characters of a composed line that take a cell: not controls, invisible marks or accents that are left over.
pub fn cells(line: &str) -> impl Iterator<Item = char> {
    line.chars().filter(|&character| {
        let is_accent = matches!(character, '\u{300}'..='\u{36f}' | '\u{483}'..='\u{489}' | '\u{1dc0}'..='\u{1dff}');
        let is_unseen = matches!(character, '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{feff}');
        character == '\t' || !(is_accent || is_unseen || character.is_control())
    })
}

/// The characters of a composed text that are drawn as empty boxes.
pub fn missing(text: &str) -> impl Iterator<Item = char> {
    cells(if text.is_ascii() { "" } else { text }).filter(|&character| Glyph::of(character) == MISSING)
}

static GLYPHS: LazyLock<FxHashMap<char, Glyph>> = LazyLock::new(all_glyphs);

const MISSING: Glyph = Glyph([0, 62, 34, 34, 34, 34, 34, 62, 0, 0]);

const PAGES: [(&MonoFont, &StrGlyphMapping); 9] = [
    (&fonts::iso_8859_1::FONT_6X10, &mapping::ISO_8859_1),
    (&fonts::iso_8859_2::FONT_6X10, &mapping::ISO_8859_2),
    (&fonts::iso_8859_3::FONT_6X10, &mapping::ISO_8859_3),
    (&fonts::iso_8859_4::FONT_6X10, &mapping::ISO_8859_4),
    (&fonts::iso_8859_5::FONT_6X10, &mapping::ISO_8859_5),
    (&fonts::iso_8859_7::FONT_6X10, &mapping::ISO_8859_7),
    (&fonts::iso_8859_13::FONT_6X10, &mapping::ISO_8859_13),
    (&fonts::iso_8859_14::FONT_6X10, &mapping::ISO_8859_14),
    (&fonts::iso_8859_16::FONT_6X10, &mapping::ISO_8859_16),
];

/// What no ISO 8859 page has, and stops that don't look like the pages' small crosses.
const SIGNS: [(char, [u8; CELL_HEIGHT]); 26] = [
    ('.', [0, 0, 0, 0, 0, 0, 24, 24, 0, 0]),
    (',', [0, 0, 0, 0, 0, 0, 24, 24, 8, 16]),
    (':', [0, 0, 0, 24, 24, 0, 24, 24, 0, 0]),
    (';', [0, 0, 0, 24, 24, 0, 24, 24, 8, 16]),
    ('←', [0, 0, 8, 16, 62, 16, 8, 0, 0, 0]),
    ('↑', [0, 8, 28, 42, 8, 8, 8, 8, 0, 0]),
    ('→', [0, 0, 8, 4, 62, 4, 8, 0, 0, 0]),
    ('↓', [0, 8, 8, 8, 8, 42, 28, 8, 0, 0]),
    ('◀', [0, 4, 12, 28, 60, 28, 12, 4, 0, 0]),
    ('▶', [0, 16, 24, 28, 30, 28, 24, 16, 0, 0]),
    ('▲', [0, 0, 8, 8, 28, 28, 62, 62, 0, 0]),
    ('▼', [0, 0, 62, 62, 28, 28, 8, 8, 0, 0]),
    ('♥', [0, 0, 20, 62, 62, 28, 8, 0, 0, 0]),
    ('★', [0, 8, 8, 62, 28, 28, 20, 34, 0, 0]),
    ('♪', [0, 8, 12, 10, 8, 8, 56, 56, 0, 0]),
    ('✓', [0, 0, 2, 2, 4, 36, 24, 8, 0, 0]),
    ('•', [0, 0, 0, 28, 28, 28, 0, 0, 0, 0]),
    ('●', [0, 0, 28, 62, 62, 62, 28, 0, 0, 0]),
    ('○', [0, 0, 28, 34, 34, 34, 28, 0, 0, 0]),
    ('■', [0, 0, 62, 62, 62, 62, 62, 0, 0, 0]),
    ('…', [0, 0, 0, 0, 0, 0, 0, 42, 0, 0]),
    ('–', [0, 0, 0, 0, 62, 0, 0, 0, 0, 0]),
    ('−', [0, 0, 0, 0, 62, 0, 0, 0, 0, 0]),
    ('—', [0, 0, 0, 0, 63, 0, 0, 0, 0, 0]),
    ('Ґ', [2, 62, 32, 32, 32, 32, 32, 32, 0, 0]),
    ('ґ', [0, 0, 2, 62, 32, 32, 32, 32, 0, 0]),
];

fn all_glyphs() -> FxHashMap<char, Glyph> {
    let mut glyphs: FxHashMap<char, Glyph> = SIGNS.into_iter().map(|(sign, rows)| (sign, Glyph(rows))).collect();
    for (font, mapping) in PAGES {
        for (index, character) in mapping.chars().enumerate() {
            glyphs.entry(character).or_insert_with(|| cut_out(font, index));
        }
    }
    glyphs
}

fn cut_out(font: &MonoFont, index: usize) -> Glyph {
    let columns = font.image.size().width as usize / CELL_WIDTH;
    let (left, top) = (index % columns * CELL_WIDTH, index / columns * CELL_HEIGHT);
    let is_set = |x: usize, y: usize| font.image.pixel(Point::new(x as i32, y as i32)) == Some(BinaryColor::On);
    Glyph(std::array::from_fn(|y| (0..CELL_WIDTH).fold(0, |row, x| row << 1 | u8::from(is_set(left + x, top + y)))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_alphabets_are_whole() {
        let latin = ('!'..='~').chain('À'..='ÿ').chain("ĄćĘłńŐűşțžœ€".chars());
        let greek = ('Α'..='Ρ').chain('Σ'..='ώ');
        for character in latin.chain(greek).chain('А'..='я').chain("ЁёЄїҐ".chars()) {
            let glyph = Glyph::of(character);
            assert!(glyph != MISSING && glyph.pixels().count() > 0, "{character}");
        }
        assert_eq!(Glyph::of('漢'), MISSING);
    }

    #[test]
    fn a_letter_keeps_the_accents_that_the_font_has_and_a_sign_never_becomes_its_opposite() {
        assert_eq!(['ệ', 'ǎ', 'ἄ'].map(Glyph::of), ['ê', 'a', 'ά'].map(Glyph::of));
        assert_eq!(['≠', '한'].map(Glyph::of), [MISSING; 2]);
    }

    #[test]
    fn an_l_is_a_stem_and_a_foot() {
        let pixels: Vec<_> = Glyph::of('L').pixels().collect();
        assert!(pixels.len() > 8 && pixels.iter().all(|&(x, y)| x == 0 || y == 7), "{pixels:?}");
    }

    #[test]
    fn invisible_characters_take_no_cell() {
        assert_eq!(cells("e\u{301}\r\u{200d}\tx").collect::<String>(), "e\tx");
    }
}
