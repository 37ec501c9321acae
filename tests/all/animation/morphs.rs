//! Written morphs: their shapes, their weights in clips and from Lua, and the slips in them.

use serde_json::{Value, json};

use crate::support::json::{each, numbers, with};
use crate::support::puppets::{picked, play, staged};
use crate::support::rigs::*;
use crate::support::{Cart, assert_near};

fn keys(keys: &[(f64, f64)]) -> Value {
    keys.iter().map(|(t, value)| json!({"t": t, "value": value})).collect()
}

/// A clip that keeps each of these morphs at a weight.
fn holding(weights: &[(&str, f64)]) -> Value {
    let morphs: Value = weights.iter().map(|&(name, weight)| (name, keys(&[(0.0, weight)]))).collect();
    json!({"loop": true, "length": 1, "morphs": morphs})
}

/// A unit cube that is 3 wide when `wide`, and 2 high when `tall`. `swell` takes `wide` from 0 to 1 in a second.
fn block() -> Value {
    let morphs = json!({"wide": {"size": [3, 1, 1]}, "tall": {"scale": [1, 2, 1]}});
    let clips = json!({
        "swell": {"morphs": {"wide": keys(&[(0.0, 0.0), (1.0, 1.0)])}},
        "still": {"loop": true, "length": 1},
        "half": holding(&[("wide", 0.5)]),
        "full": holding(&[("wide", 1.0), ("tall", 1.0)]),
        "mix": {"blend": [{"anim": "still", "at": 0}, {"anim": "full", "at": 1}]},
    });
    model(
        json!([cube(1.0, json!({"morphs": morphs, "bone": "b"}))]),
        json!({"bones": [{"name": "b"}], "animations": clips}),
    )
}

/// `wide` and `tall`, at each tick.
fn weights(ticks: u32, script: &str) -> Vec<Vec<f64>> {
    let watch = "function watch() return e:morph_weight('wide'), e:morph_weight('tall') end";
    play(block(), ticks, &format!("{watch} {script}")).numbers()
}

#[track_caller]
fn posed(cart: &Cart, clip: &str, time: &str, flags: &[&str]) -> Value {
    inspect(cart, &[&["--anim", clip, "--time", time, "--json"], flags].concat()).passes().json()["pose"].take()
}

#[test]
fn inspect_lists_morphs_and_poses_them() {
    let (cart, report) = (cart_of(block()), report(block()));
    assert_eq!((&report["morphs"], &report["issues"]), (&json!(["tall", "wide"]), &json!([])));
    assert_eq!(report["aabb"], json!([[-0.5, -0.5, -0.5], [0.5, 0.5, 0.5]]));
    let both = json!(["tall", "wide"]);
    assert_eq!(each(&report["animations"], "morphs"), json!([["wide"], [], ["wide"], both, both]));
    let pose = posed(&cart, "swell", "0.25", &[]);
    assert_eq!((&pose["aabb"][1], &pose["morphs"]), (&json!([0.75, 0.5, 0.5]), &json!({"tall": 0.0, "wide": 0.25})));
    assert_eq!(posed(&cart, "full", "0", &[])["aabb"][1], json!([1.5, 1.0, 0.5]));
    inspect(&cart, &["--anim", "half"]).passes().says(&["morphs: tall, wide", "(morph) wide"]);
    assert_eq!(cart.with("main.lua", "print(table.unpack(mesh.info('m').morphs))").run(0).lines(), ["tall wide"]);
}

#[test]
fn a_held_weight_takes_the_place_of_the_clips_until_it_is_given_back() {
    let script = "e.anim = 'swell' at[20] = function() e:morph('wide', -2) e:morph('tall', 0.3) end
        at[25] = function() e:morph('wide', 0) end at[30] = function() e:morph('wide') e:morph('wide') end";
    let rows = weights(30, script);
    assert_near(&picked(&rows, &[15, 20, 25, 30]), &[0.25, -2.0, 0.0, 0.5], 1e-6);
    assert_eq!(rows[30][1], 0.3);
    assert_eq!(play(block(), 0, "e:morph('wide', 1) print(e:bounds())").numbers(), [[-0.5, -0.5, -0.5, 0.5, 0.5, 0.5]]);
}

