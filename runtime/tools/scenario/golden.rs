//! Compares a frame with a golden picture.
//!
//! GPUs round colours differently, and disagree about which pixels an edge covers. So a pixel may be a little off,
//! and a few may take a neighbour's colour. The HUD is painted without a GPU, and is forgiven nothing.

use image::{Rgba, RgbaImage};

use crate::world::hud::Hud;

/// How far a channel may be off, out of 255.
const ROUNDING: u8 = 4;
/// The share of pixels that may take a neighbour's colour, and the share that may differ in any way.
const MOVED_SHARE: f64 = 0.004;
const CHANGED_SHARE: f64 = 0.0002;
/// The share that may differ on their own, as where a sliver of a triangle meets a pixel's centre on one GPU only.
const SPECK_SHARE: f64 = 0.0005;

#[derive(Clone, Copy, PartialEq)]
enum Pixel {
    Same,
    Moved,
    Changed,
    ChangedHud,
}

pub struct Difference {
    pub message: String,
    /// The frame dimmed, with changed pixels in red and moved edges in yellow.
    pub picture: RgbaImage,
}

pub fn compare(frame: &RgbaImage, golden: &RgbaImage, hud: &Hud) -> Option<Difference> {
    let (width, height) = frame.dimensions();
    if golden.dimensions() != (width, height) {
        let message = format!("it is {width}x{height}, and the golden is {}x{}", golden.width(), golden.height());
        return Some(Difference { message, picture: RgbaImage::from_pixel(width, height, RED) });
    }
    let [on_black, on_white] = [0, 255].map(|level| {
        let mut ground = RgbaImage::from_pixel(width, height, Rgba([level, level, level, 255]));
        hud.paint(&mut ground);
        ground
    });
    let is_hud = |at: (u32, u32)| on_black[at] == on_white[at];
    let judge = |at: (u32, u32)| {
        let rows = at.1.saturating_sub(1)..height.min(at.1 + 2);
        let around = || rows.clone().flat_map(|y| (at.0.saturating_sub(1)..width.min(at.0 + 2)).map(move |x| (x, y)));
        let is_near = |color, picture: &RgbaImage| around().any(|near| is_alike(color, picture[near]));
        if is_alike(frame[at], golden[at]) {
            Pixel::Same
        } else if is_hud(at) || around().any(|near| is_hud(near) && frame[near] == golden[at]) {
            Pixel::ChangedHud
        } else if is_near(frame[at], golden) && is_near(golden[at], frame) {
            Pixel::Moved
        } else {
            Pixel::Changed
        }
    };
    let pixels: Vec<Pixel> = frame.enumerate_pixels().map(|(x, y, _)| judge((x, y))).collect();
    let count = |kind| pixels.iter().filter(|&&pixel| pixel == kind).count();
    let is_changed = |index: Option<usize>| index.and_then(|index| pixels.get(index)) == Some(&Pixel::Changed);
    let is_speck = |&index: &usize| {
        let mut sides = [1, width as isize].into_iter().flat_map(|step| [step, -step]);
        is_changed(Some(index)) && !sides.any(|step| is_changed(index.checked_add_signed(step)))
    };
    let specks = (0..pixels.len()).filter(is_speck).count();
    let shares =
        [(count(Pixel::Moved), MOVED_SHARE), (specks, SPECK_SHARE), (count(Pixel::Changed) - specks, CHANGED_SHARE)];
    if shares.iter().all(|&(count, share)| count as f64 <= pixels.len() as f64 * share) && count(Pixel::ChangedHud) == 0
    {
        return None;
    }
    let paint = |x, y| match pixels[(y * width + x) as usize] {
        Pixel::Same => {
            let gray = frame[(x, y)].0[..3].iter().map(|channel| channel / 8).sum();
            Rgba([gray, gray, gray, 255])
        }
        Pixel::Moved => Rgba([255, 210, 0, 255]),
        Pixel::Changed | Pixel::ChangedHud => RED,
    };
    let differing = pixels.len() - count(Pixel::Same);
    let message = format!("{differing} pixels differ ({:.2}%)", 100.0 * differing as f64 / pixels.len() as f64);
    Some(Difference { message, picture: RgbaImage::from_fn(width, height, paint) })
}

const RED: Rgba<u8> = Rgba([255, 0, 60, 255]);

fn is_alike(a: Rgba<u8>, b: Rgba<u8>) -> bool {
    a.0.iter().zip(b.0).take(3).all(|(a, b)| a.abs_diff(b) <= ROUNDING)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::color::Color;
    use crate::world::hud::TextStyle;

    fn square(left: u32, side: u32, red: u8) -> RgbaImage {
        let inside = |x, y| (left..left + side).contains(&x) && (50..50 + side).contains(&y);
        RgbaImage::from_fn(320, 240, |x, y| Rgba(if inside(x, y) { [red, 0, 0, 255] } else { [20, 30, 40, 255] }))
    }

    #[test]
    fn rounding_and_a_moved_edge_are_forgiven_and_nothing_more() {
        let differs = |frame| compare(&frame, &square(50, 40, 200), &Hud::default()).map(|found| found.message);
        assert_eq!([differs(square(50, 40, 203)), differs(square(51, 40, 200))], [None, None]);
        assert_eq!(differs(square(50, 40, 210)).unwrap(), "1600 pixels differ (2.08%)");
        assert_eq!(differs(square(52, 40, 200)).unwrap(), "160 pixels differ (0.21%)");
        assert!(differs(RgbaImage::new(2, 3)).unwrap().contains("2x3"));
    }

    #[test]
    fn lone_specks_are_forgiven_more_than_a_blot() {
        // Of 76,800 pixels, the shares are 38 and 15.
        let differs = |count: u32, gap: u32| {
            let mut frame = square(0, 0, 0);
            (0..count).for_each(|speck| frame.put_pixel(speck * gap, 9, RED));
            compare(&frame, &square(0, 0, 0), &Hud::default()).is_some()
        };
        assert_eq!([differs(38, 2), differs(39, 2), differs(15, 1), differs(16, 1)], [false, true, false, true]);
    }

    #[test]
    fn any_digit_of_the_hud_differs_from_any_other() {
        let showing = |digit: u8| {
            let (mut hud, mut picture) = (Hud::default(), square(0, 0, 0));
            hud.text(4.0, 4.0, &digit.to_string(), TextStyle::plain(Color::rgb(0xffffff)));
            hud.paint(&mut picture);
            (picture, hud)
        };
        let digits: Vec<_> = (0..10).map(showing).collect();
        for (a, b) in (0..100).map(|pair| (pair / 10, pair % 10)) {
            assert_eq!(compare(&digits[a].0, &digits[b].0, &digits[a].1).is_some(), a != b, "{a} and {b}");
        }
    }
}
