//! Materials, textures and vertex colours, as they are drawn.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::{Value, json};

use super::files::{Gltf, arm};
use crate::support::{Cart, assert_near};

pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];
pub const WHITE: [u8; 3] = [255; 3];
pub const BLACK: [u8; 3] = [0; 3];

/// The pixels at points of the plane z = 0, with `entity` seen from the front on black.
pub fn seen<const N: usize>(cart: Cart, entity: Value, points: [(f64, f64); N]) -> [[u8; 3]; N] {
    let camera = json!({"type": "orthographic", "size": 8, "position": [0, 0, 5], "look_at": [0, 0, 0]});
    let scene = json!({"veduta": "scene/1", "background": "#000", "camera": camera, "entities": [entity]});
    let frame = cart.with_json("main.json", scene).render(0);
    points.map(|(x, y)| frame.get_pixel((160. + 30. * x) as u32, (120. - 30. * y) as u32).0)
}

/// Of the model "m", in a light that leaves each surface its own colour.
pub fn seen_in_white_light<const N: usize>(cart: Cart, points: [(f64, f64); N]) -> [[u8; 3]; N] {
    seen(cart.with("main.lua", "scene.light = {color = '#000', ambient = '#fff'}"), json!({"model": "m"}), points)
}

/// Upper left, upper right, lower left, lower right.
pub fn quarters(cart: Cart) -> [[u8; 3]; 4] {
    seen(cart, json!({"model": "m"}), [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)])
}

/// An unlit square two metres wide, with the whole of a texture on it.
pub fn square(mut material: Value) -> Gltf {
    let mut file = Gltf::prop();
    let uvs = file.floats("VEC2", &[0., 1., 1., 1., 1., 0., 0., 0.]);
    let corners = [-1., -1., 0., 1., -1., 0., 1., 1., 0., -1., 1., 0.];
    file.mesh(&corners, json!({"mode": 6, "material": 0, "attributes": {"TEXCOORD_0": uvs}}));
    material["extensions"] = json!({"KHR_materials_unlit": {}});
    file.add("materials", material);
    file
}

pub fn picture(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = RgbImage::from_fn(64, 64, |x, y| Rgb([RED, GREEN, BLUE, WHITE][(x / 32 + y / 32 * 2) as usize]));
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn textured(transform: Value, sampler: Value) -> Gltf {
    let info = json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});
    let mut file = square(json!({"pbrMetallicRoughness": {"baseColorTexture": info}}));
    let view = file.view(&picture(ImageFormat::Png));
    file.add("images", json!({"bufferView": view, "mimeType": "image/png"}));
    file.add("samplers", sampler);
    file.add("textures", json!({"source": 0, "sampler": 0}));
    file
}

