//! Lets a body roll or slide from one solid onto the next as if the two were one.
//!
//! Rapier sees each pair alone, so a body runs into the edge of the next tile of a floor: a ghost collision. Before a
//! step, this finds each solid that lies wholly behind the surface that a body touches already. The body can't reach
//! that in this step, so the two are not asked to meet.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query;
use rapier3d::prelude::*;

use super::owner::Owner;
use super::passes::Passes;
use super::simulation::{Simulation, collider_pose};

/// Metres that a solid may stand out of a surface and still be flush with it.
const FLUSH: f32 = 0.002;
/// Metres a second. What is slower doesn't trip, and may be settling between two solids.
const SLOWEST: f32 = 0.1;
/// The cosine of the angle within which two normals are those of one surface.
const PARALLEL: f32 = 0.9999;

/// Where a solid is nearest to a body.
struct Nearest {
    solid: ColliderHandle,
    gap: f32,
    point: Vector,
    /// Toward the body.
    normal: Vector,
}

impl Simulation {
    /// Unless `is_thorough`, a body that was near no solid in the last step is passed over, which is quicker.
    pub(super) fn find_seams(&mut self, parameters: &IntegrationParameters, is_thorough: bool) -> Passes {
        let (mut hidden, mut solids) = (Vec::new(), Vec::new());
        let touching = parameters.prediction_distance();
        let dispatcher = self.narrow_phase.query_dispatcher();
        let index = self.broad_phase.as_query_pipeline(dispatcher, &self.bodies, &self.colliders, Default::default());
        for handle in self.islands.active_bodies() {
            let body = &self.bodies[handle];
            let is_whole = Owner::from_user_data(body.user_data).bone.is_none();
            let is_moving = body.is_dynamic() && body.linvel().length_squared() > SLOWEST * SLOWEST;
            let Some(&own) = body.colliders().first().filter(|_| is_whole && is_moving) else { continue };
            let collider = &self.colliders[own];
            let is_solid = |other: &Collider| {
                other
                    .parent()
                    .map(|parent| &self.bodies[parent])
                    .is_some_and(|it| it.is_fixed() && is_in_place(other, it))
                    && !other.is_sensor()
                    && other.active_hooks().is_empty()
                    && other.collision_groups().test(collider.collision_groups())
            };
            let was_near = || {
                let mut ends = self.narrow_phase.contact_pairs_with(own).flat_map(|it| [it.collider1, it.collider2]);
                ends.any(|end| end != own && self.colliders.get(end).is_some_and(is_solid))
            };
            // A solid that it is joined to doesn't hold it up.
            let is_joined = || self.impulse_joints.attached_joints(handle).next().is_some();
            if collider.is_sensor() || !(is_thorough || was_near()) || !is_in_place(collider, body) || is_joined() {
                continue;
            }

            let reach = touching + body.linvel().length() * parameters.dt;
            let near = index.intersect_aabb_conservative(collider.compute_aabb().loosened(reach));
            solids.clear();
            solids.extend(near.filter(|(_, other)| is_solid(other)).map(|(solid, _)| solid));
            if solids.len() < 2 {
                continue;
            }
            let mut nearest: Vec<Nearest> = solids.iter().filter_map(|&it| self.nearest(it, collider, reach)).collect();
            nearest
                .sort_by(|a, b| a.gap.total_cmp(&b.gap).then(a.solid.into_raw_parts().cmp(&b.solid.into_raw_parts())));
            let mut surfaces: Vec<Nearest> = Vec::new();
            for next in nearest {
                let is_hidden_by = |surface: &Nearest| {
                    next.normal.dot(surface.normal) < PARALLEL
                        && is_behind(&self.colliders[next.solid], surface, collider, reach)
                };
                if body.linvel().dot(next.normal) < 0.0 && surfaces.iter().any(is_hidden_by) {
                    hidden.push([own, next.solid]);
                } else if next.gap < touching {
                    surfaces.push(next);
                }
            }
        }
        let mut passes = Passes::default();
        hidden.into_iter().for_each(|[own, solid]| passes.add(own, solid, &mut self.colliders));
        passes
    }

    /// As the step will find it, if that is within `reach`.
    fn nearest(&self, solid: ColliderHandle, body: &Collider, reach: f32) -> Option<Nearest> {
        let (own, mut manifolds) = (&self.colliders[solid], Vec::new());
        let (dispatcher, between) = (self.narrow_phase.query_dispatcher(), own.position().inv_mul(body.position()));
        dispatcher.contact_manifolds(&between, own.shape(), body.shape(), reach, &mut manifolds, &mut None).ok()?;
        let each = manifolds.iter().filter_map(|manifold| {
            let contact = manifold.find_deepest_contact()?;
            let (point, normal) = (*own.position() * contact.local_p1, own.position().rotation * manifold.local_n1);
            Some(Nearest { solid, gap: contact.dist, point, normal })
        });
        each.min_by(|a, b| a.gap.total_cmp(&b.gap))
    }
}

/// A collider follows a teleport only in the step.
fn is_in_place(collider: &Collider, body: &RigidBody) -> bool {
    collider_pose(collider, body.position()) == *collider.position()
}

/// Whether none of the solid stands out of the surface's plane, as far as the body can get.
fn is_behind(solid: &Collider, surface: &Nearest, body: &Collider, reach: f32) -> bool {
    let (bounds, normal) = (body.shape().compute_local_aabb(), surface.normal);
    let (centre, half) = (*body.position() * bounds.center(), bounds.half_extents().length() + reach);
    let middle = centre + normal * (half + FLUSH - (centre - surface.point).dot(normal));
    // A cube is the same either way up, and half a turn would need trigonometry.
    let place = Pose::from_parts(middle, Rotation::from_rotation_arc_colinear(Vector::Y, normal));
    let ahead = Cuboid::new(Vector::splat(half));
    let is_clear = |shape: &dyn Shape| {
        query::intersection_test(&place, &ahead, solid.position(), shape).is_ok_and(|found| !found.intersecting)
    };
    // The test of a whole hull is too rough to tell a large one from what is just above it.
    let Some((corners, faces)) = solid.shape().as_convex_polyhedron().map(|hull| hull.to_trimesh()) else {
        return is_clear(solid.shape());
    };
    faces
        .iter()
        .map(|face| face.map(|corner| corners[corner as usize]))
        .all(|[a, b, c]| is_clear(&Triangle::new(a, b, c)))
}
