//! State machines, as a cart sees them.

use serde_json::{Value, json};

use crate::support::json::with;
use crate::support::puppets::{picked, play, staged};
use crate::support::rigs::{arm, cart_of, inspect, roll, skin};
use crate::support::{Cart, assert_near};

fn held(degrees: f64) -> Value {
    roll(degrees, degrees, 1.0, json!({"loop": true}))
}

/// `jab` and `cross` take 30 ticks, and the window `combo` is open from the 18th on.
fn model(machine: Value) -> Value {
    let combo = json!({"events": [{"t": 0.1, "name": "swish"}, {"t": 0.3, "until": 0.5, "name": "combo"}]});
    let clips = json!({
        "idle": held(0.0), "walk": held(20.0), "run": held(60.0), "blink": {"length": 0.05},
        "jab": roll(0.0, 30.0, 0.5, combo.clone()), "cross": roll(0.0, 60.0, 0.5, combo),
        "move": {"blend": [{"anim": "walk", "at": 1}, {"anim": "run", "at": 5}]},
        "strafe": {"blend": [{"anim": "idle", "at": [0, 0]}, {"anim": "walk", "at": [1, 0]}, {"anim": "run", "at": [0, 1]}]},
    });
    with(arm(clips), json!({"machine": machine}))
}

fn fighter() -> Value {
    let back = json!({"state": "idle", "on": "end"});
    model(json!({
        "start": "idle",
        "states": {
            "idle": {"anim": "idle", "to": [{"state": "run", "if": "speed > 0.1 and not swimming"}, {"state": "jab", "on": "attack"}]},
            "run": {"anim": "move", "blend": "speed", "to": [{"state": "idle", "if": "speed <= 0.1", "fade": 0.5}]},
            "jab": {"anim": "jab", "to": [{"state": "cross", "on": "attack", "during": "combo"}, back]},
            "cross": {"anim": "cross", "to": [back]},
            "hurt": {"anim": "jab", "to": [back]},
            "dead": {"anim": "idle", "final": true},
        },
        "any": [{"state": "dead", "if": "damage >= 3"}, {"state": "hurt", "on": "hit"}],
    }))
}

/// Prints each change of state, with its tick. `on(tick, method, ...)` calls a method of `e` then.
const CHANGES: &str = r#"local last = ""
    function watch() if e.anim_state ~= last then last = e.anim_state return engine.tick .. ":" .. tostring(last) end end
    function on(tick, method, ...) local before, arguments = at[tick], {...}
      at[tick] = function() if before then before() end e[method](e, table.unpack(arguments)) end end "#;

