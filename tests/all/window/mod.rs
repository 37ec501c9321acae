//! `console run` and `console edit` in a real window.

mod devices;
mod display;
mod editor;
mod gamepad;
mod keys;
mod menu;
mod online;
mod reload;
mod rewind;
mod speakers;
mod typing;
mod wayland;

use serde_json::{Value, json};

use self::display::{Display, Window, rgb};
use crate::support::{Cart, Ran, console, repository};

const BACKGROUND: u32 = 0x102030;
const RED: u32 = 0xcc2211;
const GREEN: u32 = 0x11cc22;

/// Prints each button's press, and for `x` the tick too.
const ECHO: &str = r#"
print("started")
function game.update()
  for _, button in ipairs { "a", "b", "left", "click" } do
    for player = 1, 4 do
      if input.pressed(button, player) then print("pressed", button, player) end
      if input.released(button, player) then print("released", button, player) end
    end
  end
  if input.pressed("x") then print("x at", engine.tick, math.random(1e9)) end
end
"#;

fn paint(color: u32) -> String {
    json!({ "veduta": "material/1", "albedo": format!("#{color:06x}"), "unlit": true }).to_string()
}

fn block(width: f64) -> Value {
    let part = json!({ "name": "body", "shape": "box", "size": [width, 1, 1], "material": "paint", "bone": "root" });
    let sway = json!({ "length": 2, "loop": true, "tracks": {} });
    json!({ "veduta": "model/1", "parts": [part], "bones": [{ "name": "root", "position": [0, 0, 0] }], "animations": { "sway": sway } })
}

fn scene(background: u32) -> Value {
    let camera = json!({ "type": "orthographic", "size": 4, "position": [0, 0, 5], "look_at": [0, 0, 0] });
    let entities = json!([{ "name": "block", "model": "block" }]);
    json!({ "veduta": "scene/1", "background": format!("#{background:06x}"), "camera": camera, "entities": entities })
}

/// A red metre cube in the middle of a 640 × 480 window, in which a metre is 120 pixels.
fn stage(main: &str) -> Cart {
    let cart = Cart::new(main).with("paint.json", paint(RED)).with_json("models/block.json", block(1.0));
    cart.with_json("main.json", scene(BACKGROUND))
}

