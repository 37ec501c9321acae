//! A crowd against its characters one by one.

use super::*;
use crate::anim::{BoneMatrix, PoseJob, pose_many};

fn direct(rng: &mut Rng, animator: &mut Animator) {
    match rng.u8(..8) {
        0 => animator.tweak(0, Tweak::Degrees(rng.bool().then(|| vector(rng, 90.0)))),
        1 => animator.set_speed(f64::from(rng.i8(-2..4))),
        2 => animator.set_blend(vector(rng, 1.5).truncate(), false),
        3 => animator.seek(rng.f64()),
        _ => animator.start(["a", "b", "c", "mix", "rest"][rng.usize(..5)], f64::from(rng.u8(..3)) * 0.05),
    }
}

#[test]
fn a_crowd_on_any_number_of_threads_gives_the_bits_of_its_characters_alone() {
    let rng = &mut Rng::with_seed(1);
    let rigs = [(); 3].map(|()| rig(rng));
    for threads in [1, 2, 5] {
        let (mut crowd, mut alone) = (Crowd::default(), Vec::new());
        crowd.threads = threads;
        for index in 0..4500 {
            alone.push(Animator::new(rigs[index % 3].clone()));
            crowd.push(Animator::new(rigs[index % 3].clone()));
        }
        for tick in 0..8 {
            for index in (0..2000).map(|_| rng.usize(..alone.len())).collect::<Vec<_>>() {
                direct(&mut rng.clone(), crowd.change(index));
                direct(rng, &mut alone[index]);
            }
            let leaving = rng.usize(..alone.len());
            crowd.swap_remove(leaving);
            alone.swap_remove(leaving);
            crowd.advance(0.04).collect::<Vec<_>>().into_iter().for_each(|index| drop(crowd.change(index).tick(0.04)));
            let room = |animator: &Animator| bytemuck::zeroed_slice_box(animator.rig().skeleton.len());
            let mut jobs: Vec<_> =
                (0..alone.len()).map(|index| PoseJob { animator: &crowd[index], bones: room(&crowd[index]) }).collect();
            pose_many(&mut jobs, threads);
            let written: Vec<_> = jobs.into_iter().map(|job| job.bones).collect();
            assert_eq!(crowd.pose_all().count(), 0);
            for (index, animator) in alone.iter_mut().enumerate() {
                animator.tick(0.04);
                animator.pose();
                for bones in [crowd[index].bones(), &written[index]] {
                    let bits = bytemuck::cast_slice::<BoneMatrix, u32>;
                    assert_eq!(bits(bones), bits(animator.bones()), "character {index} in tick {tick}");
                }
            }
        }
    }
}

#[test]
fn a_character_that_is_still_keeps_its_pose_and_its_revision() {
    let (rig, mut crowd) = (rig(&mut Rng::with_seed(2)), Crowd::default());
    (0..2).for_each(|_| _ = crowd.push(Animator::new(rig.clone())));
    crowd.change(0).start("mix", 0.0);
    assert_eq!(crowd.pose_all().count(), 0);
    let revisions = [0, 1].map(|index| crowd[index].revision());
    assert_eq!(crowd.advance(0.01).count(), 0);
    assert_eq!([0, 1].map(|index| crowd[index].is_posed()), [false, true]);
    assert_eq!([0, 1].map(|index| crowd[index].revision() == revisions[index]), [false, true]);
}
