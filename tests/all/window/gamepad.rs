//! A gamepad that umockdev emulates as a Linux evdev device, so that all of gilrs is between it and the cart.

use std::process::Command;

use super::display::{ACCENT, Display, Window};
use super::stage;
use crate::support::Cart;
use crate::support::running::Running;

const NODE: &str = "/dev/input/event0";
const DEVICE: &str = "P: /devices/virtual/input/input0/event0\nN: input/event0\nE: DEVNAME=/dev/input/event0\n\
    E: SUBSYSTEM=input\nE: ID_INPUT_JOYSTICK=1\nA: dev=13:64\n";
const EV_KEY: usize = 1;
const EV_ABS: usize = 3;
const BTN_SOUTH: usize = 0x130;
const BTN_START: usize = 0x13b;
const ABS_X: usize = 0;
const ABS_Y: usize = 1;
const ABS_HAT0X: usize = 0x10;
const ABS_HAT0Y: usize = 0x11;

fn hex(bytes: impl IntoIterator<Item = u8>) -> String {
    bytes.into_iter().map(|byte| format!("{byte:02X}")).collect()
}

/// The pad's answers to the kernel's questions. Its stick goes to 1000, and it asks for a dead zone of 150.
fn ioctls() -> String {
    let bits = |kind: usize, length: usize, codes: &[usize]| {
        let byte = |at| codes.iter().filter(|&code| code / 8 == at).map(|code| 1u8 << (code % 8)).sum();
        format!("EVIOCGBIT({kind}) {length} {}\n", hex((0..length).map(byte)))
    };
    let axes = [(ABS_X, 1000, 150), (ABS_Y, 1000, 150), (ABS_HAT0X, 1, 0), (ABS_HAT0Y, 1, 0)];
    let ranges = axes.map(|(code, most, flat): (usize, i32, i32)| {
        let fields = [0, -most, most, 0, flat, 0];
        format!("EVIOCGABS({code}) 0 {}\n", hex(fields.into_iter().flat_map(i32::to_ne_bytes)))
    });
    let controls = bits(EV_KEY, 96, &[BTN_SOUTH, BTN_START]) + &bits(EV_ABS, 8, &axes.map(|axis| axis.0));
    format!("EVIOCGID 0 {}\n{controls}{}", hex([0; 8]), ranges.concat())
}

/// Sets each control to its value for some quarters of a second, and lets go for as long: over and over for minutes.
fn events(controls: &[(usize, usize, i32)], quarters: i32) -> String {
    let event = move |step: i32, (kind, code, value): (usize, usize, i32)| {
        let time = step * quarters;
        format!("E: {}.{:06} {kind:04x} {code:04x} {}\n", time / 4, time % 4 * 250_000, value * (step % 2))
    };
    (0..1000).flat_map(|step| controls.iter().chain(&[(0, 0, 0)]).map(move |&control| event(step, control))).collect()
}

fn play_with_pad(cart: &Cart, events: String) -> Window {
    let display = Display::new();
    let mut command = display.client(Command::new("umockdev-run"));
    for (flag, node, content) in
        [("device", None, DEVICE.into()), ("ioctl", Some(NODE), ioctls()), ("evemu-events", Some(NODE), events)]
    {
        let file = display.home.path().join(flag);
        std::fs::write(&file, content).unwrap();
        command.arg(format!("--{flag}={}{}", node.map(|node| format!("{node}=")).unwrap_or_default(), file.display()));
    }
    command.args(["--", env!("CARGO_BIN_EXE_console"), "run"]).current_dir(&cart.path);
    display.watch(Running::start(&mut command))
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn holding_start_opens_the_menu_and_pressing_it_again_resumes() {
    let cart = stage(r#"function game.update() if input.released("start") then print("start is up") end end"#);
    let window = play_with_pad(&cart, events(&[(EV_KEY, BTN_START, 1)], 6));
    window.until_color(ACCENT, true);
    window.until_color(ACCENT, false);
    window.until_it_says("start is up");
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_stick_has_one_dead_zone_and_a_hat_is_the_d_pad() {
    let cart = stage(
        r#"function game.update()
             local x, y = input.stick("left")
             if input.pressed("a") and x > 0 then print(("stick %.3f %.3f"):format(x, y), "d-pad", input.dpad()) end
             if input.released("left") then print("released") end
           end"#,
    );
    let window =
        play_with_pad(&cart, events(&[(EV_ABS, ABS_X, 600), (EV_ABS, ABS_HAT0X, -1), (EV_KEY, BTN_SOUTH, 1)], 1));
    // (0.6 - 0.2) / (1 - 0.2)
    window.until_it_says("stick 0.500 0.000 d-pad -1 0");
    window.until_it_keeps_saying("released");
}
