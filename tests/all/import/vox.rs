//! MagicaVoxel's files.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::report;
use super::surfaces::{BLUE, RED, seen_in_white_light};
use crate::support::json::{each, numbers};
use crate::support::{Cart, assert_near};

fn integers(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn chunk(kind: &str, content: &[Vec<u8>]) -> Vec<u8> {
    [kind.into(), integers(&[content.concat().len() as i32, 0]), content.concat()].concat()
}

fn dictionary(pairs: &[[&str; 2]]) -> Vec<u8> {
    let texts = pairs.iter().flatten().flat_map(|text| [integers(&[text.len() as i32]), (*text).into()].concat());
    integers(&[pairs.len() as i32]).into_iter().chain(texts).collect()
}

fn object(size: [i32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    [chunk("SIZE", &[integers(&size)]), chunk("XYZI", &[integers(&[voxels.len() as i32]), voxels.concat()])].concat()
}

fn transform(child: i32, own: &[[&str; 2]], frame: &[[&str; 2]]) -> Vec<u8> {
    chunk("nTRN", &[integers(&[0]), dictionary(own), integers(&[child, -1, -1, 1]), dictionary(frame)])
}

fn group(children: &[i32]) -> Vec<u8> {
    chunk("nGRP", &[integers(&[0, 0, children.len() as i32]), integers(children)])
}

fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    [b"VOX ".into(), integers(&[150]), b"MAIN".into(), integers(&[0, chunks.concat().len() as i32]), chunks.concat()]
        .concat()
}

fn measure(chunks: &[Vec<u8>]) -> Value {
    report(&Cart::new("").with("m.vox", file(chunks)), "m")
}

#[test]
fn a_block_of_one_colour_is_twelve_triangles_on_the_floor() {
    let block: Vec<_> = (0..48).map(|at| [at % 2, at / 2 % 4, at / 8, 7]).collect();
    let report = measure(&[object([2, 4, 6], &block)]);
    assert_eq!((&report["triangles"], &report["issues"]), (&json!(12), &json!([])));
    assert_near(&numbers(&report["aabb"]), &[-0.1, 0., -0.2, 0.1, 0.6, 0.2], 1e-6);
}

#[test]
fn merged_faces_enclose_exactly_the_voxels() {
    let mut rng = fastrand::Rng::with_seed(3);
    for count in [10, 100, 400] {
        let voxels: Vec<_> = (0..count).map(|_| [rng.u8(..6), rng.u8(..6), rng.u8(250..), rng.u8(1..3)]).collect();
        let cells: BTreeSet<_> = voxels.iter().map(|voxel| &voxel[..3]).collect();
        let volume = measure(&[object([6, 6, 256], &voxels)])["volume"].as_f64().unwrap();
        assert_near(&[volume], &[cells.len() as f64 / 1000.], 2e-4);
    }
}

#[test]
fn the_palette_colours_it_and_its_front_faces_the_camera() {
    let wall: Vec<_> =
        (0..800).map(|at: i32| [at % 20, at / 400, at / 20 % 20, 1 + at / 400].map(|it| it as u8)).collect();
    let palette = chunk("RGBA", &[[255, 0, 0, 255, 0, 0, 255, 255].repeat(128)]);
    let drawn = |more: Vec<u8>| {
        let cart = Cart::new("").with("m.vox", file(&[object([20, 2, 20], &wall), palette.clone(), more]));
        seen_in_white_light(cart, [(0., 1.)])[0]
    };
    assert_eq!(drawn(Vec::new()), RED);
    let glass = drawn(chunk("MATL", &[integers(&[1]), dictionary(&[["_type", "_glass"], ["_trans", "0.5"]])]));
    assert!(glass[0] > 100 && glass[2] > 100 && glass != BLUE, "{glass:?}");
}

#[test]
fn the_scene_places_turns_names_and_hides_its_objects() {
    let shape = chunk("nSHP", &[integers(&[0, 0, 1, 0, 0])]);
    let scene = |turn: &str| {
        measure(&[
            object([4, 2, 2], &[[2, 1, 1, 1], [3, 1, 1, 1]]),
            transform(1, &[], &[["_t", "10 0 0"]]),
            group(&[2, 3]),
            transform(4, &[["_name", "rod"]], &[["_t", "0 5 20"], ["_r", turn]]),
            transform(4, &[["_hidden", "1"]], &[]),
            shape.clone(),
        ])
    };
    // From its object's middle the rod spans 2 along x, and 1 along y and z. 17 takes x to y and y to -x, and 20 mirrors x.
    for (turn, bounds) in [
        ("4", [1., 2., -0.6, 1.2, 2.1, -0.5]),
        ("17", [0.9, 2., -0.7, 1., 2.1, -0.5]),
        ("20", [0.8, 2., -0.6, 1., 2.1, -0.5]),
    ] {
        let report = scene(turn);
        assert_near(&numbers(&report["aabb"]), &bounds, 1e-5);
        assert_near(&numbers(&report["volume"]), &[0.002], 1e-5);
        assert_eq!(each(&report["parts"], "name"), json!(["rod"]));
    }
}

#[test]
fn a_damaged_or_huge_file_is_refused() {
    let one = object([1; 3], &[[0, 0, 0, 1]]);
    let whole = file(std::slice::from_ref(&one));
    let specks: Vec<_> =
        (0..45 * 45 * 45).map(|at: i32| [at % 45 * 2, at / 45 % 45 * 2, at / 2025 * 2, 1].map(|it| it as u8)).collect();
    for (bytes, cause) in [
        (b"solid cube".to_vec(), "not a MagicaVoxel file"),
        (whole[..whole.len() - 2].to_vec(), "cut short"),
        (file(&[chunk("SIZE", &[integers(&[1; 3])]), chunk("XYZI", &[integers(&[i32::MAX])])]), "damaged"),
        (file(&[object([1; 3], &[])]), "no voxels"),
        (file(&[one.clone(), transform(1, &[], &[["_r", "0"]]), group(&[])]), "scene is damaged"),
        (file(&[one, group(&[0, 0])]), "circle"),
        (file(&[object([90; 3], &specks)]), "1000000 triangles"),
    ] {
        Cart::new("mesh.info('m')").with("m.vox", bytes).run(0).fails_with(&["m.vox", cause]);
    }
}
