//! A ragdoll as one body to a cart: its velocity and spin, and the impulses that strike it.

use glam::{DMat3, DVec3, Vec3};

use super::Ragdoll;
use super::placement::{FARTHEST, Velocity};
use crate::assets::humanoid::anatomy::best;
use crate::assets::ragdoll::Capsule;
use crate::world::physics::simulation::Simulation;
use crate::world::{EntityRef, World};

/// Metres and radians a second that no limb exceeds by a cart's doing.
const TOP_SPEED: f32 = 200.0;
const TOP_SPIN: f32 = 30.0;
/// What a limb takes of a blow before the one above it has to take the rest, in the ragdoll's size and time scale.
const LIMB_SPEED: f32 = 1.2;
const LIMB_SPIN: f32 = 5.0;

/// A change that a cart makes to how a ragdoll moves.
#[derive(Clone, Copy)]
pub enum Push {
    Velocity(DVec3),
    /// In radians a second.
    Spin(DVec3),
    /// At a point in the world, or on all of it alike.
    Impulse(DVec3, Option<DVec3>),
}

impl World {
    /// Of its centre of mass in metres a second, and about that in radians a second. `None` if it is no ragdoll.
    pub(in crate::world::physics) fn ragdoll_velocity(&self, entity: EntityRef) -> Option<[DVec3; 2]> {
        let (ragdoll, simulation) = self.ragdoll(entity).zip(self.physics.simulation())?;
        Some([ragdoll.velocity(simulation), ragdoll.spin(simulation)].map(|vector| vector.as_dvec3() + 0.0))
    }

    pub(in crate::world::physics) fn is_ragdoll_asleep(&self, entity: EntityRef) -> Option<bool> {
        self.ragdoll(entity).zip(self.physics.simulation()).map(|(ragdoll, simulation)| ragdoll.is_asleep(simulation))
    }

    /// Gives `false` if it is no ragdoll.
    pub(in crate::world::physics) fn push_ragdoll(&mut self, entity: EntityRef, push: Push) -> bool {
        let pushed = self.with_ragdoll(entity, |world, ragdoll| {
            world.follow_entity(entity, ragdoll);
            let simulation = world.physics.simulation_mut()?;
            let changes = ragdoll.changes(simulation, push);
            // One that is on its feet can only reel so far.
            let top_speed = if ragdoll.is_fallen() { TOP_SPEED } else { 2.0 * ragdoll.limb_speed() };
            for (index, change) in changes.into_iter().enumerate().filter(|(index, _)| !ragdoll.is_planted(*index)) {
                let limb = &ragdoll.limbs[index];
                let Velocity { linear, angular } = limb.velocity(simulation) + change;
                let (linear, angular) = (linear.clamp_length_max(top_speed), angular.clamp_length_max(TOP_SPIN));
                simulation.bodies[limb.body].wake_up(true);
                limb.set_velocity(simulation, Velocity { linear, angular });
            }
            ragdoll.calm = 0.0;
            Some(())
        });
        pushed.is_some()
    }
}

impl Ragdoll {
    fn velocity(&self, simulation: &Simulation) -> Vec3 {
        let momenta = self.limbs.iter().map(|limb| (limb.velocity(simulation) + limb.carried).linear * limb.mass);
        momenta.sum::<Vec3>() / self.spec.mass
    }

    /// From its centre of mass to each limb's.
    fn levers(&self, simulation: &Simulation) -> Vec<Vec3> {
        let origin = self.limbs[0].place(simulation).position;
        let centers: Vec<Vec3> =
            self.limbs.iter().map(|limb| limb.place(simulation) * limb.center() - origin).collect();
        let middle: Vec3 = self.limbs.iter().zip(&centers).map(|(limb, at)| *at * (limb.mass / self.spec.mass)).sum();
        centers.into_iter().map(|center| center - middle).collect()
    }

