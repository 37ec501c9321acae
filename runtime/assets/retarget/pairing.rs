//! Which bone follows which, and what makes up for the two rigs' different rest poses and sizes.

use std::f32::consts::FRAC_PI_2;

use glam::{EulerRot, Quat, Vec3};

use super::body::Body;
use crate::anim::{Skeleton, arc};

/// How much better, in summed cosines, a quarter or half turn must fit before the source counts as facing elsewhere.
const CLEARLY_BETTER: f32 = 1.4;
/// A bone that rises this steeply from its parent is a chest or a head.
const UPRIGHT: f32 = 0.7;

pub struct Pairing<'a> {
    pub own: &'a Skeleton,
    pub source: &'a Skeleton,
    /// For each own bone, the source's bone that it follows.
    pub partners: Vec<Option<usize>>,
    /// For each own bone, the nearest one above it that has a partner.
    pub leaders: Vec<Option<usize>>,
    /// For each own bone, the turn about the model's axes that lays it as its partner lies at rest.
    pub alignments: Vec<Quat>,
    /// By own bone.
    pub follows: Vec<Follows>,
    /// Own size over the source's.
    pub ratio: f32,
    /// The hips, and how far up they go for the aligned legs to reach the floor as they do at rest.
    pub lift: Option<(usize, f32)>,
}

/// What a bone takes from its partner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follows {
    Wholly,
    /// Its turns, and the offsets and scales that are surely meant. An exporter's others are the lender's proportions.
    Turns,
    /// Just those offsets and scales, since its turns are baked.
    Baked,
}

impl<'a> Pairing<'a> {
    /// For two rigs of one size, each keeping its own rest pose.
    pub fn plain(own: &'a Skeleton, source: &'a Skeleton, partners: Vec<Option<usize>>) -> Self {
        let mut leaders: Vec<Option<usize>> = Vec::new();
        for bone in own.bones() {
            leaders.push(bone.parent.and_then(|parent| partners[parent].map_or(leaders[parent], |_| Some(parent))));
        }
        let (alignments, follows) = (vec![Quat::IDENTITY; own.len()], vec![Follows::Wholly; own.len()]);
        Self { own, source, partners, leaders, alignments, follows, ratio: 1.0, lift: None }
    }

    /// Without `aligns`, each rig keeps its own rest pose, and only the movement is taken over.
    pub fn new(own: &Body<'a>, source: &Body<'a>, partners: Vec<Option<usize>>, aligns: bool) -> Self {
        let mut pairing = Self::plain(own.skeleton(), source.skeleton(), partners);
        if aligns {
            pairing.align(own, source);
        }
        pairing.measure(own, source);
        pairing
    }

    /// The own bone that takes over what a source bone does: its follower, else the first to follow one below it.
    pub fn follower(&self, source_bone: usize) -> Option<usize> {
        let below = self.source.below([source_bone]);
        let follower = self.partners.iter().position(|partner| *partner == Some(source_bone));
        follower.or_else(|| self.partners.iter().position(|partner| partner.is_some_and(|partner| below[partner])))
    }

    pub fn paired(&self) -> impl Iterator<Item = (usize, usize)> {
        self.partners.iter().enumerate().filter_map(|(bone, partner)| Some((bone, (*partner)?)))
    }

    fn align(&mut self, own: &Body, source: &Body) {
        let mut followers = vec![Vec::new(); self.partners.len()];
        for (bone, partner) in self.paired() {
            self.leaders[bone].into_iter().for_each(|leader| followers[leader].push((bone, partner)));
        }
        let ways = |(bone, partner): (usize, usize), (next, its_partner): (usize, usize)| {
            own.direction(bone, next).zip(source.direction(partner, its_partner))
        };
        // Where the body first branches are its hips. They and all above them only say which way it faces.
        let hips = self.paired().find(|&(bone, _)| followers[bone].len() > 1);
        let facing = hips.map_or(Quat::IDENTITY, |hips| {
            // A thigh may start above the hips or below them, but the end of its leg is always below.
            let end =
                |first| std::iter::successors(Some(first), |last: &(usize, usize)| followers[last.0].first().copied());
            let both = |&next| [Some(next), end(next).last()];
            let all = followers[hips.0].iter().flat_map(both).flatten();
            best_facing(&all.filter_map(|next| ways(hips, next)).collect::<Vec<_>>())
        });
        let trunk: Vec<usize> = hips.iter().flat_map(|hips| self.own.lineage(hips.0)).collect();
        for (bone, partner) in self.paired().collect::<Vec<_>>() {
            let leader = self.leaders[bone];
            let is_upright = |leader: &usize| own.direction(*leader, bone).is_some_and(|way| way.y > UPRIGHT);
            let limb = match followers[bone][..] {
                _ if trunk.contains(&bone) => None,
                [(next, _)] if own.is_offshoot(bone, next) => None,
                [next] => ways((bone, partner), next),
                // What stands on top of a chain is a head. A hat or a jaw on the lender's says nothing of where it points.
                [] if leader.as_ref().is_some_and(is_upright)
                    && own.pointing(bone).is_some_and(|way| way.y > UPRIGHT) =>
                {
                    None
                }
                [] => own.pointing_as_limb(bone).zip(source.pointing(partner)),
                _ => None,
            };
            // A hand lies as its arm does, and a limb keeps its twist. A head is level however its neck leans.
            let carried = leader.filter(|leader| !is_upright(leader)).map_or(facing, |leader| self.alignments[leader]);
            let turn = limb.map_or(Quat::IDENTITY, |(from, to)| arc(carried * from, to, Vec3::Z));
            self.alignments[bone] = (turn * carried).normalize();
        }
    }

