//! Turns a movement that several channels make together into one sampled channel.

use glam::{Quat, Vec4};

use crate::anim::{Channel, INSTANT, Interpolation, Sampler};

/// Stretches are halved until straight lines follow the movement, but not below this many seconds,
const SHORTEST: f64 = 1.0 / 240.0;
/// nor more often than this.
const MOST_HALVINGS: u32 = 9;
/// Where a stretch is tested. The middle alone would miss a smooth ease, and a double turn.
const PROBES: [f32; 2] = [0.21, 0.5];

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
