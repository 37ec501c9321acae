//! Putting a ragdoll into the simulation, in the pose and the motion that its character has.

use glam::Vec3;
use rapier3d::prelude::*;
use smallvec::SmallVec;

use super::placement::{FARTHEST, Isometry, Posed, Velocity, mean_scale};
use super::{Limb, Ragdoll, RagdollSpec};
use crate::anim::{Animator, Role, SampledPose};
use crate::assets::ragdoll::{Capsule, RagdollLayout, Segment};
use crate::world::physics::hooks::FILTERS;
use crate::world::physics::owner::{BODIES, LIMBS, Owner, dynamic_groups};
use crate::world::physics::simulation::Simulation;
use crate::world::physics::{to_pose, to_vector};
use crate::world::{EntityRef, Transforms, World};

/// Metres: the least and the most that a ragdoll measures.
const SIZES: (f32, f32) = (0.02, 1000.0);
/// A chain of joints is steady when each limb's inertia is alike about all axes, this many times what its shape would
/// give, and at least this part of its parent's.
const INERTIA: f32 = 2.0;
const LEAST_INERTIA: f32 = 0.2;
const FRICTION: f32 = 0.5;
/// For each second. It stands for the rolling friction of flesh.
const SPIN_DRAG: f32 = 0.6;
/// Radians a second with which limbs start, each its own way, so that no body stands balanced and no two fall alike.
const TWITCH: f32 = 0.5;
const BUCKLING: f32 = 1.5;

impl World {
    /// Replaces any ragdoll that the entity has. `muscle` is its strength now and the rate at which that changes. With
    /// `is_refit`, the entity's figure or scale has changed, so the pose that it shows is not to be trusted.
    pub(super) fn build_ragdoll(
        &mut self,
        entity: EntityRef,
        spec: RagdollSpec,
        against: Group,
        (muscle, muscle_rate): (f32, f32),
        is_refit: bool,
    ) -> Result<(), String> {
        let (rig, matrix) = (self.rig(entity)?.clone(), self.matrix(entity));
        let layout = self.ragdoll_layout(entity).ok_or("it has no bones")?;
        let (rest, is_slack) = (rig.skeleton.rest_matrices(), spec.slack_segments(&rig, &layout));
        if !is_refit {
            self.with_ragdoll(entity, |world, old| world.follow_entity(entity, old));
        }
        let animated = self.sample_pose(entity, None, Animator::animated_pose);
        let targets = Posed::all(&layout, matrix, rest, &animated.matrices);
        let pose = match self.animator(entity).pinned_pose() {
            None => animated,
            Some(pose) if is_refit => {
                SampledPose { matrices: rig.skeleton.matrices(&pose.locals), locals: pose.locals.clone() }
            }
            Some(_) => self.sample_pose(entity, None, Animator::shown_pose),
        };
        let mut posed = Posed::all(&layout, matrix, rest, &pose.matrices);
        let scale = mean_scale(matrix);
        check_range(&posed, &targets, scale * layout.size)
            .map_err(|why| format!("{} {why}", self.entities[entity].label()))?;

        let in_limb =
            |&(bone, limb): &(usize, usize)| posed[limb].place.inverse().affine() * matrix * pose.matrices[bone];
        let followers = layout.followers.iter().map(in_limb).collect();
        let hips = posed[0].from_rest.transform_point3(layout.hips);
        let animation = self.animated_velocities(entity, &layout, &targets);
        let mut velocities = animation.clone();
        let old = self.ragdoll(entity).zip(self.physics.simulation());
        let first_tick =
            old.filter(|(old, _)| old.is_fallen() == is_slack[0]).map_or(self.clock.tick, |(old, _)| old.first_tick);
        if let Some((old, simulation)) = old {
            old.pass_on(simulation, (&layout, &rig), is_refit.then_some((&mut posed[..], hips)), &mut velocities);
        }
        if old.is_none() && is_slack[0] {
            twitch(&layout, &posed, entity.id, &mut velocities);
        }

        self.remove_ragdoll(entity);
        let mut ragdoll = Box::new(Ragdoll {
            spec,
            against,
            layout: layout.clone(),
            rig: rig.clone(),
            limbs: Vec::new(),
            followers,
            locals: pose.locals,
            hips,
            scale,
            muscle,
            muscle_rate,
            first_tick,
            paused: None,
            matrix,
            position: self.entities[entity].transform().position,
            entity_offset: Vec3::ZERO,
            lag: Vec3::ZERO,
            is_settled: false,
            calm: 0.0,
        });
        let Some(simulation) = self.physics.simulation_mut() else { return Ok(()) };
        for (index, segment) in layout.segments.iter().enumerate() {
            // A slack limb is carried by the held one that it hangs from.
            let carried = match layout.lineage(index).find(|&above| !is_slack[above]) {
                Some(holder) if holder == index => animation[index],
                Some(holder) => Velocity { linear: animation[holder].linear, angular: Vec3::ZERO },
                None => Velocity::default(),
            };
            let anchor =
                segment.parent.map_or(Vec3::ZERO, |parent| posed[parent].place.within(posed[index].place.position));
            let limb = ragdoll.new_limb(segment, &posed[index], is_slack[index]);
            ragdoll.limbs.push(Limb { anchor, target: targets[index].place, carried, ..limb });
            ragdoll.insert_limb(simulation, entity, index, posed[index].place, velocities[index] - carried);
        }
        ragdoll.ignore_overlaps(simulation);
        let places = ragdoll.places(simulation);
        ragdoll.entity_offset = Vec3::from(matrix.translation) - ragdoll.under_hips(&places);
        // Its capsule goes.
        simulation.members.note(entity);
        self.pin_limbs(entity, &mut ragdoll, &places);
        if ragdoll.is_fallen() {
            self.dig_out(entity, &mut ragdoll);
        }
        self.physics.simulation_mut().map(|simulation| simulation.ragdolls.0.insert(entity, ragdoll));
        Ok(())
    }
}

