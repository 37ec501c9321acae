//! The vector kernel against plain arithmetic on the keys, and fades and layers against their rules.

use super::*;
use crate::anim::kernel::{self, BatchKey, Mixer, Moments, Scratch, WIDTH};

fn plain_mix(from: &[Transform], to: &[Transform], weight: f32) -> Vec<Transform> {
    let mix = |(from, to): (&Transform, &Transform)| Transform {
        translation: from.translation.lerp(to.translation, weight),
        rotation: from.rotation.as_dquat().slerp(to.rotation.as_dquat(), weight.into()).as_quat(),
        scale: from.scale.lerp(to.scale, weight),
    };
    from.iter().zip(to).map(mix).collect()
}

/// Rotations half a turn apart have two shortest arcs, and rounding picks one.
fn is_ambiguous(from: &[Transform], to: &[Transform]) -> bool {
    from.iter().zip(to).any(|(from, to)| from.rotation.dot(to.rotation).abs() < 0.01)
}

fn moments(rng: &mut Rng, [first, second]: [&Clip; 2]) -> Moments {
    let mut time = |clip: &Clip| match rng.bool() {
        true => (f64::from(rng.u32(..100)) / 60.0).min(clip.length),
        false => rng.f64() * clip.length,
    };
    let (first, second) = ([first; WIDTH].map(&mut time), [second; WIDTH].map(&mut time));
    Moments { first, second, weights: [(); WIDTH].map(|()| rng.f32()) }
}

type Kernel = fn(BatchKey, &Moments, &mut [&mut [BoneMatrix]], &mut Scratch);

fn run(kernel: Kernel, batch_key: BatchKey, moments: &Moments, lanes: usize) -> Vec<Vec<BoneMatrix>> {
    let mut outputs = vec![vec![BoneMatrix([[f32::NAN; 4]; 3]); batch_key.skeleton.len()]; lanes];
    kernel(
        batch_key,
        moments,
        &mut outputs.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>(),
        &mut Scratch::default(),
    );
    outputs
}

#[test]
fn the_vector_path_agrees_with_plain_arithmetic() {
    for_seeds(300, |rng| {
        let rig = rig(rng);
        let (skeleton, clips @ [first, second]) = (&*rig.skeleton, [0, 1].map(|index| &*rig.clips()[index]));
        let (moments, is_mixed) = (moments(rng, clips), rng.bool());
        let batch_key = BatchKey { skeleton, first: Some(first), second: is_mixed.then_some(Some(second)) };
        for (lane, bones) in run(kernel::pose, batch_key, &moments, rng.usize(1..=WIDTH)).iter().enumerate() {
            let (from, to) =
                (first.pose_at(skeleton, moments.first[lane]), second.pose_at(skeleton, moments.second[lane]));
            if !(is_mixed && is_ambiguous(&from, &to)) {
                let pose = if is_mixed { plain_mix(&from, &to, moments.weights[lane]) } else { from };
                assert_alike(
                    &bones.iter().map(BoneMatrix::affine).collect::<Vec<_>>(),
                    &skeleton.matrices(&pose),
                    2e-3,
                );
            }
        }
    });
}

#[test]
fn one_lane_four_and_the_widest_give_the_same_bits() {
    for_seeds(200, |rng| {
        let rig = rig(rng);
        let clips @ [first, second] = [0, 1].map(|index| &*rig.clips()[index]);
        let batch_key = BatchKey {
            skeleton: &rig.skeleton,
            first: Some(first),
            second: rng.bool().then_some(rng.bool().then_some(second)),
        };
        let moments = moments(rng, clips);
        let bits = |lanes: Vec<Vec<BoneMatrix>>| bytemuck::cast_slice::<_, u32>(&lanes.concat()).to_vec();
        let alone = (0..WIDTH).flat_map(|lane| {
            let mut own = Moments::default();
            own.set(0, ((None, moments.first[lane]), Some(((None, moments.second[lane]), moments.weights[lane]))));
            run(kernel::pose, batch_key, &own, 1)
        });
        let alone = bits(alone.collect());
        assert_eq!(bits(run(kernel::pose_by_fours, batch_key, &moments, WIDTH)), alone);
        assert_eq!(bits(run(kernel::pose, batch_key, &moments, WIDTH)), alone);
    });
}

#[test]
fn a_mix_turns_at_constant_speed_on_the_shortest_arc() {
    for_seeds(2000, |rng| {
        let (from, axis, weight) = (rotation(rng), vector(rng, 1.0).normalize(), rng.f32());
        let angle = between(rng, 0.0, 179.0).to_radians();
        let to = Quat::from_axis_angle(axis, angle) * from * if rng.bool() { 1.0 } else { -1.0 };
        let error =
            Mixer::new(weight).rotations(from, to) * (Quat::from_axis_angle(axis, angle * weight) * from).conjugate();
        assert!((2.0 * error.xyz().length()).to_degrees() < 0.02, "{error}");
    });
}

