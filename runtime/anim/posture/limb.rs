//! Two-bone IK.
//!
//! The middle joint is a hinge that is fixed to the upper bone and only opens one way. That, and no memory of the
//! tick before, is what keeps a limb from flipping as its clip or its target passes through straight.
//!
//! With no pole, the plane of the bend is carried along as the limb swings to its target. No rule for that is smooth
//! in every direction: there is always one in which the middle joint spins round. Swinging by way of the centre of the
//! limb's range puts that one opposite the centre, where the limb can't go.

use glam::{Mat3A, Quat, Vec3};

use super::PoseBuffer;
use crate::anim::transform::{arc, basis, direction, inverse, perpendicular};
use crate::anim::{Limb, Rig, Transform};

/// The sine of the smallest bend that says which way a limb bends.
const SLIGHT: f32 = 0.05;
/// Where the upper bone is scaled unevenly, the lower one's length depends on the bend, and is found by trial.
const TRIALS: usize = 12;

/// What decides which way the middle joint points.
#[derive(Clone, Copy)]
pub enum Swivel {
    /// It points at this point, in the model's space.
    Pole(Vec3),
    /// The limb swings by way of this direction, a [`centre_of_range`].
    Through(Vec3),
    /// The limb swings the shortest way, which suits a target near the pose.
    Least,
}

/// The axis about which the limb that ends at `end` bends, in its middle bone's parent's frame: as it is bent at rest, else as
/// the rig's clips bend it, else as a knee for a foot or a leg, and as an elbow for anything else.
pub fn natural_hinge(rig: &Rig, end: usize) -> Vec3 {
    let skeleton = &*rig.skeleton;
    let Some(Limb { middle, tip, .. }) = rig.limb(end) else { return Vec3::X };
    let tip = tip.unwrap_or(skeleton.bones()[end].rest.translation);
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
    let inward = skeleton.parent_axes(middle).inward;
    let Some(along) = direction(rest.translation) else { return Vec3::X };
    let outward =
        |wish: Vec3| direction(inward * wish).map(|wish| wish.cross(along)).filter(|hinge| hinge.length() > 0.3);
    outward(if is_foot(rig, end) { Vec3::Z } else { Vec3::NEG_Z }).or(outward(Vec3::Y)).map_or(Vec3::X, Vec3::normalize)
}

fn is_foot(rig: &Rig, bone: usize) -> bool {
    let name = rig.skeleton.bones()[bone].name.to_lowercase();
    rig.feet.iter().any(|foot| foot.bone == bone) || ["foot", "ankle"].iter().any(|word| name.contains(word))
}

/// The direction amid those in which a limb can point, as a unit vector in the frame that its upper bone moves in.
/// It is ahead for an arm, and ahead and down for a leg. A limb that stands up or points back, such as a crane or a
/// tail, ranges round its direction at rest.
pub fn centre_of_range(rig: &Rig, Limb { upper, middle, end, .. }: Limb) -> Vec3 {
    let skeleton = &*rig.skeleton;
    let outward = inverse(skeleton.parent_axes(middle).inward).unwrap_or_default();
    let in_model = |vector: Vec3| direction(outward * vector).unwrap_or(Vec3::ZERO);
    let bone = skeleton.bones()[middle].rest.translation;
    let (rest, joint_points) = (in_model(bone), in_model(bone.cross(rig.hinge(end))));
    let is_leg = rest.y < -0.7 && joint_points.z > 0.7 || is_foot(rig, end);
    let centre = match is_leg {
        true if rest.y < 0.5 => Vec3::new(0.0, -1.0, 1.0),
        false if rest.y < 0.8 && rest.z > -0.7 => Vec3::Z,
        _ => rest,
    };
    direction(skeleton.parent_axes(upper).inward * centre).unwrap_or(Vec3::Z)
}

