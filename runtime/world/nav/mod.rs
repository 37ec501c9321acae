//! The shortest way across a floor, round the bounds of entities.

mod floor;
mod search;
#[cfg(test)]
mod tests;

use glam::DVec2;

use super::World;
use super::solids::Among;
use floor::{Floor, Footprint, GIVE};
use search::{Progress, Search};

/// The work that one search may do, which keeps a call well within a callback's time limit.
const MOST_EFFORT: usize = 80_000_000;
/// Through a forest countless ways are nearly the shortest. One this much longer at most is found at once.
const HASTY_SLACK: f64 = 1.1;
/// Even a point keeps this far off, or it would slip between two boxes that touch.
const LEAST_RADIUS: f64 = 0.001;
/// A top this little above the ground is the floor itself.
const FLOOR_TOLERANCE: f64 = 0.001;

/// Who is to walk, and among what.
pub struct Walk<'a> {
    pub radius: f64,
    pub among: Among<'a>,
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
        let footprint = |slot| {
            let solid = group.solid(slot);
            let [bottom, top] = [solid.bounds.min.y, solid.bounds.max.y].map(|y| f64::from(y) - walk.y);
            let is_in_the_way = top > FLOOR_TOLERANCE && bottom < walk.height && solid.shape.is_some();
            (is_in_the_way && self.counts(solid, walk.among)).then(|| Footprint::of(solid.bounds))
        };
        let floor = Floor { tree: &group.tree, footprint: &footprint, radius: walk.radius.max(LEAST_RADIUS) };
        shortest_path(&floor, start, goal)
    }
}

/// From `start` to `goal`, both included. The start may be too near an obstacle, as a walker can be; the goal not.
fn shortest_path(floor: &Floor, start: DVec2, goal: DVec2) -> Result<Option<Vec<DVec2>>, String> {
    if !floor.near(goal, floor.radius - GIVE).is_empty() || !floor.near(start, f64::MIN_POSITIVE).is_empty() {
        return Ok(None);
    }
    let found = search(floor, start, goal, 1.0).or_else(|| search(floor, start, goal, HASTY_SLACK));
    found.ok_or_else(|| {
        "the search is past its limit, with thousands of separate obstacles in the way; \
         ask for a nearer goal, or let one box stand for a group of them"
            .into()
    })
}

/// A way at most `slack` times the shortest, if there is one. `None` if finding out is too much work.
fn search(floor: &Floor, start: DVec2, goal: DVec2, slack: f64) -> Option<Option<Vec<DVec2>>> {
    // From both ends, since a search from inside a closed room soon runs out, and one from outside never does.
    let (mut forwards, mut backwards) =
        (Search::new(floor, start, goal, slack), Search::new(floor, goal, start, slack));
    while forwards.effort + backwards.effort < MOST_EFFORT {
        let is_backwards = backwards.effort < forwards.effort;
        let search = if is_backwards { &mut backwards } else { &mut forwards };
        match search.advance() {
            Progress::Going => {}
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