/// Saves a file as many editors do: under another name, which then replaces it.
fn save_by_rename(cart: &Cart, file: &str, content: impl AsRef<[u8]>) {
    cart.write(&format!("{file}.new~"), content);
    std::fs::rename(cart.path.join(format!("{file}.new~")), cart.path.join(file)).unwrap();
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_key_makes_the_hero_wave_also_after_a_resize_to_one_pixel_and_back() {
    let home = tempfile::tempdir().unwrap();
    let window = Display::new().open(home.path(), &["run", "hero", "--record", "play.json"]);
    let until_it_has_played = |clip: &str, times: usize| {
        window.until(clip, || {
            let recording: Value = serde_json::from_slice(&std::fs::read(home.path().join("play.json")).ok()?).ok()?;
            let played =
                recording["expect"].as_array()?.iter().filter(|it| it["entity"] == "hero" && it["value"] == clip);
            (played.count() >= times).then_some(())
        });
    };
    window.keys("z");
    until_it_has_played("wave", 1);
    window.on_window("windowsize --sync", "1 1");
    until_it_has_played("idle", 2);
    window.on_window("windowsize --sync", "640 480");
    window.until_screen("the picture", |screen| screen[(320, 240)].0 != [0; 3]);
    window.keys("z");
    until_it_has_played("wave", 2);
    window.interrupt().exits(130);
    Ran::of(console().args(["scenario", "play.json"]).current_dir(&home)).passes();
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn the_frame_fills_a_window_of_any_shape() {
    let cart = stage(ECHO);
    let window = Window::on(&cart, &["run"]);
    // The window's size, and the cube's left edge, top edge and side.
    for (size, [left, top, side]) in
        [("640 480", [260, 180, 120]), ("1 1", [0, 0, 1]), ("512 590", [208, 247, 96]), ("790 576", [323, 216, 144])]
    {
        window.on_window("windowsize", size);
        window.until_screen(size, |screen| {
            let red = screen.enumerate_pixels().filter(|(.., pixel)| **pixel == rgb(RED));
            red.map(|(x, y, _)| (x, y)).eq((top..top + side).flat_map(|y| (left..left + side).map(move |x| (x, y))))
        });
    }
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_windowed_run_is_the_headless_run_of_its_seed_and_says_little_else() {
    let cart = stage("function game.update() print(engine.tick, math.random(1e9)) end");
    let display = Display::new();
    let ran = Ran::of(&mut display.console(&cart.path, &["run", "--ticks", "30"])).passes();
    let [seed, warning] = ran.stderr.lines().collect::<Vec<_>>()[..] else { panic!("{}", ran.stderr) };
    assert!(warning.starts_with("warning: no sound device"), "{warning}");
    let seed = seed.strip_prefix("seed ").unwrap();
    assert_eq!(cart.console(&["run", "--headless", "--ticks", "30", "--seed", seed]).passes().stdout, ran.stdout);
    assert_eq!(ran.stdout.lines().count(), 30);

    cart.write("main.lua", "function game.update() error('boom') end");
    Ran::of(&mut display.console(&cart.path, &["run", "--ticks", "30"])).fails_with(&["boom"]);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_game_goes_on_while_its_window_is_hidden_and_keeps_its_files_when_the_window_or_display_goes() {
    let main = r#"function game.update()
      if input.pressed("a") then save.write("slot", { 7 }) print("pressed") end
      if engine.tick % 20 == 0 then print("beat") end
    end"#;
    let ends: [fn(Window) -> Ran; 2] = [
        |window| {
            window.on_window("windowclose", "");
            window.ended()
        },
        Window::lose_display,
    ];
    for end in ends {
        let cart = stage(main);
        let window = Window::on(&cart, &["run", "--record", "out/play.json", "--save-dir", "saves"]);
        window.on_window("windowunmap --sync", "");
        window.until_it_keeps_saying("beat");
        window.on_window("windowmap --sync", "");
        window.on_window("windowfocus --sync", "");
        window.until_pixel(320, 240, RED);
        window.keys("z");
        window.until_it_says("pressed");
        assert!(!end(window).stderr.contains("restarted"));
        assert!(String::from_utf8(cart.read("saves/slot.json")).unwrap().contains('7'));
        cart.console(&["run", "--headless", "--scenario", "out/play.json"]).passes().says(&["pressed"]);
    }
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_folder_with_no_cart_offers_the_built_in_ones() {
    let carts = std::fs::read_dir(repository("carts")).unwrap().flatten();
    let mut names: Vec<_> =
        carts.filter(|it| it.path().is_dir()).map(|it| it.file_name().into_string().unwrap()).collect();
    names.sort_by_key(|name| (name != "hero", name.clone()));
    let home = tempfile::tempdir().unwrap();
    let window = Display::new().open(home.path(), &["run"]);
    for (keys, name) in [("Return", &names[0]), ("Left z", &names[names.len() - 1])] {
        window.until_titled("Marrow");
        window.keys(keys);
        window.until("a game", || (window.title() != "Marrow").then_some(()));
        window.keys("F12");
        window.until_saved(&format!("out/{name}-"));
        window.keys("Escape");
    }
    window.until_titled("Marrow");
    window.keys("Escape");
    window.ended().passes();
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn motion_is_drawn_between_ticks() {
    let cart = stage(r#"function game.update() scene.find("block").x = engine.tick % 2 end"#);
    let cart = cart.with_json("cart.json", json!({ "tick_rate": 1 }));
    let window = Window::on(&cart, &["run"]);
    // At a tick the cube's left edge is at 260 or 380.
    window.until_screen("the cube on its way", |screen| {
        let left = (0..640).find(|&x| screen[(x, 240)] == rgb(RED));
        left.is_some_and(|left| (280..360).contains(&left))
    });
}
