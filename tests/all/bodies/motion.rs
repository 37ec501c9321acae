use serde_json::json;

use super::{finishes, play, scripted};

#[test]
fn it_falls_as_half_g_t_squared_at_any_tick_rate_and_time_scale() {
    for (rate, scale) in [(60, 1.0), (1, 1.0), (20, 1.0), (240, 1.0), (60, 0.25), (60, 6.0)] {
        let script = format!(
            "engine.time_scale = {scale} local e = crate{{position = {{0, 10, 0}}}} wait({})
            near({{e.y, select(2, e:velocity())}}, {{10 - G / 2, -G}}, 0.03)",
            f64::from(rate) / scale
        );
        finishes(&scripted(&script).with_json("cart.json", json!({"veduta": "cart/1", "tick_rate": rate})));
    }
}

#[test]
fn loading_a_pause_and_a_freeze_take_no_step() {
    play(
        "local e = crate() e:set_velocity(6, 0, 0) near({e:position()}, {0, 0, 0}, 0)
        engine.time_scale = 0 wait(5) near(e.x, 0, 0)
        engine.time_scale = 1 engine.freeze(0.5) wait(30) near(e.x, 0, 0)
        wait(10) near(e.x, 1, 1e-4)",
    );
}

#[test]
fn a_stack_stands_and_sleeps_and_falls_when_its_floor_goes() {
    play(
        "local ground, top = floor() for i = 1, 6 do top = crate{position = {0, i - 0.5, 0}} end
        wait(120) near({top:position()}, {0, 5.5, 0}, 0.02) assert(top.asleep and not ground.asleep)
        ground:despawn() wait(60) near(top.y, 5.5 - G / 2, 0.1)",
    );
}

#[test]
fn slow_motion_does_not_throw_a_stack_up() {
    play(
        "floor() local top for i = 1, 6 do top = crate{position = {0, i - 0.5, 0}} end
        wait(20) engine.time_scale = 0.02 wait(20, function() near(select(2, top:velocity()), 0, 0.05) end)",
    );
}

#[test]
fn a_collision_keeps_momentum_and_with_full_bounce_energy() {
    play(
        "scene.gravity = {0, 0, 0}
        local a, b = ball(0.5, {body = {mass = 2, bounce = 1}}), ball(0.5, {position = {2, 0, 0}, body = {mass = 6}})
        a:impulse(8, 0, 0) near(a:velocity(), 4, 1e-5)
        wait(40) near({(a:velocity()), (b:velocity())}, {-2, 2}, 0.02)",
    );
}

#[test]
fn crates_that_meet_face_to_face_go_on_together() {
    for gap in [1.0, 1.03, 1.05] {
        play(&format!(
            "scene.gravity = {{0, 0, 0}}
            local a, b = crate{{body = {{mass = 2}}}}, crate{{position = {{1 + {gap}, 0, 0}}, body = {{mass = 6}}}}
            a:impulse(8, 0, 0) wait(60) near({{(a:velocity()), (b:velocity())}}, {{1, 1}}, 0.02) near({{a:spin()}}, {{0, 0, 0}}, 1)"
        ));
    }
}

#[test]
fn a_ball_rebounds_to_its_bounce_squared() {
    play(
        "floor() local e, top = ball(0.25, {position = {0, 4.25, 0}, body = {bounce = 0.5}}), 0
        wait(60) wait(60, function() top = math.max(top, e.y - 0.25) end) near(top, 1, 0.1)",
    );
}

#[test]
fn friction_stops_it_after_v_squared_over_2_mu_g_and_drag_decays_its_speed() {
    play(
        "floor() local e = crate{position = {0, 0.5, 0}, body = {friction = 0.2}}
        local slowed = crate{position = {0, 50, 0}, body = {drag = 0.5}}
        e:set_velocity(4, 0, 0) slowed:set_velocity(4, 0, 0)
        wait(120) near(slowed:velocity(), 4 / math.exp(1), 0.02)
        wait(60) near(e.x, 16 / (2 * 0.2 * G), 0.05)",
    );
}

#[test]
fn a_ball_rolls_down_a_slope_at_five_sevenths_and_a_crate_holds() {
    play(
        "floor{rotation = {0, 0, 20}} local sin, cos = math.sin(math.rad(20)), math.cos(math.rad(20))
        local e, marble = ball(0.3, {position = {-0.3 * sin, 0.3 * cos, 0}}), ball(0.05, {position = {-0.05 * sin, 0.05 * cos, 9}})
        local held = crate{position = {-0.5 * sin, 0.5 * cos, 5}, rotation = {0, 0, 20}}
        wait(120) near(-e:velocity() / cos, 5 / 7 * G * sin * 2, 0.05) near(held.x, -0.5 * sin, 0.01)
        near(marble:velocity(), e:velocity(), 0.25)",
    );
}

