//! Properties of random polygons and solids, and volumes worked out by hand.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3, Vec3};

use super::triangulate::triangulate;
use super::*;

fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

fn any_placement(random: &mut Rng) -> DAffine3 {
    let [a, b, c, x, y, z] = std::array::from_fn(|_| between(random, -PI, PI));
    DAffine3::from_rotation_translation(DQuat::from_euler(glam::EulerRot::YXZ, a, b, c), DVec3::new(x, y, z))
}

/// Counter-clockwise, and often concave.
fn star(random: &mut Rng, count: usize) -> Vec<DVec2> {
    let corner = |step: usize| {
        DVec2::from_angle(TAU * (step as f64 + between(random, 0.0, 0.4)) / count as f64) * between(random, 0.4, 1.0)
    };
    (0..count).map(corner).collect()
}

/// Random points, with crossing edges undone until none is left: as winding as a polygon gets.
fn tangle(random: &mut Rng, count: usize) -> Vec<DVec2> {
    let mut points: Vec<DVec2> = (0..count).map(|_| DVec2::new(random.f64(), random.f64())).collect();
    let splits = |a: DVec2, b: DVec2, c: DVec2, d: DVec2| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    let pairs = || (0..count).flat_map(|first| (first + 2..count).map(move |second| (first, second)));
    while let Some((first, second)) = pairs().find(|&(first, second)| {
        let [a, b, c, d] = [first, first + 1, second, second + 1].map(|corner| points[corner % count]);
        splits(a, b, c, d) && splits(c, d, a, b)
    }) {
        points[first + 1..=second].reverse();
    }
    points
}

/// Columns of whole heights, with a corner at every unit: most corners are in a line.
fn skyline(random: &mut Rng, count: usize) -> Vec<DVec2> {
    let mut points: Vec<DVec2> = (0..=count).map(|x| DVec2::new(x as f64, 0.0)).collect();
    for x in (0..count).rev() {
        let height = f64::from(random.u8(1..4));
        points.extend([DVec2::new(x as f64 + 1.0, height), DVec2::new(x as f64, height)]);
    }
    points.dedup();
    points
}

fn shoelace(outline: &[DVec2]) -> f64 {
    outline.iter().zip(outline.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b) / 2.0).sum()
}

#[test]
fn any_simple_polygon_in_any_plane_is_covered_exactly() {
    for seed in 0..900 {
        let random = &mut Rng::with_seed(seed);
        let count = random.usize(3..24);
        let mut flat = [star, tangle, skyline][seed as usize % 3](random, count);
        flat.rotate_left(random.usize(..count));
        let (placement, area) = (any_placement(random), shoelace(&flat));
        let outline: Vec<DVec3> = flat.iter().map(|point| placement.transform_point3(point.extend(0.0))).collect();
        assert!(!crosses_itself(&outline), "seed {seed}");

        let triangles = triangulate(&outline);
        let areas = || triangles.iter().map(|corners| shoelace(&corners.map(|corner| flat[corner])) * area.signum());
        assert_eq!(triangles.len(), flat.len() - 2, "seed {seed}");
        assert!(areas().all(|area| area > 0.0), "seed {seed}: a triangle is flat, or faces the other way");
        assert!((areas().sum::<f64>() - area.abs()).abs() < 1e-9, "seed {seed}");
    }
}

/// A ring, as one outline with a slit from its rim to its hole.
fn keyhole(random: &mut Rng, count: usize) -> Vec<DVec2> {
    let hole = between(random, 0.1, 0.4);
    let rim = (0..=count).map(|step| DVec2::from_angle(TAU * (step % count) as f64 / count as f64));
    rim.clone().chain(rim.rev().map(|point| point * hole)).collect()
}

/// Triangles that all face up, and whose free edges are the outline, cover it exactly.
#[track_caller]
fn assert_covers(flat: &[DVec2], triangles: &[[usize; 3]], seed: u64) {
    let sides = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let sides: std::collections::BTreeSet<_> = sides.collect();
    let free = sides.iter().copied().filter(|&(a, b)| !sides.contains(&(b, a)));
    assert!(free.eq((0..flat.len()).map(|corner| (corner, (corner + 1) % flat.len()))), "seed {seed}");
    assert_eq!(triangles.len(), flat.len() - 2, "seed {seed}");
    assert!(triangles.iter().all(|corners| shoelace(&corners.map(|at| flat[at])) > -1e-12), "seed {seed}");
}

