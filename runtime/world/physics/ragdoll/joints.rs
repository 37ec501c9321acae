//! A ragdoll's joints: their limits and their muscle.

use glam::{Quat, Vec3};
use rapier3d::prelude::*;

use super::{EARTH_GRAVITY, Ragdoll};
use crate::world::physics::limits::repeatable;
use crate::world::physics::simulation::Simulation;
use crate::world::physics::{to_pose, to_vector};

const AXES: [JointAxis; 3] = [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ];
/// Hz, and a damping ratio. A rigid joint that an impact has torn open would snap shut and fling the body.
const JOINT_FREQUENCY: f32 = 60.0;
const JOINT_DAMPING: f32 = 2.5;
/// Radians a second at which a joint that starts beyond its limits is brought within them.
const TIGHTENING: f32 = 1.5;
/// Radians that a limit leaves round a clip's pose that is beyond it.
const CLEARANCE: f32 = 0.1;
/// The torque for each radian off the clip at full strength, as a multiple of what the joint bears.
const STIFFNESS: f32 = 16.0;
/// A muscle's damping over its stiffness, in the ragdoll's time scale.
const MUSCLE_LAG: f32 = 0.2;

impl Ragdoll {
    /// How a limb is turned from the middle of its range, given its rotation and its parent's.
    fn joint_rotation(&self, index: usize, parent: Quat, own: Quat) -> Quat {
        let segment = &self.layout.segments[index];
        let turn = (parent * segment.limits.middle).conjugate() * own * segment.frame;
        if turn.w < 0.0 { -turn } else { turn }
    }

    /// The newton-metres that a joint bears at worst.
    pub(super) fn load(&self, index: usize) -> f32 {
        self.spec.mass * EARTH_GRAVITY * self.scale * self.layout.segments[index].leverage
    }

    /// Its limits take in the pose that it starts in, which would otherwise pop.
    pub(super) fn insert_joint(&self, simulation: &mut Simulation, index: usize) -> Option<ImpulseJointHandle> {
        let (segment, limb) = (&self.layout.segments[index], &self.limbs[index]);
        let parent = &self.limbs[segment.parent?];
        let now =
            angles(self.joint_rotation(index, parent.place(simulation).rotation, limb.place(simulation).rotation));
        let mut joint = GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
        joint.set_local_frame1(to_pose(limb.anchor, segment.limits.middle));
        joint.set_local_frame2(to_pose(Vec3::ZERO, segment.frame));
        joint.set_contacts_enabled(false);
        joint.softness = SpringCoefficients::new(JOINT_FREQUENCY, JOINT_DAMPING);
        let (least, most) = (now.min(-segment.limits.reach), now.max(segment.limits.reach));
        (0..3).for_each(|axis| _ = joint.set_limits(AXES[axis], repeatable([least[axis], most[axis]])));
        Some(simulation.impulse_joints.insert(parent.body, limb.body, joint, true))
    }

    /// Once a tick: moves anchors and muscles on to the clip's pose, and tightens the limits that are too wide.
    pub(super) fn update_joints(&self, simulation: &mut Simulation, seconds: f32) {
        for (index, (limb, segment)) in self.limbs.iter().zip(&self.layout.segments).enumerate() {
            let Some((handle, parent)) = limb.joint.zip(segment.parent) else { continue };
            let Some(old) = simulation.impulse_joints.get(handle).map(|joint| &joint.data) else { continue };
            let has_muscle = limb.is_slack && self.muscle > 0.0;
            let goal = (has_muscle || !limb.is_slack)
                .then(|| self.joint_rotation(index, self.limbs[parent].target.rotation, limb.target.rotation));
            let (mut least, mut most) = (-segment.limits.reach, segment.limits.reach);
            if let Some(goal) = goal.map(angles) {
                (least, most) = (least.min(goal - CLEARANCE), most.max(goal + CLEARANCE));
            }
            let limits = [0, 1, 2].map(|axis| {
                let (now, step) = (old.limits[AXES[axis] as usize], TIGHTENING * seconds);
                let next = [least[axis].min(now.min + step), most[axis].max(now.max - step)];
                let is_rounding = (least[axis] - now.min).abs() + (most[axis] - now.max).abs() < 1e-3;
                if is_rounding { [now.min, now.max] } else { repeatable(next) }
            });
            let is_limited = |axis: usize| limits[axis] == [old.limits[3 + axis].min, old.limits[3 + axis].max];
            if goal.is_none() && old.motor_axes.is_empty() && (0..3).all(is_limited) && self.is_fallen() {
                continue;
            }

            let mut joint = *old;
            joint.set_local_anchor1(to_vector(limb.anchor));
            (0..3).for_each(|axis| _ = joint.set_limits(AXES[axis], limits[axis]));
            joint.motor_axes = JointAxesMask::empty();
            if let Some(goal) = goal.filter(|_| has_muscle) {
                let stiffness = STIFFNESS * self.load(index) * self.muscle * self.muscle;
                let damping = stiffness * MUSCLE_LAG * self.time_scale();
                for (axis, part) in AXES.into_iter().zip(goal.xyz().to_array()) {
                    // This is how rapier's motors measure an angle.
                    let angle = 2.0 * libm::asinf(part.clamp(-1.0, 1.0));
                    // Rounding must not keep a body awake whose clip stands still.
                    let angle = Some(old.motors[axis as usize].target_pos)
                        .filter(|old| (old - angle).abs() < 1e-3)
                        .unwrap_or(angle);
                    joint.set_motor(axis, angle, 0.0, stiffness, damping).set_motor_model(axis, MotorModel::ForceBased);
                }
            }
            if joint != *old {
                simulation.impulse_joints.get_mut(handle, true).into_iter().for_each(|own| own.data = joint);
            }
        }
    }
}

/// About each axis, as rapier's limits measure them.
fn angles(rotation: Quat) -> Vec3 {
    rotation.xyz().map(|part| 2.0 * libm::atan2f(part, rotation.w))
}
