//! Motion capture as exporters write it.

use serde_json::json;

use super::files::capture;
use super::{assert_plays, report};
use crate::support::Cart;
use crate::support::json::{each, numbers};

const ROWS: [&str; 3] = ["0 2 0 0 0 0 0 0 0", "4 2 0 90 90 0 0 0 0", "4 3 0 0 0 0 90 0 90"];
const TOE: &str = "e:bone_position('knee', 0, -1, 0)";

fn cart(text: &str) -> Cart {
    Cart::new("").with("m.bvh", text)
}

/// Rz·Rx takes the leg from down to back. Rx·Rz takes the shin from down to the left.
#[track_caller]
fn assert_is_the_take(text: &str) {
    assert_plays(&cart(text), "m", TOE, &[(0., &[0., 0., 0.]), (0.5, &[4., 2., -2.]), (1., &[5., 2., 0.])]);
}

#[test]
fn channels_apply_in_their_order_and_positions_replace_the_offset() {
    assert_is_the_take(&capture(&ROWS));
    assert_plays(&cart(&capture(&ROWS)), "m", "e:bone_position('hips')", &[(0.125, &[1., 2., 0.])]);
}

#[test]
fn a_root_that_would_stand_in_the_floor_adds_its_positions_to_its_offset() {
    let take = |rows| capture(rows).replace("OFFSET 0 5 0", "OFFSET 1 2 0");
    let hips = "e:bone_position('hips')";
    assert_plays(&cart(&take(&["0 0 0 0 0 0 0 0 0", "3 -0.25 0 0 0 0 45 0 0"])), "m", hips, &[(0.5, &[4., 1.75, 0.])]);
    let z_up =
        take(&["0 0 0 0 0 0 0 0 0"]).replace("OFFSET 1 2 0", "OFFSET 1 0 2").replace("OFFSET 0 -1 0", "OFFSET 0 0 -1");
    assert_plays(&cart(&z_up), "m", hips, &[(0., &[1., 0., 2.])]);
    // This one lies on the floor, as low as the other.
    assert_plays(&cart(&take(&["0 0.1 0 90 0 0 0 0 0", "3 0.1 0 90 0 0 0 0 0"])), "m", hips, &[(0.5, &[3., 0.1, 0.])]);
}

#[test]
fn it_is_a_stick_figure_on_the_floor_with_one_loop() {
    let report = report(&cart(&capture(&ROWS)), "m");
    assert_eq!(numbers(&each(&report["bones"], "position")), [0., 2., 0., 0., 1., 0.]);
    assert_eq!(
        ["name", "length", "loop"].map(|field| each(&report["animations"], field)),
        [json!(["m"]), json!([1.0]), json!([true])]
    );
    assert_eq!(each(&report["parts"], "name"), json!(["hips", "knee"]));
    assert!(report["watertight"] == true && report["volume"].as_f64().unwrap() > 0. && report["issues"] == json!([]));
}

#[test]
fn spelling_and_spacing_do_not_matter() {
    let text = capture(&ROWS);
    assert_is_the_take(&format!("\u{feff}{}", text.replace(' ', "\t").replacen('\n', "\r\n", 9).replace("}\n", "}\r")));
    assert_is_the_take(&text.replace("90 90", "9e+001 +.9E2").replace("0.5", ".5").replace("Frames:", "frames :"));
    assert_is_the_take(
        &text.replace("hips\n{", "Bip01 rig:Hips {").replace("End Site", "end site").replace("rotation", "ROTATION"),
    );
    assert_is_the_take(&text.replace(" 0 0 0\n", "\n\n0 0 0 \n"));
}

#[test]
fn positions_add_when_those_below_the_root_are_all_near_zero() {
    let knee = |position: &str| {
        let text = capture(&[&format!("1 2 0 0 0 0 {position}")]);
        cart(&text.replace("3 Xrotation Yrotation Zrotation", "3 Xposition Yposition Zposition"))
    };
    assert_plays(&knee("0 0 0.001"), "m", "e:bone_position('knee')", &[(0., &[1., 5. + 2. - 1., 0.001])]);
    assert_plays(&knee("0 -1.5 0"), "m", "e:bone_position('knee')", &[(0., &[1., 2. - 1.5, 0.])]);
}

#[test]
fn a_frame_count_that_is_off_is_a_warning() {
    let text = capture(&ROWS);
    let counts = ["Frames: 2", "Frames: 4000000000000"].map(|count| text.replace("Frames: 3", count));
    for text in counts.into_iter().chain([format!("{text}1 2 -")]) {
        assert_is_the_take(&text);
        cart(&text).run(0).passes().says(&["IMPORT_FRAME_COUNT", "m.bvh:17:9", "the file has 3"]);
    }
}

#[test]
fn a_fault_names_its_line() {
    let text = capture(&ROWS);
    let deep = format!("HIERARCHY\nROOT a {{\n{}", "JOINT a {\n".repeat(100_000));
    for (text, words) in [
        (text.replace("3 Xrotation", "3 Wrotation"), ["m.bvh:9:16", "Wrotation"]),
        (text[..70].into(), ["m.bvh:5", "cut short"]),
        (text.replace("90 90 0", "90 90"), ["m.bvh:20:1", "frame 2 has 8 numbers"]),
        (text.replace("90 90", "90 nan"), ["m.bvh:20", "nan"]),
        (text.replace("0.5", "0,5"), ["m.bvh:18", "point for decimals"]),
        (text.replace("0.5", "0"), ["m.bvh:18", "Frame Time"]),
        (deep, ["m.bvh:1026", "1024 bones"]),
    ] {
        cart(&text).run(0).fails_with(&words);
    }
}