#[test]
fn the_sweep_covers_any_outline_that_does_not_cross_itself() {
    for seed in 0..2000 {
        let random = &mut Rng::with_seed(seed);
        let count = random.usize(3..30);
        let mut flat = [star, tangle, skyline, keyhole][seed as usize % 4](random, count);
        flat.rotate_left(random.usize(..count));
        if shoelace(&flat) < 0.0 {
            flat.reverse();
        }
        let turn =
            [DVec2::X, DVec2::Y, DVec2::from_angle(PI / 2.0), DVec2::from_angle(random.f64())][random.usize(..4)];
        flat.iter_mut().for_each(|point| *point = turn.rotate(*point));
        let triangles = monotone::triangulate(&flat).unwrap_or_else(|| panic!("seed {seed}"));
        assert_covers(&flat, &triangles, seed);
    }
}

#[test]
fn a_long_outline_is_covered_unless_it_crosses_itself() {
    for seed in 0..9 {
        let random = &mut Rng::with_seed(seed);
        let (flat, placement) = ([star, skyline, keyhole][seed as usize % 3](random, 1200), any_placement(random));
        let mut outline: Vec<DVec3> = flat.iter().map(|point| placement.transform_point3(point.extend(0.0))).collect();
        assert!(!crosses_itself(&outline), "seed {seed}");
        assert_covers(&flat, &triangulate(&outline), seed);
        random.shuffle(&mut outline);
        assert!(crosses_itself(&outline), "seed {seed}");
        assert_eq!(triangulate(&outline).len(), outline.len() - 2, "seed {seed}");
    }
}

#[test]
fn a_convex_polygon_with_two_corners_exchanged_crosses_itself() {
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let (count, placement) = (random.usize(4..12), any_placement(random));
        let corner = |step: usize| DVec2::from_angle(TAU * step as f64 / count as f64).extend(0.0);
        let mut outline: Vec<DVec3> = (0..count).map(|step| placement.transform_point3(corner(step))).collect();
        let first = random.usize(..count);
        outline.swap(first, (first + 1) % count);
        assert!(crosses_itself(&outline), "seed {seed}");
    }
}

/// A prism, a warped box, a lumpy ball, a ring or a pyramid.
fn any_solid(random: &mut Rng) -> Polygons {
    let (sides, kind) = (random.u32(3..9), random.u8(..5));
    let mut solid = match kind {
        0 => shapes::extrude(&star(random, sides as usize + 2), between(random, 0.2, 1.5)),
        1 => shapes::cuboid(DVec3::from(std::array::from_fn(|_| between(random, 0.5, 2.0)))),
        2 => shapes::lathe(&shapes::sphere_profile(1.0, random.u32(2..5)), sides),
        3 => shapes::lathe(&[(0.5, 0.0), (1.2, 0.0), (1.0, 0.6), (0.6, 0.5), (0.5, 0.0)].map(DVec2::from), sides),
        _ => shapes::lathe(&[(0.0, 0.0), (1.0, 0.0), (0.0, between(random, 0.5, 2.0))].map(DVec2::from), sides),
    };
    for point in solid.points.iter_mut().filter(|_| matches!(kind, 1 | 2)) {
        point.position *= between(random, 0.85, 1.15);
    }
    let mut marks = std::collections::BTreeMap::new();
    for (corner, next) in solid.edges().collect::<Vec<_>>() {
        let mut weight = || [0.0, 0.0, 1.0, random.f32()][random.usize(..4)];
        let fresh = Marks { crease: weight(), bevel: weight(), ..Marks::default() };
        let key = edge_key(solid.corners[corner].point, solid.corners[next].point);
        solid.corners[corner].edge = *marks.entry(key).or_insert(fresh);
    }
    solid
}

fn finished(mut mesh: Polygons, levels: u32, cut: Option<Bevel>, placement: DAffine3) -> Surface {
    (0..levels).for_each(|_| mesh = subdivide(&mesh));
    shade(&mut mesh, placement.matrix3, 30.0);
    Surface::new(&cut.map(|cut| bevel(&mesh, cut, usize::MAX).unwrap()).unwrap_or(mesh), placement)
}

/// Checks on the way that it is closed and has normals.
#[track_caller]
fn volume(surface: &Surface, case: impl std::fmt::Debug) -> f64 {
    let positions: Vec<Vec3> = surface.vertices.iter().map(|vertex| vertex.position).collect();
    let is_sound =
        |vertex: &Vertex| vertex.position.is_finite() && vertex.normal.is_normalized() && vertex.uv.is_finite();
    assert!(surface.vertices.iter().all(is_sound), "{case:?}");
    assert_eq!(seal(&positions, &surface.triangles), Seal::Closed, "{case:?}");
    signed_volume(&positions, &surface.triangles)
}

