//! One solid in the world: a box or a triangle mesh, moved, turned and scaled.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use smallvec::SmallVec;

use super::geometry::{Ray, Triangle, bounds_of};
use super::tree::Tree;
use crate::mesh::Aabb;

/// A box's faces as corners of [`Aabb::corners`], counter-clockwise from outside.
const BOX_FACES: [[usize; 4]; 6] = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
/// A ray that starts this little inside a box's face still hits it: boxes are stored in single precision.
const ON_SURFACE: f64 = 1e-6;
/// A line that no modeller's edges lie along.
const ASKEW: DVec3 = DVec3::new(0.137_251_9, 0.968_431_7, 0.208_113_3);

/// A model's triangles at rest, in its own space, shared by every entity that is solid as that model.
#[derive(Debug)]
pub struct TriangleMesh {
    triangles: Vec<[Vec3; 3]>,
    tree: Tree,
    bounds: Aabb,
}

impl TriangleMesh {
    pub fn new(triangles: Vec<[Vec3; 3]>) -> TriangleMesh {
        let boxes = triangles.iter().map(|corners| bounds_of(corners.map(DVec3::from), 0.0));
        let tree = Tree::build((0..).zip(boxes)).0;
        TriangleMesh { bounds: Aabb::around(triangles.iter().flatten().copied()), triangles, tree }
    }

    fn triangle(&self, index: u32) -> Option<Triangle> {
        Triangle::new(self.triangles[index as usize].map(DVec3::from))
    }

    /// The nearest hit within `reach` on a triangle that `counts`.
    fn ray_hit(&self, ray: &Ray, mut reach: f64, counts: impl Fn(&Triangle) -> bool) -> Option<Hit> {
        let mut nearest = None;
        self.tree.along(ray, reach, |index| {
            if let Some(triangle) = self.triangle(index).filter(&counts)
                && let Some(distance) = triangle.ray_hit(ray).filter(|&distance| distance <= reach)
            {
                (reach, nearest) = (distance, Some(Hit { distance, normal: triangle.normal }));
            }
            reach
        });
        nearest
    }

    /// Whether the ray leaves more closed parts than it enters.
    fn is_left_by(&self, ray: &Ray) -> bool {
        let mut winding = 0.0;
        self.tree.along(ray, f64::MAX, |index| {
            let crossed = self.triangle(index).filter(|triangle| triangle.ray_hit(ray).is_some());
            winding += crossed.map_or(0.0, |triangle| triangle.normal.dot(ray.direction).signum());
            f64::MAX
        });
        winding > 0.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub distance: f64,
    /// Of unit length, on the side that the ray came from.
    pub normal: DVec3,
}

#[derive(Clone, Debug)]
pub enum Form {
    Box(Aabb),
    Mesh(Arc<TriangleMesh>),
}

#[derive(Clone, Debug)]
pub struct Shape {
    form: Form,
    to_world: DAffine3,
    to_local: DAffine3,
}

impl Shape {
    /// `None` for what can't be touched: an empty form, or one scaled to nothing or past all range.
    pub fn new(form: Form, to_world: DAffine3) -> Option<Shape> {
        let shape = Shape { form, to_world, to_local: to_world.inverse() };
        let is_in_range = |bounds: Aabb| bounds.min.abs().max(bounds.max.abs()).max_element() < 1e30;
        let is_placed = to_world.is_finite() && shape.to_local.is_finite();
        (is_placed && !shape.local_bounds().is_empty() && is_in_range(shape.bounds())).then_some(shape)
    }

    fn local_bounds(&self) -> Aabb {
        match &self.form {
            Form::Box(bounds) => *bounds,
            Form::Mesh(mesh) => mesh.bounds,
        }
    }

    fn corners(&self) -> [DVec3; 8] {
        self.local_bounds().corners().map(|corner| self.to_world.transform_point3(corner.into()))
    }

    pub fn bounds(&self) -> Aabb {
        bounds_of(self.corners(), 0.0)
    }

    fn local_ray(&self, ray: &Ray) -> Ray {
        Ray {
            origin: self.to_local.transform_point3(ray.origin),
            direction: self.to_local.transform_vector3(ray.direction),
        }
    }

    /// From the world into its own space.
    pub fn to_local(&self) -> DAffine3 {
        self.to_local
    }

    pub fn to_world(&self) -> DAffine3 {
        self.to_world
    }

    /// Whether it has the same place and size.
    pub fn lies_as(&self, other: &Shape) -> bool {
        self.to_world == other.to_world && self.local_bounds() == other.local_bounds()
    }

    pub fn world_normal(&self, local: DVec3) -> DVec3 {
        (self.to_local.matrix3.transpose() * local).normalize_or(DVec3::Y)
    }