/// Turns each limb a little about its own centre, which leaves the momentum as it is, and has the knees give.
fn twitch(layout: &RagdollLayout, posed: &[Posed], seed: u64, velocities: &mut [Velocity]) {
    let mut random = fastrand::Rng::with_seed(seed);
    for ((segment, posed), velocity) in layout.segments.iter().zip(posed).zip(velocities).skip(1) {
        let bend = match segment.role {
            Some(Role::UpperLeg(_)) => -BUCKLING,
            Some(Role::LowerLeg(_)) => BUCKLING,
            _ => 0.0,
        };
        velocity.angular += posed.place.rotation * segment.frame * Vec3::X * bend;
        velocity.angular += Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0)) * TWITCH;
    }
}

fn check_range(posed: &[Posed], targets: &[Posed], size: f32) -> Result<(), String> {
    let (least, most) = SIZES;
    if !(least..=most).contains(&size) {
        Err(format!("is {size} m across, and a ragdoll must be from {least} to {most}; change its `scale`"))
    } else if !posed.iter().chain(targets).all(Posed::is_in_range) {
        Err(format!(
            "has a bone that is flattened at rest, or over {FARTHEST} m from the origin; a ragdoll can have neither"
        ))
    } else {
        Ok(())
    }
}

impl Ragdoll {
    /// A limb that is in no simulation yet.
    fn new_limb(&self, segment: &Segment, posed: &Posed, is_slack: bool) -> Limb {
        let size = self.size();
        let fitted = |capsule: &Capsule| Capsule {
            ends: capsule.ends.map(|end| posed.from_rest.transform_point3(end).clamp_length_max(10.0 * size)),
            radius: (capsule.radius * mean_scale(posed.from_rest)).clamp(0.005 * size, 10.0 * size),
        };
        let capsules: SmallVec<[Capsule; 2]> = segment.capsules.iter().map(fitted).collect();
        let Capsule { ends, radius } = capsules[0];
        let half_length = ends[0].distance(ends[1]) / 2.0 + 0.7 * radius;
        let mass = self.spec.mass * segment.mass_share;
        let least = segment.parent.map_or(0.0, |parent| self.limbs[parent].inertia * LEAST_INERTIA);
        let aside = capsules[0].center().distance_squared(capsules[capsules.len() - 1].center()) / 8.0;
        let inertia = (INERTIA * mass * (radius * radius / 4.0 + half_length * half_length / 3.0 + aside)).max(least);
        Limb {
            body: RigidBodyHandle::invalid(),
            joint: None,
            is_slack,
            offset: posed.offset,
            anchor: Vec3::ZERO,
            capsules,
            mass,
            inertia,
            ignored: 0,
            buried_in: SmallVec::new(),
            support: Velocity::default(),
            target: posed.place,
            carried: Velocity::default(),
        }
    }

    /// Whether a limb is a foot that stays exactly where its clip has it.
    pub(super) fn is_planted(&self, index: usize) -> bool {
        !self.limbs[index].is_slack && self.layout.segments[index].is_foot
    }

    fn insert_limb(
        &mut self,
        simulation: &mut Simulation,
        entity: EntityRef,
        index: usize,
        place: Isometry,
        velocity: Velocity,
    ) {
        let (limb, is_planted) = (&self.limbs[index], self.is_planted(index));
        let user_data = Owner { entity, bone: Some(index as u32) }.to_user_data();
        let mass = MassProperties::new(to_vector(limb.center()), limb.mass, Vector::splat(limb.inertia));
        let body = RigidBodyBuilder::dynamic()
            .pose(to_pose(place.position, place.rotation))
            .additional_mass_properties(mass)
            .gyroscopic_forces_enabled(false)
            .gravity_scale(f32::from(limb.is_slack))
            .angular_damping(SPIN_DRAG)
            .soft_ccd_prediction(self.size())
            .locked_axes(if is_planted { LockedAxes::all() } else { LockedAxes::empty() })
            .user_data(user_data);
        let body = simulation.bodies.insert(body);

        // Clips put feet through floors and hands through walls, so a held limb meets only what can give way.
        let groups = match limb.is_slack {
            true => dynamic_groups(LIMBS, self.against),
            false if is_planted => InteractionGroups::none(),
            false => InteractionGroups::new(LIMBS, BODIES | LIMBS, InteractionTestMode::And),
        };
        for capsule in &limb.capsules {
            let (center, reach) = (to_vector(capsule.center()), to_vector(capsule.ends[1] - capsule.center()));
            let shape = match reach.length() < 0.02 * capsule.radius {
                true => ColliderBuilder::ball(capsule.radius),
                false => ColliderBuilder::capsule_from_endpoints(-reach, reach, capsule.radius),
            };
            let collider = shape
                .translation(center)
                .density(0.0)
                .friction(FRICTION)
                .collision_groups(groups)
                .active_hooks(FILTERS)
                .active_events(ActiveEvents::COLLISION_EVENTS)
                .user_data(user_data);
            simulation.colliders.insert_with_parent(collider, body, &mut simulation.bodies);
        }
        simulation.bodies[body].recompute_mass_properties_from_colliders(&simulation.colliders);
        self.limbs[index].body = body;
        self.limbs[index].set_velocity(simulation, if is_planted { Velocity::default() } else { velocity });
        self.limbs[index].joint = self.insert_joint(simulation, index);
    }
}
