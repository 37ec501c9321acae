//! Poses one humanoid's body as another's, moment by moment, and keys the result.
//!
//! Each bone turns from the neutral pose as its partner does. Arms and legs are then pointed exactly along the lender's,
//! and the hips are put where the soles are as far above the floor as the lender's, to scale.

use glam::{Quat, Vec3, Vec4};

use super::pairing::{Follows, Pairing};
use super::posed::Posed;
use super::resample::moments;
use super::shoes::{self, Shoe};
use crate::anim::{Channel, Interpolation, Role, Sampler, Side, Skeleton, Track, Transform, arc};
use crate::assets::humanoid::stance::{Point, Stance};
use crate::assets::model::Geometry;

/// In radians: how far the line from the pelvis to the head may be off the lender's. Builds differ by about this much.
const TRUNK_SLACK: f32 = 0.09;
/// In legs: how far the tip of a shoe may be in the floor.
const SHOE_SLACK: f32 = 0.01;

/// A bone of an arm or leg, and the lender's line that it points along.
struct Aim {
    /// Its own direction at rest, along the model's axes.
    way: Vec3,
    line: [Point; 2],
}

/// A bone whose position is keyed, with what it carries.
struct Mover {
    bone: usize,
    carried: Vec<usize>,
    /// For a bone that hangs elsewhere than on the body, as an IK target does: where it belongs.
    anchor: Option<Point>,
}

pub struct Baker<'a> {
    own: &'a Stance<'a>,
    source: &'a Stance<'a>,
    pairing: &'a Pairing<'a>,
    /// By own bone.
    aims: Vec<Option<Aim>>,
    /// The hips first, if they follow anything.
    movers: Vec<Mover>,
    /// All that the movers carry.
    moved: Vec<usize>,
    follows_legs: bool,
    /// The own head and the lender's, if there is a spine to keep the one in line with the other.
    heads: Option<[usize; 2]>,
    shoes: Vec<Shoe>,
    /// The own heels and toes, which decide the height of the hips.
    soles: Vec<Point>,
    /// The bones that need posing, parents first.
    own_bones: Vec<usize>,
    source_bones: Vec<usize>,
}

/// The bone that takes the body through space: the hips, or the nearest above them that follows anything.
pub fn carrier(own: &Stance, partners: &[Option<usize>]) -> Option<usize> {
    own.rig.skeleton.lineage(own.humanoid.hips()).find(|&bone| partners[bone].is_some())
}

impl<'a> Baker<'a> {
    /// With `whole_limbs`, an arm or leg of one bone points at the lender's wrist or ankle, not along its partner.
    pub fn new(
        own: &'a Stance,
        geometry: Option<&Geometry>,
        source: &'a Stance,
        pairing: &'a Pairing,
        whole_limbs: bool,
    ) -> Self {
        let (partners, rest) = (&pairing.partners, pairing.own.rest_matrices());
        let mut aims: Vec<Option<Aim>> = partners.iter().map(|_| None).collect();
        for &(bone, tip) in &own.segments {
            let Some(partner) = partners[bone] else { continue };
            let next = partners[tip.bone].filter(|&next| next != partner && source.is_framed[next]);
            let mut end = next.map(Point::joint).or(source.tip(partner));
            if whole_limbs && tip.bone == bone {
                end = end.map(|end| source.tip(end.bone).unwrap_or(end));
            }
            let way = (tip.at(rest) - Vec3::from(rest[bone].translation)).try_normalize();
            aims[bone] = way.zip(end).map(|(way, end)| Aim { way, line: [Point::joint(partner), end] });
        }

        let baked = || (0..partners.len()).filter(|&bone| pairing.follows[bone] == Follows::Baked);
        let thighs = |stance: &Stance| Side::BOTH.map(|side| stance.humanoid.thigh(side));
        let toes = Side::BOTH.into_iter().filter_map(|side| own.humanoid.bone(Role::Toes(side)));
        let own_bones = with_ancestors(
            pairing.own,
            baked().chain(thighs(own)).chain([own.chest()]).chain(own.soles.iter().map(|it| it.bone)).chain(toes),
        );
        let points = aims.iter().flatten().flat_map(|aim| aim.line).chain(source.soles.iter().copied());
        let read =
            baked().filter_map(|bone| partners[bone]).chain(thighs(source)).chain(points.map(|point| point.bone));
        let source_bones = with_ancestors(pairing.source, read);

        let carried = |tops: &[usize]| {
            let below = pairing.own.below(tops.iter().copied());
            own_bones.iter().copied().filter(|&bone| below[bone]).collect::<Vec<_>>()
        };
        let hips = carrier(own, partners).map(|bone| (bone, None));
        let loose = own.loose_bones().filter(|(bone, _)| partners[*bone].is_some()).map(|(bone, to)| (bone, Some(to)));
        let mover = |(bone, anchor)| Mover { bone, carried: carried(&[bone]), anchor };
        let movers: Vec<Mover> = hips.into_iter().chain(loose).map(mover).collect();
        let moved = carried(&movers.iter().map(|mover| mover.bone).collect::<Vec<_>>());
        let is_leg = |bone: usize| partners[bone].is_some_and(|partner| thighs(source).contains(&partner));
        let follows_legs = thighs(own).into_iter().all(is_leg);
        let heads = own.humanoid.bone(Role::Head).zip(source.humanoid.bone(Role::Head)).map(<[usize; 2]>::from);
        let has_spine = own.spine.first().is_some_and(|&bone| pairing.follows[bone] == Follows::Baked);
        let heads = heads.filter(|&[head, theirs]| follows_legs && has_spine && partners[head] == Some(theirs));
        let shoes = Side::BOTH.into_iter().filter_map(|side| Shoe::of(own, geometry, side));
        let shoes: Vec<Shoe> =
            shoes.filter(|shoe| follows_legs && pairing.follows[shoe.foot] == Follows::Baked).collect();
        let soles = shoes::soles(&shoes, own, source, pairing.ratio);
        Self { own, source, pairing, aims, movers, moved, follows_legs, heads, shoes, soles, own_bones, source_bones }
    }

