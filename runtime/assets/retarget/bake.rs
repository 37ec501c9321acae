//! Poses one humanoid's body as another's, moment by moment, and keys the result.
//!
//! Each bone turns from the neutral pose as its partner does. Arms and legs are then pointed exactly along the lender's,
//! and the hips are put where the soles are as far above the floor as the lender's, to scale.

use glam::{Affine3A, Quat, Vec3, Vec3A, Vec4};

use super::pairing::{Follows, Pairing};
use super::resample::moments;
use super::stance::{Point, Stance};
use super::tracks::turn_from_rest;
use crate::anim::{Channel, Interpolation, Role, Sampler, Side, Skeleton, Track, Transform, arc};
use crate::assets::humanoid::limb::Kind;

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
    /// The bones that need posing, parents first.
    own_bones: Vec<usize>,
    source_bones: Vec<usize>,
}

/// A skeleton at one moment. Only the bones that are needed are kept up.
struct Posed {
    matrices: Vec<Affine3A>,
    /// From rest, about the model's axes.
    turns: Vec<Quat>,
}

impl Posed {
    fn at_rest(skeleton: &Skeleton) -> Self {
        Self { matrices: skeleton.rest_matrices().to_vec(), turns: vec![Quat::IDENTITY; skeleton.len()] }
    }

    fn above(&self, skeleton: &Skeleton, bone: usize) -> (Affine3A, Quat) {
        let parent = skeleton.bones()[bone].parent;
        parent.map_or((skeleton.base(), Quat::IDENTITY), |parent| (self.matrices[parent], self.turns[parent]))
    }

    fn set(&mut self, skeleton: &Skeleton, bone: usize, local: Transform) {
        let (matrix, turn) = self.above(skeleton, bone);
        self.matrices[bone] = matrix * local.affine();
        self.turns[bone] = (turn * turn_from_rest(skeleton, bone, local.rotation)).normalize();
    }

    fn shift(&mut self, bones: &[usize], by: Vec3) {
        bones.iter().for_each(|&bone| self.matrices[bone].translation += Vec3A::from(by));
    }
}

/// The bone that takes the body through space: the hips, or the nearest above them that follows anything.
pub fn carrier(own: &Stance, partners: &[Option<usize>]) -> Option<usize> {
    own.rig.skeleton.lineage(own.humanoid.hips()).find(|&bone| partners[bone].is_some())
}

