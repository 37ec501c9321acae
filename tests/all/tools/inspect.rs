//! `console inspect model`: how it finds a model, its report, and its sheets.

use serde_json::json;

use crate::support::json::{numbers, with};
use crate::support::rigs::*;
use crate::support::{Cart, Ran, assert_near, console};

fn waver() -> Cart {
    let clips = json!({"up": roll(0.0, 90.0, 1.0, json!({})), "spin": roll(0.0, 360.0, 1.0, json!({"loop": true}))});
    let ball = json!({"shape": "sphere", "radius": 0.3, "position": [0, -1, 0], "bone": "arm", "material": "#0f0"});
    let cart = cart_of(arm(clips)).with_json("mace.json", skin(json!({"parts": [ball]})));
    cart.with_json("saddle.json", skin(json!({"scale": {"back": 2}})))
}

#[test]
fn the_report_lists_bones_parts_and_clips() {
    let report = inspect(&waver(), &["--json", "--skins", "mace"]).passes().json();
    assert_eq!(report["bones"], json!([{"name": "arm", "parent": null, "position": [0.0, 1.0, 0.0], "parts": [0, 1]}]));
    assert_eq!(report["triangles"], 12 + 2 * 16 * 7);
    let spin = &report["animations"][1];
    assert_eq!(
        json!([spin["name"], spin["length"], spin["loop"], spin["next"], spin["bones"]]),
        json!(["spin", 1.0, true, null, ["arm"]])
    );
    assert!(report.get("pose").is_none());
    inspect(&waver(), &[]).passes().says(&[
        "m: 12 triangles",
        "arm  [0, 1, 0]  part 0",
        "spin  1 s  loops  arm",
        "no issues",
    ]);
    let tin = json!({"veduta": "model/1", "parts": [{"shape": "box", "size": [1, 1, 1], "material": "tin"}]});
    let cart = cart_of(tin).with_json("tin.json", json!({"veduta": "material/1"}));
    inspect(&cart, &[]).passes().says(&["materials: tin"]);
}

#[test]
fn a_pose_s_time_is_clamped_and_not_wrapped() {
    let (cart, hanging, level) = (waver(), [-0.1, 0.0, -0.1, 0.1, 1.0, 0.1], [0.0, 0.9, -0.1, 1.0, 1.1, 0.1]);
    for (anim, time, bounds) in
        [("up", "-1", hanging), ("up", "7", level), ("spin", "0.25", level), ("spin", "1.25", hanging)]
    {
        let report = inspect(&cart, &["--json", "--anim", anim, "--time", time]).passes().json();
        assert_near(&numbers(&report["pose"]["aabb"]), &bounds, 1e-5);
    }
}

#[test]
fn a_wrong_call_is_status_2_and_a_faulty_asset_status_1() {
    let cart = waver().with("torn.json", "{\"veduta\": \"model/1\",");
    inspect(&cart, &[]).passes();
    inspect(&cart, &["--anim", "upp"]).exits(2).says(&["\"up\""]);
    inspect(&cart, &["--skins", "mase"]).exits(2).says(&["\"mace\""]);
    inspect(&cart, &["--sheets", "poses", "--out", "main.lua/here"]).exits(2).says(&["cannot write"]);
    for flags in [&["--time", "1"][..], &["--anim", "up", "--time", "nan"], &["--sheets", "all"]] {
        inspect(&cart, flags).exits(2);
    }
    assert_eq!(cart.console(&["inspect", "model", "nobody", "--json"]).exits(2).json()["ok"], false);
    inspect(&cart, &["--skins", "saddle"]).fails_with(&["saddle.json:", "\"back\""]);
    cart.console(&["inspect", "model", "torn"]).fails_with(&["torn.json:1"]);
    cart.console(&["inspect", "model", "mace.json"]).fails_with(&["not a model"]);
}

