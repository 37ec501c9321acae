//! The `task` module.

use serde_json::json;

use crate::support::Cart;

/// All on the first line, so that errors have the test's own line numbers. `say` prints the tick before its words.
pub fn cart(lua: &str) -> Cart {
    let say = "local function say(...) print(engine.tick, ...) end";
    let events = [(0.1, "wind"), (0.2, "hit"), (0.2, "shout")].map(|(t, name)| json!({"t": t, "name": name}));
    let part = json!({"shape": "box", "size": [1, 1, 1], "bone": "b", "morphs": {"wide": {"scale": [2, 1, 1]}}});
    let model = json!({"veduta": "model/1", "bones": [{"name": "b", "position": [0, 0, 0]}], "parts": [part],
        "animations": {"swing": {"length": 0.5, "tracks": {}, "events": events}}});
    Cart::new(&format!(r#"local task, tween = require("task"), require("tween") {say} {lua}"#))
        .with_json("m.json", model)
}

#[test]
fn tasks_start_at_once_and_go_on_after_the_kinds_oldest_first() {
    let lua = r#"task.run(function(word) say(word) task.wait(0.05) say("a") task.wait() say("a") end, "start")
        task.run(function() for _ = 1, 3 do task.wait() end say("b") end)
        task.run(function() say(task.wait_until(function() return engine.tick > 4 and "late" end)) end)
        kinds.k = {update = function() if engine.tick == 3 then say("kind") end end}
        scene.spawn{kind = "k"}
        function game.update()
          if engine.tick == 2 then task.run(function() task.wait(0) say("c") end) end
        end
        function game.late_update() if engine.tick == 3 then say("late_update") end end"#;
    assert_eq!(cart(lua).run(9).lines(), ["0 start", "3 kind", "3 a", "3 b", "3 c", "3 late_update", "4 a", "5 late"]);
}

#[test]
fn a_task_goes_on_in_the_tick_that_loads_its_scene_wherever_it_asked() {
    // A menu calls its functions after `game.draw`, which is too late for that tick's load.
    let lua = r#"local function enter()
          scene.load("cave") task.wait_for_scene() say(scene.name(), scene.spawn{name = "hero"}.name)
        end
        function game.scene_loaded() say("loaded") end
        function game.update()
          if engine.tick == 2 then task.run(enter) task.run(scene.spawn{}, function() task.wait_for_scene() say("no") end) end
          if engine.tick == 8 then engine.time_scale = 0 task.run(enter) end
          if engine.tick == 10 then engine.time_scale = 1 end
        end
        function game.late_update() if engine.tick == 7 then say(scene.find("hero") ~= nil) end end
        function game.draw() if engine.tick == 4 then task.run(enter) end end"#;
    let lines = cart(lua).with_json("cave.json", json!({"veduta": "scene/1"})).run(12).lines();
    assert_eq!(lines, ["2 loaded", "2 cave hero", "5 loaded", "5 cave hero", "7 true", "8 loaded", "10 cave hero"]);
}

#[test]
fn tasks_and_tweens_keep_game_time() {
    // 5 ticks, a hit-stop of 6, 4 ticks, a pause of 10, and the 21 ticks that are left at half speed.
    let lua = r#"local thing = {n = 0}
        tween.to(thing, {n = 30}, 0.5)
        task.run(function() task.wait(0.5) say("woke", thing.n) end)
        function game.late_update()
          if engine.tick == 5 then engine.freeze(0.1) end
          if engine.tick == 15 then engine.time_scale = 0 end
          if engine.tick == 25 then engine.time_scale = 0.5 end
          if engine.tick == 11 or engine.tick == 25 then say(("%.3f"):format(thing.n)) end
        end"#;
    assert_eq!(cart(lua).run(80).lines(), ["11 5.000", "25 9.000", "67 woke 30"]);
}

#[test]
fn a_task_hears_each_event_once_even_if_the_game_pauses_on_it() {
    let lua = r#"local e = scene.spawn{model = "m", anim = "swing"}
        task.run(function()
          for _, event in ipairs{"wind", "hit", "shout", "end", "end", "hit"} do task.wait_for(e, event) say(event) end
        end)
        function game.update() engine.time_scale = engine.tick == 6 and 0 or 1 end"#;
    assert_eq!(cart(lua).run(60).lines(), ["7 wind", "13 hit", "13 shout", "31 end", "31 end"]);
}

#[test]
fn a_task_ends_with_its_entity_or_the_one_that_it_waits_on() {
    let lua = r#"local e = scene.spawn{model = "m", anim = "swing"}
        local function closing(word) return setmetatable({}, {__close = function() say(word) end}) end
        local own = task.run(e, function() local _ <close> = closing("owned") while true do e:move(1, 0, 0) task.wait() end end)
        task.run(function() local _ <close> = closing("event") task.wait_for(e, "hit") say("never") end)
        task.run(function() local _ <close> = closing("tween") tween.to(e, {y = 1}, 1):wait() say("never") end)
        task.run(function() say(own:wait(), own.done, task.run(e, say, "never").done) end)
        function game.update() if engine.tick == 3 then e:despawn() end end"#;
    assert_eq!(cart(lua).run(70).lines(), ["3 owned", "3 event", "3 tween", "3 false true true"]);
}

#[test]
fn tasks_are_waited_for_with_no_tick_lost_and_can_be_cancelled() {
    let lua = r#"local doomed = task.run(function() task.wait(1) say("never") end)
        task.run(function()
          say(task.run(function() task.run(task.wait, 0.1):wait() end):wait())
          say(task.run(function() end):wait())
          say(doomed:wait())
        end)
        local own
        own = task.run(function() task.wait(0.2) doomed:cancel() own:cancel() say("on") task.wait() say("never") end)"#;
    assert_eq!(cart(lua).run(70).lines(), ["6 true", "6 true", "12 on", "12 false"]);
}

#[test]
fn an_error_in_a_task_has_its_own_line_and_stack() {
    for (slip, words) in
        [("local x = nil + 1", "arithmetic"), ("scene.find(3)", "argument 1 (name)"), ("error{message = 'oh'}", "oh")]
    {
        for wait in ["task.wait()", ""] {
            let lua = format!("local function inner()\n{slip}\nend\ntask.run(function()\n{wait} inner()\nend)");
            let ran = cart(&lua).run(3).fails_with(&[words, "main.lua:2: in inner", "main.lua:5"]);
            assert!(ran.stderr.lines().next().unwrap().contains("main.lua:2"), "{}", ran.stderr);
        }
    }
}

#[test]
fn the_watchdog_stops_a_task_that_never_waits() {
    let lua = "task.run(function() task.wait()\nwhile true do pcall(function() end) end\nend)";
    cart(lua).run(3).fails_with(&["main.lua:2", "time limit"]);
}

#[test]
fn mistakes_are_reported_at_the_carts_line() {
    for (lua, words) in [
        ("task.wait(1)", "only inside a task"),
        ("tween.to({n = 0}, {n = 1}, 1):wait()", "only inside a task"),
        ("task.run(function() coroutine.wrap(function() task.wait() end)() end)", "only inside a task"),
        ("task.run(nil)", "expected a function"),
        ("task.run({}, print)", "expected a function"),
        ("task.run(function() task.wait('1') end)", "a number of seconds"),
        ("task.run(function() task.wait_for('hit') end)", "an entity and an event's name"),
        ("task.run(task.wait).cancel()", "with a colon"),
        ("local own own = task.run(function() task.wait() own:wait() end)", "for itself"),
    ] {
        cart(&format!("\n{lua}")).run(2).fails_with(&["main.lua:2", words]);
    }
    let lua = "task.run(function() task.wait_for(scene.spawn{}, 'shuot') end)";
    cart(lua).run(0).passes().says(&[r#"no clip has an event "shuot"; did you mean "shout"?"#]);
}

#[test]
fn a_cutscene_waits_for_a_dialogue() {
    let lua = r#"task.run(function()
          require("dialogue").play({{text = "Hello", seconds = 0.5}}, {on_done = function() say("said") end}):wait()
          say("on")
        end)"#;
    // A dialogue moves on after the tasks have had their turn.
    let lines = cart(lua).run(40).lines();
    let tick: u32 = lines[0].strip_suffix(" said").unwrap().parse().unwrap();
    assert_eq!(lines[1], format!("{} on", tick + 1));
}
