//! The player for Windows, under Wine. `./dev wine` builds it and runs these.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::online::{Server, join};
use crate::support::{Cart, Ran, files_under, repository};

const DIGEST: &str = include_str!("digest.lua");

fn wine(cart: &Cart) -> Command {
    let mut command = Command::new("wine");
    command.arg(cart.home.path().join("game.exe")).current_dir(&cart.path).stdin(Stdio::null());
    command
}

fn exported(cart: Cart) -> Cart {
    cart.console(&["export", "--out", "../game.exe"]).passes();
    cart
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

fn replays_bit_for_bit(name: &str) {
    let cart = Cart::new("");
    copy(&repository(&format!("carts/{name}")), &cart.path);
    cart.write("main.lua", [&cart.read("main.lua")[..], DIGEST.as_bytes()].concat());
    let cart = exported(cart);
    let scenarios = files_under(&format!("scenarios/{name}"), "json");
    assert!(!scenarios.is_empty());
    for scenario in scenarios {
        cart.write("out/scenario.json", fs::read(&scenario).unwrap());
        let flags = ["--headless", "--scenario", "out/scenario.json", "--wav"];
        let on_linux = cart.console(&[&["run", "."], &flags[..], &["out/linux.wav"]].concat()).lines();
        let on_windows = Ran::of(wine(&cart).args(flags).arg("out/windows.wav")).lines();
        let scenario = scenario.display();
        assert!(on_linux.iter().any(|line| line.contains("0x")), "{scenario} printed no state");
        assert_eq!(on_windows.iter().zip(&on_linux).find(|(a, b)| a != b), None, "{scenario}");
        assert_eq!(on_windows.len(), on_linux.len(), "{scenario}");
        assert!(cart.read("out/windows.wav") == cart.read("out/linux.wav"), "the sound of {scenario} differs");
    }
}

macro_rules! replays {
    ($($cart:ident),*) => {$(
        #[test]
        #[ignore = "needs Wine"]
        fn $cart() {
            replays_bit_for_bit(stringify!($cart));
        }
    )*};
}

replays!(apartment, beetles, brawler, crew, crowd, fenlight, hero, maestro, tumble, vagant, wardrobe);

#[test]
#[ignore = "needs Wine"]
fn windows_and_linux_play_the_brawler_in_one_room() {
    let (cart, server) = (Cart::new(""), Server::start(&[]));
    copy(&repository("carts/brawler"), &cart.path);
    cart.write("main.lua", [&cart.read("main.lua")[..], DIGEST.as_bytes()].concat());
    let cart = exported(cart);
    let on_linux = join(&cart, server.port, "den", &["--ticks", "300"]);
    let room = format!("--online=ws://127.0.0.1:{}/den", server.port);
    let on_windows = Ran::of(wine(&cart).args(["--headless", "--ticks=300", &room])).lines();
    assert!(on_windows.iter().any(|line| line.contains("0x")) && on_windows == on_linux.ended().lines());
}

#[test]
#[ignore = "needs Wine"]
fn an_mp3_has_the_same_samples() {
    let mp3 = fs::read(repository("tests/samples/quarter-second-400.mp3")).unwrap();
    let cart = exported(Cart::new("sound.play('hum')").with("hum.mp3", mp3));
    let flags = ["--headless", "--ticks", "20", "--wav"];
    cart.console(&[&["run", "."], &flags[..], &["out/linux.wav"]].concat()).passes();
    Ran::of(wine(&cart).args(flags).arg("out/windows.wav")).passes();
    assert!(cart.read("out/windows.wav") == cart.read("out/linux.wav"));
}

#[test]
#[ignore = "needs Wine"]
fn a_game_is_a_small_windowed_program_with_an_icon() {
    let program = exported(Cart::new("")).read("../game.exe");
    let header = u32::from_le_bytes(program[60..64].try_into().unwrap()) as usize;
    // The optional header follows 24 bytes of others, and has the subsystem at 68. 2 is for windows, 3 for a terminal.
    assert_eq!(program[header + 24 + 68], 2);
    let icon = fs::read(repository("runtime/platform/native/icon.png")).unwrap();
    // One is the resource, and one is for the window.
    assert_eq!(program.windows(icon.len()).filter(|bytes| *bytes == icon).count(), 2);
    assert!(program.len() <= 15_000_000, "{} bytes", program.len());
}

#[test]
#[ignore = "needs Wine"]
fn a_signed_game_plays_and_is_not_exported_over() {
    let cart = exported(Cart::new("print('signed')"));
    let tool = |line: &str| {
        let words: Vec<_> = line.split(' ').collect();
        Ran::of(Command::new(words[0]).args(&words[1..]).current_dir(cart.home.path())).passes();
    };
    tool("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -out certificate.pem");
    fs::rename(cart.home.path().join("game.exe"), cart.home.path().join("plain.exe")).unwrap();
    tool("osslsigncode sign -certs certificate.pem -key key.pem -in plain.exe -out game.exe");
    assert_eq!(Ran::of(wine(&cart).args(["--headless", "--ticks", "1"])).lines(), ["signed"]);
    cart.console(&["export", "--out", "../game.exe"]).exits(2).says(&["--force"]);
}

#[test]
#[ignore = "needs Wine"]
fn a_fault_reaches_a_redirected_standard_error() {
    let cart = exported(Cart::new("print('Ünï')\nerror('boom')"));
    Ran::of(wine(&cart).args(["--headless", "--ticks", "1"])).fails_with(&["Ünï", "main.lua:2", "boom"]);
}

/// Wine 8 opens a device for Direct3D 12, and then cannot compile its shaders.
#[test]
#[ignore = "needs Wine"]
fn a_window_draws_with_the_first_graphics_api_that_works() {
    let cart = exported(Cart::new("function game.draw() hud.text(engine.tick, 4, 4) print(engine.tick) end"));
    for backends in ["vulkan", "dx12,gl"] {
        let ran = Ran::of(wine(&cart).env("WGPU_BACKEND", backends).args(["--ticks", "90"]));
        assert_eq!(ran.lines().last().unwrap(), "90", "{backends}");
    }
}