    fn measure(&mut self, own: &Body, source: &Body) {
        let legs = self.legs(own, source);
        let (ours, theirs) = legs.iter().fold((0.0, 0.0), |(ours, theirs), (leg, partner)| {
            (ours + own.leg_length(*leg), theirs + source.leg_length(*partner))
        });
        let ratios = [ours / theirs, own.height() / source.height()];
        self.ratio = ratios.into_iter().find(|ratio| ratio.is_normal()).unwrap_or(1.0);

        let rise = |bone: usize, span: Vec3| (self.alignments[bone] * span - span).y;
        let of_leg = |&([thigh, shin, foot], _): &([usize; 3], [usize; 3])| {
            (thigh, rise(thigh, own.span(thigh, shin)) + rise(shin, own.span(shin, foot)))
        };
        let mut rises: Vec<(usize, f32)> = legs.iter().map(of_leg).collect();
        if rises.is_empty() {
            rises.extend(self.paired().filter_map(|(bone, _)| Some((bone, rise(bone, own.stiff_leg(bone)?)))));
        }
        let least = rises.into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
        let least = least.filter(|(_, rise)| rise.abs() > 1e-5 * own.height());
        self.lift = least.and_then(|(thigh, rise)| Some((self.leaders[thigh]?, -rise)));
    }

    /// The thigh, shin and foot of each leg that both rigs have: own, and the source's.
    fn legs(&self, own: &Body, source: &Body) -> Vec<([usize; 3], [usize; 3])> {
        let leg = |(foot, partner): (usize, usize)| {
            let shin = self.leaders[foot]?;
            let thigh = self.leaders[shin]?;
            Some(([thigh, shin, foot], [self.partners[thigh]?, self.partners[shin]?, partner]))
        };
        let declares = |body: &Body, bone: usize| body.rig.written_feet().iter().any(|foot| foot.bone == bone);
        let is_declared = |&(bone, partner): &(usize, usize)| declares(own, bone) || declares(source, partner);
        let mut feet: Vec<_> = self.paired().filter(is_declared).collect();
        if feet.is_empty() {
            feet.extend(self.paired().filter(|&(bone, partner)| own.is_foot(bone) && source.is_foot(partner)));
        }
        // On a rig with no knees, what is two bones above a foot is the hips, which both feet share.
        let legs: Vec<_> = feet.into_iter().filter_map(leg).collect();
        let is_whole = |leg: &&([usize; 3], _)| legs.iter().filter(|other| other.0[0] == leg.0[0]).count() == 1;
        legs.iter().filter(is_whole).copied().collect()
    }
}

/// Of the 24 ways to stand a box, the one that best takes each first direction to its second.
fn best_facing(ways: &[(Vec3, Vec3)]) -> Quat {
    let fit = |turn: &Quat| ways.iter().map(|(from, to)| (*turn * *from).dot(*to)).sum::<f32>() + 0.1 * turn.w.abs();
    let quarters = |count: u8| f32::from(count % 4) * FRAC_PI_2;
    let turns = (0..64).map(|n| Quat::from_euler(EulerRot::YXZ, quarters(n), quarters(n / 4), quarters(n / 16)));
    let best = turns.max_by(|a, b| fit(a).total_cmp(&fit(b)));
    best.filter(|best| fit(best) > fit(&Quat::IDENTITY) + CLEARLY_BETTER).unwrap_or(Quat::IDENTITY)
}
