//! `animations_from`.

use serde_json::{Value, json};

use super::files::{arm, biped, capture, model};
use super::{assert_plays, report};
use crate::support::json::each;
use crate::support::{Cart, assert_near};

/// A model one metre high whose bones each hang on the one before.
fn chain(joints: &[(&str, [f64; 3])], fields: Value) -> Value {
    let bone = |(index, (name, position)): (usize, &(&str, [f64; 3]))| match index {
        0 => json!({"name": name, "position": position}),
        _ => json!({"name": name, "position": position, "parent": joints[index - 1].0}),
    };
    let bones: Vec<_> = joints.iter().enumerate().map(bone).collect();
    model(json!({"parts": [{"shape": "box", "size": [1, 1, 1]}], "bones": bones}), fields)
}

fn roll(from: f64, to: f64, ease: &str) -> Value {
    json!([{"t": 0, "rotation_deg": [0, 0, from]}, {"t": 1, "rotation_deg": [0, 0, to], "ease": ease}])
}

fn pair(lender: Value, borrower: Value) -> Cart {
    Cart::new("").with_json("z.json", lender).with_json("m.json", borrower)
}

const POLE: [(&str, [f64; 3]); 2] = [("a", [0., 0., 0.]), ("b", [0., 1., 0.])];

#[test]
fn own_clips_come_before_the_first_lenders_and_those_before_the_nexts() {
    let clips = |names: &[&str], length: f64| -> Value {
        names.iter().map(|name| (*name, json!({"length": length}))).collect()
    };
    let cart = pair(
        chain(&POLE, json!({"animations": clips(&["idle", "run"], 2.), "animations_from": ["x"]})),
        chain(
            &POLE,
            json!({"animations": {"idle": {"length": 1, "next": "swim"}}, "animations_from": ["z", {"model": "y"}]}),
        ),
    );
    let cart = cart.with_json("y.json", chain(&POLE, json!({"animations": clips(&["run", "swim"], 3.)})));
    let listed =
        &report(&cart.with_json("x.json", chain(&POLE, json!({"animations": clips(&["fly"], 4.)}))), "m")["animations"];
    assert_eq!(each(listed, "name"), json!(["fly", "x", "idle", "run", "swim"]));
    assert_eq!(each(listed, "length"), json!([4., 4., 1., 2., 3.]));
}

#[test]
fn a_bone_that_is_left_out_still_counts_with_its_eases_and_whole_turns() {
    let tracks =
        json!({"root": roll(0., 720., "smooth"), "waist": roll(0., 90., "step"), "a": roll(0., 40., "linear")});
    let joints = [("root", [0., -1., 0.]), ("waist", [0., 0., 0.]), POLE[0], POLE[1]];
    let lender = chain(&joints, json!({"animations": {"spin": {"tracks": tracks}}}));
    let cart = pair(lender, chain(&POLE, json!({"animations_from": ["z"]})));
    for time in [0.1, 0.37, 0.5, 0.99, 1.] {
        let root = 720. * time * time * (3. - 2. * time);
        let all: f64 = root + 40. * time + if time == 1. { 90. } else { 0. };
        let [(sine, cosine), (root_sine, root_cosine)] = [all, root].map(|angle| angle.to_radians().sin_cos());
        assert_plays(
            &cart,
            "spin",
            "e:bone_position('b')",
            &[(time, &[-sine - root_sine, cosine + root_cosine - 1., 0.])],
        );
    }
}

#[test]
fn offsets_root_motion_and_strides_scale_with_the_legs() {
    let go = json!([{"t": 0, "position": [0, 0, 0]}, {"t": 1, "position": [0, -0.4, 2]}]);
    let clips = json!({"go": {"tracks": {"hips": go}, "root_motion": "hips"}, "walk": {"length": 1, "loop": true, "stride": 2}});
    let main = "local a, b = scene.spawn{model = 'm', anim = 'go'}, scene.spawn{model = 'm', anim = 'walk'}
        function game.update() if engine.tick == 1 then b:move(0, 0, 0.125) end end
        function game.draw() if engine.tick == 60 then print(b.anim_time, a.z, a:bone_position('hips')) end end";
    // Both are 3 m high, so only their legs differ. These are found with or without `feet`.
    for feet in [json!({}), json!({"feet": []})] {
        let lender = model(biped(1., json!({"animations": clips})), feet.clone());
        let cart = pair(lender, model(biped(0.25, json!({"animations_from": ["z"]})), feet));
        assert_near(&cart.with("main.lua", main).run(60).numbers()[0], &[0.25, 0.5, 0., 0.525 - 0.1, 0.5], 1e-4);
    }
}

