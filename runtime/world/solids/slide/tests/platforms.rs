//! Solids that move under a body, and into it.

use super::*;

/// A box that is solid as itself or as its triangles.
fn slab(min: [f32; 3], max: [f32; 3], is_mesh: bool) -> impl Fn(DAffine3) -> Shape {
    move |matrix| if is_mesh { mesh(triangles_of(&block(min, max)), matrix) } else { placed(min, max, matrix) }
}

fn shifted(by: DVec3) -> DAffine3 {
    DAffine3::from_translation(by)
}

#[test]
fn a_body_stays_on_a_platform_however_that_moves() {
    // Each gives the platform's place at a tick. The last is a slope that slides away under the body.
    let motions: [fn(f64) -> DAffine3; 6] = [
        |tick| shifted(DVec3::Y * tick * -0.02),
        |tick| shifted(DVec3::Y * tick * -0.4),
        |tick| shifted(DVec3::Y * tick * 1.4),
        |tick| shifted(dvec3(tick * 0.03, (tick * 0.2).sin(), 0.0)),
        |tick| DAffine3::from_rotation_z((tick * 0.1).sin() * 0.3),
        |tick| shifted(DVec3::X * tick * 0.05) * DAffine3::from_rotation_z((tick * 0.05).min(0.4)),
    ];
    for (index, motion) in motions.into_iter().enumerate() {
        for (is_mesh, pace) in [(false, 0.0), (true, 0.0), (false, 0.02)] {
            let platform = slab([-9.0, -0.05, -9.0], [9.0, 0.0, 9.0], is_mesh);
            let mut body = Body::among([platform(motion(0.0))]);
            body.feet.x = 2.0;
            for tick in (0..60).map(f64::from) {
                body.put(0, platform(motion(tick)));
                assert_eq!(body.go(dvec3(0.0, -0.004, pace)), [false, true, false], "motion {index}, tick {tick}");
                let lower_end = body.feet + DVec3::Y * 0.3;
                let height = motion(tick).inverse().transform_point3(lower_end).y;
                assert!((height - 0.3).abs() < 0.0025 && (body.feet.x - 2.0).abs() < 1e-6, "{index}: {}", body.feet);
            }
        }
    }
}

#[test]
fn a_jump_leaves_a_sinking_lift_and_a_trapdoor_leaves_the_body() {
    let lift = slab([-2.0, -0.5, -2.0], [2.0, 0.0, 2.0], false);
    for (drop, dy, y) in [(0.1, 0.05, 0.05), (0.6, -0.004, -0.004), (0.1, 0.0, -0.1)] {
        let mut body = Body::among([lift(DAffine3::IDENTITY)]);
        body.go(DVec3::Y * GRAVITY);
        body.put(0, lift(shifted(DVec3::Y * -drop)));
        assert_eq!(body.go(DVec3::Y * dy), [false; 3]);
        body.is_at(0.0, y, 0.0);
    }
}

#[test]
fn a_body_between_a_ram_and_a_wall_keeps_to_its_side_of_both() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let [ram, wall] = [(); 2].map(|()| [0.01, 0.1, 2.0][rng.usize(..3)]);
        let (speed, turn) = ([0.02, 0.11, 0.4][rng.usize(..3)], DAffine3::from_rotation_y(between(&mut rng, 0.0, 6.0)));
        let ram = slab([-1.0 - ram, 0.0, -5.0], [-1.0, 3.0, 5.0], rng.bool());
        let wall = slab([1.0, 0.0, -5.0], [1.0 + wall, 3.0, 5.0], rng.bool());
        let mut body = Body::on_a_floor_with([ram(turn), wall(turn)]);
        // Half of the time the wall closes in too. They stop 0.05 apart, wait, and go back.
        let share = if rng.bool() { 0.5 } else { 0.0 };
        let steps = (1.95f64 / speed).ceil() as i32;
        for step in (0..steps + 5).chain((0..steps).rev()) {
            let (closed, before) = ((f64::from(step) * speed).min(1.95), body.feet);
            body.put(0, ram(turn * shifted(DVec3::X * closed * (1.0 - share))));
            body.put(1, wall(turn * shifted(DVec3::X * -closed * share)));
            body.go(DVec3::Y * GRAVITY);
            assert!(body.feet.distance(before) < speed + 1e-3, "seed {seed}: from {before} to {}", body.feet);
        }
        let end = turn.inverse().transform_point3(body.feet);
        assert!(end.x.abs() < 0.701 && end.y.abs() < 1e-3 && end.z.abs() < 1e-3, "seed {seed}: {end}");
    }
}

#[test]
fn a_door_that_swings_shut_on_a_body_does_not_shoot_it_out() {
    let door = slab([-0.1, 0.0, 0.0], [0.0, 3.0, 4.0], false);
    let swung = |degrees: f64| door(shifted(dvec3(0.95, 0.0, -2.0)) * DAffine3::from_rotation_y(degrees.to_radians()));
    let mut body = Body::on_a_floor_with([swung(-50.0), block([1.0, 0.0, -9.0], [1.1, 3.0, 9.0])]);
    for tick in 0..=200 {
        let before = body.feet;
        body.put(0, swung(f64::from(tick) / 4.0 - 50.0));
        body.go(DVec3::Y * GRAVITY);
        assert!(body.feet.distance(before) < 0.07 && body.feet.x < 0.75, "from {before} to {}", body.feet);
    }
}

#[test]
fn a_body_under_a_press_stays_on_the_floor_and_can_walk_out() {
    for (thickness, is_mesh, speed) in [(0.1, false, 0.02), (3.0, false, 0.35), (3.0, true, 0.05)] {
        let press = slab([-1.0, 2.0, -1.0], [1.0, 2.0 + thickness, 1.0], is_mesh);
        let mut body = Body::on_a_floor_with([press(DAffine3::IDENTITY)]);
        for tick in 0..100 {
            body.put(0, press(shifted(DVec3::NEG_Y * (f64::from(tick) * speed).min(1.7))));
            assert!(body.go(DVec3::Y * GRAVITY)[1]);
            body.is_at(0.0, 0.0, 0.0);
        }
        assert_eq!(body.go(DVec3::Y), [false, true, false]);
        body.walk(40, 0.05, 0.0);
        body.is_at(2.0, 0.0, 0.0);
    }
}

#[test]
fn a_lift_takes_a_body_up_to_the_ceiling_and_down_again() {
    let lift = slab([-2.0, -0.1, -2.0], [2.0, 0.0, 2.0], false);
    let mut body = Body::among([lift(DAffine3::IDENTITY), block([-2.0, 2.5, -2.0], [2.0, 2.6, 2.0])]);
    for height in (0..100).chain((0..100).rev()).map(|step| f64::from(step) * 0.02) {
        body.put(0, lift(shifted(DVec3::Y * height)));
        assert!(body.go(DVec3::Y * -0.004)[1], "at {height}");
        assert!((body.feet.y - height.min(0.7)).abs() < 0.021, "{} at {height}", body.feet);
    }
}

#[test]
fn a_body_that_stands_up_under_a_table_stays_under_it() {
    let mut body = Body::on_a_floor_with([block([-2.0, 1.0, -2.0], [2.0, 1.1, 2.0])]);
    for half_height in [0.45, 0.9, 0.9, 0.45] {
        body.capsule.half_height = half_height;
        body.go(DVec3::Y * GRAVITY);
        body.is_at(0.0, 0.0, 0.0);
    }
}
