use fastrand::Rng;
use glam::{DAffine3, DVec3, dvec3};

use super::geometry::{Ray, Triangle, bounds_of};
use super::hull::convex_hull;
use super::round::Round;
use super::samples::{any_matrix, between, block, mesh, placed, point, terrain, triangles_of};
use super::shape::{Form, Shape};
use super::tree::Tree;

#[test]
fn the_nearest_points_beat_every_sampled_pair() {
    let mut rng = Rng::with_seed(1);
    for round in 0..300 {
        let triangle = Triangle::new([(); 3].map(|()| point(&mut rng, 2.0))).unwrap();
        let ([a, b, c], start) = (triangle.corners, point(&mut rng, 2.0));
        let ends = [start, [point(&mut rng, 2.0), start, start + b - a][round % 3]];
        let grid = || (0..=12).map(|step| f64::from(step) / 12.0);
        let on_triangle = grid().flat_map(|u| grid().map(move |v| a.lerp(b, u).lerp(c, v)));
        let gaps = on_triangle.flat_map(|p| grid().map(move |t| p.distance(ends[0].lerp(ends[1], t))));
        let (sampled, found) = (gaps.fold(f64::MAX, f64::min), triangle.nearest(ends).offset().length());
        assert!(found <= sampled + 1e-9 && found > sampled - 0.4, "round {round}: {found} and {sampled}");
    }
}

#[test]
fn a_tree_finds_what_a_scan_finds_through_any_changes() {
    let mut rng = Rng::with_seed(2);
    let any_box = |rng: &mut Rng| bounds_of([point(rng, 20.0)], between(rng, 0.1, 1.5).powi(4));
    let mut boxes: Vec<_> = (0..200).map(|_| Some(any_box(&mut rng))).collect();
    let (mut tree, leaves) = Tree::build((0..).zip(boxes.clone().into_iter().flatten()));
    let mut leaves: Vec<_> = leaves.into_iter().map(Some).collect();
    for _ in 0..2000 {
        let item = rng.usize(..boxes.len());
        leaves[item].take().into_iter().for_each(|leaf| tree.remove(leaf));
        boxes[item] = rng.bool().then(|| any_box(&mut rng));
        leaves[item] = boxes[item].map(|bounds| tree.insert(item as u32, bounds));
        let (region, mut found) = (any_box(&mut rng), Vec::new());
        tree.within(region, |item| found.push(item as usize));
        found.sort();
        assert_eq!(found, (0..200).filter(|&i| boxes[i].is_some_and(|b| b.overlaps(region))).collect::<Vec<_>>());
    }
}

#[test]
fn a_ray_looks_at_few_boxes_of_a_tree_grown_in_order() {
    let mut tree = Tree::default();
    tree.insert(0, bounds_of([dvec3(-500.0, -2.0, -500.0), dvec3(500.0, -1.0, 500.0)], 0.0));
    for item in 1..10_000 {
        tree.insert(item, bounds_of([dvec3(f64::from(item % 100) * 3.0, 0.0, f64::from(item / 100) * 3.0)], 0.5));
    }
    let looks = std::cell::Cell::new(0);
    for place in 0..100 {
        let ray = Ray {
            origin: dvec3(f64::from(place) * 3.0, 5.0, f64::from(place * 37 % 100) * 3.0),
            direction: DVec3::NEG_Y,
        };
        tree.nearest_first(|bounds| ray.entry(bounds).inspect(|_| looks.set(looks.get() + 1)), 10.0, |_| 10.0);
    }
    assert!(looks.get() < 100 * 60, "{} boxes for 100 rays", looks.get());
}

#[test]
fn a_box_and_its_triangles_are_hit_at_the_same_place() {
    let (mut rng, mut hits) = (Rng::with_seed(3), 0);
    for _ in 0..2000 {
        let (matrix, (min, max)) = (any_matrix(&mut rng, 1.0), ([-1.0, -0.5, 0.0], [1.0, 2.0, 1.0]));
        let shapes = [placed(min, max, matrix), mesh(triangles_of(&block(min, max)), matrix)];
        let origin = point(&mut rng, 4.0);
        let ray = Ray { origin, direction: (point(&mut rng, 1.0) - origin).normalize() };
        assert_eq!(shapes[0].contains(origin), shapes[1].contains(origin));
        match shapes.each_ref().map(|shape| shape.ray_hit(&ray, 100.0)) {
            [None, Some(_)] => assert!(shapes[0].contains(origin)),
            [Some(a), Some(b)] => {
                assert!((a.distance - b.distance).abs() < 1e-9 && a.normal.abs_diff_eq(b.normal, 1e-9));
                assert!(shapes[0].contains(ray.at(a.distance) - a.normal * 1e-9));
                hits += 1;
            }
            other => assert_eq!(other, [None, None]),
        }
    }
    assert!(hits > 300);
}

