//! A part of a clip with its marks, and a clip at another speed.

use super::INSTANT;
use super::clip::{ClipData, Event, Swap};
use super::keys::{Channel, Key, Track, cut_keys};

impl ClipData {
    /// Like [`Self::cut`], with the events, curves and swaps of that stretch.
    pub fn cut_with_marks(&self, start: f64, end: f64) -> Self {
        let within = |t: f64| t.clamp(start, end) - start;
        let is_in =
            |event: &&Event| event.t < end + INSTANT && event.until.map_or(event.t > start - INSTANT, |it| it > start);
        let event =
            |event: &Event| Event { t: within(event.t), until: event.until.map(within), name: event.name.clone() };
        let swap = |swap: &Swap| {
            let first = swap.keys.partition_point(|(t, _)| *t <= start).saturating_sub(1);
            let keys = swap.keys[first..].iter().filter(|(t, _)| *t < end + INSTANT);
            Swap { part: swap.part.clone(), keys: keys.map(|(t, variant)| (within(*t), variant.clone())).collect() }
        };
        let mut curves = self.curves.clone();
        curves.iter_mut().for_each(|curve| cut_keys(&mut curve.keys, start, end));
        let (events, swaps) =
            (self.events.iter().filter(is_in).map(event).collect(), self.swaps.iter().map(swap).collect());
        Self { events, curves, swaps, ..self.cut(start, end) }
    }

    /// `speed` is above 0.
    pub fn speed_up(&mut self, speed: f64) {
        fn scale_times<T>(keys: &mut [Key<T>], speed: f64) {
            keys.iter_mut().for_each(|key| key.t /= speed);
        }
        self.length /= speed;
        for channel in self.tracks.iter_mut().flat_map(Track::channels_mut) {
            match channel {
                Channel::Keyed(keys) => scale_times(keys, speed),
                Channel::Sampled(sampler) => {
                    sampler.times.iter_mut().for_each(|t| *t /= speed);
                    for index in 0..sampler.values.len() {
                        let factor = if sampler.is_tangent(index) { speed as f32 } else { 1.0 };
                        sampler.values[index] *= factor;
                    }
                }
            }
        }
        self.curves.iter_mut().chain(&mut self.morphs).for_each(|curve| scale_times(&mut curve.keys, speed));
        self.swaps.iter_mut().flat_map(|swap| &mut swap.keys).for_each(|(t, _)| *t /= speed);
        for event in &mut self.events {
            (event.t, event.until) = (event.t / speed, event.until.map(|until| until / speed));
        }
    }
}
