//! Characters among rigid bodies.

use super::{highest, last, rows};
use crate::support::assert_near;

const CRATE: &str = "function crate(x, body)
      return scene.spawn{hitbox = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}}, position = {x, 0.5, 0}, body = body}
    end wish = {1, 0} ";

#[test]
fn it_pushes_what_its_strength_can_move_and_never_goes_in() {
    // Friction holds a crate back with 0.5 × 9.81 newtons for each kilogram, against 500.
    for (mass, least, most) in [(5, 7.0, 8.7), (60, 4.0, 7.0), (120, 1.99, 2.03)] {
        let script =
            format!("{CRATE} box = crate(2, {{mass = {mass}}}) function watch() return box.x, e.x - box.x, e.y end");
        let rows = rows(120, &script);
        assert!((least..most).contains(&rows[120][0]), "{mass} kg got to {}", rows[120][0]);
        assert!(highest(&rows, 1) < -0.79 && highest(&rows, 2) < 0.01, "{mass} kg");
    }
}

#[test]
fn a_push_is_one_contact_whether_or_not_the_crate_moves() {
    for (mass, impulse) in [(1.0, 4.0), (900.0, 500.0 / 60.0)] {
        let script = format!(
            "box = crate(2, {{mass = {mass}}}) local touches, sum, way = 0, 0, 0
            function watch()
              for _, it in ipairs(box:contacts()) do
                if it.entity == e then touches, sum, way = touches + 1, sum + it.impulse, it.normal[1] end
              end
              return touches, sum, way
            end"
        );
        assert_near(&last(60, &format!("{CRATE}{script}")), &[1.0, impulse, 1.0], 1e-3);
    }
}

#[test]
fn it_cannot_push_a_crate_through_a_wall() {
    let script = "box = crate(2, {}) solid({4, 0, -5}, {4.05, 3, 5}) function watch() return box.x, e.x end";
    assert_near(&last(240, &format!("{CRATE}{script}")), &[3.5, 2.7], 0.03);
}

#[test]
fn it_kicks_a_ball_ahead_which_reports_the_touch() {
    let script = r#"local ball = scene.spawn{hitbox = {{-0.11, -0.11, -0.11}, {0.11, 0.11, 0.11}}, position = {2, 0.11, 0},
          collider = "sphere", body = {mass = 0.4}}
        local touches = 0
        function watch()
          for _, contact in ipairs(ball:contacts()) do touches = touches + bit(contact.entity == e) end
          return e.x - ball.x, e.y, touches, ball.x
        end"#;
    let rows = rows(120, &format!("{CRATE}{script}"));
    assert!(highest(&rows, 0) < -0.2 && highest(&rows, 1) < 0.02, "{} and {}", highest(&rows, 0), highest(&rows, 1));
    assert!(rows[120][2] >= 1.0 && rows[120][3] > 7.0, "{:?}", rows[120]);
}

#[test]
fn it_steps_over_a_low_body_that_is_heavy_or_stuck() {
    for setup in ["plank.body = {mass = 200}", "solid({3, 0, -5}, {9, 0.25, 5})"] {
        let plank = "local plank = scene.spawn{hitbox = {{2, 0, -1}, {3, 0.15, 1}}, body = {}}";
        assert!(last(90, &format!("{CRATE}{plank} {setup}"))[0] > 4.8, "{setup}");
    }
}

#[test]
fn it_passes_through_a_sensor_and_what_it_carries() {
    let script = "crate(2, {sensor = true}) crate(0.5, {}).parent = e";
    assert_near(&last(60, &format!("{CRATE}{script}")), &last(60, "wish = {1, 0}"), 1e-9);
}

#[test]
fn it_rides_a_body_that_slides() {
    let script = "box = crate(0, {friction = 0}) wish = {0, 0} e:teleport(0, 1.05, 0)
        at[30] = function() box:set_velocity(2, 0, 0) end
        function watch() return e.x, box.x, e.y, bit(hero.grounded), hero.speed, (e:velocity()) end";
    assert_near(&last(89, &format!("{CRATE}{script}")), &[2.0, 2.0, 1.0, 1.0, 0.0, 2.0], 0.03);
}

#[test]
fn a_light_body_that_falls_or_flies_into_it_does_not_move_it() {
    for (place, velocity) in [("0.3, 6, 0", "0, -9, 0"), ("-3, 1.2, 0.1", "14, 0, 0"), ("-2, 2.1, 0", "10, 0, 0")] {
        let script = format!(
            "local box = scene.spawn{{hitbox = {{{{-0.3, -0.3, -0.3}}, {{0.3, 0.3, 0.3}}}}, position = {{{place}}},
              rotation = {{10, 20, 0}}, body = {{mass = 12}}}}
            box:set_velocity({velocity})
            local touches = 0
            function watch()
              for _, contact in ipairs(box:contacts()) do touches = touches + bit(contact.entity == e) end
              return math.abs(e.x) + math.abs(e.z), touches
            end"
        );
        let rows = rows(50, &script);
        assert!(highest(&rows, 0) < 0.03 && rows[50][1] >= 1.0, "{place}: {:?}", rows[50]);
    }
}
