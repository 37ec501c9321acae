//! Animations, as looping clips.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec4;
use gltf::json::accessor::Type;
use gltf::json::animation::{self, Property};
use gltf::json::{Animation, Root};

use super::morphs::spline_keys;
use super::nodes::Scene;
use super::store::Store;
use super::{Outcome, item, known, name_or_number, within};
use crate::anim::{Channel, ClipData, Ease, Ending, Interpolation, Key, Track};
use crate::assets::import::targets::{Target, Targets};
use crate::assets::import::{channel, unique_names};

/// Every usual frame rate divides this.
const FINEST_RATE: f64 = 1200.0;

/// Keyed weights go to `targets`, and not yet to the clips.
pub fn read(root: &Root, scene: &Scene, targets: &mut Targets, store: &mut Store) -> Outcome<Vec<ClipData>> {
    let name = |(index, clip): (usize, &Animation)| name_or_number(&clip.name, index);
    let names = unique_names(&root.animations.iter().enumerate().map(name).collect::<Vec<_>>());
    let read = |(index, (animation, name))| {
        Ok(ClipData {
            name,
            ..clip((index, animation), root, scene, targets, store).map_err(within("animations", index))?
        })
    };
    root.animations.iter().zip(names).enumerate().map(read).collect()
}

fn clip(
    (number, animation): (usize, &Animation),
    root: &Root,
    scene: &Scene,
    targets: &mut Targets,
    store: &mut Store,
) -> Outcome<ClipData> {
    let (mut tracks, mut length) = (BTreeMap::new(), 0.0_f64);
    let mut add = |channel: &animation::Channel| {
        let (sampler, property) =
            (item(&animation.samplers, channel.sampler, "samplers")?, known(&channel.target.path, "path")?);
        let times = times(sampler, store)?;
        length = length.max(times[times.len() - 1]);
        let Some(bone) = scene.bone(root, channel.target.node)? else { return Ok(()) };
        if property == Property::MorphTargetWeights {
            let targets = targets.get_mut(&bone).filter(|targets| !targets.is_empty());
            return targets.map_or(Ok(()), |targets| weights(sampler, &times, (number, targets), store));
        }
        let track = tracks.entry(bone).or_insert_with(|| Track { bone, ..Track::default() });
        let (slot, kind) = match property {
            Property::Translation => (&mut track.position, Type::Vec3),
            Property::Rotation => (&mut track.rotation, Type::Vec4),
            _ => (&mut track.scale, Type::Vec3),
        };
        *slot = Some(keys(sampler, times, kind, store)?);
        Ok(())
    };
    animation
        .channels
        .iter()
        .enumerate()
        .try_for_each(|(index, channel)| add(channel).map_err(within("channels", index)))?;
    Ok(ClipData { length, ending: Ending::Loop, tracks: tracks.into_values().collect(), ..ClipData::default() })
}

fn times(sampler: &animation::Sampler, store: &mut Store) -> Outcome<Vec<f64>> {
    let (times, _) = store.numbers(sampler.input, &[Type::Scalar])?;
    store.spend(times.len())?;
    if times.is_empty() {
        return Err("it has no keys".into());
    }
    match times.windows(2).find(|pair| pair[1] < pair[0]) {
        Some(pair) => Err(format!("its keys must go in rising time, but {} follows {}", pair[1], pair[0])),
        None => Ok(times.iter().map(|&time| meant(time)).collect()),
    }
}

/// The frame's time that an `f32` was rounded from. A loop of 0.8 s would otherwise drift off the ticks.
fn meant(time: f32) -> f64 {
    let frame = (f64::from(time) * FINEST_RATE).round() / FINEST_RATE;
    if (frame as f32 - time).abs() <= f32::EPSILON * time.abs() { frame } else { time.into() }
}

/// How a sampler is interpolated, and how many values each key has.
fn interpolation(sampler: &animation::Sampler) -> Outcome<(Interpolation, usize)> {
    Ok(match known(&sampler.interpolation, "interpolation")? {
        animation::Interpolation::Step => (Interpolation::Step, 1),
        animation::Interpolation::Linear => (Interpolation::Linear, 1),
        animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
    })
}

/// Its output, which must have `each` values for each of its `keys`.
fn output(sampler: &animation::Sampler, kind: Type, keys: usize, each: usize, store: &mut Store) -> Outcome<Rc<[f32]>> {
    let (numbers, width) = store.numbers(sampler.output, &[kind])?;
    store.spend(numbers.len())?;
    match (keys as u64 * each as u64, numbers.len() / width) {
        (needed, found) if needed == found as u64 => Ok(numbers),
        (needed, found) => {
            Err(format!("its {keys} keys need {needed} values, but accessors[{}] has {found}", sampler.output))
        }
    }
}

/// Gives each of a mesh's targets its keys in a clip.
fn weights(
    sampler: &animation::Sampler,
    times: &[f64],
    (clip, targets): (usize, &mut [Target]),
    store: &mut Store,
) -> Outcome<()> {
    let ((interpolation, each), count) = (interpolation(sampler)?, targets.len());
    let numbers = output(sampler, Type::Scalar, times.len(), each * count, store)?;
    let ease = if interpolation == Interpolation::Step { Ease::Step } else { Ease::Linear };
    for (number, target) in targets.iter_mut().enumerate() {
        let part = |at: usize, part: usize| numbers[(at * each + part) * count + number];
        let key = |at: usize| Key { t: times[at], value: part(at, each / 2), ease };
        let mut keys = vec![key(0)];
        for at in 1..times.len() {
            let before = keys.len();
            match interpolation {
                Interpolation::Cubic => keys.extend(spline_keys(key(at - 1), key(at), part(at - 1, 2), part(at, 0))),
                _ => keys.push(key(at)),
            }
            store.spend(keys.len() - before)?;
        }
        target.keys.insert(clip, keys);
    }
    Ok(())
}

fn keys(sampler: &animation::Sampler, times: Vec<f64>, kind: Type, store: &mut Store) -> Outcome<Channel> {
    let (interpolation, each) = interpolation(sampler)?;
    let (numbers, width) = (output(sampler, kind, times.len(), each, store)?, kind.multiplicity());
    let value = |(index, parts): (usize, &[f32])| match *parts {
        [x, y, z] => Vec4::new(x, y, z, 0.0),
        _ if index % each == each / 2 => Vec4::from_slice(parts).normalize_or(Vec4::W),
        _ => Vec4::from_slice(parts),
    };
    Ok(channel(times, numbers.chunks(width).enumerate().map(value).collect(), interpolation))
}
