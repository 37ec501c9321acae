//! Following the animation: the poses that muscles pull toward, and the limbs that are held to them.
//!
//! A held limb is not driven along its clip by forces, which would lag, and fling it whenever the clip cuts or the cart
//! turns the character round. It is put where the clip goes, and keeps only its distance from there.

use glam::Vec3;

use super::Ragdoll;
use super::placement::{Posed, Velocity};
use crate::anim::Animator;
use crate::world::physics::simulation::Simulation;
use crate::world::{EntityRef, Transforms, World};

/// Of the spring that brings a held limb back: radians a second, and its damping ratio.
const FREQUENCY: f32 = 7.5;
const DAMPING: f32 = 0.55;
/// Under a slack limb's weight the spring alone would sag, so a gap that lasts adds up to a steady pull: at this part
/// of the frequency, and to this many metres or radians a second squared.
const LEARNING: f32 = 0.2;
const MOST_SUPPORT: f32 = 30.0;
/// Metres a second. A joint that the animation moves faster has jumped, and swings nothing.
const FASTEST_CARRY: f32 = 30.0;
/// Metres a second that a slack limb gains at most in a tick, when the body that it hangs from starts or stops.
const HARDEST_JERK: f32 = 3.0;

impl World {
    /// Reads the limbs' targets from the clips, `seconds` after they were last read, and carries the held ones there.
    pub(super) fn follow_animation(&mut self, entity: EntityRef, ragdoll: &mut Ragdoll, seconds: f32) -> Option<()> {
        let (pose, matrix) = (self.sample_pose(entity, None, Animator::animated_pose), self.matrix(entity));
        let layout = ragdoll.layout.clone();
        let posed = Posed::all(&layout, matrix, ragdoll.rig.skeleton.rest_matrices(), &pose.matrices);
        (posed.iter().all(Posed::is_in_range) && ragdoll.has_scale_of(matrix)).then_some(())?;
        if !ragdoll.is_fallen() {
            ragdoll.set_matrix(matrix);
            ragdoll.carry(self.physics.simulation_mut()?, &posed, seconds);
            for (bone, local) in pose.locals.into_iter().enumerate() {
                let owner = ragdoll.rig.skeleton.lineage(bone).find_map(|bone| *layout.owners.get(bone)?);
                if owner.is_none_or(|owner| !ragdoll.limbs[owner].is_slack) {
                    ragdoll.locals[bone] = local;
                }
            }
            for (offset, &(bone, limb)) in ragdoll.followers.iter_mut().zip(&layout.followers) {
                if !ragdoll.limbs[limb].is_slack {
                    *offset = posed[limb].place.inverse().affine() * matrix * pose.matrices[bone];
                }
            }
        }
        ragdoll.limbs.iter_mut().zip(posed).for_each(|(limb, posed)| limb.target = posed.place);
        Some(())
    }
}

impl Ragdoll {
    /// Moves each limb as far as its target has moved, before the targets are replaced.
    fn carry(&mut self, simulation: &mut Simulation, posed: &[Posed], seconds: f32) {
        let layout = self.layout.clone();
        for (index, segment) in layout.segments.iter().enumerate() {
            let top = layout.lineage(index).take_while(|&above| self.limbs[above].is_slack).last().unwrap_or(index);
            let shift = posed[top].place.position - self.limbs[top].target.position;
            if let Some(parent) = segment.parent.filter(|_| top == index) {
                self.limbs[index].anchor = posed[parent].place.within(posed[index].place.position);
            }
            let is_planted = self.is_planted(index);
            let (limb, goal) = (&mut self.limbs[index], posed[index].place);
            let (place, mut velocity) = limb.state(simulation);
            let is_moving = shift.length() < FASTEST_CARRY * seconds;
            let mut moved = place.moved(shift);
            if !limb.is_slack {
                moved.rotation = (place.rotation * limb.target.rotation.conjugate() * goal.rotation).normalize();
                limb.offset = posed[index].offset;
                if is_moving {
                    limb.carried = Velocity::between(limb.target, goal, limb.center(), seconds);
                }
            } else if is_moving {
                // It is simulated in a frame that goes with its top joint, so it feels that frame's acceleration.
                let carried = std::mem::replace(&mut limb.carried.linear, shift / seconds);
                velocity.linear += (carried - limb.carried.linear).clamp_length_max(HARDEST_JERK);
                limb.set_velocity(simulation, velocity);
            }
            limb.set_place(simulation, if is_planted { goal } else { moved });
        }
    }

    /// One step of the springs from the held limbs to their targets. It is implicit, and so steady at any rate.
    pub(super) fn pull_held_limbs(&mut self, simulation: &mut Simulation, dt: f32) {
        let pull = FREQUENCY * FREQUENCY * dt;
        let sprung =
            |velocity: Vec3, gap: Vec3| (velocity + gap * pull) / (1.0 + (2.0 * DAMPING * FREQUENCY + pull) * dt);
        let learning = if self.limbs.iter().any(|limb| limb.is_slack) { LEARNING * FREQUENCY * pull } else { 0.0 };
        for index in 0..self.limbs.len() {
            if self.limbs[index].is_slack || self.is_planted(index) {
                continue;
            }
            let limb = &mut self.limbs[index];
            let ((place, velocity), center) = (limb.state(simulation), limb.center());
            let gap = Velocity::between(place, limb.target, center, 1.0);
            limb.support.linear = (limb.support.linear + gap.linear * learning).clamp_length_max(MOST_SUPPORT);
            limb.support.angular = (limb.support.angular + gap.angular * learning).clamp_length_max(MOST_SUPPORT);
            let linear = sprung(velocity.linear + limb.support.linear * dt, gap.linear);
            let angular = sprung(velocity.angular + limb.support.angular * dt, gap.angular);
            limb.set_velocity(simulation, Velocity { linear, angular });
        }
    }
}
