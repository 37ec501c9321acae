//! Files of the kinds that are read, and packed, only if something names them.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;

use super::files::arm;
use crate::support::Cart;
use crate::tools::shipping::packed;

fn picture(width: u32, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(width, 2, Rgb([200, 0, 0])).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn width_of(name: &str) -> String {
    format!("function game.draw() print((hud.image(0, 0, {name}))) end")
}

#[test]
fn sources_that_nothing_names_are_neither_read_nor_packed() {
    let sources = ["a.bbmodel", "b.fbx", "boss.mp3", "d.vrm", "e.vox", "f.flac", "g.jpeg", "h.webp", "tree.obj"];
    let lua = "local word = 'boss' mesh.model('tree', {parts = {{shape = 'box', size = {1, 1, 1}}}}) \
               scene.spawn{model = 'tree'} -- 'a'";
    let cart = sources.iter().fold(Cart::new(lua), |cart, file| cart.with(file, "a source"));
    assert_eq!(cart.run(1).passes().stderr, "");
    cart.console(&["check", "--strict"]).passes();
    assert_eq!(packed(&cart, &sources), ["main.lua"]);
    cart.write("main.lua", format!("local name = 'tree' {}", lua.replace("('tree',", "(name,")));
    assert_eq!(cart.run(1).passes().stderr, "");
}

#[test]
fn the_older_kind_keeps_a_shared_name() {
    let cart = Cart::new(&width_of("'logo'")).with("art/logo.png", picture(3, ImageFormat::Png));
    cart.write("logo.jpg", picture(5, ImageFormat::Jpeg));
    assert_eq!(cart.run(0).lines(), ["3"]);
    assert_eq!(packed(&cart, &["logo.jpg"]), ["art/logo.png", "main.lua"]);
    cart.write("main.lua", width_of("'logo.jpg'"));
    assert_eq!(cart.run(0).lines(), ["5"]);
    assert_eq!(packed(&cart, &[]), ["art/logo.png", "logo.jpg", "main.lua"]);
}

#[test]
fn scripts_assets_state_and_data_all_name_files() {
    let state = json!({"veduta": "scene/1", "entities": [{"name": "other", "state": {"faces": ["art/face"]}}]});
    for (lua, file, json) in [
        ("local faces = {ann = 'face'}", "a.json", json!([])),
        ("", "a.json", json!({"veduta": "material/1", "texture": "face"})),
        ("", "main.json", state),
        ("cart.data('a')", "a.json", json!({"people": [{"portrait": "face.webp"}]})),
    ] {
        let cart = Cart::new(&format!("{lua} scene.find('other')")).with_json(file, json);
        ["art/face.webp", "other.webp"].iter().for_each(|file| cart.write(file, picture(4, ImageFormat::WebP)));
        assert!(packed(&cart, &["other.webp"]).contains(&"art/face.webp".into()), "{lua} {file}");
    }
}

#[test]
fn a_name_that_is_put_together_plays_with_a_warning_until_it_is_included() {
    let cart = Cart::new(&width_of("'card' .. 7")).with("art/cards/card7.JPG", picture(6, ImageFormat::Jpeg));
    let ran = cart.run(3).passes().says(&["NOT_PACKED", r#""include": ["art/cards/card7.JPG"]"#]);
    assert_eq!(ran.stderr.matches("NOT_PACKED").count(), 1);
    assert_eq!(ran.lines(), ["6"; 4]);
    cart.console(&["pack", "--out", "out/a.cart"]).passes().says(&["left out art/cards/card7.JPG: nothing names it"]);
    cart.write("art/cards/notes.txt", "private");
    for pattern in ["art/cards/*.jpg", "art/**", "./art/cards/", "cards", "card?.*"] {
        cart.write("cart.json", json!({"include": [pattern]}).to_string());
        assert_eq!(cart.run(1).passes().stderr, "", "{pattern}");
        assert_eq!(packed(&cart, &["art/cards/notes.txt"]), ["art/cards/card7.JPG", "cart.json", "main.lua"]);
    }
    cart.write("cart.json", json!({"include": ["art/*.jpg"]}).to_string());
    cart.run(0).passes().says(&["cart.json:1:", "covers no file", "NOT_PACKED"]);
    cart.write("cart.json", json!({"include": ["art/[cards"]}).to_string());
    cart.run(0).fails_with(&["cart.json:1:", "not a pattern"]);
}

#[test]
fn a_damaged_file_is_a_fault_once_it_is_named_or_used() {
    let cart = Cart::new("function later() sound.music('theme') end").with("theme.mp3", "?");
    cart.console(&["check"]).fails_with(&["theme.mp3", "export"]);
    cart.write("main.lua", "sound.music('the' .. 'me')");
    cart.console(&["check"]).passes();
    cart.run(0).fails_with(&["main.lua:1", "until theme.mp3 is mended", "export"]);
    cart.write("main.lua", "sound.music('thene')");
    cart.run(0).fails_with(&["did you mean \"theme\""]);
}

#[test]
fn the_names_of_clips_and_buttons_name_no_source() {
    let lua = "local e = scene.spawn{model = 'arm'} e:play(input.down('a') and 'bend' or 'bend') \
               if e.name == 'boss' then print('b') end";
    let pictures = ["a.jpg", "b.jpg", "boss.jpg"];
    let cart = pictures.iter().fold(Cart::new(lua), |cart, file| cart.with(file, picture(2, ImageFormat::Jpeg)));
    let cart = cart.with("arm.glb", arm().glb()).with("bend.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2");
    assert_eq!(cart.run(1).passes().stderr, "");
    assert_eq!(packed(&cart, &[&pictures[..], &["bend.obj"]].concat()), ["arm.glb", "main.lua"]);
    for lua in ["scene.spawn{model = 'bend'}", "local lenders = {animations_from = {'bend'}}"] {
        cart.write("main.lua", lua);
        assert_eq!(packed(&cart, &pictures), ["arm.glb", "bend.obj", "main.lua"]);
    }
}
