//! A `model/1` with `source`: a glTF or BVH file, scaled, turned and given what such files can't say.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::read::{Pivot, animate};
use super::{Geometry, Model};
use crate::anim::{Bone, Rig, Skeleton, from_degrees};
use crate::assets::catalog::Catalog;
use crate::assets::import::EXTENSIONS;
use crate::assets::rig::{adapt_bones, read_feet};
use crate::mesh::Aabb;
use crate::source::{Node, Object, extension, resolve, suggest};

/// Those that only a model with a `source` has.
pub const SOURCE_FIELDS: &[&str] = &["source", "scale", "rotation_deg"];

/// The path of the file that `name` means in the file `from`: the one beside it, else any that answers to the name.
pub fn source_path<'a>(name: &str, from: Option<&str>, models: &'a Catalog<Model>) -> Result<&'a str, String> {
    let is_imported = |path: &&str| EXTENSIONS.contains(&extension(path).as_str());
    let beside = resolve(from.unwrap_or_default(), name)?;
    if let Some(path) = models.loaded_path(&beside).filter(is_imported) {
        return Ok(path);
    }
    match [beside.as_str(), name].into_iter().find(|name| is_imported(name) && models.knows(name)) {
        Some(name) => models.path(name),
        None => {
            let imported = models.files().map(|(path, _)| path).filter(is_imported);
            let hint = models.unread_hint(&beside).or_else(|| models.unread_hint(name));
            let hint = hint.unwrap_or_else(|| suggest(name, imported));
            Err(format!("the cart has no .gltf, .glb or .bvh file named {name:?}{hint}"))
        }
    }
}

pub fn adapt(fields: Object, from: Option<&str>, models: &Catalog<Model>) -> Option<Model> {
    for node in ["parts", "smooth_angle_deg"].into_iter().filter_map(|key| fields.get(key)) {
        node.error(
            "a model with a \"source\" takes its triangles from that file; remove this, or add parts with a skin",
        );
    }
    let scale = fields.optional("scale", read_scale).unwrap_or(Vec3::ONE);
    let turn = from_degrees(fields.optional("rotation_deg", Node::vec3).unwrap_or_default());
    let pivot = Pivot::read(fields);
    let (path, file) = fields.required("source", |node| {
        let path = node.accept(source_path(node.name()?, from, models))?;
        Some((path, models.file(path).or_else(|| node.fail(format!("this cannot be used until {path} is mended")))?))
    })?;

    let base = Affine3A::from_scale_rotation_translation(scale, turn, Vec3::ZERO);
    let mut bones = file.rig.skeleton.bones().to_vec();
    if extension(path) == "bvh" && base.transform_vector3(Vec3::Y).normalize().y < 0.5 {
        stand_again(&mut bones, base, &file.geometry);
    }
    let shift = pivot.shift(bounds(&bones, base, &file.geometry));
    let skeleton = adapt_bones(fields, Skeleton::new(bones, Affine3A::from_translation(shift) * base));
    let feet = fields.optional("feet", |node| read_feet(node, &skeleton)).unwrap_or_default();
    let rig = Rig::new(skeleton, feet, file.rig.clips().iter().map(|clip| clip.data().clone()));
    let rig = animate(fields, rig, Some(&file.geometry), models);
    Some(Model { origin: file.origin.clone(), ..Model::new(rig, Arc::clone(&file.geometry)) })
}

fn read_scale(node: Node) -> Option<Vec3> {
    let factor = |node: Node| match node.within(-1e6..=1e6)? {
        factor if factor.abs() < 1e-6 => node.fail("a scale of 0 leaves nothing of the model; use a small number"),
        factor => Some(factor),
    };
    node.one_or_three(factor).map(Vec3::from)
}

fn bounds(bones: &[Bone], base: Affine3A, geometry: &Geometry) -> Aabb {
    Aabb::around(geometry.posed_positions(&geometry.joints, Skeleton::new(bones.to_vec(), base).rest_matrices()))
}

/// A capture was stood up along its own Y. When that is not up after all, it goes on the floor over the origin.
fn stand_again(bones: &mut [Bone], base: Affine3A, geometry: &Geometry) {
    let root = base.transform_point3(bones[0].rest.translation);
    let shift = base.inverse().transform_vector3(-root.with_y(bounds(bones, base, geometry).min.y));
    bones.iter_mut().filter(|bone| bone.parent.is_none()).for_each(|root| root.rest.translation += shift);
}
