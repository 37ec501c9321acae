//! A* over the points where a taut string would bend.
//!
//! A straight walk is tested only when it is the most promising one left, and an obstacle's corners join the graph
//! only once it has blocked a walk. So the cost follows what is in the way, not what is in the world.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;
use rustc_hash::FxHashSet;

use super::floor::{Floor, Footprint, GIVE};

/// tan 22.5°: a corner is rounded by two bends, which keep the radius from it all the way.
const CHAMFER: f64 = std::f64::consts::SQRT_2 - 1.0;
/// A little over sin 22.5°: a walk that turns further into or out of a bend doesn't wrap round it.
const TANGENT: f64 = 0.45;
const START: usize = 0;
const GOAL: usize = 1;

struct Bend {
    at: DVec2,
    /// Away from its obstacle; zero for the start and the goal.
    out: DVec2,
    /// The length of the shortest way here and the bend before, once they are known.
    reached: Option<(f64, usize)>,
}

pub struct Search<'a> {
    floor: &'a Floor<'a>,
    /// What the distance left counts for: 1 finds the shortest way, and more finds a longer one sooner.
    slack: f64,
    bends: Vec<Bend>,
    reached: Vec<usize>,
    known: FxHashSet<u32>,
    /// Untested walks: the least that a whole path through one can measure, as bits, and its two bends.
    walks: BinaryHeap<Reverse<(u64, u32, u32)>>,
    /// A measure of the time and memory spent.
    pub effort: usize,
}

pub enum Progress {
    Going,
    Done(Option<Vec<DVec2>>),
}

impl<'a> Search<'a> {
    pub fn new(floor: &'a Floor<'a>, start: DVec2, goal: DVec2, slack: f64) -> Search<'a> {
        let bends = [start, goal].map(|at| Bend { at, out: DVec2::ZERO, reached: None }).into();
        let (known, walks) = Default::default();
        let mut search = Search { floor, slack, bends, reached: Vec::new(), known, walks, effort: 0 };
        search.reach(START, 0.0, START);
        search
    }

    /// Tests one walk.
    pub fn advance(&mut self) -> Progress {
        let Some(Reverse((_, from, to))) = self.walks.pop() else { return Progress::Done(None) };
        let (from, to) = (from as usize, to as usize);
        if self.bends[to].reached.is_some() {
            return Progress::Going;
        }
        self.effort += 128;
        match self.floor.blocker(self.bends[from].at, self.bends[to].at) {
            Some(obstacle) => self.learn_of(obstacle),
            None if to == GOAL => return Progress::Done(Some(self.path_through(from))),
            None => self.reach(to, self.length_via(from, to), from),
        }
        Progress::Going
    }

    fn length_via(&self, from: usize, to: usize) -> f64 {
        let before = self.bends[from].reached.map_or(0.0, |(length, _)| length);
        before + self.bends[from].at.distance(self.bends[to].at)
    }

    fn reach(&mut self, bend: usize, length: f64, previous: usize) {
        self.bends[bend].reached = Some((length, previous));
        self.reached.push(bend);
        (0..self.bends.len()).for_each(|to| self.consider(bend, to));
    }

    fn consider(&mut self, from: usize, to: usize) {
        self.effort += 1;
        let way = self.bends[to].at - self.bends[from].at;
        let wraps = |bend: usize| way.dot(self.bends[bend].out).powi(2) <= TANGENT * TANGENT * way.length_squared();
        if self.bends[to].reached.is_none() && (from == START || to == GOAL || (wraps(from) && wraps(to))) {
            let least = self.length_via(from, to) + self.slack * self.bends[to].at.distance(self.bends[GOAL].at);
            self.walks.push(Reverse((least.to_bits(), from as u32, to as u32)));
            self.effort += 16;
        }
    }

    /// Adds an obstacle's bends, and where others cover its corners, theirs in turn.
    fn learn_of(&mut self, obstacle: (u32, Footprint)) {
        let (floor, mut pending) = (self.floor, vec![obstacle]);
        while let Some((item, footprint)) = pending.pop() {
            if !self.known.insert(item) || self.effort > super::MOST_EFFORT {
                continue;
            }
            for (corner, out) in footprint.corners() {
                let beside =
                    [DVec2::new(1.0, -1.0), DVec2::new(-1.0, 1.0)].map(|side| corner + out * side * 4.0 * GIVE);
                let joined: Vec<_> = beside.into_iter().flat_map(|point| floor.near(point, GIVE)).collect();
                for offset in [DVec2::new(1.0, CHAMFER), DVec2::new(CHAMFER, 1.0)].map(|offset| offset * out) {
                    let at = corner + offset * floor.radius;
                    let crowding = floor.near(at, floor.radius - GIVE);
                    if joined.is_empty() && crowding.is_empty() {
                        self.add_bend(at, offset.normalize());
                    }
                    self.effort += 64 + 16 * crowding.len();
                    pending.extend(crowding.into_iter().filter(|(other, _)| !self.known.contains(other)));
                }
                pending.extend(joined.into_iter().filter(|(other, _)| !self.known.contains(other)));
            }
        }
    }

    fn add_bend(&mut self, at: DVec2, out: DVec2) {
        self.bends.push(Bend { at, out, reached: None });
        (0..self.reached.len()).for_each(|index| self.consider(self.reached[index], self.bends.len() - 1));
    }

    fn path_through(&self, last: usize) -> Vec<DVec2> {
        let before = |&bend: &usize| self.bends[bend].reached.filter(|_| bend != START).map(|(_, previous)| previous);
        let backwards = [GOAL].into_iter().chain(std::iter::successors(Some(last), before));
        let mut path: Vec<DVec2> = backwards.map(|bend| self.bends[bend].at).collect();
        path.reverse();
        path
    }
}
