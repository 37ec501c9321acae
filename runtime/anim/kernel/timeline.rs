//! The numbers of a clip that share their key times, stored key by key so that one look-up serves them all.

use super::WIDTH;
use super::lanes::{Lanes, lerp, lerp4};
use super::rotation::Arc;
use crate::anim::{Ease, INSTANT};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Path {
    Straight,
    /// Each four numbers are a quaternion.
    Arc,
    /// Each key has three rows: the tangent in, the value and the tangent out.
    Hermite,
}

/// The time from one key to the next, or before the first, or after the last.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    start: f64,
    /// Brought forward by an instant, as times that close count as equal.
    end: f64,
    /// One over its length; 0 where the value holds.
    rate: f64,
    /// Where the rows of its two keys start.
    from: u32,
    to: u32,
    /// 1 for a smooth ease, else 0.
    smooth: f32,
    seconds: f32,
}

#[derive(Debug)]
pub struct Timeline {
    path: Path,
    stretches: Vec<Stretch>,
    /// For each even cell of time from 0, a stretch that is not later than the cell's start.
    cells: Vec<u32>,
    cells_per_second: f64,
    is_smooth: bool,
    /// How many fours there are in a row.
    width: usize,
    rows: Vec<[f32; 4]>,
}

impl Timeline {
    /// Each of `columns` is one number's value in every row.
    pub fn new(path: Path, keys: &[(f64, Ease)], columns: &[Vec<f32>]) -> Self {
        let (width, height) = (columns.len().div_ceil(4), columns[0].len());
        let mut rows = vec![[0.0; 4]; width * height];
        for (column, values) in columns.iter().enumerate() {
            values.iter().enumerate().for_each(|(row, &value)| rows[row * width + column / 4][column % 4] = value);
        }
        let stretches: Vec<Stretch> =
            (0..=keys.len()).map(|passed| stretch(keys, passed, rows.len() / keys.len())).collect();
        // Enough cells that evenly spread keys never share one.
        let count = 4 * keys.len() + 16;
        let cells_per_second = count as f64 / keys[keys.len() - 1].0.max(INSTANT);
        let first_in =
            |cell| stretches.partition_point(|stretch| stretch.end < (cell as f64 - 1e-6) / cells_per_second);
        let cells = (0..=count).map(|cell| first_in(cell) as u32).collect();
        let is_smooth = stretches.iter().any(|stretch| stretch.smooth > 0.0);
        Self { path, stretches, cells, cells_per_second, is_smooth, width, rows }
    }

    /// How many numbers [`Self::sample`] writes.
    pub fn slots(&self) -> usize {
        4 * self.width
    }

    #[inline(always)]
    fn find(&self, time: f64) -> &Stretch {
        let cell = ((time * self.cells_per_second) as u32 as usize).min(self.cells.len() - 1);
        let first = self.cells[cell] as usize;
        // Characters are at unrelated phases, so a branch here would be mispredicted half of the time.
        let index = first + usize::from(self.stretches[first].end <= time);
        let found = &self.stretches[index];
        if found.end > time { found } else { self.search(time) }
    }

    #[cold]
    fn search(&self, time: f64) -> &Stretch {
        &self.stretches[self.stretches.partition_point(|stretch| stretch.end <= time)]
    }

    #[inline(always)]
    pub fn sample<L: Lanes>(&self, times: &[f64], values: &mut [L]) {
        let length = if self.path == Path::Hermite { 3 * self.width } else { self.width };
        let (mut from, mut to) = ([&self.rows[..length]; WIDTH], [&self.rows[..length]; WIDTH]);
        let [mut parts, mut smooth, mut seconds] = [[0.0; WIDTH]; 3];
        for lane in 0..L::COUNT {
            let stretch = self.find(times[lane]);
            from[lane] = &self.rows[stretch.from as usize..][..length];
            to[lane] = &self.rows[stretch.to as usize..][..length];
            parts[lane] = ((times[lane] - stretch.start) * stretch.rate) as f32;
            (smooth[lane], seconds[lane]) = (stretch.smooth, stretch.seconds);
        }
        // A time an instant before its stretch makes the part negative, and this makes that 0.
        let part = L::load(&parts);
        let part = (part + part.flip(part)) * L::splat(0.5);
        let eased = part * part * (L::splat(3.0) - (part + part));
        let fours = &mut values.as_chunks_mut::<4>().0[..self.width];
        match self.path {
            Path::Straight => {
                let part = if self.is_smooth { lerp(part, eased, L::load(&smooth)) } else { part };
                for (column, four) in fours.iter_mut().enumerate() {
                    *four = lerp4(gather(&from, column, length), gather(&to, column, length), part);
                }
            }
            Path::Arc => {
                let arc = Arc::new(part);
                for (column, four) in fours.iter_mut().enumerate() {
                    *four = arc.between(gather(&from, column, length), gather(&to, column, length));
                }
            }
            Path::Hermite => {
                let (width, left) = (self.width, L::splat(1.0) - part);
                let bulge = part * left * L::load(&seconds);
                for (column, four) in fours.iter_mut().enumerate() {
                    *four = lerp4(gather(&from, width + column, length), gather(&to, width + column, length), eased);
                    let leaving: [L; 4] = gather(&from, 2 * width + column, length);
                    let arriving: [L; 4] = gather(&to, column, length);
                    for axis in 0..4 {
                        four[axis] = four[axis] + (leaving[axis] * left - arriving[axis] * part) * bulge;
                    }
                }
            }
        }
    }
}

/// Every row is `length` long. Checking against that once lets the compiler drop the check for each lane.
#[inline(always)]
fn gather<L: Lanes>(rows: &[&[[f32; 4]]; WIDTH], column: usize, length: usize) -> [L; 4] {
    assert!(column < length);
    let mut fours = [[0.0; 4]; WIDTH];
    for lane in 0..L::COUNT {
        fours[lane] = rows[lane][column];
    }
    L::gather(&fours)
}

fn stretch(keys: &[(f64, Ease)], passed: usize, fours_per_key: usize) -> Stretch {
    let (from, to) = (passed.saturating_sub(1), passed.min(keys.len() - 1));
    let (seconds, ease) = (keys[to].0 - keys[from].0, keys[to].1);
    Stretch {
        start: keys[from].0,
        end: keys.get(passed).map_or(f64::INFINITY, |(t, _)| t - INSTANT),
        rate: if ease == Ease::Step || seconds < 1e-12 { 0.0 } else { 1.0 / seconds },
        from: (from * fours_per_key) as u32,
        to: (to * fours_per_key) as u32,
        smooth: f32::from(ease == Ease::Smooth),
        seconds: seconds as f32,
    }
}
