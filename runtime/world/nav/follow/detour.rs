//! The way round characters that follow no route, and so never step aside. Avoidance alone stops dead between two of
//! them, or between one and a wall.

use glam::{DVec2, Vec3Swizzles};

use super::crowd::{Member, Neighbour};
use super::walls::Walls;

/// The cosine and sine of 22.5 degrees, and the most of such turns that it makes from its route.
const TURN: DVec2 = DVec2::new(0.923_879_532_511_286_7, 0.382_683_432_365_089_8);
const MOST_TURNS: usize = 8;
/// A direction is free if it is for this many radii.
const FREE_RADII: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Detour {
    /// 1 for the left and -1 for the right. It keeps to one side until that is shut.
    side: Option<f64>,
    is_under_way: bool,
}

impl Detour {
    /// The direction to take in place of `wish`.
    pub fn direction(
        &mut self,
        own: &Member,
        neighbours: &[Neighbour],
        walls: &Walls,
        wish: DVec2,
        is_held_up: bool,
    ) -> DVec2 {
        let reach = FREE_RADII * own.radius;
        let meets_someone = |direction: DVec2| {
            neighbours.iter().filter(|other| other.member.signal.is_none()).any(|other| {
                let ahead = other.offset.dot(direction);
                ahead > 0.0 && other.offset.distance(direction * ahead.min(reach)) < own.radius + other.member.radius
            })
        };
        self.is_under_way = (is_held_up || self.is_under_way) && meets_someone(wish);
        if !self.is_under_way {
            return wish;
        }
        // It turns from its route until no one is ahead. A side on which it then faces a wall is shut.
        let first_free = |side: f64| {
            let turned = std::iter::successors(Some(wish), |&last| Some(TURN.with_y(TURN.y * side).rotate(last)));
            let (turns, way) = turned.take(MOST_TURNS + 1).enumerate().find(|&(_, way)| !meets_someone(way))?;
            (walls.clearance(own.feet.xz(), way, reach) >= reach).then_some((turns, side, way))
        };
        let found = self.side.and_then(first_free);
        let found = found.or_else(|| [1.0, -1.0].into_iter().filter_map(first_free).min_by_key(|&(turns, ..)| turns));
        self.side = found.map(|(_, side, _)| side);
        found.map_or(wish, |(.., way)| way)
    }
}
