//! What takes the motion out of a ragdoll: the friction of its joints, a limit to its flailing, and coming to rest.

use glam::Vec3;

use super::Ragdoll;
use super::placement::Velocity;
use crate::world::physics::simulation::Simulation;

/// A slack joint's dry friction as a part of what it bears, and how that grows with its speed.
const DRY_FRICTION: f32 = 0.07;
const VISCOSITY: f32 = 0.05;
/// In the ragdoll's size and time scale: the speed below which it is calm, the drag that then sets in, and the speed
/// below which it may sleep.
const CALM: f32 = 0.1;
const SETTLING: f32 = 4.0;
const RESTING: f32 = 0.012;
/// No limb moves faster than this from the middle of the body, in its size and time scale, whatever crushes it.
const TOP_FLAILING: f32 = 3.0;

impl Ragdoll {
    /// The friction of its slack joints. Rapier's motors could do this, but it solves joints without them four at a
    /// time.
    pub(super) fn damp(&mut self, simulation: &mut Simulation, dt: f32, has_gravity: bool) {
        let mut velocities: Vec<Velocity> = self.limbs.iter().map(|limb| limb.velocity(simulation)).collect();
        let viscosity = VISCOSITY * self.time_scale();
        for (index, limb) in self.limbs.iter().enumerate().filter(|(_, limb)| limb.is_slack) {
            let Some(parent) = self.layout.segments[index].parent else { continue };
            let (spin, above) = (velocities[index].angular - velocities[parent].angular, self.limbs[parent].inertia);
            let to_stop = spin / (1.0 / limb.inertia + 1.0 / above);
            let impulse = to_stop.clamp_length_max(self.load(index) * (DRY_FRICTION + viscosity * spin.length()) * dt);
            velocities[index].angular -= impulse / limb.inertia;
            velocities[parent].angular += impulse / above;
        }
        if self.is_fallen() {
            self.settle(&mut velocities, dt);
            // The longer it has been calm, the more of a tremor counts as rest. What floats must all but stop.
            let tremor = if has_gravity { (self.calm - 2.0).clamp(1.0, 3.0) } else { 0.01 };
            let threshold = RESTING * tremor * self.size() / self.time_scale();
            for limb in &self.limbs {
                simulation.bodies[limb.body].activation_mut().normalized_linear_threshold = threshold;
            }
        }
        for (index, velocity) in velocities.into_iter().enumerate().filter(|(index, _)| !self.is_planted(*index)) {
            self.limbs[index].set_velocity(simulation, velocity);
        }
    }

    /// Stills the last rocking of a body that has all but stopped, so that it can sleep. It keeps its momentum.
    fn settle(&mut self, velocities: &mut [Velocity], dt: f32) {
        let momentum: Vec3 = self.limbs.iter().zip(&*velocities).map(|(limb, own)| own.linear * limb.mass).sum();
        let (mean, slow) = (momentum / self.spec.mass, CALM * self.size() / self.time_scale());
        let is_calm = velocities.iter().all(|own| own.linear.distance_squared(mean) < slow * slow);
        self.calm = if is_calm && self.muscle == 0.0 { self.calm + dt / self.time_scale() } else { 0.0 };
        if !is_calm {
            self.restrain(velocities, mean);
        } else if self.calm > 1.0 {
            let kept = 1.0 / (1.0 + SETTLING * (self.calm - 1.0).min(4.0) * dt / self.time_scale());
            velocities.iter_mut().for_each(|own| *own = own.slowed(mean, kept));
        }
    }

    /// Scales down all of its motion about its middle alike, which keeps its momentum and its joints.
    fn restrain(&self, velocities: &mut [Velocity], mean: Vec3) {
        let fastest = velocities.iter().map(|own| own.linear.distance_squared(mean)).fold(0.0, f32::max).sqrt();
        let kept = TOP_FLAILING * self.size() / self.time_scale() / fastest;
        if kept < 1.0 {
            velocities.iter_mut().for_each(|own| *own = own.slowed(mean, kept));
        }
    }
}
