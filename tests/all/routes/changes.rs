//! `nav.route` among solids that come, move and go.

use super::cart;

#[test]
fn it_notices_each_change_at_once() {
    let lua = "floor(4)
        local function is_open() return select(2, nav.route(0, 0, -3, 0, 0, 3)) end
        assert(is_open())
        local door = box(-4, 0, 0, 4, 3, 0.2) assert(not is_open())
        door.y = 2 assert(is_open())
        door.y = 0 assert(not is_open())
        door:remove_tag('solid') assert(is_open())
        door:add_tag('solid') assert(not is_open())
        door.hitbox = {{-2, 0, 0}, {4, 3, 0.2}} assert(is_open())
        door:set_scale(2, 1, 1) assert(not is_open())
        door:despawn() assert(is_open())";
    cart(lua).run(0).passes();
}

#[test]
fn what_was_asked_before_makes_no_difference() {
    let routes = |asks: bool| {
        let lua = format!(
            "floor(12)
            local crates = {{}}
            for i = 1, 12 do crates[i] = box(-1, 0, -0.4, 1, i / 8, 0.4) end
            function game.update()
              for i, crate in ipairs(crates) do
                crate:set_position(math.sin(i * 7 + engine.tick / 5) * 4, 0, i - 6)
                crate:set_rotation(0, i * engine.tick * 3, 0)
              end
              if {asks} then nav.route(engine.tick - 5, 0, -9, 5 - engine.tick, 0, 9) end
              if engine.tick < 8 then return end
              for _, at in ipairs((nav.route(0, 0, -9, 0, 0, 9))) do print(('%a %a %a'):format(table.unpack(at))) end
            end"
        );
        cart(&lua).run(8).lines()
    };
    let fresh = routes(false);
    assert!(fresh.len() > 2);
    assert_eq!(routes(true), fresh);
}
