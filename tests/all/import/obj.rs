//! Wavefront OBJ and its materials.

use image::ImageFormat;
use serde_json::json;

use super::report;
use super::surfaces::{BLUE, GREEN, RED, WHITE, picture, seen_in_white_light};
use crate::support::json::{each, numbers};
use crate::support::{Cart, assert_near};
use crate::tools::shipping::packed;

const SQUARE: &str =
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a b\nf 1/1 2/2 3/3 4/4\n";
const CORNERS: [(f64, f64); 4] = [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)];

fn square(material: &str) -> Cart {
    Cart::new("").with("art/m.obj", format!("{SQUARE}mtllib My Paints.mtl")).with("art/my paints.MTL", material)
}

#[test]
fn objects_are_parts_and_a_concave_face_keeps_its_shape() {
    let text = "o L\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n\
                o tip\nv 0 0 -3\nf -1 -2 -3\no L\nf 7 4 5";
    let cart = Cart::new("").with("m.obj", text);
    let report = report(&cart, "m");
    assert_eq!(
        [each(&report["parts"], "name"), each(&report["parts"], "triangles")],
        [json!(["L", "tip"]), json!([5, 1])]
    );
    assert_eq!(numbers(&report["aabb"]), [0., 0., -3., 2., 2., 0.]);
    assert_eq!(seen_in_white_light(cart, [(0.5, 1.5), (1.5, 0.5), (1.2, 1.3)]), [WHITE, WHITE, [0; 3]]);
}

#[test]
fn files_as_exporters_write_them_give_the_same_model() {
    let plain = "o a\nv 0 0 0\nv 2 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 8] = [
        plain.replace('\n', "\r").into(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n  ").replace(' ', "\t")).into(),
        [b"# caf\xe9 C:\\\n", plain.as_bytes()].concat(),
        plain.replace("0\n", "0 # a note\n").replace("2/1 ", "2/1 \\\n").into(),
        plain.replace("vt 0 0", "vt 0").replace("v 2 0 0", "v +2e0 .0 0 1").into(),
        plain.replace(" 0\nv", " 0 1 1 1 1\nv").into(),
        plain.replace("/1", "/1/1").into(),
        utf16,
    ];
    let want = report(&Cart::new("").with("m.obj", plain), "m");
    variants.iter().for_each(|bytes| assert_eq!(report(&Cart::new("").with("m.obj", bytes), "m"), want, "{bytes:?}"));
}

#[test]
fn materials_have_their_colours_and_textures() {
    let drawn = |material: &str| seen_in_white_light(square(material), [(0., 0.)])[0].map(f64::from);
    assert_near(&drawn("newmtl a b\nKd 1 0.2 0"), &[255., 51., 0.], 1.);
    assert_near(&drawn("newmtl a b\n\tKd 0.4\nTr 1"), &[102.; 3], 1.);
    // 0.2 of linear light shows as 0.485.
    assert_near(&drawn("# Blender 4 MTL File\nnewmtl a b\nKd 1 0.2 0"), &[255., 124., 0.], 1.);
    let textured = |map: &str| {
        let cart =
            square(&format!("newmtl a b\nKd 0 0 0\nmap_Kd {map}")).with("maps/a b.png", picture(ImageFormat::Png));
        seen_in_white_light(cart, CORNERS)
    };
    assert_eq!(textured(r"C:\Users\me\A B.tga"), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(textured("-bm 1 -o 0.5 0 0 ../maps/a b.png"), [GREEN, RED, WHITE, BLUE]);
    let colored = SQUARE.replacen(" 0\n", " 0 0 1 0\n", 4);
    assert_eq!(seen_in_white_light(Cart::new("").with("m.obj", colored), [(0., 0.)]), [GREEN]);
}

#[test]
fn its_neighbours_are_packed_with_it_and_a_missing_one_is_a_warning() {
    let cart = square("newmtl a b\nmap_Kd bark.jpg");
    cart.write("main.lua", "scene.spawn{model = 'm'}");
    cart.run(0).passes().says(&["IMPORT_UNSUPPORTED", "\"bark.jpg\" is not drawn"]);
    cart.write("art/bark.jpg", picture(ImageFormat::Jpeg));
    assert_eq!(packed(&cart, &[]), ["art/bark.jpg", "art/m.obj", "art/my paints.MTL", "main.lua"]);
    assert_eq!(cart.console(&["run", "out/a.cart", "--headless", "--ticks", "0"]).passes().stderr, "");
    cart.write("main.lua", "");
    assert_eq!(packed(&cart, &["art/bark.jpg", "art/m.obj", "art/my paints.MTL"]), ["main.lua"]);
    std::fs::remove_file(cart.path.join("main.lua")).unwrap();
    assert_eq!(report(&cart, "art/m.obj")["issues"], json!([]), "outside a cart");
    std::fs::remove_file(cart.path.join("art/my paints.MTL")).unwrap();
    cart.console(&["inspect", "model", "art/m.obj"]).says(&["copy \"My Paints.mtl\" into the cart"]);
}

#[test]
fn a_damaged_or_huge_file_says_where_and_why() {
    let three = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (text, words) in [
        (format!("{three}v 1,5 0 0\nf 1 2 3"), ["m.obj:4", "3 numbers"]),
        (format!("{three}\nf 1 2 4"), ["m.obj:5", "no v number 4"]),
        (format!("{three}f 0 1 2"), ["m.obj:4", "no v number 0"]),
        (format!("{three}f 1 2 x"), ["m.obj:4", "corners such as"]),
        (format!("{three}v nan 0 0\nf 1 2 4"), ["m.obj", "between -1e9 and 1e9"]),
        (three.into(), ["m.obj", "no faces"]),
        (format!("{three}f {}", "1 2 3 ".repeat(334_000)), ["m.obj:4", "1000000 triangles"]),
    ] {
        Cart::new("mesh.info('m')").with("m.obj", text).run(0).fails_with(&words);
    }
}

#[test]
fn faces_and_vertices_that_differ_in_what_they_have_each_keep_their_own() {
    let bare = "v 2 -1 0\nv 3 -1 0\nv 2 1 0\nf -3 -2 -1\n";
    let points = [(0., 0.), (2.2, -0.5)];
    let colored = SQUARE.replacen(" 0\n", " 0 0 1 0\n", 4) + bare;
    assert_eq!(seen_in_white_light(Cart::new("").with("m.obj", colored), points), [GREEN, WHITE]);
    let cart = square("newmtl a b\nmap_Kd a.png").with("a.png", picture(ImageFormat::Png));
    cart.write("art/m.obj", format!("{SQUARE}{bare}mtllib my paints.mtl"));
    assert_eq!(seen_in_white_light(cart, CORNERS), [RED, GREEN, BLUE, WHITE]);
}

#[test]
fn a_texture_that_is_cut_short_is_a_warning() {
    let jpeg = picture(ImageFormat::Jpeg);
    let cart = square("newmtl a b\nmap_Kd a.jpg").with("a.jpg", &jpeg[..jpeg.len() - 20]);
    cart.with("main.lua", "mesh.info('m')").run(0).passes().says(&["IMPORT_UNSUPPORTED", "a.jpg", "cut short"]);
}

#[test]
fn inspect_says_what_to_convert_another_kind_of_file_to() {
    let cart = Cart::new("").with("m.dae", "<COLLADA/>");
    std::fs::remove_file(cart.path.join("main.lua")).unwrap();
    cart.console(&["inspect", "model", "m.dae"]).says(&["m.dae", "convert it to", ".obj"]);
}
