//! The least that wgpu can be asked to do for a crowd: one pipeline, one upload of bones and one instanced draw.
//! It poses nothing, culls nothing and has one colour.

use std::time::Instant;

use glam::{Mat4, Vec3};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::crowd::{Crowd, FOV_DEG};

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 320, height: 240, depth_or_array_layers: 1 };

/// A stand-in for a model, with as many triangles and bones, in a box of the same size.
#[derive(Clone, Copy, clap::Args)]
pub struct Dummy {
    pub triangles: usize,
    pub bones: usize,
    pub width: f32,
    pub height: f32,
}

impl Dummy {
    /// Position, normal and bone for each corner of a wall of cubes that covers half of the box's front.
    fn vertices(self) -> Vec<[f32; 7]> {
        let cubes = self.triangles.div_ceil(12);
        let side = (self.width * self.height / 2.0 / cubes as f32).sqrt();
        let columns = (cubes as f32 * side / self.height).ceil() as usize;
        let corner = |number: usize| {
            let (cube, face, corner) = (number / 24, number / 4 % 6, number % 4);
            let outward = if face < 3 { 1.0 } else { -1.0 };
            let [normal, across, up] = [0, 1, 2].map(|turn| Vec3::AXES[(face + turn) % 3]);
            let [x, y] = [corner % 2, corner / 2].map(|half| half as f32 - 0.5);
            let middle = Vec3::new((cube % columns) as f32 - columns as f32 / 2.0, (cube / columns) as f32, 0.0) + 0.5;
            let (position, normal) =
                ((middle + (normal * 0.5 + across * x) * outward + up * y) * side, normal * outward);
            [position.x, position.y, position.z, normal.x, normal.y, normal.z, (cube % self.bones) as f32]
        };
        (0..cubes * 24).map(corner).collect()
    }

    fn indices(self) -> Vec<u32> {
        (0..).flat_map(|face| [0, 1, 2, 2, 1, 3].map(|corner| 4 * face + corner)).take(3 * self.triangles).collect()
    }
}

struct Painter {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    targets: [wgpu::TextureView; 2],
}

impl Painter {
    fn start(bones: usize) -> Self {
        let (backends, flags) =
            (wgpu::Backends::from_env().unwrap_or(wgpu::Backends::PRIMARY), wgpu::InstanceFlags::empty());
        let usual = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, flags, ..usual });
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let wish = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wish)).expect("an adapter");
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).expect("a device");
        let formats = [TextureFormat::Rgba8Unorm, TextureFormat::Depth32Float];
        let targets = formats.map(|format| {
            let texture = wgpu::TextureDescriptor {
                label: None,
                size: SIZE,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
                view_formats: &[],
                texture_binding_view_dimension: None,
            };
            device.create_texture(&texture).create_view(&Default::default())
        });
        Self { pipeline: pipeline(&device, formats, bones), device, queue, targets }
    }

    fn buffer(&self, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents,
            usage: usage | BufferUsages::COPY_DST,
        })
    }

    fn run(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("a working device");
    }

    fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let [color, depth] = &self.targets;
        let color = wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), ..Default::default() });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    /// Reads the picture back.
    fn lit_pixels(&self) -> usize {
        let pixels = self.buffer(&vec![0; (4 * SIZE.width * SIZE.height) as usize], BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.width), ..Default::default() };
        self.run(|encoder| {
            let target = wgpu::TexelCopyBufferInfo { buffer: &pixels, layout };
            encoder.copy_texture_to_buffer(self.targets[0].texture().as_image_copy(), target, SIZE);
            encoder.map_buffer_on_submit(&pixels, wgpu::MapMode::Read, .., |_| {});
        });
        pixels.get_mapped_range(..).expect("the pixels").chunks(4).filter(|pixel| pixel[0] > 0).count()
    }
}

fn pipeline(device: &wgpu::Device, [color, depth]: [TextureFormat; 2], bones: usize) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("bare.wgsl"));
    let constants = &[("BONES", bones as f64)];
    let options = || wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    let attributes = &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32];
    let buffers = &[Some(wgpu::VertexBufferLayout { array_stride: 28, step_mode: Default::default(), attributes })];
    let targets = &[Some(color.into())];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers },
        fragment: Some(wgpu::FragmentState { module, entry_point: None, compilation_options: options(), targets }),
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: depth,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// Starts wgpu, draws some frames and reads the last one back. Gives the median frame in milliseconds.
pub fn draw(dummy: Dummy, crowd: Crowd, frames: usize) -> f64 {
    let painter = Painter::start(dummy.bones);
    let view = glam::camera::rh::view::look_at_mat4(crowd.eye(), Crowd::TARGET, Vec3::Y);
    let lens = glam::camera::rh::proj::directx::perspective(FOV_DEG.to_radians(), 4.0 / 3.0, 0.1, crowd.far());
    let rows = |place: Vec3| [0, 1, 2].map(|row| Mat4::from_translation(place).row(row));
    let bones: Vec<_> = crowd.places().flat_map(|place| vec![rows(place); dummy.bones]).collect();
    let camera = painter.buffer(bytemuck::bytes_of(&(lens * view)), BufferUsages::UNIFORM);
    let palette = painter.buffer(bytemuck::cast_slice(&bones), BufferUsages::STORAGE);
    let vertices = painter.buffer(bytemuck::cast_slice(&dummy.vertices()), BufferUsages::VERTEX);
    let indices = painter.buffer(bytemuck::cast_slice(&dummy.indices()), BufferUsages::INDEX);
    let entries = [(0, &camera), (1, &palette)]
        .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
    let layout = &painter.pipeline.get_bind_group_layout(0);
    let group = painter.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });

    let frame = |_| {
        let start = Instant::now();
        painter.queue.write_buffer(&palette, 0, bytemuck::cast_slice(&bones));
        painter.run(|encoder| {
            let mut pass = painter.begin(encoder);
            pass.set_pipeline(&painter.pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..3 * dummy.triangles as u32, 0, 0..crowd.count as u32);
        });
        start.elapsed()
    };
    let mut times: Vec<_> = (0..frames).map(frame).collect();
    assert!(painter.lit_pixels() > 1000, "the bare loop drew next to nothing");
    times.sort();
    times[frames / 2].as_secs_f64() * 1e3
}
