//! The sound device, through miniaudio. A thread opens it, and opens it again when it stops asking for samples.
//!
//! Any call to a sound server can wait for ever, so the game's thread makes none.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use parking_lot::Mutex;

use super::queue::Queue;
use crate::world::sound::SAMPLE_RATE;

/// A device that asks for nothing in this long is gone: miniaudio doesn't report a server that has ended.
const STALL: Duration = Duration::from_secs(1);
/// The wait after a failure to open. It doubles each time, up to the longest.
const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(4);
/// How long the game waits for the device to open, so that its first sounds are heard, and later to close.
const TIMEOUT: Duration = Duration::from_secs(1);
/// Not the null backend, which would hide that there is no device.
const BACKENDS: [Backend; 7] = {
    use Backend::*;
    [Wasapi, DSound, CoreAudio, Sndio, Audio4, PulseAudio, Alsa]
};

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
    #[cfg(target_os = "linux")]
    silence_alsa();
    let sleep = |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
    let mut backends = BACKENDS.to_vec();
    let mut retry = FIRST_RETRY;
    let mut was_found = None;
    loop {
        let output = backends.iter().find_map(|&backend| Output::open(backend, queue));
        if was_found.replace(output.is_some()) != Some(output.is_some()) {
            _ = report.send(output.is_some());
        }
        let Some(output) = output else {
            if !sleep(retry) {
                return;
            }
            retry = LONGEST_RETRY.min(retry * 2);
            continue;
        };
        // Falling back to ALSA while a server restarts would take the sound card from that server.
        backends = vec![output.backend];
        retry = FIRST_RETRY;
        loop {
            if !sleep(STALL) {
                return;
            }
            if !output.has_asked.swap(false, Ordering::Relaxed) {
                break;
            }
        }
    }
}

/// A device that is playing.
struct Output {
    device: Device<f32>,
    backend: Backend,
    /// Set each time that it asks for samples.
    has_asked: Arc<AtomicBool>,
}

impl Output {
    fn open(backend: Backend, queue: &Arc<Mutex<Queue>>) -> Option<Self> {
        let context = ContextBuilder::new().preferred_backends([backend]).build().ok()?;
        let has_asked = Arc::new(AtomicBool::new(false));
        let (source, asks) = (Arc::clone(queue), Arc::clone(&has_asked));
        let mut device = DeviceBuilder::playback()
            .f32()
            .context(&context)
            .playback_channels(2)
            .sample_rate(SampleRate::Custom(SAMPLE_RATE))
            .with_callback(move |_, out| {
                asks.store(true, Ordering::Relaxed);
                source.lock().fill(out.as_chunks_mut().0);
            })
            .ok()?;
        // What has gathered with no device would make all later sound late.
        *queue.lock() = Queue::default();
        device.device_start().ok()?;
        Some(Self { device, backend, has_asked })
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // Closing joins miniaudio's thread, and only stopping wakes that thread once its server has gone.
        _ = self.device.device_stop();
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