#[test]
fn weights_are_faded_and_blended() {
    let rows = weights(60, "e.anim = 'full' e:play('half', {fade = 1})");
    assert_near(&[&rows[15][..], &rows[60]].concat(), &[0.875, 0.75, 0.5, 0.0], 1e-6);
    assert_near(&weights(1, "e.anim = 'mix' e.anim_blend = 0.25")[1], &[0.25, 0.25], 1e-6);
    // So many fades at once freeze the oldest. Each new clip has a share of (ticks since it began) / 60.
    let script = "e.anim = 'full' for tick = 1, 6 do at[tick] = function() e:play('still', {fade = 1}) end end";
    let rows = weights(6, script);
    let left = |ticks: &[f64]| ticks.iter().map(|ticks| 1.0 - ticks / 60.0).product::<f64>();
    assert_near(&rows[6], &[left(&[3.0, 3.0, 3.0, 2.0, 1.0]); 2], 1e-6);
}

#[test]
fn a_layer_changes_only_the_morphs_that_it_keys() {
    let layered =
        |options: &str| weights(30, &format!("e.anim = 'full' e:add_layer('face', {{{options}}})")).remove(30);
    assert_near(&layered("anim = 'half'"), &[0.5, 1.0], 1e-6);
    assert_near(&layered("anim = 'half', weight = 0.5, mask = {'b'}"), &[0.75, 1.0], 1e-6);
    assert_near(&layered("anim = 'half', weight = 0.5, additive = true"), &[1.25, 1.0], 1e-6);
    assert_near(&layered("anim = 'half', fade = 2"), &[0.875, 1.0], 1e-6);
    // Three quarters of the blend key nothing, and leave 0.5 and 0 as they are.
    let blended = weights(0, "e.anim = 'half' e.anim_blend = 0.25 e:add_layer('face', {anim = 'mix'})");
    assert_near(&blended[0], &[0.625, 0.25], 1e-6);
}

#[test]
fn a_curve_and_a_morph_of_one_name_are_apart() {
    let clip = with(holding(&[("wide", 0.5)]), json!({"curves": {"wide": keys(&[(0.0, 7.0)])}}));
    let model = with(block(), json!({"animations": {"both": clip}}));
    assert_eq!(
        play(model, 0, "e.anim = 'both' print(e:morph_weight('wide'), e:curve('wide'))").numbers(),
        [[0.5, 7.0]]
    );
}

#[test]
fn keys_are_borrowed_and_cut() {
    let clips = json!({
        "part": {"from": "swell", "start": 0.25, "end": 0.75, "morphs": {"tall": keys(&[(0.0, 1.0)])}},
        "ring": {"from": "swell", "start": 0.25, "end": 0.75, "seamless": true, "loop": true},
        "other": {"from": "full", "morphs": {"wide": keys(&[(0.0, 0.125)])}},
    });
    let cart = cart_of(with(block(), json!({"animations_from": ["lender"], "animations": clips})));
    let cart = cart.with_json("lender.json", block());
    let shown = |clip, time| posed(&cart, clip, time, &[])["morphs"].take();
    assert_eq!(shown("swell", "0.5"), json!({"wide": 0.5, "tall": 0.0}));
    assert_eq!(shown("part", "0.125"), json!({"wide": 0.375, "tall": 1.0}));
    assert_eq!(shown("ring", "0.5"), json!({"wide": 0.25, "tall": 0.0}));
    assert_eq!(shown("other", "0.5"), json!({"wide": 0.125, "tall": 1.0}));
}

#[test]
fn a_copy_of_a_copy_is_mirrored_and_faster() {
    let morphs = json!({"wink_l": {"size": [2, 1, 1]}, "wink_r": {"size": [1, 2, 1]}});
    let clips = json!({
        "left": {"morphs": {"wink_l": keys(&[(0.0, 0.0), (1.0, 1.0)])}},
        "fast": {"from": "right", "speed": 2},
        "right": {"from": "left", "mirror": true},
    });
    let cart = cart_of(model(json!([cube(1.0, json!({"morphs": morphs}))]), json!({"animations": clips})));
    assert_eq!(posed(&cart, "fast", "0.25", &[])["morphs"], json!({"wink_l": 0.0, "wink_r": 0.5}));
    let ring = json!({"a": {"from": "b", "speed": 2}, "b": {"from": "a", "mirror": true}});
    cart_of(with(block(), json!({"animations": ring}))).run(0).fails_with(&["animations.a.from", "animations.b.from"]);
}

