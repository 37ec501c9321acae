//! `require("ui")`.

use serde_json::{Value, json};

use crate::support::Cart;

/// `say(word)` makes a function that prints the word and its arguments.
const STAGE: &str = "local ui = require('ui') local function say(word) return function(...) print(word, ...) end end ";

/// Plays a step every other tick from tick 2. A word is a tap of that button, `2:a` is player 2's, and `30,40` is a
/// click there. `+a` and `-a` press and release, `@30,40` points, `^1,0` tilts, `'ab` types, `!` leaves, `.` waits.
fn play(lua: &str, steps: &str) -> Vec<String> {
    let mut inputs: Vec<Value> = Vec::new();
    let place = |text: &str| text.split(',').map(|number| number.parse::<f64>().unwrap()).collect::<Vec<_>>();
    for (tick, step) in (2..).step_by(2).zip(steps.split_whitespace()) {
        let (player, step) = step.split_once(':').map_or((1, step), |(player, step)| (player.parse().unwrap(), step));
        let mut add = |delay: u32, key: &str, value: Value| {
            inputs.push(json!({"tick": tick + delay, "player": player, key: value}));
        };
        match step.split_at(1) {
            (".", _) => {}
            ("!", _) => add(0, "leave", json!(true)),
            ("+", button) => add(0, "press", json!([button])),
            ("-", button) => add(0, "release", json!([button])),
            ("@", at) => add(0, "pointer", json!(place(at))),
            ("^", tilt) => add(0, "stick_left", json!(place(tilt))),
            ("'", text) => add(0, "text", json!(text)),
            _ => {
                let button = if step.contains(',') { "click" } else { step };
                if button != step {
                    add(0, "pointer", json!(place(step)));
                }
                add(0, "press", json!([button]));
                add(1, "release", json!([button]));
            }
        }
    }
    let ticks = 2 * steps.split_whitespace().count() + 2;
    let mut scenario =
        json!({"veduta": "scenario/1", "ticks": ticks, "inputs": inputs, "invariants": ["finite_positions"]});
    if lua.contains("online_players") {
        scenario["online_players"] = 3.into();
    }
    let cart = Cart::new(&format!("{STAGE}{lua}")).with_json("play.json", scenario);
    cart.console(&["run", "--headless", "--scenario", "play.json"]).lines()
}

#[test]
fn the_focus_goes_round_past_what_cannot_be_chosen_for_any_player() {
    let lua = "ui.menu{ui.label('Pick'), ui.button('A', say('A')), ui.button('B', {disabled = true}),
        ui.button('C', {hidden = true}), ui.button('D', {on_press = say('D'), on_focus = say('at D')})}";
    assert_eq!(play(lua, "a 3:down 2:start down a up b a"), ["A 1", "at D 3", "D 2", "A 1", "at D 1", "D 1"]);
}

#[test]
fn values_step_within_their_bounds_and_are_kept_where_they_are_bound() {
    let lua = "local kept = {volume = 0.2} ui.menu{
        ui.slider('Volume', {bind = {kept, 'volume'}, max = 0.4, step = 0.1, on_change = say('volume')}),
        ui.toggle('Shake', say('shake')), ui.choice('Level', {'low', 'mid', 'high'}, say('level')),
        ui.button('Show', function() print(kept.volume) end)}";
    let printed = play(lua, "right right right down a right left down left a down a");
    let want = ["volume 0.3 1", "volume 0.4 1", "shake true 1", "shake false 1", "level high 1", "level low 1", "0.4"];
    assert_eq!(printed, want);
}

#[test]
fn a_held_direction_repeats_in_a_pause_but_not_one_held_from_before() {
    let lua = "engine.time_scale = 0.5
        function game.update()
          if not ui.active() and input.pressed('start') then
            ui.menu{pause = true, ui.slider('', {max = 99, step = 1, on_change = function(value)
              print(value, engine.tick, engine.time_scale) end})}
          end
          if input.pressed('x') then print(ui.active(), engine.time_scale) end
        end";
    let waits = ". ".repeat(15);
    let printed = play(lua, &format!("+right start {waits} -right +right {waits} -right b x"));
    // The first repeat is 0.4 s after the press, and the next 0.08 s after that.
    assert_eq!(printed, ["1 38 0.0", "2 62 0.0", "3 67 0.0", "false 0.5"]);
}

#[test]
fn the_stick_steps_once_for_each_push() {
    let lua = "ui.menu{ui.choice('', {1, 2, 3, 4}, say('is'))}";
    assert_eq!(play(lua, "^0.3,0 ^0.9,0.2 ^0.55,0 ^1,0 ^0,0 ^1,0 ^0,0 2:^-1,0"), ["is 2 1", "is 3 1", "is 2 2"]);
}

#[test]
fn a_press_that_opens_or_closes_a_menu_does_nothing_more() {
    let lua = "ui.menu{ui.button('More', function()
        print('opened') ui.menu{back = say('back'), ui.button('Done', ui.back)} end)}";
    assert_eq!(play(lua, "a a b a b a click2"), ["opened", "back 1", "opened", "back 1", "opened", "back 1"]);
}