#[test]
fn a_bone_that_does_not_hang_on_the_hips_travels_once_with_root_motion() {
    let go = json!([{"t": 0, "position": [0, 0, 0]}, {"t": 1, "position": [0, 0, 2]}]);
    let lender = chain(&POLE, json!({"animations": {"go": {"tracks": {"a": go}, "root_motion": "a"}}}));
    let loose = json!({"bones": [{"name": "a"}, {"name": "b", "position": [0, 1, 0]}], "animations_from": ["z"]});
    let main = "local e = scene.spawn{model = 'm', anim = 'go'}
        function game.draw() if engine.tick == 60 then print(e.z, e:bone_position('b')) end end";
    assert_near(
        &pair(lender, chain(&POLE, loose)).with("main.lua", main).run(60).numbers()[0],
        &[2., 0., 1., 2.],
        1e-4,
    );
}

#[test]
fn with_no_legs_offsets_scale_with_height() {
    let lender = chain(&POLE, json!({"animations": {"hop": {"tracks": {"b": [{"t": 1, "position": [1, 0, 0]}]}}}}));
    let tall = json!({"parts": [{"shape": "box", "size": [1, 3, 1]}], "animations_from": ["z"]});
    assert_plays(&pair(lender, chain(&POLE, tall)), "hop", "e:bone_position('b')", &[(0., &[3., 1., 0.])]);
}

#[test]
fn with_a_map_limbs_point_as_the_sources_do_and_without_one_they_keep_their_rest() {
    let tee = [("arm", [0., 1., 0.]), ("elbow", [1., 1., 0.]), ("hand", [2., 1., 0.])];
    let hanging = [("arm", [0., 1., 0.]), ("elbow", [0., 0.5, 0.]), ("hand", [0., 0., 0.])];
    let lender = chain(&tee, json!({"animations": {"flex": {"tracks": {"elbow": roll(0., 90., "linear")}}}}));
    let borrower = |from: Value| pair(lender.clone(), chain(&hanging, json!({"animations_from": [from]})));
    let mapped = borrower(json!({"model": "z", "bones": {"arm": "arm"}}));
    assert_plays(&mapped, "flex", "e:bone_position('hand')", &[(0., &[1., 1., 0.]), (1., &[0.5, 1.5, 0.])]);
    assert_plays(
        &borrower(json!("z")),
        "flex",
        "e:bone_position('hand')",
        &[(0., &[0., 0., 0.]), (1., &[0.5, 0.5, 0.])],
    );
}

#[test]
fn a_limb_of_one_bone_points_along_its_part_and_follows_an_imported_rig() {
    let part = json!({"shape": "box", "size": [0.1, 1, 0.1], "position": [0, -0.5, 0], "bone": "club"});
    let fields = json!({"parts": [part], "animations_from": [{"model": "z", "bones": {"club": "elbow"}}]});
    let cart = Cart::new("").with("z.glb", arm().glb()).with_json("m.json", chain(&[("club", [0., 0., 0.])], fields));
    assert_plays(&cart, "bend", "e:bone_position('club', 0, -1, 0)", &[(0., &[0., 1., 0.]), (1., &[-1., 0., 0.])]);
}

#[test]
fn a_body_is_not_tilted_to_point_at_its_one_arm() {
    let lender =
        chain(&[("body", [0., 1., 0.]), ("arm", [1., 2., 0.])], json!({"animations": {"stand": {"length": 1}}}));
    let part = json!({"shape": "box", "size": [0.5, 1, 0.5], "position": [0, 0.5, 0], "bone": "body"});
    let fields = json!({"parts": [part], "animations_from": [{"model": "z", "bones": {"arm": "arm"}}]});
    let cart = pair(lender, chain(&[("body", [0., 1., 0.]), ("arm", [0.3, 1., 0.])], fields));
    assert_plays(&cart, "stand", "e:bone_position('arm')", &[(0., &[0.3, 1., 0.])]);
}

