//! Clocks, events and root motion, however time is cut into steps.

use super::*;

/// Times are in whole milliseconds, so that what should happen can be counted exactly.
fn marked(name: &str, length: i64, ending: Ending, events: &[i64]) -> ClipData {
    let event = |at: &i64| Event { t: *at as f64 / 1000.0, until: None, name: format!("{name}{at}").into() };
    let events = events.iter().map(event).collect();
    ClipData { name: name.into(), length: length as f64 / 1000.0, ending, events, ..ClipData::default() }
}

fn playing(clips: impl IntoIterator<Item = ClipData>) -> Animator {
    let skeleton =
        Skeleton::new([Bone::new("hips", None, Transform::at(Vec3::new(0.1, 1.0, 0.2)))], Affine3A::IDENTITY);
    let mut animator = Animator::new(Arc::new(Rig::new(skeleton, Vec::new(), clips)));
    animator.start("a", 0.0);
    animator
}

fn marks(rng: &mut Rng, length: i64) -> Vec<i64> {
    (0..=length).filter(|&at| rng.i64(..) % if at % length == 0 { 2 } else { length / 3 } == 0).collect()
}

#[test]
fn a_loop_fires_each_event_once_a_pass_in_either_direction() {
    for_seeds(200, |rng| {
        let length = rng.i64(3..60);
        let events = marks(rng, length);
        let (mut animator, mut now) = (playing([marked("a", length, Ending::Loop, &events)]), 0);
        let at = |moment: i64| {
            let within = moment.rem_euclid(length);
            [length, within].into_iter().skip(usize::from(within != 0)).filter(|mark| events.contains(mark))
        };
        let named = |marks: Vec<i64>| marks.iter().map(|mark| format!("a{mark}")).collect::<Vec<_>>();
        for turn in 0..60 {
            let step = if turn == 0 { rng.i64(1..20) } else { rng.i64(-3 * length..=3 * length) / rng.i64(1..20) };
            let want = match step {
                _ if turn == 0 => at(0).filter(|mark| *mark == 0).chain((1..=step).flat_map(at)).collect(),
                0.. => (now + 1..=now + step).flat_map(at).collect(),
                _ => (now + step..now).flat_map(at).collect::<Vec<_>>().into_iter().rev().collect(),
            };
            animator.set_speed(step as f64);
            assert_eq!(animator.tick(0.001), named(want), "{step} from {now}, in {length} with {events:?}");
            now += step;
            assert!((animator.time() * 1000.0 - now.rem_euclid(length) as f64).abs() < 1e-6);
        }
    });
}

#[test]
fn a_ring_of_next_clips_fires_the_same_events_however_time_is_cut() {
    for_seeds(200, |rng| {
        let lengths = [rng.i64(3..40), rng.i64(3..40)];
        let events = lengths.map(|length| marks(rng, length));
        let clips = [("a", "b"), ("b", "a")].into_iter().enumerate();
        let mut animator = playing(
            clips.map(|(index, (name, next))| marked(name, lengths[index], Ending::Next(next.into()), &events[index])),
        );
        animator.fade = rng.f64() * 0.05;
        let (rounds, mut fired) = (rng.i64(1..6), Vec::new());
        let mut left = rounds * (lengths[0] + lengths[1]);
        while left > 0 {
            let step = (rng.i64(1..100) / rng.i64(1..10)).min(left);
            fired.extend(animator.tick(step as f64 / 1000.0));
            left -= step;
        }
        let round = ["a", "b"]
            .into_iter()
            .zip(&events)
            .flat_map(|(name, marks)| marks.iter().map(move |mark| format!("{name}{mark}")).chain(["end".into()]));
        assert_eq!(fired, (0..rounds).flat_map(|_| round.clone()).collect::<Vec<_>>());
        assert_eq!((animator.name().map(|name| &**name), animator.time()), (Some("a"), 0.0));
    });
}

