//! Where limbs are and how they move, in the world, and the same of a character that is only animated.

use std::ops::{Add, Mul, Sub};

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};

use super::{Limb, Ragdoll};
use crate::anim::{Animator, Progress, SampledPose, Stance, Surroundings, turn_of};
use crate::assets::ragdoll::{Capsule, RagdollLayout};
use crate::world::physics::simulation::Simulation;
use crate::world::physics::{from_pose, from_vector, to_pose, to_vector};
use crate::world::{EntityRef, Transforms, World};

/// Sizes of the body a second. A limb that a clip moves faster has jumped.
const FASTEST_LIMB: f32 = 15.0;

/// Metres from the origin. Beyond, an `f32` is too coarse for limbs.
pub const FARTHEST: f32 = 1e6;

/// A rotation, and then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Isometry {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Isometry {
    pub fn affine(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position)
    }

    pub fn moved(self, by: Vec3) -> Self {
        Self { position: self.position + by, ..self }
    }

    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { position: rotation * -self.position, rotation }
    }

    /// A point of the world, in this frame.
    pub fn within(self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    pub fn capsule(self, capsule: &Capsule) -> Capsule {
        Capsule { ends: capsule.ends.map(|end| self * end), ..*capsule }
    }
}

impl Mul<Vec3> for Isometry {
    type Output = Vec3;

    fn mul(self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }
}

/// Metres a second of a centre of mass, and radians a second about it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Velocity {
    /// With a part of its spin, and of its motion as seen from something that moves at `frame`.
    pub fn slowed(self, frame: Vec3, kept: f32) -> Self {
        Self { linear: frame.lerp(self.linear, kept), angular: self.angular * kept }
    }

    /// Of a body that has its centre of mass at `center` in its own frame.
    pub fn between(from: Isometry, to: Isometry, center: Vec3, seconds: f32) -> Self {
        Self {
            linear: (to * center - from * center) / seconds,
            angular: turn_between(from.rotation, to.rotation) / seconds,
        }
    }
}

impl Add for Velocity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl Sub for Velocity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

/// The shortest, as an axis times radians.
fn turn_between(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.conjugate();
    if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis()
}

/// A segment in one pose.
#[derive(Clone, Copy)]
pub struct Posed {
    pub place: Isometry,
    /// Its bone's matrix, in its own frame.
    pub offset: Affine3A,
    /// From the model's space at rest to its own frame.
    pub from_rest: Affine3A,
}

impl Posed {
    /// Each segment, given the entity's matrix and each bone's in the model's space, at rest and posed.
    pub fn all(layout: &RagdollLayout, matrix: Affine3A, rest: &[Affine3A], bones: &[Affine3A]) -> Vec<Self> {
        let posed = |bone: usize| {
            let (in_world, to_bone) = (matrix * bones[bone], rest[bone].inverse());
            let place = Isometry {
                position: in_world.translation.into(),
                rotation: turn_of(in_world.matrix3 * to_bone.matrix3),
            };
            let offset = Affine3A::from_quat(place.rotation.conjugate())
                * Affine3A { translation: glam::Vec3A::ZERO, ..in_world };
            Self { place, offset, from_rest: offset * to_bone }
        };
        layout.segments.iter().map(|segment| posed(segment.bone)).collect()
    }

    pub fn is_in_range(&self) -> bool {
        self.place.position.length() < FARTHEST && self.place.rotation.is_finite() && self.from_rest.is_finite()
    }
}

impl Limb {
    pub fn place(&self, simulation: &Simulation) -> Isometry {
        let (position, rotation) = from_pose(simulation.bodies[self.body].position());
        Isometry { position, rotation }
    }

    pub fn set_place(&self, simulation: &mut Simulation, place: Isometry) {
        simulation.bodies[self.body].set_position(to_pose(place.position, place.rotation), true);
    }

    /// Without what it is carried by.
    pub fn velocity(&self, simulation: &Simulation) -> Velocity {
        let body = &simulation.bodies[self.body];
        Velocity { linear: from_vector(body.linvel()), angular: from_vector(body.angvel()) }
    }

