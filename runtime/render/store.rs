//! Meshes and textures on the GPU: uploaded when first drawn, and freed when nothing holds their source any more.

use std::sync::{Arc, Weak};

use glam::Vec3;
use image::RgbaImage;
use rustc_hash::FxHashMap;
use wgpu::BufferUsages;

use super::gpu::Gpu;
use super::pipelines::COLOR;
use crate::assets::color::{to_linear, to_srgb};
use crate::assets::material::{Alpha, Filter, Material, Wrap};
use crate::assets::model::Geometry;
use crate::assets::texture::Texture;
use crate::mesh::{Aabb, Vertex};

pub struct Mesh {
    source: Weak<Geometry>,
    pub vertices: wgpu::Buffer,
    /// Each vertex's heaviest joint, and its section.
    pub links: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub sections: Vec<SectionInfo>,
}

#[derive(Clone, Copy, Default)]
pub struct SectionInfo {
    /// Whether any vertex follows more than one joint.
    pub weighted: bool,
    /// Its middle and a joint that moves it, by which it is sorted when blended.
    pub center: Vec3,
    pub joint: usize,
}

/// A texture and the way that it is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageKey {
    upload: Upload,
    filter: Filter,
    wrap: [Wrap; 2],
    pub grid: [u32; 2],
}

/// One copy of a texture on the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Upload {
    texture: u64,
    has_mipmaps: bool,
    /// It is filtered in linear light, and sampling it gives that.
    linear: bool,
    /// Its alpha means nothing, as in an opaque glTF material.
    ignores_alpha: bool,
}

#[derive(Default)]
pub struct GpuAssets {
    meshes: FxHashMap<u64, Mesh>,
    images: FxHashMap<Upload, (Weak<Texture>, wgpu::TextureView)>,
    groups: FxHashMap<Option<ImageKey>, wgpu::BindGroup>,
}

impl GpuAssets {
    pub fn forget_unused(&mut self) {
        self.meshes.retain(|_, mesh| mesh.source.strong_count() > 0);
        self.images.retain(|_, (source, _)| source.strong_count() > 0);
        self.groups.retain(|key, _| key.is_none_or(|key| self.images.contains_key(&key.upload)));
    }

    /// How many meshes and textures it holds.
    #[cfg(test)]
    pub fn counts(&self) -> (usize, usize) {
        (self.meshes.len(), self.images.len())
    }

    pub fn add_mesh(&mut self, gpu: &Gpu, geometry: &Arc<Geometry>) -> &Mesh {
        self.meshes.entry(geometry.id).or_insert_with(|| upload_mesh(gpu, geometry))
    }

    pub fn mesh(&self, id: u64) -> &Mesh {
        &self.meshes[&id]
    }

    pub fn add_image(&mut self, gpu: &Gpu, material: &Material, linear: bool) -> Option<ImageKey> {
        let texture = material.texture.as_ref()?;
        // Smaller copies keep distant surfaces calm, but would mix a grid's frames and blur pixel art.
        let has_mipmaps = material.mipmaps && material.filter == Filter::Linear && material.grid == [1, 1];
        let ignores_alpha = material.linear_light && material.alpha == Alpha::Opaque;
        let upload = Upload { texture: texture.id, has_mipmaps, linear, ignores_alpha };
        let key = ImageKey { upload, filter: material.filter, wrap: material.wrap, grid: material.grid };
        self.images
            .entry(upload)
            .or_insert_with(|| (Arc::downgrade(texture), upload_image(gpu, &texture.image, upload)));
        Some(key)
    }

    /// With no key, a blank that the shader doesn't read.
    pub fn image_group(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        key: Option<ImageKey>,
    ) -> &wgpu::BindGroup {
        self.groups.entry(key).or_insert_with(|| {
            let (view, sampler) = match key {
                Some(key) => (self.images[&key.upload].1.clone(), sampler(gpu, key.filter, key.wrap)),
                None => (gpu.input_texture([1, 1], 1, COLOR), sampler(gpu, Filter::Nearest, [Wrap::Clamp; 2])),
            };
            gpu.bind(layout, &[wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)])
        })
    }
}

