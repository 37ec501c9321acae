//! The edges of the mesh near a character, which keep it from being steered into a wall or off a ledge.
//!
//! `dodgy_2d` has obstacles too, but takes no account of one whose edge a walker has crossed, and routes run on edges.

use glam::{DVec2, Vec3Swizzles};

use super::crowd::Member;
use crate::world::nav::footprint::{distance_to_segment, nearest_on_segment};
use crate::world::nav::mesh::{Mesh, Spot, raised};

/// A very fast character in a very intricate place knows of the walls of only this many polygons.
const MOST_POLYGONS: usize = 128;
const MOST_SLIDES: usize = 4;
/// Metres.
const TOUCHING: f64 = 1e-6;
/// How many radii off the mesh a character can be with no danger.
const HARMLESS: f64 = 0.25;

#[derive(Clone, Debug, Default)]
pub struct Walls(Vec<Wall>);

#[derive(Clone, Copy, Debug)]
struct Wall {
    ends: [DVec2; 2],
    /// Of unit length, away from the mesh.
    outward: DVec2,
}

impl Wall {
    /// Below 0 for a point that is off the mesh.
    fn room(&self, point: DVec2) -> f64 {
        (self.ends[0] - point).dot(self.outward)
    }
}

impl Walls {
    /// Those within `reach` metres' walk.
    pub fn collect(&mut self, mesh: &mut Mesh, around: Spot, reach: f64) {
        self.0.clear();
        let (grid, mut polygons, mut next) = (mesh.grid, vec![around.polygon], 0);
        while let Some(&polygon) = polygons.get(next).filter(|_| next < MOST_POLYGONS) {
            for edge in mesh.edges(polygon, |ends| distance_to_segment(around.at.xz(), ends) * grid.cell < reach) {
                let ends = edge.points().map(|end| grid.in_metres(raised(end, 0.0)).xz());
                match edge.beyond {
                    None => self.0.push(Wall { ends, outward: (ends[1] - ends[0]).normalize_or_zero().perp() }),
                    Some(beyond) if !polygons.contains(&beyond) => polygons.push(beyond),
                    Some(_) => {}
                }
            }
            next += 1;
        }
    }

    /// How far a character can go in a direction of unit length, up to `most` metres.
    pub fn clearance(&self, at: DVec2, direction: DVec2, most: f64) -> f64 {
        self.first_hit(self.nearest_inside(at), direction * most).map_or(most, |(part, _)| part * most)
    }

    /// As much of a velocity as keeps a character on the mesh for some seconds. It slides along what is in the way.
    pub fn limit(&self, at: DVec2, velocity: DVec2, seconds: f64) -> DVec2 {
        let (from, mut way) = (self.nearest_inside(at), velocity * seconds);
        let Some((straight, _)) = self.first_hit(from, way) else { return velocity };
        for _ in 0..MOST_SLIDES {
            let Some((part, outward)) = self.first_hit(from, way) else { return way / seconds };
            way -= outward * way.dot(outward) * (1.0 - part);
        }
        velocity * straight
    }

    /// The part of a way that comes before a wall, and that wall's `outward`.
    fn first_hit(&self, (from, was_outside): (DVec2, bool), way: DVec2) -> Option<(f64, DVec2)> {
        // A route touches corners, which must not stop it. From outside, though, a corner is no way through.
        let margin = if was_outside { -TOUCHING } else { TOUCHING };
        let hit = |wall: &Wall| {
            let (room, approach) = (wall.room(from), way.dot(wall.outward));
            if room < -TOUCHING || approach <= room.max(0.0) + TOUCHING {
                return None;
            }
            let part = room.max(0.0) / approach;
            let [before, after] = wall.ends.map(|end| (from + way * part - end).perp_dot(wall.outward));
            (before > margin && after < -margin).then_some((part, wall.outward))
        };
        self.0.iter().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The velocity of one that has been pushed off the mesh, turned back the more the farther off it is.
    pub fn recover(&self, own: &Member, velocity: DVec2) -> DVec2 {
        let (back, distance) = (self.nearest_inside(own.feet.xz()).0 - own.feet.xz()).normalize_and_length();
        let urgency = distance / (HARMLESS * own.radius) - 1.0;
        if urgency > 0.0 { velocity.lerp(back * own.top_speed / 2.0, urgency.min(1.0)) } else { velocity }
    }

    /// The nearest point of the mesh, and whether that is another.
    fn nearest_inside(&self, at: DVec2) -> (DVec2, bool) {
        let mut nearest = (f64::MAX, at, 0.0);
        for wall in &self.0 {
            let point = nearest_on_segment(at, wall.ends);
            let (distance, room) = (point.distance_squared(at), wall.room(at));
            // Of two walls that meet at the nearest point, the one that faces the character more squarely tells.
            let is_as_near = (distance - nearest.0).abs() < TOUCHING * TOUCHING;
            if (distance < nearest.0 && !is_as_near) || (is_as_near && room.abs() > f64::abs(nearest.2)) {
                nearest = (distance, point, room);
            }
        }
        if nearest.2 < 0.0 { (nearest.1, true) } else { (at, false) }
    }
}
