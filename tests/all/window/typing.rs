//! Named buttons, their labels and typed text, from a real keyboard.

use serde_json::{Value, json};

use super::display::{ACCENT, Display, Window, rgb};
use super::stage;
use crate::fonts::blocks;
use crate::support::running::Running;

/// Types from a press of `a` to Enter.
const FIELD: &str = r#"local text = ""
function game.update()
  for _, button in ipairs { "a", "b", "left", "start", "click" } do
    if input.pressed(button) then print("pressed " .. button) end
    if input.released(button) then print("released " .. button) end
  end
  if input.pressed("a") then input.typing(true) print("typing") end
  text = text .. input.text():gsub("\b", "<")
  if input.text() ~= "" and text:find("www$") then print("repeated") end
  if text:find("\n") then print("[" .. text:gsub("\n", "]")) text = "" input.typing(false) end
end"#;

#[test]
#[ignore = "needs a display: ./dev test"]
fn keys_type_in_place_of_pressing_buttons_and_the_recording_types_the_same() {
    let (cart, display) = (stage(FIELD), Display::new());
    std::fs::create_dir(display.home.path().join("marrow")).unwrap();
    let settings = json!({ "veduta": "settings/1", "console": { "pause": ["P"], "leave": ["Backspace"] } });
    std::fs::write(display.home.path().join("marrow/settings.json"), settings.to_string()).unwrap();
    let window = display.open(&cart.path, &["run", "--record", "out/play.json"]);
    window.xdotool("keydown Left keydown z");
    window.until_it_says("released left");
    window.xdotool("sleep 1 keyup z keyup Left");
    window.keys("X p ctrl+c Tab Left BackSpace space 1");
    window.click(50, 50);
    window.until_it_says("released click");
    window.keys("Escape");
    window.until_color(ACCENT, true);
    window.keys("m Escape");
    window.until_color(ACCENT, false);
    window.keys("q Return");
    window.until_it_says("[Xp< 1q]");
    window.keys("x");
    window.until_it_says("released b");
    let played = window.interrupt().exits(130);
    assert_eq!(["pressed b", "pressed left", "pressed start"].map(|it| played.stdout.matches(it).count()), [1, 1, 0]);
    let again = cart.console(&["run", "--headless", "--scenario", "out/play.json"]).passes();
    assert_eq!(again.lines(), played.stdout.lines().collect::<Vec<_>>());
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_held_key_repeats_and_dead_keys_compose() {
    let (cart, display) = (stage(FIELD), Display::new());
    let mut layout = display.client(std::process::Command::new("setxkbmap"));
    assert!(layout.args(["us", "intl"]).status().expect("setxkbmap comes with Xvfb").success());
    let mut console = display.console(&cart.path, &["run"]);
    let window = display.watch(Running::start(console.env("LC_ALL", "C.UTF-8")));
    window.keys("z");
    window.until_it_says("typing");
    window.keys("dead_acute e Return");
    window.until_it_says("[é]");
    window.keys("z");
    window.until_it_has_said("typing", 2);
    window.xdotool("keydown w");
    window.until_it_says("repeated");
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_carts_own_button_takes_shift_is_rebound_in_the_menu_and_replays_with_its_labels() {
    let main = r#"print("loaded with " .. input.label("dodge"))
      function game.update() if input.pressed("dodge") then print("dodged with " .. input.label("dodge")) end end"#;
    let manifest = json!({ "id": "mine", "buttons": { "dodge": { "keys": ["LeftShift"], "label": "Dodge" } } });
    let cart = stage(main).with_json("cart.json", manifest);
    let window = Window::on(&cart, &["run"]);
    window.keys("Shift_L");
    window.until_it_says("dodged with LeftShift");
    // The cart's own come after the player, the device and the four directions.
    window.keys("Escape Down Return Down Down Down Down Down Down Return Control_L Escape Escape Shift_L Control_L");
    window.until_it_says("dodged with LeftCtrl");
    let Window { running, display, .. } = window;
    assert_eq!(running.interrupt().stdout.matches("dodged").count(), 2);
    let kept = std::fs::read(display.home.path().join("marrow/games/mine.json")).unwrap();
    let wanted = json!({ "veduta": "settings/1", "players": [{ "keys": { "dodge": ["LeftCtrl"] } }] });
    assert_eq!(serde_json::from_slice::<Value>(&kept).unwrap(), wanted);

    let window = display.open(&cart.path, &["run", "--record", "out/play.json"]);
    window.keys("Control_L");
    window.until_it_says("dodged");
    window.interrupt().exits(130);
    let again = cart.console(&["run", "--headless", "--scenario", "out/play.json"]);
    assert_eq!(again.lines(), ["loaded with LeftCtrl", "dodged with LeftCtrl"]);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_label_that_the_built_in_font_lacks_is_written_in_the_carts() {
    let manifest = json!({ "fonts": ["own"], "buttons": { "dodge": { "keys": ["J"], "label": "回" } } });
    let cart = stage("").with_json("cart.json", manifest).with("own.ttf", blocks::font(&[('回', 30)]));
    let window = Window::on(&cart, &["run"]);
    window.keys("F1");
    // The block is 41 pixels wide, and no letter of the built-in font is over 6.
    window.until_screen("the block", |screen| {
        screen.pixels().collect::<Vec<_>>().windows(36).any(|run| run.iter().all(|&&pixel| pixel == rgb(0xece6d6)))
    });
}