#[test]
fn an_imported_rig_takes_a_keyed_clip_in_the_models_axes() {
    let keys = json!([{"t": 0, "rotation_deg": [90, 0, 0], "position": [0.25, 0, 0], "scale": [1, 3, 1]}]);
    let lender = chain(&[("elbow", [0., 0., 0.])], json!({"animations": {"bow": {"tracks": {"elbow": keys}}}}));
    let cart =
        pair(lender, model(json!({"source": "m.glb"}), json!({"animations_from": ["z"]}))).with("m.glb", arm().glb());
    assert_plays(&cart, "bow", "e:bone_position('hand')", &[(0., &[0.5, 2., 3.])]);
}

#[test]
fn a_captures_offsets_count_from_its_rest_pose_on_the_floor() {
    // The capture is 2 high with its hips on top, whatever its root's OFFSET says.
    let borrower = chain(&[("hips", [0., 1., 0.])], json!({"animations_from": ["z"]}));
    let cart = Cart::new("").with("z.bvh", capture(&["4 1.5 0 0 0 0 0 0 0"])).with_json("m.json", borrower);
    assert_plays(&cart, "z", "e:bone_position('hips')", &[(0., &[2., 0.75, 0.])]);
}

#[test]
fn feet_reach_the_floor_when_the_source_rests_with_its_legs_apart() {
    // The lender's legs are 3-4-5 triangles at rest, so the hips rise by 0.4 as it brings them together.
    let slant = 0.75f64.atan().to_degrees();
    let hold = |degrees: f64| roll(degrees, degrees, "linear");
    let tracks = json!({"hips": [{"t": 0, "position": [0, 0.4, 0]}], "thigh_l": hold(-slant), "thigh_r": hold(slant)});
    let mut lender = biped(0.8, json!({"animations": {"stand": {"tracks": tracks}}}));
    for (bone, x) in [(2, 0.7), (3, 1.3), (5, -0.7), (6, -1.3)] {
        lender["bones"][bone]["position"][0] = x.into();
    }
    let borrows = json!({"animations_from": [{"model": "z", "bones": {"hips": "hips"}}]});
    let cart = pair(lender.clone(), biped(0.5, borrows.clone()));
    assert_plays(&cart, "stand", "e:bone_position('foot_l')", &[(0., &[0.1, 0.05, 0.])]);

    // A leg of one bone, as long as the lender's, on a body as high.
    let leg = json!({"shape": "box", "size": [0.1, 2, 0.1], "position": [0, 1, 0], "bone": "thigh_l"});
    let mut stiff = chain(&[("hips", [0., 2., 0.]), ("thigh_l", [0., 2., 0.])], borrows);
    stiff["parts"] = json!([leg, {"shape": "box", "size": [1, 1, 1], "position": [0, 2.5, 0]}]);
    assert_plays(&pair(lender, stiff), "stand", "e:bone_position('thigh_l', 0, -2, 0)", &[(0., &[0., 0., 0.])]);
}

#[test]
fn a_source_that_faces_backwards_turns_the_whole_body() {
    let mut lender = biped(1., json!({"animations": {"stand": {"length": 1}}}));
    (1..7).for_each(|bone| lender["bones"][bone]["position"][0] = if bone < 4 { -0.1 } else { 0.1 }.into());
    let cart = pair(lender, biped(1., json!({"animations_from": [{"model": "z", "bones": {"hips": "hips"}}]})));
    assert_plays(&cart, "stand", "e:bone_position('foot_l', 0, 0, 1)", &[(0., &[-0.1, 0.1, -1.])]);
}

#[test]
fn what_cannot_be_borrowed_says_where_and_why() {
    let lender = chain(&[("spine", [0.; 3])], json!({}));
    let borrowing = |from: Value| chain(&POLE, json!({"animations_from": [from]}));
    for (from, words) in [
        (json!("zz"), ["animations_from[0]", "no model is named \"zz\""]),
        (json!("m"), ["animations_from[0]", "cycle: m → m"]),
        (json!({"model": "z", "bones": {"a": "spina"}}), ["bones.a", "did you mean \"spine\""]),
        (json!({"model": "z", "bones": {"spine": "a"}}), ["bones.spine", "from this model's names"]),
    ] {
        pair(lender.clone(), borrowing(from)).run(0).fails_with(&words).says(&["m.json:"]);
    }
    pair(borrowing(json!("m")), borrowing(json!("z"))).run(0).fails_with(&["z.json:", "cycle: z → m → z"]);
    pair(lender, borrowing(json!("z"))).run(0).passes().says(&["ANIM_NO_SHARED_BONES"]);
}
