//! Automatic levels of detail: meshes simplified as far as can't be seen from where they are.

use std::sync::{Arc, Weak};

use glam::Vec3;
use optimesh::simplifier::{self, Attributes, SimplifyTarget, VertexData};
use rustc_hash::FxHashMap;

use super::Frame;
use crate::anim::Skeleton;
use crate::assets::Figure;
use crate::assets::figure::Piece;
use crate::assets::model::{Geometry, Joint, Section};
use crate::mesh::{Aabb, Vertex};

/// How far a simplified surface strays, in pixels, by the simplifier's estimate. Its worst places stray about twice that.
const PIXEL_ERROR: f32 = 0.5;
/// Level 1 strays by this share of the model's size, and each further level by twice as much.
const FINEST_ERROR: f32 = 1.0 / 768.0;
/// Beyond it a figure's parts would vanish one by one, though together they show.
const COARSEST_LEVEL: u32 = 7;
/// Triangles: of a mesh that is worth simplifying, and of a part that still has some bulk.
const FEWEST_TRIANGLES: usize = 48;
const FEWEST_OF_A_PART: usize = 4;
/// Triangles stay smaller than this many errors squared, on average: some pixels. Larger ones would save little time,
/// and let a surface poke through one that lies close above it.
const LARGEST_TRIANGLE: f32 = 64.0;
/// In errors: a part with a larger radius may have to meet its neighbours exactly, and shows its shading.
const SMALL_PART: f32 = 8.0;

/// Chooses levels for one camera. It goes by distance and not by depth, so that turning changes none.
#[derive(Clone, Copy)]
pub struct Detail {
    /// The error that can't be seen: at any distance, and more for each metre.
    fixed: f32,
    per_metre: f32,
}

impl Detail {
    pub fn new(frame: &Frame) -> Self {
        let half = frame.camera.half_view(1.0, frame.aspect());
        let error = PIXEL_ERROR * 2.0 * half.y / frame.size[1] as f32;
        match frame.camera.ortho {
            true => Self { fixed: error, per_metre: 0.0 },
            // In a corner of the picture, a thing is less deep than it is far.
            false => Self { fixed: 0.0, per_metre: error / half.extend(1.0).length() },
        }
    }

    /// For a thing whose nearest point is at `distance`, and whose [`size`] is so many metres. 0 is the mesh itself.
    #[inline]
    pub fn level(&self, distance: f32, size: f32) -> u8 {
        let steps = (self.fixed + self.per_metre * distance.max(0.0)) / (size * FINEST_ERROR);
        (u32::BITS - (steps as u32).leading_zeros()).min(COARSEST_LEVEL) as u8
    }
}

/// What a figure's levels are measured by, in its model's space. `None` if it is not to be simplified.
pub fn size(figure: &Figure) -> Option<f32> {
    let size = figure.model.bounds.size().max_element() * figure.rig.stretch();
    (figure.model.is_simplified && size.is_normal()).then_some(size)
}

/// Each level is made when it is first wanted, and kept for as long as its source is.
#[derive(Default)]
pub struct Simplifier {
    /// By the source's id, the bits of the error, and whether texture coordinates matter.
    made: FxHashMap<(u64, u32, bool), Level>,
}

struct Level {
    source: Weak<Geometry>,
    /// `None` where it would save little.
    geometry: Option<Arc<Geometry>>,
}

impl Simplifier {
    /// It has the piece's own sections and joints, and no morphs.
    pub fn get(&mut self, figure: &Figure, piece: &Piece, level: u8, is_textured: bool) -> Arc<Geometry> {
        if piece.geometry.triangle_count() < FEWEST_TRIANGLES {
            return piece.geometry.clone();
        }
        let error = figure.model.bounds.size().max_element() * FINEST_ERROR * f32::from(1u8 << (level - 1));
        let made = self.made.entry((piece.geometry.id, error.to_bits(), is_textured)).or_insert_with(|| {
            let simple = simplify(piece, &figure.rig.skeleton, error, is_textured);
            let saves = simple.indices.len() * 5 <= piece.geometry.indices.len() * 4;
            Level { source: Arc::downgrade(&piece.geometry), geometry: saves.then(|| Arc::new(simple)) }
        });
        made.geometry.as_ref().unwrap_or(&piece.geometry).clone()
    }

    pub fn forget_unused(&mut self) {
        self.made.retain(|_, level| level.source.strong_count() > 0);
    }
}

