//! Materials, textures and vertex colours, as they are drawn.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};

use super::files::{Gltf, arm};
use crate::support::{Cart, assert_near};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];

/// The pixels at points of the plane z = 0, with `entity` seen from the front on black.
fn seen<const N: usize>(cart: Cart, entity: Value, points: [(f64, f64); N]) -> [[u8; 3]; N] {
    let camera = json!({"type": "orthographic", "size": 8, "position": [0, 0, 5], "look_at": [0, 0, 0]});
    let scene = json!({"veduta": "scene/1", "background": "#000", "camera": camera, "entities": [entity]});
    let frame = cart.with_json("main.json", scene).render(0);
    points.map(|(x, y)| frame.get_pixel((160. + 30. * x) as u32, (120. - 30. * y) as u32).0)
}

/// Upper left, upper right, lower left, lower right.
fn quarters(cart: Cart) -> [[u8; 3]; 4] {
    seen(cart, json!({"model": "m"}), [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)])
}

/// An unlit square two metres wide, with the whole of a texture on it.
fn square(mut material: Value) -> Gltf {
    let mut file = Gltf::prop();
    let uvs = file.floats("VEC2", &[0., 1., 1., 1., 1., 0., 0., 0.]);
    let corners = [-1., -1., 0., 1., -1., 0., 1., 1., 0., -1., 1., 0.];
    file.mesh(&corners, json!({"mode": 6, "material": 0, "attributes": {"TEXCOORD_0": uvs}}));
    material["extensions"] = json!({"KHR_materials_unlit": {}});
    file.add("materials", material);
    file
}

fn picture(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = RgbImage::from_fn(64, 64, |x, y| Rgb([RED, GREEN, BLUE, WHITE][(x / 32 + y / 32 * 2) as usize]));
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn textured(transform: Value, sampler: Value) -> Gltf {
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
