//! The picture, the sun, the fog, outlines, point lights and trails. Each is set as a whole from a table, as a scene
//! gives it, and is read as an object whose fields are live: `e.light.intensity = 2` changes the light.

use std::sync::Arc;

use mlua::Value;
use serde_json::{Value as Json, json};

use super::looks::{colors, triple};
use super::{Call, Item, Outcome, done};
use crate::assets::color::Color;
use crate::assets::effects::{PointLight, Trail};
use crate::assets::light::{Background, Fog, Sun};
use crate::assets::look::Outline;
use crate::assets::picture::{LIGHTINGS, Picture};
use crate::script::handles::Object;
use crate::script::tables;
use crate::source::{Faults, Node, as_written};
use crate::world::{EntityRef, World};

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

/// The entity that has it, or `None` for the scene.
type Owner = Option<EntityRef>;

trait Setting: Sized {
    const CLASS: &str;
    fn of(world: &World, owner: Owner) -> Option<Self>;
    fn store(world: &mut World, owner: Owner, value: Option<Self>);
    fn read(node: Node) -> Option<Self>;
    /// What `read` would take.
    fn fields(&self) -> Json;
}

const fn whole<T: Setting>(name: &'static str, signature: &'static str, doc: &'static str) -> Item {
    Item::field(name, signature, doc, get_whole::<T>, set_whole::<T>)
}

const fn field<T: Setting>(name: &'static str, signature: &'static str, doc: &'static str) -> Item {
    Item::field(name, signature, doc, get_field::<T>, set_field::<T>)
}

fn owner(call: &mut Call) -> Result<Owner, Faults> {
    call.item.is_on_class().then(|| call.entity()).transpose()
}

/// What the object that comes next stands for.
fn live<T: Setting>(call: &mut Call) -> Result<(Owner, T), Faults> {
    let owner = call.object(T::CLASS)?.entity;
    let value = T::of(call.world, owner).ok_or_else(|| format!("this {} has been removed", T::CLASS))?;
    Ok((owner, value))
}

fn get_whole<T: Setting>(call: &mut Call) -> Outcome {
    let owner = owner(call)?;
    if T::of(call.world, owner).is_some() { call.reply_object(T::CLASS, owner, 0) } else { call.reply(Value::Nil) }
}

fn set_whole<T: Setting>(call: &mut Call) -> Outcome {
    let owner = owner(call)?;
    let value = call.optional(|call| match Object::of(call.peek()) {
        Some(object) if object.class == T::CLASS => Ok(live(call)?.1),
        _ => call.read(T::read),
    })?;
    T::store(call.world, owner, value);
    done()
}

fn get_field<T: Setting>(call: &mut Call) -> Outcome {
    let fields = live::<T>(call)?.1.fields();
    call.reply_json(&fields[call.item.key()])
}

fn set_field<T: Setting>(call: &mut Call) -> Outcome {
    let (owner, value) = live::<T>(call)?;
    let fields = tables::from_json(call.lua, &value.fields())?;
    if let Value::Table(fields) = &fields {
        fields.raw_set(call.item.key(), call.value())?;
    }
    T::store(call.world, owner, Some(tables::to_document(&fields, &[])?.read(T::read)?));
    done()
}

impl Setting for Picture {
    const CLASS: &str = "Picture";

    fn of(world: &World, _: Owner) -> Option<Self> {
        Some(world.scene.environment.picture.clone().unwrap_or_default())
    }

    fn store(world: &mut World, _: Owner, picture: Option<Self>) {
        world.scene.environment.picture = picture;
    }

    fn read(node: Node) -> Option<Self> {
        Self::read(node)
    }

    fn fields(&self) -> Json {
        json!({
            "lighting": LIGHTINGS.iter().find(|(_, lighting)| *lighting == self.lighting).map(|(name, _)| name),
            "smooth": self.smooth,
            "bloom": as_written(self.bloom),
            "exposure": as_written(self.exposure),
            "vignette": as_written(self.vignette),
            "palette": self.palette.as_deref().map(color_list),
            "dither": as_written(self.dither),
        })
    }
}

fn color_list(colors: &[Color]) -> Json {
    colors.iter().map(Color::to_string).collect()
}

impl Setting for Outline {
    const CLASS: &str = "Outline";

    fn of(world: &World, owner: Owner) -> Option<Self> {
        world.entities.get(owner?)?.look.outline
    }

    fn store(world: &mut World, owner: Owner, outline: Option<Self>) {
        if let Some(entity) = owner {
            world.entities[entity].look.outline = outline;
        }
    }

    fn read(node: Node) -> Option<Self> {
        Self::read(node)
    }

    fn fields(&self) -> Json {
        json!({ "color": self.color.to_string(), "width": as_written(self.width) })
    }
}

impl Setting for Sun {
    const CLASS: &str = "Sun";

    fn of(world: &World, _: Owner) -> Option<Self> {
        Some(world.scene.environment.sun)
    }

    fn store(world: &mut World, _: Owner, sun: Option<Self>) {
        world.scene.environment.sun = sun.unwrap_or_default();
    }

    fn read(node: Node) -> Option<Self> {
        Self::read(node)
    }

    fn fields(&self) -> Json {
        json!({
            "direction": triple(self.direction),
            "color": self.color.to_string(),
            "ambient": self.ambient.to_string(),
            "sky": self.sky.map(|color| color.to_string()),
            "ground": self.ground.map(|color| color.to_string()),
            "intensity": as_written(self.intensity),
            "shadows": self.shadows,
            "shadow_distance": self.shadow_distance.map(as_written),
        })
    }
}

impl Setting for Fog {
    const CLASS: &str = "Fog";

    fn of(world: &World, _: Owner) -> Option<Self> {
        world.scene.environment.fog
    }

    fn store(world: &mut World, _: Owner, fog: Option<Self>) {
        world.scene.environment.fog = fog;
    }

    fn read(node: Node) -> Option<Self> {
        Self::read(node)
    }

    fn fields(&self) -> Json {
        let color = self.color.map(|color| color.to_string());
        json!({ "color": color, "near": as_written(self.near), "far": as_written(self.far) })
    }
}

impl Setting for PointLight {
    const CLASS: &str = "PointLight";

    fn of(world: &World, owner: Owner) -> Option<Self> {
        world.entities.get(owner?)?.look.effect.as_ref()?.light
    }

    fn store(world: &mut World, owner: Owner, light: Option<Self>) {
        if let Some(entity) = owner {
            world.change_effect(entity, |effect| effect.light = light);
        }
    }

    fn read(node: Node) -> Option<Self> {
        Self::read(node)
    }

    fn fields(&self) -> Json {
        json!({
            "color": self.color.to_string(),
            "radius": as_written(self.radius),
            "intensity": as_written(self.intensity),
            "offset": triple(self.offset),
        })
    }
}

impl Setting for Trail {
    const CLASS: &str = "Trail";

    fn of(world: &World, owner: Owner) -> Option<Self> {
        world.entities.get(owner?)?.look.effect.as_ref()?.trail.as_deref().cloned()
    }

    fn store(world: &mut World, owner: Owner, trail: Option<Self>) {
        if let Some(entity) = owner {
            world.change_effect(entity, |effect| effect.trail = trail.map(Arc::new));
        }
    }

    fn read(node: Node) -> Option<Self> {
        Self::read(node)
    }

    fn fields(&self) -> Json {
        json!({
            "color": colors(&self.color),
            "width": as_written(self.width),
            "life": as_written(self.life),
            "offset": triple(self.offset),
            "axis": self.axis.map(triple),
            "additive": self.additive,
        })
    }
}
