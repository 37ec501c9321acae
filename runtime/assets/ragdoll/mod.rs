//! The ragdoll of a model, fitted when it is first needed: which bones get a rigid body, their capsules, masses and
//! joint limits. Everything here is in the model's space, at rest.

mod capsules;
mod limits;
mod segments;

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::humanoid::anatomy::{Anatomy, best};
use super::humanoid::stance::{Floor, Stance};
use super::model::Model;
use crate::anim::Role;
use crate::mesh::Aabb;
pub use capsules::Capsule;
use capsules::Surface;
pub use limits::JointLimits;
use segments::Choice;

/// The most rigid bodies in a ragdoll, with those that its author asks for.
pub const MOST_SEGMENTS: usize = 64;

/// One rigid body: a bone, and the bones below it that move with it.
#[derive(Clone, Debug)]
pub struct Segment {
    pub bone: usize,
    /// An earlier segment. Only the first has none.
    pub parent: Option<usize>,
    /// What it is in a humanoid.
    pub role: Option<Role>,
    pub joint: Vec3,
    /// Its axes: a limb hangs along -Y, and bends about X.
    pub frame: Quat,
    pub limits: JointLimits,
    /// One; or side by side, two for what is flat and four for what is blocky.
    pub capsules: SmallVec<[Capsule; 2]>,
    /// The end of its capsule that is farther from its joint, in its bone's frame.
    pub tip: Vec3,
    /// Its part of the whole mass.
    pub mass_share: f32,
    /// The torque that its joint bears at worst, for each newton that the whole body weighs.
    pub leverage: f32,
    /// It is a part of a back, and not of a limb, a neck or a tail.
    pub is_trunk: bool,
    /// The body stands on it.
    pub is_foot: bool,
}

impl Segment {
    pub fn center(&self) -> Vec3 {
        self.capsules.iter().map(Capsule::center).sum::<Vec3>() / self.capsules.len() as f32
    }

    fn lowest(&self) -> f32 {
        self.capsules.iter().map(Capsule::lowest).fold(f32::INFINITY, f32::min)
    }
}

#[derive(Clone, Debug)]
pub struct RagdollLayout {
    /// Empty for a model with no bones.
    pub segments: Vec<Segment>,
    /// For each bone, the segment that carries it.
    pub owners: Vec<Option<usize>>,
    /// The bones that have parts but hang on no segment, as a prop on the root does, each with the nearest segment.
    pub followers: Vec<(usize, usize)>,
    /// What the entity follows. The first segment carries it.
    pub hips: Vec3,
    /// The level direction that its clips face.
    pub heading: Vec3,
    /// It stands like a person. Otherwise its belly is below it, like an animal's.
    pub is_upright: bool,
    /// The longest side of the box around it.
    pub size: f32,
}

