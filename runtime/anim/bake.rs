//! A clip as whole poses at shared times, so close together that straight lines between them follow any curve.
//! It is the form in which the GPU plays clips.

use glam::Affine3A;

use super::{Clip, INSTANT, Skeleton, Transform};

/// The most that a line may stray from the clip: in radians, and as a share of the skeleton's size.
const TOLERANCE: f32 = 4e-4;
/// No stretch is halved below this many seconds.
const SHORTEST: f64 = 5e-4;

pub struct BakedClip {
    /// From 0 to the clip's length. Where the pose jumps, a time comes twice.
    pub times: Vec<f64>,
    /// For each time, each bone's transform in its parent's frame.
    pub poses: Vec<Vec<Transform>>,
}

struct Baker<'a> {
    skeleton: &'a Skeleton,
    clip: &'a Clip,
    size: f32,
    most_keys: usize,
    baked: BakedClip,
}

impl BakedClip {
    /// A `clip` of `None` is the rest pose. Gives up at more than `most_keys` poses.
    pub fn new(skeleton: &Skeleton, clip: Option<&Clip>, most_keys: usize) -> Option<Self> {
        let Some(clip) = clip else {
            return Some(Self { times: vec![0.0], poses: vec![skeleton.rest_pose().collect()] });
        };
        let keyed = clip.tracks_in_place().flat_map(|track| track.channels()).flat_map(|channel| channel.times());
        let mut knots: Vec<f64> = keyed.filter(|&time| time > 0.0 && time < clip.length).collect();
        knots.extend([0.0, clip.length]);
        knots.sort_by(f64::total_cmp);
        knots.dedup_by(|later, earlier| *later - *earlier < INSTANT);

        let size = skeleton.rest_matrices().iter().map(|rest| rest.translation.length()).fold(1e-3, f32::max);
        let baked = Self { times: vec![0.0], poses: vec![clip.pose_at(skeleton, 0.0)] };
        let mut baker = Baker { skeleton, clip, size, most_keys, baked };
        for pair in knots.windows(2) {
            let (start, end) = (pair[0], pair[1]);
            let at_end = clip.pose_at(skeleton, end);
            let before_end = clip.pose_at(skeleton, (end - 3.0 * INSTANT).max(start));
            if baker.are_alike(&before_end, &at_end) {
                baker.reach(end, at_end)?;
            } else {
                baker.reach(end, before_end)?;
                baker.push(end, at_end)?;
            }
        }
        Some(baker.baked)
    }
}

impl Baker<'_> {
    /// Adds a key, and as many before it as the curve from the last one needs.
    fn reach(&mut self, end: f64, pose: Vec<Transform>) -> Option<()> {
        let (start, from) = (*self.baked.times.last()?, self.baked.poses.last()?);
        let exact = |part: f32| self.clip.pose_at(self.skeleton, start + (end - start) * f64::from(part));
        // An ease that is alike at both ends crosses the line in the middle.
        let follows = |part: f32| self.are_alike(&straight_between(from, &pose, part), &exact(part));
        if end - start > SHORTEST && ![0.5, 0.21, 0.79].into_iter().all(follows) {
            let middle = exact(0.5);
            self.reach(start.midpoint(end), middle)?;
            return self.reach(end, pose);
        }
        self.push(end, pose)
    }

    fn push(&mut self, time: f64, pose: Vec<Transform>) -> Option<()> {
        self.baked.times.push(time);
        self.baked.poses.push(pose);
        (self.baked.times.len() <= self.most_keys).then_some(())
    }

    /// In the model's space, where errors add up along a limb.
    fn are_alike(&self, a: &[Transform], b: &[Transform]) -> bool {
        let is_near = |(a, b): (&Affine3A, &Affine3A)| {
            let scale = (0..3).map(|axis| b.matrix3.col(axis).length()).fold(0.0, f32::max);
            a.matrix3.abs_diff_eq(b.matrix3, TOLERANCE * scale)
                && a.translation.abs_diff_eq(b.translation, TOLERANCE * self.size)
        };
        self.skeleton.matrices(a).iter().zip(&self.skeleton.matrices(b)).all(is_near)
    }
}

fn straight_between(from: &[Transform], to: &[Transform], part: f32) -> Vec<Transform> {
    let between = |(from, to): (&Transform, &Transform)| Transform {
        translation: from.translation.lerp(to.translation, part),
        rotation: from.rotation.lerp(to.rotation, part),
        scale: from.scale.lerp(to.scale, part),
    };
    from.iter().zip(to).map(between).collect()
}