    /// The spin that it would have if its joints locked: its angular momentum over its inertia.
    fn spin(&self, simulation: &Simulation) -> Vec3 {
        let (mut momentum, mut inertia, mean) = (DVec3::ZERO, DMat3::ZERO, self.velocity(simulation));
        for (limb, lever) in self.limbs.iter().zip(self.levers(simulation)) {
            let (velocity, lever) = (limb.velocity(simulation) + limb.carried, lever.as_dvec3());
            let of_limb = |linear: DVec3, angular: DVec3| {
                lever.cross(linear) * f64::from(limb.mass) + angular * f64::from(limb.inertia)
            };
            momentum += of_limb((velocity.linear - mean).as_dvec3(), velocity.angular.as_dvec3());
            let [x, y, z] = DVec3::AXES.map(|axis| of_limb(axis.cross(lever), axis));
            inertia += DMat3::from_cols(x, y, z);
        }
        (inertia.inverse() * momentum).as_vec3()
    }

    fn limb_speed(&self) -> f32 {
        LIMB_SPEED * self.size() / self.time_scale()
    }

    /// What a push adds to each limb's velocity.
    fn changes(&self, simulation: &Simulation, push: Push) -> Vec<Velocity> {
        let at_most = |vector: DVec3, length: f32| vector.clamp_length_max(length.into()).as_vec3();
        let alike = |linear: Vec3| vec![Velocity { linear, angular: Vec3::ZERO }; self.limbs.len()];
        match push {
            Push::Velocity(velocity) => alike(at_most(velocity, TOP_SPEED) - self.velocity(simulation)),
            Push::Impulse(impulse, None) => alike(at_most(impulse / f64::from(self.spec.mass), TOP_SPEED)),
            Push::Impulse(impulse, Some(point)) => {
                self.blow(simulation, at_most(impulse, TOP_SPEED * self.spec.mass), at_most(point, 2.0 * FARTHEST))
            }
            Push::Spin(spin) => {
                let angular = at_most(spin, TOP_SPIN) - self.spin(simulation);
                self.levers(simulation).into_iter().map(|at| Velocity { linear: angular.cross(at), angular }).collect()
            }
        }
    }

    /// A hand that took all of a hard blow would tear off. What is too much for the nearest limb goes to the one above
    /// it, and so on, and what is then left to the whole body, so the momentum is all there.
    fn blow(&self, simulation: &Simulation, mut impulse: Vec3, point: Vec3) -> Vec<Velocity> {
        let nearest_on = |index: usize| {
            let place = self.limbs[index].place(simulation);
            let points = self.limbs[index].capsules.iter().map(|capsule| nearest(place.capsule(capsule), point));
            best(points, |(_, depth)| depth).unwrap_or((point, 0.0))
        };
        let struck = best(0..self.limbs.len(), |index| nearest_on(index).1).unwrap_or(0);
        let mut changes = vec![Velocity::default(); self.limbs.len()];
        for index in self.layout.lineage(struck).filter(|&index| !self.is_planted(index)) {
            let limb = &self.limbs[index];
            let taken = impulse.clamp_length_max(self.limb_speed() * limb.mass);
            let lever = nearest_on(index).0 - limb.place(simulation) * limb.center();
            let angular = (lever.cross(taken) / limb.inertia).clamp_length_max(LIMB_SPIN / self.time_scale());
            changes[index] = Velocity { linear: taken / limb.mass, angular };
            impulse -= taken;
        }
        changes.iter_mut().for_each(|change| change.linear += impulse / self.spec.mass);
        changes
    }
}

/// The point of a capsule that is nearest to `point`, and how deep inside it `point` is.
fn nearest(Capsule { ends: [from, to], radius }: Capsule, point: Vec3) -> (Vec3, f32) {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
    let core = from.lerp(to, along.clamp(0.0, 1.0));
    (core + (point - core).clamp_length_max(radius), radius - point.distance(core))
}
