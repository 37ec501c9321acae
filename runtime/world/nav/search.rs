//! A* over the bends, joined by the straight walks that wrap round them.
//!
//! The graph is never built. A bend that has been reached casts a [`Beam`] to find the next ones, and a stretch of a
//! beam or a walk is looked into only when it is the most promising thing left. So the cost follows the ground that
//! the path might cross, not what is in the world.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::{FRAC_PI_4, SQRT_2};

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::beam::Beam;
use super::bends::{Bend, Bends};
use super::floor::{Floor, ObstacleId};
use super::footprint::distance_to_segment;

/// What a place in the queue costs, in the units of [`Floor::effort`].
const QUEUE_COST: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Node {
    Start,
    /// A bend, and whether the path goes round it from +x toward +z.
    Bend(u32, bool),
    Goal,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Walk(Node),
    /// By its index in `beams`.
    Cast(u32),
}

pub struct Search {
    start: DVec2,
    goal: DVec2,
    /// What the distance left counts for: 1 finds the shortest way, and more finds a longer one sooner.
    slack: f64,
    /// The length of the way to each node, and the node before.
    reached: FxHashMap<Node, (f64, Node)>,
    /// The least that a whole path can measure, as bits, if it goes on from a node by a task.
    queue: BinaryHeap<Reverse<(u64, Node, Task)>>,
    beams: Vec<Beam>,
    /// Kept for its memory.
    found: Vec<ObstacleId>,
}

pub enum Progress {
    Going,
    Done(Option<Vec<DVec2>>),
}

impl Search {
    /// For a start from which the straight walk to the goal is blocked.
    pub fn new(start: DVec2, goal: DVec2, radius: f64, slack: f64) -> Search {
        let (reached, queue, beams, found) = Default::default();
        let mut search = Search { start, goal, slack, reached, queue, beams, found };
        search.reached.insert(Node::Start, (0.0, Node::Start));
        for eighth in 0..8 {
            let heading = DVec2::from_angle(FRAC_PI_4 * f64::from(eighth));
            search.queue_beam(Node::Start, start, Beam::new(start, heading, SQRT_2 - 1.0, radius));
        }
        search
    }

    /// Does one task.
    pub fn advance(&mut self, floor: &mut Floor, bends: &mut Bends) -> Progress {
        let Some(Reverse((_, from, task))) = self.queue.pop() else { return Progress::Done(None) };
        let (here, queued) = (self.place(from, bends), self.queue.len());
        match task {
            Task::Cast(beam) => self.cast(from, self.beams[beam as usize], floor, bends),
            Task::Walk(to @ Node::Bend(index, is_positive)) => {
                let Bend { at, out, spread, .. } = bends.all[index as usize];
                if !self.reached.contains_key(&to) && bends.is_free(floor, index as usize) && floor.is_clear([here, at])
                {
                    self.reached.insert(to, (self.reached[&from].0 + here.distance(at), from));
                    self.push(to, at.distance(self.goal), 0.0, Task::Walk(Node::Goal));
                    let heading = if is_positive { out.perp() } else { -out.perp() };
                    self.queue_beam(to, at, Beam::new(at, heading, spread, floor.radius));
                }
            }
            Task::Walk(_) if floor.is_clear([here, self.goal]) => return Progress::Done(Some(self.path(from, bends))),
            Task::Walk(_) => {}
        }
        floor.effort += QUEUE_COST * (self.queue.len() - queued);
        Progress::Going
    }

    fn place(&self, node: Node, bends: &Bends) -> DVec2 {
        match node {
            Node::Start => self.start,
            Node::Bend(index, _) => bends.all[index as usize].at,
            Node::Goal => self.goal,
        }
    }

    /// Queues a task that leads at least `onward` metres from a node, to at least `left` metres from the goal.
    fn push(&mut self, from: Node, onward: f64, left: f64, task: Task) {
        let least = self.reached[&from].0 + onward + self.slack * left;
        self.queue.push(Reverse((least.to_bits(), from, task)));
    }

    fn queue_beam(&mut self, from: Node, here: DVec2, beam: Beam) {
        let [onward, left] = [here, self.goal].map(|point| distance_to_segment(point, beam.entrance()));
        self.push(from, onward, left, Task::Cast(self.beams.len() as u32));
        self.beams.push(beam);
    }

    fn cast(&mut self, from: Node, beam: Beam, floor: &mut Floor, bends: &mut Bends) {
        let (here, mut found) = (self.place(from, bends), std::mem::take(&mut self.found));
        beam.cast(floor, &mut found).into_iter().for_each(|gap| self.queue_beam(from, here, gap));
        for obstacle in found.drain(..) {
            for index in bends.of(floor, obstacle) {
                let Bend { at, out, spread, .. } = bends.all[index];
                if !beam.contains(at) || !bends.may_be_free(index) {
                    continue;
                }
                for (is_positive, along) in [(true, out.perp_dot(at - here)), (false, -out.perp_dot(at - here))] {
                    // The start may be too near the obstacle to come at its bends from the side.
                    let wraps = from == Node::Start || out.dot(at - here).abs() <= spread * along;
                    let to = Node::Bend(index as u32, is_positive);
                    if wraps && !self.reached.contains_key(&to) {
                        self.push(from, here.distance(at), at.distance(self.goal), Task::Walk(to));
                    }
                }
            }
        }
        self.found = found;
    }

    fn path(&self, last: Node, bends: &Bends) -> Vec<DVec2> {
        let before = |node: &Node| (*node != Node::Start).then(|| self.reached[node].1);
        let backwards = [Node::Goal].into_iter().chain(std::iter::successors(Some(last), before));
        let mut path: Vec<DVec2> = backwards.map(|node| self.place(node, bends)).collect();
        path.reverse();
        path
    }
}
