//! A bone's `"ragdoll"` field.

use glam::Vec3;
use serde_json::Value as Json;

use super::keys::vector;
use crate::anim::BoneRagdoll;
use crate::source::types::*;
use crate::source::{Data, Fields, Node, fields, limits, schema};

fields! {
    struct RagdollFields {
        /// Of its capsule. Default: fitted to its parts.
        radius: f32 = within(1e-4, limits::NUMBER.into());
        /// The centre of one end of its capsule, from the joint. Default: the joint, if there is a "to".
        from: Vec3 = vector();
        /// The centre of the other end, from the joint.
        to: Vec3 = vector();
        /// The least and the most that it turns about X: a knee bends from 0 to 130.
        bend_deg: [f32; 2] = range();
        /// The least and the most that it turns about its own length.
        twist_deg: [f32; 2] = range();
        /// The least and the most that it turns about Z, out to the side.
        spread_deg: [f32; 2] = range();
    }
}

fn range<'a>() -> impl Type<'a, [f32; 2]> {
    array("angles, the least and the most", within(-180.0, 180.0)).then(|[least, most]: [f32; 2], node: Node| {
        if least <= most { Some([least, most]) } else { node.fail(format!("put the lesser first: [{most}, {least}]")) }
    })
}

pub fn read(node: Node) -> Option<BoneRagdoll> {
    let fields = match node.data() {
        Data::Bool(has_body) => return Some(BoneRagdoll { has_body: *has_body, ..BoneRagdoll::default() }),
        _ => RagdollFields::read(node)?,
    };
    if fields.from.is_some() && fields.to.is_none() {
        return node.missing("to");
    }
    let from = fields.from().unwrap_or(Vec3::ZERO);
    Some(BoneRagdoll {
        has_body: true,
        radius: fields.radius(),
        ends: fields.to().map(|to| [from, to]),
        limits_deg: [fields.bend_deg(), fields.twist_deg(), fields.spread_deg()],
    })
}

pub fn schema() -> Json {
    schema::either([schema::flag(), RagdollFields::schema()])
}
