//! A clip as it is written ([`ClipData`]), and compiled for one skeleton ([`Clip`]).

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::blend::Blend;
use super::kernel::Program;
use super::keys::{Channel, Key, Track, close_loop, cut_keys, value_at};
use super::skeleton::Skeleton;
use super::transform::Transform;
use super::travel::Travel;
use super::turn_bounds::TurnBounds;
use super::{INSTANT, Name};

/// What happens when a clip reaches its length.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Ending {
    #[default]
    Hold,
    Loop,
    Next(Name),
}

impl Ending {
    pub fn loop_if(loops: bool) -> Self {
        if loops { Self::Loop } else { Self::Hold }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub t: f64,
    /// Makes the event a window that is open from `t` to then.
    pub until: Option<f64>,
    pub name: Name,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    pub name: Name,
    /// Never empty.
    pub keys: Vec<Key<f32>>,
}

/// The two kinds of number that a clip keys by name. They are faded, blended and layered alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Curve,
    Morph,
}

/// `smile`, of `smile@Teeth`: one mesh's share of a morph, which its file moves apart from the rest.
pub fn shared_morph_name(name: &str) -> Option<&str> {
    name.split_once('@').map(|(shared, _)| shared)
}

/// What `find` has for a morph under its own name, else under its shared one.
pub fn find_morph<T>(name: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
    find(name).or_else(|| find(shared_morph_name(name)?))
}

/// When a named part changes its variant. `None` is the default variant.
#[derive(Clone, Debug, PartialEq)]
pub struct Swap {
    pub part: Name,
    pub keys: Vec<(f64, Option<Name>)>,
}

/// Makes a clip's clock follow distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stride {
    /// For one cycle; above 0.
    pub metres: f32,
    /// Follows height, in place of distance over the ground.
    pub vertical: bool,
}

/// A clip as an author or an importer gives it. Times are in seconds, and rise within each list of keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClipData {
    pub name: Name,
    /// 0 for a still pose, and for a blend that takes its members' length.
    pub length: f64,
    pub ending: Ending,
    /// At most one for each bone.
    pub tracks: Vec<Track>,
    pub events: Vec<Event>,
    pub curves: Vec<Curve>,
    /// The weights of morphs, at most one list for each name.
    pub morphs: Vec<Curve>,
    pub swaps: Vec<Swap>,
    pub stride: Option<Stride>,
    /// In place of `tracks`.
    pub blend: Option<Blend>,
    /// The bone whose travel moves the entity.
    pub root_motion: Option<usize>,
}

impl ClipData {
    pub fn loops(&self) -> bool {
        self.ending == Ending::Loop
    }

    pub fn next(&self) -> Option<&str> {
        if let Ending::Next(next) = &self.ending { Some(next) } else { None }
    }

    /// Whether its keys are poses from a file, and not turns from rest that an author wrote.
    pub fn is_imported(&self) -> bool {
        self.tracks.iter().flat_map(Track::channels).any(|channel| matches!(channel, Channel::Sampled(_)))
    }

    pub fn without_tracks(&self) -> Self {
        Self {
            name: self.name.clone(),
            ending: self.ending.clone(),
            tracks: Vec::new(),
            events: self.events.clone(),
            curves: self.curves.clone(),
            morphs: self.morphs.clone(),
            swaps: self.swaps.clone(),
            blend: self.blend.clone(),
            ..*self
        }
    }

    /// The movement from `start` to `end` as a clip of its own, with none of this one's marks.
    pub fn cut(&self, start: f64, end: f64) -> Self {
        let mut tracks = self.tracks.clone();
        if self.loops() {
            close_loops(&mut tracks, self.length);
        }
        tracks.iter_mut().flat_map(Track::channels_mut).for_each(|channel| channel.cut(start, end));
        let mut morphs = self.morphs.clone();
        for Curve { keys, .. } in &mut morphs {
            if self.loops() {
                close_loop(keys, self.length);
            }
            cut_keys(keys, start, end);
        }
        Self { name: self.name.clone(), length: end - start, tracks, morphs, ..Self::default() }
    }

    /// The variant that this clip gives a part at `time`. `lapped` says that a loop has been round already, so that
    /// its last swap still holds.
    pub fn variant(&self, part: &str, time: f64, lapped: bool) -> Option<Option<&Name>> {
        let keys = &self.swaps.iter().find(|swap| &*swap.part == part)?.keys;
        let passed = &keys[..keys.partition_point(|(t, _)| *t <= time + INSTANT)];
        Some(passed.last().or(keys.last().filter(|_| lapped)).and_then(|(_, variant)| variant.as_ref()))
    }
}

fn close_loops(tracks: &mut [Track], length: f64) {
    for channel in tracks.iter_mut().flat_map(Track::channels_mut) {
        if let Channel::Keyed(keys) = channel {
            close_loop(keys, length);
        }
    }
}

