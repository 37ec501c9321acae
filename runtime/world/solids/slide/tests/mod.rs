mod platforms;

use fastrand::Rng;
use glam::{DAffine3, dvec3};

use super::*;
use crate::world::solids::samples::{any_matrix, between, block, mesh, placed, point, terrain, triangles_of};

const PERSON: Capsule = Capsule { radius: 0.3, half_height: 0.9 };
const GRAVITY: f64 = -0.05;

/// A body, by the place of its feet.
struct Body {
    solids: Vec<Shape>,
    capsule: Capsule,
    limits: WalkLimits,
    feet: DVec3,
    last: Option<BodyState>,
    /// Which solids have moved since then, each with its earlier `to_local`.
    moved: Vec<(usize, DAffine3)>,
}

impl Body {
    fn among(solids: impl IntoIterator<Item = Shape>) -> Body {
        let solids = solids.into_iter().collect();
        Body {
            solids,
            capsule: PERSON,
            limits: WalkLimits::default(),
            feet: DVec3::ZERO,
            last: None,
            moved: Vec::new(),
        }
    }

    fn on_a_floor_with(solids: impl IntoIterator<Item = Shape>) -> Body {
        Body::among(solids.into_iter().chain([block([-50.0, -1.0, -50.0], [50.0, 0.0, 50.0])]))
    }

    fn center(&self) -> DVec3 {
        self.feet + DVec3::Y * self.capsule.half_height
    }

    fn go(&mut self, by: DVec3) -> [bool; 3] {
        let (all, moved, last) = (&self.solids, std::mem::take(&mut self.moved), self.last.take());
        let solids: &SolidsWithin = &|region, visit| {
            for (index, shape) in all.iter().enumerate().filter(|(_, shape)| shape.bounds().overlaps(region)) {
                let before = moved.iter().find(|(own, _)| *own == index).map(|(_, before)| before);
                visit(Obstacle { id: index as u64, shape, before });
            }
        };
        let (state, blocked) = slide(solids, self.capsule, self.limits, self.center(), by, last);
        self.feet += state.at - self.center();
        self.last = Some(state);
        blocked.into()
    }

    /// Moves one of the solids.
    fn put(&mut self, index: usize, shape: Shape) {
        self.moved.push((index, std::mem::replace(&mut self.solids[index], shape).to_local()));
    }

    fn walk(&mut self, ticks: usize, x: f64, z: f64) {
        for _ in 0..ticks {
            self.go(dvec3(x, GRAVITY, z));
        }
    }

    #[track_caller]
    fn is_at(&self, x: f64, y: f64, z: f64) {
        assert!(self.feet.abs_diff_eq(dvec3(x, y, z), 1e-4), "at {}, not {x} {y} {z}", self.feet);
    }

    fn overlaps(&self) -> bool {
        self.solids
            .iter()
            .any(|solid| solid.touches_capsule(self.capsule.axis(self.center()), self.capsule.radius - 1e-3))
    }
}

/// Rises from the origin along +x.
fn ramp(degrees: f64) -> Shape {
    placed([-9.0, -1.0, -9.0], [30.0, 0.0, 9.0], DAffine3::from_rotation_z(degrees.to_radians()))
}

fn stairs(rise: f32, run: f32) -> impl Iterator<Item = Shape> {
    (1..=8).map(move |step| block([1.0 + run * (step - 1) as f32, 0.0, -2.0], [20.0, rise * step as f32, 2.0]))
}

#[test]
fn a_wall_takes_only_the_part_of_a_move_that_goes_into_it() {
    let mut body = Body::on_a_floor_with([block([2.0, 0.0, -9.0], [2.001, 3.0, 9.0])]);
    assert_eq!(body.go(dvec3(1000.0, 0.0, 3.0)), [true, false, false]);
    body.is_at(1.7, 0.0, 3.0);
    assert_eq!(body.go(dvec3(1e-6, -1e-6, 0.0)), [true, true, false]);
    assert_eq!(body.go(dvec3(0.0, 0.0, 1.0)), [false; 3]);
    assert_eq!(body.go(dvec3(-1.0, 0.0, 0.0)), [false; 3]);
    body.is_at(0.7, 0.0, 4.0);
}

#[test]
fn seams_between_tiles_catch_nothing() {
    let tile = |i: i32| {
        [
            block([i as f32, -1.0, -1.0], [i as f32 + 1.0, 0.0, 1.0]),
            block([i as f32, 0.0, 0.3], [i as f32 + 1.0, 2.0, 1.0]),
        ]
    };
    let mut body = Body::among((-1..12).flat_map(tile));
    for _ in 0..300 {
        assert_eq!(body.go(dvec3(0.0333, GRAVITY, 0.02)), [false, true, true], "at {}", body.feet);
    }
    body.is_at(9.99, 0.0, 0.0);
}

