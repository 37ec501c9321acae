//! An entity's place and fitted collider, as rapier takes them.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};
use rapier3d::prelude::{Pose, SharedShape, TriMeshFlags, Vector};

use super::hull::hull_shape;
use super::{to_pose, to_vector};
use crate::assets::scene::Collider;
use crate::mesh::Aabb;
use crate::world::solids::Fitted;
use crate::world::{EntityRef, Transforms, World};

/// Metres from the origin, and the greatest size of a solid. Much more would overflow rapier's areas and volumes.
pub const FARTHEST: f32 = 1e9;
/// The least and the greatest half size of a body, in metres. One with no shape is as small as can be.
const BODY_SIZES: (f32, f32) = (0.005, 1e4);
/// The same for a solid.
const SOLID_SIZES: (f32, f32) = (1e-4, FARTHEST);

/// All that an entity's shape is made from.
#[derive(Clone, Copy)]
pub struct Recipe {
    collider: Collider,
    bounds: Option<Aabb>,
    model: Option<u64>,
    scale: Vec3,
    is_body: bool,
}

impl PartialEq for Recipe {
    /// The scale of what has a parent wavers as that turns.
    fn eq(&self, other: &Self) -> bool {
        let exact = |recipe: &Self| (recipe.collider, recipe.bounds, recipe.model, recipe.is_body);
        exact(self) == exact(other) && (self.scale - other.scale).abs().cmple(self.scale.abs() * 1e-4).all()
    }
}

/// Hulls and meshes by their model, scale and convexity, so that a field of like rocks shares one.
#[derive(Clone, Default)]
pub struct ShapeCache(BTreeMap<(u64, [u32; 3], bool), SharedShape>);

impl ShapeCache {
    fn insert(&mut self, key: (u64, [u32; 3], bool), shape: SharedShape) {
        if self.0.len().is_power_of_two() {
            self.0.retain(|_, shape| Arc::strong_count(&shape.0) > 1);
        }
        self.0.insert(key, shape);
    }
}

impl World {
    /// Where the entity is in the world and how it is turned, without its scale.
    pub(super) fn rigid_pose(&mut self, entity: EntityRef) -> Pose {
        let matrix = self.matrix(entity);
        let own = self.entities[entity].transform();
        let rotation = if self.entities[entity].parent().is_none() {
            own.rotation()
        } else {
            let axes = Mat3::from(matrix.matrix3) * Mat3::from_diagonal(own.scale.as_vec3().signum());
            let y = axes.y_axis.normalize_or(Vec3::Y);
            let z = axes.x_axis.cross(y).try_normalize().unwrap_or_else(|| y.any_orthonormal_vector());
            Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)).normalize()
        };
        to_pose(Vec3::from(matrix.translation).clamp(Vec3::splat(-FARTHEST), Vec3::splat(FARTHEST)), rotation)
    }

    pub(super) fn recipe(&mut self, entity: EntityRef) -> Recipe {
        let (scale, bounds) = (self.world_scale(entity).as_vec3(), self.local_box(entity));
        let own = &self.entities[entity];
        let model = own.figure.as_ref().map(|figure| figure.model.id);
        Recipe { collider: own.collider(), bounds, model, scale, is_body: own.body.is_some() }
    }

    /// The shape, and where it is on the entity. A body always has one; a solid that rays can't touch has none.
    pub(super) fn rigid_shape(&mut self, entity: EntityRef, recipe: &Recipe) -> Option<(SharedShape, Vector)> {
        let (least, most) = if recipe.is_body { BODY_SIZES } else { SOLID_SIZES };
        let corners = recipe.bounds.map(|bounds| Aabb::around([bounds.min * recipe.scale, bounds.max * recipe.scale]));
        let is_in_range = |bounds: &Aabb| bounds.min.abs().max(bounds.max.abs()).cmple(Vec3::splat(most)).all();
        let Some(bounds) =
            corners.filter(|it| is_in_range(it) && (recipe.is_body || recipe.scale.abs().min_element() > 0.0))
        else {
            return recipe.is_body.then(|| (SharedShape::ball(least), Vector::ZERO));
        };
        let cuboid = |center: Vec3, half: Vec3| {
            let half = half.max(Vec3::splat(least));
            (SharedShape::cuboid(half.x, half.y, half.z), to_vector(center))
        };

        let key = recipe.model.filter(|_| matches!(recipe.collider, Collider::Hull | Collider::Mesh));
        let is_hull = recipe.is_body || recipe.collider == Collider::Hull;
        let key = key.map(|model| (model, recipe.scale.to_array().map(f32::to_bits), is_hull));
        if let Some(shape) = key.and_then(|key| self.physics.simulation()?.shapes.0.get(&key)) {
            return Some((shape.clone(), Vector::ZERO));
        }
        Some(match self.fitted(entity)? {
            Fitted::Box { center, half } => cuboid(center.as_vec3(), half.as_vec3()),
            Fitted::Round(round) => {
                let ([a, b], radius) =
                    (round.ends.map(|end| to_vector(end.as_vec3())), (round.radius as f32).max(least));
                let (center, reach) = (a.midpoint(b), (b - a) / 2.0);
                let is_ball = reach.length() < 1e-4;
                (if is_ball { SharedShape::ball(radius) } else { SharedShape::capsule(-reach, reach, radius) }, center)
            }
            Fitted::Hull(triangles) | Fitted::Mesh(triangles) => {
                let own = Aabb::around(triangles.as_flattened().iter().copied());
                let built = match is_hull {
                    _ if !is_in_range(&own) => None,
                    true => hull_shape(&triangles).filter(|_| own.size().min_element() >= least),
                    false => mesh(triangles.into_iter().flatten().map(to_vector).collect()),
                };
                let Some(shape) = built else { return Some(cuboid(bounds.center(), bounds.size() / 2.0)) };
                self.physics.simulation_mut()?.shapes.insert(key?, shape.clone());
                (shape, Vector::ZERO)
            }
        })
    }
}

/// Solid from both sides, as it is to rays, and smooth to what slides over the edges between its triangles.
fn mesh(corners: Vec<Vector>) -> Option<SharedShape> {
    let has_area = |[a, b, c]: &[u32; 3]| {
        let [a, b, c] = [a, b, c].map(|corner| corners[*corner as usize]);
        (b - a).cross(c - a).length_squared() > 0.0
    };
    let triangles = (0..corners.len() as u32 / 3).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
    let triangles = triangles.filter(has_area).collect();
    SharedShape::trimesh_with_flags(corners, triangles, TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED).ok()
}
