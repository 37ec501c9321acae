//! Characters among characters.

use super::{last, rows};
use crate::support::assert_near;

#[test]
fn another_stops_it_head_on_and_is_passed_at_a_glance() {
    assert_near(&last(60, "person(2, 0, 0) wish = {1, 0}"), &[1.4, 0.0, 0.0], 1e-6);
    let rows = rows(90, "person(2, 0, 0.2) wish = {1, 0}");
    let nearest = rows.iter().map(|at| (at[0] - 2.0).hypot(at[2] - 0.2)).fold(f64::MAX, f64::min);
    assert_near(&[nearest, rows[90][2]], &[0.6, -0.4], 0.005);
}

#[test]
fn one_without_the_tag_is_walked_through() {
    assert!(last(60, "person(2, 0, 0).entity:remove_tag('character') wish = {1, 0}")[0] > 3.7);
}

#[test]
fn it_slides_off_a_head_even_in_a_corner_or_against_its_will() {
    for setup in [
        "",
        "solid({0.3, 0, -5}, {1, 9, 5}) solid({-5, 0, 0.3}, {5, 9, 1})",
        "function every() hero:update(-e.x, -e.z) end",
    ] {
        let script = format!(
            "person(0, 0, 0) e:teleport(0, 2.5, 0) {setup}
            function watch() assert(e.y < 0.1 or e.y == 2.5 or not hero.grounded) return e.y, math.min(0.6, math.sqrt(e.x^2 + e.z^2)) end"
        );
        assert_near(&last(100, &script), &[0.0, 0.6], 1e-3);
    }
}

#[test]
fn a_crowd_that_starts_on_one_spot_and_presses_in_stays_apart_and_on_the_floor() {
    let script = "local all = {hero} for i = 2, 12 do all[i] = person(0, 0, 0) end
        function every() for _, it in ipairs(all) do it:update(-it.entity.x, -it.entity.z) end end
        function watch()
          local nearest, highest = 9, 0
          for i, a in ipairs(all) do
            a, highest = a.entity, math.max(highest, math.abs(a.entity.y))
            for j = 1, i - 1 do nearest = math.min(nearest, math.sqrt((a.x - all[j].entity.x)^2 + (a.z - all[j].entity.z)^2)) end
          end
          return nearest, highest
        end";
    assert_near(&last(90, script), &[0.6, 0.0], 0.002);
}
