use fastrand::Rng;
use glam::{DAffine3, DVec2, dvec2, dvec3};

use super::bends::Bends;
use super::floor::Floor;
use super::{HASTY_SLACK, MOST_EFFORT, length, search, shortest_path};
use crate::world::solids::samples::{mesh, placed, triangles_of};
use crate::world::solids::{Shape, Tree};

/// A turned rectangle, with arithmetic of its own to check paths by.
#[derive(Clone, Copy)]
struct Block {
    centre: DVec2,
    half: DVec2,
    angle: f64,
}

impl Block {
    fn shape(&self) -> Shape {
        let [x, z] = self.half.as_vec2().to_array();
        let place = DAffine3::from_translation(dvec3(self.centre.x, 0.0, self.centre.y));
        placed([-x, 0.0, -z], [x, 3.0, z], place * DAffine3::from_rotation_y(-self.angle))
    }

    fn distance_to(&self, point: DVec2) -> f64 {
        (DVec2::from_angle(-self.angle).rotate(point - self.centre).abs() - self.half).max(DVec2::ZERO).length()
    }

    /// The corners of the octagon whose sides are `radius` from it.
    fn octagon(&self, radius: f64) -> impl Iterator<Item = DVec2> {
        let chamfer = 22.5f64.to_radians().tan();
        let corners = [dvec2(1.0, chamfer), dvec2(chamfer, 1.0)].map(|out| self.half + out * radius);
        let signs = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(DVec2::from);
        let all = signs.into_iter().flat_map(move |sign| corners.map(|corner| corner * sign));
        all.map(|corner| self.centre + DVec2::from_angle(self.angle).rotate(corner))
    }
}

fn rectangle(x0: f64, z0: f64, x1: f64, z1: f64) -> Block {
    Block { centre: dvec2(x0 + x1, z0 + z1) / 2.0, half: dvec2(x1 - x0, z1 - z0) / 2.0, angle: 0.0 }
}

fn boxes(blocks: &[Block]) -> Vec<Shape> {
    blocks.iter().map(Block::shape).collect()
}

fn one_mesh(blocks: &[Block]) -> Vec<Shape> {
    vec![mesh(boxes(blocks).iter().flat_map(triangles_of).collect(), DAffine3::IDENTITY)]
}

fn on_floor<T>(shapes: &[Shape], radius: f64, act: impl FnOnce(&mut Floor) -> T) -> T {
    let tree = Tree::build((0..).zip(shapes.iter().map(Shape::bounds))).0;
    act(&mut Floor::new(&tree, &|item| shapes.get(item as usize), [0.001, 2.0], radius))
}

fn path(shapes: &[Shape], radius: f64, start: DVec2, goal: DVec2) -> Option<Vec<DVec2>> {
    on_floor(shapes, radius, |floor| shortest_path(floor, start, goal).unwrap())
}

/// The distance to a convex thing is convex along a line, so a search by thirds finds its least.
fn is_clear(blocks: &[Block], radius: f64, from: DVec2, to: DVec2) -> bool {
    let is_near = |block: &&Block| block.distance_to(from.midpoint(to)) < from.distance(to) / 2.0 + radius;
    blocks.iter().filter(is_near).all(|block| {
        let (mut low, mut high) = (from, to);
        while low.distance(high) > 1e-5 && block.distance_to(low) < low.distance(high) + radius {
            let (a, b) = (low.lerp(high, 1.0 / 3.0), low.lerp(high, 2.0 / 3.0));
            if block.distance_to(a) < block.distance_to(b) { high = b } else { low = a }
        }
        block.distance_to(low) >= radius - 2e-4
    })
}

