//! An arm or a leg, and how one is found from the names of its bones.

use glam::Vec3;

use super::anatomy::{Anatomy, best, cosine};
use super::names::{Part, Section};
use crate::anim::{Role, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Arm,
    Leg,
}

impl Kind {
    /// Those of the upper bone, the lower one, and the hand or foot.
    pub fn roles(self, side: Side) -> [Role; 3] {
        match self {
            Self::Arm => [Role::UpperArm(side), Role::LowerArm(side), Role::Hand(side)],
            Self::Leg => [Role::UpperLeg(side), Role::LowerLeg(side), Role::Foot(side)],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limb {
    pub upper: usize,
    pub lower: Option<usize>,
    /// The hand or the foot. It may hang elsewhere, as an IK target does.
    pub end: Option<usize>,
}

impl Limb {
    pub fn bones(&self) -> Vec<usize> {
        [Some(self.upper), self.lower, self.end].into_iter().flatten().collect()
    }

    /// The last bone before the hand or foot.
    pub fn last(&self) -> usize {
        self.lower.unwrap_or(self.upper)
    }

    /// The wrist or the ankle.
    pub fn tip(&self, body: &Anatomy) -> Option<Vec3> {
        self.end.map(|end| body.joints[end]).or_else(|| body.tip(self.last()))
    }

    /// From its first joint to the farthest that is known.
    pub fn reach(&self, body: &Anatomy) -> Vec3 {
        self.tip(body).unwrap_or(body.joints[self.last()]) - body.joints[self.upper]
    }

    pub fn length(&self, body: &Anatomy) -> f32 {
        let last = self.tip(body).map_or(0.0, |tip| tip.distance(body.joints[self.last()]));
        body.distance(self.upper, self.last()) + last
    }

    /// The chain of bones whose names have the most of this limb.
    pub fn named(body: &Anatomy, kind: Kind, side: Side) -> Option<Self> {
        let section = |bone: usize| match (kind, body.part(bone).filter(|_| body.names[bone].side == Some(side))?) {
            (Kind::Arm, Part::Arm(section)) | (Kind::Leg, Part::Leg(section)) => Some(section),
            _ => None,
        };
        let limb_to = |last: usize| {
            let mut chain: Vec<_> =
                body.skeleton.lineage(last).filter_map(|bone| Some((bone, section(bone)?))).collect();
            chain.reverse();
            Self::of_chain(&chain)
        };
        let candidates = body.bones().filter(|&bone| section(bone).is_some()).filter_map(limb_to);
        // A rig may have the limb several times: to be posed, to carry the others, and to move the mesh.
        let score = |bone: usize| {
            let is_plain = section(bone) == Some(Section::Any);
            1.0 + 0.6 * f32::from(body.has_mesh(bone)) - 0.65 * f32::from(is_plain && body.children[bone].is_empty())
        };
        let mut limb = best(candidates, |limb: Self| limb.bones().into_iter().map(score).sum())?;
        if let (None, Some(end)) = (limb.lower, limb.end) {
            limb.lower = middle_joint(body, &body.path(limb.upper, end));
        }
        let loose = body.bones().filter(|&bone| {
            let name = body.names[bone];
            let part = if kind == Kind::Arm { Part::Arm(Section::End) } else { Part::Leg(Section::End) };
            name.side == Some(side) && name.part == Some(part) && (!name.is_helper || body.has_mesh(bone))
        });
        limb.end = limb.end.or_else(|| limb.loose_end(body, loose)).or_else(|| limb.unnamed_end(body));
        Some(limb)
    }

    fn of_chain(chain: &[(usize, Section)]) -> Option<Self> {
        let first = |wanted: Section, after: usize| (after..chain.len()).find(|&at| chain[at].1 == wanted);
        let (end, named_lower) = (first(Section::End, 0), first(Section::Lower, 0));
        let plain = first(Section::Any, 0).filter(|&at| named_lower.or(end).is_none_or(|later| at < later));
        let girdle = named_lower.and_then(|lower| (0..lower).rfind(|&at| chain[at].1 == Section::Girdle));
        let upper = first(Section::Upper, 0).or(plain).or(girdle)?;
        let lower = named_lower.or_else(|| first(Section::Any, upper + 1));
        let lower = lower.filter(|&lower| lower > upper && end.is_none_or(|end| lower < end));
        let bone = |at: usize| chain[at].0;
        Some(Self { upper: bone(upper), lower: lower.map(bone), end: end.filter(|&end| end > upper).map(bone) })
    }

    /// Of `candidates`, one that hangs elsewhere but rests where the limb ends.
    pub fn loose_end(&self, body: &Anatomy, candidates: impl Iterator<Item = usize>) -> Option<usize> {
        let lower = self.lower?;
        let upper_length = body.distance(self.upper, lower);
        let fits = |&bone: &usize| {
            let is_apart = !body.carries(self.upper, bone) && !body.carries(bone, self.upper);
            let goes_on = cosine(body.span(self.upper, lower), body.span(lower, bone)) > 0.0;
            is_apart && goes_on && (0.4..2.0).contains(&(body.distance(lower, bone) / upper_length))
        };
        // Parents come first, so this is the bone and not a mesh on it.
        candidates
            .filter(fits)
            .find(|&bone| !body.branch_bounds[bone].is_empty() || body.branch_bounds[self.upper].is_empty())
    }

    /// A paw, a claw or a boot.
    fn unnamed_end(&self, body: &Anatomy) -> Option<usize> {
        let lower = self.lower?;
        let is_unnamed = |&child: &usize| body.names[child].part.is_none() && !body.names[child].is_helper;
        let children = body.children[lower].iter().copied().filter(is_unnamed);
        let far = children.filter(|&child| body.distance(lower, child) > 0.5 * body.distance(self.upper, lower));
        best(far, |child| body.distance(lower, child))
    }
}

/// The knee or elbow, among the joints between the ends of `path`: near the middle, and where it bends.
pub fn middle_joint(body: &Anatomy, path: &[usize]) -> Option<usize> {
    let [first, between @ .., last] = path else { return None };
    best(between.iter().copied(), |bone| {
        let (above, below) = (body.distance(*first, bone), body.distance(bone, *last));
        10.0 * (above + below) - (above - below).abs()
    })
}
