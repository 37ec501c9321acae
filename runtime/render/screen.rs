//! Shows frames in a window, through resizes and the loss of its surface or device.

use std::sync::Arc;

use glam::{UVec2, uvec2};
use image::RgbaImage;
use wgpu::{BindingResource, CurrentSurfaceTexture, TextureView};

use super::gpu::{self, Gpu, RenderError};
use super::passes::Attachment;
use super::pipelines::{COLOR, Features, Program};
use super::{Renderer, Stats, Viewport, images, passes, targets};
use crate::frame::Frame;
use crate::world::hud::Hud;

/// After this many new devices in a row that show nothing, the failure is reported.
const MOST_RESTARTS: u32 = 3;

pub trait Window:
    wgpu::rwh::HasWindowHandle + wgpu::rwh::HasDisplayHandle + std::fmt::Debug + Send + Sync + 'static
{
    /// Called just before a frame is presented, and not for one that is skipped.
    fn before_present(&self);
}

/// A HUD of its own size that is scaled over the whole window, and stays out of the frame.
#[derive(Clone, Copy)]
pub struct Overlay<'a> {
    pub hud: &'a Hud,
    pub size: [u32; 2],
    /// Its last row and column may lie partly outside the window.
    pub scale: u32,
}

/// All that a window of some size shows.
#[derive(Clone, Copy)]
pub struct Layers<'a> {
    pub window: [u32; 2],
    pub frame: &'a Frame,
    pub place: Viewport,
    pub overlay: Option<Overlay<'a>>,
}

pub struct Screen {
    window: Arc<dyn Window>,
    /// `None` from a failure until the next frame.
    state: Option<DeviceState>,
    restarts: u32,
}

impl Screen {
    pub fn open(window: Arc<impl Window>) -> Result<Self, RenderError> {
        let mut screen = Self { window, state: None, restarts: 0 };
        screen.state()?;
        Ok(screen)
    }

    /// A frame that cannot be shown just now is skipped.
    pub fn present(&mut self, layers: Layers) -> Result<Stats, RenderError> {
        if layers.window.contains(&0) {
            return Ok(Stats::default());
        }
        let window = Arc::clone(&self.window);
        match self.state().and_then(|state| state.present(&*window, layers)) {
            Err(_) if self.restarts < MOST_RESTARTS => {
                (self.state, self.restarts) = (None, self.restarts + 1);
                Ok(Stats::default())
            }
            outcome => outcome.inspect(|_| self.restarts = 0),
        }
    }

    /// Has the next frame start on a new device.
    pub fn forget_device(&mut self) {
        self.state = None;
    }

    /// Whether the last frame failed, so that the next starts on a new device.
    pub fn is_lost(&self) -> bool {
        self.state.is_none()
    }

    /// A frame's pixels, as [`Renderer::picture`] gives them.
    pub fn picture(&mut self, frame: &Frame) -> Result<RgbaImage, RenderError> {
        self.state()?.renderer.picture(frame)
    }

    fn state(&mut self) -> Result<&mut DeviceState, RenderError> {
        let state = self.state.take().map_or_else(|| DeviceState::open(&self.window), Ok)?;
        Ok(self.state.insert(state))
    }
}

/// All that is lost with a device.
struct DeviceState {
    surface: wgpu::Surface<'static>,
    /// The size that the surface is set up for.
    configured: Option<[u32; 2]>,
    scaler: Scaler,
    renderer: Renderer,
}

impl DeviceState {
    fn open(window: &Arc<dyn Window>) -> Result<Self, RenderError> {
        gpu::first_that_works(gpu::backends(), |backends| {
            let instance =
                gpu::instance(backends, wgpu::InstanceDescriptor::new_with_display_handle(Box::new(window.clone())));
            let surface = instance.create_surface(window.clone()).ok()?;
            let gpu = Gpu::open(&instance, Some(&surface))?;
            Some(Self { surface, configured: None, scaler: Scaler::new(&gpu), renderer: Renderer::on(gpu) })
        })
    }

