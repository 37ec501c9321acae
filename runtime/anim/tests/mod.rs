//! Seeded properties of the whole layer, on random rigs.

mod chains;
mod clocks;
mod crowds;
mod machines;
mod posture;
mod sampling;

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, DVec3, Quat, Vec3, Vec4};

use super::*;

/// Runs a property for each seed, and names the seed if it fails.
fn for_seeds(count: u64, property: impl Fn(&mut Rng)) {
    struct Named(u64);
    impl Drop for Named {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("with the seed {}", self.0);
            }
        }
    }
    (0..count).map(Named).for_each(|seed| property(&mut Rng::with_seed(seed.0)));
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn vector(rng: &mut Rng, most: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| between(rng, -most, most)))
}

fn rotation(rng: &mut Rng) -> Quat {
    from_degrees(vector(rng, 180.0))
}

/// Half of these are like imported ones, with bones that are turned and scaled at rest.
fn skeleton(rng: &mut Rng) -> Skeleton {
    let is_imported = rng.bool();
    let rest = |rng: &mut Rng| match is_imported {
        true => Transform {
            translation: vector(rng, 0.5),
            rotation: rotation(rng),
            scale: Vec3::splat(between(rng, 0.8, 1.2)),
        },
        false => Transform::at(vector(rng, 0.5)),
    };
    let mut skeleton = Skeleton::new([], rest(rng).affine());
    for index in 0..rng.usize(1..12) {
        let parent = (index > 0 && rng.u8(..8) > 0).then(|| rng.usize(..index));
        skeleton.push(Bone::new(format!("b{index}"), parent, rest(rng)));
    }
    if rng.bool() {
        skeleton.stretch(rng.usize(..skeleton.len()), Vec3::ONE + vector(rng, 0.3));
    }
    skeleton
}

/// Rising, and on sixtieths so that ticks land on them.
fn times(rng: &mut Rng, length: f64) -> Vec<f64> {
    let chance = rng.f32() * 0.3;
    let mut times: Vec<f64> =
        (0..=(length * 60.0) as u32).filter(|_| rng.f32() < chance).map(|tick| f64::from(tick) / 60.0).collect();
    if times.is_empty() {
        times.push(rng.f64() * length);
    }
    times
}

/// `keyed` and `sampled` each give one value, in that form.
fn channel(
    rng: &mut Rng,
    length: f64,
    keyed: impl Fn(&mut Rng) -> Vec3,
    sampled: impl Fn(&mut Rng) -> Vec4,
) -> Option<Channel> {
    let times = times(rng, length);
    let interpolation = match rng.u8(..9) {
        0..3 => return None,
        3..6 => {
            // Axes that stay at one value take other paths through the kernel.
            let (moving, still) =
                (Vec3::from([(); 3].map(|()| f32::from(rng.bool()))), keyed(rng) * f32::from(rng.bool()));
            let key = |&t: &f64| Key {
                t,
                value: keyed(rng) * moving + still * (1.0 - moving),
                ease: [Ease::Linear, Ease::Smooth, Ease::Step][rng.usize(..3)],
            };
            return Some(Channel::Keyed(times.iter().map(key).collect()));
        }
        6 => Interpolation::Step,
        7 => Interpolation::Linear,
        _ => Interpolation::Cubic,
    };
    let mut sampler = Sampler { times, values: Vec::new(), interpolation };
    for row in 0..sampler.times.len() * sampler.values_per_key() {
        let value = if sampler.is_tangent(row) { vector(rng, 0.5).extend(0.0) } else { sampled(rng) };
        sampler.values.push(value);
    }
    Some(Channel::Sampled(sampler))
}

fn clip(rng: &mut Rng, name: &str, bones: usize) -> ClipData {
    let length = f64::from(rng.u32(12..90)) / 60.0;
    let (offset, scale) = (|rng: &mut Rng| vector(rng, 0.4), |rng: &mut Rng| Vec3::ONE + vector(rng, 0.25));
    let track = |bone| Track {
        bone,
        position: channel(rng, length, offset, |rng| offset(rng).extend(0.0)),
        rotation: channel(rng, length, |rng| vector(rng, 400.0), |rng| rotation(rng).into()),
        scale: channel(rng, length, scale, |rng| scale(rng).extend(0.0)),
    };
    let tracks = (0..bones).map(track).collect();
    let ending = if rng.bool() { Ending::Loop } else { Ending::Hold };
    ClipData { name: name.into(), length, ending, tracks, ..ClipData::default() }
}

const CLIPS: [&str; 3] = ["a", "b", "c"];

/// With the [`CLIPS`], and "mix", a blend of them at -1, 0 and 1.
fn rig(rng: &mut Rng) -> Arc<Rig> {
    let skeleton = skeleton(rng);
    let clips = CLIPS.map(|name| clip(rng, name, skeleton.len()));
    let points = CLIPS.into_iter().zip([-1.0, 0.0, 1.0]).map(|(name, at)| (name.into(), glam::Vec2::new(at, 0.0)));
    let blend = Some(Blend { points: points.collect(), planar: false });
    let mix = ClipData { name: "mix".into(), ending: Ending::Loop, blend, ..ClipData::default() };
    Arc::new(Rig::new(skeleton, Vec::new(), clips.into_iter().chain([mix])))
}

const ORIGIN: Stance = Stance { position: DVec3::ZERO, rotation_deg: DVec3::ZERO, scale: DVec3::ONE };

impl Animator {
    fn start(&mut self, name: &str, fade: f64) {
        let clip = self.rig().clip(name).cloned();
        self.play(clip.as_ref(), Play { fade: Some(fade), ending: None });
    }

    /// Gives the events that it passed.
    fn tick(&mut self, seconds: f64) -> Vec<String> {
        let mut fired = Vec::new();
        self.advance(seconds, &mut { ORIGIN }, &mut fired);
        fired.iter().map(Name::to_string).collect()
    }

    fn matrices(&mut self) -> Vec<Affine3A> {
        self.pose();
        self.bones().iter().map(BoneMatrix::affine).collect()
    }
}

#[track_caller]
fn assert_alike(got: &[Affine3A], want: &[Affine3A], tolerance: f32) {
    assert_eq!(got.len(), want.len());
    for (bone, (got, want)) in got.iter().zip(want).enumerate() {
        assert!(got.abs_diff_eq(*want, tolerance), "bone {bone}: got {got}, want {want}");
    }
}
