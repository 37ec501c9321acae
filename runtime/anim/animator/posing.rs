//! Building one character's pose, stage by stage: clips and fades, layers, tweaks, grounding, aims and foot locks,
//! a ragdoll, springs.

use std::cell::RefCell;
use std::mem::take;

use glam::{Affine3A, DAffine3, DVec3};

use super::{Animator, Needs, SampledPose};
use crate::anim::kernel::{self, BatchKey, Moments, Pair, Scratch};
use crate::anim::playback::{BoneEffect, Layer, Sampling};
use crate::anim::posture::{Footing, Ground, PinnedPose, Placement, PoseBuffer, Springs};
use crate::anim::{BoneMatrix, Foot, Rig, Transform};

/// What a pose needs to know of the world.
pub struct Surroundings<'a> {
    /// The entity's.
    pub matrix: DAffine3,
    /// Where each of [`Animator::aims`] points. One that has no point is skipped.
    pub targets: &'a [Option<DVec3>],
    /// `None` is a level floor that stays where it is.
    pub ground: Option<&'a dyn Ground>,
    /// The time by which springs and foot locks move on. With `None` they are only read.
    pub seconds: Option<f64>,
}

/// What posing carries from one tick to the next.
#[derive(Default)]
pub struct PoseState {
    footing: Footing,
    springs: Springs,
}

