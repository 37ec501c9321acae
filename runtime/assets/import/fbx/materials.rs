//! Materials and their pictures, embedded or among the cart's files.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};
use rustc_hash::FxHashMap;
use ufbx::{MaterialMap, Scene, WrapMode};

use super::{Omissions, Outcome, matrix, name_or_number, number, vector, within};
use crate::assets::catalog::Catalog;
use crate::assets::color::{Color, to_srgb};
use crate::assets::import::linked::{Pictures, find_picture, not_drawn};
use crate::assets::material::{Alpha, Material, MaterialRef, Wrap};
use crate::assets::texture::{Map, Texture};
use crate::source::{Files, composed};

/// In a file v runs up.
const FLIP: Affine2 = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);

/// In linear light, for a material whose texture is missing and that has no colour of its own.
const UNTEXTURED: Vec3 = Vec3::splat(0.6);

/// A material, and how the texture coordinates of what wears it are made.
#[derive(Clone)]
pub struct MappedMaterial {
    pub material: Option<MaterialRef>,
    pub is_textured: bool,
    pub uv_set: String,
    pub uv_transform: Affine2,
}

impl Default for MappedMaterial {
    fn default() -> Self {
        Self { material: None, is_textured: false, uv_set: String::new(), uv_transform: FLIP }
    }
}

pub struct Materials<'a> {
    pictures: Pictures<'a>,
    made: FxHashMap<u32, MappedMaterial>,
    /// By the texture's `file_index`, or why there is none.
    embedded: FxHashMap<u32, Outcome<Arc<Texture>>>,
}

impl<'a> Materials<'a> {
    pub fn new(path: &'a str, files: &'a Files, cart_textures: &'a Catalog<Texture>) -> Self {
        Self {
            pictures: Pictures::new(path, files, cart_textures),
            made: FxHashMap::default(),
            embedded: FxHashMap::default(),
        }
    }

    pub fn get(&mut self, written: &ufbx::Material, omissions: &mut Omissions) -> Outcome<MappedMaterial> {
        let id = written.element.typed_id;
        if !self.made.contains_key(&id) {
            let mapped = self.convert(written, omissions).map_err(within("material", &written.element))?;
            self.made.insert(id, mapped);
        }
        Ok(self.made[&id].clone())
    }

    fn convert(&mut self, written: &ufbx::Material, omissions: &mut Omissions) -> Outcome<MappedMaterial> {
        let (maps, mut mapped) = (&written.pbr, MappedMaterial::default());
        let emitted = match file_texture(&maps.emission_color) {
            Some(_) => Vec3::ZERO,
            None => color(&maps.emission_color, &maps.emission_factor, Vec3::ZERO)?,
        };
        let base = file_texture(&maps.base_color);
        let picture = base.and_then(|texture| self.picture(texture, omissions));
        // A texture takes the place of the colour, which 3ds Max then leaves black.
        let albedo = match color(&maps.base_color, &maps.base_factor, Vec3::ONE)? {
            _ if picture.is_some() => Vec3::ONE,
            Vec3::ZERO if base.is_some() => UNTEXTURED,
            own => own,
        };
        let mut material = Material {
            linear_light: true,
            emissive: emitted.map(to_srgb),
            two_sided: written.features.double_sided.enabled,
            ..Material::lit(Color::from_vec4(albedo.map(to_srgb).extend(opacity(written))))
        };
        if let Some((texture, picture)) = base.zip(picture) {
            // Hair and leaves: the picture's alpha counts where the material's transparency has a texture too.
            if has_transparency_texture(written) && picture.image.pixels().any(|pixel| pixel[3] < 128) {
                (material.alpha, material.two_sided) = (Alpha::Cutout(0.5), true);
                material.albedo = Color::WHITE;
            }
            material.wrap = [texture.wrap_u, texture.wrap_v].map(|wrap| match wrap {
                WrapMode::Repeat => Wrap::Repeat,
                WrapMode::Clamp => Wrap::Clamp,
            });
            material.texture = Some(picture);
            let [u, v, _, offset] = matrix(&texture.uv_to_texture)?.to_cols_array_2d().map(|it| Vec2::from_slice(&it));
            let (uv_set, uv_transform) = (texture.uv_set.to_string(), FLIP * Affine2::from_cols(u, v, offset));
            mapped = MappedMaterial { material: None, is_textured: true, uv_set, uv_transform };
        }
        // It lies as the colour's texture does.
        let normal = file_texture(&maps.normal_map).filter(|_| mapped.is_textured);
        material.finish.normal_map = normal.and_then(|texture| self.map(texture, omissions)).map(|map| (map, 1.0));
        let mut others = written.textures.iter().flat_map(|it| &it.texture.file_textures);
        if others.any(|other| base.iter().chain(&normal).all(|used| used.file_index != other.file_index)) {
            omissions.insert("textures other than a material's base colour and normal map are ignored".into());
        }
        let name = composed(&name_or_number(&written.element, written.element.typed_id as usize)).into();
        Ok(MappedMaterial { material: Some(MaterialRef::Imported { name, material: Arc::new(material) }), ..mapped })
    }

