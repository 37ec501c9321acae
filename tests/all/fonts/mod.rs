//! Text in a cart's own fonts.

pub mod blocks;
mod files;

use serde_json::json;

use crate::support::{Cart, assert_near, dejavu};

/// With the font `blocks`, whose a, b, alef and bet advance by 2, 4, 3 and 5 pixels at size 8.
fn lettered(lua: &str) -> Cart {
    let font = blocks::font(&[('a', 1), ('b', 3), ('א', 2), ('ב', 4), ('あ', 7), ('。', 7)]);
    Cart::new(lua).with("blocks.ttf", font).with_json("cart.json", json!({"fonts": ["blocks"], "font_size": 8}))
}

fn with_dejavu(lua: &str) -> Cart {
    Cart::new(lua).with("sans.ttf", dejavu::read("DejaVuSans")).with("bold.ttf", dejavu::read("DejaVuSans-Bold"))
}

/// The first 24 pixels of each row of a drawing on black: `#` for white, `r` for red, and `?` for any other colour.
fn rows<const N: usize>(draw: &str, rows: [u32; N]) -> [String; N] {
    let picture = lettered(&format!("function game.draw() hud.rect(0, 0, 99, 99, '#000') {draw} end")).render(0);
    let sign = |pixel: [u8; 3]| match pixel {
        [0, 0, 0] => '.',
        [255, 255, 255] => '#',
        [255, 0, 0] => 'r',
        _ => '?',
    };
    rows.map(|y| (0..24).map(|x| sign(picture[(x, y)].0)).collect::<String>().trim_end_matches('.').into())
}

#[test]
fn text_measures_by_the_carts_font_and_size_unless_it_names_others() {
    let lua = "for _, style in ipairs{{}, 2, {size = 24}, {size = 16, scale = 2, line_height = 20},
        {font = 'built-in'}, {font = 'built-in', size = 20}} do print(hud.measure('ab a\\r\\nb', style)) end";
    assert_eq!(lettered(lua).run(0).lines(), ["11 16", "22 32", "33 48", "44 80", "24 20", "48 40"]);
}

#[test]
fn a_pixel_font_is_drawn_crisply_on_its_baseline_in_its_spans_colours() {
    let draw = "hud.text(1.5, 0, {'a', {text = 'b', color = '#f00'}, ' a'}) hud.text(1, 10, 'ab', nil, {size = 13})";
    let [above, top, bottom, below, odd_size] = rows(draw, [0, 1, 5, 6, 15]);
    assert_eq!([above, top, bottom, below], ["", ".#.rrr....#", ".#.rrr....#", ""]);
    assert_eq!(odd_size, ".##.#####");
}

#[test]
fn an_outline_and_a_shadow_lie_under_every_letter() {
    let draw = "hud.text(2, 1, 'ab', nil, {outline = {color = '#f00', width = 2}})
        hud.text(0, 20, 'ab', nil, {shadow = '#f00'})";
    assert_eq!(rows(draw, [0, 2, 8, 9, 22, 26]), ["rrrrrrrrr", "rr#r###rr", "rrrrrrrrr", "", "#r###r", ".r.rrr"]);
}

#[test]
fn right_to_left_text_starts_from_the_right_and_keeps_latin_words_in_order() {
    let draw = "hud.text(0, 0, 'אב ab') hud.text(0, 10, 'אב', nil, {width = 20})
        hud.text(0, 20, 'אב', nil, {width = 20, align = 'left'}) hud.text(0, 30, 'ab אב')";
    assert_eq!(rows(draw, [3, 13, 23, 33]), ["#.###....####.##", "............####.##", "####.##", "#.###....####.##"]);
}

#[test]
fn lines_break_between_words_and_kana_but_not_before_a_full_stop() {
    let lua = "for _, text in ipairs{'ab ab  ab ab\\n\\nbbbbbb', 'ああ。あ', 'אב אב', 'a\\u{2029}א\\x1Cb'} do
        print(table.concat(hud.wrap(text, {width = 16}), '|'), hud.measure(text, {width = 16})) end";
    assert_eq!(
        lettered(lua).run(0).lines(),
        ["ab ab|ab ab||bbbb|bb 16 40", "あ|あ。|あ 16 24", "אב|אב 8 16", "a|אb 7 16"]
    );
}

#[test]
fn a_change_of_direction_is_no_place_to_break_and_a_long_word_is_cut_in_reading_order() {
    let lua = "for _, text in ipairs{'אב (ab)', 'א aaaaaaabbbb', 'a אאאאבבבב'} do
        print(table.concat(hud.wrap(text, {width = 16}), '|')) end";
    assert_eq!(lettered(lua).run(0).lines(), ["אב|(ab)", "א|aaaaaaa|bbbb", "a|אאאא|בבב|ב"]);
}

