//! Bones that look at things and reach for them.

use super::layers::read_weight;
use super::playback::{entity_and_bone, is_rest_nil};
use super::{Call, Item, Outcome, done};
use crate::anim::{Aim, AimKind, Rig, Target, from_degrees};
use crate::assets::scene::{read_dvec3, read_rotation};
use crate::source::{Node, counted, limits};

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
        "{weight?: number, chain?: integer, pole?: number[], rotation?: number[]}",
        "`chain` bones turn (2); `pole` is a world point that they bend toward; `rotation` is the bone's own, in the world.",
    ),
    Item::function(
        "Entity:reach",
        "(bone: string, x?: number|Entity, y?: number|ReachOptions, z?: number, options?: ReachOptions)",
        "Keeps a joint at a world point or an entity, by turning the bones above it. The bone alone ends it.",
        |call| aim(call, true),
    ),
];

fn aim(call: &mut Call, reaches: bool) -> Outcome {
    let (entity, bone) = entity_and_bone(call)?;
    if is_rest_nil(call) {
        call.world.change_aims(entity, |animator| animator.stop_aiming(bone, reaches));
        return done();
    }
    let target = if call.is_entity_next() { Target::Entity(call.entity()?.id) } else { Target::Point(call.dvec3()?) };
    let (usual, read): (_, fn(Node) -> _) = match reaches {
        true => (AimKind::Reach { chain: 2, pole: None, rotation: None }, read_reach),
        false => (AimKind::Look { max_deg: 180.0 }, read_look),
    };
    let (kind, weight) = call.optional(|call| call.read(read))?.unwrap_or((usual, 1.0));
    if let AimKind::Reach { chain, .. } = kind {
        check_chain(call.world.rig(entity)?, bone, chain)?;
    }
    call.world.change_aims(entity, |animator| animator.aim(Aim { bone, kind, target, weight }));
    done()
}

fn check_chain(rig: &Rig, bone: usize, chain: usize) -> Result<(), String> {
    let mend = match rig.chain(bone).skip(1).take(chain).count() {
        count if count == chain => return Ok(()),
        0 => "name a bone with a parent and a grandparent, such as a hand".into(),
        count => format!("it has {} above it to turn, so `chain` can be {count} at most", counted(count, "bone")),
    };
    Err(format!("the chain to {:?} is too short for IK: {mend}", rig.skeleton.bones()[bone].name))
}

fn read_look(node: Node) -> Option<(AimKind, f32)> {
    let fields = node.object(&["weight", "max_deg"])?;
    let max_deg = fields.optional("max_deg", Node::non_negative).unwrap_or(180.0);
    Some((AimKind::Look { max_deg }, read_weight(fields)))
}

fn read_reach(node: Node) -> Option<(AimKind, f32)> {
    let fields = node.object(&["weight", "chain", "pole", "rotation"])?;
    let (pole, rotation) = (fields.optional("pole", read_dvec3), fields.optional("rotation", read_rotation));
    let chain = fields.optional("chain", |node| node.integer(1..=limits::BONES)).unwrap_or(2);
    Some((
        AimKind::Reach { chain, pole, rotation: rotation.map(|angles| from_degrees(angles.as_vec3())) },
        read_weight(fields),
    ))
}
