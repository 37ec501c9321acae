//! Rays, blades, bodies and paths, as a cart calls them.

mod colliders;

use serde_json::json;

use crate::support::{Cart, assert_near};

const FLOOR: &str = r#"scene.spawn{name = "floor", hitbox = {{-50, -1, -50}, {50, 0, 50}}, tags = {"solid"}}
    local body = scene.spawn{name = "body", hitbox = {{-0.3, 0, -0.3}, {0.3, 1.8, 0.3}}}
"#;

/// Rises 2 m from x = 1 to x = 5.
fn with_ramp(lua: &str) -> Cart {
    let ramp = json!({"shape": "extrude", "profile": [[1, 0], [5, 0], [5, 2]], "depth": 4});
    Cart::new(&format!("{FLOOR}{lua}")).with_json("ramp.json", json!({"veduta": "model/1", "parts": [ramp]}))
}

#[test]
fn a_ray_meets_the_box_or_the_triangles_as_the_collider_says() {
    let lua = r#"local ramp = scene.spawn{model = "ramp"}
        print(select(2, scene.raycast(2, 10, 0, 0, -7, 0)))
        ramp.collider = "mesh"
        print(select(2, scene.raycast(2, 10, 0, 0, -7, 0)))
        print(select(2, scene.raycast(2, 10, 0, 0, -1, 0, {ignore = ramp})))
        print(select(2, scene.raycast(2, 10, 0, 0, -1, 0, {tag = "solid"})))
        assert(not scene.raycast(2, 10, 0, 0, -1, 0, {max = 9.4}) and not scene.raycast(2, 10, 0, 0, 0, 0))"#;
    let (run, rise) = (2.0 / 5f64.sqrt(), 1.0 / 5f64.sqrt());
    let want = [[8.0, 0.0, 1.0, 0.0], [9.5, -rise, run, 0.0], [10.0, 0.0, 1.0, 0.0], [10.0, 0.0, 1.0, 0.0]];
    assert_near(&with_ramp(lua).run(0).numbers().concat(), &want.concat(), 1e-5);
}

#[test]
fn a_solid_follows_its_model_when_that_is_replaced() {
    let lua = r#"local function cube(side) mesh.model("cube", {parts = {{shape = "box", size = {side, side, side}}}}) end
        local function gap() print((select(2, scene.raycast(9, 0, 0, -1, 0, 0))) or -1) end
        cube(2)
        local e = scene.spawn{}
        gap() e.model = "cube" gap() cube(4) gap() e.collider = "mesh" cube(6) gap() mesh.remove("cube") gap()"#;
    assert_near(&Cart::new(lua).run(0).numbers().concat(), &[-1.0, 8.0, 7.0, 6.0, -1.0], 1e-5);
}

#[test]
fn slide_takes_its_step_and_slope_from_the_options() {
    let lua = r#"scene.spawn{model = "ramp", collider = "mesh", tags = {"solid"}}
        scene.spawn{hitbox = {{1, 0, 8}, {9, 0.45, 12}}, tags = {"solid"}}
        for _, try in ipairs({{0}, {0, {max_slope = 20}}, {10}, {10, {step = 0.5}}, {10, {step = 1e38}}}) do
          body:set_position(0, 0, try[1])
          local blocked = body:slide(3, -0.1, 0, "solid", try[2])
          print(body.x, body.y, blocked and 1 or 0)
        end"#;
    // A ball of radius r on a slope of angle a is r / cos a - r above it, and meets its foot r tan(a / 2) early.
    let angle = 0.5f64.atan();
    let (lift, early) = (0.3 / angle.cos() - 0.3, 0.3 * (angle / 2.0).tan());
    let want = [[3.0, 1.0 + lift, 0.0], [1.0 - early, 0.0, 1.0], [0.7, 0.0, 1.0], [3.0, 0.45, 0.0], [3.0, 0.45, 0.0]];
    assert_near(&with_ramp(lua).run(0).numbers().concat(), &want.concat(), 2e-3);
}