fn changes_in(cart: Cart, ticks: u32) -> String {
    cart.run(ticks).lines().into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

fn changes(model: Value, ticks: u32, script: &str) -> String {
    changes_in(staged(model, &format!("{CHANGES}{script}")), ticks)
}

#[test]
fn a_condition_takes_its_transition_in_the_next_tick() {
    let script = r#"on(2, "set", "swimming", true) on(3, "set", "speed", 2) on(6, "set", "swimming", false) on(9, "set", "speed", 0.1)"#;
    assert_eq!(changes(fighter(), 12, script), "0:idle 7:run 10:idle");
}

#[test]
fn a_trigger_waits_for_a_fifth_of_a_second_and_is_used_once() {
    // The jab starts in tick 2, so its window opens in tick 20, which is 12 ticks after tick 8.
    let combo =
        |tick: u32| changes(fighter(), 60, &format!(r#"on(1, "trigger", "attack") on({tick}, "trigger", "attack")"#));
    assert_eq!(combo(8), "0:idle 2:jab 20:cross 50:idle");
    assert_eq!(combo(7), "0:idle 2:jab 32:idle");
    assert_eq!(combo(1), "0:idle 2:jab 32:idle");
    assert_eq!(combo(25), "0:idle 2:jab 26:cross 56:idle");
}

#[test]
fn a_hit_stop_holds_the_machine_and_its_triggers_and_a_long_tick_loses_none() {
    let script = r#"at[1] = function() engine.freeze(0.5) end on(1, "trigger", "attack")"#;
    assert_eq!(changes(fighter(), 33, script), "0:idle 32:jab");
    let script = r#"engine.time_scale = 15 on(1, "trigger", "attack")"#;
    assert_eq!(changes(fighter(), 5, script), "0:idle 2:jab 4:idle");
}

#[test]
fn any_goes_first_one_transition_is_taken_in_a_tick_and_nothing_leaves_a_final_state() {
    let script = r#"on(1, "trigger", "attack") on(1, "trigger", "hit") on(1, "set", "speed", 1) on(10, "trigger", "hit")
        on(50, "set", "damage", 3) on(50, "trigger", "hit") on(55, "set", "damage", 0) on(55, "trigger", "hit")"#;
    // The second hit starts the flinch over in tick 11.
    assert_eq!(changes(fighter(), 60, script), "0:idle 2:hurt 41:idle 42:run 51:dead");
}

#[test]
fn a_condition_of_any_does_not_start_its_own_state_over() {
    let states = json!({"idle": {"anim": "idle"}, "fall": {"anim": "jab", "to": [{"state": "idle", "on": "grab"}]}});
    let model = model(json!({"start": "idle", "states": states, "any": [{"state": "fall", "if": "airborne"}]}));
    let script =
        r#"e:set("airborne", true) at[13] = function() e:trigger("grab") end function watch() return e.anim_time end"#;
    assert_near(&picked(&play(model, 14, script).numbers(), &[1, 13, 14]), &[0.0, 0.2, 0.0], 1e-9);
}

#[test]
fn a_clips_event_counts_in_its_own_tick_alone_and_a_layers_end_is_not_the_states() {
    let ways = json!([{"state": "b", "on": "swish", "if": "ready"}, {"state": "b", "on": "end", "if": "late"}]);
    let model = model(json!({"start": "a", "states": {"a": {"anim": "jab", "to": ways}, "b": {"anim": "idle"}}}));
    assert_eq!(changes(model.clone(), 40, r#"on(5, "set", "ready", true)"#), "0:a 6:b");
    assert_eq!(changes(model.clone(), 40, r#"on(6, "set", "ready", true)"#), "0:a");
    assert_eq!(changes(model.clone(), 40, r#"e:set("late", true) e:add_layer("eyes", {anim = "blink"})"#), "0:a 30:b");
    assert_eq!(changes(model, 40, r#"on(35, "set", "late", true)"#), "0:a 36:b");
}

#[test]
fn a_state_that_waits_for_the_end_plays_a_loop_once_and_a_window_alone_opens_a_way() {
    let states = json!({
        "a": {"anim": "walk", "to": [{"state": "b", "on": "end"}]},
        "b": {"anim": "jab", "loop": true, "to": [{"state": "c", "during": "combo", "if": "go"}]},
        "c": {"anim": "idle"},
    });
    let model = model(json!({"start": "a", "states": states}));
    assert_eq!(changes(model, 120, r#"on(92, "set", "go", true)"#), "0:a 60:b 108:c");
}

#[test]
fn a_parameter_sets_the_blend_and_one_that_fades_out_keeps_its_mix() {
    let script = r#"e:set("speed", 2) at[2] = function() e:set("speed", 4) end at[4] = function() e:set("speed", 0) end
        function watch() return angle(e), e.anim_blend end"#;
    let rows = play(fighter(), 35, script).numbers();
    assert_near(&picked(&rows, &[1, 3, 5, 20, 35]), &[30.0, 50.0, 50.0, 25.0, 0.0], 0.1);
    assert_eq!(rows[3][1], 4.0);

    let states = json!({
        "line": {"anim": "move", "blend": "abs(x) * 5", "to": [{"state": "plane", "if": "y > 0"}]},
        "plane": {"anim": "strafe", "blend": ["x", "y"]},
    });
    let script = r#"e:set("x", -1) at[1] = function() e:set("x", 0.5) e:set("y", 1e-9) end
        at[40] = function() e:set("x", 0) e:set("y", 1) end function watch() return angle(e) end"#;
    let rows = play(model(json!({"start": "line", "fade": 0.5, "states": states})), 41, script).numbers();
    assert_near(&picked(&rows, &[1, 2, 17, 32, 41]), &[60.0, 60.0, 35.0, 10.0, 60.0], 0.1);
}

#[test]
fn playing_a_clip_suspends_the_machine_until_a_state_is_written() {
    let script = r#"on(1, "play", "run") on(2, "set", "speed", 1) at[5] = function() e.anim_state = "idle" end
        at[8] = function() e.anim = "move" end on(9, "trigger", "hit") at[30] = function() e.anim_state = "run" end
        at[35] = function() e.anim_state = nil end"#;
    assert_eq!(changes(fighter(), 40, script), "0:idle 1:nil 5:idle 6:run 8:nil 30:run 35:nil");
    let script = r#"e = scene.spawn{model = "m", anim = "walk"} e:set("speed", 1)
        at[3] = function() print(e.anim) end function every() if engine.tick >= 5 then e.anim_state = e.anim_state or "jab" end end"#;
    assert_eq!(changes(fighter(), 36, script), "0:nil walk 5:jab 35:idle 36:run");
}

#[test]
fn a_skins_clip_plays_in_its_state_and_a_new_machine_takes_over_by_name() {
    let slow = skin(json!({"animations": {"jab": roll(0.0, 30.0, 1.0, json!({"loop": true}))}}));
    let script = format!(r#"{CHANGES} on(1, "trigger", "attack") on(10, "add_skin", "slow")"#);
    assert_eq!(changes_in(staged(fighter(), &script).with_json("slow.json", slow), 70), "0:idle 2:jab 62:idle");

    let script = r#"local function make(states)
          mesh.model("g", {parts = {{shape = "box", size = {1, 1, 1}}}, machine = {start = "a", states = states},
            animations = {one = {length = 1}, two = {length = 1}}})
        end
        make{a = {anim = "one", to = {{state = "b", ["if"] = "x > 1"}}}, b = {anim = "two"}}
        e.model = "g" e:set("x", 2)
        at[31] = function() make{_ = {anim = "one", blend = "y"}, a = {anim = "one"}, b = {anim = "two", to = {{state = "_", on = "end", ["if"] = "x == 2"}}}} end
        at[40] = function() make{_ = {anim = "one", blend = "y"}, a = {anim = "one"}, b = {anim = "two", to = {{state = "_", on = "end", ["if"] = "x == 2"}}}} end
        at[100] = function() make{a = {anim = "two"}} print(e.anim) end
        at[101] = function() mesh.remove("g") end at[102] = function() make{a = {anim = "one"}} end"#;
    assert_eq!(changes(fighter(), 102, script), "0:a 1:b 61:_ two 100:a 101:nil 102:a");
}

#[test]
fn a_machine_starts_again_after_a_model_with_none_unless_the_cart_has_chosen_a_clip() {
    let changes = |between: &str| {
        let script = format!(
            r#"{CHANGES} at[1] = function() e.model = "plain" {between} end at[2] = function() e.model = "m" end"#
        );
        changes_in(staged(fighter(), &script).with_json("plain.json", arm(json!({"idle": held(0.0)}))), 3)
    };
    assert_eq!([changes(""), changes("e:play('idle')")], ["0:idle 1:nil 2:idle", "0:idle 1:nil"]);
}

#[test]
fn machines_keep_to_their_own_entities_as_others_come_and_go() {
    let script = r#"local all = {}
        for i = 1, 40 do all[i] = scene.spawn{model = i % 3 == 0 and "plain" or "m"} end
        function every()
          local gone = table.remove(all, math.random(#all))
          if engine.tick % 2 == 0 then gone:despawn() else gone.model = "plain" end
          for _, own in ipairs(all) do
            if own.model == "m" then
              assert(own.anim == (own.state.runs and "move" or "idle") and own.anim_state == (own.state.runs and "run" or "idle"))
              own.state.runs = math.random(2) == 1
              own:set("speed", own.state.runs and 1 or 0)
            end
          end
        end"#;
    staged(fighter(), script).with_json("plain.json", arm(json!({}))).run(35).passes();
}

#[test]
fn a_scenario_reads_the_state_and_refuses_a_misspelt_one() {
    let cart = Cart::new(r#"scene.spawn{name = "e", model = "m"}:trigger("attack")"#).with_json("m.json", fighter());
    let run = |op: &str, value: &str| {
        let expect = json!([{"tick": 2, "entity": "e", "path": "anim_state", "op": op, "value": value}]);
        cart.write("a.scenario.json", json!({"veduta": "scenario/1", "ticks": 2, "expect": expect}).to_string());
        cart.console(&["scenario", "a.scenario.json"])
    };
    run("==", "jab").passes();
    run("!=", "dead").passes();
    run("==", "idle").fails_with(&["idle", "jab"]);
    run("!=", "daed").fails_with(&["cannot fail", "did you mean \"dead\""]);
}

#[test]
fn a_name_that_the_machine_does_not_use_is_an_error() {
    let mistakes: &[(&str, &[&str])] = &[
        (r#"e:set("sped", 1)"#, &["no parameter \"sped\"", "did you mean \"speed\""]),
        (r#"e:set("attack", true)"#, &["use e:trigger"]),
        (r#"e:set("speed", "fast")"#, &["a number, true or false"]),
        (r#"e:set("speed", 0/0)"#, &["finite"]),
        (r#"e:trigger("atack")"#, &["no trigger \"atack\"", "did you mean \"attack\""]),
        (r#"e:trigger("swimming")"#, &["use e:set"]),
        (r#"e.anim_state = "crosss""#, &["no state \"crosss\"", "did you mean \"cross\""]),
        (r#"scene.spawn{}:trigger("hit")"#, &["has no model"]),
    ];
    for (script, words) in mistakes {
        play(fighter(), 0, script).fails_with(words).says(&["main.lua:1"]);
    }
    play(arm(json!({})), 0, r#"assert(e.anim_state == nil) e:set("speed", 1)"#).fails_with(&["has no \"machine\""]);
}

#[test]
fn the_faults_of_a_machine_come_together_and_point_into_a_condition() {
    let states = json!({
        "a": {"anim": "jba", "to": [{"state": "bb", "if": "speed > 1 && ok"}, {"state": "a", "when": "x"}]},
        "b": {"anim": "strafe", "blend": "x", "final": true, "to": [{"state": "a"}]},
    });
    let cart = cart_of(model(json!({"start": "c", "states": states})));
    let text = String::from_utf8(cart.read("m.json")).unwrap();
    let (line, source) = text.lines().enumerate().find(|(_, line)| line.contains("&&")).unwrap();
    let place = format!("m.json:{}:{}: machine.states.a.to[0].if", line + 1, source.find("&&").unwrap() + 1);
    let words = ["no state \"c\"", "did you mean \"jab\"", "no state \"bb\"", "\"when\"", "in a plane", "\"final\""];
    cart.console(&["check"]).fails_with(&words).says(&[&place, "write \"and\""]);
    let table = r#"mesh.model("g", {parts = {{shape = "box", size = {1, 1, 1}}}, animations = {a = {}},
        machine = {start = "a", states = {a = {anim = "a", to = {{state = "a", ["if"] = "x >"}}}}}})"#;
    Cart::new(table).run(0).fails_with(&["main.lua:1", "at character 4 of \"x >\""]);
}

#[test]
fn lints_find_states_that_cannot_be_reached_or_left_and_events_that_never_come() {
    let issues = |model: Value, script: &str| -> Vec<String> {
        let report = inspect(&Cart::new(script).with_json("m.json", model), &["--json"]).passes().json();
        let line = |issue: &Value| format!("{} {}", issue["code"], issue["path"]).replace('"', "");
        report["issues"].as_array().unwrap().iter().map(line).filter(|line| line.starts_with("MACHINE")).collect()
    };
    assert_eq!(issues(fighter(), ""), [""; 0]);
    assert_eq!(issues(fighter(), "function f(e) e:trigger('attack') end"), ["MACHINE_EVENT_UNKNOWN machine.any[1].on"]);
    assert_eq!(issues(fighter(), "function f(e) e:trigger('attack') e:trigger(({'hit'})[1]) end"), [""; 0]);

    let ways = json!([
        {"state": "stuck", "on": "swsih"}, {"state": "stuck", "during": "cmobo"}, {"state": "stuck", "during": "swish"},
        {"state": "stuck", "on": "end", "if": "x"}, {"state": "stuck"}, {"state": "late"},
    ]);
    let states = json!({
        "a": {"anim": "idle", "to": ways}, "stuck": {"anim": "idle", "to": [{"state": "stuck", "on": "again"}]},
        "late": {"anim": "idle", "to": [{"state": "later"}]}, "later": {"anim": "idle", "final": true},
    });
    let model = model(json!({"start": "a", "states": states}));
    let wanted = [
        "MACHINE_UNREACHABLE machine.states.late",
        "MACHINE_UNREACHABLE machine.states.later",
        "MACHINE_DEAD_END machine.states.stuck",
        "MACHINE_EVENT_UNKNOWN machine.states.a.to[0].on",
        "MACHINE_EVENT_UNKNOWN machine.states.a.to[1].during",
        "MACHINE_EVENT_UNKNOWN machine.states.a.to[2].during",
        "MACHINE_EVENT_UNKNOWN machine.states.a.to[3].on",
    ];
    assert_eq!(issues(model.clone(), ""), wanted);
    assert_eq!(issues(model.clone(), "function f(e) e.anim_state = 'late' end"), wanted[2..]);
    let words = ["did you mean \"swish\"", "did you mean \"combo\"", "has an \"until\"", "\"loop\": false"];
    cart_of(model).console(&["check", "--strict"]).fails_with(&words);
}

#[test]
fn a_lint_finds_a_trigger_that_the_characters_own_clip_raises() {
    let check = |any: Value, own: Value, script: &str| {
        let back = json!({"state": "idle", "on": "end"});
        let states = json!({
            "idle": {"anim": "idle", "to": [{"state": "jab", "if": "angry"}, {"state": "hurt", "if": "sore"}]},
            "jab": {"anim": "jab", "to": [own, back]},
            "hurt": {"anim": "blink", "to": [back]},
        });
        let model = model(json!({"start": "idle", "states": states, "any": [any]}));
        Cart::new(script).with_json("m.json", model).console(&["check", "--strict"])
    };
    let (on_event, other) = (json!({"state": "hurt", "on": "combo"}), json!({"state": "hurt", "if": "sore"}));
    let script = "return function(e) e:trigger('combo') end";
    let words = ["MACHINE_TRIGGER_IS_EVENT", "machine.any[0].on", "the clip \"jab\""];
    check(on_event.clone(), other.clone(), script).fails_with(&words);
    check(on_event.clone(), other.clone(), "").passes();
    check(other, on_event, script).passes();
}

#[test]
fn the_report_lists_the_machine_and_its_sheet_has_a_card_for_each_state() {
    let cart = cart_of(fighter());
    let report = inspect(&cart, &["--json", "--sheets", "machine"]).passes().json();
    let wanted = json!({
        "start": "idle", "states": ["idle", "run", "jab", "cross", "hurt", "dead"],
        "parameters": ["speed", "swimming", "damage"], "triggers": ["attack", "hit"],
    });
    assert_eq!(report["machine"], wanted);
    // A card's top edge is a bar three pixels thick, in the colour of its state. Wires are thinner.
    let sheet = cart.read_picture("m-machine.png");
    let is_bar = |x: u32, y: u32| (0..300).all(|at| sheet[(x + at % 100, y + at / 100)] == sheet[(x, y)]);
    let corners = (0..sheet.height() - 3).flat_map(|y| (0..sheet.width() - 100).map(move |x| (x, y)));
    let bright = corners.filter(|&(x, y)| sheet[(x, y)].0.iter().any(|&channel| channel > 200) && is_bar(x, y));
    assert_eq!(bright.map(|at| sheet[at].0).collect::<std::collections::BTreeSet<_>>().len(), 6);
}
