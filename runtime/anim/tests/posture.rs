//! IK, looking and springs, checked by where the bones end up.

use glam::DAffine3;

use super::*;

impl Animator {
    pub(super) fn place(&mut self, matrix: DAffine3, seconds: Option<f64>) -> Vec<Affine3A> {
        let point = |aim: &Aim| if let Target::Point(point) = aim.target { Some(point) } else { None };
        let targets: Vec<_> = self.aims().iter().map(point).collect();
        self.pose_in(&Surroundings { matrix, targets: &targets, ground: None, seconds });
        self.bones().iter().map(BoneMatrix::affine).collect()
    }

    /// The three joints of the limb.
    pub(super) fn reach_for(&mut self, target: Vec3, pole: Option<Vec3>) -> [Vec3; 3] {
        let kind = AimKind::Reach { chain: 2, pole: pole.map(|pole| pole.as_dvec3()), rotation: None };
        self.aim(Aim { bone: 3, kind, target: Target::Point(target.as_dvec3()), weight: 1.0 });
        let bones = self.place(DAffine3::IDENTITY, None);
        [1, 2, 3].map(|bone| bones[bone].translation.into())
    }
}

pub(super) fn chain(rests: impl IntoIterator<Item = Transform>, spring: Option<Spring>) -> Animator {
    let bone = |(index, rest): (usize, Transform)| Bone {
        spring: spring.filter(|_| index > 0),
        ..Bone::new(format!("b{index}"), index.checked_sub(1), rest)
    };
    Animator::new(Arc::new(Rig::new(
        Skeleton::new(rests.into_iter().enumerate().map(bone), Affine3A::IDENTITY),
        Vec::new(),
        [],
    )))
}

/// A root and a limb, straight or bent, with its bones' own axes turned any way. Also gives its two lengths.
pub(super) fn limb(rng: &mut Rng) -> (Animator, [f32; 2]) {
    let (is_straight, lengths) = (rng.bool(), [between(rng, 0.2, 0.6), between(rng, 0.2, 0.6)]);
    let rests = [1.0, 0.3, lengths[0], lengths[1]].map(|length| match is_straight {
        true => Transform::at(Vec3::NEG_Y * length),
        false => Transform { rotation: rotation(rng), ..Transform::at(rotation(rng) * Vec3::Y * length) },
    });
    (chain(rests, None), lengths)
}

#[test]
fn a_limb_keeps_its_lengths_and_ends_as_near_the_target_as_it_can() {
    for_seeds(500, |rng| {
        let (mut animator, [upper, lower]) = limb(rng);
        let start = Vec3::from(animator.matrices()[1].translation);
        let (way, pole) = (vector(rng, 0.9), rng.bool().then(|| vector(rng, 3.0)));
        let [hip, knee, foot] = animator.reach_for(start + way, pole);
        assert!(hip.abs_diff_eq(start, 1e-5));
        assert!((hip.distance(knee) - upper).abs() < 1e-4 && (knee.distance(foot) - lower).abs() < 1e-4);
        let nearest = start + way.normalize() * way.length().clamp((upper - lower).abs(), upper + lower);
        assert!(foot.abs_diff_eq(nearest, 1e-3), "{foot}, not {nearest}");
        if let Some(pole) = pole {
            let (aside, wanted) = ((knee - hip).reject_from(way), (pole - hip).reject_from(way).normalize());
            assert!(aside.abs_diff_eq(wanted * aside.length(), 1e-3));
        }
    });
}

/// A limb of two bones of 0.3 m along `rest`, whose middle joint is a little toward `joint`. The bones' own axes are
/// turned any way.
fn modelled_limb(rng: &mut Rng, rest: Vec3, joint: Vec3) -> Animator {
    let places = [Vec3::Y, Vec3::ZERO, rest * 0.3 + joint * 0.02, rest * 0.6];
    let frames = places.map(|place| Affine3A::from_rotation_translation(rotation(rng), place));
    let parents = [Affine3A::IDENTITY].into_iter().chain(frames);
    chain(parents.zip(frames).map(|(parent, own)| Transform::from_affine(parent.inverse() * own)), None)
}

