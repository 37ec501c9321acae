//! The pose that a cursor shows, one character at a time.

use super::arcs::Arcs;
use super::cursor::{Cursor, Share};
use crate::anim::kernel::{self, Mixer, Scratch};
use crate::anim::{Skeleton, Transform};

/// What sampling one character needs, beside its cursors.
pub struct Sampling<'a> {
    pub skeleton: &'a Skeleton,
    pub scratch: &'a mut Scratch,
    /// Holds one clip of a blend.
    pub member: &'a mut Vec<Transform>,
}

pub fn mix(pose: &mut [Transform], other: &[Transform], weight: f32, arcs: Option<&Arcs>) {
    if let Some(Arcs(arcs)) = arcs.filter(|arcs| !arcs.are_short()) {
        return pose.iter_mut().zip(other).zip(arcs).for_each(|((own, other), arc)| *own = arc.mix(own, other, weight));
    }
    let mixer = Mixer::new(weight);
    pose.iter_mut()
        .zip(other)
        .filter(|(own, other)| own != other)
        .for_each(|(own, other)| *own = mixer.transforms(own, other));
}

impl Cursor {
    pub fn sample(&self, sampling: &mut Sampling, pose: &mut Vec<Transform>) {
        let skeleton = sampling.skeleton;
        let (first, mut total, time) = self.share(0).map_or((None, 1.0, 0.0), |s| (Some(s.clip), s.weight, s.seconds));
        kernel::sample(skeleton, first, time, pose, sampling.scratch);
        for Share { clip, weight, seconds, .. } in self.shares().skip(1) {
            kernel::sample(skeleton, Some(clip), seconds, sampling.member, sampling.scratch);
            total += weight;
            mix(pose, sampling.member, weight / total, None);
        }
    }
}
