//! What would never end, or never fit, is stopped with its line and the limit's name.

use crate::support::Cart;

#[test]
fn endless_callbacks_are_stopped_wherever_they_hide() {
    let hiding_places = [
        "while true do pcall(function() while true do end end) end",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "xpcall(function() while true do end end, function() while true do end end)",
        "local _ <close> = setmetatable({}, {__close = function() while true do end end})",
        "print(('a'):rep(60):find(('a*'):rep(30) .. 'b'))",
        "print(('a'):rep(2e7):find(('a'):rep(1e7) .. 'b', 1, true))",
        "setmetatable({}, {__gc = function() while true do end end}) collectgarbage()",
        "local function twice(n) return n > 0 and twice(n - 1) == twice(n - 1) end twice(99)",
        "local function again() return again() end again()",
        "print(('('):rep(1e8):find('%b()'))",
        "repeat until engine.tick < 0",
        "table.move({}, 1, 1e15, 2)",
        "load(collectgarbage)",
        "local t = {} setmetatable(t, {__call = t})()",
    ];
    std::thread::scope(|scope| {
        for lua in hiding_places {
            let cart = Cart::new(&format!("function game.update()\n{lua} end"));
            scope.spawn(move || cart.run(1).fails_with(&["main.lua:2", "time limit"]));
        }
    });
}

#[test]
fn a_runaway_pattern_fails_only_its_own_scenario() {
    let lua = "function game.update() if engine.tick == 9 then ('a'):rep(3000):find('.-.-.-.-b') end end";
    let scenario =
        |ticks| serde_json::json!({"veduta": "scenario/1", "ticks": ticks, "invariants": ["finite_positions"]});
    let cart = Cart::new(lua).with_json("a.json", scenario(9)).with_json("b.json", scenario(8));
    cart.console(&["scenario"]).fails_with(&["main.lua:1", "time limit", "1 passed, 1 failed"]);
}

#[test]
fn runaway_memory_names_its_line() {
    for lua in ["\nlocal t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e7) .. i end", "\nlocal s = ('x'):rep(1e9)"] {
        Cart::new(lua).run(0).fails_with(&["main.lua:2", "512 MiB"]);
    }
}

#[test]
fn tables_that_hold_themselves_are_refused() {
    Cart::new("local t = {} t.tags = {t}\nscene.spawn(t)").run(0).fails_with(&["main.lua:2", "nesting", "128"]);
}

#[test]
fn a_long_chain_of_parents_needs_no_deep_stack() {
    let lua = "local first = scene.spawn{} local last = first
        for _ = 1, 30000 do last = scene.spawn{parent = last, position = {0, 1, 0}} end
        print(last:world_position()) first:move(2, 0, 0) print(last:world_position()) first:despawn()
        function game.draw() print(#scene.entities()) end";
    assert_eq!(Cart::new(lua).run(0).numbers(), [vec![0.0, 30000.0, 0.0], vec![2.0, 30000.0, 0.0], vec![0.0]]);
}

#[test]
fn a_file_past_the_limit_is_not_read() {
    let cart = Cart::new("");
    std::fs::File::create(cart.path.join("huge.json")).unwrap().set_len((256 << 20) + 1).unwrap();
    cart.run(0).fails_with(&["huge.json", "256 MiB"]);
}

#[cfg(unix)]
#[test]
fn links_do_not_lead_out_of_the_cart() {
    use std::os::unix::fs::symlink;
    let cart = Cart::new("require('inside') require('outside')").with("lib/real.lua", "print('inside')");
    std::fs::write(cart.home.path().join("secret.lua"), "print('leak')").unwrap();
    symlink("lib/real.lua", cart.path.join("inside.lua")).unwrap();
    symlink("../secret.lua", cart.path.join("outside.lua")).unwrap();
    assert_eq!(cart.run(0).fails_with(&["outside.lua", "outside the cart"]).stdout, "inside\n");
    symlink("..", cart.path.join("up")).unwrap();
    cart.run(0).fails_with(&["up: ", "outside the cart"]);
}
