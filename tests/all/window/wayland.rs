//! The console under Weston, which shows its desktop in a window of the test's X server.

use std::process::{Command, Stdio};

use super::display::{Display, Window, rgb};
use super::{BACKGROUND, GREEN, RED, paint, stage};
use crate::support::Cart;
use crate::support::running::{Owned, PATIENCE, Running, poll};

const SETTINGS: &str = "[shell]\npanel-position=none\nlocking=false\nstartup-animation=none\n";
const GAME: &str = r#"function game.update()
      if input.pressed("a") then print("pressed") end
      if engine.tick % 20 == 0 then print("beat") end
    end"#;

/// Weston, and a game in it that is being recorded and has had a key.
fn play(cart: &Cart) -> (Owned, Window) {
    let display = Display::new();
    std::fs::write(display.home.path().join("weston.ini"), SETTINGS).unwrap();
    let mut weston = display.client(Command::new("weston"));
    weston.args(
        "--backend=x11-backend.so --use-pixman --width=800 --height=600 --idle-time=0 --socket=weston".split(' '),
    );
    let weston = Owned(weston.stderr(Stdio::null()).spawn().expect("weston is installed"));
    poll(PATIENCE, || display.home.path().join("weston").exists().then_some(())).expect("weston starts");

    let mut console = display.console(&cart.path, &["run", "--record", "out/play.json"]);
    console.env_remove("DISPLAY").env("WAYLAND_DISPLAY", "weston");
    let window = display.watch(Running::start(&mut console));
    window.until_color(RED, true);
    window.keys("z");
    window.until_it_says("pressed");
    (weston, window)
}

/// Clicks the third button from the right of the title bar, where each is 24 pixels a side.
fn minimise(window: &Window) {
    let screen = window.screen();
    let picture = screen.enumerate_pixels().filter(|(.., pixel)| **pixel == rgb(BACKGROUND));
    let (right, top, _) = picture.min_by_key(|&(x, y, _)| (y, u32::MAX - x)).unwrap();
    window.click(right - 60, top - 12);
    window.until_color(BACKGROUND, false);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_minimised_game_goes_on_is_drawn_again_when_restored_and_ends_on_sigterm() {
    let cart = stage(GAME);
    let (_weston, window) = play(&cart);
    minimise(&window);
    window.until_it_keeps_saying("beat");
    cart.write("paint.json", paint(GREEN));
    window.until_it_says("reloaded");
    window.keys("super+Tab");
    window.until_color(GREEN, true);

    minimise(&window);
    window.until_it_keeps_saying("beat");
    window.signal("TERM");
    window.ended().exits(130);
    cart.console(&["run", "--headless", "--scenario", "out/play.json"]).passes().says(&["pressed"]);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn the_files_are_finished_when_the_compositor_goes() {
    let cart = stage(GAME);
    let (weston, window) = play(&cart);
    drop(weston);
    let beats = window.ended().stdout.matches("beat").count();
    let again = cart.console(&["run", "--headless", "--scenario", "out/play.json"]).passes().says(&["pressed"]);
    assert_eq!(again.stdout.matches("beat").count(), beats);
}
