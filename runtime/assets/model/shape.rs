//! The fields that say what shape a part has.

use std::borrow::Cow;

use glam::{DVec2, DVec3};

use super::numbers::{at_least, coordinate, length, pair, triple, vertex};
use crate::mesh::uv::Mapping;
use crate::mesh::{Corner, Polygons, crosses_itself, shapes, signed_area};
use crate::source::{Data, Node, Object};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Box,
    Plane,
    Cylinder,
    Sphere,
    Lathe,
    Extrude,
    Mesh,
    Mirror,
}

pub const SHAPES: &[(&str, Kind)] = &[
    ("box", Kind::Box),
    ("plane", Kind::Plane),
    ("cylinder", Kind::Cylinder),
    ("sphere", Kind::Sphere),
    ("lathe", Kind::Lathe),
    ("extrude", Kind::Extrude),
    ("mesh", Kind::Mesh),
    ("mirror", Kind::Mirror),
];

impl Kind {
    /// Those that it has besides the fields of any part.
    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Box | Self::Plane => &["size"],
            Self::Cylinder => &["radius", "height", "segments"],
            Self::Sphere => &["radius", "segments", "rings"],
            Self::Lathe => &["profile", "segments"],
            Self::Extrude => &["profile", "depth"],
            Self::Mesh => &["vertices", "faces", "uvs", "weights"],
            Self::Mirror => &["axis", "of"],
        }
    }

    /// Whether it can be subdivided and bevelled.
    pub fn is_hard(self) -> bool {
        matches!(self, Self::Box | Self::Extrude | Self::Mesh)
    }

    pub fn usual_mapping(self) -> Mapping {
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
    pub fn read(kind: Kind, fields: Object) -> Option<Self> {
        let segments = || fields.optional("segments", |node| node.integer(3..=256)).unwrap_or(16);
        match kind {
            Kind::Box => {
                let size = fields.required("size", |node| node.array("numbers", length))?;
                Some(Self::Faces(shapes::cuboid(size.into())))
            }
            Kind::Plane => {
                let size = fields.required("size", |node| node.array("numbers, along x and z", length))?;
                Some(Self::Faces(shapes::plane(size.into())))
            }
            Kind::Cylinder => {
                let (segments, radius) = (segments(), fields.required("radius", length));
                let height = fields.required("height", length);
                Some(Self::Lathe { profile: shapes::cylinder_profile(radius?, height?), segments })
            }
            Kind::Sphere => {
                let rings = fields.optional("rings", |node| node.integer(2..=128)).unwrap_or(8);
                Some(Self::Sphere { segments: segments(), rings, radius: fields.required("radius", length)? })
            }
            Kind::Lathe => {
                Some(Self::Lathe { segments: segments(), profile: fields.required("profile", lathe_profile)? })
            }
            Kind::Extrude => {
                let (profile, depth) = (fields.required("profile", extrude_profile), fields.required("depth", length));
                Some(Self::Faces(shapes::extrude(&profile?, depth?)))
            }
            Kind::Mesh => mesh(fields).map(Self::Faces),
            Kind::Mirror => None,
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

fn lathe_profile(node: Node) -> Option<Vec<DVec2>> {
    let point = |node: Node| match node.array("numbers, a radius and a height", coordinate)? {
        [radius, _] if radius < 0.0 => {
            node.fail(format!("the radius {radius} is below 0; keep to one side of the axis"))
        }
        point => Some(DVec2::from(point)),
    };
    let profile = at_least(node, 2, "points", point)?;
    if shapes::lathe_triangles(&profile, 1) == 0 {
        return node.fail("this profile sweeps no surface; it needs two different points, one with a radius above 0");
    }
    Some(profile)
}

fn extrude_profile(node: Node) -> Option<Vec<DVec2>> {
    let profile = at_least(node, 3, "points", pair)?;
    if crosses_itself(&profile.iter().map(|point| point.extend(0.0)).collect::<Vec<DVec3>>()) {
        return node.fail("this outline crosses itself; list its points in order round the edge");
    }
    if signed_area(&profile) == 0.0 {
        return node.fail("this outline has no area; move a point off the line that the others are in");
    }
    Some(profile)
}

fn mesh(fields: Object) -> Option<Polygons> {
    let vertices = fields.required("vertices", |node| at_least(node, 3, "vertices", triple));
    let faces = fields.required("faces", |node| at_least(node, 1, "faces", |node| face(node, vertices.as_deref())));
    let uvs = fields.optional("uvs", |node| uvs(node, faces.as_deref()?));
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
    let corners = at_least(node, 3, "corners", |node| vertex(node, vertices.map_or(usize::MAX, <[_]>::len)))?;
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
    let counted = |node: Node, count: usize| match node.list(pair)? {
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
