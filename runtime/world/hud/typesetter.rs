//! Chooses the fonts for a text, and remembers how texts were laid out, so that one that stays costs little.

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;

use super::cache::Cache;
use super::layout::{LONGEST_TEXT, Layout, Shaper};
use crate::assets::catalog::Catalog;
use crate::assets::manifest::Manifest;
use crate::assets::typeface::{ABSENT, BUILT_IN, Cut, LARGEST, Typeface};
use crate::source::Fault;

const GLYPH_MISSING: &str = "GLYPH_MISSING";
const MOST_SHAPERS: usize = 16;
/// A page in a language that the font lacks must not crowd out every other warning.
const MOST_WARNINGS: usize = 8;

/// The part of a text's style that decides its glyphs. What is `None` is left to the cart or the font.
#[derive(Clone, Debug, Default)]
pub struct FontChoice {
    pub name: Option<String>,
    pub size: Option<f32>,
    pub weight: Option<u16>,
    pub is_smooth: Option<bool>,
}

#[derive(Clone)]
pub struct Typesetter {
    /// The cart's default font and its fallbacks.
    names: Vec<String>,
    size: f32,
    reported: BTreeSet<char>,
    warnings: usize,
    memory: Memory,
}

/// It has no effect on a run, so a copy of the world starts without.
#[derive(Default)]
struct Memory {
    shapers: Vec<Shaper>,
    layouts: Cache<Request, Arc<Layout>, { 4 << 20 }>,
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Request {
    text: String,
    faces: SmallVec<[u64; 4]>,
    cut: Cut,
    /// The bits of an `f32`.
    width: Option<u32>,
}

impl Typesetter {
    pub fn new(manifest: &Manifest) -> Self {
        let (names, size) = (manifest.fonts.clone(), manifest.font_size);
        Self { names, size, reported: BTreeSet::new(), warnings: 0, memory: Memory::default() }
    }

    /// The name of the font that is meant, or `None` for the built-in one.
    pub fn font<'a>(&'a self, choice: &'a FontChoice) -> Option<&'a str> {
        choice.name.as_deref().or(self.names.first().map(String::as_str)).filter(|name| *name != BUILT_IN)
    }

    pub fn lay_out(
        &mut self,
        fonts: &Catalog<Typeface>,
        text: String,
        choice: &FontChoice,
        scale: f32,
        width: Option<f32>,
    ) -> Result<Arc<Layout>, String> {
        let size = choice.size.unwrap_or(self.size) * scale;
        if !cfg!(feature = "fonts") {
            return Err(ABSENT.into());
        } else if size > LARGEST {
            return Err(format!("size times scale is {size} pixels, over a font's limit of {LARGEST}; lower one"));
        } else if text.len() > LONGEST_TEXT {
            return Err(format!("this text is longer than a font's limit of {LONGEST_TEXT} bytes; write it in parts"));
        }
        let mut faces = SmallVec::<[&Arc<Typeface>; 4]>::new();
        for name in choice.name.iter().chain(&self.names) {
            let face = fonts.get(name)?;
            faces.extend((!faces.contains(&face)).then_some(face));
        }
        let first = faces.first().ok_or("no font is named")?;
        let weight = choice.weight.unwrap_or(first.weight);
        let is_smooth = choice.is_smooth.unwrap_or(!first.is_pixel_art);
        let cut = Cut { size: (size * 64.0).round() as u32, weight, is_smooth };
        let ids = faces.iter().map(|face| face.id).collect();
        let Memory { shapers, layouts } = &mut self.memory;
        layouts.get(Request { text, faces: ids, cut, width: width.map(f32::to_bits) }, |request| {
            let fits = |shaper: &Shaper| shaper.weight == weight && shaper.faces.iter().eq(faces.iter().copied());
            let shaper = match shapers.iter().position(fits) {
                Some(index) => shapers.remove(index),
                None => Shaper::new(faces.iter().copied().cloned().collect(), weight)?,
            };
            shapers.truncate(MOST_SHAPERS - 1);
            shapers.insert(0, shaper);
            let layout = shapers[0].lay_out(&request.text, cut, width)?;
            let bytes = layout.bytes_held();
            Ok((Arc::new(layout), bytes))
        })
    }

    /// The warning about those of the characters that have not had one.
    pub fn report(&mut self, choice: &FontChoice, missing: impl Iterator<Item = char>) -> Option<Fault> {
        if self.warnings == MOST_WARNINGS {
            return None;
        }
        let new: Vec<char> = missing.filter(|&character| self.reported.insert(character)).collect();
        let (first, others) = new.split_first()?;
        self.warnings += 1;
        let font = self.font(choice).map_or("the built-in font".into(), |name| format!("the font {name:?}"));
        let more = match others {
            [] => String::new(),
            [other] => format!(" or {other:?}"),
            _ => format!(" or {} more characters of this text", others.len()),
        };
        let message = format!(
            "{font} has no glyph for {first:?} (U+{:04X}){more}; add a fallback font to \"fonts\" in cart.json",
            u32::from(*first)
        );
        Some(Fault::new(message).lint(GLYPH_MISSING))
    }
}