/// `error` is in the model's space.
fn simplify(piece: &Piece, skeleton: &Skeleton, error: f32, is_textured: bool) -> Geometry {
    let source = &*piece.geometry;
    let at_rest = source.posed_positions(&piece.joints, skeleton.rest_matrices());
    let (mut vertices, mut indices, mut sections) = (Vec::new(), Vec::new(), Vec::new());
    let mut numbers = vec![u32::MAX; source.vertices.len()];
    for section in &source.sections {
        let corners = source.triangles(section).as_flattened();
        let kept = kept_corners(piece, &at_rest, corners, error, is_textured);
        let (first_vertex, first_index) = (vertices.len(), indices.len() as u32);
        for index in kept.iter().map(|&corner| corner as usize) {
            if numbers[index] == u32::MAX {
                numbers[index] = vertices.len() as u32;
                vertices.push(source.vertices[index]);
            }
            indices.push(numbers[index]);
        }
        sections.push(Section { indices: first_index..indices.len() as u32, ..section.clone() });

        // Cutting corners makes a small part thinner, and a distant crowd sparser. It grows back to cover as much.
        let radius = Aabb::around(kept.iter().map(|&corner| at_rest[corner as usize])).size().length() / 2.0;
        let growth = (area(&at_rest, corners) / area(&at_rest, &kept)).sqrt().min(1.0 + error / radius);
        if growth > 1.03 && radius < SMALL_PART * error {
            let center = Aabb::around(corners.iter().map(|&corner| source.vertices[corner as usize].position)).center();
            vertices[first_vertex..]
                .iter_mut()
                .for_each(|vertex| vertex.position = center.lerp(vertex.position, growth));
        }
    }
    Geometry::new(vertices, indices, sections, source.joints.clone())
}

/// What is left of the corners of one section's triangles.
fn kept_corners(piece: &Piece, at_rest: &[Vec3], corners: &[u32], error: f32, is_textured: bool) -> Vec<u32> {
    let Some((&first, &last)) = corners.iter().min().zip(corners.iter().max()) else { return Vec::new() };
    let used = first as usize..last as usize + 1;
    let size = Aabb::around(at_rest[used.clone()].iter().copied()).size();
    let is_small = size.length() / 2.0 < SMALL_PART * error;
    // What is kept beside the shape: the skinning, the normal, the texture's coordinates and the colour.
    let weights =
        [[1.0; 4].as_slice(), &[if is_small { 0.1 } else { 0.5 }; 3], &[f32::from(is_textured); 2], &[0.5; 4]].concat();
    let attributes = piece.geometry.vertices[used.clone()].iter().flat_map(|vertex| {
        let shape = skinning(vertex, &piece.joints).into_iter().chain(vertex.normal.to_array());
        shape.chain(vertex.uv.to_array()).chain(vertex.color.map(|channel| f32::from(channel) / 255.0))
    });
    let (data, positions) = (&attributes.collect::<Vec<f32>>(), bytemuck::cast_slice(&at_rest[used.clone()]));
    let vertices = VertexData { positions, count: used.len(), stride: size_of::<Vec3>() };
    let attributes = Attributes { data, stride: size_of_val(&*weights), weights: &weights, count: weights.len() };
    let local: Vec<u32> = corners.iter().map(|corner| corner - first).collect();

    // A part may vanish only if it is no longer than the error.
    let may_vanish = size.max_element() <= error;
    // Tiles of ground meet along their open edges.
    let is_scenery = piece.joints.iter().all(|joint| joint.bone.is_none());
    let borders = if is_scenery || !is_small { simplifier::SIMPLIFY_LOCK_BORDER } else { 0 };
    let options = simplifier::SIMPLIFY_ERROR_ABSOLUTE | simplifier::SIMPLIFY_PERMISSIVE | borders;
    let fewest = (area(at_rest, corners) / (LARGEST_TRIANGLE * error * error)) as usize;
    let target_index_count = 3 * fewest.max(FEWEST_OF_A_PART).min(local.len() / 3);
    let target = SimplifyTarget { target_index_count, target_error: error, options };
    let mut kept = vec![0; local.len()];
    let (count, _) = simplifier::simplify_with_attributes(&mut kept, &local, &vertices, &attributes, None, &target);
    kept[..if may_vanish { 0 } else { count }].iter().map(|corner| corner + first).collect()
}

fn area(positions: &[Vec3], corners: &[u32]) -> f32 {
    let triangles = corners.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|corner| positions[corner as usize]));
    triangles.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

/// A direction for each bone, mixed by the vertex's weights, and how evenly those are shared. Both change only across
/// a joint, and so keep the loops at elbows and knees, which add nothing to the shape at rest.
fn skinning(vertex: &Vertex, joints: &[Joint]) -> [f32; 4] {
    let direction = |bone: usize| (Vec3::new(0.819, 0.671, 0.55) * bone as f32).fract() * 2.0 - 1.0;
    let share = |(joint, weight): (usize, f32)| {
        direction(joints[joint].bone.map_or(0, |bone| bone + 1)).extend(weight) * weight
    };
    vertex.influences().map(share).sum::<glam::Vec4>().into()
}
