//! Characters that stand on rigid bodies.

use super::{highest, last, rows};
use crate::support::assert_near;

/// A plank of 4 m and 30 kg on a hinge, with its top at a height of 2.
const SEE_SAW: &str =
    "plank = scene.spawn{hitbox = {{-2, -0.1, -0.5}, {2, 0, 0.5}}, position = {0, 2, 0}, body = {mass = 30}}
    hinge = scene.join(plank, nil, {type = 'hinge', axis = {0, 0, 1}, limits = {-20, 20}})
    function tilt() return (select(3, plank:rotation())) end ";

const BALL: &str = "function ball(body)
      return scene.spawn{hitbox = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}}, collider = 'sphere', position = {0, 0.5, 0}, body = body}
    end ";

#[test]
fn a_see_saw_tips_as_fast_as_its_load_and_their_inertia_say() {
    let script = "e:teleport(1, 2, 0) function watch() return tilt(), bit(not hero.grounded) end";
    let rows = rows(90, &format!("{SEE_SAW}{script}"));
    // 70 kg at 1 m turn the plank's 40 kg m² and their own 70, which shows in three moments 1/15 s apart.
    let acceleration = (rows[8][0] - 2.0 * rows[12][0] + rows[16][0]).to_radians() * 225.0;
    assert_near(&[acceleration, rows[90][0]], &[-70.0 * 9.81 / 110.0, -20.0], 0.15);
    assert_eq!(highest(&rows[2..], 1), 0.0);
}

#[test]
fn a_see_saw_goes_down_on_the_side_of_the_greater_moment_and_lifts_the_other() {
    // Against 70 kg at 1 m, 47 kg at 1.5 m would balance.
    for (mass, tilt) in [(0, -20.0), (40, -20.0), (55, 20.0)] {
        let script = format!(
            "e:teleport(1, 2, 0) local other = person(-1.5, 2, 0, {{mass = {mass}}})
            function every() hero:update() other:update() end
            function watch() return tilt(), bit(hero.grounded), bit(other.grounded) end"
        );
        assert_near(&last(180, &format!("{SEE_SAW}{script}")), &[tilt, 1.0, 1.0], 0.5);
    }
}

#[test]
fn a_lift_holds_it_only_with_the_force_of_its_weight() {
    // With the lift's 30 kg, it weighs 981 N.
    for (force, acceleration) in [(881, -1.0), (961, -0.2), (1020, 0.0)] {
        let script = format!(
            "local lift = scene.spawn{{hitbox = {{{{-1, -0.1, -1}}, {{1, 0, 1}}}}, position = {{0, 5, 0}}, body = {{mass = 30}}}}
            scene.join(lift, nil, {{type = 'slider', motor = {{speed = 0, force = {force}}}}}) e:teleport(0, 5, 0)
            function watch() return lift.y, e.y end"
        );
        let rows = rows(120, &script);
        assert_near(
            &[0, 1].map(|it| (rows[60][it] - 2.0 * rows[90][it] + rows[120][it]) * 4.0),
            &[acceleration; 2],
            0.01,
        );
    }
}

#[test]
fn a_crate_of_any_mass_bears_it_even_at_its_edge_and_sleeps() {
    for (mass, x) in [(0.01, 0.0), (1.0, 0.0), (1.0, 0.45), (1.0, 0.6), (12.0, 0.5), (500.0, 0.3)] {
        let script = format!(
            "local box = scene.spawn{{hitbox = {{{{-0.5, 0, -0.5}}, {{0.5, 1, 0.5}}}}, body = {{mass = {mass}}}}}
            e:teleport({x}, 2, 0) local touches = 0
            function watch()
              for _, it in ipairs(box:contacts()) do touches = touches + bit(it.entity == e) end
              return box.x, box.y, e.x, bit(box.asleep), touches
            end"
        );
        assert_near(&last(180, &script), &[0.0, 0.0, x, 1.0, 1.0], 0.02);
    }
}

#[test]
fn a_sleeping_body_springs_back_when_it_is_left() {
    let script = "local counterweight = scene.spawn{hitbox = {{-0.2, 0, -0.2}, {0.2, 0.4, 0.2}}, position = {-1.5, 2, 0}, body = {mass = 10}}
        scene.join(counterweight, plank)
        e:teleport(1, 2, 0) at[240] = function() assert(plank.asleep) e:despawn() end
        watch = tilt";
    let rows = rows(360, &format!("{SEE_SAW}{script}"));
    assert_near(&[rows[239][0], rows[360][0]], &[-20.0, 20.0], 0.5);
}

#[test]
fn a_ball_that_spins_under_it_does_not_throw_it() {
    for (mass, spin) in [(1, "0, 0, -1000"), (1, "200, 0, 0"), (300, "500, 2000, 500")] {
        let script = format!(
            "ball{{mass = {mass}, friction = 0}}:set_spin({spin}) e:teleport(0, 1.5, 0)
            function watch() return e.x, e.y, e.z, bit(hero.grounded) end"
        );
        assert_near(&last(90, &format!("{BALL}{script}")), &[0.0, 1.0, 0.0, 1.0], 0.02);
    }
}

#[test]
fn a_turntable_and_a_motors_roller_still_carry_it() {
    let script =
        "hinge:remove() scene.join(plank, nil, {type = 'hinge'}) plank:set_spin(0, 180, 0) e:teleport(1.5, 2, 0)";
    assert_near(&last(30, &format!("{SEE_SAW}{script}")), &[0.0, 2.0, -1.5], 0.1);
    let script =
        "scene.join(ball{friction = 0}, nil, {type = 'hinge', axis = {0, 0, 1}, motor = -360}) e:teleport(0, 1, 0)";
    assert!(last(60, &format!("{BALL}{script}"))[0] > 0.8);
}
