//! The `character` and `follow` modules, against school physics.

mod following;
mod meeting;
mod platforms;
mod pushing;
mod weight;

use serde_json::json;

use crate::support::puppets::{play, walker};
use crate::support::{Cart, assert_near};

/// `at[tick]` runs before `every`, which by default updates `hero` with `wish`. `watch` is printed as each tick ends.
const STAGE: &str = r#"local character = require("character")
    function solid(min, max) return scene.spawn{hitbox = {min, max}, tags = {"solid"}} end
    function person(x, y, z, options)
      return character.new(scene.spawn{hitbox = {{-0.3, 0, -0.3}, {0.3, 1.8, 0.3}}, position = {x, y, z}}, options)
    end
    function bit(flag) return flag and 1 or 0 end
    floor = solid({-50, -1, -50}, {50, 0, 50}) hero = person(0, 0, 0) e, at, wish = hero.entity, {}, {0, 0}
    function every() hero:update(wish[1], wish[2]) end
    function watch() return e:position() end
    function game.update() if at[engine.tick] then at[engine.tick]() end every() end
    function game.late_update() print(watch()) end "#;

fn cart(script: &str) -> Cart {
    Cart::new(&format!("{}\n{script}", STAGE.replace('\n', " ")))
}

/// What `watch` gave on each tick, from 0.
fn rows(ticks: u32, script: &str) -> Vec<Vec<f64>> {
    cart(script).run(ticks).numbers()
}

fn last(ticks: u32, script: &str) -> Vec<f64> {
    rows(ticks, script).pop().unwrap()
}

fn highest(rows: &[Vec<f64>], column: usize) -> f64 {
    rows.iter().map(|row| row[column]).fold(f64::MIN, f64::max)
}

#[test]
fn it_gathers_speed_turns_and_brakes() {
    let script = "wish = {30, 0} at[31] = function() wish = {0, 0} end
        function watch() return hero.speed, (select(2, e:rotation())), e.x end";
    let rows = rows(60, script);
    assert_near(&[rows[4][0], rows[4][1], rows[30][0], rows[30][1]], &[2.0, 48.0, 4.0, 90.0], 1e-6);
    // Braking makes up for the start.
    assert_near(&rows[60], &[0.0, 90.0, 2.0], 1e-6);
}

#[test]
fn a_jump_has_its_height_whatever_the_gravity_and_the_clock() {
    for (setup, height) in [
        ("", 1.2),
        ("hero:set{jump = 0.4, gravity = 3}", 0.4),
        ("scene.gravity = {0, -25, 0}", 1.2),
        ("engine.time_scale = 0.4", 1.2),
        ("engine.time_scale = 2", 1.2),
        ("at[5] = function() assert(hero:jump(2)) end", 2.0),
    ] {
        let rows = rows(170, &format!("at[5] = function() assert(hero:jump()) end {setup}"));
        assert_near(&[highest(&rows, 1), rows[170][1]], &[height, 0.0], 2e-3);
    }
}

#[test]
fn a_jump_counts_just_after_a_ledge_and_just_before_a_landing() {
    let counted = "jumps, air = 0, 0 function watch() jumps = jumps + bit(hero.jumped) return jumps end";
    for (late, jumps) in [(5, 1.0), (10, 0.0)] {
        let script = format!(
            "{counted} e.x = 49.5 function every() hero:update(1, 0) air = air + bit(not hero.grounded)
              if air == {late} or air == {late} + 2 then hero:jump() end end"
        );
        assert_eq!(last(60, &script), [jumps], "{late} ticks late");
    }
    // A fall of 1.2 m takes 30 ticks.
    for (tick, jumps) in [(26, 1.0), (20, 0.0)] {
        let script = format!("{counted} e:teleport(0, 1.2, 0) at[{tick}] = function() assert(not hero:jump()) end");
        assert_eq!(last(60, &script), [jumps], "on tick {tick}");
    }
}

#[test]
fn a_ceiling_ends_a_jump() {
    let rows = rows(25, "solid({-1, 2, -1}, {1, 3, 1}) hero:jump()");
    assert_near(&[highest(&rows, 1), rows[25][1]], &[0.2, 0.0], 1e-4);
}

