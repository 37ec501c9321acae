//! The usual move of a character, at a small part of the cost of `slide`: a short step on a face of the ground, past
//! nothing but upright walls and other characters. It steps first, and is then set on the ground and out of the walls.

use glam::DVec3;

use super::collide::{Piece, TOUCHING};
use crate::world::EntityRef;
use crate::world::solids::round::Surface;
use crate::world::solids::slide::{Capsule, Contact, WalkLimits};

/// Gaps below this many metres are rounding.
pub const EXACT: f64 = 1e-9;
const MOST_ROUNDS: usize = 5;

pub struct ShortStep<'a> {
    /// All within twice the step's length of where it ends.
    pub pieces: &'a [Piece],
    pub capsule: Capsule,
    pub limits: WalkLimits,
}

impl ShortStep<'_> {
    /// Where the capsule's centre gets to, and what it stands on. `None` if that takes more thought.
    pub fn take(&self, from: DVec3, to: DVec3) -> Option<(DVec3, EntityRef)> {
        let (mut at, reach, flattest_wall) = (to, from.distance(to), self.limits.flattest_wall());
        let (mut last_wall, mut is_cornered) = (None::<(&Piece, DVec3)>, false);
        for _ in 0..MOST_ROUNDS {
            let (mut ground, mut deepest) = (None::<(f64, &Piece, DVec3)>, None::<(Contact, &Piece)>);
            for piece in self.pieces {
                let contact = self.capsule.contact(at, &piece.surface);
                if contact.normal.y > flattest_wall && !piece.is_character {
                    let lift = -contact.gap / contact.normal.y;
                    ground = ground.filter(|(highest, ..)| *highest >= lift).or(Some((lift, piece, contact.normal)));
                } else if contact.gap < deepest.map_or(-EXACT, |(known, _)| known.gap) {
                    deepest = Some((contact, piece));
                }
            }
            let (lift, floor, normal) = ground?;
            match deepest {
                Some((contact, piece)) if self.is_a_wall(at, &contact, piece) => {
                    // Each of two that it touched already sends it into the other.
                    let touched = |piece: &Piece| self.capsule.contact(from, &piece.surface).gap < TOUCHING / 2.0;
                    let before = last_wall.replace((piece, contact.normal));
                    is_cornered = before.is_some_and(|(other, normal)| {
                        other.owner != piece.owner
                            && normal.dot(contact.normal) < 0.9
                            && touched(other)
                            && touched(piece)
                    });
                    at -= contact.normal.with_y(0.0) * contact.gap;
                }
                Some(_) if lift.abs() <= EXACT => return None,
                None if lift.abs() <= EXACT => {
                    let is_level_with = |normal_of_face: DVec3| normal_of_face.dot(normal).abs() > 1.0 - EXACT;
                    let is_on_a_face = matches!(floor.surface, Surface::Flat(face) if is_level_with(face.normal));
                    return is_on_a_face.then_some((at, floor.owner));
                }
                _ => {}
            }
            at.y += lift;
            if at.distance(to) > 1.5 * reach + TOUCHING / 2.0 {
                return None;
            }
        }
        (is_cornered && reach > 0.0).then(|| self.take(from, from)).flatten()
    }

    /// Whether the contact is on something upright that is too high to be a step.
    fn is_a_wall(&self, at: DVec3, contact: &Contact, piece: &Piece) -> bool {
        let above = contact.point.with_y(at.y - self.capsule.half_height + self.limits.step + self.capsule.radius);
        let reaches = |other: &Piece| other.owner == piece.owner && other.surface.nearest([above; 2]).2 < 1e-5;
        contact.normal.y.abs() < 1e-6 && (piece.is_character || self.pieces.iter().any(reaches))
    }
}
