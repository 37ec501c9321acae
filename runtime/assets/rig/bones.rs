//! Bones, their springs, and feet.

use glam::Vec3;

use super::keys::vector;
use super::names::{find_bone, find_limb};
use crate::anim::{Bone, Foot, Skeleton, Spring, Transform};
use crate::source::{Node, Object, limits};

pub const BONE_FIELDS: &[&str] = &["name", "parent", "position", "spring"];
pub const SPRING_FIELDS: &[&str] = &["tip", "frequency", "damping", "gravity", "max_deg"];
pub const FOOT_FIELDS: &[&str] = &["bone", "sole", "curve"];

/// Adds the `bones` of a model or skin to `skeleton`. `place` makes a rest transform from a parent and a `position`.
/// With `any_parent`, a parent that is not in the list is taken on trust.
pub(super) fn read_bones(
    owner: Object,
    skeleton: &mut Skeleton,
    any_parent: bool,
    place: impl FnMut(&Skeleton, Option<usize>, Vec3) -> Transform,
) {
    add_bones(&bone_list(owner), skeleton, any_parent, place);
}

fn bone_list(owner: Object<'_>) -> Vec<Object<'_>> {
    let items = owner.optional("bones", Node::items).into_iter().flatten();
    items.filter_map(|item| item.object(BONE_FIELDS)).collect()
}

fn add_bones(
    all: &[Object],
    skeleton: &mut Skeleton,
    any_parent: bool,
    mut place: impl FnMut(&Skeleton, Option<usize>, Vec3) -> Transform,
) {
    let (count, room) = (skeleton.len() + all.len(), limits::BONES.saturating_sub(skeleton.len()));
    if let Some(extra) = all.get(room) {
        extra.node.error(format!("{count} bones is past the limit of {} bones in a model", limits::BONES));
    }
    let all = &all[..all.len().min(limits::BONES)];
    for (index, fields) in all.iter().enumerate() {
        let name = fields.required("name", |node| match node.name()? {
            name if skeleton.find(name).is_some() => node.fail(format!("there is a bone {name:?} already; rename one")),
            name => Some(name),
        });
        let parent = fields.optional("parent", |node| read_parent(node, skeleton, &all[index..], any_parent));
        let position = fields.optional("position", vector).unwrap_or_default();
        let spring = fields.optional("spring", read_spring);
        if let Some(name) = name {
            let rest = place(skeleton, parent, position);
            skeleton.push(Bone { spring, ..Bone::new(name, parent, rest) });
        }
    }
}

/// An imported skeleton with the `bones` of the model that adapts it: springs for its own bones, and new bones.
pub fn adapt_bones(owner: Object, imported: Skeleton) -> Skeleton {
    let mut bones = imported.bones().to_vec();

    let mut added = Vec::new();
    for fields in bone_list(owner) {
        let Some(bone) = fields.get("name").and_then(|name| imported.find(name.value.text()?)) else {
            added.push(fields);
            continue;
        };
        for node in ["parent", "position"].into_iter().filter_map(|key| fields.get(key)) {
            node.error(
                "this bone is in the source file, so it can only be given a \"spring\"; remove this, or rename it",
            );
        }
        bones[bone].spring = fields.required("spring", read_spring);
    }
    let mut skeleton = Skeleton::new(bones, imported.base());
    add_bones(&added, &mut skeleton, false, |skeleton, parent, joint| {
        let above = parent.map_or(Vec3::ZERO, |parent| skeleton.rest_matrices()[parent].translation.into());
        skeleton.hanging_from(parent, joint - above)
    });
    skeleton
}

/// `rest` is this bone and those after it.
fn read_parent(node: Node, skeleton: &Skeleton, rest: &[Object], any_parent: bool) -> Option<usize> {
    let name = node.name()?;
    let is_named = |bone: &Object| bone.get("name").is_some_and(|own| own.data() == node.data());
    skeleton.find(name).or_else(|| match rest.iter().position(is_named) {
        Some(0) => node.fail("a bone cannot be its own parent"),
        Some(_) => node.fail(format!("the bone {name:?} comes later in the list; put parents first")),
        None if any_parent => None,
        None => node.accept(find_bone(skeleton, name)),
    })
}

fn read_spring(node: Node) -> Option<Spring> {
    let fields = node.object(SPRING_FIELDS)?;
    let number = |key, range, default| fields.optional(key, |node| node.within(range)).unwrap_or(default);
    let tip = fields.optional("tip", |node| match vector(node)? {
        tip if tip.length() < 1e-6 => node.fail("the tip is on the joint, so nothing can swing; move it off"),
        tip => Some(tip),
    });
    Some(Spring {
        tip: tip.unwrap_or(Vec3::new(0.0, -0.3, 0.0)),
        frequency: number("frequency", 0.0..=limits::NUMBER, 2.0),
        damping: number("damping", 0.0..=limits::NUMBER, 4.0),
        gravity: number("gravity", -limits::NUMBER..=limits::NUMBER, 0.0),
        max_deg: number("max_deg", 0.0..=180.0, 180.0),
    })
}

pub fn read_feet(node: Node, skeleton: &Skeleton) -> Option<Vec<Foot>> {
    let mut taken = vec![false; skeleton.len()];
    node.list(|item| {
        let fields = item.object(FOOT_FIELDS)?;
        let bone = fields.required("bone", |node| {
            let bone = node.accept(find_limb(skeleton, node.name()?))?;
            if std::mem::replace(&mut taken[bone], true) {
                node.fail("this bone is a foot already")
            } else {
                Some(bone)
            }
        });
        let sole = fields.optional("sole", vector).unwrap_or_default();
        let curve = fields.optional("curve", Node::name).map(Into::into);
        Some(Foot { bone: bone?, sole, curve })
    })
}
