//! A frame as a PNG file.

use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{ImageEncoder, Rgba, RgbaImage};

use crate::assets::stamp;
use crate::source::disk::write_whole;

pub fn png_bytes(picture: &RgbaImage) -> Vec<u8> {
    let rgb: Vec<u8> = picture.pixels().flat_map(|&Rgba([red, green, blue, _])| [red, green, blue]).collect();
    let mut bytes = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut bytes, image::codecs::png::CompressionType::Level(3), Default::default());
    let written = encoder.write_image(&rgb, picture.width(), picture.height(), image::ExtendedColorType::Rgb8);
    written.expect("a picture has pixels, and memory takes every write");
    stamped(bytes)
}

/// With a text chunk before the `IEND` chunk, which is the last twelve bytes.
fn stamped(mut png: Vec<u8>) -> Vec<u8> {
    const KEYWORD: &[u8] = b"Software\0";
    let end = png.split_off(png.len() - 12);
    png.extend(((KEYWORD.len() + stamp::LENGTH) as u32).to_be_bytes());
    let chunk = png.len();
    png.extend(b"tEXt".iter().chain(KEYWORD));
    stamp::append(&mut png, 4 + end.len());
    let crc = crc32fast::hash(&png[chunk..]);
    png.extend(crc.to_be_bytes().into_iter().chain(end));
    png
}

/// The error names the file.
pub fn write_png(path: &Path, picture: &RgbaImage) -> Result<(), String> {
    write_whole(path, &png_bytes(picture))
}
