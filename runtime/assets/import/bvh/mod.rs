//! BVH motion capture: a hierarchy of joints, then a row of numbers for each frame.

mod hierarchy;
mod motion;
mod words;

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::{channel, sticks, unique_names};
use crate::anim::{Bone, ClipData, Ending, Interpolation, Rig, Skeleton, Track, Transform};
use crate::assets::catalog::short_name;
use crate::assets::model::Model;
use crate::source::{Fault, composed, decode_text, with_line_feeds};
use hierarchy::{Joint, Kind};
use motion::Motion;
use words::Words;

/// A position channel is near zero within this share of the longest bone.
const NEAR_ZERO: f32 = 0.02;

pub fn read(path: &str, bytes: &[u8], warnings: &mut Vec<Fault>) -> Result<Model, Fault> {
    let text = with_line_feeds(decode_text(path, bytes)?);
    let mut words = Words::new(path, text.trim_end_matches(['\0', '\u{1a}']));
    let joints = hierarchy::read(&mut words)?;
    let motion = motion::read(&mut words, joints.iter().map(|joint| joint.channels.len()).sum(), warnings)?;

    let skeleton = stood(&joints);
    let adds = positions_add(&joints, &motion);
    let mut tracks: Vec<_> = joints.iter().enumerate().map(|(bone, joint)| track(bone, joint, &motion, adds)).collect();
    if !adds && [1, 2].into_iter().any(|up| root_is_relative(&joints, &tracks, &skeleton, &motion, up)) {
        tracks[0] = track(0, &joints[0], &motion, true);
    }
    tracks.retain(|track| track.channels().next().is_some());
    let length = motion.time(motion.frames.saturating_sub(1));
    let clip = ClipData {
        name: composed(short_name(path)).into(),
        length,
        ending: Ending::Loop,
        tracks,
        ..ClipData::default()
    };
    let geometry = sticks::figure(&skeleton, &tips(&joints));
    Ok(Model::new(Rig::new(skeleton, Vec::new(), [clip]), geometry))
}

/// From each joint to its end sites and its children. A skeleton with no size gets one, so that it shows.
fn tips(joints: &[Joint]) -> Vec<Vec<Vec3>> {
    let mut tips: Vec<Vec<Vec3>> = joints.iter().map(|joint| joint.ends.iter().take(8).copied().collect()).collect();
    joints.iter().filter_map(|joint| Some((joint.parent?, joint.offset))).for_each(|(bone, tip)| tips[bone].push(tip));
    if tips.iter().flatten().all(|tip| *tip == Vec3::ZERO) {
        tips[0].push(Vec3::Y);
    }
    tips
}

/// The rest pose, with its lowest joint or end site on y = 0. Roots are often written at the origin.
fn stood(joints: &[Joint]) -> Skeleton {
    let mut heights: Vec<f32> = Vec::new();
    for joint in joints {
        heights.push(joint.offset.y + joint.parent.map_or(0.0, |parent| heights[parent]));
    }
    let lowest_of = |(joint, height): (&Joint, f32)| height + joint.ends.iter().map(|end| end.y).fold(0.0, f32::min);
    let lowest = joints.iter().zip(heights).map(lowest_of).fold(f32::INFINITY, f32::min);
    let names = unique_names(&joints.iter().map(|joint| joint.name.clone()).collect::<Vec<_>>());
    let bone = |(joint, name): (&Joint, _)| {
        let lift = if joint.parent.is_none() { -lowest } else { 0.0 };
        Bone::new(name, joint.parent, Transform::at(joint.offset + lift * Vec3::Y))
    };
    Skeleton::new(joints.iter().zip(names).map(bone), Affine3A::IDENTITY)
}

