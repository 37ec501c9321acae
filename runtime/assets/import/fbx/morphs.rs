//! Blend shapes, as morph targets.

use glam::Vec3;
use ufbx::{BlendChannel, BlendShape, Mesh};

use super::{Budget, Omissions, Outcome, name_or_number, number, vector, within};
use crate::anim::{arc, direction};
use crate::assets::import::targets::Target;
use crate::assets::import::unique_names;
use crate::assets::model::{Morph, MorphDelta};
use crate::mesh::Vertex;

/// The triangles that were made of one mesh.
pub struct Surface<'a> {
    /// Where `vertices` start among the geometry's, which is what `indices` count.
    pub first: u32,
    pub vertices: &'a [Vertex],
    /// Each vertex's control point.
    pub points: &'a [u32],
    pub indices: &'a [u32],
}

/// Maya calls a channel `deformer.shape`, and the shape's is the name that its author gave.
fn name(channel: &BlendChannel) -> String {
    let full = name_or_number(&channel.element, channel.element.typed_id as usize);
    let shape = channel.target_shape.as_ref().map_or("", |shape| &*shape.element.name);
    let is_qualified = !shape.is_empty() && full.strip_suffix(shape).is_some_and(|front| front.ends_with('.'));
    if is_qualified { shape.into() } else { full }
}

/// With the full shape of each, in the order of the mesh's targets.
pub fn channels(mesh: &Mesh) -> impl Iterator<Item = (&BlendChannel, &BlendShape)> {
    let all = mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels);
    all.filter_map(|channel| Some((channel, channel.target_shape.as_deref()?)))
}

pub fn read(mesh: &Mesh, surface: &Surface, budget: &mut Budget, omissions: &mut Omissions) -> Outcome<Vec<Target>> {
    let (mut targets, mut normals) = (Vec::new(), None);
    let names = unique_names(&channels(mesh).map(|(channel, _)| name(channel)).collect::<Vec<_>>());
    for ((channel, shape), name) in channels(mesh).zip(names) {
        if channel.keyframes.len() > 1 {
            omissions.insert("in-between blend shapes are ignored: a morph goes straight to its full shape".into());
        }
        // For the work, which goes over the whole mesh however little of it moves.
        budget.spend::<u8>(mesh.num_vertices + surface.indices.len() + size_of::<Target>())?;
        let offsets = offsets(shape, mesh.num_vertices).map_err(within("blend shape", &channel.element))?;
        let normals = normals.get_or_insert_with(|| surface.point_normals(&vec![Vec3::ZERO; offsets.len()]));
        let deltas = surface.deltas(&offsets, normals);
        budget.spend::<MorphDelta>(deltas.len())?;
        let default = number(channel.weight).map_err(within("blend shape", &channel.element))?;
        targets.push(Target { morph: Morph { default, ..Morph::new(name, deltas) }, keys: Default::default() });
    }
    Ok(targets)
}

/// How far each of `count` control points moves.
fn offsets(shape: &BlendShape, count: usize) -> Outcome<Vec<Vec3>> {
    let mut offsets = vec![Vec3::ZERO; count];
    for (index, (&point, &offset)) in shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate() {
        if let Some(slot) = offsets.get_mut(point as usize) {
            *slot = vector(offset)? * number(shape.offset_weights.get(index).copied().unwrap_or(1.0))?;
        }
    }
    Ok(offsets)
}

impl Surface<'_> {
    /// The smooth normal at each control point, of any length, once the points are moved by `offsets`.
    fn point_normals(&self, offsets: &[Vec3]) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; offsets.len()];
        for triangle in self.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| (index - self.first) as usize);
            let [a, b, c] = corners.map(|at| self.vertices[at].position + offsets[self.points[at] as usize]);
            let area = (b - a).cross(c - a);
            corners.iter().for_each(|&at| sums[self.points[at] as usize] += area);
        }
        sums
    }

    /// Most exporters write no normals for a shape, or zeros, so each normal turns as the surface round it does.
    fn deltas(&self, offsets: &[Vec3], before: &[Vec3]) -> Vec<MorphDelta> {
        let after = self.point_normals(offsets);
        let delta = |(index, (vertex, &point)): (u32, (&Vertex, &u32))| {
            let (position, before, after) = (offsets[point as usize], before[point as usize], after[point as usize]);
            let turn = (before != after).then(|| Some(arc(direction(before)?, direction(after)?, Vec3::Y))).flatten();
            let normal = turn.map_or(Vec3::ZERO, |turn| turn * vertex.normal - vertex.normal);
            (position != Vec3::ZERO || turn.is_some()).then_some(MorphDelta { vertex: index, position, normal })
        };
        (self.first..).zip(self.vertices.iter().zip(self.points)).filter_map(delta).collect()
    }
}
