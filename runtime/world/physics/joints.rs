//! Joints between bodies, or from a body to the world or to any entity.

use std::collections::BTreeMap;

use glam::{DVec3, Quat, Vec3};
use rapier3d::prelude::*;

use super::limits::repeatable;
use super::shapes::FARTHEST;
use super::simulation::Simulation;
use super::{to_pose, to_vector};
use crate::world::{EntityRef, World};

/// Newtons, or newton-metres, for each kilogram that a motor with no `force` joins.
const MOTOR_FORCE: f32 = 1000.0;
/// How hard a motor closes on its speed, for each second.
const MOTOR_GAIN: f32 = 1e4;
/// More passes of the solver for jointed bodies, without which a chain stretches under a load.
const EXTRA_ITERATIONS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointKind {
    Fixed,
    Ball,
    Hinge,
    Slider,
    Rope,
}

impl JointKind {
    pub const NAMES: &[(&str, Self)] = &[
        ("fixed", Self::Fixed),
        ("ball", Self::Ball),
        ("hinge", Self::Hinge),
        ("slider", Self::Slider),
        ("rope", Self::Rope),
    ];

    /// What its motor drives.
    fn free_axis(self) -> Option<JointAxis> {
        match self {
            Self::Hinge => Some(JointAxis::AngX),
            Self::Slider => Some(JointAxis::LinX),
            _ => None,
        }
    }