#[test]
fn a_limb_never_flips_on_its_way_to_any_target_that_it_could_reach() {
    let slanted = |x: f32, y: f32, z: f32| Vec3::new(x, y, z).normalize();
    // How it lies at rest, where its middle joint points, and where it can't go.
    let limbs = [
        (Vec3::X, Vec3::NEG_Z, Vec3::NEG_Z),
        (Vec3::NEG_X, Vec3::NEG_Z, Vec3::NEG_Z),
        (slanted(1.0, -1.0, 0.0), Vec3::NEG_Z, Vec3::NEG_Z),
        (Vec3::NEG_Y, Vec3::NEG_Z, Vec3::NEG_Z),
        (Vec3::NEG_Y, Vec3::Z, slanted(0.0, 1.0, -1.0)),
        (Vec3::Y, Vec3::NEG_Z, Vec3::NEG_Y),
        (Vec3::NEG_Z, Vec3::Y, Vec3::Z),
    ];
    for_seeds(70, |rng| {
        let (rest, joint, barred) = limbs[rng.usize(..limbs.len())];
        let (mut animator, weight) = (modelled_limb(rng, rest, joint), [1.0, 0.5][rng.usize(..2)]);
        // A whole circle, through the direction opposite to its rest, from well bent to beyond its reach.
        let (axis, mut before) = (rest.cross(vector(rng, 1.0)).normalize(), None::<(Vec3, Quat)>);
        for step in (0..630u16).map(f32::from) {
            let way = Quat::from_axis_angle(axis, step / 100.0) * rest;
            let target = Target::Point((way * (0.5 + 0.15 * (step / 40.0).sin())).into());
            animator.aim(Aim {
                bone: 3,
                kind: AimKind::Reach { chain: 2, pole: None, rotation: None },
                target,
                weight,
            });
            let bones = animator.place(DAffine3::IDENTITY, None);
            let (middle, turn) = (Vec3::from(bones[2].translation), turn_of(bones[1].matrix3));
            let is_smooth =
                |(last, turned): (Vec3, Quat)| last.distance(middle) < 0.04 && turned.angle_between(turn) < 0.15;
            assert!(before.is_none_or(is_smooth), "at {way}, from {rest}");
            before = (way.angle_between(barred) > 0.6).then_some((middle, turn));
        }
    });
}

#[test]
fn with_no_pole_an_elbow_and_a_knee_point_as_a_persons_do() {
    for_seeds(5, |rng| {
        for (rest, joint, toward, points) in [
            (Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Z),
            (Vec3::X, Vec3::NEG_Z, Vec3::Z, Vec3::X),
            (Vec3::NEG_Y, Vec3::NEG_Z, Vec3::Z, Vec3::NEG_Y),
            (Vec3::NEG_Y, Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y),
            (Vec3::NEG_Y, Vec3::NEG_Z, Vec3::Y, Vec3::Z),
            (Vec3::NEG_Y, Vec3::Z, Vec3::Z, Vec3::Y),
            (Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y),
        ] {
            let [_, middle, _] = modelled_limb(rng, rest, joint).reach_for(toward * 0.48, None);
            assert!(middle.abs_diff_eq(toward * 0.24 + points * 0.18, 0.003), "{middle}, from {rest} toward {toward}");
        }
    });
}

#[test]
fn no_target_or_pole_gives_nan() {
    for_seeds(40, |rng| {
        let (mut animator, _) = limb(rng);
        let joints = animator.matrices().into_iter().map(|matrix| Vec3::from(matrix.translation));
        let points: Vec<Vec3> =
            joints.chain([Vec3::ZERO, Vec3::MAX, Vec3::MIN, Vec3::splat(1e-30), Vec3::Y * 9.0]).collect();
        animator
            .tweak(rng.usize(..4), Tweak::Scale(Some([Vec3::ONE, Vec3::ZERO, Vec3::X, -Vec3::ONE][rng.usize(..4)])));
        for (target, pole) in points.iter().flat_map(|&target| points.iter().map(move |&pole| (target, pole))) {
            animator.aim(Aim {
                bone: rng.usize(..4),
                kind: AimKind::Look { max_deg: 90.0 },
                target: Target::Point(pole.into()),
                weight: 0.5,
            });
            animator.reach_for(target, Some(pole));
            assert!(animator.bones().iter().all(|bone| bone.affine().is_finite()), "{target}, {pole}");
        }
    });
}

#[test]
fn a_look_points_the_front_without_rolling_and_within_its_limit() {
    for_seeds(300, |rng| {
        let mut animator =
            chain([(); 2].map(|()| Transform { rotation: rotation(rng), ..Transform::at(vector(rng, 1.0)) }), None);
        let (rest, way, max_deg) = (animator.matrices()[1], vector(rng, 5.0), [180.0, 35.0][rng.usize(..2)]);
        let target = Target::Point((Vec3::from(rest.translation) + way).into());
        animator.aim(Aim { bone: 1, kind: AimKind::Look { max_deg }, target, weight: 1.0 });
        let carried = animator.place(DAffine3::IDENTITY, None)[1].matrix3 * rest.matrix3.inverse();
        let (front, needed) = (carried * Vec3::Z, way.angle_between(Vec3::Z).to_degrees());
        assert!((front.angle_between(Vec3::Z).to_degrees() - needed.min(max_deg)).abs() < 0.1);
        assert!(way.z < 0.0 || (front.angle_between(way).to_degrees() - (needed - max_deg).max(0.0)).abs() < 0.1);
        assert!((carried * Vec3::X).y.abs() < 1e-3);
    });
}

