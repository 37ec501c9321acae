//! FBX files.

use fastrand::Rng;
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use super::damaged::scramble_bytes;
use super::fbx_files::{Fbx, Field, layer, properties, record, text};
use super::surfaces::{BLACK, BLUE, GREEN, RED, WHITE, picture, quarters, seen};
use super::{assert_bounds, assert_plays, posed, report};
use crate::support::Cart;

const CORNER: [f64; 9] = [0., 0., 0., 1., 0., 0., 0., 1., 0.];

/// As Blender exports one, in centimetres with Z up. In the model's axes its joints are at (0, 1, 0), (0, 2, 0) and
/// (0, 3, 0). From 2 s to 3 s, "bend" turns the elbow 90° about the model's Z.
fn arm(has_skin: bool) -> Fbx {
    let mut file = Fbx::with_units(1.0, [0, 2, 1], -1);
    let up: &[(&str, &[f64])] = &[("Lcl Translation", &[0., 0., 100.])];
    let shoulder = file.node(0, "rig:shoulder", up);
    let elbow = file.node(shoulder, "rig:elbow", up);
    file.node(elbow, "rig:hand", up);
    if has_skin {
        let sleeve = file.node(0, "sleeve", &[]);
        let mesh = file.polygon(sleeve, &[0., 0., 100., 50., 0., 100., 0., 0., 300.], Vec::new());
        file.skin(mesh, &[(shoulder, [0., 0., 100.], &[1., 1., 0.]), (elbow, [0., 0., 200.], &[0., 0., 0.9])]);
    }
    file.take("Take 001", 0.0, 3.0);
    let layer = file.take("bend", 2.0, 3.0);
    file.key(layer, (elbow, "Lcl Rotation", "Y"), &[(2.0, 0.0), (3.0, -90.0)]);
    file
}

fn clips(cart: &Cart) -> Value {
    report(cart, "m.fbx")["animations"].as_array().unwrap().iter().map(|it| json!([it["name"], it["length"]])).collect()
}

