//! Pictures as files: PNGs and labelled contact sheets.

use std::ops::Range;
use std::path::Path;

use image::{Rgba, RgbaImage, imageops};

use crate::assets::color::Color;
use crate::assets::font::{CELL_HEIGHT, CELL_WIDTH};
use crate::assets::texture::Texture;
use crate::player::ui::shortened;
use crate::world::hud::{Hud, TextStyle};

/// The error names the file.
pub fn read_png(path: &Path) -> Result<RgbaImage, String> {
    let bytes = std::fs::read(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
    Texture::decode(&bytes).map(|texture| texture.image).map_err(|cause| format!("{}: {cause}", path.display()))
}

/// Each pixel as a square of `scale` pixels a side.
pub fn enlarged(picture: RgbaImage, scale: u32) -> RgbaImage {
    if scale == 1 {
        return picture;
    }
    RgbaImage::from_fn(picture.width() * scale, picture.height() * scale, |x, y| picture[(x / scale, y / scale)])
}

/// Pictures in rows of `columns`, each under its label. A row that ends early is filled with `None`s.
pub fn contact_sheet(cells: &[Option<(String, RgbaImage)>], columns: usize) -> RgbaImage {
    const GAP: u32 = 4;
    const LABEL: u32 = CELL_HEIGHT as u32 + 3;
    let largest =
        |side: fn(&RgbaImage) -> u32| cells.iter().flatten().map(|(_, picture)| side(picture)).max().unwrap_or(1);
    let (width, height) = (largest(RgbaImage::width), largest(RgbaImage::height));
    let columns = columns.clamp(1, cells.len().max(1));
    let corner =
        |column: usize, row: usize| (GAP + column as u32 * (width + GAP), GAP + row as u32 * (height + LABEL + GAP));
    let (right, bottom) = corner(columns, cells.len().div_ceil(columns));
    let (mut sheet, mut labels) = (RgbaImage::from_pixel(right, bottom, Rgba(Color::rgb(0x12161b).0)), Hud::default());
    for (place, cell) in cells.iter().enumerate() {
        let Some((label, picture)) = cell else { continue };
        let (x, y) = corner(place % columns, place / columns);
        imageops::replace(&mut sheet, picture, x.into(), (y + LABEL).into());
        let label = shortened(label, width as usize / CELL_WIDTH);
        labels.text(x as f32 + 1.0, y as f32 + 1.0, &label, TextStyle::plain(Color::rgb(0xdde3ea)));
    }
    labels.paint(&mut sheet);
    sheet
}

/// Moves rising heights as little as it takes to keep labels a `line` apart, and within `room`.
pub fn spread(mut heights: Vec<f32>, line: f32, room: Range<f32>) -> Vec<f32> {
    heights.iter_mut().fold(room.start, |least, y| {
        *y = y.max(least);
        *y + line
    });
    heights.iter_mut().rfold(room.end, |most, y| {
        *y = y.min(most);
        *y - line
    });
    heights
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::outputs::png::png_bytes;

    #[test]
    fn a_sheet_has_each_picture_in_its_place_under_a_label() {
        let cell =
            |red| Some(("a label far too long".to_owned(), RgbaImage::from_pixel(40, 10, Rgba([red, 0, 0, 255]))));
        let sheet = contact_sheet(&[cell(100), None, cell(200)], 2);
        assert_eq!(sheet.dimensions(), (4 + 2 * 44, 4 + 2 * 27));
        assert_eq!([sheet[(4, 17)][0], sheet[(4, 44)][0]], [100, 200]);
        let has_text = |left: u32| (left..left + 40).any(|x| (4..17).any(|y| sheet[(x, y)][1] > 200));
        assert!(has_text(4) && !has_text(48));
    }

    #[test]
    fn a_png_reads_back_as_it_was() {
        let picture = RgbaImage::from_fn(5, 2, |x, y| Rgba([51 * x as u8, 102 * y as u8, 9, 255]));
        assert_eq!(Texture::decode(&png_bytes(&picture)).unwrap().image, picture);
    }

    #[test]
    fn labels_move_apart_and_stay_inside() {
        assert_eq!(spread(vec![-5.0, 2.0, 50.0, 95.0, 96.0], 11.0, 0.0..89.0), [0.0, 11.0, 50.0, 78.0, 89.0]);
        assert_eq!(spread(vec![0.0, 1.0, 50.0, 99.0, 99.0], 12.0, 12.0..88.0), [12.0, 24.0, 50.0, 76.0, 88.0]);
    }
}
