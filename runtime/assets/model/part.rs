//! One entry of `parts`, checked but not yet built.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, EulerRot};
use serde_json::{Value as Json, json};

use super::binding::Bindings;
use super::hard::{HardSurface, HardSurfaceFields};
use super::numbers::{coordinate, triple};
use super::part_morphs::morph_schema;
use super::shape::{MeshFields, MirrorFields, SHAPES, Shape, ShapeKind};
use crate::assets::catalog::Catalog;
use crate::assets::material::{Material, MaterialRef};
use crate::mesh::uv::Mapping;
use crate::source::types::*;
use crate::source::{Data, Fields, Named, Node, Object, Table, composed, fields, rotation, schema};

fields! {
    /// Those of every part.
    struct PartFields {
        /// The kind of part.
        shape: ShapeKind = choice(SHAPES), required;
        /// For skins, swaps and set_part.
        name: &'a str = name();
        /// Makes it one frame of the parts that share its name.
        variant: &'a str = name();
        /// A material or a colour.
        material: Node<'a> = raw(schema::name);
        /// The bone that it follows.
        bone: Located<'a, &'a str> = name().located();
        /// By name: other values for the fields that move its vertices.
        morphs: Node<'a> = raw(|| schema::map(schema::map(schema::anything())));
    }

    /// Those of every part but a mirror.
    struct PrimitiveFields {
        /// In metres.
        position: DVec3 = triple(), default DVec3::ZERO;
        /// Degrees about x, y and z; z turns first, then x, then y.
        rotation | rotation_deg: DVec3 = rotation(triple()), default DVec3::ZERO;
        /// One number, or one for each axis.
        scale: DVec3 = one_or_three(coordinate()).map(DVec3::from).then(refuse_zero_scale).displayed(), default DVec3::ONE;
        /// Turns it inside out.
        flip_normals: bool = flag(), default false;
        /// How a texture is laid on it.
        uv: Mapping = custom(read_mapping, || schema::choices(MAPPINGS));
    }
}

const MAPPINGS: &[(&str, Mapping)] = &[
    ("box", Mapping::Box),
    ("planar", Mapping::Planar),
    ("cylindrical", Mapping::Cylindrical),
    ("spherical", Mapping::Spherical),
];

pub struct Part<'a> {
    pub node: Node<'a>,
    pub mesh: PartMesh,
    pub name: Option<Arc<str>>,
    pub variant: Option<Arc<str>>,
    pub material: Option<MaterialRef>,
    /// A mirror's is that of the part that it reflects.
    pub flip_normals: bool,
    /// The one joint that all of it follows. With none, its vertices have weights.
    pub joint: Option<u16>,
    /// A mirror's own, or else those of the part that it reflects. They are checked as they are built.
    pub morphs: Option<Object<'a>>,
}

pub enum PartMesh {
    Primitive(Box<Primitive>),
    Mirror { axis: usize, of: usize },
}

pub struct Primitive {
    pub kind: ShapeKind,
    pub shape: Shape,
    pub hard: HardSurface,
    pub placement: DAffine3,
    pub scale: DVec3,
    /// `None` keeps the mesh's own `uvs`.
    pub mapping: Option<Mapping>,
}

