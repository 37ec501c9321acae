//! A frame's contact shadows, and how far down each of them falls.

use glam::Vec3;

use super::scout::{Sight, Sighting};
use super::{ContactShadow, Frame};
use crate::mesh::Aabb;
use crate::world::solids::{Ray, Tree};
use crate::world::{EntityRef, World};

impl World {
    /// The frame has its bodies, which are those of some of the sightings, in the same order.
    pub(super) fn add_contact_shadows(&mut self, frame: &mut Frame, sightings: &[Sighting], sight: &Sight) {
        if sightings.iter().all(|sighting| self.entities[sighting.entity].look.shadow == 0.0) {
            return;
        }
        let (mut next, mut casters, mut floors) = (0, Vec::new(), Vec::new());
        for sighting @ &Sighting { entity, inherited, .. } in sightings {
            let body = frame.bodies.get(next).filter(|body| body.identity.entity == entity.id);
            if self.entities[entity].look.shadow != 0.0 {
                let bounds = body.map_or_else(|| self.bounds(entity), |body| body.bounds);
                let shadow = self.contact_shadow(sighting, bounds, body.map(|_| next));
                if shadow.position.is_finite() && sight.view.touches(shadow.bounds()) {
                    frame.contact_shadows.push(shadow);
                    casters.push(entity);
                }
            } else if let Some(body) = body.filter(|body| body.bones.is_empty() && inherited.opacity == 1.0) {
                floors.push((entity, body.bounds));
            }
            next += usize::from(body.is_some());
        }
        let (lowest, mut tree) = (frame.lowest(), None);
        for (shadow, caster) in frame.contact_shadows.iter_mut().zip(casters) {
            // On level ground nothing lies deep enough to be worth the rays.
            if shadow.position.y - shadow.spill() > lowest {
                let tree = tree.get_or_insert_with(|| Tree::build((0..).zip(floors.iter().map(|floor| floor.1))).0);
                shadow.depth = self.depth_of(shadow, caster, tree, &floors);
            }
        }
    }

    fn contact_shadow(&mut self, sighting: &Sighting, bounds: Aabb, body: Option<usize>) -> ContactShadow {
        let Sighting { entity, inherited, .. } = *sighting;
        let radius = self.entities[entity].look.shadow;
        ContactShadow {
            identity: inherited.identity(entity),
            position: Vec3::from(self.matrix(entity).translation).with_y(bounds.min.y),
            headroom: 0.02 + (bounds.size().y / 2.0).min(radius),
            depth: ContactShadow::reach_of(radius),
            radius,
            opacity: inherited.opacity,
            body,
        }
    }

    /// The deepest of four rays counts, so that the shadow passes a rail or the edge of a ledge.
    fn depth_of(
        &mut self,
        shadow: &ContactShadow,
        caster: EntityRef,
        tree: &Tree,
        floors: &[(EntityRef, Aabb)],
    ) -> f32 {
        let drops = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| {
            let origin = shadow.position + side * shadow.radius / 2.0 + Vec3::Y * shadow.headroom;
            let ray = Ray { origin: origin.into(), direction: Vec3::NEG_Y.into() };
            let mut nearest = f64::from(shadow.headroom + shadow.reach());
            tree.along(&ray, nearest, |index| {
                let floor = floors[index as usize].0;
                if !self.is_at_or_below(floor, caster) {
                    nearest = self.triangle_hit(floor, &ray, nearest).map_or(nearest, |hit| hit.distance);
                }
                nearest
            });
            nearest as f32 - shadow.headroom
        });
        (drops.into_iter().fold(0.0, f32::max) + shadow.spill()).min(shadow.reach())
    }
}
