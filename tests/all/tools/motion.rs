//! The invariants `no_skating` and `no_popping`.

use serde_json::{Value, json};

use crate::support::puppets::{staged, walker};
use crate::support::rigs::{arm, roll};
use crate::support::{Cart, Ran};

/// Its legs are 0.9 m long, so a planted sole may go 0.09 m.
fn stander(script: &str) -> Cart {
    let held = |value| json!({ "loop": true, "length": 1, "curves": { "plant_r": [{ "t": 0, "value": value }] } });
    let model = walker(json!({ "stand": held(1), "skid": held(0) }));
    staged(model, &format!("e:despawn() e = scene.spawn{{name = 'ann', model = 'm', anim = 'stand'}} {script}"))
}

fn check(cart: Cart, invariant: &str) -> Ran {
    cart.plays(60, json!({ "invariants": [invariant] }), &[])
}

#[test]
fn a_planted_sole_may_go_a_tenth_of_its_leg() {
    let sliding = "function every() if engine.tick > 10 then e:move(0.02, 0, 0) end end";
    check(stander(sliding), "no_skating").fails_with(&["tick 15:", "\"ann\"", "\"foot_r\"", "\"stand\"", "0.1 m"]);
    check(stander("function every() e:move(0.001, 0, 0) end"), "no_skating").passes();
    check(stander(&format!("{sliding} e:set_scale(20, 20, 20)")), "no_skating").passes();
}

#[test]
fn a_sole_that_is_lifted_hidden_or_teleported_does_not_skate() {
    for excuse in ["e.anim = 'skid'", "e.visible = false", "every = function() e:teleport(e.x + 0.05, 0, 0) end"] {
        let script = format!("at[9] = function() every = function() e:move(0.05, 0, 0) end {excuse} end");
        check(stander(&script), "no_skating").passes();
    }
}

#[test]
fn the_step_after_a_pause_is_no_pop() {
    let steps = "local x = 0 function every()
        if engine.tick < 10 or engine.tick == 16 then x = x + 0.2 end
        e:pose_offset('hips', x, 0, 0)
      end";
    check(stander(steps), "no_popping").fails_with(&["tick 16"]);
    let pause = "at[10] = function() engine.time_scale = 0 end at[15] = function() engine.time_scale = 1 end";
    check(stander(&format!("{steps} {pause}")), "no_popping").passes();
}

#[test]
fn the_start_of_slow_motion_is_no_pop() {
    let script = "function every() e:pose_offset('hips', 12 * engine.time, 0, 0) end
        at[10] = function() engine.time_scale = 0.1 end";
    check(stander(script), "no_popping").passes();
}

#[test]
fn a_sole_is_measured_on_the_deck_under_it() {
    let deck = "local deck = scene.spawn{hitbox = {{-9, -1, -9}, {9, 0, 9}}} function every() deck:move(0.05, 0, 0)";
    check(stander(&format!("{deck} e:move(0.05, 0, 0) end")), "no_skating").passes();
    check(stander(&format!("{deck} end")), "no_skating").fails_with(&["foot_r"]);
}

#[test]
fn feet_with_no_curves_are_planted_at_the_entitys_height() {
    check(staged(walker(json!({})), "function every() e:move(0, 0, 0.02) end"), "no_skating").fails_with(&["foot_l"]);
    let lifted = "e:pose_offset('hips', 0, 0.2, 0) function every() e:move(0, 0, 0.02) end";
    check(staged(walker(json!({})), lifted), "no_skating").fails_with(&["checked nothing"]);
}

/// The middle of the arm is 0.5 m from its joint.
fn swinger(script: &str) -> Cart {
    let held = |degrees| roll(degrees, degrees, 1.0, json!({ "loop": true }));
    let clips: Value = json!({ "down": held(0.0), "up": held(60.0), "swing": roll(0.0, 120.0, 0.05, json!({})) });
    staged(arm(clips), &format!("e.anim = 'down' {script}"))
}

#[test]
fn a_cut_between_clips_pops_and_a_fade_or_a_fast_swing_does_not() {
    let cut = swinger("at[20] = function() e.anim = 'up' end");
    check(cut, "no_popping").fails_with(&["\"arm\"", "0.5 m in tick 20", "\"down\"", "\"up\"", "fade"]);
    let smooth = [
        "e:play('up', 0.1)",
        "e:play('swing')",
        "e:play('swing') at[21] = function() engine.freeze(0.1) end",
        "e.anim = 'up' e:teleport(1, 0, 0)",
        "e:set_position(9, 0, 0) e:set_rotation(0, 180, 0)",
    ];
    for change in smooth {
        check(swinger(&format!("at[20] = function() {change} end")), "no_popping").passes();
    }
    check(Cart::new(""), "no_popping").fails_with(&["checked nothing"]);
}

#[test]
fn a_carts_own_invariant_of_either_name_wins_even_if_it_comes_late() {
    let own = |holds| {
        format!(
            "at[20] = function() e.anim = 'up' end at[40] = function() invariant('no_popping', function() return {holds} end) end"
        )
    };
    check(swinger(&own(true)), "no_popping").passes();
    check(swinger(&own(false)), "no_popping").fails_with(&["tick 40:", "returned false"]);
}

#[test]
fn the_fuzzer_finds_a_pop_and_writes_a_scenario_that_shows_it() {
    let cart = swinger("function every() if input.pressed('x') then e.anim = 'up' end end");
    cart.console(&["fuzz", "--runs", "9", "--invariant", "no_popping"]).fails_with(&["\"arm\"", "jumped"]);
    cart.console(&["scenario", "out/fuzz.scenario.json"]).fails_with(&["no_popping is broken"]);
    cart.console(&["fuzz", "--runs", "1", "--invariant", "no_skating"]).exits(2).says(&["planted foot"]);
}
