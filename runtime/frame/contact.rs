//! A frame's contact shadows, and how far down each of them falls.

use glam::Vec3;

use super::crowd::Members;
use super::cull::Candidate;
use super::transform_cache::WorldView;
use super::{Caster, ContactShadow, Frame};
use crate::mesh::Aabb;
use crate::world::camera::Frustum;
use crate::world::solids::{Ray, Tree, TriangleMeshes};
use crate::world::{EntityRef, Inherited, Transforms};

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
    (candidates, crowd): (&[Candidate], &Members),
    frustum: &Frustum,
    meshes: &mut TriangleMeshes,
) {
    let entities = &view.world.entities;
    let has_none = |candidate: &Candidate| entities[candidate.entity].look.shadow == 0.0;
    if candidates.iter().all(has_none) && crowd.shadow_casters().next().is_none() {
        return;
    }
    let (mut shadows, mut floor_bodies, mut next_body) = (Vec::new(), Vec::new(), 0);
    let mut add = |view: &mut WorldView, entity, inherited, bounds, caster| {
        let shadow = shadow_of(view, entity, inherited, bounds, caster);
        if shadow.position.is_finite() && frustum.touches(shadow.bounds()) {
            shadows.push((shadow, entity));
        }
    };
    for candidate @ &Candidate { entity, inherited, .. } in candidates {
        let body = frame.bodies.get(next_body).filter(|body| body.identity.entity == entity.id);
        if !has_none(candidate) {
            let bounds = body.map_or_else(|| view.bounds(entity), |body| body.bounds);
            add(view, entity, inherited, bounds, body.map(|_| Caster::Body(next_body)));
        } else if let Some(body) = body.filter(|body| body.bones.is_empty() && inherited.opacity == 1.0) {
            floor_bodies.push((entity, body.bounds));
        }
        next_body += usize::from(body.is_some());
    }
    for (entity, record) in crowd.shadow_casters() {
        let (inherited, bounds) = (Inherited::along_chain(entities, entity), bounds_at_rest(view, entity));
        add(view, entity, inherited.unwrap_or(Inherited::ROOT), bounds, Some(Caster::Member(record)));
    }

    // On level ground nothing lies deep enough to be worth the rays.
    let lowest = frame.lowest();
    let is_high = |shadow: &ContactShadow| shadow.position.y - shadow.spill() > lowest;
    let high = shadows.iter().filter(|(shadow, _)| is_high(shadow)).map(|(shadow, _)| shadow.bounds());
    if let Some(reached) = high.reduce(Aabb::union) {
        floor_bodies.extend(crowd.props_near(reached).map(|prop| (prop, bounds_at_rest(view, prop))));
        let floors = Floors::new(&floor_bodies);
        for (shadow, caster) in shadows.iter_mut().filter(|(shadow, _)| is_high(shadow)) {
            shadow.depth = floors.depth_of(shadow, *caster, view, meshes);
        }
    }
    frame.contact_shadows.extend(shadows.into_iter().map(|(shadow, _)| shadow));
}

fn bounds_at_rest(view: &mut WorldView, entity: EntityRef) -> Aabb {
    let figure = view.world.entities[entity].figure.as_ref();
    figure.map_or(Aabb::EMPTY, |figure| figure.model.bounds).transformed(&view.matrix(entity))
}

fn shadow_of(
    view: &mut WorldView,
    entity: EntityRef,
    inherited: Inherited,
    bounds: Aabb,
    caster: Option<Caster>,
) -> ContactShadow {
    let radius = view.world.entities[entity].look.shadow;
    ContactShadow {
        identity: inherited.identity(entity),
        position: Vec3::from(view.matrix(entity).translation).with_y(bounds.min.y),
        moved: Vec3::ZERO,
        headroom: 0.02 + (bounds.size().y / 2.0).min(radius),
        depth: ContactShadow::reach_of(radius),
        radius,
        opacity: inherited.opacity,
        caster,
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