    /// From a cart's degrees or metres to rapier's radians or metres.
    fn unit(self) -> f32 {
        if matches!(self, Self::Ball | Self::Hinge) { 1f32.to_radians() } else { 1.0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Motor {
    /// Degrees or metres a second.
    pub speed: f32,
    /// Newton-metres or newtons.
    pub force: Option<f32>,
}

/// Points and the axis are in the world, as things stand when the joint is made.
#[derive(Clone, Copy, Debug)]
pub struct JointSpec {
    pub kind: JointKind,
    pub at: Option<DVec3>,
    /// A rope's end on the first entity.
    pub from: Option<DVec3>,
    /// Of unit length.
    pub axis: Vec3,
    /// Degrees or metres.
    pub limits: Option<[f32; 2]>,
    pub motor: Option<Motor>,
}

#[derive(Clone, Copy)]
pub struct Joint {
    pub handle: ImpulseJointHandle,
    pub kind: JointKind,
    motor: Option<Motor>,
}

#[derive(Clone, Default)]
pub struct Joints {
    /// By the number that a cart knows each by, which is also its `user_data`.
    pub by_number: BTreeMap<u64, Joint>,
    /// What a joint to the world holds on to.
    world: Option<RigidBodyHandle>,
}

impl Joints {
    pub fn forget(&mut self, joint: &ImpulseJoint) {
        self.by_number.remove(&(joint.data.user_data as u64));
    }
}

impl World {
    /// Joins two entities, of which one has a body, or a body and the world. Gives the joint's number.
    pub fn join(&mut self, a: EntityRef, b: Option<EntityRef>, spec: &JointSpec) -> Result<u64, String> {
        if Some(a) == b {
            return Err(format!("{} cannot be joined to itself; give nil for the world", self.entities[a].label()));
        }
        self.rigid_body(b.filter(|&b| self.entities[b].body.is_some()).unwrap_or(a))?;
        let mut end = |entity| Some((self.update_member(entity, true)?, self.rigid_pose(entity)));
        let (moving, base) = (end(a), b.and_then(end));
        let (number, has_gravity) = (self.physics.last_joint + 1, self.physics.has_gravity());
        self.physics.last_joint = number;
        let (simulation, moving) = self.physics.simulation_mut().zip(moving).ok_or(super::ABSENT)?;
        let base = base.unwrap_or_else(|| (simulation.world_anchor(), Pose::IDENTITY));

        let point = |point: DVec3| to_vector(point.clamp_length_max(FARTHEST.into()).as_vec3());
        let center = |(handle, pose): (RigidBodyHandle, Pose)| {
            let collider = simulation.bodies[handle].colliders().first().map(|&it| &simulation.colliders[it]);
            let offset =
                collider.and_then(|it| Some(*it.position_wrt_parent()? * it.shape().compute_local_aabb().center()));
            pose * offset.unwrap_or_default()
        };
        let is_rope = spec.kind == JointKind::Rope;
        let at = spec.at.map_or_else(|| center(if is_rope { base } else { moving }), point);
        let from = if is_rope { spec.from.map_or_else(|| center(moving), point) } else { at };
        let rotation = to_pose(Vec3::ZERO, Quat::from_rotation_arc(Vec3::X, spec.axis)).rotation;
        let mut joint = unplaced(spec, from.distance(at));
        joint.set_local_frame1(base.1.inv_mul(&Pose::from_parts(at, rotation)));
        joint.set_local_frame2(moving.1.inv_mul(&Pose::from_parts(from, rotation)));
        joint.set_contacts_enabled(is_rope);
        joint.user_data = number.into();

        let handle = simulation.impulse_joints.insert(base.0, moving.0, joint, true);
        simulation.joints.by_number.insert(number, Joint { handle, kind: spec.kind, motor: None });
        simulation.rejoin([base.0, moving.0], has_gravity);
        spec.motor.map_or(Ok(()), |motor| self.set_motor(number, Some(motor)))?;
        Ok(number)
    }

    /// The joint, until it is removed or one of its entities is despawned.
    fn joint(&self, number: u64) -> Option<Joint> {
        let simulation = self.physics.simulation()?;
        let joint = *simulation.joints.by_number.get(&number)?;
        let is_alive = |end: RigidBodyHandle| {
            let entity = super::owner::Owner::from_user_data(simulation.bodies[end].user_data).entity;
            Some(end) == simulation.joints.world || self.entities.is_alive(entity)
        };
        simulation.ends(joint)?.into_iter().all(is_alive).then_some(joint)
    }

    pub fn has_joint(&self, number: u64) -> bool {
        self.joint(number).is_some()
    }

    pub fn remove_joint(&mut self, number: u64) {
        let has_gravity = self.physics.has_gravity();
        if let Some(simulation) = self.physics.simulation_mut()
            && let Some(joint) = simulation.joints.by_number.remove(&number)
            && let Some(ends) = simulation.ends(joint)
        {
            simulation.impulse_joints.remove(joint.handle, true);
            simulation.rejoin(ends, has_gravity);
        }
    }

    pub fn motor(&self, number: u64) -> Option<Motor> {
        self.joint(number)?.motor
    }

    pub fn set_motor(&mut self, number: u64, motor: Option<Motor>) -> Result<(), String> {
        let (has_gravity, gone) = (self.physics.has_gravity(), "the joint has gone; check `alive` first");
        let joint = self.joint(number).ok_or(gone)?;
        let axis = joint.kind.free_axis().ok_or("only a hinge or a slider has a motor")?;
        let simulation = self.physics.simulation_mut().ok_or(gone)?;
        let ends = simulation.ends(joint).ok_or(gone)?;
        let mass: f32 = ends.iter().map(|&end| simulation.bodies[end].mass()).sum();
        let data = &mut simulation.impulse_joints.get_mut(joint.handle, true).ok_or(gone)?.data;
        match motor {
            Some(motor) => {
                data.set_motor_velocity(axis, motor.speed * joint.kind.unit(), MOTOR_GAIN);
                data.set_motor_max_force(axis, motor.force.unwrap_or(MOTOR_FORCE * mass));
            }
            None => data.motor_axes = JointAxesMask::empty(),
        }
        simulation.joints.by_number.insert(number, Joint { motor, ..joint });
        simulation.rejoin(ends, has_gravity);
        Ok(())
    }
}

/// What the joint locks and limits, with X as its axis. A rope with no limits is `span` long.
fn unplaced(spec: &JointSpec, span: f32) -> GenericJoint {
    use JointAxis::{AngX, AngY, AngZ, LinX};
    let (locked, limited): (_, &[JointAxis]) = match spec.kind {
        JointKind::Fixed => (JointAxesMask::LOCKED_FIXED_AXES, &[]),
        JointKind::Ball => (JointAxesMask::LOCKED_SPHERICAL_AXES, &[AngX, AngY, AngZ]),
        JointKind::Hinge => (JointAxesMask::LOCKED_REVOLUTE_AXES, &[AngX]),
        JointKind::Slider => (JointAxesMask::LOCKED_PRISMATIC_AXES, &[LinX]),
        JointKind::Rope => return RopeJoint::new(spec.limits.map_or(span, |[_, length]| length).max(1e-3)).into(),
    };
    let mut joint = GenericJoint::new(locked);
    if let Some([least, most]) = spec.limits.map(|limits| limits.map(|limit| limit * spec.kind.unit())) {
        let limits = match spec.kind {
            JointKind::Hinge => repeatable([least, most]),
            JointKind::Ball => [least.min(-most), most.max(-least)],
            _ => [least, most],
        };
        limited.iter().for_each(|&axis| _ = joint.set_limits(axis, limits));
    }
    joint
}

impl Simulation {
    fn world_anchor(&mut self) -> RigidBodyHandle {
        *self.joints.world.get_or_insert_with(|| self.bodies.insert(RigidBodyBuilder::fixed()))
    }

    fn ends(&self, joint: Joint) -> Option<[RigidBodyHandle; 2]> {
        self.impulse_joints.get(joint.handle).map(|joint| [joint.body1(), joint.body2()])
    }

    /// After the joints of these bodies have changed.
    fn rejoin(&mut self, ends: [RigidBodyHandle; 2], has_gravity: bool) {
        for end in ends {
            if self.bodies[end].is_dynamic() {
                let is_joined = self.impulse_joints.attached_joints(end).next().is_some();
                self.bodies[end].set_additional_solver_iterations(if is_joined { EXTRA_ITERATIONS } else { 0 });
                self.tune_sleep(end, has_gravity);
            }
        }
    }
}
