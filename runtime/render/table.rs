//! Lists of numbers that shaders read, kept in textures of 16-byte texels.

use bytemuck::Pod;
use wgpu::{TextureUsages, TextureView};

use super::gpu::{Gpu, RenderError};
use super::pipelines::NUMBERS;
use crate::frame::Record;

/// As in `table.wgsl`. Every adapter allows a texture this wide.
pub const WIDTH: usize = 2048;
pub const RECORD: usize = size_of::<Record>() / size_of::<Texel>();

pub type Texel = [u32; 4];

/// The part of the frame's table that follows the crowd's records.
#[derive(Default)]
pub struct Table {
    /// The address of its first texel, at the start of a row.
    pub start: usize,
    pub texels: Vec<Texel>,
}

impl Table {
    /// The address of the next texel.
    pub fn end(&self) -> u32 {
        (self.start + self.texels.len()) as u32
    }

    /// Gives the address of the first. They fill whole texels.
    pub fn push<T: Pod>(&mut self, items: &[T]) -> u32 {
        let address = self.end();
        self.texels.extend_from_slice(bytemuck::cast_slice(items));
        address
    }

    /// Gives the address of the first, counted in words.
    pub fn push_words(&mut self, words: &[u32]) -> u32 {
        let (fours, rest) = words.as_chunks::<4>();
        let address = self.push(fours);
        self.texels.push(std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)));
        4 * address
    }

    /// Gives the number of the first.
    pub fn push_records(&mut self, records: &[Record]) -> u32 {
        self.texels.resize(self.texels.len().next_multiple_of(RECORD), [0; 4]);
        self.push(records) / RECORD as u32
    }
}

/// The rows that so many texels take, if the adapter has that many. `what` names them.
pub fn rows_for(gpu: &Gpu, texels: usize, what: &str) -> Result<u32, RenderError> {
    let most = gpu.limits.max_texture_dimension_2d as usize * WIDTH;
    if texels > most { Err(too_much(texels, most, what)) } else { Ok(texels.div_ceil(WIDTH).max(1) as u32) }
}

/// One that can be written, drawn into and read, with room to grow.
pub fn texture(gpu: &Gpu, rows: u32) -> TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::RENDER_ATTACHMENT;
    gpu.texture([WIDTH as u32, (rows + rows / 4).min(gpu.limits.max_texture_dimension_2d)], [1, 1], NUMBERS, usage)
}

pub fn filled(gpu: &Gpu, texels: &[Texel], what: &str) -> Result<TextureView, RenderError> {
    let view = gpu.input_texture([WIDTH as u32, rows_for(gpu, texels.len(), what)?], 1, NUMBERS);
    gpu.write_rows(&view, 0, texels);
    Ok(view)
}

pub fn too_much(count: usize, most: usize, what: &str) -> RenderError {
    RenderError(format!(
        "this frame has {count} {what}, and the adapter's limit is {most}; show less, or use draw_distance"
    ))
}
