//! Ending a ragdoll: which way it lies, and where its entity stands for the clip that gets it up.

use glam::{Quat, Vec3};

use super::Ragdoll;
use super::placement::Isometry;
use crate::world::solids::{QueryFilter, Ray};
use crate::world::{EntityRef, Transforms, World};

/// A part of a ragdoll's size. Ground that is farther below its lowest point is not what it lies on.
const DEEPEST_GROUND: f32 = 0.3;
/// Radians. A held limb that is nearer to its clip needs no blend, which would only slow the clip down.
const UNNOTICED: f32 = 0.01;

/// The side that is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lying {
    Front,
    Back,
}

impl Ragdoll {
    /// Which way it lies, and the level direction that it faces once it is up. A person gets up from their front
    /// toward their head, and from their back toward their feet.
    fn lying(&self, places: &[Isometry]) -> (Lying, Vec3) {
        let axis = |axis: Vec3| -> Vec3 {
            let of_limb = |index: usize| {
                let (segment, limb) = (&self.layout.segments[index], &self.limbs[index]);
                let in_bone =
                    self.rig.skeleton.axes(segment.bone).inward * segment.role.map_or(axis, |_| segment.frame * axis);
                places[index].rotation * limb.offset.transform_vector3(in_bone).normalize_or_zero() * limb.mass
            };
            // All of a snake is its trunk.
            let has_trunk = self.layout.segments[0].is_trunk;
            let trunk = (0..self.limbs.len()).filter(|&index| !has_trunk || self.layout.segments[index].is_trunk);
            trunk.map(of_limb).sum::<Vec3>().normalize_or_zero()
        };
        let (up, front) = (axis(Vec3::Y), axis(Vec3::Z));
        let belly = if self.layout.is_upright { front } else { -up };
        let (side, to_head) = if belly.y <= 0.0 { (Lying::Front, up) } else { (Lying::Back, -up) };
        let facing = if self.layout.is_upright { to_head + front * up.y.max(0.0) } else { front };
        (side, facing.with_y(0.0))
    }

    fn is_on_its_clip(&self, places: &[Isometry]) -> bool {
        self.limbs.iter().zip(places).all(|(limb, place)| {
            let is_near = place.position.distance(limb.target.position) < UNNOTICED * self.size() / 4.0;
            !limb.is_slack && is_near && place.rotation.angle_between(limb.target.rotation) < UNNOTICED
        })
    }
}

impl World {
    /// Blends back into the clips over `fade` seconds. Gives how it lay, if it was a ragdoll.
    pub fn stop_ragdoll(&mut self, entity: EntityRef, fade: f64) -> Option<Lying> {
        let (side, needs_blend) = self.with_ragdoll(entity, |world, ragdoll| {
            world.follow_entity(entity, ragdoll);
            let places = ragdoll.places(world.physics.simulation()?);
            let (side, facing) = ragdoll.lying(&places);
            if ragdoll.is_fallen() {
                world.face(entity, ragdoll.layout.heading, facing);
                world.stand_under(entity, ragdoll, &places);
                world.pin_limbs(entity, ragdoll, &places);
                // The entity has turned and its bones have turned back, which no blend between ticks could follow.
                world.note_jump(entity);
                world.restart_strides(entity);
            }
            Some((side, !ragdoll.is_on_its_clip(&places)))
        })?;
        self.remove_ragdoll(entity);
        self.animate(entity, |animator| animator.unpin(if needs_blend { fade } else { 0.0 }));
        Some(side)
    }

    /// Sets the yaw at which `heading`, in the model's space, points along `facing`, in the world.
    fn face(&mut self, entity: EntityRef, heading: Vec3, facing: Vec3) {
        let wanted = self.parent_matrix(entity).inverse().transform_vector3(facing);
        let own = self.entities[entity].transform();
        let now = own.rotation() * (heading * own.scale.as_vec3());
        let turn = Quat::from_rotation_y(-libm::atan2f(now.x, now.z)) * wanted;
        let degrees = libm::atan2f(turn.x, turn.z).to_degrees();
        if degrees.is_finite() && facing != Vec3::ZERO {
            self.change_transform(entity, |own| own.rotation_deg.y += f64::from(degrees));
        }
    }

    /// Puts the entity on the ground, where its hips at rest are over the ragdoll's.
    fn stand_under(&mut self, entity: EntityRef, ragdoll: &Ragdoll, places: &[Isometry]) {
        let (hips, lowest) = (places[0] * ragdoll.hips, ragdoll.lowest(places));
        let ray = Ray { origin: hips.as_dvec3(), direction: glam::DVec3::NEG_Y };
        let reach = hips.y - lowest + DEEPEST_GROUND * ragdoll.size();
        let filter = QueryFilter { tag: Some(&ragdoll.spec.against), ignore: &[entity] };
        let ground =
            self.raycast(&ray, reach.into(), filter).map_or(lowest, |(_, hit)| (ray.origin.y - hit.distance) as f32);
        let to_hips = self.matrix(entity).transform_vector3(ragdoll.layout.hips.with_y(0.0));
        self.place_in_world(entity, (hips - to_hips).with_y(ground));
    }
}
