//! Blockbench's keys, and the straight stretches that stand for what lies between them.

use glam::Vec3;

/// Samples in a second of a curve or a turn.
const RATE: f64 = 60.0;
/// Between two keys, unless a turn needs more to stay on its way.
const MOST_SAMPLES: f64 = 240.0;
const MOST_DEGREES: f32 = 15.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Linear,
    Step,
    CatmullRom,
    Bezier,
}

/// For each axis, from its key.
#[derive(Clone, Copy, Default)]
pub struct Handle {
    pub time: Vec3,
    pub value: Vec3,
}

#[derive(Clone, Copy)]
pub struct Key {
    pub time: f64,
    /// As it is arrived at, and as it is left.
    pub values: [Vec3; 2],
    pub handles: [Handle; 2],
    pub shape: Shape,
}

pub struct Curve {
    /// In rising time, and never empty.
    pub keys: Vec<Key>,
    pub loops: bool,
    /// Whether it holds angles that change one by one, which the shortest arc between two keys would not follow.
    pub is_euler: bool,
}

impl Curve {
    /// Where it jumps, two samples have one time.
    pub fn samples(&self) -> impl Iterator<Item = (f64, Vec3)> {
        self.keys.iter().enumerate().flat_map(move |(index, key)| {
            let own = key.values.into_iter().skip(usize::from(key.values[0] == key.values[1]));
            let (next, steps) = (self.keys.get(index + 1), self.steps(index));
            let between = (1..steps).map(move |step| {
                let share = step as f64 / steps as f64;
                (key.time + share * (self.keys[index + 1].time - key.time), self.value(index, share as f32))
            });
            let held = next.filter(|_| key.shape == Shape::Step).map(|next| (next.time, key.values[1]));
            own.map(move |value| (key.time, value)).chain(between).chain(held)
        })
    }

    /// The shape of the stretch from a key to the next.
    fn shape(&self, index: usize) -> Shape {
        match [self.keys[index].shape, self.keys[index + 1].shape] {
            [Shape::Step, _] => Shape::Step,
            ends if ends.contains(&Shape::CatmullRom) => Shape::CatmullRom,
            ends if ends.contains(&Shape::Bezier) => Shape::Bezier,
            _ => Shape::Linear,
        }
    }

    fn steps(&self, index: usize) -> usize {
        let [from, to, ..] = &self.keys[index..] else { return 1 };
        let change = (to.values[0] - from.values[1]).abs();
        let timed = ((to.time - from.time) * RATE).round().min(MOST_SAMPLES) as usize;
        let turned = if self.is_euler { (change.max_element() / MOST_DEGREES).ceil() as usize } else { 1 };
        match self.shape(index) {
            Shape::Step => 1,
            // A turn about one axis is an arc.
            Shape::Linear if !self.is_euler || change.cmpgt(Vec3::ZERO).bitmask().count_ones() < 2 => turned,
            _ => timed.max(turned),
        }
    }

    fn value(&self, index: usize, share: f32) -> Vec3 {
        let (from, to) = (&self.keys[index], &self.keys[index + 1]);
        let (start, end) = (from.values[1], to.values[0]);
        match self.shape(index) {
            Shape::Linear | Shape::Step => start.lerp(end, share),
            Shape::CatmullRom => {
                // A loop's last key repeats its first.
                let wraps = self.loops && self.keys.len() >= 3;
                let before = index.checked_sub(1).or(wraps.then(|| self.keys.len() - 2)).map(|index| &self.keys[index]);
                let after = self.keys.get(index + 2).or(wraps.then(|| &self.keys[1]));
                let before = before.filter(|_| from.values[0] == start).map_or(start, |key| key.values[1]);
                let after = after.filter(|_| to.values[1] == end).map_or(end, |key| key.values[0]);
                bezier([start, start + (end - before) / 6.0, end - (after - start) / 6.0, end], Vec3::splat(share))
            }
            Shape::Bezier => {
                let (leaving, arriving, span) =
                    (from.handles[1], to.handles[0], (to.time - from.time).max(1e-9) as f32);
                let within = |shares: Vec3| shares.clamp(Vec3::ZERO, Vec3::ONE);
                let times = [Vec3::ZERO, within(leaving.time / span), within(1.0 + arriving.time / span), Vec3::ONE];
                // Time never falls along the curve, so halving finds the place for each axis.
                let (mut along, mut step) = (Vec3::splat(0.5), 0.25);
                for _ in 0..20 {
                    along += (share - bezier(times, along)).signum() * step;
                    step /= 2.0;
                }
                bezier([start, start + leaving.value, end + arriving.value, end], along)
            }
        }
    }
}

fn bezier([a, b, c, d]: [Vec3; 4], along: Vec3) -> Vec3 {
    let left = 1.0 - along;
    a + along * (3.0 * left * (left * (b - a) + along * (c - a)) + along * along * (d - a))
}
