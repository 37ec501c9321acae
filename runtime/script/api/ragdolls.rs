//! Ragdolls.

use super::{Call, Item, Outcome, done};
use crate::anim::Rig;
use crate::assets::rig::{find_bone, read_fade};
use crate::source::{Data, Node};
use crate::world::physics::{Lying, RagdollSpec, USUAL_RECOVERY};

pub const ITEMS: &[Item] = &[
    Item::function(
        "Entity:ragdoll",
        "(options?: RagdollOptions|boolean, fade?: number): \"front\"|\"back\"|nil",
        "Hands its skeleton to physics. With false it blends back into its clip over `fade` seconds (0.3), and gives the \
         side that it lay on.",
        ragdoll,
    ),
    Item::alias(
        "RagdollOptions",
        "{strength?: number, fade?: number, bones?: string[], mass?: number, against?: string}",
        "`strength` is muscle from 0 to 1, reached over `fade` seconds. At 1, or with `bones` to go slack, it stays on its feet.",
    ),
    Item::read_only("Entity.ragdolled", "boolean", "Whether it is a ragdoll that is off its feet.", |call| {
        let entity = call.entity()?;
        call.reply(call.world.is_ragdolled(entity))
    }),
];

fn ragdoll(call: &mut Call) -> Outcome {
    let entity = call.entity()?;
    let is_off = call.peek().as_boolean() == Some(false);
    let spec = match is_off {
        true => call.boolean().map(|_| None)?,
        false => {
            let rig = call.world.rig(entity)?.clone();
            Some(call.optional(|call| call.read(|node| read_spec(node, &rig)))?.unwrap_or_default())
        }
    };
    let fade = call.optional(|call| call.read(read_fade))?;
    let Some(spec) = spec else {
        let side = call.world.stop_ragdoll(entity, fade.unwrap_or(USUAL_RECOVERY));
        return call.reply(side.map(|side| if side == Lying::Front { "front" } else { "back" }));
    };
    call.check_tag(Some(spec.against.as_str()));
    call.world.start_ragdoll(entity, RagdollSpec { fade: spec.fade.or(fade), ..spec })?;
    done()
}

fn read_spec(node: Node, rig: &Rig) -> Option<RagdollSpec> {
    let usual = RagdollSpec::default();
    if matches!(node.data(), Data::Bool(true)) {
        return Some(usual);
    }
    let fields = node.object(&["strength", "fade", "bones", "mass", "against"])?;
    let bone = |node: Node| {
        let bone = node.accept(find_bone(&rig.skeleton, node.name()?))?;
        Some(rig.skeleton.bones()[bone].name.clone())
    };
    let bones = |node: Node| match node.data() {
        Data::Text(_) => bone(node).map(|name| vec![name]),
        _ => node.list(bone),
    };
    Some(RagdollSpec {
        strength: fields.optional("strength", |node| node.within(0.0..=1.0)).unwrap_or(usual.strength),
        fade: fields.optional("fade", read_fade),
        bones: fields.optional("bones", bones),
        mass: fields.optional("mass", |node| node.within(0.001..=1e6)).unwrap_or(usual.mass),
        against: fields.optional("against", Node::name).map_or(usual.against, Into::into),
    })
}
