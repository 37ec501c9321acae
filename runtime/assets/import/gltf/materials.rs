//! Materials and their pictures.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Image, Index, Root};
use rustc_hash::FxHashMap;

use super::store::Store;
use super::{Omissions, Outcome, check_numbers, item, known, name_or_number, within};
use crate::assets::catalog::Catalog;
use crate::assets::color::{Color, to_srgb};
use crate::assets::material::{Alpha, Filter, Finish, Material, MaterialRef, Wrap};
use crate::assets::texture::{Map, Texture};
use crate::source::{composed, limits};

const NO_PICTURE: &str = "it has neither a \"uri\" nor a \"bufferView\"";

/// A material, and how the texture coordinates of what wears it are made.
#[derive(Clone, Default)]
pub struct MappedMaterial {
    pub material: Option<MaterialRef>,
    /// Which `TEXCOORD_n`.
    pub uv_set: u32,
    pub uv_transform: Affine2,
    /// The alpha below which a mask leaves a surface out.
    cutoff: Option<f32>,
}

pub struct Materials<'a> {
    root: &'a Root,
    cart_textures: &'a Catalog<Texture>,
    made: FxHashMap<usize, MappedMaterial>,
    images: FxHashMap<usize, Arc<Texture>>,
    maps: FxHashMap<usize, Arc<Map>>,
    pixel_bytes: usize,
}

impl MappedMaterial {
    /// A vertex's colour in 8 bits. Its alpha is rounded away from a mask's cutoff, so that it stays on its side.
    pub fn vertex_color(&self, linear: Vec4) -> Color {
        let alpha = match self.cutoff {
            Some(cutoff) if linear.w < cutoff => (linear.w * 255.0).floor() / 255.0,
            Some(_) => (linear.w * 255.0).ceil() / 255.0,
            None => linear.w,
        };
        Color::from_vec4(linear.truncate().map(to_srgb).extend(alpha))
    }
}

impl<'a> Materials<'a> {
    pub fn new(root: &'a Root, cart_textures: &'a Catalog<Texture>) -> Self {
        Self {
            root,
            cart_textures,
            made: FxHashMap::default(),
            images: FxHashMap::default(),
            maps: FxHashMap::default(),
            pixel_bytes: 0,
        }
    }

    pub fn get(
        &mut self,
        index: Index<json::Material>,
        store: &mut Store,
        omissions: &mut Omissions,
    ) -> Outcome<MappedMaterial> {
        if !self.made.contains_key(&index.value()) {
            let written = item(&self.root.materials, index, "materials")?;
            let mapped = self.convert(written, index.value(), store, omissions).map_err(within("materials", index))?;
            self.made.insert(index.value(), mapped);
        }
        Ok(self.made[&index.value()].clone())
    }

    fn convert(
        &mut self,
        written: &json::Material,
        index: usize,
        store: &mut Store,
        omissions: &mut Omissions,
    ) -> Outcome<MappedMaterial> {
        let (surface, extensions) = (&written.pbr_metallic_roughness, written.extensions.as_ref());
        let strength =
            extensions.and_then(|all| all.emissive_strength.as_ref()).map_or(1.0, |it| it.emissive_strength.0);
        let cutoff = written.alpha_cutoff.unwrap_or_default().0;
        check_numbers(
            &[&surface.base_color_factor.0[..], &written.emissive_factor.0, &[strength, cutoff]].concat(),
            "it",
        )?;
        // The factor of an emissive texture is white as a rule, and alone it would wash the whole surface out.
        let is_emissive = written.emissive_texture.is_none() && !is_unlit(written);
        let emitted = (Vec3::from(written.emissive_factor.0) * strength).max(Vec3::ZERO).map(to_srgb);
        let (base, mut mapped) = (Vec4::from(surface.base_color_factor.0), MappedMaterial::default());
        let (alpha, opacity) = match known(&written.alpha_mode, "alphaMode")? {
            AlphaMode::Opaque => (Alpha::Opaque, 1.0),
            AlphaMode::Mask => (Alpha::Cutout(*mapped.cutoff.insert(mask_cutoff(cutoff, base.w))), 1.0),
            AlphaMode::Blend => (Alpha::Blend, base.w),
        };
        let mut material = Material {
            linear_light: true,
            unlit: is_unlit(written),
            emissive: if is_emissive { emitted } else { Vec3::ZERO },
            two_sided: written.double_sided,
            alpha,
            ..Material::lit(Color::from_vec4(base.truncate().map(to_srgb).extend(opacity)))
        };
        if let Some(info) = &surface.base_color_texture {
            self.attach_texture(info, &mut material, store, omissions)?;
            (mapped.uv_set, mapped.uv_transform) = coordinates(info)?;
        }
        if !is_unlit(written) {
            material.finish = self.finish(written, emitted, &mut mapped, store, omissions);
        }
        let name = composed(&name_or_number(&written.name, index)).into();
        Ok(MappedMaterial { material: Some(MaterialRef::Imported { name, material: Arc::new(material) }), ..mapped })
    }

