//! The walk down the bones: mixes two sampled clips and multiplies 3×4 matrices.

use std::cell::Cell;

use glam::{Mat3, Vec3};

use super::compile::Program;
use super::lanes::{Lanes, splat3, splat4};
use super::rotation::{Quaternion, Slerp, to_rows};
use super::sample::Sampled;
use super::{BatchKey, Moments, Scratch, WIDTH};
use crate::anim::{BoneMatrix, Skeleton, Transform};

type Rows<L> = [[L; 4]; 3];

#[derive(Clone, Debug)]
struct Joint {
    rest: Transform,
    /// A skin's scale, and that times the rest scale; `None` for ones.
    stretch: Option<[f32; 3]>,
    scale: Option<[f32; 3]>,
    /// The rows of the rest rotation; `None` for the identity.
    turn: Option<[[f32; 3]; 3]>,
    /// Where its parent's matrix is kept, and where its own is if it has children.
    parent: usize,
    kept: Option<usize>,
}

/// A skeleton as the walk needs it. A bone's last child takes over its place in memory, so a chain needs just one
/// and all of them stay in the nearest cache.
#[derive(Clone, Debug)]
pub struct Layout {
    base: BoneMatrix,
    joints: Vec<Joint>,
    places: usize,
}

impl Layout {
    pub fn of(skeleton: &Skeleton) -> Self {
        // The base stands before the bones in these two lists.
        let above = |bone: usize| skeleton.bones()[bone].parent.map_or(0, |parent| parent + 1);
        let (mut last_child, mut place) = (vec![None; skeleton.len() + 1], vec![0; skeleton.len() + 1]);
        (0..skeleton.len()).for_each(|bone| last_child[above(bone)] = Some(bone));
        let (mut joints, mut free, mut places) = (Vec::new(), Vec::new(), 1);
        for (index, bone) in skeleton.bones().iter().enumerate() {
            let parent = place[above(index)];
            free.extend(Some(parent).filter(|_| last_child[above(index)] == Some(index)));
            let kept = last_child[index + 1].map(|_| free.pop().unwrap_or(places));
            place[index + 1] = kept.unwrap_or(0);
            places = places.max(place[index + 1] + 1);
            let unless_one = |scale: Vec3| (scale != Vec3::ONE).then(|| scale.to_array());
            let turn = Mat3::from_quat(bone.rest.rotation);
            joints.push(Joint {
                rest: bone.rest,
                stretch: unless_one(bone.stretch),
                scale: unless_one(bone.stretch * bone.rest.scale),
                turn: (turn != Mat3::IDENTITY).then(|| turn.transpose().to_cols_array_2d()),
                parent,
                kept,
            });
        }
        Self { base: skeleton.base().into(), joints, places }
    }
}

/// The clips of a batch, sampled. Like them, it gives `None` for a channel that is at rest.
struct Mixed<'a, L> {
    first: Sampled<'a, L>,
    second: Option<(Sampled<'a, L>, Slerp<L>)>,
}

impl<L: Lanes> Mixed<'_, L> {
    #[inline(always)]
    fn rotation(&self, bone: usize, rest: &Transform) -> Option<Quaternion<L>> {
        let from = self.first.rotation(bone);
        let Some((second, slerp)) = &self.second else { return from };
        let (to, rest) = (second.rotation(bone), splat4(rest.rotation.to_array()));
        if from.is_none() && to.is_none() {
            None
        } else {
            Some(slerp.between(from.unwrap_or(rest), to.unwrap_or(rest)))
        }
    }

    #[inline(always)]
    fn vector(&self, bone: usize, is_scale: bool, rest: Vec3) -> Option<[L; 3]> {
        let from = if is_scale { self.first.scale(bone) } else { self.first.translation(bone) };
        let Some((second, slerp)) = &self.second else { return from };
        let (to, rest) =
            (if is_scale { second.scale(bone) } else { second.translation(bone) }, splat3(rest.to_array()));
        if from.is_none() && to.is_none() {
            None
        } else {
            Some(slerp.straight(from.unwrap_or(rest), to.unwrap_or(rest)))
        }
    }
}

