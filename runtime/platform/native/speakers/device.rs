//! The sound device. A thread opens it, and opens it again when it stops asking for samples.
//!
//! Any call to a sound server can wait for ever, so the game's thread makes none.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use parking_lot::Mutex;

use super::queue::Queue;
use super::stream::Stream;

/// A device that asks for nothing in this long is gone: miniaudio doesn't report a server that has ended.
const STALL: Duration = Duration::from_secs(1);
/// The wait after a failure to open. It doubles each time, up to the longest.
const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(4);
/// How long the game waits for the device to open, so that its first sounds are heard, and later to close.
const TIMEOUT: Duration = Duration::from_secs(1);

pub struct DeviceThread {
    stop: Sender<()>,
    /// Whether there is a device, at first and at each change. It disconnects when the thread ends.
    reports: Receiver<bool>,
    is_missing: bool,
}

impl DeviceThread {
    pub fn start(queue: Arc<Mutex<Queue>>) -> Self {
        let (stop, stopped) = channel();
        let (report, reports) = channel();
        let thread = std::thread::Builder::new().name("sound".into());
        let is_running = thread.spawn(move || keep_open(&queue, &report, &stopped)).is_ok();
        let is_missing = !is_running || reports.recv_timeout(TIMEOUT) == Ok(false);
        Self { stop, reports, is_missing }
    }

    pub fn take_missing(&mut self) -> bool {
        std::mem::take(&mut self.is_missing) || self.reports.try_recv() == Ok(false)
    }
}

impl Drop for DeviceThread {
    fn drop(&mut self) {
        _ = self.stop.send(());
        while self.reports.recv_timeout(TIMEOUT).is_ok() {}
    }
}

fn keep_open(queue: &Arc<Mutex<Queue>>, report: &Sender<bool>, stopped: &Receiver<()>) {
    let sleep = |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
    let mut backends = Stream::backends();
    let mut retry = FIRST_RETRY;
    let mut was_found = None;
    loop {
        let has_asked = Arc::new(AtomicBool::new(false));
        let output = backends.iter().find_map(|&backend| {
            let mut stream = Stream::open(backend, feeder(Arc::clone(queue), Arc::clone(&has_asked)))?;
            // What has gathered with no device would make all later sound late.
            *queue.lock() = Queue::default();
            stream.start().then_some((backend, stream))
        });
        if was_found.replace(output.is_some()) != Some(output.is_some()) {
            _ = report.send(output.is_some());
        }
        let Some((backend, _stream)) = output else {
            if !sleep(retry) {
                return;
            }
            retry = LONGEST_RETRY.min(retry * 2);
            continue;
        };
        // Falling back to ALSA while a server restarts would take the sound card from that server.
        backends = vec![backend];
        retry = FIRST_RETRY;
        loop {
            if !sleep(STALL) {
                return;
            }
            if !has_asked.swap(false, Ordering::Relaxed) {
                break;
            }
        }
    }
}

/// Gives a stream the queue's samples, and sets `has_asked` each time.
fn feeder(queue: Arc<Mutex<Queue>>, has_asked: Arc<AtomicBool>) -> impl FnMut(&mut [f32]) + Send + 'static {
    move |out| {
        has_asked.store(true, Ordering::Relaxed);
        queue.lock().fill(out.as_chunks_mut().0);
    }
}
