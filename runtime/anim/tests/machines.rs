//! Poses have the same bits on every machine.
//!
//! Other tests say that poses are right. These hold digests on which x86-64 and AArch64 agree, so a change to the
//! arithmetic records new ones, and a machine that then gets others has found a fault.

use glam::DAffine3;

use super::posture::{chain, limb};
use super::*;

/// A hash of the bones that each seed gives.
fn digest(posed: impl Fn(&mut Rng) -> Vec<BoneMatrix>) -> u32 {
    let bones: Vec<BoneMatrix> = (0..30).flat_map(|seed| posed(&mut Rng::with_seed(seed))).collect();
    let mix = |digest: u32, word: &u32| (digest ^ word).wrapping_mul(0x0100_0193).rotate_left(13);
    bytemuck::cast_slice(&bones).iter().fold(0x811c_9dc5, mix)
}

#[test]
fn clips_fades_layers_and_tweaks_have_the_same_bits_on_every_machine() {
    let posed = |rng: &mut Rng| {
        let (rig, mut crowd) = (rig(rng), Crowd::default());
        for _ in 0..20 {
            let mut animator = Animator::new(rig.clone());
            animator.set_blend(vector(rng, 1.0).truncate(), false);
            animator.start(if rng.bool() { "a" } else { "mix" }, 0.0);
            animator.tick(rng.f64());
            let layer = LayerSpec { weight: 0.6, additive: rng.bool(), ..LayerSpec::new(rig.clips()[2].clone()) };
            match rng.u8(..6) {
                0 => drop(animator.add_layer("top", layer, 0.0)),
                1 => animator.tweak(0, Tweak::Degrees(Some(vector(rng, 90.0)))),
                2 | 3 => animator.start("b", 1.0),
                _ => {}
            }
            animator.tick(rng.f64());
            crowd.push(animator);
        }
        assert_eq!(crowd.pose_all().count(), 0);
        (0..20).flat_map(|index| crowd[index].bones().to_vec()).collect()
    };
    assert_eq!(digest(posed), 0xfe1b_4f88);
}

#[test]
fn looks_and_reaches_have_the_same_bits_on_every_machine() {
    let posed = |rng: &mut Rng| {
        let ((mut animator, _), target) = (limb(rng), Target::Point(vector(rng, 3.0).into()));
        animator.aim(Aim { bone: 0, kind: AimKind::Look { max_deg: 60.0 }, target, weight: 0.5 });
        animator.reach_for(vector(rng, 1.0), None);
        animator.bones().to_vec()
    };
    assert_eq!(digest(posed), 0xecd7_5268);
}

#[test]
fn springs_have_the_same_bits_on_every_machine() {
    let posed = |rng: &mut Rng| {
        let spring = Spring { tip: Vec3::NEG_Y * 0.3, frequency: 2.0, damping: 6.0, gravity: 3.0, max_deg: 70.0 };
        let mut animator = chain([Transform::at(spring.tip); 4], Some(spring));
        for _ in 0..10 {
            animator.place(DAffine3::from_translation(vector(rng, 0.1).into()), Some(0.016));
        }
        animator.bones().to_vec()
    };
    assert_eq!(digest(posed), 0x8c88_0be1);
}
