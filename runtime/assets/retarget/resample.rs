//! Turns a movement that several channels make together into one sampled channel.

use glam::{Quat, Vec4};

use crate::anim::{Channel, Ease, INSTANT, Interpolation, Sampler};

/// Stretches are halved until straight lines follow the movement, but not below this many seconds,
const SHORTEST: f64 = 1.0 / 240.0;
/// nor more often than this.
const MOST_HALVINGS: u32 = 9;
/// Where a stretch is tested. The middle alone would miss a smooth ease, and a double turn.
const PROBES: [f32; 2] = [0.21, 0.5];

/// The fewest poses a second of a body whose keys are joined by curves, and by straight lines.
const CURVED_RATE: f64 = 60.0;
const STRAIGHT_RATE: f64 = 24.0;
/// A clip's keys are not filled in past this many poses.
const MOST_MOMENTS: usize = 20_000;

#[derive(Clone, Copy)]
pub enum Quantity {
    Rotation,
    /// With the error that is allowed.
    Vector(f32),
}

impl Quantity {
    fn mix(self, from: Vec4, to: Vec4, share: f32) -> Vec4 {
        match self {
            Self::Rotation => Quat::from_vec4(from).slerp(Quat::from_vec4(to), share).into(),
            Self::Vector(_) => from.lerp(to, share),
        }
    }

    fn differs(self, a: Vec4, b: Vec4) -> bool {
        match self {
            // About 0.03°.
            Self::Rotation => a.distance(b).min(a.distance(-b)) > 2.5e-4,
            Self::Vector(slack) => a.distance(b) > slack + 1e-6 * a.length(),
        }
    }
}

/// `value` from time 0 to `length`. It may jump or turn a corner only at the keys of `inputs`.
pub fn resample(inputs: &[&Channel], length: f64, quantity: Quantity, value: impl Fn(f64) -> Vec4) -> Channel {
    let mut times: Vec<f64> = inputs.iter().flat_map(|channel| channel.times()).map(|t| t.min(length)).collect();
    times.retain(|&t| t > 2.0 * INSTANT);
    times.sort_by(f64::total_cmp);
    times.dedup_by(|later, earlier| *later - *earlier < 2.0 * INSTANT);

    let mut keys = vec![(0.0, value(0.0))];
    for t in times {
        let (arriving, leaving) = (value(t - 2.0 * INSTANT), value(t));
        let jumps = quantity.differs(arriving, leaving);
        follow(&mut keys, (t, if jumps { arriving } else { leaving }), quantity, &value, MOST_HALVINGS);
        if jumps {
            keys.push((t, leaving));
        }
    }
    let (times, values) = keys.into_iter().unzip();
    Channel::Sampled(Sampler { times, values, interpolation: Interpolation::Linear })
}

/// When to pose a body whose `inputs` move it for `length` seconds, each with the time of the key that it makes. That is
/// at their keys, on both sides of a jump, and often enough between for straight lines to follow.
pub fn moments(inputs: &[&Channel], length: f64) -> Vec<(f64, f64)> {
    let (mut times, mut jumps, mut is_curved) = (vec![0.0], false, false);
    let mut last: &[f64] = &[];
    for channel in inputs {
        match channel {
            Channel::Keyed(keys) if keys.len() > 1 => {
                times.extend(keys.iter().map(|key| key.t));
                jumps |= keys.windows(2).any(|pair| pair[1].ease == Ease::Step || pair[0].t == pair[1].t);
                is_curved = true;
            }
            Channel::Sampled(sampler) if sampler.times.len() > 1 => {
                // Most channels of a file share their times.
                if last != sampler.times {
                    times.extend(&sampler.times);
                    jumps |= sampler.times.windows(2).any(|pair| pair[0] == pair[1]);
                    last = &sampler.times;
                }
                jumps |= sampler.interpolation == Interpolation::Step
                    && sampler.values.iter().any(|it| *it != sampler.values[0]);
                is_curved |= sampler.interpolation == Interpolation::Cubic;
            }
            _ => {}
        }
    }
    times.iter_mut().for_each(|time| *time = time.clamp(0.0, length));
    times.sort_by(f64::total_cmp);
    times.dedup_by(|later, earlier| *later - *earlier < 4.0 * INSTANT);

    let rate = if is_curved { CURVED_RATE } else { STRAIGHT_RATE };
    let most_parts = (MOST_MOMENTS / times.len()).clamp(1, 1 << MOST_HALVINGS) as f64;
    let mut moments = vec![(0.0, 0.0)];
    for pair in times.windows(2) {
        let (start, end) = (pair[0], pair[1]);
        let parts = ((end - start) * rate - 0.01).ceil().clamp(1.0, most_parts);
        let between = (1..parts as usize).map(|part| start + (end - start) * part as f64 / parts);
        moments.extend(between.map(|time| (time, time)).chain(jumps.then_some((end - 2.0 * INSTANT, end))));
        moments.push((end, end));
    }
    moments
}

/// Adds keys up to `end`.
fn follow(keys: &mut Vec<(f64, Vec4)>, end: (f64, Vec4), quantity: Quantity, value: &impl Fn(f64) -> Vec4, left: u32) {
    let start = keys[keys.len() - 1];
    let at = |share: f32| start.0 + (end.0 - start.0) * f64::from(share);
    let strays = |share: f32| quantity.differs(value(at(share)), quantity.mix(start.1, end.1, share));
    if left > 0 && end.0 - start.0 > 2.0 * SHORTEST && PROBES.into_iter().any(strays) {
        follow(keys, (at(0.5), value(at(0.5))), quantity, value, left - 1);
        follow(keys, end, quantity, value, left - 1);
    } else {
        keys.push(end);
    }
}