impl<'a> Baker<'a> {
    /// With `whole_limbs`, an arm or leg of one bone points at the lender's wrist or ankle, not along its partner.
    pub fn new(own: &'a Stance, source: &'a Stance, pairing: &'a Pairing, whole_limbs: bool) -> Self {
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
        let own_bones = with_ancestors(
            pairing.own,
            baked().chain(thighs(own)).chain([own.chest()]).chain(own.soles.iter().map(|it| it.bone)),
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
        let loose = loose_bones(own).filter(|(bone, _)| partners[*bone].is_some()).map(|(bone, to)| (bone, Some(to)));
        let mover = |(bone, anchor)| Mover { bone, carried: carried(&[bone]), anchor };
        let movers: Vec<Mover> = hips.into_iter().chain(loose).map(mover).collect();
        let moved = carried(&movers.iter().map(|mover| mover.bone).collect::<Vec<_>>());
        let is_leg = |bone: usize| partners[bone].is_some_and(|partner| thighs(source).contains(&partner));
        let follows_legs = thighs(own).into_iter().all(is_leg);
        Self { own, source, pairing, aims, movers, moved, follows_legs, own_bones, source_bones }
    }

    /// The own hips, if `source_bone` is the lender's. They may follow its spine.
    pub fn traveller(&self, source_bone: usize) -> Option<usize> {
        carrier(self.own, &self.pairing.partners).filter(|_| source_bone == self.source.humanoid.hips())
    }

    /// The bones that follow the body but do not hang on `traveller`, which has a clip's root motion.
    pub fn left_behind(&self, traveller: usize) -> Vec<usize> {
        let travels = self.pairing.own.below([traveller]);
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
        for &(time, _) in &moments {
            for &bone in &self.source_bones {
                theirs.set(
                    lender,
                    bone,
                    source[bone].map_or(lender.bones()[bone].rest, |track| track.at(lender, time)),
                );
            }
            for &bone in &self.own_bones {
                let mut local = own[bone].at(skeleton, time);
                if let Some(turn) = self.turn(bone, &theirs) {
                    let within =
                        skeleton.parent_axes(bone).turn_within(ours.above(skeleton, bone).1.conjugate() * turn);
                    local.rotation = (within * skeleton.bones()[bone].rest.rotation).normalize();
                    rotations[bone].push(Vec4::from(local.rotation));
                }
                ours.set(skeleton, bone, local);
            }
            self.place(&theirs, &mut ours, stays);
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

    /// How a bone of the body is turned from rest, about the model's axes.
    fn turn(&self, bone: usize, theirs: &Posed) -> Option<Quat> {
        let partner = self.pairing.partners[bone].filter(|_| self.pairing.follows[bone] == Follows::Baked)?;
        let turn = self.source.upright * theirs.turns[partner] * self.pairing.alignments[bone];
        let swing = self.aims[bone].as_ref().and_then(|Aim { way, line: [from, to] }| {
            let wanted = (to.at(&theirs.matrices) - from.at(&theirs.matrices)).try_normalize()?;
            Some(arc(turn * *way, self.source.upright * wanted, Vec3::X))
        });
        Some(swing.map_or(turn, |swing| swing * turn))
    }

    /// Joins the loose bones to the body, and moves all of it to where the lender is.
    fn place(&self, theirs: &Posed, ours: &mut Posed, stays: bool) {
        let (own, source, ratio) = (self.own, self.source, self.pairing.ratio);
        for (mover, anchor) in self.movers.iter().filter_map(|mover| Some((mover, mover.anchor?))) {
            ours.shift(&mover.carried, anchor.at(&ours.matrices) - Point::joint(mover.bone).at(&ours.matrices));
        }
        let Some(hips) = self.movers.first().filter(|hips| hips.anchor.is_none()).map(|hips| hips.bone) else { return };
        let home = if own.upright == Quat::IDENTITY { own.home } else { Vec3::Y * own.leg_to_sole };
        let floor = if own.upright == Quat::IDENTITY { own.floor } else { 0.0 };
        let mut by = home + ratio * (source.upright * source.pelvis(&theirs.matrices) - source.home)
            - own.pelvis(&ours.matrices);
        if self.follows_legs {
            let lowest = own.soles.iter().map(|sole| sole.at(&ours.matrices).y).fold(f32::INFINITY, f32::min);
            by.y = floor + ratio * (source.lowest_sole(&theirs.matrices) - source.floor) - lowest;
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

/// The bones of the body that don't hang on the part before them, each with its joint as that part would carry it.
fn loose_bones(own: &Stance) -> impl Iterator<Item = (usize, Point)> {
    let (skeleton, humanoid) = (&*own.rig.skeleton, own.humanoid);
    let (hips, rest) = (humanoid.hips(), skeleton.rest_matrices());
    let chest = own.chest();
    let mut chains = vec![[Some(hips), own.spine.first().copied(), None, None, None]];
    for side in Side::BOTH {
        let [arm, leg] = [Kind::Arm, Kind::Leg].map(|kind| kind.roles(side).map(|role| humanoid.bone(role)));
        chains.push([Some(chest), humanoid.bone(Role::Shoulder(side)), arm[0], arm[1], arm[2]]);
        chains.push([Some(hips), None, leg[0], leg[1], leg[2]]);
    }
    let links = |chain: [Option<usize>; 5]| chain.into_iter().flatten().zip(chain.into_iter().flatten().skip(1));
    // An arm may hang lower on the spine than its top.
    let is_loose = move |&(before, bone): &(usize, usize)| {
        let is_trunk = |above: usize| above == hips || own.spine.contains(&above);
        !skeleton.lineage(bone).any(|above| above == before || before == chest && is_trunk(above))
    };
    let anchored = move |(before, bone): (usize, usize)| (bone, Point::on(before, rest[bone].translation.into(), rest));
    chains.into_iter().flat_map(links).filter(is_loose).map(anchored)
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