#[test]
fn a_stride_fires_the_same_events_however_the_way_is_cut() {
    for_seeds(100, |rng| {
        let (events, stride) = (marks(rng, 50), Some(Stride { metres: 1.25, vertical: false }));
        let mut animator = playing([ClipData { stride, ..marked("a", 50, Ending::Loop, &events) }]);
        let (mut left, mut fired) = (4.0 * 1.25, Vec::new());
        while left > 0.0 {
            let over_ground = (rng.f64().powi(4) * 2.0).min(left);
            animator.stride(Progress::Distance { over_ground, upward: 9.0 }, &mut fired);
            assert!(animator.tick(0.1).is_empty());
            left -= over_ground;
        }
        assert_eq!(fired.len(), 4 * events.len() + usize::from(events.contains(&0)));
    });
}

#[test]
fn a_loop_is_still_on_its_ticks_after_hours() {
    let mut animator = playing([marked("a", 800, Ending::Loop, &[])]);
    for tick in 1..=3 * 3600 * 60 {
        animator.advance_clocks_only(1.0 / 60.0);
        assert!(tick % 48 != 0 || animator.time() == 0.0, "{} at tick {tick}", animator.time());
    }
}

#[test]
fn a_huge_step_fires_a_bounded_number_of_events() {
    let mut animator = playing([marked("a", 10, Ending::Loop, &[5])]);
    assert_eq!(animator.tick(1e30).len(), 1024);
    assert!((0.0..0.01).contains(&animator.time()));
}

/// Goes round a quarter of a square's corner in one second: 1 m ahead, and 90° to the left.
fn turning(ending: Ending) -> Animator {
    let keys = |end| {
        Some(Channel::Keyed(
            [(0.0, Vec3::ZERO), (1.0, end)].map(|(t, value)| Key { t, value, ease: Ease::Smooth }).into(),
        ))
    };
    let track = Track { bone: 0, position: keys(Vec3::Z), rotation: keys(Vec3::Y * 90.0), scale: None };
    playing([ClipData { tracks: vec![track], root_motion: Some(0), ..marked("a", 1000, ending, &[]) }])
}

fn walk(rng: &mut Rng, animator: &mut Animator, mut stance: Stance, mut seconds: f64, longest: f64) -> Stance {
    while seconds > 0.0 {
        let step = (rng.f64() * longest).min(seconds);
        animator.advance(step, &mut stance, &mut Vec::new());
        seconds -= step;
    }
    stance
}

#[test]
fn root_motion_adds_up_the_same_however_time_is_cut() {
    for_seeds(100, |rng| {
        let (mut animator, laps) = (turning(Ending::Loop), rng.usize(1..9));
        let stance = walk(rng, &mut animator, ORIGIN, laps as f64, 2.5);
        let hips = stance.position
            + glam::DQuat::from_rotation_y(stance.rotation_deg.y.to_radians()) * DVec3::new(0.1, 0.0, 0.2);
        let corner = [(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0)][laps % 4];
        assert!(hips.abs_diff_eq(DVec3::new(0.1 + corner.0, 0.0, 0.2 + corner.1), 1e-5), "{hips} after {laps}");
        assert!((stance.rotation_deg.y - 90.0 * laps as f64).abs() < 1e-3);
    });
}

#[test]
fn a_warp_arrives_exactly_without_a_jump() {
    for_seeds(100, |rng| {
        let (mut animator, lead) = (turning(Ending::Hold), rng.f64() * 0.5);
        let mut stance = walk(rng, &mut animator, ORIGIN, lead, 0.1);
        let (goal, yaw) = (vector(rng, 1.0).as_dvec3(), f64::from(between(rng, -60.0, 240.0)));
        assert!(animator.warp_to(goal, Some(yaw)));
        for _ in 0..70 {
            let before = stance;
            animator.advance(1.0 / 60.0, &mut stance, &mut Vec::new());
            assert!(stance.position.distance(before.position) < 0.15);
            assert!((stance.rotation_deg.y - before.rotation_deg.y).abs() < 12.0);
        }
        assert_eq!((stance.position, stance.rotation_deg.y), (goal, yaw));
    });
}
