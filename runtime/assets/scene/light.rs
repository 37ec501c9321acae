//! A scene's sun, ambient light, fog and background.

use glam::Vec3;
use serde_json::Value as Json;
use smallvec::SmallVec;

use super::view::{direction, unit};
use crate::assets::color::{Color, color};
use crate::source::types::*;
use crate::source::{Data, Fields, Node, fields, schema};

fields! {
    struct SunFields {
        /// The way the light travels.
        direction: Vec3 = direction(), default Vec3::new(-0.4, -1.0, -0.3);
        /// The light on a surface that faces it.
        color: Color = color(), default Color::WHITE;
        /// The light on every surface.
        ambient: Color = color(), default Color::rgb(0x404040);
        /// The light from above, in place of `ambient`.
        sky: Color = color();
        /// The light from below, in place of `ambient`.
        ground: Color = color();
        /// Under physical lighting, scales the sun and the ambient light, also past white.
        intensity: f32 = within(0.0, 1000.0), default 1.0;
        /// Whether it casts shadows.
        shadows: bool = flag(), default false;
        /// How far from the camera shadows are drawn.
        shadow_distance: f32 = positive();
    }

    struct FogFields {
        /// Default: the background.
        color: Color = color();
        /// The depth at which it starts.
        near: f32 = number(), default 0.0;
        /// The depth at which it hides everything.
        far: f32 = positive();
    }
}

/// A scene's `light`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// The way that the light travels, as it was written: of any length but zero.
    pub direction: Vec3,
    pub color: Color,
    pub ambient: Color,
    /// The ambient light on what faces up and on what faces down. `None` is `ambient`.
    pub sky: Option<Color>,
    pub ground: Option<Color>,
    pub intensity: f32,
    pub shadows: bool,
    /// How far from the camera shadows reach; `None` goes by the distance to the camera's target.
    pub shadow_distance: Option<f32>,
}

/// Their colours add up to about white, as plain lighting needs, and `intensity` does the same for linear light.
const PRESETS: &[(&str, Sun)] = &[
    ("day", Sun::preset([0.55, -0.8, -0.55], [0xb0a488, 0x74829c, 0x5c5248], 2.4)),
    ("dusk", Sun::preset([-0.85, -0.4, -0.35], [0xd08c50, 0x666a9c, 0x54404a], 1.9)),
    ("night", Sun::preset([0.5, -0.8, -0.45], [0x5468a0, 0x384674, 0x1c2034], 1.9)),
    ("indoor", Sun::preset([0.3, -1.0, -0.55], [0x988468, 0x8c8482, 0x665248], 1.9)),
];

impl Default for Sun {
    fn default() -> Self {
        SunFields::default().into()
    }
}

impl From<SunFields<'_>> for Sun {
    fn from(fields: SunFields) -> Self {
        Self {
            direction: fields.direction(),
            color: fields.color(),
            ambient: fields.ambient(),
            sky: fields.sky(),
            ground: fields.ground(),
            intensity: fields.intensity(),
            shadows: fields.shadows(),
            shadow_distance: fields.shadow_distance(),
        }
    }
}

impl Sun {
    /// Nearly white, for judging a model's own colours.
    #[cfg(feature = "tools")]
    pub const STUDIO: Self = Self::preset([-0.55, -0.8, -0.55], [0xa09c94, 0x80848c, 0x585450], 2.0);

    const fn preset(direction: [f32; 3], [color, sky, ground]: [u32; 3], intensity: f32) -> Self {
        Self {
            direction: Vec3::from_array(direction),
            color: Color::rgb(color),
            ambient: Color::rgb(ground),
            sky: Some(Color::rgb(sky)),
            ground: Some(Color::rgb(ground)),
            intensity,
            shadows: true,
            shadow_distance: None,
        }
    }

    pub fn read(node: Node) -> Option<Self> {
        match node.data() {
            Data::Text(_) => node.choice(PRESETS),
            _ => SunFields::read(node).map(Self::from),
        }
    }

    pub fn schema() -> Json {
        schema::either([SunFields::schema(), schema::choices(PRESETS)])
    }

    /// The unit vector from any surface to the sun.
    pub fn toward(self) -> Vec3 {
        -unit(self.direction)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// `None` is the background's, as seen in that direction.
    pub color: Option<Color>,
    /// The depths at which it starts, and at which it hides everything.
    pub near: f32,
    pub far: f32,
}

impl Fog {
    pub fn read(node: Node) -> Option<Self> {
        let fields = FogFields::read(node)?;
        let near = fields.near();
        let fog = Self { color: fields.color(), near, far: fields.far().unwrap_or(near.max(0.0) + 50.0) };
        if fog.far <= fog.near {
            return node.fail(format!("the fog's far ({}) must be above its near ({})", fog.far, fog.near));
        }
        Some(fog)
    }

    pub fn schema() -> Json {
        FogFields::schema()
    }
}

/// One colour, or a sky's from overhead down to the horizon. Never empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Background(SmallVec<[Color; Self::MOST_COLORS]>);

impl From<Color> for Background {
    fn from(color: Color) -> Self {
        Self(SmallVec::from_slice(&[color]))
    }
}

impl Background {
    pub const MOST_COLORS: usize = 8;

    pub fn read(node: Node) -> Option<Self> {
        let is_channel =
            |item: &crate::source::Value| matches!(item.data, Data::Integer(..=255) | Data::Float(..=255.0));
        match node.data() {
            Data::List(items) if (3..=4).contains(&items.len()) && items.iter().all(is_channel) => {
                return node.fail(
                    "these look like one colour's channels; write it as \"#3264c8\", or list a sky's colours so",
                );
            }
            Data::List(_) => {}
            Data::Object(_) => return node.expected("a colour, or a list of a sky's colours from overhead down"),
            _ => return Color::read(node).map(Self::from),
        }
        let (colors, most) = (node.at_least(1, "colours", Color::read)?, Self::MOST_COLORS);
        if colors.len() > most {
            return node
                .fail(format!("a sky has at most {most} colours, and this has {}; leave some out", colors.len()));
        }
        Some(Self(colors.into()))
    }

    pub fn field<'a>() -> impl Type<'a, Self> {
        let schema = || schema::either([color().schema(), schema::between(1, Self::MOST_COLORS, color().schema())]);
        spelled(Self::read, schema, |background: Self| Some(background.horizon().to_string()))
    }

    pub fn colors(&self) -> &[Color] {
        &self.0
    }

    pub fn horizon(&self) -> Color {
        self.0[self.0.len() - 1]
    }
}
