//! One body as the GPU knows it: sixteen texels, laid out as `table.wgsl` reads them.

use bytemuck::{Pod, Zeroable};

use super::{InstanceParams, Motion};
use crate::anim::{BoneMatrix, MOST_CLIP_CLOCKS};

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Record {
    /// In the world, or in its anchor's space.
    pub matrix: BoneMatrix,
    pub motion: Motion,
    pub paint: Paint,
    /// Which of the crowd's anchors it hangs on. 0 is the world.
    pub anchor: u32,
    pub pose: Pose,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Paint {
    tint: [u8; 4],
    flash: [u8; 4],
    glow: f32,
    opacity: f32,
    frame: i32,
    outline: [u8; 4],
    outline_width: f32,
}

impl From<InstanceParams> for Paint {
    fn from(params: InstanceParams) -> Self {
        Self {
            tint: params.tint.0,
            flash: params.flash.map_or([0; 4], |color| color.0),
            glow: params.glow,
            opacity: params.opacity,
            frame: params.frame,
            outline: params.outline.map_or([0; 4], |outline| outline.color.0),
            outline_width: params.outline_width(),
        }
    }
}

/// A number for each of [`Animator::clip_clocks`](crate::anim::Animator::clip_clocks).
type PerClock<T> = [T; MOST_CLIP_CLOCKS];

/// Clocks as they stood at the record's epoch, from which the GPU runs them on.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Pose {
    /// Where each baked clip starts, with the flags below. 0 for none.
    pub clips: PerClock<u32>,
    pub starts: PerClock<f32>,
    pub rates: PerClock<f32>,
    pub fades: PerClock<f32>,
    pub fade_rates: PerClock<f32>,
    /// The share; and how far the clock has jumped in the tick of the record's motion, as a part of `LONGEST_JUMP`.
    pub shares_and_jumps: PerClock<[i16; 2]>,
}

impl Pose {
    pub const LOOPS: u32 = 1 << 31;
    /// The last clip of a blend, or one by itself.
    pub const ENDS_BLEND: u32 = 1 << 30;
    /// In seconds. A clock that jumps farther cuts.
    pub const LONGEST_JUMP: f32 = 0.25;

    /// One whose matrices start at this texel of the table, `stride` apart.
    pub fn in_table(address: u32, stride: u32) -> Self {
        Self { clips: [0, address, stride, 0], ..Self::zeroed() }
    }
}