#[test]
fn it_keeps_its_speed_and_the_ground_over_stairs_and_slopes() {
    let script = "for i = 1, 4 do solid({i / 2, 0, -1}, {6 - i / 2, i / 4, 1}) end
        local hill = solid({-2, -2, -1}, {2, 2, 1}) hill:set_position(10, -2, 0) hill:set_rotation(0, 0, 45)
        hero:set{acceleration = 1000} wish = {1, 0}
        function watch() return e.x, e.y, bit(not hero.grounded) end";
    let rows = rows(195, script);
    assert_near(&[rows[45][1], rows[150][1], highest(&rows, 2)], &[1.0, 8f64.sqrt() - 2.0, 0.0], 1e-3);
    assert_near(&rows[195], &[13.0, 0.0, 0.0], 0.02);
}

#[test]
fn a_wall_or_a_steep_slope_stops_it() {
    let watch = "wish = {1, 0} function watch() return e.x, e.y, hero.speed end";
    assert_near(&last(60, &format!("{watch} solid({{2, 0, -1}}, {{3, 0.4, 1}})")), &[1.7, 0.0, 0.0], 1e-4);
    let slope = "local hill = solid({0, -1, -1}, {9, 0, 1}) hill.x = 2 hill:set_rotation(0, 0, 60)";
    assert_near(&last(60, &format!("{watch} {slope}")), &[2.0 - 0.3 / 3f64.sqrt(), 0.0, 0.0], 1e-4);
}

#[test]
fn it_walks_over_rough_ground_and_along_walls_where_slide_does() {
    let script = r#"local parts = {}
        for i = 1, 60 do
          parts[i] = {shape = "box", size = {3, 1, 3}, position = {math.random() * 16 - 8, -0.6, math.random() * 16 - 8},
            rotation_deg = {math.random(-14, 14), math.random(360), math.random(-14, 14)}}
        end
        mesh.model("rubble", {parts = parts})
        scene.spawn{model = "rubble", collider = "mesh", tags = {"solid"}}
        for i = 1, 12 do
          local wall = solid({-0.7, -1, -0.2}, {0.7, i / 6, 0.2})
          wall:set_position(4.5 * math.sin(i), 0, 4.5 - 4.5 * math.cos(i)) wall:set_rotation(0, 30 - math.deg(i), 0)
        end
        e:teleport(0, 1, 0) hero:set{acceleration = 1000, speed = 3}
        local twin, worst = scene.spawn{hitbox = e.hitbox}, 0
        function every()
          local x, z, stood = math.cos(engine.tick / 90), math.sin(engine.tick / 90), hero.grounded
          twin:set_position(e:position())
          hero:update(x, z)
          twin:slide(x / 20, -9.81 / 7200, z / 20, "solid")
          if stood then worst = math.max(worst, math.abs(e.x - twin.x), math.abs(e.y - twin.y), math.abs(e.z - twin.z)) end
        end
        function watch() return worst end"#;
    assert_near(&last(600, script), &[0.0], 0.01);
}

#[test]
fn a_knock_slides_it_as_far_as_friction_allows_or_throws_it() {
    assert_near(&last(60, "hero:knock(6, 0, 0)"), &[36.0 / 30.0, 0.0, 0.0], 1e-6);
    let rows = rows(120, "hero:knock{0, 4.905, 3}");
    assert_near(&[highest(&rows, 1), rows[120][2]], &[4.905 / 4.0, 3.0 + 9.0 / 30.0], 0.06);
}

#[test]
fn a_pause_and_a_hit_stop_only_delay_it() {
    let run = "wish = {1, 0} at[2] = function() hero:jump() end";
    let stops = "at[10] = function() engine.freeze(0.1) end
        at[20] = function() engine.time_scale = 0 end at[24] = function() engine.time_scale = 1 end";
    assert_eq!(last(50, &format!("{run} {stops}")), last(40, run));
}

#[test]
fn a_teleport_stops_it_and_a_despawn_ends_it() {
    let script = "hero:knock(9, 9, 0) at[5] = function() e:teleport(7, 0, 7) end";
    assert_near(&last(10, script), &[7.0, 0.0, 7.0], 1e-9);
    let script = "wish = {1, 0} at[5] = function() e:despawn() hero:knock(1, 1, 1) assert(not hero:jump()) end
        function watch() return hero.speed end";
    assert_eq!(last(10, script), [0.0]);
}

