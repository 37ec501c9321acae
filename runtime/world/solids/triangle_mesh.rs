//! Triangles with a tree over them.

use glam::{DVec3, Vec3};

use super::geometry::{Ray, Triangle, bounds_of};
use super::hull::convex_hull;
use super::shape::Hit;
use super::tree::Tree;
use crate::mesh::Aabb;

/// A line that no modeller's edges lie along.
const ASKEW: DVec3 = DVec3::new(0.137_251_9, 0.968_431_7, 0.208_113_3);

/// A model's triangles at rest, in its own space, shared by every entity that is solid as that model.
#[derive(Debug)]
pub struct TriangleMesh {
    triangles: Vec<[Vec3; 3]>,
    pub(super) tree: Tree,
    pub(super) bounds: Aabb,
}

impl TriangleMesh {
    pub fn new(triangles: Vec<[Vec3; 3]>) -> TriangleMesh {
        let boxes = triangles.iter().map(|corners| bounds_of(corners.map(DVec3::from), 0.0));
        let tree = Tree::build((0..).zip(boxes)).0;
        TriangleMesh { bounds: Aabb::around(triangles.iter().flatten().copied()), triangles, tree }
    }

    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }

    /// The convex hull of its corners, unless they lie in a plane.
    pub fn hull(&self) -> Option<TriangleMesh> {
        convex_hull(self.triangles.as_flattened()).map(TriangleMesh::new)
    }

    /// Whether the point is inside a closed part.
    pub(super) fn encloses(&self, origin: DVec3) -> bool {
        [ASKEW, -ASKEW].into_iter().all(|direction| self.is_left_by(&Ray { origin, direction }))
    }

    fn triangle(&self, index: u32) -> Option<Triangle> {
        Triangle::new(self.triangles[index as usize].map(DVec3::from))
    }

    /// The nearest hit within `reach` on a triangle that `counts`.
    pub(super) fn ray_hit(&self, ray: &Ray, mut reach: f64, counts: impl Fn(&Triangle) -> bool) -> Option<Hit> {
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