    /// The own hips, if `source_bone` is the lender's. They may follow its spine.
    pub fn root_motion_bone(&self, source_bone: usize) -> Option<usize> {
        carrier(self.own, &self.pairing.partners).filter(|_| source_bone == self.source.humanoid.hips())
    }

    /// The bones that follow the body but do not hang on `root_motion_bone`, which has a clip's root motion.
    pub fn left_behind(&self, root_motion_bone: usize) -> Vec<usize> {
        let travels = self.pairing.own.below([root_motion_bone]);
        let mut behind = self.pairing.own.below(self.movers.iter().map(|it| it.bone).filter(|&bone| !travels[bone]));
        behind.iter_mut().zip(travels).for_each(|(behind, travels)| *behind &= !travels);
        self.own_bones.iter().copied().filter(|&bone| behind[bone]).collect()
    }

    /// Fills in the body's channels in `own`. Both have a place for each bone. `stays` keeps the hips over their rest.
    pub fn bake(&self, source: &[Option<&Track>], length: f64, own: &mut [Track], stays: bool) {
        let Pairing { own: skeleton, source: lender, .. } = *self.pairing;
        let inputs: Vec<&Channel> =
            self.source_bones.iter().flat_map(|&bone| source[bone]).flat_map(Track::channels).collect();
        let moments = moments(&inputs, length);
        let (mut theirs, mut ours) = (Posed::at_rest(lender), Posed::at_rest(skeleton));
        let (mut rotations, mut positions) = (vec![Vec::new(); own.len()], vec![Vec::new(); self.movers.len()]);
        let mut locals: Vec<Transform> = skeleton.rest_pose().collect();
        let baked = || self.own_bones.iter().copied().filter(|&bone| self.partner(bone).is_some());
        for &(time, _) in &moments {
            for &bone in &self.source_bones {
                theirs.set(
                    lender,
                    bone,
                    source[bone].map_or(lender.bones()[bone].rest, |track| track.at(lender, time)),
                );
            }
            self.pose(&theirs, &mut ours, &mut locals, |bone| own[bone].at(skeleton, time), stays);
            baked().for_each(|bone| rotations[bone].push(Vec4::from(locals[bone].rotation)));
            for (mover, positions) in self.movers.iter().zip(&mut positions) {
                let local = ours
                    .above(skeleton, mover.bone)
                    .0
                    .inverse()
                    .transform_point3a(ours.matrices[mover.bone].translation);
                positions.push(local.extend(0.0));
            }
        }

        let times: Vec<f64> = moments.iter().map(|(_, key)| *key).collect();
        for (bone, values) in rotations.into_iter().enumerate().filter(|(_, values)| !values.is_empty()) {
            let is_same = |a: Vec4, b: Vec4| a.distance(b).min(a.distance(-b)) < 2e-5;
            own[bone].rotation = channel(&times, values, skeleton.bones()[bone].rest.rotation.into(), is_same);
        }
        for (Mover { bone, .. }, values) in self.movers.iter().zip(positions) {
            let slack = 1e-5 * self.own.leg * skeleton.parent_axes(*bone).inward.x_axis.length();
            let rest = skeleton.bones()[*bone].rest.translation.extend(0.0);
            own[*bone].position = channel(&times, values, rest, |a, b| a.distance(b) <= slack);
        }
    }

