//! A project's textures, each of which is a material.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use glam::Vec2;

use super::{UNSUPPORTED, field, number, objects, text};
use crate::assets::import::linked::{Pictures, find_picture, stem};
use crate::assets::material::{Alpha, Filter, Material, MaterialRef, Wrap};
use crate::source::{Data, Files, Node, Object, composed};

/// The kinds of project in which each texture has a size of its own for its coordinates.
const OWN_UV_SIZE: [&str; 4] = ["free", "image", "optifine_entity", "optifine_part"];

#[derive(Clone)]
pub struct FaceMaterial {
    /// The same for all that wear one material.
    pub number: usize,
    pub material: Option<MaterialRef>,
    /// The coordinates of the picture's far corner.
    pub size: Vec2,
}

pub struct Materials<'a, 'f> {
    /// Each is made when a face first wears it.
    textures: Vec<(Object<'a>, Option<FaceMaterial>)>,
    pictures: Pictures<'f>,
    resolution: Option<Vec2>,
    has_own_sizes: bool,
}

impl<'a, 'f> Materials<'a, 'f> {
    pub fn new(root: Object<'a>, meta: Object, pictures: Pictures<'f>) -> Self {
        Self {
            textures: objects(root, "textures").map(|texture| (texture, None)).collect(),
            pictures,
            resolution: field(root, "resolution").and_then(Node::map).and_then(|it| size(it, ["width", "height"])),
            has_own_sizes: text(meta, "model_format").is_some_and(|format| OWN_UV_SIZE.contains(&format)),
        }
    }

    /// `None` for a face that is switched off.
    pub fn of_face(&mut self, face: Object) -> Option<FaceMaterial> {
        let number = match face.get("texture").map(Node::data) {
            Some(Data::Null) => return None,
            Some(Data::Integer(number)) => usize::try_from(*number).ok(),
            Some(Data::Text(id)) => self.textures.iter().take(256).position(|(it, _)| text(*it, "uuid") == Some(id)),
            _ => None,
        };
        let bare =
            FaceMaterial { number: usize::MAX, material: None, size: self.resolution.unwrap_or(Vec2::splat(16.0)) };
        let Some(number) = number.filter(|&number| number < self.textures.len()) else { return Some(bare) };
        if self.textures[number].1.is_none() {
            self.textures[number].1 = Some(self.make(number, bare.size).unwrap_or(bare));
        }
        self.textures[number].1.clone()
    }

    fn make(&mut self, number: usize, default_size: Vec2) -> Option<FaceMaterial> {
        let written = self.textures[number].0;
        let picture = match embedded(written) {
            Some(data) => {
                let bytes =
                    STANDARD_PAD_INDIFFERENT.decode(data).map_err(|why| format!("its base64 is damaged: {why}"));
                written.node.accept(bytes.and_then(|bytes| self.pictures.embedded(&bytes)))?
            }
            None => self.pictures.linked(path(written)).map_err(|why| written.node.warn(UNSUPPORTED, why)).ok()?,
        };
        let own_size =
            size(written, ["uv_width", "uv_height"]).filter(|_| self.has_own_sizes || self.resolution.is_none());
        let mut size = own_size.unwrap_or(default_size);
        // The frames of an animated texture lie one below the other, and the first is drawn.
        let frames = picture.image.height() as f32 / picture.image.width() as f32 * size.x / size.y;
        if frames > 1.5 && frames.fract() == 0.0 {
            size.y *= frames;
        }
        let material = Material {
            texture: Some(picture),
            unlit: text(written, "render_mode") == Some("emissive"),
            alpha: Alpha::Cutout(0.05),
            two_sided: text(written, "render_sides") != Some("front"),
            filter: Filter::Nearest,
            mipmaps: false,
            wrap: [if text(written, "wrap_mode") == Some("repeat") { Wrap::Repeat } else { Wrap::Clamp }; 2],
            ..Material::default()
        };
        let name = text(written, "name").map_or(format!("#{number}"), |name| composed(stem(name)).into()).into();
        Some(FaceMaterial {
            number,
            material: Some(MaterialRef::Imported { name, material: Arc::new(material) }),
            size,
        })
    }
}

pub fn linked_files<'a>(root: Object, from: &str, files: &'a Files) -> Vec<&'a str> {
    let linked = objects(root, "textures").filter(|&texture| embedded(texture).is_none());
    linked.filter_map(|texture| find_picture(path(texture), from, files)).collect()
}

fn size(object: Object, keys: [&str; 2]) -> Option<Vec2> {
    let [width, height] = keys.map(|key| field(object, key).and_then(number).filter(|&side| side >= 1e-3));
    Some(Vec2::new(width?, height?))
}

fn embedded<'a>(texture: Object<'a>) -> Option<&'a str> {
    Some(text(texture, "source")?.strip_prefix("data:")?.split_once(',')?.1)
}

fn path<'a>(texture: Object<'a>) -> &'a str {
    ["relative_path", "path", "name"].iter().find_map(|key| text(texture, key)).unwrap_or_default()
}
