//! Skeletons, clips, playback and posing: arithmetic and nothing else.

mod animator;
mod bake;
mod blend;
mod clip;
mod clip_set;
mod crowd;
mod extent;
mod foot;
mod footsteps;
mod kernel;
mod keys;
pub mod machine;
mod playback;
mod posture;
mod retime;
mod rig;
mod roles;
mod seam;
mod share;
mod skeleton;
#[cfg(test)]
mod tests;
mod transform;
mod travel;
mod turn_bounds;

pub use animator::{Animator, MOST_CLIP_CLOCKS, Play, SampledPose, Surroundings, Tweak};
pub use bake::BakedClip;
pub use blend::Blend;
pub use clip::{Clip, ClipData, Curve, Ending, Event, Stride, Swap, find_morph, shared_morph_name};
pub use crowd::{Crowd, PoseJob, pose_many};
pub use foot::{Foot, Limb};
pub use footsteps::mark_footsteps;
pub use keys::{Channel, Ease, Interpolation, Key, Sampler, Track, value_at};
pub use playback::{LayerSpec, Progress, Stance};
pub use posture::{Aim, AimKind, Anchor, Carrier, Floor, Ground, Pin, Support, Target};
pub use rig::Rig;
pub use roles::{Finger, Humanoid, Role, Side, StatedRoles};
pub use skeleton::{Bone, BoneRagdoll, Skeleton, Spring};
pub use transform::{BoneMatrix, Transform, arc, direction, from_degrees, to_degrees, turn_of};
pub use travel::Step;

/// The name of a bone, clip, event or curve.
pub type Name = std::sync::Arc<str>;

/// Times within this many seconds count as equal.
pub const INSTANT: f64 = 1e-6;
