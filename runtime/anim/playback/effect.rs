//! What a layer does to one bone.

use super::arcs::BoneArc;
use crate::anim::Transform;
use crate::anim::kernel::Mixer;

/// It replaces the part `cover` of the pose below with `pose`, then adds `added`.
/// Two of these mix into a third, so one layer can fade between clips of any masks and kinds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoneEffect {
    pub(super) pose: Transform,
    pub(super) cover: f32,
    pub(super) added: Transform,
}

impl BoneEffect {
    pub(super) const NONE: Self = Self { pose: Transform::IDENTITY, cover: 0.0, added: Transform::IDENTITY };

    /// `arc` is given the two poses and the weight between them.
    pub(super) fn mix(&mut self, other: &Self, weight: f32, arc: impl FnOnce(&Transform, &Transform, f32) -> BoneArc) {
        let (kept, brought) = (self.cover * (1.0 - weight), other.cover * weight);
        if brought > 0.0 {
            let part = brought / (kept + brought);
            self.pose = arc(&self.pose, &other.pose, part).mix(&self.pose, &other.pose, part);
        }
        if self.added != other.added {
            self.added = Mixer::new(weight).transforms(&self.added, &other.added);
        }
        self.cover = kept + brought;
    }

    pub(super) fn apply(&self, bone: &mut Transform, arc: BoneArc) {
        if self.cover > 0.0 {
            *bone = arc.mix(bone, &self.pose, self.cover);
        }
        bone.add(&self.added);
    }
}