#[test]
fn a_body_pressed_into_a_corner_keeps_still() {
    for half_angle in [10.0f64, 30.0, 45.0, 70.0, 85.0] {
        let wall = |side: f64| {
            let matrix =
                DAffine3::from_translation(DVec3::X * 4.0) * DAffine3::from_rotation_y(side * half_angle.to_radians());
            placed([-20.0, 0.0, side.min(0.0) as f32], [1.0, 3.0, side.max(0.0) as f32], matrix)
        };
        let mut body = Body::on_a_floor_with([wall(1.0), wall(-1.0)]);
        body.walk(200, 0.05, 0.002);
        body.is_at(4.0 - 0.3 / half_angle.to_radians().sin(), 0.0, 0.0);
        let rest = body.feet;
        for _ in 0..50 {
            assert!(body.go(dvec3(0.05, GRAVITY, 0.002))[0]);
            assert!(body.feet.distance(rest) < 1e-7, "{half_angle}: {} left {rest}", body.feet);
        }
    }
}

#[test]
fn stairs_are_climbed_and_descended_at_full_speed_without_leaving_them() {
    for (radius, rise, run, speed) in
        [(0.3, 0.2, 0.3, 0.03), (0.3, 0.3, 0.25, 0.1), (0.1, 0.3, 0.4, 0.005), (0.6, 0.25, 0.3, 0.4)]
    {
        let mut body = Body::on_a_floor_with(stairs(rise, run));
        body.capsule.radius = radius;
        let ticks = (6.0f64 / speed).round() as usize;
        for direction in [1.0, -1.0] {
            for _ in 0..ticks {
                let before = body.feet.y;
                assert_eq!(
                    body.go(dvec3(direction * speed, -0.002, 0.0)),
                    [false, true, false],
                    "{radius} at {}",
                    body.feet
                );
                assert!((body.feet.y - before) * direction > -1e-6 && !body.overlaps());
            }
            body.is_at(3.0 + 3.0 * direction, f64::from(rise) * (4.0 + 4.0 * direction), 0.0);
        }
    }
}

#[test]
fn the_step_height_is_exact_for_any_width() {
    for radius in [0.1, 0.3, 0.9] {
        for (height, is_climbed) in [(0.3, true), (0.31, false)] {
            let mut body = Body::on_a_floor_with([block([2.0, 0.0, -9.0], [9.0, height, 9.0])]);
            body.capsule.radius = radius;
            body.walk(100, 0.04, 0.01);
            let short_of_it = (radius * radius - (radius - 0.31f64).max(0.0).powi(2)).sqrt();
            if is_climbed { body.is_at(4.0, 0.3, 1.0) } else { body.is_at(2.0 - short_of_it, 0.0, 1.0) }
        }
    }
}

#[test]
fn a_threshold_is_crossed_under_a_low_lintel() {
    let mut body =
        Body::on_a_floor_with([block([1.0, 0.0, -9.0], [2.0, 0.14, 9.0]), block([1.0, 1.98, -9.0], [2.0, 3.0, 9.0])]);
    body.capsule.radius = 0.1;
    body.walk(100, 0.03, 0.0);
    body.is_at(3.0, 0.0, 0.0);
}

#[test]
fn slopes_are_climbed_up_to_the_limit_and_stood_on() {
    for degrees in [5.0f64, 30.0, 50.0] {
        let mut body = Body::on_a_floor_with([ramp(degrees)]);
        body.feet.x = -1.0;
        body.walk(100, 0.05, 0.0);
        let angle = degrees.to_radians();
        body.is_at(4.0, 4.0 * angle.tan() + 0.3 * (1.0 / angle.cos() - 1.0), 0.0);
        let rest = body.feet;
        body.walk(1000, 0.0, 0.0);
        assert!(body.feet.distance(rest) < 1e-9);
        assert!((0..40).all(|_| body.go(dvec3(-0.125, -0.001, 0.0))[1]), "it left the slope on the way down");
        body.is_at(-1.0, 0.0, 0.0);
    }
}

