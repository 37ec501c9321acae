//! Reads the `bones`, `feet` and `animations` of a model or a skin into an [`anim::Rig`](Rig).

mod bones;
mod clips;
mod footsteps;
mod keys;
mod names;

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use crate::anim::{Rig, Skeleton, Transform};
use crate::source::{Data, Document, Faults, Node, Object};
pub use bones::{adapt_bones, read_feet};
pub use clips::read_clips;
pub use keys::read_fade;
pub use names::{Scope, find_bone, find_clip, find_curve, find_limb};
#[cfg(test)]
pub use {
    bones::{BONE_FIELDS, FOOT_FIELDS, SPRING_FIELDS},
    clips::{BLEND_POINT_FIELDS, CLIP_FIELDS, CUT_FIELDS, EVENT_FIELDS},
    keys::{CURVE_KEY_FIELDS, KEY_FIELDS, SWAP_KEY_FIELDS},
};

/// A model's bones, read before its parts, whose bounds decide the pivot.
pub struct RigSpec<'a> {
    fields: Object<'a>,
    skeleton: Skeleton,
}

impl<'a> RigSpec<'a> {
    /// `fields` is the model. A faulty bone still gets its place, so that it causes no further faults.
    pub fn read(fields: Object<'a>) -> Self {
        let mut skeleton = Skeleton::default();
        let mut joints = Vec::new();
        bones::read_bones(fields, &mut skeleton, false, |_, parent, joint| {
            joints.push(joint);
            Transform::at(joint - parent.map_or(Vec3::ZERO, |parent| joints[parent]))
        });
        Self { fields, skeleton }
    }

    /// The bones as built, before the pivot.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Reads the feet, and gives the rig with no clips yet. `placement` moves every joint, as a pivot does.
    pub fn finish(self, placement: Affine3A) -> Rig {
        let skeleton = Skeleton::new(self.skeleton.bones().iter().cloned(), placement);
        let feet = self.fields.optional("feet", |node| read_feet(node, &skeleton)).unwrap_or_default();
        Rig::new(skeleton, feet, [])
    }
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
    /// Checks all that does not depend on the wearer. `fields` is the skin.
    pub fn read(fields: Object) -> Self {
        bones::read_bones(fields, &mut Skeleton::default(), true, |_, _, joint| Transform::at(joint));
        for (_, node) in fields.optional("scale", Node::map).iter().flat_map(|scales| scales.entries()) {
            read_scale(node);
        }
        fields.optional("animations", |node| read_clips(node, Scope::UNKNOWN));
        let has_entries = |key| match fields.get(key).map(Node::data) {
            Some(Data::List(items)) => !items.is_empty(),
            Some(Data::Object(members)) => !members.is_empty(),
            _ => false,
        };
        Self { is_empty: !["bones", "scale", "animations"].into_iter().any(has_entries) }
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
            let (fields, mut skeleton) = (node.map()?, Skeleton::clone(&rig.skeleton));
            bones::read_bones(fields, &mut skeleton, false, Skeleton::hanging_from);
            for (name, node) in fields.optional("scale", Node::map).iter().flat_map(|scales| scales.entries()) {
                if let Some((bone, scale)) = node.accept(find_bone(&skeleton, name)).zip(read_scale(node)) {
                    skeleton.stretch(bone, scale);
                }
            }
            let rig = rig.with_skeleton(Arc::new(skeleton));
            let clips = fields.optional("animations", |node| read_clips(node, Scope::of(&rig)));
            Some(Arc::new(rig.with_clips(clips.unwrap_or_default())))
        })
    }
}

fn read_scale(node: Node) -> Option<Vec3> {
    node.one_or_three(keys::number).map(Vec3::from)
}
