//! The humanoid map.

use serde_json::Value;

use super::{Avatar, Outcome, Scene, Version, items, members};
use crate::anim::{Finger, Role, Side, StatedRoles};

pub fn read(avatar: &Avatar, scene: &Scene) -> Outcome<StatedRoles> {
    let written: Vec<(&str, &Value)> = match avatar.version {
        Version::Zero(vrm) => {
            items(&vrm["humanoid"]["humanBones"]).filter_map(|it| Some((it["bone"].as_str()?, &it["node"]))).collect()
        }
        Version::One(vrm) => {
            members(&vrm["humanoid"]["humanBones"]).map(|(name, it)| (name.as_str(), &it["node"])).collect()
        }
    };
    let node = |name: &str| written.iter().find(|(own, node)| *own == name && node.is_u64()).map(|(_, node)| *node);
    let mut roles = StatedRoles::new();
    for role in Role::all() {
        // Our chest is the one that carries the arms.
        let upper = (role == Role::Chest).then(|| node("upperChest")).flatten();
        if let Some(node) = upper.or_else(|| node(&name(role, avatar.version))) {
            roles.insert(role, avatar.bone(node, scene)?);
        }
    }
    Ok(roles)
}

fn name(role: Role, version: Version) -> String {
    let (side, part) = match role {
        Role::Hips | Role::Spine | Role::Chest | Role::Neck | Role::Head => return role.to_string(),
        Role::Shoulder(side) => (side, "Shoulder".into()),
        Role::UpperArm(side) => (side, "UpperArm".into()),
        Role::LowerArm(side) => (side, "LowerArm".into()),
        Role::Hand(side) => (side, "Hand".into()),
        Role::UpperLeg(side) => (side, "UpperLeg".into()),
        Role::LowerLeg(side) => (side, "LowerLeg".into()),
        Role::Foot(side) => (side, "Foot".into()),
        Role::Toes(side) => (side, "Toes".into()),
        Role::Finger(side, finger, joint) => {
            let joints = match (finger, version) {
                (Finger::Thumb, Version::One(_)) => ["Metacarpal", "Proximal", "Distal"],
                _ => ["Proximal", "Intermediate", "Distal"],
            };
            let finger = ["Thumb", "Index", "Middle", "Ring", "Little"][finger as usize];
            (side, format!("{finger}{}", joints[usize::from(joint) - 1]))
        }
    };
    format!("{}{part}", if side == Side::Left { "left" } else { "right" })
}