/// Most exporters write a joint's whole position. Some write how far it is from its offset, and then the joints
/// below the root have nothing but zeros.
fn positions_add(joints: &[Joint], motion: &Motion) -> bool {
    let below_root = || joints.iter().filter(|joint| joint.parent.is_some());
    let longest = below_root().map(|joint| joint.offset.length()).fold(0.0, f32::max);
    let channels = below_root().flat_map(|joint| &joint.channels).filter(|channel| channel.kind == Kind::Position);
    let mut values = channels.flat_map(|channel| motion.rows().map(|row| row[channel.column])).peekable();
    values.peek().is_some() && values.all(|value| value.abs() <= NEAR_ZERO * longest)
}

/// Whether the root's offset is about its height, and its positions as they stand sink the figure by that much.
/// `up` is the axis to try: MakeHuman writes such files with +Z up.
fn root_is_relative(joints: &[Joint], tracks: &[Track], skeleton: &Skeleton, motion: &Motion, up: usize) -> bool {
    let lowest = |matrices: &[Affine3A]| {
        let ends = joints.iter().zip(matrices).flat_map(|(joint, matrix)| {
            joint.ends.iter().take(8).chain([&Vec3::ZERO]).map(move |&end| matrix.transform_point3(end)[up])
        });
        ends.fold(f32::INFINITY, f32::min)
    };
    let (height, rest) = (joints[0].offset[up], skeleton.rest_matrices());
    let is_about_height = |length: f32| (length - height).abs() < 0.5 * height;
    let is_moved = joints[0].channels.iter().any(|channel| channel.kind == Kind::Position && channel.axis == up);
    if !is_moved || motion.frames == 0 || !is_about_height(rest[0].translation[up] - lowest(rest)) {
        return false;
    }
    let depth_in = |frame: usize| {
        let mut matrices: Vec<Affine3A> = Vec::new();
        for (joint, track) in joints.iter().zip(tracks) {
            let above = joint.parent.map_or(Affine3A::IDENTITY, |parent| matrices[parent]);
            matrices.push(above * track.at(skeleton, motion.time(frame)).affine());
        }
        -lowest(&matrices)
    };
    let mut depths: Vec<f32> = (0..motion.frames).step_by(motion.frames.div_ceil(32)).map(depth_in).collect();
    depths.sort_by(f32::total_cmp);
    // Where +Y is up, a walk may pass any z, so only one that keeps to the depth throughout counts there.
    let judged = if up == 1 { &depths[depths.len() / 2..][..1] } else { &depths };
    judged.iter().all(|&depth| is_about_height(depth))
}

fn track(bone: usize, joint: &Joint, motion: &Motion, adds: bool) -> Track {
    let of_kind = |kind: Kind| joint.channels.iter().filter(move |channel| channel.kind == kind);
    let sampled = |value: &dyn Fn(&[f32]) -> Vec4| {
        let times = (0..motion.frames).map(|frame| motion.time(frame)).collect();
        channel(times, motion.rows().map(value).collect(), Interpolation::Linear)
    };
    let vector = |row: &[f32], kind: Kind, mut vector: Vec3, origin: Vec3| {
        of_kind(kind).for_each(|channel| vector[channel.axis] = origin[channel.axis] + row[channel.column]);
        vector.extend(0.0)
    };
    let rotation = |row: &[f32]| {
        let turn = |axis: usize, degrees: f32| Quat::from_axis_angle(Vec3::AXES[axis], (degrees % 360.0).to_radians());
        of_kind(Kind::Rotation)
            .map(|channel| turn(channel.axis, row[channel.column]))
            .product::<Quat>()
            .normalize()
            .into()
    };
    let has = |kind: Kind| motion.frames > 0 && of_kind(kind).next().is_some();
    // A root at rest has been stood on the floor, so the clip must always say where it is.
    let is_placed = has(Kind::Position) || joint.parent.is_none() && motion.frames > 0;
    let origin = if adds { joint.offset } else { Vec3::ZERO };
    Track {
        bone,
        position: is_placed.then(|| sampled(&|row| vector(row, Kind::Position, joint.offset, origin))),
        rotation: has(Kind::Rotation).then(|| sampled(&rotation)),
        scale: has(Kind::Scale).then(|| sampled(&|row| vector(row, Kind::Scale, Vec3::ONE, Vec3::ZERO))),
    }
}
