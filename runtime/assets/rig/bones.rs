//! Bones, their springs, and feet.

use glam::Vec3;

use super::keys::{scalar, vector};
use super::names::find_bone;
use super::ragdoll;
use crate::anim::{Bone, BoneRagdoll, Foot, Limb, Skeleton, Spring, Transform};
use crate::source::types::*;
use crate::source::{Data, Fields, Node, fields, limits};

fields! {
    pub struct BoneFields {
        /// For parts, tracks and riders.
        name: Located<'a, &'a str> = name().located(), required;
        /// An earlier bone.
        parent: Located<'a, &'a str> = name().located();
        /// The joint: in a model as it is built, in a skin from the parent's joint.
        position: Vec3 = vector(), default Vec3::ZERO;
        /// Makes it swing.
        spring: Spring = custom(read_spring, SpringFields::schema);
        /// Corrects its capsule or its limits in a ragdoll. With false it moves with its parent, and with true by itself.
        ragdoll: BoneRagdoll = custom(ragdoll::read, ragdoll::schema);
    }

    struct SpringFields {
        /// Where the weight is, from the joint.
        tip: Vec3 = vector().then(refuse_zero_tip).displayed(), default Vec3::new(0.0, -0.3, 0.0);
        /// How fast it is pulled to the animated pose, in Hz.
        frequency: f32 = within(0.0, limits::NUMBER.into()), default 2.0;
        /// How fast it loses speed.
        damping: f32 = within(0.0, limits::NUMBER.into()), default 4.0;
        /// The downward pull, in m/s².
        gravity: f32 = scalar(), default 0.0;
        /// How far it may swing.
        max_deg: f32 = within(0.0, 180.0), default 180.0;
    }

    pub struct FootFields {
        /// A bone at the end of a thigh and a shin. It may hang on the root, as an IK target does.
        bone: Located<'a, &'a str> = name().located(), required;
        /// The bone that ends at a foot which hangs on the root. Default: found from the rest pose.
        shin: Located<'a, &'a str> = name().located();
        /// From its joint.
        sole: Vec3 = vector(), default Vec3::ZERO;
        /// The clips' curve that is 1 while it is planted.
        curve: &'a str = name();
    }
}

/// Adds the `bones` of a model or skin to `skeleton`. `place` makes a rest transform from a parent and a `position`.
/// With `any_parent`, a parent that is not in the list is taken on trust.
pub(super) fn read_bones(
    list: Option<Node>,
    skeleton: &mut Skeleton,
    any_parent: bool,
    place: impl FnMut(&Skeleton, Option<usize>, Vec3) -> Transform,
) {
    add_bones(&bone_list(list), skeleton, any_parent, place);
}

/// Of a skin's `bones`.
pub(super) fn refuse_ragdolls(list: Option<Node>) {
    let Some(list) = list.filter(|list| matches!(list.data(), Data::List(_))) else { return };
    let bones = list.items().into_iter().flatten().filter(|bone| matches!(bone.data(), Data::Object(_)));
    for node in bones.filter_map(|bone| bone.map()?.get("ragdoll")) {
        node.error("a ragdoll is fitted to the model alone, and a skin's bones move with it; remove this");
    }
}

