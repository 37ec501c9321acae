//! The measurements of one humanoid, whatever its rest pose, bone axes and units.

use std::cell::LazyCell;

use glam::{Affine3A, Quat, Vec3};

use super::anatomy::{Anatomy, best, cosine, lowest, nearest_axis};
use super::ankle_height;
use super::frames::Frames;
use super::limb::{Kind, Limb};
use super::reference::{Lines, Pose, bind_pose, samples, up_in_clips, up_in_take};
use super::shape::Pelvis;
use crate::anim::{Humanoid, Rig, Role, Side, arc, turn_of};
use crate::assets::model::Geometry;

/// How far a rig's rest pose can be trusted to show where the floor is in its clips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Floor {
    /// It has a body, which stands on it.
    AtRest,
    /// It has only joints, which end near it.
    NearRest,
    /// It is a capture, whose rest pose is no more than the lengths of its bones.
    Unknown,
}

/// One that a bone carries.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub bone: usize,
    /// In the bone's frame.
    offset: Vec3,
}

impl Point {
    pub fn joint(bone: usize) -> Self {
        Self { bone, offset: Vec3::ZERO }
    }

    /// The one that is at `place` in `pose`.
    pub fn on(bone: usize, place: Vec3, pose: &[Affine3A]) -> Self {
        Self {
            bone,
            offset: Some(pose[bone].inverse().transform_point3(place)).filter(|it| it.is_finite()).unwrap_or_default(),
        }
    }

    pub fn at(&self, pose: &[Affine3A]) -> Vec3 {
        pose[self.bone].transform_point3(self.offset)
    }
}

pub struct Stance<'a> {
    pub rig: &'a Rig,
    pub humanoid: &'a Humanoid,
    /// For each bone, its turn from the neutral pose to the rest pose, about the model's axes.
    pub frames: Vec<Quat>,
    /// For each bone, whether it has a frame of its own, as a part of the body.
    pub is_framed: Vec<bool>,
    /// For each bone, whether it is such a part or hangs on one.
    pub is_on_body: Vec<bool>,
    /// From the hips up, without them: the bones before the neck, and those of the neck.
    pub spine: Vec<usize>,
    pub neck: Vec<usize>,
    /// Each upper and lower arm and leg, with where it ends.
    pub segments: Vec<(usize, Point)>,
    /// The heel and then the toe of each sole.
    pub soles: Vec<Point>,
    /// Where each leg ends, and how far that is above its sole.
    pub ankles: [(Point, f32); 2],
    /// Else it was measured in the pose that its mesh was bound in, or in a frame of a clip.
    pub is_measured_at_rest: bool,
    /// How far its back is from the middle of its trunk.
    pub girth: f32,
    /// From the hip to the ankle, and to the sole.
    pub leg: f32,
    pub leg_to_sole: f32,
    /// Stands its clips up, if their +Y is not up. The floor and home are after this turn.
    pub upright: Quat,
    pub floor: f32,
    /// Where the middle of its pelvis is when a clip leaves it in place.
    pub home: Vec3,
    /// The axis across its body, in its clips.
    pub across: Vec3,
}