#[test]
fn textures_are_transformed_and_wrapped() {
    let drawn = |transform, sampler| quarters(textured(transform, sampler).cart());
    assert_eq!(drawn(json!({}), json!({})), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(drawn(json!({"offset": [0.5, 0]}), json!({})), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(drawn(json!({"offset": [0.5, 0]}), json!({"wrapS": 33071})), [GREEN, GREEN, WHITE, WHITE]);
    // A quarter turn takes (u, v) to (v, 1 − u).
    let turned = json!({"rotation": std::f64::consts::FRAC_PI_2, "offset": [0, 1]});
    assert_eq!(drawn(turned, json!({})), [BLUE, RED, WHITE, GREEN]);
}

#[test]
fn a_picture_may_be_a_png_or_jpeg_beside_the_file() {
    for (name, format) in [("maps/a b.png", ImageFormat::Png), ("maps/a b.jpg", ImageFormat::Jpeg)] {
        let mut file = textured(json!({}), json!({}));
        file.json["images"][0] = json!({"uri": name.replace(' ', "%20")});
        let drawn: Vec<f64> =
            quarters(file.cart().with(name, picture(format))).concat().into_iter().map(f64::from).collect();
        assert_near(&drawn, &[RED, GREEN, BLUE, WHITE].concat().into_iter().map(f64::from).collect::<Vec<_>>(), 8.);
    }
}

#[test]
fn factors_are_linear_light_and_alpha_modes_differ() {
    let drawn = |mode: &str, color: [f64; 4]| {
        quarters(square(json!({"alphaMode": mode, "pbrMetallicRoughness": {"baseColorFactor": color}})).cart())[0]
    };
    // 1.055 × 0.5^(1 / 2.4) − 0.055 = 188 / 255.
    assert_eq!(drawn("OPAQUE", [1., 0.5, 0., 0.2]), [255, 188, 0]);
    assert_eq!(drawn("BLEND", [1., 0., 0., 0.2]), [51, 0, 0]);
    assert_eq!([drawn("MASK", [1., 0., 0., 0.4]), drawn("MASK", [1., 0., 0., 0.6])], [BLACK, RED]);
}

/// By the sRGB standard's formula.
#[track_caller]
fn assert_light(pixel: [u8; 3], light: [f64; 3]) {
    let value =
        |light: f64| 255. * if light < 0.0031308 { 12.92 * light } else { 1.055 * light.powf(1. / 2.4) - 0.055 };
    assert_near(&pixel.map(f64::from), &light.map(value), 1.6);
}

/// The pixel at the middle, whose own centre is 1/60 m right of it, in white ambient light alone.
fn middle(file: Gltf) -> [u8; 3] {
    let cart = file.cart().with("main.lua", "scene.light.color = '#000' scene.light.ambient = '#fff'");
    seen(cart, json!({"model": "m"}), [(0., 0.)])[0]
}

/// Gives the left and the right edge of a square their colours.
fn colored(mut file: Gltf, left: [f32; 4], right: [f32; 4]) -> Gltf {
    let colors = file.floats("VEC4", [left, right, right, left].as_flattened());
    file.json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = colors.into();
    file
}

#[test]
fn emitted_light_is_scaled_and_added_in_linear_light_unless_the_material_is_unlit() {
    let drawn = |base: f64, extensions: Value| {
        let surface = json!({"baseColorFactor": [base, base, base, 1]});
        let mut file = square(json!({"pbrMetallicRoughness": surface, "emissiveFactor": [0.2, 0.1, 0.02]}));
        file.json["materials"][0]["extensions"] = extensions;
        middle(file)
    };
    let strength = |strength: f64| json!({"KHR_materials_emissive_strength": {"emissiveStrength": strength}});
    assert_light(drawn(0., strength(3.)), [0.6, 0.3, 0.06]);
    assert_light(drawn(0., strength(8.)), [1., 0.8, 0.16]);
    assert_light(drawn(0.25, strength(0.5)), [0.35, 0.3, 0.26]);
    assert_light(drawn(0.25, json!({"KHR_materials_unlit": {}})), [0.25; 3]);
}

#[test]
fn vertex_colours_mix_and_multiply_in_linear_light() {
    let (red, green, across) = ([1., 0., 0., 1.], [0., 1., 0., 1.], 0.5 + 1. / 120.);
    assert_light(middle(colored(square(json!({})), red, green)), [1. - across, across, 0.]);
    let mut bare = colored(square(json!({})), red, green);
    bare.json["meshes"][0]["primitives"][0].as_object_mut().unwrap().remove("material");
    assert_light(middle(bare), [1. - across, across, 0.]);
    let dark = square(json!({"pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.1, 0.1, 1]}}));
    assert_light(middle(colored(dark, [0.1, 0.5, 1., 1.], [0.1, 0.5, 1., 1.])), [0.01, 0.05, 0.1]);
}

#[test]
fn a_texture_is_filtered_and_multiplied_in_linear_light() {
    // So far away that the whole picture is one texel, in which each channel is on half the time.
    let mut far = textured(json!({"scale": [1000, 1000]}), json!({}));
    assert_light(middle(far.clone()), [0.5; 3]);
    far.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([0.02, 0.5, 1, 1]);
    assert_light(middle(far), [0.01, 0.25, 0.5]);
    // On the line between the red quarter and the green.
    assert_light(middle(textured(json!({"scale": [0, 0], "offset": [0.5, 0.25]}), json!({}))), [0.5, 0.5, 0.]);
}

#[test]
fn from_afar_an_opaque_texture_ignores_its_alpha_and_has_mipmaps_unless_its_sampler_says_not() {
    let drawn = |sampler: Value| {
        // The pixel falls on a whole number of repeats and a quarter.
        let mut file = textured(json!({"scale": [1200, 0], "offset": [0.25, 0]}), sampler);
        let mut bytes = Cursor::new(Vec::new());
        let image = RgbaImage::from_fn(2, 1, |x, _| Rgba([[255, 0, 0, 0], [0, 255, 0, 255]][x as usize]));
        image.write_to(&mut bytes, ImageFormat::Png).unwrap();
        file.json["images"][0]["bufferView"] = file.view(bytes.get_ref()).into();
        middle(file)
    };
    assert_light(drawn(json!({"minFilter": 9987})), [0.5, 0.5, 0.]);
    assert!(matches!(drawn(json!({"minFilter": 9729})), [240..=255, 0..100, 0]));
}

#[test]
fn a_mask_keeps_exactly_what_reaches_its_cutoff() {
    for (cutoff, factor, vertex, is_kept) in [
        (0., 0., 1., true),
        (1., 1., 1., true),
        (1.0001, 1., 1., false),
        (0.7, 0.7, 1., true),
        (0.7, 0.6999, 1., false),
        (0.7, 1., 0.7, true),
        (0.5, 1., 0.4999, false),
        (0.25, 0.5, 0.5, true),
    ] {
        let surface = json!({"baseColorFactor": [1, 1, 1, factor]});
        let file = square(json!({"alphaMode": "MASK", "alphaCutoff": cutoff, "pbrMetallicRoughness": surface}));
        let color = [1., 1., 1., vertex];
        let frame = quarters(colored(file, color, color).cart());
        assert_eq!(frame, [if is_kept { WHITE } else { BLACK }; 4], "{cutoff}, {factor}, {vertex}");
    }
}

#[test]
fn a_texture_with_no_picture_leaves_the_base_colour() {
    let mut file = textured(json!({}), json!({}));
    file.json["textures"][0] = json!({});
    file.cart().run(0).passes().says(&["IMPORT_UNSUPPORTED", "no PNG, JPEG or WebP"]);
    assert_eq!(quarters(file.cart()), [WHITE; 4]);
}

#[test]
fn vertex_colours_multiply_the_material() {
    let mut file = square(json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 0, 1]}}));
    let colors = file.bytes("VEC3", &[0, 255, 255].repeat(4));
    file.normalize(colors);
    file.json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = colors.into();
    assert_eq!(quarters(file.cart()), [GREEN; 4]);
}

#[test]
fn a_mirrored_node_keeps_its_front_and_a_back_shows_only_if_double_sided() {
    let drawn = |field: &str, value: Value, double_sided: bool| {
        let mut file = square(json!({"doubleSided": double_sided}));
        file.json["nodes"][0][field] = value;
        quarters(file.cart())[0]
    };
    assert_eq!(drawn("scale", json!([-1, 1, 1]), false), WHITE);
    assert_eq!([false, true].map(|both| drawn("rotation", json!([0, 1, 0, 0]), both)), [BLACK, WHITE]);
}

#[test]
fn a_skin_recolours_hides_and_adds_to_an_imported_model() {
    let ball =
        json!({"shape": "box", "size": [0.4, 0.4, 0.4], "position": [1, 0, 0], "bone": "hand", "material": "green"});
    let drawn = |skin: Value| {
        let paint = |albedo: &str| json!({"veduta": "material/1", "albedo": albedo, "unlit": true});
        let cart = arm().cart().with_json("red.json", paint("#f00")).with_json("green.json", paint("#0f0"));
        seen(cart.with_json("s.json", skin), json!({"model": "m", "skins": ["s"]}), [(0.15, 1.3), (1., 3.)])
    };
    assert_eq!(drawn(json!({"veduta": "skin/1", "materials": {"cloth": "red"}})), [RED, BLACK]);
    assert_eq!(drawn(json!({"veduta": "skin/1", "hide": ["sleeve"], "parts": [ball]})), [BLACK, GREEN]);
}
