//! `nav.route` among solids that stand still. A mesh's edges are within a cell, 0.1 m, of where they should be.

use serde_json::json;

use super::cart;
use crate::support::assert_near;

fn shown(lua: &str) -> Vec<f64> {
    cart(lua).run(0).numbers().concat()
}

/// The way of a disc of radius 0.3 round a corner that is `ahead` and `aside` of it, until it heads straight on.
fn round_a_corner(ahead: f64, aside: f64) -> f64 {
    let distance = ahead.hypot(aside);
    (distance * distance - 0.09).sqrt() + 0.3 * (aside.atan2(ahead) + (0.3 / distance).asin())
}

#[test]
fn over_open_ground_it_is_the_two_points_given() {
    let lua = "floor(1e6)
        for _, goal in ipairs{{37.3, 0, -91.7}, {32, 0, 32}, {0.1, 0, 0.2}, {3000, 0, 0.2}} do
          local points, whole = nav.route(0.1, 0, 0.2, table.unpack(goal))
          assert(whole and #points == 2)
          for axis = 1, 3 do assert(points[1][axis] == ({0.1, 0, 0.2})[axis] and points[2][axis] == goal[axis]) end
        end";
    cart(lua).run(0).passes();
}

#[test]
fn it_goes_round_the_nearer_end_of_a_wall() {
    let got = shown("floor(50) box(-9, 0, 4, 3, 2, 5) show(nav.route(0, 0, 0, 0, 0, 9))");
    assert_near(&got, &[1.0, 2.0 * round_a_corner(4.0, 3.0) + 1.0, 0.0, 0.0, 9.0], 0.15);
}

#[test]
fn among_scattered_boxes_it_is_as_long_as_a_path() {
    // A path is exact, so those for a thinner and a wider walker bound a route from both sides.
    let lua = "floor(60)
        local function any(most) return (math.random() * 2 - 1) * most end
        for i = 1, 70 do
          local x, z = 0.2 + math.random() * 2, 0.1 + math.random()
          scene.spawn{position = {any(14), 0, any(14)}, rotation = {0, i % 3 == 0 and 0 or any(180), 0},
            hitbox = {{-x, 0, -z}, {x, 1 + i % 2 * 2, z}}, tags = {'solid'}}
        end
        local compared = 0
        for _ = 1, 80 do
          local x0, z0, x1, z1 = any(16), any(16), any(16), any(16)
          local wide = nav.path(x0, z0, x0, z0, {radius = 0.55}) and nav.path(x0, z0, x1, z1, {radius = 0.55})
          if wide then
            local points, whole = nav.route(x0, 0, z0, x1, 0, z1)
            local least, most = length(nav.path(x0, z0, x1, z1, {radius = 0.15})), length(wide)
            assert(whole and length(points) > least - 1e-6 and length(points) < most + 1e-6)
            for i = 2, #points do
              local a, b = points[i - 1], points[i]
              assert(#scene.overlap_capsule(a[1], 0.5, a[3], b[1], 0.5, b[3], 0.15) == 0)
            end
            compared = compared + 1
          end
        end
        assert(compared > 20)";
    cart(lua).run(0).passes();
}

#[test]
fn a_gap_must_be_wider_and_higher_than_the_walker() {
    let lua = "floor(4) box(-4, 0, 0, -0.5, 3, 1) box(0.5, 0, 0, 4, 3, 1) box(-0.5, 2, 0, 0.5, 3, 1)
        for _, size in ipairs{{}, {radius = 0}, {radius = 0.55}, {height = 2}, {height = 2.1}} do
          print(select(2, nav.route(0, 0, -3, 0, 0, 3, size)) and 1 or 0)
        end";
    assert_eq!(shown(lua), [1.0, 1.0, 0.0, 1.0, 0.0]);
}

#[test]
fn it_climbs_stairs_whose_steps_are_low_enough() {
    let lua = "floor(20) box(-4, 0, 4, 4, 2.4, 8)
        for i = 1, 8 do box(-1, 0, i / 2 - 0.5, 1, i * 0.3, i / 2) end
        local points, whole = nav.route(0, 0, -3, 0, 2.4, 6)
        show(points, whole)
        for i = 2, #points do
          local a, b = points[i - 1], points[i]
          local _, depth = scene.raycast(0, 9, (a[3] + b[3]) / 2, 0, -1, 0)
          assert(math.abs(9 - depth - (a[2] + b[2]) / 2) < 0.45)
        end
        assert(not select(2, nav.route(0, 0, -3, 0, 2.4, 6, {step = 0.25})))";
    assert_near(&shown(lua), &[1.0, 9.0, 0.0, 2.4, 6.0], 1e-5);
}

#[test]
fn it_climbs_a_ramp_that_is_gentle_enough() {
    // It rises at 45 degrees from x = 1 to x = 4.
    let ramp = json!({"shape": "extrude", "profile": [[1, 0], [4, 0], [4, 3]], "depth": 4});
    let lua = "floor(20) box(4, 0, -2, 8, 3, 2) scene.spawn{model = 'ramp', collider = 'mesh', tags = {'solid'}}
        for _, point in ipairs((nav.route(-3, 0, 0, 6, 3, 0))) do print(table.unpack(point)) end
        assert(not select(2, nav.route(-3, 0, 0, 6, 3, 0, {max_slope = 40})))";
    let got = cart(lua).with_json("ramp.json", json!({"veduta": "model/1", "parts": [ramp]})).run(0).numbers();
    assert_near(&got.concat(), &[[-3.0, 0.0, 0.0], [1.0, 0.0, 0.0], [4.0, 3.0, 0.0], [6.0, 3.0, 0.0]].concat(), 0.2);
}

#[test]
fn a_steep_bank_is_no_pair_of_steps() {
    let lua = "floor(4) for _, height in ipairs{0.25, 0.45} do
          local profile = {{0, 0}, {4, 0}, {4, height}, {height / 2, height}}
          mesh.model('bank', {parts = {{shape = 'extrude', profile = profile, depth = 8}}})
          for x = 0, 0.09, 0.02 do
            local bank = scene.spawn{model = 'bank', position = {x, 0, 0}, collider = 'mesh', tags = {'solid'}}
            assert(select(2, nav.route(-2, 0, 0, 2, height, 0)) == (height < 0.3))
            bank:despawn()
          end
        end";
    cart(lua).run(0).passes();
}

#[test]
fn a_bridge_and_the_ground_under_it_are_apart() {
    let lua = "floor(30) box(-5, 2.2, -1, 5, 2.5, 1)
        for i = 1, 10 do box(10 - i / 2, 0, -1, 10.5 - i / 2, i / 4, 1) end
        show(nav.route(0, 0, -5, 0, 0, 5))
        show(nav.route(-4, 2.5, 0, 12, 0, 0))
        local points, whole = nav.route(0, 0, 0, 0, 2.5, 0)
        show(points, whole)";
    let got = shown(lua);
    assert_near(&got[..10], &[1.0, 10.0, 0.0, 0.0, 5.0, 1.0, 16.0, 12.0, 0.0, 0.0], 1e-5);
    // Beside the stairs to the lowest step, which is 9.5 m off, round onto it, and back along the top.
    let length = 5f64.hypot(1.3) + 4.5 + 0.3 * std::f64::consts::PI + 9.5f64.hypot(0.7);
    assert_near(&got[10..], &[1.0, length, 0.0, 2.5, 0.0], 0.2);
}

#[test]
fn on_terrain_it_keeps_to_the_surface_and_off_what_is_steep() {
    // A cone of 72 degrees, 3 m wide, stands on a gentle mound.
    let lua = "mesh.model('land', {parts = {{shape = 'lathe', segments = 32,
          profile = {{0, -1}, {15, -1}, {15, 0}, {3, 3}, {0, 12}}}}})
        scene.spawn{model = 'land', collider = 'mesh', tags = {'solid'}}
        local points, whole = nav.route(0, 1.25, -10, 0, 1.25, 10)
        show(points, whole)
        for _, at in ipairs(points) do assert(math.abs(at[2] - (15 - math.sqrt(at[1] ^ 2 + at[3] ^ 2)) / 4) < 0.03) end";
    let length = 2.0 * ((100.0 - 3.2f64 * 3.2).sqrt() + 3.2 * 0.32f64.asin());
    assert_near(&shown(lua), &[1.0, length, 0.0, 1.25, 10.0], 0.1);
}

