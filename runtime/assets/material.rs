//! `material/1`, and the ways in which a part or an entity names its material.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use super::catalog::Catalog;
use super::color::Color;
use super::texture::Texture;
use crate::source::{Data, Node, is_same_name, nearest};

pub const MATERIAL_FIELDS: &[&str] =
    &["veduta", "albedo", "texture", "unlit", "fog", "emissive", "alpha", "cutoff", "cull", "filter", "grid"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    Blend,
    /// What is less opaque than this is left out: above 1, everything.
    Cutout(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Filter {
    Nearest,
    Linear,
}

/// What lies past a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

/// How a surface is shaded. Its colours are the frame's own values, not linear light.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub albedo: Color,
    pub texture: Option<Arc<Texture>>,
    /// Whether its colours are turned into linear light to be filtered, multiplied and added, as glTF's are.
    pub linear_light: bool,
    pub unlit: bool,
    /// False for the sky, which fog spares and which casts no shadow.
    pub fog: bool,
    /// Added to the lit colour, times the entity's `glow`. It may pass 1.
    pub emissive: Vec3,
    pub alpha: Alpha,
    pub two_sided: bool,
    pub filter: Filter,
    /// False where a glTF sampler asks for none.
    pub mipmaps: bool,
    /// Along u and along v.
    pub wrap: [Wrap; 2],
    /// The texture's columns and rows of frames.
    pub grid: [u32; 2],
}

impl Default for Material {
    fn default() -> Self {
        Self::lit(Color::WHITE)
    }
}

impl Material {
    /// What a colour means where a material is named.
    pub fn lit(albedo: Color) -> Self {
        Self {
            albedo,
            texture: None,
            linear_light: false,
            unlit: false,
            fog: true,
            emissive: Vec3::ZERO,
            alpha: if albedo.0[3] == 255 { Alpha::Opaque } else { Alpha::Blend },
            two_sided: false,
            filter: Filter::Linear,
            mipmaps: true,
            wrap: [Wrap::Repeat; 2],
            grid: [1, 1],
        }
    }

    pub fn read(node: Node, textures: &Catalog<Texture>) -> Option<Self> {
        let fields = node.object(MATERIAL_FIELDS)?;
        // Files written for Veduta may spell "the default" as an empty string.
        let given = |key| fields.get(key).filter(|node| !matches!(node.data(), Data::Text(text) if text.is_empty()));
        let cutoff = fields.optional("cutoff", |node| node.within(0.0..=1.0)).unwrap_or(0.5);
        if let Some(node) = fields.get("cutoff").filter(|_| !fields.has("alpha")) {
            node.warn("FIELD_UNUSED", "this changes nothing without \"alpha\": \"cutout\"; add that, or remove this");
        }
        let alphas = [("opaque", Alpha::Opaque), ("blend", Alpha::Blend), ("cutout", Alpha::Cutout(cutoff))];
        let filters = [("nearest", Filter::Nearest), ("linear", Filter::Linear), ("bilinear", Filter::Linear)];
        let grid = |node: Node| node.array("whole numbers, columns and rows", |side| side.integer(1..=8192));
        Some(Self {
            albedo: given("albedo").and_then(Color::read).unwrap_or(Color::WHITE),
            texture: given("texture").and_then(|node| node.accept(textures.get(node.name()?)).cloned()),
            linear_light: false,
            unlit: fields.optional("unlit", Node::boolean).unwrap_or(false),
            fog: fields.optional("fog", Node::boolean).unwrap_or(true),
            emissive: given("emissive").and_then(Color::read).map_or(Vec3::ZERO, Color::to_vec3),
            alpha: given("alpha").and_then(|node| node.choice(&alphas)).unwrap_or(Alpha::Opaque),
            two_sided: given("cull").and_then(|node| node.choice(&[("back", false), ("none", true)])).unwrap_or(false),
            filter: given("filter").and_then(|node| node.choice(&filters)).unwrap_or(Filter::Linear),
            mipmaps: true,
            wrap: [Wrap::Repeat; 2],
            grid: fields.optional("grid", grid).unwrap_or([1, 1]),
        })
    }
}

/// The column and row of one frame of a grid. Frames count along rows, and wrap.
pub fn grid_cell([columns, rows]: [u32; 2], frame: i32) -> [u32; 2] {
    let frame = frame.rem_euclid((columns * rows) as i32) as u32;
    [frame % columns, frame / columns]
}

/// A material as it was named. A name is looked up each time it is drawn, so that a reloaded file shows at once.
#[derive(Clone, Debug, PartialEq)]
pub enum MaterialRef {
    Named(Arc<str>),
    Color(Color),
    /// One that came inside a model's file, with the name that it had there.
    Imported {
        name: Arc<str>,
        material: Arc<Material>,
    },
}

impl MaterialRef {
    /// A colour or a name. A name with no file is the warning `MATERIAL_MISSING`.
    pub fn read(node: Node, materials: &Catalog<Material>) -> Option<Self> {
        let name = match node.data() {
            Data::Text(text) if !text.starts_with('#') => node.name()?,
            Data::Text(_) | Data::Integer(_) | Data::Float(_) => return Color::read(node).map(Self::Color),
            _ => return node.expected("a material's name or a colour"),
        };
        if !materials.knows(name) {
            node.warn("MATERIAL_MISSING", missing(name, materials));
        } else if !materials.is_faulty(name) {
            node.accept(materials.get(name))?;
        }
        Some(Self::Named(name.into()))
    }

    /// The name by which a skin recolours it.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) | Self::Imported { name, .. } => Some(name),
            Self::Color(_) => None,
        }
    }

    /// Whether a key of a skin's `materials` means it.
    pub fn is_named_by(&self, key: &str) -> bool {
        match self {
            Self::Color(color) => Color::parse(key) == Some(*color),
            named => named.name().is_some_and(|name| is_same_name(name, key)),
        }
    }

    pub fn resolve(&self, materials: &Catalog<Material>) -> Material {
        match self {
            Self::Named(name) => match materials.knows(name).then(|| materials.get(name)) {
                Some(Ok(material)) => Material::clone(material),
                _ => Material::lit(stand_in(name)),
            },
            Self::Color(color) => Material::lit(*color),
            Self::Imported { material, .. } => Material::clone(material),
        }
    }
}

