//! Playing clips, driving a state machine, turning bones and finding them.

use glam::{DVec3, Vec3};
use mlua::Value;

use super::{Call, Item, Outcome, done};
use crate::anim::{Animator, Ending, Play, Rig, Tweak, to_degrees, turn_of};
use crate::assets::rig::{find_clip, read_fade};
use crate::source::{Data, Faults, Node};
use crate::world::EntityRef;

const TWEAK: &str = "(bone: string, x?: number, y?: number, z?: number)";

pub const ITEMS: &[Item] = &[
    Item::field(
        "Entity.anim",
        "string?",
        "The clip that it plays; nil is the rest pose. A different name starts that clip over `anim_fade`.",
        |call| read(call, |animator| animator.name().map(|name| name.to_string())),
        |call| {
            let (entity, name) = (call.entity()?, call.optional(Call::text)?);
            call.world.set_anim(entity, name.as_deref())?;
            done()
        },
    ),
    Item::field(
        "Entity.anim_fade",
        "number",
        "The seconds over which one clip blends into the next.",
        |call| read(call, |animator| animator.fade),
        |call| write(call, |call| call.read(read_fade), |animator, fade| animator.fade = fade),
    ),
    Item::field(
        "Entity.anim_time",
        "number",
        "Seconds into the clip, wrapped in a loop. Writing it seeks.",
        |call| read(call, Animator::time),
        |call| write(call, |call| call.double(), Animator::seek),
    ),
    Item::field(
        "Entity.anim_speed",
        "number",
        "1 is normal, 0 pauses, and below 0 plays backwards. Fades ignore it.",
        |call| read(call, Animator::speed),
        |call| write(call, |call| call.double(), Animator::set_speed),
    ),
    Item::read_only(
        "Entity.anim_done",
        "boolean",
        "True while a clip with no `loop` or `next` holds its end.",
        |call| read(call, Animator::is_done),
    ),
    Item::alias(
        "PlayOptions",
        "{fade?: number, loop?: boolean, next?: string}",
        "`loop` or `next` replaces the clip's own ending for this once; `loop = false` alone holds the end.",
    ),
    Item::function(
        "Entity:play",
        "(name: string?, fade?: number|PlayOptions)",
        "Starts a clip from its beginning, even if it is playing. The fade defaults to `anim_fade`. It suspends a machine.",
        play,
    ),
    Item::field(
        "Entity.anim_state",
        "string?",
        "The state of its model's `machine`; nil while that is suspended. Writing another name goes there.",
        |call| {
            let entity = call.entity()?;
            call.reply(call.world.anim_state(entity).map(|name| &**name))
        },
        |call| {
            let (entity, name) = (call.entity()?, call.optional(Call::text)?);
            call.world.set_anim_state(entity, name.as_deref())?;
            done()
        },
    ),
    Item::function(
        "Entity:set",
        "(name: string, value: number|boolean)",
        "Sets a parameter of its machine. Each is 0, which is false, at first.",
        set_parameter,
    ),
    Item::function(
        "Entity:trigger",
        "(name: string)",
        "Raises a trigger of its machine, which waits up to 0.2 s for a transition to use it.",
        |call| {
            let (entity, name) = (call.entity()?, call.text()?);
            call.world.trigger(entity, &name)?;
            done()
        },
    ),
    Item::function(
        "Entity:pose",
        TWEAK,
        "Turns a bone on top of the clip, in degrees or by a `quat`. The bone alone takes it back.",
        |call| tweak(call, |call| call.rotation(), Tweak::Degrees),
    ),
    Item::function(
        "Entity:pose_offset",
        TWEAK,
        "Moves a joint on top of the clip. The bone alone takes it back.",
        |call| tweak(call, |call| call.dvec3(), Tweak::Offset),
    ),
    Item::function(
        "Entity:pose_scale",
        TWEAK,
        "Scales a bone on top of the clip, by one number or three. The bone alone takes it back.",
        |call| tweak(call, |call| call.scale(), Tweak::Scale),
    ),
    Item::function(
        "Entity:bone_position",
        "(bone: string, x?: number, y?: number, z?: number): number, number, number",
        "The world position of a joint, or of a point in the bone's frame. Right at once after any change.",
        |call| {
            let ((entity, bone), point) = (entity_and_bone(call)?, optional_vector(call, |call| call.dvec3())?);
            let position = call.world.bone_frame(entity, bone).transform_point3(point.unwrap_or_default());
            call.reply_vec3(position)
        },
    ),
    Item::function(
        "Entity:bone_rotation",
        "(bone: string): number, number, number",
        "A bone's angles in the world, in degrees.",
        |call| {
            let (entity, bone) = entity_and_bone(call)?;
            let axes = call.world.bone_frame(entity, bone).as_affine3a().matrix3;
            call.reply_vec3(to_degrees(turn_of(axes)))
        },
    ),
];