/// A thread's working memory, kept so that posing allocates nothing.
#[derive(Default)]
pub struct Workspace {
    pub scratch: Scratch,
    member: Vec<Transform>,
    locals: Vec<Transform>,
    spare: Vec<Transform>,
    effects: Vec<BoneEffect>,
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
        self.replace_pose(Self::write_pose);
    }

    /// Poses it with inverse kinematics and springs.
    pub fn pose_in(&mut self, surroundings: &Surroundings) {
        let motion = self.motion.get_or_insert_default();
        let mut state = PoseState { footing: take(&mut motion.footing), springs: take(&mut motion.springs) };
        self.replace_pose(|own, bones| {
            Workspace::with(|work| own.evaluate(work, Some((surroundings, &mut state)), bones));
        });
        let motion = self.motion.get_or_insert_default();
        (motion.footing, motion.springs) = (state.footing, state.springs);
    }

    /// Writes what [`Self::pose`] would keep: a matrix for each bone, in the model's space.
    pub fn write_pose(&self, bones: &mut [BoneMatrix]) {
        Workspace::with(|work| {
            if !self.is_plain() {
                return self.evaluate(work, None, bones);
            }
            let (batch_key, pair) = self.kernel_input();
            let mut moments = Moments::default();
            moments.set(0, pair);
            kernel::pose(batch_key, &moments, &mut [bones], &mut work.scratch);
        });
    }

    /// Writes what [`Self::pose_in`] would keep. Its springs and foot locks stay as they are.
    pub fn write_pose_in(&self, surroundings: &Surroundings, bones: &mut [BoneMatrix]) {
        let mut state = self.motion.as_ref().map_or_else(PoseState::default, |motion| PoseState {
            footing: motion.footing.clone(),
            springs: motion.springs.clone(),
        });
        Workspace::with(|work| self.evaluate(work, Some((surroundings, &mut state)), bones));
    }

    /// Has `write` fill its own bones, and counts as posed from now on.
    pub(in crate::anim) fn replace_pose(&mut self, write: impl FnOnce(&Self, &mut [BoneMatrix])) {
        self.begin_pose();
        let mut bones = take(&mut self.bones);
        write(self, &mut bones);
        self.bones = bones;
    }

    /// Whether the kernel alone can pose it.
    #[inline(always)]
    pub(in crate::anim) fn is_plain(&self) -> bool {
        self.needs == Needs::Clips && self.base.is_pair()
    }

    /// What the kernel reads, of a character that [`Self::is_plain`].
    #[inline(always)]
    pub(in crate::anim) fn kernel_input(&self) -> (BatchKey<'_>, Pair<'_>) {
        let pair = self.base.pair();
        (BatchKey::new(&self.rig.skeleton, pair), pair)
    }

    /// Gives all that the kernel takes, and counts as posed from now on.
    #[inline(always)]
    pub(in crate::anim) fn begin_plain_pose(&mut self) -> (BatchKey<'_>, Pair<'_>, &mut [BoneMatrix]) {
        self.begin_pose();
        let pair = self.base.pair();
        (BatchKey::new(&self.rig.skeleton, pair), pair, &mut self.bones)
    }

    /// One bone's matrix before all that depends on the world. It leaves the pose as it is.
    pub fn bone_without_ik(&self, bone: usize) -> Affine3A {
        Workspace::with(|work| {
            self.sample(work);
            PoseBuffer::new(&self.rig.skeleton, &mut work.locals, &mut work.matrices).finish()[bone]
        })
    }

    #[inline(always)]
    fn begin_pose(&mut self) {
        self.is_posed = true;
        if self.bones.is_empty() {
            self.bones = vec![BoneMatrix::from(Affine3A::IDENTITY); self.rig.skeleton.len()].into();
        }
    }

    /// Runs every stage, and writes a matrix for each bone, in the model's space. Without `world` it has no IK or springs.
    pub(in crate::anim) fn evaluate(
        &self,
        work: &mut Workspace,
        world: Option<(&Surroundings, &mut PoseState)>,
        bones: &mut [BoneMatrix],
    ) {
        self.sample(work);
        let mut posture = PoseBuffer::new(&self.rig.skeleton, &mut work.locals, &mut work.matrices);
        match world.and_then(|(surroundings, state)| Some((surroundings, state, Placement::new(surroundings.matrix)?)))
        {
            Some((surroundings, state, placement)) => {
                if !self.is_fallen() {
                    self.apply_constraints(&mut posture, surroundings, &placement, &mut state.footing);
                }
                self.apply_ragdoll(&mut posture, self.pinned_pose());
                state.springs.apply(&mut posture, &placement, surroundings.seconds);
            }
            None => self.apply_ragdoll(&mut posture, self.pinned_pose()),
        }
        bones.iter_mut().zip(posture.finish()).for_each(|(bone, matrix)| *bone = (*matrix).into());
    }

    /// Runs every stage but the springs, with this for the ragdoll's pose, and changes nothing.
    pub(super) fn pose_before_springs(&self, world: &Surroundings, pinned: Option<&PinnedPose>) -> SampledPose {
        let mut footing = self.motion.as_ref().map(|motion| motion.footing.clone()).unwrap_or_default();
        Workspace::with(|work| {
            self.sample(work);
            let mut posture = PoseBuffer::new(&self.rig.skeleton, &mut work.locals, &mut work.matrices);
            if let Some(placement) = Placement::new(world.matrix).filter(|_| !self.is_fallen()) {
                self.apply_constraints(&mut posture, world, &placement, &mut footing);
            }
            self.apply_ragdoll(&mut posture, pinned);
            SampledPose { locals: posture.locals().to_vec(), matrices: posture.finish().to_vec() }
        })
    }

    fn apply_ragdoll(&self, posture: &mut PoseBuffer, pinned: Option<&PinnedPose>) {
        if let Some(pose) = pinned {
            posture.show(pose);
        } else if let Some(recovery) = self.recovery() {
            posture.recover(recovery);
        }
    }

    /// Changes the local transforms in `posture` by foot placement and aims, whose goals are in the world.
    fn apply_constraints(
        &self,
        posture: &mut PoseBuffer,
        world: &Surroundings,
        placement: &Placement,
        footing: &mut Footing,
    ) {
        let rig = &*self.rig;
        let planted = |foot: &Foot| foot.curve.as_ref().map_or(0.0, |name| self.curve(name));
        let mut foot_targets = match footing.is_active() {
            true => footing.plan(rig, (posture, placement), world.ground, planted, world.seconds),
            false => Default::default(),
        };
        for (aim, point) in self.aims().iter().zip(world.targets).filter_map(|(aim, point)| Some((aim, (*point)?))) {
            // Leg IK is solved after an aim that turns bones above the thigh, and before one that turns the leg itself.
            foot_targets.retain(|foot_target| {
                let is_due = foot_target.leg.upper <= aim.top(rig);
                is_due.then(|| foot_target.apply(rig, posture)).is_none()
            });
            aim.apply(rig, posture, placement, point);
        }
        foot_targets.iter().for_each(|foot_target| foot_target.apply(rig, posture));
    }

    /// After its clips have moved: the fades that keep their arcs see the new poses, whether or not those are shown.
    pub(super) fn follow_arcs(&mut self) {
        if !self.base.keeps_arcs() && !self.layers().iter().any(Layer::keeps_arcs) {
            return;
        }
        Workspace::with(|Workspace { scratch, member, locals, spare, effects, .. }| {
            let mut sampling = Sampling { skeleton: &self.rig.skeleton, scratch, member };
            self.base.follow_arcs(&mut sampling, locals, spare);
            for layer in self.motion.iter_mut().flat_map(|motion| &mut motion.layers) {
                layer.follow_arcs(&mut sampling, locals, spare, effects);
            }
        });
    }

    /// Fills `work.locals` from the clips, the layers and the tweaks.
    fn sample(&self, Workspace { scratch, member, locals, spare, effects, .. }: &mut Workspace) {
        let skeleton = &*self.rig.skeleton;
        let mut sampling = Sampling { skeleton, scratch, member };
        self.base.sample(&mut sampling, locals, spare);
        self.layers().iter().for_each(|layer| layer.apply(&mut sampling, locals, spare, effects));
        for (bone, tweak) in self.motion.iter().flat_map(|motion| &motion.tweaks) {
            let axes = skeleton.parent_axes(*bone);
            let (translation, rotation) = (axes.inward * tweak.translation, axes.turn_within(tweak.rotation));
            locals[*bone].add(&Transform { translation, rotation, scale: tweak.scale });
        }
    }
}
