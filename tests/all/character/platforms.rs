//! Characters on solids that move.

use serde_json::json;

use super::{highest, last, rows};
use crate::support::assert_near;
use crate::support::puppets::{play, walker};

const DECK: &str = "floor:despawn() deck = solid({-3, -1, -3}, {3, 0, 3}) e:teleport(2, 0, 0)";

#[test]
fn a_deck_that_slides_rises_sinks_and_turns_carries_it_whichever_moves_first() {
    for order in ["move() hero:update()", "hero:update() move()"] {
        for (setup, rise) in [("", 3.0), ("", -9.0), ("e.parent = deck", 3.0)] {
            let script = format!(
                "{DECK} {setup} local function move()
                  local t = math.max(0, engine.tick - 1)
                  deck:set_position(t / 10, t / 60 * {rise}, 0) deck:set_rotation(0, t * 1.5, 0)
                end
                function every() {order} end
                function watch()
                  local yaw = select(2, e:rotation()) + (e.parent and select(2, deck:rotation()) or 0)
                  return bit(not hero.grounded), hero.speed, yaw, e:world_position()
                end"
            );
            let rows = rows(61, &script);
            assert_near(&[highest(&rows, 0), highest(&rows, 1)], &[0.0; 2], 1e-6);
            assert_near(&rows[61][2..], &[90.0, 6.0, rise, -2.0], 1e-3);
        }
    }
}

#[test]
fn a_jump_on_a_moving_deck_lands_where_it_began() {
    let script = format!(
        "{DECK} at[10] = function() hero:jump() end function every() deck:move(0.1, 0.03, 0) hero:update() end
        function watch() return e.x - deck.x, e.y - deck.y end"
    );
    let rows = rows(90, &script);
    assert_near(&[highest(&rows, 1), rows[90][0], rows[90][1]], &[1.2, rows[5][0], 0.0], 0.035);
}

#[test]
fn it_leans_on_a_moving_decks_rail_without_a_tremor() {
    let script = format!(
        "{DECK} solid({{-3, 0, -3}}, {{-2.9, 1, 3}}).parent = deck
        function every() deck:move(0.2, 0, 0) hero:update(-1, 0) end function watch() return e.x - deck.x end"
    );
    assert_near(&rows(120, &script)[90..].concat(), &[-2.6; 31], 1e-4);
}

#[test]
fn a_wall_sweeps_it_off_a_deck() {
    let script =
        format!("{DECK} solid({{4, -9, -9}}, {{4.02, 3, 9}}) function every() deck:move(0.25, 0, 0) hero:update() end");
    let rows = rows(60, &script);
    assert!(highest(&rows, 0) < 3.701 && rows[60][1] < -1.0, "{:?}", rows[60]);
}

#[test]
fn a_deck_that_is_teleported_or_despawned_drops_it() {
    for change in ["deck:teleport(0, -0.9, 0.5)", "deck:despawn()", "deck.x = 20"] {
        let fallen = last(16, &format!("{DECK} at[5] = function() {change} end"));
        assert_near(&fallen, &[2.0, -9.81 * 0.2 * 0.2 / 2.0, 0.0], 1e-6);
    }
}

#[test]
fn a_press_or_a_lift_under_a_ceiling_crushes_it_for_as_long_as_it_squeezes() {
    for mover in ["press:set_position(0, -gap, 0)", "floor:set_position(0, gap, 0)"] {
        let script = format!(
            "press = solid({{-2, 2, -2}}, {{2, 3, 2}})
            function every() local gap = (50 - math.abs(engine.tick - 50)) / 50 {mover} hero:update() end
            function watch() return bit(hero.crushed) end"
        );
        let rows = rows(100, &script);
        assert_eq!([9, 25, 50, 75, 91].map(|tick| rows[tick][0]), [0.0, 1.0, 1.0, 1.0, 0.0], "{mover}");
    }
}

