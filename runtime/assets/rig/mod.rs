//! Reads the `bones`, `feet` and `animations` of a model or a skin into an [`anim::Rig`](Rig).

mod bones;
mod clips;
mod keys;
mod machine;
mod names;
mod ragdoll;

use std::sync::Arc;

use glam::Vec3;

use super::skin::SkinFields;
use crate::anim::{Rig, Skeleton, Transform};
use crate::source::types::{Type, one_or_three};
use crate::source::{Data, Document, Faults, Fields, Node};
pub use bones::{BoneFields, FootFields, adapt_bones, read_feet};
pub use clips::{clips_schema, read_clips};
pub use keys::read_fade;
pub use machine::{MachineFields, no_state, read_machine};
pub use names::{Scope, find_bone, find_clip, find_curve};

/// A model's `bones` as built, before the pivot. A faulty bone still gets its place, so that it causes no further faults.
pub fn read_skeleton(list: Option<Node>) -> Skeleton {
    let mut skeleton = Skeleton::default();
    let mut joints = Vec::new();
    bones::read_bones(list, &mut skeleton, false, |_, parent, joint| {
        joints.push(joint);
        Transform::at(joint - parent.map_or(Vec3::ZERO, |parent| joints[parent]))
    });
    skeleton
}

/// `rig` with the clip that `node` describes added under `name`, or in place of the one that it has.
pub fn read_clip(node: Node, rig: &Rig, name: &str) -> Option<Rig> {
    Some(rig.with_clips(clips::read_named(&[(name, node)], Scope::of(rig))?))
}

/// What a skin does to a rig: its `bones`, `scale` and `animations`. The names in them mean nothing until it is worn.
#[derive(Clone, Copy, Debug)]
pub struct SkinRig {
    is_empty: bool,
}

impl SkinRig {
    /// Checks all that does not depend on the wearer.
    pub fn read(fields: &SkinFields) -> Self {
        bones::refuse_ragdolls(fields.bones());
        bones::read_bones(fields.bones(), &mut Skeleton::default(), true, |_, _, joint| Transform::at(joint));
        for (_, node) in fields.scale().iter().flat_map(|scales| scales.entries()) {
            bone_scale().read(node);
        }
        fields.animations().and_then(|node| read_clips(node, Scope::UNKNOWN));
        let has_entries = |node: Option<Node>| match node.map(Node::data) {
            Some(Data::List(items)) => !items.is_empty(),
            Some(Data::Object(members)) => !members.is_empty(),
            _ => false,
        };
        Self { is_empty: ![fields.bones, fields.scale, fields.animations].into_iter().any(has_entries) }
    }

    /// Whether it leaves every rig as it is.
    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// The rig under this skin, which is `rig` itself if the skin changes nothing. `document` is the skin's.
    pub fn apply(&self, rig: &Arc<Rig>, document: &Document) -> Result<Arc<Rig>, Faults> {
        if self.is_empty {
            return Ok(rig.clone());
        }
        document.read(|node| {
            let (fields, mut skeleton) = (SkinFields::from_object(node.map()?), Skeleton::clone(&rig.skeleton));
            bones::read_bones(fields.bones(), &mut skeleton, false, Skeleton::hanging_from);
            for (name, node) in fields.scale().iter().flat_map(|scales| scales.entries()) {
                if let Some((bone, scale)) = node.accept(find_bone(&skeleton, name)).zip(bone_scale().read(node)) {
                    skeleton.stretch(bone, scale);
                }
            }
            let rig = rig.with_skeleton(Arc::new(skeleton));
            let clips = fields.animations().and_then(|node| read_clips(node, Scope::of(&rig)));
            Some(Arc::new(rig.with_clips(clips.unwrap_or_default())))
        })
    }
}

/// An entry of a skin's `scale`.
pub fn bone_scale<'a>() -> impl Type<'a, Vec3> {
    one_or_three(keys::scalar()).map(Vec3::from)
}
