//! What is uploaded for a frame. The buffers are kept and grow as needed, and what they hold already is not sent again.

use bytemuck::Pod;
use glam::Mat4;
use wgpu::{BindingResource, BufferUsages, TextureView};

use super::draw_list::DrawList;
use super::gpu::{Gpu, RenderError};
use super::pipelines::Layouts;
use super::table::{self, RECORD};
use super::uniforms::Scene;
use crate::frame::{Crowd, MOST_CASCADES, Records};

/// Between one view's matrix and the next. No adapter needs more.
pub const VIEW_STRIDE: u32 = 256;

pub struct FrameBuffers {
    uniforms: wgpu::Buffer,
    /// The camera's, then each cascade's.
    views: wgpu::Buffer,
    pub table: TextureView,
    /// The three rows of each joint's matrix.
    pub joints: [TextureView; 3],
    /// With the id of the crowd's clips that it holds.
    clips: (u64, TextureView),
    /// The id and version of the crowd's records that the table holds.
    records: Option<(u64, u32)>,
    /// For the joints' pass, and for all after it.
    groups: Option<[wgpu::BindGroup; 2]>,
    pub changed: Option<Changed>,
    pub instances: wgpu::Buffer,
    pub patches: wgpu::Buffer,
    pub corners: wgpu::Buffer,
}

/// Records that a pass is to put in their places. One call for each would cost far more.
pub struct Changed {
    records: TextureView,
    pub group: wgpu::BindGroup,
    pub places: wgpu::Buffer,
    pub count: u32,
}

impl FrameBuffers {
    pub fn new(gpu: &Gpu) -> Self {
        let [instances, patches, corners] = [(); 3].map(|()| gpu.buffer(1024, BufferUsages::VERTEX));
        Self {
            uniforms: gpu.buffer(size_of::<Scene>() as u64, BufferUsages::UNIFORM),
            views: gpu.buffer(u64::from(VIEW_STRIDE) * (1 + MOST_CASCADES as u64), BufferUsages::UNIFORM),
            table: table::texture(gpu, 2),
            joints: [(); 3].map(|()| table::texture(gpu, 1)),
            clips: (0, table::texture(gpu, 1)),
            records: None,
            groups: None,
            changed: None,
            instances,
            patches,
            corners,
        }
    }

    pub fn upload_view(&self, gpu: &Gpu, scene: &Scene, views: impl Iterator<Item = Mat4>) {
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(scene));
        let padded: Vec<_> = views.map(|view| [view; VIEW_STRIDE as usize / size_of::<Mat4>()]).collect();
        gpu.queue.write_buffer(&self.views, 0, bytemuck::cast_slice(&padded));
    }

    pub fn upload(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        list: &DrawList,
        crowd: Option<&Crowd>,
    ) -> Result<(), RenderError> {
        let (mut texels, instances) = list.unchanged;
        let rows = table::rows_for(gpu, list.table.end() as usize, "numbers for its bodies and bones")?;
        if rows > self.table.texture().height() {
            (self.table, self.records, self.groups, texels) = (table::texture(gpu, rows), None, None, 0);
        }
        let first = texels - texels % table::WIDTH;
        gpu.write_rows(&self.table, ((list.table.start + first) / table::WIDTH) as u32, &list.table.texels[first..]);
        let rows = table::rows_for(gpu, list.draws.joints as usize, "joints")?;
        if rows > self.joints[0].texture().height() {
            (self.joints, self.groups) = ([(); 3].map(|()| table::texture(gpu, rows)), None);
        }

        self.changed.iter_mut().for_each(|changed| changed.count = 0);
        if let Some(Crowd { records, clips: (id, clips), .. }) = crowd {
            self.upload_records(gpu, layouts, records)?;
            if self.clips.0 != *id {
                (self.clips, self.groups) = ((*id, table::filled(gpu, bytemuck::cast_slice(clips), "keys")?), None);
            }
        }
        self.records = crowd.map(|crowd| (crowd.records.id, crowd.records.version));
        refill(gpu, &mut self.instances, &list.instances, instances, "instances")?;
        refill(gpu, &mut self.patches, &list.patches, 0, "contact shadows")?;
        refill(gpu, &mut self.corners, &list.corners, 0, "corners of particles, trails and lines")
    }

    fn upload_records(&mut self, gpu: &Gpu, layouts: &Layouts, records: &Records) -> Result<(), RenderError> {
        let held = self.records.filter(|&(id, version)| id == records.id && version <= records.version);
        let newer = |(_, version)| match version == records.version {
            true => Vec::new(),
            false => (0..).zip(&records.written).filter(|(_, own)| **own > version).map(|(index, _)| index).collect(),
        };
        let Some(numbers) = held.map(newer).filter(|numbers: &Vec<u32>| numbers.len() <= records.all.len() / 2) else {
            gpu.write_rows(&self.table, 0, bytemuck::cast_slice(&records.all));
            return Ok(());
        };
        if numbers.is_empty() {
            return Ok(());
        }
        let rows = table::rows_for(gpu, numbers.len() * RECORD, "records")?;
        self.changed.take_if(|changed| changed.records.texture().height() < rows);
        let changed = self.changed.get_or_insert_with(|| {
            let records = table::texture(gpu, rows);
            let group = gpu.bind(&layouts.numbers, &[BindingResource::TextureView(&records)]);
            Changed { records, group, places: gpu.buffer(1024, BufferUsages::VERTEX), count: 0 }
        });
        let gathered: Vec<_> = numbers.iter().map(|&number| records.all[number as usize]).collect();
        gpu.write_rows(&changed.records, 0, bytemuck::cast_slice(&gathered));
        let height = self.table.texture().height();
        let places: Vec<_> = numbers.iter().zip(0..).map(|(&number, index)| [number, index, height]).collect();
        changed.count = places.len() as u32;
        refill(gpu, &mut changed.places, &places, 0, "records")
    }

    /// For the joints' pass, and for all after it.
    pub fn groups(&mut self, gpu: &Gpu, layouts: &Layouts) -> [wgpu::BindGroup; 2] {
        let make = || {
            let (scene, [table, clips]) =
                (self.uniforms.as_entire_binding(), [&self.table, &self.clips.1].map(BindingResource::TextureView));
            let size = wgpu::BufferSize::new(size_of::<Mat4>() as u64);
            let view = BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.views, offset: 0, size });
            let [x, y, z] = self.joints.each_ref().map(BindingResource::TextureView);
            [
                gpu.bind(&layouts.posing, &[scene.clone(), table.clone(), clips]),
                gpu.bind(&layouts.frame, &[scene, table, view, x, y, z]),
            ]
        };
        self.groups.get_or_insert_with(make).clone()
    }
}

/// The first `held` items are in the buffer already.
fn refill<T: Pod>(
    gpu: &Gpu,
    buffer: &mut wgpu::Buffer,
    items: &[T],
    mut held: usize,
    what: &str,
) -> Result<(), RenderError> {
    let (size, most) = (size_of_val(items) as u64, gpu.limits.max_buffer_size);
    if size > most {
        return Err(table::too_much(items.len(), most as usize / size_of::<T>(), what));
    } else if size > buffer.size() {
        (*buffer, held) = (gpu.buffer(size.next_power_of_two().min(most), BufferUsages::VERTEX), 0);
    }
    if held < items.len() {
        gpu.queue.write_buffer(buffer, (held * size_of::<T>()) as u64, bytemuck::cast_slice(&items[held..]));
    }
    Ok(())
}
