//! The crowd's baked clips, and the clocks by which each member plays them.

use std::sync::{Arc, Weak};

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;

use crate::anim::{Animator, BakedClip, BoneMatrix, Clip, Rig, Skeleton};
use crate::assets::fresh_id;
use crate::frame::Pose;

/// 32 MiB in all, which fits a texture of every adapter. What plays any more is posed by the processor.
const MOST_TEXELS: usize = 1 << 21;
const MOST_TEXELS_OF_A_CLIP: usize = MOST_TEXELS / 8;
/// Faster clocks would lose their precision in an `f32`.
const FASTEST: f64 = 16.0;
const FASTEST_FADE: f64 = 1000.0;

/// Seconds of game time.
#[derive(Clone, Copy)]
pub struct Times {
    /// Since the epoch for which a pose is being written.
    pub elapsed: f64,
    /// The tick before, since the epoch of the pose that it replaces.
    pub elapsed_before: f64,
    pub dt: f64,
}

struct Entry {
    /// While it lives, so do the skeleton and the clip whose addresses are the key.
    rig: Weak<Rig>,
    /// `None` for a clip that the GPU can't play.
    address: Option<u32>,
}

pub struct Clips {
    id: u64,
    texels: Arc<Vec<[f32; 4]>>,
    entries: FxHashMap<(usize, usize), Entry>,
    has_waste: bool,
    has_overflowed: bool,
}

impl Default for Clips {
    fn default() -> Self {
        // No clip has the address 0.
        let texels = Arc::new(vec![[0.0; 4]]);
        Self { id: fresh_id(), texels, entries: FxHashMap::default(), has_waste: false, has_overflowed: false }
    }
}

impl Clips {
    pub fn shared(&self) -> (u64, Arc<Vec<[f32; 4]>>) {
        (self.id, self.texels.clone())
    }

    /// Whether there is no room left, and starting afresh would make some.
    pub fn is_full_of_waste(&self) -> bool {
        self.has_overflowed && (self.has_waste || self.entries.values().any(|entry| entry.rig.strong_count() == 0))
    }

    /// `None` if the processor has to pose it. Its clocks' jumps are from `before`.
    pub fn pose(&mut self, animator: &Animator, times: Times, before: Option<&Pose>) -> Option<Pose> {
        let mut pose = Pose::zeroed();
        for (lane, clock) in animator.clip_clocks()?.iter().enumerate() {
            if clock.rate.abs() > FASTEST || clock.clip.is_some_and(|clip| !clip.swaps.is_empty()) {
                return None;
            }
            let length = clock.clip.map_or(0.0, |clip| clip.length);
            let loops = clock.loops && length > 0.0;
            let start = clock.seconds - clock.rate * times.elapsed;
            pose.clips[lane] = self.address(animator.rig(), clock.clip)? | if loops { Pose::LOOPS } else { 0 };
            pose.starts[lane] = if loops { less_whole_laps(start, length) } else { start } as f32;
            pose.rates[lane] = clock.rate as f32;
            if let Some((weight, rate)) = clock.fade.map(|(weight, rate)| (weight, rate.min(FASTEST_FADE))) {
                pose.clips[lane] |= Pose::ENDS_BLEND;
                (pose.fades[lane], pose.fade_rates[lane]) =
                    ((f64::from(weight) - rate * times.elapsed) as f32, rate as f32);
            }

            // A stride, a seek or a new speed has moved it otherwise than its rate says.
            let jump = before.filter(|before| before.clips[lane] == pose.clips[lane]).map_or(0.0, |before| {
                let then = f64::from(before.starts[lane]) + f64::from(before.rates[lane]) * times.elapsed_before;
                let jump = clock.seconds - clock.rate * times.dt - if loops { then } else { then.clamp(0.0, length) };
                (if loops { less_whole_laps(jump, length) } else { jump }) as f32 / Pose::LONGEST_JUMP
            });
            let jump = if jump.abs() <= 1.0 { jump } else { 0.0 };
            pose.shares_and_jumps[lane] = [clock.share, jump].map(|part| (part * f32::from(i16::MAX)) as i16);
        }
        Some(pose)
    }

    fn address(&mut self, rig: &Arc<Rig>, clip: Option<&Clip>) -> Option<u32> {
        let key = (Arc::as_ptr(&rig.skeleton).addr(), clip.map_or(0, |clip| std::ptr::from_ref(clip).addr()));
        match self.entries.get(&key) {
            Some(entry) if entry.rig.strong_count() > 0 => return entry.address,
            dead => self.has_waste |= dead.is_some(),
        }
        let address = self.add(&rig.skeleton, clip);
        self.entries.insert(key, Entry { rig: Arc::downgrade(rig), address });
        address
    }

    /// A header, the skeleton's base, the times, and then each key's bones: rotation, translation and parent, scale.
    fn add(&mut self, skeleton: &Skeleton, clip: Option<&Clip>) -> Option<u32> {
        let bones = skeleton.bones();
        let BakedClip { times, poses } = BakedClip::new(skeleton, clip, MOST_TEXELS_OF_A_CLIP / (3 * bones.len() + 1))?;
        // Which side of a triangle is drawn is chosen once, at rest.
        let is_mirror = |scale: glam::Vec3| scale.element_product() < 0.0;
        let mut posed = poses.iter().flat_map(|pose| pose.iter().zip(bones));
        if posed.any(|(posed, bone)| is_mirror(posed.scale * bone.stretch) != is_mirror(bone.rest.scale)) {
            return None;
        } else if self.texels.len() + 4 + times.len() * (3 * bones.len() + 1) > MOST_TEXELS {
            self.has_overflowed = true;
            return None;
        }
        let (address, texels) = (self.texels.len() as u32, Arc::make_mut(&mut self.texels));
        texels.push([times.len() as f32, bones.len() as f32, times[times.len() - 1] as f32, 0.0]);
        texels.extend(BoneMatrix::from(skeleton.base()).0);
        texels.extend(times.iter().map(|&time| [time as f32, 0.0, 0.0, 0.0]));
        for (posed, bone) in poses.iter().flat_map(|pose| pose.iter().zip(bones)) {
            let parent = bone.parent.map_or(-1.0, |parent| parent as f32);
            let scale = posed.scale * bone.stretch;
            texels.extend(
                [posed.rotation.into(), posed.translation.extend(parent), scale.extend(0.0)].map(<[f32; 4]>::from),
            );
        }
        self.id = fresh_id();
        Some(address)
    }
}

/// Within half a lap of 0. A cast is much quicker than `round` or `%`, which are calls on most processors.
fn less_whole_laps(seconds: f64, length: f64) -> f64 {
    let laps = seconds / length;
    seconds - (laps + 0.5f64.copysign(laps)) as i64 as f64 * length
}
