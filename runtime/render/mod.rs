//! The wgpu renderer: a frame's description in, pixels out.
//!
//! Meshes, textures and the crowd's records are uploaded once. For each frame, `draw_list.rs` makes a table of numbers
//! and a list of instances, and `passes/` draws them.

mod blended;
mod buckets;
mod buffers;
mod contact;
mod draw_list;
mod flat;
mod gpu;
mod images;
mod lamps;
mod meshes;
mod passes;
mod pipelines;
mod quiet;
mod rectangle;
mod runs;
mod screen;
mod shadow_cache;
mod sun;
mod table;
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
use buffers::FrameBuffers;
use draw_list::DrawList;
use gpu::Gpu;
use images::Images;
use meshes::Meshes;
use passes::Recorder;
use pipelines::Pipelines;
use runs::RunMaker;
use sun::ShadowMaps;
use targets::Targets;
use uniforms::Scene;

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
    meshes: Meshes,
    images: Images,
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
        Self {
            pipelines: Pipelines::new(&gpu),
            buffers: FrameBuffers::new(&gpu),
            meshes: Meshes::default(),
            images: Images::default(),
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
        let Self { gpu, pipelines, meshes, images, buffers, targets, draw_list: list } = self;
        gpu.check()?;
        gpu.check_size(frame.size)?;
        meshes.forget_unused();
        images.forget_unused();
        targets.forget_unused();
        let (picture, largest) =
            (&frame.environment.picture.clone().unwrap_or_default(), gpu.limits.max_texture_dimension_2d);
        let shadows = ShadowMaps::fit(frame, largest);
        let shadows = shadows.as_ref();

        let layouts = &pipelines.layouts;
        let built = list.build(frame, shadows, &mut RunMaker { gpu, meshes, images, picture }, layouts);
        if let Err(error) = built.and_then(|()| buffers.upload(gpu, layouts, list, frame.crowd.as_ref())) {
            // Neither may count on what this frame was to leave behind.
            (*list, *buffers) = (DrawList::default(), FrameBuffers::new(gpu));
            return Err(error);
        }
        let surface_scale = uniforms::surface_scale(list, picture, frame.size, largest);
        let from_sun = shadows.iter().flat_map(|all| {
            all.maps.iter().map(|(_, map)| map.as_ref().map_or(glam::Mat4::ZERO, |map| all.clip_from_world(map)))
        });
        let views = [frame.camera.clip_from_world(frame.aspect())].into_iter().chain(from_sun);
        buffers.upload_view(gpu, &Scene::new(frame, picture, list, shadows, surface_scale), views);
        gpu.check()?;

        let groups = buffers.groups(gpu, layouts);
        let recorder = Recorder {
            gpu,
            pipelines,
            meshes,
            images,
            targets,
            buffers,
            groups,
            frame,
            picture,
            list,
            shadows,
            surface_scale,
            calls: 0,
        };
        let draw_calls = recorder.submit();
        gpu.check()?;
        Ok(Stats { draw_calls, triangles: list.draws.triangles, bones: list.draws.bones })
    }

    /// Waits until all that was drawn is done.
    pub fn finish(&self) -> Result<(), RenderError> {
        self.gpu.wait()
    }

    /// A frame's pixels, HUD included.
    pub fn picture(&mut self, frame: &Frame) -> Result<RgbaImage, RenderError> {
        self.draw(frame)?;
        let mut picture = self.gpu.read(self.targets.picture(&self.gpu, frame.size).texture())?;
        frame.hud.paint(&mut picture);
        Ok(picture)
    }
}
