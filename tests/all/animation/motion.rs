//! Events, strides, layers, IK, feet, springs and root motion, as a cart sees them.

use serde_json::{Value, json};

use crate::support::assert_near;
use crate::support::json::with;
use crate::support::puppets::{picked, play, staged, walker};
use crate::support::rigs::{arm, roll};

const EVENTS: &str = r#"function watch() return engine.tick .. ":" .. table.concat(e:anim_events(), ",") end "#;

fn fired(model: Value, ticks: u32, script: &str) -> Vec<String> {
    play(model, ticks, &format!("{EVENTS} {script}")).lines().into_iter().filter(|line| !line.ends_with(':')).collect()
}

fn marked(name: &str, more: Value) -> Value {
    let mut clip = roll(0.0, 60.0, 1.0, more);
    clip["events"] = json!([{"t": 0.5, "until": 0.75, "name": name}]);
    clip
}

#[test]
fn layers_and_a_blends_heaviest_clip_fire_events_and_a_clip_that_fades_out_does_not() {
    let model = arm(json!({
        "a": marked("a", json!({"loop": true})), "b": marked("b", json!({"loop": true})), "once": marked("once", json!({"next": "a"})),
        "mix": {"blend": [{"anim": "a", "at": 0}, {"anim": "b", "at": 1}]},
    }));
    let script = r#"e.anim, e.anim_blend = "mix", 0.4 at[40] = function() e.anim_blend = 0.6 end
        at[60] = function() e:add_layer("top", {anim = "once"}) end at[140] = function() e:play("a", 1) end"#;
    assert_eq!(fired(model, 175, script), ["30:a", "90:b,once", "120:end", "170:a"]);
}

#[test]
fn a_strides_events_come_with_the_next_tick_and_its_pose_with_this_one() {
    let model = arm(json!({"walk": marked("step", json!({"loop": true, "stride": 2}))}));
    let script = r#"e.anim = "walk" function every() e:move(0.3, 0, 0.4) end "#;
    assert_eq!(fired(model.clone(), 8, script), ["3:step", "7:step"]);
    let more = r#"at[2] = function() e:set_scale(5, 5, 5) end at[3] = function() e:teleport(9, 0, 9) end
        at[4] = function() e.anim_speed = -7 end at[5] = function() e.anim_speed = 0 end function watch() return angle(e) end"#;
    assert_near(
        &play(model, 5, &format!("{script}{more}")).numbers().concat(),
        &[0.0, 15.0, 18.0, 21.0, 18.0, 18.0],
        1e-2,
    );
}

#[test]
fn a_blend_mixes_its_clips_strides() {
    let model = arm(json!({
        "walk": roll(0.0, 40.0, 1.0, json!({"loop": true, "stride": 1})), "run": roll(0.0, 80.0, 0.5, json!({"loop": true, "stride": 3})),
        "mix": {"blend": [{"anim": "walk", "at": 1}, {"anim": "run", "at": 5}]},
    }));
    let script = r#"e.anim, e.anim_blend = "mix", 3 function every() e:move(1, 0, 0) end function watch() return angle(e), e.anim_time, e.anim_blend end"#;
    assert_near(&play(model, 1, script).numbers()[1], &[30.0, 0.375, 3.0], 0.05);
}

/// `arm` breathes through 60° in 2 s, and `leg` walks through 80° in 2 m. Half of each is in the blend at 0.5.
fn breathing_walker(more: Value) -> Value {
    let leg = json!([{"t": 0, "rotation_deg": [0, 0, 0]}, {"t": 1, "rotation_deg": [0, 0, 80]}]);
    let mut model = arm(json!({
        "idle": roll(0.0, 60.0, 2.0, json!({"loop": true, "events": [{"t": 0.5, "name": "breath"}]})),
        "walk": {"loop": true, "stride": 2, "tracks": {"leg": leg}, "events": [{"t": 0.5, "name": "step"}]},
        "move": with(json!({"blend": [{"anim": "idle", "at": 0}, {"anim": "walk", "at": 1}]}), more),
    }));
    model["bones"].as_array_mut().unwrap().push(json!({"name": "leg"}));
    model
}

