//! The primitive shapes, as faces.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::Polygons;
use super::triangulate::signed_area;

/// Vertex 4x + 2y + z is at the low (0) or high (1) end of each axis.
pub fn cuboid(size: DVec3) -> Polygons {
    let side = |index: u32, bit: u32| if index & bit == 0 { -0.5 } else { 0.5 };
    let mut mesh = Polygons::new((0..8).map(|i| size * DVec3::new(side(i, 4), side(i, 2), side(i, 1))));
    for face in [[1u32, 5, 7, 3], [4, 0, 2, 6], [5, 4, 6, 7], [0, 1, 3, 2], [3, 7, 6, 2], [0, 4, 5, 1]] {
        mesh.add_face(face);
    }
    mesh
}

pub fn plane(size: DVec2) -> Polygons {
    let corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)];
    let mut mesh = Polygons::new(corners.map(|(x, z)| DVec3::new(x * size.x, 0.0, z * size.y)));
    mesh.add_face(0..4u32);
    mesh
}

/// The profile that [`lathe`] turns into a capped cylinder.
pub fn cylinder_profile(radius: f64, height: f64) -> Vec<DVec2> {
    [(0.0, -0.5), (radius, -0.5), (radius, 0.5), (0.0, 0.5)].map(|(r, y)| DVec2::new(r, y * height)).into()
}

/// The profile that [`lathe`] turns into a sphere.
pub fn sphere_profile(radius: f64, rings: u32) -> Vec<DVec2> {
    let point = |ring: u32| {
        let (sine, cosine) = libm::sincos(PI * f64::from(ring) / f64::from(rings));
        DVec2::new(if ring == rings { 0.0 } else { sine }, -cosine) * radius
    };
    (0..=rings).map(point).collect()
}

pub fn lathe_triangles(profile: &[DVec2], segments: u32) -> usize {
    let steps = profile.windows(2).filter(|step| step[0] != step[1]);
    steps.flatten().filter(|end| end.x > 0.0).count() * segments as usize
}

/// Turns a profile of (radius, height) about Y, starting at +Z.
pub fn lathe(profile: &[DVec2], segments: u32) -> Polygons {
    let mut profile = profile.to_vec();
    profile.dedup();
    let (Some(&first), Some(&last)) = (profile.first(), profile.last()) else { return Polygons::default() };
    let is_closed = first == last || first.x == 0.0 && last.x == 0.0;
    if is_closed && signed_area(&profile) < 0.0 {
        profile.reverse();
    }
    let turns: Vec<(f64, f64)> =
        (0..segments).map(|i| libm::sincos(TAU * f64::from(i) / f64::from(segments))).collect();
    let ring = |at: &DVec2| {
        turns.iter().map(|(sine, cosine)| DVec3::new(at.x * sine, at.y, at.x * cosine)).collect::<Vec<_>>()
    };
    let mut mesh = Polygons::new(profile.iter().flat_map(ring));
    let point = |step: usize, turn: u32| {
        let ring = if first == last && step == profile.len() - 1 { 0 } else { step };
        ring as u32 * segments + if profile[step].x == 0.0 { 0 } else { turn % segments }
    };
    for step in 1..profile.len() {
        for turn in 0..segments {
            mesh.add_face([point(step - 1, turn), point(step - 1, turn + 1), point(step, turn + 1), point(step, turn)]);
        }
    }
    mesh
}

/// Of n points, point i is vertex i at the front (+Z) and vertex n + i at the back.
pub fn extrude(profile: &[DVec2], depth: f64) -> Polygons {
    let count = profile.len() as u32;
    let layer = |z: f64| profile.iter().map(move |point| point.extend(z));
    let mut mesh = Polygons::new(layer(depth / 2.0).chain(layer(-depth / 2.0)));
    let mut outline: Vec<u32> = (0..count).collect();
    outline.dedup_by_key(|point| profile[*point as usize]);
    if outline.len() > 1 && profile.first() == profile.last() {
        outline.pop();
    }
    if signed_area(profile) < 0.0 {
        outline.reverse();
    }
    mesh.add_face(outline.iter().copied());
    mesh.add_face(outline.iter().rev().map(|point| point + count));
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        mesh.add_face([to, from, from + count, to + count]);
    }
    mesh
}
