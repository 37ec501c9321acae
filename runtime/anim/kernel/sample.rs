//! A clip's numbers at each lane's time, read back as translations, rotations and scales.

use super::compile::{Program, Rotation, Slot};
use super::lanes::{Lanes, splat4};
use super::rotation::{Quaternion, from_turns, half_sin_cos, normalized, product};

/// Each accessor gives `None` for a channel that is at rest.
pub struct Sampled<'a, L> {
    program: &'a Program,
    values: &'a [L],
}

impl<'a, L: Lanes> Sampled<'a, L> {
    /// `values` has room for the program's slots.
    #[inline(always)]
    pub fn new(program: &'a Program, times: &[f64], values: &'a mut [L]) -> Self {
        for (value, constant) in values.iter_mut().zip(&program.constants) {
            *value = L::splat(*constant);
        }
        let mut start = program.constants.len();
        for timeline in &program.timelines {
            timeline.sample(times, &mut values[start..]);
            start += timeline.slots();
        }
        Self { program, values }
    }

    #[inline(always)]
    pub fn translation(&self, bone: usize) -> Option<[L; 3]> {
        Some(self.three(self.program.bones.get(bone)?.translation?))
    }

    #[inline(always)]
    pub fn scale(&self, bone: usize) -> Option<[L; 3]> {
        Some(self.three(self.program.bones.get(bone)?.scale?))
    }

    #[inline(always)]
    pub fn rotation(&self, bone: usize) -> Option<Quaternion<L>> {
        Some(match &self.program.bones.get(bone)?.rotation {
            Rotation::Rest => return None,
            Rotation::Fixed(fixed) => splat4(fixed.to_array()),
            Rotation::Hinge(axis, slot) => {
                let ((sin, cos), zero) = (half_sin_cos(self.values[*slot as usize]), L::splat(0.0));
                match axis {
                    0 => [sin, zero, zero, cos],
                    1 => [zero, sin, zero, cos],
                    _ => [zero, zero, sin, cos],
                }
            }
            Rotation::Euler(slots) => from_turns(self.three(*slots)),
            Rotation::Framed(slots, frame) => {
                let turn = product(from_turns(self.three(*slots)), splat4(frame[1].to_array()));
                product(splat4(frame[0].to_array()), turn)
            }
            Rotation::Unit(slots) => self.four(*slots),
            Rotation::Unnormalized(slots) => normalized(self.four(*slots)),
        })
    }

    #[inline(always)]
    fn three(&self, [x, y, z]: [Slot; 3]) -> [L; 3] {
        [self.values[x as usize], self.values[y as usize], self.values[z as usize]]
    }

    #[inline(always)]
    fn four(&self, [x, y, z, w]: [Slot; 4]) -> [L; 4] {
        [self.values[x as usize], self.values[y as usize], self.values[z as usize], self.values[w as usize]]
    }
}
