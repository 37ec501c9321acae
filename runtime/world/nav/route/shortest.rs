//! The shortest way over the mesh as seen from above, by the Polyanya search (Cui, Harabor and Grastien, 2017).
//!
//! A search from polygon to polygon would zigzag along the tiles. This one spreads as light does: a view is a stretch
//! of an edge that is seen from a bend. What the view's sides hide is seen from a new bend, at the corner that hides it.

use glam::{DVec2, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::queue::Queue;
use crate::world::nav::mesh::{End, Mesh, PolygonId, ROUNDING, Spot};

struct Bend {
    spot: Spot,
    /// The length of the way to it.
    walked: f64,
    before: Option<usize>,
    /// A shorter way to the same corner has been found since.
    is_bettered: bool,
}

#[derive(Clone, Copy)]
struct View {
    bend: usize,
    /// The left and right ends of the stretch. `None` if the bend is on the polygon, and so sees all of it.
    through: Option<[End; 2]>,
    from: PolygonId,
    into: PolygonId,
}

struct Search<'a, 'b> {
    mesh: &'a mut Mesh<'b>,
    goal: DVec2,
    slack: f64,
    bends: Vec<Bend>,
    /// By a corner's x, z and storey.
    best_bends: FxHashMap<[i64; 3], usize>,
    /// The polygons round each bend that have been entered.
    fanned: FxHashSet<(usize, PolygonId)>,
    pending: Queue<View>,
}

/// How short a way is to be, and how hard it is looked for.
#[derive(Clone, Copy)]
pub struct Attempt {
    /// The way may be this many times as long as the shortest. A little slack saves much work in a forest.
    pub slack: f64,
    pub most_work: usize,
}

/// Its bends, with both ends. `None` if the work passes the limit.
pub fn shortest(mesh: &mut Mesh, start: Spot, end: Spot, attempt: Attempt) -> Option<Vec<Spot>> {
    let limit = mesh.work + attempt.most_work;
    let mut search = Search {
        mesh,
        goal: end.at.xz(),
        slack: attempt.slack,
        bends: vec![Bend { spot: start, walked: 0.0, before: None, is_bettered: false }],
        best_bends: FxHashMap::default(),
        fanned: FxHashSet::default(),
        pending: Queue::default(),
    };
    search.pending.push(0.0, View { bend: 0, through: None, from: start.polygon, into: start.polygon });
    while search.mesh.work < limit {
        let view = search.pending.pop()?;
        if view.into == end.polygon {
            return Some(search.way_through(view, end));
        }
        if !search.bends[view.bend].is_bettered {
            search.expand(view);
        }
    }
    None
}

impl Search<'_, '_> {
    fn eye(&self, bend: usize) -> DVec2 {
        self.bends[bend].spot.at.xz()
    }

    /// For the view's left and right sides, the direction in which a point is out of sight.
    fn outward(&self, bend: usize, [left, right]: [End; 2]) -> [DVec2; 2] {
        let toward = |end: End| (end.at - self.eye(bend)).normalize_or_zero();
        [toward(left).perp(), -toward(right).perp()]
    }

    fn expand(&mut self, view: View) {
        let eye = self.eye(view.bend);
        let sides = view.through.map(|ends| (ends, self.outward(view.bend, ends)));
        // An edge that is wholly hidden, with no corner to see it from, needs no tile built beyond it.
        let is_of_use = |points: [DVec2; 2]| {
            let is_hidden = |outward: DVec2| points.iter().all(|&point| (point - eye).dot(outward) > ROUNDING);
            sides.is_none_or(|(ends, outward)| (0..2).all(|side| ends[side].is_corner || !is_hidden(outward[side])))
        };
        for edge in self.mesh.edges(view.into, is_of_use) {
            let Some(next) = edge.beyond.filter(|&next| next != view.from) else { continue };
            let mut seen = Some(edge.ends);
            for (end, outward) in sides.iter().flat_map(|(ends, outward)| ends.iter().zip(outward)) {
                let Some(stretch) = seen else { break };
                let hidden;
                (seen, hidden) = split(stretch, |point| (point - eye).dot(*outward));
                if let Some(hidden) = hidden.filter(|_| end.is_corner)
                    && let Some(bend) = self.bend_at(view.bend, view.into, end.at)
                {
                    self.look(bend, hidden, view.into, next);
                }
            }
            if let Some(seen) = seen {
                self.look(view.bend, seen, view.into, next);
            }
        }
    }

    /// `None` if another way to that point is as short.
    fn bend_at(&mut self, before: usize, polygon: PolygonId, point: DVec2) -> Option<usize> {
        let spot = self.mesh.spot(polygon, point);
        let walked = self.bends[before].walked + self.eye(before).distance(point);
        let storey = spot.at.y / self.mesh.grid.rise(self.mesh.grid.headroom);
        let key = [point.x * 1024.0, point.y * 1024.0, storey].map(|part| part.round() as i64);
        if let Some(&known) = self.best_bends.get(&key) {
            if self.bends[known].before == Some(before) {
                return Some(known);
            }
            if self.bends[known].walked <= walked + ROUNDING {
                return None;
            }
            self.bends[known].is_bettered = true;
        }
        self.best_bends.insert(key, self.bends.len());
        self.bends.push(Bend { spot, walked, before: Some(before), is_bettered: false });
        Some(self.bends.len() - 1)
    }

    /// Queues the view through a stretch of the edge between two polygons.
    fn look(&mut self, bend: usize, ends: [End; 2], from: PolygonId, into: PolygonId) {
        let (eye, walked, [left, right]) = (self.eye(bend), self.bends[bend].walked, ends.map(|end| end.at));
        let (along, length) = (right - left).normalize_and_length();
        let [near, far] = [eye, self.goal].map(|point| along.perp_dot(point - left).abs());
        let [eye_along, goal_along] = [eye, self.goal].map(|point| along.dot(point - left));
        if near > ROUNDING {
            // Where the shortest way to the goal that touches the stretch does so.
            let crossing =
                left + along * (eye_along + (goal_along - eye_along) * near / (near + far)).clamp(0.0, length);
            let estimate = walked + eye.distance(crossing) + self.slack * crossing.distance(self.goal);
            return self.pending.push(estimate, View { bend, through: Some(ends), from, into });
        }
        // An edge that is in line with the bend is reached at its nearer end.
        let bend = match eye_along {
            _ if eye_along < -ROUNDING => self.bend_at(bend, from, left),
            _ if eye_along > length + ROUNDING => self.bend_at(bend, from, right),
            _ => Some(bend),
        };
        if let Some(bend) = bend.filter(|&bend| self.fanned.insert((bend, into))) {
            let estimate = self.bends[bend].walked + self.slack * self.eye(bend).distance(self.goal);
            self.pending.push(estimate, View { bend, through: None, from, into });
        }
    }

    fn way_through(&mut self, view: View, end: Spot) -> Vec<Spot> {
        let mut spots = vec![end];
        if let Some(ends) = view.through {
            let (outward, to_goal) = (self.outward(view.bend, ends), self.goal - self.eye(view.bend));
            let hiding = (0..2).find(|&side| to_goal.dot(outward[side]) > ROUNDING);
            spots.extend(hiding.map(|side| self.mesh.spot(view.into, ends[side].at)));
        }
        let back = std::iter::successors(Some(view.bend), |&bend| self.bends[bend].before);
        spots.extend(back.map(|bend| self.bends[bend].spot));
        spots.reverse();
        spots
    }
}

/// The part of a stretch where `depth` is not above 0, and the part where it is.
fn split(ends: [End; 2], depth: impl Fn(DVec2) -> f64) -> (Option<[End; 2]>, Option<[End; 2]>) {
    let [first, second] = ends.map(|end| depth(end.at));
    if first.max(second) <= ROUNDING {
        return (Some(ends), None);
    }
    if first.min(second) >= -ROUNDING {
        return (None, Some(ends));
    }
    let cut = End { at: ends[0].at.lerp(ends[1].at, first / (first - second)), is_corner: false };
    let (before, after) = (Some([ends[0], cut]), Some([cut, ends[1]]));
    if first > 0.0 { (after, before) } else { (before, after) }
}
