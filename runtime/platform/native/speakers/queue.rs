//! The samples between the ticks that make them and the device that plays them, which run on different clocks.

use std::collections::VecDeque;

use crate::world::sound::{SAMPLE_RATE, Stereo};

const FRAMES_PER_MS: usize = SAMPLE_RATE as usize / 1000;
/// Sound starts this late, so that a late tick leaves no gap.
const CUSHION: usize = 35 * FRAMES_PER_MS;
/// Sound that has fallen further behind the picture than this is skipped.
const MOST_LAG: usize = 120 * FRAMES_PER_MS;
/// What is left of the last level after each frame of a gap: a sudden drop to silence would click.
const FADE: f32 = 0.99;

#[derive(Default)]
pub struct Queue {
    frames: VecDeque<Stereo>,
    /// Frames of the cushion that have passed since sound arrived after a gap.
    waited: usize,
    level: Stereo,
}

impl Queue {
    pub fn add(&mut self, frames: impl Iterator<Item = Stereo>) {
        if self.frames.len() > MOST_LAG {
            self.frames.drain(..self.frames.len() - CUSHION);
        }
        self.frames.extend(frames);
    }

    pub fn fill(&mut self, out: &mut [Stereo]) {
        for frame in out {
            self.waited = if self.frames.is_empty() { 0 } else { (self.waited + 1).min(CUSHION + 1) };
            let next = if self.waited > CUSHION { self.frames.pop_front() } else { None };
            self.level = next.unwrap_or(self.level.map(|level| if level.abs() < 1e-6 { 0.0 } else { level * FADE }));
            *frame = self.level;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn take(queue: &mut Queue, frames: usize) -> Vec<f32> {
        let mut out = vec![[9.0; 2]; frames];
        queue.fill(&mut out);
        out.iter().map(|frame| frame[0]).collect()
    }

    #[test]
    fn ticks_that_come_unevenly_play_without_a_gap() {
        let (mut queue, mut heard) = (Queue::default(), Vec::new());
        for tick in 0..60 {
            queue.add((0..800).map(|frame| [(tick * 800 + frame + 1) as f32; 2]));
            heard.extend(take(&mut queue, if tick % 2 == 0 { 1600 } else { 0 }));
        }
        assert!(heard[..CUSHION].iter().all(|&sample| sample == 0.0));
        assert!(heard[CUSHION..].iter().zip(1..).all(|(&sample, count)| sample == count as f32));
    }

    #[test]
    fn a_gap_fades_to_silence() {
        let mut queue = Queue::default();
        queue.add([[1.0; 2]; 10].into_iter());
        let heard = take(&mut queue, CUSHION + 4800);
        assert!(heard[CUSHION..].windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.011));
        assert_eq!(heard.last(), Some(&0.0));
    }

    #[test]
    fn a_device_that_stalls_does_not_let_the_queue_grow() {
        let mut queue = Queue::default();
        (0..1000).for_each(|_| queue.add([[0.5; 2]; 800].into_iter()));
        assert!(queue.frames.len() <= MOST_LAG + 800);
    }
}
