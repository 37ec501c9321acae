//! The picture, the sun, the fog, outlines, point lights and trails. Each is set as a whole from a table, as a scene
//! gives it, and is read as an object whose fields are live: `e.light.intensity = 2` changes the light.

mod live;
mod settings;

use super::{Item, done};
use crate::assets::effects::{PointLight, Trail};
use crate::assets::scene::light::{Background, Fog, Sun};
use crate::assets::scene::look::Outline;
use crate::assets::scene::picture::Picture;
use live::{field, get_field, set_field, whole};
use settings::color_list;

pub const ITEMS: &[Item] = &[
    Item::alias(
        "PictureFields",
        "{lighting?: \"plain\"|\"physical\"|\"toon\", smooth?: boolean, bloom?: number, exposure?: number, vignette?: number, palette?: Color[], dither?: number}",
        "A scene's `picture`.",
    ),
    whole::<Picture>(
        "scene.picture",
        "Picture|PictureFields",
        "The kind of lighting, and the effects on the whole frame. A table replaces it, with defaults for what it leaves out.",
    ),
    field::<Picture>("Picture.lighting", "\"plain\"|\"physical\"|\"toon\"", "How surfaces are lit."),
    field::<Picture>("Picture.smooth", "boolean", "Whether edges, cut-outs and distant textures are anti-aliased."),
    field::<Picture>("Picture.bloom", "number", "How much what glows spills over its edge."),
    field::<Picture>("Picture.exposure", "number", "Scales all light: 2 is twice as much."),
    field::<Picture>("Picture.vignette", "number", "Darkens the corners, from 0 to 1."),
    field::<Picture>("Picture.palette", "Color[]?", "The colours that the 3D picture is reduced to."),
    field::<Picture>("Picture.dither", "number", "How far a pattern mixes the palette's colours, from 0 to 1."),
    Item::field(
        "scene.background",
        "Color|Color[]",
        "The colour behind everything, or a sky's colours from overhead down to the horizon.",
        |call| match call.world.scene.environment.background.colors() {
            [only] => call.reply(only.to_string()),
            colors => call.reply_json(&color_list(colors)),
        },
        |call| {
            call.world.scene.environment.background = call.read(Background::read)?;
            done()
        },
    ),
    Item::alias(
        "SunFields",
        "{direction?: number[], color?: Color, ambient?: Color, sky?: Color, ground?: Color, intensity?: number, shadows?: boolean, shadow_distance?: number}",
        "A scene's `light`.",
    ),
    whole::<Sun>(
        "scene.light",
        "Sun|SunFields|\"day\"|\"dusk\"|\"night\"|\"indoor\"",
        "The sun. A word or a table replaces it, with defaults for what a table leaves out.",
    ),
    field::<Sun>("Sun.direction", "number[]", "The way that its light travels."),
    field::<Sun>("Sun.color", "Color", "Its light on a surface that faces it."),
    Item::field(
        "Sun.ambient",
        "Color",
        "The light that reaches every surface. Setting it takes away a `sky` and a `ground` that would both hide it.",
        get_field::<Sun>,
        |call| {
            set_field::<Sun>(call)?;
            let sun = &mut call.world.scene.environment.sun;
            if sun.sky.is_some() && sun.ground.is_some() {
                (sun.sky, sun.ground) = (None, None);
            }
            done()
        },
    ),
    field::<Sun>("Sun.sky", "Color?", "The light from above, in place of `ambient`."),
    field::<Sun>("Sun.ground", "Color?", "The light from below, in place of `ambient`."),
    field::<Sun>("Sun.intensity", "number", "Under physical lighting, scales the sun and the ambient light."),
    field::<Sun>("Sun.shadows", "boolean", "Whether models cast shadows."),
    field::<Sun>(
        "Sun.shadow_distance",
        "number?",
        "How far from the camera shadows reach; nil leaves it to the console.",
    ),
    Item::alias("FogFields", "{color?: Color, near?: number, far?: number}", "A scene's `fog`."),
    whole::<Fog>("scene.fog", "Fog|FogFields|nil", "The fog, or nil for none."),
    field::<Fog>("Fog.color", "Color?", "What distant things fade to; nil is the background."),
    field::<Fog>("Fog.near", "number", "The depth in metres at which it starts."),
    field::<Fog>("Fog.far", "number", "The depth at which it hides everything."),
    Item::alias("OutlineFields", "{color?: Color, width?: number}", "An entity's `outline`."),
    whole::<Outline>("Entity.outline", "Outline|OutlineFields|Color|nil", "The line round it and its skins, or nil."),
    field::<Outline>("Outline.color", "Color", "The line's colour."),
    field::<Outline>("Outline.width", "number", "In the frame's pixels, up to 16."),
    Item::alias(
        "PointLightFields",
        "{color?: Color, radius?: number, intensity?: number, offset?: number[]}",
        "An entity's `light`.",
    ),
    whole::<PointLight>("Entity.light", "PointLight|PointLightFields|nil", "The point light that it carries, or nil."),
    field::<PointLight>("PointLight.color", "Color", "The colour of its light."),
    field::<PointLight>("PointLight.radius", "number", "The distance in metres at which it has faded to nothing."),
    field::<PointLight>("PointLight.intensity", "number", "Scales its colour, also past 1."),
    field::<PointLight>("PointLight.offset", "number[]", "Its place in the entity's frame."),
    Item::alias(
        "TrailFields",
        "{color?: Color|Color[], width?: number, life?: number, offset?: number[], axis?: number[], additive?: boolean}",
        "An entity's `trail`.",
    ),
    whole::<Trail>("Entity.trail", "Trail|TrailFields|nil", "The ribbon that it leaves. Nil lets what is left fade."),
    field::<Trail>("Trail.color", "Color|Color[]", "One colour, or several from its head to its tail."),
    field::<Trail>("Trail.width", "number", "In metres, at its head."),
    field::<Trail>("Trail.life", "number", "How many seconds it lasts."),
    field::<Trail>("Trail.offset", "number[]", "Where its middle starts, in the entity's frame."),
    field::<Trail>(
        "Trail.axis",
        "number[]?",
        "The direction of its width in the entity's frame; nil faces the camera.",
    ),
    field::<Trail>("Trail.additive", "boolean", "Whether it adds its light to what is behind it."),
];