#[test]
fn a_steep_slope_is_a_wall_from_below_and_a_slide_from_above() {
    let mut body = Body::on_a_floor_with([ramp(60.0)]);
    let foot = -0.3 * 30f64.to_radians().tan();
    body.feet.x = -1.0;
    body.walk(100, 0.05, 0.01);
    body.is_at(foot, 0.0, 1.0);
    body.feet = dvec3(2.0, 4.0, 0.0);
    let grounded = (0..200).position(|_| body.go(DVec3::Y * GRAVITY)[1]);
    body.is_at(foot, 0.0, 0.0);
    assert!(grounded.is_some_and(|tick| tick >= 80));
}

#[test]
fn jumps_leave_the_ground_and_stop_at_ceilings_and_cliffs_are_fallen_from() {
    let mut body = Body::among([block([-1.0, -9.0, -1.0], [1.0, 0.0, 1.0]), block([-1.0, 2.5, -1.0], [1.0, 2.6, 1.0])]);
    assert_eq!(body.go(dvec3(0.1, 0.1, 0.0)), [false; 3]);
    body.is_at(0.1, 0.1, 0.0);
    assert_eq!(body.go(DVec3::Y * 50.0), [false, true, false]);
    body.is_at(0.1, 0.7, 0.0);
    body.go(DVec3::Y * -1e6);
    body.walk(115, 0.01, 0.0);
    body.walk(100, 0.0, 0.0);
    assert!(body.feet.y < -3.0, "it hangs at {}", body.feet);
}

#[test]
fn overlaps_are_left_by_the_shortest_way_but_never_through_the_floor() {
    let house = || block([-2.0, 0.0, -3.0], [2.5, 3.0, 3.0]);
    for solid in [house(), mesh(triangles_of(&house()), DAffine3::IDENTITY)] {
        let mut body = Body::on_a_floor_with([solid]);
        body.go(DVec3::ZERO);
        body.is_at(-2.3, 0.0, 0.0);
    }
    for depth in [0.1, 0.3, 0.9, 1.2] {
        let mut body = Body::among([terrain(3, |_, _| 0.0)]);
        body.feet = dvec3(0.2, -depth, 0.1);
        body.go(DVec3::ZERO);
        body.is_at(0.2, 0.0, 0.1);
    }
}

#[test]
fn a_body_with_no_room_does_not_shake() {
    let mut body =
        Body::on_a_floor_with([block([-9.0, 0.0, 0.25], [9.0, 3.0, 9.0]), block([-9.0, 0.0, -9.0], [9.0, 3.0, -0.25])]);
    body.walk(3, 0.0, 0.0);
    let rest = body.feet;
    for _ in 0..10 {
        body.go(DVec3::Y * GRAVITY);
        body.is_at(rest.x, 0.0, rest.z);
    }
}

#[test]
fn rolling_ground_is_followed_at_full_speed() {
    let mut rng = Rng::with_seed(1);
    let mut body = Body::among([terrain(12, |x, z| (x * 0.7).sin() * 0.8 + (z * 1.3).cos() * 0.4)]);
    body.feet.y = 5.0;
    body.go(DVec3::Y * -9.0);
    for _ in 0..60 {
        let way = (point(&mut rng, 9.0) - body.feet).with_y(0.0).normalize() * between(&mut rng, 0.01, 0.2);
        for _ in 0..15 {
            let before = body.feet;
            assert_eq!(body.go(way.with_y(-0.003)), [false, true, false], "from {before} by {way}");
            assert!((body.feet - before - way).xz().length() < 1e-6 && !body.overlaps());
        }
    }
}

#[test]
fn no_move_ends_in_a_solid_or_outside_a_sealed_room() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let room = triangles_of(&block([-4.0; 3], [4.0; 3])).into_iter().map(|[a, b, c]| [a, c, b]).collect();
        let mut body = Body::among([mesh(room, DAffine3::from_rotation_x(between(&mut rng, 0.0, 0.5)))]);
        body.capsule = Capsule { radius: between(&mut rng, 0.05, 0.5), half_height: between(&mut rng, 0.5, 1.0) };
        while body.solids.len() < 25 {
            body.solids.push(placed([-0.6; 3], [0.6; 3], any_matrix(&mut rng, 4.0)));
            if body.overlaps() {
                body.solids.pop();
            }
        }
        for _ in 0..100 {
            let (before, reach) = (body.feet, [0.01, 0.3, 3.0][rng.usize(..3)]);
            let by = point(&mut rng, reach) - DVec3::Y * reach * 0.5;
            body.go(by);
            assert!(
                !body.overlaps() && body.center().length() < 7.0,
                "seed {seed}: from {before} by {by} to {}",
                body.feet
            );
        }
    }
}
