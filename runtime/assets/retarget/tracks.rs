//! A source clip's tracks, rewritten for the own bones.
//!
//! Movement is compared as turns and offsets from rest, about the model's axes, so the bones' own axes don't matter.
//! A channel that comes from one source channel keeps that one's keys and eases; only the others are resampled.

use glam::{Mat3A, Quat, Vec3, Vec4};

use super::pairing::{Follows, Pairing};
use super::resample::{Quantity, resample};
use crate::anim::{Channel, Key, Sampler, Skeleton, Track};

/// With a place for each bone.
pub fn by_bone<'a>(tracks: impl IntoIterator<Item = &'a Track>, skeleton: &Skeleton) -> Vec<Option<&'a Track>> {
    let mut places = vec![None; skeleton.len()];
    tracks.into_iter().for_each(|track| places[track.bone] = Some(track));
    places
}

/// Those that have a channel.
pub fn keyed(mut tracks: Vec<Track>) -> Vec<Track> {
    tracks.retain(|track| track.channels().next().is_some());
    tracks
}

/// A track for each own bone. `source` gives the tracks that it follows, [`by_bone`].
pub fn retarget<'a>(
    pairing: &'a Pairing,
    source: impl Fn(usize) -> &'a [Option<&'a Track>],
    length: f64,
) -> Vec<Track> {
    let track = |bone: usize| {
        let (link, follows) = (Link::new(bone, pairing, source(bone), length)?, pairing.follows[bone]);
        let is_whole = follows == Follows::Wholly;
        Some(Track {
            bone,
            position: (is_whole || link.has_written_offsets()).then(|| link.position()).flatten(),
            rotation: (follows != Follows::Baked).then(|| link.rotation()).flatten(),
            scale: (is_whole || link.has_meant_scales()).then(|| link.scale()).flatten(),
        })
    };
    (0..pairing.own.len()).map(|bone| track(bone).unwrap_or(Track { bone, ..Track::default() })).collect()
}

/// A bone's rotation in its parent's frame, as a turn from rest about the model's axes.
pub fn turn_from_rest(skeleton: &Skeleton, bone: usize, rotation: Quat) -> Quat {
    let axes = skeleton.parent_axes(bone).turn;
    axes * rotation * skeleton.bones()[bone].rest.rotation.conjugate() * axes.conjugate()
}

/// One own bone, and the source's tracks on the way from its leader's partner to its own.
struct Link<'a> {
    pairing: &'a Pairing<'a>,
    bone: usize,
    partner: usize,
    length: f64,
    /// From the leader's partner up to where the two branches meet. Empty when the rigs branch alike.
    up: Vec<&'a Track>,
    /// From there down to the partner.
    down: Vec<&'a Track>,
    /// Whether the partner hangs below the leader's partner, or there is no leader.
    is_direct: bool,
    /// Undoes the leader's alignment.
    unalign: Quat,
}