#[test]
fn subdivided_solids_stay_closed_outward_and_within_their_cage() {
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let (solid, levels) = (any_solid(random), random.u32(1..4));
        let cage = Aabb::around(solid.points.iter().map(|point| point.position.as_vec3()));
        let surface = finished(solid.clone(), levels, None, DAffine3::IDENTITY);
        assert_eq!(surface.triangles.len(), subdivided_triangles(&solid, levels), "seed {seed}");
        assert!(volume(&surface, seed) > 0.0, "seed {seed}");
        assert!(surface.vertices.iter().all(|vertex| cage.nearest(vertex.position).distance(vertex.position) < 1e-6));
    }
}

#[test]
fn bevelled_solids_stay_closed_and_outward_at_any_width_and_handedness() {
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let (solid, levels) = (any_solid(random), random.u32(..3));
        let width = [0.005, 0.05, 0.3, 5.0][random.usize(..4)];
        let angle_deg = random.bool().then(|| between(random, 10.0, 80.0));
        let cut = Bevel { width, segments: random.usize(1..5), angle_deg };
        let mirror =
            DAffine3::from_mat3(DMat3::from_diagonal(DVec3::new(if random.bool() { -1.0 } else { 1.0 }, 1.0, 1.0)));
        let placement = any_placement(random) * mirror;
        let [plain, bevelled] =
            [None, Some(cut)].map(|cut| volume(&finished(solid.clone(), levels, cut, placement), seed));
        let slack = if width < 0.1 { 0.3 } else { 0.95 };
        assert!((bevelled / plain - 1.0).abs() < slack, "seed {seed}, {cut:?}: {bevelled} of {plain}");
    }
}

#[test]
fn a_bevel_only_takes_from_a_convex_prism() {
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let sides = random.u32(3..9);
        let outline: Vec<DVec2> =
            (0..sides).map(|step| DVec2::from_angle(TAU * f64::from(step) / f64::from(sides))).collect();
        let (depth, width) = (between(random, 0.1, 2.0), between(random, 0.02, 1.0));
        let cut = Bevel { width, segments: random.usize(1..6), angle_deg: Some(30.0) };
        let surface = finished(shapes::extrude(&outline, depth), 0, Some(cut), DAffine3::IDENTITY);
        assert!(volume(&surface, seed) < shoelace(&outline) * depth, "seed {seed}");
        for corners in surface.triangles.iter().map(|triangle| triangle.map(|index| surface.vertices[index as usize])) {
            let [a, b, c] = corners.map(|corner| corner.position);
            assert!((b - a).cross(c - a).dot(a) > -1e-7, "seed {seed}: a triangle faces the middle");
            assert!(corners.iter().all(|corner| corner.normal.dot(corner.position) > 0.0), "seed {seed}");
            assert!(a.z.abs() <= depth as f32 / 2.0 + 1e-3 && a.truncate().length() <= 1.001, "seed {seed}");
        }
    }
}

#[test]
fn bevelled_boxes_have_the_volumes_that_arithmetic_gives() {
    let (size, width) = (DVec3::new(1.0, 2.0, 3.0), 0.2);
    let core = size - 2.0 * width;
    let slabs = core.element_product() + 2.0 * width * (core.x * core.y + core.y * core.z + core.z * core.x);
    let measured = |segments| {
        let cut = Bevel { width, segments, angle_deg: Some(30.0) };
        volume(&finished(shapes::cuboid(size), 0, Some(cut), DAffine3::IDENTITY), segments)
    };
    // Twelve triangular prisms and eight tetrahedra; or four quarters of three cylinders, and a ball.
    let chamfered = slabs + 2.0 * width.powi(2) * core.element_sum() + 8.0 * width.powi(3) / 6.0;
    let rounded = slabs + PI * width.powi(2) * core.element_sum() + 4.0 / 3.0 * PI * width.powi(3);
    assert!((measured(1) - chamfered).abs() < 1e-5);
    assert!((measured(32) - rounded).abs() < 1e-3);
}

#[test]
fn a_cube_s_corner_moves_as_catmull_and_clark_say() {
    // (F + 2R + (n − 3)P) / n, with n = 3: the faces' centres average 1/3, and the edges' middles 2/3.
    let finer = subdivide(&shapes::cuboid(DVec3::splat(2.0)));
    assert!(finer.points[7].position.abs_diff_eq(DVec3::splat(5.0 / 9.0), 1e-12));
}

#[test]
fn weights_sum_to_one_through_subdivision_and_bevel() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let mut solid = any_solid(random);
        solid.points.iter_mut().for_each(|point| point.weights.push((random.u16(..7), 1.0)));
        let cut = Bevel { width: 0.05, segments: 2, angle_deg: None };
        for vertex in finished(solid, 2, Some(cut), DAffine3::IDENTITY).vertices {
            assert!((vertex.influences().map(|(_, weight)| weight).sum::<f32>() - 1.0).abs() < 1e-5, "seed {seed}");
        }
    }
}
