//! What a ragdoll reads from a character's animation, and how it takes the pose over and gives it back.

use glam::Affine3A;

use super::{Animator, Surroundings};
use crate::anim::Transform;
use crate::anim::posture::{PinnedPose, Recovery};

/// A pose before its springs, with an entry for each bone.
pub struct SampledPose {
    /// In the parent's frame.
    pub locals: Vec<Transform>,
    /// In the model's space.
    pub matrices: Vec<Affine3A>,
}

impl Animator {
    #[inline]
    pub fn pinned_pose(&self) -> Option<&PinnedPose> {
        self.motion.as_ref().filter(|_| cfg!(feature = "physics"))?.pinned.as_deref()
    }

    #[inline]
    pub(super) fn recovery(&self) -> Option<&Recovery> {
        self.motion.as_ref().filter(|_| cfg!(feature = "physics"))?.recovery.as_deref()
    }

    /// Whether a ragdoll has the whole body, and it is not on its feet.
    #[inline]
    pub fn is_fallen(&self) -> bool {
        self.pinned_pose().is_some_and(|pose| pose.is_fallen)
    }

    /// Changes the pose that is shown in place of the clips. It starts empty, and must be left with every bone.
    pub fn pin(&mut self, change: impl FnOnce(&mut PinnedPose)) {
        self.change_motion(|motion| {
            let pose = motion.pinned.get_or_insert_default();
            change(pose);
            if pose.is_fallen {
                motion.footing.release();
                (motion.recovery, motion.warp) = (None, None);
            }
        });
    }

    /// Blends from the pinned pose back into the clips, over `fade` seconds.
    pub fn unpin(&mut self, fade: f64) {
        self.change_motion(|motion| {
            if let Some(from) = motion.pinned.take().filter(|_| fade > 0.0) {
                motion.recovery = Some(Box::new(Recovery { from: *from, elapsed: 0.0, length: fade }));
            }
        });
    }

    /// The pose that it would have with no ragdoll.
    pub fn animated_pose(&self, surroundings: &Surroundings) -> SampledPose {
        self.pose_before_springs(surroundings, None)
    }

    /// The pose that it has, ragdoll and all.
    pub fn shown_pose(&self, surroundings: &Surroundings) -> SampledPose {
        self.pose_before_springs(surroundings, self.pinned_pose())
    }
}
