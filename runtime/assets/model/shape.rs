//! The fields that say what shape a part has.

use std::borrow::Cow;

use glam::{DVec2, DVec3};

use super::numbers::{coordinate, length, pair, triple, vertex};
use crate::mesh::uv::Mapping;
use crate::mesh::{Corner, Polygons, crosses_itself, shapes, signed_area};
use crate::source::types::*;
use crate::source::{Data, Fields, Node, Object, Table, fields, schema};

fields! {
    struct BoxFields {
        /// Along x, y and z, centred.
        size: [f64; 3] = array::<f64, 3>("numbers", length()), required;
    }

    struct PlaneFields {
        /// Along x and z. It faces up.
        size: [f64; 2] = array::<f64, 2>("numbers, along x and z", length()), required;
    }

    struct CylinderFields {
        /// In metres.
        radius: f64 = length(), required;
        /// Along y, centred.
        height: f64 = length(), required;
        /// Faces around the y axis.
        segments: u32 = segments(), default SEGMENTS;
    }

    struct SphereFields {
        /// In metres.
        radius: f64 = length(), required;
        /// Faces around the y axis.
        segments: u32 = segments(), default SEGMENTS;
        /// Bands from pole to pole.
        rings: u32 = integer(2, 128), default 8;
    }

    struct LatheFields {
        /// Points [radius, y], turned about the y axis.
        profile: Vec<DVec2> = at_least(2, "points", lathe_point()).then(check_lathe_profile), required;
        /// Faces around the y axis.
        segments: u32 = segments(), default SEGMENTS;
    }

    struct ExtrudeFields {
        /// The outline's points [x, y].
        profile: Vec<DVec2> = at_least(3, "points", pair()).then(check_outline), required;
        /// Along z, centred.
        depth: f64 = length(), required;
    }

    pub struct MeshFields {
        /// Points, counted from 0.
        vertices: Vec<DVec3> = at_least(3, "vertices", triple()), required;
        /// Each a list of vertices, counter-clockwise from outside.
        faces: Node<'a> = raw(|| schema::at_least(1, schema::at_least(3, schema::count()))), required;
        /// One [u, v] for each face corner.
        uvs: Node<'a> = raw(|| schema::list(schema::either([pair().schema(), list(pair()).schema()])));
        /// For each vertex, up to four bones and their weights.
        weights: Node<'a> = raw(|| schema::list(schema::map(schema::non_negative())));
    }

    pub struct MirrorFields {
        /// The axis that is reversed.
        axis: usize = choice(AXES), required;
        /// An earlier part, counted from 0.
        of: Located<'a, u32> = integer(0, u32::MAX).located(), required;
    }
}

pub const AXES: &[(&str, usize)] = &[("x", 0), ("y", 1), ("z", 2)];
const SEGMENTS: u32 = 16;

fn segments<'a>() -> impl Type<'a, u32> {
    integer(3, 256)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeKind {
    Box,
    Plane,
    Cylinder,
    Sphere,
    Lathe,
    Extrude,
    Mesh,
    Mirror,
}

pub const SHAPES: &[(&str, ShapeKind)] = &[
    ("box", ShapeKind::Box),
    ("plane", ShapeKind::Plane),
    ("cylinder", ShapeKind::Cylinder),
    ("sphere", ShapeKind::Sphere),
    ("lathe", ShapeKind::Lathe),
    ("extrude", ShapeKind::Extrude),
    ("mesh", ShapeKind::Mesh),
    ("mirror", ShapeKind::Mirror),
];

impl ShapeKind {
    /// The fields that it has besides those of any part.
    pub fn table(self) -> Table {
        match self {
            Self::Box => BoxFields::TABLE,
            Self::Plane => PlaneFields::TABLE,
            Self::Cylinder => CylinderFields::TABLE,
            Self::Sphere => SphereFields::TABLE,
            Self::Lathe => LatheFields::TABLE,
            Self::Extrude => ExtrudeFields::TABLE,
            Self::Mesh => MeshFields::TABLE,
            Self::Mirror => MirrorFields::TABLE,
        }
    }

    /// Whether it can be subdivided and bevelled.
    pub fn is_hard_surface(self) -> bool {
        matches!(self, Self::Box | Self::Extrude | Self::Mesh)
    }

    pub fn default_mapping(self) -> Mapping {
        match self {
            Self::Cylinder | Self::Lathe => Mapping::Cylindrical,
            Self::Sphere => Mapping::Spherical,
            _ => Mapping::Box,
        }
    }
}

/// Turned shapes wait to be built until the model is known to fit the triangle limit.
pub enum Shape {
    Faces(Polygons),
    Lathe { profile: Vec<DVec2>, segments: u32 },
    Sphere { radius: f64, segments: u32, rings: u32 },
}

/// A count at a level of detail: each level after 0 halves it.
pub fn halved(count: u32, level: u32, least: u32) -> u32 {
    (count >> level).max(least)
}

impl Shape {
    /// A mirror has no shape of its own.
    pub fn read(kind: ShapeKind, part: Object) -> Option<Self> {
        match kind {
            ShapeKind::Box => Some(Self::Faces(shapes::cuboid(BoxFields::from_object(part).size()?.into()))),
            ShapeKind::Plane => Some(Self::Faces(shapes::plane(PlaneFields::from_object(part).size()?.into()))),
            ShapeKind::Cylinder => {
                let fields = CylinderFields::from_object(part);
                let (segments, radius, height) = (fields.segments(), fields.radius(), fields.height());
                Some(Self::Lathe { profile: shapes::cylinder_profile(radius?, height?), segments })
            }
            ShapeKind::Sphere => {
                let fields = SphereFields::from_object(part);
                Some(Self::Sphere { segments: fields.segments(), rings: fields.rings(), radius: fields.radius()? })
            }
            ShapeKind::Lathe => {
                let fields = LatheFields::from_object(part);
                Some(Self::Lathe { segments: fields.segments(), profile: fields.profile()? })
            }
            ShapeKind::Extrude => {
                let fields = ExtrudeFields::from_object(part);
                let (profile, depth) = (fields.profile(), fields.depth());
                Some(Self::Faces(shapes::extrude(&profile?, depth?)))
            }
            ShapeKind::Mesh => mesh(MeshFields::from_object(part)).map(Self::Faces),
            ShapeKind::Mirror => None,
        }
    }

    pub fn triangles(&self, level: u32) -> usize {
        match *self {
            Self::Faces(ref faces) => faces.triangle_count(),
            Self::Lathe { ref profile, segments } => shapes::lathe_triangles(profile, halved(segments, level, 3)),
            Self::Sphere { segments, rings, .. } => {
                (2 * halved(segments, level, 3) * (halved(rings, level, 2) - 1)) as usize
            }
        }
    }

    pub fn faces(&self, level: u32) -> Cow<'_, Polygons> {
        match *self {
            Self::Faces(ref faces) => Cow::Borrowed(faces),
            Self::Lathe { ref profile, segments } => Cow::Owned(shapes::lathe(profile, halved(segments, level, 3))),
            Self::Sphere { radius, segments, rings } => {
                let profile = shapes::sphere_profile(radius, halved(rings, level, 2));
                Cow::Owned(shapes::lathe(&profile, halved(segments, level, 3)))
            }
        }
    }
}

