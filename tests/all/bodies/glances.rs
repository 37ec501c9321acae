//! Pool balls that meet at a slant, or nearly meet.

use super::play;

/// `each(speed, f)` calls `f(shot, y)` with a ball that comes along X, from eight places within a step's travel. None
/// arrives in the first step, before which nothing is in rapier's index.
const TABLE: &str = "scene.gravity = {0, 0, 0}
local R = 0.028
local function pool(x, y, z) return ball(R, {position = {x, y, z}, body = {friction = 0, bounce = 1}}) end
local function each(speed, make)
  for y = 0, 7 do
    local shot = pool(-0.3 - speed / 60 * y / 8, y, 0)
    shot:set_velocity(speed, 0, 0)
    make(shot, y)
  end
end
local function corner(y, z) scene.spawn{position = {0, y, z}, hitbox = {{0, -0.1, 0}, {0.1, 0.1, 0.1}}, tags = {'solid'}} end";

#[test]
fn a_ball_goes_straight_past_a_ball_or_a_corner_that_it_clears_by_a_millimetre() {
    for speed in [0.5, 2.0, 8.0] {
        play(&format!(
            "{TABLE} local shots = {{}}
            each({speed}, function(shot, y) shots[y] = shot pool(0, y, -2 * R - 0.001) corner(y, R + 0.001) end)
            wait(50) for _, shot in pairs(shots) do near({{shot:velocity()}}, {{{speed}, 0, 0}}, 1e-4) end"
        ));
    }
}

#[test]
fn a_cut_ball_leaves_along_the_line_of_centres() {
    for (speed, sin) in [(1.0, 0.5), (1.0, 0.8), (4.0, 0.25), (4.0, 0.95), (12.0, 0.5), (12.0, 0.95)] {
        play(&format!(
            "{TABLE} local v, sin, cut = {speed}, {sin}, {{}}
            each(v, function(shot, y) cut[shot] = pool(0, y, 2 * R * sin) end)
            wait(30) local cos = math.sqrt(1 - sin ^ 2)
            for shot, struck in pairs(cut) do
              near({{struck:velocity()}}, {{v * cos * cos, 0, v * cos * sin}}, 0.015 * v)
              near({{shot:velocity()}}, {{v * sin * sin, 0, -v * cos * sin}}, 0.015 * v)
            end"
        ));
    }
}

#[test]
fn a_ball_that_clips_a_corner_is_mirrored_there() {
    // The normal is 45° from its path, so it leaves at right angles.
    for speed in [1, 6] {
        play(&format!(
            "{TABLE} local shots = {{}}
            each({speed}, function(shot, y) shots[y] = shot corner(y, R / math.sqrt(2)) end)
            wait(30) for _, shot in pairs(shots) do near({{shot:velocity()}}, {{0, 0, -{speed}}}, 0.03 * {speed}) end"
        ));
    }
}

#[test]
fn a_ball_that_falls_on_a_peg_gains_no_energy() {
    play(&format!(
        "{TABLE} scene.gravity = {{0, -G, 0}} local balls = {{}}
        for i = 1, 8 do
          balls[i] = pool(0.03, 0.1 + 0.005 * i, i)
          scene.spawn{{position = {{0, 0, i}}, hitbox = box(R, R, R), collider = 'sphere', tags = {{'solid'}}}}
        end
        wait(20)
        for i, e in ipairs(balls) do
          local x, y = e:velocity()
          assert(x > 0.5 and e.y + (x * x + y * y) / (2 * G) < 0.1 + 0.005 * i + 0.002, i)
        end"
    ));
}

#[test]
fn a_soft_hit_is_reported_once_with_its_impulse() {
    play(&format!(
        "{TABLE} local impulses = {{}}
        each(0.15, function(shot, y) impulses[shot] = {{}} pool(-0.2, y, 0) end)
        wait(60, function()
          for shot, list in pairs(impulses) do
            for _, contact in ipairs(shot:contacts()) do list[#list + 1] = contact.impulse end
          end
        end)
        for _, list in pairs(impulses) do assert(#list == 1) near(list[1], 0.15, 0.005) end"
    ));
}
