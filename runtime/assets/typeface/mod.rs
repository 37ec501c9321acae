//! A cart's TrueType or OpenType font: checked, measured, and read for its glyphs' outlines.

mod tables;

use std::fmt;
use std::sync::{Arc, OnceLock};

use cosmic_text::skrifa::instance::{LocationRef, Size};
use cosmic_text::skrifa::outline::pen::PathElement;
use cosmic_text::skrifa::outline::{
    DrawSettings, Engine, GlyphStyles, HintingInstance, HintingOptions, SmoothMode, Target,
};
use cosmic_text::skrifa::{FontRef, GlyphId, MetadataProvider, Tag};
use parking_lot::Mutex;

pub const ABSENT: &str = "this player has no fonts but the built-in one; export the game again, for one that has";
/// The name that means the console's own font.
pub const BUILT_IN: &str = "built-in";
/// Pixels to the em.
pub const LARGEST: f32 = 1024.0;

const WEIGHT: Tag = Tag::new(b"wght");
/// Larger text is sharp enough as it is drawn.
const LARGEST_HINTED: f32 = 32.0;
const MOST_HINTERS: usize = 16;
/// Opening a font tries this many of its glyphs, evenly spread. All of a Chinese font would slow every start.
const SAMPLES: usize = 256;

pub struct Typeface {
    pub id: u64,
    pub bytes: Arc<Vec<u8>>,
    /// Above and below the baseline, and between lines, in ems.
    pub ascent: f32,
    pub descent: f32,
    pub line_gap: f32,
    /// The font's own, or a variable font's regular.
    pub weight: u16,
    /// Its glyphs are made of squares, which smoothing or hinting would spoil.
    pub is_pixel_art: bool,
    styles: OnceLock<GlyphStyles>,
    hinters: Mutex<Vec<(Cut, HintingInstance)>>,
}

/// One size and weight of a font.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cut {
    /// In 64ths of a pixel to the em.
    pub size: u32,
    pub weight: u16,
    /// Whether edges are antialiased.
    pub is_smooth: bool,
}

impl Cut {
    pub fn pixels(self) -> f32 {
        self.size as f32 / 64.0
    }
}

impl Typeface {
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        if !cfg!(feature = "fonts") {
            return Err(ABSENT.into());
        }
        let font = open(bytes)?;
        let damaged = |why: &str| format!("this font is damaged: {why}; download or export it again");
        tables::check(&font).map_err(|why| damaged(&why))?;
        let metrics = font.metrics(Size::unscaled(), LocationRef::default());
        let [ascent, descent, line_gap] = [metrics.ascent, -metrics.descent, metrics.leading]
            .map(|units| (units / f32::from(metrics.units_per_em)).clamp(0.0, 8.0));
        // Some old fonts leave these at 0.
        let (ascent, descent) = if ascent + descent > 0.0 { (ascent, descent) } else { (0.9, 0.3) };

        let (outlines, mut drawn) = (font.outline_glyphs(), Vec::new());
        let count = usize::from(metrics.glyph_count);
        // A subset may have kept its glyphs' numbers, and emptied nearly all.
        let mapped = font.charmap().mappings().map(|(_, id)| id.to_u32() as usize).take(16).filter(|&id| id < count);
        for index in (1..count).step_by(count / SAMPLES + 1).chain(mapped).filter(|_| outlines.format().is_some()) {
            let (glyph, mut path) = (outlines.get(GlyphId::new(index as u32)), Vec::<PathElement>::new());
            let read = glyph.and_then(|glyph| glyph.draw(Size::unscaled(), &mut path).ok());
            read.ok_or_else(|| damaged(&format!("glyph {index} cannot be read")))?;
            drawn.extend((!path.is_empty()).then(|| is_made_of_squares(&path)));
        }
        if drawn.is_empty() {
            return Err("this font has no outlines, and the console draws no bitmap or colour glyphs; \
                        use a font with outlines, such as Noto Emoji in place of Noto Color Emoji"
                .into());
        }
        let weight = match font.axes().get_by_tag(WEIGHT) {
            Some(axis) if (axis.min_value()..=axis.max_value()).contains(&400.0) => 400.0,
            Some(axis) => axis.default_value(),
            None => font.attributes().weight.value(),
        };
        Ok(Self {
            id: super::fresh_id(),
            bytes: Arc::new(bytes.to_vec()),
            ascent,
            descent,
            line_gap,
            weight: weight as u16,
            is_pixel_art: drawn.iter().filter(|&&is_square| is_square).count() * 10 > drawn.len() * 9,
            styles: OnceLock::new(),
            hinters: Mutex::default(),
        })
    }

    /// In pixels, with y upwards from the baseline. Small sizes are fitted to the rows of pixels by skrifa's own
    /// hinter, so that no program in the font is run.
    pub fn outline(&self, glyph: u16, cut: Cut) -> Option<Vec<PathElement>> {
        let font = FontRef::from_index(&self.bytes, 0).ok()?;
        let (outlines, size, mut path) = (font.outline_glyphs(), Size::new(cut.pixels()), Vec::new());
        let (glyph, location) = (outlines.get(glyph.into())?, font.axes().location([(WEIGHT, f32::from(cut.weight))]));
        if self.is_pixel_art || cut.pixels() > LARGEST_HINTED || cut.pixels().fract() != 0.0 {
            return glyph.draw(DrawSettings::unhinted(size, &location), &mut path).ok().map(|_| path);
        }
        let mut hinters = self.hinters.lock();
        if !hinters.iter().any(|(known, _)| *known == cut) {
            let engine = Engine::Auto(Some(self.styles.get_or_init(|| GlyphStyles::new(&outlines)).clone()));
            let light =
                Target::Smooth { mode: SmoothMode::Light, symmetric_rendering: true, preserve_linear_metrics: true };
            let options = HintingOptions { engine, target: if cut.is_smooth { light } else { Target::Mono } };
            hinters.truncate(MOST_HINTERS - 1);
            hinters.insert(0, (cut, HintingInstance::new(&outlines, size, &location, options).ok()?));
        }
        let (_, hinter) = hinters.iter().find(|(known, _)| *known == cut)?;
        glyph.draw(DrawSettings::hinted(hinter, false), &mut path).ok().map(|_| path)
    }
}

fn open(bytes: &[u8]) -> Result<FontRef<'_>, &'static str> {
    FontRef::from_index(bytes, 0).map_err(|_| match bytes.get(..4) {
        Some(b"wOFF" | b"wOF2") => "this is a WOFF font, whatever its name says; convert it to .ttf or .otf",
        Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf") => "this font is cut short; download or export it again",
        _ => "this is not a TrueType or OpenType font; download it again, or convert it to .ttf or .otf",
    })
}

fn is_made_of_squares(path: &[PathElement]) -> bool {
    let mut at = (0.0, 0.0);
    path.iter().all(|element| match *element {
        PathElement::MoveTo { x, y } => {
            at = (x, y);
            true
        }
        PathElement::LineTo { x, y } => {
            let from = std::mem::replace(&mut at, (x, y));
            from.0 == x || from.1 == y
        }
        PathElement::Close => true,
        PathElement::QuadTo { .. } | PathElement::CurveTo { .. } => false,
    })
}

impl PartialEq for Typeface {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Typeface {}

impl fmt::Debug for Typeface {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Typeface({})", self.id)
    }
}
