//! The passes of a frame, in order. Each does nothing unless the frame needs it.

mod color;
mod effects;
mod geometry;
mod joints;
mod recorder;

use wgpu::{LoadOp, RenderPass, TextureView};

pub use recorder::Recorder;

/// Each records into the encoder.
type Pass = fn(&mut Recorder, &mut wgpu::CommandEncoder);

const PASSES: &[Pass] = &[
    joints::scatter_records,
    joints::pose,
    geometry::cast_shadows,
    geometry::find_surfaces,
    color::paint,
    effects::blur_glow,
    effects::finish,
];

impl Recorder<'_> {
    /// Submits the frame, and gives the number of draw calls.
    pub fn submit(mut self) -> usize {
        let new_encoder = |own: &Self| own.gpu.device.create_command_encoder(&Default::default());
        let mut encoder = new_encoder(&self);
        for pass in PASSES {
            let compiled = self.pipelines.count();
            pass(&mut self, &mut encoder);
            // The device can work on this pass while the pipelines of the next are compiled.
            if self.pipelines.count() > compiled {
                self.gpu.queue.submit([std::mem::replace(&mut encoder, new_encoder(&self)).finish()]);
            }
        }
        self.gpu.queue.submit([encoder.finish()]);
        self.calls
    }
}

/// A target of a pass's colours.
pub struct Attachment<'a> {
    view: &'a TextureView,
    load: LoadOp<wgpu::Color>,
    /// Takes the mean of each pixel's samples.
    resolved: Option<&'a TextureView>,
}

impl<'a> Attachment<'a> {
    pub fn cleared(view: &'a TextureView, color: wgpu::Color) -> Self {
        Self { view, load: LoadOp::Clear(color), resolved: None }
    }

    fn kept(view: &'a TextureView) -> Self {
        Self { view, load: LoadOp::Load, resolved: None }
    }
}

pub fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colors: &[Attachment],
    depth: Option<(&TextureView, LoadOp<f32>)>,
) -> RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    let color = |&Attachment { view, load, resolved }| {
        let ops = wgpu::Operations { load, store };
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: resolved, ops })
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
