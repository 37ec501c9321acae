//! A scene's `picture`: the kind of lighting, anti-aliasing, and the effects on the whole frame.

use std::sync::Arc;

use serde_json::Value as Json;

use crate::assets::color::{Color, color};
use crate::source::types::*;
use crate::source::{Fields, Node, fields, schema};

const MOST_COLORS: usize = 256;

pub const LIGHTINGS: &[(&str, Lighting)] =
    &[("plain", Lighting::Plain), ("physical", Lighting::Physical), ("toon", Lighting::Toon)];

fields! {
    struct PictureFields {
        /// How surfaces are lit.
        lighting: Lighting = choice(LIGHTINGS), default Lighting::Plain;
        /// Anti-aliases edges, cut-outs and distant textures.
        smooth: bool = flag(), default false;
        /// How much what glows spills over its edge.
        bloom: f32 = within(0.0, 100.0), default 0.0;
        /// Scales all light: 2 is twice as much.
        exposure: f32 = within(0.0, 1000.0), default 1.0;
        /// Darkens the corners.
        vignette: f32 = within(0.0, 1.0), default 0.0;
        /// The colours that the 3D picture is reduced to.
        palette: Arc<[Color]> = custom(read_palette, || schema::between(1, MOST_COLORS, color().schema()));
        /// How far a pattern mixes the palette's colours.
        dither: f32 = within(0.0, 1.0), default 0.0;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Lighting {
    /// Diffuse light on the frame's own values.
    #[default]
    Plain,
    /// Linear light, metal and roughness, and a tone map.
    Physical,
    Toon,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub lighting: Lighting,
    pub smooth: bool,
    pub bloom: f32,
    pub exposure: f32,
    pub vignette: f32,
    /// Never empty.
    pub palette: Option<Arc<[Color]>>,
    pub dither: f32,
}

impl Default for Picture {
    fn default() -> Self {
        PictureFields::default().into()
    }
}

impl From<PictureFields<'_>> for Picture {
    fn from(fields: PictureFields) -> Self {
        Self {
            lighting: fields.lighting(),
            smooth: fields.smooth(),
            bloom: fields.bloom(),
            exposure: fields.exposure(),
            vignette: fields.vignette(),
            palette: fields.palette(),
            dither: fields.dither(),
        }
    }
}

impl Picture {
    pub fn read(node: Node) -> Option<Self> {
        PictureFields::read(node).map(Self::from)
    }

    pub fn schema() -> Json {
        PictureFields::schema()
    }
}

fn read_palette(node: Node) -> Option<Arc<[Color]>> {
    let colors = node.at_least(1, "colours", Color::read)?;
    if colors.len() > MOST_COLORS {
        return node.fail(format!("a palette has at most {MOST_COLORS} colours, and this has {}", colors.len()));
    }
    Some(colors.into())
}