    /// Poses the body for one moment. `keyed` gives what a bone's own tracks say.
    fn pose(
        &self,
        theirs: &Posed,
        ours: &mut Posed,
        locals: &mut [Transform],
        keyed: impl Fn(usize) -> Transform,
        stays: bool,
    ) {
        let skeleton = self.pairing.own;
        let mut set = |ours: &mut Posed, bone: usize, turn: Option<Quat>| {
            locals[bone] = keyed(bone);
            if let Some(turn) = turn {
                let within = skeleton.parent_axes(bone).turn_within(ours.above(skeleton, bone).1.conjugate() * turn);
                locals[bone].rotation = (within * skeleton.bones()[bone].rest.rotation).normalize();
            }
            ours.set(skeleton, bone, locals[bone]);
        };
        self.own_bones.iter().for_each(|&bone| set(ours, bone, self.turn(bone, theirs)));
        self.place(theirs, ours, stays);
        if let Some(lean) = self.lean(theirs, ours) {
            for &bone in &self.own_bones {
                let turn = self.partner(bone).map(|_| ours.turns[bone]);
                set(ours, bone, turn.map(|turn| if self.leans(bone) { lean * turn } else { turn }));
            }
            self.place(theirs, ours, stays);
        }
        let floor = self.own_lowest_sole(ours).min(self.own_floor()) - SHOE_SLACK * self.own.leg;
        // The feet of a body that kneels or lies are left as they are.
        let share = (5.0 * (self.own.pelvis(&ours.matrices).y - floor) / self.own.leg_to_sole - 2.5).clamp(0.0, 1.0);
        for shoe in &self.shoes {
            let left = ours.turns[shoe.foot] * self.own.frames[shoe.foot] * Vec3::X;
            let Some(lift) = shoe.lift(&ours.matrices, left, floor, share) else { continue };
            let (ankle, toes) = (ours.matrices[shoe.foot].translation, shoe.toes.map(|toes| (toes, ours.turns[toes])));
            set(ours, shoe.foot, Some(lift * ours.turns[shoe.foot]));
            ours.matrices[shoe.foot].translation = ankle;
            if let Some((toes, turn)) = toes.filter(|(toes, _)| self.partner(*toes).is_some()) {
                set(ours, toes, Some(lift * turn));
            }
        }
    }

    fn own_floor(&self) -> f32 {
        if self.own.upright == Quat::IDENTITY { self.own.floor } else { 0.0 }
    }

    fn own_lowest_sole(&self, ours: &Posed) -> f32 {
        self.soles.iter().map(|sole| sole.at(&ours.matrices).y).fold(f32::INFINITY, f32::min)
    }

    /// For a bone whose turns are baked.
    fn partner(&self, bone: usize) -> Option<usize> {
        self.pairing.partners[bone].filter(|_| self.pairing.follows[bone] == Follows::Baked)
    }

    /// How a bone of the body is turned from rest, about the model's axes.
    fn turn(&self, bone: usize, theirs: &Posed) -> Option<Quat> {
        let partner = self.partner(bone)?;
        let turn = self.source.upright * theirs.turns[partner] * self.pairing.alignments[bone];
        let swing = self.aims[bone].as_ref().and_then(|Aim { way, line: [from, to] }| {
            let wanted = (to.at(&theirs.matrices) - from.at(&theirs.matrices)).try_normalize()?;
            Some(arc(turn * *way, self.source.upright * wanted, Vec3::X))
        });
        Some(swing.map_or(turn, |swing| swing * turn))
    }

