//! How each bone of a standing humanoid is turned from the neutral pose, which all rigs share.
//!
//! In the neutral pose a body faces +Z with its trunk and head upright and its feet flat. Its arms, hands and fingers
//! hang straight down with the thumb's side ahead, and its elbows bend forward.

use std::f32::consts::FRAC_PI_4;

use glam::{Affine3A, Quat, Vec3};

use super::anatomy::{AXES, Anatomy, best, cosine};
use super::limb::{Kind, Limb};
use super::shape::Pelvis;
use crate::anim::{Finger, Humanoid, Role, Side, arc};

/// The cosine of 6°. A trunk that leans less is upright: spines are curved.
const UPRIGHT: f32 = 0.9945;
/// The sine of 20°. A knee or elbow that is bent more shows which way it bends.
const BENT: f32 = 0.34;
/// The cosine of 30°. A shin that leans less has its foot flat.
const STANDING: f32 = 0.866;

pub struct Frames<'a> {
    body: &'a Anatomy<'a>,
    humanoid: &'a Humanoid,
    pelvis: Pelvis,
    /// For the bones that have a place in the body.
    pub turns: Vec<Option<Quat>>,
}

/// The turn that takes +Y to `up`, and +X as near to `left` as it then can.
fn frame(left: Vec3, up: Vec3) -> Quat {
    let up = up.normalize_or(Vec3::Y);
    let left = left.reject_from_normalized(up).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
    Quat::from_rotation_axes(left, up, left.cross(up)).normalize()
}

/// `turn`, swung the shortest way for its bone to point along `way`.
fn pointed(turn: Quat, way: Vec3) -> Quat {
    way.try_normalize().map_or(turn, |way| (arc(turn * Vec3::NEG_Y, way, turn * Vec3::Z) * turn).normalize())
}

impl<'a> Frames<'a> {
    pub fn new(body: &'a Anatomy, humanoid: &'a Humanoid, pelvis: Pelvis) -> Self {
        let mut frames = Self { body, humanoid, pelvis, turns: vec![None; body.joints.len()] };
        frames.turns[humanoid.hips()] = Some(frames.level());
        frames
    }

    fn level(&self) -> Quat {
        frame(self.pelvis.left, self.pelvis.up)
    }

    fn joint(&self, role: Role) -> Option<Vec3> {
        self.humanoid.bone(role).map(|bone| self.body.joints[bone])
    }

    fn set(&mut self, role: Role, turn: Quat) {
        if let Some(bone) = self.humanoid.bone(role) {
            self.turns[bone] = Some(turn);
        }
    }

    /// Gives the turn of the chest.
    pub fn trunk(&mut self, spine: &[usize], neck: &[usize], pose: &[Affine3A]) -> Quat {
        let Pelvis { up, left, leg, .. } = self.pelvis;
        let arms = self.joint(Role::UpperArm(Side::Left)).zip(self.joint(Role::UpperArm(Side::Right)));
        let shoulders = arms.and_then(|(left, right)| (left - right).try_normalize()).unwrap_or(left);
        let top = self.joint(Role::Neck).or(self.joint(Role::Head));
        let rise = spine.first().zip(top).map(|(&first, top)| top - self.body.joints[first]);
        let lean = rise.filter(|rise| rise.length() > 0.1 * leg && cosine(*rise, up) < UPRIGHT).unwrap_or(up);
        for (at, &bone) in spine.iter().enumerate() {
            self.turns[bone] = Some(frame(left.lerp(shoulders, (at + 1) as f32 / spine.len() as f32), lean));
        }
        let chest = frame(shoulders, lean);
        neck.iter().for_each(|&bone| self.turns[bone] = Some(chest));
        if let Some(head) = self.humanoid.bone(Role::Head) {
            self.turns[head] = Some(frame(shoulders, self.crown(head, lean, pose[head])));
        }
        chest
    }

    /// Where the top of the head points. It is level on a hunched body, and leans along on one that bows.
    fn crown(&self, head: usize, lean: Vec3, matrix: Affine3A) -> Vec3 {
        let (body, up) = (self.body, self.pelvis.up);
        let is_marker = |&child: &usize| body.children[child].is_empty() && !body.has_mesh(child);
        let marked = match body.children[head][..] {
            [only] if is_marker(&only) && body.distance(head, only) > 0.1 * self.pelvis.leg => {
                Some(body.span(head, only))
            }
            _ => None,
        };
        let has_level_axes = AXES.iter().any(|axis| cosine(matrix.transform_vector3(*axis), up) > 0.9999);
        match marked.filter(|way| cosine(*way, up) > 0.5) {
            // Such a marker is often some way ahead of the joint.
            Some(way) => {
                best([up, lean], |guess| cosine(guess, way)).filter(|it| cosine(*it, way) > 0.92).unwrap_or(way)
            }
            None if has_level_axes => up,
            None => lean,
        }
    }

