//! What each group of bindings holds.

use wgpu::{BindGroupLayout, BindingType, SamplerBindingType, TextureSampleType};

use crate::render::gpu::Gpu;

pub struct Layouts {
    /// The scene, the table and the baked clips.
    pub posing: BindGroupLayout,
    /// The scene, the table, a view's matrix and the joints.
    pub frame: BindGroupLayout,
    /// A sampler and a texture, and the same with a material's four maps.
    pub image: BindGroupLayout,
    pub maps: BindGroupLayout,
    pub shadow: BindGroupLayout,
    pub numbers: BindGroupLayout,
    /// Each with a sampler after it.
    pub one_image: BindGroupLayout,
    pub two_images: BindGroupLayout,
}

impl Layouts {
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
        let sampler = BindingType::Sampler(SamplerBindingType::Filtering);
        let uniform = |has_dynamic_offset| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: None,
        };
        Self {
            posing: layout(&[uniform(false), numbers, numbers]),
            frame: layout(&[uniform(false), numbers, uniform(true), numbers, numbers, numbers]),
            image: layout(&[sampler, colors]),
            maps: layout(&[sampler, colors, colors, colors, colors, colors]),
            shadow: layout(&[texture(TextureSampleType::Depth), BindingType::Sampler(SamplerBindingType::Comparison)]),
            numbers: layout(&[numbers]),
            one_image: layout(&[colors, sampler]),
            two_images: layout(&[colors, colors, sampler]),
        }
    }
}