    fn map(&mut self, texture: &ufbx::Texture, omissions: &mut Omissions) -> Option<Arc<Map>> {
        let found = match is_embedded(texture) {
            true => self.pictures.embedded_map(&texture.content).map_err(|why| not_drawn(written_path(texture), why)),
            false => self.pictures.linked(written_path(texture)).map(Map::of),
        };
        found.map_err(|why| omissions.insert(why)).ok()
    }

    /// A file often names pictures that stayed on its author's disk, so one that can't be had is only a warning.
    fn picture(&mut self, texture: &ufbx::Texture, omissions: &mut Omissions) -> Option<Arc<Texture>> {
        let written = written_path(texture);
        if is_embedded(texture) && (!texture.has_file || !self.embedded.contains_key(&texture.file_index)) {
            let picture = self.pictures.embedded(&texture.content).map_err(|why| not_drawn(written, why));
            self.embedded.insert(texture.file_index, picture);
        }
        let picture = match is_embedded(texture) {
            true => self.embedded[&texture.file_index].clone(),
            false => self.pictures.linked(written),
        };
        picture.map_err(|why| omissions.insert(why)).ok()
    }
}

pub fn linked_files<'a>(scene: &Scene, path: &str, files: &'a Files) -> Vec<&'a str> {
    let textures =
        scene.materials.iter().flat_map(|own| [&own.pbr.base_color, &own.pbr.normal_map]).filter_map(file_texture);
    textures.filter(|it| !is_embedded(it)).filter_map(|it| find_picture(written_path(it), path, files)).collect()
}

/// The first picture, where the map has layers or a shader.
fn file_texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    let texture = map.texture.as_ref().filter(|_| map.texture_enabled)?;
    texture.file_textures.first().map(|file| &**file)
}

fn has_transparency_texture(material: &ufbx::Material) -> bool {
    let maps = [&material.pbr.opacity, &material.fbx.transparency_color, &material.fbx.transparency_factor];
    maps.iter().any(|map| map.texture.is_some())
}

/// In linear light.
fn color(map: &MaterialMap, factor: &MaterialMap, default: Vec3) -> Outcome<Vec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let color = if map.has_value { vector(ufbx::Vec3 { x, y, z })? } else { default };
    Ok((color * if factor.has_value { number(factor.value_vec4.x)? } else { 1.0 }).max(Vec3::ZERO))
}

/// Exporters disagree on what `TransparencyFactor` means, and agree on `Opacity`. Some write 0 for "not set".
fn opacity(material: &ufbx::Material) -> f32 {
    let classic = ufbx::find_prop(&material.element.props, "Opacity").map(|property| property.value_vec4.x);
    let opacity = material.pbr.opacity.has_value.then_some(material.pbr.opacity.value_vec4.x).or(classic);
    opacity.filter(|&opacity| opacity > 0.0).map_or(1.0, |opacity| opacity.min(1.0) as f32)
}

/// Whether the file holds the picture, in a format that can be read.
fn is_embedded(texture: &ufbx::Texture) -> bool {
    image::guess_format(&texture.content).is_ok_and(|format| format.reading_enabled())
}

fn written_path(texture: &ufbx::Texture) -> &str {
    if texture.relative_filename.is_empty() { &texture.absolute_filename } else { &texture.relative_filename }
}
