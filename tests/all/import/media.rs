//! JPEG and WebP pictures, and MP3 and FLAC sounds.

use std::f64::consts::TAU;

use image::ImageFormat;

use super::surfaces::{BLUE, GREEN, RED, WHITE, picture};
use crate::sound::listen;
use crate::support::{Cart, assert_near, repository};

/// The length of the MP3's first frame, which holds no sound but says how much the encoder added.
const INFO_FRAME: usize = 384;

/// 100 cycles of a sine, of 120 samples each and 16,000 high.
fn sample(extension: &str) -> Vec<u8> {
    std::fs::read(repository(&format!("tests/samples/quarter-second-400.{extension}"))).unwrap()
}

fn looped(file: &str, bytes: &[u8]) -> Vec<i16> {
    let [left, _] = listen(&Cart::new("sound.play('hum', {loop = true})").with(file, bytes), 50);
    left[..40_000].to_vec()
}

fn worst_error(samples: &[i16]) -> f64 {
    let error = |(at, &sample): (usize, &i16)| (f64::from(sample) - 16_000. * (TAU * at as f64 / 120.).sin()).abs();
    samples.iter().enumerate().map(error).fold(0., f64::max)
}

#[test]
fn loops_have_no_gap_whatever_tags_they_carry() {
    let false_frames = [0xff, 0xfb, 0x14, 0].repeat(30);
    let id3v2 = [&b"ID3\x03\0\0\0\0\0\x78"[..], &false_frames, &[0; 9]].concat();
    let id3v1 = [&b"TAG"[..], &false_frames, &[0; 5]].concat();
    assert!(worst_error(&looped("hum.flac", &sample("flac"))) <= 1.);
    assert!(worst_error(&looped("hum.FLAC", &[id3v2.clone(), sample("flac"), id3v1.clone()].concat())) <= 1.);
    let plain = looped("hum.mp3", &sample("mp3"));
    assert!(worst_error(&plain) < 1600., "{}", worst_error(&plain));
    assert_eq!(looped("hum.mp3", &[id3v2, sample("mp3"), id3v1].concat()), plain);
    assert_eq!(looped("hum.mp3", &[vec![0; 5000], sample("mp3")].concat()), plain);
    let untold = looped("hum.mp3", &sample("mp3")[INFO_FRAME..]);
    assert!(untold.windows(60).all(|half_cycle| half_cycle.iter().any(|sample| sample.abs() > 4000)));
}

#[test]
fn a_damaged_or_endless_sound_is_refused() {
    let (mp3, flac) = (sample("mp3"), sample("flac"));
    // Each is 1,152 frames of stereo at 32 kbit/s.
    let hours = [&[0xff, 0xfb, 0x14, 0][..], &[0; 92]].concat().repeat(60_000);
    for (file, bytes, cause) in [
        ("hum.mp3", &mp3[..mp3.len() / 2], "of its 12000 samples"),
        ("hum.mp3", b"<html>", "not a WAV, Ogg Vorbis, MP3 or FLAC file"),
        ("hum.mp3", &hours, "256 MiB"),
        ("hum.flac", &flac[..flac.len() / 2], "damaged"),
        ("hum.flac", &flac[..20], "damaged"),
    ] {
        Cart::new("sound.play('hum')").with(file, bytes).run(0).fails_with(&[file, cause]);
    }
}

#[test]
fn a_photo_is_turned_as_its_exif_data_says() {
    let drawn = |file: &str, bytes: &[u8], want: [[u8; 3]; 4]| {
        let frame = Cart::new("function game.draw() hud.image(0, 0, 'photo') end").with(file, bytes).render(0);
        let got = [(16, 16), (48, 16), (16, 48), (48, 48)].map(|(x, y)| frame.get_pixel(x, y).0);
        let [got, want] = [got, want].map(|it| it.concat().into_iter().map(f64::from).collect::<Vec<_>>());
        assert_near(&got, &want, 6.);
    };
    drawn("photo.webp", &picture(ImageFormat::WebP), [RED, GREEN, BLUE, WHITE]);
    let jpeg = picture(ImageFormat::Jpeg);
    for (orientation, want) in [
        (1, [RED, GREEN, BLUE, WHITE]),
        (4, [BLUE, WHITE, RED, GREEN]),
        (5, [RED, BLUE, GREEN, WHITE]),
        (6, [BLUE, RED, WHITE, GREEN]),
        (7, [WHITE, GREEN, BLUE, RED]),
    ] {
        let exif =
            [&b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[orientation], &[0; 6]];
        drawn("photo.jpg", &[&jpeg[..2], &exif.concat(), &jpeg[2..]].concat(), want);
    }
}

#[test]
fn a_picture_that_is_cut_short_is_refused() {
    for (file, format) in [("photo.jpg", ImageFormat::Jpeg), ("photo.webp", ImageFormat::WebP)] {
        let whole = picture(format);
        for length in [3, whole.len() / 2, whole.len() * 9 / 10, whole.len() - 2] {
            let cart = Cart::new("function game.draw() hud.image(0, 0, 'photo') end").with(file, &whole[..length]);
            cart.run(0).fails_with(&[file, "cannot be read"]);
        }
    }
}

#[test]
fn what_stands_in_for_a_picture_is_named() {
    for (text, cause) in
        [("", "is empty"), ("version https://git-lfs", "git lfs pull"), ("<html>", "no PNG, JPEG or WebP")]
    {
        for file in ["photo.png", "photo.jpg"] {
            Cart::new("function game.draw() hud.image(0, 0, 'photo') end")
                .with(file, text)
                .run(0)
                .fails_with(&[file, cause]);
        }
    }
}