    /// Plain lighting reads none of this, so a map that can't be had is only a warning.
    fn finish(
        &mut self,
        written: &json::Material,
        emitted: Vec3,
        mapped: &mut MappedMaterial,
        store: &mut Store,
        omissions: &mut Omissions,
    ) -> Finish {
        let surface = &written.pbr_metallic_roughness;
        let (normal, occlusion) = (written.normal_texture.as_ref(), written.occlusion_texture.as_ref());
        let with_set = |info: &Info| (info.index, coordinates(info).map_or(info.tex_coord, |(set, _)| set));
        let used = [
            surface.metallic_roughness_texture.as_ref().map(with_set),
            normal.map(|normal| (normal.index, normal.tex_coord)),
            written.emissive_texture.as_ref().map(with_set),
            occlusion.filter(|occlusion| occlusion.strength.0 > 0.0).map(|own| (own.index, own.tex_coord)),
        ];
        if surface.base_color_texture.is_none() {
            let first = surface.metallic_roughness_texture.as_ref().or(written.emissive_texture.as_ref());
            let bare = (used.iter().flatten().next().map_or(0, |&(_, set)| set), Affine2::IDENTITY);
            (mapped.uv_set, mapped.uv_transform) = first.and_then(|info| coordinates(info).ok()).unwrap_or(bare);
        }
        let [metal_rough_map, normal_map, emissive_map, occlusion_map] = used.map(|used| {
            let (index, uv_set) = used?;
            let found = match uv_set == mapped.uv_set {
                true => self.map(index, store).map_err(within("textures", index)),
                false => Err("it has other texture coordinates than the material's colour".into()),
            };
            found.map_err(|why| omissions.insert(format!("a material's map is not drawn: {why}"))).ok()
        });
        let part = |factor: f32| if factor.is_finite() { factor.clamp(0.0, 1.0) } else { 1.0 };
        // The factor of a texture is 1 as a rule, and alone it would make the whole surface metal.
        let has_lost_its_map = used[0].is_some() && metal_rough_map.is_none();
        Finish {
            roughness: part(surface.roughness_factor.0),
            metallic: if has_lost_its_map { 0.0 } else { part(surface.metallic_factor.0) },
            metal_rough_map,
            normal_map: normal_map.zip(normal.map(|normal| normal.scale).filter(|scale| scale.is_finite())),
            emissive_map: emissive_map.map(|map| (map, emitted)),
            occlusion_map,
        }
    }

    fn map(&mut self, texture: Index<json::Texture>, store: &mut Store) -> Outcome<Arc<Map>> {
        let source = item(&self.root.textures, texture, "textures")?.source;
        if !self.maps.contains_key(&source.value()) {
            let (map, bytes) = match item(&self.root.images, source, "images")? {
                Image { uri: Some(uri), .. } => match store.locate(uri)?.and_then(|path| self.cart_textures.file(path))
                {
                    Some(shared) => (Map::of(shared.clone()), 0),
                    None => Map::new(&store.fetch(uri)?)?,
                },
                Image { buffer_view: Some(view), .. } => Map::new(&store.view(*view)?)?,
                _ => return Err(NO_PICTURE.into()),
            };
            self.count_pixels(bytes)?;
            self.maps.insert(source.value(), map);
        }
        Ok(self.maps[&source.value()].clone())
    }

