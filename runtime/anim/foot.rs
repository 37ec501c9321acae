//! A foot and its leg.
//!
//! Most feet hang on their shins. In a rig that was animated with IK, a foot may be the leg's target instead, and hang
//! on the root. Its leg is then found by where it lies at rest.

use glam::Vec3;

use super::{Name, Skeleton};

/// Words in the names of shins, with no spaces or underscores.
const SHIN_WORDS: [&str; 5] = ["shin", "calf", "lowerleg", "leglower", "knee"];

/// What two-bone IK works on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limb {
    pub upper: usize,
    pub middle: usize,
    pub end: usize,
    /// Only if `end` is no child of `middle`: where the two meet, in the frame of `middle`.
    pub tip: Option<Vec3>,
}

impl Limb {
    /// The one of `end`, its parent and its grandparent.
    pub fn above(skeleton: &Skeleton, end: usize) -> Option<Self> {
        skeleton.limb(end).map(|[upper, middle, end]| Self { upper, middle, end, tip: None })
    }

    /// The one that leads through `middle` to `end`, wherever that hangs. `None` if `middle` has no parent, or if one of
    /// the two carries the other without being its parent.
    pub fn through(skeleton: &Skeleton, middle: usize, end: usize) -> Option<Self> {
        if skeleton.bones()[end].parent == Some(middle) {
            return Self::above(skeleton, end);
        }
        let (upper, rest) = (skeleton.bones()[middle].parent?, skeleton.rest_matrices());
        let carries = |top: usize, bone: usize| skeleton.lineage(bone).any(|above| above == top);
        let tip = skeleton.axes(middle).inward * Vec3::from(rest[end].translation - rest[middle].translation);
        (!carries(upper, end) && !carries(end, middle)).then_some(Self { upper, middle, end, tip: Some(tip) })
    }

    /// The one of these bones, which may have twist bones between them. `None` unless the first carries the second.
    pub fn of(skeleton: &Skeleton, [upper, middle, end]: [usize; 3]) -> Option<Self> {
        let carries = |top: usize, bone: usize| skeleton.lineage(bone).any(|above| above == top);
        let tip = skeleton.axes(middle).inward * (joint(skeleton, end) - joint(skeleton, middle));
        let tip = (skeleton.bones()[end].parent != Some(middle)).then_some(tip);
        (carries(upper, middle) && !carries(end, middle)).then_some(Self { upper, middle, end, tip })
    }

    pub fn bones(&self) -> [usize; 3] {
        [self.upper, self.middle, self.end]
    }

    /// The lengths of its two bones at rest.
    pub fn lengths(&self, skeleton: &Skeleton) -> [f32; 2] {
        let [upper, middle, end] = self.bones().map(|bone| joint(skeleton, bone));
        [upper.distance(middle), middle.distance(end)]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Foot {
    pub bone: usize,
    /// The thigh and the shin, which end at `bone`.
    pub leg: Limb,
    /// From the joint, along the model's axes at rest.
    pub sole: Vec3,
    /// The curve that is 1 while this foot is planted.
    pub curve: Option<Name>,
}

impl Foot {
    /// `None` if no leg leads to the bone.
    pub fn new(skeleton: &Skeleton, bone: usize, sole: Vec3, curve: Option<Name>) -> Option<Self> {
        Some(Self { bone, leg: leg_of(skeleton, bone)?, sole, curve })
    }
}

fn joint(skeleton: &Skeleton, bone: usize) -> Vec3 {
    skeleton.rest_matrices()[bone].translation.into()
}

/// The foot's parent and grandparent, unless those don't come down as a leg does and two other bones do.
fn leg_of(skeleton: &Skeleton, foot: usize) -> Option<Limb> {
    let own = Limb::above(skeleton, foot);
    let drop = |leg: &Limb| joint(skeleton, leg.upper).y - joint(skeleton, leg.middle).y;
    if own.is_some_and(|leg| drop(&leg) > 0.2 * leg.lengths(skeleton)[1]) {
        return own;
    }
    let others = (0..skeleton.len()).filter_map(|shin| Limb::through(skeleton, shin, foot));
    let judged = others.filter(|leg| leg.tip.is_some()).filter_map(|leg| Some((misfit(skeleton, &leg)?, leg)));
    judged.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, leg)| leg).or(own)
}

/// How badly two bones fit as the leg of a foot that they don't carry, or `None` if they cannot be it.
fn misfit(skeleton: &Skeleton, leg: &Limb) -> Option<f32> {
    let [hip, knee, ankle] = leg.bones().map(|bone| joint(skeleton, bone));
    let [thigh, shin] = leg.lengths(skeleton);
    let (length, bones) = (thigh + shin, skeleton.bones());
    let is_root = |bone: usize| {
        joint(skeleton, bone).y - ankle.y < 0.1 * length || skeleton.lineage(leg.upper).any(|it| it == bone)
    };
    let imbalance = (thigh - shin).abs() / length;
    let lean = (hip - ankle).with_y(0.0).length() / length;
    let children = (leg.middle + 1..bones.len()).filter(|&child| bones[child].parent == Some(leg.middle));
    // Some exporters add a bone at the end of each chain, which marks the ankle.
    let gap = children.map(|child| joint(skeleton, child).distance(ankle) / length).fold(1.0, f32::min);
    let comes_down = hip.y - knee.y > 0.5 * thigh && knee.y - ankle.y > 0.3 * shin && lean < 0.5;
    if !(bones[leg.end].parent.is_none_or(is_root) && imbalance < 0.5 && (gap < 0.1 || comes_down)) {
        return None;
    }
    let name = bones[leg.middle].name.to_lowercase().replace([' ', '_'], "");
    let is_named = SHIN_WORDS.iter().any(|word| name.contains(word));
    Some(lean + 0.2 * imbalance + 10.0 * gap.min(0.1) - if is_named { 0.1 } else { 0.0 })
}