impl fmt::Display for MaterialRef {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(name) | Self::Imported { name, .. } => name.fmt(out),
            Self::Color(color) => color.fmt(out),
        }
    }
}

fn missing(name: &str, materials: &Catalog<Material>) -> String {
    let mend = match nearest(name, materials.names()) {
        Some(known) => format!("did you mean {known:?}?"),
        None => format!("add the material/1 file {}.json, or write a colour here", name.escape_debug()),
    };
    format!("no material is named {name:?}, so it is drawn as {}; {mend}", stand_in(name))
}

/// A soft colour that depends on the name alone.
pub fn stand_in(name: &str) -> Color {
    let hash =
        name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    let hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let [hue, saturation, value] = [56, 48, 40].map(|shift| f32::from((hash >> shift) as u8) / 255.0);
    let pure = ((Vec3::splat(hue) + Vec3::new(1.0, 2.0 / 3.0, 1.0 / 3.0)).fract() * 6.0 - 3.0).abs() - 1.0;
    let tinted = Vec3::ONE.lerp(pure.clamp(Vec3::ZERO, Vec3::ONE), 0.38 + 0.22 * saturation);
    Color::from_vec4((tinted * (0.7 + 0.2 * value)).extend(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_count_along_rows_and_wrap_both_ways() {
        assert_eq!(grid_cell([4, 2], 5), [1, 1]);
        assert_eq!([grid_cell([4, 2], 13), grid_cell([4, 2], -3)], [grid_cell([4, 2], 5); 2]);
    }

    #[test]
    fn stand_ins_differ_and_are_neither_dark_nor_grey() {
        let colors = ["skin", "cloth", "cloth2", "steel", "a", "b"].map(stand_in);
        for (index, color) in colors.iter().enumerate() {
            let channels = color.to_vec3();
            assert!(channels.max_element() > 0.65 && channels.max_element() - channels.min_element() > 0.2, "{color}");
            assert!(!colors[..index].contains(color));
        }
    }
}
