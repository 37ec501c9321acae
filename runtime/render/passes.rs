//! Records a draw list, pass by pass.

use wgpu::{LoadOp, RenderPass, TextureView};

use super::Renderer;
use super::batches::Draw;
use super::blended::Step;
use super::buffers::FrameBuffers;
use super::gpu::Gpu;
use super::pipelines::{Lighting, MeshPass, Pipeline, Pipelines};
use super::store::GpuAssets;
use super::sun::SunView;
use crate::frame::Frame;

pub fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colors: &[(&TextureView, LoadOp<wgpu::Color>)],
    depth: Option<(&TextureView, LoadOp<f32>)>,
) -> RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    let color = |&(view, load)| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store },
        })
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &colors.iter().map(color).collect::<Vec<_>>(),
        depth_stencil_attachment: depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load, store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

impl Renderer {
    /// Submits the frame, and gives the number of draw calls.
    pub(super) fn encode(&mut self, frame: &Frame, sun: Option<&SunView>) -> usize {
        let Self { gpu, pipelines, store, buffers, targets, draw_list } = self;
        let (color, depth) = (targets.color(gpu, frame.size), targets.depth(gpu, frame.size));
        let shadow_map = targets.shadow_map(gpu, &pipelines.layouts, sun.map(|sun| sun.size));
        let ground = (!draw_list.patches.is_empty()).then(|| targets.ground(gpu, &pipelines.layouts, frame.size));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        // The device works on each pass while the pipelines of the next are compiled.
        let hand_over = |encoder: &mut wgpu::CommandEncoder| {
            gpu.queue
                .submit([std::mem::replace(encoder, gpu.device.create_command_encoder(&Default::default())).finish()]);
        };
        let mut recorder = DrawRecorder { gpu, pipelines, store, buffers, lighting: Lighting::default(), calls: 0 };

        if sun.is_some() {
            let mut pass = begin(&mut encoder, &[], Some((&shadow_map.view, LoadOp::Clear(1.0))));
            draw_list.shadows.iter().for_each(|draw| recorder.mesh(&mut pass, draw, draw.batch.pass));
            drop(pass);
            hand_over(&mut encoder);
        }

        recorder.lighting = Lighting { lamps: !frame.lamps.is_empty(), sun_shadows: sun.is_some() };
        let [r, g, b] = frame.environment.background.to_vec3().as_dvec3().to_array();
        let mut colors = vec![(&color, LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }))];
        colors.extend(ground.iter().map(|ground| (&ground.view, LoadOp::Clear(wgpu::Color::TRANSPARENT))));
        let mut pass = begin(&mut encoder, &colors, Some((&depth, LoadOp::Clear(0.0))));
        pass.set_bind_group(2, &shadow_map.group, &[]);
        let opaque = if ground.is_some() { MeshPass::OpaqueGround } else { MeshPass::Opaque };
        draw_list.opaque.iter().for_each(|draw| recorder.mesh(&mut pass, draw, opaque));

        if let Some(ground) = &ground {
            drop(pass);
            hand_over(&mut encoder);
            pass = begin(&mut encoder, &[(&color, LoadOp::Load)], Some((&depth, LoadOp::Load)));
            recorder.start(&mut pass, Pipeline::Contact);
            pass.set_bind_group(1, &ground.group, &[]);
            pass.set_bind_group(2, &shadow_map.group, &[]);
            pass.set_vertex_buffer(0, buffers.patches.slice(..));
            pass.draw(0..4, 0..draw_list.patches.len() as u32);
        }
        draw_list.blended.iter().for_each(|step| recorder.step(&mut pass, step));
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        recorder.calls
    }
}

struct DrawRecorder<'a> {
    gpu: &'a Gpu,
    pipelines: &'a mut Pipelines,
    store: &'a mut GpuAssets,
    buffers: &'a FrameBuffers,
    lighting: Lighting,
    calls: usize,
}

impl DrawRecorder<'_> {
    /// wgpu skips a pipeline or a group that is already set.
    fn start(&mut self, pass: &mut RenderPass, pipeline: Pipeline) {
        pass.set_pipeline(self.pipelines.get(self.gpu, pipeline));
        pass.set_bind_group(0, &self.buffers.scene, &[]);
        self.calls += 1;
    }

    fn step(&mut self, pass: &mut RenderPass, step: &Step) {
        match step {
            Step::Mesh(draw) => self.mesh(pass, draw, draw.batch.pass),
            Step::Flat(pipeline, corners) => {
                self.start(pass, *pipeline);
                pass.set_vertex_buffer(0, self.buffers.corners.slice(..));
                pass.draw(corners.clone(), 0..1);
            }
        }
    }

    fn mesh(&mut self, pass: &mut RenderPass, Draw { batch, instances }: &Draw, kind: MeshPass) {
        let lighting = if kind == MeshPass::DepthOnly { Lighting::default() } else { self.lighting };
        self.start(pass, Pipeline::Mesh { pass: kind, style: batch.style, lighting });
        pass.set_bind_group(1, self.store.image_group(self.gpu, &self.pipelines.layouts.image, batch.image), &[]);
        let mesh = self.store.mesh(batch.mesh);
        for (slot, buffer) in (0..).zip([&mesh.vertices, &mesh.links, &self.buffers.instances]) {
            pass.set_vertex_buffer(slot, buffer.slice(..));
        }
        pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(batch.indices.0..batch.indices.1, 0, instances.clone());
    }
}
