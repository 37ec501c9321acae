//! Samples, mixes and poses up to eight characters at once, one in each lane of a vector.
//!
//! A clip compiles to a [`Program`]. Posing a batch finds each lane's place among the keys, interpolates every
//! number that changes, and then goes down the bones once: rotation, mix, matrix, store. The code is written once,
//! over [`Lanes`], and uses only operations that IEEE 754 fixes exactly, never a fused one. So one lane, four
//! (SSE or NEON) and eight (AVX2) give the same bits.

#[cfg(target_arch = "x86_64")]
mod avx;
mod compile;
mod compose;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod four;
mod lanes;
mod rotation;
mod sample;
mod timeline;

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

use super::{BoneMatrix, Clip, Skeleton, Transform};
pub use compile::Program;
pub use compose::Layout;
use lanes::Lanes;
use rotation::Slerp;
use sample::Sampled;

/// The lanes that every processor of this architecture has.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
type Narrow = four::Four;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128")))]
type Narrow = f32;

/// The most characters in a batch.
pub const WIDTH: usize = 8;

/// A clip, or the rest pose, and a time in it.
pub type Moment<'a> = (Option<&'a Clip>, f64);

/// One moment, or one with another mixed in by a weight.
pub type Pair<'a> = (Moment<'a>, Option<(Moment<'a>, f32)>);

/// What each lane shows: a time in the first clip, mixed by `weights` with a time in the second.
#[derive(Clone, Copy, Default)]
pub struct Moments {
    pub first: [f64; WIDTH],
    pub second: [f64; WIDTH],
    pub weights: [f32; WIDTH],
}

impl Moments {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, (first, second): Pair) {
        self.first[lane] = first.1;
        if let Some(((_, time), weight)) = second {
            (self.second[lane], self.weights[lane]) = (time, weight);
        }
    }
}

/// What the characters of a batch share. A clip of `None` is the rest pose.
#[derive(Clone, Copy)]
pub struct BatchKey<'a> {
    pub skeleton: &'a Skeleton,
    pub first: Option<&'a Clip>,
    pub second: Option<Option<&'a Clip>>,
}

impl<'a> BatchKey<'a> {
    #[inline(always)]
    pub fn new(skeleton: &'a Skeleton, (first, second): Pair<'a>) -> Self {
        Self { skeleton, first: first.0, second: second.map(|((clip, _), _)| clip) }
    }

    /// Whether both have the very same skeleton and clips.
    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        let address = |clip: Option<&Clip>| clip.map_or(std::ptr::null(), std::ptr::from_ref);
        std::ptr::eq(self.skeleton, other.skeleton)
            && address(self.first) == address(other.first)
            && self.second.map(address) == other.second.map(address)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Block([f32; WIDTH]);

/// Working memory for lanes of any width, kept from batch to batch.
#[derive(Default)]
pub struct Scratch(Vec<Block>);

impl Scratch {
    #[inline(always)]
    fn lanes<L: Lanes>(&mut self, count: usize) -> &mut [L] {
        if self.0.len() < count {
            self.0.resize(count, Block::zeroed());
        }
        &mut bytemuck::cast_slice_mut(&mut self.0)[..count]
    }
}

/// Writes each character's matrices, with the widest vectors that help. There are at most [`WIDTH`] `outputs`.
pub fn pose(batch_key: BatchKey, moments: &Moments, outputs: &mut [&mut [BoneMatrix]], scratch: &mut Scratch) {
    if outputs.len() == 1 {
        return compose::pose::<f32>(batch_key, moments, 0, outputs, scratch);
    }
    #[cfg(target_arch = "x86_64")]
    if avx::pose(batch_key, moments, outputs, scratch) {
        return;
    }
    pose_by_fours(batch_key, moments, outputs, scratch);
}

pub(super) fn pose_by_fours(
    batch_key: BatchKey,
    moments: &Moments,
    outputs: &mut [&mut [BoneMatrix]],
    scratch: &mut Scratch,
) {
    for (index, four) in outputs.chunks_mut(Narrow::COUNT).enumerate() {
        compose::pose::<Narrow>(batch_key, moments, index * Narrow::COUNT, four, scratch);
    }
}

/// Starts bringing the first of these into the cache. The processor fetches the rest as they are written.
#[inline(always)]
pub fn prefetch<T>(items: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of_val(items)).step_by(64).take(8) {
        let line = items.as_ptr().cast::<i8>().wrapping_add(offset);
        // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
        unsafe { std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(line) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = items;
}

/// One character's bones at a time in a clip, each in its parent's frame.
pub fn sample(skeleton: &Skeleton, clip: Option<&Clip>, time: f64, pose: &mut Vec<Transform>, scratch: &mut Scratch) {
    let program = Program::of(clip, skeleton);
    let sampled = Sampled::<f32>::new(program, &[time], scratch.lanes(program.slots));
    pose.clear();
    pose.extend(skeleton.rest_pose().enumerate().map(|(bone, rest)| Transform {
        translation: sampled.translation(bone).map_or(rest.translation, Vec3::from),
        rotation: sampled.rotation(bone).map_or(rest.rotation, Quat::from_array),
        scale: sampled.scale(bone).map_or(rest.scale, Vec3::from),
    }));
}

/// A fixed part of the way from one transform to another, with rotations on the shortest arc at constant speed.
pub struct Mixer {
    weight: f32,
    slerp: Slerp<f32>,
}

impl Mixer {
    /// `weight` is from 0 to 1.
    pub fn new(weight: f32) -> Self {
        Self { weight, slerp: Slerp::new(weight) }
    }

    pub fn rotations(&self, from: Quat, to: Quat) -> Quat {
        Quat::from_array(self.slerp.between(from.to_array(), to.to_array()))
    }

    pub fn transforms(&self, from: &Transform, to: &Transform) -> Transform {
        Transform {
            translation: from.translation + (to.translation - from.translation) * self.weight,
            rotation: self.rotations(from.rotation, to.rotation),
            scale: from.scale + (to.scale - from.scale) * self.weight,
        }
    }
}
