//! Bounds on how a clip turns each bone. They show that most fades can never have two poses half a turn apart.

use glam::{Quat, Vec4};

use super::{Channel, Clip, Skeleton, Track, from_degrees};

/// Degrees between the angles at which a keyed turn is measured, and the most steps from one key to the next.
const STEP: f32 = 15.0;
const MOST_STEPS: f32 = 72.0;
/// Allows for the curve between two measurements: about two degrees.
const MARGIN: f32 = 0.02;

/// A box round the quaternions by which a bone turns from rest, about the model's axes.
#[derive(Clone, Copy, Debug)]
pub struct TurnBounds {
    min: Vec4,
    max: Vec4,
}

impl TurnBounds {
    pub const REST: Self = Self { min: Vec4::W, max: Vec4::W };
    const ANY: Self = Self { min: Vec4::NEG_ONE, max: Vec4::ONE };

    /// By bone. Those past the end are at rest.
    pub fn of_clip(clip: &Clip, skeleton: &Skeleton) -> Vec<Self> {
        let count = clip.keyed_bones().last().map_or(0, |last| last + 1);
        if !clip.members.is_empty() {
            let of_bone = |bone| clip.members.iter().map(|it| it.turn_bounds(skeleton, bone)).reduce(Self::union);
            return (0..count).filter_map(of_bone).collect();
        }
        let mut bounds = vec![Self::REST; count];
        for track in clip.tracks_in_place().filter(|track| track.bone < count) {
            bounds[track.bone] = Self::of_track(track, skeleton);
        }
        bounds
    }

    fn of_track(track: &Track, skeleton: &Skeleton) -> Self {
        match &track.rotation {
            None => Self::REST,
            Some(Channel::Keyed(keys)) => {
                let mut turns = vec![from_degrees(keys[0].value)];
                for (from, to) in keys.windows(2).map(|pair| (pair[0].value, pair[1].value)) {
                    let steps = ((to - from).abs().element_sum() / STEP).ceil();
                    if steps > MOST_STEPS {
                        return Self::ANY;
                    }
                    turns.extend((1..=steps as u32).map(|step| from_degrees(from.lerp(to, step as f32 / steps))));
                }
                Self::around(turns.into_iter())
            }
            Some(Channel::Sampled(sampler)) => {
                let axes = skeleton.parent_axes(track.bone).turn;
                let from_rest = (axes * skeleton.bones()[track.bone].rest.rotation).conjugate();
                let values = sampler.values.iter().enumerate().filter(|(row, _)| !sampler.is_tangent(*row));
                Self::around(values.map(|(_, value)| axes * Quat::from_vec4(*value) * from_rest))
            }
        }
    }

    /// Each turn takes the sign that is nearer to the one before.
    fn around(turns: impl Iterator<Item = Quat>) -> Self {
        let (mut bounds, mut last) = (Self { min: Vec4::MAX, max: Vec4::MIN }, Vec4::W);
        for turn in turns.map(Vec4::from) {
            last = if turn.dot(last) < 0.0 { -turn } else { turn };
            bounds = Self { min: bounds.min.min(last), max: bounds.max.max(last) };
        }
        bounds
    }

    /// It holds the mixes of the two as well.
    pub fn union(self, other: Self) -> Self {
        let is_negated = (self.min + self.max).dot(other.min + other.max) < 0.0;
        let (min, max) = if is_negated { (-other.max, -other.min) } else { (other.min, other.max) };
        Self { min: self.min.min(min), max: self.max.max(max) }
    }

    /// Whether a turn of each may be 180° apart, which is where the dot product of their quaternions is 0.
    pub fn may_oppose(self, other: Self) -> bool {
        let [a, b, c, d] = [self.min * other.min, self.min * other.max, self.max * other.min, self.max * other.max];
        a.min(b).min(c.min(d)).element_sum() < MARGIN && a.max(b).max(c.max(d)).element_sum() > -MARGIN
    }
}
