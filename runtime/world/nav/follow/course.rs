//! The route that a character is on, kept right as it is jostled, as its goal moves and as solids do.
//!
//! Planning is the dear part, so it comes last: most changes are met by dropping a corner, taking one back, or moving
//! the end.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::world::nav::mesh::{Mesh, Spot, Version};
use crate::world::nav::route::{Effort, plan};

/// Seconds after which a route is planned again if anything has changed, in case a better way has opened.
const LIFETIME: f64 = 2.0;
/// And the least for which one is kept that doesn't reach its goal.
const LEAST_LIFETIME: f64 = 0.5;
/// A goal that has moved by this part of its distance gets a new route.
const GOAL_DRIFT: f64 = 0.25;
/// In radii.
const TAKEN_BACK_WITHIN: f64 = 4.0;

/// Its points are in metres.
#[derive(Clone, Debug)]
pub struct Course {
    /// The end, then the corners still to pass; the next is the last. Never empty.
    points: Vec<DVec3>,
    /// The start, or the corner that was passed last.
    behind: DVec3,
    has_passed_one: bool,
    pub reaches_goal: bool,
    /// The goal that the end stands for.
    pub goal: DVec3,
    /// The goal, the solids and the time when it was planned.
    planned: (DVec3, Version, f64),
}

impl Course {
    /// For a character at `feet`, whose place on the mesh is `start`.
    pub fn plan(mesh: &mut Mesh, feet: DVec3, start: Option<Spot>, goal: DVec3, now: f64) -> Course {
        let (grid, planned) = (mesh.grid, (goal, mesh.version, now));
        let Some(start) = start else {
            return Course {
                points: vec![feet],
                behind: feet,
                has_passed_one: false,
                reaches_goal: false,
                goal,
                planned,
            };
        };
        let plan = plan(mesh, start, grid.in_cells(goal), &Effort::QUICK);
        let is_on_the_mesh = start.at.xz().distance(grid.in_cells(feet).xz()) <= f64::from(grid.radius);
        let bends = &plan.bends[usize::from(is_on_the_mesh).min(plan.bends.len() - 1)..];
        let points = bends.iter().rev().map(|spot| grid.in_metres(spot.at)).collect();
        Course { points, behind: feet, has_passed_one: false, reaches_goal: plan.reaches_goal, goal, planned }
    }

    /// Says false if it has to be planned again.
    pub fn mend(&mut self, mesh: &mut Mesh, start: Spot, goal: DVec3, now: f64) -> bool {
        let (planned_goal, version, then) = self.planned;
        if now - then > LIFETIME && (planned_goal, version) != (goal, mesh.version) {
            return false;
        }
        if goal != self.goal && !self.move_end(mesh, start, goal) {
            let has_drifted = goal.distance(self.goal) > GOAL_DRIFT * mesh.grid.in_metres(start.at).distance(goal);
            if has_drifted && (self.reaches_goal || now - then > LEAST_LIFETIME) {
                return false;
            }
        }
        if matches!(self.points[..], [.., after, _] if sees(mesh, start, after)) {
            self.pass_corner();
            return true;
        }
        if sees(mesh, start, self.next()) {
            return true;
        }
        self.take_back_corner(mesh, start)
    }

    /// For a character that has been jostled back round the last corner. Says false of any other.
    fn take_back_corner(&mut self, mesh: &mut Mesh, start: Spot) -> bool {
        let Some(corner) = place_of(mesh, self.behind).filter(|_| self.has_passed_one) else { return false };
        let (offset, after) = ((start.at - corner.at).xz(), self.next());
        let is_before_it = offset.dot((after - self.behind).xz()) < 0.0;
        let is_near = offset.length() < TAKEN_BACK_WITHIN * f64::from(mesh.grid.radius);
        self.points.push(self.behind);
        // So that it knows the corner again when it comes to it.
        (self.behind, self.has_passed_one) = (mesh.grid.in_metres(start.at), false);
        is_before_it && is_near && mesh.straight(start, corner).is_some() && sees(mesh, corner, after)
    }

    /// Heads for the goal straight from the last corner, if nothing is in the way.
    fn move_end(&mut self, mesh: &mut Mesh, start: Spot, goal: DVec3) -> bool {
        let from = self.points.get(1).map_or(Some(start), |&corner| place_of(mesh, corner));
        let Some((from, end)) = from.zip(mesh.ground_at(mesh.grid.in_cells(goal))) else { return false };
        let is_clear = self.reaches_goal && mesh.straight(from, end).is_some();
        if is_clear {
            (self.points[0], self.goal) = (mesh.grid.in_metres(end.at), goal);
        }
        is_clear
    }

    /// Drops the next corner once a character at `at` has come round it or gone by it, within `near` metres.
    pub fn advance(&mut self, at: DVec2, near: f64) {
        while let [.., after, corner] = self.points[..] {
            let (coming, going) = ((corner - self.behind).xz(), (after - corner).xz());
            let offset = at - corner.xz();
            let is_round = going.perp_dot(offset) * going.perp_dot(coming) > 0.0;
            let is_by = offset.dot(coming) >= 0.0 && offset.length() < near / 4.0;
            if !(is_by || (is_round && offset.length() < near)) {
                return;
            }
            self.pass_corner();
        }
    }

    fn pass_corner(&mut self) {
        self.behind = self.points.pop().unwrap_or(self.behind);
        self.has_passed_one = true;
    }

    pub fn next(&self) -> DVec3 {
        self.points[self.points.len() - 1]
    }

    pub fn end(&self) -> DVec3 {
        self.points[0]
    }

    pub fn is_on_last_leg(&self) -> bool {
        self.points.len() == 1
    }

    /// From the next to the end.
    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.points.iter().rev().copied()
    }
}

/// `None` if the point is no longer on the mesh.
fn place_of(mesh: &mut Mesh, point: DVec3) -> Option<Spot> {
    let point = mesh.grid.in_cells(point);
    mesh.ground_at(point).filter(|spot| spot.at.xz().distance(point.xz()) < 0.01)
}

fn sees(mesh: &mut Mesh, from: Spot, point: DVec3) -> bool {
    place_of(mesh, point).is_some_and(|to| mesh.straight(from, to).is_some())
}
