//! A skinned geometry that is being imported, mesh by mesh.

use glam::Affine3A;
use rustc_hash::FxHashMap;

use crate::assets::model::{Geometry, Joint, Section};
use crate::mesh::Vertex;
use crate::source::limits;

#[derive(Default)]
pub struct GeometryBuilder {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub sections: Vec<Section>,
    pub joints: Joints,
}

impl GeometryBuilder {
    /// Refuses so many more triangles, if they would pass the limit.
    pub fn check_room(&self, triangles: usize) -> Result<(), String> {
        match self.indices.len() / 3 + triangles > limits::TRIANGLES {
            true => Err(format!("this takes the model past the limit of {} triangles", limits::TRIANGLES)),
            false => Ok(()),
        }
    }

    pub fn finish(self) -> Geometry {
        Geometry::new(self.vertices, self.indices, self.sections, self.joints.list)
    }
}

/// Skins that bind a bone alike share its joint.
#[derive(Default)]
pub struct Joints {
    list: Vec<Joint>,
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