    /// A ray that starts inside a box leaves it without a hit. Triangles are hit from either side.
    pub fn ray_hit(&self, ray: &Ray, reach: f64) -> Option<Hit> {
        let local = self.local_ray(ray);
        let hit = match &self.form {
            Form::Box(bounds) => {
                let span = local.through(*bounds).filter(|span| (-ON_SURFACE..=reach).contains(&span.enter))?;
                Hit { distance: span.enter.max(0.0), normal: DVec3::AXES[span.axis] }
            }
            Form::Mesh(mesh) => mesh.ray_hit(&local, reach, |_| true)?,
        };
        let normal = self.world_normal(hit.normal);
        // Adding zero turns -0 into 0, which a cart would otherwise print.
        Some(Hit { distance: hit.distance + 0.0, normal: normal * -normal.dot(ray.direction).signum() + 0.0 })
    }

    /// Whether the point is inside the box, or inside a closed part of the mesh.
    pub fn contains(&self, point: DVec3) -> bool {
        let (origin, bounds) = (self.to_local.transform_point3(point), self.local_bounds());
        let is_in_bounds = origin.cmpge(bounds.min.into()).all() && origin.cmple(bounds.max.into()).all();
        match &self.form {
            Form::Mesh(mesh) if is_in_bounds => {
                [ASKEW, -ASKEW].into_iter().all(|direction| mesh.is_left_by(&Ray { origin, direction }))
            }
            _ => is_in_bounds,
        }
    }

    /// Visits the triangles of the surface, in the world, that may lie in `region`.
    pub fn triangles_within(&self, region: Aabb, mut visit: impl FnMut(Triangle)) {
        let is_mirrored = self.to_world.matrix3.determinant() < 0.0;
        let mut offer = |[a, b, c]: [DVec3; 3]| {
            if bounds_of([a, b, c], 0.0).overlaps(region) {
                Triangle::new(if is_mirrored { [a, c, b] } else { [a, b, c] }).map(&mut visit);
            }
        };
        match &self.form {
            Form::Box(_) => {
                let corners = self.corners();
                for [a, b, c, d] in BOX_FACES.map(|face| face.map(|corner| corners[corner])) {
                    offer([a, b, c]);
                    offer([a, c, d]);
                }
            }
            Form::Mesh(mesh) => {
                let local =
                    bounds_of(region.corners().map(|corner| self.to_local.transform_point3(corner.into())), 0.0);
                mesh.tree.within(local, |index| {
                    offer(mesh.triangles[index as usize].map(|corner| self.to_world.transform_point3(corner.into())));
                });
            }
        }
    }

    /// Visits the convex parts whose boxes in the world pass a test, until `visit` says false. A box is one part, and
    /// each triangle of a mesh is one. The test is given a centre and half a size.
    pub fn parts_where(&self, test: impl Fn(DVec3, DVec3) -> bool, mut visit: impl FnMut(u32) -> bool) -> bool {
        let Form::Mesh(mesh) = &self.form else { return visit(0) };
        let spread = self.to_world.matrix3.abs();
        let in_world = |centre, half| test(self.to_world.transform_point3(centre), spread * half);
        mesh.tree.all_where(in_world, visit)
    }

    /// The edges of one of the [`Shape::parts_where`], in the world.
    pub fn edges_of(&self, part: u32) -> SmallVec<[[DVec3; 2]; 12]> {
        match &self.form {
            Form::Box(_) => {
                let corners = self.corners();
                let along = |axis: usize| (0..8).filter(move |i| i & axis == 0).map(move |i| [i, i | axis]);
                [1, 2, 4].into_iter().flat_map(along).map(|edge| edge.map(|corner| corners[corner])).collect()
            }
            Form::Mesh(mesh) => {
                let [a, b, c] = mesh.triangles[part as usize].map(|at| self.to_world.transform_point3(at.into()));
                SmallVec::from_slice(&[[a, b], [b, c], [c, a]])
            }
        }
    }

    /// Whether any of the solid is nearer than `radius` to the segment, or the segment itself meets it.
    pub fn touches_capsule(&self, ends: [DVec3; 2], radius: f64) -> bool {
        let mut touches = self.contains(ends[0]);
        self.triangles_within(bounds_of(ends, radius), |triangle| {
            touches = touches || triangle.nearest(ends).offset().length() < (radius - ON_SURFACE).max(1e-9);
        });
        touches
    }

    /// Along each of its own six axes, the direction and how far from `point` the surface is left behind.
    pub fn ways_out(&self, point: DVec3) -> impl Iterator<Item = (DVec3, f64)> {
        DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).filter_map(move |axis| {
            let direction = self.world_normal(axis);
            let distance = match &self.form {
                Form::Box(bounds) => {
                    let corner = if axis.element_sum() > 0.0 { bounds.max } else { bounds.min };
                    (self.to_world.transform_point3(corner.into()) - point).dot(direction)
                }
                Form::Mesh(mesh) => {
                    let ray = self.local_ray(&Ray { origin: point, direction });
                    mesh.ray_hit(&ray, f64::MAX, |triangle| triangle.normal.dot(ray.direction) > 0.0)?.distance
                }
            };
            Some((direction, distance))
        })
    }

    pub fn is_box(&self) -> bool {
        matches!(self.form, Form::Box(_))
    }
}
