//! Finding the way. A path crosses one level floor, round solids, and is found from their exact outlines. A route
//! goes over any ground, and is found on a navigation mesh.

mod beam;
mod bends;
mod floor;
mod follow;
mod footprint;
mod mesh;
mod overlay;
mod route;
mod search;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use glam::DVec2;

use super::World;
use super::solids::QueryFilter;
use bends::Bends;
use floor::{Floor, TOLERANCE};
pub use follow::Arrival;
pub use mesh::Walker;
pub use overlay::Stroke;
use search::{Progress, Search};

/// The work that the search for the very shortest way may do, in the units of [`Floor::effort`].
const EXACT_EFFORT: usize = 2_000_000;
/// The work that one call may do, which keeps it well within a callback's time limit.
const MOST_EFFORT: usize = 60_000_000;
/// The search from the goal gets one part of the work for this many of the search from the start.
const FORWARD_SHARE: usize = 4;
/// Through a forest countless ways are nearly the shortest. One that may be longer by the first factor is
/// usually found soon, and by the second at once.
const CLOSE_SLACK: f64 = 1.02;
const HASTY_SLACK: f64 = 1.1;
/// Even a point keeps this far off, or it would slip between two boxes that touch.
const LEAST_RADIUS: f64 = 0.001;
/// A top this little above the ground is the floor itself.
const FLOOR_TOLERANCE: f64 = 0.001;

/// What is kept for routes.
#[derive(Clone, Default)]
pub struct Navigation {
    meshes: mesh::Meshes,
    followers: follow::Followers,
    /// The last few that a cart asked for, with their ticks.
    recent: VecDeque<(u64, route::Route)>,
}

/// Who is to walk, and among what.
pub struct Walk<'a> {
    pub radius: f64,
    pub among: QueryFilter<'a>,
    /// The height of the ground. What doesn't rise above it is no obstacle.
    pub y: f64,
    /// Nor is what stays this far above it.
    pub height: f64,
}

impl World {
    /// The points of the shortest way in x and z, or `None` if there is no way.
    pub fn path(&mut self, start: DVec2, goal: DVec2, walk: &Walk) -> Result<Option<Vec<DVec2>>, String> {
        self.refresh_solids(walk.among.tag);
        let Some(group) = self.solids.group(walk.among.tag) else { return Ok(Some(vec![start, goal])) };
        let shape = |slot| Some(group.solid(slot)).filter(|solid| self.counts(solid, walk.among))?.shape.as_ref();
        let heights = [FLOOR_TOLERANCE, FLOOR_TOLERANCE.max(walk.height - TOLERANCE)].map(|height| walk.y + height);
        shortest_path(&mut Floor::new(&group.tree, &shape, heights, walk.radius.max(LEAST_RADIUS)), start, goal)
    }
}

/// From `start` to `goal`, both included. The start may be too near an obstacle, as a walker can be; the goal not.
fn shortest_path(floor: &mut Floor, start: DVec2, goal: DVec2) -> Result<Option<Vec<DVec2>>, String> {
    let room = floor.radius - TOLERANCE;
    if floor.any_near(goal, room, |obstacle| obstacle.distance_to(goal) < room) || floor.covers(start) {
        return Ok(None);
    }
    let mut bends = Bends::default();
    let direct = find_way(floor, &mut bends, [start, goal])?;
    // Along a wall of many parts, every walk from too near one part passes too near the next.
    let Some(clear) = floor.step_back(start) else { return Ok(direct) };
    let stepped = find_way(floor, &mut bends, [clear, goal])?.map(|rest| [vec![start], rest].concat());
    Ok(direct.into_iter().chain(stepped).min_by(|a, b| length(a).total_cmp(&length(b))))
}

fn length(path: &[DVec2]) -> f64 {
    path.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

fn find_way(floor: &mut Floor, bends: &mut Bends, ends: [DVec2; 2]) -> Result<Option<Vec<DVec2>>, String> {
    if floor.is_clear(ends) {
        return Ok(Some(ends.into()));
    }
    let (exact, close) = (floor.effort + EXACT_EFFORT, floor.effort + EXACT_EFFORT * 3 / 2);
    let mut attempts = [(1.0, exact), (CLOSE_SLACK, close), (HASTY_SLACK, MOST_EFFORT)].into_iter();
    attempts.find_map(|(slack, effort)| search(floor, bends, ends, slack, effort)).ok_or_else(|| {
        "the search is past its limit, with thousands of separate obstacles in the way; \
         ask for a nearer goal, or let one box stand for a group of them"
            .into()
    })
}

/// A way at most `slack` times the shortest, if there is one. `None` if the floor's effort passes `most` first.
fn search(
    floor: &mut Floor,
    bends: &mut Bends,
    [start, goal]: [DVec2; 2],
    slack: f64,
    most: usize,
) -> Option<Option<Vec<DVec2>>> {
    // From both ends, since a search from inside a closed room soon runs out, and one from outside never does.
    let mut searches = [(start, goal), (goal, start)].map(|(from, to)| Search::new(from, to, floor.radius, slack));
    let mut efforts = [0, 0];
    while floor.effort < most {
        let (is_backwards, before) = (efforts[1] * FORWARD_SHARE < efforts[0], floor.effort);
        match searches[usize::from(is_backwards)].advance(floor, bends) {
            Progress::Going => efforts[usize::from(is_backwards)] += floor.effort - before,
            Progress::Done(None) => return Some(None),
            Progress::Done(Some(mut path)) => {
                if is_backwards {
                    path.reverse();
                }
                return Some(Some(without_straight_bends(&path)));
            }
        }
    }
    None
}

fn without_straight_bends(path: &[DVec2]) -> Vec<DVec2> {
    let mut kept: Vec<DVec2> = Vec::new();
    for &next in path {
        if let [.., before, last] = kept[..]
            && before.distance(last) + last.distance(next) < before.distance(next) + 1e-12
        {
            kept.pop();
        }
        kept.push(next);
    }
    kept
}
