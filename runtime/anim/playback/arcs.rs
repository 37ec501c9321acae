//! The way round that each bone takes in a fade.
//!
//! A fade starts on the shortest arc. If its two poses then pass half a turn apart, the shortest arc changes sides, and
//! the bone would pop. So a fade in which that can happen looks at its poses in every tick, and keeps to its side.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::Rebinding;
use crate::anim::Transform;
use crate::anim::kernel::Mixer;

#[derive(Clone, Copy, Debug)]
pub enum BoneArc {
    /// With the turn from one pose to the other when it was last seen.
    Short(Quat),
    /// The poses have passed half a turn apart about `axis`, and the radians about that count on.
    Long { axis: Vec3, angle: f32 },
}

impl BoneArc {
    pub const START: Self = Self::Short(Quat::IDENTITY);

    /// Catches up with the two poses. Where a `weight` shows just one of them, it is free to start afresh.
    pub fn follow(&mut self, from: &Transform, to: &Transform, weight: f32) -> Self {
        let apart = from.rotation.conjugate() * to.rotation;
        let apart = if apart.w < 0.0 { -apart } else { apart };
        *self = match *self {
            _ if weight <= 0.0 || weight >= 1.0 => Self::START,
            Self::Short(last) if last.dot(apart) < 0.0 => {
                let axis = -apart.xyz().normalize_or(Vec3::X);
                Self::Long { axis, angle: angle_about(axis, apart, TAU / 2.0) }
            }
            Self::Short(_) => Self::Short(apart),
            Self::Long { axis, angle } => Self::Long { axis, angle: angle_about(axis, apart, angle) },
        };
        *self
    }

    pub fn mix(self, from: &Transform, to: &Transform, weight: f32) -> Transform {
        let mixer = Mixer::new(weight);
        let mut mixed = mixer.transforms(from, to);
        if let Self::Long { axis, angle } = self {
            let apart = from.rotation.conjugate() * to.rotation;
            let angle = angle_about(axis, apart, angle);
            let swing = mixer.rotations(Quat::IDENTITY, apart * Quat::from_axis_angle(axis, -angle));
            mixed.rotation = from.rotation * swing * Quat::from_axis_angle(axis, angle * weight);
        }
        mixed
    }
}

/// The radians by which a turn twists about an axis, with the whole turns that bring that nearest to `last`.
fn angle_about(axis: Vec3, turn: Quat, last: f32) -> f32 {
    let angle = 2.0 * libm::atan2f(turn.xyz().dot(axis), turn.w);
    angle + ((last - angle) / TAU).round() * TAU
}

/// By bone.
#[derive(Clone, Debug)]
pub struct Arcs(pub Vec<BoneArc>);

impl Arcs {
    pub fn new(bones: usize) -> Box<Self> {
        Box::new(Self(vec![BoneArc::START; bones]))
    }

    /// A fade that keeps no arcs takes the shortest.
    pub fn of_bone(arcs: Option<&Self>, bone: usize) -> BoneArc {
        arcs.map_or(BoneArc::START, |arcs| arcs.0[bone])
    }

    /// Whether the kernel and the GPU, which know only the shortest arc, can mix it.
    pub fn are_short(&self) -> bool {
        self.0.iter().all(|arc| matches!(arc, BoneArc::Short(_)))
    }

    pub fn rebind(&mut self, change: &Rebinding) {
        self.0 = change.origins().map(|old| old.map_or(BoneArc::START, |old| self.0[old])).collect();
    }
}
