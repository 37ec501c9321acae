//! Texture coordinates from a part's shape. One unit is one metre, and v runs down.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::Polygons;
use super::triangulate::area_vector;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapping {
    /// Each face as seen from the nearest of the six sides.
    Box,
    /// All faces as seen along the part's thinnest axis.
    Planar,
    Cylindrical,
    Spherical,
}

/// A face whose normal is this close to Y is a lid, which a cylindrical mapping would smear.
const LID: f64 = 0.95;

/// Gives each corner its uv, measured on the part at `scale`.
pub fn map(mesh: &mut Polygons, mapping: Mapping, scale: DVec3) {
    let used = || (0..mesh.corners.len()).map(|corner| mesh.position(corner) * scale);
    let (min, max) = (used().fold(DVec3::INFINITY, DVec3::min), used().fold(DVec3::NEG_INFINITY, DVec3::max));
    let (center, half) = (min.midpoint(max), (max - min) / 2.0);
    // Turned shapes with an odd number of sides are off the middle of their bounds, but still round Y.
    let holds_axis = min.x < 0.0 && max.x > 0.0 && min.z < 0.0 && max.z > 0.0;
    let hub = if holds_axis { center * DVec3::Y } else { center };
    let girth = used().map(|point| (point - hub).with_y(0.0).length()).fold(0.0, f64::max);
    let radius = used().map(|point| point.distance(hub)).fold(0.0, f64::max);
    let thinnest = [DVec3::Y, DVec3::Z, DVec3::X].into_iter().min_by(|a, b| a.dot(half).total_cmp(&b.dot(half)));

    for face in 0..mesh.face_count() {
        let outline: SmallVec<[DVec3; 4]> = mesh.outline(mesh.face(face)).iter().map(|&point| point * scale).collect();
        let normal = area_vector(&outline).normalize_or_zero();
        let middle = outline.iter().sum::<DVec3>() / outline.len() as f64;
        for (corner, point) in mesh.face(face).zip(outline) {
            let round = || longitude(point - hub, middle - hub);
            let uv = match mapping {
                Mapping::Planar => from_side(point - center, thinnest.unwrap_or(DVec3::Y), half),
                Mapping::Cylindrical if normal.y.abs() < LID => DVec2::new(round() * girth, max.y - point.y),
                Mapping::Box | Mapping::Cylindrical => from_side(point - center, normal, half),
                Mapping::Spherical => DVec2::new(round(), super::shade::angle_between(DVec3::Y, point - hub)) * radius,
            };
            mesh.corners[corner].uv = uv.as_vec2();
        }
    }
}

/// From the top left corner of the side of the bounds that `normal` points to. Seen from above, -Z is up.
fn from_side(point: DVec3, normal: DVec3, half: DVec3) -> DVec2 {
    let size = normal.abs() + DVec3::new(0.0, 1e-9, 2e-9);
    let (right, down) = match size.max_position() {
        0 => (DVec3::NEG_Z * normal.x.signum(), DVec3::NEG_Y),
        1 => (DVec3::X, DVec3::Z * normal.y.signum()),
        _ => (DVec3::X * normal.z.signum(), DVec3::NEG_Y),
    };
    DVec2::new(point.dot(right) + half.dot(right.abs()), point.dot(down) + half.dot(down.abs()))
}

/// Radians round Y from the back, on the same side of that seam as the face's `middle`.
fn longitude(point: DVec3, middle: DVec3) -> f64 {
    let angle = |point: DVec3| libm::atan2(point.x, point.z) + PI;
    let is_pole = point.x == 0.0 && point.z == 0.0;
    if is_pole { angle(middle) } else { angle(point) + TAU * ((angle(middle) - angle(point)) / TAU).round() }
}
