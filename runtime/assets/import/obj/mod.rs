//! Wavefront OBJ, through `tobj`.

mod materials;
mod text;

use std::io::Cursor;

use glam::{DAffine3, DMat3, Vec2, Vec3};
use tobj::{LoadError, LoadOptions, Mesh};

use super::linked::Pictures;
use super::parts::Parts;
use super::{Omissions, check_numbers};
use crate::anim::Name;
use crate::assets::catalog::Catalog;
use crate::assets::color::Color;
use crate::assets::model::Model;
use crate::assets::texture::Texture;
use crate::mesh::{Corner, Polygons, Surface, shade};
use crate::source::{Fault, Files, Place, composed, decode_lossy};
use materials::Libraries;
use text::Statements;

/// For faces in a smoothing group that have no normals.
const SMOOTH_ANGLE_DEG: f64 = 60.0;
/// What `tobj` calls faces that are in no object or group.
const UNNAMED: &str = "unnamed_object";
const NO_FACES: &str = "this has no faces; export a mesh as Wavefront OBJ";

pub fn read(
    path: &str,
    bytes: &[u8],
    files: &Files,
    textures: &Catalog<Texture>,
    omissions: &mut Omissions,
) -> Result<Model, Fault> {
    let text = decode_lossy(bytes);
    let at_line = |line, message: String| Fault::new(message).at(Place::at_line(path, &text, line));
    let statements = Statements::of(&text).map_err(|(line, message)| at_line(line, message))?;
    if statements.triangles == 0 {
        return Err(Fault::in_file(path, NO_FACES));
    }
    let mut libraries = Libraries::read(&statements.libraries, path, files)?;
    let options = LoadOptions { single_index: true, ignore_points: true, ignore_lines: true, ..LoadOptions::default() };
    let mut reader = Cursor::new(statements.text.as_bytes());
    let (objects, _) = tobj::load_obj_buf(&mut reader, &options, |_| Ok(libraries.for_tobj())).map_err(|error| {
        let wanted = match error {
            LoadError::PositionParseError | LoadError::NormalParseError => "3 numbers",
            LoadError::TexcoordParseError => "2 numbers",
            other => return Fault::in_file(path, format!("the file is damaged ({other}); export it again")),
        };
        at_line(statements.line_before(reader.position() as usize), text::expected(wanted))
    })?;

    let (mut parts, mut pictures) = (Parts::default(), Pictures::new(path, files, textures));
    for tobj::Model { mesh, name } in objects {
        let name: Option<Name> = (name != UNNAMED).then(|| composed(&name).into());
        let mapped = mesh.material_id.map(|number| libraries.material(number, &mut pictures)).unwrap_or_default();
        let number = mesh.material_id.unwrap_or(usize::MAX);
        surface(&mesh, statements.is_smooth, |uv| mapped.uv(uv))
            .and_then(|surface| parts.add(name.as_ref(), (number, mapped.material.as_ref()), surface))
            .map_err(|why| Fault::in_file(path, why))?;
    }
    if parts.is_empty() {
        return Err(Fault::in_file(path, NO_FACES));
    }
    if statements.has_lines {
        omissions.insert("points, lines and curves are not drawn; export them as faces".into());
    }
    omissions.append(&mut libraries.omissions);
    Ok(parts.into_prop())
}

/// Its libraries of materials, and their pictures.
pub fn linked_files<'a>(path: &'a str, files: &'a Files) -> Option<Vec<&'a str>> {
    let statements = Statements::of(&decode_lossy(&files.read(path).ok()?)).ok()?;
    Some(Libraries::read(&statements.libraries, path, files).ok()?.linked_files(path, files))
}

fn surface(mesh: &Mesh, is_smooth: bool, map: impl Fn(Vec2) -> Vec2) -> Result<Surface, String> {
    for numbers in [&mesh.positions, &mesh.texcoords, &mesh.normals, &mesh.vertex_color] {
        check_numbers(numbers, "it")?;
    }
    let vector = |list: &[f32], point: u32| Vec3::from_slice(&list[3 * point as usize..]);
    let corner = |&point: &u32| Corner {
        uv: map(Vec2::from_slice(&mesh.texcoords[2 * point as usize..])),
        normal: vector(&mesh.normals, point).normalize_or_zero(),
        ..point.into()
    };
    let mut polygons = Polygons::new(mesh.positions.chunks(3).map(|position| Vec3::from_slice(position).as_dvec3()));
    let (mut arities, mut rest) = (mesh.face_arities.iter(), &mesh.indices[..]);
    while let Some((face, after)) = rest.split_at_checked(arities.next().map_or(3, |&arity| arity as usize)) {
        polygons.add_face(face.iter().map(corner));
        rest = after;
    }
    if is_smooth && polygons.corners.iter().any(|corner| corner.normal == Vec3::ZERO) {
        shade(&mut polygons, DMat3::IDENTITY, SMOOTH_ANGLE_DEG);
    }
    let (mut surface, vertices) = Surface::with_corners(&polygons, DAffine3::IDENTITY);
    let full = if mesh.vertex_color.iter().any(|&channel| channel > 2.0) { 255.0 } else { 1.0 };
    for (corner, vertex) in polygons.corners.iter().zip(vertices) {
        let color = vector(&mesh.vertex_color, corner.point) / full;
        surface.vertices[vertex as usize].color = Color::from_vec4(color.extend(1.0)).0;
    }
    Ok(surface)
}