#[test]
fn a_partial_look_goes_round_by_the_side_and_no_higher_than_its_target() {
    for_seeds(40, |rng| {
        let mut animator = chain([Transform::IDENTITY], None);
        let (pitch, max_deg, weight) = (between(rng, -60.0, 60.0), between(rng, 20.0, 180.0), between(rng, 0.3, 1.0));
        let mut before = None;
        for yaw in (0..=180u8).map(f32::from) {
            let way = from_degrees(Vec3::new(pitch, yaw, 0.0)) * Vec3::Z;
            animator.aim(Aim { bone: 0, kind: AimKind::Look { max_deg }, target: Target::Point(way.into()), weight });
            let front = animator.place(DAffine3::IDENTITY, None)[0].transform_vector3(Vec3::Z);
            let turned = way.angle_between(Vec3::Z).to_degrees().min(max_deg) * weight;
            assert!((front.angle_between(Vec3::Z).to_degrees() - turned).abs() < 0.1, "at {yaw}");
            assert!((0.0..1.001).contains(&(front.y / way.y)) && front.x > -1e-3, "{front} for {way}");
            assert!(before.replace(front).is_none_or(|before| before.distance(front) < 0.03), "at {yaw}");
        }
    });
}

#[test]
fn a_spring_loses_energy_at_any_tick_rate() {
    for_seeds(120, |rng| {
        let (rate, length) = (f64::from(rng.u32(20..=240)), between(rng, 0.1, 1.0));
        let (frequency, gravity) = [(between(rng, 0.5, 4.0), 0.0), (0.0, 9.81), (2.0, 9.81)][rng.usize(..3)];
        let spring =
            Spring { tip: Vec3::NEG_Y * length, frequency, damping: between(rng, 0.0, 3.0), gravity, max_deg: 180.0 };
        let mut animator = chain([Transform::IDENTITY; 2], Some(spring));
        // Letting go of a weight that has been held aside.
        let held = DAffine3::from_rotation_z(f64::from(between(rng, 0.3, 1.4)));
        let start = held.transform_point3(animator.place(held, Some(0.0))[1].transform_point3(spring.tip).into());
        let mut tips = vec![start.as_vec3()];
        animator.place(DAffine3::IDENTITY, Some(0.0));
        tips.extend(
            (0..(rate * 12.0) as usize)
                .map(|_| animator.place(DAffine3::IDENTITY, Some(1.0 / rate))[1].transform_point3(spring.tip)),
        );
        // At the top of each swing all its energy is potential, and that grows with the distance from rest.
        let highest = |tips: &[Vec3]| tips.iter().map(|tip| tip.distance(spring.tip)).fold(0.0, f32::max);
        let peaks: Vec<f32> = tips.chunks_exact((rate * 3.0) as usize).map(highest).collect();
        assert!(peaks[0] <= tips[0].distance(spring.tip) * 1.01, "{peaks:?}");
        assert!(peaks.windows(2).all(|pair| pair[1] <= pair[0] * 1.02 + 1e-5), "{peaks:?} at {rate} Hz, {spring:?}");
        assert!(
            peaks[3] <= peaks[0] * (-spring.damping * 3.0).exp() * 1.01 + 1e-3,
            "{peaks:?} at {rate} Hz, {spring:?}"
        );
    });
}

#[test]
fn a_chain_of_springs_keeps_its_rods_and_limits_through_any_jump_and_then_settles() {
    for_seeds(40, |rng| {
        let (frequency, max_deg) = ([1.0, 8.0, 1e6][rng.usize(..3)], [180.0, 40.0][rng.usize(..2)]);
        let spring = Spring { tip: Vec3::NEG_Y * 0.3, frequency, damping: 6.0, gravity: 3.0, max_deg };
        let mut animator = chain([Transform::at(spring.tip); 4], Some(spring));
        let rest = animator.rig().pose(None, 0.0);
        for _ in 0..50 {
            let place = DAffine3::from_rotation_translation(
                rotation(rng).as_dquat(),
                vector(rng, 1.0).as_dvec3() * 10f64.powi(rng.i32(-2..30)),
            );
            let bones = animator.place(place, Some([0.0, 1e-12, 0.016, 0.05, 1e9][rng.usize(..5)]));
            for pair in bones.windows(2) {
                let [above, own] = [pair[0], pair[1]].map(|bone| bone.transform_vector3(spring.tip));
                assert!((own.length() - 0.3).abs() < 1e-4 && above.angle_between(own).to_degrees() <= max_deg + 0.1);
            }
        }
        (0..900).for_each(|_| drop(animator.place(DAffine3::IDENTITY, Some(1.0 / 60.0))));
        assert_alike(&animator.place(DAffine3::IDENTITY, None), &rest, 1e-3);
    });
}
