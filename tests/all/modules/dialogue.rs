//! `require("dialogue")`.

use serde_json::{Value, json};

use crate::support::Cart;

/// Two players, and `say`, which plays a script and prints the tick, cue, player and words of each cued line.
const STAGE: &str = r#"local dialogue = require("dialogue")
local body = {{-0.3, 0, -0.3}, {0.3, 1.8, 0.3}}
local one, two = scene.spawn{hitbox = body, tags = {"player"}}, scene.spawn{hitbox = body, tags = {"player"}}
local function say(script, options)
  options = options or {}
  options.on_cue = function(cue, line, player) print(engine.tick, cue, player, line.name, line.text) end
  return dialogue.play(script, options)
end
"#;

fn staged(lua: &str) -> Cart {
    Cart::new(&format!("{STAGE}{lua}"))
}

/// Each tap is a tick and a player.
fn with_taps(cart: Cart, ticks: u32, taps: &[(u32, u32)]) -> Vec<String> {
    let tap = |&(tick, player): &(u32, u32)| {
        [
            json!({"tick": tick, "player": player, "press": ["a"]}),
            json!({"tick": tick + 1, "player": player, "release": ["a"]}),
        ]
    };
    let inputs: Vec<Value> = taps.iter().flat_map(tap).collect();
    let scenario =
        json!({"veduta": "scenario/1", "ticks": ticks, "inputs": inputs, "invariants": ["finite_positions"]});
    cart.with_json("taps.json", scenario).console(&["run", "--headless", "--scenario", "taps.json"]).lines()
}

#[test]
fn lines_follow_each_other_while_the_game_goes_on_and_hold_in_a_pause() {
    let lua = r#"say({{speaker = "ada", text = "One", cue = "a", seconds = 0.5}, {text = "Two", cue = "b", seconds = 1}},
          {cast = {ada = {name = "Ada"}}, on_done = function() print(engine.tick, dialogue.active()) end})
        function game.update() engine.time_scale = (engine.tick > 40 and engine.tick <= 50) and 0 or 1 end"#;
    assert_eq!(staged(lua).run(120).lines(), ["0 a nil Ada One", "30 b nil nil Two", "100 false"]);
}

