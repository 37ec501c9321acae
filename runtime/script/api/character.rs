//! What `lua/character` calls, as the module `character.native`. Carts use that module, so these are not in the reference.

use glam::DVec2;
use serde_json::json;

use super::{Call, Item, Outcome, done};
use crate::source::{Faults, Node};
use crate::world::solids::{CharacterSettings, Controller, WalkLimits};
use crate::world::{EntityRef, World};

/// Keeps every product of two settings far inside the range of numbers.
const GREATEST: f64 = 1e6;
/// Metres a second.
const HARDEST_KNOCK: f64 = 1000.0;

pub const NATIVES: &[Item] = &[
    Item::function("character.new", "(entity: Entity, options?: table)", "", |call| {
        let (entity, settings) = (call.entity()?, read_settings(call, CharacterSettings::default())?);
        call.world.add_controller(entity, settings)?;
        call.reply(call.world.controller(entity).map(|controller| controller.status.is_grounded))
    }),
    Item::function("Character:set", "(options: table)", "", |call| {
        let entity = call.entity()?;
        let settings = call.world.controller(entity).map(|controller| controller.settings.clone());
        let settings = read_settings(call, settings.unwrap_or_default())?;
        call.world.with_controller(entity, |_, controller| controller.settings = settings);
        done()
    }),
    Item::function("Character:get", "()", "", get),
    Item::function("Character:update", "(x: number, z: number)", "", update),
    Item::function("Character:go", "(x?: number, y?: number, z?: number)", "", super::routes::go),
    Item::function("Character:steer", "()", "", super::routes::steer),
    Item::function("Character:jump", "(height?: number)", "", |call| {
        let (entity, height) = (living(call)?, call.optional(|call| call.read(amount))?);
        let will_jump = control(call, entity, |_, _, controller| controller.jump(height));
        call.reply(will_jump == Some(true))
    }),
    Item::function("Character:knock", "(x: number, y: number, z: number)", "", |call| {
        let (entity, velocity) = (living(call)?, call.dvec3()?);
        control(call, entity, |_, _, controller| controller.knock(velocity.clamp_length_max(HARDEST_KNOCK)));
        done()
    }),
];

/// `None` for a despawned entity, whose character does nothing.
pub(super) fn living(call: &mut Call) -> Result<Option<EntityRef>, Faults> {
    let entity = call.handle(|handle| handle.entity)?;
    Ok(call.world.entities.is_alive(entity).then_some(entity))
}

fn control<T>(
    call: &mut Call,
    entity: Option<EntityRef>,
    work: impl FnOnce(&mut World, EntityRef, &mut Controller) -> T,
) -> Option<T> {
    let entity = entity?;
    call.world.with_controller(entity, |world, controller| work(world, entity, controller))
}

fn amount(node: Node) -> Option<f64> {
    node.double_within(0.0..=GREATEST)
}

fn read_settings(call: &mut Call, old: CharacterSettings) -> Result<CharacterSettings, Faults> {
    const KNOWN: &[&str] = &[
        "speed",
        "jump",
        "acceleration",
        "air_control",
        "turn",
        "gravity",
        "friction",
        "strength",
        "mass",
        "step",
        "max_slope",
        "against",
    ];
    let read = |node: Node| {
        let fields = node.object(KNOWN)?;
        let number = |key, old| fields.optional(key, amount).unwrap_or(old);
        let within = |key, most, old| fields.optional(key, |node| node.double_within(0.0..=most)).unwrap_or(old);
        Some(CharacterSettings {
            speed: number("speed", old.speed),
            jump: number("jump", old.jump),
            acceleration: number("acceleration", old.acceleration),
            air_control: within("air_control", 1.0, old.air_control),
            turn: number("turn", old.turn),
            gravity: number("gravity", old.gravity),
            friction: number("friction", old.friction),
            strength: number("strength", old.strength),
            mass: number("mass", old.mass),
            limits: WalkLimits {
                step: number("step", old.limits.step),
                max_slope: within("max_slope", 90.0, old.limits.max_slope),
            },
            against: fields.optional("against", Node::name).map_or_else(|| old.against.clone(), Into::into),
        })
    };
    let settings = call.optional(|call| call.read(read))?.unwrap_or(old);
    call.check_tag(Some(&settings.against));
    Ok(settings)
}

fn get(call: &mut Call) -> Outcome {
    let entity = call.entity()?;
    let (radius, height) = call.world.capsule_size(entity);
    let settings = call.world.controller(entity).map(|controller| controller.settings.clone()).unwrap_or_default();
    call.reply_json(&json!({
        "speed": settings.speed,
        "jump": settings.jump,
        "acceleration": settings.acceleration,
        "air_control": settings.air_control,
        "turn": settings.turn,
        "gravity": settings.gravity,
        "friction": settings.friction,
        "strength": settings.strength,
        "mass": settings.mass,
        "step": settings.limits.step,
        "max_slope": settings.limits.max_slope,
        "against": &*settings.against,
        "radius": radius,
        "height": height,
    }))
}

fn update(call: &mut Call) -> Outcome {
    let (entity, wish) = (living(call)?, DVec2::new(call.double()?, call.double()?));
    let status = control(call, entity, |world, entity, controller| {
        world.update_character(entity, controller, wish).map(|()| controller.status)
    });
    let status = status.transpose()?.unwrap_or_default();
    call.reply((status.is_grounded, status.speed, status.is_crushed, status.has_jumped, status.has_landed))
}
