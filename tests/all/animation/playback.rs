//! Playing clips, fades, riders, and changes of model under them.

use serde_json::{Value, json};

use crate::support::assert_near;
use crate::support::puppets::{picked, play, staged, walker};
use crate::support::rigs::{arm, roll};

fn clips() -> Value {
    arm(json!({
        "spin": roll(0.0, 80.0, 0.8, json!({"loop": true})),
        "lift": roll(0.0, 60.0, 1.0, json!({})),
        "flick": roll(0.0, 30.0, 0.125, json!({"next": "spin"})),
        "aside": roll(90.0, 90.0, 1.0, json!({"loop": true})),
    }))
}

#[test]
fn a_clip_starts_at_zero_in_its_tick_and_ends_on_the_tick_that_its_length_gives() {
    let script = r#"at[10] = function() e.anim = "lift" end at[20] = at[10]
        function watch() return e.anim_time, angle(e), e.anim_done and 1 or 0 end"#;
    let rows = play(clips(), 80, script).numbers();
    for (tick, want) in [
        (10, [0.0, 0.0, 0.0]),
        (40, [0.5, 30.0, 0.0]),
        (69, [59.0 / 60.0, 59.0, 0.0]),
        (70, [1.0, 60.0, 1.0]),
        (80, [1.0, 60.0, 1.0]),
    ] {
        assert_near(&rows[tick], &want, 1e-3);
    }
}

#[test]
fn next_carries_over_the_time_left_into_the_clip_and_its_fade() {
    let script = r#"e.anim = "flick" e.anim_fade = 0.1 function watch() return e.anim == "spin" and 1 or 0, e.anim_time, angle(e) end"#;
    let rows = play(clips(), 8, script).numbers();
    assert_near(&rows[7], &[0.0, 7.0 / 60.0, 28.0], 1e-3);
    assert_near(&rows[8], &[1.0, 1.0 / 120.0, 30.0 + (100.0 / 120.0 - 30.0) / 12.0], 1e-2);
}

