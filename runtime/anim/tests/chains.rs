//! IK on chains of any length, checked by where the joints end up.

use glam::DAffine3;

use super::posture::chain;
use super::*;

/// A root and `count` bones that reach, each bent by up to `most_deg` and with its own axes turned any way.
fn tail(rng: &mut Rng, count: usize, most_deg: f32) -> Animator {
    let (mut heading, mut joint) = (rotation(rng), Vec3::ZERO);
    let (mut above, mut rests) = (Affine3A::IDENTITY, vec![Transform::IDENTITY]);
    for _ in 0..=count {
        let frame = Affine3A::from_rotation_translation(rotation(rng), joint);
        rests.push(Transform::from_affine(above.inverse() * frame));
        heading *= from_degrees(vector(rng, most_deg));
        (above, joint) = (frame, joint + heading * Vec3::Z * between(rng, 0.2, 0.3));
    }
    chain(rests, None)
}

/// The chain's bones from its top, which is at the origin, to its tip.
fn reach(animator: &mut Animator, target: Vec3, pole: Option<Vec3>, weight: f32) -> Vec<Affine3A> {
    let bone = animator.rig().skeleton.len() - 1;
    let kind = AimKind::Reach { chain: bone - 1, pole: pole.map(Into::into), rotation: None };
    animator.aim(Aim { bone, kind, target: Target::Point(target.into()), weight });
    animator.place(DAffine3::IDENTITY, None).split_off(1)
}

fn joints(bones: &[Affine3A]) -> Vec<Vec3> {
    bones.iter().map(|bone| bone.translation.into()).collect()
}

fn lengths(joints: &[Vec3]) -> impl Iterator<Item = f32> {
    joints.windows(2).map(|pair| pair[0].distance(pair[1]))
}

fn farthest(before: &[Vec3], after: &[Vec3]) -> f32 {
    before.iter().zip(after).map(|(before, after)| before.distance(*after)).fold(0.0, f32::max)
}

#[test]
fn a_chain_keeps_its_lengths_and_ends_at_the_target_or_points_straight_at_it() {
    for_seeds(400, |rng| {
        let (count, most_deg) = ([1, 3, 4, 6, 12][rng.usize(..5)], [0.0, 25.0][rng.usize(..2)]);
        let mut animator = tail(rng, count, most_deg);
        let rest = joints(&animator.matrices()[1..]);
        let (total, way) = (lengths(&rest).sum::<f32>(), rotation(rng) * Vec3::X);
        let (distance, pole) = (total * between(rng, 0.35, 1.3), rng.bool().then(|| vector(rng, 3.0)));
        let reached = joints(&reach(&mut animator, way * distance, pole, 1.0));
        assert!(lengths(&rest).zip(lengths(&reached)).all(|(old, new)| (old - new).abs() < 1e-4));
        let nearest = way * if count == 1 { total } else { distance.min(total) };
        assert!(reached[0].length() < 1e-5 && reached[count].abs_diff_eq(nearest, 1e-3), "{reached:?}, not {nearest}");
        if let Some(pole) = pole.filter(|_| most_deg == 0.0) {
            let (aside, wanted) = (reached[count / 2].reject_from(way), pole.reject_from(way).normalize());
            assert!(aside.abs_diff_eq(wanted * aside.length(), 2e-3), "{aside}, not toward {wanted}");
        }
        assert_eq!(joints(&reach(&mut animator, way * distance, pole, 1.0)), reached);
    });
}

#[test]
fn a_bowed_chain_whose_tip_is_at_the_target_keeps_its_shape() {
    for_seeds(20, |rng| {
        let bend = Quat::from_rotation_x(between(rng, 0.2, 0.6) * if rng.bool() { 1.0 } else { -1.0 });
        let link = Transform { rotation: bend, ..Transform::at(Vec3::Z * 0.3) };
        let mut animator = chain([Transform::IDENTITY, Transform::IDENTITY, link, link, link, link], None);
        let rest = animator.matrices().split_off(1);
        assert_alike(&reach(&mut animator, rest[4].translation.into(), None, 1.0), &rest, 1e-3);
    });
}