/// A clip ready to play. It reads as its [`ClipData`], in which loops are closed by keys, and events and morphs are
/// in order.
#[derive(Debug)]
pub struct Clip {
    data: ClipData,
    /// The root motion, taken out of the pose.
    pub travel: Option<Travel>,
    /// What a blend mixes, in the order of its points.
    pub members: Vec<Arc<Clip>>,
    /// Compiled when it is first played: a library has many clips that a game never plays.
    program: OnceLock<Program>,
    /// Measured when it is first in a fade.
    turn_bounds: OnceLock<Vec<TurnBounds>>,
    /// A curve for each foot, found when one is first asked for.
    pub(super) footsteps: OnceLock<Vec<Vec<Key<f32>>>>,
}

impl Deref for Clip {
    type Target = ClipData;

    #[inline(always)]
    fn deref(&self) -> &ClipData {
        &self.data
    }
}

impl Clip {
    pub(super) fn compile(mut data: ClipData, skeleton: &Skeleton, members: Vec<Arc<Clip>>) -> Self {
        if data.loops() {
            close_loops(&mut data.tracks, data.length);
            data.curves.iter_mut().chain(&mut data.morphs).for_each(|curve| close_loop(&mut curve.keys, data.length));
        }
        data.morphs.sort_by(|a, b| a.name.cmp(&b.name));
        data.events.sort_by(|a, b| a.t.total_cmp(&b.t));
        let travel = data.root_motion.map(|bone| Travel::new(&data, bone, skeleton));
        Self {
            data,
            travel,
            members,
            program: OnceLock::new(),
            turn_bounds: OnceLock::new(),
            footsteps: OnceLock::new(),
        }
    }

    /// `skeleton` is the one that it was made for, or one that starts with the same bones.
    #[inline(always)]
    pub(super) fn program(&self, skeleton: &Skeleton) -> &Program {
        self.program.get_or_init(|| Program::compile(self.tracks_in_place(), skeleton))
    }

    /// `skeleton` is as for [`Self::program`].
    #[inline]
    pub(super) fn turn_bounds(&self, skeleton: &Skeleton, bone: usize) -> TurnBounds {
        let bounds = self.turn_bounds.get_or_init(|| TurnBounds::of_clip(self, skeleton));
        bounds.get(bone).copied().unwrap_or(TurnBounds::REST)
    }

    /// This clip, and those that it blends.
    pub fn with_members(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.members.iter().map(|member| &**member))
    }

    pub fn data(&self) -> &ClipData {
        &self.data
    }

    /// The tracks as they pose the skeleton: without the root motion.
    pub fn tracks_in_place(&self) -> impl Iterator<Item = &Track> {
        let root = self.travel.as_ref().map(|travel| &travel.in_place);
        self.tracks.iter().map(move |track| root.filter(|root| root.bone == track.bone).unwrap_or(track))
    }

    /// The clip that stands for this one where no entity sets a blend: itself, or a blend's first member.
    pub fn shown(&self) -> &Self {
        self.members.first().map_or(self, |first| first)
    }

    /// The bones that it keys, or that any clip of a blend does, in order.
    pub fn keyed_bones(&self) -> Vec<usize> {
        let tracks = self.members.iter().flat_map(|member| &member.tracks).chain(&self.tracks);
        let mut bones: Vec<usize> =
            tracks.filter(|track| track.channels().next().is_some()).map(|track| track.bone).collect();
        bones.sort_unstable();
        bones.dedup();
        bones
    }

    pub fn curve(&self, name: &str, time: f64) -> Option<f32> {
        self.curves.iter().find(|curve| &*curve.name == name).map(|curve| value_at(&curve.keys, time))
    }

    pub fn morph(&self, name: &str, time: f64) -> Option<f32> {
        let place = find_morph(name, |name| self.morphs.binary_search_by(|curve| (*curve.name).cmp(name)).ok())?;
        Some(value_at(&self.morphs[place].keys, time))
    }

    pub(super) fn scalar(&self, kind: Scalar, name: &str, time: f64) -> Option<f32> {
        match kind {
            Scalar::Curve => self.curve(name, time),
            Scalar::Morph => self.morph(name, time),
        }
    }

    pub(super) fn scalars(&self, kind: Scalar) -> &[Curve] {
        match kind {
            Scalar::Curve => &self.curves,
            Scalar::Morph => &self.morphs,
        }
    }

    /// Each bone's transform in its parent's frame, read straight from the keys.
    pub fn pose_at(&self, skeleton: &Skeleton, time: f64) -> Vec<Transform> {
        let mut pose: Vec<Transform> = skeleton.rest_pose().collect();
        for track in self.tracks_in_place() {
            pose[track.bone] = track.at(skeleton, time);
        }
        pose
    }
}