    fn attach_texture(
        &mut self,
        info: &Info,
        material: &mut Material,
        store: &mut Store,
        omissions: &mut Omissions,
    ) -> Outcome<()> {
        let texture = item(&self.root.textures, info.index, "textures")?;
        if let Some(sampler) = texture.sampler {
            let sampler = item(&self.root.samplers, sampler, "samplers")?;
            if sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)) {
                material.filter = Filter::Nearest;
            }
            material.mipmaps =
                !matches!(sampler.min_filter, Some(Checked::Valid(MinFilter::Nearest | MinFilter::Linear)));
            material.wrap =
                [known(&sampler.wrap_s, "wrapS")?, known(&sampler.wrap_t, "wrapT")?].map(|wrap| match wrap {
                    WrappingMode::ClampToEdge => Wrap::Clamp,
                    WrappingMode::MirroredRepeat => Wrap::Mirror,
                    WrappingMode::Repeat => Wrap::Repeat,
                });
        }
        // The crate's way of saying that there is no `source`.
        if texture.source.value() == u32::MAX as usize {
            omissions
                .insert("a texture with no PNG, JPEG or WebP picture is not drawn; export it with one of those".into());
            return Ok(());
        }
        if !self.images.contains_key(&texture.source.value()) {
            let image = item(&self.root.images, texture.source, "images")?;
            let picture = self.picture(image, store).map_err(within("images", texture.source))?;
            self.images.insert(texture.source.value(), picture);
        }
        material.texture = Some(self.images[&texture.source.value()].clone());
        Ok(())
    }

    fn picture(&mut self, image: &Image, store: &mut Store) -> Outcome<Arc<Texture>> {
        let texture = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => {
                let path = store.locate(uri)?;
                if let Some(shared) = path.and_then(|path| self.cart_textures.file(path)) {
                    return Ok(shared.clone());
                }
                Texture::decode(&store.fetch(uri)?)
                    .map_err(|why| path.map_or(why.clone(), |path| format!("{path}: {why}")))?
            }
            (None, Some(view)) => Texture::decode(&store.view(view)?)?,
            (None, None) => return Err(NO_PICTURE.into()),
        };
        self.count_pixels(texture.image.len())?;
        Ok(Arc::new(texture))
    }

    fn count_pixels(&mut self, bytes: usize) -> Outcome<()> {
        self.pixel_bytes += bytes;
        if self.pixel_bytes > limits::UNPACKED_BYTES {
            return Err("the file's pictures unpack to more than the limit of 1 GiB; shrink them".into());
        }
        Ok(())
    }
}

/// The cutoff that does for an opaque base colour what `cutoff` does for one of this alpha, which 8 bits would round.
fn mask_cutoff(cutoff: f32, alpha: f32) -> f32 {
    match cutoff {
        ..=0.0 => 0.0,
        _ if cutoff > alpha => f32::INFINITY,
        _ => cutoff / alpha,
    }
}

fn coordinates(info: &Info) -> Outcome<(u32, Affine2)> {
    let Some(transform) = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref()) else {
        return Ok((info.tex_coord, Affine2::IDENTITY));
    };
    let (offset, scale, angle) = (transform.offset.0, transform.scale.0, transform.rotation.0);
    check_numbers(&[&offset[..], &scale, &[angle]].concat(), "its texture transform")?;
    // The angle is counter-clockwise in the picture, where v runs down.
    let matrix = Affine2::from_scale_angle_translation(Vec2::from(scale), -angle, Vec2::from(offset));
    Ok((transform.tex_coord.unwrap_or(info.tex_coord), matrix))
}

fn is_unlit(material: &json::Material) -> bool {
    material.extensions.as_ref().is_some_and(|all| all.unlit.is_some())
}
