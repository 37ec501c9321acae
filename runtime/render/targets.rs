//! The textures that a frame is drawn into. Each is made when first needed, and again when its size changes.

use rustc_hash::FxHashMap;
use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::gpu::Gpu;
use super::pipelines::{BLOOM, COLOR, DEPTH, SAMPLES, SHADOW, SURFACES};

/// A target that no frame has drawn into for so long is freed.
const FRAMES_KEPT: u32 = 120;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    /// The finished picture.
    Picture,
    /// The picture before its effects, and what glows in it.
    Color,
    Glow,
    Depth,
    /// The same three with several samples in a pixel.
    SmoothColor,
    SmoothGlow,
    SmoothDepth,
    Surfaces,
    SurfacesDepth,
    Shadows,
    /// The glow, halved once more than this many times.
    Bloom(u32),
}

impl Target {
    fn format(self) -> TextureFormat {
        match self {
            Self::Picture | Self::Color | Self::Glow | Self::SmoothColor | Self::SmoothGlow => COLOR,
            Self::Depth | Self::SmoothDepth | Self::SurfacesDepth => DEPTH,
            Self::Surfaces => SURFACES,
            Self::Shadows => SHADOW,
            Self::Bloom(_) => BLOOM,
        }
    }

    fn make(self, gpu: &Gpu, size: [u32; 2]) -> TextureView {
        let (samples, usage) = match self {
            Self::SmoothColor | Self::SmoothGlow | Self::SmoothDepth => (SAMPLES, TextureUsages::empty()),
            Self::Depth | Self::SurfacesDepth => (1, TextureUsages::empty()),
            Self::Picture => (1, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC),
            _ => (1, TextureUsages::TEXTURE_BINDING),
        };
        gpu.texture(size, [1, samples], self.format(), TextureUsages::RENDER_ATTACHMENT | usage)
    }
}

/// Each with the frames since it was last used.
#[derive(Default)]
pub struct Targets(FxHashMap<Target, (TextureView, u32)>);

pub fn has_size(view: &TextureView, size: [u32; 2]) -> bool {
    [view.texture().width(), view.texture().height()] == size
}

impl Targets {
    pub fn get(&mut self, gpu: &Gpu, target: Target, size: [u32; 2]) -> TextureView {
        let (view, age) = self.0.entry(target).or_insert_with(|| (target.make(gpu, size), 0));
        if !has_size(view, size) {
            *view = target.make(gpu, size);
        }
        *age = 0;
        view.clone()
    }

    pub fn picture(&mut self, gpu: &Gpu, size: [u32; 2]) -> TextureView {
        self.get(gpu, Target::Picture, size)
    }

    /// Starts a frame.
    pub fn forget_unused(&mut self) {
        self.0.retain(|_, (_, age)| {
            *age += 1;
            *age < FRAMES_KEPT
        });
    }
}