#[test]
fn no_ray_slips_through_the_seams_of_a_mesh() {
    let ground = terrain(4, |x, z| 0.5 * x + 0.25 * z);
    for (x, z) in (-8..=8).flat_map(|x| (-8..=8).map(move |z| (f64::from(x) / 2.0, f64::from(z) / 2.0))) {
        let hit = ground.ray_hit(&Ray { origin: dvec3(x, 10.0, z), direction: DVec3::NEG_Y }, 20.0).unwrap();
        assert!((10.0 - hit.distance - (0.5 * x + 0.25 * z)).abs() < 1e-9);
        assert!(hit.normal.abs_diff_eq(dvec3(-0.5, 1.0, -0.25).normalize(), 1e-9));
    }
}

#[test]
fn a_capsule_touches_a_turned_box_by_its_corner_and_from_inside() {
    let diamond = placed([-1.0; 3], [1.0; 3], DAffine3::from_rotation_y(45f64.to_radians()));
    let upright = |x: f64, z: f64| [dvec3(x, -0.1, z), dvec3(x, 0.1, z)];
    assert!(diamond.touches_capsule(upright(1.6, 0.0), 0.2) && !diamond.touches_capsule(upright(1.62, 0.0), 0.2));
    assert!(!diamond.touches_capsule(upright(0.9, 0.9), 0.2) && diamond.touches_capsule(upright(0.0, 0.0), 0.01));
    // A blade of 3 cm passes 1.4 mm from the edge of a 1 cm cube.
    let (bead, blade) = (block([-0.005; 3], [0.005; 3]), [dvec3(-0.004, 0.016, 0.0), dvec3(0.016, -0.004, 0.0)]);
    assert!(bead.touches_capsule(blade, 0.0015) && !bead.touches_capsule(blade, 0.0013));
    assert!(diamond.touches_capsule([DVec3::X * 5.0, DVec3::X * -5.0], 0.0));
}

#[test]
fn a_hull_is_closed_and_holds_every_point() {
    let mut rng = Rng::with_seed(4);
    for round in 0..60 {
        // Points on a coarse lattice are full of ties: lines, planes and repeats.
        let snap = |point: DVec3| if round % 2 == 0 { point.round() } else { point }.as_vec3();
        let points: Vec<_> = (0..10 + round * 3).map(|_| snap(point(&mut rng, 2.0))).collect();
        let faces = convex_hull(&points).unwrap().into_iter().map(|face| face.map(DVec3::from));
        assert!(faces.clone().map(|[a, b, c]| (b - a).cross(c - a)).sum::<DVec3>().length() < 1e-9, "round {round}");
        for face in faces.filter_map(Triangle::new) {
            assert!(points.iter().all(|&point| face.height_of(point.into()) < 1e-3), "round {round}");
        }
    }
    assert_eq!(convex_hull(triangles_of(&terrain(2, |_, _| 1.0)).as_flattened()), None);
}

#[test]
fn a_swept_ball_stops_where_it_first_touches() {
    let (mut rng, mut hits) = (Rng::with_seed(5), 0);
    for round in 0..900 {
        let (matrix, (min, max)) = (any_matrix(&mut rng, 1.0), ([-1.0, -0.5, 0.0], [1.0, 2.0, 1.0]));
        let capsule = Round { ends: [(); 2].map(|()| point(&mut rng, 1.0)), radius: 0.4 };
        let shape = match round % 3 {
            0 => placed(min, max, matrix),
            1 => mesh(triangles_of(&block(min, max)), matrix),
            _ => Shape::new(Form::Round(capsule), DAffine3::IDENTITY).unwrap(),
        };
        let (origin, radius) = (point(&mut rng, 1.0).normalize() * 12.0, between(&mut rng, 0.01, 1.0));
        let ray = Ray { origin, direction: (point(&mut rng, 2.0) - origin).normalize() };
        let hit = shape.ball_hit(&ray, radius, 30.0);
        let end = ray.at(hit.map_or(30.0, |hit| hit.distance));
        assert!(!shape.touches_capsule([origin, end], radius - 1e-5), "round {round}");
        if let Some(hit) = hit {
            assert!(shape.touches_capsule([end - hit.normal * radius; 2], 1e-4), "round {round}");
            hits += 1;
        }
    }
    assert!(hits > 300);
}

#[test]
fn a_capsules_facets_face_outward_and_nearly_fill_it() {
    let round = Round { ends: [dvec3(1.0, 0.0, 0.0), dvec3(1.0, 1.2, 1.6)], radius: 0.5 };
    let faces = triangles_of(&Shape::new(Form::Round(round), DAffine3::IDENTITY).unwrap());
    let volume: f32 = faces.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
    let exact = std::f32::consts::PI * 0.25 * (2.0 + 2.0 / 3.0);
    assert!(volume < exact && volume > 0.95 * exact, "{volume} of {exact}");
}
