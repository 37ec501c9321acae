use fastrand::Rng;
use glam::{DVec2, dvec2, dvec3};

use super::floor::{Floor, Footprint};
use super::{HASTY_SLACK, search, shortest_path};
use crate::world::solids::{Tree, bounds_of};

fn rectangle(x0: f64, z0: f64, x1: f64, z1: f64) -> Footprint {
    Footprint { min: dvec2(x0, z0), max: dvec2(x1, z1) }
}

fn on_floor<T>(obstacles: &[Footprint], radius: f64, act: impl FnOnce(&Floor) -> T) -> T {
    let boxes = obstacles.iter().map(|o| bounds_of([o.min, o.max].map(|p| dvec3(p.x, 0.0, p.y)), 0.0));
    let tree = Tree::build((0..).zip(boxes)).0;
    act(&Floor { tree: &tree, footprint: &|item| Some(obstacles[item as usize]), radius })
}

fn path(obstacles: &[Footprint], radius: f64, start: DVec2, goal: DVec2) -> Option<Vec<DVec2>> {
    on_floor(obstacles, radius, |floor| shortest_path(floor, start, goal).unwrap())
}

fn length(path: &[DVec2]) -> f64 {
    path.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// By walking the line in small steps.
fn is_clear(obstacles: &[Footprint], radius: f64, from: DVec2, to: DVec2) -> bool {
    let steps = (from.distance(to) / 0.04).ceil().max(1.0);
    let mut points = (0..=steps as u32).map(|step| from.lerp(to, f64::from(step) / steps));
    points.all(|point| obstacles.iter().all(|obstacle| obstacle.distance_to(point) >= radius - 2e-4))
}

/// Dijkstra over every corner of the obstacles grown square, which is never shorter than going round them.
fn square_cornered_length(obstacles: &[Footprint], radius: f64, start: DVec2, goal: DVec2) -> f64 {
    let corners = obstacles.iter().flat_map(Footprint::corners).map(|(corner, out)| corner + out * radius);
    let mut open: Vec<(f64, DVec2)> =
        corners.chain([goal]).map(|at| (f64::INFINITY, at)).chain([(0.0, start)]).collect();
    while let Some((so_far, at)) = open.pop() {
        if at == goal || so_far.is_infinite() {
            return so_far;
        }
        for (best, next) in &mut open {
            if so_far + at.distance(*next) < *best && is_clear(obstacles, radius, at, *next) {
                *best = so_far + at.distance(*next);
            }
        }
        open.sort_by(|a, b| b.0.total_cmp(&a.0));
    }
    f64::INFINITY
}

#[test]
fn a_path_keeps_clear_and_is_no_longer_than_a_plain_search_finds() {
    let mut bent = 0;
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut point = |reach: f64| dvec2(rng.f64(), rng.f64()) * reach;
        let obstacles =
            [(); 8].map(|()| (point(7.0), point(2.5))).map(|(min, size)| Footprint { min, max: min + size });
        let (start, goal, radius) = (point(4.0) - 2.0, point(4.0) + 6.0, 0.15 + point(0.4).x);
        if !is_clear(&obstacles, radius, start, start) {
            continue;
        }
        let plain = square_cornered_length(&obstacles, radius, start, goal);
        let Some(found) = path(&obstacles, radius, start, goal) else {
            assert!(plain.is_infinite(), "seed {seed}");
            continue;
        };
        assert_eq!((found[0], found[found.len() - 1]), (start, goal));
        assert!(found.windows(2).all(|pair| is_clear(&obstacles, radius, pair[0], pair[1])), "seed {seed}");
        assert!(length(&found) < plain + 0.02, "seed {seed}: {} against {plain}", length(&found));
        bent += usize::from(found.len() > 2);
    }
    assert!(bent > 25);
}

#[test]
fn a_door_admits_what_fits() {
    let walls = [
        (-5.0, -5.0, 5.0, -4.0),
        (-5.0, -5.0, -4.0, 5.0),
        (4.0, -5.0, 5.0, 5.0),
        (-5.0, 4.0, 1.0, 5.0),
        (1.6, 4.0, 5.0, 5.0),
    ];
    let room = walls.map(|(x0, z0, x1, z1)| rectangle(x0, z0, x1, z1));
    assert!(path(&room, 0.3, DVec2::ZERO, dvec2(-3.0, 9.0)).is_some());
    assert_eq!(path(&room, 0.31, DVec2::ZERO, dvec2(-3.0, 9.0)), None);
}

#[test]
fn a_walker_against_a_wall_can_leave_it_but_nobody_is_sent_there() {
    let (wall, against) = ([rectangle(-1.0, 0.0, 1.0, 1.0)], dvec2(0.0, -0.1));
    let found = path(&wall, 0.3, against, dvec2(0.0, 3.0)).unwrap();
    assert!(found.windows(2).all(|pair| is_clear(&wall, 0.1, pair[0], pair[1])));
    assert_eq!(path(&wall, 0.3, dvec2(0.0, 3.0), against), None);
    assert_eq!(path(&wall, 0.3, dvec2(0.0, 0.5), dvec2(0.0, 3.0)), None);
}

#[test]
fn a_wall_of_tiles_is_gone_round_as_one() {
    let tiles: Vec<_> = (-300..200).map(|x| rectangle(f64::from(x), 0.0, f64::from(x + 1), 1.0)).collect();
    let found = path(&tiles, 0.001, dvec2(0.0, -1.0), dvec2(0.0, 2.0)).unwrap();
    assert!((length(&found) - (2.0 * 200f64.hypot(1.0) + 1.0)).abs() < 0.01 && found.len() <= 6);
}

#[test]
fn a_closed_pen_in_a_forest_is_soon_given_up() {
    let cells = (0..2500).map(|cell| (f64::from(cell % 50) * 3.0 + 5.0, f64::from(cell / 50) * 3.0 - 75.0));
    let pen = [(-2.0, -2.0, 2.0, -1.9), (-2.0, 1.9, 2.0, 2.0), (-2.0, -2.0, -1.9, 2.0), (1.9, -2.0, 2.0, 2.0)];
    let all: Vec<_> =
        cells.map(|(x, z)| (x, z, x + 1.0, z + 1.0)).chain(pen).map(|(a, b, c, d)| rectangle(a, b, c, d)).collect();
    assert_eq!(path(&all, 0.3, dvec2(100.0, 2.0), DVec2::ZERO), None);
    assert!(path(&all, 0.3, dvec2(100.0, 2.0), dvec2(40.0, -40.0)).is_some());
}

#[test]
fn a_hasty_search_crosses_a_forest_of_ten_thousand() {
    let mut rng = Rng::with_seed(4);
    let cells =
        (0..10_000).map(|cell| dvec2(f64::from(cell % 100), f64::from(cell / 100)) * 3.0 + dvec2(rng.f64(), rng.f64()));
    let trees: Vec<_> = cells.map(|min| Footprint { min, max: min + 1.0 }).collect();
    let (start, goal) = (dvec2(-2.0, -2.0), dvec2(303.0, 250.0));
    let found = on_floor(&trees, 0.3, |floor| search(floor, start, goal, HASTY_SLACK)).unwrap().unwrap();
    assert!(length(&found) < HASTY_SLACK * start.distance(goal));
    let is_free = |pair: &[DVec2]| trees.iter().all(|tree| tree.distance_to_segment(pair[0], pair[1]) > 0.299);
    assert!(found.windows(2).all(is_free));
}
