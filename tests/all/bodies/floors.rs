//! Rolling and sliding over floors of many solids, and coming to rest.

use super::play;

/// `tiles(fields)` lays a metre after another along Z, from just behind the origin.
const TILES: &str = "
local function tiles(fields)
  for z = 0, 29 do
    spawn({position = {0, 0, z - 0.7}, hitbox = {{-9, -0.2, 0}, {9, 0, 1}}, tags = {'solid'}}, fields or {})
  end
end
local function roll(e, radius, speed) e:set_velocity(0, 0, speed) e:set_spin(math.deg(speed / radius), 0, 0) end
local function speed(e) return (select(3, e:velocity())) end";

#[test]
fn a_ball_rolls_over_seams_and_neither_hops_nor_slows() {
    for (radius, speed) in [(0.04, 0.5), (0.04, 2.0), (0.25, 1.0), (0.25, 8.0)] {
        for collider in ["box", "hull", "mesh"] {
            play(&format!(
                "{TILES} mesh.model('tile', {{parts = {{{{shape = 'box', size = {{18, 0.2, 1}}, position = {{0, -0.1, 0.5}}}}}}}})
                tiles{{model = 'tile', collider = '{collider}'}}
                local e = ball({radius}, {{position = {{0, {radius}, 0}}, body = {{bounce = 0.7}}}})
                wait(5) roll(e, {radius}, {speed})
                wait(180, function() assert(e.y < {radius} + 0.001, 'a hop on {collider}') end)
                near(speed(e), {speed}, 0.04 * {speed})"
            ));
        }
    }
}

#[test]
fn a_crate_slides_over_seams_on_ice() {
    for (speed, yaw) in [(1, 0), (3, 0), (3, 30), (14, 0)] {
        play(&format!(
            "{TILES} tiles()
            local e = crate{{hitbox = box(0.2, 0.2, 0.2), position = {{0, 0.2, 0}}, rotation = {{0, {yaw}, 0}}, body = {{friction = 0}}}}
            wait(5) e:set_velocity(0, 0, {speed}) wait(100) near({{e.y, e.z}}, {{0.2, {speed} * 100 / 60}}, 0.02)"
        ));
    }
}

#[test]
fn a_ball_that_lands_by_a_seam_bounces_as_anywhere() {
    play(&format!(
        "{TILES} tiles() local balls = {{}}
        for i = 1, 40 do
          balls[i] = ball(0.04, {{position = {{i * 0.2 - 4, 0.3, 0.7 + i * 0.005}}, body = {{bounce = 0.7, friction = 0}}}})
          balls[i]:set_velocity(0, 0, 2)
        end
        wait(120) for _, e in ipairs(balls) do near(speed(e), 2, 0.05) end"
    ));
}

#[test]
fn a_kerb_still_stops_it_and_a_gap_swallows_it() {
    play(&format!(
        "{TILES} tiles() floor{{hitbox = {{{{-9, -0.2, 2}}, {{9, 0.03, 3}}}}}}
        local e, slid = ball(0.04, {{position = {{0, 0.04, 1}}}}), crate{{position = {{3, 0.5, 0.5}}, body = {{friction = 0}}}}
        roll(e, 0.04, 0.5) slid:set_velocity(0, 0, 0.5) wait(240, function() assert(e.z < 2 and slid.z < 1.55) end)
        assert(e.y < 0.05)"
    ));
    play(&format!(
        "{TILES} floor{{hitbox = {{{{-9, -1, -1}}, {{9, 0, 1}}}}}} floor{{hitbox = {{{{-9, -1, 1.12}}, {{9, 0, 9}}}}}}
        local e = ball(0.04, {{position = {{0, 0.04, 0}}}}) roll(e, 0.04, 0.4) wait(220) assert(e.y < -0.2 and e.z < 1.12)"
    ));
}

#[test]
fn rolling_resistance_stops_a_ball_and_holds_it_on_a_gentle_slope() {
    // Its torque is `rolling` times the weight times the radius, which slows a solid ball by 5/7 of `rolling` g.
    play(&format!(
        "{TILES} floor() local e = ball(0.1, {{position = {{0, 0.1, 0}}, body = {{rolling = 0.1, mass = 3}}}})
        local thrown = ball(0.1, {{position = {{5, 500, 0}}, body = {{rolling = 0.1}}}})
        roll(e, 0.1, 2) thrown:set_spin(90, 0, 0) wait(240)
        near(e.z, 2 ^ 2 / (2 * 5 / 7 * 0.1 * G), 0.1) assert(e.asleep and e.body.rolling == 0.1) near(thrown:spin(), 90, 0.01)"
    ));
    play(
        "floor{rotation = {0, 0, 3}}
        local held = ball(0.1, {position = {0, 0.1, 0}, body = {rolling = 0.1}})
        local free = ball(0.1, {position = {0, 0.1, 2}, body = {rolling = 0.02}})
        wait(120) assert(held.asleep) near(held.x, 0, 0.03)
        near(-free:velocity(), 5 / 7 * G * (math.sin(math.rad(3)) - 0.02) * 2, 0.03)",
    );
}
