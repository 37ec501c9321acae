//! What a person plays: a cart in a window at its own pace, or with none as fast as it goes.

mod cart_fonts;
#[cfg(not(target_family = "wasm"))]
pub mod desktop;
mod devices;
mod failure;
#[cfg(not(target_family = "wasm"))]
pub mod flags;
pub mod frontend;
mod menu;
pub mod notices;
mod online;
pub mod outputs;
pub mod overlays;
pub mod playing;
pub mod reload;
mod run;
pub mod session;
pub mod states;
mod surface;
mod touch;
pub mod ui;
#[cfg(target_family = "wasm")]
mod web;

use std::cell::Cell;
use std::path::PathBuf;

use crate::game::Cart;
use crate::platform::interrupt::{catch_interrupts, interrupted};
use crate::platform::terminal;
use crate::recording::Playthrough;
use crate::script::Printer;
use crate::source::Faults;
pub use failure::Failure;
use session::{Driver, Session};

pub const NO_DISPLAY: &str = "there is no display to open a window on. Play without one with \
    `console run --headless --ticks N`, or draw a frame to a file with `console render --tick N`";

/// How to play a cart.
#[derive(Default)]
pub struct Plan {
    /// `None` is 0 without a window, and a random one in a window.
    pub seed: Option<u64>,
    pub scene: Option<String>,
    /// The tick after which to stop.
    pub ticks: Option<u64>,
    /// Gives the inputs until its last tick, and the saves to start with.
    pub scenario: Option<Playthrough>,
    pub record: Option<PathBuf>,
    pub wav: Option<PathBuf>,
    pub save_dir: Option<PathBuf>,
    /// Whether this is an export without `--dev`, where none of the developer's keys work.
    pub is_released: bool,
    /// Whether a game has been started, so that the files of `record` and `wav` hold a take.
    pub has_begun: Cell<bool>,
    /// Whether a saved script starts from tick 0, and is not given the inputs so far.
    pub never_replays: bool,
    pub driver: Option<Box<dyn Driver>>,
    /// The room to play in: its address, or its name on the cart's server.
    pub room: Option<String>,
    /// How many that room is for.
    pub players: Option<u8>,
    /// In place of the cart's server.
    pub server: Option<String>,
}

/// Where a run's words go.
#[derive(Clone, Copy)]
pub struct Terminal {
    pub printer: fn() -> Printer,
    pub faults: fn(&Faults),
    pub note: fn(&str),
}

pub const TERMINAL: Terminal =
    Terminal { printer: || Box::new(terminal::print), faults: terminal::show_faults, note: terminal::note };

/// Plays with no window, GPU or waiting.
pub fn headless(cart: &Cart, plan: &Plan, terminal: Terminal) -> Result<(), Failure> {
    catch_interrupts();
    if let Some(room) = &plan.room {
        return online::headless(cart, room, plan, terminal);
    }
    let mut session = Session::prepare(cart, plan, plan.seed.unwrap_or(0), true, terminal, None)?;
    let mut outcome = session.load();
    while outcome.is_ok() && !session.is_over() && !session.has_lost_output() && !interrupted() {
        outcome = session.tick(&mut |_| {});
        (terminal.faults)(&session.game.world_mut().warnings.take());
    }
    (terminal.faults)(&session.game.world_mut().warnings.take());
    outcome.as_ref().err().into_iter().for_each(terminal.faults);
    session.finish().map_err(Failure::Call)?;
    outcome.map_err(|_| Failure::Reported)
}