impl<'a> Stance<'a> {
    pub fn new(rig: &'a Rig, humanoid: &'a Humanoid, geometry: Option<&Geometry>, floor: Floor) -> Self {
        let (skeleton, rest) = (&*rig.skeleton, rig.skeleton.rest_matrices());
        let samples = LazyCell::new(|| samples(rig));
        let bound = geometry.filter(|it| !it.is_placeholder).and_then(|geometry| bind_pose(rig, humanoid, geometry));
        let at_rest = Some(Lines::of(humanoid, rest)).filter(Lines::is_natural);
        let rest_axis = at_rest.as_ref().map(Lines::axis);
        let up = match bound.is_some() || rest_axis == Some(Vec3::Y) {
            true if floor == Floor::Unknown => up_in_take(humanoid, &samples).unwrap_or(Vec3::Y),
            true => Vec3::Y,
            false => up_in_clips(humanoid, &samples, rest_axis),
        };
        let straightest = || best(samples.iter(), |pose| Lines::of(humanoid, pose).straightness(up)).cloned();
        let other = bound.or_else(|| at_rest.is_none().then(straightest).flatten());
        let pose = other.as_deref().unwrap_or(rest);
        let standing: Vec<&Pose> = match floor == Floor::AtRest && at_rest.is_some() {
            true => Vec::new(),
            false => samples.iter().filter(|pose| Lines::of(humanoid, pose).stands_along(up)).collect(),
        };

        let body = Anatomy::new(skeleton, geometry, pose);
        let mut stance = Self::measure(rig, humanoid, &body, pose, other.is_none(), |foot, leg| {
            flat_foot(foot, &standing, up, leg, pose).filter(|_| floor == Floor::Unknown || at_rest.is_none())
        });
        stance.upright = arc(up, Vec3::Y, Vec3::X);
        stance.home.y = stance.leg_to_sole;
        if let Some(lines) = at_rest.filter(|lines| lines.up() == up) {
            let thighs = Side::BOTH.map(|side| Vec3::from(rest[humanoid.thigh(side)].translation));
            stance.across = nearest_axis((thighs[0] - thighs[1]).reject_from_normalized(lines.up()) + 1e-6 * Vec3::X);
            let sole = |(ankle, height): &(Point, f32)| ankle.at(rest).dot(up) - height;
            stance.floor = stance.ankles.iter().map(sole).fold(f32::INFINITY, f32::min);
            match other {
                Some(_) => stance.floor = stance.floor.min(0.0),
                None => stance.home = stance.upright * stance.pelvis(rest),
            }
        }
        let mut heights: Vec<f32> = standing.iter().map(|pose| stance.lowest_sole(pose)).collect();
        heights.sort_by(f32::total_cmp);
        // Even in a run, a foot is down for more than this share of the time.
        let contact = heights.get(heights.len() / 6).copied();
        let is_likely = |height: &f32| floor == Floor::Unknown || (height - stance.floor).abs() < 0.15 * stance.leg;
        stance.floor = contact.filter(is_likely).unwrap_or(stance.floor);
        stance
    }

    /// `body` stands in `pose`. `flat` gives where the top of a foot points there, given the length of a leg.
    fn measure(
        rig: &'a Rig,
        humanoid: &'a Humanoid,
        body: &Anatomy,
        pose: &[Affine3A],
        is_at_rest: bool,
        flat: impl Fn(usize, f32) -> Option<Vec3>,
    ) -> Self {
        let legs = super::legs(humanoid);
        let pelvis = Pelvis::of(body, &legs, Some(Lines::of(humanoid, pose).up()));
        let (spine, neck) = column(body, humanoid);
        let mut frames = Frames::new(body, humanoid, pelvis);
        let chest = frames.trunk(&spine, &neck, pose);
        let (mut segments, mut soles, mut leg_length, mut ankles) = (Vec::new(), Vec::new(), 0.0, Vec::new());
        for (side, leg) in Side::BOTH.into_iter().zip(legs) {
            if let Some(arm) = super::limb(humanoid, Kind::Arm, side) {
                frames.arm(side, arm, arm.tip(body), chest);
                segments.extend(segments_of(arm, arm.tip(body), pose));
            }
            let tip = leg_tip(body, leg, &pelvis);
            frames.leg(side, leg, tip, leg.end.and_then(|foot| flat(foot, pelvis.leg)));
            segments.extend(segments_of(leg, Some(tip), pose));
            leg_length += (body.distance(leg.upper, leg.last()) + tip.distance(body.joints[leg.last()])) / 2.0;
            let Some((foot, turn)) = leg.end.and_then(|foot| Some((foot, frames.turns[foot]?))) else {
                // The end of a thick leg rocks on its edges.
                let front = pelvis.left.cross(pelvis.up);
                let edges = [front, -front].map(|way| tip + way * reach_of_parts(body, leg.last(), tip, way, &pelvis));
                soles.extend(edges.map(|edge| Point::on(leg.last(), edge, pose)));
                ankles.push((Point::on(leg.last(), tip, pose), 0.0));
                continue;
            };
            let (top, front) = (turn * Vec3::Y, turn * Vec3::Z);
            let up = if top.dot(pelvis.up) > 0.9999 { pelvis.up } else { top };
            let written = rig.written_feet().iter().find(|written| written.bone == foot && written.sole.y < 0.0);
            let height =
                written.map_or_else(|| ankle_height(body, foot, &Pelvis { up, ..pelvis }, is_at_rest), |it| -it.sole.y);
            let toes = humanoid.bone(Role::Toes(side)).map(|toes| body.span(foot, toes).dot(front));
            let ahead = toes.filter(|ahead| *ahead > 0.03 * pelvis.leg);
            // A very long shoe bends, or dips into the floor.
            let shoe =
                (0.8 * reach_of_parts(body, foot, tip, front, &pelvis)).max(0.15 * pelvis.leg).min(0.25 * pelvis.leg);
            let ahead = ahead.unwrap_or(shoe);
            soles.extend([0.0, ahead].map(|ahead| Point::on(foot, tip - up * height + front * ahead, pose)));
            ankles.push((Point::joint(foot), height));
        }

        let depth = |&bone: &usize| {
            body.has_mesh(bone).then(|| body.own_bounds[bone].size().dot(pelvis.left.cross(pelvis.up).abs()))
        };
        let girth = [humanoid.hips()].iter().chain(&spine).filter_map(depth).reduce(f32::min).unwrap_or(0.0) / 2.0;
        let to_rest = |bone: usize| rig.skeleton.axes(bone).turn * turn_of(pose[bone].matrix3).conjugate();
        let (mut turns, hips) = (frames.turns, humanoid.hips());
        let is_framed = turns.iter().map(Option::is_some).collect();
        for bone in body.bones() {
            turns[bone] = turns[bone].or_else(|| turns[body.parent(bone)?]);
        }
        let frame = |bone: usize| turns[bone].map(|turn| (to_rest(bone) * turn).normalize());
        Self {
            rig,
            humanoid,
            frames: body.bones().map(|bone| frame(bone).or(frame(hips)).unwrap_or_default()).collect(),
            is_framed,
            is_on_body: turns.iter().map(Option::is_some).collect(),
            spine,
            neck,
            segments,
            soles,
            leg: leg_length,
            leg_to_sole: leg_length + ankles[0].1.midpoint(ankles[1].1),
            ankles: [ankles[0], ankles[1]],
            is_measured_at_rest: is_at_rest,
            girth,
            upright: Quat::IDENTITY,
            floor: 0.0,
            home: Vec3::ZERO,
            across: Vec3::X,
        }
    }

