//! Primitives that are compressed with Draco.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder};
use gltf::json::buffer::View;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};
use serde::Deserialize;

use super::Outcome;
use crate::source::limits;

const NAME: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Compressed {
    pub buffer_view: Index<View>,
    /// Each one's id within the data.
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

impl Compressed {
    /// `None` for a primitive that is stored as it is.
    pub fn of(primitive: &Primitive) -> Outcome<Option<Self>> {
        let found = primitive.extensions.as_ref().and_then(|all| all.others.get(NAME));
        found.map(|value| Self::deserialize(value).map_err(|why| format!("{NAME}: {why}"))).transpose()
    }

    /// The accessor that describes each attribute, and the attribute's id.
    pub fn accessors(&self, primitive: &Primitive) -> impl Iterator<Item = (Index<Accessor>, u32)> {
        let known = self.attributes.iter().filter(|(semantic, _)| **semantic != Checked::Invalid);
        known.filter_map(|(semantic, &id)| Some((*primitive.attributes.get(semantic)?, id)))
    }
}

pub struct Decoded(Mesh);

impl Decoded {
    /// It may unpack to `most_numbers`.
    pub fn new(data: &[u8], most_numbers: usize) -> Outcome<Self> {
        let most = DecodeLimits::default()
            .with_max_faces(limits::TRIANGLES as u64)
            .with_max_points(3 * limits::TRIANGLES as u64)
            .with_max_decoded_bytes(4 * most_numbers as u64);
        let mut mesh = Mesh::new();
        match MeshDecoder::new().decode(&mut DecoderBuffer::new(data).with_limits(most), &mut mesh) {
            Ok(_) => Ok(Self(mesh)),
            Err(error) if error.kind() == ErrorKind::LimitExceeded => {
                Err(format!("its Draco data is past the limit of {} triangles and their vertices", limits::TRIANGLES))
            }
            Err(error) => Err(format!("its Draco data is damaged ({error}); compress the file again")),
        }
    }

    pub fn vertex_count(&self) -> usize {
        self.0.num_points()
    }

    pub fn indices(&self) -> Vec<f32> {
        self.0.faces().iter().flatten().map(|point| point.0 as f32).collect()
    }

    /// `width` numbers for each vertex, and whether they are stored as integers.
    pub fn attribute(&self, id: u32, width: usize) -> Outcome<(Vec<f32>, bool)> {
        let attribute =
            self.0.attribute_by_unique_id(id).ok_or_else(|| format!("its Draco data has no attribute {id}"))?;
        let is_integer = !matches!(attribute.data_type(), DataType::Float32 | DataType::Float64);
        Ok((attribute.read_f32s(self.vertex_count(), width), is_integer))
    }
}
