//! A skeleton with its feet and clips: all that the entities of one model share.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3};

use super::clip::{Clip, ClipData};
use super::clip_set::{ClipList, ClipSet};
use super::extent::{self, Extent};
use super::foot::{Foot, Limb};
use super::posture::natural_hinge;
use super::roles::{Humanoid, StatedRoles};
use super::skeleton::Skeleton;

#[derive(Clone, Debug, Default)]
pub struct Rig {
    pub skeleton: Arc<Skeleton>,
    pub feet: Vec<Foot>,
    /// Whether the feet are a humanoid's, and no model declares them.
    pub has_found_feet: bool,
    /// Whether a clip that lacks a foot's curve has it found from its motion.
    pub finds_footsteps: bool,
    pub stated_roles: Arc<StatedRoles>,
    pub humanoid: Option<Arc<Humanoid>>,
    clips: ClipSet,
    analysis: OnceLock<Analysis>,
}

/// What is worked out once about a finished rig.
#[derive(Clone, Debug)]
pub(super) struct Analysis {
    pub has_springs: bool,
    pub has_strides: bool,
    extents: Vec<Extent>,
    stretch: f32,
    /// By the bone at the end of a limb.
    hinges: Vec<OnceLock<Vec3>>,
}

impl Rig {
    pub fn new(skeleton: Skeleton, feet: Vec<Foot>, clips: impl IntoIterator<Item = ClipData>) -> Self {
        Self { skeleton: Arc::new(skeleton), feet, ..Self::default() }.with_clips(clips)
    }

    /// With the roles that its file or model gives its bones, as a VRM file does.
    pub fn with_roles(self, stated: StatedRoles) -> Self {
        Self { stated_roles: Arc::new(stated), ..self }
    }

    /// This rig with more clips. One whose name is taken replaces the clip of that name, in blends too.
    pub fn with_clips(&self, clips: impl IntoIterator<Item = ClipData>) -> Self {
        let mut rig = self.with_skeleton(self.skeleton.clone());
        rig.clips.extend(clips, &self.skeleton);
        rig
    }

    /// This rig's clips and feet on a skeleton that starts with the same bones, as a skin's does.
    pub fn with_skeleton(&self, skeleton: Arc<Skeleton>) -> Self {
        Self {
            skeleton,
            feet: self.feet.clone(),
            stated_roles: self.stated_roles.clone(),
            humanoid: self.humanoid.clone(),
            clips: self.clips.clone(),
            analysis: OnceLock::new(),
            ..*self
        }
    }

    /// The feet that its model declares.
    pub fn written_feet(&self) -> &[Foot] {
        if self.has_found_feet { &[] } else { &self.feet }
    }

    /// In the order in which they were first given.
    pub fn clips(&self) -> &ClipList {
        self.clips.list()
    }

    pub fn clip(&self, name: &str) -> Option<&Arc<Clip>> {
        self.clips.get(name)
    }

    /// The blends that mix the clip of this name.
    pub fn blends_of(&self, name: &str) -> impl Iterator<Item = &Arc<Clip>> {
        self.clips.blends_of(name)
    }

    pub fn clip_names(&self) -> impl Iterator<Item = &str> {
        self.clips().iter().map(|clip| &*clip.name)
    }

    /// Each bone's matrix in the model's space, with no entity: at rest, or at a time in a clip. The time is clamped,
    /// not wrapped; root motion is left out; a blend shows as [`Clip::shown`].
    pub fn pose(&self, clip: Option<&Clip>, time: f64) -> Vec<Affine3A> {
        let pose = match clip.map(Clip::shown) {
            Some(clip) => clip.pose_at(&self.skeleton, time.clamp(0.0, clip.length)),
            None => self.skeleton.rest_pose().collect(),
        };
        self.skeleton.matrices(&pose)
    }

    pub(super) fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| {
            let extents = extent::of_bones(&self.skeleton, self.clips.extents());
            Analysis {
                has_springs: self.skeleton.bones().iter().any(|bone| bone.spring.is_some()),
                has_strides: self.clips.has_strides(),
                stretch: extent::of_riders(&self.skeleton, &extents),
                extents,
                hinges: vec![OnceLock::new(); self.skeleton.len()],
            }
        })
    }

    /// How far from the model's origin a point can get, in any mix of the clips and under any turns, when it is
    /// `distance` from a bone's joint in that bone's frame.
    pub fn reach(&self, bone: usize, distance: f32) -> f32 {
        let Extent { joint, scale } = self.analysis().extents[bone];
        joint + scale * distance
    }

    /// The most that any bone, in any mix of the clips, enlarges its riders.
    pub fn stretch(&self) -> f32 {
        self.analysis().stretch
    }

    /// The leg of a foot; for any other bone, its parent and grandparent.
    pub fn limb(&self, end: usize) -> Option<Limb> {
        let foot = self.feet.iter().find(|foot| foot.bone == end);
        foot.map(|foot| foot.leg).or_else(|| Limb::above(&self.skeleton, end))
    }

    /// `end` and the bones that IK can turn to move it, upward. A foot that hangs on the root has just its leg.
    pub fn chain(&self, end: usize) -> impl Iterator<Item = usize> {
        let leg = self.limb(end).filter(|limb| limb.tip.is_some());
        let above = self.skeleton.lineage(end).skip(1).filter(move |_| leg.is_none());
        [end].into_iter().chain(leg.into_iter().flat_map(|leg| [leg.middle, leg.upper])).chain(above)
    }

    pub(super) fn hinge(&self, end: usize) -> Vec3 {
        *self.analysis().hinges[end].get_or_init(|| natural_hinge(self, end))
    }

    /// Where a foot's sole is, given its bone's matrix.
    pub fn sole(&self, foot: &Foot, posed: Affine3A) -> Vec3 {
        posed.transform_point3(self.skeleton.axes(foot.bone).inward * foot.sole)
    }
}
