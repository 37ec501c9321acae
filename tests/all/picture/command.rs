//! `console render`.

use super::*;

/// A white pixel that moves right along the bottom row.
fn slider() -> Cart {
    stage("function game.draw() hud.rect(engine.tick, engine.height - 1, 1, 1) end", json!({}))
}

#[test]
fn each_tick_asked_for_is_written_once_and_its_path_printed() {
    let cart = slider();
    assert_eq!(cart.console(&["render", "--tick", "7"]).lines(), ["frame-7.png"]);
    let written = cart.console(&["render", "--tick", "7,2..3,3", "--out", "a b/é"]).lines();
    assert_eq!(written, [2, 3, 7].map(|tick| format!("a b/é{}frame-{tick}.png", std::path::MAIN_SEPARATOR)));
    assert_eq!(cart.read("a b/é/frame-7.png"), cart.read("frame-7.png"));
    assert_eq!(cart.read_picture("a b/é/frame-2.png")[(2, 239)].0, WHITE);
}

#[test]
fn size_is_what_the_cart_sees_and_scale_enlarges_its_pixels() {
    let cart = slider();
    cart.console(&["render", "--tick", "2", "--size", "33x20", "--scale", "3", "--out", "f.png"]).passes();
    let picture = cart.read_picture("f.png");
    assert_eq!(picture.dimensions(), (99, 60));
    assert_eq!(Shot(vec![picture]).extent(), Some([6, 57, 8, 59]));
}

#[test]
fn a_gif_lasts_as_long_as_its_ticks() {
    let cart = slider();
    cart.console(&["render", "--tick", "0..29", "--out", "out/slide.GIF"]).passes();
    let bytes = cart.read("out/slide.GIF");
    let frames = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter();
    assert_eq!(frames.map(|frame| frame.unwrap().delay).sum::<u16>(), 50);
}

#[test]
fn a_scenario_gives_the_scene_the_seed_and_the_inputs_unless_a_flag_does() {
    let lua = "print(scene.name(), math.random(1e9))
        function game.draw() if input.down('a') then hud.rect(0, 0, 1, 1) end end";
    let play = json!({ "veduta": "scenario/1", "scene": "other", "seed": 5, "ticks": 9,
        "inputs": [{ "tick": 4, "press": ["a"] }], "invariants": ["finite_positions"] });
    let other = json!({ "veduta": "scene/1", "background": "#000" });
    let cart = stage(lua, json!({})).with_json("other.json", other).with_json("play.json", play);
    let first_line = |flags: &[&str]| cart.console(flags).lines().remove(0);
    let plain = |seed, scene| first_line(&["run", "--headless", "--ticks", "0", "--seed", seed, "--scene", scene]);
    assert_eq!(first_line(&["render", "--tick", "3,4", "--scenario", "play.json"]), plain("5", "other"));
    assert_eq!(["frame-3.png", "frame-4.png"].map(|file| cart.read_picture(file)[(0, 0)].0), [BLACK, WHITE]);
    assert_eq!(
        first_line(&["render", "--scenario", "play.json", "--seed", "6", "--scene", "main"]),
        plain("6", "main")
    );
}

#[test]
fn a_wrong_call_is_status_2_and_a_failing_cart_status_1() {
    let calls: [&[&str]; 7] = [
        &["--tick", "5..2"],
        &["--size", "0x9"],
        &["--size", "8193x9"],
        &["--scale", "26"],
        &["--tick", "0,1", "--out", "one.png"],
        &["--out", "main.lua/f.png"],
        &["--scenario", "none.json"],
    ];
    for flags in calls {
        slider().console(&[&["render"], flags].concat()).exits(2);
    }
    let render = |lua| Cart::new(lua).console(&["render", "--tick", "5"]);
    render("function game.update() error('broken') end").fails_with(&["main.lua:1", "broken"]);
    render("function game.update() engine.quit() end").fails_with(&["quit in tick 1"]);
}

#[test]
#[cfg(target_os = "linux")]
fn without_vulkan_gl_draws_and_without_either_it_says_what_to_install() {
    let cart = slider();
    let render = |missing: &[&str]| {
        let drivers = missing.iter().map(|variable| (variable, cart.path.join("none.json")));
        Ran::of(console().arg("render").current_dir(&cart.path).env_remove("WGPU_BACKEND").envs(drivers))
    };
    assert_eq!(render(&["VK_DRIVER_FILES", "VK_ICD_FILENAMES"]).passes().stderr, "");
    let neither = render(&["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"]);
    neither.exits(2).says(&["no graphics adapter", "mesa-vulkan-drivers"]);
}

#[test]
fn gizmos_show_only_when_asked_for_and_last_one_tick() {
    let lua = "scene.spawn{model = 'cube', material = '#000'}
        function game.update() if engine.tick == 1 then
          gizmo.line(-1, 0.005, -3, 1, 0.005, -3, '#f00') gizmo.ball(0, 0, 0, 0.5, '#0f0') gizmo.text(0, 1, 0, 7, '#00f')
        end end";
    let cart = stage(lua, json!({}));
    let pixels_of = |color: Rgb, flags: &[&str]| {
        cart.console(&[&["render", "--out", "a.png"], flags].concat()).passes();
        let picture = cart.read_picture("a.png");
        picture.enumerate_pixels().filter(|pixel| pixel.2.0 == color).map(|(x, y, _)| (x, y)).collect::<Vec<_>>()
    };
    let shown = ["--tick", "1", "--gizmos"];
    // The frame's middle is at 160, 120, and a metre is 100 pixels.
    assert!([(65, 119), (255, 119)].iter().all(|end| pixels_of(RED, &shown).contains(end)));
    let ring = pixels_of(GREEN, &shown);
    assert!(ring.len() > 280 && ring.iter().all(|(x, y)| x.abs_diff(160).pow(2) + y.abs_diff(120).pow(2) < 52 * 52));
    let label = pixels_of(BLUE, &shown);
    assert!(!label.is_empty() && label.iter().all(|(x, y)| x.abs_diff(160) <= 3 && (10..20).contains(y)), "{label:?}");
    assert_eq!([pixels_of(RED, &["--tick", "1"]), pixels_of(RED, &["--tick", "2", "--gizmos"])], [[], []]);
}
