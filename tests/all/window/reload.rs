//! Files saved under a running game.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::display::{ALARM, Display, Window};
use super::{BACKGROUND, ECHO, GREEN, RED, block, paint, save_by_rename, scene, stage};
use crate::fonts::blocks;
use crate::support::Cart;

fn badge(x: f64) -> String {
    let part =
        json!({ "shape": "box", "size": [0.2, 0.2, 0.2], "position": [x, 1, 0], "bone": "root", "material": "paint" });
    json!({ "veduta": "skin/1", "parts": [part] }).to_string()
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn models_materials_and_skins_change_in_a_game_that_keeps_its_state() {
    let main = r#"
      print("started")
      local block = scene.find("block")
      block:add_skin("badge")
      mesh.animation("block", "own", { length = 1, loop = true, tracks = {} })
      block.anim = "own"
      mesh.model("made", { parts = { { shape = "box", size = { 0.2, 0.2, 0.2 }, material = "paint" } } })
      scene.spawn { model = "made", position = { 0, -1, 0 } }
      function game.update() if input.pressed("a") then print("plays", block.anim, block:bounds()) end end"#;
    let cart = stage(main).with("badge.json", badge(0.0));
    let window = Window::on(&cart, &["run"]);
    window.until_pixel(320, 120, RED);
    cart.write("paint.json", paint(GREEN));
    [120, 240, 360].into_iter().for_each(|y| window.until_pixel(320, y, GREEN));
    save_by_rename(&cart, "models/block.json", block(4.0).to_string());
    window.until_pixel(100, 240, GREEN);
    save_by_rename(&cart, "badge.json", badge(1.0));
    window.until_pixel(440, 120, GREEN);
    window.until_pixel(320, 120, BACKGROUND);
    window.keys("z");
    window.until_it_says("plays own -2.0");
    assert_eq!(window.output().matches("started").count(), 1, "{}", window.output());
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_font_changes_under_text_that_stays_the_same() {
    let main = "print('started') function game.draw() hud.text(0, 0, 'a', '#11cc22', {font = 'own', size = 80}) end";
    let cart = stage(main).with("own.ttf", blocks::font(&[('a', 2)]));
    let window = Window::on(&cart, &["run"]);
    window.until_pixel(20, 80, GREEN);
    window.until_pixel(60, 80, BACKGROUND);
    cart.write("own.ttf", blocks::font(&[('a', 4)]));
    window.until_pixel(60, 80, GREEN);
    assert_eq!(window.output().matches("started").count(), 1, "{}", window.output());
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn lua_scenes_and_data_restart_the_cart_and_other_files_do_not() {
    let cart = stage(ECHO).with("level.json", "[1]");
    let window = Window::on(&cart, &["run", "--record", "play.json", "--wav", "sound.wav"]);
    for file in ["notes.txt", ".main.lua.swp", "main.lua~", "out/old.lua"] {
        cart.write(file, "not Lua");
    }
    cart.write("paint.json", paint(GREEN));
    window.until_pixel(320, 240, GREEN);
    assert!(!window.output().contains("restarted"), "{}", window.output());

    cart.write("main.json", scene(RED).to_string());
    window.until_pixel(10, 10, RED);
    cart.write("lib/words.lua", "return 'level'");
    save_by_rename(&cart, "main.lua", r#"print(require("lib.words"), cart.data("level")[1])"#);
    window.until_it_says("level 1");
    cart.write("level.json", "[2]");
    window.until_it_says("level 2");
    save_by_rename(&cart, "lib/words.lua", "return 'stage'");
    window.until_it_says("stage 2");
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_faulty_asset_holds_the_game_until_it_is_mended() {
    let cart = stage(ECHO);
    let window = Window::on(&cart, &["run"]);
    cart.write("paint.json", paint(GREEN).replace("\"albedo", "\n\"albdo"));
    window.until_it_says("paint.json:2:1");
    window.until_color(ALARM, true);
    save_by_rename(&cart, "paint.json", paint(GREEN));
    window.until_pixel(320, 240, GREEN);
    window.keys("z");
    window.until_it_says("pressed a 1");
    assert_eq!(window.interrupt().exits(130).stdout.matches("started").count(), 1);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_cart_that_is_broken_at_the_start_or_fails_in_play_starts_when_mended() {
    let cart = stage("function game.update()\n  if input.pressed('a') then nothing() end\nend").with("paint.json", "{");
    let window = Window::on(&cart, &["run"]);
    window.until_color(ALARM, true);
    cart.write("paint.json", paint(RED));
    window.until_pixel(320, 240, RED);

    window.keys("z");
    window.until_it_says("main.lua:2");
    window.until_color(ALARM, true);
    window.keys("F8");
    window.until_saved("out/cart-1.json");
    cart.console(&["scenario", "out/cart-1.json"]).fails_with(&["main.lua:2"]);

    cart.write("main.lua", ECHO);
    window.until_pixel(320, 240, RED);
    window.keys("z");
    window.until_it_says("pressed a 1");
    cart.write("main.lua", "end");
    window.until_color(ALARM, true);
    window.interrupt().fails_with(&["main.lua:1"]);
}

/// Ways to put the second folder where the first is.
const REPLACEMENTS: [fn(&Path, &Path); 2] = [
    |old, new| {
        fs::rename(old, new.with_extension("old")).unwrap();
        fs::rename(new, old).unwrap();
    },
    |old, new| {
        fs::remove_dir_all(old).unwrap();
        for folder in ["", "models"] {
            fs::create_dir(old.join(folder)).unwrap();
            for file in fs::read_dir(new.join(folder)).unwrap().flatten().filter(|it| it.path().is_file()) {
                fs::copy(file.path(), old.join(folder).join(file.file_name())).unwrap();
            }
        }
    },
];

fn green_stage() -> Cart {
    stage(ECHO).with("paint.json", paint(GREEN))
}

/// The window shows the green cart, and then what is saved in it, at its top and below.
#[track_caller]
fn follows(window: &Window, green: &Cart) {
    window.until_color(GREEN, true);
    green.write("paint.json", paint(RED));
    window.until_color(RED, true);
    green.write("models/block.json", "{");
    window.until_it_says("models/block.json:1");
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_folder_that_replaces_the_cart_s_is_followed_from_inside_and_outside() {
    for replace in REPLACEMENTS {
        for (folder, arguments) in [("", &["run", "cart"][..]), ("cart", &["run"]), ("cart", &["edit", "block"])] {
            let cart = stage(ECHO);
            let window = Display::new().open(&cart.home.path().join(folder), arguments);
            window.until_color(RED, true);
            replace(&cart.path, &green_stage().path);
            follows(&window, &cart);
        }
    }
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_link_that_is_pointed_at_another_cart_is_followed() {
    for arguments in [&["run", "current"][..], &["edit", "current", "block"], &["edit", "current/models/block.json"]] {
        let (red, green) = (stage(ECHO), green_stage());
        let point_at = |cart: &Cart| {
            let linked = std::process::Command::new("ln")
                .arg("-sfn")
                .arg(&cart.path)
                .arg("current")
                .current_dir(&red.home)
                .status();
            assert!(linked.unwrap().success());
        };
        point_at(&red);
        let window = Display::new().open(red.home.path(), arguments);
        window.until_color(RED, true);
        point_at(&green);
        follows(&window, &green);
    }
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_cart_that_is_moved_away_is_waited_for_even_if_a_built_in_one_has_its_name() {
    let cart = green_stage();
    let (home, hero) = (cart.home.path().to_owned(), cart.home.path().join("hero"));
    fs::rename(&cart.path, &hero).unwrap();
    let window = Display::new().open(&home, &["run", "hero"]);
    fs::rename(&hero, &cart.path).unwrap();
    window.until_it_says("hero is gone");
    window.until_color(ALARM, true);
    fs::rename(&cart.path, &hero).unwrap();
    window.until_color(ALARM, false);
    follows(&window, &Cart { path: hero, ..cart });
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_lone_script_is_followed_when_its_folder_is_replaced() {
    for replace in REPLACEMENTS {
        let cart = stage("print('first')");
        let window = Display::new().open(cart.home.path(), &["run", "cart/main.lua"]);
        replace(&cart.path, &stage("print('second')").path);
        window.until_it_says("second");
        cart.write("main.lua", "print('third')");
        window.until_it_says("third");
    }
}
