//! Whether a goal can be reached, and if not, which place is the nearest that can.
//!
//! Two floods head for one another. The one from the goal soon fills the top of a pillar or a shut room, so a goal
//! that is cut off costs as much as the ground around it, however large the ground around the start is.

use std::collections::hash_map::Entry;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::queue::Queue;
use crate::world::nav::mesh::{Mesh, PolygonId, Spot};

/// A way that can be walked, though it wanders.
pub struct Way {
    pub spots: Vec<Spot>,
    pub reaches_goal: bool,
}

/// Spreads over joined polygons, first over those nearest to a point.
struct Flood {
    source: Spot,
    toward: DVec3,
    /// For each polygon but the first, the one before it and a point that they share.
    reached: FxHashMap<PolygonId, Option<(PolygonId, DVec2)>>,
    pending: Queue<PolygonId>,
    nearest: Spot,
}

enum Outcome {
    Met(PolygonId),
    /// The flood from the goal has nowhere left to go.
    CutOff,
    /// That from the start has not, or the work is past its limit.
    Stopped,
}

/// `ground` is the goal's own place on the mesh.
pub fn find_way(mesh: &mut Mesh, start: Spot, goal: DVec3, mut ground: Option<Spot>, most_work: usize) -> Way {
    let limit = mesh.work + most_work;
    let mut forward = Flood::new(mesh, start, goal);
    let mut cut_off = FxHashSet::default();
    loop {
        let reach = forward.nearest.at.distance(goal) + 1.0;
        let Some(end) = ground.or_else(|| mesh.nearest(goal, reach, |polygon| !cut_off.contains(&polygon))) else {
            while mesh.work < limit && forward.spread(mesh, |_| false).is_some() {}
            break;
        };
        let mut backward = Flood::new(mesh, end, start.at);
        match meet(mesh, &mut forward, &mut backward, limit) {
            Outcome::Met(polygon) => {
                let mut spots = forward.way_to(mesh, polygon);
                spots.extend(backward.way_to(mesh, polygon).into_iter().rev());
                return Way { spots, reaches_goal: ground.is_some() };
            }
            Outcome::CutOff => cut_off.extend(backward.reached.into_keys()),
            Outcome::Stopped => break,
        }
        ground = None;
    }
    let mut spots = forward.way_to(mesh, forward.nearest.polygon);
    spots.push(forward.nearest);
    Way { spots, reaches_goal: false }
}

fn meet(mesh: &mut Mesh, forward: &mut Flood, backward: &mut Flood, limit: usize) -> Outcome {
    if forward.reached.contains_key(&backward.source.polygon) {
        return Outcome::Met(backward.source.polygon);
    }
    while mesh.work < limit {
        match forward.spread(mesh, |polygon| backward.reached.contains_key(&polygon)) {
            None => return Outcome::Stopped,
            Some(Some(polygon)) => return Outcome::Met(polygon),
            Some(None) => {}
        }
        match backward.spread(mesh, |polygon| forward.reached.contains_key(&polygon)) {
            None => return Outcome::CutOff,
            Some(Some(polygon)) => return Outcome::Met(polygon),
            Some(None) => {}
        }
    }
    Outcome::Stopped
}

impl Flood {
    fn new(mesh: &mut Mesh, source: Spot, toward: DVec3) -> Flood {
        let reached = FxHashMap::from_iter([(source.polygon, None)]);
        let mut flood = Flood { source, toward, reached, pending: Queue::default(), nearest: source };
        flood.add(mesh, source.polygon);
        flood
    }

    fn add(&mut self, mesh: &mut Mesh, polygon: PolygonId) {
        let spot = mesh.nearest_in(polygon, self.toward.xz());
        let distance = spot.at.distance(self.toward);
        if distance < self.nearest.at.distance(self.toward) {
            self.nearest = spot;
        }
        self.pending.push(distance, polygon);
    }

    /// Spreads from one polygon, unless none is left. Gives a new polygon that `is_sought`, if it comes to one.
    fn spread(&mut self, mesh: &mut Mesh, is_sought: impl Fn(PolygonId) -> bool) -> Option<Option<PolygonId>> {
        let from = self.pending.pop()?;
        for edge in mesh.edges(from, |_| true) {
            if let Some(next) = edge.beyond
                && let Entry::Vacant(entry) = self.reached.entry(next)
            {
                entry.insert(Some((from, edge.ends[0].at.midpoint(edge.ends[1].at))));
                self.add(mesh, next);
                if is_sought(next) {
                    return Some(Some(next));
                }
            }
        }
        Some(None)
    }

    /// From the source to where the flood came into the polygon.
    fn way_to(&self, mesh: &mut Mesh, mut polygon: PolygonId) -> Vec<Spot> {
        let mut spots = Vec::new();
        while let Some((before, shared)) = self.reached[&polygon] {
            spots.push(mesh.spot(polygon, shared));
            polygon = before;
        }
        spots.push(self.source);
        spots.reverse();
        spots
    }
}