#[test]
fn a_fade_rises_linearly_while_the_old_clip_plays_on() {
    for_seeds(60, |rng| {
        let rig = rig(rng);
        let (mut animator, lead, ticks, speed) =
            (Animator::new(rig.clone()), rng.u32(..50), rng.u32(1..30), rng.u32(1..3));
        let pose = |name, ticks: u32| {
            let (clip, ticks) = (rig.clip(name).unwrap(), ticks * speed);
            let length = (clip.length * 60.0).round() as u32;
            clip.pose_at(&rig.skeleton, f64::from(if clip.loops() { ticks % length } else { ticks.min(length) }) / 60.0)
        };
        animator.set_speed(speed.into());
        animator.start("a", 0.0);
        (0..lead).for_each(|_| drop(animator.tick(1.0 / 60.0)));
        animator.start("b", f64::from(ticks) / 60.0);
        let (mut last, mut has_passed) = (Vec::new(), false);
        for tick in 0..ticks + 3 {
            let (old, new) = (pose("a", lead + tick), pose("b", tick));
            // Once a bone's two poses have passed half a turn apart, it leaves the shortest arc until the fade ends.
            let turns = old.iter().zip(&new).map(|(old, new)| old.rotation.conjugate() * new.rotation);
            let apart: Vec<Quat> = turns.map(|turn| turn * turn.w.signum()).collect();
            has_passed |= is_ambiguous(&old, &new) || apart.iter().zip(&last).any(|(now, last)| now.dot(*last) < 0.01);
            last = apart;
            if !has_passed || tick >= ticks {
                let want = plain_mix(&old, &new, (tick as f32 / ticks as f32).min(1.0));
                assert_alike(&animator.matrices(), &rig.skeleton.matrices(&want), 2e-3);
            }
            animator.tick(1.0 / 60.0);
        }
    });
}

#[test]
fn nothing_pops_when_clips_and_layers_start_in_mid_fade() {
    for_seeds(40, |rng| {
        let rig = rig(rng);
        let mut animator = Animator::new(rig.clone());
        animator.set_blend(glam::Vec2::new(between(rng, -1.0, 1.0), 0.0), false);
        for _ in 0..40 {
            let (before, fade, name) = (animator.matrices(), 0.1 + rng.f64(), ["a", "b", "c", "mix"][rng.usize(..4)]);
            let (clip, mask) =
                (rig.clip(name).unwrap().clone(), rng.bool().then(|| vec![rng.usize(..rig.skeleton.len())]));
            match rng.u8(..5) {
                0..2 => animator.start(name, fade),
                2..4 => drop(animator.add_layer(
                    CLIPS[rng.usize(..2)],
                    LayerSpec { mask, weight: rng.f32(), additive: rng.bool(), ..LayerSpec::new(clip) },
                    fade,
                )),
                _ => animator.remove_layer(CLIPS[rng.usize(..2)], fade),
            }
            assert_alike(&animator.matrices(), &before, 1e-3);
            animator.tick(1.0 / 60.0);
        }
    });
}

#[test]
fn a_full_layer_replaces_the_bones_of_its_mask_and_no_others() {
    for_seeds(60, |rng| {
        let rig = rig(rng);
        let (mut animator, top, time) = (Animator::new(rig.clone()), rng.usize(..rig.skeleton.len()), rng.f64() * 0.19);
        animator.start("a", 0.0);
        let spec = LayerSpec { mask: Some(vec![top]), ..LayerSpec::new(rig.clips()[1].clone()) };
        animator.add_layer("over", spec, 0.0);
        animator.tick(time);
        let [under, over] = [0, 1].map(|index| rig.clips()[index].pose_at(&rig.skeleton, time));
        let pick =
            |bone: usize| if rig.skeleton.lineage(bone).any(|above| above == top) { over[bone] } else { under[bone] };
        assert_alike(
            &animator.matrices(),
            &rig.skeleton.matrices(&(0..under.len()).map(pick).collect::<Vec<_>>()),
            2e-3,
        );
    });
}

#[test]
fn no_mix_of_clips_and_turns_takes_a_point_past_the_rigs_reach() {
    for_seeds(100, |rng| {
        let rig = rig(rng);
        let mut animator = Animator::new(rig.clone());
        for _ in 0..20 {
            animator.start(CLIPS[rng.usize(..3)], rng.f64() * 0.3);
            animator.tweak(rng.usize(..rig.skeleton.len()), Tweak::Degrees(Some(vector(rng, 180.0))));
            animator.tick(rng.f64() * 0.5);
            assert!(animator.is_within_reach());
            for (bone, matrix) in animator.matrices().into_iter().enumerate() {
                let point = vector(rng, 1.0);
                assert!(matrix.transform_point3(point).length() <= rig.reach(bone, point.length()) * 1.0001);
                let carried = rig.skeleton.socket(bone, matrix).transform_vector3(point);
                assert!(carried.length() <= rig.stretch() * point.length() * 1.0001);
            }
        }
    });
}

#[test]
fn weights_in_a_plane_add_up_are_exact_at_the_points_and_never_jump() {
    for_seeds(200, |rng| {
        let place =
            |index: usize| glam::Vec2::new((index % 3) as f32, (index / 3) as f32) + vector(rng, 0.3).truncate();
        let blend = Blend { points: (0..7).map(place).map(|at| (Name::from("clip"), at)).collect(), planar: true };
        let all = |at| {
            let mut all = [0.0; 7];
            blend.weights(at).into_iter().for_each(|(index, weight)| all[index] = weight);
            all
        };
        blend.points.iter().enumerate().for_each(|(index, (_, at))| assert!(all(*at)[index] > 0.9999));
        let at = vector(rng, 3.0).truncate();
        assert!((all(at).iter().sum::<f32>() - 1.0).abs() < 1e-5);
        assert!(all(at).into_iter().zip(all(at + 1e-3)).all(|(here, there)| (here - there).abs() < 0.03));
    });
}