#[test]
fn a_generated_model_is_found_and_its_lints_name_the_script_s_line() {
    let script =
        "print('noise')\nmesh.model('game:crate', {triangle_budget = 1, parts = {{shape = 'box', size = {1, 2, 3}}}})";
    let cart = Cart::new(script);
    let arguments = ["inspect", "model", "game:crate", "--json", "--cart", "cart", "--sheets", "turntable"];
    let report = Ran::of(console().args(arguments).current_dir(cart.home.path())).passes().json();
    assert_eq!(
        json!([report["volume"], report["issues"][0]["file"], report["issues"][0]["line"]]),
        json!([6.0, "main.lua", 2])
    );
    assert!(
        report["sheets"] == json!(["game-crate-turntable.png"])
            && cart.home.path().join("game-crate-turntable.png").is_file()
    );
    inspect(&waver().with("main.lua", "mesh.nothing()"), &[]).passes().says(&["main.lua:1", "12 triangles"]);
}

#[test]
fn a_file_outside_any_cart_brings_the_files_that_it_names() {
    let folder =
        Cart::new("").with_json("my arm.model.json", with(arm(json!({})), json!({"animations_from": ["base"]})));
    folder.write("rigs/base.json", arm(json!({"up": roll(0.0, 90.0, 1.0, json!({}))})).to_string());
    folder.write("junk.json", "not JSON");
    std::fs::remove_file(folder.path.join("main.lua")).unwrap();
    let report = folder.console(&["inspect", "model", "my arm.model.json", "--json"]).passes().json();
    assert_eq!([&report["model"], &report["animations"][0]["name"]], ["my arm", "up"]);
    folder.console(&["inspect", "model", "gone.json"]).exits(2).says(&["gone.json", "--cart"]);
}

/// For each picture of a sheet, the width and height of what is drawn in one strong colour. None may touch an edge.
#[track_caller]
fn extents(cart: &Cart, sheet: &str, [columns, rows]: [u32; 2], channel: usize) -> Vec<[f64; 2]> {
    let image = cart.read_picture(&format!("out/m-{sheet}.png"));
    let (width, height) = (image.width() / columns, image.height() / rows);
    let mut corners = vec![Vec::new(); (columns * rows) as usize];
    for (x, y, pixel) in image.enumerate_pixels() {
        if (0..3).all(|other| other == channel || u32::from(pixel[channel]) > 2 * u32::from(pixel[other]) + 5) {
            assert!((7..width - 2).contains(&(x % width)) && y % height < height - 2, "{sheet} is cut off at {x}, {y}");
            corners[(y / height * columns + x / width) as usize].push([x, y]);
        }
    }
    let span = |points: &[[u32; 2]], axis: usize| {
        let along = || points.iter().map(|point| f64::from(point[axis]));
        (along().fold(0.0, f64::max) - along().fold(1e9, f64::min)).max(0.0)
    };
    corners.iter().map(|points| [span(points, 0), span(points, 1)]).collect()
}

#[test]
fn each_sheet_shows_its_subject() {
    let cart = waver();
    inspect(&cart, &["--sheets", "poses,skeleton,skins", "--out", "out"])
        .passes()
        .says(&["m-poses.png", "m-skins.png"]);
    inspect(&cart, &["--sheets", "turntable,onion", "--anim", "up", "--time", "1", "--out", "out"]).passes();

    let is_upright: Vec<bool> =
        extents(&cart, "poses", [4, 2], 0).iter().map(|[width, height]| *height > 1.2 * width).collect();
    assert_eq!(is_upright, [true, true, false, false, true, false, true, false]);
    // Level, the rod is 1 m long from the front and the back, and 0.2 m from the sides.
    let sides = extents(&cart, "turntable", [4, 2], 0);
    assert_near(&[2, 4, 6].map(|side| sides[side][0] / sides[0][0]), &[0.2, 1.0, 0.2], 0.03);
    let has_ball: Vec<bool> = extents(&cart, "skins", [2, 1], 1).iter().map(|[width, _]| *width > 20.0).collect();
    assert_eq!(has_ball, [false, true]);

    let pale = |sheet: &str| {
        let image = cart.read_picture(&format!("out/m-{sheet}.png"));
        image
            .enumerate_pixels()
            .filter(|(_, _, pixel)| pixel.0 == [0xf4, 0xf1, 0xde])
            .map(|(_, y, _)| y)
            .collect::<Vec<_>>()
    };
    // The joint and its name are at the top of the rod, and its end's path rises through most of the picture.
    let (marks, path) = (pale("skeleton"), pale("onion"));
    assert!(marks.len() > 80 && marks.iter().all(|&y| y < 120), "{marks:?}");
    assert!(path[path.len() - 1] - path[0] > 300);
}
