//! `console edit`, whose window is 560 × 360 here. Its title names all that is chosen.

use serde_json::json;

use super::display::{ACCENT, ALARM, Window, rgb};
use super::{GREEN, RED, block, paint, save_by_rename, stage};
use crate::support::Cart;

const BLUE: u32 = 0x2211cc;
const LABEL: u32 = 0x6fd6e8;

/// A block that rises by its own height in `lift`, has a green variant, and two skins that each recolour it.
fn workshop() -> Cart {
    let mut model = block(1.0);
    let mut variant = model["parts"][0].clone();
    (variant["variant"], variant["material"]) = ("ill".into(), "green".into());
    model["parts"].as_array_mut().unwrap().push(variant);
    model["animations"]["lift"] =
        json!({ "tracks": { "root": [{ "t": 0, "position": [0, 0, 0] }, { "t": 1, "position": [0, 1, 0] }] } });
    let coat = |slot: &str, color: &str| {
        let part = json!({ "name": "body", "shape": "box", "size": [1, 1, 1], "material": color, "bone": "root" });
        json!({ "veduta": "skin/1", "slot": slot, "parts": [part] })
    };
    let cart =
        stage("").with_json("models/block.json", model).with("green.json", paint(GREEN)).with("blue.json", paint(BLUE));
    cart.with_json("moss.json", coat("inner", "green")).with_json("sea.json", coat("outer", "blue"))
}

#[test]
fn with_no_display_or_no_such_model_it_says_what_to_do() {
    let cart = workshop();
    cart.console(&["edit", "block"]).exits(2).says(&["no display", "inspect"]);
    cart.console(&["edit", ".", "blok"]).exits(2).says(&["\"block\""]);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn clips_are_picked_stepped_and_scrubbed() {
    let cart = workshop();
    let window = Window::on(&cart, &["edit", "block"]);
    window.until_titled("block: sway");
    window.keys("Down Home Right Right Right Right Left");
    window.until_titled("block: lift at 0.05 s");
    window.until_pixel(280, 200, RED);
    window.xdotool("mousemove 100 345 mousedown 1 mousemove 550 345 mouseup 1");
    window.until_titled("block: lift at 1.00 s");
    window.until_screen("the block to rise", |screen| screen[(280, 200)] != rgb(RED) && screen[(280, 70)] == rgb(RED));
    window.click(40, 46);
    window.until_titled("block: rest");
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn skins_are_toggled_reordered_and_randomised_and_variants_switched() {
    let cart = workshop();
    let window = Window::on(&cart, &["edit", "block"]);
    let after = |keys: &str, title: &str, color| {
        window.keys(keys);
        window.until_titled(&format!("block: sway{title}"));
        window.until_pixel(280, 180, color);
    };
    after("v", ", body:ill", GREEN);
    after("v", "", RED);
    after("1 2", " + moss + sea", BLUE);
    // The arrow that raises the lowest skin of the stack.
    window.click(534, 316);
    after("f", " + sea + moss", GREEN);
    // The first row of the skins.
    window.click(450, 46);
    after("f", " + sea", BLUE);
    after("BackSpace", "", RED);
    after("r", " + moss + sea", BLUE);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn the_view_orbits_and_zooms_and_shows_names() {
    let cart = workshop().with_json("models/block.json", block(6.0));
    let window = Window::on(&cart, &["edit", "models/block.json"]);
    let width = |screen: &image::RgbImage| (0..560).filter(|&x| screen[(x, 180)] == rgb(RED)).count();
    window.keys("h");
    let wide =
        width(&window.until_screen("the block", |screen| width(screen) > 150 && screen[(2, 2)] == screen[(2, 40)]));
    window.xdotool("mousemove 280 100 mousedown 1 mousemove 191 100 mouseup 1");
    window.until_screen("the block's end", |screen| (10..wide / 2).contains(&width(screen)));
    window.keys("f");
    window.xdotool("click --repeat 3 4");
    window.until_screen("a nearer block", |screen| width(screen) > wide * 5 / 4);
    for (key, color) in [("n", LABEL), ("b", ACCENT)] {
        window.until_color(color, false);
        window.keys(key);
        window.until_color(color, true);
    }
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_screenshot_is_saved_even_if_ctrl_c_follows_at_once() {
    let cart = workshop();
    let window = Window::on(&cart, &["edit", "block"]);
    window.while_frozen(|| {
        window.keys("F12");
        window.signal("INT");
    });
    window.ended().exits(130).says(&["saved out/cart-1.png"]);
    assert!(cart.read_picture("out/cart-1.png").pixels().any(|pixel| *pixel == rgb(RED)));
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_generated_model_follows_its_script_through_a_fault_and_keeps_the_choices() {
    let script = |material: &str| {
        let part = format!(r#"{{ shape = "box", size = {{ 1, 1, 1 }}, material = "{material}" }}"#);
        format!(
            r#"mesh.model("made", {{ parts = {{ {part} }}, animations = {{ hop = {{ length = 1, tracks = {{}} }} }} }})"#
        )
    };
    let cart = workshop().with("main.lua", script("green"));
    let window = Window::on(&cart, &["edit", ".", "made"]);
    window.keys("Home Right");
    window.until_titled("made: hop at 0.02 s");
    window.until_pixel(280, 180, GREEN);
    cart.write("main.lua", "\nmesh.model('made', 7)");
    window.until_it_says("main.lua:2");
    window.until_color(ALARM, true);
    save_by_rename(&cart, "main.lua", script("blue"));
    window.until_pixel(280, 180, BLUE);
    cart.write("blue.json", paint(RED));
    window.until_pixel(280, 180, RED);
    assert_eq!(window.title(), "made: hop at 0.02 s");
    window.keys("Prior");
    window.until_titled("block: sway at 0.00 s");
}
