//! Automatic levels of detail: meshes simplified as far as can't be seen from where they are.

use std::sync::{Arc, Weak};

use glam::{Quat, Vec3};
use optimesh::simplifier::{self, Attributes, SimplifyTarget, VertexData};
use rustc_hash::FxHashMap;

use super::Frame;
use crate::anim::Skeleton;
use crate::assets::Figure;
use crate::assets::figure::Piece;
use crate::assets::model::{Geometry, Section};

/// The most that a simplified surface may stray, in pixels.
const PIXEL_ERROR: f32 = 0.75;
/// Level 1 strays by this share of the model's size, and each further level by twice as much.
const FINEST_ERROR: f32 = 1.0 / 768.0;
/// Beyond it a figure's parts would vanish one by one, though together they show.
const COARSEST_LEVEL: u32 = 7;
const FEWEST_TRIANGLES: usize = 48;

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

/// What a figure's levels are measured by, in its model's space. `None` if it has levels of its own.
pub fn size(figure: &Figure) -> Option<f32> {
    let size = figure.model.bounds.size().max_element() * figure.rig.stretch();
    (figure.model.lod.is_empty() && size.is_normal()).then_some(size)
}

/// Each level is made when it is first wanted, and kept for as long as its source is.
#[derive(Default)]
pub struct Simplifier {
    /// By the source's id and the bits of the error.
    made: FxHashMap<(u64, u32), Level>,
}

struct Level {
    source: Weak<Geometry>,
    /// `None` where it would save little.
    geometry: Option<Arc<Geometry>>,
}

impl Simplifier {
    /// It has the piece's own sections and joints, and no morphs.
    pub fn get(&mut self, figure: &Figure, piece: &Piece, level: u8) -> Arc<Geometry> {
        if level == 0 || piece.geometry.triangle_count() < FEWEST_TRIANGLES {
            return piece.geometry.clone();
        }
        let error = figure.model.bounds.size().max_element() * FINEST_ERROR * f32::from(1u8 << (level - 1));
        let made = self.made.entry((piece.geometry.id, error.to_bits())).or_insert_with(|| {
            let simple = simplify(piece, &figure.rig.skeleton, error);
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
fn simplify(piece: &Piece, skeleton: &Skeleton, error: f32) -> Geometry {
    // The place in another pose keeps the loops at elbows and knees, which add nothing to the shape at rest.
    const WEIGHTS: [f32; 12] = [8.0, 8.0, 8.0, 0.1, 0.1, 0.1, 1.0, 1.0, 0.5, 0.5, 0.5, 0.5];
    const OPTIONS: u32 =
        simplifier::SIMPLIFY_ERROR_ABSOLUTE | simplifier::SIMPLIFY_PERMISSIVE | simplifier::SIMPLIFY_PRUNE;
    let source = &*piece.geometry;
    let at_rest = source.posed_positions(&piece.joints, skeleton.rest_matrices());
    let bent = source.posed_positions(&piece.joints, &bent_pose(skeleton));
    let (mut vertices, mut indices, mut sections) = (Vec::new(), Vec::new(), Vec::new());
    let mut numbers = vec![u32::MAX; source.vertices.len()];
    for section in &source.sections {
        let corners = source.triangles(section).as_flattened();
        let first = corners.iter().min().map_or(0, |&first| first as usize);
        let used = first..corners.iter().max().map_or(0, |&last| last as usize + 1);
        let positions = bytemuck::cast_slice(&at_rest[used.clone()]);
        let extent = simplifier::simplify_scale(positions, used.len(), size_of::<Vec3>()).max(f32::MIN_POSITIVE);
        // A material that the entity gives may have a texture.
        let has_texture = !matches!(&section.material, Some(crate::assets::material::MaterialRef::Color(_)));
        let attributes = used.clone().flat_map(|index| {
            let vertex = &source.vertices[index];
            let uv = if has_texture { vertex.uv } else { glam::Vec2::ZERO };
            let shape = [(bent[index] - bent[first]) / extent, vertex.normal].into_iter().flat_map(<[f32; 3]>::from);
            shape.chain(uv.to_array()).chain(vertex.color.map(|channel| f32::from(channel) / 255.0))
        });
        let local: Vec<u32> = corners.iter().map(|corner| corner - first as u32).collect();
        let mut kept = vec![0; local.len()];
        let (count, _) = simplifier::simplify_with_attributes(
            &mut kept,
            &local,
            &VertexData { positions, count: used.len(), stride: size_of::<Vec3>() },
            &Attributes {
                data: &attributes.collect::<Vec<f32>>(),
                stride: size_of_val(&WEIGHTS),
                weights: &WEIGHTS,
                count: WEIGHTS.len(),
            },
            None,
            &SimplifyTarget { target_index_count: 0, target_error: error, options: OPTIONS },
        );
        let start = indices.len() as u32;
        for index in kept[..count].iter().map(|&corner| first + corner as usize) {
            if numbers[index] == u32::MAX {
                numbers[index] = vertices.len() as u32;
                vertices.push(source.vertices[index]);
            }
            indices.push(numbers[index]);
        }
        sections.push(Section { indices: start..indices.len() as u32, ..section.clone() });
    }
    Geometry::new(vertices, indices, sections, source.joints.clone())
}

/// Every bone turned by about 45°, each its own way.
fn bent_pose(skeleton: &Skeleton) -> Vec<glam::Affine3A> {
    let axes = [Vec3::new(0.6, 0.0, 0.5), Vec3::new(0.0, 0.5, -0.6), Vec3::new(-0.6, 0.5, 0.0)];
    let mut pose: Vec<_> = skeleton.rest_pose().collect();
    pose.iter_mut().zip(axes.iter().cycle()).for_each(|(bone, &axis)| bone.rotation *= Quat::from_scaled_axis(axis));
    skeleton.matrices(&pose)
}
