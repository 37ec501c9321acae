//! Gathers instances into as few draws as there are batches.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::runs::Batch;

/// One run of one body, as `skin.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    pub joints: u32,
    pub materials: u32,
    /// The word of the table at which its morphs' weights start. 0 while none shows.
    pub weights: u32,
    pub record: u32,
}

#[derive(Clone)]
pub struct Draw {
    pub batch: Batch,
    pub instances: Range<u32>,
    /// Whether all of it is plain colours that no body changes.
    pub is_lean: bool,
    pub is_morphed: bool,
}

/// The same run of several bodies, whose joints follow one another.
#[derive(Clone, Copy)]
pub struct Series<'a> {
    pub first: Instance,
    /// The joints of each body.
    pub stride: u32,
    pub records: &'a [u32],
    /// Where its instances start, if they have been written for several passes to share.
    pub written: Option<u32>,
}

impl Series<'_> {
    /// Gives the index of the first.
    pub fn write(&self, instances: &mut Vec<Instance>) -> u32 {
        let (start, Self { first, stride, records, .. }) = (instances.len() as u32, *self);
        let each = |(&record, index): (&u32, u32)| Instance { joints: first.joints + index * stride, record, ..first };
        instances.extend(records.iter().zip(0..records.len() as u32).map(each));
        start
    }
}

/// In the order in which the batches were first met.
#[derive(Default)]
pub struct Buckets<'a> {
    numbers: FxHashMap<Batch, usize>,
    buckets: Vec<(Draw, Vec<Series<'a>>)>,
    written: Vec<Draw>,
    /// The one that was last added to. Most go to the same.
    recent: usize,
}

impl<'a> Buckets<'a> {
    pub fn add(&mut self, batch: Batch, series: Series<'a>, is_lean: bool) {
        if let Some(start) = series.written {
            let instances = start..start + series.records.len() as u32;
            return self.written.push(Draw { batch, instances, is_lean, is_morphed: false });
        }
        if self.buckets.get(self.recent).is_none_or(|(draw, _)| draw.batch != batch) {
            self.recent = *self.numbers.entry(batch).or_insert_with(|| {
                self.buckets.push((Draw { batch, instances: 0..0, is_lean, is_morphed: false }, Vec::new()));
                self.buckets.len() - 1
            });
        }
        let (draw, all) = &mut self.buckets[self.recent];
        draw.is_lean &= is_lean;
        draw.is_morphed |= series.first.weights != 0;
        all.push(series);
    }

    pub fn finish(self, instances: &mut Vec<Instance>, draws: &mut Vec<Draw>) {
        for (draw, all) in self.buckets {
            let start = instances.len() as u32;
            all.iter().for_each(|series| _ = series.write(instances));
            draws.push(Draw { instances: start..instances.len() as u32, ..draw });
        }
        draws.extend(self.written);
    }
}