#[test]
fn in_a_blend_an_idle_follows_time_while_a_walk_follows_distance() {
    let script = r#"e.anim_blend = 0.25 at[31] = function() e.anim_blend = 0.75 end
        function every() if engine.tick <= 10 then e:move(0.02, 0, 0) end end
        function watch() return angle(e), (select(3, e:bone_rotation("leg"))) end "#;
    // A quarter of the walk has a quarter of its stride, so 0.2 m is 0.4 of a cycle, unless the blend has its own.
    for (more, cycles) in [(json!({}), 0.4), (json!({"stride": 1}), 0.2)] {
        for start in [r#"e.anim = "move""#, r#"e:add_layer("all", {anim = "move"})"#] {
            let rows = play(breathing_walker(more.clone()), 60, &format!("{script}{start}")).numbers();
            let want = [0.75 * 15.0, 0.25 * 80.0 * cycles, 0.25 * 30.0, 0.75 * 80.0 * cycles];
            assert_near(&[&rows[30][..], &rows[60][..]].concat(), &want, 0.05);
        }
    }
}

#[test]
fn a_blends_heaviest_clip_fires_its_events_by_its_own_clock() {
    let script = r#"e.anim, e.anim_blend = "move", 0.1 at[40] = function() e.anim_blend = 0.8 end
        at[50] = function() e:move(0.9, 0, 0) end at[60] = function() e.anim_blend = 0.1 end"#;
    assert_eq!(fired(breathing_walker(json!({})), 155, script), ["30:breath", "51:step", "150:breath"]);
}

#[test]
fn a_layer_fades_over_to_a_new_clip_and_reads_as_done_once_removed() {
    let model = arm(json!({"low": roll(20.0, 20.0, 1.0, json!({})), "high": marked("hit", json!({}))}));
    let script = r#"top = e:add_layer("top", {anim = "low"})
        at[10] = function() e:add_layer("top", {anim = "high", fade = 0.5}) end
        function every() if top.anim_done then e:remove_layer("top", 0.5) end end
        function watch() return angle(e), top.anim_time, top.weight, e:in_event("hit") and 1 or 0 end"#;
    let rows = play(model, 110, script).numbers();
    assert_near(&picked(&rows, &[10, 25, 40, 70, 85, 100, 110]), &[20.0, 17.5, 30.0, 60.0, 30.0, 0.0, 0.0], 0.05);
    assert_near(&[&rows[40][1..], &rows[85][1..]].concat(), &[0.5, 1.0, 1.0, 0.0, 0.0, 0.0], 1e-6);
}

#[test]
fn a_hand_and_its_rider_follow_a_target_at_once_and_let_go_when_it_is_despawned() {
    let script = r#"local cart = scene.spawn{}
        local cup, ring = scene.spawn{parent = cart, position = {0.2, 1.5, 0.4}}, scene.spawn{parent = e, bone = "hand_l"}
        e:reach("hand_l", cup) print(ring:world_position())
        cart:move(0.1, 0, 0) print(ring:world_position())
        e:move(0, 0, 0.1) e:set_rotation(0, 20, 0) print(ring:world_position())
        e:set_position(0, 0, 0) e:set_rotation(0, 0, 0) cup:despawn() print(ring:world_position())"#;
    let want = [0.2, 1.5, 0.4, 0.3, 1.5, 0.4, 0.3, 1.5, 0.4, 0.2, 0.9, 0.0];
    assert_near(&play(walker(json!({})), 2, script).numbers().concat(), &want, 1e-3);
}

#[test]
fn a_hand_can_reach_for_what_the_other_hand_holds() {
    let script = r#"e:pose("arm_r", -90, 0, 0)
        local grip, ring = scene.spawn{parent = e, bone = "hand_r", position = {0.3, 0.2, 0}}, scene.spawn{parent = e, bone = "hand_l"}
        e:reach("hand_l", grip, {rotation = {0, 90, 0}}) print(ring:world_position())
        grip:move(0, 0.1, 0) print(ring:world_position())
        print(e:bone_rotation("hand_l"))"#;
    let want = [0.1, 1.5, 0.4, 0.1, 1.5, 0.3, 0.0, 90.0, 0.0];
    assert_near(&play(walker(json!({})), 2, script).numbers().concat(), &want, 1e-3);
}

#[test]
fn in_a_circle_targets_are_taken_without_ik_whoever_is_asked_first() {
    for order in ["e, other", "other, e"] {
        let script = format!(
            r#"local other = scene.spawn{{model = "m", position = {{3, 0, 1}}}}
            local function nose(who) return scene.spawn{{parent = who, bone = "head", position = {{0, 0, 1}}}} end
            local mine, theirs = nose(e), nose(other)
            e:look_at("head", theirs) other:look_at("head", mine)
            for _, who in ipairs{{{order}}} do who:bone_position("head") end
            print(mine:world_position()) print(theirs:world_position())"#
        );
        let want = [3.0 / 13f64.sqrt(), 1.6, 2.0 / 13f64.sqrt(), 2.0, 1.6, 1.0];
        assert_near(&play(walker(json!({})), 1, &script).numbers().concat(), &want, 1e-3);
    }
}

