//! How an entity looks, and the particles that it and the cart give off.

use glam::{Vec3, Vec4};
use serde_json::{Value as Json, json};

use super::{Call, Item, Outcome, done};
use crate::assets::color::Color;
use crate::assets::effects::over_life::OverLife;
use crate::assets::effects::particles::{Particles, ParticlesRef, SHAPES};
use crate::assets::material::MaterialRef;
use crate::assets::scene::look::LookSpec;
use crate::source::{Faults, Node, as_written};
use crate::world::PartLook;

pub const ITEMS: &[Item] = &[
    Item::alias("Color", "string|integer", "`\"#rgb\"`, `\"#rrggbb\"`, `\"#rrggbbaa\"` or `0xrrggbb`."),
    Item::field(
        "Entity.material",
        "string|integer|nil",
        "A material's name or a colour, for the parts that have none of their own.",
        |call| get(call, |look| look.material.as_ref().map(MaterialRef::to_string)),
        |call| set(call, |call| call.optional(material), |look| &mut look.material),
    ),
    Item::field(
        "Entity.color",
        "Color?",
        "A tint that multiplies every part's colour. Nil sets it back to white.",
        |call| get(call, |look| look.color.to_string()),
        |call| set(call, |call| Ok(call.optional(Call::color)?.unwrap_or(Color::WHITE)), |look| &mut look.color),
    ),
    Item::field(
        "Entity.frame",
        "integer",
        "Which frame of its textures' `grid` shows, from 0. It wraps.",
        |call| get(call, |look| look.frame),
        |call| set(call, whole, |look| &mut look.frame),
    ),
    Item::field(
        "Entity.layer",
        "integer",
        "Blended surfaces of a higher layer are drawn over those of a lower one.",
        |call| get(call, |look| look.layer),
        |call| set(call, whole, |look| &mut look.layer),
    ),
    Item::field(
        "Entity.opacity",
        "number",
        "Fades it with its skins, children and shadow. It is kept between 0 and 1.",
        |call| get(call, |look| as_written(look.opacity)),
        |call| set(call, |call| Ok(call.number()?.clamp(0.0, 1.0)), |look| &mut look.opacity),
    ),
    Item::field(
        "Entity.glow",
        "number",
        "Scales its materials' `emissive`. It is kept at 0 or more.",
        |call| get(call, |look| as_written(look.glow)),
        |call| set(call, |call| Ok(call.number()?.max(0.0)), |look| &mut look.glow),
    ),
    Item::field(
        "Entity.flash",
        "Color?",
        "A colour that is mixed in after lighting, by its alpha, as for a hit. Nil ends it.",
        |call| get(call, |look| look.flash.map(|color| color.to_string())),
        |call| set(call, |call| call.optional(Call::color), |look| &mut look.flash),
    ),
    Item::field(
        "Entity.shadow",
        "number?",
        "The radius of its contact shadow in metres; 0 or nil for none.",
        |call| get(call, |look| as_written(look.shadow)),
        |call| set(call, |call| Ok(call.optional(non_negative)?.unwrap_or(0.0)), |look| &mut look.shadow),
    ),
    Item::function(
        "Entity:set_part",
        "(name: string, look?: {color?: Color, glow?: number, visible?: boolean})",
        "Changes what is given of one named part, on this entity alone. With no `look`, takes it all back.",
        set_part,
    ),
    Item::alias(
        "ParticleFields",
        "{count?: integer, rate?: number, life?: number|number[], speed?: number|number[], direction?: number[], spread?: number, gravity?: number|number[], drag?: number, radius?: number, size?: number|number[], color?: Color|Color[], shape?: \"round\"|\"soft\"|\"square\", additive?: boolean}",
        "The fields of a `particles/1` file.",
    ),
    Item::field(
        "Entity.particles",
        "string|ParticleFields|nil",
        "What it emits all the time. A table is copied, in and out.",
        emitted,
        |call| {
            let (entity, particles) = (call.entity()?, call.optional(particles)?);
            call.world.change_effect(entity, |effect| effect.particles = particles);
            done()
        },
    ),
    Item::field(
        "Entity.particle_rate",
        "number",
        "Scales the rate of its particles, and of its skins'.",
        |call| get(call, |look| as_written(look.particle_rate)),
        |call| set(call, non_negative, |look| &mut look.particle_rate),
    ),
    Item::function(
        "particles.burst",
        "(particles: string|ParticleFields, x: number, y: number, z: number, options?: {color?: Color})",
        "Makes `count` particles at once. `color` tints them.",
        burst,
    ),
    Item::function("particles.count", "(): integer", "How many particles are alive.", |call| {
        call.reply(call.world.effects.particle_count())
    }),
];

