//! A convex hull as a shape with a mass.

use std::collections::BTreeMap;

use glam::{DMat3, DQuat, DVec3, Vec3};
use rapier3d::prelude::{ConvexPolyhedron, MassProperties, SharedShape};

use super::{from_vector, to_pose, to_vector};

/// `None` if the faces don't close.
pub fn hull_shape(faces: &[[Vec3; 3]]) -> Option<SharedShape> {
    let (mut points, mut known) = (Vec::new(), BTreeMap::new());
    let mut index = |corner: Vec3| {
        *known.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
            points.push(to_vector(corner));
            points.len() as u32 - 1
        })
    };
    let faces: Vec<[u32; 3]> = faces.iter().map(|face| face.map(&mut index)).collect();
    SharedShape::convex_mesh(points, &faces)
}

/// Parry would find the axes of inertia with the system's `acos`, and runs would differ between systems.
pub fn hull_mass(hull: &ConvexPolyhedron, mass: f32) -> MassProperties {
    let (points, faces) = hull.to_trimesh();
    let inside = from_vector(points[0]).as_dvec3();
    let outer = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
    // Sums over the tetrahedra between one point and each face.
    let (mut volume, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
    for face in faces {
        let [a, b, c] = face.map(|corner| from_vector(points[corner as usize]).as_dvec3() - inside);
        let own = a.dot(b.cross(c)) / 6.0;
        volume += own;
        first += (a + b + c) * (own / 4.0);
        second += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (own / 20.0);
    }
    let center = first / volume;
    let (axes, spread) = diagonalize(second * (1.0 / volume) - outer(center));
    let inertia = (spread.element_sum() - spread) * f64::from(mass);
    let frame = to_pose((inside + center).as_vec3(), axes.as_quat());
    MassProperties::with_principal_inertia_frame(frame.translation, mass, to_vector(inertia.as_vec3()), frame.rotation)
}

/// The eigenvectors, as a rotation, and the eigenvalues of a symmetric matrix, by Jacobi's method.
fn diagonalize(mut matrix: DMat3) -> (DQuat, DVec3) {
    let mut axes = DQuat::IDENTITY;
    for axis in (0..3).cycle().take(24) {
        let (p, q) = ((axis + 1) % 3, (axis + 2) % 3);
        let angle = libm::atan(2.0 * matrix.col(p)[q] / (matrix.col(p)[p] - matrix.col(q)[q])) / 2.0;
        let turn = DQuat::from_axis_angle(DVec3::AXES[axis], if angle.is_nan() { 0.0 } else { angle });
        matrix = DMat3::from_quat(turn).transpose() * matrix * DMat3::from_quat(turn);
        axes *= turn;
    }
    (axes.normalize(), DVec3::from([0, 1, 2].map(|axis| matrix.col(axis)[axis])))
}

#[cfg(test)]
mod tests {
    use rapier3d::prelude::{Shape, Vector};

    use super::*;

    #[test]
    fn the_mass_of_a_hull_is_what_parry_finds() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..50 {
            let points = [(); 9].map(|()| Vector::from([1.0, 2.0, 3.0].map(|size| 4.0 + size * rng.f32())));
            let hull = ConvexPolyhedron::from_convex_hull(&points).unwrap();
            let want = hull.mass_properties(1.0);
            let got = hull_mass(&hull, want.mass());
            assert!(got.local_com.abs_diff_eq(want.local_com, 1e-4));
            assert!(got.reconstruct_inertia_matrix().abs_diff_eq(want.reconstruct_inertia_matrix(), 1e-3));
        }
    }
}
