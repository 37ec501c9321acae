//! What is uploaded afresh for each frame. The buffers are kept, and grow as needed.

use wgpu::{BindingResource, BufferUsages};

use super::batches::DrawList;
use super::gpu::{Gpu, RenderError};
use super::pipelines::Layouts;
use super::uniforms::Scene;

/// As in `mesh.wgsl`. Every adapter allows a texture this wide.
const TABLE_WIDTH: usize = 2048;

pub struct FrameBuffers {
    uniforms: wgpu::Buffer,
    table: wgpu::TextureView,
    pub scene: wgpu::BindGroup,
    pub instances: wgpu::Buffer,
    pub patches: wgpu::Buffer,
    pub corners: wgpu::Buffer,
}

impl FrameBuffers {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let uniforms = gpu.buffer(size_of::<Scene>() as u64, BufferUsages::UNIFORM);
        let (table, scene) = table(gpu, layouts, &uniforms, 1);
        let [instances, patches, corners] = [(); 3].map(|()| gpu.buffer(1024, BufferUsages::VERTEX));
        Self { uniforms, table, scene, instances, patches, corners }
    }

    pub fn upload(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        scene: &Scene,
        draw_list: &mut DrawList,
    ) -> Result<(), RenderError> {
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(scene));
        let (rows, most) =
            (draw_list.table.len().div_ceil(TABLE_WIDTH).max(1), gpu.limits.max_texture_dimension_2d as usize);
        if rows > most {
            return Err(too_much(draw_list.table.len() / 3, most * TABLE_WIDTH / 3, "bone matrices"));
        } else if rows > self.table.texture().height() as usize {
            (self.table, self.scene) = table(gpu, layouts, &self.uniforms, rows.next_power_of_two().min(most) as u32);
        }
        draw_list.table.resize(rows * TABLE_WIDTH, [0; 4]);
        gpu.write(&self.table, 0, [TABLE_WIDTH as u32, rows as u32], bytemuck::cast_slice(&draw_list.table));
        refill(gpu, &mut self.instances, &draw_list.instances, "instances")?;
        refill(gpu, &mut self.patches, &draw_list.patches, "contact shadows")?;
        refill(gpu, &mut self.corners, &draw_list.corners, "corners of particles, trails and lines")
    }
}

fn table(gpu: &Gpu, layouts: &Layouts, uniforms: &wgpu::Buffer, rows: u32) -> (wgpu::TextureView, wgpu::BindGroup) {
    let table = gpu.input_texture([TABLE_WIDTH as u32, rows], 1, wgpu::TextureFormat::Rgba32Uint);
    let group = gpu.bind(&layouts.scene, &[uniforms.as_entire_binding(), BindingResource::TextureView(&table)]);
    (table, group)
}

fn refill<T: bytemuck::Pod>(gpu: &Gpu, buffer: &mut wgpu::Buffer, items: &[T], what: &str) -> Result<(), RenderError> {
    let (size, most) = (size_of_val(items) as u64, gpu.limits.max_buffer_size);
    if size > most {
        return Err(too_much(items.len(), most as usize / size_of::<T>(), what));
    } else if size > buffer.size() {
        *buffer = gpu.buffer(size.next_power_of_two().min(most), BufferUsages::VERTEX);
    }
    if size > 0 {
        gpu.queue.write_buffer(buffer, 0, bytemuck::cast_slice(items));
    }
    Ok(())
}

fn too_much(count: usize, most: usize, what: &str) -> RenderError {
    RenderError(format!(
        "this frame has {count} {what}, and the adapter's limit is {most}; show less, or use draw_distance"
    ))
}
