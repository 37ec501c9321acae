//! The sound device. Ticks put their samples in a queue, and the device's thread takes them out.

use std::collections::VecDeque;
use std::sync::Arc;

use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use parking_lot::Mutex;

use crate::world::sound::{SAMPLE_RATE, Stereo};

const FRAMES_PER_MS: usize = SAMPLE_RATE as usize / 1000;
/// Sound starts this late, so that a late tick leaves no gap.
const CUSHION: usize = 35 * FRAMES_PER_MS;
/// Sound that has fallen further behind the picture than this is skipped.
const MOST_LAG: usize = 120 * FRAMES_PER_MS;
/// What is left of the last level after each frame of a gap: a sudden drop to silence would click.
const FADE: f32 = 0.99;
/// Not the null backend, which would hide that there is no device.
const BACKENDS: [Backend; 7] = {
    use Backend::*;
    [Wasapi, DSound, CoreAudio, Sndio, Audio4, PulseAudio, Alsa]
};

pub struct Speakers {
    _playing: Device<f32>,
    queue: Arc<Mutex<Queue>>,
    volume: f32,
}

impl Speakers {
    /// `None` when there is no sound device that works.
    pub fn open(volume: f32) -> Option<Self> {
        #[cfg(target_os = "linux")]
        silence_alsa();
        let queue = Arc::new(Mutex::new(Queue::default()));
        let source = Arc::clone(&queue);
        let context = ContextBuilder::new().preferred_backends(BACKENDS).build().ok()?;
        let mut device = DeviceBuilder::playback()
            .f32()
            .context(&context)
            .playback_channels(2)
            .sample_rate(SampleRate::Custom(SAMPLE_RATE))
            .with_callback(move |_, out| source.lock().fill(out.as_chunks_mut().0))
            .ok()?;
        device.device_start().ok()?;
        Some(Self { _playing: device, queue, volume })
    }

    /// Queues a tick's sound, drawn out `stretch` times for slow motion.
    pub fn play(&self, samples: &[Stereo], stretch: usize) {
        let scaled = samples.iter().map(|frame| frame.map(|sample| sample * self.volume));
        self.queue.lock().add(scaled.flat_map(|frame| std::iter::repeat_n(frame, stretch)));
    }
}

#[derive(Default)]
struct Queue {
    frames: VecDeque<Stereo>,
    /// Frames of the cushion that have passed since sound arrived after a gap.
    waited: usize,
    level: Stereo,
}

impl Queue {
    fn add(&mut self, frames: impl Iterator<Item = Stereo>) {
        if self.frames.len() > MOST_LAG {
            self.frames.drain(..self.frames.len() - CUSHION);
        }
        self.frames.extend(frames);
    }

    fn fill(&mut self, out: &mut [Stereo]) {
        for frame in out {
            self.waited = if self.frames.is_empty() { 0 } else { (self.waited + 1).min(CUSHION + 1) };
            let next = if self.waited > CUSHION { self.frames.pop_front() } else { None };
            self.level = next.unwrap_or(self.level.map(|level| if level.abs() < 1e-6 { 0.0 } else { level * FADE }));
            *frame = self.level;
        }
    }
}

/// ALSA prints a dozen lines to standard error on a machine with no sound card, unless given a handler.
#[cfg(target_os = "linux")]
fn silence_alsa() {
    extern "C" fn ignore() {}
    // SAFETY: libasound has no initialiser with preconditions, and the signature is that of its header but for the
    // handler's arguments, which C lets a function leave unread. The library is never closed, so the handler stays.
    unsafe {
        let Ok(alsa) = libloading::Library::new("libasound.so.2") else { return };
        if let Ok(set) = alsa.get::<unsafe extern "C" fn(extern "C" fn()) -> i32>(b"snd_lib_error_set_handler") {
            set(ignore);
        }
        std::mem::forget(alsa);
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
