//! Bones that swing: each is a weight on a rigid rod, in the world.
//!
//! A step moves the weight freely, puts it back on its rod, and takes its speed from where it ended up. That cannot
//! add energy, and no jump of the joint can stretch the rod.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};

use super::{Placement, PoseBuffer};
use crate::anim::Spring;
use crate::anim::transform::{arc, direction};

/// Ticks are cut into steps no longer than this, so that a swing is alike at any tick rate.
const STEP_SECONDS: f64 = 1.0 / 240.0;
/// Time past this in one tick is dropped.
const LONGEST_TICK: f64 = 1.0;

/// A rod as the pose holds it, in the world.
#[derive(Clone, Copy, Debug)]
struct Rod {
    joint: DVec3,
    /// From the joint to the tip.
    span: DVec3,
}

#[derive(Clone, Copy, Debug)]
struct Weight {
    /// From the joint.
    offset: DVec3,
    velocity: DVec3,
    /// As of the last tick.
    rod: Rod,
}

impl Weight {
    fn at_rest(rod: Rod) -> Self {
        Self { offset: rod.span, velocity: DVec3::ZERO, rod }
    }

    fn swing(&mut self, spring: &Spring, rod: Rod, seconds: f64) {
        let (before, seconds) = (std::mem::replace(&mut self.rod, rod), seconds.min(LONGEST_TICK));
        if seconds < 1e-9 {
            return;
        }
        let steps = (seconds / STEP_SECONDS - 1e-6).ceil().max(1.0);
        let (step, carried, length) = (seconds / steps, (rod.joint - before.joint) / steps, rod.span.length());
        let (pull, gravity) = ((TAU * f64::from(spring.frequency)).powi(2), f64::from(spring.gravity));
        // Forces too stiff for the step are weakened together, which keeps the place where they balance.
        let softening = step / ((pull + gravity.abs() / length) * step * step).max(1.0);
        let drag = libm::exp(-f64::from(spring.damping) * step);
        for done in 1..=steps as u32 {
            let span = before.span.lerp(rod.span, f64::from(done) / steps).normalize_or(rod.span / length) * length;
            let force = (span - self.offset) * pull - DVec3::Y * gravity;
            // The rod takes the part of the force that is along it.
            let force = force.reject_from_normalized(self.offset.normalize_or(DVec3::Y));
            let free = self.offset - carried + (self.velocity + force * softening) * (drag * step);
            let offset = within_cone(free, span / length, spring.max_deg) * length;
            (self.velocity, self.offset) = ((offset - self.offset + carried) / step, offset);
        }
        if !(self.offset.is_finite() && self.velocity.is_finite()) {
            *self = Self::at_rest(rod);
        }
    }
}

/// The direction of `vector`, brought to within `max_deg` of the unit vector `axis`.
fn within_cone(vector: DVec3, axis: DVec3, max_deg: f32) -> DVec3 {
    let unit = vector.normalize_or(axis);
    if max_deg >= 180.0 {
        return unit;
    }
    let (sin, cos) = libm::sincos(f64::from(max_deg).to_radians());
    if unit.dot(axis) >= cos {
        return unit;
    }
    axis * cos + (unit - axis * unit.dot(axis)).try_normalize().unwrap_or_else(|| axis.any_orthonormal_vector()) * sin
}

#[derive(Clone, Debug, Default)]
pub struct Springs {
    /// By bone. A spring with none is where the pose has it.
    weights: Vec<Option<Weight>>,
}

impl Springs {
    pub fn reset(&mut self) {
        self.weights.clear();
    }

    pub fn rebind(&mut self, origins: impl Iterator<Item = Option<usize>>) {
        self.weights = origins.map(|old| *self.weights.get(old?)?).collect();
    }

    /// Points each spring at its weight, parents first. Given `seconds`, the weights move on first.
    pub fn apply(&mut self, posture: &mut PoseBuffer, placement: &Placement, seconds: Option<f64>) {
        let skeleton = posture.skeleton;
        for (bone, spring) in
            skeleton.bones().iter().enumerate().filter_map(|(index, bone)| Some((index, bone.spring?)))
        {
            let (matrix, tip) = (posture.matrix(bone), skeleton.axes(bone).inward * spring.tip);
            let rod = Rod {
                joint: placement.to_world(matrix.translation),
                span: placement.vector_to_world(matrix.transform_vector3(tip)),
            };
            let Some(along) = rod.span.try_normalize().filter(|_| rod.joint.is_finite()) else { continue };
            if let Some(seconds) = seconds {
                self.weights.resize(skeleton.len(), None);
                match &mut self.weights[bone] {
                    Some(weight) => weight.swing(&spring, rod, seconds),
                    empty => *empty = Some(Weight::at_rest(rod)),
                }
            }
            if let Some(Some(weight)) = self.weights.get(bone) {
                let swung = within_cone(weight.offset, along, spring.max_deg);
                posture.point(bone, tip, placement.vector_to_model(swung));
            }
        }
    }
}

impl PoseBuffer<'_> {
    /// Turns a bone the shortest way so that its own vector `tip` lies along a vector of the model's space.
    fn point(&mut self, bone: usize, tip: Vec3, along: Vec3) -> Option<()> {
        let to = direction(self.towards_joint(bone)?.transform_vector3(along))?;
        self.turn(bone, arc(direction(self.local(bone).transform_vector3(tip))?, to, Vec3::X));
        Some(())
    }
}
