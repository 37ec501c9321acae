//! Textures on the GPU: uploaded when first drawn, and freed when nothing holds their source any more.

use std::sync::{Arc, Weak};

use image::RgbaImage;
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, FilterMode, MipmapFilterMode};

use super::gpu::Gpu;
use super::pipelines::{COLOR, Layouts};
use crate::assets::color::{to_linear, to_srgb};
use crate::assets::material::{Alpha, Filter, Material, Wrap};
use crate::assets::scene::picture::{Lighting, Picture};
use crate::assets::texture::Texture;

/// A material's textures, and the way that they are sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageKey {
    /// In the order of `mesh.wgsl`: the colour, then the maps. `None` is white.
    uploads: [Option<Upload>; 5],
    sampling: Sampling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Sampling {
    filter: Filter,
    wrap: [Wrap; 2],
    /// What is far away or seen at a slant is filtered well, whatever `filter` does up close.
    is_smooth: bool,
}

impl ImageKey {
    pub fn has_normal_map(&self) -> bool {
        self.uploads[2].is_some()
    }

    pub fn has_maps(&self) -> bool {
        self.uploads[1..].iter().any(Option::is_some)
    }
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
pub struct Images {
    uploaded: FxHashMap<Upload, (Weak<Texture>, wgpu::TextureView)>,
    groups: FxHashMap<ImageKey, wgpu::BindGroup>,
}

impl Images {
    pub fn forget_unused(&mut self) {
        self.uploaded.retain(|_, (source, _)| source.strong_count() > 0);
        self.groups.retain(|key, _| key.uploads.iter().flatten().all(|upload| self.uploaded.contains_key(upload)));
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.uploaded.len()
    }

    /// `None` if it has no texture that this picture shows. With `linear`, its colour is sampled as linear light.
    pub fn add(&mut self, gpu: &Gpu, material: &Material, linear: bool, picture: &Picture) -> Option<ImageKey> {
        // Smaller copies keep distant surfaces calm, but would mix a grid's frames and blur pixel art.
        let has_mipmaps =
            material.grid == [1, 1] && (picture.smooth || material.mipmaps && material.filter == Filter::Linear);
        let mut add = |texture: Option<&Arc<Texture>>, linear, ignores_alpha| {
            let upload = Upload { texture: texture?.id, has_mipmaps, linear, ignores_alpha };
            let texture = texture?;
            let make = || (Arc::downgrade(texture), upload_image(gpu, &texture.image, upload));
            self.uploaded.entry(upload).or_insert_with(make);
            Some(upload)
        };
        let finish = Some(&material.finish).filter(|_| picture.lighting != Lighting::Plain);
        let physical = finish.filter(|_| picture.lighting == Lighting::Physical);
        let uploads = [
            add(material.texture.as_ref(), linear, material.linear_light && material.alpha == Alpha::Opaque),
            add(physical.and_then(|finish| finish.metal_rough_map.as_ref()?.texture()), false, true),
            add(finish.and_then(|finish| finish.normal_map.as_ref()?.0.texture()), false, true),
            add(finish.and_then(|finish| finish.emissive_map.as_ref()?.0.texture()), linear, true),
            add(physical.and_then(|finish| finish.occlusion_map.as_ref()?.texture()), false, true),
        ];
        let is_smooth = picture.smooth && has_mipmaps;
        let sampling = Sampling { filter: material.filter, wrap: material.wrap, is_smooth };
        uploads.iter().any(Option::is_some).then_some(ImageKey { uploads, sampling })
    }

    pub fn group(&mut self, gpu: &Gpu, layouts: &Layouts, key: ImageKey) -> &wgpu::BindGroup {
        self.groups.entry(key).or_insert_with(|| {
            let white = || {
                let view = gpu.input_texture([1, 1], 1, COLOR);
                gpu.write(&view, 0, [1, 1], &[255; 4]);
                view
            };
            let (layout, count) = if key.has_maps() { (&layouts.maps, 5) } else { (&layouts.image, 1) };
            let view = |upload: &Option<Upload>| upload.map_or_else(white, |upload| self.uploaded[&upload].1.clone());
            let (views, sampler): (Vec<_>, _) =
                (key.uploads[..count].iter().map(view).collect(), sampler(gpu, key.sampling));
            let resources = [BindingResource::Sampler(&sampler)].into_iter();
            gpu.bind(layout, &resources.chain(views.iter().map(BindingResource::TextureView)).collect::<Vec<_>>())
        })
    }
}

/// Blends between texels, and stops at the edges.
pub fn smooth_sampler(gpu: &Gpu) -> wgpu::Sampler {
    sampler(gpu, Sampling { filter: Filter::Linear, wrap: [Wrap::Clamp; 2], is_smooth: false })
}

fn sampler(gpu: &Gpu, Sampling { filter, wrap, is_smooth }: Sampling) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let is_linear = filter == Filter::Linear;
    let (min_filter, mipmap_filter) = match is_linear || is_smooth {
        true => (FilterMode::Linear, MipmapFilterMode::Linear),
        false => (FilterMode::Nearest, MipmapFilterMode::Nearest),
    };
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if is_linear { FilterMode::Linear } else { FilterMode::Nearest },
        min_filter,
        mipmap_filter,
        anisotropy_clamp: if is_linear && is_smooth { 8 } else { 1 },
        ..Default::default()
    })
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