pub(super) fn read<T: mlua::IntoLuaMulti>(call: &mut Call, get: impl FnOnce(&Animator) -> T) -> Outcome {
    let entity = call.entity()?;
    call.reply(get(call.world.animator(entity)))
}

pub(super) fn write<T>(
    call: &mut Call,
    take: impl FnOnce(&mut Call) -> Result<T, Faults>,
    set: impl FnOnce(&mut Animator, T),
) -> Outcome {
    let (entity, value) = (call.entity()?, take(call)?);
    call.world.animate(entity, |animator| set(animator, value));
    done()
}

pub(super) fn entity_and_bone(call: &mut Call) -> Result<(EntityRef, usize), Faults> {
    let (entity, name) = (call.entity()?, call.text()?);
    Ok((entity, call.world.bone_named(entity, &name)?))
}

/// Whether all the arguments that are left are nil.
pub(super) fn is_rest_nil(call: &Call) -> bool {
    call.arguments.iter().all(Value::is_nil)
}

type TakeVector = fn(&mut Call) -> Result<DVec3, Faults>;

fn optional_vector(call: &mut Call, take: TakeVector) -> Result<Option<DVec3>, Faults> {
    if is_rest_nil(call) { Ok(None) } else { take(call).map(Some) }
}

fn tweak(call: &mut Call, take: TakeVector, channel: fn(Option<Vec3>) -> Tweak) -> Outcome {
    let ((entity, bone), vector) = (entity_and_bone(call)?, optional_vector(call, take)?);
    call.world.animate(entity, |animator| animator.tweak(bone, channel(vector.map(|vector| vector.as_vec3()))));
    done()
}

fn play(call: &mut Call) -> Outcome {
    let (entity, name) = (call.entity()?, call.optional(Call::text)?);
    let rig = call.world.rig(entity)?.clone();
    let play = call.optional(|call| call.read(|node| read_play(node, &rig)))?;
    call.world.play(entity, name.as_deref(), play.unwrap_or_default())?;
    done()
}

fn read_play(node: Node, rig: &Rig) -> Option<Play> {
    if !matches!(node.data(), Data::List(_) | Data::Object(_)) {
        return Some(Play { fade: Some(read_fade(node)?), ending: None });
    }
    let fields = node.object(&["fade", "loop", "next"])?;
    let loops = fields.optional("loop", Node::boolean);
    let next = fields.optional("next", |node| match loops {
        Some(true) => node.fail("a loop never ends, so it has no `next`; keep one of them"),
        _ => node.accept(find_clip(rig, node.name()?)).map(|clip| Ending::Next(clip.name.clone())),
    });
    let ending = next.or(loops.map(Ending::loop_if));
    Some(Play { fade: fields.optional("fade", read_fade), ending })
}

fn set_parameter(call: &mut Call) -> Outcome {
    let (entity, name) = (call.entity()?, call.text()?);
    let value = match call.peek() {
        Value::Boolean(_) => call.boolean()?.into(),
        Value::Number(_) | Value::Integer(_) => call.double()?,
        _ => return call.expected("a number, true or false"),
    };
    call.world.set_parameter(entity, &name, value)?;
    done()
}
