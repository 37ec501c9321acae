//! Sound output. Ticks put their samples in a queue, and the device takes them out.

mod device;
mod queue;

use std::sync::Arc;

use parking_lot::Mutex;

use crate::world::sound::Stereo;
use device::DeviceThread;
use queue::Queue;

pub struct Speakers {
    device: DeviceThread,
    queue: Arc<Mutex<Queue>>,
    volume: f32,
}

impl Speakers {
    /// Sound plays whenever there is a device, even one that comes later.
    pub fn open(volume: f32) -> Self {
        let queue = Arc::default();
        Self { device: DeviceThread::start(Arc::clone(&queue)), queue, volume }
    }

    /// Queues a tick's sound, drawn out `stretch` times for slow motion.
    pub fn play(&self, samples: &[Stereo], stretch: usize) {
        let scaled = samples.iter().map(|frame| frame.map(|sample| sample * self.volume));
        self.queue.lock().add(scaled.flat_map(|frame| std::iter::repeat_n(frame, stretch)));
    }

    /// True once each time that there turns out to be no device.
    pub fn take_missing(&mut self) -> bool {
        self.device.take_missing()
    }
}
