//! Named buttons, their labels and typed text, with no window.

use serde_json::{Value, json};

use crate::support::{Cart, Ran};

fn cart(buttons: Value, main: &str) -> Cart {
    Cart::new(main).with_json("cart.json", json!({ "buttons": buttons }))
}

fn scenario(ticks: u32, inputs: Value) -> Value {
    json!({ "veduta": "scenario/1", "ticks": ticks, "inputs": inputs, "invariants": ["finite_positions"] })
}

/// Plays `s.json`, and checks that its recording prints the same.
#[track_caller]
fn play(cart: &Cart) -> Vec<String> {
    let played = cart.console(&["run", "--headless", "--scenario", "s.json", "--record", "out/again.json"]).lines();
    assert_eq!(replay(cart).lines(), played);
    played
}

fn replay(cart: &Cart) -> Ran {
    cart.console(&["run", "--headless", "--scenario", "out/again.json"])
}

#[test]
fn each_player_has_the_carts_own_buttons_whatever_order_a_scenario_names_them_in() {
    let main = r#"function game.update()
      for _, button in ipairs{"dodge", "跳ぶ", "a"} do for player = 1, 4 do
        for _, ask in ipairs{"pressed", "released"} do
          if input[ask](button, player) then print(engine.tick, ask, button, player) end
        end
      end end end"#;
    let inputs = json!([
        { "tick": 1, "player": 4, "press": ["跳ぶ"] },
        { "tick": 2, "press": ["dodge", "a"], "release": ["dodge"] },
        { "tick": 3, "player": 4, "release": ["跳ぶ"] },
    ]);
    let cart = cart(json!({ "dodge": { "keys": ["LeftShift"] }, "跳ぶ": {} }), main);
    let want = ["1 pressed 跳ぶ 4", "2 pressed dodge 1", "2 released dodge 1", "2 pressed a 1", "3 released 跳ぶ 4"];
    assert_eq!(play(&cart.with_json("s.json", scenario(3, inputs))), want);
}

#[test]
fn a_cart_has_room_for_thirty_two_buttons() {
    let buttons = |count: u32| Value::Object((1..=count).map(|n| (format!("b{n}"), json!({}))).collect());
    let main = r#"function game.update() for n = 1, 32 do if input.down("b" .. n) then print(n) end end end"#;
    let full = cart(buttons(32), main).with_json("s.json", scenario(1, json!([{ "tick": 1, "press": ["b32"] }])));
    assert_eq!(play(&full), ["32"]);
    cart(buttons(33), main).run(0).fails_with(&["buttons.b33", "at most 32"]);
}

