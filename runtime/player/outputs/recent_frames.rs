//! The last seconds of play, kept as descriptions of frames, and drawn only when a GIF is asked for.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use std::thread::JoinHandle;

use image::RgbaImage;

use super::gif::Gif;
use crate::frame::Frame;
use crate::platform::Window;
use crate::source::disk;

const SECONDS: f64 = 5.0;
/// A little under a thirtieth of a second.
const LEAST_GAP: f64 = 0.033;
/// Matrices, particles and marks in all the frames kept: about 128 MiB. A great crowd gets a shorter GIF.
const MOST_WEIGHT: usize = 2_000_000;
/// A frame that is kept has its crowd copied, which past this weight would make the window stutter.
const HEAVIEST: usize = MOST_WEIGHT / 32;

#[derive(Clone, Default)]
pub struct RecentFrames {
    /// Each with its seconds since tick 0.
    frames: VecDeque<(f64, Arc<Frame>)>,
    weight: usize,
}

fn weight(frame: &Frame) -> usize {
    let records = frame.crowd.as_ref().map_or(0, |crowd| crowd.records.all.len());
    3 * frame.bones.len() + 4 * (frame.bodies.len() + records) + frame.sprites.len() + frame.hud.weight()
}

impl RecentFrames {
    pub fn keep(&mut self, time: f64, frame: &Arc<Frame>) {
        if self.frames.back().is_some_and(|(last, _)| time - last < LEAST_GAP) {
            return;
        } else if weight(frame) > HEAVIEST {
            *self = Self::default();
            return;
        }
        self.weight += weight(frame);
        self.frames.push_back((time, frame.clone()));
        while self.frames.len() > 1
            && let Some((_, old)) = self.frames.pop_front_if(|it| time - it.0 >= SECONDS || self.weight > MOST_WEIGHT)
        {
            self.weight -= weight(&old);
        }
    }

    /// For a game that has gone back to this time.
    pub fn forget_from(&mut self, time: f64) {
        while let Some((_, later)) = self.frames.pop_back_if(|it| it.0 >= time) {
            self.weight -= weight(&later);
        }
    }

    /// These, or if none could be kept, just that one.
    pub fn or(&self, latest: &Arc<Frame>) -> Self {
        match self.frames.is_empty() {
            true => Self { frames: [(0.0, latest.clone())].into(), weight: weight(latest) },
            false => self.clone(),
        }
    }
}

/// A GIF on its way: each frame of the window draws one more of its pictures, and a thread packs them.
pub struct GifExport {
    pub path: PathBuf,
    left: VecDeque<(f64, Arc<Frame>)>,
    /// Drawn, with its seconds on show, and waiting for the thread to have room.
    drawn: Option<(RgbaImage, f64)>,
    sender: Option<SyncSender<(RgbaImage, f64)>>,
    failure: Option<String>,
    packer: JoinHandle<std::io::Result<Vec<u8>>>,
}

impl GifExport {
    pub fn begin(recent: &RecentFrames, path: PathBuf) -> Self {
        let (sender, pictures) = sync_channel(4);
        let size = recent.frames.front().map_or([1, 1], |(_, frame)| frame.size);
        let packer = std::thread::spawn(move || {
            let mut gif = Gif::new(size)?;
            pictures.into_iter().try_for_each(|(picture, seconds)| gif.add(picture, seconds))?;
            gif.finish()
        });
        Self { path, left: recent.frames.clone(), drawn: None, sender: Some(sender), failure: None, packer }
    }

    /// Does a little of the work, and says whether [`Self::finish`] would return at once.
    pub fn advance(&mut self, window: &mut Window) -> bool {
        match (self.next_picture(window), &self.sender) {
            (Some(picture), Some(sender)) => {
                if let Err(TrySendError::Full(picture)) = sender.try_send(picture) {
                    self.drawn = Some(picture);
                }
            }
            _ => self.sender = None,
        }
        self.packer.is_finished()
    }

    /// Does the rest, and writes the file.
    pub fn finish(mut self, window: &mut Window) -> Result<(), String> {
        if let Some(sender) = self.sender.take() {
            _ = std::iter::from_fn(|| self.next_picture(window)).try_for_each(|picture| sender.send(picture));
        }
        let packed = self.packer.join().unwrap_or_else(|_| Err(std::io::ErrorKind::Other.into()));
        let bytes = packed.map_err(|error| format!("cannot make {}: {error}", self.path.display()))?;
        self.failure.map_or_else(|| disk::write_whole(&self.path, &bytes), Err)
    }

    fn next_picture(&mut self, window: &mut Window) -> Option<(RgbaImage, f64)> {
        self.drawn.take().or_else(|| {
            let (time, frame) = self.left.pop_front().filter(|_| self.failure.is_none())?;
            let seconds = self.left.front().map_or(LEAST_GAP, |(next, _)| next - time);
            Some((window.picture(&frame).map_err(|why| self.failure = Some(why)).ok()?, seconds))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept_after_a_minute(rate: u32, frame: Frame) -> usize {
        let (mut recent, frame) = (RecentFrames::default(), Arc::new(frame));
        (0..60 * rate).for_each(|tick| recent.keep(f64::from(tick) / f64::from(rate), &frame));
        recent.frames.len()
    }

    #[test]
    fn five_seconds_are_kept_at_no_more_than_thirty_frames_each() {
        for (rate, frames) in [(240, 150), (60, 150), (20, 100), (1, 5)] {
            assert!(kept_after_a_minute(rate, Frame::default()).abs_diff(frames) <= 1, "at {rate} Hz");
        }
    }

    #[test]
    fn heavy_frames_are_kept_for_less_long() {
        let frame =
            |weight: usize| Frame { bones: vec![glam::Affine3A::IDENTITY.into(); weight / 3], ..Frame::default() };
        assert_eq!([MOST_WEIGHT / 40, MOST_WEIGHT / 20].map(|weight| kept_after_a_minute(60, frame(weight))), [40, 0]);
    }
}