    fn present(&mut self, window: &dyn Window, layers: Layers) -> Result<Stats, RenderError> {
        self.renderer.gpu.check()?;
        if self.configured != Some(layers.window) {
            self.configure(layers.window)?;
        }
        let (target, is_stale) = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(target) => (Some(target), false),
            CurrentSurfaceTexture::Suboptimal(target) => (Some(target), true),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, false),
            CurrentSurfaceTexture::Outdated => (None, true),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => return Err(surface_lost()),
        };
        self.configured.take_if(|_| is_stale);
        let Some(target) = target else { return Ok(Stats::default()) };
        let stats = self.scaler.draw(&mut self.renderer, layers, &target.texture.create_view(&Default::default()))?;
        window.before_present();
        self.renderer.gpu.queue.present(target);
        self.renderer.gpu.check().map(|()| stats)
    }

    fn configure(&mut self, size: [u32; 2]) -> Result<(), RenderError> {
        let gpu = &self.renderer.gpu;
        let [width, height] = size.map(|side| side.min(gpu.limits.max_texture_dimension_2d));
        let mut config = self.surface.get_default_config(&gpu.adapter, width, height).ok_or_else(surface_lost)?;
        let formats = self.surface.get_capabilities(&gpu.adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, COLOR].into_iter().find(|format| formats.contains(format));
        (config.format, config.present_mode) = (plain.unwrap_or(config.format), wgpu::PresentMode::AutoVsync);
        self.surface.configure(&gpu.device, &config);
        self.configured = Some(size);
        gpu.check()
    }
}

fn surface_lost() -> RenderError {
    RenderError("the window can no longer be drawn into".into())
}

/// Puts a frame, its HUD and an overlay into a target of any size.
pub(super) struct Scaler {
    /// Transparent.
    blank: TextureView,
    sampler: wgpu::Sampler,
    /// The frame's HUD and the overlay as they were last painted.
    painted: [Option<(Hud, TextureView)>; 2],
}

impl Scaler {
    pub fn new(gpu: &Gpu) -> Self {
        let sampler = images::smooth_sampler(gpu);
        Self { blank: gpu.input_texture([1, 1], 1, COLOR), sampler, painted: [None, None] }
    }

    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        layers: Layers,
        target: &TextureView,
    ) -> Result<Stats, RenderError> {
        let Layers { window, frame, place, overlay } = layers;
        let stats = renderer.draw(frame)?;
        let Renderer { gpu, pipelines, targets, .. } = renderer;
        let (picture, hud) = (targets.picture(gpu, frame.size), self.paint(gpu, 0, &frame.hud, frame.size));
        let mut quads = vec![(picture, hud, uvec2(place.x, place.y), uvec2(place.width, place.height))];
        if let Some(Overlay { hud, size, scale }) =
            overlay.filter(|overlay| !overlay.hud.is_empty() && gpu.check_size(overlay.size).is_ok())
        {
            quads.push((self.blank.clone(), self.paint(gpu, 1, hud, size), UVec2::ZERO, UVec2::from(size) * scale));
        }
        // The target is smaller than a window that is over the device's limit.
        let shrink =
            uvec2(target.texture().width(), target.texture().height()).as_vec2() / UVec2::from(window).as_vec2();
        let largest = glam::Vec2::splat(gpu.limits.max_texture_dimension_2d as f32);

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = passes::begin(&mut encoder, &[Attachment::cleared(target, wgpu::Color::BLACK)], None);
        let format = target.texture().format();
        let features = Features::SRGB_SURFACE.when(format.has_srgb_suffix());
        pass.set_pipeline(pipelines.get(gpu, Program::Window(format), features));
        for (picture, hud, corner, size) in quads {
            let (corner, size) = (corner.as_vec2() * shrink, (size.as_vec2() * shrink).min(largest));
            let sampler = BindingResource::Sampler(&self.sampler);
            let resources = [BindingResource::TextureView(&picture), BindingResource::TextureView(&hud), sampler];
            pass.set_bind_group(0, &gpu.bind(&pipelines.layouts.two_images, &resources), &[]);
            pass.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
            pass.draw(0..4, 0..1);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        gpu.check().map(|()| stats)
    }

    /// Paints and uploads a HUD, unless it is as it was.
    fn paint(&mut self, gpu: &Gpu, slot: usize, hud: &Hud, size: [u32; 2]) -> TextureView {
        if hud.is_empty() {
            return self.blank.clone();
        }
        let last = self.painted[slot].take().filter(|(_, view)| targets::has_size(view, size));
        let (mut painted, view) = last.unwrap_or_else(|| (Hud::default(), gpu.input_texture(size, 1, COLOR)));
        if painted != *hud {
            let mut picture = RgbaImage::new(size[0], size[1]);
            hud.paint(&mut picture);
            gpu.write(&view, 0, size, &picture);
            painted.clone_from(hud);
        }
        self.painted[slot].insert((painted, view)).1.clone()
    }
}