    /// Gives the turn of its last bone before the hand or foot, which ends at `tip`.
    fn limb(&mut self, limb: Limb, kind: Kind, start: Quat, tip: Option<Vec3>) -> Quat {
        let joints = &self.body.joints;
        let last_way = tip.map_or(Vec3::ZERO, |tip| tip - joints[limb.last()]);
        let way = limb.lower.map_or(last_way, |lower| joints[lower] - joints[limb.upper]);
        let mut upper = pointed(start, way);
        let bend = last_way.normalize_or_zero().reject_from_normalized(upper * Vec3::Y);
        // A bird's knee bends the other way, and has no half turn in its thigh for that.
        let (front, least) = if kind == Kind::Arm { (bend, -0.1) } else { (-bend, 0.5) };
        if bend.length() > BENT && cosine(front, upper * Vec3::Z) > least {
            upper = frame((upper * Vec3::Y).cross(front), upper * Vec3::Y);
        }
        self.turns[limb.upper] = Some(upper);
        *self.turns[limb.last()].insert(pointed(upper, last_way))
    }

    pub fn arm(&mut self, side: Side, limb: Limb, tip: Option<Vec3>, chest: Quat) {
        self.set(Role::Shoulder(side), chest);
        // From halfway between a T-pose and hanging, the shortest swing to either of them has no twist.
        let out = Quat::from_rotation_z(if side == Side::Left { FRAC_PI_4 } else { -FRAC_PI_4 });
        let mut hand = self.limb(limb, Kind::Arm, chest * out, tip);
        if let Some(bone) = limb.end {
            let knuckle = |finger| self.joint(Role::Finger(side, finger, 1));
            let [index, middle, ring, little] =
                [Finger::Index, Finger::Middle, Finger::Ring, Finger::Little].map(knuckle);
            let way = middle.or(index).map(|knuckle| knuckle - self.body.joints[bone]);
            let way =
                way.filter(|way| way.length() > 0.02 * self.pelvis.leg && cosine(*way, hand * Vec3::NEG_Y) < 0.95);
            hand = pointed(hand, way.unwrap_or_default());
            let across = index.zip(little.or(ring)).map(|(index, last)| (hand * Vec3::Y).cross(index - last));
            if let Some(across) = across.filter(|across| across.length() > 0.005 * self.pelvis.leg) {
                hand = frame(across, hand * Vec3::Y);
            }
            self.turns[bone] = Some(hand);
        }
        Finger::ALL.into_iter().for_each(|finger| self.finger(side, finger, hand));
    }

    /// A joint that nothing shows the direction of gets no turn.
    fn finger(&mut self, side: Side, finger: Finger, mut turn: Quat) {
        let mut is_known = false;
        for joint in 1..=3 {
            let Some(bone) = self.humanoid.bone(Role::Finger(side, finger, joint)) else { return };
            let marker = self.body.children[bone].first().map(|&child| self.body.joints[child]);
            let next = self.joint(Role::Finger(side, finger, joint + 1)).or(marker);
            let next = next.or_else(|| self.body.tip(bone).filter(|_| !is_known));
            turn = pointed(turn, next.map_or(Vec3::ZERO, |next| next - self.body.joints[bone]));
            is_known |= next.is_some();
            self.turns[bone] = is_known.then_some(turn);
        }
    }

    /// `flat` is where the top of the foot points, if that is known.
    pub fn leg(&mut self, side: Side, limb: Limb, tip: Vec3, flat: Option<Vec3>) {
        let shin = self.limb(limb, Kind::Leg, self.level(), Some(tip));
        let Some(bone) = limb.end else { return };
        let stands = (shin * Vec3::Y).dot(self.pelvis.up) > STANDING;
        let mut foot = match flat.or(stands.then_some(self.pelvis.up)) {
            Some(up) => frame(self.pelvis.left, up),
            None => shin,
        };
        let toes = self.joint(Role::Toes(side)).map(|toes| (foot * Vec3::Y).cross(toes - self.body.joints[bone]));
        if let Some(left) =
            toes.filter(|left| left.length() > 0.03 * self.pelvis.leg && cosine(*left, foot * Vec3::X) > 0.5)
        {
            foot = frame(left, foot * Vec3::Y);
        }
        self.turns[bone] = Some(foot);
        self.set(Role::Toes(side), foot);
    }
}
