//! Clips played over an entity's own.

use super::playback::write;
use super::{Call, Item, Outcome, done};
use crate::anim::{Animator, LayerSpec, Rig};
use crate::assets::rig::{find_bone, find_clip, read_fade};
use crate::source::{Data, Faults, Node, Object, as_written};
use crate::world::EntityRef;

pub const ITEMS: &[Item] = &[
    Item::alias(
        "LayerOptions",
        "{anim: string, mask?: string|string[], weight?: number, additive?: boolean, loop?: boolean, speed?: number, fade?: number}",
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
        |call| read_layer(call, |animator, serial| as_written(animator.layer_weight(serial))),
        |call| {
            write_layer(call, |animator, serial, weight| animator.set_layer_weight(serial, clamp_weight(weight as f32)))
        },
    ),
    Item::field(
        "Layer.speed",
        "number",
        "Multiplies the entity's `anim_speed` for this layer.",
        |call| read_layer(call, Animator::layer_speed),
        |call| write_layer(call, Animator::set_layer_speed),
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
];

/// Weights are often worked out on every tick, and overshoot by a hair.
fn clamp_weight(weight: f32) -> f32 {
    weight.clamp(0.0, 1.0)
}

pub(super) fn read_weight(fields: Object) -> f32 {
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
    let fields = node.object(&["anim", "mask", "weight", "additive", "loop", "speed", "fade"])?;
    let clip = fields.required("anim", |node| node.accept(find_clip(rig, node.name()?)).cloned());
    let bone = |node: Node| node.accept(find_bone(&rig.skeleton, node.name()?));
    let mask = fields.optional("mask", |node| match node.data() {
        Data::List(_) => node.list(bone),
        _ => bone(node).map(|bone| vec![bone]),
    });
    let (additive, fade) = (fields.optional("additive", Node::boolean), fields.optional("fade", read_fade));
    let (weight, loops) = (read_weight(fields), fields.optional("loop", Node::boolean));
    let speed = fields.optional("speed", |node| node.number().and(node.double())).unwrap_or(1.0);
    let spec = LayerSpec { mask, weight, additive: additive.unwrap_or(false), loops, speed, ..LayerSpec::new(clip?) };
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
