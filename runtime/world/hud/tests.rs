use image::{Rgba, RgbaImage};

use super::*;

const INK: Color = Color::WHITE;

/// The HUD on black, one string a row, with `#` where anything was painted.
fn rows(width: u32, height: u32, draw: impl FnOnce(&mut Hud)) -> Vec<String> {
    let (mut hud, mut picture) = (Hud::default(), RgbaImage::from_pixel(width, height, Rgba([0, 0, 0, 255])));
    draw(&mut hud);
    hud.paint(&mut picture);
    picture.rows().map(|row| row.map(|pixel| if pixel[0] > 0 { '#' } else { '.' }).collect()).collect()
}

#[test]
fn rectangles_are_cut_to_the_picture_and_may_be_given_backwards() {
    assert_eq!(rows(4, 3, |hud| hud.rect(-5.0, 1.0, 7.0, 1e30, INK)), ["....", "##..", "##.."]);
    assert_eq!(rows(4, 3, |hud| hud.rect(3.0, 2.0, -2.0, -1.0, INK)), ["....", ".##.", "...."]);
}

#[test]
fn a_line_has_both_ends_and_one_pixel_a_step() {
    let line = |from: [f32; 2], to: [f32; 2]| rows(5, 3, |hud| hud.line(from.into(), to.into(), INK));
    assert_eq!(line([0.0, 0.0], [3.0, 1.0]), ["##...", "..##.", "....."]);
    assert_eq!(line([3.0, 1.0], [0.0, 0.0]), ["##...", "..##.", "....."]);
    assert_eq!(line([4.0, 2.0], [4.0, 2.0]), [".....", ".....", "....#"]);
    assert_eq!(line([1e30, 1e30], [1.0, 1.0]), [".....", ".#...", "..#.."]);
}

#[test]
fn circles_are_round_and_outlines_are_closed() {
    let circle = |radius, filled| rows(5, 5, |hud| hud.circle(Vec2::splat(2.0), radius, INK, filled));
    assert_eq!(circle(2.0, true), [".###.", "#####", "#####", "#####", ".###."]);
    assert_eq!(circle(2.0, false), [".###.", "#...#", "#...#", "#...#", ".###."]);
    assert_eq!(circle(0.0, false), [".....", ".....", "..#..", ".....", "....."]);
    assert_eq!(circle(1e9, true), ["#####"; 5]);
}

#[test]
fn translucent_marks_mix_with_the_picture() {
    let (mut hud, mut picture) = (Hud::default(), RgbaImage::from_pixel(1, 1, Rgba([200, 0, 0, 255])));
    hud.rect(0.0, 0.0, 1.0, 1.0, Color([0, 0, 255, 51]));
    hud.paint(&mut picture);
    assert_eq!(picture.get_pixel(0, 0).0, [160, 0, 51, 255]);
}

#[test]
fn text_wraps_at_spaces_and_splits_only_words_that_cannot_fit() {
    let narrow = TextStyle { width: Some(6.0 * 5.0), ..TextStyle::plain(INK) };
    assert_eq!(narrow.lines("ab cd ef  ghijklmn\n\nЖЖЖЖЖЖ"), ["ab cd", "ef", "ghijk", "lmn", "", "ЖЖЖЖЖ", "Ж"]);
    assert_eq!(TextStyle { scale: 2.0, ..TextStyle::plain(INK) }.measure("Ωé\nabc"), Vec2::new(36.0, 40.0));
    assert_eq!(TextStyle { width: Some(0.0), ..narrow }.lines("ab"), ["a", "b"]);
}