#[test]
fn thousands_can_each_look_at_the_next_ones_hat() {
    let script = r#"local first = e
        for i = 1, 5000 do
          local other = scene.spawn{model = "m", position = {i, 0, 0}}
          e:look_at("head", scene.spawn{parent = other, bone = "head"})
          e = other
        end
        e:look_at("head", scene.spawn{parent = first, bone = "head"})
        print(first:bone_rotation("head")) print(e:bone_rotation("head"))"#;
    assert_near(&play(walker(json!({})), 1, script).numbers().concat(), &[0.0, 90.0, 0.0, 0.0, -90.0, 0.0], 0.01);
}

#[test]
fn each_foot_finds_its_own_stair_and_the_hips_come_down() {
    let script = r#"scene.spawn{hitbox = {{0, -1, -1}, {1, 0.1, 1}}, tags = {"floor"}}
        local low = scene.spawn{hitbox = {{-1, -1, -1}, {0, -0.2, 1}}, tags = {"floor"}}
        e.grounded, e.ground = true, "floor"
        at[1] = function() low:move(0, 0.1, 0) end at[2] = function() e.ground = nil end
        function watch() return select(2, sole(e, "l")), select(2, sole(e, "r")), (select(2, e:bone_position("hips"))) end"#;
    assert_near(
        &play(walker(json!({})), 2, script).numbers().concat(),
        &[0.1, -0.2, 0.8, 0.1, -0.1, 0.9, 0.0, 0.0, 1.0],
        1e-3,
    );
}

#[test]
fn a_locked_foot_stays_with_the_hips_lowered_and_starts_afresh_after_a_teleport() {
    let model = walker(json!({"stand": {"length": 1, "loop": true, "curves": {"plant_l": [{"t": 0, "value": 1}]}}}));
    let script = r#"e.anim, e.foot_lock = "stand", true
        function every() if engine.tick <= 30 then e:move(0, 0, 0.01) end end at[31] = function() e:teleport(5, 0, 5) end
        function watch() return select(2, e:bone_position("hips")), sole(e, "l") end"#;
    let rows = play(model, 32, script).numbers();
    assert_near(&rows[30], &[0.1 + (0.81f64 - 0.09).sqrt(), 0.1, 0.0, 0.0], 1e-3);
    assert_near(&rows[32], &[1.0, 5.1, 0.0, 5.0], 1e-3);
}

fn lantern() -> Value {
    let mut model = arm(json!({}));
    model["bones"][0]["spring"] = json!({"tip": [0, -1, 0], "frequency": 0, "gravity": 9.81, "damping": 1});
    model
}

#[test]
fn a_query_never_changes_a_spring_and_a_pause_holds_it() {
    let script = r#"at[30] = function() engine.time_scale = 0 end at[40] = function() engine.time_scale = 1 end
        function every() if engine.tick < 10 then e:move(0.05, 0, 0) ask() end end function watch() return angle(e) end "#;
    let run = |ask: &str| play(lantern(), 60, &format!("{script} function ask() {ask} end")).numbers();
    let rows = run("");
    assert_eq!(rows, run("e:move(0, 0, 9) angle(e) e:move(0, 0, -9) angle(e)"));
    assert!(rows[9][0] < -15.0 && rows[29] == rows[39] && rows[39] != rows[41], "{rows:?}");
}

#[test]
fn a_teleport_stills_the_springs_of_all_that_is_carried() {
    let script = r#"local carrier = scene.spawn{} e.parent = carrier
        at[1] = function() carrier:move(0.5, 0, 0) end at[3] = function() carrier:teleport(70, 0, 0) end function watch() return angle(e) end"#;
    let rows = play(lantern(), 5, script).numbers();
    assert!(rows[1][0] < -10.0);
    assert_near(&picked(&rows, &[3, 4, 5]), &[0.0; 3], 1e-3);
}

fn strider() -> Value {
    let keys = json!([{"t": 0, "position": [0, 0, 0]}, {"t": 1, "position": [0, 0, 2]}]);
    walker(json!({"go": {"loop": true, "root_motion": "hips", "tracks": {"hips": keys}}}))
}

#[test]
fn root_motion_slides_along_what_it_collides_with() {
    let script = r#"scene.spawn{hitbox = {{-9, 0, 1}, {9, 3, 2}}, tags = {"wall"}}
        e:set_rotation(0, 30, 0) e.anim, e.collides = "go", "wall" function watch() return e:position() end"#;
    assert_near(&play(strider(), 120, script).numbers()[120], &[2.0, 0.0, 0.8], 0.01);
}

