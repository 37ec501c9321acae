//! Cubes and meshes, as one part for each group and texture.

use std::collections::BTreeMap;

use glam::{Affine3A, BVec3, DMat3, DVec3, EulerRot, Quat, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::outline::Outline;
use super::textures::{FaceMaterial, Materials};
use super::{UNIT, field, flag, number, rotation, text, three_numbers, vector};
use crate::assets::import::parts::{Parts, check_triangles};
use crate::assets::model::{Geometry, Joint};
use crate::mesh::{Corner, Polygons, Surface, Weights, shade};
use crate::source::{Node, Object};

/// Each face of a cube, with the corners at its picture's top left, bottom left, bottom right and top right.
/// A corner's three bits say where x, y and z are high.
const FACES: [(&str, [u32; 4]); 6] = [
    ("east", [0b111, 0b101, 0b100, 0b110]),
    ("west", [0b010, 0b000, 0b001, 0b011]),
    ("up", [0b010, 0b011, 0b111, 0b110]),
    ("down", [0b001, 0b000, 0b100, 0b101]),
    ("south", [0b011, 0b001, 0b101, 0b111]),
    ("north", [0b110, 0b100, 0b000, 0b010]),
];
/// In the file's units. The two sides of a flat cube are this far apart, so that each shows its own picture.
const LEAST_THICKNESS: f32 = 0.01;
/// A face's coordinates stop this far inside its edges, so that the texels beyond them never show.
const INSET: f32 = 1.0 / 128.0;

/// An element's faces, by the number of their material.
type FacesByMaterial = BTreeMap<usize, (FaceMaterial, Vec<Vec<Corner>>)>;

struct Shape {
    /// From its origin.
    points: Polygons,
    faces: FacesByMaterial,
    turn: Affine3A,
}

pub fn geometry(outline: &Outline, materials: &mut Materials) -> Option<Geometry> {
    let (mut parts, weights, rest) = (Parts::default(), weights(outline), outline.skeleton.rest_matrices());
    for &(element, bone) in &outline.shapes {
        let origin = vector(element, "origin").unwrap_or_default();
        let Shape { mut points, faces, turn } = match text(element, "type") {
            Some("mesh") => mesh(element, materials, &weights)?,
            _ => cube(element, origin, materials)?,
        };
        let (above, base) =
            bone.map_or((Affine3A::IDENTITY, Vec3::ZERO), |bone| (rest[bone], outline.pivots[bone].origin));
        let placement =
            above * Affine3A::from_scale(Vec3::splat(UNIT)) * Affine3A::from_translation(origin - base) * turn;
        let unweighted = points.points.iter_mut().filter(|point| point.weights.is_empty());
        unweighted.for_each(|point| point.weights.push((bone.map_or(0, |bone| bone as u16 + 1), 1.0)));
        // An armature's meshes are parts by their own names, as all of them share its bone.
        let group = bone.filter(|&bone| text(outline.pivots[bone].written, "type") != Some("armature"));
        let name =
            group.map(|bone| outline.skeleton.bones()[bone].name.clone()).or(text(element, "name").map(Into::into));
        for (material, faces) in faces.into_values() {
            let mut polygons = with_faces(&points, faces);
            if text(element, "shading") == Some("smooth") {
                shade(&mut polygons, DMat3::from_cols_array(&placement.matrix3.to_cols_array().map(f64::from)), 180.0);
            }
            let surface = Surface::new(&polygons, placement.as_daffine3());
            element.node.accept(parts.add(name.as_ref(), (material.number, material.material.as_ref()), surface))?;
        }
    }
    let bound = rest.iter().enumerate().map(|(bone, rest)| Joint::new(Some(bone), rest.inverse()));
    Some(parts.into_geometry([Joint::new(None, Affine3A::IDENTITY)].into_iter().chain(bound).collect()))
}

/// With only the points that they use, as a mesh may have many textures.
fn with_faces(all: &Polygons, faces: Vec<Vec<Corner>>) -> Polygons {
    let (mut polygons, mut numbers) = (Polygons::default(), FxHashMap::default());
    for mut face in faces {
        for Corner { point, .. } in &mut face {
            *point = *numbers.entry(*point).or_insert_with(|| polygons.add_point(all.points[*point as usize].clone()));
        }
        polygons.add_face(face);
    }
    polygons
}

/// By a vertex's key, which follows the start of its mesh's id and a colon.
fn weights<'a>(outline: &Outline<'a>) -> FxHashMap<&'a str, Weights> {
    let mut weights = FxHashMap::<_, Weights>::default();
    for (pivot, joint) in outline.pivots.iter().zip(1..) {
        for (key, weight) in
            field(pivot.written, "vertex_weights").and_then(Node::map).into_iter().flat_map(Object::entries)
        {
            weights
                .entry(key)
                .or_default()
                .extend(number(weight).filter(|&weight| weight > 1e-6).map(|it| (joint, it)));
        }
    }
    weights
}

