//! One solid in the world: a box, sphere, capsule, hull or triangle mesh, moved, turned and scaled.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use smallvec::SmallVec;

use super::geometry::{Ray, Triangle, bounds_of};
use super::round::{Round, Surface, TO_ENCLOSE};
use super::triangle_mesh::TriangleMesh;
use crate::mesh::Aabb;

/// A box's faces as corners of [`Aabb::corners`], counter-clockwise from outside.
const BOX_FACES: [[usize; 4]; 6] = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
/// A ray that starts this little inside a box's face still hits it: boxes are stored in single precision.
pub(super) const ON_SURFACE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub distance: f64,
    /// Of unit length, on the side that the ray came from.
    pub normal: DVec3,
}

#[derive(Clone, Debug)]
pub enum Form {
    Box(Aabb),
    /// Its shape's matrix does not scale.
    Round(Round),
    /// Closed and convex.
    Hull(Arc<TriangleMesh>),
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
            Form::Round(round) => round.bounds(),
            Form::Hull(mesh) | Form::Mesh(mesh) => mesh.bounds,
        }
    }

    fn corners(&self) -> [DVec3; 8] {
        self.local_bounds().corners().map(|corner| self.to_world.transform_point3(corner.into()))
    }

    pub fn bounds(&self) -> Aabb {
        self.round().map_or_else(|| bounds_of(self.corners(), 0.0), |round| round.bounds())
    }

    /// The sphere or capsule that it is, in the world.
    pub fn round(&self) -> Option<Round> {
        if let Form::Round(round) = &self.form { Some(round.moved(self.to_world)) } else { None }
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

    /// A ray that starts inside a convex solid leaves it without a hit. A mesh's triangles are hit from either side.
    pub fn ray_hit(&self, ray: &Ray, reach: f64) -> Option<Hit> {
        let local = self.local_ray(ray);
        let hit = match &self.form {
            Form::Box(bounds) => {
                let span = local.through(*bounds).filter(|span| (-ON_SURFACE..=reach).contains(&span.enter))?;
                Hit { distance: span.enter.max(0.0), normal: DVec3::AXES[span.axis] }
            }
            Form::Round(round) => round.ray_hit(&local).filter(|hit| hit.distance <= reach)?,
            Form::Hull(mesh) => mesh.ray_hit(&local, reach, |face| face.normal.dot(local.direction) < 0.0)?,
            Form::Mesh(mesh) => mesh.ray_hit(&local, reach, |_| true)?,
        };
        let normal = self.world_normal(hit.normal);
        // Adding zero turns -0 into 0, which a cart would otherwise print.
        Some(Hit { distance: hit.distance + 0.0, normal: normal * -normal.dot(ray.direction).signum() + 0.0 })
    }

    /// Where a ball that goes along a ray of unit direction first touches the solid. The distance is its centre's.
    /// One that overlaps it already is only stopped from going deeper, unless its centre is inside a convex solid.
    pub fn ball_hit(&self, ray: &Ray, mut radius: f64, mut reach: f64) -> Option<Hit> {
        if self.is_convex() && self.contains(ray.origin) {
            return None;
        }
        let mut overlap = None;
        self.surfaces_within(bounds_of([ray.origin], radius), |surface| {
            let (normal, _, distance) = surface.nearest([ray.origin; 2]);
            if distance < radius {
                (radius, overlap) = (distance, Some(normal));
            }
        });
        if let Some(normal) = overlap.filter(|normal| normal.dot(ray.direction) < -ON_SURFACE) {
            return Some(Hit { distance: 0.0, normal: normal + 0.0 });
        }
        let mut first = None;
        let limit = reach;
        let mut meet = |surface: Option<Surface>| {
            if let Some(hit) = surface.and_then(|it| it.ball_hit(ray, radius)).filter(|hit| hit.distance <= reach) {
                (reach, first) = (hit.distance, Some(Hit { distance: hit.distance + 0.0, normal: hit.normal + 0.0 }));
            }
            reach
        };
        match &self.form {
            Form::Hull(mesh) | Form::Mesh(mesh) => {
                let (local, rows) = (self.local_ray(ray), self.to_local.matrix3.transpose());
                let pad = (DVec3::from([0, 1, 2].map(|axis| rows.col(axis).length())) * radius).as_vec3();
                let entry = |bounds: Aabb| local.entry(Aabb::new(bounds.min - pad, bounds.max + pad));
                let face = |index| Triangle::new(self.in_world(mesh, index)).map(Surface::Flat);
                mesh.tree.nearest_first(entry, limit, |index| meet(face(index)));
            }
            _ => self.surfaces_within(self.bounds(), |surface| _ = meet(Some(surface))),
        }
        first
    }

    fn in_world(&self, mesh: &TriangleMesh, triangle: u32) -> [DVec3; 3] {
        mesh.triangles()[triangle as usize].map(|corner| self.to_world.transform_point3(corner.into()))
    }

    /// Whether the point is inside the solid, which for a mesh is inside a closed part.
    pub fn contains(&self, point: DVec3) -> bool {
        let (origin, bounds) = (self.to_local.transform_point3(point), self.local_bounds());
        let is_in_bounds = origin.cmpge(bounds.min.into()).all() && origin.cmple(bounds.max.into()).all();
        match &self.form {
            Form::Round(round) => round.offset_of(origin).length() <= round.radius,
            Form::Hull(mesh) | Form::Mesh(mesh) if is_in_bounds => mesh.encloses(origin),
            _ => is_in_bounds,
        }
    }

    /// Visits the pieces of the surface, in the world, that may lie in `region`.
    pub fn surfaces_within(&self, region: Aabb, mut visit: impl FnMut(Surface)) {
        match self.round() {
            Some(round) if round.bounds().overlaps(region) => visit(Surface::Round(round)),
            Some(_) => {}
            None => self.triangles_within(region, |triangle| visit(Surface::Flat(triangle))),
        }
    }

    /// Visits the triangles of the surface, in the world, that may lie in `region`. A round solid is cut into facets.
    pub fn triangles_within(&self, region: Aabb, mut visit: impl FnMut(Triangle)) {
        let is_mirrored = self.to_world.matrix3.determinant() < 0.0;
        let mut offer = |[a, b, c]: [DVec3; 3]| {
            if bounds_of([a, b, c], 0.0).overlaps(region) {
                Triangle::new(if is_mirrored { [a, c, b] } else { [a, b, c] }).map(&mut visit);
            }
        };
        let mut offer_halves = |[a, b, c, d]: [DVec3; 4]| {
            offer([a, b, c]);
            offer([a, c, d]);
        };
        match &self.form {
            Form::Box(_) => {
                let corners = self.corners();
                BOX_FACES.into_iter().for_each(|face| offer_halves(face.map(|corner| corners[corner])));
            }
            Form::Round(round) => round.moved(self.to_world).facets().for_each(offer_halves),
            Form::Hull(mesh) | Form::Mesh(mesh) => {
                let local =
                    bounds_of(region.corners().map(|corner| self.to_local.transform_point3(corner.into())), 0.0);
                mesh.tree.within(local, |index| offer(self.in_world(mesh, index)));
            }
        }
    }

    /// Visits the convex parts whose boxes in the world pass a test, until `visit` says false. Each triangle of a mesh
    /// is a part, and any other solid is one. The test is given a centre and half a size.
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
            Form::Round(round) => {
                let around = Round { radius: round.radius * TO_ENCLOSE, ..round.moved(self.to_world) };
                around.facets().flat_map(|[a, b, c, _]| [[a, b], [b, c]]).collect()
            }
            Form::Hull(mesh) => {
                let faces = (0..mesh.triangles().len() as u32).map(|face| self.in_world(mesh, face));
                faces.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).collect()
            }
            Form::Mesh(mesh) => {
                let [a, b, c] = self.in_world(mesh, part);
                SmallVec::from_slice(&[[a, b], [b, c], [c, a]])
            }
        }
    }

    /// Whether any of the solid is nearer than `radius` to the segment, or the segment itself meets it.
    pub fn touches_capsule(&self, ends: [DVec3; 2], radius: f64) -> bool {
        let mut touches = self.contains(ends[0]);
        self.surfaces_within(bounds_of(ends, radius), |surface| {
            touches = touches || surface.nearest(ends).2 < (radius - ON_SURFACE).max(1e-9);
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
                Form::Round(round) => {
                    let ends = round.moved(self.to_world).ends.map(|end| (end - point).dot(direction));
                    ends[0].max(ends[1]) + round.radius
                }
                Form::Hull(mesh) | Form::Mesh(mesh) => {
                    let ray = self.local_ray(&Ray { origin: point, direction });
                    mesh.ray_hit(&ray, f64::MAX, |triangle| triangle.normal.dot(ray.direction) > 0.0)?.distance
                }
            };
            Some((direction, distance))
        })
    }

    pub fn is_convex(&self) -> bool {
        !matches!(self.form, Form::Mesh(_))
    }
}