/// Dijkstra over every pair of the octagons' corners.
fn shortest_length(blocks: &[Block], radius: f64, start: DVec2, goal: DVec2) -> f64 {
    let corners = blocks.iter().flat_map(|block| block.octagon(radius));
    let mut open: Vec<(f64, DVec2)> =
        corners.chain([goal]).map(|at| (f64::INFINITY, at)).chain([(0.0, start)]).collect();
    while let Some((so_far, at)) = open.pop() {
        if at == goal || so_far.is_infinite() {
            return so_far;
        }
        for (best, next) in &mut open {
            if so_far + at.distance(*next) < *best && is_clear(blocks, radius, at, *next) {
                *best = so_far + at.distance(*next);
            }
        }
        open.sort_by(|a, b| b.0.total_cmp(&a.0));
    }
    f64::INFINITY
}

#[test]
fn a_path_keeps_clear_of_turned_boxes_and_meshes_and_is_as_short_as_a_plain_search_finds() {
    let mut bent = 0;
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let (size, is_turned) = ([8.0, 8.0, 30.0][seed as usize % 3], f64::from(seed % 4 != 0));
        let mut point = |reach: f64| dvec2(rng.f64(), rng.f64()) * reach;
        let blocks = [(); 10].map(|()| Block {
            centre: point(size),
            half: point(size) * dvec2(0.25, 0.08),
            angle: point(6.3).x * is_turned,
        });
        let (start, goal, radius) = (point(4.0) - 2.0, point(4.0) + size - 2.0, 0.05 + point(0.5).x);
        if !is_clear(&blocks, radius, start, start) {
            continue;
        }
        let plain = shortest_length(&blocks, radius, start, goal);
        for shapes in [boxes(&blocks), one_mesh(&blocks)] {
            let Some(found) = path(&shapes, radius, start, goal) else {
                assert!(plain.is_infinite(), "seed {seed}");
                continue;
            };
            assert_eq!((found[0], found[found.len() - 1]), (start, goal));
            assert!(found.windows(2).all(|pair| is_clear(&blocks, radius, pair[0], pair[1])), "seed {seed}");
            assert!((length(&found) - plain).abs() < 0.02, "seed {seed}: {} against {plain}", length(&found));
            bent += usize::from(found.len() > 2);
        }
    }
    assert!(bent > 70, "{bent}");
}

#[test]
fn a_door_admits_what_fits_however_the_room_is_turned() {
    let walls = [
        (-5.0, -5.0, 5.0, -4.0),
        (-5.0, -5.0, -4.0, 5.0),
        (4.0, -5.0, 5.0, 5.0),
        (-5.0, 4.0, 1.0, 5.0),
        (1.6, 4.0, 5.0, 5.0),
    ];
    for angle in [0.0, 0.3, 2.0] {
        let turn = DVec2::from_angle(angle);
        let room = walls.map(|(x0, z0, x1, z1)| rectangle(x0, z0, x1, z1));
        let room = room.map(|wall| Block { centre: turn.rotate(wall.centre), angle, ..wall });
        for shapes in [boxes(&room), one_mesh(&room)] {
            assert!(path(&shapes, 0.3, DVec2::ZERO, turn.rotate(dvec2(-3.0, 9.0))).is_some());
            assert_eq!(path(&shapes, 0.31, DVec2::ZERO, turn.rotate(dvec2(-3.0, 9.0))), None);
        }
    }
}

#[test]
fn a_walker_against_a_wall_can_leave_it_but_nobody_is_sent_there() {
    let (wall, against) = ([rectangle(-1.0, 0.0, 1.0, 1.0)], dvec2(0.0, -0.1));
    for shapes in [boxes(&wall), one_mesh(&wall)] {
        let found = path(&shapes, 0.3, against, dvec2(0.0, 3.0)).unwrap();
        assert!(found.windows(2).all(|pair| is_clear(&wall, 0.1, pair[0], pair[1])));
        assert_eq!(path(&shapes, 0.3, dvec2(0.0, 3.0), against), None);
        assert_eq!(path(&shapes, 0.3, dvec2(0.0, 0.5), dvec2(0.0, 3.0)), None);
        assert_eq!(path(&shapes, 0.3, dvec2(0.0, 0.5), dvec2(0.5, 0.5)), None);
    }
}

