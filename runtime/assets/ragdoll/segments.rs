//! Which bones get a rigid body. Fingers, toes, twist, IK and spring bones move with the one above them.

use super::MOST_SEGMENTS;
use crate::anim::{Rig, Role, Side};
use crate::assets::humanoid::anatomy::{Anatomy, best};
use crate::assets::humanoid::stance::Stance;
use crate::mesh::Aabb;

/// The most that are chosen unasked.
const USUAL_SEGMENTS: usize = 17;
/// A part of the model's size. A bone whose parts are smaller gets no body.
const SMALLEST: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub struct Chosen {
    pub bone: usize,
    /// An earlier one.
    pub parent: Option<usize>,
    pub role: Option<Role>,
}

pub struct Choice {
    pub segments: Vec<Chosen>,
    /// For each bone, the segment that carries it.
    pub owners: Vec<Option<usize>>,
}

impl Choice {
    pub fn new(rig: &Rig, anatomy: &Anatomy, stance: Option<&Stance>, size: f32) -> Self {
        let wish = |bone: usize| rig.skeleton.bones()[bone].ragdoll.as_ref().map(|written| written.has_body);
        let mut wanted = match stance {
            Some(stance) => of_humanoid(anatomy, stance),
            None => by_size(rig, anatomy, size).into_iter().map(|bone| (bone, None)).collect(),
        };
        let root = wanted.first().map(|(bone, _)| *bone);
        wanted.retain(|&(bone, _)| Some(bone) == root || wish(bone) != Some(false));
        for bone in anatomy.bones().filter(|&bone| wish(bone) == Some(true)) {
            if wanted.iter().all(|(taken, _)| *taken != bone) {
                wanted.push((bone, rig.humanoid.as_ref().and_then(|humanoid| humanoid.role(bone))));
            }
        }
        wanted.truncate(MOST_SEGMENTS);

        let place = |bone: usize| wanted.iter().position(|(own, _)| *own == bone);
        let with_role = |role: Role| wanted.iter().position(|(_, own)| *own == Some(role));
        let parent = |&(bone, role): &(usize, Option<Role>)| {
            let above = rig.skeleton.lineage(bone).skip(1).find_map(place);
            // In a rig that was made for IK, a limb or its end may hang on the root.
            let by_role = match role {
                Some(Role::Foot(side)) => with_role(Role::LowerLeg(side)).or(with_role(Role::UpperLeg(side))),
                Some(Role::Hand(side)) => with_role(Role::LowerArm(side)).or(with_role(Role::UpperArm(side))),
                Some(Role::UpperArm(_) | Role::Head) if above.is_none() => with_role(Role::Chest),
                Some(Role::UpperLeg(_)) => Some(0),
                _ => None,
            };
            by_role.or(above).unwrap_or(0)
        };
        let parents: Vec<usize> = wanted.iter().map(parent).collect();

        // Parents first. Roles that an author has tangled into a loop are never reached, and get no body.
        let mut order: Vec<(usize, Option<usize>)> = root.map(|_| (0, None)).into_iter().collect();
        let mut next = 0;
        while let Some(&(above, _)) = order.get(next) {
            order.extend((1..wanted.len()).filter(|&index| parents[index] == above).map(|index| (index, Some(next))));
            next += 1;
        }
        let chosen =
            |(index, parent): (usize, Option<usize>)| Chosen { bone: wanted[index].0, parent, role: wanted[index].1 };
        let segments: Vec<Chosen> = order.into_iter().map(chosen).collect();
        let mut owners: Vec<Option<usize>> = Vec::new();
        for bone in anatomy.bones() {
            let own = segments.iter().position(|segment| segment.bone == bone);
            owners.push(own.or_else(|| owners[anatomy.parent(bone)?]));
        }
        Self { segments, owners }
    }

    pub fn children(&self, segment: usize) -> impl Iterator<Item = &Chosen> {
        self.segments.iter().filter(move |other| other.parent == Some(segment))
    }

    /// Whether it is a part of a back, and not of a limb, a neck or a tail.
    pub fn is_trunk(&self, segment: usize) -> bool {
        let carries = |below: usize| {
            std::iter::successors(Some(below), |&below| self.segments[below].parent).any(|above| above == segment)
        };
        match self.segments[segment].role {
            Some(role) => is_back(role),
            None => (0..self.segments.len()).any(|fork| self.children(fork).count() > 1 && carries(fork)),
        }
    }
}

