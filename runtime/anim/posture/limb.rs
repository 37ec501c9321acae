//! Two-bone IK.
//!
//! The middle joint is a hinge that is fixed to the upper bone and only opens one way. That, and no memory of the
//! tick before, is what keeps a limb from flipping as its clip or its target passes through straight.

use glam::Vec3;

use super::Posture;
use crate::anim::transform::{arc, basis, direction, inverse, perpendicular};
use crate::anim::{Rig, Transform};

/// The sine of the smallest bend that says which way a limb bends.
const SLIGHT: f32 = 0.05;
/// Where the upper bone is scaled unevenly, the lower one's length depends on the bend, and is found by trial.
const TRIALS: usize = 12;

/// The axis about which the limb that ends at `end` bends, in its upper bone's frame: as it is bent at rest, else as
/// the rig's clips bend it, else as a knee for a foot or a leg, and as an elbow for anything else.
pub fn natural_hinge(rig: &Rig, end: usize) -> Vec3 {
    let skeleton = &*rig.skeleton;
    let Some([upper, middle, _]) = skeleton.limb(end) else { return Vec3::X };
    let tip = skeleton.bones()[end].rest.translation;
    let bend = |posed: Transform| {
        posed.translation.normalize_or_zero().cross(posed.affine().transform_vector3(tip).normalize_or_zero())
    };
    let rest = skeleton.bones()[middle].rest;
    let keyed = rig.clips().iter().flat_map(|clip| {
        let track = clip.tracks.iter().find(|track| track.bone == middle);
        track
            .into_iter()
            .flat_map(move |track| (0..=8).map(move |eighth| track.at(skeleton, clip.length * f64::from(eighth) / 8.0)))
    });
    // Deep bends outweigh the slight wrong-way ones that captures have.
    let usual: Vec3 = keyed.map(bend).map(|bend| bend * bend.length()).sum();
    let hinge = bend(rest) + usual;
    if hinge.length() > SLIGHT * SLIGHT && (bend(rest).length() > SLIGHT || usual != Vec3::ZERO) {
        return hinge.normalize();
    }
    let name = skeleton.bones()[end].name.to_lowercase();
    let is_leg =
        rig.feet.iter().any(|foot| foot.bone == end) || ["foot", "ankle"].iter().any(|word| name.contains(word));
    let inward = skeleton.axes(upper).inward;
    let Some(along) = direction(rest.translation) else { return Vec3::X };
    let outward =
        |wish: Vec3| direction(inward * wish).map(|wish| wish.cross(along)).filter(|hinge| hinge.length() > 0.3);
    outward(if is_leg { Vec3::Z } else { Vec3::NEG_Z }).or(outward(Vec3::Y)).map_or(Vec3::X, Vec3::normalize)
}

impl Posture<'_> {
    /// Brings the joint of `end` to `target`, or points the limb at it. Points are in the model's space.
    pub(super) fn reach(&mut self, end: usize, hinge: Vec3, target: Vec3, pole: Option<Vec3>) {
        let Some(limb @ [upper, ..]) = self.skeleton.limb(end) else { return };
        let Some(inward) = self.towards_joint(upper) else { return };
        let (target, pole) = (inward.transform_point3(target), pole.map(|pole| inward.transform_point3(pole)));
        let scale = (self.locals[upper].scale * self.skeleton.bones()[upper].stretch).abs();
        let is_even = scale.max_element() - scale.min_element() <= 1e-4 * scale.max_element();
        for _ in 0..if is_even { 1 } else { TRIALS } {
            self.bend(limb, hinge, target, pole);
        }
    }

    /// Works in the frame that the upper bone moves in, with its joint as the origin.
    fn bend(&mut self, [upper, middle, end]: [usize; 3], hinge: Vec3, target: Vec3, pole: Option<Vec3>) -> Option<()> {
        let (frame, turn) = (self.local(upper).matrix3, self.locals[upper].rotation);
        let (joint, forearm) =
            (self.locals[middle].translation, self.local(middle).transform_vector3(self.locals[end].translation));
        let (first, second) = (frame * joint, frame * forearm);
        let hinge = turn * hinge;
        let Some((u, v)) = direction(first).zip(direction(second)) else {
            self.turn(upper, arc(direction(first + second)?, direction(target)?, hinge));
            return Some(());
        };
        let normal = bend_normal(u, v, perpendicular(hinge, u));
        // Near the line from joint to joint, but never zero, however far the limb is folded.
        let along = (u + v * 0.9).normalize();
        let lengths = [first, second, target].map(|vector| vector.as_dvec3().length());
        let toward = direction(target).filter(|_| lengths[2] > 1e-6 * lengths[0]).unwrap_or(along);
        let carried = arc(along, toward, normal) * perpendicular(normal, along);
        let by_pole = pole.and_then(direction).map(|pole| pole.cross(toward)).filter(|normal| normal.length() > 1e-4);
        let new_normal = by_pole.map_or(carried, Vec3::normalize);
        let [ahead, aside, distance] = triangle(lengths).map(|length| length as f32);
        let elbow = toward * ahead + toward.cross(new_normal) * aside;
        self.turn(upper, basis(elbow, new_normal)? * basis(first, normal)?.conjugate());
        let wanted = inverse(self.local(upper).matrix3)? * (toward * distance - elbow);
        let own_normal = turn.conjugate() * normal;
        self.turn(middle, basis(wanted, own_normal)? * basis(forearm, own_normal)?.conjugate());
        Some(())
    }
}

/// The axis of the bend between two directions, kept on the side of `hinge`; `hinge` itself when they are in line.
fn bend_normal(upper: Vec3, lower: Vec3, hinge: Vec3) -> Vec3 {
    let bend = upper.cross(lower);
    let sideways = bend.reject_from_normalized(hinge);
    (sideways + hinge * bend.dot(hinge).abs().max(SLIGHT - sideways.length())).normalize_or(hinge)
}

/// Where the middle joint goes, along the line to the target and off it, and how far along the end gets.
fn triangle([upper, lower, wanted]: [f64; 3]) -> [f64; 3] {
    let distance = wanted.min(upper + lower).max((upper - lower).abs());
    let ahead = if distance > 0.0 { (distance + (upper - lower) * (upper + lower) / distance) / 2.0 } else { 0.0 };
    [ahead, (upper * upper - ahead * ahead).max(0.0).sqrt(), distance]
}
