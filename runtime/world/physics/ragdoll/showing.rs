//! From a ragdoll's limbs to its skeleton and its entity.

use glam::{Affine3A, Vec3};

use super::Ragdoll;
use super::placement::{FARTHEST, Isometry};
use crate::anim::Pin;
use crate::world::{EntityRef, Transforms, World};

/// Seconds in which an entity closes most of the distance to its hips, and a skeleton to its bodies.
const CATCHING_UP: f32 = 0.12;

impl Ragdoll {
    /// Whether a matrix differs from its entity's last only in how it is turned and where it is.
    pub(super) fn has_scale_of(&self, matrix: Affine3A) -> bool {
        let [a, b] = [matrix, self.matrix].map(|matrix| matrix.matrix3.transpose() * matrix.matrix3);
        a.abs_diff_eq(b, 1e-4 * self.scale * self.scale)
    }

    /// It keeps the scale that its limbs were fitted at, so that an entity which shrinks out of range still shrinks.
    pub(super) fn set_matrix(&mut self, matrix: Affine3A) {
        self.matrix =
            if self.has_scale_of(matrix) { matrix } else { Affine3A { matrix3: self.matrix.matrix3, ..matrix } };
    }

    /// Below its hips, as low as its lowest point.
    pub(super) fn under_hips(&self, places: &[Isometry]) -> Vec3 {
        (places[0] * self.hips).with_y(self.lowest(places))
    }
}

impl World {
    /// A cart that moves the entity of a fallen ragdoll moves the ragdoll.
    pub(super) fn follow_entity(&mut self, entity: EntityRef, ragdoll: &mut Ragdoll) -> Option<()> {
        let position = self.entities[entity].transform().position;
        (ragdoll.is_fallen() && std::mem::replace(&mut ragdoll.position, position) != position).then_some(())?;
        let now = self.matrix(entity).translation.clamp_length_max(FARTHEST);
        let shift = Vec3::from(now - std::mem::replace(&mut ragdoll.matrix.translation, now));
        let simulation = self.physics.simulation_mut()?;
        for limb in &ragdoll.limbs {
            limb.set_place(simulation, limb.place(simulation).moved(shift));
        }
        self.dig_out(entity, ragdoll)
    }

    pub(super) fn show_ragdoll(&mut self, entity: EntityRef, ragdoll: &mut Ragdoll, seconds: f32) -> Option<()> {
        let is_in_place =
            self.matrix(entity) == ragdoll.matrix && [ragdoll.entity_offset, ragdoll.lag] == [Vec3::ZERO; 2];
        let simulation = self.physics.simulation()?;
        let is_asleep = ragdoll.is_fallen() && ragdoll.is_asleep(simulation);
        if std::mem::replace(&mut ragdoll.is_settled, is_asleep) && is_asleep && is_in_place {
            return None;
        }
        let least = 1e-4 * ragdoll.size();
        for offset in [&mut ragdoll.entity_offset, &mut ragdoll.lag] {
            *offset = if offset.length() > least { *offset / (1.0 + seconds / CATCHING_UP) } else { Vec3::ZERO };
        }
        let places = ragdoll.places(simulation);
        if ragdoll.is_fallen() {
            self.place_in_world(entity, ragdoll.under_hips(&places) + ragdoll.entity_offset);
        }
        self.pin_limbs(entity, ragdoll, &places);
        Some(())
    }

    /// Does nothing under a parent that is scaled to nothing.
    pub(super) fn place_in_world(&mut self, entity: EntityRef, point: Vec3) {
        let position = match self.entities[entity].parent() {
            Some(_) => self.parent_matrix(entity).inverse().transform_point3(point),
            None => point,
        };
        _ = self.place(entity, position.as_dvec3());
    }

    /// Has the skeleton show the limbs at these places. One on its feet goes along with any move since it was carried.
    pub(super) fn pin_limbs(&mut self, entity: EntityRef, ragdoll: &mut Ragdoll, places: &[Isometry]) {
        if ragdoll.is_fallen() {
            ragdoll.set_matrix(self.matrix(entity));
            ragdoll.position = self.entities[entity].transform().position;
        }
        let ragdoll = &*ragdoll;
        let inward = Affine3A::from_mat3(ragdoll.matrix.matrix3.inverse().into());
        let origin = Vec3::from(ragdoll.matrix.translation);
        let in_model = |limb: usize| inward * places[limb].moved(-origin).affine();
        let limbs = ragdoll.limbs.iter().zip(&ragdoll.layout.segments).enumerate().map(|(index, (limb, segment))| {
            Pin { bone: segment.bone, parent: segment.parent, matrix: in_model(index) * limb.offset, tip: segment.tip }
        });
        let followers = ragdoll.layout.followers.iter().zip(&ragdoll.followers).map(|(&(bone, limb), offset)| Pin {
            bone,
            parent: Some(limb),
            matrix: in_model(limb) * *offset,
            tip: Vec3::ZERO,
        });
        self.animate(entity, |animator| {
            animator.pin(|pose| {
                pose.locals.clone_from(&ragdoll.locals);
                pose.pins.clear();
                pose.pins.extend(limbs.chain(followers));
                pose.is_fallen = ragdoll.is_fallen();
            });
        });
    }
}
