//! Bones that look at things and reach for them.

use super::layers::read_weight;
use super::playback::{entity_and_bone, is_rest_nil};
use super::{Call, Item, Outcome, done};
use crate::anim::{Aim, AimKind, Target, from_degrees};
use crate::assets::rig::find_limb;
use crate::assets::scene::read_dvec3;
use crate::source::Node;

pub const ITEMS: &[Item] = &[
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
];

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
