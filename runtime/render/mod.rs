//! The wgpu renderer: a frame's description in, pixels out.
//!
//! A mesh is uploaded once. Each frame uploads one table of matrices and materials, and one list of instances, then
//! draws the sun's shadow map, the opaque batches, contact shadows, and whatever is blended from back to front.

mod batches;
mod blended;
mod buffers;
mod contact;
mod flat;
mod gpu;
mod passes;
mod pipeline_spec;
mod pipelines;
mod quiet;
mod screen;
mod store;
mod sun;
mod targets;
#[cfg(test)]
mod tests;
mod uniforms;
mod viewport;

use image::RgbaImage;

pub use gpu::RenderError;
pub use screen::{Layers, Overlay, Screen, Window};
pub use viewport::Viewport;

use crate::frame::Frame;
use batches::DrawList;
use buffers::FrameBuffers;
use gpu::Gpu;
use pipelines::Pipelines;
use store::GpuAssets;
use targets::Targets;

/// The work that one frame was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub draw_calls: usize,
    /// Those of the models in view, each counted once.
    pub triangles: usize,
    pub bones: usize,
}

pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    store: GpuAssets,
    buffers: FrameBuffers,
    targets: Targets,
    draw_list: DrawList,
}

impl Renderer {
    /// A renderer that needs no display.
    pub fn headless() -> Result<Self, RenderError> {
        Gpu::headless(gpu::backends()).map(Self::on)
    }

    /// [`Self::headless`], started on another thread while this one does `work`: drivers are slow to load.
    pub fn headless_during<T>(work: impl FnOnce() -> T) -> (T, Result<Self, RenderError>) {
        std::thread::scope(|scope| {
            let starting = std::thread::Builder::new().spawn_scoped(scope, Self::headless);
            (work(), starting.ok().and_then(|thread| thread.join().ok()).unwrap_or_else(Self::headless))
        })
    }

    fn on(gpu: Gpu) -> Self {
        let pipelines = Pipelines::new(&gpu);
        let buffers = FrameBuffers::new(&gpu, &pipelines.layouts);
        Self {
            pipelines,
            buffers,
            store: GpuAssets::default(),
            targets: Targets::default(),
            draw_list: DrawList::default(),
            gpu,
        }
    }

    /// The adapter's name and backend, for reports.
    pub fn adapter(&self) -> String {
        let info = self.gpu.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    /// Starts drawing all of a frame but its HUD, and doesn't wait for the GPU.
    pub fn draw(&mut self, frame: &Frame) -> Result<Stats, RenderError> {
        self.gpu.check()?;
        self.gpu.check_size(frame.size)?;
        self.store.forget_unused();
        let sun = sun::SunView::fit(frame);
        self.draw_list.build(frame, sun.as_ref(), &mut self.store, &self.gpu);
        self.buffers.upload(
            &self.gpu,
            &self.pipelines.layouts,
            &uniforms::Scene::new(frame, sun.as_ref()),
            &mut self.draw_list,
        )?;
        self.gpu.check()?;
        let draw_calls = self.encode(frame, sun.as_ref());
        self.gpu.check()?;
        let bones = frame.bodies.iter().map(|body| body.bones.len()).sum();
        Ok(Stats { draw_calls, triangles: self.draw_list.triangles, bones })
    }

    /// Waits until all that was drawn is done.
    pub fn finish(&self) -> Result<(), RenderError> {
        self.gpu.wait()
    }

    /// A frame's pixels, HUD included.
    pub fn picture(&mut self, frame: &Frame) -> Result<RgbaImage, RenderError> {
        self.draw(frame)?;
        let mut picture = self.gpu.read(self.targets.color(&self.gpu, frame.size).texture())?;
        frame.hud.paint(&mut picture);
        Ok(picture)
    }
}
