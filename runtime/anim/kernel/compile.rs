//! Compiles tracks into timelines of the numbers that change, and a note for each bone of where its numbers are.

use glam::{Quat, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::timeline::{Path, Timeline};
use crate::anim::{Channel, Clip, Ease, Interpolation, Key, Sampler, Skeleton, Track};

/// Where a sampled number is kept: the constants come first, then each timeline's numbers.
pub type Slot = u32;

#[derive(Clone, Debug, Default)]
pub enum Rotation {
    #[default]
    Rest,
    Fixed(Quat),
    /// In turns, about just one axis.
    Hinge(usize, Slot),
    /// In turns.
    Euler([Slot; 3]),
    /// Euler angles about the model's axes, with what goes before and after them on an imported bone.
    Framed([Slot; 3], Box<[Quat; 2]>),
    Unit([Slot; 4]),
    Unnormalized([Slot; 4]),
}

/// What a clip does to one bone. `None` is at rest.
#[derive(Clone, Debug, Default)]
pub struct Moves {
    pub translation: Option<[Slot; 3]>,
    pub rotation: Rotation,
    pub scale: Option<[Slot; 3]>,
}

impl Moves {
    fn slots_mut(&mut self) -> impl Iterator<Item = &mut Slot> {
        let rotation: &mut [Slot] = match &mut self.rotation {
            Rotation::Rest | Rotation::Fixed(_) => &mut [],
            Rotation::Hinge(_, slot) => std::slice::from_mut(slot),
            Rotation::Euler(slots) | Rotation::Framed(slots, _) => slots,
            Rotation::Unit(slots) | Rotation::Unnormalized(slots) => slots,
        };
        self.translation.iter_mut().chain(&mut self.scale).flatten().chain(rotation)
    }
}

#[derive(Debug)]
pub struct Program {
    pub(super) constants: Vec<f32>,
    pub(super) timelines: Vec<Timeline>,
    pub(super) slots: usize,
    /// By bone. Those past the end are at rest.
    pub(super) bones: Vec<Moves>,
}

impl Program {
    #[inline(always)]
    pub(super) fn of<'a>(clip: Option<&'a Clip>, skeleton: &Skeleton) -> &'a Self {
        static REST: Program = Program { constants: Vec::new(), timelines: Vec::new(), slots: 0, bones: Vec::new() };
        clip.map_or(&REST, |clip| clip.program(skeleton))
    }

    pub fn compile<'a>(tracks: impl Iterator<Item = &'a Track>, skeleton: &Skeleton) -> Self {
        let (mut builder, mut bones) = (Builder::default(), Vec::new());
        for track in tracks {
            bones.resize(bones.len().max(track.bone + 1), Moves::default());
            bones[track.bone] = builder.track(track, skeleton);
        }
        let timelines: Vec<Timeline> =
            builder.groups.iter().map(|group| Timeline::new(group.path, &group.keys, &group.columns)).collect();
        let (mut starts, mut slots) = (Vec::new(), builder.constants.len());
        for timeline in &timelines {
            starts.push(slots);
            slots += timeline.slots();
        }
        for slot in bones.iter_mut().flat_map(Moves::slots_mut) {
            let (group, index) = builder.numbers[*slot as usize];
            *slot = (group.map_or(0, |group| starts[group]) + index) as Slot;
        }
        Self { constants: builder.constants, timelines, slots, bones }
    }
}

/// A channel with its values in the form in which they are interpolated.
struct Series {
    path: Path,
    keys: Vec<(f64, Ease)>,
    values: Vec<Vec4>,
}

impl Series {
    fn keyed(keys: &[Key<Vec3>], convert: impl Fn(Vec3) -> Vec3) -> Self {
        let values = keys.iter().map(|key| convert(key.value).extend(0.0)).collect();
        let mut keys: Vec<(f64, Ease)> = keys.iter().map(|key| (key.t, key.ease)).collect();
        // Nothing arrives at the first key, so its ease must not keep channels apart.
        keys[0].1 = Ease::Linear;
        Self { path: Path::Straight, keys, values }
    }

    fn sampled(sampler: &Sampler, linear: Path) -> Self {
        let (path, ease) = match sampler.interpolation {
            Interpolation::Step => (Path::Straight, Ease::Step),
            Interpolation::Linear => (linear, Ease::Linear),
            Interpolation::Cubic => (Path::Hermite, Ease::Linear),
        };
        Self { path, keys: sampler.times.iter().map(|&t| (t, ease)).collect(), values: sampler.values.clone() }
    }

