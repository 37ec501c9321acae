//! The points at which a taut string would bend: the corners of a polygon that keeps the radius from an obstacle.

use std::f64::consts::FRAC_PI_4;
use std::ops::Range;

use glam::DVec2;

use super::floor::{Floor, ObstacleId, TOLERANCE};

/// The sine of 4°. A walk may touch the radius inside the polygon, and so wrap round a bend by a little more.
const LEEWAY: f64 = 0.07;

#[derive(Clone, Copy)]
pub struct Bend {
    pub at: DVec2,
    /// Away from the obstacle's corner, of unit length.
    pub out: DVec2,
    /// The most that a walk which wraps round it leads in or out, for each metre along.
    pub spread: f64,
    corner: DVec2,
    is_free: Option<bool>,
}

#[derive(Default)]
pub struct Bends {
    pub all: Vec<Bend>,
    by_obstacle: Vec<Option<Range<usize>>>,
}

impl Bends {
    /// The indices of an obstacle's bends. None turns by more than 45°, so a square corner has two.
    pub fn of(&mut self, floor: &Floor, obstacle: ObstacleId) -> Range<usize> {
        self.by_obstacle.resize(floor.obstacles.len(), None);
        let made = self.by_obstacle[obstacle].get_or_insert_with(|| {
            let (first, corners) = (self.all.len(), floor.obstacles[obstacle].corners());
            for index in 0..corners.len() {
                let [before, corner, after] = [0, 1, 2].map(|offset| corners[(index + offset) % corners.len()]);
                let [from, to] = [corner - before, after - corner].map(|edge| -edge.perp().normalize_or(DVec2::X));
                let turn = libm::atan2(from.perp_dot(to).abs(), from.dot(to));
                let count = (turn / FRAC_PI_4 - 1e-3).ceil().max(1.0);
                let half = DVec2::from_angle(turn / count / 2.0);
                let (mut out, spread) = (half.rotate(from), half.y / half.x + LEEWAY);
                for _ in 0..count as usize {
                    self.all.push(Bend {
                        at: corner + out * floor.radius / half.x,
                        out,
                        spread,
                        corner,
                        is_free: None,
                    });
                    out = half.rotate(half).rotate(out);
                }
            }
            first..self.all.len()
        });
        made.clone()
    }

    pub fn may_be_free(&self, index: usize) -> bool {
        self.all[index].is_free != Some(false)
    }

    /// Whether the disc fits there, and the corner is not just the seam in a straight wall of two obstacles.
    pub fn is_free(&mut self, floor: &mut Floor, index: usize) -> bool {
        let Bend { at, corner, is_free, .. } = &mut self.all[index];
        let (radius, rounding) = (floor.radius, TOLERANCE.min(floor.radius / 100.0));
        let at_a_seam = (radius + rounding).min(at.distance(*corner) - rounding);
        *is_free.get_or_insert_with(|| {
            !floor.any_near(*at, radius + TOLERANCE, |obstacle| {
                let distance = obstacle.distance_to(*at);
                distance < radius - TOLERANCE || distance < at_a_seam && obstacle.distance_to(*corner) < 4.0 * TOLERANCE
            })
        })
    }
}
