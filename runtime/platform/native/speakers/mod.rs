//! Sound output. Ticks put their samples in a queue, and the device takes them out.

mod device;
mod queue;
#[cfg_attr(target_os = "linux", path = "miniaudio.rs")]
#[cfg_attr(not(target_os = "linux"), path = "cpal.rs")]
mod stream;

use std::sync::Arc;

use parking_lot::Mutex;

use crate::world::sound::Stereo;
use device::DeviceThread;
use queue::Queue;

pub struct Speakers {
    device: DeviceThread,
    queue: Arc<Mutex<Queue>>,
}

impl Speakers {
    /// Sound plays whenever there is a device, even one that comes later.
    pub fn open() -> Self {
        let queue = Arc::default();
        Self { device: DeviceThread::start(Arc::clone(&queue)), queue }
    }

    /// Queues a tick's sound.
    pub fn play(&self, frames: impl Iterator<Item = Stereo>) {
        self.queue.lock().add(frames);
    }

    /// True once each time that there turns out to be no device.
    pub fn take_missing(&mut self) -> bool {
        self.device.take_missing()
    }
}
