//! A point that stays put on whatever a character stands on, such as a ship's deck.

use glam::{DAffine3, DVec3};

/// An entity that carries a character, by its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrier {
    Parent(u64),
    /// A solid with the character's `ground` tag.
    Solid(u64),
    /// What its character controller stands on.
    Platform(u64),
}

/// A carrier, and its frame in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Support {
    pub carrier: Carrier,
    pub matrix: DAffine3,
}

#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    /// In the world, with the support where it was then.
    pub point: DVec3,
    /// `None` is the world itself.
    pub support: Option<Support>,
}

impl Anchor {
    /// Where the point is now. `locate` gives a carrier's frame; if that is gone, the point stays where it last was.
    pub fn position(&self, locate: impl FnOnce(Carrier) -> Option<DAffine3>) -> DVec3 {
        let carried = self.support.and_then(|Support { carrier, matrix }| {
            let now = locate(carrier).filter(|now| *now != matrix)?;
            Some(now.transform_point3(matrix.matrix3.inverse() * (self.point - matrix.translation)))
        });
        carried.filter(|point| point.is_finite()).unwrap_or(self.point)
    }
}
