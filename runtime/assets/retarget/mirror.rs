//! `"mirror": true`: a clip with its sides swapped.
//!
//! The clip is played on the skeleton's mirror image, and each bone follows its counterpart there.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::pairing::Pairing;
use super::tracks;
use crate::anim::{Channel, ClipData, Name, Rig, Skeleton};
use crate::assets::humanoid::anatomy::{Anatomy, best};
use crate::assets::humanoid::names::on_other_side;
use crate::assets::humanoid::stance::{Floor, Stance};

pub fn mirror(clip: &mut ClipData, rig: &Rig) {
    let skeleton = &*rig.skeleton;
    let stance = rig.humanoid.as_deref().map(|humanoid| Stance::new(rig, humanoid, None, Floor::AtRest));
    let flip = Vec3::ONE - 2.0 * stance.as_ref().map_or(Vec3::X, |stance| stance.across.abs());
    let image = Skeleton::new(skeleton.bones().iter().cloned(), Affine3A::from_scale(flip) * skeleton.base());
    let mut pairing = Pairing::plain(skeleton, &image, counterparts(rig, flip));

    // Written keys are turns from rest. Imported ones are poses, which an uneven rest pose must not skew.
    if let Some(stance) = stance.filter(|_| clip.is_imported()) {
        let sideways = Mat3::from_diagonal(Vec3::new(-1.0, 1.0, 1.0));
        let reflected = |frame: Quat| Quat::from_mat3(&(Mat3::from_diagonal(flip) * Mat3::from_quat(frame) * sideways));
        for (bone, other) in pairing.paired().filter(|(bone, _)| stance.is_on_body[*bone]).collect::<Vec<_>>() {
            let alignment = (reflected(stance.frames[other]) * stance.frames[bone].conjugate()).normalize();
            pairing.alignments[bone] = if alignment.xyz().length() < 2e-3 { Quat::IDENTITY } else { alignment };
        }
    }
    for track in &mut clip.tracks {
        for (channel, signs) in [(&mut track.position, flip), (&mut track.rotation, -flip)] {
            if let Some(Channel::Keyed(keys)) = channel {
                keys.iter_mut().for_each(|key| key.value *= signs);
            }
        }
    }
    let source = tracks::by_bone(&clip.tracks, skeleton);
    clip.tracks = tracks::keyed(tracks::retarget(&pairing, |_| &source, clip.length));

    let of_other_foot = |name: &Name| {
        let foot = rig.feet.iter().find(|foot| foot.curve.as_ref() == Some(name))?;
        rig.feet.iter().find(|other| Some(other.bone) == pairing.partners[foot.bone])?.curve.clone()
    };
    let swap = |name: &mut Name| *name = on_other_side(name).map_or(name.clone(), Name::from);
    for curve in &mut clip.curves {
        match of_other_foot(&curve.name) {
            Some(name) => curve.name = name,
            None => swap(&mut curve.name),
        }
    }
    clip.events.iter_mut().for_each(|event| swap(&mut event.name));
    clip.morphs.iter_mut().for_each(|morph| swap(&mut morph.name));
    for swapped in &mut clip.swaps {
        swap(&mut swapped.part);
        swapped.keys.iter_mut().filter_map(|(_, variant)| variant.as_mut()).for_each(swap);
    }
}

/// For each bone, its twin on the other side, by role, name or place. A bone with no twin is its own, unless it hangs
/// on one that has.
fn counterparts(rig: &Rig, flip: Vec3) -> Vec<Option<usize>> {
    let body = Anatomy::new(&rig.skeleton, None, rig.skeleton.rest_matrices());
    let mut twins = vec![None; body.joints.len()];
    let pair = |twins: &mut [Option<usize>], a: usize, b: usize| {
        if twins[a].is_none() && twins[b].is_none() {
            (twins[a], twins[b]) = (Some(b), Some(a));
        }
    };
    let by_role =
        rig.humanoid.iter().flat_map(|it| it.iter().filter_map(|(role, bone)| Some((bone, it.bone(role.mirrored())?))));
    let by_name = rig
        .skeleton
        .names()
        .enumerate()
        .filter_map(|(bone, name)| Some((bone, rig.skeleton.find(&on_other_side(name)?)?)));
    by_role.chain(by_name).for_each(|(a, b)| pair(&mut twins, a, b));

    // A branch is known by the middle of its joints, since two may start in one place.
    let mut sums: Vec<_> = body.joints.iter().map(|joint| joint.extend(1.0)).collect();
    for (bone, parent) in body.bones().rev().filter_map(|bone| Some((bone, body.parent(bone)?))) {
        sums[parent] = sums[parent] + sums[bone];
        if let Some(other) = twins[bone].filter(|&twin| twin != bone).and_then(|twin| body.parent(twin)) {
            pair(&mut twins, parent, other);
        }
    }
    let place =
        |bone: usize| sums[bone].truncate() / sums[bone].w - body.parent(bone).map_or(Vec3::ZERO, |it| body.joints[it]);
    for bone in body.bones() {
        let (parent, wanted) = (body.parent(bone), place(bone) * flip);
        let other_parent = parent.and_then(|parent| twins[parent]);
        let is_central = other_parent == parent;
        let is_free = |&other: &usize| {
            twins[other].is_none() && body.parent(other) == other_parent && (parent.is_none() || other_parent.is_some())
        };
        let candidates = is_central.then_some(bone).into_iter().chain(body.bones().filter(is_free));
        let twin = best(candidates, |other| -place(other).distance(wanted));
        let twin = twin.filter(|&other| place(other).distance(wanted) <= 0.25 * wanted.length());
        if let Some(twin) = twin.or(is_central.then_some(bone)) {
            pair(&mut twins, bone, twin);
        }
    }
    twins
}
