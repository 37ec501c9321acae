//! The textures that a frame is drawn into. Each is made when first needed, and again when its size changes.

use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

use super::gpu::Gpu;
use super::pipelines::{COLOR, DEPTH, GROUND, Layouts, SHADOW};

#[derive(Default)]
pub struct Targets {
    color: Option<TextureView>,
    depth: Option<TextureView>,
    ground: Option<Readable>,
    shadow_map: Option<Readable>,
}

/// A target that a later pass reads.
#[derive(Clone)]
pub struct Readable {
    pub view: TextureView,
    pub group: wgpu::BindGroup,
}

pub fn has_size(view: &TextureView, size: [u32; 2]) -> bool {
    [view.texture().width(), view.texture().height()] == size
}

fn target(gpu: &Gpu, size: [u32; 2], format: TextureFormat, also: TextureUsages) -> TextureView {
    gpu.texture(size, 1, format, TextureUsages::RENDER_ATTACHMENT | also)
}

impl Targets {
    pub fn color(&mut self, gpu: &Gpu, size: [u32; 2]) -> TextureView {
        self.color.take_if(|view| !has_size(view, size));
        let read = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        self.color.get_or_insert_with(|| target(gpu, size, COLOR, read)).clone()
    }

    pub fn depth(&mut self, gpu: &Gpu, size: [u32; 2]) -> TextureView {
        self.depth.take_if(|view| !has_size(view, size));
        self.depth.get_or_insert_with(|| target(gpu, size, DEPTH, TextureUsages::empty())).clone()
    }

    pub fn ground(&mut self, gpu: &Gpu, layouts: &Layouts, size: [u32; 2]) -> Readable {
        self.ground.take_if(|ground| !has_size(&ground.view, size));
        let make = || {
            let view = target(gpu, size, GROUND, TextureUsages::TEXTURE_BINDING);
            Readable { group: gpu.bind(&layouts.ground, &[BindingResource::TextureView(&view)]), view }
        };
        self.ground.get_or_insert_with(make).clone()
    }

    /// With no size, whichever is at hand: pipelines need one bound even when they don't read it.
    pub fn shadow_map(&mut self, gpu: &Gpu, layouts: &Layouts, size: Option<[u32; 2]>) -> Readable {
        self.shadow_map.take_if(|map| size.is_some_and(|size| !has_size(&map.view, size)));
        let make = || {
            let view = target(gpu, size.unwrap_or([1, 1]), SHADOW, TextureUsages::TEXTURE_BINDING);
            let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::LessEqual),
                ..Default::default()
            });
            let resources = [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)];
            Readable { group: gpu.bind(&layouts.shadow, &resources), view }
        };
        self.shadow_map.get_or_insert_with(make).clone()
    }
}
