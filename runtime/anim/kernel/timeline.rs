//! The numbers of a clip that share their key times, stored key by key so that one look-up serves them all.

use super::WIDTH;
use super::lanes::{Lanes, lerp, lerp4};
use super::rotation::Slerp;
use crate::anim::{Ease, INSTANT};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Path {
    Straight,
    /// Each four numbers are a quaternion.
    Slerp,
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
    /// Where the rows of its first key start. The other key's follow them.
    from: u32,
    /// For a spline its length in seconds; else 1 for a smooth ease, or 0.
    shape: f32,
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
        // Blank rows for one more key give the last stretch something to weigh by zero.
        let per_key = width * height / keys.len();
        let mut rows = vec![[0.0; 4]; width * height + per_key];
        for (column, values) in columns.iter().enumerate() {
            values.iter().enumerate().for_each(|(row, &value)| rows[row * width + column / 4][column % 4] = value);
        }
        let stretches: Vec<Stretch> = (0..=keys.len()).map(|passed| stretch(path, keys, passed, per_key)).collect();
        // Enough cells that evenly spread keys never share one.
        let count = 4 * keys.len() + 16;
        let cells_per_second = count as f64 / keys[keys.len() - 1].0.max(INSTANT);
        let first_in =
            |cell| stretches.partition_point(|stretch| stretch.end < (cell as f64 - 1e-6) / cells_per_second);
        let cells = (0..=count).map(|cell| first_in(cell) as u32).collect();
        let is_smooth = stretches.iter().any(|stretch| stretch.shape > 0.0);
        Self { path, stretches, cells, cells_per_second, is_smooth, width, rows }
    }

    /// How many numbers [`Self::sample`] writes.
    pub fn slots(&self) -> usize {
        4 * self.width
    }

    /// No time is negative. Each step is taken for all lanes before the next, so that their waits for memory overlap.
    #[inline(always)]
    fn find<L: Lanes>(&self, times: &[f64]) -> [&Stretch; WIDTH] {
        // Adding 1.5 · 2⁵² leaves a whole number in the low bits, in fewer steps than a cast takes. The cell may come
        // out too early, which the search mends, but never too late.
        const ROUNDER: f64 = 6_755_399_441_055_744.0;
        let (last, mut indices) = (self.cells.len() - 1, [0; WIDTH]);
        for (index, time) in indices.iter_mut().zip(times) {
            let cell = (time * self.cells_per_second - 0.5 + ROUNDER).to_bits() as u32;
            *index = self.cells[(cell as usize).min(last)] as usize;
        }
        for (index, &time) in indices.iter_mut().zip(times) {
            // Characters are at unrelated phases, so a branch here would be mispredicted half of the time.
            *index += usize::from(self.stretches[*index].end <= time);
        }
        let mut found = [&self.stretches[0]; WIDTH];
        for lane in 0..L::COUNT {
            let stretch = &self.stretches[indices[lane]];
            found[lane] = if stretch.end > times[lane] { stretch } else { self.search(times[lane]) };
        }
        found
    }

    #[cold]
    fn search(&self, time: f64) -> &Stretch {
        &self.stretches[self.stretches.partition_point(|stretch| stretch.end <= time)]
    }

    #[inline(always)]
    pub fn sample<L: Lanes>(&self, times: &[f64], values: &mut [L]) {
        let (width, times) = (self.width, &times[..L::COUNT]);
        let per_key = if self.path == Path::Hermite { 3 * width } else { width };
        let mut rows = Rows { lanes: [&self.rows[..2 * per_key]; WIDTH], length: 2 * per_key };
        let [mut parts, mut shapes] = [[0.0; WIDTH]; 2];
        let found = self.find::<L>(times);
        for lane in 0..L::COUNT {
            let (time, stretch) = (times[lane], found[lane]);
            let from = stretch.from as usize;
            rows.lanes[lane] = &self.rows[from..from + rows.length];
            (parts[lane], shapes[lane]) = (((time - stretch.start) * stretch.rate) as f32, stretch.shape);
        }
        // A time an instant before its stretch makes the part negative, and this makes that 0.
        let part = L::load(&parts);
        let part = (part + part.flip(part)) * L::splat(0.5);
        let eased = part * part * (L::splat(3.0) - (part + part));
        let fours = &mut values.as_chunks_mut::<4>().0[..width];
        match self.path {
            Path::Straight => {
                let part = if self.is_smooth { lerp(part, eased, L::load(&shapes)) } else { part };
                for (column, four) in fours.iter_mut().enumerate() {
                    *four = lerp4(rows.gather(column), rows.gather(per_key + column), part);
                }
            }
            Path::Slerp => {
                let slerp = Slerp::new(part);
                for (column, four) in fours.iter_mut().enumerate() {
                    *four = slerp.between(rows.gather(column), rows.gather(per_key + column));
                }
            }
            Path::Hermite => {
                let left = L::splat(1.0) - part;
                let bulge = part * left * L::load(&shapes);
                for (column, four) in fours.iter_mut().enumerate() {
                    *four = lerp4(rows.gather(width + column), rows.gather(per_key + width + column), eased);
                    let (leaving, arriving) =
                        (rows.gather::<L>(2 * width + column), rows.gather::<L>(per_key + column));
                    for axis in 0..4 {
                        four[axis] = four[axis] + (leaving[axis] * left - arriving[axis] * part) * bulge;
                    }
                }
            }
        }
    }
}

/// Each lane's rows for its two keys.
struct Rows<'a> {
    lanes: [&'a [[f32; 4]]; WIDTH],
    /// Of every lane. Checking against it once lets the compiler drop the check for each.
    length: usize,
}

impl Rows<'_> {
    #[inline(always)]
    fn gather<L: Lanes>(&self, column: usize) -> [L; 4] {
        assert!(column < self.length);
        let mut fours = [[0.0; 4]; WIDTH];
        for (four, rows) in fours[..L::COUNT].iter_mut().zip(&self.lanes) {
            *four = rows[column];
        }
        L::gather(&fours)
    }
}

fn stretch(path: Path, keys: &[(f64, Ease)], passed: usize, fours_per_key: usize) -> Stretch {
    let (from, to) = (passed.saturating_sub(1), passed.min(keys.len() - 1));
    let (seconds, ease) = (keys[to].0 - keys[from].0, keys[to].1);
    Stretch {
        start: keys[from].0,
        end: keys.get(passed).map_or(f64::INFINITY, |(t, _)| t - INSTANT),
        rate: if ease == Ease::Step || seconds < 1e-12 { 0.0 } else { 1.0 / seconds },
        from: (from * fours_per_key) as u32,
        shape: if path == Path::Hermite { seconds as f32 } else { f32::from(ease == Ease::Smooth) },
    }
}
