//! Takes, as looping clips.

use std::collections::BTreeMap;

use glam::Vec4;
use ufbx::{AnimCurve, AnimStack, BakeOpts, BakedAnim, BakedNode, BakedVec3, ExtrapolationMode, Scene};

use super::nodes::Bones;
use super::{Budget, Omissions, Outcome, cause, morphs, name_or_number, number, rotation, vector, within};
use crate::anim::{Channel, ClipData, Ease, Ending, Interpolation, Key, Track, Transform, value_at};
use crate::assets::import::targets::Targets;
use crate::assets::import::{channel, unique_names};

/// Curves and Euler angles become straight keys, this many a second. Those that are keyed on every frame keep theirs.
const KEYS_A_SECOND: f64 = 60.0;
/// And at most this many between two of the file's keys.
const KEYS_A_SPAN: usize = 128;
/// The property of a blend channel.
const WEIGHT: &str = "DeformPercent";

/// The keys of blend channels, by `element_id`.
type Weights = BTreeMap<u32, Vec<Key<f32>>>;

/// Keyed weights go to `targets`, and not yet to the clips.
pub fn read(
    scene: &Scene,
    bones: &Bones,
    targets: &mut Targets,
    budget: &mut Budget,
    omissions: &mut Omissions,
) -> Outcome<Vec<ClipData>> {
    // Many exporters add an empty "Take 001".
    let takes: Vec<&AnimStack> = (&scene.anim_stacks).into_iter().filter(|take| has_keys(take)).collect();
    let names: Vec<_> = takes.iter().enumerate().map(|(index, take)| name_or_number(&take.element, index)).collect();
    let mut clips = Vec::new();
    for (take, name) in takes.into_iter().zip(unique_names(&names)) {
        let (clip, weights) = clip(take, scene, bones, budget, omissions).map_err(within("take", &take.element))?;
        for (&bone, targets) in targets.iter_mut() {
            let channels = bones.nodes[bone].iter().flat_map(|node| &node.mesh).flat_map(|mesh| morphs::channels(mesh));
            for (target, (channel, _)) in targets.iter_mut().zip(channels) {
                let keys = weights.get(&channel.element.element_id);
                budget.spend::<Key<f32>>(keys.map_or(1, Vec::len))?;
                target.keys.extend(keys.map(|keys| (clips.len(), keys.clone())));
            }
        }
        clips.push(ClipData { name, ..clip });
    }
    Ok(clips)
}

fn has_keys(take: &AnimStack) -> bool {
    curves(take).any(|curve| !curve.keyframes.is_empty())
}

fn curves(take: &AnimStack) -> impl Iterator<Item = &AnimCurve> {
    let properties = take.layers.iter().flat_map(|layer| &layer.anim_props);
    properties.flat_map(|property| property.anim_value.curves.iter().flatten()).map(|curve| &**curve)
}

/// How many keys a curve can become.
fn most_keys(curve: &AnimCurve) -> usize {
    let between = |pair: &[ufbx::Keyframe]| ((pair[1].time - pair[0].time) * KEYS_A_SECOND) as usize;
    1 + curve.keyframes.windows(2).map(|pair| between(pair).clamp(1, KEYS_A_SPAN)).sum::<usize>()
}

fn clip(
    take: &AnimStack,
    scene: &Scene,
    bones: &Bones,
    budget: &mut Budget,
    omissions: &mut Omissions,
) -> Outcome<(ClipData, Weights)> {
    let mut ends = curves(take).flat_map(|curve| [&curve.pre_extrapolation, &curve.post_extrapolation]);
    if ends.any(|end| end.mode != ExtrapolationMode::Constant) {
        omissions.insert("curves don't repeat or go on past their keys; export with the animation baked".into());
    }
    // For the work, before it is done: each key that is made goes through every layer.
    for curve in curves(take) {
        budget.spend::<f32>(most_keys(curve).saturating_mul(take.layers.len()))?;
    }
    let options = BakeOpts {
        temp_allocator: budget.allocator(),
        result_allocator: budget.allocator(),
        resample_rate: KEYS_A_SECOND,
        max_keyframe_segments: KEYS_A_SPAN,
        ..BakeOpts::default()
    };
    let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(|error| cause(&error))?;
    let (start, end) = match take.time_begin < take.time_end {
        true => (take.time_begin, take.time_end),
        false => (baked.key_time_min, baked.key_time_max.max(baked.key_time_min)),
    };
    number(start).and(number(end))?;
    let mut tracks = Vec::new();
    for node in &baked.nodes {
        for bone in bones.of(node.typed_id) {
            budget
                .spend::<BakedVec3>(node.translation_keys.len() + node.rotation_keys.len() + node.scale_keys.len())?;
            tracks.push(track(node, bone, &bones.bones[bone].rest)?);
        }
    }
    tracks.retain(|track| track.channels().next().is_some());
    tracks.sort_by_key(|track| track.bone);
    let clip = ClipData { ending: Ending::Loop, ..ClipData { tracks, ..ClipData::default() }.cut(start, end) };
    Ok((clip, keyed_weights(&baked, scene, [start, end], budget, omissions)?))
}

