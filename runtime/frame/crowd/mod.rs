//! The crowd: characters that only play, fade and blend clips, and props by the thousand, in a world that has many.
//!
//! A frame does nothing for each of them. A member is a [`Record`] that stays on the GPU, which runs its clocks on and
//! poses it from baked clips. The record is written again only when its entity or animator has been changed.
//!
//! - `members/` finds what has changed, and who belongs.
//! - `pages.rs` holds them, 64 to a page, with the bounds by which a page is culled.
//! - `looks.rs` holds what members share, and `clips.rs` their clips and clocks.
//! - `groups.rs` sorts those in view by what is drawn for them.

mod clips;
mod groups;
mod looks;
mod members;
mod pages;

use std::sync::Arc;

pub use groups::{Group, Groups};
pub(super) use members::Members;

use super::{Motion, Record};
use crate::anim::BoneMatrix;

/// What a frame holds of the crowd.
#[derive(Clone, Debug)]
pub struct Crowd {
    pub records: Arc<Records>,
    /// Laid out as `joints.wgsl` reads them, with an id that changes when they do.
    pub clips: (u64, Arc<Vec<[f32; 4]>>),
    /// The parents that members hang on. The first stands for the world.
    pub anchors: Vec<(BoneMatrix, Motion)>,
    /// The same from frame to frame, until a member or the camera moves.
    pub groups: Arc<Groups>,
}

/// The builder changes these in place, unless an earlier frame still holds them.
#[derive(Clone, Debug, Default)]
pub struct Records {
    /// Shared by all the versions of one crowd.
    pub id: u64,
    /// The number of the frame in which the latest was written.
    pub version: u32,
    pub all: Vec<Record>,
    /// For each, the version in which it was written.
    pub written: Vec<u32>,
}