#[test]
fn each_player_drives_only_their_own_menu() {
    let lua = "ui.menu{ui.button('Title', say('title'))}
        for player = 1, 2 do ui.menu{player = player, ui.button('Go', say('menu' .. player))} end";
    assert_eq!(play(lua, "2:a a 3:a b a 2:b 3:a"), ["menu2 2", "menu1 1", "title 3"]);
}

/// In the top left, a menu's rows are 15 pixels high from y = 10. At this width its controls end at x = 117.
const CORNER: &str = "anchor = 'top_left', width = 120";

#[test]
fn the_pointer_clicks_drags_and_takes_back_a_click_that_it_moves_off() {
    let lua = format!(
        "ui.menu{{{CORNER}, ui.button('A', say('A')), ui.choice('', {{1, 2, 3}}, say('choice')),
          ui.slider('', {{max = 4, step = 1, on_change = say('slider')}})}}"
    );
    let printed =
        play(&lua, "60,15 200,15 @60,15 +click @60,99 -click 20,30 110,30 @66,45 +click @300,200 -click @60,15 a");
    assert_eq!(printed, ["A 1", "choice 3 1", "choice 1 1", "slider 2 1", "slider 4 1", "A 1"]);
}

#[test]
fn online_each_player_has_a_pointer_and_a_keyboard() {
    let menu =
        |more: &str| format!("assert(engine.online_players == 3) ui.menu{{{CORNER}, {more} ui.button('A', say('A'))}}");
    assert_eq!(play(&menu(""), "3:60,15 2:@60,15 2:+click 3:@60,99 2:-click 60,15"), ["A 3", "A 2", "A 1"]);
    assert_eq!(play(&menu("player = 2,"), "3:60,15 2:60,15 60,15"), ["A 2"]);
    assert_eq!(play(&menu("ui.field('', say('name')),"), "2:a 'x 2:'y 3:'z"), ["name y 2"]);
    let under_a_leavers = format!("{} ui.menu{{player = 2, pause = true, ui.label('Mine')}}", menu(""));
    let lua = format!("{under_a_leavers} function game.update() print(engine.time_scale, input.connected(2)) end");
    assert_eq!(play(&lua, "2:!"), ["0.0 true", "0.0 false", "1.0 false", "1.0 false"]);
}

#[test]
fn a_long_menu_scrolls_to_the_focus_and_under_a_finger() {
    let lua = format!("local menu = {{{CORNER}}} for i = 1, 40 do menu[i] = ui.button(i, say(i)) end ui.menu(menu)");
    // 13 rows fit, below a strip of 9 pixels for the arrow.
    assert_eq!(play(&lua, "60,25 up 60,25 @60,30 +click @60,50 -click 60,25"), ["1 1", "28 1", "27 1"]);
}

#[test]
fn a_field_is_filled_in_by_typing_or_by_a_pad_alone() {
    let lua = "ui.menu{ui.field('Name', {length = 4, on_done = say('name')}),
        ui.field('Code', {letters = 'XY7', on_done = say('code')})}";
    assert_eq!(play(lua, "a 'Zoë\u{8}éさくら start"), ["name Zoéさ 1"]);
    // B, then K, which is rubbed out, then the shift key and a small a.
    assert_eq!(play(lua, "2:a 2:right 2:a 2:left 2:down 2:a 2:b 2:up 2:up 2:a 2:down 2:a 2:start"), ["name Ba 2"]);
    // 56 pixels have room for rows of six letters.
    assert_eq!(play("ui.menu{width = 64, ui.field('', {on_done = say('is')})}", "a down a start"), ["is G 1"]);
    assert_eq!(play(lua, "down a 'x-7<y up right a"), ["code X7Y 1"]);
}

#[test]
fn a_bar_fills_by_its_bound_value_at_its_anchor() {
    let lua = "local hero = {health = 100} function game.update() hero.health = 25 end
        ui.panel{anchor = 'bottom_right', width = 100, ui.bar('', {bind = {hero, 'health'}, max = 100, color = '#f00'})}";
    let picture = Cart::new(&format!("{STAGE}{lua}")).render(1);
    let red: Vec<u32> = (0..320).filter(|&x| picture[(x, 222)].0 == [255, 0, 0]).collect();
    // The panel starts at 320 - 6 - 100, and its bar of 80 pixels 10 further on.
    assert_eq!(red, Vec::from_iter(224..244));
}

#[test]
fn a_slip_is_an_error_at_the_carts_line() {
    for (lua, words) in [
        ("ui.menu{titel = 'A'}", "unknown field \"titel\""),
        ("ui.menu{'Play'}", "item 1: expected an item"),
        ("ui.menu{ui.label('A'), nil, ui.label('B')}", "item 2 is nil"),
        ("ui.menu{anchor = 'middle'}", "top_left"),
        ("ui.panel{theme = {accent = 'gold'}}", "theme: accent: expected a colour"),
        ("ui.theme.font = 'noto'", "no font is named \"noto\""),
        ("ui.slider('A', {min = 2})", "max must be above min"),
        ("ui.toggle('A', {bind = {{on = 1}, 'on'}})", "expected a boolean"),
        ("ui.choice('A', say('x'))", "a list of choices"),
        ("ui.button(nil)", "label"),
    ] {
        Cart::new(&format!("{STAGE}{lua}")).run(0).fails_with(&["main.lua:1", words]);
    }
}
