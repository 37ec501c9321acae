//! Where each [`Setting`] is kept in the world, and its fields as a scene would write them.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::live::{Owner, Setting};
use crate::assets::color::Color;
use crate::assets::effects::{PointLight, Trail};
use crate::assets::scene::light::{Fog, Sun};
use crate::assets::scene::look::Outline;
use crate::assets::scene::picture::{LIGHTINGS, Picture};
use crate::script::api::looks::{colors, triple};
use crate::source::{Node, as_written};
use crate::world::World;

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

pub(super) fn color_list(colors: &[Color]) -> Json {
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
