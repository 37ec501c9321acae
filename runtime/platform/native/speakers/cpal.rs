//! A playing stream on Windows and macOS, through cpal. Both systems convert the rate and the channels.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, HostId, StreamConfig};

use crate::world::sound::SAMPLE_RATE;

pub struct Stream(cpal::Stream);

impl Stream {
    /// In the order to try them.
    pub fn backends() -> Vec<HostId> {
        cpal::available_hosts()
    }

    /// `fill` gives interleaved stereo samples, once the stream is started.
    pub fn open(backend: HostId, mut fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Self> {
        let device = cpal::host_from_id(backend).ok()?.default_output_device()?;
        let config = StreamConfig { channels: 2, sample_rate: SAMPLE_RATE, buffer_size: BufferSize::Default };
        // After an error it stops asking for samples, which is noticed.
        device.build_output_stream(config, move |out: &mut [f32], _: &_| fill(out), drop, None).ok().map(Self)
    }

    pub fn start(&mut self) -> bool {
        self.0.play().is_ok()
    }
}