#[test]
fn a_body_under_a_turned_and_scaled_parent_slides_in_the_worlds_axes() {
    let lua = r#"body.parent = scene.spawn{rotation = {0, 90, 0}, scale = 2}
        scene.spawn{hitbox = {{4, 0, -9}, {4.01, 9, 9}}, tags = {"solid"}}
        body:slide(1000, 0, 1, "solid")
        print(body:world_position())"#;
    assert_near(&with_ramp(lua).run(0).numbers()[0], &[3.4, 0.0, 1.0], 1e-3);
}

/// Boxes come, go, move, change parents and tags, and every answer is compared with a scan of `bounds`.
const CHURN: &str = r#"
local function any(reach) return (math.random() * 2 - 1) * reach end
local function box() local r = 0.2 + math.random() * 2 return {{-r, -r, -r}, {r, r, r}} end
local changes = {
  function() scene.spawn{position = {any(9), any(9), any(9)}, hitbox = box(), tags = {"a"}} end,
  function(e) e:move(any(0.2), any(0.2), any(0.2)) end,
  function(e) e.x = any(9) end,
  function(e) e:set_scale(1 + any(0.5), 1 + any(0.5), 1 + any(0.5)) end,
  function(e) e.hitbox = math.random(5) > 1 and box() or nil end,
  function(e) if e:has_tag("a") then e:remove_tag("a") else e:add_tag("a") end end,
  function(e, other) e.parent = other.id < e.id and math.random(3) == 1 and other or nil end,
  function(e) if math.random(2) == 1 then e:despawn() end end,
}
for _ = 1, 60 do changes[1]() end
local found = 0
local function compare(probe, tag)
  local near, hit, distance = probe:overlapping(tag), scene.raycast(probe.x, probe.y, -1e3, 0, 0, 1, {tag = tag})
  local x0, y0, z0, x1, y1, z1 = probe:bounds()
  local count, first, nearest = 0, nil, math.huge
  for _, e in ipairs(tag and scene.tagged(tag) or scene.entities()) do
    local a0, b0, c0, a1, b1, c1 = e:bounds()
    if probe.hitbox and e.hitbox and e ~= probe and x0 < a1 and a0 < x1 and y0 < b1 and b0 < y1 and z0 < c1 and c0 < z1 then
      count = count + 1
      assert(near[count] == e, "an overlap is missing")
    end
    if e.hitbox and a0 < probe.x and probe.x < a1 and b0 < probe.y and probe.y < b1 and c0 < nearest then
      first, nearest = e, c0
    end
  end
  assert(#near == count and hit == first and (not hit or math.abs(distance - 1e3 - nearest) < 1e-4))
  found = found + count
end
function game.update()
  for _ = 1, 8 do
    local all = scene.entities()
    changes[math.random(#changes)](all[math.random(#all)], all[math.random(#all)])
    all = scene.entities()
    if math.random(2) == 1 then compare(all[math.random(#all)], math.random(2) == 1 and "a" or nil) end
  end
  if engine.tick == 200 then print(found) end
end"#;

#[test]
fn the_index_agrees_with_a_scan_through_every_kind_of_change() {
    assert!(Cart::new(CHURN).run(200).numbers()[0][0] > 300.0);
}

#[test]
fn a_blade_lists_what_it_touches_in_id_order() {
    let lua = r#"for x = 3, 1, -1 do
          scene.spawn{name = "post" .. x, position = {x, 0, 0}, hitbox = {{-0.1, 0, -0.1}, {0.1, 2, 0.1}}, tags = {"foe"}}
        end
        for _, e in ipairs(scene.overlap_capsule(0, 1, 0.25, 2, 1, 0.25, 0.2, "foe")) do print(e.name) end
        print(#scene.overlap_capsule(0, 1, 0.35, 2, 1, 0.35, 0.2, "foe"))"#;
    assert_eq!(with_ramp(lua).run(0).lines(), ["post2", "post1", "0"]);
}

#[test]
fn a_path_goes_round_walls_but_over_floors_and_under_lintels() {
    let lua = r#"local wall = scene.spawn{hitbox = {{-1, 0, 2}, {3, 1, 2.5}}, tags = {"solid"}}
        local function points(options) local path = nav.path(0, 0, 0, 4, options) print(path and #path or 0) end
        assert(#nav.path(0, 0, 0, 4) > 2)
        points{ignore = wall} points{avoid = "water"} points{y = 1} points{radius = 1.6}
        wall.y = 2.1 points()"#;
    assert_eq!(with_ramp(lua).run(0).lines(), ["2", "2", "2", "0", "2"]);
}

#[test]
fn a_path_knows_a_solid_by_what_it_has_between_the_floor_and_the_walkers_height() {
    let lua = r#"local function points(...) local path = nav.path(...) print(path and #path or 0) end
        scene.spawn{hitbox = {{-5, 0, -0.1}, {5, 2, 0.1}}, position = {0, 0, 20}, rotation = {0, 45, 0}, tags = {"solid"}}
        points(2, 22, 3, 23) points(2, 22, 0.1, 20.1)
        -- A pole that leans at 45 degrees is 2 m up at x = 2.
        scene.spawn{hitbox = {{-0.05, 0, -0.05}, {0.05, 9, 0.05}}, position = {0, 0, -20}, rotation = {0, 0, -45}, tags = {"solid"}}
        points(2.5, -22, 2.5, -18) points(2.5, -22, 2.5, -20, {height = 3})
        -- The ramp is 1 m up at x = 3.
        scene.spawn{model = "ramp", collider = "mesh", tags = {"solid"}}
        points(2.6, -4, 2.6, 4, {y = 1}) points(2.6, -4, 2.8, 0, {y = 1})"#;
    assert_eq!(with_ramp(lua).run(0).lines(), ["2", "0", "2", "0", "2", "0"]);
}

#[test]
fn each_rider_of_a_sinking_lift_stands_on_every_tick_whether_or_not_the_cart_carries_it() {
    let lua = r#"local lift = scene.spawn{hitbox = {{-9, -0.5, -2}, {9, 0, 2}}, position = {0, 5, 0}, tags = {"solid"}}
        local carried = scene.spawn{hitbox = body.hitbox, position = {2, 5, 0}}
        body.y = 5
        function game.update()
          local dx, dy = 0.01, engine.tick > 1 and -0.1 or 0
          lift:move(dx, dy, 0)
          assert(select(2, body:slide(0, -0.004, 0, "solid")) and select(2, carried:slide(dx, dy - 0.004, 0, "solid")))
          if engine.tick == 21 or engine.tick == 60 then print(body.x, body.y, carried.x, carried.y) end
        end"#;
    assert_near(&with_ramp(lua).run(60).numbers().concat(), &[0.0, 3.0, 2.21, 3.0, 0.0, 0.0, 2.6, 0.0], 1e-4);
}

#[test]
fn a_ram_holds_a_body_against_a_wall_and_pushes_it_on_when_the_wall_goes() {
    let lua = r#"local wall = scene.spawn{hitbox = {{1, 0, -5}, {1.2, 4, 5}}, tags = {"solid"}}
        local ram = scene.spawn{hitbox = {{-3, 0, -5}, {-1, 3, 5}}, tags = {"solid"}}
        function game.update()
          ram.x = math.min(1.9, ram.x + 0.05)
          if engine.tick == 60 then wall:despawn() end
          body:slide(0, -0.05, 0, "solid")
          if engine.tick >= 59 then print(body:position()) end
        end"#;
    assert_near(&with_ramp(lua).run(60).numbers().concat(), &[0.7, 0.0, 0.0, 1.2, 0.0, 0.0], 1e-4);
}

#[test]
fn wrong_options_are_named_with_the_carts_line() {
    for (call, word) in [
        ("scene.raycast(0, 0, 0, 1, 0, 0, {tags = 'a'})", "\"tag\""),
        ("body:slide(0, 0, 0, 'solid', {max_slope = 91})", "max_slope"),
        ("scene.overlap_capsule(0, 0, 0, 1, 1, 1, -1)", "radius"),
        ("nav.path(0, 0, 0/0, 1)", "finite"),
        ("body.collider = 'ball'", "sphere"),
    ] {
        with_ramp(call).run(0).fails_with(&["main.lua:3", word]);
    }
}
