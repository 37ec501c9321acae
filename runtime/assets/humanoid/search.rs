//! Puts a humanoid together from the limbs that are stated, named or shaped as such.

use glam::Vec3;

use super::anatomy::{AXES, Anatomy, best, cosine, nearest_axis};
use super::limb::{Kind, Limb};
use super::names::{Part, Section};
use super::shape::{self, Pelvis};
use super::{fingers, trunk};
use crate::anim::{Humanoid, Role, Side, StatedRoles};

pub enum Found {
    /// It stands, or lies as if it stood.
    Standing(Humanoid),
    /// Its names are those of a whole body, but no body lies like this.
    Named(Humanoid),
    /// It stands on more than two legs.
    Animal,
    Nothing,
}

/// With `needs_arms`, two legs alone are not enough.
pub fn search(body: &Anatomy, stated: &StatedRoles, needs_arms: bool) -> Found {
    let search = Search { body, stated, needs_arms };
    let mut ups = &AXES[..];
    if let [Some(left), Some(right)] = Side::BOTH.map(|side| search.limb(Kind::Leg, side)) {
        match search.on_legs([left, right], None) {
            // Seen from the side, some other limbs of a beast might pass for legs.
            Found::Nothing => ups = &AXES[..1],
            result => return result,
        }
    }
    let results = ups.iter().filter_map(|&up| Some(search.on_legs(shape::legs(body, up)?, Some(up))));
    results.into_iter().find(|result| !matches!(result, Found::Nothing)).unwrap_or(Found::Nothing)
}

struct Search<'a> {
    body: &'a Anatomy<'a>,
    stated: &'a StatedRoles,
    needs_arms: bool,
}