pub fn triple(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(as_written)
}

/// One colour, or the list of them.
pub fn colors(stops: &OverLife<Vec4>) -> Json {
    match stops.0.iter().map(|&stop| Color::from_vec4(stop).to_string()).collect::<Vec<_>>() {
        stops if stops.len() == 1 => json!(stops[0]),
        stops => json!(stops),
    }
}

fn get<T: mlua::IntoLua>(call: &mut Call, pick: fn(&LookSpec) -> T) -> Outcome {
    let entity = call.entity()?;
    call.reply(pick(&call.world.entities[entity].look))
}

fn set<T>(call: &mut Call, take: fn(&mut Call) -> Result<T, Faults>, field: fn(&mut LookSpec) -> &mut T) -> Outcome {
    let (entity, value) = (call.entity()?, take(call)?);
    *field(&mut call.world.entities[entity].look) = value;
    done()
}

fn whole(call: &mut Call) -> Result<i32, Faults> {
    call.integer(i32::MIN..=i32::MAX)
}

fn non_negative(call: &mut Call) -> Result<f32, Faults> {
    call.read(|node| node.non_negative())
}

fn material(call: &mut Call) -> Result<MaterialRef, Faults> {
    let document = call.document()?;
    call.check(&document, |node, library| MaterialRef::read(node, &library.materials))
}

fn particles(call: &mut Call) -> Result<ParticlesRef, Faults> {
    let document = call.document()?;
    let read = call.check(&document, |node, library| ParticlesRef::read(node, &library.particles));
    read.map_err(|faults| call.about_argument(faults))
}

fn set_part(call: &mut Call) -> Outcome {
    let (entity, name) = (call.entity()?, call.text()?);
    let read = |node: Node| {
        let fields = node.object(&["color", "glow", "visible"])?;
        let glow = fields.optional("glow", Node::number).map(|glow| glow.max(0.0));
        Some((fields.optional("color", Color::read), glow, fields.optional("visible", Node::boolean)))
    };
    let given = call.optional(|call| call.read(read))?;
    call.world.change_part(entity, &name, |part| match given {
        Some((color, glow, visible)) => {
            (part.color, part.glow) = (color.or(part.color), glow.unwrap_or(part.glow));
            part.visible = visible.unwrap_or(part.visible);
        }
        None => *part = PartLook::unchanged(&name),
    })?;
    done()
}

fn emitted(call: &mut Call) -> Outcome {
    let entity = call.entity()?;
    match call.world.entities[entity].look.effect.as_ref().and_then(|effect| effect.particles.as_ref()) {
        Some(ParticlesRef { name: None, particles }) => call.reply_json(&fields_of(particles)),
        named => call.reply(named.and_then(|particles| particles.name.as_deref())),
    }
}

fn fields_of(kind: &Particles) -> Json {
    json!({
        "count": kind.count,
        "rate": as_written(kind.rate),
        "life": kind.life.map(as_written),
        "speed": kind.speed.map(as_written),
        "direction": triple(kind.direction),
        "spread": as_written(kind.spread),
        "gravity": triple(kind.acceleration),
        "drag": as_written(kind.drag),
        "radius": as_written(kind.radius),
        "size": kind.size.0.iter().copied().map(as_written).collect::<Vec<_>>(),
        "color": colors(&kind.color),
        "shape": SHAPES.iter().find(|(_, shape)| *shape == kind.shape).map(|(name, _)| name),
        "additive": kind.additive,
    })
}

fn burst(call: &mut Call) -> Outcome {
    let (kind, position) = (particles(call)?, call.vec3()?);
    let tint = |node: Node| Some(node.object(&["color"])?.optional("color", Color::read));
    let tint = call.optional(|call| call.read(tint))?.flatten().unwrap_or(Color::WHITE);
    call.world.effects.burst(&kind.particles, position, tint.to_vec4());
    done()
}
