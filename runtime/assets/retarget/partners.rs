//! Which of the lender's bones each own bone follows: by name, or by role.

use rustc_hash::FxHashMap;

use crate::anim::{Humanoid, Role, Side, Skeleton};
use crate::assets::humanoid::limb::Kind;
use crate::assets::humanoid::names::{BoneName, Part, Section, without_prefix};
use crate::assets::humanoid::stance::Stance;
use crate::source::composed;

/// For each own bone, the lender's bone that it follows.
pub type Partners = Vec<Option<usize>>;

/// The bone with the same name, else the first with that name once both have lost their `prefix:`.
pub fn by_name(own: &Skeleton, source: &Skeleton) -> Partners {
    let mut plain = FxHashMap::default();
    for (bone, name) in source.names().enumerate().filter(|(_, name)| own.find(name).is_none()) {
        plain.entry(composed(without_prefix(name))).or_insert(bone);
    }
    own.names().map(|name| source.find(name).or_else(|| plain.get(&composed(without_prefix(name))).copied())).collect()
}

/// Whether the hips, and each bone of a limb that the lender has too, follow something.
pub fn cover(partners: &Partners, own: &Humanoid, source: &Humanoid) -> bool {
    let limbs = Side::BOTH.into_iter().flat_map(|side| [Kind::Arm, Kind::Leg].map(|kind| kind.roles(side)));
    let shared = limbs.flat_map(|[upper, lower, _]| [upper, lower]).chain([Role::Hips]);
    shared
        .filter(|&role| source.bone(role).is_some())
        .filter_map(|role| own.bone(role))
        .all(|bone| partners[bone].is_some())
}

/// The body follows by role. What hangs on it, such as a cape or a socket, follows by name if it hangs alike there.
pub fn by_role(own: &Stance, source: &Stance, named: &Partners) -> Partners {
    let is_alike = |bone: usize, partner: usize| {
        let is_extra = |stance: &Stance, bone: usize| {
            let skeleton = &stance.rig.skeleton;
            let leads_on = |(_, below): (Role, usize)| skeleton.lineage(below).any(|above| above == bone);
            !stance.is_on_body[bone] || !stance.humanoid.iter().any(leads_on)
        };
        let carrier = |stance: &Stance, bone| stance.rig.skeleton.lineage(bone).find_map(|it| stance.humanoid.role(it));
        is_extra(own, bone) && is_extra(source, partner) && carrier(own, bone) == carrier(source, partner)
    };
    let mut partners: Partners =
        named.iter().enumerate().map(|(bone, partner)| partner.filter(|&partner| is_alike(bone, partner))).collect();
    for (role, bone) in own.humanoid.iter().filter(|(_, bone)| own.is_framed[*bone]) {
        let mut fallbacks = std::iter::successors(Some(role), |role| fallback(*role));
        let partner = fallbacks.find_map(|role| source.humanoid.bone(role)).filter(|&bone| source.is_framed[bone]);
        partners[bone] = if let Role::Hand(_) = role { partner.map(|wrist| palm(source, wrist)) } else { partner };
    }
    let (hips, top) = (source.humanoid.hips(), source.spine.last().copied());
    for (at, &bone) in own.spine.iter().enumerate() {
        let is_top = at > 0 && at + 1 == own.spine.len();
        partners[bone] = if is_top { top } else { alongside(at, own.spine.len(), &source.spine) }.or(Some(hips));
    }
    for (at, &bone) in own.neck.iter().enumerate() {
        partners[bone] = alongside(at, own.neck.len(), &source.neck).or(top).or(Some(hips));
    }
    // A body that is all hips leans as the lender's back does.
    if own.spine.is_empty() && source.spine.len() > 1 {
        partners[own.humanoid.hips()] = source.spine.get((source.spine.len() - 1) / 2).copied();
    }
    partners
}

/// What a bone follows if the lender lacks its role.
fn fallback(role: Role) -> Option<Role> {
    Some(match role {
        Role::Head => Role::Neck,
        Role::Neck => Role::Chest,
        Role::Chest => Role::Spine,
        Role::Spine => Role::Hips,
        Role::Hand(side) => Role::LowerArm(side),
        Role::LowerArm(side) => Role::UpperArm(side),
        Role::Foot(side) => Role::LowerLeg(side),
        Role::LowerLeg(side) => Role::UpperLeg(side),
        _ => return None,
    })
}

/// The bone of `chain` that is level with the middle of bone `at` in a chain of `count`.
fn alongside(at: usize, count: usize, chain: &[usize]) -> Option<usize> {
    chain.get((2 * at + 1) * chain.len() / (2 * count)).copied()
}

/// Some rigs turn the hand with two bones, a wrist and a hand below it.
fn palm(source: &Stance, wrist: usize) -> usize {
    let bones = source.rig.skeleton.bones();
    let is_palm = |&bone: &usize| {
        let (name, is_wrist) = (BoneName::read(&bones[bone].name), bones[wrist].name.to_lowercase().contains("wrist"));
        is_wrist && name.part == Some(Part::Arm(Section::End)) && !name.is_helper
    };
    (wrist..bones.len()).filter(|&bone| bones[bone].parent == Some(wrist)).find(is_palm).unwrap_or(wrist)
}