#[test]
fn a_skinned_take_plays_in_metres_with_y_up_from_binary_or_text() {
    let with_crlf = arm(true).text().replace('\n', "\r\n");
    let marked = format!("\u{feff}{with_crlf}");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [arm(true).binary(), arm(true).text().into(), with_crlf.into(), marked.into(), utf16] {
        let cart = Cart::new("").with("m.fbx", bytes);
        assert_bounds(&report(&cart, "m.fbx"), [0., 1., 0., 0.5, 3., 0.]);
        assert_bounds(&posed(&cart, "m.fbx", "bend", 1.0), [-1., 1., 0., 0.5, 2., 0.]);
        assert_eq!(clips(&cart).to_string().replace(".0", ""), r#"[["bend",1]]"#);
        let half = 0.5f64.sqrt();
        let wanted: &[(f64, &[f64])] = &[(0.0, &[0., 3., 0.]), (0.5, &[-half, 2. + half, 0.]), (1.0, &[-1., 2., 0.])];
        assert_plays(&cart, "bend", "e:bone_position('rig:hand')", wanted);
    }
}

#[test]
fn a_file_with_only_a_skeleton_lends_its_take() {
    let adapter = json!({"veduta": "model/1", "source": "body.glb", "animations_from": ["moves"]});
    let mut body = super::files::arm();
    body.json["animations"] = json!([]);
    (1..4).for_each(|at| {
        body.json["nodes"][at]["name"] = format!("rig:{}", ["shoulder", "elbow", "hand"][at - 1]).into()
    });
    let cart = Cart::new("").with("moves.fbx", arm(false).binary()).with("body.glb", body.glb());
    assert_plays(&cart.with_json("m.json", adapter), "bend", "e:bone_position('rig:hand')", &[(1.0, &[-1., 2., 0.])]);
}

#[test]
fn a_file_with_only_a_skeleton_is_drawn_as_sticks_until_a_skin_gives_it_parts() {
    let cart = Cart::new("").with("m.fbx", arm(false).binary());
    // Each stick is 2.8% of the figure's two metres in radius.
    assert_bounds(&report(&cart, "m.fbx"), [-0.056, 1., -0.056, 0.056, 3., 0.056]);
    assert_bounds(&posed(&cart, "m.fbx", "bend", 1.0), [-1., 1., -0.056, 0.056, 2.056, 0.056]);
    let skin =
        json!({"veduta": "skin/1", "slot": "hand", "parts": [{"shape": "box", "size": [1, 1, 1], "bone": "rig:hand"}]});
    let cart = cart.with_json("glove.json", skin);
    let dressed = cart.console(&["inspect", "model", "m.fbx", "--skins", "glove", "--json"]).passes().json();
    assert_eq!(dressed["triangles"], 12);
}

/// A triangle that was bound at the origin to a joint there, which "move" turns 90° about Z. Its node is `moved`.
fn moved_skin(application: &'static str, moved: [f64; 3]) -> (Fbx, [i64; 4]) {
    let mut file = Fbx::new();
    file.application = application;
    let (node, joint) = (file.node(0, "sail", &[("Lcl Translation", &moved)]), file.node(0, "mast", &[]));
    let mesh = file.polygon(node, &CORNER, Vec::new());
    file.skin(mesh, &[(joint, [0.; 3], &[1.; 3])]);
    let layer = file.take("move", 0.0, 1.0);
    file.key(layer, (joint, "Lcl Rotation", "Z"), &[(0.0, 0.0), (1.0, 90.0)]);
    (file, [node, joint, mesh, layer])
}

#[test]
fn mayas_skinned_mesh_is_moved_by_its_node_on_top_of_its_joints() {
    let at_end = |file: &Fbx| posed(&file.cart(), "m.fbx", "move", 1.0);
    assert_bounds(&at_end(&moved_skin("Blender", [5., 0., 0.]).0), [-1., 0., 0., 0., 1., 0.]);
    let (mut file, [node, _, mesh, layer]) = moved_skin("Maya", [5., 0., 0.]);
    assert_bounds(&at_end(&file), [4., 0., 0., 5., 1., 0.]);
    assert_plays(&file.cart(), "move", "e:bone_position('mast')", &[(1.0, &[5., 0., 0.])]);
    file.key(layer, (node, "Lcl Translation", "X"), &[(0.0, 5.0), (1.0, 3.0)]);
    assert_bounds(&at_end(&file), [2., 0., 0., 3., 1., 0.]);
    let copy = file.node(0, "copy", &[("Lcl Translation", &[0., 7., 0.])]);
    file.connect(mesh, copy, "");
    assert_bounds(&at_end(&file), [-1., 0., 0., 3., 8., 0.]);
}

#[test]
fn a_skinned_mesh_that_is_set_off_from_the_others_stays_on_their_joints() {
    let (mut file, [_, joint, ..]) = moved_skin("Maya", [0.; 3]);
    let node = file.node(0, "flag", &[("Lcl Translation", &[0., 2., 0.])]);
    let mesh = file.polygon(node, &CORNER, Vec::new());
    file.skin(mesh, &[(joint, [0.; 3], &[1.; 3])]);
    assert_bounds(&report(&file.cart(), "m.fbx"), [0., 0., 0., 1., 3., 0.]);
    assert_bounds(&posed(&file.cart(), "m.fbx", "move", 1.0), [-3., 0., 0., 0., 1., 0.]);
}

#[test]
fn a_geometric_transform_moves_only_the_mesh_and_a_bone_turns_about_its_pivot() {
    let mut file = Fbx::new();
    let pivot: &[f64] = &[1., 0., 0.];
    let door = file.node(0, "door", &[("RotationPivot", pivot), ("GeometricTranslation", &[0., 0., 5.])]);
    file.polygon(door, &CORNER, Vec::new());
    file.node(door, "knob", &[("Lcl Translation", &[3., 0., 0.])]);
    let layer = file.take("open", 0.0, 1.0);
    file.key(layer, (door, "Lcl Rotation", "Z"), &[(0.0, 0.0), (1.0, 90.0)]);
    let cart = file.cart();
    assert_bounds(&report(&cart, "m.fbx"), [0., 0., 5., 1., 1., 5.]);
    assert_bounds(&posed(&cart, "m.fbx", "open", 1.0), [0., -1., 5., 1., 0., 5.]);
    assert_plays(&cart, "open", "e:bone_position('knob')", &[(0.0, &[3., 0., 0.]), (1.0, &[1., 2., 0.])]);
    assert_plays(&cart, "open", "e:bone_position('door')", &[(0.5, &[1., 0., 0.])]);
}

#[test]
fn a_whole_turn_between_two_keys_goes_all_the_way_round() {
    let mut file = Fbx::new();
    let hub = file.node(0, "hub", &[]);
    file.node(hub, "rim", &[("Lcl Translation", &[1., 0., 0.])]);
    let layer = file.take("spin", 0.0, 1.0);
    file.key(layer, (hub, "Lcl Rotation", "Z"), &[(0.0, 0.0), (1.0, 360.0)]);
    assert_plays(&file.cart(), "spin", "e:bone_position('rim')", &[(0.25, &[0., 1., 0.]), (0.5, &[-1., 0., 0.])]);
}

#[test]
fn a_vertex_follows_its_four_heaviest_joints_or_else_its_node() {
    let mut file = Fbx::new();
    let node = file.node(0, "cloth", &[]);
    let mesh = file.polygon(node, &CORNER, Vec::new());
    let weights = [[0.05], [0.4], [0.2], [0.1], [0.1]];
    // Each bone is this far along Z from where it was bound.
    let bones = [100., 1., 2., 3., 5.].map(|z| file.node(0, "pin", &[("Lcl Translation", &[0., 0., z])]));
    file.skin(mesh, &[0, 1, 2, 3, 4].map(|at| (bones[at], [0.; 3], &weights[at][..])));
    let cart = file.cart();
    assert_bounds(&report(&cart, "m.fbx"), [0., 0., 0., 1., 1., (0.4 + 0.4 + 0.3 + 0.5) / 0.8]);
    cart.run(0).passes().says(&["IMPORT_UNSUPPORTED", "four heaviest"]);
}

#[test]
fn blend_shapes_are_morphs_with_their_weights_and_keys() {
    let mut file = Fbx::with_units(1.0, [0, 1, 2], 1);
    let node = file.node(0, "head", &[]);
    let mesh = file.polygon(node, &CORNER.map(|it| it * 100.), Vec::new());
    let smile = file.blend_shape(mesh, "smile", 0.0, 1, [200., 0., 0.]);
    file.blend_shape(mesh, "tall", 50.0, 2, [0., 100., 0.]);
    let layer = file.take("grin", 0.0, 2.0);
    file.key(layer, (smile, "DeformPercent", "DeformPercent"), &[(0.5, 0.0), (1.5, 100.0)]);
    let cart = file.cart();
    assert_bounds(&report(&cart, "m.fbx"), [0., 0., 0., 1., 1.5, 0.]);
    assert_bounds(&posed(&cart, "m.fbx", "grin", 1.0), [0., 0., 0., 2., 1.5, 0.]);
    let wanted: &[(f64, &[f64])] = &[(0.25, &[0., 0.5]), (1.0, &[0.5, 0.5]), (1.75, &[1., 0.5])];
    assert_plays(&cart, "grin", "e:morph_weight('smile'), e:morph_weight('tall')", wanted);
}

#[test]
fn a_blend_shape_follows_the_property_that_drives_it() {
    let mut file = Fbx::new();
    let node = file.node(0, "head", &[]);
    let mesh = file.polygon(node, &CORNER, vec![properties(&[("smile", &[0.])])]);
    let smile = file.blend_shape(mesh, "smile", 0.0, 1, [2., 0., 0.]);
    file.drive((mesh, "smile"), (smile, "DeformPercent"));
    let layer = file.take("grin", 0.0, 1.0);
    file.key(layer, (mesh, "smile", "smile"), &[(0.0, 0.0), (1.0, 100.0)]);
    assert_plays(&file.cart(), "grin", "e:morph_weight('smile')", &[(0.25, &[0.25])]);
}

#[test]
fn a_hidden_mesh_is_not_drawn_unless_all_are_hidden() {
    let mut file = arm(true);
    let group = file.node(0, "targets", &[("Visibility", &[0.])]);
    let spare = file.node(group, "spare", &[]);
    file.polygon(spare, &CORNER, Vec::new());
    assert_eq!(report(&file.cart(), "m.fbx")["triangles"], 1);

    let mut all_hidden = Fbx::new();
    let node = all_hidden.node(0, "only", &[("Visibility", &[0.])]);
    all_hidden.polygon(node, &CORNER, Vec::new());
    assert_eq!(report(&all_hidden.cart(), "m.fbx")["triangles"], 1);
}

/// A square two metres wide, whose material is green but for a texture at `path`, which may be embedded.
fn square(path: &str, content: Option<Vec<u8>>, maps: &[&str]) -> Fbx {
    let mut file = Fbx::new();
    let node = file.node(0, "square", &[]);
    let uvs = layer("LayerElementUV", "UV", &[0., 0., 1., 0., 1., 1., 0., 1.]);
    file.polygon(node, &[-1., -1., 0., 1., -1., 0., 1., 1., 0., -1., 1., 0.], vec![uvs]);
    let look = vec![record("ShadingModel", text("phong")), properties(&[("DiffuseColor", &[0., 1., 0.])])];
    let material = file.add_to(node, "Material", "paint", "", look);
    let names = vec![record("FileName", text(path)), record("RelativeFilename", text(path))];
    let texture = file.add("Texture", "", "", names.clone());
    maps.iter().for_each(|map| _ = file.connect(texture, material, map));
    let content = content.map(|bytes| record("Content", Field::Bytes(bytes)));
    file.add_to(texture, "Video", "", "Clip", names.into_iter().chain(content).collect());
    file
}

/// With each channel either off or full, whatever the light.
fn hues<const N: usize>(pixels: [[u8; 3]; N]) -> [[u8; 3]; N] {
    pixels.map(|pixel| pixel.map(|channel| if channel > 40 { 255 } else { 0 }))
}

#[test]
fn a_texture_is_embedded_or_found_by_its_name_and_packed() {
    let (png, wanted) = (picture(ImageFormat::Png), [RED, GREEN, BLUE, WHITE]);
    let embedded = square("C:\\art\\skin.png", Some(png.clone()), &["DiffuseColor"]);
    assert_eq!(hues(quarters(embedded.cart())), wanted);
    assert_eq!(hues(quarters(embedded.cart().with("m.fbx", embedded.text()))), wanted);
    let cart = |written| square(written, None, &["DiffuseColor"]).cart();
    assert_eq!(hues(quarters(cart("maps\\skin.png").with("maps/skin.png", &png))), wanted);

    let moved = cart("..\\..\\art\\Skin.TGA").with("m.fbm/skin.jpg", picture(ImageFormat::Jpeg));
    moved.console(&["pack", "--out", "../packed.zip"]).passes();
    let played = moved.console(&["run", "../packed.zip", "--headless", "--ticks", "0"]).passes();
    assert!(!played.stderr.contains("not drawn"), "{}", played.stderr);
    assert_eq!(hues(quarters(moved)), wanted);
}

#[test]
fn a_missing_texture_leaves_the_colour_and_says_what_to_do() {
    let cart = square("D:\\art\\skin.psd", None, &["DiffuseColor"]).cart();
    cart.run(0).passes().says(&["m.fbx", "\"skin.psd\" is not drawn", "skin.png"]);
    assert_eq!(hues(quarters(cart)), [GREEN; 4]);
    let green = square("skin.tga", None, &["DiffuseColor"]);
    let black = green.text().replace("\"A\", 0, 1, 0", "\"A\", 0, 0, 0");
    assert_eq!(hues(quarters(green.cart().with("m.fbx", black))), [WHITE; 4]);
}

#[test]
fn a_textures_alpha_counts_only_where_the_material_uses_it() {
    let mut png = std::io::Cursor::new(Vec::new());
    let leaf = RgbaImage::from_fn(64, 64, |x, _| Rgba([255, 0, 0, if x < 32 { 0 } else { 255 }]));
    leaf.write_to(&mut png, ImageFormat::Png).unwrap();
    let drawn = |maps| {
        let cart = square("leaf.png", Some(png.get_ref().clone()), maps).cart();
        hues(seen(cart, json!({"model": "m"}), [(-0.5, 0.), (0.5, 0.)]))
    };
    assert_eq!(drawn(&["DiffuseColor", "TransparentColor"]), [BLACK, RED]);
    assert_eq!(drawn(&["DiffuseColor"]), [RED, RED]);
}

#[test]
fn a_damaged_or_huge_file_is_refused_with_the_cause() {
    let edited = |edit: &dyn Fn(&mut Fbx)| {
        let mut file = arm(true);
        edit(&mut file);
        file.binary()
    };
    let heap = |file: &mut Fbx, corners: usize| {
        let node = file.node(0, "heap", &[]);
        file.polygon(node, &vec![0.0; 3 * corners], Vec::new());
    };
    let layers = |file: &mut Fbx| {
        let (bone, first) = (file.node(0, "bone", &[]), file.take("deep", 0.0, 1.0));
        (0..1000).for_each(|_| _ = file.add_to(first - 1, "AnimationLayer", "", "", Vec::new()));
        file.key(first, (bone, "Lcl Rotation", "X"), &Vec::from_iter((0..1000).map(|at| (3.0 * at as f64, at as f32))));
    };
    let bomb =
        |file: &mut Fbx| _ = file.add("Geometry", "", "Mesh", vec![record("Vertices", Field::Claim(400_000_000))]);
    let (whole, written) = (arm(true).binary(), arm(true).text());
    for (bytes, cause) in [
        (whole[..whole.len() / 2].to_vec(), "cut short"),
        (written[..written.len() / 2].into(), "cut short"),
        (b"<html>Sign in to download</html>".to_vec(), "not an FBX file"),
        (Fbx::new().binary(), "no objects"),
        (edited(&|file| _ = file.node(0, "far", &[("Lcl Translation", &[1e30, 0., 0.])])), "the node \"far\""),
        (edited(&|file| (0..1024).for_each(|_| _ = file.node(0, "twig", &[]))), "1024 bones"),
        (edited(&|file| heap(file, 1_000_003)), "1000000 triangles"),
        (edited(&|file| heap(file, 100_000)), "100000 corners"),
        (edited(&layers), "the take \"deep\": the file unpacks to far more"),
        (edited(&bomb), "far more data"),
    ] {
        Cart::new("mesh.info('m')").with("m.fbx", bytes).run(0).fails_with(&["m.fbx", cause]);
    }
}

#[test]
fn a_mutated_file_is_refused_by_name_or_plays() {
    let (mut rng, cart) =
        (Rng::with_seed(16), Cart::new("").with_json("cart.json", json!({"veduta": "cart/1", "include": ["*.fbx"]})));
    let names: Vec<String> = (0..600).map(|number| format!("n{number:03}.fbx")).collect();
    let wholes = [arm(true).binary(), arm(true).text().into()];
    for (number, name) in names.iter().enumerate() {
        cart.write(name, scramble_bytes(wholes[number % 2].clone(), &mut rng, 0));
    }
    let complaints = cart.run(0).exits(1).stderr;
    let (gone, kept): (Vec<_>, Vec<_>) = names.iter().partition(|name| complaints.contains(&format!("error: {name}")));
    assert!(gone.len() > 50 && kept.len() > 50, "{} refused, {} kept", gone.len(), kept.len());
    gone.iter().for_each(|name| std::fs::remove_file(cart.path.join(name)).unwrap());
    let names: String = kept.iter().map(|name| format!("{name:?},")).collect();
    let main = format!(
        "for _, name in ipairs{{{names}}} do
            for _, clip in ipairs(mesh.info(name).animations) do scene.spawn{{model = name, anim = clip.name}} end
        end"
    );
    cart.with("main.lua", main).render(20);
}