#[test]
fn an_impulse_off_centre_spins_it_about_the_middle_of_its_box() {
    // A cube's moment is m / 6, so 1 N s at half a metre gives 3 radians a second.
    play(
        "scene.gravity = {0, 0, 0} local e = crate{hitbox = {{-0.5, 0, -0.5}, {0.5, 1, 0.5}}}
        e:impulse(1, 0, 0, 0, 1, 0) near({e:spin()}, {0, 0, -math.deg(3)}, 0.01) near({e:velocity()}, {1, 0, 0}, 1e-5)",
    );
}

#[test]
fn its_angles_count_on_and_what_it_carries_never_jumps() {
    play(
        "scene.gravity = {0, 0, 0} local e = crate() local rider = scene.spawn{parent = e, position = {0, 1, 0}}
        e:set_spin(180, 0, 0)
        wait(240, function(i)
          local angle = math.rad(3 * (i - 1))
          near({rider:world_position()}, {0, math.cos(angle), math.sin(angle)}, 2e-3)
        end)
        near({e:rotation()}, {720, 0, 0}, 0.1)",
    );
}

#[test]
fn with_no_gravity_a_slow_drift_goes_on_and_new_gravity_wakes_a_sleeper() {
    play(
        "scene.gravity = {0, 0, 0} local e, still = crate(), crate{position = {0, 0, 9}} e:set_velocity(0.02, 0, 0)
        wait(300) near(e.x, 0.1, 1e-3) assert(still.asleep)
        scene.gravity = {2, 0, 0} wait(60) near(still.x, 1, 0.02) near(scene.gravity, {2, 0, 0}, 0)",
    );
}