    /// It does not wake the limb, nor put off its sleep.
    pub fn set_velocity(&self, simulation: &mut Simulation, velocity: Velocity) {
        let body = &mut simulation.bodies[self.body];
        body.set_linvel(to_vector(velocity.linear), false);
        body.set_angvel(to_vector(velocity.angular), false);
    }

    pub fn state(&self, simulation: &Simulation) -> (Isometry, Velocity) {
        (self.place(simulation), self.velocity(simulation))
    }

    /// Of its mass, in its own frame.
    pub fn center(&self) -> Vec3 {
        self.capsules.iter().map(Capsule::center).sum::<Vec3>() / self.capsules.len() as f32
    }
}

impl Ragdoll {
    /// Where its limbs are shown: turned as their bodies are, but exactly on their joints, which the solver lets gape.
    pub fn places(&self, simulation: &Simulation) -> Vec<Isometry> {
        let mut places: Vec<Isometry> = Vec::with_capacity(self.limbs.len());
        for (limb, segment) in self.limbs.iter().zip(&self.layout.segments) {
            let own = limb.place(simulation);
            places.push(
                segment
                    .parent
                    .map_or(own.moved(self.lag), |parent| Isometry { position: places[parent] * limb.anchor, ..own }),
            );
        }
        places
    }

    /// The height of its lowest point.
    pub fn lowest(&self, places: &[Isometry]) -> f32 {
        let of_limb = |(limb, place): (&Limb, &Isometry)| {
            limb.capsules.iter().map(|capsule| place.capsule(capsule).lowest()).fold(f32::INFINITY, f32::min)
        };
        self.limbs.iter().zip(places).map(of_limb).fold(f32::INFINITY, f32::min)
    }
}

impl World {
    /// Reads a pose from the entity's animator, or from `other` in its place.
    pub(super) fn sample_pose(
        &mut self,
        entity: EntityRef,
        other: Option<&Animator>,
        read: fn(&Animator, &Surroundings) -> SampledPose,
    ) -> SampledPose {
        self.refresh_ground(entity);
        let (matrix, targets) = (self.precise_matrix(entity), self.aim_targets(entity));
        let animator = other.unwrap_or_else(|| self.animator(entity));
        self.with_surroundings(entity, matrix, &targets, None, |surroundings| read(animator, surroundings))
    }

    /// How each segment moves as its entity moves and its clips play on. `now` is where the animation has them.
    pub(super) fn animated_velocities(
        &mut self,
        entity: EntityRef,
        layout: &RagdollLayout,
        now: &[Posed],
    ) -> Vec<Velocity> {
        let (matrix, velocity) = (self.matrix(entity), self.recent_velocity(entity));
        let seconds = 1.0 / f64::from(self.clock.rate);
        let (mut ahead, own) = (self.animator(entity).clone(), *self.entities[entity].transform());
        let mut stance = Stance { position: own.position, rotation_deg: own.rotation_deg, scale: own.scale };
        ahead.advance(seconds, &mut stance, &mut Vec::new());
        let step = matrix.inverse().transform_vector3(velocity).as_dvec3() * seconds;
        if ahead.has_strides() && step.is_finite() {
            ahead.stride(Progress::Distance { over_ground: step.xz().length(), upward: step.y }, &mut Vec::new());
        }

        let pose = self.sample_pose(entity, Some(&ahead), Animator::animated_pose);
        let next = Posed::all(layout, matrix, ahead.rig().skeleton.rest_matrices(), &pose.matrices);
        let of_clips = layout.segments.iter().zip(now).zip(next).map(|((segment, now), next)| {
            Velocity::between(now.place, next.place, now.from_rest.transform_point3(segment.center()), seconds as f32)
        });
        let mut velocities: Vec<Velocity> = of_clips.collect();
        let fastest = FASTEST_LIMB * layout.size * mean_scale(matrix);
        if !velocities.iter().all(|own| own.linear.length() < fastest) {
            velocities.fill(Velocity::default());
        }
        velocities.iter_mut().for_each(|own| own.linear += velocity);
        velocities
    }
}

pub fn mean_scale(matrix: Affine3A) -> f32 {
    libm::cbrtf(matrix.matrix3.determinant().abs())
}