#[test]
fn a_mirrored_clip_shows_the_variant_of_the_other_side() {
    let parts = ["wink_l", "wink_r"].map(|variant| cube(1.0, json!({"name": "eyes", "variant": variant})));
    let left = json!({"length": 1, "swaps": {"eyes": [{"t": 0, "variant": "wink_l"}]}});
    let model = model(json!(parts), json!({"animations": {"left": left, "right": {"from": "left", "mirror": true}}}));
    let shown = play(model, 0, "e.anim = 'right' print(e:parts()[1])");
    assert_eq!(shown.lines()[0], "eyes:wink_r");
}

#[test]
fn a_mirror_reflects_its_sources_morphs_or_has_its_own() {
    let eye = cube(1.0, json!({"position": [1, 0, 0], "morphs": {"out": {"position": [3, 0, 0]}}}));
    let width = |mirror: Value, morph: &str| {
        let parts = json!([eye, with(json!({"shape": "mirror", "axis": "x", "of": 0}), mirror)]);
        let cart = cart_of(model(parts, json!({"animations": {"on": holding(&[(morph, 1.0)])}})));
        let corners = numbers(&posed(&cart, "on", "0", &[])["aabb"]);
        [corners[0], corners[3]]
    };
    let own = json!({"morphs": {"wink": {"position": [5, 0, 0]}}});
    assert_eq!(
        [width(json!({}), "out"), width(own.clone(), "out"), width(own, "wink")],
        [[-3.5, 3.5], [-1.5, 3.5], [-5.5, 1.5]]
    );
}

#[test]
fn a_skin_shares_the_models_morphs_and_brings_its_own() {
    let morphs = json!({"wide": {"position": [4, 0, 0]}, "up": {"position": [0, 4, 0]}});
    let hat = skin(json!({"parts": [cube(1.0, json!({"bone": "b", "morphs": morphs}))]}));
    let script = "e:morph('up', 0.5) print(e:morph_weight('up')) e:add_skin('hat') print(e:morph_weight('up'))";
    let cart = staged(block(), script).with_json("hat.json", hat);
    assert_eq!(cart.run(0).numbers(), [[0.0], [0.5]]);
    assert_eq!(posed(&cart, "half", "0", &["--skins", "hat"])["aabb"][1], json!([2.5, 0.5, 0.5]));
}

#[test]
fn a_meshs_faces_may_fold_in_a_morph() {
    let folded = json!([[1, 0, 1], [-1, 0, 1], [1, 0, -1], [-1, 0, -1], [0, 0, 0]]);
    let clips = json!({"animations": {"on": holding(&[("flat", 0.5)])}});
    let cart = cart_of(model(json!([pyramid(json!({"morphs": {"flat": {"vertices": folded}}}))]), clips));
    assert_eq!(posed(&cart, "on", "0", &[])["aabb"][1], json!([1.0, 1.5, 1.0]));
}