    /// The value of one component, if it never changes.
    fn constant(&self, axis: usize) -> Option<f32> {
        let is_hermite = self.path == Path::Hermite;
        let value = self.values[usize::from(is_hermite)][axis];
        let expected = |row: usize| if is_hermite && row % 3 != 1 { 0.0 } else { value };
        self.values.iter().enumerate().all(|(row, found)| found[axis] == expected(row)).then_some(value)
    }

    fn is_constant(&self) -> bool {
        (0..4).all(|axis| self.constant(axis).is_some())
    }
}

struct Group {
    path: Path,
    keys: Vec<(f64, Ease)>,
    columns: Vec<Vec<f32>>,
}

/// While it builds, a [`Slot`] is an index into `numbers`.
#[derive(Default)]
struct Builder {
    constants: Vec<f32>,
    groups: Vec<Group>,
    by_keys: FxHashMap<(Path, Vec<(u64, Ease)>), usize>,
    /// Each number's group, or none for a constant, and its index there.
    numbers: Vec<(Option<usize>, usize)>,
}

impl Builder {
    fn track(&mut self, track: &Track, skeleton: &Skeleton) -> Moves {
        let (rest, inward) = (skeleton.bones()[track.bone].rest, skeleton.parent_axes(track.bone).inward);
        Moves {
            translation: self.vector(&track.position, rest.translation, |offset| rest.translation + inward * offset),
            rotation: self.rotation(track, skeleton),
            scale: self.vector(&track.scale, rest.scale, |factor| rest.scale * factor),
        }
    }

    fn vector(&mut self, channel: &Option<Channel>, rest: Vec3, convert: impl Fn(Vec3) -> Vec3) -> Option<[Slot; 3]> {
        let series = match channel.as_ref()? {
            Channel::Keyed(keys) => Series::keyed(keys, convert),
            Channel::Sampled(sampler) => Series::sampled(sampler, Path::Straight),
        };
        (0..3).any(|axis| series.constant(axis) != Some(rest[axis])).then(|| self.numbers(&series, [0, 1, 2]))
    }

    fn rotation(&mut self, track: &Track, skeleton: &Skeleton) -> Rotation {
        let (rest, turn) = (skeleton.bones()[track.bone].rest.rotation, skeleton.parent_axes(track.bone).turn);
        let (series, is_keyed) = match &track.rotation {
            Some(Channel::Keyed(keys)) => (Series::keyed(keys, |degrees| degrees / 360.0), true),
            Some(Channel::Sampled(sampler)) => (Series::sampled(sampler, Path::Slerp), false),
            None => return Rotation::Rest,
        };
        let used: Vec<usize> = (0..3).filter(|&axis| series.constant(axis) != Some(0.0)).collect();
        match (is_keyed, &used[..]) {
            _ if series.is_constant() => match track.at(skeleton, 0.0).rotation {
                fixed if fixed == rest => Rotation::Rest,
                fixed => Rotation::Fixed(fixed),
            },
            (true, _) if (turn, rest) != (Quat::IDENTITY, Quat::IDENTITY) => {
                Rotation::Framed(self.numbers(&series, [0, 1, 2]), Box::new([turn.conjugate(), turn * rest]))
            }
            (true, &[axis]) => Rotation::Hinge(axis, self.numbers(&series, [axis])[0]),
            (true, _) => Rotation::Euler(self.numbers(&series, [0, 1, 2])),
            _ if series.path == Path::Hermite => Rotation::Unnormalized(self.numbers(&series, [0, 1, 2, 3])),
            _ => Rotation::Unit(self.numbers(&series, [0, 1, 2, 3])),
        }
    }

    fn numbers<const N: usize>(&mut self, series: &Series, axes: [usize; N]) -> [Slot; N] {
        axes.map(|axis| {
            let number = match series.constant(axis).filter(|_| series.path != Path::Slerp) {
                Some(value) => {
                    self.constants.push(value);
                    (None, self.constants.len() - 1)
                }
                None => {
                    let group = self.group(series);
                    self.groups[group].columns.push(series.values.iter().map(|value| value[axis]).collect());
                    (Some(group), self.groups[group].columns.len() - 1)
                }
            };
            self.numbers.push(number);
            (self.numbers.len() - 1) as Slot
        })
    }

    fn group(&mut self, series: &Series) -> usize {
        let keys = series.keys.iter().map(|(t, ease)| (t.to_bits(), *ease)).collect();
        *self.by_keys.entry((series.path, keys)).or_insert_with(|| {
            self.groups.push(Group { path: series.path, keys: series.keys.clone(), columns: Vec::new() });
            self.groups.len() - 1
        })
    }
}
