//! How fast an entity is being moved, by a cart or its clips, for a ragdoll to carry on at that speed.

use glam::Vec3;

use crate::world::clock::Clock;
use crate::world::{EntityRef, Transforms, World};

/// Metres a second. A move that differs more from the one of the tick before is a jump to another place.
const SHARPEST_CHANGE: f32 = 4.0;

/// An entity's moves in the last tick in which it had any, in its parent's frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct RecentMoves {
    /// The game's time at that tick, and the tick's length, both in ticks.
    time: f64,
    length: f32,
    sum: Vec3,
    /// For each tick of game time, in the tick before that.
    earlier: Vec3,
}

impl RecentMoves {
    #[inline]
    pub fn note(&mut self, by: Vec3, clock: &Clock) {
        if self.time != clock.scaled_ticks() {
            let earlier = if self.is_current(clock) { self.sum / self.length } else { Vec3::ZERO };
            *self = Self { time: clock.scaled_ticks(), length: clock.speed() as f32, sum: Vec3::ZERO, earlier };
        }
        self.sum += by;
    }

    /// Whether they are of this tick or the last, pauses apart.
    #[inline]
    fn is_current(&self, clock: &Clock) -> bool {
        self.length > 0.0 && clock.scaled_ticks() - self.time < 1.01 * clock.speed().max(self.length.into())
    }

    /// In metres a second. It takes two ticks to tell a motion from a jump.
    fn velocity(&self, clock: &Clock) -> Vec3 {
        if !self.is_current(clock) || self.earlier == Vec3::ZERO {
            return Vec3::ZERO;
        }
        let [earlier, last] = [self.earlier, self.sum / self.length].map(|step| step * clock.rate as f32);
        if last.distance(earlier) < SHARPEST_CHANGE || last.length() < earlier.length() { last } else { earlier }
    }
}

impl World {
    /// In the world, with that of the entities above it. How they turn is left out.
    pub(in crate::world) fn recent_velocity(&mut self, entity: EntityRef) -> Vec3 {
        let mut velocity = Vec3::ZERO;
        for link in self.entities.lineage(entity).collect::<Vec<_>>() {
            let own = self.entities[link].recent_moves.velocity(&self.clock);
            velocity += self.parent_matrix(link).transform_vector3(own);
        }
        if velocity.length() < 1000.0 { velocity } else { Vec3::ZERO }
    }

    /// Whether it, or what it is on, was moving in the last tick and has not been moved in this one.
    pub(in crate::world) fn is_yet_to_move(&self, entity: EntityRef) -> bool {
        let mut moves = self.entities.lineage(entity).map(|link| &self.entities[link].recent_moves);
        moves.any(|own| own.time != self.clock.scaled_ticks() && own.velocity(&self.clock) != Vec3::ZERO)
    }
}