#[test]
fn text_measures_what_arithmetic_says_and_fits_that_width_at_any_scale() {
    for (hundredths, letters) in (1..=400u32).flat_map(|hundredths| (1..=60).map(move |letters| (hundredths, letters)))
    {
        let (text, scale) = ("a".repeat(letters as usize), f64::from(hundredths) / 100.0);
        let style = TextStyle { scale: scale as f32, ..TextStyle::plain(INK) };
        let size = [6 * letters, 10].map(|pixels| (pixels * hundredths).div_ceil(100) as f32);
        assert_eq!(style.measure(&text).to_array(), size, "{letters} letters at {scale}");
        for width in [size[0], (6.0 * scale * f64::from(letters)) as f32] {
            let boxed = TextStyle { width: Some(width), align: Align::Right, ..style };
            assert_eq!(boxed.lines(&text), [&text], "{letters} letters at {scale}");
        }
        let narrower = TextStyle { width: Some(size[0] - 1.0), ..style };
        assert!(letters == 1 || narrower.lines(&text).len() > 1, "{letters} letters at {scale}");
    }
}

#[test]
fn accents_are_drawn_alike_however_they_are_stored() {
    let written = |text| rows(40, 20, |hud| _ = hud.text(0.0, 0.0, text, TextStyle::plain(INK)));
    assert_eq!(written("e\u{301}pe\u{301}e\nи\u{306}α\u{301}e\u{323}\u{302}"), written("épée\nйάệ"));
    assert_ne!(written("e\u{301}"), written("e"));
}

#[test]
fn aligned_text_is_plain_text_moved() {
    let written = |x, style| rows(40, 10, |hud| _ = hud.text(x, 0.0, "ab", style));
    let plain = TextStyle::plain(INK);
    assert_eq!(written(20.0, TextStyle { align: Align::Center, ..plain }), written(14.0, plain));
    assert_eq!(written(2.0, TextStyle { align: Align::Right, width: Some(30.0), ..plain }), written(20.0, plain));
    assert_ne!(written(14.0, plain), written(20.0, plain));
}

#[test]
fn an_outline_is_the_text_grown_and_blends_once() {
    let painted = |style| {
        let (mut hud, mut picture) = (Hud::default(), RgbaImage::from_pixel(24, 16, Rgba([0, 0, 0, 255])));
        hud.text(3.0, 3.0, "W@y", style);
        hud.paint(&mut picture);
        picture
    };
    let outline = Some(Outline { color: Color([0, 0, 255, 51]), width: Some(2) });
    let (plain, outlined) = (painted(TextStyle::plain(INK)), painted(TextStyle { outline, ..TextStyle::plain(INK) }));
    for (x, y, pixel) in outlined.enumerate_pixels() {
        let is_within = |reach| {
            plain.enumerate_pixels().any(|(u, v, ink)| ink[0] > 0 && u.abs_diff(x) <= reach && v.abs_diff(y) <= reach)
        };
        let around = [0, 0, 51 * u8::from(is_within(2)), 255];
        assert_eq!(pixel.0, if is_within(0) { INK.0 } else { around }, "at {x}, {y}");
    }
}

#[test]
fn a_span_keeps_its_place_and_colour_through_a_wrap() {
    let (mut spans, narrow) = (Spans::default(), TextStyle { width: Some(18.0), ..TextStyle::plain(INK) });
    spans.push("e\u{301}", None);
    spans.push("b cd", Some(Color::rgb(0)));
    spans.push("f", None);
    let coloured = rows(18, 20, |hud| _ = hud.spans(Vec2::ZERO, &spans.text, &spans.colors, narrow));
    assert_eq!(coloured, rows(18, 20, |hud| _ = hud.text(0.0, 0.0, "é\n  f", narrow)));
}

#[test]
fn an_image_is_cut_out_stretched_and_flipped() {
    let image = RgbaImage::from_fn(3, 1, |x, _| Rgba([if x == 1 { 255 } else { 0 }, 0, 0, 255]));
    let (texture, size) = (Arc::new(Texture::new(image)), Vec2::new(4.0, 1.0));
    let rect = TexturedRect { texture, source: [1, 0, 2, 1], corner: Vec2::X, size, tint: INK, flip: [false; 2] };
    assert_eq!(rows(6, 1, |hud| hud.image(rect.clone())), [".##..."]);
    assert_eq!(rows(6, 1, |hud| hud.image(TexturedRect { flip: [true, false], ..rect })), ["...##."]);
}
