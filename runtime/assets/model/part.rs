//! One entry of `parts`, checked but not yet built.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, EulerRot};

use super::binding::Bindings;
use super::hard::{HARD_FIELDS, Hard};
use super::numbers::triple;
use super::shape::{Kind, SHAPES, Shape};
use crate::assets::catalog::Catalog;
use crate::assets::material::{Material, MaterialRef};
use crate::mesh::uv::Mapping;
use crate::source::{Data, Named, Node, Object, composed};

/// Those of every part.
pub const PART_FIELDS: &[&str] = &["shape", "name", "variant", "material", "bone"];
/// Those of every part but a mirror.
pub const SOLID_FIELDS: &[&str] = &["position", "rotation_deg", "scale", "flip_normals", "uv"];

pub const AXES: &[(&str, usize)] = &[("x", 0), ("y", 1), ("z", 2)];
const MAPPINGS: &[(&str, Mapping)] = &[
    ("box", Mapping::Box),
    ("planar", Mapping::Planar),
    ("cylindrical", Mapping::Cylindrical),
    ("spherical", Mapping::Spherical),
];

pub struct Part<'a> {
    pub node: Node<'a>,
    pub body: Body,
    pub name: Option<Arc<str>>,
    pub variant: Option<Arc<str>>,
    pub material: Option<MaterialRef>,
    /// A mirror's is that of the part that it reflects.
    pub flip_normals: bool,
    /// The one joint that all of it follows. With none, its vertices have weights.
    pub joint: Option<u16>,
}

pub enum Body {
    Solid(Box<Solid>),
    Mirror { axis: usize, of: usize },
}

pub struct Solid {
    pub shape: Shape,
    pub hard: Hard,
    pub placement: DAffine3,
    pub scale: DVec3,
    /// `None` keeps the mesh's own `uvs`.
    pub mapping: Option<Mapping>,
}

pub fn read_parts<'a>(node: Node<'a>, materials: &Catalog<Material>, bindings: &mut Bindings) -> Option<Vec<Part<'a>>> {
    let mut parts = Vec::new();
    for node in node.items()? {
        parts.push(Part::read(node, &parts, materials, bindings));
    }
    parts.into_iter().collect()
}

impl<'a> Part<'a> {
    fn read(
        node: Node<'a>,
        earlier: &[Option<Part>],
        materials: &Catalog<Material>,
        bindings: &mut Bindings,
    ) -> Option<Self> {
        let fields = node.map()?;
        let name = fields.optional("name", Node::name).map(|name| composed(name).into());
        let variant = fields.optional("variant", Node::name).map(Arc::from);
        let material = fields.optional("material", |node| MaterialRef::read(node, materials));
        let bone = fields.optional("bone", |node| bindings.named(node.name()?, node));
        let part = match fields.required("shape", |node| node.choice(SHAPES))? {
            Kind::Mirror => {
                fields.allow(&[PART_FIELDS, Kind::Mirror.fields()]);
                let axis = fields.required("axis", |node| node.choice(AXES));
                let of = fields.required("of", |node| earlier_part(node, earlier.len()))?;
                let source = earlier[of].as_ref()?;
                Self {
                    node,
                    body: Body::Mirror { axis: axis?, of },
                    variant: variant.or_else(|| source.variant.clone().filter(|_| name.is_none())),
                    name: name.or_else(|| source.name.clone()),
                    material: material.or_else(|| source.material.clone()),
                    flip_normals: source.flip_normals,
                    joint: if bone.is_some() {
                        Some(bindings.joint(bone.as_ref(), bone.as_ref(), node)?)
                    } else {
                        source.joint
                    },
                }
            }
            kind => {
                let flip_normals = fields.optional("flip_normals", Node::boolean).unwrap_or(false);
                let body = Body::Solid(Box::new(Solid::read(kind, fields, bone.as_ref(), bindings)?));
                let joint = if fields.has("weights") {
                    None
                } else {
                    Some(bindings.joint(bone.as_ref(), bone.as_ref(), node)?)
                };
                Self { node, body, name, variant, material, flip_normals, joint }
            }
        };
        if part.variant.is_some() && part.name.is_none() {
            fields
                .get("variant")?
                .error("a variant is one frame of a named part; add the \"name\" that its frames share");
        }
        Some(part)
    }
}

fn earlier_part(node: Node, own: usize) -> Option<usize> {
    match node.integer(0..=u32::MAX)? as usize {
        of if of < own => Some(of),
        _ if own == 0 => node.fail("a mirror needs an earlier part; move it after the one that it reflects"),
        of => node.fail(format!("part {of} doesn't come before this one; parts count from 0, so use 0 to {}", own - 1)),
    }
}

impl Solid {
    fn read(kind: Kind, fields: Object, bone: Option<&Named>, bindings: &mut Bindings) -> Option<Self> {
        fields.allow(&[PART_FIELDS, SOLID_FIELDS, kind.fields(), HARD_FIELDS]);
        for node in HARD_FIELDS.iter().filter(|_| !kind.is_hard()).filter_map(|key| fields.get(key)) {
            node.error("only box, extrude and mesh parts take this field; remove it");
        }
        let position = fields.optional("position", triple).unwrap_or_default();
        let [x, y, z] = fields.optional("rotation_deg", triple).unwrap_or_default().to_array().map(f64::to_radians);
        let scale = fields.optional("scale", scale).unwrap_or(DVec3::ONE);
        let placement =
            DAffine3::from_scale_rotation_translation(scale, DQuat::from_euler(EulerRot::YXZ, y, x, z), position);
        let mapping = fields.optional("uv", mapping).unwrap_or(kind.usual_mapping());
        if let Some(node) = fields.get("uv").filter(|_| fields.has("uvs")) {
            node.warn(
                "FIELD_UNUSED",
                "this changes nothing, since the part has its own \"uvs\"; remove one of the two",
            );
        }

        let mut shape = Shape::read(kind, fields);
        let mut faces = if let Some(Shape::Faces(faces)) = &mut shape { Some(faces) } else { None };
        let weights = fields.get("weights").map(|node| bindings.read_weights(node, bone, faces.as_deref_mut()));
        let hard = if kind.is_hard() { Hard::read(fields, faces) } else { Hard::default() };
        // Faulty weights leave vertices with no joint to follow.
        weights.unwrap_or(Some(()))?;
        Some(Self { shape: shape?, hard, placement, scale, mapping: (!fields.has("uvs")).then_some(mapping) })
    }
}

fn mapping(node: Node) -> Option<Mapping> {
    if let Data::List(_) = node.data() {
        return node.fail("this names a mapping, such as \"box\"; a list of coordinates goes in a mesh part's \"uvs\"");
    }
    node.choice(MAPPINGS)
}

fn scale(node: Node) -> Option<DVec3> {
    let scale = triple(node)?;
    if scale.cmpeq(DVec3::ZERO).any() {
        node.fail("a scale of 0 leaves nothing of the part; use a small number")
    } else {
        Some(scale)
    }
}