impl<'a> Link<'a> {
    fn new(bone: usize, pairing: &'a Pairing, tracks: &[Option<&'a Track>], length: f64) -> Option<Self> {
        let (partner, leader) = (pairing.partners[bone]?, pairing.leaders[bone]);
        let (mut above, mut below) = (leader.and_then(|leader| pairing.partners[leader]), Some(partner));
        let (mut up, mut down, mut is_direct) = (Vec::new(), Vec::new(), true);
        // Parents come first, so the later of two bones is never above the other.
        while let Some(later) = above.max(below).filter(|_| above != below) {
            let parent = pairing.source.bones()[later].parent;
            if above > below {
                up.extend(tracks[later]);
                (above, is_direct) = (parent, false);
            } else {
                down.extend(tracks[later]);
                below = parent;
            }
        }
        down.reverse();
        let unalign = leader.map_or(Quat::IDENTITY, |leader| pairing.alignments[leader].conjugate());
        Some(Self { pairing, bone, partner, length, up, down, is_direct, unalign })
    }

    fn has_written_offsets(&self) -> bool {
        let is_written = |track: &&Track| matches!(track.position, Some(Channel::Keyed(_)));
        self.pairing.leaders[self.bone].is_some() && self.down.iter().any(is_written)
    }

    /// Whether they are written, or grow or shrink the bone evenly, unlike a rig's stretching limbs.
    fn has_meant_scales(&self) -> bool {
        channels(&self.down, |track| &track.scale).into_iter().any(|(bone, channel)| {
            let Channel::Sampled(sampler) = channel else { return true };
            let rest = self.pairing.source.bones()[bone].rest.scale;
            let factors = || sampler.times.iter().map(|&time| sampler.vector_at(time) / rest);
            factors().any(|factor| (factor.x - 1.0).abs() > 0.01)
                && factors().all(|factor| factor.max_element() - factor.min_element() < 0.01)
        })
    }

    fn turn(&self, bone: usize, rotation: Quat) -> Quat {
        turn_from_rest(self.pairing.source, bone, rotation)
    }

    fn turn_at(&self, track: &Track, time: f64) -> Quat {
        self.turn(track.bone, track.at(self.pairing.source, time).rotation)
    }

    fn rotation(&self) -> Option<Channel> {
        let (own, alignment) = (self.pairing.own, self.pairing.alignments[self.bone]);
        let local = |turn: Quat| -> Vec4 {
            let within = own.parent_axes(self.bone).turn_within(self.unalign * turn * alignment);
            (within * own.bones()[self.bone].rest.rotation).into()
        };
        let is_none = |turn: Quat| turn.xyz().length() < 1e-6;
        let rising = self.up.iter().any(|track| track.rotation.is_some());
        match channels(&self.down, |track| &track.rotation)[..] {
            [] if !rising && is_none(self.unalign * alignment) => return None,
            [(_, keyed @ Channel::Keyed(_))] if !rising && is_none(self.unalign) && is_none(alignment) => {
                return Some(keyed.clone());
            }
            [(bone, Channel::Sampled(sampler))] if !rising => {
                return Some(mapped(sampler, |value, _| local(self.turn(bone, Quat::from_vec4(value)))));
            }
            _ => {}
        }
        let inputs: Vec<_> = self.up.iter().chain(&self.down).filter_map(|track| track.rotation.as_ref()).collect();
        Some(resample(&inputs, self.length, Quantity::Rotation, |time| {
            let undone = self.up.iter().map(|track| self.turn_at(track, time).conjugate());
            local(undone.chain(self.down.iter().map(|track| self.turn_at(track, time))).product()).normalize()
        }))
    }

    /// From a source bone's parent's frame to the model's axes.
    fn outward(&self, bone: usize) -> Mat3A {
        self.pairing.source.parent_rest(bone).matrix3
    }

    fn position(&self) -> Option<Channel> {
        let Pairing { own, source, ratio, .. } = *self.pairing;
        let lift = self.pairing.lift.filter(|(hips, _)| *hips == self.bone).map(|(_, lift)| lift * Vec3::Y);
        let offset = |theirs: Vec3| self.unalign * (theirs * ratio + lift.unwrap_or_default());
        let (rest, inward) = (own.bones()[self.bone].rest.translation, own.parent_axes(self.bone).inward);
        let local = |theirs: Vec3| (rest + inward * offset(theirs)).extend(0.0);

        // An offset from some other parent would tear the limb off this one.
        let path = if self.is_direct { &self.down[..] } else { &[] };
        let moved = channels(path, |track| &track.position);
        // A bone with no leader goes wherever its partner is carried. Any other stays on its leader.
        let is_free = self.pairing.leaders[self.bone].is_none();
        let lowest = if is_free { self.partner } else { moved.last().map_or(0, |(bone, _)| *bone) };
        let above = || path.iter().filter(|track| track.bone < lowest);
        let mut inputs: Vec<_> = above().flat_map(|track| [&track.rotation, &track.scale]).flatten().collect();
        match moved[..] {
            [] if inputs.is_empty() && lift.is_none() => return None,
            [(_, Channel::Keyed(keys))] if inputs.is_empty() => return Some(mapped_keys(keys, offset)),
            [(bone, Channel::Sampled(sampler))] if inputs.is_empty() => {
                let (outward, origin) = (self.outward(bone), source.bones()[bone].rest.translation);
                return Some(mapped(sampler, |value, is_tangent| match is_tangent {
                    true => (inward * (self.unalign * (outward * value.truncate() * ratio))).extend(0.0),
                    false => local(outward * (value.truncate() - origin)),
                }));
            }
            _ => inputs.extend(moved.iter().map(|(_, channel)| *channel)),
        }
        let slack = Quantity::Vector(2e-4 * inward.x_axis.length());
        Some(resample(&inputs, self.length, slack, |time| {
            local(if is_free { self.carried(time) } else { self.pushed(path, time) })
        }))
    }

    /// How far the partner's joint is from its place at rest.
    fn carried(&self, time: f64) -> Vec3 {
        let (source, rest) = (self.pairing.source, self.pairing.source.rest_matrices());
        let joint = Vec3::from(rest[self.partner].translation);
        let moved = |point: Vec3, track: &&Track| {
            let posed = source.parent_rest(track.bone) * track.at(source, time).affine();
            posed.transform_point3(source.axes(track.bone).inward * (point - Vec3::from(rest[track.bone].translation)))
        };
        self.down.iter().rev().fold(joint, moved) - joint
    }

    /// The sum of the offsets along `path`, each turned by the bones above it.
    fn pushed(&self, path: &[&Track], time: f64) -> Vec3 {
        let (source, mut turn, mut sum) = (self.pairing.source, Quat::IDENTITY, Vec3::ZERO);
        for track in path {
            let posed = track.at(source, time);
            sum +=
                turn * (self.outward(track.bone) * (posed.translation - source.bones()[track.bone].rest.translation));
            turn *= self.turn(track.bone, posed.rotation);
        }
        sum
    }

    fn scale(&self) -> Option<Channel> {
        let Pairing { own, source, .. } = *self.pairing;
        // Each own axis takes the factor of the source's axis that lies along it.
        let on_own_axes = |bone: usize, factors: Vec3| {
            let axes =
                source.axes(bone).turn.conjugate() * self.pairing.alignments[self.bone] * own.axes(self.bone).turn;
            Vec3::from(Vec3::AXES.map(|axis| ((axes * axis) * (axes * axis)).dot(factors)))
        };
        let factors = |bone: usize, scale: Vec3| {
            let rest = source.bones()[bone].rest.scale;
            on_own_axes(bone, Vec3::select(rest.abs().cmpgt(Vec3::splat(1e-9)), scale / rest, scale))
        };
        let rest = own.bones()[self.bone].rest.scale;
        let scaled = channels(&self.down, |track| &track.scale);
        Some(match scaled[..] {
            [] => return None,
            [(bone, Channel::Keyed(keys))] => mapped_keys(keys, |value| on_own_axes(bone, value)),
            [(bone, Channel::Sampled(sampler))] => {
                mapped(sampler, |value, _| (rest * factors(bone, value.truncate())).extend(0.0))
            }
            _ => {
                let inputs: Vec<_> = scaled.iter().map(|(_, channel)| *channel).collect();
                resample(&inputs, self.length, Quantity::Vector(2e-4 * rest.length()), |time| {
                    let each = self.down.iter().map(|track| factors(track.bone, track.at(source, time).scale));
                    (rest * each.product::<Vec3>()).extend(0.0)
                })
            }
        })
    }
}

/// One channel of each track that has it, with its bone.
fn channels<'a>(tracks: &[&'a Track], channel: fn(&Track) -> &Option<Channel>) -> Vec<(usize, &'a Channel)> {
    tracks.iter().filter_map(|track| Some((track.bone, channel(track).as_ref()?))).collect()
}

fn mapped_keys(keys: &[Key<Vec3>], change: impl Fn(Vec3) -> Vec3) -> Channel {
    Channel::Keyed(keys.iter().map(|key| Key { value: change(key.value), ..*key }).collect())
}

/// `change` is told whether it has a tangent.
fn mapped(sampler: &Sampler, change: impl Fn(Vec4, bool) -> Vec4) -> Channel {
    let values = sampler.values.iter().enumerate().map(|(index, value)| change(*value, sampler.is_tangent(index)));
    Channel::Sampled(Sampler { times: sampler.times.clone(), values: values.collect(), ..*sampler })
}
