//! The `tween` module.

use super::tasks::cart;
use crate::support::assert_near;

#[test]
fn an_entitys_place_and_looks_move_and_arrive_exactly() {
    let lua = r##"local e, turned = scene.spawn{model = "m", position = {0.1, 0, 0}, color = "#000"}, scene.spawn{rotation = {0, 170, 0}}
        tween.to(e, {position = {0.7, 4, -8}, rotation = {0, 720, 0}, scale = 3, opacity = 0, frame = 9,
          color = "#ff8040", flash = 0xffffff, morphs = {wide = 1}}, 1)
        tween.to(turned, {rotation = require("quat").euler(0, -150, 0)}, 1)
        function game.late_update()
          if engine.tick ~= 15 and engine.tick ~= 60 then return end
          print(("%g "):rep(9):format(e.x, e.y, e.z, select(2, e:rotation()), e:scale(), e.opacity, e.frame,
            e:morph_weight("wide"), math.abs((select(2, turned:rotation())))) .. e.color, e.flash, e.x == 0.7)
        end"##;
    let want =
        ["0.25 1 -2 180 1.5 0.75 2 0.25 180 #402010 #ffffff40 false", "0.7 4 -8 720 3 0 9 1 150 #ff8040 #ffffff true"];
    assert_eq!(cart(lua).run(60).lines(), want);
}

#[test]
fn tables_the_camera_and_the_consoles_objects_are_targets() {
    let lua = r##"local vec3 = require("vec3")
        local start, lamp = vec3(), scene.spawn{light = {intensity = 2}}
        local own, point = {score = 0, at = start, ink = "#000"}, vec3()
        camera.set{position = {0, 0, 9}, target = {0, 0, 0}, fov = 40}
        tween.to(own, {score = 10, at = {2, 4, 6}, ink = "#888888"}, 1)
        tween.to(point, {y = 8}, 1)
        tween.to(camera, {position = vec3(4, 0, 9), fov = 80}, 1)
        tween.to(lamp.light, {intensity = 0}, 1)
        function game.late_update()
          if engine.tick == 30 then
            print(own.score, own.at, start, own.ink, point, camera.get().position[1], camera.get().fov, lamp.light.intensity)
            lamp:despawn()
          end
          if engine.tick == 60 then print(own.score, own.ink) end
        end"##;
    let want = ["5.0 vec3(1, 2, 3) vec3(0, 0, 0) #444444 vec3(0, 4, 0) 2.0 60.0 1.0", "10 #888888"];
    assert_eq!(cart(lua).run(60).lines(), want);
}

#[test]
fn eases_run_from_0_to_1_without_a_jump() {
    let lua = r#"local count, worst_end, worst_step = 0, 0, 0
        for name, ease in pairs(tween.eases) do
          count, worst_end = count + 1, math.max(worst_end, math.abs(ease(0)), math.abs(ease(1) - 1))
          for i = 1, name == "step" and 0 or 10000 do
            worst_step = math.max(worst_step, math.abs(ease(i / 10000) - ease((i - 1) / 10000)))
          end
        end
        local e = tween.eases
        print(count, worst_end, worst_step // 0.02)
        print(e.smooth(0.25), e.in_quad(0.5), e.out_cubic(0.5), e.in_out_quart(0.25), e.in_out_sine(1 / 3), e.in_circ(0.6))
        print(e.out_back(0.58), e.out_bounce(1 / 2.75), e.out_bounce(1.5 / 2.75))"#;
    let rows = cart(lua).run(0).numbers();
    assert_near(&rows[0], &[33., 0., 0.], 1e-12);
    assert_near(&rows[1], &[5. / 32., 0.25, 0.875, 1. / 32., 0.25, 0.2], 1e-12);
    assert_near(&rows[2], &[1.1, 1., 0.75], 1e-3);
}

#[test]
fn an_overshoot_stops_where_a_field_must() {
    let lua = r##"local e = scene.spawn{shadow = 1, color = "#000"}
        tween.to(e, {shadow = 0, color = "#fff", x = 1}, 1, "out_back")
        function game.late_update() if engine.tick == 35 then print(e.shadow, e.color, ("%.2f"):format(e.x)) end end"##;
    assert_eq!(cart(lua).run(60).lines(), ["0.0 #ffffff 1.10"]);
}

#[test]
fn a_newer_tween_takes_a_field_over_and_a_cancelled_one_stays() {
    let lua = r#"local e = scene.spawn{}
        local both, only, stopped = tween.to(e, {x = 60, y = 60}, 1), tween.to(e, {z = 60}, 1), tween.to(e, {glow = 61}, 1)
        task.run(function() say(only:wait()) say(both:wait(), e.x, e.y, e.z, e.glow, stopped.done) end)
        task.run(function()
          task.wait(0.25)
          stopped:cancel()
          say(tween.to(e, {x = -1, z = -2}, 0.25):wait(), tween.to(e, {opacity = 0}, 0).done, e.opacity)
        end)"#;
    assert_eq!(cart(lua).run(70).lines(), ["15 false", "30 true true 0.0", "60 true -1.0 60.0 -2.0 16.0 true"]);
}

#[test]
fn a_loop_gets_a_value_on_each_tick() {
    let lua = r#"task.run(function()
          for n in tween.values(1, 10, 0.05, "in_quad") do say(("%g"):format(n)) end
          say("after")
        end)"#;
    assert_eq!(cart(lua).run(9).lines(), ["1 2", "2 5", "3 10", "3 after"]);
}

#[test]
fn mistakes_are_reported_at_the_carts_line() {
    for (lua, words) in [
        ("tween.to(nil, {x = 1}, 1)", "the target must be"),
        ("tween.to(e, {x = 1})", "the seconds must be"),
        ("tween.to(e, {x = 1}, 1, 'ease_out')", "unknown ease \"ease_out\""),
        ("tween.to(e, {x = 0 / 0}, 1)", "x: expected a number"),
        ("tween.to(e, {opactiy = 1}, 1)", "did you mean \"opacity\""),
        ("tween.to(e, {position = {1, 2}}, 1)", "position: expected a vec3"),
        ("tween.to(e, {color = 'red'}, 1)", "no way from \"#ffffff\" to \"red\""),
        ("for _ in tween.values(0, 1, 1) do end", "only inside a task"),
        ("tween.values(0, {1, 2, 3}, 1)", "no way from 0 to a list of 3"),
        ("tween.to({}, {n = 1}, 1)", "n: the target has no value"),
        ("e:despawn() tween.to(e, {x = 1}, 1)", "despawned"),
        ("tween.to(e, {shadow = -1}, 1)", "0 or more"),
        ("tween.to(e, {x = 1}, 1, function() end)", "must return a number"),
    ] {
        cart(&format!("local e = scene.spawn{{}}\n{lua}")).run(2).fails_with(&["main.lua:2", words]);
    }
}