/// A smooth path has no step that stays long when the steps are made ever shorter.
fn assert_continuous(mut at: impl FnMut(f32) -> Vec<Vec3>, length: f32) {
    let samples: Vec<_> = (0..=100u8).map(|step| at(f32::from(step) / 100.0)).collect();
    let steps = (0..100u8).map(|step| (farthest(&samples[usize::from(step)], &samples[usize::from(step) + 1]), step));
    let worst = steps.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
    let (mut low, mut high) = (f32::from(worst) / 100.0, f32::from(worst + 1) / 100.0);
    for _ in 0..10 {
        let middle = low.midpoint(high);
        let [first, between, last] = [low, middle, high].map(&mut at);
        *(if farthest(&first, &between) > farthest(&between, &last) { &mut high } else { &mut low }) = middle;
    }
    let jump = farthest(&at(low), &at(high));
    assert!(jump < 0.004 * length, "it jumps by {jump} at {low}");
}

/// A point off each bone's axis, so that a twist shows too.
fn markers(bones: Vec<Affine3A>) -> Vec<Vec3> {
    bones.iter().map(|bone| bone.transform_point3(Vec3::splat(0.05))).collect()
}

#[test]
fn a_chain_never_pops_as_its_target_or_its_pose_moves() {
    for_seeds(40, |rng| {
        let (count, most_deg) = (rng.usize(3..9), [0.0, 25.0][rng.usize(..2)]);
        let (mut animator, weight) = (tail(rng, count, most_deg), [1.0, 0.5][rng.usize(..2)]);
        let rest = joints(&animator.matrices()[1..]);
        let (total, chord) = (lengths(&rest).sum::<f32>(), rest[count].normalize());
        // In from beyond its reach, along its own line or across it.
        let (axis, spread) = (chord.cross(vector(rng, 1.0)).normalize(), [0.0, 3.0][rng.usize(..2)]);
        let target =
            |along: f32| Quat::from_axis_angle(axis, spread * (along - 0.5)) * chord * total * (1.1 - 0.75 * along);
        assert_continuous(|along| markers(reach(&mut animator, target(along), None, weight)), total);
        // A wag through the rest pose, under a target that stays.
        let wag = vector(rng, 40.0 / count as f32);
        let wagged = |along: f32| {
            (1..=count).for_each(|bone| animator.tweak(bone, Tweak::Degrees(Some(wag * (2.0 * along - 1.0)))));
            markers(reach(&mut animator, target(0.6), None, weight))
        };
        assert_continuous(wagged, total);
    });
}

#[test]
fn a_wag_through_straight_moves_a_curled_chain_no_faster_than_a_free_one() {
    for axis in [Vec3::X, Vec3::Y, Vec3::new(0.6, 0.8, 0.0)] {
        let fastest = |weight: f32| {
            let mut animator =
                chain([Transform::IDENTITY; 2].into_iter().chain([Transform::at(Vec3::Z * 0.2); 7]), None);
            let wagged = |tick: u8| {
                let wag = axis * 10.0 * (f32::from(tick) / 15.0 - 1.0);
                (1..8).for_each(|bone| animator.tweak(bone, Tweak::Degrees(Some(wag))));
                joints(&reach(&mut animator, Vec3::new(0.0, 0.3, 0.8), None, weight))
            };
            let poses: Vec<_> = (0..=30).map(wagged).collect();
            poses.windows(2).map(|pair| farthest(&pair[0], &pair[1])).fold(0.0, f32::max)
        };
        assert!(fastest(1.0) < fastest(0.0), "{axis}: {} against {}", fastest(1.0), fastest(0.0));
    }
}

#[test]
fn a_chain_that_is_mirrored_or_scaled_unevenly_still_arrives_and_none_gives_nan() {
    for_seeds(60, |rng| {
        let mut animator = tail(rng, 4, 25.0);
        let (scale, target) =
            ([Vec3::new(1.1, 0.9, 1.0), Vec3::new(-1.0, 1.0, 1.0)][rng.usize(..2)], rotation(rng) * Vec3::X * 0.6);
        animator.tweak(rng.usize(..4), Tweak::Scale(Some(scale)));
        let tip = joints(&reach(&mut animator, target, None, 1.0))[4];
        assert!(tip.abs_diff_eq(target, 2e-3), "{tip}, not {target}");

        animator.tweak(rng.usize(..5), Tweak::Scale(Some([Vec3::ONE, Vec3::ZERO, Vec3::X][rng.usize(..3)])));
        let points = [Vec3::ZERO, Vec3::MAX, Vec3::splat(1e-30), target];
        for (target, pole) in points.into_iter().flat_map(|target| points.map(|pole| (target, pole))) {
            assert!(reach(&mut animator, target, Some(pole), 1.0).iter().all(Affine3A::is_finite), "{target}, {pole}");
        }
    });
}
