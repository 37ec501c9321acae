//! Fonts as files of a cart: named, packed, stray and damaged.

use serde_json::json;

use super::{blocks, lettered};
use crate::support::{Cart, dejavu};

fn packed_fonts(cart: &Cart) -> Vec<String> {
    cart.console(&["pack", "--out", "out/it.cart"]).passes();
    let archive = zip::ZipArchive::new(std::io::Cursor::new(cart.read("out/it.cart"))).unwrap();
    let names = archive.file_names().map(|name| name.unwrap().to_string());
    names.filter(|name| name.ends_with("tf")).collect()
}

#[test]
fn only_the_fonts_that_are_named_are_packed() {
    let lua = "local HEADING = 'Wide' print(hud.measure('a', {font = HEADING})) print(hud.measure('a'))";
    let cart = lettered(lua).with("fonts/Wide.otf", blocks::font(&[('a', 6)])).with("spare.ttf", "not a font");
    assert_eq!(packed_fonts(&cart), ["blocks.ttf", "fonts/Wide.otf"]);
    assert_eq!(cart.console(&["run", "out/it.cart", "--headless", "--ticks", "0"]).lines(), ["7 8", "2 8"]);
    cart.write("main.lua", "print(cart.has('font', 'Wi' .. 'de'), cart.has('font', 'narrow'))");
    cart.run(0).passes().says(&["true\tfalse\tno font is named \"narrow\"", "NOT_PACKED"]);
}

#[test]
fn a_cart_that_uses_no_font_is_untouched_by_those_in_its_folder() {
    let cart = Cart::new("local credits = {'title', 'art/broken.ttf'} print(hud.measure(credits[1]))")
        .with("title.ttf", blocks::font(&[('t', 1)]))
        .with("art/broken.ttf", "not a font");
    assert!(packed_fonts(&cart).is_empty());
    cart.write("cart.json", json!({"include": ["art"]}).to_string());
    let ran = cart.run(0);
    assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (Some(0), "30\t10\n", ""));
}

#[test]
fn a_file_that_is_no_usable_font_says_why() {
    let sans = dejavu::read("DejaVuSans");
    let record = |tag: &str| sans.windows(4).position(|bytes| bytes == tag.as_bytes()).unwrap();
    let table = |tag| u32::from_be_bytes(sans[record(tag) + 8..][..4].try_into().unwrap()) as usize;
    let with = |at: usize, bytes: &[u8]| [&sans[..at], bytes, &sans[at + bytes.len()..]].concat();
    for (bytes, words) in [
        (b"<!DOCTYPE html>".to_vec(), "not a TrueType or OpenType font"),
        (with(0, b"wOF2"), "WOFF"),
        (sans[..40].to_vec(), "cut short"),
        (sans[..sans.len() / 2].to_vec(), "the file ends before its table"),
        (with(table("head") + 18, &[0, 0]), "\"head\""),
        // Other data would be read as thousands of lookups.
        (with(table("GPOS") + 8, &[0x40, 0]), "\"GPOS\""),
        (with(table("glyf"), &[0x7f; 9000]), "cannot be read"),
        (blocks::font(&[]), "no outlines"),
    ] {
        let cart = Cart::new("hud.measure('a', {font = 'it'})").with("it.ttf", bytes);
        cart.console(&["check"]).fails_with(&["it.ttf", words]);
    }
    let cart = Cart::new("").with("web.woff2", "wOF2").with_json("cart.json", json!({"fonts": ["web"]}));
    cart.run(0).fails_with(&["cart.json:", "does not read web.woff2", ".ttf"]);
}
