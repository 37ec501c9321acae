//! The `follow` camera.

use super::{highest, last, rows};
use crate::support::assert_near;

const EYE: &str = r#"eye, stick = require("follow").new(e, {pitch = 0, height = 1}), {0, 0}
    function view() eye:update(stick[1], stick[2]) return table.unpack(camera.get().position) end watch = view "#;

#[test]
fn a_stick_orbits_it_and_steers_as_it_sees() {
    let script = "eye.turn, eye.max_pitch = 90, 30 at[1] = function() stick = {1, -1} end
        function watch() local x, y, z = view() return x, y, z, eye:relative(0, 2) end";
    assert_near(&last(60, &format!("{EYE}{script}")), &[-5.0 * 0.75f64.sqrt(), 3.5, 0.0, 1.0, 0.0], 1e-4);
}

#[test]
fn it_eases_after_a_move_and_cuts_to_a_teleport() {
    let script = "eye.ease = 0.5 at[1] = function() e.x = 1 end at[31] = function() e:teleport(20, 0, 0) end";
    let rows = rows(31, &format!("{EYE}{script}"));
    assert_near(&[rows[30][0], rows[31][0]], &[1.0 - (-1f64).exp(), 20.0], 1e-5);
}

#[test]
fn it_eases_to_a_new_target_and_no_farther_than_its_box() {
    let script = "eye.ease, eye.within = 0.5, {{-9, 0, -9}, {9, 3, 9}}
        at[1] = function() eye.target = person(30, 0, 0).entity end";
    assert_near(&last(30, &format!("{EYE}{script}")), &[9.0 - 9.0 / 1f64.exp(), 1.0, 5.0], 1e-4);
}

#[test]
fn a_wall_brings_it_in_at_once_and_a_character_does_not() {
    let script = "person(0, 0, 1).entity:add_tag('solid')
        at[2] = function() wall = solid({-9, 0, 3}, {9, 9, 3.1}) end at[3] = function() wall:despawn() end";
    let rows = rows(200, &format!("{EYE}{script}"));
    assert_near(&[1, 2, 20, 200].map(|tick| rows[tick][2]), &[5.0, 2.8, 5.0 - 2.2 / 1f64.exp(), 5.0], 1e-3);
}

#[test]
fn no_wall_comes_between_it_and_a_hero_who_runs_among_pillars() {
    let script = r#"for i = 0, 80 do local x, z = i % 9 * 3 - 13, i // 9 * 3 - 13 solid({x, 0, z}, {x + 0.6, 4, z + 0.6}) end
        stick = {0.7, 0} function every() hero:update(eye:relative(0.3, 1)) if engine.tick % 50 == 0 then eye:shake(0.5) end end
        function watch()
          local x, y, z = view()
          local way = math.sqrt((x - e.x)^2 + (y - 1)^2 + (z - e.z)^2)
          return bit(scene.raycast(e.x, 1, e.z, x - e.x, y - 1, z - e.z, {tag = "solid", max = way})), -way
        end"#;
    let rows = rows(400, &format!("{EYE}{script}"));
    assert!(highest(&rows, 0) == 0.0 && highest(&rows, 1) > -2.0);
}

#[test]
fn a_shake_goes_on_through_a_hit_stop_and_dies_away() {
    let rows = rows(31, &format!("{EYE} at[1] = function() eye:shake(0.2, 0.5) engine.freeze(0.2) end"));
    assert!((0.05..0.2).contains(&highest(&rows[2..12], 0)));
    assert_near(&rows[31], &[0.0, 1.0, 5.0], 1e-6);
}

#[test]
fn it_keeps_several_in_view_and_outlives_them() {
    let script = "local other = person(1, 0, 0) eye.target, eye.pitch = {e, other.entity}, 30
        function every() hero:update(-1, 0.3) other:update(0.5, -1) end
        at[200] = function() e:despawn() end at[230] = function() other.entity:despawn() end
        function watch()
          view()
          local worst = 0
          for _, it in ipairs(eye.target) do
            if it.alive then
              local x, y = camera.project(it:position())
              worst = math.max(worst, math.abs(2 * x / engine.width - 1), math.abs(2 * y / engine.height - 1))
            end
          end
          return worst
        end";
    let rows = rows(240, &format!("{EYE}{script}"));
    assert!(highest(&rows, 0) < 1.0 && rows[199][0] > 0.7, "{} and {}", highest(&rows, 0), rows[199][0]);
}