#[test]
fn a_wall_of_tiles_is_gone_round_as_one() {
    let tiles: Vec<_> = (-300..200).map(|x| rectangle(f64::from(x), 0.0, f64::from(x + 1), 1.0)).collect();
    let found = path(&boxes(&tiles), 0.001, dvec2(0.0, -1.0), dvec2(0.0, 2.0)).unwrap();
    assert!((length(&found) - (2.0 * 200f64.hypot(1.0) + 1.0)).abs() < 0.01 && found.len() <= 6);
}

#[test]
fn a_round_tower_is_gone_round_by_its_tangents_and_its_arc() {
    let rim = |index: u32, y: f64| {
        let at = DVec2::from_angle(f64::from(index) / 200.0 * std::f64::consts::TAU) * 2.0;
        dvec3(at.x, y, at.y).as_vec3()
    };
    let side = |i| [[rim(i, 0.0), rim(i, 3.0), rim(i + 1, 0.0)], [rim(i + 1, 0.0), rim(i, 3.0), rim(i + 1, 3.0)]];
    let tower = [mesh((0..200).flat_map(side).collect(), DAffine3::IDENTITY)];
    let found = path(&tower, 0.5, dvec2(-5.0, 0.0), dvec2(5.0, 0.0)).unwrap();
    let want = 2.0 * (25.0f64 - 6.25).sqrt() + 2.5 * 60f64.to_radians();
    assert!((length(&found) - want).abs() < 0.02, "{} against {want}", length(&found));
}

#[test]
fn a_closed_pen_in_a_forest_is_soon_given_up() {
    let cells = (0..2500).map(|cell| (f64::from(cell % 50) * 3.0 + 5.0, f64::from(cell / 50) * 3.0 - 75.0));
    let pen = [(-2.0, -2.0, 2.0, -1.9), (-2.0, 1.9, 2.0, 2.0), (-2.0, -2.0, -1.9, 2.0), (1.9, -2.0, 2.0, 2.0)];
    let all: Vec<_> =
        cells.map(|(x, z)| (x, z, x + 1.0, z + 1.0)).chain(pen).map(|(a, b, c, d)| rectangle(a, b, c, d)).collect();
    on_floor(&boxes(&all), 0.3, |floor| {
        assert_eq!(shortest_path(floor, dvec2(100.0, 2.0), DVec2::ZERO), Ok(None));
        assert!(floor.obstacles.len() < 250, "it looked at {}", floor.obstacles.len());
    });
    assert!(path(&boxes(&all), 0.3, dvec2(100.0, 2.0), dvec2(40.0, -40.0)).is_some());
}

#[test]
fn a_hasty_search_crosses_a_forest_with_work_in_step_with_its_length() {
    let effort = |rows: u32| {
        let mut rng = Rng::with_seed(4);
        let cells = (0..rows * 20).map(|cell| dvec2(f64::from(cell % 20), f64::from(cell / 20)) * 3.0);
        let tree =
            |at| Block { centre: at + dvec2(rng.f64(), rng.f64()) * 1.5, half: DVec2::splat(0.5), angle: rng.f64() };
        let trees: Vec<_> = cells.map(tree).collect();
        let ends = [dvec2(20.0, -2.0), dvec2(40.0, f64::from(rows) * 3.0 + 2.0)];
        on_floor(&boxes(&trees), 0.3, |floor| {
            let found = search(floor, &mut Bends::default(), ends, HASTY_SLACK, MOST_EFFORT).unwrap().unwrap();
            assert!(length(&found) < HASTY_SLACK * ends[0].distance(ends[1]));
            assert!(found.windows(2).all(|pair| is_clear(&trees, 0.3, pair[0], pair[1])));
            floor.effort
        })
    };
    let (short, long) = (effort(50), effort(500));
    assert!(long < 20 * short, "{short}, then {long}");
}