    /// The further turn of the spine that brings the head in line with the lender's. Trunks are divided at other
    /// heights, so bones that turn alike can add up to another lean.
    fn lean(&self, theirs: &Posed, ours: &Posed) -> Option<Quat> {
        let [head, their_head] = self.heads?.map(Point::joint);
        let wanted = self.source.upright * (their_head.at(&theirs.matrices) - self.source.pelvis(&theirs.matrices));
        let pelvis = self.own.pelvis(&ours.matrices);
        let [base, head] = [Point::joint(self.own.spine[0]), head].map(|point| point.at(&ours.matrices) - pelvis);
        let (way, wanted) = (head.try_normalize()?, wanted.try_normalize()?);
        let excess = way.angle_between(wanted) - TRUNK_SLACK;
        let back = head - base;
        // A short back on tall hips would have to fold right over.
        if excess <= 0.0 || back.length() < 0.4 * head.length() {
            return None;
        }
        let line = Quat::from_axis_angle(way.cross(wanted).try_normalize()?, excess) * way;
        let along = base.dot(line)
            + (back.length_squared() - base.reject_from_normalized(line).length_squared()).max(0.0).sqrt();
        Some(arc(back.try_normalize()?, (line * along - base).try_normalize()?, Vec3::X))
    }

    fn leans(&self, bone: usize) -> bool {
        let is_shoulder = Side::BOTH.into_iter().any(|side| self.own.humanoid.bone(Role::Shoulder(side)) == Some(bone));
        is_shoulder || self.own.spine.contains(&bone) || self.own.neck.contains(&bone)
    }

    /// Joins the loose bones to the body, and moves all of it to where the lender is.
    fn place(&self, theirs: &Posed, ours: &mut Posed, stays: bool) {
        let (own, source, ratio) = (self.own, self.source, self.pairing.ratio);
        for (mover, anchor) in self.movers.iter().filter_map(|mover| Some((mover, mover.anchor?))) {
            ours.shift(&mover.carried, anchor.at(&ours.matrices) - Point::joint(mover.bone).at(&ours.matrices));
        }
        let Some(hips) = self.movers.first().filter(|hips| hips.anchor.is_none()).map(|hips| hips.bone) else { return };
        let home = if own.upright == Quat::IDENTITY { own.home } else { Vec3::Y * own.leg_to_sole };
        let floor = self.own_floor();
        let mut by = home + ratio * (source.upright * source.pelvis(&theirs.matrices) - source.home)
            - own.pelvis(&ours.matrices);
        if self.follows_legs {
            by.y = floor + ratio * (source.lowest_sole(&theirs.matrices) - source.floor) - self.own_lowest_sole(ours);
        }
        // A stout body that lies where a slim one does would be half in the floor.
        let (pelvis, chest) = (own.pelvis(&ours.matrices), Point::joint(own.chest()).at(&ours.matrices));
        let back = ours.turns[own.chest()] * own.frames[own.chest()] * Vec3::Y;
        let lender = ratio * ((source.upright * source.pelvis(&theirs.matrices)).y - source.floor);
        let lying = (2.0 - 4.0 * back.y.abs()).clamp(0.0, 1.0) * (3.0 - 10.0 * lender.abs() / own.leg).clamp(0.0, 1.0);
        by.y += lying * (floor + own.girth - pelvis.y.min(chest.y) - by.y).max(0.0);
        if stays {
            by = Vec3::from(self.pairing.own.rest_matrices()[hips].translation - ours.matrices[hips].translation)
                .with_y(by.y);
        }
        ours.shift(&self.moved, by);
    }
}

fn with_ancestors(skeleton: &Skeleton, bones: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut is_needed = vec![false; skeleton.len()];
    bones.flat_map(|bone| skeleton.lineage(bone)).for_each(|bone| is_needed[bone] = true);
    (0..skeleton.len()).filter(|&bone| is_needed[bone]).collect()
}

/// `None` for a channel that stays at `rest`. A moment with no value, as under a scale of 0, is at rest too.
fn channel(times: &[f64], mut values: Vec<Vec4>, rest: Vec4, is_same: impl Fn(Vec4, Vec4) -> bool) -> Option<Channel> {
    values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = rest);
    let is_still = values.iter().all(|value| is_same(*value, values[0]));
    values.truncate(if is_still { 1 } else { times.len() });
    let is_needed = !is_still || !is_same(values[0], rest);
    let times = times[..values.len()].to_vec();
    is_needed.then_some(Channel::Sampled(Sampler { times, values, interpolation: Interpolation::Linear }))
}