    /// Between the hip joints.
    pub fn pelvis(&self, pose: &[Affine3A]) -> Vec3 {
        let [left, right] = Side::BOTH.map(|side| pose[self.humanoid.thigh(side)].translation);
        left.midpoint(right).into()
    }

    /// The joint at the top of its back.
    pub fn chest(&self) -> usize {
        self.spine.last().copied().unwrap_or(self.humanoid.hips())
    }

    /// For a pose of its own clips.
    pub fn lowest_sole(&self, pose: &[Affine3A]) -> f32 {
        let up = self.upright.conjugate() * Vec3::Y;
        self.soles.iter().map(|sole| sole.at(pose).dot(up)).fold(f32::INFINITY, f32::min)
    }

    /// Where a bone of an arm or leg ends.
    pub fn tip(&self, bone: usize) -> Option<Point> {
        self.segments.iter().find(|(own, _)| *own == bone).map(|(_, tip)| *tip)
    }

    /// The bones of the body that don't hang on the part before them, each with its joint as that part would carry it.
    pub fn loose_bones(&self) -> impl Iterator<Item = (usize, Point)> {
        let (skeleton, humanoid) = (&*self.rig.skeleton, self.humanoid);
        let (hips, rest) = (humanoid.hips(), skeleton.rest_matrices());
        let chest = self.chest();
        let mut chains = vec![[Some(hips), self.spine.first().copied(), None, None, None]];
        for side in Side::BOTH {
            let [arm, leg] = [Kind::Arm, Kind::Leg].map(|kind| kind.roles(side).map(|role| humanoid.bone(role)));
            chains.push([Some(chest), humanoid.bone(Role::Shoulder(side)), arm[0], arm[1], arm[2]]);
            chains.push([Some(hips), None, leg[0], leg[1], leg[2]]);
        }
        let links = |chain: [Option<usize>; 5]| chain.into_iter().flatten().zip(chain.into_iter().flatten().skip(1));
        // An arm may hang lower on the spine than its top.
        let is_loose = move |&(before, bone): &(usize, usize)| {
            let is_trunk = |above: usize| above == hips || self.spine.contains(&above);
            !skeleton.lineage(bone).any(|above| above == before || before == chest && is_trunk(above))
        };
        let anchored =
            move |(before, bone): (usize, usize)| (bone, Point::on(before, rest[bone].translation.into(), rest));
        chains.into_iter().flat_map(links).filter(is_loose).map(anchored)
    }

