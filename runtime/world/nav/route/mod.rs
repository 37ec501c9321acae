//! Routes over the navigation mesh.

mod heights;
mod queue;
mod reach;
mod shortest;

use glam::{DVec3, Vec3Swizzles};

use super::mesh::{Grid, Ground, Mesh, ROUNDING, Spot, TILE, Walker};
use crate::world::World;
use shortest::{Attempt, shortest};

pub const ABSENT: &str = "this player finds no routes; export the game again, for one that does";
/// Metres from the origin. Solids are placed in single precision, which is no finer than a cell there.
const FARTHEST: f64 = 1e6;
/// A longer straight way is left to the search, whose work has a limit.
const MOST_STRAIGHT_TILES: f64 = 2000.0;

/// How much a search may do, in the units of [`Mesh::work`].
pub struct Effort {
    reaching: usize,
    attempts: &'static [Attempt],
}

impl Effort {
    /// At its limits it takes a few seconds, which is within a callback's.
    const THOROUGH: Effort = Effort {
        reaching: 400_000,
        attempts: &[Attempt { slack: 1.0, most_work: 10_000 }, Attempt { slack: 1.1, most_work: 400_000 }],
    };
    /// For characters, many of which plan in one tick, and which plan again when they get to the end.
    pub const QUICK: Effort = Effort { reaching: 60_000, attempts: &[Attempt { slack: 1.05, most_work: 60_000 }] };
}

/// Straight legs over the mesh.
pub struct Plan {
    /// With both ends.
    pub bends: Vec<Spot>,
    pub reaches_goal: bool,
}

#[derive(Clone)]
pub struct Route {
    pub points: Vec<DVec3>,
    pub reaches_goal: bool,
}

impl World {
    /// From `start` itself to the ground at `goal`, or else to the nearest place.
    pub fn route(&mut self, start: DVec3, goal: DVec3, walker: &Walker) -> Result<Route, String> {
        check_range(start)?;
        check_range(goal)?;
        let route = self.with_mesh(walker, start.y, |mesh| {
            let grid = mesh.grid;
            let Some(first) = mesh.start_at(grid.in_cells(start)) else {
                return Route { points: vec![start], reaches_goal: false };
            };
            let Plan { bends, reaches_goal } = plan(mesh, first, grid.in_cells(goal), &Effort::THOROUGH);
            let step = grid.rise(grid.climb) * grid.cell;
            let laid = heights::over_the_ground(mesh, &bends);
            let settle = |point| mesh.ground.surface(point, step).unwrap_or(point);
            let mut points: Vec<_> = laid.into_iter().map(|point| settle(grid.in_metres(point))).collect();
            let is_at = |point: DVec3, end: DVec3| point.xz().distance(end.xz()) < ROUNDING * grid.cell;
            // The cart gets back the very numbers that it gave.
            if let Some(last) = points.last_mut().filter(|last| is_at(**last, goal)) {
                *last = if (last.y - goal.y).abs() < 1e-5 { goal } else { goal.with_y(last.y) };
            }
            match is_at(points[0], start) && (points[0].y - start.y).abs() <= step {
                true => points[0] = start,
                false => points.insert(0, start),
            }
            Route { points, reaches_goal }
        })?;
        self.navigation.note_route(self.clock.tick, &route);
        Ok(route)
    }

    /// Runs a search that begins at about the height `y`. This is the only way to the mesh.
    pub(super) fn with_mesh<T>(
        &mut self,
        walker: &Walker,
        y: f64,
        search: impl FnOnce(&mut Mesh) -> T,
    ) -> Result<T, String> {
        if !cfg!(feature = "physics") {
            return Err(ABSENT.into());
        }
        self.refresh_solids(Some(&walker.tag));
        let mut meshes = std::mem::take(&mut self.navigation.meshes);
        let mut mesh = meshes.open(Grid::new(walker, y), Ground { world: self, tag: &walker.tag });
        let (found, fault) = (search(&mut mesh), mesh.fault);
        self.navigation.meshes = meshes;
        fault.map_or(Ok(found), |fault| Err(fault.into()))
    }
}

pub fn check_range(point: DVec3) -> Result<(), String> {
    if point.abs().max_element() <= FARTHEST {
        return Ok(());
    }
    let [x, y, z] = point.as_vec3().to_array();
    Err(format!("({x:?}, {y:?}, {z:?}) is too far out; a route must begin and end within 1,000 km of the origin"))
}

/// `goal` is in cells.
pub fn plan(mesh: &mut Mesh, start: Spot, goal: DVec3, effort: &Effort) -> Plan {
    let ground = mesh.ground_at(goal);
    if let Some(end) = ground
        && start.at.distance(end.at) < MOST_STRAIGHT_TILES * f64::from(TILE)
        && mesh.straight(start, end).is_some()
    {
        return Plan { bends: vec![start, end], reaches_goal: true };
    }
    let way = reach::find_way(mesh, start, goal, ground, effort.reaching);
    let end = way.spots[way.spots.len() - 1];
    let short = effort.attempts.iter().find_map(|&attempt| shortest(mesh, start, end, attempt));
    Plan { bends: without_straight_bends(short.unwrap_or(way.spots)), reaches_goal: way.reaches_goal }
}

fn without_straight_bends(spots: Vec<Spot>) -> Vec<Spot> {
    let mut kept: Vec<Spot> = Vec::new();
    for next in spots {
        if let [.., before, last] = kept[..] {
            let (first, second) = ((last.at - before.at).xz(), (next.at - last.at).xz());
            let aside = (first + second).normalize_or_zero().perp_dot(first);
            if aside.abs() < ROUNDING / 2.0 && first.dot(second) >= -ROUNDING {
                kept.pop();
            }
        }
        kept.push(next);
    }
    kept
}