#[test]
fn it_sets_the_parameters_that_its_machine_uses() {
    let mut model = walker(json!({"still": {"length": 1, "loop": true}}));
    let state = |to: &[(&str, &str)]| json!({"anim": "still", "to": to.iter().map(|(state, test)| json!({"state": state, "if": test})).collect::<Vec<_>>()});
    model["machine"] = json!({"start": "idle", "states": {
        "idle": state(&[("air", "not grounded"), ("run", "speed > 3")]),
        "run": state(&[("air", "not grounded")]),
        "air": state(&[("idle", "grounded")])}});
    let script = r#"scene.spawn{hitbox = {{-50, -1, -50}, {50, 0, 50}}, tags = {"solid"}}
        local hero = require("character").new(e)
        at[20] = function() hero:jump() end
        function every() hero:update(engine.tick < 20 and 1 or 0, 0) end function watch() return e.anim_state end"#;
    let mut states = play(model, 100, script).lines();
    states.dedup();
    assert_eq!(states, ["idle", "run", "air", "idle"]);
}

#[test]
fn a_humanoid_with_no_hitbox_is_not_as_wide_as_what_it_holds() {
    let mut model = walker(json!({}));
    model["parts"][0]["size"] = json!([2, 1.8, 2]);
    let script = "local it = require('character').new(e):get() print(it.radius, it.height)";
    assert_near(&play(model, 0, script).numbers()[0], &[0.45, 1.8], 1e-6);
}

#[test]
fn a_clips_lunge_moves_it_until_someone_is_in_the_way() {
    let keys = json!([{"t": 0, "position": [0, 0, 0]}, {"t": 0.5, "position": [0, 0, 2]}]);
    let model = walker(json!({"lunge": {"root_motion": "hips", "tracks": {"hips": keys}}}));
    for (z, reached) in [(9.0, 2.0), (1.5, 1.1)] {
        let script = format!(
            r#"scene.spawn{{hitbox = {{{{-50, -1, -50}}, {{50, 0, 50}}}}, tags = {{"solid"}}}}
            local new = require("character").new
            local hero, foe = new(e), new(scene.spawn{{model = "m", position = {{0, 0, {z}}}}})
            e:play("lunge") function every() hero:update() end function watch() return e.z, e.y, hero.speed end"#
        );
        assert_near(&play(model.clone(), 40, &script).numbers()[40], &[reached, 0.0, 0.0], 1e-4);
    }
}

#[test]
fn a_ragdoll_is_left_alone_and_gets_up_without_the_blow_that_felled_it() {
    let script = r#"scene.spawn{hitbox = {{-50, -1, -50}, {50, 0, 50}}, tags = {"solid"}}
        local hero = require("character").new(e)
        at[5] = function() hero:knock(9, 3, 0) e:ragdoll{} end at[150] = function() e:ragdoll(false, 0.2) end
        function every() hero:update(e.ragdolled and 1 or 0, 0) end function watch() return e:position() end"#;
    let rows = play(walker(json!({})), 190, script).numbers();
    assert_near(&rows[190], &[rows[150][0], 0.0, rows[150][2]], 1e-3);
    assert!(rows[190][0].abs() < 1.5, "{:?}", rows[190]);
}

#[test]
fn a_mistake_is_reported_at_the_carts_line() {
    for (call, word) in [
        ("character.new()", "an entity"),
        ("character.new(scene.spawn{})", "hitbox"),
        ("character.new(scene.spawn{hitbox = e.hitbox, body = {}})", "`body`"),
        ("character.new(e, {sped = 1})", "\"speed\""),
        ("character.new(e, {jump = -1})", "jump"),
        ("hero.update(1, 0)", "colon"),
        ("hero:update(1)", "(z)"),
        ("hero:update(0/0, 0)", "finite"),
        ("hero:jump('high')", "height"),
        ("hero:knock(1, 2)", "(z)"),
        ("hero:set{max_slope = 91}", "max_slope"),
        ("require('follow').new(hero)", "entity"),
        ("require('follow').new(e, {distnce = 1})", "distance"),
        ("require('follow').new(e).update(1, 0)", "colon"),
        ("require('follow').new(e):relative(0/0, 0)", "NaN"),
        ("local eye = require('follow').new(e) eye.distance = nil eye:update()", "distance"),
    ] {
        cart(call).run(0).fails_with(&["main.lua:2", word]);
    }
}