    pub fn has_feet(&self) -> bool {
        self.humanoid.bone(Role::Foot(Side::Left)).is_some()
    }
}

fn segments_of(limb: Limb, tip: Option<Vec3>, pose: &[Affine3A]) -> impl Iterator<Item = (usize, Point)> {
    let last = limb.end.map(Point::joint).or(tip.map(|tip| Point::on(limb.last(), tip, pose)));
    limb.lower.map(|lower| (limb.upper, Point::joint(lower))).into_iter().chain(last.map(|tip| (limb.last(), tip)))
}

/// How far the parts of a bone reach past a point along a level direction, low down in the leg.
fn reach_of_parts(body: &Anatomy, bone: usize, from: Vec3, way: Vec3, pelvis: &Pelvis) -> f32 {
    let offsets = body.vertices(bone).into_iter().map(|(_, place)| place - from);
    offsets.filter(|offset| offset.dot(pelvis.up) < 0.2 * pelvis.leg).map(|offset| offset.dot(way)).fold(0.0, f32::max)
}

/// The ankle, or where a leg with no foot meets the floor.
fn leg_tip(body: &Anatomy, leg: Limb, pelvis: &Pelvis) -> Vec3 {
    let (joint, parts) = (body.joints[leg.last()], body.branch_bounds[leg.last()]);
    let floor = if parts.is_empty() { 0.0 } else { lowest(parts, pelvis.up) };
    let below = joint - pelvis.up * (joint.dot(pelvis.up) - floor).abs();
    // A boot that sticks out ahead does not tilt its leg.
    let is_meant = |tip: &Vec3| leg.end.is_some() || parts.is_empty() || cosine(joint - *tip, pelvis.up) < 0.9;
    leg.tip(body).filter(is_meant).unwrap_or(below)
}

/// The bones between the hips and the neck, and those of the neck.
fn column(body: &Anatomy, humanoid: &Humanoid) -> (Vec<usize>, Vec<usize>) {
    let top = [Role::Head, Role::Neck, Role::Chest, Role::Spine].into_iter().find_map(|role| humanoid.bone(role));
    let first = humanoid.bone(Role::Spine).filter(|&spine| !body.carries(humanoid.hips(), spine));
    let lineage = top.into_iter().flat_map(|top| body.skeleton.lineage(top));
    let is_trunk = |&bone: &usize| {
        let is_helper = body.names[bone].is_helper || body.carries(bone, humanoid.thigh(Side::Left));
        humanoid.role(bone).map_or(!is_helper, |role| matches!(role, Role::Spine | Role::Chest | Role::Neck))
    };
    let above_hips =
        lineage.take_while(|&bone| first.map_or(!body.carries(bone, humanoid.hips()), |first| bone >= first));
    let mut spine: Vec<usize> = above_hips.filter(is_trunk).collect();
    spine.reverse();
    let neck = spine.iter().position(|&bone| Some(bone) == humanoid.bone(Role::Neck)).unwrap_or(spine.len());
    let neck = spine.split_off(neck);
    (spine, neck)
}

/// Where the top of a captured foot points in `reference`: as it does on average when its ankle is lowest.
fn flat_foot(foot: usize, standing: &[&Pose], up: Vec3, leg: f32, reference: &[Affine3A]) -> Option<Vec3> {
    let height = |pose: &Pose| Vec3::from(pose[foot].translation).dot(up);
    let mut poses = standing.to_vec();
    poses.sort_by(|a, b| height(a).total_cmp(&height(b)));
    let low = height(poses.get(poses.len() / 10)?) + 0.015 * leg;
    let planted = poses.iter().take_while(|pose| height(pose) <= low);
    let within: Vec3 = planted.map(|pose| turn_of(pose[foot].matrix3).conjugate() * up).sum();
    (turn_of(reference[foot].matrix3) * within).try_normalize()
}
