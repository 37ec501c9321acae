//! Many characters in one another's way.

use super::cast;

/// Ends the run once all have arrived, and prints how many seconds that took. No one may fall.
const UNTIL_ALL_ARRIVE: &str = "function game.late_update()
      local all = true
      for _, one in ipairs(people) do
        assert(one.entity.y > -0.1, 'one fell')
        all = all and one.arrived
      end
      if all then print(engine.time) engine.quit() end
    end";

fn all_arrive_within(seconds: u32, lua: &str) {
    let printed = cast(&format!("{lua}\n{UNTIL_ALL_ARRIVE}")).run(60 * seconds).numbers();
    assert_eq!(printed.len(), 1, "some were still on their way");
}

/// Two squares of `side` by `side`, 1 m apart in rank and file, change places across z = 0.
fn two_squares(side: u32) -> String {
    format!(
        "for i = 0, 2 * {side} * {side} - 1 do
          local x, z = i // 2 % {side} - {side} // 2, (4 + i // 2 // {side}) * (i % 2 * 2 - 1)
          person(x, 0, z):go(x, 0, -z)
        end"
    )
}

#[test]
fn fifty_cross_a_doorway_from_both_sides() {
    let walls = "floor(20) box(-20, 0, -0.2, -0.6, 3, 0.2) box(0.6, 0, -0.2, 20, 3, 0.2)";
    all_arrive_within(45, &format!("{walls} {}", two_squares(5)));
}

#[test]
fn no_one_is_steered_off_a_bridge() {
    let ground = "box(-3, -1, -8, 3, 0, -2) box(-3, -1, 2, 3, 0, 8) box(-0.6, -1, -2, 0.6, 0, 2)";
    all_arrive_within(45, &format!("{ground} {}", two_squares(3)));
}

#[test]
fn a_ring_changes_places_through_its_middle() {
    let lua = "floor(20) for i = 1, 20 do
          local x, z = 6 * math.sin(i * math.pi / 10), 6 * math.cos(i * math.pi / 10)
          person(x, 0, z):go(-x, 0, -z)
        end";
    all_arrive_within(12, lua);
}

#[test]
fn those_sent_from_one_spot_to_one_spot_gather_round_it() {
    let lua = "floor(20) for _ = 1, 12 do person(0, 0, 0):go(8, 0, 0) end
        function game.late_update()
          if engine.tick < 420 then return end
          for _, one in ipairs(people) do
            assert(one.arrived and one.speed == 0)
            print(('%a %a'):format(one.entity.x, one.entity.z))
            assert((one.entity.x - 8) ^ 2 + one.entity.z ^ 2 < 2.5 ^ 2)
          end
        end";
    let [first, second] = [(); 2].map(|()| cast(lua).run(420).lines());
    assert_eq!((first.len(), &first), (12, &second));
}
