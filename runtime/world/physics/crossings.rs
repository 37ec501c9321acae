//! Two moving things that would pass through each other within a step.
//!
//! Rapier sweeps a fast body against where slow bodies and solids end the step, and never against another fast one. The
//! pairs that it misses are swept here, and treated as it treats the rest: they go back to where they met, with their
//! velocities, and the next step makes them collide.

use std::collections::BTreeMap;

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::sweep_toi::{
    Sweep, SweepCompositeFastShape, ToiProxy, sweep_time_of_impact, sweep_time_of_impact_composite,
};
use rapier3d::prelude::*;

use super::hooks::lets_meet;
use super::members::Member;
use super::owner::Owner;
use super::simulation::{NOTICED_MOVE, Simulation, collider_pose};
use crate::world::EntityRef;
use crate::world::entities::Entities;

/// A body or a solid as a step begins.
#[derive(Clone, Copy)]
pub struct Mover {
    entity: EntityRef,
    body: RigidBodyHandle,
    collider: ColliderHandle,
    thickness: f32,
    start: Pose,
}

impl Simulation {
    fn mover(&self, member: &Member) -> Option<Mover> {
        let Member { entity, handle, thickness, .. } = *member;
        let start = *self.bodies.get(handle)?.position();
        Some(Mover { entity, body: handle, collider: member.collider?, thickness, start })
    }

    /// Before a step.
    pub(super) fn fast_bodies(&mut self) -> Vec<Mover> {
        let fast = std::mem::take(&mut self.members.fast);
        let movers = fast.into_iter().filter_map(|entity| self.mover(self.members.get(entity)?));
        movers.filter(|mover| self.bodies[mover.body].is_dynamic()).collect()
    }

    /// After that step.
    pub(super) fn stop_crossings(&mut self, fast: &[Mover], parameters: &IntegrationParameters, entities: &Entities) {
        // For each body, the part of the step after which it first meets something, and where that leaves it.
        let mut stops = BTreeMap::<EntityRef, (f32, RigidBodyHandle, Pose)>::new();
        for pair in [self.fast_pairs(fast), self.slow_pairs(fast, parameters.dt)].concat() {
            let meeting = self.may_meet(pair, entities).then(|| self.meeting(pair, parameters.allowed_linear_error()));
            let Some(fraction) = meeting.flatten() else { continue };
            if pair.iter().any(|mover| self.colliders[mover.collider].is_sensor()) {
                // The next step reports one that is still inside.
                if !self.overlap(pair, pair.map(|mover| *self.bodies[mover.body].position())) {
                    self.add_overlap(pair.map(|mover| mover.collider));
                }
                continue;
            }
            for mover in pair.iter().filter(|mover| self.bodies[mover.body].is_dynamic()) {
                let body = &self.bodies[mover.body];
                let sweep = Sweep::from_poses(&mover.start, body.position(), body.local_center_of_mass());
                let pose = sweep.transform_at(fraction);
                if stops.get(&mover.entity).is_none_or(|(earliest, ..)| fraction < *earliest) {
                    stops.insert(mover.entity, (fraction, mover.body, pose));
                }
            }
        }
        stops.into_values().for_each(|(_, body, pose)| self.bodies[body].set_position(pose, true));
    }

    /// The fast bodies whose paths come near each other.
    fn fast_pairs(&self, fast: &[Mover]) -> Vec<[Mover; 2]> {
        if fast.len() < 2 {
            return Vec::new();
        }
        let paths: Vec<Aabb> = fast.iter().map(|mover| self.path(mover)).collect();
        let (tree, mut pairs) = (Bvh::from_leaves(BvhBuildStrategy::Binned, &paths), Vec::new());
        for (index, own) in paths.iter().enumerate() {
            let later = tree.intersect_aabb(own).map(|other| other as usize).filter(|&other| other > index);
            pairs.extend(later.map(|other| [fast[index], fast[other]]));
        }
        pairs
    }

