//! What a rig's rest pose and the parts on it say about its limbs.

use glam::Vec3;

use crate::anim::{Rig, Skeleton};
use crate::assets::humanoid::anatomy::Anatomy;
use crate::assets::model::Geometry;
use crate::mesh::Aabb;

/// Parts are a limb when their middle is this many of their widths from the joint. A head's is half a width.
const SLENDER: f32 = 0.65;
/// The cosine within which a child bone lies along its parent's parts, unlike a socket off to one side.
const ALONG: f32 = 0.85;
/// The cosine below which it is off to one side of them, even if the limb is bent.
const ASIDE: f32 = 0.65;

pub struct Body<'a> {
    pub rig: &'a Rig,
    /// For each bone, around all the parts that it moves.
    branch_bounds: Vec<Aabb>,
    /// For each bone, the child with the longest chain below it.
    main_child: Vec<Option<usize>>,
    /// Around the parts, or the joints when those are flat or missing.
    bounds: Aabb,
}

impl<'a> Body<'a> {
    pub fn new(rig: &'a Rig, geometry: Option<&Geometry>) -> Self {
        let (bones, rest) = (rig.skeleton.bones(), rig.skeleton.rest_matrices());
        let branch_bounds = Anatomy::new(&rig.skeleton, geometry, rest).branch_bounds;
        let meshes = geometry.into_iter().filter(|geometry| !geometry.is_placeholder);
        let mut bounds = Aabb::around(meshes.flat_map(|geometry| geometry.posed_positions(&geometry.joints, rest)));
        if bounds.size().y <= 0.0 {
            bounds = Aabb::around(rest.iter().map(|matrix| matrix.translation.into()));
        }
        let (mut main_child, mut chains) = (vec![None; bones.len()], vec![0.0; bones.len()]);
        for (bone, parent) in (0..bones.len()).rev().filter_map(|bone| Some((bone, bones[bone].parent?))) {
            let chain = chains[bone] + rest[bone].translation.distance(rest[parent].translation);
            if chain > chains[parent] {
                (chains[parent], main_child[parent]) = (chain, Some(bone));
            }
        }
        Self { rig, branch_bounds, main_child, bounds }
    }

    pub fn skeleton(&self) -> &'a Skeleton {
        &self.rig.skeleton
    }

    pub fn height(&self) -> f32 {
        self.bounds.size().y
    }

    fn joint(&self, bone: usize) -> Vec3 {
        self.skeleton().rest_matrices()[bone].translation.into()
    }

    pub fn span(&self, from: usize, to: usize) -> Vec3 {
        self.joint(to) - self.joint(from)
    }

    /// `None` for joints in one place.
    pub fn direction(&self, from: usize, to: usize) -> Option<Vec3> {
        Some(self.span(from, to)).filter(|span| span.length() > 1e-4 * self.height())?.try_normalize()
    }

    pub fn leg_length(&self, [thigh, shin, foot]: [usize; 3]) -> f32 {
        self.span(thigh, shin).length() + self.span(shin, foot).length()
    }

    /// Whether it is declared as one, or is close to the floor at the end of a limb that comes down.
    pub fn is_foot(&self, bone: usize) -> bool {
        let stands = |[thigh, shin, foot]: [usize; 3]| {
            let comes_down = |from, to| self.direction(from, to).is_some_and(|way| way.y < -0.6);
            let is_low = self.joint(foot).y - self.bounds.min.y < 0.5 * self.span(shin, foot).length();
            comes_down(thigh, shin) && comes_down(shin, foot) && is_low
        };
        self.rig.written_feet().iter().any(|foot| foot.bone == bone) || self.skeleton().limb(bone).is_some_and(stands)
    }

    /// Whether `next` sticks out of the side of `bone`, as an arm does of a chest, and so says nothing of its direction.
    pub fn is_offshoot(&self, bone: usize, next: usize) -> bool {
        let bones = self.skeleton().bones();
        let children = bones.iter().filter(|child| child.parent == Some(bone)).count();
        let is_root = bones[bone].parent.is_none();
        if self.branch_bounds[bone].is_empty() {
            return is_root && children > 2;
        }
        let parts = (self.branch_bounds[bone].center() - self.joint(bone)).try_normalize();
        let is_aside = parts.zip(self.direction(bone, next)).is_some_and(|(parts, way)| parts.dot(way) < ASIDE);
        is_aside && (is_root || children > 1)
    }

    /// From the joint to the floor, for a leg that is one bone.
    pub fn stiff_leg(&self, bone: usize) -> Option<Vec3> {
        let is_on_floor = self.branch_bounds[bone].min.y - self.bounds.min.y < 0.05 * self.height();
        let is_last = self.skeleton().bones().iter().all(|other| other.parent != Some(bone));
        let is_leg = is_last && is_on_floor && self.along_parts(bone)?.y < -ALONG;
        is_leg.then(|| Vec3::Y * (self.bounds.min.y - self.joint(bone).y))
    }

    /// Towards the next joint, else along its parts.
    pub fn pointing(&self, bone: usize) -> Option<Vec3> {
        self.towards_child(bone).or_else(|| self.along_parts(bone))
    }

    /// Like [`Self::pointing`], but `None` for a head, a foot or anything else that is not long and thin.
    pub fn pointing_as_limb(&self, bone: usize) -> Option<Vec3> {
        if self.is_foot(bone) {
            return None;
        }
        if self.branch_bounds[bone].is_empty() {
            return self.towards_child(bone);
        }
        let parts = self.along_parts(bone)?;
        Some(self.towards_child(bone).filter(|child| child.dot(parts) > ALONG).unwrap_or(parts))
    }

    fn towards_child(&self, bone: usize) -> Option<Vec3> {
        let mut chain = std::iter::successors(self.main_child[bone], |&child| self.main_child[child]);
        chain.find_map(|child| self.direction(bone, child))
    }

    fn along_parts(&self, bone: usize) -> Option<Vec3> {
        let bounds = Some(self.branch_bounds[bone]).filter(|bounds| !bounds.is_empty())?;
        let (reach, size) = (bounds.center() - self.joint(bone), bounds.size());
        let middle_side = size.element_sum() - size.max_element() - size.min_element();
        // The box around a slanting limb is wide one way, however thin the limb.
        let is_slanting = reach.abs().max_element() < 0.95 * reach.length();
        let width = if is_slanting { size.min_element() } else { middle_side };
        reach.try_normalize().filter(|_| reach.length() > SLENDER * width)
    }
}
