//! One ragdoll taking the place of another, when its options, its figure or its scale change.

use std::sync::Arc;

use glam::Vec3;

use super::Ragdoll;
use super::placement::{Isometry, Posed, Velocity};
use crate::anim::Rig;
use crate::assets::ragdoll::{RagdollLayout, Segment};
use crate::world::physics::simulation::Simulation;
use crate::world::{EntityRef, Transforms, World};

impl World {
    /// Builds the entity's ragdoll anew if its figure or its scale has changed. It lies and moves as it did.
    pub(in crate::world) fn refit_ragdoll(&mut self, entity: EntityRef) {
        if !self.has_ragdoll(entity) {
            return;
        }
        let (matrix, layout) = (self.matrix(entity), self.ragdoll_layout(entity));
        let Some(old) = self.ragdoll(entity) else { return };
        let is_same_figure = layout.is_some_and(|layout| Arc::ptr_eq(&layout, &old.layout))
            && Arc::ptr_eq(self.animator(entity).rig(), &old.rig);
        if is_same_figure && old.has_scale_of(matrix) {
            return;
        }
        let (spec, against, muscle) = (old.spec.clone(), old.against, (old.muscle, old.muscle_rate));
        self.with_ragdoll(entity, |world, old| world.follow_entity(entity, old));
        // One that is scaled out of range keeps the limbs that it has.
        if self.build_ragdoll(entity, spec, against, muscle, true).is_err() && !is_same_figure {
            self.remove_ragdoll(entity);
            self.animate(entity, |animator| animator.unpin(0.0));
        }
    }
}

impl Ragdoll {
    /// Gives its motion to the segments of the ragdoll that replaces it, by their names or roles. `velocities` start as
    /// the animation's. Given the new segments and their hips, it poses them too.
    pub(super) fn pass_on(
        &self,
        simulation: &Simulation,
        (layout, rig): (&RagdollLayout, &Rig),
        mut reposed: Option<(&mut [Posed], Vec3)>,
        velocities: &mut [Velocity],
    ) {
        let before: Vec<Isometry> = reposed.iter().flat_map(|(posed, _)| posed.iter().map(|own| own.place)).collect();
        for (index, segment) in layout.segments.iter().enumerate() {
            let is_named =
                |own: &Segment| self.rig.skeleton.bones()[own.bone].name == rig.skeleton.bones()[segment.bone].name;
            let find = |is_it: &dyn Fn(&Segment) -> bool| self.layout.segments.iter().position(is_it);
            let same = || find(&|own| own.role.is_some() && own.role == segment.role).or_else(|| find(&is_named));
            let old =
                if index == 0 { Some(0) } else { same() }.map(|old| (&self.limbs[old], &self.layout.segments[old]));
            velocities[index] = match old {
                Some((limb, _)) if limb.is_slack => limb.velocity(simulation) + limb.carried,
                Some((limb, _)) => limb.velocity(simulation) + velocities[index],
                None => velocities[segment.parent.unwrap_or(0)],
            };

            let Some((posed, hips)) = &mut reposed else { continue };
            let slack = old.filter(|(limb, _)| limb.is_slack);
            let turned =
                slack.map(|(limb, old)| limb.place(simulation).rotation * old.frame * segment.frame.conjugate());
            posed[index].place = match (segment.parent, turned) {
                (Some(parent), _) => {
                    let (above, was) = (posed[parent].place, before[parent]);
                    let rotation = turned.unwrap_or(above.rotation * was.rotation.conjugate() * before[index].rotation);
                    Isometry { position: above * was.within(before[index].position), rotation: rotation.normalize() }
                }
                (None, Some(rotation)) => {
                    let position = self.limbs[0].place(simulation) * self.hips - rotation * *hips;
                    Isometry { position, rotation: rotation.normalize() }
                }
                (None, None) => before[0],
            };
        }
    }
}
