//! Every way of drawing. Each is compiled when it is first used, since that is most of the time a first frame takes.

use rustc_hash::FxHashMap;
use wgpu::{BindingType, TextureFormat, TextureSampleType};

use super::gpu::Gpu;
use super::pipeline_spec::PipelineSpec;

/// Not an sRGB format: colours are stored and blended just as they were written.
pub const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// Half the memory to clear and fill, and still finer than the map's texels.
pub const SHADOW: TextureFormat = TextureFormat::Depth16Unorm;
pub const GROUND: TextureFormat = TextureFormat::Rg32Uint;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pipeline {
    Mesh { pass: MeshPass, style: Style, lighting: Lighting },
    Contact,
    Triangles,
    Lines { on_top: bool },
    Window(TextureFormat),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MeshPass {
    Opaque,
    /// Also notes for contact shadows what it draws.
    OpaqueGround,
    /// Finds the nearest surface of a fading body, so that only that one is blended.
    DepthOnly,
    Blended,
    Shadow,
    /// The shadow of what has holes, or lets light through.
    StippledShadow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Style {
    pub weighted: bool,
    pub textured: bool,
    pub cutout: bool,
    /// Colours are combined in linear light.
    pub linear: bool,
    pub sides: Sides,
}

/// The triangles that are drawn, by how they wind on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sides {
    Front,
    /// The outside of a mirrored body.
    Back,
    /// The shader decides.
    Both,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lighting {
    pub lamps: bool,
    pub sun_shadows: bool,
}

pub struct Layouts {
    pub scene: wgpu::BindGroupLayout,
    pub image: wgpu::BindGroupLayout,
    pub shadow: wgpu::BindGroupLayout,
    pub ground: wgpu::BindGroupLayout,
    pub window: wgpu::BindGroupLayout,
}

pub struct Pipelines {
    pub layouts: Layouts,
    modules: FxHashMap<&'static str, wgpu::ShaderModule>,
    compiled: FxHashMap<Pipeline, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = |bindings: &[BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let view_dimension = wgpu::TextureViewDimension::D2;
        let texture = |sample_type| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let (numbers, colors) =
            (texture(TextureSampleType::Uint), texture(TextureSampleType::Float { filterable: true }));
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let layouts = Layouts {
            scene: layout(&[uniform, numbers]),
            image: layout(&[colors, sampler]),
            shadow: layout(&[
                texture(TextureSampleType::Depth),
                BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
            ]),
            ground: layout(&[numbers]),
            window: layout(&[colors, colors, sampler]),
        };
        Self { layouts, modules: FxHashMap::default(), compiled: FxHashMap::default() }
    }

    pub fn get(&mut self, gpu: &Gpu, pipeline: Pipeline) -> &wgpu::RenderPipeline {
        self.compiled.entry(pipeline).or_insert_with(|| {
            let spec = PipelineSpec::of(pipeline, &self.layouts);
            let (name, source) = spec.shader;
            let module = self.modules.entry(name).or_insert_with(|| {
                let source = wgpu::ShaderSource::Wgsl(source.into());
                gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source })
            });
            spec.compile(&gpu.device, module)
        })
    }
}
