//! Buffer views that are compressed with meshoptimizer, as `gltfpack` and `gltf-transform` write them.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use gltf::json::buffer::View;
use gltf::json::{Buffer, Index};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

use super::Outcome;

const DAMAGED: &str = "its meshopt data is damaged; compress the file again";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Compressed {
    pub buffer: Index<Buffer>,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: u16,
    count: u32,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Compressed {
    /// `None` for a view that is stored as it is.
    pub fn of(view: &View) -> Outcome<Option<Self>> {
        let names = ["KHR_meshopt_compression", "EXT_meshopt_compression"];
        let found = names.into_iter().find_map(|name| Some((name, view.extensions.as_ref()?.others.get(name)?)));
        found.map(|(name, value)| Self::deserialize(value).map_err(|why| format!("{name}: {why}"))).transpose()
    }

    /// Bytes, once it is decoded.
    pub fn size(&self) -> usize {
        (self.count as usize).saturating_mul(self.byte_stride.into())
    }

    pub fn decode(&self, data: &[u8]) -> Outcome<Vec<u8>> {
        let (count, stride) = (self.count as usize, usize::from(self.byte_stride));
        match (self.mode, stride) {
            (Mode::Attributes, 4..=256) if stride.is_multiple_of(4) => {
                // Words, since the filters need their alignment.
                let mut words = vec![0u32; self.size() / 4];
                vertexcodec::decode_vertex_buffer(cast_slice_mut(&mut words), count, stride, data).or(Err(DAMAGED))?;
                self.unfilter(&mut words)?;
                Ok(cast_slice(&words).to_vec())
            }
            (Mode::Triangles, 2 | 4) if !count.is_multiple_of(3) => Err(format!("{count} indices are not triangles")),
            (Mode::Triangles, 2) => filled::<u16, _>(count, |all| indexcodec::decode_index_buffer(all, data)),
            (Mode::Triangles, 4) => filled::<u32, _>(count, |all| indexcodec::decode_index_buffer(all, data)),
            (Mode::Indices, 2) => filled::<u16, _>(count, |all| indexcodec::decode_index_sequence(all, data)),
            (Mode::Indices, 4) => filled::<u32, _>(count, |all| indexcodec::decode_index_sequence(all, data)),
            _ => Err(format!("its meshopt \"mode\" cannot have a \"byteStride\" of {stride}")),
        }
    }

    fn unfilter(&self, words: &mut [u32]) -> Outcome<()> {
        match (self.filter, self.byte_stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(words)),
            (Filter::Octahedral, 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(words)),
            (Filter::Quaternion, 8) => vertexfilter::decode_filter_quat(cast_slice_mut(words)),
            (Filter::Exponential, _) => vertexfilter::decode_filter_exp(words),
            (Filter::Color, 4) => vertexfilter::decode_filter_color8(cast_slice_mut(words)),
            (Filter::Color, 8) => vertexfilter::decode_filter_color16(cast_slice_mut(words)),
            (_, stride) => return Err(format!("its meshopt \"filter\" cannot have a \"byteStride\" of {stride}")),
        }
        Ok(())
    }
}

/// The bytes of `count` indices that `decode` writes.
fn filled<T: Pod, E>(count: usize, decode: impl FnOnce(&mut [T]) -> Result<(), E>) -> Outcome<Vec<u8>> {
    let mut indices = vec![T::zeroed(); count];
    decode(&mut indices).or(Err(DAMAGED))?;
    Ok(cast_slice(&indices).to_vec())
}
