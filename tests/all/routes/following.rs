//! `hero:go`, for one character or a few.

use super::cast;
use crate::support::assert_near;

/// The tick on which `hero` first arrives, and where it is after the last.
fn arrival(ticks: u32, lua: &str) -> Vec<f64> {
    let watch = format!(
        "function game.late_update()
          first = first or hero.arrived and engine.tick
          if engine.tick == {ticks} then print(first or -1, hero.entity:position()) end
        end"
    );
    cast(&format!("{lua}\n{watch}")).run(ticks).numbers().concat()
}

#[test]
fn it_runs_there_and_stops() {
    let got = arrival(180, "floor(20) hero = person(0, 0, 0) assert(hero:go(6, 0, 8) == false)");
    // 10 m at 4 m/s, with half of the 4/30 s in which it speeds up and of the 4/15 s in which it slows.
    assert_near(&got[..1], &[60.0 * (2.5 + 2.0 / 30.0 + 2.0 / 15.0)], 10.0);
    assert_near(&got[1..], &[6.0, 0.0, 8.0], 0.07);
}

#[test]
fn it_takes_the_stairs_to_a_bridge_over_its_head() {
    let lua = "floor(30) box(-5, 2.2, -1, 5, 2.5, 1)
        for i = 1, 10 do box(10 - i / 2, 0, -1, 10.5 - i / 2, i / 4, 1) end
        hero = person(0, 0, 0) hero:go{0, 2.5, 0}";
    let got = arrival(400, lua);
    // The way is 20 m long.
    assert_near(&got[..1], &[325.0], 30.0);
    assert_near(&got[1..], &[0.0, 2.5, 0.0], 0.07);
}

#[test]
fn it_gets_over_an_edge_that_is_a_hair_too_high() {
    let got = arrival(180, "floor(4) box(-4, 0, 0, 4, 0.305, 4) hero = person(0, 0, -2) hero:go(0, 0.305, 2)");
    assert_near(&got[1..], &[0.0, 0.305, 2.0], 0.07);
}

#[test]
fn it_waits_at_a_shut_gate_and_goes_on_when_that_opens() {
    let lua = "floor(6) hero = person(0, 0, -5) hero:go(0, 0, 5)
        function each_tick(tick)
          if tick == 10 then gate = box(-6, 0, 0, 6, 2, 1) end
          if tick == 120 then
            assert(hero.stranded and not hero.arrived and math.abs(hero.entity.z + 0.35) < 0.1)
            gate:despawn()
          end
        end";
    assert_near(&arrival(300, lua)[1..], &[0.0, 0.0, 5.0], 0.07);
}

#[test]
fn it_chases_a_character_round_a_wall_until_they_touch() {
    let lua = "floor(20) box(-3, 0, 2, 3, 2, 3) hero = person(0, 0, 0) prey = person(-4, 0, 5, {speed = 2})
        people[2] = nil
        function each_tick(tick)
          prey:update(tick < 180 and 1 or 0, 0)
          local has_caught = hero:go(prey.entity:position())
          if tick == 300 then print(has_caught and 1 or 0, apart(hero, prey)) end
        end";
    assert_near(&cast(lua).run(300).numbers().concat(), &[1.0, 0.65], 0.06);
}

#[test]
fn it_goes_round_one_that_stands_and_one_that_comes_head_on() {
    let lua = "floor(20) hero = person(0, 0, -6) hero:go(0, 0, 6) person(0, 0, -3) person(0, 0, 7):go(0, 0, -1)
        function each_tick() assert(apart(hero, people[2]) > 0.605 and apart(hero, people[3]) > 0.605) end";
    let got = arrival(240, lua);
    assert!((180.0..220.0).contains(&got[0]), "{got:?}");
}

#[test]
fn it_finds_the_end_of_a_row_of_bystanders() {
    let lua = "floor(20) box(-20, 0, 0, 0, 2, 1) hero = person(-3, 0, -4) hero:go(-3, 0, 5)
        for i = 0, 3 do person(0.4 + 0.8 * i, 0, 0.2) end";
    assert_near(&arrival(420, lua)[1..], &[-3.0, 0.0, 5.0], 0.07);
}

#[test]
fn a_direction_overrides_the_route_and_go_with_no_place_ends_it() {
    let lua = "floor(20) hero = person(0, 0, 0) people = {} hero:go(0, 0, 15)
        function each_tick(tick)
          if tick <= 60 then return hero:update(1, 0) end
          if tick == 61 then assert(hero.entity.z == 0) end
          if tick == 120 then hero:go() end
          hero:update()
          if tick == 140 then assert(hero.speed == 0 and not hero.arrived and hero.entity.z > 3 and hero.entity.z < 5) end
        end";
    cast(lua).run(140).passes();
}

#[test]
fn it_keeps_to_a_winding_plank_at_any_speed() {
    for options in ["{}", "{speed = 10}", "{speed = 6, acceleration = 8}"] {
        let lua = format!(
            "box(-0.5, -1, -1, 0.5, 0, 8) box(0, -1, 7, 8, 0, 8) box(7, -1, -1, 8, 0, 8)
            hero = person(0, 0, 0, {options}) hero:go(7.5, 0, 0)"
        );
        assert_near(&arrival(480, &lua)[1..], &[7.5, 0.0, 0.0], 0.1);
    }
}

#[test]
fn among_tilted_slabs_no_trip_takes_much_longer_than_its_length() {
    let lua = "floor(12) hero = person(11, 0, 11)
        local function any(most) return (math.random() * 2 - 1) * most end
        for i = 1, 45 do
          local x, y, z = 1.2 + any(1), 0.3 + any(0.2), 1.1 + any(1)
          scene.spawn{position = {any(8), 0, any(8)}, rotation = {i % 2 * any(35), any(180), 0},
            hitbox = {{-x, -y, -z}, {x, y, z}}, tags = {'solid'}}
        end
        function each_tick()
          if hero.has_goal and not hero.arrived then return assert(engine.time < due) end
          local x, z = any(11), any(11)
          local y = 9 - select(2, scene.raycast(x, 9, z, 0, -1, 0, {tag = 'solid'}))
          local points, whole = nav.route(hero.entity.x, hero.entity.y, hero.entity.z, x, y, z)
          if whole then due = engine.time + 2 + 1.5 * length(points) / 4 hero:go(x, y, z) print(1) end
        end";
    assert!(cast(lua).run(4000).lines().len() > 10);
}

#[test]
fn mistakes_are_told_at_the_carts_line() {
    cast("floor(9) person(0, 0, 0):go(1, 2)").run(0).fails_with(&["main.lua", "go", "z"]);
    cast("floor(9) person(0, 0, 0):go(0 / 0, 0, 0)").run(0).fails_with(&["main.lua", "finite"]);
    cast("floor(9) person(0, 0, 0):go(1e9, 0, 0)").run(0).fails_with(&["main.lua", "1,000 km"]);
    cast("floor(9) local hero = person(0, 0, 0) hero:go(1, 0, 1) hero.entity:despawn() hero:go(2, 0, 2)")
        .run(2)
        .passes();
}
