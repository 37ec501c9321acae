//! IK for a chain of any length: a tail, a neck, a spider's leg.
//!
//! It works as two-bone IK does. The chain curls or straightens until its two ends are as far apart as its top and the
//! target are, and then it swings onto the target. The curl is one number, found by bisection, and nothing is kept from
//! the tick before. So the result moves smoothly with both the pose and the target, which that of CCD or FABRIK doesn't.

use glam::{DVec3, Quat, Vec3};
use smallvec::SmallVec;

use super::PoseBuffer;
use crate::anim::Rig;
use crate::anim::transform::{arc, basis, direction, perpendicular};

/// Radians. A smaller bow doesn't say which way a chain bends.
const SLIGHT: f64 = 0.05;
/// Radians. A chain that is bowed this far curls on in its own plane, and a straighter one more as it naturally bends.
const DECIDED_BOW: f64 = 1.0;
/// The most radians that a bone turns between two tries at the curl, and the most tries.
const STEP: f64 = 0.4;
const MOST_STEPS: usize = 32;
const BISECTIONS: usize = 24;
/// Where a bone is scaled unevenly, the lengths below it depend on the bend, and are found by trial.
const TRIALS: usize = 12;

/// From the top down, with the bone whose joint is the tip last.
pub type ChainBones = SmallVec<[usize; 12]>;

/// One bone, seen from the chord: the line from the chain's top to its tip.
struct Link {
    length: f64,
    /// At right angles to the chord, towards where the bone points, and as long as its angle from the chord.
    lean: DVec3,
    /// Its share of an even bow: up to 1 at the top, and down to -1 at the tip.
    share: f64,
}

struct Shape {
    /// A unit vector.
    chord: DVec3,
    links: SmallVec<[Link; 12]>,
}

impl Shape {
    fn of(joints: &[Vec3]) -> Option<Self> {
        let bones = || joints.windows(2).map(|pair| (pair[1] - pair[0]).as_dvec3());
        let chord = bones().sum::<DVec3>().try_normalize().or_else(|| bones().find_map(DVec3::try_normalize))?;
        let (total, mut before) = (bones().map(DVec3::length).sum::<f64>(), 0.0);
        let link = |bone: DVec3| {
            let (length, across) = (bone.length(), bone.reject_from_normalized(chord));
            let lean = across.normalize_or_zero() * libm::atan2(across.length(), bone.dot(chord));
            before += length;
            Link { length, lean, share: 1.0 - (2.0 * before - length) / total }
        };
        Some(Self { chord, links: bones().map(link).collect() })
    }

    /// The even bow that is nearest to its shape: to which side, and by how many radians at the top.
    fn bow(&self) -> DVec3 {
        let sum: DVec3 = self.links.iter().map(|link| link.lean * link.share * link.length).sum();
        let weight: f64 = self.links.iter().map(|link| link.share * link.share * link.length).sum();
        if weight > 0.0 { sum / weight } else { DVec3::ZERO }
    }

    /// Mirrors a bow that is against `side`, and bows a straight chain a little, so that a clip which passes through
    /// straight flips nothing. Gives its bow then.
    fn bow_toward(&mut self, side: DVec3) -> DVec3 {
        let old = self.bow();
        let sideways = old.reject_from_normalized(side);
        let new = sideways + side * old.dot(side).abs().max(SLIGHT - sideways.length());
        self.links.iter_mut().for_each(|link| link.lean += (new - old) * link.share);
        new
    }

    /// Each bone from its joint to the next, and the rate at which that changes with `curl`. At 0 the chain is
    /// straight, at 1 it has its shape, and past that it also bows further to `side`.
    fn bones(&self, curl: f64, side: DVec3) -> impl Iterator<Item = (DVec3, DVec3)> {
        self.links.iter().map(move |link| {
            let extra = if curl > 1.0 { side * link.share } else { DVec3::ZERO };
            let (lean, rate) = (link.lean * curl + extra * (curl - 1.0), link.lean + extra);
            let (angle, way) = (lean.length(), lean.normalize_or_zero());
            let ((sine, cosine), opening) = (libm::sincos(angle), rate.dot(way));
            let around = (rate - way * opening) * if angle > 0.0 { sine / angle } else { 1.0 };
            let change = (way * cosine - self.chord * sine) * opening + around;
            ((self.chord * cosine + way * sine) * link.length, change * link.length)
        })
    }

    /// The least curl at which its ends are `distance` apart, or as near to that as they come.
    fn curl_for(&self, distance: f64, side: DVec3) -> f64 {
        let is_enough = |curl: f64| {
            let sums = (DVec3::ZERO, DVec3::ZERO);
            let (span, rate) = self.bones(curl, side).fold(sums, |sums, bone| (sums.0 + bone.0, sums.1 + bone.1));
            span.length() <= distance || curl > 1.0 && span.dot(rate) >= 0.0
        };
        if is_enough(0.0) {
            return 0.0;
        }
        let step = STEP / self.links.iter().map(|link| 1.0 + link.lean.length()).fold(1.0, f64::max);
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..MOST_STEPS {
            if is_enough(high) {
                break;
            }
            (low, high) = (high, high + step);
        }
        for _ in 0..BISECTIONS {
            let middle = f64::midpoint(low, high);
            *(if is_enough(middle) { &mut high } else { &mut low }) = middle;
        }
        high
    }
}