#[test]
fn a_seek_to_the_end_still_goes_on_to_the_next_clip() {
    let lines =
        play(clips(), 1, r#"e.anim = "flick" e.anim_time = 9 function watch() return e.anim, e.anim_done end"#).lines();
    assert_eq!(lines, ["flick false", "spin false"]);
}

#[test]
fn play_overrides_an_ending_for_that_once() {
    let script = r#"e.anim_speed = 30 e:play("spin", {next = "flick"})
        at[4] = function() e:play("flick", {loop = false}) end
        at[6] = function() e:play("lift", {loop = true}) end
        at[9] = function() e:play("lift") end
        function watch() return e.anim, e.anim_done end"#;
    let lines = play(clips(), 11, script).lines();
    assert_eq!(
        [1, 2, 5, 8, 11].map(|tick| &*lines[tick]),
        ["spin false", "spin false", "flick true", "lift false", "lift true"]
    );
}

#[test]
fn backwards_is_done_at_zero_and_fades_ignore_the_speed() {
    let script = r#"e.anim = "lift" e.anim_time = 0.5 e.anim_speed = -2
        at[20] = function() e.anim_speed = 0 e:play("aside", 0.5) end
        at[60] = function() e.anim_fade = 0.1 e.anim = nil end
        function watch() return angle(e), e.anim_done and 1 or 0 end"#;
    let rows = play(clips(), 66, script).numbers();
    assert_near(&picked(&rows, &[5, 15, 20, 30, 50, 63, 66]), &[20.0, 0.0, 0.0, 30.0, 90.0, 45.0, 0.0], 0.05);
    assert_eq!([rows[14][1], rows[15][1], rows[66][1]], [0.0, 1.0, 0.0]);
}

#[test]
fn a_fade_keeps_to_its_way_round_when_its_poses_pass_half_a_turn_apart() {
    let model = arm(json!({
        "over": roll(150.0, 210.0, 1.0, json!({})),
        "wheel": roll(0.0, 720.0, 1.2, json!({"loop": true})),
        "left": roll(100.0, 100.0, 1.0, json!({})),
        "right": roll(-50.0, -110.0, 1.0, json!({})),
        "either": {"blend": [{"anim": "over", "at": 0}, {"anim": "left", "at": 1}]},
    }));
    let rising: fn(f64) -> f64 = |t| t * (150.0 + 60.0 * t);
    let parting: fn(f64) -> f64 = |t| 100.0 + t * (-150.0 - 60.0 * t);
    for (start, degrees) in [
        ("e:play('over', 1)", rising),
        ("e:play('either', 1)", rising),
        ("e:add_layer('top', {anim = 'over', fade = 1})", rising),
        ("e:play('left') e:play('right', 1)", parting),
        ("e:add_layer('top', {anim = 'left'}) e:add_layer('top', {anim = 'right', fade = 1})", parting),
        ("e:play('wheel') e.anim_fade = 1 e.anim = nil", |t| (1.0 - t) * 600.0 * t),
        ("e:add_layer('top', {anim = 'wheel'}) e:remove_layer('top', 1)", |t| (1.0 - t) * 600.0 * t),
        ("e:play('over', 1) e:play('left', 2)", |t| t * (150.0 + 60.0 * t) * (1.0 - t / 2.0) + 50.0 * t),
    ] {
        // Nothing asks for its pose until after the poses have passed.
        let script = format!("{start} function watch() return engine.tick < 35 and 0 or angle(e) end");
        let rows = play(model.clone(), 55, &script).numbers();
        for (tick, row) in rows.iter().enumerate().skip(35) {
            let want = degrees(tick as f64 / 60.0);
            assert!(((row[0] - want + 180.0).rem_euclid(360.0) - 180.0).abs() < 0.02, "{start}: {row:?} for {want}");
        }
    }
}

#[test]
fn a_scenes_clip_starts_with_no_fade_and_is_checked_where_it_is_written() {
    let scene =
        |anim| json!({"veduta": "scene/1", "entities": [{"name": "own", "model": "m", "anim": anim, "anim_fade": 2}]});
    let cart =
        staged(clips(), r#"function watch() local own = scene.find("own") return angle(own), own.anim_fade end"#);
    let cart = cart.with_json("main.json", scene("aside"));
    assert_near(&cart.run(0).numbers()[0], &[90.0, 2.0], 1e-3);
    cart.with_json("main.json", scene("asid")).run(0).fails_with(&["main.json:", "entities[0].anim", "aside", "flick"]);
}

#[test]
fn riders_are_right_at_once_to_any_depth_and_when_hidden() {
    let script = r#"e.visible = false
        local last = e
        for _ = 1, 3 do last = scene.spawn{model = "m", parent = last, bone = "arm", position = {0, -1, 0}} end
        print(last:world_position())
        e:play("aside") print(last:world_position())
        e:pose_offset("arm", 0, 0, 2) last.parent:pose("arm", 0, 0, 90) print(last:world_position())
        last.bone = nil print(last:world_position())"#;
    let rows = play(clips(), 0, script).numbers();
    assert_near(&rows.concat(), &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 2.0, 2.0, 2.0, 1.0, 2.0], 1e-4);
}

#[test]
fn a_new_model_keeps_the_clip_poses_and_riders_that_still_apply() {
    let script = r#"local function build(bones, clip)
          mesh.model("made", {bones = bones, parts = {{shape = "box", size = {1, 1, 1}}}, animations = {[clip] = {length = 2, tracks = {}}}})
        end
        build({{name = "gone"}, {name = "kept", position = {0, 1, 0}}}, "wait")
        e.model, at[30] = "made", function() build({{name = "kept", position = {0, 5, 0}}}, "wait") end
        e.anim, at[31] = "wait", function() build({{name = "kept", position = {0, 5, 0}}}, "other") end
        e:pose_offset("kept", 1, 0, 0) e:pose("gone", 9, 9, 9)
        local stays, falls = scene.spawn{parent = e, bone = "kept"}, scene.spawn{parent = e, bone = "gone"}
        function watch() return e.anim, e.anim_time > 0.49, falls.bone, stays:world_position() end"#;
    let lines = play(clips(), 31, script).lines();
    assert_eq!(lines[29..], ["wait false gone 1.0 1.0 0.0", "wait true nil 1.0 5.0 0.0", "nil false nil 1.0 5.0 0.0"]);
}

#[test]
fn characters_keep_their_own_clocks_as_others_come_and_go() {
    let script = r#"local crowd = {}
        function every()
          for _ = 1, 20 do crowd[#crowd + 1] = scene.spawn{model = "m", anim = "lift", state = {born = engine.tick}} end
          for _ = 1, 5 do table.remove(crowd, math.random(#crowd)):despawn() end
          for _, one in ipairs(crowd) do assert(math.abs(angle(one) - (engine.tick - one.state.born)) < 0.01) end
        end
        function watch() return #crowd end"#;
    assert_eq!(play(clips(), 40, script).lines()[40], "600");
}

#[test]
fn a_wrong_call_says_where_what_and_how_to_mend_it() {
    let model = walker(json!({"stand": {"length": 1, "curves": {"grip": [{"t": 0, "value": 1}]}}, "sit": {}}));
    let mistakes: &[(&str, &[&str])] = &[
        (r#"e.anim = "stnad""#, &["stnad", "stand", "sit"]),
        ("e.anim = 3", &["a string"]),
        ("e.anim_fade = -1", &["0 or more"]),
        ("e.anim_done = true", &["read only"]),
        ("e.anim_speed = 1/0", &["finite"]),
        ("e.anim_blend = {1, 2, 3}", &["list of 2"]),
        (r#"e:play("sit", {loop = true, next = "stand"})"#, &["never ends"]),
        (r#"e:play("sit", {nxet = "stand"})"#, &["nxet", "next"]),
        (r#"e:pose("haed", 1, 2, 3)"#, &["haed", "head"]),
        (r#"e:pose("head", 1)"#, &["argument 3", "a number"]),
        (r#"scene.spawn{parent = e, bone = "tail"}"#, &["no bone \"tail\""]),
        (r#"scene.spawn{}:bone_position("head")"#, &["has no model"]),
        (r#"scene.spawn{anim = "sit"}"#, &["has no model"]),
        (r#"e:curve("grap")"#, &["grap", "grip"]),
        (r#"e:reach("head", 0, 0, 0)"#, &["too short"]),
        (r#"e:reach("hand_l", 0, 0, 0, {pole = {0/0, 0, 0}})"#, &["pole", "finite"]),
        (r#"e:look_at("head", 0, 0, 0, {max_deg = -5})"#, &["max_deg"]),
        (r#"e:add_layer("top", {anim = "sit", mask = {"head", "arm"}})"#, &["mask", "no bone \"arm\""]),
        (r#"e:add_layer("top", {})"#, &["\"anim\" is missing"]),
        (r#"local top = e:add_layer("top", {anim = "sit"}) e:despawn() top.weight = 0"#, &["despawned"]),
        (r#"e.anim = "sit" e:warp_to(1, 0, 1, 0)"#, &["\"sit\"", "root_motion"]),
        (
            r#"mesh.model("n", {parts = {{shape = "box", size = {1, 1, 1}}}}) e.model = "n" e.grounded = true"#,
            &["feet"],
        ),
        (r#"mesh.animation("m", "go", {length = 1, stride = 0})"#, &["stride", "above 0"]),
        (r#"mesh.animation("m", "go", {blend = {{anim = "go", at = 0}}})"#, &["names itself"]),
    ];
    for (mistake, words) in mistakes {
        play(model.clone(), 1, &format!("\n{mistake}")).fails_with(words).says(&["main.lua:2"]);
    }
}