#[test]
fn any_text_fits_the_width_that_it_measures_and_a_wrap_loses_no_letter() {
    let lua = r#"local pieces = {"AV", "fi", " ", " ", "Nguye\u{302}\u{303}n", "שלום", "مرحبا", "42", ".", "(", "-", "\t"}
        for _ = 1, 400 do
          local text, style = "", {font = "sans", size = 6 + math.random() * 30}
          for _ = 1, math.random(12) do text = text .. pieces[math.random(#pieces)] end
          local whole = hud.wrap(text, style)[1]
          style.width = hud.measure(text, style)
          assert(#hud.wrap(text, style) == 1, text)
          style.width = style.size * (1.5 + math.random() * 6)
          assert(hud.measure(text, style) <= style.width + 1, text)
          assert(table.concat(hud.wrap(text, style)):gsub("[ \t]", "") == whole:gsub("[ \t]", ""), text)
        end"#;
    with_dejavu(lua).run(0).passes();
}

#[test]
fn a_real_font_is_kerned_joined_and_told_from_its_bold() {
    let lua = r#"local function width(text, font) return (hud.measure(text, {font = font or "sans", size = 1024})) end
        print(width("MM"), width("MM", "bold"), width("A") + width("V") - width("AV"))
        print(width("\u{644}\u{627}") - width("\u{FEFB}"), width("\u{628}\u{628}") - width("\u{FE91}\u{FE90}"))"#;
    let printed = with_dejavu(lua).with_json("cart.json", json!({"fonts": ["sans", "bold"]})).run(0).numbers();
    // The advances of M, and the kerning of AV, in the fonts' 2,048ths of an em.
    assert_near(&printed[0], &[1767.0, 2038.0, 131.0 / 2.0], 1.5);
    assert_near(&printed[1], &[0.0, 0.0], 1.0);
}

#[test]
fn smooth_text_has_the_ink_that_its_outline_encloses() {
    let lua = "function game.draw() hud.rect(0, 0, 320, 240, '#000')
        hud.text(10, 10, 'l', nil, {font = 'sans', size = 150}) end";
    let ink: f64 = with_dejavu(lua).render(0).pixels().map(|pixel| f64::from(pixel[0]) / 255.0).sum();
    // The letter is a rectangle of 184 by 1,556 units.
    assert_near(&[ink], &[184.0 * 1556.0 * (150.0f64 / 2048.0).powi(2)], 4.0);
}

#[test]
fn fallbacks_are_tried_in_order_and_what_none_has_is_one_warning() {
    let lua =
        "function game.draw() print(hud.text(0, 0, 'cd' .. 'e', nil, {font = 'own'}), hud.text(0, 0, 'dc語')) end";
    let cart = Cart::new(lua).with_json("cart.json", json!({"fonts": ["first", "second"], "font_size": 8}));
    cart.write("own.ttf", blocks::font(&[('c', 99)]));
    cart.write("first.otf", blocks::font(&[('c', 1), ('d', 9)]));
    cart.write("second.ttf", blocks::font(&[('d', 2), ('e', 4)]));
    let ran = cart.run(2).says(&["GLYPH_MISSING", "main.lua:1", "\"first\"", "'語' (U+8A9E)"]);
    assert_eq!(ran.stderr.matches("warning").count(), 1, "{}", ran.stderr);
    assert_eq!(ran.lines(), ["115 15"; 3]);
    let built_in = Cart::new("function game.draw() hud.text(0, 0, 'é' .. utf8.char(0x4E00 + engine.tick)) end");
    assert_eq!(built_in.run(30).says(&["the built-in font", "U+4E00"]).stderr.matches("warning").count(), 8);
}

#[test]
fn what_is_too_much_is_an_error_at_the_carts_line() {
    for (lua, words) in [
        ("hud.measure(('a'):rep(999999))", "limit of 32768 bytes"),
        ("hud.measure('a', {size = 1e6})", "from 0 to 1024"),
        ("hud.measure('a', {size = 600, scale = 2})", "limit of 1024"),
        ("hud.measure(('\\u{202B}'):rep(200) .. 'ab ab', {width = 4})", "limit of 120"),
        ("hud.measure('a', {font = 'blokcs'})", "did you mean \"blocks\""),
        ("hud.measure({{'a', '#f00'}})", "such as {text ="),
    ] {
        lettered(lua).run(0).fails_with(&["main.lua:1", words]);
    }
    let extremes =
        "function game.draw() for _, x in ipairs{-3e38, -900, 0, 3e38} do for _, size in ipairs{0, 0.5, 1024} do
        hud.text(x, 0, 'ab\\tא\\0\\255', nil, {size = size, width = math.abs(x), outline = {}}) end end end";
    lettered(extremes).render(0);
}

#[test]
fn dialogue_makes_room_for_the_carts_font() {
    let cart = lettered("require('dialogue').play({{text = 'a\\na\\na'}}, {speed = 999})");
    cart.write("cart.json", json!({"fonts": ["blocks"], "font_size": 32}).to_string());
    let picture = cart.render(1);
    // A letter is 20 pixels high, and rows are a pixel more than the font's 32 apart.
    let ink: Vec<u32> = (0..240).filter(|&y| picture[(13, y)].0 == [0xf2, 0xee, 0xe3]).collect();
    assert_eq!((ink.len(), ink[20] - ink[0], ink[40] - ink[20]), (60, 33, 33));
}