pub fn sampler(gpu: &Gpu, filter: Filter, wrap: [Wrap; 2]) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let (mag_filter, mipmap_filter) = match filter {
        Filter::Nearest => (wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest),
        Filter::Linear => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear),
    };
    let (min_filter, usual) = (mag_filter, Default::default());
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        min_filter,
        mipmap_filter,
        ..usual
    })
}

fn upload_mesh(gpu: &Gpu, geometry: &Arc<Geometry>) -> Mesh {
    let heaviest =
        |vertex: &Vertex| vertex.influences().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(joint, _)| joint);
    let mut links = vec![[0u32; 2]; geometry.vertices.len()];
    let mut sections = Vec::new();
    for (number, section) in geometry.sections.iter().enumerate() {
        let (mut info, mut bounds) = (SectionInfo::default(), Aabb::EMPTY);
        for &index in geometry.triangles(section).as_flattened() {
            let vertex = &geometry.vertices[index as usize];
            info.joint = heaviest(vertex);
            info.weighted |= vertex.influences().count() > 1;
            bounds = bounds.including(vertex.position);
            links[index as usize] = [info.joint as u32, number as u32];
        }
        sections.push(SectionInfo { center: bounds.center(), ..info });
    }
    Mesh {
        source: Arc::downgrade(geometry),
        vertices: gpu.filled_buffer(bytemuck::cast_slice(&geometry.vertices), BufferUsages::VERTEX),
        links: gpu.filled_buffer(bytemuck::cast_slice(&links), BufferUsages::VERTEX),
        indices: gpu.filled_buffer(bytemuck::cast_slice(&geometry.indices), BufferUsages::INDEX),
        sections,
    }
}

fn upload_image(gpu: &Gpu, image: &RgbaImage, upload: Upload) -> wgpu::TextureView {
    let longest = |image: &RgbaImage| image.width().max(image.height());
    if longest(image) > gpu.limits.max_texture_dimension_2d {
        return upload_image(gpu, &halved(image, upload), upload);
    }
    let levels = if upload.has_mipmaps { longest(image).ilog2() + 1 } else { 1 };
    let format = if upload.linear { COLOR.add_srgb_suffix() } else { COLOR };
    let view = gpu.input_texture(image.dimensions().into(), levels, format);
    gpu.write(&view, 0, image.dimensions().into(), image);
    let mut smaller = None;
    for level in 1..levels {
        let copy = smaller.insert(halved(smaller.as_ref().unwrap_or(image), upload));
        gpu.write(&view, level, copy.dimensions().into(), copy);
    }
    view
}

/// Colours count by their alpha, so that the hidden ones around a cutout don't bleed into it.
fn halved(image: &RgbaImage, upload: Upload) -> RgbaImage {
    let light: [f32; 256] = std::array::from_fn(|value| to_linear(value as f32 / 255.0));
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| {
            image.get_pixel((2 * x + dx).min(width - 1), (2 * y + dy).min(height - 1)).0.map(u32::from)
        });
        image::Rgba(std::array::from_fn(|channel| {
            let weight = |texel: &[u32; 4]| if channel == 3 || upload.ignores_alpha { 1 } else { texel[3] + 1 };
            let total: u32 = four.iter().map(weight).sum();
            if upload.linear && channel < 3 && four.iter().any(|texel| texel[channel] != four[0][channel]) {
                let sum: f32 = four.iter().map(|texel| light[texel[channel] as usize] * weight(texel) as f32).sum();
                return (to_srgb(sum / total as f32) * 255.0).round() as u8;
            }
            ((four.iter().map(|texel| texel[channel] * weight(texel)).sum::<u32>() + total / 2) / total) as u8
        }))
    })
}
