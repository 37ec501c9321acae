//! Pictures that materials and the HUD draw with.

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage, imageops};

use super::fresh_id;
use crate::source::limits;

#[derive(Debug)]
pub struct Texture {
    /// Never used twice in a process, so it can key a copy on the GPU.
    pub id: u64,
    pub image: RgbaImage,
}

impl Texture {
    pub fn new(image: RgbaImage) -> Self {
        Self { id: fresh_id(), image }
    }

    /// Reads a PNG, JPEG or WebP, with its rows as they are stored. The error leaves it to the caller to name the file.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        Self::read(bytes, false)
    }

    /// As [`Self::decode`], but turned as its EXIF data says, which is how a viewer shows a photo.
    pub fn decode_upright(bytes: &[u8]) -> Result<Self, String> {
        refuse_cut_short(bytes)?;
        Self::read(bytes, true)
    }

    fn read(bytes: &[u8], is_upright: bool) -> Result<Self, String> {
        let mut decoder = open(bytes)?;
        let orientation = is_upright.then(|| decoder.orientation().ok()).flatten();
        let image = DynamicImage::from_decoder(decoder).map_err(|cause| damaged(&cause))?.into_rgba8();
        Ok(Self::new(turned(image, orientation.map_or(1, Orientation::to_exif))))
    }
}

/// A picture that only some kinds of lighting read, and that is therefore decoded when it is first drawn.
#[derive(Debug)]
pub struct Map {
    bytes: Vec<u8>,
    /// `None` if its pixels turn out to be damaged.
    decoded: OnceLock<Option<Arc<Texture>>>,
}

impl Map {
    /// With the bytes that it will take. Only its header is read.
    pub fn new(bytes: &[u8]) -> Result<(Arc<Self>, usize), String> {
        let (width, height) = open(bytes)?.dimensions();
        Ok((Arc::new(Self { bytes: bytes.into(), decoded: OnceLock::new() }), 4 * width as usize * height as usize))
    }

    pub fn of(texture: Arc<Texture>) -> Arc<Self> {
        Arc::new(Self { bytes: Vec::new(), decoded: Some(texture).into() })
    }

    pub fn texture(&self) -> Option<&Arc<Texture>> {
        self.decoded.get_or_init(|| Texture::decode(&self.bytes).ok().map(Arc::new)).as_ref()
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

fn damaged(cause: &dyn std::fmt::Display) -> String {
    format!("this picture cannot be read ({cause}); save it again as a PNG")
}

fn open(bytes: &[u8]) -> Result<impl ImageDecoder, String> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|cause| damaged(&cause))?;
    reader.format().ok_or_else(|| damaged(&"it is no PNG, JPEG or WebP"))?;
    let decoder = reader.into_decoder().map_err(|cause| damaged(&cause))?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > limits::IMAGE_SIDE || width.min(height) == 0 {
        let most = limits::IMAGE_SIDE;
        return Err(format!(
            "this picture is {width} × {height}, and the limit for a texture's side is {most}; shrink it"
        ));
    }
    Ok(decoder)
}

/// The decoders of JPEG and WebP make up the pixels that such a file lacks.
pub fn refuse_cut_short(bytes: &[u8]) -> Result<(), String> {
    let is_cut = match bytes {
        [b'R', b'I', b'F', b'F', a, b, c, d, rest @ ..] => {
            // The length counts a byte of padding, which may be missing.
            rest.len() + 1 < u32::from_le_bytes([*a, *b, *c, *d]) as usize
        }
        [0xff, 0xd8, segments @ ..] => is_cut_jpeg(segments),
        _ => false,
    };
    if is_cut { Err("this picture cannot be read (it is cut short); copy or save it again".into()) } else { Ok(()) }
}

/// The segments before the pixels may hold a whole thumbnail.
fn is_cut_jpeg(mut rest: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    while let [0xff, marker, high, low, ..] = *rest
        && !matches!(marker, START_OF_SCAN | 0xff)
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).any(|pair| pair == END_OF_IMAGE)
}

/// By EXIF's number. `DynamicImage::apply_orientation` would add its code for ten kinds of pixel to a web page.
fn turned(image: RgbaImage, orientation: u8) -> RgbaImage {
    let mut image = match orientation {
        3 | 4 => imageops::rotate180(&image),
        5 | 6 => imageops::rotate90(&image),
        7 | 8 => imageops::rotate270(&image),
        _ => image,
    };
    if matches!(orientation, 2 | 4 | 5 | 7) {
        imageops::flip_horizontal_in_place(&mut image);
    }
    image
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn png(width: u32, height: u32) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        image::GrayImage::from_pixel(width, height, image::Luma([77]))
            .write_to(&mut bytes, image::ImageFormat::Png)
            .unwrap();
        bytes.into_inner()
    }

    #[test]
    fn grey_becomes_opaque_colour() {
        assert_eq!(Texture::decode(&png(3, 2)).unwrap().image.get_pixel(2, 1).0, [77, 77, 77, 255]);
    }

    #[test]
    fn a_cut_or_oversized_file_is_refused() {
        let whole = png(64, 64);
        for length in [0, 5, 20, 50] {
            assert!(Texture::decode(&whole[..length]).unwrap_err().contains("cannot be read"), "{length} bytes");
        }
        assert!(Texture::decode(&png(8193, 1)).unwrap_err().contains("8192"));
    }
}
