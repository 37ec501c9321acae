//! A cart's fonts, for those of its words in the console's own screens that the built-in font cannot show.

use std::cell::RefCell;

use crate::assets::catalog::Catalog;
use crate::assets::font;
use crate::assets::typeface::Typeface;
use crate::game::Cart;
use crate::world::hud::{FontChoice, Shaped, TextStyle, Typesetter};

/// In pixels to the em: about as high as the built-in font, and enough for kanji.
const SIZE: f32 = 11.0;

pub struct CartFonts {
    fonts: Catalog<Typeface>,
    typesetter: RefCell<Typesetter>,
}

impl CartFonts {
    pub fn new(cart: &Cart) -> Self {
        Self { fonts: cart.library.fonts.clone(), typesetter: Typesetter::new(&cart.manifest).into() }
    }

    /// One line in the cart's fonts, if it has any and the built-in one lacks a glyph.
    pub fn shape(&self, text: &str, style: TextStyle) -> Option<Shaped> {
        font::missing(text).next()?;
        // A pixel font is not at its own size here, and would lose strokes.
        let choice = FontChoice { size: Some(SIZE), is_smooth: Some(true), ..FontChoice::default() };
        let layout = self.typesetter.borrow_mut().lay_out(&self.fonts, text.into(), &choice, style.scale, None).ok()?;
        let line_height = Some(font::CELL_HEIGHT as f32 * style.scale);
        Some(Shaped { layout, colors: Default::default(), style: TextStyle { line_height, ..style } })
    }
}
