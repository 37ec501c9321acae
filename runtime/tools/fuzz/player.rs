//! Random play.
//!
//! Mashing every button evenly never holds one for long, and never leaves the pause button alone. So each run has a
//! character of its own: which controls it uses, how often, and how long it holds them.

use fastrand::Rng;
use glam::DVec2;

use crate::assets::manifest::Manifest;
use crate::recording::TimedInput;
use crate::world::input::{Button, Change, InputEvent, Player, Stick};

/// Bounds the memory of a very long run, whose inputs are then spread more thinly.
const MOST_GESTURES: u64 = 100_000;
/// What is typed: mostly plain keys, and the text that code which counts bytes or builds patterns gets wrong.
const PHRASES: [&str; 16] = [
    "a",
    "Z",
    "7",
    " ",
    "\u{8}",
    "\u{8}",
    "\u{8}\u{8}\u{8}\u{8}",
    "\n",
    "\n",
    "Zoë",
    "e\u{301}",
    "さくら",
    "שלום",
    "🙂",
    "%1[\"\\/<",
    "a pasted line that is longer than any name should be\nand a second one",
];

#[derive(Clone, Copy)]
enum Control {
    Button(Button),
    Stick(Stick),
    Pointer,
    Look,
    Wheel,
}

/// Sorted by tick, none after `ticks`.
pub fn random_inputs(seed: u64, ticks: u64, cart: &Manifest) -> Vec<TimedInput> {
    let random = &mut Rng::with_seed(seed);
    let others = [Control::Pointer, Control::Pointer, Control::Look, Control::Wheel];
    let all = Button::STANDARD.map(Control::Button).into_iter().chain(Stick::ALL.map(Control::Stick)).chain(others);
    let all = all.chain(cart.buttons.all().filter(|button| button.is_own()).map(Control::Button));
    let share = pick(random, &[0.25, 0.5, 0.75, 1.0]);
    let controls: Vec<Control> = all.filter(|_| random.f64() < share).collect();
    let players = &Player::ALL[..pick(random, &[1, 1, 1, 1, 2, Player::COUNT])];
    let longest_gap = pick(random, &[2, 4, 8, 20, 60]).max(2 * ticks / MOST_GESTURES);
    let longest_hold = pick(random, &[3, 15, 60, 600]);

    let (mut inputs, mut tick) = (Vec::new(), 1);
    // When each player lets go of each control.
    let mut held_until = vec![0; controls.len() * Player::COUNT];
    while tick <= ticks && !controls.is_empty() {
        let (which, player) = (random.usize(..controls.len()), pick(random, players));
        let until = &mut held_until[which * Player::COUNT + player.index()];
        if *until <= tick {
            let (begin, end) = gesture(random, controls[which], cart.resolution);
            // Only the first player has a pointer.
            let is_pointing = end.is_none() || matches!(begin, Change::Press(Button::Click | Button::Click2));
            let event = |change| InputEvent { player: if is_pointing { Player::ONE } else { player }, change };
            inputs.push(TimedInput { tick, event: event(begin) });
            if let Some(end) = end {
                *until = tick + random.u64(1..=longest_hold);
                inputs.extend((*until <= ticks).then(|| TimedInput { tick: *until, event: event(end) }));
            }
        }
        tick += random.u64(0..=longest_gap);
    }
    inputs.extend(random_text(random, ticks));
    inputs.sort_by_key(|input| input.tick);
    inputs
}

/// A cart sees only what comes while it has typing on.
fn random_text(random: &mut Rng, ticks: u64) -> Vec<TimedInput> {
    let longest_gap = pick(random, &[4, 15, 60]).max(20 * ticks / MOST_GESTURES);
    let (mut inputs, mut tick) = (Vec::new(), random.u64(1..=longest_gap));
    while tick <= ticks {
        let changes = pick(random, &PHRASES).chars().map(Change::Text);
        inputs.extend(changes.map(|change| TimedInput { tick, event: InputEvent { player: Player::ONE, change } }));
        tick += random.u64(1..=longest_gap);
    }
    inputs
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

/// A change, and the one that undoes it.
fn gesture(random: &mut Rng, control: Control, [width, height]: [u32; 2]) -> (Change, Option<Change>) {
    // Often an end of the range or its middle, where bugs gather.
    let mut among = |least: i32, most: i32| {
        let any = random.i32(least..=most);
        f64::from(pick(random, &[least, most, (least + most) / 2, any, any, any, any, any]))
    };
    match control {
        Control::Button(button) => (Change::Press(button), Some(Change::Release(button))),
        Control::Stick(stick) => {
            let tilt = DVec2::new(among(-100, 100), among(-100, 100)) / 100.0;
            (Change::Stick(stick, tilt), Some(Change::Stick(stick, DVec2::ZERO)))
        }
        Control::Pointer => {
            (Change::Pointer(DVec2::new(among(0, width as i32 - 1), among(0, height as i32 - 1))), None)
        }
        Control::Look => (Change::Look(DVec2::new(among(-200, 200), among(-200, 200))), None),
        Control::Wheel => (Change::Wheel(among(-3, 3)), None),
    }
}