/// That of `parts`: each one's `shape` decides its other fields.
pub fn parts_schema() -> Json {
    let of_shape = |&(shape, kind): &(&str, ShapeKind)| {
        let mut tables = vec![PartFields::TABLE];
        tables.extend((kind != ShapeKind::Mirror).then_some(PrimitiveFields::TABLE));
        tables.push(kind.table());
        tables.extend(kind.is_hard_surface().then_some(HardSurfaceFields::TABLE));
        let mut part = schema::object(&tables);
        if kind != ShapeKind::Mirror {
            part["properties"]["morphs"]["additionalProperties"] = morph_schema(&tables);
        }
        schema::when("shape", shape, part)
    };
    schema::list(json!({
        "type": "object",
        "properties": { "shape": schema::choices(SHAPES) },
        "required": ["shape"],
        "allOf": SHAPES.iter().map(of_shape).collect::<Json>(),
    }))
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
        earlier: &[Option<Self>],
        materials: &Catalog<Material>,
        bindings: &mut Bindings,
    ) -> Option<Self> {
        let object = node.map()?;
        let fields = PartFields::from_object(object);
        let name = fields.name().map(|name| composed(name).into());
        let variant = fields.variant().map(Arc::from);
        let material = fields.material().and_then(|node| MaterialRef::read(node, materials));
        let bone = fields.bone().and_then(|(name, node)| bindings.named(name, node));
        let morphs = fields.morphs().and_then(Node::map);
        let part = match fields.shape()? {
            ShapeKind::Mirror => {
                object.allow(&[PartFields::TABLE, MirrorFields::TABLE]);
                let mirror = MirrorFields::from_object(object);
                let axis = mirror.axis();
                let of = earlier_part(mirror.of()?, earlier.len())?;
                let source = earlier[of].as_ref()?;
                Self {
                    node,
                    mesh: PartMesh::Mirror { axis: axis?, of },
                    variant: variant.or_else(|| source.variant.clone().filter(|_| name.is_none())),
                    name: name.or_else(|| source.name.clone()),
                    material: material.or_else(|| source.material.clone()),
                    flip_normals: source.flip_normals,
                    morphs: morphs.or(source.morphs),
                    joint: if bone.is_some() {
                        Some(bindings.joint(bone.as_ref(), bone.as_ref(), node)?)
                    } else {
                        source.joint
                    },
                }
            }
            kind => {
                let flip_normals = PrimitiveFields::from_object(object).flip_normals();
                let mesh = PartMesh::Primitive(Box::new(Primitive::read(kind, object, bone.as_ref(), bindings)?));
                let joint = if object.has("weights") {
                    None
                } else {
                    Some(bindings.joint(bone.as_ref(), bone.as_ref(), node)?)
                };
                Self { node, mesh, name, variant, material, flip_normals, joint, morphs }
            }
        };
        if part.variant.is_some() && part.name.is_none() {
            fields.variant?.error("a variant is one frame of a named part; add the \"name\" that its frames share");
        }
        Some(part)
    }
}

fn earlier_part((of, node): Located<u32>, own: usize) -> Option<usize> {
    match of as usize {
        of if of < own => Some(of),
        _ if own == 0 => node.fail("a mirror needs an earlier part; move it after the one that it reflects"),
        of => node.fail(format!("part {of} doesn't come before this one; parts count from 0, so use 0 to {}", own - 1)),
    }
}

impl Primitive {
    /// Those of every field that a part of this kind may name.
    pub fn tables(kind: ShapeKind) -> [Table; 4] {
        [PartFields::TABLE, PrimitiveFields::TABLE, kind.table(), HardSurfaceFields::TABLE]
    }

    pub fn read(kind: ShapeKind, part: Object, bone: Option<&Named>, bindings: &mut Bindings) -> Option<Self> {
        part.allow(&Self::tables(kind));
        for node in
            HardSurfaceFields::TABLE.names.iter().filter(|_| !kind.is_hard_surface()).filter_map(|key| part.get(key))
        {
            node.error("only box, extrude and mesh parts take this field; remove it");
        }
        let (fields, mesh) = (PrimitiveFields::from_object(part), MeshFields::from_object(part));
        let (position, scale) = (fields.position(), fields.scale());
        let [x, y, z] = fields.rotation().to_array().map(f64::to_radians);
        let placement =
            DAffine3::from_scale_rotation_translation(scale, DQuat::from_euler(EulerRot::YXZ, y, x, z), position);
        let mapping = fields.uv().unwrap_or(kind.default_mapping());
        if let Some(node) = fields.uv.filter(|_| mesh.uvs.is_some()) {
            node.warn(
                "FIELD_UNUSED",
                "this changes nothing, since the part has its own \"uvs\"; remove one of the two",
            );
        }

        let mut shape = Shape::read(kind, part);
        let mut faces = if let Some(Shape::Faces(faces)) = &mut shape { Some(faces) } else { None };
        let weights = mesh.weights().map(|node| bindings.read_weights(node, bone, faces.as_deref_mut()));
        let hard = if kind.is_hard_surface() { HardSurface::read(part, faces) } else { HardSurface::default() };
        // Faulty weights leave vertices with no joint to follow.
        weights.unwrap_or(Some(()))?;
        Some(Self { kind, shape: shape?, hard, placement, scale, mapping: mesh.uvs.is_none().then_some(mapping) })
    }
}

fn read_mapping(node: Node) -> Option<Mapping> {
    if let Data::List(_) = node.data() {
        return node.fail("this names a mapping, such as \"box\"; a list of coordinates goes in a mesh part's \"uvs\"");
    }
    node.choice(MAPPINGS)
}

fn refuse_zero_scale(scale: DVec3, node: Node) -> Option<DVec3> {
    if scale.cmpeq(DVec3::ZERO).any() {
        node.fail("a scale of 0 leaves nothing of the part; use a small number")
    } else {
        Some(scale)
    }
}
