//! Animated GIFs.

use std::io;

use image::RgbaImage;
use rustc_hash::FxHashMap;

use crate::assets::stamp;

/// A looping animation, written as its frames come.
pub struct Gif {
    encoder: gif::Encoder<Vec<u8>>,
    /// The last frame written, so that the next can hold just what changed.
    shown: Option<RgbaImage>,
    /// A frame whose delay is not yet known.
    waiting: Option<RgbaImage>,
    seconds: f64,
    hundredths_written: u64,
}

impl Gif {
    /// Players slow down any frame shorter than this many hundredths of a second.
    const SHORTEST: u64 = 2;

    pub fn new([width, height]: [u32; 2]) -> io::Result<Self> {
        let side = |pixels: u32| u16::try_from(pixels).map_err(io::Error::other);
        let mut encoder = gif::Encoder::new(Vec::new(), side(width)?, side(height)?, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, shown: None, waiting: None, seconds: 0.0, hundredths_written: 0 })
    }

    /// Shows a picture of the GIF's size for `seconds`. One that comes too soon after the last is left out,
    /// which keeps the animation at its true speed.
    pub fn add(&mut self, picture: RgbaImage, seconds: f64) -> io::Result<()> {
        if self.hundredths_due() >= Self::SHORTEST {
            self.write_waiting()?;
        }
        self.waiting.get_or_insert(picture);
        self.seconds += seconds;
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Vec<u8>> {
        self.write_waiting()?;
        let mut bytes = self.encoder.into_inner().map_err(io::Error::other)?;
        // A comment block goes before the byte that ends the file.
        let trailer = bytes.split_off(bytes.len() - 1);
        bytes.extend([0x21, 0xfe, stamp::LENGTH as u8]);
        stamp::append(&mut bytes, 2);
        bytes.extend([0, trailer[0]]);
        Ok(bytes)
    }

    fn hundredths_due(&self) -> u64 {
        ((self.seconds * 100.0).round() as u64).saturating_sub(self.hundredths_written)
    }

    fn write_waiting(&mut self) -> io::Result<()> {
        let Some(picture) = self.waiting.take() else { return Ok(()) };
        let delay = self.hundredths_due().max(Self::SHORTEST);
        let frame = gif::Frame { delay: delay.min(u16::MAX.into()) as u16, ..changes(&picture, self.shown.as_ref()) };
        (self.shown, self.hundredths_written) = (Some(picture), self.hundredths_written + delay);
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }
}

/// The pixels that differ from the frame before, the rest transparent. What is still keeps its colour, and is
/// nearly free.
fn changes(picture: &RgbaImage, before: Option<&RgbaImage>) -> gif::Frame<'static> {
    const UNCHANGED: u8 = 255;
    let mut before = before.into_iter().flat_map(RgbaImage::pixels);
    let changed: Vec<Option<[u8; 3]>> = picture
        .pixels()
        .map(|pixel| (before.next() != Some(pixel)).then_some([pixel[0], pixel[1], pixel[2]]))
        .collect();
    let (mut palette, entries) = palette(changed.iter().flatten().copied(), UNCHANGED.into());
    palette.resize(256, [0; 3]);
    gif::Frame {
        width: picture.width() as u16,
        height: picture.height() as u16,
        dispose: gif::DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        palette: Some(palette.into_flattened()),
        buffer: changed.iter().map(|color| color.map_or(UNCHANGED, |color| entries[&color])).collect(),
        ..Default::default()
    }
}