#[test]
fn mistakes_in_cart_json_are_located_and_explained() {
    for (buttons, words) in [
        (json!({ "dodge": { "keys": ["LeftShfit"] } }), ["buttons.dodge.keys[0]", "did you mean \"LeftShift\""]),
        (json!({ "dodge": { "pad": ["left_thum"] } }), ["buttons.dodge.pad[0]", "did you mean \"left_thumb\""]),
        (json!({ "dodge": { "key": ["J"] } }), ["buttons.dodge.key", "did you mean \"keys\""]),
        (json!({ "pause": { "keys": ["P", "Escape"] } }), ["buttons.pause.keys[1]", "the console keeps Escape"]),
        (json!({ "dodge": ["J"] }), ["buttons.dodge", "keys, pad, label"]),
        (json!({ "": {} }), ["cart.json", "needs a name"]),
    ] {
        let ran = cart(buttons, r#"input.down("dodge")"#).console(&["check"]).fails_with(&words);
        assert!(!ran.stdout.contains("no button"), "{}", ran.stdout);
    }
}

#[test]
fn a_misspelt_button_is_found_in_scripts_without_playing_and_in_scenarios_by_every_command() {
    let buttons = json!({ "dodge": {} });
    let slip = cart(buttons.clone(), "function later()\n return input.pressed('dodg') end");
    slip.console(&["check"]).says(&["main.lua:2", "no button \"dodg\"; did you mean \"dodge\"?"]);
    cart(buttons.clone(), "input.label('do' .. 'dg')").run(0).fails_with(&["main.lua:1", "did you mean \"dodge\"?"]);
    let own_module = cart(buttons.clone(), "local input = {pressed = print} input.pressed('jump')").run(0).passes();
    assert_eq!(own_module.stderr, "");

    let cart = cart(buttons, "").with_json("s.json", scenario(1, json!([{ "tick": 1, "press": ["a", "dodg"] }])));
    for command in ["check", "scenario s.json", "run --headless --scenario s.json", "fuzz --scenario s.json"] {
        let arguments: Vec<_> = command.split(' ').collect();
        cart.console(&arguments).fails_with(&["s.json:", "inputs[0].press[1]", "did you mean \"dodge\"?"]);
    }
}

#[test]
fn a_key_is_taken_from_a_standard_button_unless_the_carts_own_would_take_its_last() {
    let buttons = json!({
        "jump": { "keys": ["Z"], "pad": ["south"] },
        "kick": { "keys": ["X"] },
        "y": { "keys": ["C"], "pad": ["west"] },
        "roll": { "pad": ["left_bumper"] },
        "wave": {},
    });
    let main = r#"for _, button in ipairs{"jump", "a", "kick", "b", "y", "x", "roll", "l", "wave", "click"} do
      print(button .. "=" .. input.label(button) .. "/" .. input.label(button, 2)) end"#;
    let want = "jump=Z/A a=Space/A kick=X/ b=X/B y=C/X x=/ roll=LB/LB l=Q/LT wave=/ click=Click/";
    assert_eq!(cart(buttons, main).run(0).lines().join(" "), want);
}

#[test]
fn a_recording_keeps_the_labels_that_were_read_from_loading_on() {
    let main = r#"print(input.label("dodge"), input.label("a"))
      function game.update() print(input.label("dodge"), input.label("a", 3)) end"#;
    let inputs = json!([
        { "tick": 0, "labels": { "a": "J", "b": "never read" } },
        { "tick": 2, "labels": { "dodge": "K" } },
        { "tick": 3, "player": 3, "labels": { "a": "Num0" } },
    ]);
    let cart = cart(json!({ "dodge": { "keys": ["LeftShift"] } }), main).with_json("s.json", scenario(4, inputs));
    let want = ["LeftShift J", "LeftShift A", "K A", "K Num0", "K Num0"];
    assert_eq!(play(&cart), want);
    let kept = json!([
        { "tick": 0, "labels": { "dodge": "LeftShift", "a": "J" } },
        { "tick": 1, "player": 3, "labels": { "a": "A" } },
        { "tick": 2, "labels": { "dodge": "K" } },
        { "tick": 3, "player": 3, "labels": { "a": "Num0" } },
    ]);
    assert_eq!(cart.read_json("out/again.json")["inputs"], kept);
    cart.write("cart.json", json!({ "buttons": { "dodge": { "keys": ["M"] } } }).to_string());
    assert_eq!(replay(&cart).lines(), want);
}

#[test]
fn text_lasts_one_tick_comes_only_while_typing_and_waits_out_a_freeze() {
    let main = r#"function game.update()
      if input.text() ~= "" then print(engine.tick, (input.text():gsub("[\b\n]", {["\b"] = "<", ["\n"] = "/"}))) end
      input.typing(engine.tick >= 2 and engine.tick < 9)
      if engine.tick == 4 then engine.freeze(2 / 60) end
    end"#;
    let texts = [(2, "early"), (3, "Zoë さくら"), (3, "\u{8}\n"), (5, "a"), (6, "b"), (9, "\"🙂"), (10, "late")];
    let inputs = texts.map(|(tick, text)| json!({ "tick": tick, "text": text }));
    let cart = Cart::new(main).with_json("s.json", scenario(11, json!(inputs)));
    assert_eq!(play(&cart), ["3 Zoë さくら</", "7 ab", "9 \"🙂"]);
}

#[test]
fn a_tick_takes_four_thousand_and_ninety_six_characters() {
    let main = "input.typing(true) function game.update() print(utf8.len(input.text())) end";
    let typed = |inputs: Value| Cart::new(main).with_json("s.json", scenario(2, inputs));
    let entry = |text: String| json!({ "tick": 1, "text": text });
    assert_eq!(play(&typed(json!([entry("é".repeat(4096)), entry("more".into())]))), ["4096", "0"]);
    for (text, why) in [("a".repeat(1 << 20), "at most 4096 characters"), ("a\tb".into(), "'\\t' cannot be typed")] {
        typed(json!([entry(text)])).console(&["scenario", "s.json"]).fails_with(&["inputs[0].text", why]);
    }
}

#[test]
fn the_fuzzer_presses_the_carts_own_buttons_and_types() {
    let main = r#"function game.update()
      if input.pressed("chat") then input.typing(true) end
      assert(#input.text() == utf8.len(input.text()), "bytes are not characters")
    end"#;
    let cart = cart(json!({ "dodge": {}, "chat": {} }), main);
    cart.console(&["fuzz", "--out", "out/found.json"]).fails_with(&["bytes are not"]);
    cart.console(&["scenario", "out/found.json"]).fails_with(&["bytes are not"]);
    let found = cart.read_json("out/found.json");
    assert_eq!((&found["inputs"][0], &found["ticks"]), (&json!({ "tick": 1, "press": ["chat"] }), &json!(2)));
    assert_eq!(found["inputs"][1]["text"].as_str().unwrap().chars().count(), 1);
}

/// A report of a bug names its seed, so the one here is from a release that had neither named buttons nor typing.
#[test]
fn the_fuzzers_seeds_press_what_they_did_in_a_cart_with_no_buttons_of_its_own() {
    let main = r#"local hash, buttons = 1, "up down left right a b x y l r start select click click2"
      function game.update()
        for player = 1, 4 do
          for name in buttons:gmatch("%w+") do hash = (hash * 31 + (input.down(name, player) and 1 or 0)) % 1000003 end
          hash = hash + math.floor(100 * input.stick("right", player) + input.pointer(player) + input.wheel(player))
        end
        assert(engine.tick < 60 or hash % 41 ~= 0)
      end"#;
    Cart::new(main).console(&["fuzz", "--seed", "500", "--ticks", "60"]).fails_with(&["seed 519 fails"]);
}
