//! From checked parts to triangles, within the triangle limit.

use std::borrow::Cow;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::part::{Part, PartMesh, Primitive};
use super::shape::{Shape, halved};
use super::{Geometry, Joint, Morph, Section, part_morphs};
use crate::mesh::{self, Bevel, Polygons, Surface, Vertex};
use crate::source::limits;

/// How parts are built.
#[derive(Clone, Copy)]
pub struct Tessellation {
    pub smooth_angle_deg: f64,
    /// 0 is as written; each further level of detail halves the segments.
    pub level: u32,
}

impl Primitive {
    fn subdivisions(&self, level: u32) -> u32 {
        self.hard.levels.saturating_sub(level).max(self.hard.levels.min(1))
    }

    fn bevel(&self, level: u32) -> Option<Bevel> {
        self.hard.bevel.map(|bevel| Bevel { segments: halved(bevel.segments as u32, level, 1) as usize, ..bevel })
    }

    /// Before any bevel.
    fn triangles(&self, level: u32) -> usize {
        match &self.shape {
            Shape::Faces(faces) => mesh::subdivided_triangles(faces, self.subdivisions(level)),
            turned => turned.triangles(level),
        }
    }

    /// `None` if its bevel takes it past `most_triangles`.
    pub(super) fn faces(&self, tessellation: Tessellation, most_triangles: usize) -> Option<Polygons> {
        let base = self.shape.faces(tessellation.level);
        let finer =
            (0..self.subdivisions(tessellation.level)).fold(base, |faces, _| Cow::Owned(mesh::subdivide(&faces)));
        let mut faces = finer.into_owned();
        mesh::shade(&mut faces, self.placement.matrix3, tessellation.smooth_angle_deg);
        if let Some(bevel) = self.bevel(tessellation.level) {
            faces = mesh::bevel(&faces, bevel, most_triangles)?;
        }
        if let Some(mapping) = self.mapping {
            mesh::uv::map(&mut faces, mapping, self.scale.abs());
        }
        Some(faces)
    }
}

/// Whether a level of detail would look any different from the one before it.
pub fn is_coarser(parts: &[Part], level: u32) -> bool {
    let detail =
        |primitive: &Primitive, level| (primitive.triangles(level), primitive.bevel(level).map(|bevel| bevel.segments));
    parts
        .iter()
        .any(|part| matches!(&part.mesh, PartMesh::Primitive(primitive) if detail(primitive, level) != detail(primitive, level - 1)))
}

fn past_the_limit<T>(part: &Part) -> Option<T> {
    let mend = "use fewer parts, segments or levels of \"subdivide\"";
    part.node.fail(format!("this part takes the model past the limit of {} triangles; {mend}", limits::TRIANGLES))
}

/// Each part's triangles before any bevel, counted without building them.
fn count_triangles(parts: &[Part], level: u32) -> Option<Vec<usize>> {
    let (mut counts, mut total) = (Vec::new(), 0);
    for part in parts {
        let count = match part.mesh {
            PartMesh::Primitive(ref primitive) => primitive.triangles(level),
            PartMesh::Mirror { of, .. } => counts[of],
        };
        total += count;
        if total > limits::TRIANGLES {
            return past_the_limit(part);
        }
        counts.push(count);
    }
    Some(counts)
}

/// One surface for each part.
pub fn surfaces(parts: &[Part], tessellation: Tessellation) -> Option<Vec<Surface>> {
    let counts = count_triangles(parts, tessellation.level)?;
    let mut spare = limits::TRIANGLES - counts.iter().sum::<usize>();
    let mut surfaces: Vec<Surface> = Vec::with_capacity(parts.len());
    for (part, count) in parts.iter().zip(counts) {
        let room = spare + count;
        let built = match part.mesh {
            PartMesh::Primitive(ref primitive) => {
                primitive.faces(tessellation, room).map(|faces| Surface::new(&faces, primitive.placement))
            }
            PartMesh::Mirror { axis, of } => Some(surfaces[of].reflected(axis)),
        };
        let Some(mut surface) = built.filter(|built| built.triangles.len() <= room) else {
            return past_the_limit(part);
        };
        spare = room - surface.triangles.len();
        if part.flip_normals && matches!(part.mesh, PartMesh::Primitive(_)) {
            surface.turn_inside_out();
        }
        if let Some(joint) = part.joint {
            surface.vertices.iter_mut().for_each(|own| *own = Vertex::rigid(own.position, own.normal, own.uv, joint));
        }
        surfaces.push(surface);
    }
    Some(surfaces)
}

/// Each part's morphs, on the vertices of its surface.
fn morphs(parts: &[Part], surfaces: &[Surface], tessellation: Tessellation) -> Option<Vec<Vec<Morph>>> {
    let mut total = 0_usize;
    for (morphs, surface) in parts.iter().zip(surfaces).filter_map(|(part, surface)| Some((part.morphs?, surface))) {
        total = total.saturating_add(morphs.entries().len().saturating_mul(surface.triangles.len()));
        if total > limits::MORPHED_TRIANGLES {
            let limit = format!("the limit of {} triangles in all its morphs", limits::MORPHED_TRIANGLES);
            return morphs
                .node
                .fail(format!("these take the model past {limit}; morph smaller parts, or in fewer ways"));
        }
    }
    let built: Vec<_> = (0..parts.len()).map(|index| part_morphs::build(parts, index, tessellation)).collect();
    built.into_iter().collect()
}

/// Joins the surfaces, moved by `shift`. Parts of one material end up side by side, to be drawn in one call.
pub fn geometry(
    parts: &[Part],
    surfaces: &[Surface],
    tessellation: Tessellation,
    shift: Vec3,
    joints: Vec<Joint>,
) -> Option<Geometry> {
    let mut morphs = morphs(parts, surfaces, tessellation)?;
    let mut first_use = FxHashMap::default();
    let rank = |(index, part): (usize, &Part)| {
        (*first_use.entry(part.material.as_ref().map(ToString::to_string)).or_insert(index), index)
    };
    let mut order: Vec<(usize, usize)> = parts.iter().enumerate().map(rank).collect();
    order.sort_unstable();

    let (mut vertices, mut indices, mut sections) = (Vec::new(), Vec::new(), Vec::new());
    for (_, index) in order {
        let (part, surface) = (&parts[index], &surfaces[index]);
        let (first_vertex, first_index) = (vertices.len() as u32, indices.len() as u32);
        vertices.extend(surface.vertices.iter().map(|vertex| Vertex { position: vertex.position + shift, ..*vertex }));
        indices.extend(surface.triangles.iter().flatten().map(|corner| first_vertex + corner));
        morphs[index].iter_mut().flat_map(|morph| &mut morph.deltas).for_each(|delta| delta.vertex += first_vertex);
        sections.push(Section {
            indices: first_index..indices.len() as u32,
            part: index,
            name: part.name.clone(),
            variant: part.variant.clone(),
            material: part.material.clone(),
            is_flipped: part.flip_normals,
            mixes_colors: false,
        });
    }
    Some(Geometry::new(vertices, indices, sections, joints).with_morphs(morphs.into_iter().flatten()))
}