#[test]
fn a_line_plays_its_sound_and_clip_and_shows_its_portrait() {
    let lua = r#"scene.spawn{name = "ada", model = "doll", visible = false}
        say{{speaker = "ada", text = "Hello", portrait = "face", sound = "beep", clip = "nod"}}"#;
    let doll = json!({"veduta": "model/1", "parts": [{"shape": "box", "size": [1, 1, 1]}],
        "animations": {"nod": {"length": 1, "tracks": {}}}});
    let expect = json!([{"tick": 1, "entity": "ada", "path": "anim", "value": "nod"},
        {"tick": 1, "trace": "sound", "count_min": 1}, {"tick": 1, "trace": "dialogue", "count_min": 1}]);
    let cart = staged(lua).with_json("doll.json", doll).with("beep.json", r#"{"veduta": "sound/1"}"#);
    cart.write("line.json", json!({"veduta": "scenario/1", "ticks": 1, "expect": expect}).to_string());
    let green = image::Rgb([0, 255, 0]);
    image::RgbImage::from_pixel(12, 12, green).save(cart.path.join("face.png")).unwrap();
    cart.console(&["scenario"]).passes();
    let portrait_pixels = |tick| cart.render(tick).pixels().filter(|&&pixel| pixel == green).count();
    assert_eq!([portrait_pixels(30), portrait_pixels(200)], [36 * 36, 0]);
}

#[test]
fn a_response_is_filled_in_by_the_companion_at_hand() {
    let lua = r#"local bo = scene.spawn{}
        local cast = {bo = {entity = bo, responses = {sympathy = {"Oof.", "Ouch."}}}, cy = {responses = {sympathy = "Alas."}}}
        local function ask(response) return {response = response, cue = "r", seconds = 1} end
        say({ask("sympathy"), ask("sympathy"), ask("sympathy"), ask("thanks")}, {cast = cast})
        function game.update() if engine.tick == 90 then bo:despawn() end end"#;
    let want = ["0 r nil bo Oof.", "60 r nil bo Ouch.", "120 r nil cy Alas.", "180 r nil cy Thank you."];
    assert_eq!(staged(lua).run(200).lines(), want);
}

#[test]
fn a_beat_waits_for_an_area_and_plays_once_or_on_each_return() {
    let lua = r#"local zone = scene.spawn{position = {10, 0, 0}, hitbox = body}
        say({{area = zone, text = "Again", cue = "zone", seconds = 0.1}}, {loop = true})
        say({{area = {x = -10, z = 0, radius = 1}, once = "cave", text = "Once", cue = "disc", seconds = 0.1}}, {loop = true})
        local places = {[20] = 10, [40] = -10, [60] = 10, [80] = -10}
        function game.update() two.x = places[engine.tick] or two.x assert(engine.tick < 41 or dialogue.seen.cave) end"#;
    assert_eq!(staged(lua).run(100).lines(), ["20 zone 2 nil Again", "40 disc 2 nil Once", "60 zone 2 nil Again"]);
}

#[test]
fn a_beat_waits_for_a_press_beside_its_target_or_for_a_signal() {
    let lua = r#"scene.spawn{name = "door", position = {5, 0, 0}, hitbox = body}
        say{{interact = "door", text = "Locked", cue = "door", seconds = 0.1}, {interact = "radio", cue = "radio"}}
        function game.update()
          if engine.tick == 10 then one.x = 4 elseif engine.tick == 40 then dialogue.interact("radio", 2) end
        end"#;
    let lines = with_taps(staged(lua), 50, &[(5, 1), (15, 2), (20, 1)]);
    assert_eq!(lines, ["20 door 1 nil Locked", "40 radio 2 nil nil"]);
}

#[test]
fn players_can_signal_one_target_in_the_same_tick() {
    let lua = r#"local radio = scene.spawn{name = "radio", position = {9, 0, 0}}
        for player, target in ipairs{"radio", radio, "radio"} do
          say({{interact = radio, cue = "radio"}}, {player = player})
          dialogue.interact(target, player)
        end"#;
    assert_eq!(staged(lua).run(0).lines(), ["0 radio 1 nil nil", "0 radio 2 nil nil", "0 radio 3 nil nil"]);
}

#[test]
fn a_player_whose_number_was_computed_is_still_a_whole_one() {
    assert_eq!(staged("say{{player = 4 / 2, text = 'Hi', cue = 'a'}}").run(0).lines(), ["0 a 2 nil Hi"]);
}

#[test]
fn a_press_finishes_the_typing_and_then_goes_on() {
    let lua = r#"say({{text = "Something slow to type"}, {text = "Next", cue = "next"}}, {wait = true, speed = 1, player = 2})"#;
    assert_eq!(with_taps(staged(lua), 400, &[(5, 1), (10, 2), (15, 1), (300, 2)]), ["300 next 2 nil Next"]);
}

#[test]
fn a_beat_for_one_player_has_its_own_box_and_others_take_turns() {
    let lua = r#"say{{player = 2, text = "Secret", cue = "private", seconds = 2}}
        say{{text = "First", cue = "shared", seconds = 0.25}}
        say{{text = "Second", cue = "shared", seconds = 0.25}}
        function game.update() if engine.tick == 60 then print(dialogue.active(1), dialogue.active(2)) end end"#;
    let cart = staged(lua);
    assert_eq!(
        cart.run(60).lines(),
        ["0 private 2 nil Secret", "0 shared nil nil First", "15 shared nil nil Second", "false true"]
    );
    let (shown, after) = (cart.render(60), cart.render(200));
    let changed: Vec<_> = shown.enumerate_pixels().filter(|&(x, y, pixel)| pixel != after.get_pixel(x, y)).collect();
    assert!(changed.len() > 1000 && changed.iter().all(|&(x, y, _)| x >= 160 && y < 120));
}

#[test]
fn the_box_along_the_bottom_is_as_tall_as_its_line() {
    let top_of_box = |text: &str| {
        let cart = staged(&format!("say{{{{text = '{text}', seconds = 1}}}}"));
        let (shown, after) = (cart.render(30), cart.render(200));
        shown.enumerate_pixels().find(|&(x, y, pixel)| pixel != after.get_pixel(x, y)).unwrap().1
    };
    // The frame is 240 high; the margin and padding take 21 pixels, and each row 11.
    assert_eq!([top_of_box("One"), top_of_box(r"One\nTwo\nThree")], [240 - 21 - 11, 240 - 21 - 33]);
}

#[test]
fn a_slip_in_a_script_is_reported_at_the_call() {
    for (call, word) in [
        ("say{{txet = 'a'}}", "script[1]: unknown field \"txet\""),
        ("say({{speaker = 'bob', text = 'a'}}, {cast = {ada = {}}})", "ada"),
        ("say{{response = 'symphaty'}}", "sympathy"),
        ("say{{text = 'a', player = 5}}", "1 to 4"),
        ("say{text = 'a'}", "expected a list"),
        ("say({{text = 'a'}}, {players = {one, 2}})", "options.players[2]: expected entity or string, found number"),
        ("dialogue.interact(scene.find('door'))", "expected an entity or a name"),
    ] {
        staged(call).run(0).fails_with(&["main.lua:", word]);
    }
}

#[test]
fn a_line_that_names_what_does_not_exist_blames_the_call() {
    for field in ["sound", "portrait", "clip"] {
        let lua = format!(
            "scene.spawn{{name = 'ada'}}
            require('dialogue').play{{{{seconds = 0.1}}, {{speaker = 'ada', text = 'a', {field} = 'nope'}}}}"
        );
        Cart::new(&lua).run(30).fails_with(&["main.lua:2", "dialogue.play"]);
    }
}

#[test]
fn an_urgent_script_cuts_in_and_the_other_shows_its_page_again() {
    let lua = r#"say{{text = "Long", cue = "a", seconds = 1}, {text = "Next", cue = "c", seconds = 1}}
        function game.update()
          if engine.tick == 10 then say({{text = "Duck!", cue = "b", seconds = 0.5}}, {urgent = true}) end
        end"#;
    // The box is free again in tick 40, and the page starts over.
    assert_eq!(staged(lua).run(110).lines(), ["0 a nil nil Long", "10 b nil nil Duck!", "100 c nil nil Next"]);
}

#[test]
fn an_urgent_beat_can_be_interacted_with_during_a_talk_and_the_box_is_never_empty() {
    let lua = r#"say{{text = "Long", cue = "a", seconds = 1}}
        say({{interact = two, text = "Duck!", cue = "b", seconds = 0.25}}, {urgent = true})
        function game.update() if not dialogue.active() then print(engine.tick) engine.quit() end end"#;
    // 5 + 15 + 60 ticks, which the next update is the first to see.
    assert_eq!(with_taps(staged(lua), 90, &[(5, 1)]), ["0 a nil nil Long", "5 b 1 nil Duck!", "81"]);
}

#[test]
fn a_talk_tells_the_letter_that_it_is_typing() {
    let lua = r#"local talk = say({{text = "Zoë!"}}, {speed = 30})
        function game.update() print(talk:letter()) end"#;
    let mut letters = staged(lua).run(20).lines();
    letters.dedup();
    assert_eq!(letters, ["Z", "o", "ë", "!", "nil"]);
}
