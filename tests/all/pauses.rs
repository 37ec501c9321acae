//! Pauses and hit-stops: no event and no input is lost in one, or seen twice.

use serde_json::json;

use crate::support::Cart;
use crate::support::rigs::arm;

/// The clip `jab` has the event `hit` in tick 10, and `walk` has `step` after a metre.
fn cart(script: &str) -> Cart {
    let clips = json!({
        "jab": {"length": 1, "events": [{"t": 0.16, "until": 0.19, "name": "hit"}]},
        "walk": {"length": 1, "loop": true, "stride": 2, "events": [{"t": 0.5, "name": "step"}]},
    });
    let main = format!(
        r#"local function report(who, e)
          for _, name in ipairs(e:anim_events()) do print(engine.tick, who, name) end
        end
        kinds.hero = {{update = function(e) report("kind", e) if act then act(e) end end}}
        e = scene.spawn{{kind = "hero", model = "arm"}}
        function game.update() report("game", e) every(engine.tick) end
        {script}"#
    );
    Cart::new(&main).with_json("arm.json", arm(clips))
}

#[test]
fn an_event_on_the_tick_that_pauses_reaches_the_game_then_and_the_kinds_later() {
    let pause = "function every(tick) engine.time_scale = tick >= 10 and tick < 14 and 0 or 1 end";
    for (start, name) in [
        ("e.anim = 'jab'", "hit"),
        ("e:add_layer('top', {anim = 'jab'})", "hit"),
        ("e.anim = 'walk' function act() e:move(0.12, 0, 0) end", "step"),
    ] {
        let want = [format!("10 game {name}"), format!("14 kind {name}")];
        assert_eq!(cart(&format!("{start} {pause}")).run(20).lines(), want);
    }
}

#[test]
fn a_freeze_lets_its_tick_finish_and_then_stops_time_for_real_seconds() {
    let script = r#"e.anim, engine.time_scale = "jab", 2
        function every(tick) if e:anim_events()[1] then engine.freeze(0.05) engine.freeze(0.02) end end
        function game.late_update()
          local sixtieths = function(seconds) return math.floor(seconds * 60 + 0.5) end
          if engine.tick >= 5 then
            print(engine.tick, sixtieths(engine.dt), sixtieths(engine.time), sixtieths(e.anim_time), engine.time_scale == 2)
          end
        end"#;
    let want = [
        "5 game hit",
        "5 kind hit",
        "5 2 10 10 true",
        "6 0 10 10 true",
        "7 0 10 10 true",
        "8 0 10 10 true",
        "9 2 12 12 true",
    ];
    assert_eq!(cart(script).run(9).lines(), want);
}

#[test]
fn a_freeze_that_is_asked_for_on_every_tick_lets_the_game_move_on() {
    let script = r#"e.anim = "jab" function every() if e:in_event("hit") then engine.freeze(2 / 60) end end
        function act() if engine.tick > 10 then print(engine.tick) end end"#;
    assert_eq!(cart(script).run(17).lines(), ["10 game hit", "10 kind hit", "13", "16", "17"]);
    cart("engine.freeze(100)").run(0).fails_with(&["main.lua", "from 0 to 60"]);
}

#[test]
fn the_first_tick_after_a_freeze_gets_all_the_input_once_and_a_recording_repeats_that() {
    let script = r#"local function seen(who)
          local words = {}
          for _, ask in ipairs{"pressed", "released"} do
            for _, button in ipairs{"a", "b"} do words[#words + 1] = input[ask](button) and ask .. " " .. button or nil end
          end
          words[#words + 1] = input.pressed("x", 2) and "second" or nil
          local moved, turned = input.pointer_delta(), input.wheel()
          words[#words + 1] = moved + turned ~= 0 and ("%d %d"):format(moved, turned) or nil
          if #words > 0 then print(engine.tick, who, table.concat(words, ", ")) end
        end
        function every(tick) seen("game") if tick == 2 then engine.freeze(4 / 60) end end
        function act() seen("kind") end"#;
    let inputs = json!([
        {"tick": 2, "press": ["a"]},
        {"tick": 3, "press": ["b"], "pointer_delta": [3, 0], "wheel": 1},
        {"tick": 4, "release": ["a", "b"]},
        {"tick": 5, "press": ["x"], "player": 2},
        {"tick": 6, "pointer_delta": [4, 0], "wheel": 2},
    ]);
    let scenario = json!({"veduta": "scenario/1", "ticks": 9, "inputs": inputs, "invariants": ["finite_positions"]});
    let cart = cart(script).with_json("s.json", scenario);
    let all = "pressed b, released a, released b, second, 7 3";
    let want = ["2 game pressed a".into(), "2 kind pressed a".into(), format!("7 game {all}"), format!("7 kind {all}")];
    let run = ["run", "--headless", "--ticks", "9", "--scenario"];
    assert_eq!(cart.console(&[&run[..], &["s.json", "--record", "out/again.json"]].concat()).lines(), want);
    assert_eq!(cart.console(&[&run[..], &["out/again.json"]].concat()).lines(), want);
}

#[test]
fn a_dialogue_box_stays_on_screen_through_a_freeze() {
    let script = r#"require("dialogue").play{{text = "Take that!", seconds = 9}}
        function every(tick) if tick == 30 then engine.freeze(0.5) end end"#;
    let cart = cart(script);
    let frozen = cart.render(35);
    assert!(frozen == cart.render(30) && frozen != cart.render(0));
}