    /// Each fast body, with the solids that have moved near its path, and the slow bodies that end where it began.
    fn slow_pairs(&self, fast: &[Mover], dt: f32) -> Vec<[Mover; 2]> {
        let (dispatcher, filter) =
            (self.narrow_phase.query_dispatcher(), QueryFilter::exclude_fixed().exclude_sensors());
        let all = self.broad_phase.as_query_pipeline(dispatcher, &self.bodies, &self.colliders, filter);
        let mut pairs = Vec::new();
        for &own in fast {
            let near = all.intersect_aabb_conservative(self.path(&own).loosened(NOTICED_MOVE));
            let owners = near.map(|(_, collider)| Owner::of(collider)).filter(|owner| owner.bone.is_none());
            for other in owners.filter_map(|owner| self.mover(self.members.get(owner.entity)?)) {
                let body = &self.bodies[other.body];
                let travel = body.linvel() * dt;
                let moved = |mover: Mover, by: Vector| Mover {
                    start: Pose::from_parts(mover.start.translation + by, mover.start.rotation),
                    ..mover
                };
                if !body.is_dynamic() {
                    // A solid can't be put back, so the body's path is taken as seen from it.
                    pairs.extend((travel != Vector::ZERO).then(|| [moved(own, travel), other]));
                } else if !body.is_ccd_enabled() && self.overlap([own, other], [own.start, other.start]) {
                    pairs.push([own, moved(other, -travel)]);
                }
            }
        }
        pairs
    }

    fn travel(&self, mover: &Mover) -> Vector {
        self.bodies[mover.body].translation() - mover.start.translation
    }

    fn path(&self, mover: &Mover) -> Aabb {
        let [start, end] = [&mover.start, self.bodies[mover.body].position()]
            .map(|at| collider_pose(&self.colliders[mover.collider], at));
        self.colliders[mover.collider].shape().compute_swept_aabb(&start, &end)
    }

    fn overlap(&self, [a, b]: [Mover; 2], [at_a, at_b]: [Pose; 2]) -> bool {
        let apart = collider_pose(&self.colliders[a.collider], &at_a)
            .inv_mul(&collider_pose(&self.colliders[b.collider], &at_b));
        let [a, b] = [a, b].map(|mover| self.colliders[mover.collider].shape());
        self.narrow_phase.query_dispatcher().intersection_test(&apart, a, b).is_ok_and(|hit| hit.intersecting)
    }

    /// Two that hardly move against each other end the step on their own sides, and are left to the solver.
    fn may_meet(&self, [a, b]: [Mover; 2], entities: &Entities) -> bool {
        let [first, second] = [a, b].map(|mover| &self.colliders[mover.collider]);
        let thickness = if self.bodies[b.body].is_dynamic() { a.thickness.min(b.thickness) } else { a.thickness };
        self.travel(&a).distance(self.travel(&b)) > thickness
            && first.collision_groups().test(second.collision_groups())
            && self.impulse_joints.joints_between(a.body, b.body).all(|(_, joint)| joint.data.contacts_enabled)
            && lets_meet(entities, &self.ragdolls, [first, second].map(Owner::of))
    }

    /// The part of the step after which two that began it apart come within `slop` metres of each other.
    fn meeting(&self, pair: [Mover; 2], slop: f32) -> Option<f32> {
        let [sweep_a, sweep_b] = pair.map(|mover| {
            let body = &self.bodies[mover.body];
            let [start, end] =
                [&mover.start, body.position()].map(|pose| collider_pose(&self.colliders[mover.collider], pose));
            Sweep::from_poses(&start, &end, end.inverse_transform_point(body.center_of_mass()))
        });
        let [a, b] = pair.map(|mover| self.colliders[mover.collider].shape());
        let proxy = &ToiProxy::from_shape(a)?;
        let fraction = match ToiProxy::from_shape(b) {
            Some(other) => sweep_time_of_impact(proxy, &sweep_a, &other, &sweep_b, 1.0, slop).fraction,
            // Only a solid can be a mesh.
            None => {
                let (local_centroid, min_extent) = (sweep_a.local_center, pair[0].thickness);
                let fast = SweepCompositeFastShape { proxy, sweep: &sweep_a, local_centroid, min_extent };
                sweep_time_of_impact_composite(b, &sweep_b.final_transform(), fast, false, false, 1.0, slop)?.fraction
            }
        };
        (0.0 < fraction && fraction < 1.0).then_some(fraction)
    }
}
