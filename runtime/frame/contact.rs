//! A frame's contact shadows, and how far down each of them falls.

use glam::Vec3;

use super::cull::Candidate;
use super::transform_cache::WorldView;
use super::{ContactShadow, Frame};
use crate::mesh::Aabb;
use crate::world::camera::Frustum;
use crate::world::solids::{Ray, Tree, TriangleMeshes};
use crate::world::{EntityRef, Transforms};

/// The opaque bodies without bones, which stop a shadow.
struct Floors<'a> {
    /// Its items index `bodies`.
    tree: Tree,
    bodies: &'a [(EntityRef, Aabb)],
}

/// The frame has its bodies, which are those of some of the candidates, in the same order.
pub fn add_shadows(
    frame: &mut Frame,
    view: &mut WorldView,
    candidates: &[Candidate],
    frustum: &Frustum,
    meshes: &mut TriangleMeshes,
) {
    let entities = &view.world.entities;
    if candidates.iter().all(|candidate| entities[candidate.entity].look.shadow == 0.0) {
        return;
    }
    let mut next_body = 0;
    let (mut casters, mut floor_bodies) = (Vec::new(), Vec::new());
    for candidate @ &Candidate { entity, inherited, .. } in candidates {
        let body = frame.bodies.get(next_body).filter(|body| body.identity.entity == entity.id);
        if entities[entity].look.shadow != 0.0 {
            let bounds = body.map_or_else(|| view.bounds(entity), |body| body.bounds);
            let shadow = shadow_of(view, candidate, bounds, body.map(|_| next_body));
            if shadow.position.is_finite() && frustum.touches(shadow.bounds()) {
                frame.contact_shadows.push(shadow);
                casters.push(entity);
            }
        } else if let Some(body) = body.filter(|body| body.bones.is_empty() && inherited.opacity == 1.0) {
            floor_bodies.push((entity, body.bounds));
        }
        next_body += usize::from(body.is_some());
    }
    let lowest = frame.lowest();
    let mut floors = None;
    for (shadow, caster) in frame.contact_shadows.iter_mut().zip(casters) {
        // On level ground nothing lies deep enough to be worth the rays.
        if shadow.position.y - shadow.spill() > lowest {
            let floors = floors.get_or_insert_with(|| Floors::new(&floor_bodies));
            shadow.depth = floors.depth_of(shadow, caster, view, meshes);
        }
    }
}

fn shadow_of(view: &mut WorldView, caster: &Candidate, bounds: Aabb, body: Option<usize>) -> ContactShadow {
    let Candidate { entity, inherited, .. } = *caster;
    let radius = view.world.entities[entity].look.shadow;
    ContactShadow {
        identity: inherited.identity(entity),
        position: Vec3::from(view.matrix(entity).translation).with_y(bounds.min.y),
        headroom: 0.02 + (bounds.size().y / 2.0).min(radius),
        depth: ContactShadow::reach_of(radius),
        radius,
        opacity: inherited.opacity,
        body,
    }
}

impl<'a> Floors<'a> {
    fn new(bodies: &'a [(EntityRef, Aabb)]) -> Self {
        Self { tree: Tree::build((0..).zip(bodies.iter().map(|(_, bounds)| *bounds))).0, bodies }
    }

    /// The deepest of four rays counts, so that the shadow passes a rail or the edge of a ledge.
    fn depth_of(
        &self,
        shadow: &ContactShadow,
        caster: EntityRef,
        view: &mut WorldView,
        meshes: &mut TriangleMeshes,
    ) -> f32 {
        let drops = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| {
            let origin = shadow.position + side * shadow.radius / 2.0 + Vec3::Y * shadow.headroom;
            let ray = Ray { origin: origin.into(), direction: Vec3::NEG_Y.into() };
            let mut nearest = f64::from(shadow.headroom + shadow.reach());
            self.tree.along(&ray, nearest, |index| {
                let (floor, _) = self.bodies[index as usize];
                if !view.world.is_at_or_below(floor, caster) {
                    let hit = meshes.shape_of(view, floor).and_then(|shape| shape.ray_hit(&ray, nearest));
                    nearest = hit.map_or(nearest, |hit| hit.distance);
                }
                nearest
            });
            nearest as f32 - shadow.headroom
        });
        (drops.into_iter().fold(0.0, f32::max) + shadow.spill()).min(shadow.reach())
    }
}