fn track(node: &BakedNode, bone: usize, rest: &Transform) -> Outcome<Track> {
    let vectors = |keys: &[BakedVec3], rest: glam::Vec3| {
        moving(keys.iter().map(|key| Ok((key.time, vector(key.value)?.extend(0.0)))), rest.extend(0.0))
    };
    let turns = node.rotation_keys.iter().map(|key| Ok((key.time, rotation(key.value)?.into())));
    Ok(Track {
        bone,
        position: vectors(&node.translation_keys, rest.translation)?,
        rotation: moving(turns, rest.rotation.into())?,
        scale: vectors(&node.scale_keys, rest.scale)?,
    })
}

/// `None` for keys that never leave the rest pose.
fn moving(keys: impl Iterator<Item = Outcome<(f64, Vec4)>>, rest: Vec4) -> Outcome<Option<Channel>> {
    let (times, values): (Vec<f64>, Vec<Vec4>) = keys.collect::<Outcome<_>>()?;
    if !times.is_sorted() {
        return Err("its keys must go in rising time".into());
    }
    Ok(values.iter().any(|value| *value != rest).then(|| channel(times, values, Interpolation::Linear)))
}

fn keyed_weights(
    baked: &BakedAnim,
    scene: &Scene,
    [start, end]: [f64; 2],
    budget: &mut Budget,
    omissions: &mut Omissions,
) -> Outcome<Weights> {
    let mut keyed = BTreeMap::new();
    for element in &baked.elements {
        for property in element.props.iter().filter(|property| !property.keys.is_empty()) {
            budget.spend::<BakedVec3>(property.keys.len())?;
            keyed.insert((element.element_id, &*property.name), &*property.keys);
            if property.name == "Visibility" && !property.constant_value {
                omissions.insert("the animation of visibility is ignored".into());
            }
        }
    }
    let mut all = Weights::new();
    for channel in scene.blend_channels.iter().map(|channel| &channel.element) {
        // Before FBX 2011 the keys are on a property of the mesh, which drives the channel's.
        let drivers = channel.connections_dst.iter().filter(|link| link.dst_prop == WEIGHT);
        let mut sources =
            drivers.map(|link| (link.src.element_id, &*link.src_prop)).chain([(channel.element_id, WEIGHT)]);
        let keys = sources.find_map(|source| keyed.get(&source));
        budget.spend::<Key<f32>>(keys.map_or(1, |keys| keys.len()))?;
        if let Some(keys) = keys {
            all.insert(channel.element_id, weights(keys, start, end)?);
        }
    }
    Ok(all)
}

/// From `start`, which becomes time 0, to `end`.
fn weights(percentages: &[BakedVec3], start: f64, end: f64) -> Outcome<Vec<Key<f32>>> {
    let key = |t, value| Key { t, value, ease: Ease::Linear };
    let all = percentages.iter().map(|it| Ok(key(it.time - start, number(it.value.x / 100.0)?)));
    let all = all.collect::<Outcome<Vec<_>>>()?;
    let [first, last] = [0.0, end - start].map(|t| key(t, value_at(&all, t)));
    let between = all.into_iter().filter(|key| first.t < key.t && key.t < last.t);
    Ok([first].into_iter().chain(between).chain((start < end).then_some(last)).collect())
}
