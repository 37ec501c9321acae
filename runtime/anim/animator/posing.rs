//! Building one character's pose, stage by stage: clips and fades, layers, tweaks, grounding, aims and foot locks,
//! springs.

use std::cell::RefCell;

use glam::{Affine3A, DAffine3, DVec3};

use super::motion::{Motion, curve};
use super::{Animator, Needs};
use crate::anim::kernel::{self, Moments, Pair, Recipe, Scratch};
use crate::anim::playback::{Sampling, Touch};
use crate::anim::posture::{FloorProbe, Placement, Posture};
use crate::anim::{BoneMatrix, Foot, Rig, Transform};

/// What a pose needs to know of the world.
pub struct Surroundings<'a> {
    /// The entity's.
    pub matrix: DAffine3,
    /// Where each of [`Animator::aims`] points. One that has no point is skipped.
    pub targets: &'a [Option<DVec3>],
    pub floor: Option<FloorProbe<'a>>,
    /// The time by which springs and foot locks move on. With `None` they are only read.
    pub seconds: Option<f64>,
}

/// A thread's working memory, kept so that posing allocates nothing.
#[derive(Default)]
pub struct Workspace {
    pub scratch: Scratch,
    member: Vec<Transform>,
    locals: Vec<Transform>,
    spare: Vec<Transform>,
    touches: Vec<Touch>,
    matrices: Vec<Affine3A>,
}

impl Workspace {
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static WORKSPACE: RefCell<Workspace> = RefCell::default());
        WORKSPACE.with_borrow_mut(work)
    }

    pub(super) fn sampling<'a>(&'a mut self, rig: &'a Rig) -> Sampling<'a> {
        Sampling { skeleton: &rig.skeleton, scratch: &mut self.scratch, member: &mut self.member }
    }
}

impl Animator {
    /// Poses a character that doesn't need the world, to the same bits as a crowd would.
    pub fn pose(&mut self) {
        Workspace::with(|work| {
            if !self.is_plain() {
                return self.build(work, None);
            }
            let ((recipe, pair, output), mut moments) = (self.begin_plain_pose(), Moments::default());
            moments.set(0, pair);
            kernel::pose(recipe, &moments, &mut [output], &mut work.scratch);
        });
    }

    /// Whether the kernel alone can pose it.
    #[inline(always)]
    pub(in crate::anim) fn is_plain(&self) -> bool {
        self.needs == Needs::Clips && self.base.is_pair()
    }

    /// Gives all that the kernel takes, and counts as posed from now on.
    #[inline(always)]
    pub(in crate::anim) fn begin_plain_pose(&mut self) -> (Recipe<'_>, Pair<'_>, &mut [BoneMatrix]) {
        self.begin_pose();
        let pair = self.base.pair();
        (Recipe::new(&self.rig.skeleton, pair), pair, &mut self.bones)
    }

    pub fn pose_in(&mut self, surroundings: &Surroundings) {
        Workspace::with(|work| self.build(work, Some(surroundings)));
    }

    /// One bone's matrix before all that depends on the world. It leaves the pose as it is.
    pub fn bone_without_ik(&self, bone: usize) -> Affine3A {
        Workspace::with(|work| {
            self.sample(work);
            Posture::new(&self.rig.skeleton, &mut work.locals, &mut work.matrices).finish()[bone]
        })
    }

    #[inline(always)]
    fn begin_pose(&mut self) {
        self.is_posed = true;
        if self.bones.is_empty() {
            self.bones = vec![BoneMatrix::from(Affine3A::IDENTITY); self.rig.skeleton.len()].into();
        }
    }

    pub(in crate::anim) fn build(&mut self, work: &mut Workspace, surroundings: Option<&Surroundings>) {
        self.begin_pose();
        self.sample(work);
        let mut posture = Posture::new(&self.rig.skeleton, &mut work.locals, &mut work.matrices);
        if let Some((world, placement)) = surroundings.and_then(|world| Some((world, Placement::new(world.matrix)?))) {
            let Motion { layers, aims, footing, springs, .. } = &mut **self.motion.get_or_insert_default();
            let (rig, skeleton) = (&*self.rig, &*self.rig.skeleton);
            let planted = |foot: &Foot| foot.curve.as_ref().map_or(0.0, |name| curve(&self.base, layers, name));
            let mut footholds = match footing.is_active() {
                true => footing.plan(rig, (&mut posture, &placement), world.floor, planted, world.seconds.is_some()),
                false => Default::default(),
            };
            for (aim, point) in aims.iter().zip(world.targets).filter_map(|(aim, point)| Some((aim, (*point)?))) {
                // Legs wait for what turns the bones above them, and give way to what turns their own.
                footholds.retain(|foothold| {
                    let is_due = skeleton.limb(foothold.bone).is_none_or(|[thigh, ..]| thigh <= aim.top(skeleton));
                    is_due.then(|| foothold.apply(rig, &mut posture)).is_none()
                });
                aim.apply(rig, &mut posture, &placement, point);
            }
            footholds.iter().for_each(|foothold| foothold.apply(rig, &mut posture));
            springs.apply(&mut posture, &placement, world.seconds);
        }
        self.bones.iter_mut().zip(posture.finish()).for_each(|(bone, matrix)| *bone = (*matrix).into());
    }

    /// Fills `work.locals` from the clips, the layers and the tweaks.
    fn sample(&self, Workspace { scratch, member, locals, spare, touches, .. }: &mut Workspace) {
        let skeleton = &*self.rig.skeleton;
        let mut sampling = Sampling { skeleton, scratch, member };
        self.base.sample(&mut sampling, locals, spare);
        self.layers().iter().for_each(|layer| layer.apply(&mut sampling, locals, spare, touches));
        for (bone, tweak) in self.motion.iter().flat_map(|motion| &motion.tweaks) {
            let axes = skeleton.parent_axes(*bone);
            let (translation, rotation) = (axes.inward * tweak.translation, axes.turn_within(tweak.rotation));
            locals[*bone].add(&Transform { translation, rotation, scale: tweak.scale });
        }
    }
}