/// Poses the characters whose moments start at lane `start`.
#[inline(always)]
pub fn pose<L: Lanes>(
    batch_key: BatchKey,
    moments: &Moments,
    start: usize,
    outputs: &mut [&mut [BoneMatrix]],
    scratch: &mut Scratch,
) {
    let BatchKey { skeleton, first, second } = batch_key;
    let (layout, first, second) =
        (skeleton.layout(), Program::of(first, skeleton), Program::of(second.flatten(), skeleton));
    let memory = scratch.lanes::<L>(12 * layout.places + first.slots + second.slots);
    let (kept, values) = memory.split_at_mut(12 * layout.places);
    let (first_values, second_values) = values.split_at_mut(first.slots);
    let mut mixed = Mixed { first: Sampled::new(first, &moments.first[start..], first_values), second: None };
    if batch_key.second.is_some() {
        let slerp = Slerp::new(L::load(&moments.weights[start..]));
        mixed.second = Some((Sampled::new(second, &moments.second[start..], second_values), slerp));
    }
    let kept: &mut [Rows<L>] = kept.as_chunks_mut::<4>().0.as_chunks_mut().0;
    kept[0] = [splat4(layout.base.0[0]), splat4(layout.base.0[1]), splat4(layout.base.0[2])];
    // Lanes that are not in use write to the first output, before its own lane does. That saves a test for each.
    let (count, used) = (layout.joints.len(), outputs.len());
    let mut targets: [&[[Cell<[f32; 4]>; 3]]; WIDTH] = [&[]; WIDTH];
    for (target, output) in targets.iter_mut().zip(outputs) {
        *target = Cell::from_mut(bytemuck::cast_slice_mut(output)).as_slice_of_cells().as_chunks().0;
    }
    for lane in 0..L::COUNT {
        targets[lane] = &targets[if lane < used { lane } else { 0 }][..count];
    }
    for (bone, joint) in (0..count).zip(&layout.joints) {
        let rows = place(&mixed, bone, joint, &kept[joint.parent]);
        if let Some(place) = joint.kept {
            kept[place] = rows;
        }
        for (row, vectors) in rows.into_iter().enumerate() {
            let fours = L::scatter(vectors);
            for lane in (0..L::COUNT).rev() {
                targets[lane][bone][row].set(fours[lane]);
            }
        }
    }
}

/// A bone's matrix, from its parent's.
#[inline(always)]
fn place<L: Lanes>(mixed: &Mixed<L>, bone: usize, joint: &Joint, parent: &Rows<L>) -> Rows<L> {
    let mut rows = match (mixed.rotation(bone, &joint.rest), &joint.turn) {
        (Some(rotation), _) => turned(parent, to_rows(rotation)),
        (None, Some(turn)) => turned(parent, [splat3(turn[0]), splat3(turn[1]), splat3(turn[2])]),
        (None, None) => *parent,
    };
    let rest = joint.rest.translation;
    let [x, y, z] = mixed.vector(bone, false, rest).unwrap_or(splat3(rest.to_array()));
    for (row, above) in rows.iter_mut().zip(parent) {
        row[3] = (above[0] * x + above[1] * y) + (above[2] * z + above[3]);
    }
    let scale = match (mixed.vector(bone, true, joint.rest.scale), joint.stretch, joint.scale) {
        (Some([x, y, z]), Some(by), _) => [x * L::splat(by[0]), y * L::splat(by[1]), z * L::splat(by[2])],
        (Some(scale), None, _) => scale,
        (None, _, Some(scale)) => splat3(scale),
        (None, _, None) => return rows,
    };
    for row in &mut rows {
        *row = [row[0] * scale[0], row[1] * scale[1], row[2] * scale[2], row[3]];
    }
    rows
}

#[inline(always)]
fn turned<L: Lanes>(parent: &Rows<L>, [x, y, z]: [[L; 3]; 3]) -> Rows<L> {
    let mut rows = *parent;
    for (row, above) in rows.iter_mut().zip(parent) {
        for column in 0..3 {
            row[column] = above[0] * x[column] + above[1] * y[column] + above[2] * z[column];
        }
    }
    rows
}