#[test]
fn a_goal_out_of_reach_gives_the_nearest_place() {
    let lua = "box(-1e5, -1, -1e5, 20, 0, 1e5) box(4, 0, -2, 8, 3, 2)
        show(nav.route(0, 0, 0, 5, 3, 0))
        show(nav.route(0, 0, 0, 5, 0, 0))
        show(nav.route(10, 0, 0, 24, 0, 0))
        show(nav.route(0, 0, 0, -3, 9, 0))";
    let want =
        [[0.0, 3.7, 3.7, 0.0, 0.0], [0.0, 3.7, 3.7, 0.0, 0.0], [0.0, 9.7, 19.7, 0.0, 0.0], [0.0, 3.0, -3.0, 0.0, 0.0]];
    assert_near(&shown(lua), &want.concat(), 0.1);
}

#[test]
fn from_an_island_it_ends_at_the_shore() {
    let got = shown("floor(3) box(5, -1, -1e5, 1e5, 0, 1e5) show(nav.route(0, 0, 0, 900, 0, 0))");
    assert_near(&got, &[0.0, 2.7, 2.7, 0.0, 0.0], 0.1);
}

#[test]
fn with_no_ground_it_is_the_start_alone() {
    assert_eq!(shown("box(900, 0, 0, 901, 1, 1) show(nav.route(1, 2, 3, 4, 5, 6))"), [0.0, 0.0, 1.0, 2.0, 3.0]);
}

#[test]
fn far_solids_and_great_heights_make_no_difference() {
    let lua = "box(-9, 4999, -9, 9, 5000, 9) box(-1e9, -1e9, -1e9, 1e9, -1e4, 1e9) box(1e7, 0, 0, 2e7, 1, 1)
        box(-9, -1e8, 4, 3, 1e8, 5) show(nav.route(0, 5000, 0, 0, 5000, 8))";
    let length = round_a_corner(4.0, 3.0) + 1.0 + round_a_corner(3.0, 3.0);
    assert_near(&shown(lua), &[1.0, length, 0.0, 5000.0, 8.0], 0.15);
}

#[test]
fn absurd_sizes_are_refused() {
    cart("nav.route(0, 0, 0, 2e6, 0, 0)").run(0).fails_with(&["nav.route", "1,000 km"]);
    cart("nav.route(0, 0, 0, 1, 0, 0, {radius = 1e9})").run(0).fails_with(&["radius", "0 to 1000"]);
    cart("nav.route(0, 0, 0, 1, 0, 0, {height = 0})").run(0).fails_with(&["height", "0.01 to 1000"]);
    let tower = "for i = 0, 70 do box(-1, i * 2 - 0.1, -1, 1, i * 2, 1) end nav.route(0, 0, 0, 0.5, 0, 0)";
    cart(tower).run(0).fails_with(&["62 floors"]);
}