fn lathe_point<'a>() -> impl Type<'a, DVec2> {
    array::<f64, 2>("numbers, a radius and a height", coordinate()).then(|point, node| match point {
        [radius, _] if radius < 0.0 => {
            node.fail(format!("the radius {radius} is below 0; keep to one side of the axis"))
        }
        point => Some(DVec2::from(point)),
    })
}

fn check_lathe_profile(profile: Vec<DVec2>, node: Node) -> Option<Vec<DVec2>> {
    if shapes::lathe_triangles(&profile, 1) == 0 {
        return node.fail("this profile sweeps no surface; it needs two different points, one with a radius above 0");
    }
    Some(profile)
}

fn check_outline(profile: Vec<DVec2>, node: Node) -> Option<Vec<DVec2>> {
    if crosses_itself(&profile.iter().map(|point| point.extend(0.0)).collect::<Vec<DVec3>>()) {
        return node.fail("this outline crosses itself; list its points in order round the edge");
    }
    if signed_area(&profile) == 0.0 {
        return node.fail("this outline has no area; move a point off the line that the others are in");
    }
    Some(profile)
}

fn mesh(fields: MeshFields) -> Option<Polygons> {
    let vertices = fields.vertices();
    let faces = fields.faces().and_then(|node| node.at_least(1, "faces", |node| face(node, vertices.as_deref())));
    let uvs = fields.uvs().and_then(|node| uvs(node, faces.as_deref()?));
    let (mut mesh, mut uvs) = (Polygons::new(vertices?), uvs.into_iter().flatten());
    for face in faces? {
        mesh.add_face(
            face.into_iter().map(|point| Corner { uv: uvs.next().unwrap_or_default().as_vec2(), ..point.into() }),
        );
    }
    Some(mesh)
}

/// Without `vertices`, which are faulty, only its form is checked.
fn face(node: Node, vertices: Option<&[DVec3]>) -> Option<Vec<u32>> {
    let corners = node.at_least(3, "corners", |node| vertex(node, vertices.map_or(usize::MAX, <[_]>::len)))?;
    if let Some((twice, _)) = corners.iter().zip(corners.iter().cycle().skip(1)).find(|(a, b)| a == b) {
        return node
            .fail(format!("vertex {twice} follows itself; list each corner once, and the face closes by itself"));
    }
    let outline: Option<Vec<DVec3>> = vertices.map(|all| corners.iter().map(|&corner| all[corner as usize]).collect());
    if outline.is_some_and(|outline| crosses_itself(&outline)) {
        return node.fail("this face crosses itself; list its corners in order round the edge");
    }
    Some(corners)
}

/// One for each corner of each face: all in one list, or in a list for each face.
fn uvs(node: Node, faces: &[Vec<u32>]) -> Option<Vec<DVec2>> {
    let counted = |node: Node, count: usize| match list(pair()).read(node)? {
        uvs if uvs.len() == count => Some(uvs),
        _ => node.expected(&format!("{count} pairs [u, v], one for each face corner")),
    };
    if let Data::Text(_) = node.data() {
        return node.fail("this is a list of pairs [u, v]; a mapping's name goes in \"uv\"");
    }
    let is_list = |node: Node| matches!(node.data(), Data::List(_));
    let first = node.items()?.next().filter(|&first| is_list(first));
    if !first.and_then(|first| first.items()?.next()).is_some_and(is_list) {
        return counted(node, faces.iter().map(Vec::len).sum());
    }
    if node.items()?.len() != faces.len() {
        return node.expected(&format!("{} lists of pairs, one for each face", faces.len()));
    }
    let mut faces = faces.iter();
    node.list(|node| counted(node, faces.next()?.len())).map(|lists| lists.concat())
}
