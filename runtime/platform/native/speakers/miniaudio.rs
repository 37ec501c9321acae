//! A playing stream on Linux, through miniaudio, which loads PulseAudio's or ALSA's library at run time.

use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use crate::world::sound::SAMPLE_RATE;

pub struct Stream(Device<f32>);

impl Stream {
    /// In the order to try them. Not the null backend, which would hide that there is no device.
    pub fn backends() -> Vec<Backend> {
        silence_alsa();
        vec![Backend::PulseAudio, Backend::Alsa]
    }

    /// `fill` gives interleaved stereo samples, once the stream is started.
    pub fn open(backend: Backend, mut fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Self> {
        let context = ContextBuilder::new().preferred_backends([backend]).build().ok()?;
        let device = DeviceBuilder::playback()
            .f32()
            .context(&context)
            .playback_channels(2)
            .sample_rate(SampleRate::Custom(SAMPLE_RATE))
            .with_callback(move |_, out| fill(out))
            .ok()?;
        Some(Self(device))
    }

    pub fn start(&mut self) -> bool {
        self.0.device_start().is_ok()
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // Closing joins miniaudio's thread, and only stopping wakes that thread once its server has gone.
        _ = self.0.device_stop();
    }
}

/// ALSA prints a dozen lines to standard error on a machine with no sound card, unless given a handler.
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
