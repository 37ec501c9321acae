//! The places that a trail's source has passed, and the ribbon through them.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};

use crate::assets::effects::Trail;

/// However long its life, a trail reaches back no more ticks than this.
const MOST_POINTS: usize = 2048;
/// The stretches drawn for one tick's movement, so that a fast swing leaves an arc.
const STRETCHES: usize = 4;

#[derive(Clone, Debug)]
pub struct TrailHistory {
    trail: Arc<Trail>,
    layer: i32,
    /// Newest first.
    places: VecDeque<TrailPoint>,
    /// Whether this tick has added a place.
    has_grown: bool,
}

#[derive(Clone, Copy, Debug)]
struct TrailPoint {
    position: Vec3,
    across: Vec3,
    opacity: f32,
    age: f32,
}

impl TrailHistory {
    pub fn new(trail: &Arc<Trail>) -> Self {
        Self { trail: trail.clone(), layer: 0, places: VecDeque::new(), has_grown: false }
    }

    pub fn advance(&mut self, dt: f64) {
        self.has_grown = false;
        self.places.iter_mut().for_each(|place| place.age += dt as f32);
        // One place past its life stays, for the tail to end on.
        let living = self.places.partition_point(|place| place.age < self.trail.life);
        self.places.truncate((living + 1).min(MOST_POINTS));
    }

    pub fn is_gone(&self) -> bool {
        self.places.len() < 2
    }

    pub fn follow(&mut self, trail: &Arc<Trail>, matrix: &Affine3A, opacity: f32, layer: i32) {
        (self.trail, self.layer) = (trail.clone(), layer);
        let across = trail.axis.map_or(Vec3::ZERO, |axis| matrix.transform_vector3(axis).normalize_or_zero());
        // While the game is paused, the newest place just moves.
        self.has_grown = self.places.pop_front_if(|newest| newest.age == 0.0).is_none();
        self.places.push_front(TrailPoint {
            position: matrix.transform_point3(trail.offset),
            across,
            opacity,
            age: 0.0,
        });
    }

    pub fn ribbon(&self) -> Option<Ribbon> {
        let last = self.places.len().checked_sub(1).filter(|&last| last > 0)?;
        let points = (0..=last * STRETCHES).map(|step| {
            let (from, part) = (step / STRETCHES, (step % STRETCHES) as f32 / STRETCHES as f32);
            let around = [from.saturating_sub(1), from, from + 1, from + 2].map(|index| self.places[index.min(last)]);
            self.point(around, part)
        });
        let fresh = if self.has_grown { STRETCHES } else { 0 };
        Some(Ribbon { points: points.collect(), fresh, additive: self.trail.additive, layer: self.layer })
    }

    /// A point between the middle two of four places.
    fn point(&self, places: [TrailPoint; 4], part: f32) -> RibbonPoint {
        let [_, from, to, _] = places;
        let spent = ((from.age + (to.age - from.age) * part) / self.trail.life).min(1.0);
        let color = self.trail.color.at(spent);
        RibbonPoint {
            position: curve(places.map(|place| place.position), part),
            across: curve(places.map(|place| place.across), part).normalize_or(from.across),
            width: self.trail.width * (1.0 - spent * spent),
            color: color.with_w(color.w * from.opacity * (1.0 - spent)),
        }
    }
}

/// A spline from `from` to `to`, whose tangents are no longer than that step, so a sudden stop isn't overshot.
fn curve([before, from, to, after]: [Vec3; 4], part: f32) -> Vec3 {
    let step = to - from;
    let tangent = |neighbour: Vec3| {
        if neighbour == Vec3::ZERO { step } else { step.midpoint(neighbour).clamp_length_max(step.length()) }
    };
    let bend = (tangent(from - before) - step) * (1.0 - part) - (tangent(after - to) - step) * part;
    from + step * part + bend * (part * (1.0 - part))
}

/// A trail, from its newest point to its oldest.
#[derive(Clone, Debug)]
pub struct Ribbon {
    pub points: Vec<RibbonPoint>,
    /// How many of its stretches the last tick added.
    pub fresh: usize,
    pub additive: bool,
    pub layer: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct RibbonPoint {
    pub position: Vec3,
    /// The unit vector across the ribbon; zero turns it to the camera.
    pub across: Vec3,
    pub width: f32,
    pub color: Vec4,
}

impl RibbonPoint {
    pub fn toward(self, other: Self, part: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, part),
            across: self.across.lerp(other.across, part).normalize_or(self.across),
            width: self.width + (other.width - self.width) * part,
            color: self.color.lerp(other.color, part),
        }
    }
}
