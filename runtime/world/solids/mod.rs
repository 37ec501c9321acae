//! What entities are to rays, blades and walking bodies: boxes, spheres, capsules, hulls, or their models'
//! triangles at rest.

mod character;
mod fitted;
mod geometry;
mod hull;
mod index;
mod meshes;
mod round;
#[cfg(test)]
pub mod samples;
mod shape;
mod slide;
#[cfg(test)]
mod tests;
mod tree;
mod triangle_mesh;

use glam::{BVec3, DAffine3, DVec3};

use super::entities::TOO_FAR;
use super::{EntityRef, Transforms, World};
use crate::mesh::Aabb;
pub use character::{CharacterSettings, Controller};
pub use fitted::{CHARACTER, Fitted};
pub use geometry::{Ray, bounds_of};
use index::Solid;
pub use index::Solids;
pub use meshes::TriangleMeshes;
pub use shape::{Hit, Shape};
use slide::SolidsWithin;
pub use slide::WalkLimits;
pub use tree::Tree;

/// Which solids a query counts.
#[derive(Clone, Copy, Default)]
pub struct QueryFilter<'a> {
    pub tag: Option<&'a str>,
    /// These are left out, with all that they carry.
    pub ignore: &'a [EntityRef],
}

impl World {
    /// The nearest solid along a ray whose direction has unit length. Of two at one distance, the older.
    pub fn raycast(&mut self, ray: &Ray, max: f64, filter: QueryFilter) -> Option<(EntityRef, Hit)> {
        self.sweep(ray, 0.0, max, filter)
    }

    /// Like [`World::raycast`], for a ball whose centre goes along the ray.
    pub fn sweep(&mut self, ray: &Ray, radius: f64, max: f64, filter: QueryFilter) -> Option<(EntityRef, Hit)> {
        self.refresh_solids(filter.tag);
        self.first_hit(ray, radius, max, filter)
    }

    /// The first surface straight below a point, as of the last [`World::refresh_solids`] of the tag.
    pub fn ground_below(&self, from: DVec3, max: f64, tag: &str, ignore: EntityRef) -> Option<(EntityRef, Hit)> {
        let ray = Ray { origin: from, direction: DVec3::NEG_Y };
        self.first_hit(&ray, 0.0, max, QueryFilter { tag: Some(tag), ignore: &[ignore] })
    }

    /// From a solid's own space to the world's, likewise. `None` if it is not among those with the tag.
    pub fn solid_matrix(&self, entity: EntityRef, tag: &str) -> Option<DAffine3> {
        self.solids.group(Some(tag))?.find(entity)?.shape.as_ref().map(Shape::to_world)
    }

    /// The solids within `radius` of a segment, in id order.
    pub fn overlap_capsule(&mut self, ends: [DVec3; 2], radius: f64, tag: Option<&str>) -> Vec<EntityRef> {
        let touches = |solid: &Solid| solid.shape.as_ref().is_some_and(|shape| shape.touches_capsule(ends, radius));
        self.solids_where(bounds_of(ends, radius), tag, touches)
    }

    /// The entities near `region` that pass a test, in id order.
    pub fn solids_where(&mut self, region: Aabb, tag: Option<&str>, test: impl Fn(&Solid) -> bool) -> Vec<EntityRef> {
        self.refresh_solids(tag);
        let mut found = Vec::new();
        self.visit_solids(region, QueryFilter { tag, ignore: &[] }, |solid| {
            found.extend(test(solid).then_some(solid.entity))
        });
        found.sort();
        found
    }

    /// Moves the entity by `by`, in the world's axes, as far as solids let it. Says on which axes it was blocked.
    pub fn slide(
        &mut self,
        entity: EntityRef,
        by: DVec3,
        tag: Option<&str>,
        limits: WalkLimits,
    ) -> Result<BVec3, String> {
        self.refresh_solids(tag);
        let (capsule, from) = self.capsule_of(entity);
        if !(from + by).as_vec3().is_finite() || !capsule.half_height.is_finite() {
            return Err(TOO_FAR.into());
        }
        let last = self.solids.group_mut(tag).and_then(|group| group.bodies.remove(&entity.slot));
        let (revision, last) = last.filter(|(own, ..)| *own == entity).map(|(_, then, state)| (then, state)).unzip();
        let (world, ignore, revision) = (&*self, [entity], revision.unwrap_or(u64::MAX));
        let solids: &SolidsWithin = &|region, visit| {
            let filter = QueryFilter { tag, ignore: &ignore };
            world.visit_solids(region, filter, |solid| solid.obstacle(revision).into_iter().for_each(&mut *visit));
        };
        let (state, blocked) = slide::slide(solids, capsule, limits, from, by, last);
        let to = state.at;
        if let Some(group) = self.solids.group_mut(tag) {
            group.bodies.insert(entity.slot, (entity, group.revision, state));
        }
        self.move_in_world(entity, to - from)?;
        Ok(blocked)
    }

    fn move_in_world(&mut self, entity: EntityRef, by: DVec3) -> Result<(), &'static str> {
        let moved = self.parent_matrix(entity).matrix3.as_dmat3().inverse() * by;
        // Under a parent that is scaled to nothing, no move gets it anywhere.
        if by != DVec3::ZERO && moved.is_finite() {
            self.place(entity, self.entities[entity].transform().position + moved)?;
        }
        Ok(())
    }

    fn visit_solids<'a>(&'a self, region: Aabb, filter: QueryFilter, mut visit: impl FnMut(&'a Solid)) {
        let Some(group) = self.solids.group(filter.tag) else { return };
        group.tree.within(region, |slot| {
            if self.counts(group.solid(slot), filter) {
                visit(group.solid(slot));
            }
        });
    }

    fn first_hit(&self, ray: &Ray, radius: f64, mut reach: f64, filter: QueryFilter) -> Option<(EntityRef, Hit)> {
        let group = self.solids.group(filter.tag)?;
        let mut first: Option<(EntityRef, Hit)> = None;
        let entry = |bounds: Aabb| ray.entry(Aabb::new(bounds.min - radius as f32, bounds.max + radius as f32));
        group.tree.nearest_first(entry, reach, |slot| {
            let solid = group.solid(slot);
            let meet = |shape: &Shape| {
                if radius > 0.0 { shape.ball_hit(ray, radius, reach) } else { shape.ray_hit(ray, reach) }
            };
            if let Some(hit) = solid.shape.as_ref().and_then(meet)
                && first.is_none_or(|(entity, known)| (hit.distance, solid.entity) < (known.distance, entity))
                && self.counts(solid, filter)
            {
                (first, reach) = (Some((solid.entity, hit)), hit.distance);
            }
            reach
        });
        first
    }

    pub(super) fn counts(&self, solid: &Solid, filter: QueryFilter) -> bool {
        let is_ignored = |&ignored: &EntityRef| self.is_at_or_below(solid.entity, ignored);
        self.entities.is_alive(solid.entity) && !filter.ignore.iter().any(is_ignored)
    }
}