#[test]
fn nothing_fast_passes_through_a_thin_wall_of_any_kind() {
    play(
        r#"scene.gravity = {0, 0, 0}
        mesh.model("sheet", {parts = {{shape = "box", size = {0.01, 4, 4}}}})
        local walls, shots = {}, {}
        for i, fields in ipairs{{tags = {"solid"}}, {tags = {"solid"}}, {tags = {"solid"}, collider = "mesh"}, {body = {mass = 1e4}}} do
          walls[i] = spawn(fields, {model = "sheet", position = {5, 0, 10 * i}})
          shots[#shots + 1] = ball(0.02, {position = {0, 0, 10 * i}})
          shots[#shots + 1] = crate{position = {0, 1, 10 * i}, scale = 0.1}
        end
        wait(3, function() walls[2]:move(0, 0.01, 0) end)
        for _, shot in ipairs(shots) do shot:set_velocity(900, 0, 0) end
        wait(8, function() walls[2]:move(0, 0.01, 0) end)
        for i, shot in ipairs(shots) do assert(shot.x < walls[(i + 1) // 2].x, i) end"#,
    );
}

#[test]
fn two_fast_bodies_meet_wherever_in_a_step_their_paths_cross() {
    play(
        "scene.gravity = {0, 0, 0}
        local cases = {}
        local function thrown(e, ...) e:set_velocity(...) return e end
        for i = 1, 12 do
          local function shot(x, y, lane, bounce) return ball(0.1, {position = {x, y, 40 * i + lane}, body = {bounce = bounce}}) end
          local far = 0.3 * i
          cases[i] = {
            -- Head on, equal masses swap their velocities, or with no bounce share their momentum.
            {thrown(shot(-far, 0, 0, 1), 50, 0, 0), {-30, 0, 0}}, {thrown(shot(far, 0, 0, 1), -30, 0, 0), {50, 0, 0}},
            {thrown(shot(-far, 0, 5, 0), 300, 0, 0), {100, 0, 0}}, {thrown(shot(far, 0, 5, 0), -100, 0, 0), {100, 0, 0}},
            -- At right angles they swap too.
            {thrown(shot(-far, 0, 10, 1), 40, 0, 0), {0, 40, 0}}, {thrown(shot(0, -far, 10, 1), 0, 40, 0), {40, 0, 0}},
            -- The crate is too large to count as fast, and its face comes past where some of the shots begin a step.
            {thrown(shot(-15.9 - 0.05 * i, 0, 15, 0), 900, 0, 0), {-24 + 924 / 1001, 0, 0}},
          }
          thrown(crate{position = {0, 0, 40 * i + 15}, body = {mass = 1000}}, -24, 0, 0)
        end
        wait(12)
        for _, case in ipairs(cases) do
          for _, shot in ipairs(case) do near({shot[1]:velocity()}, shot[2], 0.5) end
        end",
    );
}

#[test]
fn a_thin_wall_that_comes_at_a_shot_bats_it_back_wherever_in_a_step_they_meet() {
    play(
        "scene.gravity = {0, 0, 0}
        mesh.model('sheet', {parts = {{shape = 'box', size = {0.02, 4, 4}}}})
        local walls, shots = {}, {}
        for row, case in ipairs{{'box', 0}, {'box', 1}, {'mesh', 0}} do
          for i = 1, 40 do
            local y, z = 9 * row, 9 * i
            walls[#walls + 1] = scene.spawn{model = 'sheet', collider = case[1], position = {0, y, z}, tags = {'solid'}}
            shots[#walls] = ball(0.02, {position = {-3 - i / 40, y, z}, body = {bounce = case[2]}})
            shots[#walls]:set_velocity(60, 0, 0)
          end
        end
        wait(12, function() for _, wall in ipairs(walls) do wall:move(-5 / 60, 0, 0) end end)
        for i, shot in ipairs(shots) do
          assert(shot.x < walls[i].x, i) near({shot:velocity()}, {-5 - 65 * shot.body.bounce, 0, 0}, 0.5)
        end",
    );
}

#[test]
fn fast_bodies_whose_paths_cross_at_different_moments_fly_on_and_a_fast_sensor_sees_one_pass() {
    play(
        "scene.gravity = {0, 0, 0} wait(1)
        local a, b = ball(0.1, {position = {-1, 0, 0}}), ball(0.1, {position = {0, -1.6, 0}})
        local sensor = ball(0.1, {position = {2, 0, 0}, body = {sensor = true}})
        a:set_velocity(120, 0, 0) b:set_velocity(0, 120, 0) sensor:set_velocity(-120, 0, 0)
        local seen = 0
        wait(4, function() for _, it in ipairs(sensor:contacts()) do seen = seen + (it.entity == a and 1 or 0) end end)
        near({a.x, b.y, sensor.x, seen}, {7, 6.4, -6, 1}, 1e-3)",
    );
}

#[test]
fn a_crate_slides_over_the_edges_inside_a_mesh_without_a_bump() {
    let tiles = (0..40).map(|x| json!({"shape": "plane", "size": [0.5, 4], "position": [f64::from(x) / 2.0, 0, 0]}));
    let script = r#"scene.spawn{model = "tiles", collider = "mesh", tags = {"solid"}}
        local e = crate{position = {1, 0.5, 0}, body = {friction = 0}} e:set_velocity(8, 0, 0)
        wait(100, function() near({e:velocity()}, {8, 0, 0}, 0.1) near(e.y, 0.5, 0.005) end)"#;
    finishes(&scripted(script).with_json("tiles.json", json!({"veduta": "model/1", "parts": Vec::from_iter(tiles)})));
}

#[test]
fn each_collider_rests_where_a_ray_finds_its_underside() {
    play(
        r#"floor() mesh.model("wedge", {parts = {{shape = "extrude", profile = {{-1, 0}, {1, 0}, {0, 0.6}}, depth = 1}}})
        local bodies = {}
        for i, collider in ipairs{"box", "sphere", "capsule", "hull", "mesh"} do
          bodies[i] = scene.spawn{model = "wedge", collider = collider, body = {}, position = {5 * i, 1, 0}, scale = {-1, 2, 1}}
        end
        wait(120)
        for _, e in ipairs(bodies) do
          local hit, gap = scene.raycast(e.x, -0.5, e.z, 0, 1, 0)
          assert(hit == e and e.asleep, e.collider) near(gap, 0.5, 0.005)
        end"#,
    );
}

#[test]
fn a_body_in_a_scene_can_be_checked_by_a_scenario() {
    let stone = json!({"name": "stone", "hitbox": [[0, 0, 0], [1, 1, 1]], "position": [0, 2, 0], "body": {"mass": 3}});
    let floor = json!({"name": "floor", "hitbox": [[-9, -1, -9], [9, 0, 9]], "tags": ["solid"]});
    let expect = json!([
        {"tick": 30, "entity": "stone", "path": "velocity", "value": [0, -4.905, 0], "tolerance": 0.001},
        {"tick": 30, "entity": "stone", "path": "asleep", "value": false},
        {"tick": 30, "trace": "contact", "count_max": 0},
        {"tick": 120, "entity": "stone", "path": "asleep", "value": true},
        {"tick": 120, "trace": "contact", "count_min": 1, "count_max": 1},
    ]);
    let of_floor = json!([{"tick": 1, "entity": "floor", "path": "velocity.y", "value": 0}]);
    let cart = crate::support::Cart::new("")
        .with_json("main.json", json!({"veduta": "scene/1", "entities": [stone, floor]}))
        .with_json("tests/falls.json", json!({"veduta": "scenario/1", "ticks": 120, "expect": expect}))
        .with_json("tests/floor.json", json!({"veduta": "scenario/1", "ticks": 1, "expect": of_floor}));
    cart.console(&["scenario", "tests/falls.json"]).passes();
    cart.console(&["scenario", "tests/floor.json"]).fails_with(&["\"floor\" has no body"]);
}