fn bone_list(list: Option<Node<'_>>) -> Vec<BoneFields<'_>> {
    list.and_then(Node::items).into_iter().flatten().filter_map(BoneFields::read).collect()
}

fn add_bones(
    all: &[BoneFields],
    skeleton: &mut Skeleton,
    any_parent: bool,
    mut place: impl FnMut(&Skeleton, Option<usize>, Vec3) -> Transform,
) {
    let (count, room) = (skeleton.len() + all.len(), limits::BONES.saturating_sub(skeleton.len()));
    if let Some(extra) = all.get(room).and_then(|extra| extra.node) {
        extra.error(format!("{count} bones is past the limit of {} bones in a model", limits::BONES));
    }
    let all = &all[..all.len().min(limits::BONES)];
    for (index, fields) in all.iter().enumerate() {
        let name = fields.name().and_then(|(name, node)| match skeleton.find(name) {
            Some(_) => node.fail(format!("there is a bone {name:?} already; rename one")),
            None => Some(name),
        });
        let parent = fields.parent().and_then(|parent| find_parent(parent, skeleton, &all[index..], any_parent));
        let (position, spring) = (fields.position(), fields.spring());
        let ragdoll = fields.ragdoll().map(Box::new);
        if let Some(name) = name {
            let rest = place(skeleton, parent, position);
            skeleton.push(Bone { spring, ragdoll, ..Bone::new(name, parent, rest) });
        }
    }
}

/// An imported skeleton with the `bones` of the model that adapts it: springs and ragdolls for its own bones, and new bones.
pub fn adapt_bones(list: Option<Node>, imported: Skeleton) -> Skeleton {
    let mut bones = imported.bones().to_vec();

    let mut added = Vec::new();
    for fields in bone_list(list) {
        let Some(bone) = fields.name.and_then(|name| imported.find(name.value.text()?)) else {
            added.push(fields);
            continue;
        };
        for node in [fields.parent, fields.position].into_iter().flatten() {
            node.error(
                "this bone is in the source file, so it can only be given a \"spring\" or a \"ragdoll\"; remove this, or rename it",
            );
        }
        bones[bone].ragdoll = fields.ragdoll().map(Box::new);
        if fields.spring.is_some() || fields.ragdoll.is_none() {
            bones[bone].spring = fields.spring.or_else(|| fields.node?.missing("spring")).and_then(read_spring);
        }
    }
    let mut skeleton = Skeleton::new(bones, imported.base());
    add_bones(&added, &mut skeleton, false, |skeleton, parent, joint| {
        let above = parent.map_or(Vec3::ZERO, |parent| skeleton.rest_matrices()[parent].translation.into());
        skeleton.hanging_from(parent, joint - above)
    });
    skeleton
}

/// `rest` is this bone and those after it.
fn find_parent(
    (name, node): Located<&str>,
    skeleton: &Skeleton,
    rest: &[BoneFields],
    any_parent: bool,
) -> Option<usize> {
    let is_named = |bone: &BoneFields| bone.name.is_some_and(|own| own.data() == node.data());
    skeleton.find(name).or_else(|| match rest.iter().position(is_named) {
        Some(0) => node.fail("a bone cannot be its own parent"),
        Some(_) => node.fail(format!("the bone {name:?} comes later in the list; put parents first")),
        None if any_parent => None,
        None => node.accept(find_bone(skeleton, name)),
    })
}

fn read_spring(node: Node) -> Option<Spring> {
    let fields = SpringFields::read(node)?;
    Some(Spring {
        tip: fields.tip(),
        frequency: fields.frequency(),
        damping: fields.damping(),
        gravity: fields.gravity(),
        max_deg: fields.max_deg(),
    })
}

fn refuse_zero_tip(tip: Vec3, node: Node) -> Option<Vec3> {
    if tip.length() < 1e-6 {
        node.fail("the tip is on the joint, so nothing can swing; move it off")
    } else {
        Some(tip)
    }
}

pub fn read_feet(node: Node, skeleton: &Skeleton) -> Option<Vec<Foot>> {
    let mut taken = vec![false; skeleton.len()];
    node.list(|item| {
        let fields = FootFields::read(item)?;
        let bone = fields.bone().and_then(|(name, node)| {
            let bone = node.accept(find_bone(skeleton, name))?;
            if std::mem::replace(&mut taken[bone], true) {
                node.fail("this bone is a foot already")
            } else {
                Some(bone)
            }
        });
        let (sole, curve) = (fields.sole(), fields.curve().map(Into::into));
        let (bone, name) = bone.map(|bone| (bone, &skeleton.bones()[bone].name))?;
        let Some((shin, node)) = fields.shin() else {
            let mend = "name a bone with a parent and a grandparent, or give its \"shin\"";
            let foot = Foot::new(skeleton, bone, sole, curve);
            return foot.or_else(|| fields.bone?.fail(format!("the chain to {name:?} is too short for IK: {mend}")));
        };
        let leg = Limb::through(skeleton, node.accept(find_bone(skeleton, shin))?, bone).or_else(|| {
            node.fail(format!(
                "{shin:?} cannot be the shin of {name:?}; name its parent, or a thigh's child in another branch"
            ))
        })?;
        Some(Foot { bone, leg, sole, curve })
    })
}
