//! Fits an entity's `collider` to its hitbox or model.

use glam::{DAffine3, DVec3, Vec3};

use super::round::Round;
use super::shape::{Form, Shape};
use super::slide::Capsule;
use super::triangle_mesh::TriangleMesh;
use crate::assets::scene::Collider;
use crate::mesh::Aabb;
use crate::world::{EntityRef, Transforms, World};

/// The tag of what `character` moves. The capsule of such an entity stands upright, whatever its box.
pub const CHARACTER: &str = "character";
/// The radius of a walker that has no size of its own.
const SMALLEST_WALKER: f64 = 0.001;

/// A collider in metres along its entity's own axes: scaled already, but not turned or moved.
#[derive(Clone, Debug)]
pub enum Fitted {
    Box {
        center: DVec3,
        half: DVec3,
    },
    /// A sphere or a capsule.
    Round(Round),
    /// The faces of a convex solid, counter-clockwise from outside. Use them as they are: the hulls that parry
    /// makes differ between systems.
    Hull(Vec<[Vec3; 3]>),
    Mesh(Vec<[Vec3; 3]>),
}

impl World {
    /// The entity's collider, for a physics engine. `None` if it has no box and no model.
    pub fn fitted(&mut self, entity: EntityRef) -> Option<Fitted> {
        let scale = self.world_scale(entity);
        let scaled = |mesh: &TriangleMesh| {
            let turn = |[a, b, c]: [Vec3; 3]| if scale.element_product() < 0.0 { [a, c, b] } else { [a, b, c] };
            mesh.triangles().iter().map(|corners| turn(corners.map(|corner| corner * scale.as_vec3()))).collect()
        };
        Some(match self.form_of(entity)? {
            Form::Box(bounds) => {
                let (min, max) = (bounds.min.as_dvec3() * scale, bounds.max.as_dvec3() * scale);
                Fitted::Box { center: min.midpoint(max), half: (max - min).abs() / 2.0 }
            }
            Form::Round(round) => Fitted::Round(round),
            Form::Hull(mesh) => Fitted::Hull(scaled(&mesh)),
            Form::Mesh(mesh) => Fitted::Mesh(scaled(&mesh)),
        })
    }

    /// The entity's collider in the world, as queries see it. [`Shape::triangles_within`] gives its triangles.
    pub fn shape_of(&mut self, entity: EntityRef) -> Option<Shape> {
        let (form, mut matrix) = (self.form_of(entity)?, self.precise_matrix(entity));
        if self.is_upright_capsule(entity) {
            matrix = DAffine3::from_translation(matrix.translation);
        } else if matches!(form, Form::Round(_)) {
            // It was fitted to the scaled box, and stays round.
            let axes = matrix.matrix3 * glam::DMat3::from_diagonal(self.world_scale(entity).signum());
            let y = axes.y_axis.try_normalize()?;
            let z = axes.x_axis.cross(y).try_normalize()?;
            matrix = DAffine3::from_cols(y.cross(z), y, z, matrix.translation);
        }
        Shape::new(form, matrix)
    }

    /// The entity's scale, times that of all that carries it. The signs are its own.
    pub fn world_scale(&mut self, entity: EntityRef) -> DVec3 {
        let own = self.entities[entity].transform().scale;
        // A root's scale is exact, where the lengths of its turned axes would waver as it turns.
        if self.entities[entity].parent().is_none() {
            return own;
        }
        let axes = self.matrix(entity).matrix3.as_dmat3();
        DVec3::from([0, 1, 2].map(|axis| axes.col(axis).length())) * own.signum()
    }

    fn is_upright_capsule(&self, entity: EntityRef) -> bool {
        self.entities[entity].collider() == Collider::Capsule && self.entities[entity].has_tag(CHARACTER)
    }

    /// The largest upright capsule in the entity's box, scaled but not turned, and where its centre is in the world.
    pub(super) fn capsule_of(&mut self, entity: EntityRef) -> (Capsule, DVec3) {
        let (capsule, center) = self.upright_capsule(entity);
        (capsule, self.world_position(entity) + center)
    }

    /// The radius and the height of that.
    pub fn capsule_size(&mut self, entity: EntityRef) -> (f64, f64) {
        let capsule = self.upright_capsule(entity).0;
        (capsule.radius, 2.0 * capsule.half_height)
    }

    fn upright_capsule(&mut self, entity: EntityRef) -> (Capsule, DVec3) {
        let Aabb { min, max } = self.local_box(entity).unwrap_or(Aabb::around([Vec3::ZERO]));
        let scale = self.world_scale(entity);
        let (min, max) = (min.as_dvec3() * scale, max.as_dvec3() * scale);
        let half = ((max - min).abs() / 2.0).max(DVec3::splat(SMALLEST_WALKER));
        // A tail or a nose shifts a model's box, but the character still stands at its origin.
        let is_on_origin = self.entities[entity].hitbox().is_none() && self.is_upright_capsule(entity);
        let middle = if is_on_origin { DVec3::ZERO } else { min.midpoint(max) };
        // Nor is a person as wide as outstretched arms and a sword.
        let is_a_person = is_on_origin && self.rig(entity).is_ok_and(|rig| rig.humanoid.is_some());
        let radius = if is_a_person { half.min_element().min(half.y / 2.0) } else { half.min_element() };
        (Capsule { radius, half_height: half.y }, middle.with_y(min.y.min(max.y) + half.y))
    }

    fn form_of(&mut self, entity: EntityRef) -> Option<Form> {
        let (local, scale) = (self.local_box(entity)?, self.world_scale(entity));
        if self.is_upright_capsule(entity) {
            let (capsule, center) = self.upright_capsule(entity);
            return Some(Form::Round(Round { ends: capsule.axis(center), radius: capsule.radius }));
        }
        let (min, max) = (local.min.as_dvec3() * scale, local.max.as_dvec3() * scale);
        let (center, half) = (min.midpoint(max), (max - min).abs() / 2.0);
        let round = |axis: DVec3| {
            let radius = half.min_element();
            let reach = axis * (half.dot(axis) - radius);
            Form::Round(Round { ends: [center - reach, center + reach], radius })
        };
        let (body, meshes) = (&self.entities[entity], &mut self.solids.meshes);
        Some(match (body.collider(), &body.figure) {
            (Collider::Sphere, _) => round(DVec3::ZERO),
            (Collider::Capsule, _) if half.y >= half.max_element() => round(DVec3::Y),
            (Collider::Capsule, _) => round(DVec3::AXES[half.max_position()]),
            (Collider::Hull, Some(figure)) => meshes.hull(&figure.model).map_or(Form::Box(local), Form::Hull),
            // A mesh has no inside to weigh.
            (Collider::Mesh, Some(figure)) if body.body().is_some() => {
                meshes.hull(&figure.model).map_or(Form::Box(local), Form::Hull)
            }
            (Collider::Mesh, Some(figure)) => Form::Mesh(meshes.get_or_build(&figure.model)),
            (Collider::Box | Collider::Hull | Collider::Mesh, _) => Form::Box(local),
        })
    }
}
