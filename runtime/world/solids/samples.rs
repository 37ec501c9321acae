//! Shapes for tests to walk on and shoot at.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::shape::{Form, Shape};
use super::triangle_mesh::TriangleMesh;
use crate::mesh::Aabb;

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + rng.f64() * (high - low)
}

pub fn point(rng: &mut Rng, reach: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| between(rng, -reach, reach)))
}

pub fn block(min: [f32; 3], max: [f32; 3]) -> Shape {
    placed(min, max, DAffine3::IDENTITY)
}

pub fn placed(min: [f32; 3], max: [f32; 3], matrix: DAffine3) -> Shape {
    Shape::new(Form::Box(Aabb::new(min.into(), max.into())), matrix).unwrap()
}

/// Moved, turned, and scaled unevenly, sometimes through a mirror.
pub fn any_matrix(rng: &mut Rng, reach: f64) -> DAffine3 {
    let scale = DVec3::from([(); 3].map(|()| between(rng, 0.05, 2.0) * if rng.u8(..5) == 0 { -1.0 } else { 1.0 }));
    DAffine3::from_scale_rotation_translation(scale, DQuat::from_scaled_axis(point(rng, 3.0)), point(rng, reach))
}

pub fn mesh(triangles: Vec<[Vec3; 3]>, matrix: DAffine3) -> Shape {
    Shape::new(Form::Mesh(Arc::new(TriangleMesh::new(triangles))), matrix).unwrap()
}

pub fn triangles_of(shape: &Shape) -> Vec<[Vec3; 3]> {
    let mut triangles = Vec::new();
    shape.triangles_within(shape.bounds(), |triangle| triangles.push(triangle.corners.map(|c| c.as_vec3())));
    triangles
}

/// Ground from -`reach` to `reach` in x and z, in cells of one metre.
pub fn terrain(reach: i32, height: impl Fn(f32, f32) -> f32) -> Shape {
    let corner = |x: i32, z: i32| Vec3::new(x as f32, height(x as f32, z as f32), z as f32);
    let cells = (-reach..reach).flat_map(|x| (-reach..reach).map(move |z| (x, z)));
    let halves = cells.flat_map(|(x, z)| {
        [[corner(x, z), corner(x, z + 1), corner(x + 1, z)], [corner(x + 1, z), corner(x, z + 1), corner(x + 1, z + 1)]]
    });
    mesh(halves.collect(), DAffine3::IDENTITY)
}