impl Search<'_> {
    fn stated(&self, role: Role) -> Option<usize> {
        *self.stated.get(&role)?
    }

    /// As it is stated, else as it is named.
    fn limb(&self, kind: Kind, side: Side) -> Option<Limb> {
        let (body, named) = (self.body, Limb::named(self.body, kind, side));
        let Some(upper) = self.stated(kind.roles(side)[0]) else { return named };
        let others = Side::BOTH.map(|side| Limb::named(body, kind, side));
        others.into_iter().flatten().find(|limb| limb.upper == upper).or_else(|| {
            let path = body.path(upper, best(body.branch(upper), |bone| body.distance(upper, bone))?);
            Some(if kind == Kind::Leg { shape::leg(body, &path) } else { shape::arm_from(body, &path) })
        })
    }

    /// `limb` with the bones that are stated for it.
    fn corrected(&self, limb: Limb, kind: Kind, side: Side) -> Limb {
        let [_, lower, end] = kind.roles(side).map(|role| self.stated.get(&role).copied());
        Limb { lower: lower.unwrap_or(limb.lower), end: end.unwrap_or(limb.end), ..limb }
    }

    /// `shaped` is the direction that was taken for up, if the legs were found by their shape.
    fn on_legs(&self, mut legs: [Limb; 2], shaped: Option<Vec3>) -> Found {
        let body = self.body;
        let is_stated = self.stated(Role::UpperLeg(Side::Left)).is_some();
        if body.carries(legs[0].upper, legs[1].upper) || body.carries(legs[1].upper, legs[0].upper) {
            return Found::Nothing;
        }
        let mut pelvis = Pelvis::of(body, &legs, shaped);
        let is_swapped = !is_stated && faces_back(body, &legs, &pelvis, shaped.is_some());
        if is_swapped {
            (legs, pelvis.left) = ([legs[1], legs[0]], -pelvis.left);
        }
        let legs = Side::BOTH.map(|side| self.corrected(legs[side as usize], Kind::Leg, side));
        let mut is_taken = body.skeleton.below(legs.iter().flat_map(Limb::bones));
        let mut arms = Side::BOTH.map(|side| self.limb(Kind::Arm, side));
        if is_swapped && shaped.is_none() && self.stated(Role::UpperArm(Side::Left)).is_none() {
            arms.reverse();
        }
        if arms == [None, None] {
            arms = shape::arms(body, &pelvis, &is_taken).map_or(arms, |arms| arms.map(Some));
        }
        let arms = Side::BOTH.map(|side| Some(self.corrected(arms[side as usize]?, Kind::Arm, side)));
        let both: Vec<Limb> = arms.into_iter().flatten().collect();

        let shoulders: Vec3 = both.iter().map(|arm| body.joints[arm.upper] - pelvis.middle).sum();
        let rises = cosine(shoulders, pelvis.up);
        let [left, right] = legs.map(|leg| leg.reach(body));
        let is_side_by_side = cosine(left, right) > 0.2 || left == Vec3::ZERO && right == Vec3::ZERO;
        let is_whole = both.len() == 2 && both.iter().chain(&legs).all(|limb| limb.lower.is_some());
        let has_feet = legs.iter().all(|leg| leg.end.is_some());
        let is_upright = both.len() == 2 && rises > 0.7;
        let is_enough = match (pelvis.up == Vec3::Y && !self.needs_arms, shaped) {
            (true, None) => rises > -0.5,
            (true, Some(_)) => has_feet || is_upright,
            (false, None) => rises > 0.5 || both.is_empty() && !self.needs_arms && has_feet,
            (false, Some(_)) => is_whole && is_upright,
        };
        let stands = is_side_by_side && is_enough;
        // Forelegs are legs even in a leap or in flight, unless the body rears up.
        let has_forelegs =
            both.len() == 2 && both.iter().all(|arm| body.names[arm.end.unwrap_or(arm.last())].is_foreleg);
        if !is_stated && has_forelegs && cosine(shoulders, Vec3::Y) < 0.7 {
            return Found::Animal;
        }
        let comes_down = is_side_by_side || [left, right].iter().all(|reach| cosine(*reach, pelvis.up) < -0.5);
        if !is_stated && comes_down && !is_upright && shape::has_more_legs(body, &pelvis, &legs, &is_taken) {
            return if pelvis.up == Vec3::Y { Found::Animal } else { Found::Nothing };
        }
        if !(stands || is_stated || shaped.is_none() && is_whole) {
            return Found::Nothing;
        }
        body.skeleton
            .below(both.iter().flat_map(Limb::bones))
            .iter()
            .zip(&mut is_taken)
            .for_each(|(arm, is)| *is |= arm);
        match self.assemble(&pelvis, &legs, &arms, &is_taken) {
            Some(humanoid) if stands => Found::Standing(humanoid),
            Some(humanoid) => Found::Named(humanoid),
            None => Found::Nothing,
        }
    }

    fn assemble(
        &self,
        pelvis: &Pelvis,
        legs: &[Limb; 2],
        arms: &[Option<Limb>; 2],
        is_taken: &[bool],
    ) -> Option<Humanoid> {
        let (body, both) = (self.body, Vec::from_iter(arms.iter().flatten().copied()));
        let mut roles = trunk::roles(body, pelvis, legs, &both, is_taken).unwrap_or_default();
        let highest = roles.iter().map(|(_, bone)| *bone).max();
        for side in Side::BOTH {
            let (leg, arm) = (legs[side as usize], arms[side as usize]);
            for (kind, limb) in [(Kind::Leg, Some(leg)), (Kind::Arm, arm)] {
                let bones = limb.map_or([None; 3], |limb| [Some(limb.upper), limb.lower, limb.end]);
                roles.extend(kind.roles(side).into_iter().zip(bones).filter_map(|(role, bone)| Some((role, bone?))));
            }
            roles.extend(leg.end.and_then(|foot| toes(body, foot, pelvis)).map(|toes| (Role::Toes(side), toes)));
            if let Some(arm) = arm {
                let others = [highest, arms[side.other() as usize].map(|other| other.upper)];
                roles.extend(shoulder(body, arm.upper, others).map(|bone| (Role::Shoulder(side), bone)));
                roles.extend(fingers::roles(body, arm.end.unwrap_or(arm.last()), side));
            }
        }
        let stated = self.stated.iter().filter_map(|(role, bone)| Some((*role, (*bone)?)));
        Humanoid::new(stated.chain(roles.into_iter().filter(|(role, _)| !self.stated.contains_key(role))))
    }
}

