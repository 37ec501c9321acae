//! Events, curves, blends, layers, IK, feet and root motion.

use std::sync::Arc;

use glam::Vec2;
use mlua::Value;

use super::playback::{entity_and_bone, is_rest_nil, read, write};
use super::{Call, Item, Outcome, done};
use crate::anim::{Aim, AimKind, Animator, LayerSpec, Rig, Target, from_degrees};
use crate::assets::rig::{find_bone, find_clip, find_curve, find_limb, read_fade};
use crate::assets::scene::read_dvec3;
use crate::source::{Data, Faults, Node, Object};
use crate::world::{Contacts, EntityRef};

pub const ITEMS: &[Item] = &[
    Item::function(
        "Entity:anim_events",
        "(): string[]",
        "The events that its clips passed in this tick, in order.",
        |call| {
            let entity = call.entity()?;
            call.reply(call.lua.create_sequence_from(call.world.anim_events(entity))?)
        },
    ),
    Item::function(
        "Entity:in_event",
        "(name: string): boolean",
        "Whether a clip that it plays is within that window.",
        |call| {
            let (entity, name) = (call.entity()?, call.text()?);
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
    Item::alias(
        "LayerOptions",
        "{anim: string, mask?: string|string[], weight?: number, additive?: boolean, fade?: number}",
        "`mask` names bones, each with all below it; the default is the bones that the clip keys.",
    ),
    Item::function(
        "Entity:add_layer",
        "(name: string, options: LayerOptions): Layer",
        "Plays a clip over the others. Adding a name again fades over to the new clip.",
        add_layer,
    ),
    Item::function(
        "Entity:remove_layer",
        "(name: string, fade?: number)",
        "Fades a layer out, if it has one of that name.",
        |call| {
            let take = |call: &mut Call| Ok((call.text()?, call.optional(|call| call.read(read_fade))?));
            write(call, take, |animator, (name, fade)| animator.remove_layer(&name, fade.unwrap_or(0.0)))
        },
    ),
    Item::field(
        "Layer.weight",
        "number",
        "How much it counts, from 0 to 1. It is 0 once the layer has been removed.",
        |call| read_layer(call, Animator::layer_weight),
        |call| {
            write_layer(call, |animator, serial, weight| animator.set_layer_weight(serial, clamp_weight(weight as f32)))
        },
    ),
    Item::field(
        "Layer.anim_time",
        "number",
        "Seconds into its clip. Writing it seeks.",
        |call| read_layer(call, Animator::layer_time),
        |call| write_layer(call, Animator::seek_layer),
    ),
    Item::read_only(
        "Layer.anim_done",
        "boolean",
        "True while its clip holds its end, and once it has been removed.",
        |call| read_layer(call, Animator::is_layer_done),
    ),
    Item::alias(
        "LookOptions",
        "{weight?: number, max_deg?: number}",
        "`max_deg` is the most that it turns from the clip's pose.",
    ),
    Item::function(
        "Entity:look_at",
        "(bone: string, x?: number|Entity, y?: number|LookOptions, z?: number, options?: LookOptions)",
        "Keeps a bone's front turned to a world point, or to an entity in place of x, y, z. The bone alone ends it.",
        |call| aim(call, false),
    ),
    Item::alias(
        "ReachOptions",
        "{weight?: number, pole?: number[], rotation?: number[]}",
        "`pole` is a world point that the middle joint bends toward; `rotation` is the bone's own, in the world.",
    ),
    Item::function(
        "Entity:reach",
        "(bone: string, x?: number|Entity, y?: number|ReachOptions, z?: number, options?: ReachOptions)",
        "Keeps a joint at a world point or an entity, by turning the two bones above it. The bone alone ends it.",
        |call| aim(call, true),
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
        "Entity.collides",
        "string?",
        "The tag of the solids that its root motion slides along.",
        |call| contact(call, |contacts| &contacts.collides),
        |call| set_contact(call, |contacts| &mut contacts.collides),
    ),
    Item::function(
        "Entity:warp_to",
        "(x: number, y: number, z: number, yaw?: number)",
        "Bends what is left of the clip's root motion so that it ends at this position and yaw.",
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
        (blend, true) => call.reply(blend.to_array()),
        (blend, false) => call.reply(blend.x),
    }
}

fn take_blend(call: &mut Call) -> Result<(Vec2, bool), Faults> {
    match call.peek() {
        Value::Table(_) => Ok((call.read(|node| node.vec2())?, true)),
        _ => Ok((Vec2::new(call.number()?, 0.0), false)),
    }
}

/// Weights are often worked out on every tick, and overshoot by a hair.
fn clamp_weight(weight: f32) -> f32 {
    weight.clamp(0.0, 1.0)
}

fn read_weight(fields: Object) -> f32 {
    fields.optional("weight", Node::number).map_or(1.0, clamp_weight)
}

fn add_layer(call: &mut Call) -> Outcome {
    let (entity, name) = (call.entity()?, call.text()?);
    let rig = call.world.rig(entity)?.clone();
    let (spec, fade) = call.read(|node| read_layer_options(node, &rig))?;
    let serial = call.world.animate(entity, |animator| animator.add_layer(&name, spec, fade));
    call.reply_object("Layer", Some(entity), serial)
}

fn read_layer_options(node: Node, rig: &Rig) -> Option<(LayerSpec, f64)> {
    let fields = node.object(&["anim", "mask", "weight", "additive", "fade"])?;
    let clip = fields.required("anim", |node| node.accept(find_clip(rig, node.name()?)).cloned());
    let bone = |node: Node| node.accept(find_bone(&rig.skeleton, node.name()?));
    let mask = fields.optional("mask", |node| match node.data() {
        Data::List(_) => node.list(bone),
        _ => bone(node).map(|bone| vec![bone]),
    });
    let (additive, fade) = (fields.optional("additive", Node::boolean), fields.optional("fade", read_fade));
    let spec = LayerSpec { mask, weight: read_weight(fields), additive: additive.unwrap_or(false), clip: clip? };
    Some((spec, fade.unwrap_or(0.0)))
}

fn layer(call: &mut Call) -> Result<(EntityRef, u64), Faults> {
    let object = call.object("Layer")?;
    let entity = object.entity.filter(|&entity| call.world.entities.is_alive(entity));
    Ok((entity.ok_or("the layer's entity has been despawned; check `alive` first")?, object.key))
}

fn read_layer<T: mlua::IntoLuaMulti>(call: &mut Call, get: fn(&Animator, u64) -> T) -> Outcome {
    let (entity, serial) = layer(call)?;
    call.reply(get(call.world.animator(entity), serial))
}

fn write_layer(call: &mut Call, set: fn(&mut Animator, u64, f64)) -> Outcome {
    let ((entity, serial), value) = (layer(call)?, call.double()?);
    call.world.animate(entity, |animator| set(animator, serial, value));
    done()
}

fn aim(call: &mut Call, reaches: bool) -> Outcome {
    let (entity, bone) = entity_and_bone(call)?;
    if reaches {
        let skeleton = &call.world.rig(entity)?.skeleton;
        find_limb(skeleton, &skeleton.bones()[bone].name)?;
    }
    if is_rest_nil(call) {
        call.world.change_aims(entity, |animator| animator.stop_aiming(bone, reaches));
        return done();
    }
    let target = if call.is_entity_next() { Target::Entity(call.entity()?.id) } else { Target::Point(call.dvec3()?) };
    let (usual, read): (_, fn(Node) -> _) = match reaches {
        true => (AimKind::Reach { pole: None, rotation: None }, read_reach),
        false => (AimKind::Look { max_deg: 180.0 }, read_look),
    };
    let (kind, weight) = call.optional(|call| call.read(read))?.unwrap_or((usual, 1.0));
    call.world.change_aims(entity, |animator| animator.aim(Aim { bone, kind, target, weight }));
    done()
}

fn read_look(node: Node) -> Option<(AimKind, f32)> {
    let fields = node.object(&["weight", "max_deg"])?;
    let max_deg = fields.optional("max_deg", Node::non_negative).unwrap_or(180.0);
    Some((AimKind::Look { max_deg }, read_weight(fields)))
}

fn read_reach(node: Node) -> Option<(AimKind, f32)> {
    let fields = node.object(&["weight", "pole", "rotation"])?;
    let (pole, rotation) = (fields.optional("pole", read_dvec3), fields.optional("rotation", Node::vec3));
    Some((AimKind::Reach { pole, rotation: rotation.map(from_degrees) }, read_weight(fields)))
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
