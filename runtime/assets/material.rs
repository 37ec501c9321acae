//! `material/1`, and the ways in which a part or an entity names its material.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use super::catalog::Catalog;
use super::color::{Color, color};
use super::texture::{Map, Texture};
use crate::source::types::*;
use crate::source::{Data, Fields, Node, fields, is_same_name, limits, nearest, schema};

fields! {
    pub struct MaterialFields("material/1") {
        /// The surface's colour.
        albedo: Color = or_blank(color()), default Color::WHITE;
        /// A picture's name.
        texture: Located<'a, &'a str> = or_blank(name().located());
        /// Ignores light.
        unlit: bool = flag(), default false;
        /// False for the sky: fog spares it, and it casts no shadow.
        fog: bool = flag(), default true;
        /// Light of its own, times the entity's glow.
        emissive: Color = or_blank(color()), default Color::rgb(0);
        /// Under physical lighting: 0 is a mirror, and 1 is chalk.
        roughness: f32 = within(0.0, 1.0), default Finish::USUAL_ROUGHNESS;
        /// Under physical lighting: 1 for bare metal.
        metallic: f32 = within(0.0, 1.0), default 0.0;
        /// The name of a normal map, with green pointing up the picture. Plain lighting ignores it.
        normal: Located<'a, &'a str> = or_blank(name().located());
        /// What alpha does.
        alpha: Alpha = or_blank(choice(ALPHAS)), default Alpha::Opaque;
        /// For cutout, the alpha below which nothing is drawn.
        cutoff: f32 = within(0.0, 1.0), default 0.5;
        /// Which faces are left out.
        cull: bool = or_blank(choice(&[("back", true), ("none", false)])), default true;
        /// How the texture is sampled.
        filter: Filter = or_blank(choice(FILTERS)), default Filter::Linear;
        /// Columns and rows of frames, chosen by the entity's frame.
        grid: [u32; 2] =
            array::<u32, 2>("whole numbers, columns and rows", integer(1, limits::IMAGE_SIDE)), default [1, 1];
    }
}

/// The `cutoff` field gives a cutout its threshold.
const ALPHAS: &[(&str, Alpha)] = &[("opaque", Alpha::Opaque), ("blend", Alpha::Blend), ("cutout", Alpha::Cutout(0.0))];
const FILTERS: &[(&str, Filter)] =
    &[("nearest", Filter::Nearest), ("linear", Filter::Linear), ("bilinear", Filter::Linear)];

/// Files written for Veduta may spell "the default" as an empty string.
fn or_blank<'a, T>(inner: impl Type<'a, T>) -> impl Type<'a, T> {
    spelled(
        move |node: Node<'a>| if node.value.text() == Some("") { None } else { inner.read(node) },
        move || schema::either([inner.schema(), schema::words([""])]),
        move |value| inner.spell(value),
    )
}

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
    pub finish: Finish,
}

/// The part of a material that plain lighting ignores. Its maps lie as the material's texture does.
#[derive(Clone, Debug, PartialEq)]
pub struct Finish {
    pub roughness: f32,
    pub metallic: f32,
    /// Scales the roughness by its green, and `metallic` by its blue.
    pub metal_rough_map: Option<Arc<Map>>,
    /// In tangent space, with what its slopes are scaled by.
    pub normal_map: Option<(Arc<Map>, f32)>,
    /// With the colour that it multiplies, which then stands for the material's `emissive`.
    pub emissive_map: Option<(Arc<Map>, Vec3)>,
    /// Scales the ambient light by its red.
    pub occlusion_map: Option<Arc<Map>>,
}

impl Finish {
    const USUAL_ROUGHNESS: f32 = 0.8;
}

impl Default for Finish {
    fn default() -> Self {
        Self {
            roughness: Self::USUAL_ROUGHNESS,
            metallic: 0.0,
            metal_rough_map: None,
            normal_map: None,
            emissive_map: None,
            occlusion_map: None,
        }
    }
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
            finish: Finish::default(),
        }
    }

    pub fn has_textures(&self) -> bool {
        let Finish { metal_rough_map, normal_map, emissive_map, occlusion_map, .. } = &self.finish;
        self.texture.is_some()
            || metal_rough_map.is_some()
            || normal_map.is_some()
            || emissive_map.is_some()
            || occlusion_map.is_some()
    }

    pub fn read(node: Node, textures: &Catalog<Texture>) -> Option<Self> {
        let fields = MaterialFields::read(node)?;
        let cutoff = fields.cutoff();
        if let Some(node) = fields.cutoff.filter(|_| fields.alpha.is_none()) {
            node.warn("FIELD_UNUSED", "this changes nothing without \"alpha\": \"cutout\"; add that, or remove this");
        }
        let find = |(name, node): Located<&str>| node.accept(textures.get(name)).cloned();
        Some(Self {
            albedo: fields.albedo(),
            texture: fields.texture().and_then(find),
            unlit: fields.unlit(),
            fog: fields.fog(),
            emissive: fields.emissive().to_vec3(),
            alpha: match fields.alpha() {
                Alpha::Cutout(_) => Alpha::Cutout(cutoff),
                alpha => alpha,
            },
            two_sided: !fields.cull(),
            filter: fields.filter(),
            grid: fields.grid(),
            finish: Finish {
                roughness: fields.roughness(),
                metallic: fields.metallic(),
                normal_map: fields.normal().and_then(find).map(|map| (Map::of(map), 1.0)),
                ..Finish::default()
            },
            ..Self::default()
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
                _ => Material::lit(fallback_color(name)),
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
    format!("no material is named {name:?}, so it is drawn as {}; {mend}", fallback_color(name))
}

/// A soft colour that depends on the name alone.
pub fn fallback_color(name: &str) -> Color {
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
    fn fallback_colors_differ_and_are_neither_dark_nor_grey() {
        let colors = ["skin", "cloth", "cloth2", "steel", "a", "b"].map(fallback_color);
        for (index, color) in colors.iter().enumerate() {
            let channels = color.to_vec3();
            assert!(channels.max_element() > 0.65 && channels.max_element() - channels.min_element() > 0.2, "{color}");
            assert!(!colors[..index].contains(color));
        }
    }
}