impl Pelvis {
    /// The first leg is taken for the left. With no `up`, the legs say where that is.
    pub fn of(body: &Anatomy, legs: &[Limb; 2], up: Option<Vec3>) -> Self {
        let [left, right] = legs.map(|leg| body.joints[leg.upper]);
        let down: Vec3 = legs.iter().map(|leg| leg.reach(body)).sum();
        let is_upright = down == Vec3::ZERO || cosine(down, Vec3::NEG_Y) > 0.6;
        let up = up.unwrap_or(if is_upright { Vec3::Y } else { nearest_axis(-down) });
        let length = legs[0].length(body).midpoint(legs[1].length(body));
        let leg = if length > 0.0 { length } else { left.y.abs().max(left.distance(right)) };
        let spread = legs[0].reach(body) - legs[1].reach(body);
        let level = |way: Vec3| Some(way.reject_from_normalized(up)).filter(|way| way.length() > 0.01 * leg);
        let across = level(left - right).or(level(spread)).map_or(up.any_orthonormal_vector(), Vec3::normalize);
        Self { middle: left.midpoint(right), up, left: across, half_width: left.distance(right) / 2.0, leg }
    }
}

/// Whether the leg that was taken for the left is the right. Unless its toes say otherwise, a body is as it is named,
/// or else faces +Z or +X.
fn faces_back(body: &Anatomy, legs: &[Limb; 2], pelvis: &Pelvis, is_unnamed: bool) -> bool {
    let front = pelvis.left.cross(pelvis.up);
    let [joints, parts] = shape::toes_ahead(body, legs, front).map(|ahead| ahead / pelvis.leg);
    // A foot that is lifted behind points back on any body.
    let stands = |leg: &Limb| leg.end.is_some_and(|foot| cosine(body.span(foot, leg.last()), pelvis.up) > 0.85);
    let is_usual_back =
        if pelvis.left.x.abs() > 0.5 { is_unnamed && pelvis.left.x < 0.0 } else { is_unnamed && front.x < 0.0 };
    let (least, sign) = (if is_unnamed { 0.04 } else { 0.15 }, if is_usual_back { 1.0 } else { -1.0 });
    let [joints, parts] = [joints, parts].map(|ahead| ahead * sign);
    let is_unusual = (joints > least || is_unnamed && parts > least) && joints.min(parts) > -0.02;
    is_usual_back != (is_unusual && legs.iter().all(stands))
}

fn toes(body: &Anatomy, foot: usize, pelvis: &Pelvis) -> Option<usize> {
    let named = body.branch(foot).into_iter().skip(1).find(|&bone| body.part(bone) == Some(Part::Toes));
    let ahead = |bone: usize| pelvis.ahead(body.joints[bone]) - pelvis.ahead(body.joints[foot]);
    let is_own_mesh = |bone: usize| !body.has_mesh(foot) && body.has_mesh(bone) && body.children[bone].is_empty();
    let is_joint = |&bone: &usize| !body.names[bone].is_helper && !is_own_mesh(bone) && ahead(bone) > 0.03 * pelvis.leg;
    named.or_else(|| best(body.children[foot].iter().copied().filter(is_joint), ahead))
}

/// The first bone that leads to this arm and to none of `others`.
fn shoulder(body: &Anatomy, upper: usize, others: [Option<usize>; 2]) -> Option<usize> {
    let is_own = |&bone: &usize| others.iter().flatten().all(|&other| !body.carries(bone, other));
    let leading: Vec<usize> = body.skeleton.lineage(upper).skip(1).take_while(is_own).collect();
    let named = leading.iter().rfind(|&&bone| body.part(bone) == Some(Part::Arm(Section::Girdle)));
    named.or(leading.iter().rfind(|&&bone| body.names[bone].part.is_none())).copied()
}