impl PoseBuffer<'_> {
    /// Where a limb's middle bone ends, in the model's space. A foot that hangs on the root may be elsewhere.
    pub(super) fn tip(&mut self, limb: Limb) -> Vec3 {
        match limb.tip {
            Some(tip) => self.matrix(limb.middle).transform_point3(tip),
            None => self.matrix(limb.end).translation.into(),
        }
    }

    /// Puts a foot that hangs on the root at the end of its leg, or `gap` from there.
    pub(super) fn join(&mut self, limb: Limb, gap: Vec3) {
        if limb.tip.is_some() {
            let tip = self.tip(limb);
            self.place(limb.end, tip + gap);
        }
    }

    /// Brings a limb's tip to `target`, in the model's space, or points the limb at it. Gives the swing from
    /// the old direction to the new, in the frame that the upper bone moves in.
    pub(super) fn reach(&mut self, limb: Limb, hinge: Vec3, target: Vec3, mut swivel: Swivel) -> Option<Quat> {
        let upper = limb.upper;
        let inward = self.towards_joint(upper)?;
        let target = inward.transform_point3(target);
        if let Swivel::Pole(pole) = &mut swivel {
            *pole = inward.transform_point3(*pole);
        }
        let scale = (self.locals[upper].scale * self.skeleton.bones()[upper].stretch).abs();
        let swing = self.bend(limb, hinge, target, swivel);
        if scale.max_element() - scale.min_element() > 1e-4 * scale.max_element() {
            (1..TRIALS).for_each(|_| _ = self.bend(limb, hinge, target, swivel));
        }
        swing
    }

    /// Works in the frame that the upper bone moves in, with its joint as the origin.
    fn bend(&mut self, limb: Limb, hinge: Vec3, target: Vec3, swivel: Swivel) -> Option<Quat> {
        let Limb { upper, middle, end, tip } = limb;
        // Twist bones between the two count as a part of the upper one.
        let (mut joint, mut twist) = (self.locals[middle].translation, None::<(Mat3A, Quat)>);
        for bone in self.skeleton.lineage(middle).skip(1).take_while(|&bone| bone != upper) {
            let (local, (matrix, turn)) = (self.local(bone), twist.unwrap_or_default());
            joint = local.transform_point3(joint);
            twist = Some((local.matrix3 * matrix, self.locals[bone].rotation * turn));
        }
        let twisted = |frame: Mat3A| twist.map_or(frame, |(matrix, _)| frame * matrix);
        let (frame, turn) = (self.local(upper).matrix3, self.locals[upper].rotation);
        let turn = twist.map_or(turn, |(_, twist)| turn * twist);
        let forearm = self.local(middle).transform_vector3(tip.unwrap_or(self.locals[end].translation));
        let (first, second) = (frame * joint, twisted(frame) * forearm);
        let hinge = turn * hinge;
        let Some((u, v)) = direction(first).zip(direction(second)) else {
            let swing = arc(direction(first + second)?, direction(target)?, hinge);
            self.turn(upper, swing);
            return Some(swing);
        };
        let normal = bend_normal(u, v, perpendicular(hinge, u));
        // Near the line from joint to joint, but never zero, however far the limb is folded.
        let along = (u + v * 0.9).normalize();
        let lengths = [first, second, target].map(|vector| vector.as_dvec3().length());
        let toward = direction(target).filter(|_| lengths[2] > 1e-6 * lengths[0]).unwrap_or(along);
        let swing = match swivel {
            Swivel::Through(centre) => arc(centre, toward, normal) * arc(along, centre, normal),
            _ => arc(along, toward, normal),
        };
        let carried = swing * perpendicular(normal, along);
        let pole = if let Swivel::Pole(pole) = swivel { direction(pole) } else { None };
        let by_pole = pole.map(|pole| pole.cross(toward)).filter(|normal| normal.length() > 1e-4);
        let new_normal = by_pole.map_or(carried, Vec3::normalize);
        let [ahead, aside, distance] = triangle(lengths).map(|length| length as f32);
        let elbow = toward * ahead + toward.cross(new_normal) * aside;
        self.turn(upper, basis(elbow, new_normal)? * basis(first, normal)?.conjugate());
        let wanted = inverse(twisted(self.local(upper).matrix3))? * (toward * distance - elbow);
        let own_normal = turn.conjugate() * normal;
        self.turn(middle, basis(wanted, own_normal)? * basis(forearm, own_normal)?.conjugate());
        Some(swing)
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
