//! A `model/1` with `source`: an imported file, scaled, turned and given what such files can't say.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::read::{ModelFields, add_clips};
use super::{Geometry, Joint, Model};
use crate::anim::{Bone, Rig, Skeleton, from_degrees};
use crate::assets::catalog::Catalog;
use crate::assets::humanoid::read_roles;
use crate::assets::rig::{adapt_bones, read_feet};
use crate::mesh::Aabb;
use crate::source::kinds::MODELS;
use crate::source::types::*;
use crate::source::{Node, extension, fields, resolve, rotation, suggest};

fields! {
    /// Those that only a model with a `source` has.
    pub struct AdapterFields {
        /// Scales the source.
        scale: Vec3 = one_or_three(within(-1e6, 1e6).then(refuse_zero_scale)).map(Vec3::from).displayed(), default Vec3::ONE;
        /// Turns the source, in degrees.
        rotation | rotation_deg: Vec3 = angles(), default Vec3::ZERO;
    }
}

fn angles<'a>() -> impl Type<'a, Vec3> {
    rotation(vec3().map(|angles| angles.as_dvec3())).map(|angles| angles.as_vec3()).displayed()
}

/// The path of the file that `name` means in the file `from`: the one beside it, else any that answers to the name.
pub fn source_path<'a>(name: &str, from: Option<&str>, models: &'a Catalog<Model>) -> Result<&'a str, String> {
    let is_imported = |path: &&str| MODELS.has(path);
    let beside = resolve(from.unwrap_or_default(), name)?;
    if let Some(path) = models.loaded_path(&beside).filter(is_imported) {
        return Ok(path);
    }
    match [beside.as_str(), name].into_iter().find(|name| is_imported(name) && models.knows(name)) {
        Some(name) => models.path(name),
        None => {
            let imported = models.file_paths().filter(is_imported);
            let hint = models.unread_hint(&beside).or_else(|| models.unread_hint(name));
            let hint = hint.unwrap_or_else(|| suggest(name, imported));
            Err(format!("the cart has no {} file named {name:?}{hint}", MODELS.listed()))
        }
    }
}

pub fn adapt(
    fields: &ModelFields,
    adapter: AdapterFields,
    from: Option<&str>,
    models: &Catalog<Model>,
) -> Option<Model> {
    for node in [fields.parts, fields.smooth_angle_deg].into_iter().flatten() {
        node.error(
            "a model with a \"source\" takes its triangles from that file; remove this, or add parts with a skin",
        );
    }
    let (scale, turn) = (adapter.scale(), from_degrees(adapter.rotation()));
    let pivot = fields.pivot();
    let (name, node) = fields.source()?;
    let path = node.accept(source_path(name, from, models))?;
    let file = models.file(path).or_else(|| node.fail(format!("this cannot be used until {path} is mended")))?;

    let base = Affine3A::from_scale_rotation_translation(scale, turn, Vec3::ZERO);
    let mut bones = file.rig.skeleton.bones().to_vec();
    for spring in bones.iter_mut().filter_map(|bone| bone.spring.as_mut()) {
        spring.tip = base.transform_vector3(spring.tip);
    }
    if extension(path) == "bvh" && base.transform_vector3(Vec3::Y).normalize().y < 0.5 {
        place_on_floor(&mut bones, base, &file.geometry);
    }
    let shift = pivot.shift(bounds(&bones, base, &file.geometry));
    let base = Affine3A::from_translation(shift) * base;
    let (skeleton, geometry) = (adapt_bones(fields.bones(), Skeleton::new(bones, base)), placed(&file.geometry, base));
    let feet = fields.feet().and_then(|node| read_feet(node, &skeleton)).unwrap_or_default();
    let roles = read_roles(fields.humanoid(), &skeleton, (*file.rig.stated_roles).clone());
    let rig = Rig::new(skeleton, feet, file.rig.clips().iter().map(|clip| clip.data().clone())).with_roles(roles);
    let rig = add_clips(fields, rig, Some(&geometry), models);
    Some(Model { origin: file.origin.clone(), ..Model::new(rig, geometry) })
}

fn refuse_zero_scale(factor: f32, node: Node) -> Option<f32> {
    if factor.abs() < 1e-6 {
        node.fail("a scale of 0 leaves nothing of the model; use a small number")
    } else {
        Some(factor)
    }
}

fn bounds(bones: &[Bone], base: Affine3A, geometry: &Geometry) -> Aabb {
    let skeleton = Skeleton::new(bones.to_vec(), base);
    Aabb::around(geometry.posed_positions(&placed_joints(geometry, base), skeleton.rest_matrices()))
}

/// A skeleton's base moves only its bones, so a joint that has no bone takes the base itself.
fn placed_joints(geometry: &Geometry, base: Affine3A) -> Vec<Joint> {
    let place = |joint: &Joint| match joint.bone {
        Some(_) => *joint,
        None => Joint { inverse_bind: base * joint.inverse_bind, ..*joint },
    };
    geometry.joints.iter().map(place).collect()
}

/// The file's own geometry, unless some of its vertices follow no bone and have to move.
fn placed(geometry: &Arc<Geometry>, base: Affine3A) -> Arc<Geometry> {
    let has_boneless = geometry.joints.iter().any(|joint| joint.bone.is_none() && !joint.bounds.is_empty());
    if !has_boneless || base == Affine3A::IDENTITY {
        return geometry.clone();
    }
    let Geometry { vertices, indices, sections, morphs, .. } = &**geometry;
    let copy = Geometry::new(vertices.clone(), indices.clone(), sections.clone(), placed_joints(geometry, base));
    Arc::new(copy.with_morphs(morphs.clone()))
}

/// A capture was stood up along its own Y. When that is not up after all, it goes on the floor over the origin.
fn place_on_floor(bones: &mut [Bone], base: Affine3A, geometry: &Geometry) {
    let root = base.transform_point3(bones[0].rest.translation);
    let shift = base.inverse().transform_vector3(-root.with_y(bounds(bones, base, geometry).min.y));
    bones.iter_mut().filter(|bone| bone.parent.is_none()).for_each(|root| root.rest.translation += shift);
}