fn cube(cube: Object, origin: Vec3, materials: &mut Materials) -> Option<Shape> {
    let (from, to) = (cube.required("from", three_numbers)?, cube.required("to", three_numbers)?);
    let inflate = field(cube, "inflate").and_then(number).unwrap_or(0.0);
    let size = (to - from + 2.0 * inflate) * vector(cube, "stretch").unwrap_or(Vec3::ONE);
    let is_flat = size.cmpeq(Vec3::ZERO);
    let (middle, half) = ((from + to) / 2.0 - origin, Vec3::select(is_flat, Vec3::splat(LEAST_THICKNESS), size) / 2.0);
    let is_high = |corner: u32| BVec3::new(corner & 4 != 0, corner & 2 != 0, corner & 1 != 0);
    let points = Polygons::new((0..8).map(|corner| (middle + Vec3::select(is_high(corner), half, -half)).as_dvec3()));

    let (written, mut faces) = (field(cube, "faces").and_then(Node::map), FacesByMaterial::new());
    for (side, corners) in FACES {
        let face = written.and_then(|faces| field(faces, side)).and_then(Node::map);
        let has_area = !(is_high(corners[0] ^ corners[2]) & is_flat).any();
        // A cube that lists no faces has them all, bare.
        let Some(face) = face.or(written.is_none().then_some(cube)).filter(|_| has_area) else { continue };
        let Some(material) = materials.of_face(face) else { continue };
        let [left, top, right, bottom] =
            field(face, "uv").and_then(|uv| uv.array("numbers", number)).unwrap_or_default();
        let (near, far) = (Vec2::new(left, top), Vec2::new(right, bottom));
        let inset = (far - near).clamp(Vec2::splat(-INSET), Vec2::splat(INSET));
        let (near, far) = ((near + inset) / material.size, (far - inset) / material.size);
        let mut uvs = [near, near.with_y(far.y), far, far.with_y(near.y)];
        let turns = written
            .and(field(face, "rotation"))
            .and_then(number)
            .map_or(0.0, |degrees| degrees.rem_euclid(360.0) / 90.0);
        uvs.rotate_left(turns.round() as usize % 4);
        let corners = corners.into_iter().zip(uvs).map(|(point, uv)| Corner { uv, ..point.into() }).collect();
        faces.entry(material.number).or_insert((material, Vec::new())).1.push(corners);
    }

    let degrees = vector(cube, "rotation").unwrap_or_default();
    let mut scale = Vec3::ONE;
    if flag(cube, "rescale") == Some(true) {
        // It is stretched across each axis of its turn, to span what it did before.
        let spans = degrees.map(|angle| 1.0 / libm::cosf((45.0 - (angle.abs() % 90.0 - 45.0).abs()).to_radians()));
        scale = spans.element_product() / spans;
    }
    Some(Shape { points, faces, turn: Affine3A::from_scale_rotation_translation(scale, rotation(degrees), Vec3::ZERO) })
}

fn mesh(mesh: Object, materials: &mut Materials, weights: &FxHashMap<&str, Weights>) -> Option<Shape> {
    let (vertices, written) = (mesh.required("vertices", Node::map)?, mesh.required("faces", Node::map)?);
    mesh.node.accept(check_triangles(written.entries().len()))?;
    let positions: Option<Vec<_>> = vertices.entries().map(|(_, node)| Some(three_numbers(node)?.as_dvec3())).collect();
    let mut points = Polygons::new(positions?);
    let numbers: FxHashMap<&str, u32> = vertices.entries().map(|(key, _)| key).zip(0..).collect();
    let id: String = text(mesh, "uuid").unwrap_or_default().chars().take(6).collect();
    for ((key, _), point) in vertices.entries().zip(&mut points.points).filter(|_| !weights.is_empty()) {
        point.weights = weights.get(&*format!("{id}:{key}")).or(weights.get(key)).cloned().unwrap_or_default();
    }

    let mut faces = FacesByMaterial::new();
    for (_, face) in written.entries() {
        let face = face.map()?;
        let Some(material) = materials.of_face(face) else { continue };
        let uvs: FxHashMap<_, _> =
            field(face, "uv").and_then(Node::map).into_iter().flat_map(Object::entries).collect();
        let corner = |node: Node| {
            let key = node.text()?;
            let point = numbers.get(key).copied().or_else(|| node.fail("the mesh has no vertex of this name"))?;
            let uv = uvs.get(key).and_then(|uv| uv.array("numbers", number)).map_or(Vec2::ZERO, Vec2::from_array);
            Some(Corner { uv: uv / material.size, ..point.into() })
        };
        let mut corners = face.required("vertices", |list| list.list(corner))?;
        if let Ok(quad) = <&mut [Corner; 4]>::try_from(&mut corners[..]) {
            *quad = round_the_outline(*quad, |corner| points.points[corner.point as usize].position);
        }
        faces.entry(material.number).or_insert((material, Vec::new())).1.push(corners);
    }
    let [x, y, z] = vector(mesh, "rotation").unwrap_or_default().to_array().map(|angle| (angle % 360.0).to_radians());
    Some(Shape { points, faces, turn: Affine3A::from_quat(Quat::from_euler(EulerRot::XYZ, x, y, z)) })
}

/// A quad's corners are stored in any order. The last lies beyond one of the edges between the first three.
fn round_the_outline([a, b, c, last]: [Corner; 4], position: impl Fn(Corner) -> DVec3) -> [Corner; 4] {
    let is_beyond = |start, end, inside| {
        let side = |corner| (position(end) - position(start)).cross(position(corner) - position(start));
        side(last).dot(side(inside)) < 0.0
    };
    if is_beyond(b, c, a) {
        [a, b, last, c]
    } else if is_beyond(a, b, c) {
        [a, c, b, last]
    } else {
        [a, b, c, last]
    }
}