/// The hips, at most two more along the back, the head, two for each arm, three for each leg, and two for a tail or a
/// wing.
fn of_humanoid(anatomy: &Anatomy, stance: &Stance) -> Vec<(usize, Option<Role>)> {
    let humanoid = stance.humanoid;
    let mut wanted = vec![(humanoid.hips(), Some(Role::Hips))];

    let neck = stance.neck.first().copied().or(humanoid.bone(Role::Head));
    let pelvis = stance.pelvis(anatomy.skeleton.rest_matrices());
    let top = neck.or(humanoid.bone(Role::UpperArm(Side::Left))).map(|top| anatomy.joints[top] - pelvis);
    let back = top.unwrap_or(stance.frames[humanoid.hips()] * glam::Vec3::Y * 0.7 * stance.leg);
    let height = |bone: usize| (anatomy.joints[bone] - pelvis).dot(back) / back.length_squared();
    let nearest = |goal: f32, from: f32| {
        let within = stance.spine.iter().copied().filter(|&bone| (from..0.85).contains(&height(bone)));
        best(within, |bone| -(height(bone) - goal).abs())
    };
    let waist = nearest(0.25, 0.08);
    let chest = waist.and_then(|waist| nearest(0.55, height(waist) + 0.2));
    wanted.extend(waist.map(|bone| (bone, Some(if chest.is_some() { Role::Spine } else { Role::Chest }))));
    wanted.extend(chest.map(|bone| (bone, Some(Role::Chest))));
    wanted.extend(neck.map(|bone| (bone, Some(Role::Head))));

    let limbs = [Role::UpperArm, Role::LowerArm, Role::UpperLeg, Role::LowerLeg, Role::Foot];
    let roles = limbs.into_iter().flat_map(|limb| Side::BOTH.map(limb));
    // A hand that hangs on the root would stay behind.
    let hands = Side::BOTH.into_iter().filter(|&side| {
        let ends = humanoid.bone(Role::UpperArm(side)).zip(humanoid.bone(Role::Hand(side)));
        ends.is_some_and(|(arm, hand)| !anatomy.carries(arm, hand))
    });
    wanted.extend(roles.chain(hands.map(Role::Hand)).filter_map(|role| Some((humanoid.bone(role)?, Some(role)))));

    let swinging = anatomy.skeleton.below(anatomy.bones().filter(|&bone| has_spring(anatomy, bone)));
    let limbs =
        anatomy.skeleton.below(wanted.iter().filter(|(_, role)| !role.is_some_and(is_back)).map(|(bone, _)| *bone));
    let is_appendage = |bone: usize| {
        let name = anatomy.skeleton.bones()[bone].name.to_lowercase();
        let is_named = name.contains("tail") || name.contains("wing");
        is_named && !limbs[bone] && !swinging[bone] && anatomy.has_mesh(bone) && humanoid.role(bone).is_none()
    };
    let is_top = |&bone: &usize| is_appendage(bone) && !anatomy.skeleton.lineage(bone).skip(1).any(is_appendage);
    for top in anatomy.bones().filter(is_top).take(3) {
        let last = best(anatomy.branch(top), |bone| anatomy.distance(top, bone)).unwrap_or(top);
        let chain: Vec<usize> = anatomy.path(top, last).into_iter().filter(|&bone| is_appendage(bone)).collect();
        wanted.extend(chain.iter().step_by(chain.len().div_ceil(2)).map(|&bone| (bone, None)));
    }
    wanted
}

fn is_back(role: Role) -> bool {
    matches!(role, Role::Hips | Role::Spine | Role::Chest)
}

fn has_spring(anatomy: &Anatomy, bone: usize) -> bool {
    anatomy.skeleton.bones()[bone].spring.is_some()
}

/// Merges the bone with the smallest parts into the one above it, until few are left. The first is the root.
fn by_size(rig: &Rig, anatomy: &Anatomy, size: f32) -> Vec<usize> {
    let has_meshes = anatomy.bones().any(|bone| anatomy.has_mesh(bone));
    let reach =
        |bone: usize| anatomy.children[bone].iter().chain([&bone]).map(|&end| anatomy.joints[end]).collect::<Vec<_>>();
    let own = |bone: usize| if has_meshes { anatomy.own_bounds[bone] } else { Aabb::around(reach(bone)) };
    let mut bounds: Vec<Aabb> = anatomy.bones().map(own).collect();

    let mut is_keyed = vec![false; bounds.len()];
    rig.clips().iter().flat_map(|clip| &clip.tracks).for_each(|track| is_keyed[track.bone] = true);
    let swinging = anatomy.skeleton.below(anatomy.bones().filter(|&bone| has_spring(anatomy, bone)));
    for (bone, parent) in anatomy.bones().rev().filter_map(|bone| Some((bone, anatomy.parent(bone)?))) {
        // An imported mesh is a bone of its own, under the one that moves it.
        let is_mesh = anatomy.children[bone].is_empty() && !is_keyed[bone] && !anatomy.has_mesh(parent);
        if is_mesh && has_meshes || swinging[bone] || anatomy.names[bone].is_helper {
            let merged = std::mem::take(&mut bounds[bone]);
            if !swinging[bone] || !anatomy.has_mesh(parent) {
                bounds[parent] = bounds[parent].union(merged);
            }
        }
    }

    let mut kept: Vec<usize> = anatomy.bones().filter(|&bone| !bounds[bone].is_empty()).collect();
    let mut is_kept: Vec<bool> = bounds.iter().map(|bounds| !bounds.is_empty()).collect();
    let above = |is_kept: &[bool], bone: usize| anatomy.skeleton.lineage(bone).skip(1).find(|&above| is_kept[above]);
    let tops: Vec<usize> = kept.iter().copied().filter(|&bone| above(&is_kept, bone).is_none()).collect();
    let Some(root) = best(tops.iter().copied(), |top| anatomy.branch_bounds[top].size().length()) else {
        return anatomy.bones().take(1).collect();
    };
    kept.retain(|&bone| bone != root);
    let mut last = 0.0;
    while let Some(place) = best(0..kept.len(), |place| -bounds[kept[place]].size().length()) {
        let span = bounds[kept[place]].size().length();
        // One that is as small as the last goes too, which keeps left and right alike.
        if kept.len() < USUAL_SEGMENTS && span > (SMALLEST * size).max(1.01 * last) {
            break;
        }
        last = if kept.len() < USUAL_SEGMENTS { last } else { span };
        let bone = kept.remove(place);
        is_kept[bone] = false;
        if let Some(above) = above(&is_kept, bone) {
            bounds[above] = bounds[above].union(bounds[bone]);
        }
    }
    kept.insert(0, root);
    kept
}
