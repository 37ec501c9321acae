//! Lua as a cart has it: the sandbox, repeatable runs, modules and located errors.

use crate::support::Cart;

fn prints(lua: &str) -> Vec<String> {
    Cart::new(lua).run(0).lines()
}

#[test]
fn nothing_reaches_files_or_bytecode() {
    let lua = r#"print(io, os, debug, package, dofile, loadfile, string.dump)
        print(load("\27Lua", "x", "b"))
        print(load("return a", "x", "t", {a = 7})(), load("return type(math)")())"#;
    assert_eq!(
        prints(lua),
        ["nil nil nil nil nil nil nil", "nil attempt to load a binary chunk (mode is 't')", "7 table"]
    );
}

#[test]
fn keys_come_in_one_order() {
    let lua = r#"local first, second = scene.spawn{name = "first"}, scene.spawn{}
        local t = {[second] = 9, b = 5, [10] = 3, a = 4, [true] = 7, [first] = 8, [-1] = 1, [false] = 6, [2.5] = 2}
        local by_pairs, by_next = {}, {}
        for _, v in pairs(t) do by_pairs[#by_pairs + 1] = v end
        for _, v in next, t do by_next[#by_next + 1] = v end
        print(table.concat(by_pairs), table.concat(by_next), first, second)"#;
    assert_eq!(prints(lua), ["123456789 123456789 entity \"first\" entity 2"]);
}

#[test]
fn next_visits_each_key_once_whatever_happened_to_the_table_before() {
    let lua = r#"local t = {}
        for round = 1, 3000 do
          for _ = 1, math.random(0, 4) do t["k" .. math.random(30)] = math.random(3) > 1 or nil end
          if round % 3 == 0 then next(t) end
          local want, seen, count = 0, {}, 0
          for _ in pairs(t) do want = want + 1 end
          for key in next, t do
            assert(not seen[key], "twice")
            seen[key], count = true, count + 1
            if math.random(4) == 1 then t[key] = nil end
            if math.random(4) == 1 then next(t) end
            if math.random(9) == 1 then for _ in next, t do end end
          end
          assert(count == want, "missed")
        end
        local big, drained = {}, 0
        for i = 1, 50000 do big["k" .. i] = i end
        while next(big) do big[next(big)], drained = nil, drained + 1 end
        print(drained)"#;
    assert_eq!(prints(lua), ["50000"]);
}

#[test]
fn sorting_is_stable_and_right() {
    let lua = r#"for _, count in ipairs{0, 1, 5, 6, 7, 13, 500} do
          local list = {}
          for i = 1, count do list[i] = {key = math.random(9), place = i} end
          table.sort(list, function(a, b) return a.key < b.key end)
          assert(#list == count)
          for i = 2, count do
            local a, b = list[i - 1], list[i]
            assert(a.key < b.key or a.key == b.key and a.place < b.place)
          end
        end
        local words = {"pear", "apple", "fig"} table.sort(words) print(table.concat(words, " "))"#;
    assert_eq!(prints(lua), ["apple fig pear"]);
}

#[test]
fn addresses_are_serial_numbers() {
    let lua = r#"local t = {} print(t, print, ("%s %5.1f%% %p"):format(t, 2, t), setmetatable({}, {__tostring = function() return "own" end}))"#;
    assert_eq!(prints(lua), ["table: 0x00000001 function: 0x00000002 table: 0x00000001   2.0% 0x00000001 own"]);
}

#[test]
fn the_seed_decides_the_dice() {
    let cart = Cart::new("print(math.random(1 << 40)) math.randomseed() print(math.random(1 << 40))");
    let roll = |seed| cart.console(&["run", "--headless", "--ticks", "0", "--seed", seed]).lines();
    assert_eq!(roll("7"), roll("7"));
    assert_ne!(roll("7"), roll("8"));
}

#[test]
fn coroutines_work_as_in_plain_lua() {
    let lua = r#"local step = coroutine.wrap(function(a) local ok, b = pcall(coroutine.yield, a + 1) return ok, b, coroutine.isyieldable() end)
        print(step(1)) print(step("b"))
        print(select(2, coroutine.running()), coroutine.isyieldable(), (pcall(coroutine.yield)), (pcall(step)))
        print(select(2, pcall(coroutine.wrap(error), {code = 4})).code)"#;
    assert_eq!(prints(lua), ["2", "true b true", "true false false false", "4"]);
}

#[test]
fn modules_load_once_from_either_place() {
    let cart = Cart::new(r#"print(require("a.b") == require("a/b"), require("c").name, require("quiet"))"#)
        .with("a/b.lua", "print('loading') return {}")
        .with("c/init.LUA", "return {name = ...}")
        .with("quiet.lua", "");
    assert_eq!(cart.run(0).lines(), ["loading", "true c true"]);
}

#[test]
fn module_faults_name_their_file() {
    let cart = Cart::new("")
        .with("lib/broken.lua", "\nlocal = 1")
        .with("a.lua", "require('b')")
        .with("b.lua", "\nrequire('a')");
    for (lua, words) in [
        ("\n\nrequire('lib.broken')", &["lib/broken.lua:2", "main.lua:3"][..]),
        ("require('lib.brokn')", &["main.lua:1", "did you mean \"lib.broken\""]),
        ("require('a')", &["b.lua:2", "still loading"]),
        ("require('../a')", &["main.lua:1", "outside the cart"]),
    ] {
        cart.write("main.lua", lua);
        cart.run(0).fails_with(words);
    }
}

#[test]
fn every_kind_of_error_has_the_carts_line_and_a_traceback() {
    for fault in [
        "error('boom')",
        "error('boom', 0)",
        "error({code = 1})",
        "local x = nil + 1",
        "table.sort({1, 'a'})",
        "pairs(nil)",
        "('%d'):format('x')",
        "scene.find(3)",
        "coroutine.wrap(function() scene.find(3) end)()",
        "local function f() return 1 + f() end f()",
    ] {
        let lua = format!("local function inner()\n  do {fault} end\nend\nfunction game.update() inner() end");
        let ran = Cart::new(&lua).run(1).fails_with(&["error: main.lua:2: ", "stack traceback"]);
        assert!(!ran.stderr.contains("marrow:"), "{}", ran.stderr);
    }
}

#[test]
fn a_character_that_came_with_pasted_code_is_named() {
    for (line, words) in [
        ("print(“hi”)", "a curly quote (U+201C)"),
        ("print('→')\u{a0}print(1)", "a special space (U+00A0)"),
        ("local x = 2 – 1", "a long dash (U+2013)"),
        ("local café = 1", "(U+00E9)"),
    ] {
        Cart::new(&format!("-- Zoë’s\n{line}")).run(0).fails_with(&["main.lua:2: ", words]);
    }
    Cart::new("").with("cart.json", "{“title”: 1}").run(0).fails_with(&["cart.json:1:2: ", "a curly quote (U+201C)"]);
}

#[test]
fn a_script_is_searched_and_quoted_whatever_ends_its_lines() {
    for end in ["\n", "\r\n", "\r"] {
        let lines = ["-- a prop", "print(mesh.info('prop').triangles)", "error('boom') -- the third"];
        let cart = Cart::new(&lines.join(end)).with("prop.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        cart.run(0).fails_with(&["main.lua:3: boom", "3 | error('boom') -- the third"]);
        let typo = ["-- a hero", "scene.spawn{name = 'hero'}", "function game.update() scene.find('hreo') end"];
        Cart::new(&typo.join(end)).console(&["check", "--strict"]).fails_with(&["main.lua:3", "did you mean \"hero\""]);
    }
}

#[test]
fn an_error_in_a_kinds_init_shows_both_lines() {
    let lua = "kinds.k = {init = function()\n error('boom') end}\n\nscene.spawn{kind = 'k'}";
    Cart::new(lua).run(0).fails_with(&["error: main.lua:2: boom", "main.lua:4"]);
}

#[test]
fn a_caught_error_of_the_console_is_a_string() {
    let lua = "local ok, problem = pcall(function() scene.find(3) end) print(ok, type(problem), problem)";
    let want = "false string main.lua:1: scene.find: argument 1 (name): expected a string, found 3";
    assert_eq!(prints(lua), [want]);
}

#[test]
fn a_caught_error_of_the_library_has_the_carts_line() {
    let lua = r#"for _, slip in ipairs{
          function() local _ = ("%d"):format(1.5) end,
          function() table.sort(nil) end,
          function() for _ in pairs(nil) do end end,
          function() coroutine.resume(1) end,
          function() require(1) end,
          function() ("x"):rep({}) end,
        } do print((select(2, pcall(slip)):match("^(.-): bad argument"))) end
        print(pcall(require, "blames"))"#;
    let lines = Cart::new(lua).with("blames.lua", "error('the caller', 2)").run(0).lines();
    let want = (2..=7).map(|line| format!("main.lua:{line}")).chain(["false the caller".into()]);
    assert_eq!(lines, want.collect::<Vec<_>>());
}

#[test]
fn an_error_that_leaves_a_coroutine_is_shown_where_it_was_raised() {
    for fault in ["error('boom')", "scene.find(3)"] {
        let lua = format!("local step = coroutine.wrap(function()\n{fault} end)\nstep()");
        assert!(!Cart::new(&lua).run(0).fails_with(&["error: main.lua:2: "]).stderr.contains(": main.lua:2: main"));
    }
}

#[test]
fn the_standard_libraries_can_be_required_unless_the_cart_has_its_own() {
    let lua = r#"print(require("string") == string, require("_G") == _G, require("utf8"), (pcall(require, "os")))"#;
    assert_eq!(Cart::new(lua).with("utf8.lua", "return 'own'").run(0).lines(), ["true true own false"]);
}

#[test]
fn warnings_are_shown_once_unless_they_are_turned_off() {
    let lua = r#"function game.update() warn("low ", "fuel") end
        warn("@off") warn("hidden") warn("@on")
        setmetatable({}, {__gc = function() error("lost") end}) collectgarbage()"#;
    let ran = Cart::new(lua).run(5).passes().says(&["error in __gc (main.lua:3: lost)"]);
    assert_eq!(ran.stderr.matches("warning: main.lua:1: low fuel").count(), 1, "{}", ran.stderr);
    assert!(!ran.stderr.contains("hidden"), "{}", ran.stderr);
}

#[test]
fn a_long_path_is_shown_whole() {
    let folder = "a_folder_with_a_long_name/".repeat(3);
    let cart = Cart::new(&format!("require('{folder}m')")).with(&format!("{folder}m.lua"), "\nerror('boom')");
    cart.run(0).fails_with(&[&format!("error: {folder}m.lua:2: boom")]);
}

#[test]
fn a_long_repeat_is_whole_and_an_empty_one_takes_no_time() {
    let lua = r#"local text = ("abc"):rep(5e3)
        print(#text, select(2, text:gsub("abc", "")), #("a"):rep(5000, ", "), #(""):rep(1 << 62))"#;
    assert_eq!(Cart::new(lua).run(0).lines(), ["15000 5000 14998 0"]);
}