#[test]
fn vertices_that_do_not_correspond_are_refused_with_the_reason() {
    let (ball, vase) =
        (json!({"shape": "sphere", "radius": 1}), json!({"shape": "lathe", "profile": [[0, 0], [1, 0], [1, 1]]}));
    let bevelled = cube(1.0, json!({"bevel": {"width": 0.1}}));
    let cases: [(&Value, Value, &[&str]); 11] = [
        (&ball, json!({"segments": 8}), &["parts[0].morphs.x.segments", "correspond"]),
        (&ball, json!({"material": "#f00"}), &["parts[0].morphs.x.material", "only moves vertices"]),
        (&ball, json!({"raduis": 2}), &["did you mean \"radius\""]),
        (&ball, json!({"radius": -1}), &["parts[0].morphs.x.radius"]),
        (&ball, json!({"scale": [-1, 1, 1]}), &["inside out"]),
        (&ball, json!(2), &["parts[0].morphs.x", "expected an object"]),
        (&vase, json!({"profile": [[0, 0], [1, 0]]}), &["2 points", "has 3", "correspond"]),
        (&vase, json!({"profile": [[0.5, 0], [1, 0], [1, 1]]}), &["correspond", "on the axis"]),
        (&bevelled, json!({"bevel": {"segments": 3}}), &["correspond", "bevel"]),
        (&cube(1.0, json!({})), json!({"bevel": {"width": 0.1}}), &["correspond", "bevel"]),
        (&pyramid(json!({})), json!({"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]]}), &["3 points", "has 5"]),
    ];
    for (part, morph, words) in cases {
        let part = with(part.clone(), json!({"morphs": {"x": morph}}));
        cart_of(model(json!([part]), json!({}))).run(0).fails_with(words);
    }
}

#[test]
fn too_many_morphed_triangles_are_refused_before_they_are_built() {
    let morphs: Value = (0..2000).map(|number| (number.to_string(), json!({"radius": 2}))).collect();
    let ball = json!({"shape": "sphere", "radius": 1, "segments": 64, "rings": 32, "morphs": morphs});
    cart_of(model(json!([ball]), json!({}))).run(0).fails_with(&["parts[0].morphs", "limit of 4000000"]);
}

#[test]
fn slips_are_named() {
    for call in ["e:morph('wdie', 1)", "e:morph('wdie')", "e:morph_weight('wdie')"] {
        play(block(), 0, call).fails_with(&["main.lua:1", "no morph \"wdie\"", "did you mean \"wide\""]);
    }
    play(block(), 0, "scene.spawn{}:morph('wide', 1)").fails_with(&["has no model"]);
    play(block(), 0, "e:morph('wide', 1e30)").fails_with(&["argument 2 (weight)"]);
    let unplayed = staged(block(), "function later() e:morph('wdie', 1) end");
    unplayed.console(&["check", "--strict"]).fails_with(&["NAME_MISSPELT", "did you mean \"wide\""]);

    let pop = json!({"loop": true, "morphs": {"wide": keys(&[(0.0, 0.0), (1.0, 1.0)])}});
    let issues =
        &report(with(block(), json!({"animations": {"pop": pop, "typo": holding(&[("wdie", 1.0)])}})))["issues"];
    assert_eq!(each(issues, "code"), json!(["ANIM_LOOP_POP", "ANIM_MORPH_UNKNOWN"]));
    assert_eq!(each(issues, "path"), json!(["animations.pop.morphs.wide[1]", "animations.typo.morphs.wdie"]));
    let idle = model(json!([cube(1.0, json!({"morphs": {"same": {"size": [1, 1, 1]}}}))]), json!({}));
    assert_eq!(each(&report(idle)["issues"], "code"), json!(["FIELD_UNUSED"]));
}

#[test]
fn a_file_may_key_a_morph_that_a_script_makes() {
    let cart = cart_of(with(block(), json!({"animations": {"on": holding(&[("grin", 1.0)])}})));
    cart.console(&["check", "--strict"]).fails_with(&["ANIM_MORPH_UNKNOWN"]);
    let script = "mesh.skin('face', {parts = {{shape = 'sphere', radius = 1, morphs = {grin = {radius = 2}}}}})";
    cart.with("main.lua", script).console(&["check", "--strict"]).passes();
}

#[test]
fn a_scenario_reads_a_weight() {
    let cart = cart_of(block()).with("main.lua", "scene.spawn{name = 'e', model = 'm', anim = 'swell'}");
    let run = |path: &str, value: f64| {
        let expect = json!([{"tick": 30, "entity": "e", "path": path, "value": value}]);
        cart.write("tests/a.json", json!({"veduta": "scenario/1", "ticks": 30, "expect": expect}).to_string());
        cart.console(&["scenario", "tests/a.json"])
    };
    run("morphs.wide", 0.5).passes();
    run("morphs.wide", 0.6).fails_with(&["0.5"]);
    run("morphs.wdie", 0.0).fails_with(&["did you mean \"wide\""]);
}

#[test]
fn a_morph_is_drawn_lit_and_shadowed_like_the_shape_itself() {
    // The part itself is far out of view.
    let shape = json!({"size": [2, 1, 1], "position": [0, 1.2, 0], "rotation_deg": [0, 30, 20]});
    let morphing = cube(1.0, json!({"position": [30, 0, 0], "morphs": {"here": shape}}));
    let draw = |part: Value, lua: &str| {
        let stage = "camera.set{position = {0, 3, 6}, target = {0, 0.5, 0}} scene.light = {shadows = true}
            mesh.model('floor', {parts = {{shape = 'plane', size = {9, 9}, material = '#888'}}})
            scene.spawn{model = 'floor'} local e = scene.spawn{model = 'm'}";
        cart_of(model(json!([part]), json!({}))).with("main.lua", format!("{stage} {lua}")).render(1)
    };
    let plain = draw(cube(1.0, shape), "");
    assert!(unlike_pixels(&draw(morphing.clone(), "e:morph('here', 1)"), &plain) < 200);
    assert!(unlike_pixels(&draw(morphing, ""), &plain) > 2000);
}
