//! How much each clip of a blend counts, for a value on a line or a point in a plane.

use glam::{DVec2, Vec2};
use smallvec::SmallVec;

use super::Name;

/// Each member that counts, by its index, with its weight. The weights add up to 1.
pub type Weights = SmallVec<[(usize, f32); 4]>;

#[derive(Clone, Debug, PartialEq)]
pub struct Blend {
    /// At least one, each at a place of its own. On a line, Y is 0.
    pub points: Vec<(Name, Vec2)>,
    pub planar: bool,
}

impl Blend {
    pub fn weights(&self, at: Vec2) -> Weights {
        if self.planar { self.in_plane(at.as_dvec2()) } else { self.on_line(at.x) }
    }

    fn on_line(&self, at: f32) -> Weights {
        let places = self.points.iter().map(|(_, place)| place.x).enumerate();
        let below = places.clone().filter(|(_, x)| *x <= at).max_by(|a, b| a.1.total_cmp(&b.1));
        let above = places.filter(|(_, x)| *x > at).min_by(|a, b| a.1.total_cmp(&b.1));
        match (below, above) {
            (Some((low, from)), Some((high, to))) if at > from => {
                let weight = ((f64::from(at) - f64::from(from)) / (f64::from(to) - f64::from(from))) as f32;
                Weights::from_slice(&[(low, 1.0 - weight), (high, weight)])
            }
            _ => below.or(above).map(|(only, _)| (only, 1.0)).into_iter().collect(),
        }
    }

    /// Each point's pull falls from 1 to 0 on the way to every other point, and the least of those counts. That is
    /// exact at the points, continuous, and needs no triangles.
    fn in_plane(&self, at: DVec2) -> Weights {
        let places = || self.points.iter().map(|(_, place)| place.as_dvec2());
        let pull = |own: DVec2| {
            let ways = places().map(|other| other - own).filter(|way| *way != DVec2::ZERO);
            ways.map(|way| 1.0 - (at - own).dot(way) / way.length_squared()).fold(1.0, f64::min) as f32
        };
        let mut weights: Weights = places().map(pull).enumerate().filter(|(_, pull)| *pull > 0.0).collect();
        if weights.is_empty() {
            // The nearest point always pulls, unless `at` is so far off that rounding hides which it is.
            weights.push((0, 1.0));
        }
        let total: f32 = weights.iter().map(|(_, pull)| pull).sum();
        weights.iter_mut().for_each(|(_, weight)| *weight /= total);
        weights
    }
}