impl RagdollLayout {
    pub fn fit(model: &Model) -> Self {
        let (rig, geometry) = (&*model.rig, &*model.geometry);
        let anatomy = Anatomy::new(&rig.skeleton, Some(geometry), rig.skeleton.rest_matrices());
        let stance = rig.humanoid.as_deref().map(|humanoid| Stance::new(rig, humanoid, Some(geometry), Floor::AtRest));
        let meshes = anatomy.own_bounds.iter().copied().fold(Aabb::EMPTY, Aabb::union);
        let bounds = if meshes.is_empty() { Aabb::around(anatomy.joints.iter().copied()) } else { meshes };
        let size = Some(bounds.size().max_element()).filter(|size| size.is_normal()).unwrap_or(1.0);

        let choice = Choice::new(rig, &anatomy, stance.as_ref(), size);
        let mut surfaces = Surface::of_segments(model, &anatomy, &choice, size);
        let mut segments: Vec<Segment> = Vec::new();
        for (index, (chosen, surface)) in choice.segments.iter().zip(&mut surfaces).enumerate() {
            let (bone, parent, role) = (chosen.bone, chosen.parent, chosen.role);
            let joint = anatomy.joints[bone];
            let children: Vec<Vec3> = choice.children(index).map(|child| anatomy.joints[child.bone]).collect();
            let next = if let [only] = children[..] { Some(only) } else { None }.filter(|_| parent.is_some());
            let frame = match stance.as_ref().filter(|_| role.is_some()) {
                Some(stance) => stance.frames[bone],
                None if parent.is_none() => Quat::IDENTITY,
                None => limits::hanging_along(next.unwrap_or_else(|| surface.center()) - joint),
            };
            if matches!(role, Some(Role::UpperArm(_) | Role::LowerArm(_))) {
                surface.leave_out_what_is_held(joint, frame, size);
            }
            let is_trunk = choice.is_trunk(index);
            let is_backbone =
                is_trunk && (0..choice.segments.len()).any(|other| other != index && choice.is_trunk(other));
            let written = rig.skeleton.bones()[bone].ragdoll.as_deref().copied().unwrap_or_default();
            let socket = parent.filter(|_| role.is_some()).map_or(frame, |parent| segments[parent].frame);
            let limits = JointLimits::new(socket, limits::usual(&choice, index), role, &written);
            let site = capsules::Site { next, frame, is_trunk, is_backbone, is_aligned: role.is_some(), size };
            let capsules = capsules::corrected(surface.fit(&site), joint, &written);
            let far = best(capsules[0].ends, |end| end.distance(joint)).unwrap_or(joint);
            let tip = rig.skeleton.axes(bone).inward * (far - joint);
            let (mass_share, leverage, is_foot) = (0.0, 0.0, false);
            segments.push(Segment {
                bone,
                parent,
                role,
                joint,
                frame,
                limits,
                capsules,
                tip,
                mass_share,
                leverage,
                is_trunk,
                is_foot,
            });
        }

        let rest = rig.skeleton.rest_matrices();
        let hips = match &stance {
            Some(stance) => stance.pelvis(rest),
            None => segments.first().map_or(Vec3::ZERO, Segment::center),
        };
        weigh(&mut segments, hips, size);
        let is_loose = |&bone: &usize| choice.owners[bone].is_none() && anatomy.has_mesh(bone);
        let nearest = |bone: usize| {
            let middle = anatomy.own_bounds[bone].center();
            Some((bone, best(0..segments.len(), |segment| -segments[segment].center().distance(middle))?))
        };
        Self {
            followers: anatomy.bones().filter(is_loose).filter_map(nearest).collect(),
            owners: choice.owners,
            hips,
            heading: stance.as_ref().map_or(Vec3::Z, |stance| stance.across.cross(Vec3::Y).normalize_or(Vec3::Z)),
            is_upright: stance.is_some() || bounds.size().y > 1.2 * bounds.size().z,
            size,
            segments,
        }
    }

    /// `segment`, its parent, and so on up to the first.
    pub fn lineage(&self, segment: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(segment), |&below| self.segments[below].parent)
    }
}

/// Shares the mass out, and finds the feet and what each joint bears.
fn weigh(segments: &mut [Segment], hips: Vec3, size: f32) {
    // Less than in proportion to volume, and never tiny: a solver can't hold a heavy body by a very light one.
    let bulk = |segment: &Segment| libm::powf(segment.capsules.iter().map(|it| it.volume(size)).sum(), 0.7);
    let least = segments.iter().map(bulk).fold(f32::MIN_POSITIVE, f32::max) / 8.0;
    let total: f32 = segments.iter().map(|segment| bulk(segment).max(least)).sum();
    let floor = segments.iter().map(Segment::lowest).fold(f32::INFINITY, f32::min);
    for index in 0..segments.len() {
        let is_last = segments.iter().all(|other| other.parent != Some(index));
        let own = &mut segments[index];
        own.mass_share = bulk(own).max(least) / total;
        own.is_foot = index > 0 && is_last && own.lowest() < floor + 0.05 * size;
        let (share, center) = (own.mass_share, own.center());
        let mut above = Some(index);
        while let Some(carrier) = above.map(|above| &mut segments[above]) {
            carrier.leverage += share * center.distance(carrier.joint).max(0.03 * size);
            above = carrier.parent;
        }
    }
    // A leg also holds the body up.
    let mut is_leg: Vec<bool> = segments.iter().map(|segment| segment.is_foot).collect();
    for (index, segment) in segments.iter_mut().enumerate().rev() {
        if let Some(parent) = segment.parent.filter(|_| is_leg[index]) {
            segment.leverage = segment.leverage.max(0.12 * (hips.y - floor));
            is_leg[parent] = true;
        }
    }
}
