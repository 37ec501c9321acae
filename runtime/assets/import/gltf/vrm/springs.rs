//! Spring bones: hair, skirts and tails.
//!
//! On each frame VRM keeps `1 - dragForce` of a tail's last move, and adds `stiffness` metres a second towards its
//! rest and `gravityPower` downwards. Those become a [`Spring`]'s forces at the frame rate that avatars are tuned for.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3};
use serde_json::Value;

use super::{Avatar, Omissions, Outcome, Scene, Version, extension, items};
use crate::anim::{Skeleton, Spring, direction};

const FRAME_RATE: f32 = 60.0;
/// In 0.x a bone with no child has a tail this long.
const LAST_TAIL: f32 = 0.07;
/// The swing of a bone that relies on colliders to keep it out of the body, or on a centre to ignore the body's travel.
const GUARDED_SWING_DEG: f32 = 20.0;

pub fn add(avatar: &Avatar, scene: &mut Scene, omissions: &mut Omissions) -> Outcome<()> {
    let rest = Skeleton::new(scene.bones.clone(), Affine3A::IDENTITY);
    let joint = |bone: usize| Vec3::from(rest.rest_matrices()[bone].translation);
    let mut max_deg = |chain: &Value| {
        let has_colliders = items(&chain["colliderGroups"]).next().is_some();
        if has_colliders {
            omissions.insert(format!("spring bones have no colliders, so they swing at most {GUARDED_SWING_DEG}°"));
        }
        if has_colliders || chain["center"].is_u64() { GUARDED_SWING_DEG } else { 180.0 }
    };
    match avatar.version {
        Version::Zero(vrm) => {
            // By bone: the last group that lists it. Those below it swing too.
            let mut groups = vec![None; rest.len()];
            for group in items(&vrm["secondaryAnimation"]["boneGroups"]) {
                let max_deg = max_deg(group);
                for node in items(&group["bones"]) {
                    avatar.bone(node, scene)?.into_iter().for_each(|bone| groups[bone] = Some((group, max_deg)));
                }
            }
            for (bone, own) in rest.bones().iter().enumerate() {
                let Some((group, max_deg)) = rest.lineage(bone).find_map(|above| groups[above]) else { continue };
                let onward = own.parent.and_then(|parent| direction(joint(bone) - joint(parent)));
                let tip = match rest.bones().iter().position(|other| other.parent == Some(bone)) {
                    Some(child) => joint(child) - joint(bone),
                    None => onward.unwrap_or(Vec3::NEG_Y) * LAST_TAIL,
                };
                // The misspelling is the format's.
                scene.bones[bone].spring = spring(group, &group["stiffiness"], &group["gravityDir"]["y"], tip, max_deg);
            }
        }
        Version::One(_) => {
            for chain in extension(avatar.root, "VRMC_springBone").into_iter().flat_map(|all| items(&all["springs"])) {
                let max_deg = max_deg(chain);
                for (own, next) in items(&chain["joints"]).zip(items(&chain["joints"]).skip(1)) {
                    if let Some((bone, tail)) =
                        avatar.bone(&own["node"], scene)?.zip(avatar.bone(&next["node"], scene)?)
                    {
                        let tip = joint(tail) - joint(bone);
                        scene.bones[bone].spring = spring(own, &own["stiffness"], &own["gravityDir"][1], tip, max_deg);
                    }
                }
            }
        }
    }
    Ok(())
}

/// `None` for a tip that is on its joint. `upward` is the Y of gravity's direction.
fn spring(settings: &Value, stiffness: &Value, upward: &Value, tip: Vec3, max_deg: f32) -> Option<Spring> {
    let number = |value: &Value, default: f32| value.as_f64().map_or(default, |it| it.clamp(-1e3, 1e3) as f32);
    let length = Some(tip.length()).filter(|length| (1e-4..1e9).contains(length))?;
    Some(Spring {
        tip,
        frequency: (FRAME_RATE * number(stiffness, 1.0).max(0.0) / length).sqrt() / TAU,
        damping: -FRAME_RATE * libm::logf(1.0 - number(&settings["dragForce"], 0.5).clamp(0.0, 0.99)),
        gravity: -FRAME_RATE * number(&settings["gravityPower"], 0.0) * number(upward, -1.0),
        max_deg,
    })
}
