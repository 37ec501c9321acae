//! Small balls, which turn far in a step.

use super::play;

#[test]
fn one_that_rolls_fast_stays_on_the_floor_and_keeps_its_speed() {
    for speed in [1, 3, 8, 19] {
        play(&format!(
            "floor() local e = ball(0.02, {{position = {{0, 0.02, 0}}}})
            wait(5) e:set_velocity(0, 0, {speed}) e:set_spin(math.deg({speed} / 0.02), 0, 0)
            wait(90, function() near(e.y, 0.02, 0.0005) end)
            near({{e:velocity()}}, {{0, 0, {speed}}}, 0.01)"
        ));
    }
}

#[test]
fn none_passes_a_thin_wall_at_any_spin_or_angle() {
    play(
        r#"floor() scene.spawn{position = {0, 0, 2}, hitbox = {{-50, 0, 0}, {50, 9, 0.002}}, tags = {"solid"}}
        local balls = {}
        for i = 1, 60 do
          local e, speed = ball(0.02, {position = {1.2 * i - 45, 0.02, 0.01 * i}, body = {bounce = i % 2 / 2}}), 3 + i / 4
          e:set_velocity(i % 3, 0, speed) e:set_spin(math.deg(speed / 0.02), i % 4 * 6000, 0)
          balls[i] = e
        end
        wait(60, function() for i, e in ipairs(balls) do assert(e.z < 2 - 0.02 / 2, i) end end)"#,
    );
}

#[test]
fn one_that_slides_slows_by_mu_g_until_it_rolls_at_five_sevenths() {
    play(
        "floor() local e = ball(0.03, {position = {0, 0.03, 0}, body = {friction = 0.2}})
        wait(5) e:set_velocity(7, 0, 0)
        wait(30) near(e:velocity(), 7 - 0.2 * G / 2, 0.02)
        wait(60) near(e:velocity(), 5, 0.02) near(select(3, e:spin()), -math.deg(5 / 0.03), 40)",
    );
}

#[test]
fn backspin_brings_one_back_and_pushes_the_plank_under_it() {
    // The contact's slip of 2 + 12 m/s gives way by 1 + 5/2 for the ball and by 1 for the plank.
    play(
        "floor() local plank = crate{position = {0, 0.05, 0}, hitbox = box(20, 0.05, 1), body = {friction = 0}}
        local e = ball(0.05, {position = {0, 0.15, 0}, body = {friction = 1}})
        wait(20) e:set_velocity(2, 0, 0) e:set_spin(0, 0, math.deg(12 / 0.05))
        wait(90) near({(e:velocity()), (plank:velocity())}, {2 - 14 / 4.5, 14 / 4.5}, 0.05)",
    );
}

#[test]
fn two_that_spin_rub_each_other_once() {
    // Head on, the blow is 2 N s, and its friction of 0.2 N s is too little to end a slip of 60 m/s.
    play(
        "scene.gravity = {0, 0, 0}
        local a, b = ball(0.1, {position = {-0.5, 0, 0}, body = {friction = 0.1}}), ball(0.1, {position = {0.5, 0, 0}, body = {friction = 0.1}})
        a:set_velocity(2, 0, 0) b:set_velocity(-2, 0, 0)
        for _, e in ipairs{a, b} do e:set_spin(0, 0, math.deg(300)) end
        wait(20) near({select(2, a:velocity()), (select(2, b:velocity()))}, {-0.2, 0.2}, 0.01)",
    );
}

#[test]
fn one_turns_about_its_middle_and_drag_slows_that() {
    play(
        "scene.gravity = {0, 0, 0}
        local e, slowed = ball(1, {hitbox = {{-1, 0, -1}, {1, 2, 1}}}), ball(1, {position = {9, 0, 0}, body = {drag = 0.5}})
        e:set_spin(0, 0, 45 * 60) slowed:set_spin(9000, 0, 0)
        wait(2) near({e:rotation()}, {0, 0, 90}, 0.01) near({e:position()}, {1, 1, 0}, 1e-4)
        wait(118) near(slowed:spin(), 9000 / math.exp(1), 20)",
    );
}

#[test]
fn one_that_is_stopped_on_a_slope_has_its_friction_again() {
    play(
        "floor{rotation = {0, 0, 20}} local sin, cos = math.sin(math.rad(20)), math.cos(math.rad(20))
        local e = ball(0.3, {position = {-0.3 * sin, 0.3 * cos, 0}})
        wait(2) e:set_spin(0, 0, 9000) wait(2) e:set_spin(0, 0, 0) e:set_velocity(0, 0, 0)
        wait(6) near(-e:velocity() / cos, 5 / 7 * G * sin / 10, 0.01)",
    );
}
