//! The joints of a geometry that is being imported.

use glam::Affine3A;
use rustc_hash::FxHashMap;

use crate::assets::model::Joint;

/// Skins that bind a bone alike share its joint.
#[derive(Default)]
pub struct Joints {
    pub list: Vec<Joint>,
    numbers: FxHashMap<(Option<usize>, [u32; 12]), u16>,
}

impl Joints {
    /// `inverse_bind` takes a mesh into the bone's frame.
    pub fn number(&mut self, bone: Option<usize>, inverse_bind: Affine3A) -> Result<u16, String> {
        let past = "its skins and instances are past the limit of 65,536 joints in all";
        let next = u16::try_from(self.list.len()).or(Err(past))?;
        let number = *self.numbers.entry((bone, inverse_bind.to_cols_array().map(f32::to_bits))).or_insert(next);
        if number == next {
            self.list.push(Joint::new(bone, inverse_bind));
        }
        Ok(number)
    }
}