/// The axis about which a chain bends, in its top bone's frame: as it is bowed at rest, else as its last joint bends.
fn natural_hinge(rig: &Rig, bones: &[usize]) -> Vec3 {
    let (skeleton, rest) = (&*rig.skeleton, rig.skeleton.rest_matrices());
    let inward = skeleton.axes(bones[0]).inward;
    let joints: SmallVec<[Vec3; 12]> = bones.iter().map(|&bone| (inward * rest[bone].translation).into()).collect();
    match (Shape::of(&joints).map(|shape| shape.bow().cross(shape.chord)), bones) {
        (Some(hinge), _) if hinge.length() > SLIGHT => hinge.as_vec3(),
        (_, &[.., upper, _, end]) => {
            let between = inward * rest[upper].matrix3;
            between * rig.hinge(end) * between.determinant().signum()
        }
        _ => Vec3::X,
    }
}

impl PoseBuffer<'_> {
    /// Brings the last bone's joint to `target`, or as near as it gets, bowed toward `pole`. Both are in the model's
    /// space. Gives the top bone's turn, whose sign says which way round it went.
    pub(super) fn reach_with_chain(
        &mut self,
        rig: &Rig,
        bones: &[usize],
        target: Vec3,
        pole: Option<Vec3>,
    ) -> Option<Quat> {
        let hinge = natural_hinge(rig, bones);
        let is_uneven = |&bone: &usize| {
            let scale = (self.locals[bone].scale * self.skeleton.bones()[bone].stretch).abs();
            scale.max_element() - scale.min_element() > 1e-4 * scale.max_element()
        };
        let trials = if bones[..bones.len() - 1].iter().any(is_uneven) { TRIALS } else { 1 };
        let tip = rig.limb(bones[bones.len() - 1]).and_then(|limb| limb.tip);
        (0..trials).try_fold(Quat::IDENTITY, |turn, _| Some(self.curl(bones, tip, hinge, target, pole)? * turn))
    }

    /// Works in the frame that the top bone moves in, with its joint as the origin. `tip` is that of a [`Limb`].
    ///
    /// [`Limb`]: crate::anim::Limb
    fn curl(
        &mut self,
        bones: &[usize],
        tip: Option<Vec3>,
        hinge: Vec3,
        target: Vec3,
        pole: Option<Vec3>,
    ) -> Option<Quat> {
        let (top, inward) = (bones[0], self.towards_joint(bones[0])?);
        // Each bone that turns, and where it ends in its own frame.
        let ends: SmallVec<[(usize, Vec3); 12]> = (bones.windows(2).enumerate())
            .map(|(at, pair)| {
                (pair[0], tip.filter(|_| at + 2 == bones.len()).unwrap_or(self.locals[pair[1]].translation))
            })
            .collect();
        let joints = ends.iter().map(|&(bone, end)| (inward * self.matrix(bone)).transform_point3(end));
        let joints: SmallVec<[Vec3; 12]> = [Vec3::ZERO].into_iter().chain(joints).collect();
        let mut shape = Shape::of(&joints)?;
        let (chord, frame) = (shape.chord.as_vec3(), self.local(top).matrix3);
        let hinge = perpendicular(frame * hinge * frame.determinant().signum(), chord);
        let natural = chord.cross(hinge).as_dvec3().normalize();
        let bow = shape.bow_toward(natural);
        // The bow's own direction turns half round in the moment in which a wag passes through straight.
        let side = (bow + natural * (DECIDED_BOW - bow.length()).max(0.0)).normalize_or(natural);

        let target = inward.transform_point3(target);
        let curl = shape.curl_for(target.as_dvec3().length(), side);
        let curled: SmallVec<[Vec3; 12]> = shape.bones(curl, side).map(|(bone, _)| bone.as_vec3()).collect();
        let along = direction(curled.iter().sum()).unwrap_or(chord);
        let toward = direction(target).unwrap_or(along);
        let pole = pole.and_then(|pole| direction(inward.transform_point3(pole)));
        let bowed = (bow * curl.max(1.0) + side * (curl - 1.0).max(0.0)).normalize_or(side);
        let swing = match pole.filter(|pole| pole.cross(toward).length() > 1e-4) {
            Some(pole) => basis(toward, pole)? * basis(along, bowed.as_vec3())?.conjugate(),
            None => arc(along, toward, hinge),
        };

        self.turn(top, swing);
        let (outward, mut whole_turn) = (inward.matrix3.inverse(), swing);
        for ((bone, end), wanted) in ends.into_iter().zip(curled) {
            let wanted = self.towards_joint(bone)?.transform_vector3(outward * (swing * wanted));
            let own = self.local(bone).transform_vector3(end);
            let turn = direction(own).zip(direction(wanted)).map_or(Quat::IDENTITY, |(from, to)| arc(from, to, hinge));
            self.turn(bone, turn);
            if bone == top {
                whole_turn = turn * swing;
            }
        }
        Some(whole_turn)
    }
}