#[test]
fn its_feet_hold_and_its_strides_stand_still_on_a_deck() {
    let planted = json!({"plant_l": [{"t": 0, "value": 1}]});
    let model = walker(json!({"walk": {"length": 1, "loop": true, "stride": 2, "curves": planted}}));
    let script = r#"local deck = scene.spawn{hitbox = {{-3, -1, -3}, {3, 0, 3}}, tags = {"solid"}}
        e.z, e.anim, e.foot_lock = 2, "walk", true
        local hero = require("character").new(e)
        function every()
          hero:update()
          if engine.tick > 1 then deck:move(0.1, 0.01, 0) deck:set_rotation(0, 3 * (engine.tick - 1), 0) end
        end
        function watch() return e.anim_time, sole(e, "l") end"#;
    assert_near(&play(model, 31, script).numbers()[31], &[0.0, 5.0, 0.3, -0.1], 1e-3);
}

#[test]
fn its_foot_locks_let_go_in_the_air_and_take_hold_where_it_lands() {
    let model = walker(json!({"stand": {"length": 1, "loop": true, "curves": {"plant_l": [{"t": 0, "value": 1}]}}}));
    let script = r#"scene.spawn{hitbox = {{-9, -1, -9}, {9, 0, 9}}, tags = {"solid"}}
        e.anim, e.foot_lock = "stand", true
        local hero = require("character").new(e, {friction = 1000})
        function every()
          if engine.tick == 5 then hero:knock(3, 3, 0) end
          if engine.tick > 60 then e:move(0.01, 0, 0) end
          hero:update()
        end
        function watch() local x, y = sole(e, "l") return x - e.x, y - e.y end"#;
    let rows = play(model, 70, script).numbers();
    assert_near(&rows[15], &[0.1, 0.0], 1e-3);
    assert_near(&[rows[70][0] - rows[60][0]], &[-0.1], 1e-3);
}

#[test]
fn hips_that_a_lock_has_lowered_come_up_by_two_legs_a_second() {
    let model = walker(json!({"stand": {"length": 1, "loop": true, "curves": {"plant_l": [{"t": 0, "value": 1}]}}}));
    let script = r#"e.anim, e.foot_lock = "stand", true
        function every()
          if engine.tick > 2 and engine.tick < 20 then e:move(0, 0, 0.05) end
          if engine.tick == 21 then e.anim = nil end
        end
        function watch() return (select(2, e:bone_position("hips"))) end"#;
    let rows = play(model, 30, script).numbers();
    // The leg is 0.9 m long, and the hips come down by a fifth of that.
    assert_near(&[20, 21, 23, 30].map(|tick| rows[tick][0]), &[0.82, 0.85, 0.91, 1.0], 1e-3);
}

#[test]
fn a_lock_that_is_left_far_behind_lets_go_from_within_reach() {
    let model = walker(json!({"stand": {"length": 1, "loop": true, "curves": {"plant_l": [{"t": 0, "value": 1}]}}}));
    let script = r#"e.anim, e.foot_lock = "stand", true
        function every()
          if engine.tick > 2 and engine.tick < 20 then e:move(0, 0, 0.3) end
          if engine.tick == 20 then e:play(nil, 0.5) end
        end
        function watch() return e.z - select(3, sole(e, "l")) end"#;
    // Halfway through the fade, it is half of 0.8 legs of 0.9 m behind.
    assert_near(&play(model, 35, script).numbers()[35], &[0.36], 0.01);
}

#[test]
fn a_lock_whose_curve_rises_again_lets_go_in_step_with_the_next_fall() {
    let keys = [(0.2, 1.0), (0.3, 0.25), (0.4, 0.75), (0.6, 0.0)].map(|(t, value)| json!({"t": t, "value": value}));
    let model = walker(json!({"stand": {"length": 1, "curves": {"plant_l": keys}}}));
    let script = r#"e.anim, e.foot_lock = "stand", true
        function every() if engine.tick > 2 and engine.tick <= 6 then e:move(0, 0, 0.1) end end
        function watch() return e.z - select(3, sole(e, "l")) end"#;
    let rows = play(model, 37, script).numbers();
    // The lock is 0.4 m behind. It keeps a quarter through the rise, and half of that halfway down.
    assert_near(&[24, 30, 37].map(|tick| rows[tick][0]), &[0.1, 0.05, 0.0], 0.005);
}
