//! MagicaVoxel's `.vox`, through `dot_vox`.

mod faces;
mod scene;

use std::sync::Arc;

use dot_vox::{DEFAULT_PALETTE, DotVoxData};
use glam::{Mat3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::Omissions;
use super::parts::{Parts, check_triangles};
use crate::assets::color::Color;
use crate::assets::material::{Alpha, Material, MaterialRef};
use crate::assets::model::Model;
use crate::mesh::{Surface, Vertex};
use crate::source::Fault;
use faces::{Face, Grid};
use scene::Instance;

/// From voxels with +Z up to metres with +Y up.
const TO_MODEL: Mat3 = Mat3::from_cols(Vec3::new(0.1, 0.0, 0.0), Vec3::new(0.0, 0.0, -0.1), Vec3::new(0.0, 0.1, 0.0));
/// As many as the largest object has room for.
const MOST_VOXELS: usize = 1 << 24;
const MOST_CHUNKS: usize = 1 << 18;

/// What a colour of the palette is made of.
#[derive(Clone, Copy, PartialEq)]
enum MaterialKind {
    Plain,
    Glass,
    Emissive,
}

/// By the index that a voxel holds.
type Palette = [(Color, MaterialKind); 256];

pub fn read(path: &str, bytes: &[u8], omissions: &mut Omissions) -> Result<Model, Fault> {
    let read = || {
        let file = parse(bytes)?;
        let (instances, has_frames) = scene::instances(&file)?;
        Ok::<_, String>((model(&file, &instances)?, has_frames))
    };
    let (model, has_frames) = read().map_err(|why| Fault::in_file(path, why))?;
    if has_frames {
        let message = "only the first frame of its animation is drawn; save each frame as a file of its own";
        omissions.insert(message.into());
    }
    Ok(model)
}

/// `dot_vox` passes over a chunk that it can't read, and follows nested ones to any depth. So they are counted first.
fn parse(bytes: &[u8]) -> Result<DotVoxData, String> {
    let damaged = || "the file is damaged or cut short; save it again".to_owned();
    if !bytes.starts_with(b"VOX ") {
        return Err("this is not a MagicaVoxel file; save it again as one".into());
    }
    let main = bytes.get(8..).and_then(chunk).filter(|main| main.kind == b"MAIN");
    let (mut rest, mut chunks, mut models, mut nodes, mut voxels) = (main.ok_or_else(damaged)?.children, 0, 0, 0, 0);
    while !rest.is_empty() {
        let next = chunk(rest).filter(|next| next.children.is_empty() && next.kind.is_ascii()).ok_or_else(damaged)?;
        match next.kind {
            b"XYZI" => (models, voxels) = (models + 1, voxels + next.content.len().saturating_sub(4) / 4),
            b"nTRN" | b"nGRP" | b"nSHP" => nodes += 1,
            _ => {}
        }
        (rest, chunks) = (next.after, chunks + 1);
        if voxels > MOST_VOXELS || chunks > MOST_CHUNKS {
            return Err(format!("this is past the limit of {MOST_VOXELS} voxels in {MOST_CHUNKS} chunks; split it"));
        }
    }
    let file = dot_vox::load_bytes(bytes).ok();
    file.filter(|file| file.models.len() == models && file.scenes.len() == nodes).ok_or_else(damaged)
}

struct Chunk<'a> {
    kind: &'a [u8; 4],
    content: &'a [u8],
    children: &'a [u8],
    after: &'a [u8],
}

fn chunk(bytes: &[u8]) -> Option<Chunk<'_>> {
    let ([kind, content, children], rest) = (bytes.as_chunks().0.first_chunk()?, bytes.get(12..)?);
    let (content, rest) = rest.split_at_checked(u32::from_le_bytes(*content) as usize)?;
    let (children, after) = rest.split_at_checked(u32::from_le_bytes(*children) as usize)?;
    Some(Chunk { kind, content, children, after })
}

fn palette(file: &DotVoxData) -> Palette {
    let mut palette: Palette = std::array::from_fn(|index| {
        let color = file.palette.get(index).or(DEFAULT_PALETTE.get(index));
        (color.map_or(Color::WHITE, |color| Color([color.r, color.g, color.b, 255])), MaterialKind::Plain)
    });
    for material in &file.materials {
        let Some((color, kind)) = palette.get_mut((material.id as usize).wrapping_sub(1)) else { continue };
        let share = |share: Option<f32>| share.or(material.weight()).filter(|&share| share > 0.0);
        match (material.material_type(), share(material.transparency()), share(material.emission())) {
            (Some("_glass" | "_blend"), Some(clear), _) => {
                // Clear glass shows by what it reflects, so a little of its colour stays.
                (*color, *kind) = (color.with_alpha((255.0 * (1.0 - clear).max(0.2)) as u8), MaterialKind::Glass);
            }
            (Some("_emit"), _, Some(_)) => *kind = MaterialKind::Emissive,
            _ => {}
        }
    }
    palette
}

fn model(file: &DotVoxData, instances: &[Instance]) -> Result<Model, String> {
    let named = |name: &str, material| Some(MaterialRef::Imported { name: name.into(), material: Arc::new(material) });
    let materials = [
        (MaterialKind::Plain, None),
        (MaterialKind::Glass, named("glass", Material { alpha: Alpha::Blend, ..Material::default() })),
        (MaterialKind::Emissive, named("emit", Material { unlit: true, ..Material::default() })),
    ];
    let (palette, mut grid, mut parts) = (palette(file), Grid::default(), Parts::default());
    let mut faces: FxHashMap<usize, Vec<Face>> = FxHashMap::default();
    for instance in instances {
        let faces =
            faces.entry(instance.model).or_insert_with(|| grid.faces(&file.models[instance.model].voxels, &palette));
        check_triangles(2 * faces.len())?;
        for (number, (kind, material)) in materials.iter().enumerate() {
            let of_kind = faces.iter().filter(|face| palette[usize::from(face.color)].1 == *kind);
            parts.add(instance.name.as_ref(), (number, material.as_ref()), surface(of_kind, instance, &palette))?;
        }
    }
    if parts.is_empty() {
        Err("this has no voxels that show; add some, and save it again".into())
    } else {
        Ok(parts.into_prop())
    }
}

fn surface<'a>(faces: impl Iterator<Item = &'a Face>, instance: &Instance, palette: &Palette) -> Surface {
    let mut surface = Surface::default();
    let is_mirrored = instance.placement.matrix3.determinant() < 0.0;
    let order = if is_mirrored { [[0, 2, 1], [0, 3, 2]] } else { [[0, 1, 2], [0, 2, 3]] };
    for face in faces {
        let normal = (TO_MODEL * instance.placement.transform_vector3(face.normal)).normalize();
        let vertex = |corner| {
            let position = TO_MODEL * instance.placement.transform_point3(corner);
            Vertex { color: palette[usize::from(face.color)].0.0, ..Vertex::rigid(position, normal, Vec2::ZERO, 0) }
        };
        let first = surface.vertices.len() as u32;
        surface.vertices.extend(face.corners.map(vertex));
        surface.triangles.extend(order.map(|triangle| triangle.map(|corner| first + corner)));
    }
    surface
}
