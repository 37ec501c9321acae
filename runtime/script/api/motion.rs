//! Events, curves, blends, feet and root motion.

use std::sync::Arc;

use glam::Vec2;
use mlua::Value;

use super::playback::{read, write};
use super::{Call, Item, Outcome, done};
use crate::anim::Animator;
use crate::assets::rig::find_curve;
use crate::assets::spelling::Category;
use crate::source::{Faults, as_written};
use crate::world::Contacts;

pub const ITEMS: &[Item] = &[
    Item::function(
        "Entity:anim_events",
        "(): string[]",
        "The events that its clips passed in this tick, in order.",
        |call| {
            let entity = call.entity()?;
            let events = call.lua.create_sequence_from(call.world.anim_events(entity))?;
            if events.raw_len() > 0 {
                call.check_compared_events();
            }
            call.reply(events)
        },
    ),
    Item::function(
        "Entity:in_event",
        "(name: string): boolean",
        "Whether a clip that it plays is within that window.",
        |call| {
            let (entity, name) = (call.entity()?, call.text()?);
            call.check_spelling(Category::Window, &name);
            call.reply(call.world.animator(entity).is_in_event(&name))
        },
    ),
    Item::function(
        "Entity:curve",
        "(name: string): number",
        "A curve's value, faded like a track; 0 in a clip that lacks it.",
        |call| {
            let (entity, name) = (call.entity()?, call.text()?);
            find_curve(call.world.rig(entity)?, &name)?;
            call.reply(call.world.animator(entity).curve(&name))
        },
    ),
    Item::field(
        "Entity.anim_blend",
        "number|number[]",
        "Where it is among the clips of a blend: a number on a line, or `{x, y}` in a plane.",
        blend,
        |call| write(call, take_blend, |animator, (blend, is_pair)| animator.set_blend(blend, is_pair)),
    ),
    Item::field(
        "Entity.grounded",
        "boolean",
        "Shifts the skeleton so that its lowest sole is at the entity's height.",
        |call| read(call, Animator::is_grounded),
        |call| switch_feet(call, Animator::set_grounded),
    ),
    Item::field(
        "Entity.ground",
        "string?",
        "The tag of the solids that each foot stands on while it is `grounded`.",
        |call| contact(call, |contacts| &contacts.ground),
        |call| set_contact(call, |contacts| &mut contacts.ground),
    ),
    Item::field(
        "Entity.foot_lock",
        "boolean",
        "Holds each sole in place while its foot's curve is 1.",
        |call| read(call, Animator::locks_feet),
        |call| switch_feet(call, Animator::set_foot_lock),
    ),
    Item::field(
        "Entity.carried",
        "boolean",
        "Whether it stands on its parent, so that strides and foot locks count there and not in the world.",
        |call| {
            let entity = call.entity()?;
            call.reply(call.world.contacts(entity).is_some_and(|contacts| contacts.is_carried))
        },
        |call| {
            let (entity, is_carried) = (call.entity()?, call.boolean()?);
            call.world.change_contacts(entity, |contacts| contacts.is_carried = is_carried);
            done()
        },
    ),
    Item::field(
        "Entity.collides",
        "string?",
        "The tag of the solids that its root motion slides along.",
        |call| contact(call, |contacts| &contacts.collides),
        |call| set_contact(call, |contacts| &mut contacts.collides),
    ),
    Item::function(
        "Entity:warp_to",
        "(x: number, y: number, z: number, yaw?: number)",
        "Bends what is left of the clip's root motion so that it ends at this position and yaw, in the parent's frame.",
        warp_to,
    ),
    Item::function(
        "Entity:teleport",
        "(x: number, y: number, z: number)",
        "Sets its position without taking a step: no stride, and springs and foot locks start afresh.",
        |call| {
            let (entity, position) = (call.entity()?, call.dvec3()?);
            call.world.teleport(entity, position)?;
            done()
        },
    ),
];

fn blend(call: &mut Call) -> Outcome {
    let entity = call.entity()?;
    match call.world.animator(entity).blend() {
        (blend, true) => call.reply(blend.to_array().map(as_written)),
        (blend, false) => call.reply(as_written(blend.x)),
    }
}

fn take_blend(call: &mut Call) -> Result<(Vec2, bool), Faults> {
    match call.peek() {
        Value::Table(_) => Ok((call.read(|node| node.vec2())?, true)),
        _ => Ok((Vec2::new(call.number()?, 0.0), false)),
    }
}

fn switch_feet(call: &mut Call, set: fn(&mut Animator, bool)) -> Outcome {
    let (entity, is_on) = (call.entity()?, call.boolean()?);
    if is_on && call.world.rig(entity)?.feet.is_empty() {
        return Err("the model has no \"feet\"; list them in it, each with its \"bone\" and \"sole\"".into());
    }
    call.world.animate(entity, |animator| set(animator, is_on));
    done()
}

type Tag = Option<Arc<str>>;

fn contact(call: &mut Call, pick: fn(&Contacts) -> &Tag) -> Outcome {
    let entity = call.entity()?;
    call.reply(call.world.contacts(entity).and_then(|contacts| pick(contacts).as_deref()))
}

fn set_contact(call: &mut Call, pick: fn(&mut Contacts) -> &mut Tag) -> Outcome {
    let (entity, tag) = (call.entity()?, call.optional(Call::text)?);
    call.check_tag(tag.as_deref());
    call.world.change_contacts(entity, |contacts| *pick(contacts) = tag.map(Into::into));
    done()
}

fn warp_to(call: &mut Call) -> Outcome {
    let (entity, position, yaw) = (call.entity()?, call.dvec3()?, call.optional(Call::double)?);
    if call.world.animate(entity, |animator| animator.warp_to(position, yaw)) {
        return done();
    }
    let playing =
        call.world.animator(entity).name().map_or("the rest pose".into(), |name| format!("the clip {name:?}"));
    Err(format!("{playing} has no \"root_motion\" to bend; play a clip that has, or use teleport").into())
}