/// Up to `most` colours, and which of them stands for each one given. The group of colours that strays most is cut
/// in two again and again, and each is shown as its commonest, so flat areas keep their exact colour.
fn palette(pixels: impl Iterator<Item = [u8; 3]>, most: usize) -> (Vec<[u8; 3]>, FxHashMap<[u8; 3], u8>) {
    type Group = Vec<([u8; 3], u32)>;
    let mut counts = FxHashMap::<[u8; 3], u32>::default();
    pixels.for_each(|color| *counts.entry(color).or_default() += 1);
    // How badly a group needs cutting, along which channel, and where.
    let rated = |group: Group| {
        let ends = |channel: usize| {
            group.iter().fold((255, 0), |(low, high), (color, _)| (color[channel].min(low), color[channel].max(high)))
        };
        let (width, channel, low) = (0..3)
            .map(|channel| (ends(channel), channel))
            .map(|((low, high), channel)| (high.saturating_sub(low), channel, low))
            .max()
            .unwrap_or_default();
        let pixels: u64 = group.iter().map(|&(_, count)| u64::from(count)).sum();
        ((u64::from(width).pow(2) * pixels.isqrt(), channel, low + width / 2), group)
    };
    let mut groups = vec![rated(counts.into_iter().collect())];
    while groups.len() < most {
        let Some(worst) = (0..groups.len()).filter(|&at| groups[at].0.0 > 0).max_by_key(|&at| groups[at].0) else {
            break;
        };
        let ((_, channel, middle), group) = groups.swap_remove(worst);
        let (low, high) = group.into_iter().partition(|(color, _)| color[channel] <= middle);
        groups.extend([low, high].map(rated));
    }
    let commonest =
        |group: &Group| group.iter().max_by_key(|&&(color, count)| (count, color)).map_or([0; 3], |&(color, _)| color);
    let entries = groups
        .iter()
        .zip(0..=u8::MAX)
        .flat_map(|((_, group), entry)| group.iter().map(move |&(color, _)| (color, entry)));
    (groups.iter().map(|(_, group)| commonest(group)).collect(), entries.collect())
}

#[cfg(test)]
mod tests {
    use image::{Rgba, imageops};

    use super::*;

    /// Each frame as a player shows it, with its delay.
    fn played(bytes: &[u8]) -> Vec<(RgbaImage, u16)> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(bytes).unwrap();
        let mut screen = RgbaImage::new(decoder.width().into(), decoder.height().into());
        let show = |frame: gif::Frame| {
            let layer = RgbaImage::from_raw(screen.width(), screen.height(), frame.buffer.into()).unwrap();
            imageops::overlay(&mut screen, &layer, 0, 0);
            (screen.clone(), frame.delay)
        };
        decoder.into_iter().map(Result::unwrap).map(show).collect()
    }

    fn moving_dot(tick: u32) -> RgbaImage {
        RgbaImage::from_fn(64, 2, |x, _| Rgba(if x == tick { [255, 0, 0, 255] } else { [51, 102, x as u8, 255] }))
    }

    #[test]
    fn a_gif_keeps_exact_colours_and_true_speed() {
        for (rate, frames) in [(20, 60), (60, 40)] {
            let mut gif = Gif::new([64, 2]).unwrap();
            (0..60).for_each(|tick| gif.add(moving_dot(tick), 1.0 / f64::from(rate)).unwrap());
            let (shown, mut hundredths) = (played(&gif.finish().unwrap()), 0);
            for (picture, delay) in &shown {
                assert!(*delay >= 2 && *picture == moving_dot((hundredths * rate + 50) / 100), "at {hundredths}");
                hundredths += u32::from(*delay);
            }
            assert_eq!((shown.len(), hundredths), (frames, 6000 / rate));
        }
    }

    #[test]
    fn a_gradient_of_many_colours_stays_close() {
        let picture = RgbaImage::from_fn(128, 128, |x, y| Rgba([x as u8, y as u8, 9, 255]));
        let mut gif = Gif::new([128, 128]).unwrap();
        gif.add(picture.clone(), 1.0).unwrap();
        let shown = played(&gif.finish().unwrap()).remove(0).0;
        assert!(shown.iter().zip(picture.iter()).all(|(a, b)| a.abs_diff(*b) < 16));
    }
}