#[test]
fn root_motion_scales_with_the_entity_plays_backwards_and_ignores_a_seek() {
    let script = r#"e:set_scale(2, 2, 2) e.anim = "go" at[10] = function() e.anim_time = 0.9 end at[30] = function() e.anim_speed = -1 end
        function watch() return e.z end"#;
    assert_near(&picked(&play(strider(), 120, script).numbers(), &[30, 60, 120]), &[2.0, 0.0, -4.0], 1e-4);
}

#[test]
fn no_speed_scale_or_distance_gives_nan() {
    let mut model = strider();
    model["bones"][1]["spring"] = json!({"gravity": 9.81});
    model["animations"]["walk"] =
        json!({"length": 1, "loop": true, "stride": 1e-30, "curves": {"plant_l": [{"t": 0, "value": 1}]}});
    let script = r#"e.grounded, e.foot_lock = true, true
        local function wild() return ({0, 1, -1, 1e-30, 3e38, -1e20, 0.3})[math.random(7)] end
        local function three() return wild(), wild(), wild() end
        local function bone() return ({"hips", "head", "shin_l", "foot_l", "arm_r"})[math.random(5)] end
        local acts = {
          function() e:set_position(three()) end, function() e:set_scale(three()) end, function() e:set_rotation(three()) end,
          function() e:pose(bone(), three()) end, function() e:pose_offset(bone(), three()) end, function() e:pose_scale(bone(), three()) end,
          function() e:look_at(bone(), three()) end, function() e:reach("foot_l", three()) end, function() e.anim_speed = wild() end,
          function() e:play("walk", math.abs(wild())) end, function() e:play("go") e:warp_to(three()) end, function() e.anim_time = wild() end,
        }
        local rider = scene.spawn{parent = e, bone = "foot_l"}
        function every() acts[math.random(#acts)]() end
        function watch() return e.anim_time, e.x, rider:world_position(), e:bone_rotation(bone()), e:bone_position(bone(), 1, 1, 1) end"#;
    let cart = staged(model, script);
    for seed in ["1", "2", "3"] {
        let rows = cart.console(&["run", "--headless", "--ticks", "1500", "--seed", seed]).numbers();
        assert_eq!(rows.iter().position(|row| row.iter().any(|number| number.is_nan())), None, "with the seed {seed}");
    }
}

#[test]
fn a_layer_has_its_own_speed_and_ending() {
    let model =
        arm(json!({"round": roll(0.0, 60.0, 1.0, json!({"loop": true})), "once": roll(0.0, 60.0, 1.0, json!({}))}));
    let run = |options: &str, more: &str| {
        let watch = "function watch() return angle(e), layer.anim_done and 1 or 0 end";
        play(model.clone(), 40, &format!("layer = e:add_layer('top', {{{options}}}) {more} {watch}")).numbers()
    };
    let rows = run("anim = 'round', loop = false, speed = 2", "");
    assert_near(&[&rows[10][..], &rows[40]].concat(), &[20.0, 0.0, 60.0, 1.0], 0.01);
    let rows = run("anim = 'once', loop = true, speed = 4", "e.anim_speed = 0.5");
    assert_near(&rows[40], &[20.0, 0.0], 0.01);
    let rows = run("anim = 'once', speed = -1", "at[11] = function() layer.speed = 2 * layer.speed end");
    assert_near(&[&rows[0][..], &rows[21], &rows[40]].concat(), &[60.0, 0.0, 29.0, 0.0, 0.0, 1.0], 0.01);
}

#[test]
fn a_chain_turns_as_many_bones_as_it_is_told() {
    let script = r#"for chain = 1, 3 do
          e:reach("hand_l", 0.2, 1.2, 1, {chain = chain})
          print(e:bone_position("hand_l")) print(e:bone_position("arm_l"))
        end"#;
    let rows = play(walker(json!({})), 0, script).numbers();
    assert_near(&rows[..2].concat(), &[0.2, 1.2, 0.3, 0.2, 1.5, 0.0], 1e-3);
    let far = 0.6 / 1.09f64.sqrt();
    assert_near(&rows[2..4].concat(), &[0.2, 1.5 - 0.3 * far, far, 0.2, 1.5, 0.0], 1e-3);
    assert_near(&rows[4], &[0.2, 1.2, 1.0], 1e-3);
    play(walker(json!({})), 0, r#"e:reach("hand_l", 0, 0, 0, {chain = 4})"#).fails_with(&["too short", "3 at most"]);
}
